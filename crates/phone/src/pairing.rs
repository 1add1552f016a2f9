//! The one-time code by which a device gets its credential. There is one at a time, and a restart forgets it.

use chrono::TimeDelta;
use sayso_model::{Error, Result, Timestamp};

use crate::secret;

const LIFETIME: TimeDelta = TimeDelta::minutes(5);
/// Without the letters that look like digits. Twelve of these are 60 bits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// For all callers together, since behind a proxy they have one address.
const MOST_FAILURES: usize = 5;
const FAILURES_COUNT_FOR: TimeDelta = TimeDelta::minutes(1);

#[derive(Default)]
pub struct Pairing {
    offer: Option<(Vec<u8>, Timestamp)>,
    failures: Vec<Timestamp>,
}

impl Pairing {
    /// Gives the code and its end. Whoever asks is at the desk, so others' failures do not lock them out.
    pub fn offer(&mut self, now: Timestamp) -> Result<(String, Timestamp)> {
        let letters = secret::random::<12>()?.map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
        let code = letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-");
        *self = Self { offer: Some((hash(&code), now)), failures: Vec::new() };
        Ok((code, now + LIFETIME))
    }

    pub fn withdraw(&mut self) {
        self.offer = None;
    }

    pub fn redeem(&mut self, code: &str, now: Timestamp) -> Result<()> {
        // A time in the future means that the clock was set back.
        let is_within = |span: TimeDelta, since: Timestamp| (since..since + span).contains(&now);
        self.failures.retain(|at| is_within(FAILURES_COUNT_FOR, *at));
        if self.failures.len() >= MOST_FAILURES {
            return Err(Error::refused("Too many wrong codes were tried. Wait a minute, or show a new code"));
        }
        if self.offer.take_if(|(offered, at)| *offered == hash(code) && is_within(LIFETIME, *at)).is_some() {
            return Ok(());
        }
        self.failures.push(now);
        Err(Error::refused("That code is wrong, used or expired. Show a new one in Settings → Devices"))
    }
}

/// Of the code as it was meant, however it was typed.
fn hash(typed: &str) -> Vec<u8> {
    let code: String = typed.to_uppercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    secret::hash(&code.replace('O', "0").replace(['I', 'L'], "1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered() -> (Pairing, String, Timestamp) {
        let (mut pairing, now) = (Pairing::default(), sayso_model::now());
        let (code, _) = pairing.offer(now).unwrap();
        (pairing, code, now)
    }

    #[test]
    fn a_code_works_once_however_it_is_typed() {
        let (mut pairing, code, now) = offered();
        pairing.redeem(&code.to_lowercase().replace('-', " ").replace('0', "o").replace('1', "l"), now).unwrap();
        pairing.redeem(&code, now).unwrap_err();
    }

    #[test]
    fn a_code_ends_after_five_minutes_or_when_the_clock_goes_back_or_with_the_next() {
        let (mut pairing, code, now) = offered();
        pairing.redeem(&code, now + TimeDelta::minutes(5)).unwrap_err();
        pairing.redeem(&code, now - TimeDelta::hours(1)).unwrap_err();
        let (next, _) = pairing.offer(now).unwrap();
        pairing.redeem(&code, now).unwrap_err();
        pairing.redeem(&next, now + TimeDelta::seconds(299)).unwrap();
    }

    #[test]
    fn five_failures_shut_even_the_right_code_out_for_a_minute() {
        let (mut pairing, code, now) = offered();
        for _ in 0..5 {
            assert!(pairing.redeem("guess", now).unwrap_err().message.contains("wrong, used or expired"));
        }
        assert!(pairing.redeem(&code, now + TimeDelta::seconds(59)).unwrap_err().message.contains("Too many"));
        pairing.redeem(&code, now + TimeDelta::seconds(60)).unwrap();
    }
}
