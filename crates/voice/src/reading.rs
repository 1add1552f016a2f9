//! What is said about a request.

use sayso_attention::language::Wording;
use sayso_model::{
    Choice, Kind, Question, Request, Response, ResponseKind, Risk, Subject, Surface, redaction::redact, text,
};

use crate::speakable::{command, phrase, prose};

/// In characters. The rest is read on "details".
const LONGEST_GIST: usize = 300;
const LONGEST_DETAILS: usize = 4_000;
const LONGEST_ARGUMENTS: usize = 240;
const LONGEST_LABEL: usize = 120;
const MOST_OPTIONS: usize = 9;

/// The questions that are answered one by one. A yes-or-no question is decided as a permission is.
pub fn questions_of(request: &Request) -> &[Question] {
    let takes_answers = request.body.choices.iter().any(|choice| choice.response == ResponseKind::Answer);
    match &request.body.subject {
        Subject::Questions { questions } if takes_answers => questions,
        _ => &[],
    }
}

/// Whether a voice can say no to it, but not yes: what is read out is not enough to go by.
pub fn needs_the_screen(request: &Request) -> bool {
    let Request { row, body, .. } = request;
    let hides_something = |text: &str| text.chars().any(|letter| text::is_hidden(letter) && !letter.is_whitespace());
    let is_read_whole = match &body.subject {
        Subject::Questions { questions } => questions.iter().all(|question| {
            let is_whole = prose(&question.text).chars().count() <= LONGEST_DETAILS
                && redact(&question.text).value == question.text;
            is_whole && !question.secret && question.context.is_none()
        }),
        Subject::Mcp { .. } | Subject::Tool { .. } => {
            let arguments = body.input.to_string();
            arguments.chars().count() <= LONGEST_ARGUMENTS
                && redact(&arguments).value == arguments
                && row.summary_shows_all()
        }
        _ => row.summary_shows_all() && !hides_something(&row.summary),
    };
    let is_its_own = row.kind == Kind::Approval && row.surface == Some(Surface::Voice);
    row.risk == Some(Risk::High) || body.brief.is_some() || is_its_own || !is_read_whole
}

/// Who asks and for what, and then what can be said to it.
pub fn opening(request: &Request, wording: Wording) -> String {
    let Request { row, body, .. } = request;
    let place = [row.project.as_ref(), row.machine.as_ref().map(|machine| &machine.name)];
    let place = place.into_iter().flatten().map(|name| phrase(name)).collect::<Vec<_>>().join(", ");
    let asker = phrase(&wording.of_core(&row.asker));
    let summary = phrase(&wording.summary(row.subject_kind, &row.summary));
    let mut parts = vec![match place.is_empty() {
        true => wording.say_with("{asker} asks:", &[("asker", &asker)]),
        false => wording.say_with("In {place}, {asker} asks:", &[("place", &place), ("asker", &asker)]),
    }];
    match &body.subject {
        Subject::Questions { .. } if !questions_of(request).is_empty() && !needs_the_screen(request) => {}
        Subject::Command { .. } => {
            parts.push(wording.say_with("Run {command}.", &[("command", &command(&row.summary, wording))]));
        }
        Subject::Plan { markdown } => {
            parts.extend([wording.say("Here is a plan.").to_owned(), shortened(markdown, LONGEST_GIST)]);
            if prose(markdown).chars().count() > LONGEST_GIST {
                parts.push(wording.say("For the rest, say details.").to_owned());
            }
        }
        Subject::Edit { .. } | Subject::Read { .. } => {
            parts.push(format!("{}.", command(&wording.summary(row.subject_kind, &row.summary), wording)));
        }
        Subject::Mcp { .. } | Subject::Tool { .. } if !needs_the_screen(request) => {
            parts.extend([format!("{summary}."), shortened(&body.input.to_string(), LONGEST_DETAILS)]);
        }
        _ => parts.push(format!("{summary}.")),
    }
    if let Some(preview) = &body.preview {
        parts.extend(
            preview
                .targets
                .iter()
                .take(2)
                .filter(|_| row.kind == Kind::Approval)
                .map(|one| format!("{}.", phrase(one))),
        );
        let (added, removed) =
            preview.files.iter().fold((0, 0), |all, file| (all.0 + file.added, all.1 + file.removed));
        if added + removed > 0 {
            let counts = [("added", &*added.to_string()), ("removed", &removed.to_string())];
            parts.push(wording.say_with("Lines added: {added}, removed: {removed}.", &counts));
        }
    }
    if body.leaves_sandbox {
        parts.push(wording.say("This is outside its sandbox.").to_owned());
    }
    if row.risk == Some(Risk::High) {
        parts.push(wording.say("This is high risk.").to_owned());
    }
    parts.push(prompt(request, 0, wording));
    parts.join(" ")
}

/// It ends in nothing that could be taken for a yes, should the microphone hear it.
pub fn prompt(request: &Request, answered: usize, wording: Wording) -> String {
    if needs_the_screen(request) {
        return wording.say("You can deny or skip it. For anything else, look at the screen.").to_owned();
    }
    let questions = questions_of(request);
    let Some(question) = questions.get(answered) else {
        let is_offered = |choice: &&Choice| match choice.response {
            ResponseKind::Approve => choice.input.is_none() && !choice.confirm,
            ResponseKind::Reject => choice.accepts(&Response::reject(None)),
            kind => kind == ResponseKind::RequestChanges,
        };
        let labels: Vec<_> =
            request.body.choices.iter().filter(is_offered).map(|choice| label(choice, wording)).collect();
        return match labels.is_empty() {
            // Two words are far better heard than one.
            false if labels == ["Allow", "Deny"] => wording.say("Allow it, deny it, or skip?").to_owned(),
            true => wording.say("Only its terminal can answer it. You can skip it here.").to_owned(),
            false => wording.say_with("{choices}, or skip?", &[("choices", &labels.join(", "))]),
        };
    };
    let mut parts = Vec::new();
    if questions.len() > 1 {
        let place = [("n", &*(answered + 1).to_string()), ("count", &questions.len().to_string())];
        parts.push(wording.say_with("Question {n} of {count}.", &place));
    }
    parts.push(prose(&question.text));
    for (index, option) in question.options.iter().enumerate().take(MOST_OPTIONS) {
        let label = phrase(&text::shorten(&option.label, LONGEST_LABEL));
        parts.push(wording.say_with("Option {n}: {label}.", &[("n", &(index + 1).to_string()), ("label", &label)]));
    }
    if question.options.len() > MOST_OPTIONS {
        parts.push(wording.say("There are more on the screen.").to_owned());
    }
    parts.push(match question.multiple {
        true => wording.say("You can choose several.").to_owned(),
        false => wording.say("What is your answer?").to_owned(),
    });
    parts.join(" ")
}

pub fn details(request: &Request, answered: usize, wording: Wording) -> String {
    let body = &request.body;
    let mut parts: Vec<String> = body.reasons.iter().map(|reason| wording.of_core(&reason.text)).collect();
    parts.extend(body.preview.iter().flat_map(|preview| &preview.steps).map(|step| wording.of_core(step)));
    parts.extend(body.requester_words.iter().map(|words| wording.say_with("It says: {words}", &[("words", words)])));
    if let Subject::Plan { markdown } = &body.subject {
        parts.push(markdown.clone());
    }
    let options = questions_of(request).get(answered).into_iter().flat_map(|question| &question.options);
    parts.extend(options.filter_map(|option| Some(format!("{}: {}", option.label, option.description.as_ref()?))));
    let all = match shortened(&parts.join("\n"), LONGEST_DETAILS) {
        nothing if nothing.is_empty() => wording.say("There is no more to tell.").to_owned(),
        start if prose(&parts.join("\n")).chars().count() > LONGEST_DETAILS => {
            format!("{start} {}", wording.say("The rest is on the screen."))
        }
        all => all,
    };
    format!("{all} {}", prompt(request, answered, wording))
}

pub fn label(choice: &Choice, wording: Wording) -> String {
    phrase(&wording.of_core(&choice.label))
}

/// It ends with a whole word, and a pause.
fn shortened(text: &str, most: usize) -> String {
    let all = prose(text);
    let start = all.char_indices().nth(most).map_or(&*all, |(end, _)| &all[..end]);
    let whole_words = start.rsplit_once(' ').filter(|_| start.len() < all.len()).map_or(start, |(words, _)| words);
    prose(&format!("{whole_words}\n"))
}
