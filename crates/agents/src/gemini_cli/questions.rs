//! Fills in a dialog of questions. Each key waits for its effect, and Enter follows only text that has arrived.

use sayso_model::{Error, Result};

use super::{dialog::Dialog, look::QuestionLook, screen};
use crate::tmux::{self, Pane};

const REVIEW: &str = "Review your answers:";

struct Form<'a> {
    pane: &'a Pane,
    /// As it was last seen.
    dialog: Dialog,
}

/// Returns the dialog as it was before the key that submits it.
pub(super) async fn answer_all(
    pane: &Pane,
    dialog: Dialog,
    questions: &[QuestionLook],
    answers: &[Vec<String>],
) -> Result<Dialog> {
    answers.iter().flatten().try_for_each(|text| tmux::check_typable(&text.replace("\r\n", "\n")))?;
    // The second row of tabs has a tick for each question that has an answer.
    let has_answers = questions.len() > 1 && dialog.rows.iter().take(3).any(|row| row.contains('✓'));
    if has_answers || !questions.first().is_some_and(|first| first.is_untouched_in(&dialog)) {
        return Err(Error::unavailable("Someone has begun to answer in its terminal, so nothing was typed"));
    }
    let mut form = Form { pane, dialog };
    for (index, (question, answer)) in questions.iter().zip(answers).enumerate() {
        if index > 0 {
            form.changes(|dialog| question.is_untouched_in(dialog)).await?;
        }
        form.answer(question, answer).await?;
    }
    if questions.len() > 1 {
        form.changes(|dialog| dialog.rows.iter().any(|row| row == REVIEW)).await?;
        pane.press("Enter").await?;
    }
    Ok(form.dialog)
}

impl Form<'_> {
    async fn answer(&mut self, question: &QuestionLook, answer: &[String]) -> Result<()> {
        let chosen = (1..).zip(&question.labels).filter(|(_, label)| answer.contains(label)).map(|(number, _)| number);
        let chosen: Vec<usize> = chosen.collect();
        let own: Vec<&str> = answer.iter().filter(|text| !question.labels.contains(text)).map(String::as_str).collect();
        if answer.is_empty() {
            return self.pane.press("Tab").await;
        }
        if let (false, Some(number)) = (question.multiple, chosen.first()) {
            return self.choose(*number).await;
        }
        for number in chosen {
            self.choose(number).await?;
            let is_ticked = |dialog: &Dialog| dialog.entry(number).is_some_and(|entry| entry.starts_with("[x]"));
            self.changes(|dialog| question.is_in(dialog) && is_ticked(dialog)).await?;
        }
        if own.is_empty() {
            // "Done" shows no number, and has one all the same.
            return self.choose(question.text_entry() + 1).await;
        }
        if !question.labels.is_empty() {
            self.choose(question.text_entry()).await?;
            let is_ready =
                |dialog: &Dialog| dialog.has_cursor_on(question.text_entry()) && question.has_empty_field(dialog);
            self.changes(|dialog| question.is_in(dialog) && is_ready(dialog)).await?;
        }
        self.pane.insert(&own.join(", ")).await?;
        self.changes(|dialog| question.is_in(dialog)).await?;
        self.pane.press("Enter").await
    }

    async fn choose(&self, number: usize) -> Result<()> {
        self.pane.type_keys(&number.to_string()).await
    }

    async fn changes(&mut self, is_as_expected: impl Fn(&Dialog) -> bool) -> Result<()> {
        let before = &self.dialog;
        let is_its_next_state = |now: &Dialog| now != before && now.title() == before.title() && is_as_expected(now);
        let otherwise = "Its terminal did not follow the keys, so the answer is only partly typed";
        self.dialog =
            screen::until(self.pane, otherwise, |screen| Dialog::on(screen).filter(is_its_next_state)).await?;
        Ok(())
    }
}
