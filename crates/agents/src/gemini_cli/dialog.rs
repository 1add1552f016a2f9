//! The dialog at the foot of Gemini CLI's screen.

/// The rows inside a box, trimmed.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    pub(super) rows: Vec<String>,
}

impl Dialog {
    /// Only a dialog takes the place of the input line. A box with anything below it is a tool's output, which can
    /// say anything, or what a suspended program left behind.
    pub fn on(screen: &str) -> Option<Self> {
        let is_nothing = |line: &&str| line.is_empty() || line.trim_start().starts_with("Press Ctrl+O");
        let mut lines = screen.lines().map(str::trim_end).rev().skip_while(is_nothing);
        lines.next().filter(|line| line.starts_with('╰'))?;
        let mut rows = Vec::new();
        for line in lines {
            if line.starts_with('╭') {
                rows.reverse();
                return Some(Self { rows });
            }
            rows.push(inside(line)?.to_owned());
        }
        None
    }

    pub(super) fn title(&self) -> &str {
        self.rows.first().map_or("", String::as_str)
    }

    /// "2 of 3": which of the step's calls it is about.
    pub fn position(&self) -> (usize, usize) {
        let mut words = self.title().rsplit(' ');
        let (total, of, place) = (words.next(), words.next(), words.next());
        let counted = place.and_then(|place| place.parse().ok()).zip(total.and_then(|total| total.parse().ok()));
        counted.filter(|_| of == Some("of")).unwrap_or((1, 1))
    }

    /// The rows of the inner box that holds a command or a diff.
    pub(super) fn code(&self) -> Vec<&str> {
        let rows = self.rows.iter().skip_while(|row| !row.starts_with('╭')).skip(1);
        rows.map_while(|row| inside(row)).collect()
    }

    /// The rows below the inner box, which are Gemini CLI's own words.
    fn below_code(&self) -> &[String] {
        &self.rows[self.rows.iter().rposition(|row| row.starts_with('╰')).map_or(0, |last| last + 1)..]
    }

    /// Whether it has these words, however they are wrapped or marked up.
    pub(super) fn says(&self, words: &str) -> bool {
        bare(&self.below_code().concat()).contains(&bare(words))
    }

    /// The text of the menu's entry with this number, if it is in view.
    pub(super) fn entry(&self, number: usize) -> Option<&str> {
        let start = format!("{number}. ");
        self.below_code()
            .iter()
            .rev()
            .find_map(|row| row.trim_start_matches(['●', ' ']).strip_prefix(&start))
            .map(str::trim)
    }

    pub(super) fn has_cursor_on(&self, number: usize) -> bool {
        self.rows
            .iter()
            .rev()
            .find(|row| row.starts_with('●'))
            .is_some_and(|row| row.starts_with(&format!("● {number}.")))
    }

    /// Gemini CLI distrusts the call: it edits a build file, say, or follows text from the web.
    pub fn has_warning(&self) -> bool {
        self.below_code().iter().any(|row| row.starts_with('⚠'))
    }
}

fn inside(line: &str) -> Option<&str> {
    Some(line.strip_prefix('│')?.strip_suffix('│')?.trim())
}

/// The letters and digits of a text, which are what survives wrapping and Markdown.
pub(super) fn bare(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}
