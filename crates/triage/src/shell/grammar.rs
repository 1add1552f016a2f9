//! Hands tokens to brush-parser's grammar, and turns its tree into ours.
//!
//! The grammar sees keywords and operators as they are. For every other token it sees a stand-in, whose position
//! is the index of the real one.

use std::sync::Arc;

use brush_parser::{ParserOptions, SourcePosition, SourceSpan, ast};

use super::{Node, ParseError, Parsed, Redirect, Word, lexer::Token};

const KEYWORDS: [&str; 20] = [
    "!", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in",
    "select", "then", "time", "until", "while",
];

pub fn build(tokens: Vec<Token>) -> Parsed<Node> {
    let program = brush_parser::parse_tokens(&stand_ins(&tokens), &ParserOptions::default());
    let program = program.map_err(|_| ParseError::Syntax)?;
    let mut builder = Builder { tokens: tokens.into_iter().map(Some).collect() };
    program.complete_commands.iter().map(|list| builder.list(list)).collect::<Parsed<_>>().map(sequence)
}

fn stand_ins(tokens: &[Token]) -> Vec<brush_parser::Token> {
    use brush_parser::Token::{Operator, Word};
    let mut stand_ins = Vec::with_capacity(tokens.len());
    let mut previous = "";
    for (index, token) in tokens.iter().enumerate() {
        let position = Arc::new(SourcePosition { index, line: 1, column: 1 });
        let span = || SourceSpan { start: position.clone(), end: position.clone() };
        let mut current = "";
        match token {
            Token::Operator(operator) => {
                // The grammar would take `( (` for arithmetic, and so hide the commands in it.
                if (previous, *operator) == ("(", "(") {
                    stand_ins.push(Operator("\n".into(), span()));
                }
                current = operator;
                stand_ins.push(Operator(current.into(), span()));
            }
            Token::Redirect(_) => stand_ins.extend([Operator("<".into(), span()), Word("-".into(), span())]),
            Token::Word(word) => {
                let is_variable = |text: &str| previous == "for" && super::is_name(text);
                let is_option = |text: &str| (previous, text) == ("time", "-p");
                let kept = word.bare().filter(|text| KEYWORDS.contains(text) || is_variable(text) || is_option(text));
                current = kept.unwrap_or("-");
                stand_ins.push(Word(current.into(), span()));
            }
        }
        previous = current;
    }
    stand_ins
}

fn sequence(nodes: Vec<Node>) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(Node::Sequence, |[only]| only)
}

fn maybe(node: Node) -> Node {
    Node::Maybe(Box::new(node))
}

struct Builder {
    tokens: Vec<Option<Token>>,
}

impl Builder {
    fn take(&mut self, stand_in: &ast::Word) -> Option<Token> {
        self.tokens.get_mut(stand_in.loc.as_ref()?.start.index)?.take()
    }

    fn word(&mut self, stand_in: &ast::Word) -> Parsed<Word> {
        match self.take(stand_in) {
            Some(Token::Word(word)) => Ok(word),
            _ => Err(ParseError::Syntax),
        }
    }

    fn words(&mut self, stand_ins: &[ast::Word]) -> Parsed<Vec<Word>> {
        stand_ins.iter().map(|word| self.word(word)).collect()
    }

    /// `None` for the `2>&1` that the grammar makes of `|&`.
    fn redirect(&mut self, redirect: &ast::IoRedirect) -> Parsed<Option<Redirect>> {
        match redirect {
            ast::IoRedirect::File(_, _, ast::IoFileRedirectTarget::Fd(_)) => Ok(None),
            ast::IoRedirect::File(_, _, ast::IoFileRedirectTarget::Filename(word)) => match self.take(word) {
                Some(Token::Redirect(redirect)) => Ok(Some(redirect)),
                _ => Err(ParseError::Syntax),
            },
            _ => Err(ParseError::Syntax),
        }
    }

    fn list(&mut self, list: &ast::CompoundList) -> Parsed<Node> {
        let items = list.0.iter().map(|ast::CompoundListItem(chain, separator)| {
            let node = self.and_or(chain)?;
            Ok(match separator {
                ast::SeparatorOperator::Async => Node::Subshell(Box::new(node)),
                ast::SeparatorOperator::Sequence => node,
            })
        });
        items.collect::<Parsed<_>>().map(sequence)
    }

    fn and_or(&mut self, chain: &ast::AndOrList) -> Parsed<Node> {
        let first = self.pipeline(&chain.first)?;
        let rest = chain.additional.iter().map(|next| match next {
            ast::AndOr::And(pipeline) => Ok((true, self.pipeline(pipeline)?)),
            ast::AndOr::Or(pipeline) => Ok((false, self.pipeline(pipeline)?)),
        });
        let rest: Vec<_> = rest.collect::<Parsed<_>>()?;
        Ok(if rest.is_empty() { first } else { Node::AndOr(Box::new(first), rest) })
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Parsed<Node> {
        let stages: Vec<Node> = pipeline.seq.iter().map(|command| self.command(command)).collect::<Parsed<_>>()?;
        let node = <[Node; 1]>::try_from(stages).map_or_else(Node::Pipeline, |[only]| only);
        Ok(match (pipeline.bang, &pipeline.timed) {
            (true, _) => Node::Not(Box::new(node)),
            (_, Some(_)) => Node::Sequence(vec![node]),
            _ => node,
        })
    }

    fn command(&mut self, command: &ast::Command) -> Parsed<Node> {
        match command {
            ast::Command::Simple(simple) => self.simple(simple),
            ast::Command::Compound(compound, redirects) => self.redirected(compound, redirects.as_ref()),
            ast::Command::Function(function) => Ok(Node::Function {
                name: self.word(&function.fname)?,
                body: Box::new(self.redirected(&function.body.0, function.body.1.as_ref())?),
            }),
            ast::Command::ExtendedTest(..) => Err(ParseError::Syntax),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Parsed<Node> {
        let mut words = self.words(simple.word_or_name.as_slice())?;
        let mut redirects = Vec::new();
        let before = simple.prefix.iter().flat_map(|prefix| &prefix.0);
        for item in before.chain(simple.suffix.iter().flat_map(|suffix| &suffix.0)) {
            match item {
                ast::CommandPrefixOrSuffixItem::Word(word) => words.push(self.word(word)?),
                ast::CommandPrefixOrSuffixItem::IoRedirect(redirect) => redirects.extend(self.redirect(redirect)?),
                _ => return Err(ParseError::Syntax),
            }
        }
        Ok(Node::Simple { words, redirects })
    }

    fn redirected(&mut self, compound: &ast::CompoundCommand, list: Option<&ast::RedirectList>) -> Parsed<Node> {
        let body = self.compound(compound)?;
        let mut redirects = Vec::new();
        for redirect in list.iter().flat_map(|list| &list.0) {
            redirects.extend(self.redirect(redirect)?);
        }
        Ok(Node::Redirected(Box::new(body), redirects))
    }

    fn compound(&mut self, compound: &ast::CompoundCommand) -> Parsed<Node> {
        use ast::CompoundCommand as Compound;
        Ok(match compound {
            Compound::BraceGroup(group) => self.list(&group.list)?,
            Compound::Subshell(subshell) => Node::Subshell(Box::new(self.list(&subshell.list)?)),
            Compound::ForClause(clause) => Node::For {
                variable: clause.variable_name.clone(),
                values: clause.values.as_deref().map(|values| self.words(values)).transpose()?,
                body: Box::new(self.list(&clause.body.list)?),
            },
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                Node::While { condition: Box::new(self.list(&clause.0)?), body: Box::new(self.list(&clause.1.list)?) }
            }
            Compound::IfClause(clause) => self.if_clause(clause)?,
            Compound::CaseClause(clause) => self.case_clause(clause)?,
            Compound::Arithmetic(_) | Compound::ArithmeticForClause(_) => {
                return Err(ParseError::Unsupported("an arithmetic loop"));
            }
            Compound::Coprocess(_) => return Err(ParseError::Unsupported("a coprocess")),
        })
    }

    fn if_clause(&mut self, clause: &ast::IfClauseCommand) -> Parsed<Node> {
        let mut parts = vec![self.list(&clause.condition)?, maybe(self.list(&clause.then)?)];
        for other in clause.elses.iter().flatten() {
            for list in other.condition.iter().chain([&other.body]) {
                parts.push(maybe(self.list(list)?));
            }
        }
        Ok(Node::Sequence(parts))
    }

    fn case_clause(&mut self, clause: &ast::CaseClauseCommand) -> Parsed<Node> {
        let mut parts = vec![Node::Words(vec![self.word(&clause.value)?])];
        for arm in &clause.cases {
            parts.push(Node::Words(self.words(&arm.patterns)?));
            if let Some(list) = &arm.cmd {
                parts.push(maybe(self.list(list)?));
            }
        }
        Ok(Node::Sequence(parts))
    }
}
