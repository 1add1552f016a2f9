use std::time::Duration;

use sayso_attention::button::Button;
use sayso_model::{
    Choice, Jump, Kind, Notice, NoticeKind, RequestRow, Response, ResponseKind, Risk, Session, SubjectKind,
};

use super::{fakes::*, *};

fn at(request_id: &str) -> Destination {
    Destination::at(Some("claude-code:1".into()), Some(request_id.into()))
}

fn question(text: &str) -> RequestRow {
    RequestRow { kind: Kind::UserAction, subject_kind: SubjectKind::Questions, ..command(text) }
}

async fn offering(row: RequestRow, choices: &[(ResponseKind, &str)]) -> Desk {
    let choices = choices.iter().map(|(kind, label)| Choice::new(*kind, label)).collect();
    Desk::start(|world| (world.requests, world.choices) = (vec![row], choices)).await
}

#[tokio::test]
async fn a_request_is_shown_once_with_its_project_and_agent_and_opens_nothing() {
    let mut desk = Desk::showing(command("touch a")).await;
    desk.change(|_| ()).await;

    assert_eq!(desk.texts(), ["touch a"]);
    assert_eq!(desk.banner(0).title, "tidepool · Claude Code wants to run a command");
    assert_eq!(desk.banner(0).buttons, [Button::Allow, Button::Deny, Button::Terminal]);
    assert_eq!(desk.world().opened, []);
}

#[tokio::test]
async fn each_press_answers_the_request_of_its_own_banner() {
    let mut desk = Desk::start(|world| world.requests = ["a", "b", "c"].map(command).into()).await;
    desk.press(1, "allow").await;
    desk.press(1, "deny").await;

    assert_eq!(desk.world().answers, [("b".into(), Response::approve()), ("c".into(), Response::reject(None))]);
    assert_eq!(desk.texts(), ["a"]);
    assert_eq!(desk.world().opened, []);
}

#[tokio::test]
async fn an_answer_also_opens_the_session_if_the_setting_says_so() {
    let mut desk = Desk::showing(command("a")).await;
    desk.change(|world| world.settings.open_after_answer = true).await;
    desk.press(0, "allow").await;

    assert_eq!(desk.world().answers.len(), 1);
    assert_eq!(desk.world().opened, [at("a")]);
}

#[tokio::test]
async fn a_question_offers_answer_which_opens_it() {
    let row = RequestRow { question_count: 2, ..question("Which?") };
    let mut desk = offering(row, &[(ResponseKind::Answer, "Send"), (ResponseKind::Reject, "Decline")]).await;
    assert_eq!(desk.banner(0).title, "tidepool · Claude Code has 2 questions");
    assert_eq!(desk.banner(0).buttons, [Button::Answer, Button::Terminal]);

    desk.press(0, "answer").await;
    assert_eq!(desk.world().opened, [at("Which?")]);
    assert_eq!(desk.world().answers, []);
}

#[tokio::test]
async fn what_is_high_risk_or_not_shown_whole_is_opened_and_never_allowed() {
    let rows = [
        RequestRow { risk: Some(Risk::High), ..command("rm -r a") },
        RequestRow { risk: Some(Risk::High), kind: Kind::Approval, ..command("Install a skill") },
        RequestRow { summary_is_cut: true, ..command("… touch a") },
        command(&"a".repeat(41)),
        command(&"好".repeat(21)),
        // It fits until its hidden characters are spelled out.
        command(&"\u{200B}".repeat(5)),
    ];
    for row in rows {
        for action in ["confirm", "allow"] {
            let mut desk = Desk::showing(row.clone()).await;
            assert_eq!(desk.banner(0).buttons[..2], [Button::Confirm, Button::Deny], "{}", row.summary);
            desk.press(0, action).await;
            assert_eq!(desk.world().answers, []);
            assert_eq!(desk.world().opened, [at(&row.id)]);
        }
    }
    assert_eq!(Desk::showing(command(&"a".repeat(40))).await.banner(0).buttons[0], Button::Allow);
}

#[tokio::test]
async fn the_buttons_follow_the_choices_of_the_request() {
    let desk = Desk::start(|world| {
        world.choices = vec![world.choices[0].clone().confirmed()];
        world.requests.push(command("a"));
    });
    assert_eq!(desk.await.banner(0).buttons, [Button::Confirm, Button::Terminal]);
}

#[tokio::test]
async fn an_allow_that_the_gate_refuses_opens_the_request() {
    let mut desk = Desk::showing(command("a")).await;
    desk.world().refuses_answers = true;
    desk.press(0, "allow").await;
    assert_eq!(desk.world().opened, [at("a")]);
}

#[tokio::test]
async fn hidden_characters_are_spelled_out_in_every_part() {
    let names =
        RequestRow { project: Some("p\u{202E}".into()), session_title: Some("t\x1b".into()), ..command("a\nb") };
    let banner = Desk::showing(names).await.banner(0);
    assert!(banner.title.starts_with("p⟨U+202E⟩ · "));
    assert_eq!((banner.text.as_str(), banner.context.as_str()), ("a ⏎ b", "t⟨U+001B⟩"));
}

#[tokio::test]
async fn a_request_settled_elsewhere_is_withdrawn_and_a_late_press_says_what_happened() {
    let mut desk = Desk::showing(command("touch a")).await;
    let handle = desk.handle(0);
    desk.change(|world| world.requests.clear()).await;
    assert!(desk.texts().is_empty());

    desk.hear(Event::Pressed(handle, "allow".into())).await;
    desk.change(|_| ()).await;
    assert_eq!(desk.banner(0).title, "Your Allow did not apply");
    assert_eq!(desk.texts(), ["It was answered in the terminal."]);
}

#[tokio::test]
async fn a_dismissed_banner_answers_nothing_and_stays_away() {
    let mut desk = Desk::showing(command("a")).await;
    desk.dismiss(0).await;
    desk.start_service("second").await;

    assert!(desk.texts().is_empty());
    assert_eq!(desk.world().answers, []);
}

#[tokio::test]
async fn every_finished_turn_and_notice_notifies_except_those_from_before_the_start() {
    let mut desk =
        Desk::start(|world| (world.your_turn, world.notices) = (vec![finished("Old")], vec![notice("Old")])).await;
    assert!(desk.texts().is_empty());

    desk.change(|world| {
        let later = world.your_turn[0].turn_ended_at.map(|at| at + Duration::from_secs(1));
        world.your_turn =
            vec![Session { turn_ended_at: later, ..finished("\n## Summary\nAll **green**.\nDetails follow.") }];
        world.notices.insert(0, notice("Mode unchanged"));
    })
    .await;
    assert_eq!(desk.texts(), ["All green.", "Mode unchanged"]);

    desk.press(0, "default").await;
    assert_eq!(desk.world().opened, [Destination { request_id: None, ..at("") }]);
}

#[tokio::test]
async fn each_kind_can_be_switched_off_by_itself() {
    let kinds = ["permission", "user_action", "approval", "finished", "notice"];
    for off in kinds {
        let setting = Settings::default().with(&format!("notifications.{off}"), &false.into()).unwrap();
        let mut desk = Desk::start(|world| world.settings = setting).await;
        desk.change(|world| {
            let of_kind = |kind: Kind| RequestRow { kind, ..command(&kind.to_string()) };
            world.requests = [Kind::Permission, Kind::UserAction, Kind::Approval].map(of_kind).into();
        })
        .await;
        desk.wait(60).await;
        desk.change(|world| (world.your_turn, world.notices) = (vec![finished("finished")], vec![notice("notice")]))
            .await;
        assert_eq!(desk.texts(), kinds.into_iter().filter(|kind| *kind != off).collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn a_service_that_starts_late_is_given_the_open_requests() {
    let mut desk = Desk::start(|world| (world.service, world.requests) = (None, vec![command("a")])).await;
    desk.start_service("late").await;
    assert_eq!(desk.texts(), ["a"]);
}

#[tokio::test]
async fn after_a_restart_a_reused_id_answers_the_banner_that_has_it_now() {
    let mut desk = Desk::start(|world| world.requests = ["a", "b"].map(command).into()).await;
    let id_of_a = desk.handle(0).id;
    desk.change(|world| drop(world.requests.remove(0))).await;
    desk.start_service("second").await;
    assert_eq!(desk.handle(0).id, id_of_a);

    desk.press(0, "allow").await;
    assert_eq!(desk.world().answers, [("b".into(), Response::approve())]);
}

#[tokio::test]
async fn a_service_that_was_started_by_our_banner_does_not_get_it_twice() {
    let mut desk = Desk::showing(command("a")).await;
    desk.hear(Event::ServiceStarted("first".into())).await;
    assert_eq!(desk.texts(), ["a"]);
}

#[tokio::test]
async fn a_service_that_keeps_crashing_is_left_alone() {
    let mut desk = Desk::showing(command("a")).await;
    for restart in 0..=MOST_RETRIES {
        assert_eq!(desk.texts(), ["a"]);
        desk.start_service(&restart.to_string()).await;
    }
    assert!(desk.texts().is_empty());
}

#[tokio::test]
async fn a_confirmation_is_answered_under_its_own_labels_unless_it_must_be_read_first() {
    let choices = [(ResponseKind::Approve, "Yes"), (ResponseKind::Reject, "No")];
    let mut desk = offering(question("Go on?"), &choices).await;
    assert_eq!(desk.banner(0).buttons, [Button::Yes("Yes".into()), Button::No("No".into()), Button::Terminal]);
    desk.press(0, "allow").await;
    assert_eq!(desk.world().answers, [("Go on?".into(), Response::approve())]);

    for row in [
        RequestRow { risk: Some(Risk::High), ..question("Drop it?") },
        RequestRow { subject_kind: SubjectKind::Plan, ..question("A plan") },
        question(&"a".repeat(41)),
    ] {
        assert_eq!(offering(row, &choices).await.banner(0).buttons, [Button::Answer, Button::Terminal]);
    }
}

#[tokio::test]
async fn what_only_its_terminal_can_answer_offers_only_the_terminal() {
    for row in [command("a"), question("Which?")] {
        assert_eq!(offering(row, &[(ResponseKind::HandBack, "Dismiss")]).await.banner(0).buttons, [Button::Terminal]);
    }
}

#[tokio::test]
async fn a_jump_answers_nothing_and_opens_the_window_only_if_it_fails() {
    let mut desk = Desk::start(|world| world.requests = ["a", "b", "c"].map(command).into()).await;
    desk.world().jump = Jump { jumped: true, place: Some("xterm".into()), ..Jump::default() };
    desk.press(0, "terminal").await;
    desk.world().jump.reason = Some("Choose the tab.".into());
    desk.press(0, "terminal").await;
    assert_eq!(desk.texts(), ["c", "Choose the tab."]);
    assert_eq!(desk.world().opened, []);

    desk.world().jump = Jump { reason: Some("It has no terminal.".into()), ..Jump::default() };
    desk.press(0, "terminal").await;
    assert_eq!(desk.world().opened, [Destination { problem: Some("It has no terminal.".into()), ..at("c") }]);
    assert_eq!(desk.world().answers, []);
}

#[tokio::test]
async fn a_crash_shows_its_reason_and_the_end_of_its_output_and_offers_logs_and_resume() {
    let crash = |title| Notice {
        kind: NoticeKind::Crashed,
        body: Some("Code 2".into()),
        output: Some(format!("{}\nbuilding\n\nout of memory\n", "early ".repeat(9))),
        session_key: Some("cam:1".into()),
        ..notice(title)
    };
    let mut desk = Desk::start(|_| ()).await;
    desk.change(|world| world.notices = vec![crash("Exited"), crash("Exited again")]).await;
    let banner = desk.banner(1);
    assert_eq!((banner.text.as_str(), banner.context.as_str()), ("Exited: Code 2", "building ⏎ out of memory"));
    assert_eq!(banner.buttons, [Button::Logs, Button::Resume]);

    desk.press(0, "resume").await;
    desk.press(0, "logs").await;
    assert_eq!(desk.world().resumed, ["cam:1"]);
    assert_eq!(desk.world().opened, [Destination { logs: true, ..Destination::at(Some("cam:1".into()), None) }]);
}

#[tokio::test]
async fn at_start_up_only_a_crash_of_the_last_minute_is_news() {
    let desk = Desk::start(|world| {
        let crash = |title, age| Notice {
            kind: NoticeKind::Crashed,
            created_at: world.now.to_utc() - TimeDelta::seconds(age),
            ..notice(title)
        };
        world.notices = vec![crash("Fresh", 5), crash("Old", 61)];
    });
    assert_eq!(desk.await.texts(), ["Fresh"]);
}
