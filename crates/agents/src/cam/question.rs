//! A question of CAM's, in the form that fits it: a choice, a confirmation or free text.

use sayso_model::{Question, QuestionOption, text};

use super::{
    event::Event,
    options::{self, Listed},
    output,
    screen::Screen,
};
use crate::escapes::without_escapes;

pub(super) const SHOWN_LINES: usize = 20;
const LONGEST_DATA: usize = 4_000;
const SECRET_WORDS: &str = "password passphrase passcode secret token credential credentials apikey otp pin 2fa";
const SECRET_PHRASES: [&str; 12] = [
    "api key",
    "access key",
    "private key",
    "license key",
    "your key",
    "verification code",
    "密码",
    "口令",
    "密钥",
    "私钥",
    "令牌",
    "验证码",
];

pub(super) enum Form {
    /// With options, free text or both.
    Answer(Question),
    Confirmation(Question),
}

pub(super) fn of(event: &Event) -> Form {
    let snapshot = event.snapshot.as_deref().map(Screen::of);
    let menu = snapshot.as_ref().and_then(Screen::menu);
    let last_line = snapshot.as_ref().and_then(|screen| {
        screen.lines.iter().rfind(|line| !line.is_empty_prompt() && !output::is_only_progress(&line.text))
    });
    let last_line = last_line.map_or("", |line| line.text.as_str());
    let message = event.message.as_deref().map(whole);
    let mut question = match message.as_deref().filter(|message| !message.is_empty()) {
        Some(message) => Question { text: message.to_owned(), ..Question::default() },
        None => unread(event),
    };
    let asked = message.as_deref().unwrap_or(last_line);

    let form = event.message_type.as_deref();
    if !matches!(form, Some("open_ended" | "confirmation")) {
        let listed = options::last_list(asked.lines());
        question.options = labelled(event, &listed, snapshot.as_ref(), menu.as_deref());
        question.options_only = menu.is_some() && !question.options.is_empty();
        let others = asked.lines().enumerate().filter(|(at, _)| listed.iter().all(|option| option.line != *at));
        let others = others.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        if !listed.is_empty() && listed.len() == question.options.len() && !others.trim().is_empty() {
            question.text = others.trim().replace("\n\n\n", "\n\n");
        }
    }
    let says_so = event.detail("pattern_type").is_some_and(|pattern| pattern.starts_with("Confirmation"));
    let hints_so = [asked, last_line].iter().any(|text| {
        let text = text.to_lowercase().replace(' ', "");
        text.contains("y/n") || text.contains("yes/no")
    });
    if form == Some("confirmation") || (form.is_none() && question.options.is_empty() && (says_so || hints_so)) {
        return Form::Confirmation(question);
    }
    question.secret = question.options.is_empty() && (asks_for_a_secret(asked) || asks_for_a_secret(last_line));
    Form::Answer(question)
}

/// Nothing is left out of a message but its escape codes.
fn whole(message: &str) -> String {
    let plain = without_escapes(message);
    plain.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

fn unread(event: &Event) -> Question {
    let shown = event.snapshot.as_deref().map(|snapshot| output::last_lines(snapshot, SHOWN_LINES));
    let data = event.data.as_object().filter(|data| !data.is_empty());
    let data = data.map(|_| text::shorten(&format!("{:#}", event.data), LONGEST_DATA));
    let (rest, context) = match (shown.filter(|shown| !shown.is_empty()), data) {
        (Some(shown), _) => ("This is the end of its terminal.", Some(shown)),
        (None, Some(data)) => ("This is all that CAM sent.", Some(data)),
        (None, None) => ("Look at its terminal.", None),
    };
    Question { text: format!("The question could not be read. {rest}"), context, ..Question::default() }
}

/// The bare event lists its options without their keys, and the envelope has both only in its text.
fn labelled(
    event: &Event,
    listed: &[Listed],
    snapshot: Option<&Screen>,
    menu: Option<&[Listed]>,
) -> Vec<QuestionOption> {
    let on_screen = snapshot.map(|screen| options::last_list(screen.lines.iter().map(|line| line.text.as_str())));
    let on_screen = on_screen.unwrap_or_default();
    let count = event.options.len();
    let mut options: Vec<QuestionOption> = if count == 0 {
        let is_choice = event.message_type.as_deref() == Some("choice");
        let fallback = menu.unwrap_or(if is_choice { &on_screen } else { &[] });
        if listed.is_empty() { fallback } else { listed }.iter().map(described).collect()
    } else {
        let keyed = [listed, &on_screen].into_iter().find(|keyed| keyed.len() == count).unwrap_or_default();
        let option = |(place, label): (usize, &String)| {
            let own = Listed::on(0, label).or_else(|| keyed.get(place).cloned());
            let QuestionOption { key, description, .. } = own.as_ref().map(described).unwrap_or_default();
            let label = Listed::on(0, label).map_or_else(|| label.clone(), |own| own.text);
            QuestionOption { description: description.filter(|more| !label.contains(more)), label, key }
        };
        event.options.iter().enumerate().map(option).collect()
    };
    // An answer names its option by the label.
    let mut labels = std::collections::HashSet::new();
    for (place, option) in (1..).zip(&mut options) {
        if !labels.insert(option.label.clone()) {
            option.label = format!("{} ({})", option.label, option.key.clone().unwrap_or_else(|| format!("{place}")));
        }
    }
    options
}

fn described(listed: &Listed) -> QuestionOption {
    let parts = [" - ", " — ", " – "].iter().find_map(|dash| listed.text.split_once(dash));
    QuestionOption {
        label: parts.map_or(listed.text.as_str(), |(label, _)| label).trim().to_owned(),
        description: parts.map(|(_, description)| description.trim().to_owned()),
        key: Some(listed.key.clone()),
    }
}

fn asks_for_a_secret(text: &str) -> bool {
    let text = text.to_lowercase();
    let spaced = text.replace(['_', '-'], " ");
    let mut words = text.split(|mark: char| !mark.is_ascii_alphanumeric());
    words.any(|word| SECRET_WORDS.split(' ').any(|known| known == word))
        || SECRET_PHRASES.iter().any(|phrase| spaced.contains(phrase))
        || text.contains("_key")
}
