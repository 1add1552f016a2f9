//! From the text of a command to a tree.
//!
//! The grammar is brush-parser's. Words are read here, in one pass, because its own word parser backtracks
//! exponentially and loses the place of whatever stands inside a substitution.
//!
//! Invariant: what bash and zsh might read differently from us is refused, never guessed.

mod grammar;
mod here_document;
mod lexer;
mod word;

use sayso_model::limits::COMMAND_BYTES;

/// Substitutions and expansions inside one another.
const MAX_NESTING: usize = 12;
const MAX_TOKENS: usize = 10_000;
/// Groups, conditions and loops in all. The grammar recurses once for each.
const MAX_BLOCKS: usize = 48;
/// The grammar reads the last arm of a `case` twice, so each nested one doubles its work.
const MAX_CASES: usize = 6;

/// A range of bytes in the command as the agent sent it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn join(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Where the text that is being parsed stands in the whole command.
#[derive(Debug, Clone, Copy)]
pub enum Origin {
    At(usize),
    /// The text was unquoted or put together, so only its outline is known.
    Within(Place),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("It is longer than the limit of {} KiB.", COMMAND_BYTES / 1024)]
    TooLong,
    #[error("It has more than {0} {1}.")]
    TooMany(usize, &'static str),
    #[error("{0} is never closed.")]
    Unclosed(&'static str),
    #[error("It uses {0}.")]
    Unsupported(&'static str),
    #[error("It is not valid shell syntax.")]
    Syntax,
}

type Parsed<T> = Result<T, ParseError>;

#[derive(Debug)]
pub enum Node {
    Simple {
        words: Vec<Word>,
        redirects: Vec<Redirect>,
    },
    Sequence(Vec<Node>),
    /// Each later part runs after a success (`&&`, true) or a failure (`||`, false).
    AndOr(Box<Node>, Vec<(bool, Node)>),
    Pipeline(Vec<Node>),
    /// Runs in a copy of the shell: `( … )` or `… &`.
    Subshell(Box<Node>),
    /// May run or not: an arm of `if` or `case`.
    Maybe(Box<Node>),
    Not(Box<Node>),
    For {
        variable: String,
        values: Option<Vec<Word>>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    /// Words that are expanded and only compared, as in `case`.
    Words(Vec<Word>),
    Function {
        name: Word,
        body: Box<Node>,
    },
    Redirected(Box<Node>, Vec<Redirect>),
}

#[derive(Debug, Default)]
pub struct Word {
    pub pieces: Vec<Piece>,
    pub place: Place,
}

#[derive(Debug)]
pub enum Piece {
    /// Unquoted text, in which globs, braces and `~` are alive.
    Bare(String),
    Quoted(String),
    Variable {
        name: String,
        quoted: bool,
    },
    /// `${name:-word}` and its kin.
    Modified {
        name: String,
        operator: char,
        word: Vec<Piece>,
        quoted: bool,
    },
    Substitution {
        script: Node,
        quoted: bool,
    },
    /// `<( … )` or `>( … )`.
    Process(Node),
    Arithmetic(Vec<Piece>),
    /// The `( … )` of `name=( … )`.
    Array(Vec<Word>),
}

#[derive(Debug)]
pub struct Redirect {
    pub kind: RedirectKind,
    pub target: Word,
    pub place: Place,
    /// It replaces standard input, and not some other descriptor.
    pub is_input: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    /// `>&` or `<&`, whose target is a descriptor or else a file.
    Duplicate,
    /// A here-document or here-string. The target is its text.
    Text,
}

impl Node {
    /// The words of one simple command that has no redirect, variable or substitution.
    pub fn plain_words(&self) -> Option<Vec<String>> {
        match self {
            Self::Simple { words, redirects } if redirects.is_empty() && words.first()?.assigns().is_none() => {
                words.iter().map(Word::literal).collect()
            }
            _ => None,
        }
    }
}

impl Word {
    /// The text of a word that has no quoting and no expansion.
    pub fn bare(&self) -> Option<&str> {
        match self.pieces.as_slice() {
            [Piece::Bare(text)] => Some(text),
            _ => None,
        }
    }

    /// The text, without its quotes, of a word that has no variable or substitution.
    pub fn literal(&self) -> Option<String> {
        let texts = self.pieces.iter().map(|piece| match piece {
            Piece::Bare(text) | Piece::Quoted(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// The variable that `name=…` or `name+=…` sets.
    pub fn assigns(&self) -> Option<&str> {
        let Some(Piece::Bare(text)) = self.pieces.first() else { return None };
        let name = text.split_once('=')?.0;
        Some(name.strip_suffix('+').unwrap_or(name)).filter(|name| is_name(name))
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_character)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub fn parse(text: &str, origin: Origin) -> Parsed<Node> {
    if text.len() > COMMAND_BYTES {
        return Err(ParseError::TooLong);
    }
    if text.contains(|character| matches!(character, '\0'..='\x03')) {
        return Err(ParseError::Unsupported("a control character that shells drop or reserve"));
    }
    lexer::Lexer::new(text, origin, &mut lexer::Counts::default()).script(false)
}
