//! Reads one word: its quotes, variables and substitutions.

use super::{ParseError, Parsed, Piece, Word, is_name_character, lexer::Lexer};

const SPECIAL_PARAMETERS: &str = "@*#?-$!";
const ODD_EXPANSION: ParseError = ParseError::Unsupported("a form of ${…} that can run or change things");

fn push(pieces: &mut Vec<Piece>, character: char, quoted: bool) {
    match (pieces.last_mut(), quoted) {
        (Some(Piece::Bare(text)), false) | (Some(Piece::Quoted(text)), true) => text.push(character),
        (_, false) => pieces.push(Piece::Bare(character.into())),
        (_, true) => pieces.push(Piece::Quoted(character.into())),
    }
}

impl Lexer<'_> {
    pub fn word(&mut self) -> Parsed<Word> {
        let start = self.at;
        let mut word = Word::default();
        while let Some(character) = self.peek() {
            match character {
                '<' | '>' if self.starts_process() => {
                    self.at += 2;
                    word.pieces.push(Piece::Process(self.nested(|lexer| lexer.script(true))?));
                }
                '(' if word.assigns().is_some() && word.bare().is_some_and(|text| text.ends_with('=')) => {
                    word.pieces.push(self.nested(Self::array)?);
                }
                // `{name}>file` stores a descriptor in a variable.
                '<' | '>' if word.bare().is_some_and(|text| text.len() > 2 && text.starts_with('{')) => {
                    return Err(ParseError::Unsupported("a redirect that sets a variable"));
                }
                ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>' => break,
                _ => self.unquoted_piece(&mut word.pieces)?,
            }
        }
        word.place = self.place(start, self.at);
        if word.pieces.is_empty() { Err(ParseError::Syntax) } else { Ok(word) }
    }

    fn unquoted_piece(&mut self, pieces: &mut Vec<Piece>) -> Parsed<()> {
        match self.bump() {
            Some('\\') if self.eat("\n") => {}
            Some('\\') => push(pieces, self.bump().unwrap_or('\\'), true),
            Some('\'') => {
                pieces.push(Piece::Quoted(self.eat_while(|character| character != '\'').to_owned()));
                self.bump().ok_or(ParseError::Unclosed("A quote"))?;
            }
            Some('"') => pieces.extend(self.expanding_text(Some('"'))?),
            Some('$') if self.eat("'") => pieces.push(Piece::Quoted(self.ansi_c_text()?)),
            Some('$') if self.peek() == Some('"') => return Err(ParseError::Unsupported("a translated string")),
            Some('$') => self.dollar(pieces, false)?,
            Some('`') => pieces.push(self.nested(|lexer| lexer.backquotes(false, false))?),
            Some(character) => push(pieces, character, false),
            None => {}
        }
        Ok(())
    }

    /// The inside of double quotes or, with no `closer`, of a here-document.
    pub fn expanding_text(&mut self, closer: Option<char>) -> Parsed<Vec<Piece>> {
        let mut pieces = vec![Piece::Quoted(String::new())];
        while self.peek() != closer {
            self.quoted_piece(&mut pieces, closer.is_some())?;
        }
        self.bump();
        Ok(pieces)
    }

    fn quoted_piece(&mut self, pieces: &mut Vec<Piece>, in_quotes: bool) -> Parsed<()> {
        match self.bump().ok_or(ParseError::Unclosed("A quote"))? {
            '\\' if self.eat("\n") => {}
            '\\' => {
                let escaped = self.peek().filter(|next| "$`\\".contains(*next) || (in_quotes && *next == '"'));
                self.at += usize::from(escaped.is_some());
                push(pieces, escaped.unwrap_or('\\'), true);
            }
            '$' => self.dollar(pieces, true)?,
            '`' => pieces.push(self.nested(|lexer| lexer.backquotes(true, in_quotes))?),
            character => push(pieces, character, true),
        }
        Ok(())
    }

    fn dollar(&mut self, pieces: &mut Vec<Piece>, quoted: bool) -> Parsed<()> {
        if self.eat("((") {
            pieces.push(self.nested(Self::arithmetic)?);
        } else if self.eat("(") {
            pieces.push(Piece::Substitution { script: self.nested(|lexer| lexer.script(true))?, quoted });
        } else if self.eat("{") {
            pieces.push(self.nested(|lexer| lexer.braced(quoted))?);
        } else {
            let name = self.parameter_name(false);
            let continued = self.rest().strip_prefix("\\\n");
            if continued.is_some_and(|rest| name.is_empty() || !rest.starts_with([' ', '\t'])) {
                return Err(ParseError::Unsupported("an expansion that is split over lines"));
            }
            // `$[…]` is arithmetic, and zsh expands `$=name`, `$~name` and `$^name`.
            let zsh_flag =
                self.rest().strip_prefix(['=', '~', '^']).is_some_and(|rest| rest.starts_with(is_name_character));
            if name.is_empty() && (self.peek() == Some('[') || zsh_flag) {
                return Err(ParseError::Unsupported("an expansion that shells read differently"));
            }
            match name.as_str() {
                "" => push(pieces, '$', true),
                _ => {
                    self.count_token()?;
                    pieces.push(Piece::Variable { name, quoted });
                }
            }
        }
        Ok(())
    }

    fn parameter_name(&mut self, braced: bool) -> String {
        match self.peek() {
            Some(first) if SPECIAL_PARAMETERS.contains(first) || (first.is_ascii_digit() && !braced) => {
                self.bump();
                first.into()
            }
            _ => self.eat_while(is_name_character).to_owned(),
        }
    }

    fn braced(&mut self, quoted: bool) -> Parsed<Piece> {
        let is_length = !self.rest().starts_with("#}") && self.eat("#");
        let name = self.parameter_name(true);
        let indexed = self.eat("[");
        if indexed {
            self.eat_while(|character| character.is_ascii_digit() || "@*".contains(character));
        }
        if name.is_empty() || name == "!" || (indexed && !self.eat("]")) {
            return Err(ODD_EXPANSION);
        }
        if self.eat("}") {
            return Ok(match (is_length, indexed) {
                (true, _) => Piece::Arithmetic(Vec::new()),
                (_, true) => Piece::Modified { name, operator: '[', word: Vec::new(), quoted },
                _ => Piece::Variable { name, quoted },
            });
        }
        let colon = self.eat(":");
        let operator = match self.bump() {
            Some(operator @ ('-' | '+' | '?')) => operator,
            Some(operator @ ('#' | '%' | '/' | '^' | ',')) if !colon => operator,
            Some('0'..='9' | ' ') if colon => {
                self.eat_while(|character| character.is_ascii_digit() || ":- ".contains(character));
                self.peek().filter(|next| *next == '}').map(|_| ':').ok_or(ODD_EXPANSION)?
            }
            _ => return Err(ODD_EXPANSION),
        };
        let mut word = Vec::new();
        while !self.eat("}") {
            match self.peek().ok_or(ParseError::Unclosed("A ${"))? {
                '(' | '{' => return Err(ODD_EXPANSION),
                // Within double quotes, single ones do not stop an expansion here.
                '\'' | '`' if quoted => return Err(ODD_EXPANSION),
                '$' if self.rest().starts_with("$'") => return Err(ODD_EXPANSION),
                '$' if quoted => self.quoted_piece(&mut word, true)?,
                _ => self.unquoted_piece(&mut word)?,
            }
        }
        Ok(Piece::Modified { name, operator, word, quoted })
    }

    /// Reads past the closing `))`.
    pub fn arithmetic(&mut self) -> Parsed<Piece> {
        let (mut pieces, mut depth) = (Vec::new(), 0usize);
        while depth > 0 || !self.eat("))") {
            match self.peek().ok_or(ParseError::Unclosed("A (("))? {
                '(' => depth += 1,
                ')' => {
                    depth = depth.checked_sub(1).ok_or(ParseError::Unsupported("(( for something but arithmetic"))?
                }
                '\'' | '"' | '\\' | '[' | '#' | ';' => return Err(ParseError::Unsupported("unusual arithmetic")),
                _ => {}
            }
            self.quoted_piece(&mut pieces, false)?;
        }
        Ok(Piece::Arithmetic(pieces))
    }

    fn array(&mut self) -> Parsed<Piece> {
        self.eat("(");
        let mut words = Vec::new();
        loop {
            self.skip_blanks_and_comment();
            self.count_token()?;
            match self.peek() {
                Some('[') => return Err(ParseError::Unsupported("an array with subscripts")),
                _ if self.eat(")") => return Ok(Piece::Array(words)),
                _ if self.eat("\n") => {}
                _ => words.push(self.word()?),
            }
        }
    }

    fn backquotes(&mut self, quoted: bool, in_quotes: bool) -> Parsed<Piece> {
        let start = self.at;
        let mut text = String::new();
        loop {
            match self.bump().ok_or(ParseError::Unclosed("A backquote"))? {
                '`' => break,
                '\\' if self.eat("\n") => {}
                '\\' => {
                    let escaped = self.peek().filter(|next| "$`\\".contains(*next) || (in_quotes && *next == '"'));
                    self.at += usize::from(escaped.is_some());
                    text.push(escaped.unwrap_or('\\'));
                }
                character => text.push(character),
            }
        }
        let end = self.at - 1;
        Ok(Piece::Substitution { script: self.inner(&text, start, end).script(false)?, quoted })
    }

    /// The inside of `$'…'`.
    fn ansi_c_text(&mut self) -> Parsed<String> {
        const UNCLOSED: ParseError = ParseError::Unclosed("A quote");
        let mut text = String::new();
        loop {
            text.push(match self.bump().ok_or(UNCLOSED)? {
                '\'' => return Ok(text),
                '\\' if self.peek().is_some_and(|next| next.is_digit(8)) => self.coded_character(8, 3)?,
                '\\' => match self.bump().ok_or(UNCLOSED)? {
                    'x' => self.coded_character(16, 2)?,
                    'u' => self.coded_character(16, 4)?,
                    'U' => self.coded_character(16, 8)?,
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'a' => '\x07',
                    'b' => '\x08',
                    'f' => '\x0c',
                    'v' => '\x0b',
                    'e' | 'E' => '\x1b',
                    plain @ ('\\' | '"' | '?') => plain,
                    // Among these is \', at which a plain `sh` ends the quote.
                    _ => return Err(ParseError::Unsupported("an escape that shells read differently")),
                },
                character => character,
            });
        }
    }

    fn coded_character(&mut self, radix: u32, most_digits: usize) -> Parsed<char> {
        let length = self.rest().chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&self.rest()[..length], radix).ok();
        self.at += length;
        let code = code.map(|code| if radix == 8 { code & 0xff } else { code });
        code.filter(|code| *code > 3)
            .and_then(char::from_u32)
            .ok_or(ParseError::Unsupported("an escape for no character"))
    }
}
