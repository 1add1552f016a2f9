//! A text as the model writes it.

#[derive(Default)]
pub struct Draft {
    pub tokens: Vec<u32>,
    /// Of each token, unless it is punctuation, which the model guesses.
    chances: Vec<Option<f32>>,
}

impl Draft {
    pub fn push(&mut self, token: u32, spelling: &str, chance: f32) {
        let is_part_of_a_word = |letter: char| letter.is_alphanumeric() || letter == char::REPLACEMENT_CHARACTER;
        self.tokens.push(token);
        self.chances.push(spelling.chars().any(is_part_of_a_word).then_some(chance));
    }

    /// After a short sentence, the model may write it again and again where it should end. False if it has not.
    pub fn keep_one_round(&mut self) -> bool {
        let repeats_after =
            |round: &usize| self.tokens.iter().zip(&self.tokens[*round..]).all(|(one, other)| one == other);
        let Some(round) = (1..=self.tokens.len() / 2).find(repeats_after) else { return false };
        self.tokens.truncate(round);
        self.chances.truncate(round);
        true
    }

    pub fn confidence(&self) -> f32 {
        let chances = || self.chances.iter().flatten();
        match chances().count() {
            0 => 0.0,
            count => (chances().map(|chance| chance.ln()).sum::<f32>() / count as f32).exp(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft(tokens: &[(u32, &str, f32)]) -> Draft {
        let mut draft = Draft::default();
        tokens.iter().for_each(|(token, spelling, chance)| draft.push(*token, spelling, *chance));
        draft
    }

    #[test]
    fn a_sure_full_stop_does_not_raise_the_confidence_in_a_word() {
        assert!((draft(&[(1, "Allow", 0.25), (2, ".", 1.0)]).confidence() - 0.25).abs() < 1e-6);
        assert_eq!(draft(&[(2, "...", 1.0)]).confidence(), 0.0);
    }

    #[test]
    fn a_loop_is_nothing_but_repetition() {
        let (approve, stop, no) = ((1, "Approve", 1.0), (2, ".", 1.0), (3, "No", 1.0));
        let mut looping = draft(&[approve, stop, approve, stop, approve]);
        assert!(looping.keep_one_round());
        assert_eq!(looping.tokens, [1, 2]);
        assert!(!draft(&[approve, stop, approve, stop, no]).keep_one_round());
    }
}
