//! Here-documents, whose text follows the line that announces them.

use super::{
    ParseError, Parsed, Piece, Word,
    lexer::{Lexer, Token},
};

pub struct Pending {
    /// The redirect that receives the text.
    token: usize,
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
}

impl Pending {
    pub fn new(token: usize, delimiter: &Word, as_written: &str, strips_tabs: bool) -> Parsed<Self> {
        let delimiter = delimiter
            .literal()
            .filter(|_| !as_written.contains(['$', '\n']))
            .ok_or(ParseError::Unsupported("an unusual delimiter for a here-document"))?;
        Ok(Self { token, delimiter, expands: !as_written.contains(['\'', '"', '\\']), strips_tabs })
    }
}

impl Lexer<'_> {
    pub fn here_documents(&mut self, all: Vec<Pending>, tokens: &mut [Token], in_substitution: bool) -> Parsed<()> {
        for pending in all {
            let start = self.at;
            let end = self.skip_past_delimiter(&pending, in_substitution)?;
            let body = &self.text[start..end];
            let pieces = if pending.expands {
                self.inner(body, start, end).expanding_text(None)?
            } else {
                vec![Piece::Quoted(body.to_owned())]
            };
            if let Some(Token::Redirect(redirect)) = tokens.get_mut(pending.token) {
                redirect.target = Word { pieces, place: self.place(start, end) };
            }
        }
        Ok(())
    }

    /// Returns where the text ends.
    fn skip_past_delimiter(&mut self, pending: &Pending, in_substitution: bool) -> Parsed<usize> {
        while !self.rest().is_empty() {
            let start = self.at;
            let line = self.line(pending.expands);
            let line = if pending.strips_tabs { line.trim_start_matches('\t') } else { &line };
            match line.strip_prefix(&pending.delimiter) {
                Some("") if self.text[start..self.at].contains("\\\n") => {
                    return Err(ParseError::Unsupported("a delimiter that is split over lines"));
                }
                Some("") => return Ok(start),
                // bash ends the document here, and other shells do not.
                Some(rest) if in_substitution && rest.contains(')') => {
                    return Err(ParseError::Unsupported("a parenthesis on the last line of a here-document"));
                }
                _ => {}
            }
        }
        Err(ParseError::Unclosed("A here-document"))
    }

    fn line(&mut self, joins_continuations: bool) -> String {
        let mut line = String::new();
        loop {
            let part = self.eat_while(|character| character != '\n');
            line.push_str(part);
            let backslashes = part.len() - part.trim_end_matches('\\').len();
            if !(self.eat("\n") && joins_continuations && backslashes % 2 == 1) {
                return line;
            }
            line.pop();
        }
    }
}
