//! An answer that is a secret reaches the agent from memory. Only its masked form is stored.

use sayso_model::{
    Request, Response, Subject,
    redaction::{MASK, redact},
};

/// The response as it may be stored, if that differs. A script reads its answer from the store, so it is left whole.
pub(super) fn masked(request: &Request, response: &Response) -> Option<Response> {
    let (Subject::Questions { questions }, Response::Answer { answers }, None) =
        (&request.body.subject, response, &request.body.requester)
    else {
        return None;
    };
    let answers = questions.iter().zip(answers).map(|(question, answer)| {
        let mask = |text: &String| match question.options.iter().any(|option| option.label == *text) {
            true => text.clone(),
            false if question.secret => MASK.to_owned(),
            false => redact(text).value,
        };
        answer.iter().map(mask).collect()
    });
    Some(Response::Answer { answers: answers.collect() }).filter(is_masked)
}

pub(super) fn is_masked(response: &Response) -> bool {
    matches!(response, Response::Answer { answers } if answers.iter().flatten().any(|text| text.contains(MASK)))
}
