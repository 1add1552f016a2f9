//! Splits a script into operators, words and redirects.

use super::{
    MAX_BLOCKS, MAX_CASES, MAX_NESTING, MAX_TOKENS, Node, Origin, ParseError, Parsed, Piece, Place, Redirect,
    RedirectKind, Word, grammar, here_document::Pending,
};

/// Longest first, here and below.
const OPERATORS: [&str; 12] = [";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")", "\n"];
const REDIRECTS: [&str; 12] = ["<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">"];
/// After one of these, a command starts.
const LEAD_INS: [&str; 10] = ["if", "then", "elif", "else", "while", "until", "do", "{", "!", "time"];

pub enum Token {
    Operator(&'static str),
    Word(Word),
    Redirect(Redirect),
}

/// What the whole command has used of the limits.
#[derive(Default)]
pub struct Counts {
    nesting: usize,
    tokens: usize,
    blocks: usize,
    cases: usize,
}

pub struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
    origin: Origin,
    counts: &'a mut Counts,
}

fn count(counter: &mut usize, limit: usize, what: &'static str) -> Parsed<()> {
    *counter += 1;
    if *counter > limit { Err(ParseError::TooMany(limit, what)) } else { Ok(()) }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, origin: Origin, counts: &'a mut Counts) -> Self {
        Self { text, at: 0, origin, counts }
    }

    /// A lexer for `text`, which was made from the part of this one's text at `start..end`.
    pub fn inner<'b>(&'b mut self, text: &'b str, start: usize, end: usize) -> Lexer<'b> {
        let origin = match self.origin {
            Origin::At(offset) if self.text.get(start..end) == Some(text) => Origin::At(offset + start),
            _ => Origin::Within(self.place(start, end)),
        };
        Lexer::new(text, origin, self.counts)
    }

    pub fn place(&self, start: usize, end: usize) -> Place {
        match self.origin {
            Origin::At(offset) => Place { start: offset + start, end: offset + end },
            Origin::Within(place) => place,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn bump(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    pub fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        count(&mut self.counts.nesting, MAX_NESTING, "levels of nesting")?;
        self.count_token()?;
        let result = read(self);
        self.counts.nesting -= 1;
        result
    }

    pub fn count_token(&mut self) -> Parsed<()> {
        count(&mut self.counts.tokens, MAX_TOKENS, "words")
    }

    pub fn skip_blanks_and_comment(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.eat("#") {
            self.eat_while(|character| character != '\n');
        }
    }

    /// Reads to the end of the text or, in a substitution, past its closing parenthesis.
    pub fn script(&mut self, in_substitution: bool) -> Parsed<Node> {
        let mut tokens = Vec::new();
        let mut pending: Vec<Pending> = Vec::new();
        let mut open_parentheses = 0usize;
        let mut command_starts = true;
        loop {
            self.skip_blanks_and_comment();
            if self.rest().is_empty() {
                if in_substitution {
                    return Err(ParseError::Unclosed("A substitution"));
                }
                break;
            }
            if in_substitution && open_parentheses == 0 && self.eat(")") {
                break;
            }
            self.count_token()?;
            if let Some(redirect) = self.redirect(tokens.len(), &mut pending)? {
                tokens.push(Token::Redirect(redirect));
                command_starts = false;
            } else if command_starts && self.rest().starts_with("((") {
                tokens.extend(self.arithmetic_command()?.map(Token::Word));
                command_starts = false;
            } else if let Some(operator) = OPERATORS.into_iter().find(|operator| self.eat(operator)) {
                match operator {
                    "(" => {
                        open_parentheses += 1;
                        self.count_block(operator)?;
                    }
                    ")" => open_parentheses = open_parentheses.saturating_sub(1),
                    "\n" => self.here_documents(std::mem::take(&mut pending), &mut tokens, in_substitution)?,
                    _ => {}
                }
                tokens.push(Token::Operator(operator));
                command_starts = true;
            } else {
                let word = self.word()?;
                let bare = word.bare().unwrap_or_default();
                self.count_block(bare)?;
                let opens_test = command_starts && bare == "[[";
                command_starts &= LEAD_INS.contains(&bare);
                tokens.push(Token::Word(word));
                if opens_test {
                    self.test_words(&mut tokens)?;
                }
            }
        }
        if !pending.is_empty() {
            return Err(ParseError::Unclosed("A here-document"));
        }
        grammar::build(tokens)
    }

    fn count_block(&mut self, opener: &str) -> Parsed<()> {
        if opener == "case" {
            count(&mut self.counts.cases, MAX_CASES, "case statements")?;
        }
        if matches!(opener, "(" | "{" | "if" | "for" | "while" | "until" | "case" | "coproc") {
            count(&mut self.counts.blocks, MAX_BLOCKS, "groups, conditions and loops")?;
        }
        Ok(())
    }

    /// `(( … ))` becomes `: $(( … ))`, which evaluates the same thing.
    fn arithmetic_command(&mut self) -> Parsed<[Word; 2]> {
        let start = self.at;
        self.eat("((");
        let pieces = vec![self.nested(Self::arithmetic)?];
        let place = self.place(start, self.at);
        Ok([Word { pieces: vec![Piece::Bare(":".into())], place }, Word { pieces, place }])
    }

    /// Inside `[[ … ]]`, some operators are mere words.
    fn test_words(&mut self, tokens: &mut Vec<Token>) -> Parsed<()> {
        loop {
            self.skip_blanks_and_comment();
            self.count_token()?;
            if self.starts_process() || !["&&", "||", "|", "(", ")", "<", ">"].iter().any(|sign| self.eat(sign)) {
                let word = self.word()?;
                let closes = word.bare() == Some("]]");
                tokens.push(Token::Word(word));
                if closes {
                    return Ok(());
                }
            }
        }
    }

    pub fn starts_process(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    fn redirect(&mut self, index: usize, pending: &mut Vec<Pending>) -> Parsed<Option<Redirect>> {
        let start = self.at;
        let descriptor = self.eat_while(|character| character.is_ascii_digit());
        let possible = !self.starts_process() && (descriptor.is_empty() || self.peek() != Some('&'));
        let Some(operator) = REDIRECTS.into_iter().find(|operator| possible && self.eat(operator)) else {
            self.at = start;
            return Ok(None);
        };
        // zsh reads `>! file` as a write to `file`, and a continuation could hide the rest of an operator.
        if self.rest().starts_with("\\\n") || self.peek() == Some('!') {
            return Err(ParseError::Unsupported("a redirect that shells read differently"));
        }
        self.skip_blanks_and_comment();
        let target_start = self.at;
        let target = self.word()?;
        let kind = match operator {
            "<" => RedirectKind::Read,
            "<&" | ">&" => RedirectKind::Duplicate,
            "<<<" => RedirectKind::Text,
            "<<" | "<<-" => {
                pending.push(Pending::new(index, &target, &self.text[target_start..self.at], operator == "<<-")?);
                RedirectKind::Text
            }
            _ => RedirectKind::Write,
        };
        let is_input = descriptor == "0" || (descriptor.is_empty() && operator.starts_with('<'));
        Ok(Some(Redirect { kind, target, place: self.place(start, self.at), is_input }))
    }
}
