//! Bursts, twins, reminders and holds.

use sayso_attention::banner::Weight;
use sayso_model::{Kind, Notice, NoticeKind, RequestRow, Response, Risk};

use super::{fakes::*, *};

fn commands(count: usize) -> Vec<RequestRow> {
    (0..count).map(|number| command(&number.to_string())).collect()
}

fn twin(id: &str) -> RequestRow {
    RequestRow { id: id.into(), signature: Some("same".into()), cwd: Some("/app".into()), ..command("npm install") }
}

fn time(text: &str) -> Now {
    text.parse().unwrap()
}

#[tokio::test]
async fn a_request_is_neither_shown_nor_counted_while_the_judge_thinks() {
    let judged = RequestRow { judging: true, ..command("a") };
    let view = sayso_model::InboxView { requests: vec![judged.clone()], your_turn: vec![], notices: vec![] };
    assert_eq!(Reading::new(view, Settings::default()).count(), 0);
    let mut desk = Desk::showing(judged).await;
    assert!(desk.texts().is_empty());

    desk.change(|world| world.requests[0].judging = false).await;
    assert_eq!(desk.texts(), ["a"]);
}

#[tokio::test]
async fn the_rest_of_a_burst_folds_into_one_summary_that_follows_it_quietly() {
    let mut desk = Desk::start(|world| world.requests = commands(200)).await;
    assert_eq!(desk.texts(), ["0", "1", "2", "197 more requests"]);

    desk.change(|world| (world.requests, world.notices) = (commands(4), vec![notice("Hello")])).await;
    assert_eq!(desk.texts()[3], "1 more request, 1 more update");
    assert_eq!(desk.world().last_id, 4);

    desk.change(|world| (world.requests, world.notices) = (commands(1), vec![])).await;
    assert_eq!(desk.texts(), ["0"]);
}

#[tokio::test]
async fn high_risk_questions_and_crashes_never_fold() {
    let mut desk = Desk::start(|world| world.requests = commands(4)).await;
    desk.change(|world| {
        world.requests.push(RequestRow { risk: Some(Risk::High), ..command("rm") });
        world.requests.push(RequestRow { kind: Kind::UserAction, ..command("Which?") });
        world.notices.push(Notice { kind: NoticeKind::Crashed, ..notice("Crashed") });
    })
    .await;
    assert_eq!(desk.texts()[3..], ["1 more request", "rm", "Which?", "Crashed"]);
}

#[tokio::test]
async fn requests_that_are_answered_as_they_come_or_come_slowly_are_no_burst() {
    let mut desk = Desk::start(|_| ()).await;
    for row in commands(5) {
        desk.change(|world| world.requests.push(row.clone())).await;
        assert_eq!(desk.texts(), [row.id]);
        desk.press(0, "allow").await;
    }
    for row in commands(5) {
        desk.change(|world| world.requests.push(row)).await;
        desk.wait(5).await;
    }
    assert_eq!(desk.texts(), ["0", "1", "2", "3", "4"]);
}

#[tokio::test]
async fn twins_share_one_banner_and_one_answer() {
    let mut desk = Desk::showing(twin("a")).await;
    let elsewhere = RequestRow { cwd: Some("/other".into()), ..twin("c") };
    desk.change(|world| world.requests.extend([twin("b"), elsewhere])).await;
    assert_eq!(desk.world().last_id, 2);
    assert_eq!(desk.banner(0).context, "Asked 2 times; one answer for all");

    // This one arrives after the banner was drawn, so the press is not about it.
    desk.world().requests.push(twin("d"));
    desk.press(0, "allow").await;
    assert_eq!(desk.world().answers, [("a".into(), Response::approve()), ("b".into(), Response::approve())]);
    assert_eq!(desk.banner(1).answers, ["d"]);
}

#[tokio::test]
async fn a_riskier_twin_takes_allow_away_from_the_banner() {
    let mut desk = Desk::showing(twin("a")).await;
    desk.change(|world| world.requests.push(RequestRow { risk: Some(Risk::High), ..twin("b") })).await;
    desk.press(0, "allow").await;
    assert_eq!(desk.world().answers, []);
}

#[tokio::test]
async fn a_new_twin_of_a_dismissed_request_notifies_and_a_leaving_one_does_not() {
    let mut desk = Desk::start(|world| world.requests = vec![twin("a"), twin("b")]).await;
    desk.dismiss(0).await;
    desk.change(|world| drop(world.requests.pop())).await;
    assert!(desk.texts().is_empty());

    desk.change(|world| world.requests.push(twin("c"))).await;
    assert_eq!(desk.banner(0).answers, ["a", "c"]);
}

#[tokio::test]
async fn a_notice_of_approvals_is_quiet_and_changes_in_place() {
    let mut desk = Desk::start(|_| ()).await;
    desk.change(|world| world.notices.push(Notice { kind: NoticeKind::Approved, ..notice("Approved: make") })).await;
    desk.change(|world| world.notices[0].title = "Approved 2 operations".into()).await;
    assert_eq!(desk.texts(), ["Approved 2 operations"]);
    assert_eq!((desk.banner(0).weight, desk.handle(0).id.as_str()), (Weight::Quiet, "1"));

    desk.dismiss(0).await;
    desk.change(|world| world.notices[0].title = "Approved 3 operations".into()).await;
    assert!(desk.texts().is_empty());
}

#[tokio::test]
async fn what_is_left_blocking_gets_one_reminder() {
    let mut desk = Desk::showing(command("a")).await;
    assert_eq!(desk.timer, Some(time("1970-01-01T00:05:00Z").to_utc()));
    desk.dismiss(0).await;
    desk.wait(299).await;
    assert!(desk.texts().is_empty());

    desk.wait(1).await;
    assert!(desk.banner(0).title.starts_with("Still waiting: tidepool"));
    assert_eq!(desk.timer, None);
    desk.wait(3000).await;
    assert_eq!(desk.world().last_id, 2);
}

#[tokio::test]
async fn no_timer_runs_for_what_blocks_nobody_or_with_reminders_off() {
    let mut desk = Desk::showing(RequestRow { kind: Kind::Approval, ..command("a") }).await;
    desk.change(|world| (world.your_turn, world.notices) = (vec![finished("b")], vec![notice("c")])).await;
    assert_eq!(desk.timer, None);

    desk.set("notifications.remind_after_secs", "0").await;
    desk.change(|world| world.requests.push(command("d"))).await;
    assert_eq!(desk.timer, None);
}

#[tokio::test]
async fn a_pause_clears_the_screen_and_what_is_still_open_notifies_after_it() {
    let mut desk = Desk::start(|world| world.requests = commands(5)).await;
    desk.set("notifications.paused", "true").await;
    desk.change(|world| world.requests = vec![command("0"), command("4"), command("new")]).await;
    desk.wait(3000).await;
    assert_eq!((desk.texts().len(), desk.timer), (0, None));

    desk.set("notifications.paused", "false").await;
    assert_eq!(desk.texts(), ["0", "4", "new"]);
}

#[tokio::test]
async fn a_muted_project_is_held_back_and_others_are_not() {
    let mut desk = Desk::start(|_| ()).await;
    desk.set("notifications.muted_projects", "Tidepool").await;
    let other = RequestRow { project: Some("kiln".into()), ..command("other") };
    desk.change(|world| world.requests = vec![command("muted"), other]).await;
    assert_eq!(desk.texts(), ["other"]);

    desk.set("notifications.muted_projects", "[]").await;
    assert_eq!(desk.texts(), ["other", "muted"]);
}

#[tokio::test]
async fn a_snooze_that_ends_in_quiet_hours_holds_until_the_local_morning() {
    let mut desk = Desk::start(|world| world.now = time("2026-01-01T21:00:00+02:00")).await;
    desk.set("notifications.snoozed_until", "2026-01-01T21:00:00Z").await;
    desk.set("notifications.quiet_hours", "22:00-07:00").await;
    assert_eq!(desk.timer, None);

    desk.change(|world| world.requests.push(command("a"))).await;
    assert_eq!(desk.timer, Some(time("2026-01-01T23:00:00+02:00").to_utc()));
    desk.wait(2 * 3600).await;
    assert_eq!((desk.texts().len(), desk.timer), (0, Some(time("2026-01-02T07:00:00+02:00").to_utc())));
    desk.wait(8 * 3600).await;
    assert_eq!(desk.texts(), ["a"]);
}

#[tokio::test]
async fn a_reminder_that_falls_in_a_snooze_waits_for_its_end() {
    let mut desk = Desk::showing(command("a")).await;
    desk.dismiss(0).await;
    desk.set("notifications.snoozed_until", "1970-01-01T01:00:00Z").await;
    desk.wait(300).await;
    assert_eq!((desk.texts().len(), desk.timer), (0, Some(time("1970-01-01T01:00:00Z").to_utc())));

    desk.wait(3300).await;
    assert!(desk.banner(0).title.starts_with("Still waiting"));
}
