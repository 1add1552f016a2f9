//! The lines of a file from last to first, in bounded memory.

use std::io::{self, Read, Seek, SeekFrom};

const CHUNK_BYTES: u64 = 64 * 1024;

#[derive(Debug, PartialEq)]
pub struct Line {
    /// Where the line starts in the file.
    pub offset: u64,
    /// The line with its newline. `None` for a piece of a line that is over the limit.
    pub bytes: Option<Vec<u8>>,
}

/// Each step reads about `line_limit` bytes at most, so a caller can stop partway through a huge line.
pub struct ReverseLines<R> {
    source: R,
    line_limit: u64,
    /// What was read and not yet returned. It starts at `start` in the file.
    pending: Vec<u8>,
    start: u64,
    inside_long_line: bool,
}

impl<R: Read + Seek> ReverseLines<R> {
    /// Reads the lines before the offset `end`.
    pub fn new(source: R, end: u64, line_limit: u64) -> Self {
        Self { source, line_limit, pending: Vec::new(), start: end, inside_long_line: false }
    }

    /// How many bytes at the start of the file are yet to be returned.
    fn unread(&self) -> u64 {
        self.start + self.pending.len() as u64
    }

    fn previous(&mut self) -> io::Result<Line> {
        // The last byte is the line's own newline, unless that was returned with an earlier piece.
        let end = self.unread() - u64::from(!self.inside_long_line);
        let mut unsearched = end.saturating_sub(self.start) as usize;
        loop {
            let newline = self.pending[..unsearched].iter().rposition(|byte| *byte == b'\n');
            let is_whole = newline.is_some() || self.start == 0;
            if is_whole || self.pending.len() as u64 > self.line_limit {
                let bytes = self.pending.split_off(newline.map_or(0, |index| index + 1));
                let fits = !self.inside_long_line && bytes.len() as u64 <= self.line_limit;
                self.inside_long_line = !is_whole;
                return Ok(Line { offset: self.unread(), bytes: fits.then_some(bytes) });
            }
            let searched_from = self.start.min(end);
            self.read_more()?;
            unsearched = (searched_from - self.start) as usize;
        }
    }

    /// Doubles what is pending, so that a long line is copied only a few times.
    fn read_more(&mut self) -> io::Result<()> {
        let pending = self.pending.len() as u64;
        let size = pending.min(self.line_limit - pending).max(CHUNK_BYTES).min(self.start);
        let mut chunk = vec![0; size as usize];
        self.source.seek(SeekFrom::Start(self.start - size))?;
        self.source.read_exact(&mut chunk)?;
        chunk.append(&mut self.pending);
        self.pending = chunk;
        self.start -= size;
        Ok(())
    }
}

impl<R: Read + Seek> Iterator for ReverseLines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.unread() > 0).then(|| self.previous())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole_lines(text: &str, limit: u64) -> Vec<(u64, String)> {
        ReverseLines::new(io::Cursor::new(text), text.len() as u64, limit)
            .map(Result::unwrap)
            .filter_map(|line| Some((line.offset, String::from_utf8(line.bytes?).unwrap())))
            .collect()
    }

    #[test]
    fn lines_come_last_first_with_their_offsets() {
        assert_eq!(whole_lines("a\n\nbc", 10), [(3, "bc".into()), (2, "\n".into()), (0, "a\n".into())]);
        assert_eq!(whole_lines("", 10), []);
    }

    #[test]
    fn a_line_of_any_length_leaves_its_neighbours_whole() {
        let chunk = CHUNK_BYTES as usize;
        for length in (1..=4).flat_map(|chunks| chunks * chunk - 8..chunks * chunk + 3) {
            let text = format!("first\n{}\nlast\n", "x".repeat(length));
            for limit in [chunk - 1, 2 * chunk] {
                let lengths: Vec<_> = whole_lines(&text, limit as u64).iter().map(|(_, line)| line.len()).collect();
                let expected = if length < limit { vec![5, length + 1, 6] } else { vec![5, 6] };
                assert_eq!(lengths, expected, "a line of {length} under a limit of {limit}");
            }
        }
    }
}
