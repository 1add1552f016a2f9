//! Reading Claude Code's transcripts from the tail.

use std::{
    io::{Seek, SeekFrom, Write},
    path::Path,
};

use sayso_agents::claude_code::transcript::read;
use sayso_model::{TranscriptContent, TranscriptEntry, TranscriptPage};
use serde_json::json;
use tempfile::NamedTempFile;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/transcript.jsonl");

fn typed(text: &str) -> String {
    format!("{}\n", json!({ "type": "user", "message": { "content": text } }))
}

fn page_of(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    outline(&read(file.path(), None, 50).unwrap().entries)
}

fn outline(entries: &[TranscriptEntry]) -> Vec<String> {
    let line = |entry: &TranscriptEntry| match &entry.content {
        TranscriptContent::User { text } => format!("user: {text}"),
        TranscriptContent::Agent { text } => format!("agent: {text}"),
        TranscriptContent::ToolCall { summary, .. } => format!("call: {summary}"),
        TranscriptContent::ToolResult { text, is_error: true, .. } => format!("error: {text}"),
        TranscriptContent::ToolResult { .. } => "result".into(),
    };
    entries.iter().map(line).collect()
}

#[test]
fn a_real_transcript_reads_as_its_conversation() {
    let page = read(Path::new(SAMPLE), None, 9).unwrap();
    let expected = [
        "user: Add a greeting script",
        "agent: I will add the script.",
        "call: Edit hello.py",
        "result",
        "call: Edit hello.py",
        "result",
        "call: rm hello.py",
        "error: Keep the script.",
        "agent: The script stays: `hello.py` prints **hello, world**.",
    ];
    assert_eq!(outline(&page.entries), expected);
    assert_eq!(page.earlier, None);
    assert!(page.entries.iter().all(|entry| entry.at.is_some()));
}

#[test]
fn pages_of_any_size_join_up_to_the_whole() {
    let whole = read(Path::new(SAMPLE), None, 100).unwrap().entries;
    for limit in 1..5 {
        let mut page = read(Path::new(SAMPLE), None, limit).unwrap();
        let mut joined = page.entries;
        assert_eq!(joined.len(), limit);
        while page.earlier.is_some() {
            page = read(Path::new(SAMPLE), page.earlier, limit).unwrap();
            joined.splice(..0, page.entries);
        }
        assert_eq!(joined, whole);
    }
}

#[test]
fn damaged_lines_do_not_hide_their_neighbours() {
    let bad_utf8 = b"{\"type\":\"user\",\"message\":{\"content\":\"caf\xE9\"}}\r\n";
    let (first, huge) = (typed("first"), typed(&"x".repeat(9 << 20)));
    let bytes =
        [first.as_bytes(), huge.as_bytes(), b"[1]\n\n{\"type\":\"new\"}\n", bad_utf8, b"{\"type\":\"us"].concat();
    assert_eq!(page_of(bytes), ["user: first", "user: caf\u{FFFD}"]);
}

#[test]
fn a_text_that_was_cut_inside_an_emoji_is_still_shown() {
    assert_eq!(page_of(r#"{"type":"user","message":{"content":"cut \ud83d"}}"#), ["user: cut \u{FFFD}"]);
}

#[test]
fn only_what_a_person_typed_is_shown_as_theirs() {
    let lines = [
        format!("{}\n", json!({ "type": "user", "isMeta": true, "message": { "content": "Caveat" } })),
        format!("{}\n", json!({ "type": "user", "origin": { "kind": "task" }, "message": { "content": "Done" } })),
        typed("<task-notification>Done</task-notification>"),
        typed(
            "<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>",
        ),
        typed("<b>bold</b> is not rendered"),
    ];
    assert_eq!(page_of(lines.concat()), ["user: /review 12", "user: <b>bold</b> is not rendered"]);
}

#[test]
fn a_page_of_a_huge_file_stops_near_its_end() {
    const HOLE: u64 = 500 << 20;
    let mut file = NamedTempFile::new().unwrap();
    file.seek(SeekFrom::Start(HOLE)).unwrap();
    write!(file, "\n{}", typed("last")).unwrap();
    let page = read(file.path(), None, 50).unwrap();
    assert_eq!(outline(&page.entries), ["user: last"]);
    assert!(page.earlier.unwrap() > HOLE - (32 << 20));
}

#[test]
fn a_missing_file_is_an_empty_page_and_a_folder_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(read(&folder.path().join("none"), None, 5).unwrap(), TranscriptPage::default());
    assert!(read(folder.path(), None, 5).unwrap_err().message.contains("not a regular file"));
}
