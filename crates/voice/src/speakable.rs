//! Text as it can be said: words and pauses, with no punctuation to spell out.
//!
//! Invariant: nothing is left that a speech engine could take for markup or a command.

use sayso_attention::language::Wording;
use sayso_model::redaction::redact;

/// A sentence keeps its pauses. Inside a path or a name, a mark is only a gap.
pub fn prose(text: &str) -> String {
    let text = redact(text).value;
    let mut said = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let (follows_a_word, next) = (said.ends_with(char::is_alphanumeric), letters.peek().copied());
        let is_decimal = said.ends_with(char::is_numeric) && next.is_some_and(char::is_numeric);
        match letter {
            _ if letter.is_alphanumeric() => said.push(letter),
            '\'' | '’' if follows_a_word && next.is_some_and(char::is_alphabetic) => said.push('\''),
            '.' | ',' | '?' | '!' | ':' | ';' if follows_a_word && next.is_none_or(char::is_whitespace) => {
                said.push(letter)
            }
            '.' if is_decimal => said.push(letter),
            '。' | '，' | '？' | '！' | '：' | '、' => said.push(letter),
            '\n' if said.trim_end().ends_with(char::is_alphanumeric) => said = format!("{}. ", said.trim_end()),
            _ if said.is_empty() || said.ends_with(' ') => {}
            _ => said.push(' '),
        }
    }
    said.trim_end().to_owned()
}

/// To stand inside a sentence.
pub fn phrase(text: &str) -> String {
    prose(text).trim_end_matches(|letter: char| !letter.is_alphanumeric()).to_owned()
}

/// What joins one program to another, or changes what it acts on, is said in words.
pub fn command(line: &str, wording: Wording) -> String {
    let (then, output) = (wording.say("then"), wording.say("the output of"));
    let joints = [
        ("2>&1", ""),
        ("&&", then),
        ("||", wording.say("or else")),
        (";", then),
        ("\\\n", ""),
        ("\n", then),
        ("|", wording.say("piped to")),
        (">>", wording.say("added to")),
        (">", wording.say("written to")),
        ("<", wording.say("reading from")),
        ("&", wording.say("and meanwhile")),
        ("$(", output),
        (" `", output),
        ("=", ""),
    ];
    let signs = [("$", wording.say("the variable")), ("*", wording.say("anything")), ("+", wording.say("plus"))];
    let in_words = |line: String, (operator, words): (&str, &str)| line.replace(operator, &format!(" {words} "));
    // A path may start right after a joint, and on Windows it may climb with backslashes.
    let line =
        joints.into_iter().fold(redact(line.trim()).value, in_words).replace("..\\", "../").replace("\\..", "/..");
    let with_places: Vec<_> = line.split(' ').map(|word| place(word, wording)).collect();
    phrase(&signs.into_iter().fold(with_places.join(" "), in_words).replace(['.', ',', ':', '?', '!'], " "))
}

/// Says where a path leads that leaves the present folder, or is all of it.
fn place(word: &str, wording: Wording) -> String {
    let bare = word.trim_start_matches(['"', '\'']);
    let steps = bare.split('/').enumerate().map(|(index, step)| {
        let end = step.find(|letter| !matches!(letter, '.' | '~')).unwrap_or(step.len());
        let (marks, rest) = step.split_at(end);
        let said = match marks {
            _ if rest.starts_with(char::is_alphanumeric) => return step.to_owned(),
            ".." => wording.say("parent folder"),
            "~" => wording.say("home"),
            "." if index == 0 && !bare.contains('/') => wording.say("this folder"),
            "" if index == 0 && bare.starts_with('/') => wording.say("root"),
            _ => "",
        };
        format!("{said} {rest}")
    });
    steps.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use sayso_model::speech::Tongue;

    use super::*;

    #[test]
    fn a_command_keeps_its_words_and_what_joins_them() {
        let said = |line| command(line, Wording::of(Tongue::English));
        assert_eq!(
            said("mkdir -p src/tides && cargo test 2>&1 | tail -n 5"),
            "mkdir p src tides then cargo test piped to tail n 5"
        );
        assert_eq!(said("ls .\necho hi > ./notes.txt"), "ls this folder then echo hi written to notes txt");
        assert_eq!(said("cp ~/.netrc ../../b /tmp/*"), "cp home netrc parent folder parent folder b root tmp anything");
        assert_eq!(
            said("chmod +x `./y` & sort < $LIST"),
            "chmod plus x the output of y and meanwhile sort reading from the variable LIST"
        );
    }

    #[test]
    fn a_path_that_leaves_the_folder_says_so_wherever_it_starts() {
        let said = |line| command(line, Wording::of(Tongue::English));
        assert_eq!(said("echo x >../a 2>>~/b"), "echo x written to parent folder a 2 added to home b");
        assert_eq!(said("make --prefix=/opt/app;/bin/x"), "make prefix root opt app then root bin x");
        assert_eq!(said(r"type src\..\..\x"), "type src parent folder parent folder x");
    }

    #[test]
    fn markdown_is_read_as_sentences() {
        assert_eq!(
            prose("# The plan\n\n- Don't touch `v1.2`\n- **Test** it, twice!"),
            "The plan. Don't touch v1.2. Test it, twice!"
        );
    }

    #[test]
    fn no_engine_is_sent_markup_or_a_secret() {
        assert_eq!(prose("--rate [[volm 0]] <break/> !-!STOP \u{1}5S"), "rate volm 0 break STOP 5S");
        let said =
            command("curl -H 'Authorization: Bearer abcdef0123456789abcdef' localhost", Wording::of(Tongue::English));
        assert!(!said.contains("abcdef"), "{said}");
    }
}
