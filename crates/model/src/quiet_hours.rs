use chrono::NaiveTime;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "%H:%M";

/// A daily span of local time, written `22:00-07:00`. It may run past midnight.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct QuietHours {
    pub from: NaiveTime,
    pub until: NaiveTime,
}

impl QuietHours {
    pub fn contains(&self, time: NaiveTime) -> bool {
        if self.from <= self.until {
            self.from <= time && time < self.until
        } else {
            self.from <= time || time < self.until
        }
    }
}

impl TryFrom<String> for QuietHours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time = |text: &str| NaiveTime::parse_from_str(text.trim(), FORMAT).ok();
        let span =
            text.split_once(['-', '–']).and_then(|(from, until)| Some(Self { from: time(from)?, until: time(until)? }));
        span.filter(|span| span.from != span.until).ok_or_else(|| format!("“{text}” is not a span such as 22:00-07:00"))
    }
}

impl From<QuietHours> for String {
    fn from(hours: QuietHours) -> Self {
        format!("{}-{}", hours.from.format(FORMAT), hours.until.format(FORMAT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_may_run_past_midnight() {
        let inside = |span: &str| {
            let hours = QuietHours::try_from(span.to_owned()).unwrap();
            [3, 7, 12, 22].map(|hour| hours.contains(NaiveTime::from_hms_opt(hour, 0, 0).unwrap()))
        };
        assert_eq!(inside("22:00-07:00"), [true, false, false, true]);
        assert_eq!(inside("07:00-22:00"), [false, true, true, false]);
    }
}
