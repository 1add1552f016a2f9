//! The dialog at the foot of Gemini CLI's screen.

/// The rows inside a box, trimmed.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    pub(super) rows: Vec<String>,
}

impl Dialog {
    /// A dialog takes the place of the input line, and only Gemini CLI's own notes come below it. A box with anything
    /// else below it is a tool's output, which can say anything, or what a suspended program left behind.
    pub fn on(screen: &str) -> Option<Self> {
        let mut lines = screen.lines().map(str::trim_end).rev();
        let mut lowest = Self::next_box(&mut lines)?;
        if lowest.title().contains("update") && !lowest.has_a_dialogs_title() && lowest.entry(1).is_none() {
            lowest = Self::next_box(&mut lines)?;
        }
        lowest.has_a_dialogs_title().then_some(lowest)
    }

    fn next_box<'a>(upwards: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let is_a_note = |line: &str| {
            line.is_empty() || line.starts_with('⚠') || line.starts_with("   ") || line.starts_with(" Press Ctrl+O")
        };
        upwards.find(|line| !is_a_note(line)).filter(|line| line.starts_with('╰'))?;
        let mut rows = Vec::new();
        for line in upwards {
            if line.starts_with('╭') {
                rows.reverse();
                return Some(Self { rows });
            }
            rows.push(inside(line)?.to_owned());
        }
        None
    }

    fn has_a_dialogs_title(&self) -> bool {
        ["? ", "Action Required", "Answer Questions", "Ready to start"]
            .iter()
            .any(|start| self.title().starts_with(start))
    }

    pub(super) fn title(&self) -> &str {
        self.rows.first().map_or("", String::as_str)
    }

    /// "2 of 3": which of the listed calls it is about. Beside a long title the counter wraps, and may not be legible.
    pub fn position(&self) -> Option<(usize, usize)> {
        let above_code =
            self.rows.iter().position(|row| row.starts_with('╭')).filter(|_| self.title().starts_with("? "));
        let header = self.rows.get(..above_code.unwrap_or(1))?;
        let text = header.join(" ");
        match text.rsplit('…').next()?.split_whitespace().collect::<Vec<_>>()[..] {
            [.., place, "of", total] => {
                place.parse().ok().zip(total.parse().ok()).filter(|(place, total)| place <= total)
            }
            _ => (header.len() == 1).then_some((1, 1)),
        }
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
