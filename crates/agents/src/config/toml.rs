//! A TOML file that is edited in place. Each edit is a splice of the text, so all else keeps its bytes.

use std::{ops::Range, path::Path};

use sayso_model::{Error, FileChange, Result};
use toml_edit::{Document, InlineTable, Item, Key, Value};

use super::{
    ConfigFile, FileEdit,
    file::{BOM, left_alone, without_bom},
    json_layout::Layout,
    json_mask::HIDDEN,
};

pub struct TomlDocument {
    file: ConfigFile,
    /// The text as edited so far, without its byte order mark.
    parsed: Document<String>,
}

impl TomlDocument {
    /// A file that is missing reads as an empty one.
    pub fn read(path: &Path) -> Result<Self> {
        let file = ConfigFile::read(path)?;
        let parsed = parse(path, without_bom(file.text.as_deref()).to_owned())?;
        Ok(Self { file, parsed })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn get(&self, path: &[&str]) -> Option<&Item> {
        path.iter().try_fold(self.parsed.as_item(), |item, key| item.as_table_like()?.get(key))
    }

    /// The lines with which [`Self::add_table`] writes a table.
    pub fn table_lines(parent: &str, name: &str, table: &InlineTable) -> Vec<String> {
        let members = table.iter().map(|(key, value)| member(key, value));
        std::iter::once(format!("[{parent}.{name}]")).chain(members).collect()
    }

    /// Adds `[parent.name]` at the end, or inside `parent` where that is written in braces.
    pub fn add_table(&mut self, parent: &str, name: &str, table: InlineTable) -> Result<()> {
        match self.get(&[parent]) {
            Some(Item::Value(Value::InlineTable(_))) => return self.set(&[parent], name, table.into()),
            None | Some(Item::Table(_)) => {}
            Some(_) => return Err(self.problem_at(&[parent], &format!("“{parent}” should be a table"))),
        }
        let (text, newline) = (self.text(), self.newline());
        // A file that ends without a newline still does, so that a removal can give it back as it was.
        let (gap, end) = match text {
            "" => (0, newline),
            _ if text.ends_with('\n') => (1, newline),
            _ => (2, ""),
        };
        let added = [&newline.repeat(gap), &Self::table_lines(parent, name, &table).join(newline), end].concat();
        self.splice(text.len()..text.len(), &added)
    }

    /// Gives the table at `path` this member. An equal string keeps its spelling.
    pub fn set(&mut self, path: &[&str], key: &str, value: Value) -> Result<()> {
        if let Some(old) = self.get(&[path, &[key]].concat()).and_then(Item::as_value) {
            let is_equal = old.is_str() && old.as_str() == value.as_str();
            return old.span().filter(|_| !is_equal).map_or(Ok(()), |span| self.splice(span, &value.to_string()));
        }
        let member = member(key, &value);
        let (at, added) = match self.get(path).and_then(|item| Some((item, item.span()?))) {
            Some((Item::Value(Value::InlineTable(table)), span)) if !table.is_dotted() => {
                (span.start + 1, if table.is_empty() { member } else { format!(" {member},") })
            }
            Some((Item::Table(table), span)) if !table.is_dotted() && !table.is_implicit() => {
                let header = self.whole_lines(span.start..span.start);
                (self.text()[..header.end].trim_end_matches(['\r', '\n']).len(), format!("{}{member}", self.newline()))
            }
            _ => {
                let problem = format!("“{key}” can be added only under a [{}] heading", path.join("."));
                return Err(self.problem_at(path, &problem));
            }
        };
        self.splice(at..at, &added)
    }

    /// Removes a value or a table, in however many places it is written. Comments on lines of their own stay.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        while let Some(piece) = self.last_piece(path) {
            self.splice(piece, "")?;
        }
        match self.get(path) {
            Some(_) => Err(self.problem_at(path, &format!("“{}” has to be removed by hand", path.join(".")))),
            None => Ok(()),
        }
    }

    /// The edit that was made, if any. Its diff shows no lines but `ours`, since any other may hold a secret.
    pub fn into_edit(self, step: String, is_original: bool, ours: &[String]) -> Option<FileEdit> {
        let before = self.file.text.as_deref();
        if self.text() == without_bom(before) {
            return None;
        }
        let was_made_by_sayso = self.text().is_empty() && self.file.original().is_none();
        let mark = if before.is_some_and(|text| text.starts_with(BOM)) { BOM } else { "" };
        let after = (!was_made_by_sayso).then(|| format!("{mark}{}", self.text()));
        let mut shown = FileChange::between(self.path().display().to_string(), before, after.as_deref());
        for line in shown.hunks.iter_mut().flatten() {
            let text = line.parts.concat();
            if !text.trim().is_empty() && !ours.contains(&text) {
                line.parts = vec![HIDDEN.to_owned()];
                shown.note = Some("Lines with your own values and comments are hidden here.".to_owned());
            }
        }
        Some(FileEdit { file: self.file, after, is_original, step, shown })
    }

    pub fn problem_at(&self, path: &[&str], problem: &str) -> Error {
        let start = self.key(path).and_then(Key::span).unwrap_or_default().start;
        left_alone(self.path(), format_args!("has a problem on line {}: {problem}", line_of(self.text(), start)))
    }

    fn text(&self) -> &str {
        self.parsed.raw()
    }

    fn newline(&self) -> &'static str {
        Layout::newline_of(self.text())
    }

    fn key(&self, path: &[&str]) -> Option<&Key> {
        let (name, parent) = path.split_last()?;
        self.get(parent)?.as_table_like()?.key(name)
    }

    /// The text of one member of what is at `path`, or of the thing itself once it has none.
    fn last_piece(&self, path: &[&str]) -> Option<Range<usize>> {
        let (parent, item) = (self.get(path.split_last()?.1)?, self.get(path)?);
        if let Item::Table(table) = item {
            return match table.iter().last() {
                Some((key, _)) => self.last_piece(&[path, &[key]].concat()),
                None => Some(self.with_gap(self.whole_lines(table.span()?))),
            };
        }
        let member = self.key(path)?.span()?.start..item.as_value()?.span()?.end;
        match parent {
            Item::Table(_) => Some(self.with_last_newline(self.whole_lines(member))),
            Item::Value(Value::InlineTable(table)) if !table.is_dotted() => Some(self.with_comma(member)),
            _ => None,
        }
    }

    fn whole_lines(&self, span: Range<usize>) -> Range<usize> {
        let text = self.text();
        let start = text[..span.start].rfind('\n').map_or(0, |index| index + 1);
        start..text[span.end..].find('\n').map_or(text.len(), |index| span.end + index + 1)
    }

    /// A last line that has no newline takes the one before it along.
    fn with_last_newline(&self, lines: Range<usize>) -> Range<usize> {
        let text = self.text();
        let before = without_newline(&text[..lines.start]).filter(|_| !text[..lines.end].ends_with('\n'));
        before.map_or(lines.start, str::len)..lines.end
    }

    /// With the blank line that sets a heading apart.
    fn with_gap(&self, heading: Range<usize>) -> Range<usize> {
        let before = without_newline(&self.text()[..heading.start]).filter(|before| before.ends_with('\n'));
        self.with_last_newline(before.map_or(heading.start, str::len)..heading.end)
    }

    fn with_comma(&self, member: Range<usize>) -> Range<usize> {
        let text = self.text();
        let before = text[..member.start].trim_end_matches(' ');
        match text[member.end..].trim_start().strip_prefix(',') {
            Some(rest) => before.len()..text.len() - rest.len(),
            None => before.strip_suffix(',').map_or(member.start, str::len)..member.end,
        }
    }

    fn splice(&mut self, range: Range<usize>, replacement: &str) -> Result<()> {
        let mut text = self.text().to_owned();
        text.replace_range(range, replacement);
        self.parsed = Document::parse(text)
            .map_err(|error| left_alone(self.path(), format_args!("cannot take the change: {}", error.message())))?;
        Ok(())
    }
}

fn member(key: &str, value: &Value) -> String {
    format!("{key} = {value}")
}

/// The parser's own display quotes the line, which may hold a secret.
fn parse(path: &Path, text: String) -> Result<Document<String>> {
    Document::parse(text.clone()).map_err(|error| {
        let line = line_of(&text, error.span().unwrap_or_default().start);
        left_alone(path, format_args!("is not valid TOML on line {line}: {}", error.message()))
    })
}

fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

fn without_newline(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n'))
}
