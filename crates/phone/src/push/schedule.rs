//! What to push next. Nothing here keeps state.

use std::collections::{HashMap, HashSet};

use chrono::TimeDelta;
use sayso_attention::{
    Reading,
    items::{Hold, Item, Now},
};
use sayso_model::{Kind, RequestRow, Surface, Timestamp};

/// While this many of a burst have a notification each, its further requests share one.
const MOST_SHOWN: usize = 5;
/// For questions and high risk. The desktop never folds them, but a push service has limits.
const MOST_SHOWN_IF_WEIGHTY: usize = 20;
const BURST: TimeDelta = TimeDelta::minutes(10);
const BETWEEN_SUMMARIES: TimeDelta = TimeDelta::minutes(1);

#[derive(Debug, PartialEq)]
pub enum Step<'a> {
    Ask(&'a RequestRow),
    /// The requests that have no notification of their own, those of the last summary included.
    Summarise(Vec<&'a RequestRow>),
    Withdraw(&'a str),
    /// Folded requests that no longer wait, and whether they were the last.
    Unfold(Vec<&'a str>, bool),
    Wait(Option<Timestamp>),
}

/// `pushed` says, by the request's id, whether it was folded.
pub fn next<'a>(
    reading: &'a Reading,
    pushed: &'a HashMap<String, bool>,
    summarised_at: Option<Timestamp>,
    now: Now,
) -> Step<'a> {
    let rows = &reading.view.requests;
    let unpushed = rows.iter().filter(|row| !pushed.contains_key(&row.id));
    let (due, later): (Vec<_>, Vec<_>) =
        unpushed.filter_map(|row| Some((row, due_at(row, reading, now)?))).partition(|(_, at)| *at <= now);
    let open_and = |folded: bool| rows.iter().filter(move |row| pushed.get(&row.id) == Some(&folded));
    let mut wake_at = later.into_iter().map(|(_, at)| at).min();

    let shown: Vec<Timestamp> = open_and(false).map(|row| row.created_at).collect();
    let has_room = |row: &RequestRow| {
        let most = if Item::Requests(vec![row]).may_fold() { MOST_SHOWN } else { MOST_SHOWN_IF_WEIGHTY };
        shown.iter().filter(|at| (row.created_at - **at).abs() < BURST).count() < most
    };
    if let Some((oldest, _)) = due.iter().find(|(row, _)| has_room(row)) {
        return Step::Ask(oldest);
    }
    if !due.is_empty() {
        match summarised_at.filter(|at| (*at..*at + BETWEEN_SUMMARIES).contains(&now.to_utc())) {
            Some(at) => wake_at = wake_at.into_iter().chain([at + BETWEEN_SUMMARIES]).min(),
            None => return Step::Summarise(open_and(true).chain(due.iter().map(|(row, _)| *row)).collect()),
        }
    }
    let open: HashSet<&str> = rows.iter().map(|row| row.id.as_str()).collect();
    let settled: Vec<&str> = pushed.keys().map(String::as_str).filter(|id| !open.contains(id)).collect();
    match settled.iter().find(|id| !pushed[**id]) {
        Some(id) => Step::Withdraw(id),
        None if settled.is_empty() => Step::Wait(wake_at),
        None => Step::Unfold(settled, open_and(true).next().is_none()),
    }
}

/// `None` if it is not wanted under these settings.
fn due_at(row: &RequestRow, Reading { settings, .. }: &Reading, now: Now) -> Option<Timestamp> {
    // What a phone has proposed is decided at the desk.
    let is_for_a_phone = row.kind != Kind::Approval || row.surface != Some(Surface::Remote);
    let item = Some(Item::Requests(vec![row])).filter(|item| is_for_a_phone && item.is_wanted(settings))?;
    // One from the future arrived before the clock was set back, and has waited for who knows how long.
    let delay = TimeDelta::seconds(settings.push_after_secs.into());
    let waited_enough = if row.created_at > now { now.to_utc() } else { row.created_at + delay };
    match item.hold(settings, now) {
        Some(Hold::UntilSettingsChange) => None,
        Some(Hold::Until(end)) => Some(end.max(waited_enough)),
        None => Some(waited_enough),
    }
}

#[cfg(test)]
mod tests {
    use sayso_model::{InboxView, Settings};
    use serde_json::json;

    use super::*;

    fn at(seconds: i64) -> Timestamp {
        Timestamp::UNIX_EPOCH + TimeDelta::hours(12) + TimeDelta::seconds(seconds)
    }

    /// Requests named 0, 1, 2 and so on, a second apart. They are pushed after a minute.
    fn reading(count: i64) -> Reading {
        let row = |number: i64| {
            serde_json::from_value(json!({
                "id": number.to_string(), "kind": "permission", "state": "open", "subject_kind": "command",
                "summary": "ls", "summary_is_cut": false, "summary_focus": 0, "question_count": 0, "judging": false,
                "created_at": at(number), "asker": "Codex", "project": "kiln", "sample": false,
            }))
            .unwrap()
        };
        let view = InboxView { requests: (0..count).map(row).collect(), your_turn: Vec::new(), notices: Vec::new() };
        Reading::new(view, Settings::default())
    }

    fn pushed(shown: &[&str], folded: &[&str]) -> HashMap<String, bool> {
        let with = |ids: &[&str], is_folded| ids.iter().map(|id| (id.to_string(), is_folded)).collect::<Vec<_>>();
        [with(shown, false), with(folded, true)].concat().into_iter().collect()
    }

    #[test]
    fn a_request_is_pushed_once_after_the_delay() {
        let (reading, none) = (reading(1), pushed(&[], &[]));
        assert_eq!(next(&reading, &none, None, at(59).into()), Step::Wait(Some(at(60))));
        assert_eq!(next(&reading, &none, None, at(60).into()), Step::Ask(&reading.view.requests[0]));
        assert_eq!(next(&reading, &pushed(&["0"], &[]), None, at(61).into()), Step::Wait(None));
    }

    #[test]
    fn what_silences_the_desktop_silences_the_phone() {
        for (key, value, until) in [
            ("notifications.muted_projects", "Kiln", None),
            ("notifications.paused", "true", None),
            ("notifications.permission", "false", None),
            ("notifications.quiet_hours", "11:00-13:00", Some(at(3600))),
        ] {
            let mut reading = reading(1);
            reading.settings = reading.settings.with(key, &json!(value)).unwrap();
            assert_eq!(next(&reading, &pushed(&[], &[]), None, at(60).into()), Step::Wait(until), "{key}");
        }
    }

    #[test]
    fn past_five_requests_share_a_summary_that_comes_at_most_once_a_minute() {
        let (reading, pushed) = (reading(8), pushed(&["0", "1", "2", "3", "4"], &["5"]));
        assert_eq!(next(&reading, &pushed, Some(at(65)), at(70).into()), Step::Wait(Some(at(125))));
        let folded = reading.view.requests[5..].iter().collect();
        assert_eq!(next(&reading, &pushed, Some(at(65)), at(125).into()), Step::Summarise(folded));
    }

    #[test]
    fn a_question_high_risk_and_a_later_request_are_not_folded_into_a_burst() {
        let changes: [fn(&mut RequestRow); 3] = [
            |row| row.kind = Kind::UserAction,
            |row| row.risk = Some(sayso_model::Risk::High),
            |row| row.created_at = at(700),
        ];
        for change in changes {
            let (mut reading, pushed) = (reading(7), pushed(&["0", "1", "2", "3", "4"], &[]));
            change(&mut reading.view.requests[6]);
            assert_eq!(next(&reading, &pushed, None, at(800).into()), Step::Ask(&reading.view.requests[6]));
        }
    }

    #[test]
    fn what_a_phone_has_proposed_is_not_pushed() {
        let mut reading = reading(1);
        let row = &mut reading.view.requests[0];
        (row.kind, row.surface) = (Kind::Approval, Some(Surface::Remote));
        assert_eq!(next(&reading, &pushed(&[], &[]), None, at(60).into()), Step::Wait(None));
    }

    #[test]
    fn what_is_settled_is_withdrawn_and_the_summary_goes_with_its_last_request() {
        let (reading, now) = (reading(1), at(0).into());
        assert_eq!(next(&reading, &pushed(&["0", "gone"], &[]), None, now), Step::Withdraw("gone"));
        assert_eq!(next(&reading, &pushed(&[], &["0", "gone"]), None, now), Step::Unfold(vec!["gone"], false));
        assert_eq!(next(&reading, &pushed(&["0"], &["gone"]), None, now), Step::Unfold(vec!["gone"], true));
    }
}
