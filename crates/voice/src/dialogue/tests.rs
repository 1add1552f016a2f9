use sayso_model::{Choice, ChoiceInput, Risk, speech::Hearing};
use serde_json::{Value, json};

use super::*;

fn request(id: &str, subject: Value, choices: Vec<Choice>) -> Request {
    let summary = serde_json::from_value::<sayso_model::Subject>(subject.clone()).unwrap().describe(None);
    serde_json::from_value(json!({
        "id": id, "kind": "permission", "state": "open", "subject_kind": subject["type"], "summary": summary,
        "summary_is_cut": false, "summary_focus": 0, "question_count": 0, "judging": false, "sample": false,
        "created_at": "2026-01-01T00:00:00Z", "asker": "Claude Code", "project": "ledger", "session_key": "ledger",
        "subject": subject, "input": {}, "leaves_sandbox": false, "reasons": [], "choices": choices, "grant_offers": [],
    }))
    .unwrap()
}

fn permission(command: &str) -> Request {
    let choices = vec![
        Choice::new(ResponseKind::Approve, "Allow"),
        Choice::new(ResponseKind::Reject, "Deny"),
        Choice::new(ResponseKind::Reject, "Deny with a note").taking(ChoiceInput::Note),
        Choice::new(ResponseKind::Reject, "Deny and stop").variant("stop"),
        Choice::new(ResponseKind::HandBack, "Answer in terminal"),
    ];
    request("asked", json!({ "type": "command", "command": command, "shell": "posix" }), choices)
}

fn plan() -> Request {
    let choices = vec![
        Choice::new(ResponseKind::Approve, "Approve plan"),
        Choice::new(ResponseKind::Approve, "Approve (accept edits)").variant("accept-edits"),
        Choice::new(ResponseKind::Approve, "Approve (bypass all permissions)").variant("bypass").confirmed(),
        Choice::new(ResponseKind::RequestChanges, "Request changes"),
        Choice::new(ResponseKind::Reject, "Reject"),
    ];
    request("asked", json!({ "type": "plan", "markdown": "# Move\n\n1. Copy `a.rs`" }), choices)
}

fn questions(asked: &[(&[&str], bool)]) -> Request {
    let question = |(labels, multiple): &(&[&str], bool)| {
        let options: Vec<_> = labels.iter().map(|label| json!({ "label": label })).collect();
        json!({ "text": "Which?", "multiple": multiple, "options": options })
    };
    let choices = vec![Choice::new(ResponseKind::Answer, "Send answers"), Choice::new(ResponseKind::Reject, "Decline")];
    request(
        "asked",
        json!({ "type": "questions", "questions": asked.iter().map(question).collect::<Vec<_>>() }),
        choices,
    )
}

fn sessions() -> Vec<Session> {
    let session = |(key, project, status)| {
        let at = "2026-01-01T00:00:00Z";
        let fields = json!({
            "key": key, "session_id": key, "agent": "claude-code", "agent_name": "Claude Code", "status": status,
            "project": project, "unattended": false, "sample": false, "started_at": at, "last_seen_at": at, "environment": {},
        });
        serde_json::from_value(fields).unwrap()
    };
    let all = [
        ("ledger", "ledger", "waiting"),
        ("old", "ledger", "ended"),
        ("pool", "tide-pool", "working"),
        ("kiln 1", "kiln", "working"),
        ("kiln 2", "kiln", "working"),
    ];
    all.map(session).into()
}

fn hearing(text: &str) -> Hearing {
    let tongue = if text.is_ascii() { Tongue::English } else { Tongue::Chinese };
    Hearing { text: text.to_owned(), tongue, confidence: 0.9, no_speech: 0.05, unprompted: text.to_owned() }
}

fn read_out(request: Request) -> Dialogue {
    let mut dialogue = Dialogue::new(Tongue::English);
    dialogue.present(request);
    dialogue.was_spoken();
    dialogue
}

impl Dialogue {
    fn interrupt(&mut self, text: &str) -> Step {
        self.hear(Heard::of(hearing(text), false).as_ref(), &sessions()).step
    }

    /// Each reply is heard to its end. Gives the last step.
    fn talk(&mut self, turns: &[&str]) -> Step {
        let steps = turns.iter().map(|text| {
            self.was_spoken();
            self.interrupt(text)
        });
        steps.collect::<Vec<_>>().pop().unwrap()
    }
}

fn sent(request: Request, turns: &[&str]) -> Value {
    match read_out(request).talk(turns) {
        Step::Send { id, response } if id == "asked" => json!(response),
        _ => Value::Null,
    }
}

fn said(step: Step) -> String {
    match step {
        Step::Say(words) => words,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_request_is_read_with_its_project_its_agent_and_what_can_be_said() {
    let read = |request| Dialogue::new(Tongue::English).present(request);
    assert_eq!(
        read(permission("npm i -D vite")),
        "In ledger, Claude Code asks: Run npm i D vite. Allow it, deny it, or skip?"
    );
    assert_eq!(
        read(questions(&[(&["SQLite", "Plain files"], false), (&[], false)])),
        "In ledger, Claude Code asks: Question 1 of 2. Which? Option 1: SQLite. Option 2: Plain files. What is your answer?"
    );
    let chinese = Dialogue::new(Tongue::Chinese).present(permission("make"));
    assert_eq!(chinese, "在 ledger 中，Claude Code 请求： 运行 make。 允许, 拒绝，还是跳过？");
}

#[test]
fn a_permission_takes_yes_and_no_in_many_words() {
    let cases: [(Value, &[&str]); 4] = [
        (
            json!({ "type": "approve" }),
            &[
                "Allow.",
                "yes, allow it",
                "Okay, go ahead.",
                "That's right",
                "I approve this one",
                "允许。",
                "好的，同意",
                "允許",
            ],
        ),
        (
            json!({ "type": "reject" }),
            &["Deny", "No, don't do that.", "Don’t allow it", "Never allow", "不允许", "我不同意", "句绝"],
        ),
        (json!({ "type": "reject", "variant": "stop" }), &["Deny and stop.", "No, stop.", "拒绝并停止"]),
        (json!({ "type": "hand_back" }), &["Answer in the terminal", "在终端中回答"]),
    ];
    for (response, texts) in cases {
        texts.iter().for_each(|text| assert_eq!(sent(permission("make"), &[text]), response, "{text}"));
    }
}

#[test]
fn nothing_with_a_negation_or_a_strange_word_is_a_yes_however_it_goes_on() {
    let yeses = ["allow", "yes", "approve it", "go ahead", "accept edits", "approve and accept edits", "允许", "可以"];
    let others = [
        "don't", "do not", "never", "no", "not", "I can't", "maybe", "should I", "deny", "later", "不", "别", "不能",
        "吗",
    ];
    for (yes, other) in yeses.iter().flat_map(|yes| others.map(|other| (yes, other))) {
        for text in [format!("{other} {yes}"), format!("{yes}, {other}"), format!("{yes} {other} {yes}")] {
            for request in [permission("make"), plan()] {
                assert_ne!(sent(request.clone(), &[&text])["type"], "approve", "{text}");
                // Nor does it become one when what was read back is confirmed.
                let mut dialogue = read_out(request);
                dialogue.talk(&[&text]);
                assert!(
                    !matches!(dialogue.stage, Stage::Confirming(Proposal::Response(Response::Approve { .. }))),
                    "{text}"
                );
            }
        }
    }
    for text in [
        "",
        "Okay.",
        "Thank you.",
        "可疑",
        "统一",
        "十",
        "好的",
        "对了",
        "是吧",
        "Run it?",
        "Oh, I just approved that",
        "Confirm",
        "Allow it now.",
        "Then allow it.",
        "And approve the plan",
    ] {
        assert_eq!(sent(permission("make"), &[text]), Value::Null, "{text}");
    }
}

#[test]
fn a_yes_that_was_barely_heard_is_asked_about() {
    let allow = hearing("Allow.");
    let doubtful = [
        (Hearing { confidence: 0.3, ..allow.clone() }, false),
        (Hearing { unprompted: "Hello.".into(), ..allow.clone() }, false),
        (Hearing { unprompted: "Do not allow it.".into(), ..hearing("Allow it.") }, false),
        (Hearing { unprompted: "I doubt we should allow it.".into(), ..hearing("Allow it.") }, false),
        (Hearing { no_speech: 0.8, ..allow.clone() }, false),
        (Hearing { unprompted: "Allow.".into(), ..hearing("Aloe.") }, false),
        (allow.clone(), true),
    ];
    for (hearing, is_cut) in doubtful {
        let mut dialogue = read_out(permission("make"));
        assert_eq!(said(dialogue.hear(Heard::of(hearing, is_cut).as_ref(), &[]).step), "Allow. Did I get that right?");
        dialogue.was_spoken();
        assert_eq!(
            said(dialogue.hear(Heard::of(super::tests::hearing("Yes."), true).as_ref(), &[]).step),
            "Please say yes or no."
        );
        assert!(matches!(dialogue.talk(&["Yes."]), Step::Send { response: Response::Approve { .. }, .. }));
    }
    assert!(Heard::of(Hearing { no_speech: 0.8, confidence: 0.3, ..allow.clone() }, false).is_none());
    assert!(Heard::of(Hearing { confidence: 0.1, ..allow }, false).is_none());
}

#[test]
fn what_was_not_read_to_its_end_takes_no_answer() {
    assert_eq!(Dialogue::new(Tongue::English).talk(&["Allow it"]), Step::ReadNext);

    let mut dialogue = Dialogue::new(Tongue::English);
    let reading = dialogue.present(permission("make"));
    dialogue.interrupt("Mumble");
    // All that was spoken to its end is that Sayso did not understand.
    assert_eq!(said(dialogue.talk(&["Allow it"])), format!("Hear it to the end first. {reading}"));
    assert!(matches!(dialogue.talk(&["Allow it"]), Step::Send { .. }));
    assert_eq!(dialogue.talk(&["Allow it"]), Step::ReadNext);

    let mut dialogue = read_out(permission("make"));
    dialogue.talk(&["Deny, because it is late"]);
    assert!(said(dialogue.interrupt("Yes")).starts_with("Hear it to the end first. Deny with a note: it is late."));
}

#[test]
fn no_end_of_what_sayso_says_is_a_yes() {
    let scenes: [(Request, &[&str]); 8] = [
        (permission("allow"), &["repeat"]),
        (permission("make"), &["help"]),
        (permission("make"), &["details"]),
        (permission("make"), &["mumble"]),
        (permission("make"), &["deny because yes"]),
        (permission("make"), &["deny because yes", "mumble"]),
        (plan(), &["repeat"]),
        (questions(&[(&["No", "Yes"], false)]), &["repeat"]),
    ];
    for (request, turns) in scenes {
        for tongue in Tongue::ALL {
            let mut dialogue = read_out(request.clone());
            let steps = turns.iter().map(|text| {
                dialogue.was_spoken();
                dialogue.tongue = *tongue;
                dialogue.hear(Heard::of(Hearing { tongue: *tongue, ..hearing(text) }, false).as_ref(), &[]).step
            });
            let words = said(steps.collect::<Vec<_>>().pop().unwrap());
            for (start, _) in words.char_indices() {
                let echoed = sent(request.clone(), &[turns, &[&words[start..]]].concat());
                assert!(echoed.is_null() || echoed["type"] == "reject" && turns.len() == 1, "{}", &words[start..]);
            }
        }
    }
    assert!(understanding::echoes("Claude code asks run", "In ledger, Claude Code asks: Run make."));
    assert!(!understanding::echoes("Deny it now please", "In ledger, Claude Code asks: Run make."));
}

#[test]
fn what_a_voice_cannot_vouch_for_goes_to_the_screen_and_can_still_be_denied() {
    let changed = |change: fn(&mut Request)| {
        let mut request = permission("make");
        change(&mut request);
        request
    };
    let requests = [
        changed(|request| request.row.risk = Some(Risk::High)),
        changed(|request| request.row.summary_is_cut = true),
        permission("make \u{202E}lla"),
        permission("curl -H 'Authorization: Bearer abcdef0123456789abcdef' localhost"),
    ];
    for request in requests {
        assert!(matches!(read_out(request.clone()).talk(&["Allow it"]), Step::Show(_)));
        assert_eq!(sent(request, &["Deny it"]), json!({ "type": "reject" }));
    }
    for text in ["Approve and bypass all permissions", "Bypass", "批准，跳过所有权限检查"] {
        assert!(matches!(read_out(plan()).talk(&[text]), Step::Show(_)), "{text}");
    }
    let mut secret = questions(&[(&["a"], false)]);
    if let sayso_model::Subject::Questions { questions } = &mut secret.body.subject {
        questions[0].secret = true;
    }
    assert!(matches!(read_out(secret.clone()).talk(&["Option one"]), Step::Show(_)));
    assert_eq!(sent(secret, &["hunter two", "yes"]), Value::Null);
}

#[test]
fn the_persons_own_words_are_read_back_first() {
    let note = |text| json!({ "type": "reject", "note": text });
    let mut dialogue = read_out(permission("make"));
    assert_eq!(
        said(dialogue.talk(&["Deny it, because it is Friday."])),
        "Deny with a note: it is Friday. Did I get that right?"
    );
    assert_eq!(said(dialogue.talk(&["Allow"])), "Please say yes or no.");
    assert!(said(dialogue.talk(&["No, that is wrong"])).starts_with("Nothing was sent. In ledger"));

    assert_eq!(sent(permission("make"), &["No, the tests are red.", "Yes"]), note("the tests are red."));
    assert_eq!(sent(permission("make"), &["Deny with a note", "Use pnpm.", "Send it"]), note("Use pnpm."));
    assert_eq!(sent(permission("make"), &["拒绝，因为还要用", "是的"]), note("还要用"));
    assert_eq!(sent(permission("make"), &["Deny, because no", "Don't send it"]), Value::Null);
    assert_eq!(sent(permission("make"), &["Deny, because no", "Cancel", "Yes"]), Value::Null);
}

#[test]
fn asking_for_edits_or_a_correction_approves_nothing() {
    for text in ["Edits, please", "Correct the plan", "Please correct the command", "Correct it"] {
        for request in [permission("make"), plan()] {
            assert_eq!(sent(request, &[text]), Value::Null, "{text}");
        }
    }
    assert_eq!(sent(permission("make"), &["Allow it now", "Correct that"]), Value::Null);
    assert_eq!(sent(permission("make"), &["Allow it now", "Correct."]), json!({ "type": "approve" }));
}

#[test]
fn a_plan_takes_its_variants_and_changes() {
    let changes = |text| json!({ "type": "request_changes", "text": text });
    assert_eq!(sent(plan(), &["Approve the plan."]), json!({ "type": "approve" }));
    for text in ["Approve and accept edits.", "Accept edits", "Yes, accept edits", "批准并自动接受编辑"] {
        assert_eq!(sent(plan(), &[text]), json!({ "type": "approve", "variant": "accept-edits" }), "{text}");
    }
    assert_eq!(sent(plan(), &["Request changes. Add a test.", "Yes"]), changes("Add a test."));
    assert_eq!(sent(plan(), &["Request changes", "Keep it small", "Yes"]), changes("Keep it small"));
    assert_eq!(sent(plan(), &["No, split it in two", "Yes"]), changes("split it in two"));
    assert_eq!(sent(plan(), &["Don't approve the plan"]), json!({ "type": "reject" }));
}

#[test]
fn options_go_by_number_or_by_name() {
    let labels: &[&str] = &["SQLite (Recommended)", "Postgres", "Postgres 16", "普通文件"];
    let picked = |multiple, turns: &[&str]| sent(questions(&[(labels, multiple)]), turns)["answers"][0].clone();
    let single = [
        ("Option one.", 0),
        ("SQ Lite", 0),
        ("2", 1),
        ("Option to", 1),
        ("The second one", 1),
        ("Let's go with postgres, please", 1),
        ("Postgres 16", 2),
        ("第三个", 2),
        ("选普通文件", 3),
    ];
    single.into_iter().for_each(|(text, index)| assert_eq!(picked(false, &[text]), json!([labels[index]]), "{text}"));
    assert_eq!(picked(true, &["Four and SQLite", "Yes"]), json!([labels[0], labels[3]]));
    assert_eq!(picked(true, &["All of them"]), json!(labels));
    assert_eq!(picked(true, &["Four and one"]), json!([labels[0], labels[3]]));
    for text in ["Just one second", "The Postgres one", "两个", "扑通文件"] {
        assert_eq!(picked(true, &[text]), Value::Null, "{text}");
    }
    for text in ["One and two", "Option nine", "Post grass", "Not Postgres", "Yes"] {
        assert_eq!(picked(false, &[text]), Value::Null, "{text}");
    }
    assert_eq!(picked(false, &["Postgras", "Yes"]), json!(["Postgres"]));
    assert_eq!(picked(false, &["No, not Postgres", "Yes"]), json!(["No, not Postgres"]));
    assert_eq!(sent(questions(&[(labels, false)]), &["Decline"]), json!({ "type": "reject" }));
}

#[test]
fn several_questions_are_gone_through_and_sent_together() {
    let asked = questions(&[(&["Red", "Cancel"], false), (&["Lint", "Tests"], true), (&[], false)]);
    let turns = ["Cancel", "Yes", "Go back", "Red", "Lint and tests", "My answer is Gamma ray", "Yes"];
    assert_eq!(sent(asked.clone(), &turns[..6]), Value::Null);
    assert_eq!(sent(asked, &turns)["answers"], json!([["Red"], ["Lint", "Tests"], ["Gamma ray"]]));
}

#[test]
fn what_is_skipped_stays_skipped_until_the_person_asks_again() {
    let mut dialogue = read_out(permission("make"));
    assert_eq!(dialogue.talk(&["Skip this one"]), Step::ReadNext);
    assert!(dialogue.has_skipped("asked") && dialogue.request_id().is_none());
    assert_eq!(dialogue.talk(&["What's waiting?"]), Step::ReadNext);
    assert!(!dialogue.has_skipped("asked"));
}

#[test]
fn an_order_names_its_session_and_its_text_is_read_back() {
    let ran = |turns: &[&str]| match read_out(permission("make")).talk(turns) {
        Step::Run(Errand { action, args }) => json!([action, args]),
        _ => Value::Null,
    };
    let stop = |key| json!(["session.stop", { "session_id": key }]);
    for text in
        ["Stop the session in ledger.", "Stop the session and the ledger", "Stop this session", "停止 ledger 的会话"]
    {
        assert_eq!(ran(&[text]), stop("ledger"), "{text}");
    }
    assert_eq!(ran(&["Stop the Tidepool session"]), stop("pool"));
    assert_eq!(ran(&["Stop the session in leger", "Yes"]), stop("ledger"));
    for text in [
        "Stop the session in leger",
        "Stop the session in kiln",
        "Stop the session in Rome",
        "Don't stop the session",
        "Rename this session to Taxes",
    ] {
        assert_eq!(ran(&[text]), Value::Null, "{text}");
    }
    let renamed = |key, title| json!(["session.title.set", { "title": title, "session_id": key }]);
    assert_eq!(ran(&["Rename this session to Path to Rome.", "Yes"]), renamed("ledger", "Path to Rome"));
    assert_eq!(ran(&["Rename the session in tide pool to Moons", "Yes"]), renamed("pool", "Moons"));
    assert_eq!(ran(&["把这个会话重命名为夜间构建。", "是的"]), renamed("ledger", "夜间构建"));
    let told = json!(["session.message.send", { "text": "run the tests.", "session_id": "pool" }]);
    assert_eq!(ran(&["Tell the agent in tidepool to run the tests.", "Yes"]), told);
    // The second yes is not taken for the request that was read before the order.
    assert_eq!(sent(permission("make"), &["Rename this session to Taxes", "Yes", "Yes"]), Value::Null);
}

#[test]
fn a_yes_to_something_else_that_sayso_said_allows_nothing() {
    let mut without_notes = permission("make");
    without_notes.body.choices.retain(|choice| choice.input.is_none());
    assert_eq!(sent(without_notes, &["Deny, because it is late", "Yes"]), json!({ "type": "reject" }));
    assert_eq!(sent(permission("make"), &["Stop this session", "Approve it"]), Value::Null);
    assert_eq!(sent(permission("make"), &["Stop the session in Rome", "Yes, do it"]), Value::Null);
    assert_eq!(sent(plan(), &["Bypass", "Yes, go ahead"]), Value::Null);
    assert_eq!(sent(plan(), &["Bypass", "Repeat", "Yes, go ahead"]), json!({ "type": "approve" }));
}

#[test]
fn details_bring_the_opening_to_whoever_missed_it() {
    let mut dialogue = Dialogue::new(Tongue::English);
    dialogue.present(permission("make"));
    dialogue.interrupt("Rename this session to Taxes");
    assert!(said(dialogue.talk(&["Details"])).contains("Run make."));
}

#[test]
fn an_option_is_read_back_if_the_hearings_differ_or_it_may_be_a_consent() {
    let heard = |labels: &[&str], text, plain: &str| {
        let hearing = Hearing { unprompted: plain.to_owned(), ..hearing(text) };
        read_out(questions(&[(labels, false)])).hear(Heard::of(hearing, false).as_ref(), &[]).step
    };
    assert!(matches!(heard(&["Mauve", "Teal"], "Mauve.", "Move."), Step::Send { .. }));
    assert!(said(heard(&["Mauve", "Teal"], "Option two.", "Option one.")).ends_with("Did I get that right?"));
    assert!(said(heard(&["Allow", "Deny"], "Allow.", "Hello.")).ends_with("Did I get that right?"));
}

#[test]
fn a_near_miss_may_move_on_or_be_asked_about() {
    assert_eq!(read_out(permission("make")).talk(&["What's wading for me?"]), Step::ReadNext);
    assert_eq!(said(read_out(permission("make")).talk(&["Den't allow it."])), "Deny. Did I get that right?");
}

#[test]
fn a_tools_arguments_are_read_out_or_need_the_screen() {
    let call = |query: &str| {
        let mut call =
            request("asked", json!({ "type": "mcp", "server": "db", "tool": "run" }), permission("").body.choices);
        call.body.input = json!({ "query": query });
        call
    };
    assert!(
        Dialogue::new(Tongue::English)
            .present(call("drop table users"))
            .contains("Use run of db. query drop table users.")
    );
    assert!(matches!(read_out(call(&"select ".repeat(50))).talk(&["Allow it"]), Step::Show(_)));
}
