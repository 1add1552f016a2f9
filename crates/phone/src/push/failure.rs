//! What a push service's refusal means for the next try.

use std::time::Duration;

use chrono::DateTime;
use sayso_http::Reply;
use sayso_model::{Error, Timestamp};

const LONGEST_HINT: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Failure {
    pub error: Error,
    pub outlook: Outlook,
}

#[derive(Debug, PartialEq)]
pub enum Outlook {
    /// Not before this long, if the service has said so.
    TryAgain(Option<Duration>),
    /// This message will never be taken. Others may.
    Rejected,
    SubscriptionGone,
}

impl Failure {
    pub fn of(service: &str, reply: &Reply) -> Self {
        let status = reply.status;
        let hint = reply.headers.get("retry-after").and_then(|value| value.to_str().ok());
        let (outlook, message) = match status.as_u16() {
            401 | 403 => {
                (Outlook::TryAgain(None), format!("{service} does not accept Sayso's key or token ({status})"))
            }
            408 | 429 | 500.. => (
                Outlook::TryAgain(hint.and_then(|hint| retry_after(hint, sayso_model::now()))),
                format!("{service} is busy or down ({status}). Sayso will try again"),
            ),
            _ => (Outlook::Rejected, format!("{service} turned the notification down ({status})")),
        };
        Self { error: Error::unavailable(message), outlook }
    }

    pub fn gone() -> Self {
        let error = Error::unavailable("Its subscription has ended. Open Sayso on the device to renew it");
        Self { error, outlook: Outlook::SubscriptionGone }
    }

    pub fn is_gone(&self) -> bool {
        self.outlook == Outlook::SubscriptionGone
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, outlook: Outlook::TryAgain(None) }
    }
}

/// Seconds, or a date.
fn retry_after(hint: &str, now: Timestamp) -> Option<Duration> {
    let until_the_date = || (DateTime::parse_from_rfc2822(hint).ok()?.to_utc() - now).to_std().ok();
    hint.trim().parse().ok().map(Duration::from_secs).or_else(until_the_date).map(|wait| wait.min(LONGEST_HINT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_seconds_or_a_date_and_at_most_a_day() {
        let now = "2026-03-01T12:00:00Z".parse().unwrap();
        let seconds = |hint| retry_after(hint, now).map(|wait| wait.as_secs());
        assert_eq!(seconds("120"), Some(120));
        assert_eq!(seconds("Sun, 01 Mar 2026 12:05:00 GMT"), Some(300));
        assert_eq!(seconds("18446744073709551615"), Some(86_400));
        assert_eq!([seconds("soon"), seconds("-1"), seconds("Sun, 01 Mar 2026 11:00:00 GMT")], [None; 3]);
    }
}
