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
        (lowest.has_a_dialogs_title() || lowest.has_lost_its_top()).then_some(lowest)
    }

    fn next_box<'a>(upwards: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let is_a_note = |line: &str| {
            line.is_empty() || line.starts_with('⚠') || line.starts_with("   ") || line.starts_with(" Press Ctrl+O")
        };
        upwards.find(|line| !is_a_note(line)).filter(|line| line.starts_with('╰'))?;
        let mut rows: Vec<String> = upwards.map_while(inside).map(str::to_owned).collect();
        rows.reverse();
        Some(Self { rows })
    }

    /// A title of many lines pushes the top of a dialog off the screen.
    pub(super) fn has_lost_its_top(&self) -> bool {
        !self.has_a_dialogs_title() && !self.code().is_empty() && self.entry(1) == Some("Allow once")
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
        let above_code = self.code_start().filter(|_| self.title().starts_with("? "));
        let header = self.rows.get(..above_code.unwrap_or(1)).filter(|_| self.has_a_dialogs_title())?;
        let has_one_row = header.iter().skip(1).all(String::is_empty);
        let text = header.join(" ");
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [.., "of", _] => counter_at_end(&text),
            _ if has_one_row => Some((1, 1)),
            _ => counter_at_end(self.title()),
        }
    }

    fn code_start(&self) -> Option<usize> {
        self.rows.iter().rposition(|row| row.starts_with('╭'))
    }

    /// The rows of the inner box that holds a command or a diff.
    pub(super) fn code(&self) -> Vec<&str> {
        let rows = self.code_start().map_or(&[][..], |start| &self.rows[start + 1..]);
        rows.iter().map_while(|row| inside(row)).collect()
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

/// It may touch the title, whose last character may be a digit.
fn counter_at_end(text: &str) -> Option<(usize, usize)> {
    let [.., word, "of", total] = text.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let total: usize = total.parse().ok()?;
    let place = if total < 10 { word.get(word.len() - 1..)? } else { word.rsplit('…').next()? };
    place.parse().ok().filter(|place| (1..=total).contains(place)).map(|place| (place, total))
}

fn inside(line: &str) -> Option<&str> {
    Some(line.strip_prefix('│')?.strip_suffix('│')?.trim())
}

/// The letters and digits of a text, which are what survives wrapping and Markdown.
pub(super) fn bare(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}
