//! A JSON file that is edited in place. Each edit is a splice of the text, so all else keeps its bytes.

use std::{fmt, path::Path};

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged, errors::ParseError};
use sayso_model::{Error, FileChange, Result};
use serde_json::Value;

use super::{
    ConfigFile, FileEdit,
    file::{BOM, left_alone, without_bom},
    json_layout::Layout,
    json_mask::mask,
    json_splice::{self, Container},
};
use crate::surrogates::mend;

/// One step of the way from the root to a value.
#[derive(Debug, Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub struct JsonDocument {
    file: ConfigFile,
    /// The text as edited so far, without its byte order mark.
    text: String,
    /// `text` as the parser is given it.
    mended: String,
    layout: Layout,
}

impl JsonDocument {
    /// A file that is missing or blank reads as an empty object.
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(ConfigFile::read(path)?)
    }

    fn of(file: ConfigFile) -> Result<Self> {
        let text = with_root(file.text.as_deref());
        let mut document = Self { file, mended: mend(&text).into_owned(), text, layout: Layout::default() };
        document.expect_object(&[])?;
        document.layout = Layout::of(&document.text, &Container::of(&document.root()?));
        Ok(document)
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The file as it was before Sayso was added, if that can still be read.
    pub fn original(&self) -> Option<Self> {
        Self::of(ConfigFile { text: self.file.original(), ..self.file.clone() }).ok()
    }

    /// The value at `path`, or null.
    pub fn get(&self, path: &[Step]) -> Result<Value> {
        Ok(self.find(&self.root()?, path)?.cloned().map(Value::from).unwrap_or_default())
    }

    /// Whether there is an object at `path`. A value of another type is an error.
    pub fn expect_object(&self, path: &[Step]) -> Result<bool> {
        self.expect(path, "an object", |value| value.as_object().is_some())
    }

    /// Whether there is a list at `path`. A value of another type is an error.
    pub fn expect_list(&self, path: &[Step]) -> Result<bool> {
        self.expect(path, "a list", |value| value.as_array().is_some())
    }

    /// Where the file first departs from plain JSON, by a comment or a trailing comma.
    pub fn first_loose_line(&self) -> Option<usize> {
        parse(&mend(without_bom(self.file.text.as_deref())), false).err().map(|error| error.line_display())
    }

    /// For an agent that reads comments, but no other departure from plain JSON.
    pub fn first_trailing_comma_line(&self) -> Option<usize> {
        let options = ParseOptions { allow_comments: true, ..options(false) };
        let text = mend(without_bom(self.file.text.as_deref()));
        jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options).err().map(|error| error.line_display())
    }

    pub fn has_byte_order_mark(&self) -> bool {
        self.file.text.as_deref().is_some_and(|text| text.starts_with(BOM))
    }

    /// Gives the object at `path` this member. An equal value keeps its spelling.
    pub fn set(&mut self, path: &[Step], key: &str, value: &Value) -> Result<()> {
        let root = self.root()?;
        let edited = match self.find(&root, &[path, &[Step::Key(key)]].concat())? {
            Some(old) if Value::from(old.clone()) == *value => return Ok(()),
            Some(old) => json_splice::replace(&self.text, old.start()..old.end(), value, &self.layout),
            None => json_splice::append(&self.text, &self.container(&root, path)?, Some(key), value, &self.layout),
        };
        self.set_text(edited);
        Ok(())
    }

    pub fn push(&mut self, path: &[Step], value: &Value) -> Result<()> {
        let list = self.container(&self.root()?, path)?;
        self.set_text(json_splice::append(&self.text, &list, None, value, &self.layout));
        Ok(())
    }

    pub fn remove(&mut self, path: &[Step]) -> Result<()> {
        let root = self.root()?;
        if let (Some(value), [parent @ .., _]) = (self.find(&root, path)?, path) {
            self.set_text(json_splice::remove(&self.text, &self.container(&root, parent)?, value.end()));
        }
        Ok(())
    }

    /// After a removal from `path`: drops the containers that this emptied, unless the file had them before Sayso came.
    pub fn prune(&mut self, path: &[Step]) -> Result<()> {
        let original = self.original();
        for path in (0..=path.len()).rev().map(|length| &path[..length]) {
            let inside = self.container(&self.root()?, path)?.inside;
            if !self.text[inside.clone()].trim().is_empty() {
                break;
            }
            match original.as_ref().and_then(|original| original.inside(path)) {
                Some(before) => {
                    let blank = if before.trim().is_empty() { before } else { "" };
                    self.set_text([&self.text[..inside.start], blank, &self.text[inside.end..]].concat());
                    break;
                }
                None => self.remove(path)?,
            }
        }
        Ok(())
    }

    /// The edit that was made, if any. Its diff shows no values but those in `ours`.
    pub fn into_edit(self, step: String, is_original: bool, ours: &[Value]) -> Result<Option<FileEdit>> {
        self.root()?;
        let before = self.file.text.as_deref();
        if self.text == with_root(before) {
            return Ok(None);
        }
        let original = self.file.original();
        let after = if self.text == with_root(original.as_deref()) && !is_original {
            original
        } else {
            Some(format!("{}{}", if self.has_byte_order_mark() { BOM } else { "" }, self.text))
        };
        let masked = |text: Option<&str>| text.map(|text| mask(&mend(without_bom(Some(text))), ours));
        let (shown_before, shown_after) = (masked(before), masked(after.as_deref()));
        let mut shown =
            FileChange::between(self.path().display().to_string(), shown_before.as_deref(), shown_after.as_deref());
        if shown.hunks.iter().flatten().any(|line| line.parts.concat().contains(super::json_mask::HIDDEN)) {
            shown.note = Some("Your own values and comments are hidden here. They stay as they are.".into());
        }
        Ok(Some(FileEdit { file: self.file, after, is_original, step, shown }))
    }

    pub fn problem_at(&self, path: &[Step], problem: &str) -> Error {
        let start = self.root().and_then(|root| Ok(self.find(&root, path)?.map(Ranged::start)));
        self.problem(start.ok().flatten().unwrap_or_default(), problem)
    }

    fn set_text(&mut self, text: String) {
        (self.mended, self.text) = (mend(&text).into_owned(), text);
    }

    fn root(&self) -> Result<ast::Value<'_>> {
        let root = parse(&self.mended, true).map_err(|error| {
            let (line, column, cause) = (error.line_display(), error.column_display(), error.kind());
            left_alone(self.path(), format_args!("is not valid JSON on line {line}, column {column}: {cause}"))
        })?;
        root.ok_or_else(|| self.problem(0, "there is no JSON value"))
    }

    fn find<'v, 't>(&self, root: &'v ast::Value<'t>, path: &[Step]) -> Result<Option<&'v ast::Value<'t>>> {
        let Some((step, rest)) = path.split_first() else { return Ok(Some(root)) };
        let child = match (root, step) {
            (ast::Value::Array(list), Step::Index(index)) => list.elements.get(*index),
            (ast::Value::Object(object), Step::Key(key)) => {
                let mut named = object.properties.iter().filter(|member| member.name.as_str() == *key);
                let first = named.next();
                if let Some(second) = named.next() {
                    return Err(self.problem(second.start(), &format!("{step} appears twice, and only one can count")));
                }
                first.map(|member| &member.value)
            }
            _ => None,
        };
        child.map_or(Ok(None), |child| self.find(child, rest))
    }

    fn container(&self, root: &ast::Value, path: &[Step]) -> Result<Container> {
        let container =
            self.find(root, path)?.filter(|value| value.as_object().is_some() || value.as_array().is_some());
        container.map(Container::of).ok_or_else(|| self.problem_at(path, "an object or a list was expected"))
    }

    fn inside(&self, path: &[Step]) -> Option<&str> {
        Some(&self.text[self.container(&self.root().ok()?, path).ok()?.inside])
    }

    fn expect(&self, path: &[Step], shape: &str, fits: fn(&ast::Value) -> bool) -> Result<bool> {
        match self.find(&self.root()?, path)? {
            Some(value) if !fits(value) => {
                let name = path.last().map_or("the whole file".into(), Step::to_string);
                Err(self.problem(value.start(), &format!("{name} should be {shape}")))
            }
            found => Ok(found.is_some()),
        }
    }

    fn problem(&self, offset: usize, problem: &str) -> Error {
        let line = self.text[..offset].split('\n').count();
        left_alone(self.path(), format_args!("has a problem on line {line}: {problem}"))
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(formatter, "“{key}”"),
            Self::Index(index) => write!(formatter, "entry {}", index + 1),
        }
    }
}

/// The text to edit: a file with no value in it gains an empty object.
fn with_root(text: Option<&str>) -> String {
    let text = without_bom(text);
    if !json_splice::is_trivia(text) {
        return text.to_owned();
    }
    let newline = Layout::newline_of(text);
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    format!("{text}{gap}{{}}{newline}")
}

fn parse(text: &str, loose: bool) -> Result<Option<ast::Value<'_>>, ParseError> {
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options(loose))?.value)
}

fn options(loose: bool) -> ParseOptions {
    ParseOptions {
        allow_comments: loose,
        allow_trailing_commas: loose,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}
