//! Which keys give an answer to the prompt on screen.
//!
//! A menu with a cursor ignores `n`, and the Enter after it would take the option under the cursor, which is “Yes”.

use sayso_model::{Error, Request, Response, Result, Subject};

use super::{
    options::Listed,
    screen::{Screen, squash},
};

/// The options that allow one call and no more.
const YES: [&str; 7] = ["yes", "yes, proceed", "yes, allow once", "allow", "allow once", "是", "允许"];
const NO: [&str; 6] = ["no", "deny", "reject", "cancel", "否", "拒绝"];

pub(super) enum Reply<'a> {
    Yes,
    No,
    Chosen { key: Option<&'a str>, label: &'a str },
    Text(&'a str),
}

pub(super) enum Keys {
    /// Typed, and then Enter.
    Line(String),
    /// The key of an option in a menu, which acts at once.
    MenuKey(String),
}

impl<'a> Reply<'a> {
    pub fn of(request: &'a Request, response: &'a Response) -> Result<Self> {
        let answer = match response {
            Response::Approve { .. } => return Ok(Self::Yes),
            Response::Reject { .. } => return Ok(Self::No),
            Response::Answer { answers } => answers.iter().flatten().next(),
            _ => None,
        };
        let (Some(answer), Subject::Questions { questions }) = (answer, &request.body.subject) else {
            return Err(Error::invalid("CAM takes no such response"));
        };
        Ok(match questions.iter().flat_map(|question| &question.options).find(|option| option.label == *answer) {
            Some(option) => Self::Chosen { key: option.key.as_deref(), label: &option.label },
            None => Self::Text(answer),
        })
    }

    /// As CAM's own replies spell it.
    pub fn text(&self) -> &'a str {
        match *self {
            Self::Yes => "y",
            Self::No => "n",
            Self::Chosen { key, label } => key.unwrap_or(label),
            Self::Text(text) => text,
        }
    }

    pub fn keys_for(&self, screen: &Screen) -> Result<Keys> {
        if let Some(menu) = screen.menu() {
            let unknown = || Error::unavailable("Its terminal shows a menu, and no one option in it is this answer");
            return self.option_in(&menu).map(|option| Keys::MenuKey(option.key.clone())).ok_or_else(unknown);
        }
        if screen.has_cursor() {
            return Err(Error::unavailable("Its terminal shows a menu whose options have no keys"));
        }
        let wants_words = screen.lines.last().is_some_and(|line| line.squashed.to_lowercase().contains("yes/no"));
        Ok(Keys::Line(match self {
            Self::Yes if wants_words => "yes".to_owned(),
            Self::No if wants_words => "no".to_owned(),
            _ => self.text().to_owned(),
        }))
    }

    /// CAM's model may have given the options other keys than the menu has, so the label decides where it can.
    fn option_in<'m>(&self, menu: &'m [Listed]) -> Option<&'m Listed> {
        let said = |option: &Listed| option.text.split(" (").next().unwrap_or_default().trim().to_lowercase();
        let only =
            |fits: &dyn Fn(&Listed) -> bool| match menu.iter().filter(|option| fits(option)).collect::<Vec<_>>()[..] {
                [option] => Some(option),
                _ => None,
            };
        match *self {
            Self::Yes => only(&|option| YES.contains(&said(option).as_str())),
            Self::No => {
                menu.iter().find(|option| said(option).split([',', '，']).next().is_some_and(|no| NO.contains(&no)))
            }
            Self::Chosen { key, label } => {
                let label = squash(label).to_lowercase();
                let text = |option: &Listed| squash(&option.text).to_lowercase();
                only(&|option| text(option) == label)
                    .or_else(|| only(&|option| text(option).starts_with(&label)))
                    .or_else(|| only(&|option| key.is_some_and(|key| key.eq_ignore_ascii_case(&option.key))))
            }
            Self::Text(text) => only(&|option| option.key.eq_ignore_ascii_case(text.trim())),
        }
    }
}
