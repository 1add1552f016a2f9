//! The options of a menu, as a terminal or CAM's model writes them: `A) …`, `❯ 2. …`, `[3] …`.

const CURSORS: [char; 6] = ['❯', '›', '>', '▶', '●', '→'];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Listed {
    pub line: usize,
    pub key: String,
    pub text: String,
    pub has_cursor: bool,
}

impl Listed {
    pub fn on(line: usize, text: &str) -> Option<Self> {
        let text = text.trim_start();
        let marked = text.trim_start_matches(CURSORS).trim_start_matches([' ', '\u{a0}', '-', '*', '(', '[', '（']);
        let (key, rest) = marked.split_at(marked.find(|character: char| !character.is_ascii_alphanumeric())?);
        let is_key = key.len() == 1 || (key.len() == 2 && key.parse::<u8>().is_ok());
        let label = rest.strip_prefix([')', ']', '）', '、', '：']).or_else(|| {
            // `1.5 MB` and `e.g.` are no options.
            rest.strip_prefix(['.', ':']).filter(|label| !label.starts_with(|next: char| next.is_ascii_graphic()))
        })?;
        let label = label.trim_start_matches("** ").trim();
        (is_key && !label.is_empty()).then(|| Self {
            line,
            key: key.to_owned(),
            text: label.to_owned(),
            has_cursor: text.starts_with(CURSORS),
        })
    }

    fn follows(&self, before: &Self) -> bool {
        match (before.key.parse::<u8>(), self.key.parse::<u8>()) {
            (Ok(before), Ok(this)) => this == before + 1,
            (Err(_), Err(_)) => self.key.bytes().eq(before.key.bytes().map(|letter| letter + 1)),
            _ => false,
        }
    }
}

/// The last run of two or more options whose keys count up.
pub(super) fn last_list<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Listed> {
    let all: Vec<Listed> = lines.enumerate().filter_map(|(line, text)| Listed::on(line, text)).collect();
    all.chunk_by(|before, this| this.follows(before)).rfind(|run| run.len() > 1).unwrap_or_default().to_vec()
}
