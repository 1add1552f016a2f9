//! `sayso reply`: what the typed words mean for a request. What could mean two things is an error.

use sayso_model::{Question, QuestionOption, Reach, Remember, Request, Response, ResponseKind, Subject};

use crate::{
    arguments::Reply,
    context::{Done, Exit, Stop},
};

const SHORTEST_LIKELY_ID: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Word {
    Yes,
    No,
}

impl Word {
    pub fn of(text: &str) -> Option<Self> {
        match text.trim().to_lowercase().as_str() {
            "y" | "yes" | "允许" => Some(Self::Yes),
            "n" | "no" | "拒绝" => Some(Self::No),
            _ => None,
        }
    }
}

pub fn response(reply: &Reply, request: &Request) -> Done<Response> {
    if reply.hand_back {
        return Ok(Response::HandBack);
    }
    if let Some(json) = &reply.answers {
        let shape =
            |error| Stop::new(Exit::Usage, format!("--answers takes one array of strings for each question: {error}"));
        return Ok(Response::Answer { answers: serde_json::from_str(json).map_err(shape)? });
    }
    let text = reply.text.as_deref().unwrap_or_default().trim();
    if reply.id.is_none() && text.len() >= SHORTEST_LIKELY_ID && request.row.id.starts_with(text) {
        return Err(Stop::new(
            Exit::Usage,
            format!("“{text}” is the request's id. The answer comes first: reply y {text}"),
        ));
    }
    let (variant, message) = (reply.variant.clone(), reply.message.clone());
    let takes_answers = request.body.choices.iter().any(|choice| choice.response == ResponseKind::Answer);
    let can_be_declined = request.body.choices.iter().any(|choice| choice.response == ResponseKind::Reject);
    let word = Word::of(text).filter(|word| *word == Word::Yes || can_be_declined || !takes_answers);
    let is_a_verdict = word.is_some() && request.body.brief.is_some();
    let response = match (&request.body.subject, word) {
        // A question with no free text and no options is a confirmation, and is answered as a permission is.
        (Subject::Questions { questions }, word) if message.is_none() && takes_answers && !is_a_verdict => {
            to_questions(questions, text, word)?
        }
        // One word is more likely a mistyped yes than a request for changes.
        (Subject::Plan { .. }, None) if text.contains(' ') || !text.is_ascii() => {
            Response::RequestChanges { text: text.to_owned() }
        }
        (Subject::Plan { .. }, Some(Word::No)) if message.is_some() => {
            Response::RequestChanges { text: message.unwrap_or_default() }
        }
        (_, Some(Word::No)) => Response::Reject { variant, note: message },
        (_, Some(Word::Yes)) => Response::Approve {
            variant,
            edited_command: reply.edit.clone(),
            remember: reply.remember.map(|scope| Remember {
                scope,
                reach: reply.reach.unwrap_or(Reach::Exact),
                for_secs: reply.for_secs,
            }),
        },
        (_, None) => {
            let hint =
                format!("This request takes y or n, not “{text}”. To deny it with a note: reply n ID --message TEXT");
            return Err(Stop::new(Exit::Error, hint));
        }
    };
    ensure_no_flag_is_lost(reply, &response)?;
    Ok(response)
}

fn ensure_no_flag_is_lost(reply: &Reply, response: &Response) -> Done {
    let lost = if reply.message.is_some() && reply.message != response.words() {
        "--message goes with n: the agent gets no note with a yes"
    } else if (reply.remember.is_some() || reply.edit.is_some()) && !matches!(response, Response::Approve { .. }) {
        "--remember and --edit go with y, on a permission request"
    } else if reply.variant.as_deref() != response.variant() {
        "--variant does not go with this response"
    } else {
        return Ok(());
    };
    Err(Stop::new(Exit::Usage, lost))
}

fn to_questions(questions: &[Question], text: &str, word: Option<Word>) -> Done<Response> {
    let meant = |question: &Question| {
        question
            .options
            .iter()
            .find(|option| word.is_some() && Word::of(&option.label) == word)
            .map(|option| option.label.clone())
    };
    let answer = match (questions, word) {
        ([question], _) if meant(question).is_some() => meant(question).into_iter().collect(),
        (_, Some(Word::No)) => return Ok(Response::reject(None)),
        ([question], Some(Word::Yes)) if !question.options.is_empty() => {
            return Err(Stop::new(Exit::Error, "This question has options, and none is yes. Give an option's number"));
        }
        ([question], _) => choose(question, text)?,
        _ => {
            let hint =
                format!("This request has {} questions. Answer them with: reply ID --answers JSON", questions.len());
            return Err(Stop::new(Exit::Error, hint));
        }
    };
    Ok(Response::Answer { answers: vec![answer] })
}

/// Options by label, number or letter, with commas between several. Anything else is the person's own answer.
fn choose(question: &Question, text: &str) -> Done<Vec<String>> {
    if let Some(label) = option(question, text)? {
        return Ok(vec![label]);
    }
    let parts: Option<Vec<String>> =
        text.split([',', '，']).map(|part| option(question, part.trim())).collect::<Done<_>>()?;
    Ok(parts.unwrap_or_else(|| vec![text.to_owned()]))
}

fn option(question: &Question, text: &str) -> Done<Option<String>> {
    let options = &question.options;
    let by_label = options.iter().position(|option| option.label.to_lowercase() == text.to_lowercase());
    let is_key = |option: &QuestionOption| option.key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(text));
    let by_key = options.iter().position(is_key);
    let has_own_numbers = options.iter().filter_map(|option| option.key.as_ref()).any(|key| key.parse::<u32>().is_ok());
    let position = match text.to_ascii_lowercase().as_bytes() {
        _ if by_key.is_some() => by_key,
        // A menu that counts from 0 or from 3 has no option 2 just because it has a second one.
        [b'0'..=b'9', ..] if has_own_numbers => None,
        [b'a'..=b'z'] if !has_own_numbers && options.iter().any(|option| option.key.is_some()) => None,
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => text.parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
    };
    let problem = match (by_label, position.filter(|position| *position < options.len())) {
        (Some(named), Some(numbered)) if named != numbered => "is the label of one option and the place of another",
        (Some(index), _) | (_, Some(index)) => return Ok(Some(options[index].label.clone())),
        _ if !options.is_empty() && matches!(text.as_bytes(), [b'0'..=b'9']) => "is not the number of an option",
        _ => return Ok(None),
    };
    Err(Stop::new(
        Exit::Error,
        format!("“{text}” {problem}. To send exactly that text: reply ID --answers '[[\"{text}\"]]'"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(labels: &[&str], text: &str) -> Result<Vec<String>, String> {
        let options =
            labels.iter().map(|label| QuestionOption { label: (*label).into(), ..Default::default() }).collect();
        let question = Question { text: "Which?".into(), multiple: true, options, ..Default::default() };
        match to_questions(&[question], text, Word::of(text)) {
            Ok(Response::Answer { mut answers }) => Ok(answers.remove(0)),
            Ok(other) => Err(other.kind().to_string()),
            Err(stop) => Err(stop.message),
        }
    }

    #[test]
    fn an_option_is_chosen_by_number_letter_or_label() {
        let labels = ["Lint", "Tests", "Types, strict"];
        for text in ["2", "b", "B", "tests"] {
            assert_eq!(answer(&labels, text).unwrap(), ["Tests"]);
        }
        assert_eq!(answer(&labels, "1, c").unwrap(), ["Lint", "Types, strict"]);
        assert_eq!(answer(&labels, "types, strict").unwrap(), ["Types, strict"]);
        assert_eq!(answer(&labels, "Lint, but only src").unwrap(), ["Lint, but only src"]);
    }

    #[test]
    fn yes_and_no_choose_the_options_of_that_name() {
        assert_eq!(answer(&["Yes", "No"], "n").unwrap(), ["No"]);
        assert_eq!(answer(&["Yes", "No"], "允许").unwrap(), ["Yes"]);
        assert_eq!(answer(&["Red", "Blue"], "n").unwrap_err(), "reject");
    }

    #[test]
    fn a_doubtful_number_is_not_guessed() {
        assert!(answer(&["Red", "Blue"], "7").unwrap_err().contains("not the number of an option"));
        assert!(answer(&["2", "4"], "2").unwrap_err().contains("label of one option"));
        assert_eq!(answer(&["Red", "Blue"], "8080").unwrap(), ["8080"]);
    }
}
