//! Reads the parts of a tool's input that the agents spell alike.

use sayso_model::{Question, QuestionOption};
use serde_json::Value;

pub(crate) fn text(value: &Value, key: &str) -> Option<String> {
    value[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

pub(crate) fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

/// `None` unless there are some, and each can be read.
pub(crate) fn questions(input: &Value, read: impl Fn(&Value) -> Option<Question>) -> Option<Vec<Question>> {
    list(input, "questions").iter().map(read).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// A question's words, header and options. How it may be answered, each agent says in its own way.
pub(crate) fn question(asked: &Value) -> Option<Question> {
    let option = |option| {
        Some(QuestionOption { label: text(option, "label")?, description: text(option, "description"), key: None })
    };
    let options = match &asked["options"] {
        Value::Null => Vec::new(),
        options => options.as_array()?.iter().map(option).collect::<Option<_>>()?,
    };
    Some(Question { options, ..open_question(asked)? })
}

/// As [`question`], whatever options it lists.
pub(crate) fn open_question(asked: &Value) -> Option<Question> {
    Some(Question { text: text(asked, "question")?, header: text(asked, "header"), ..Question::default() })
}
