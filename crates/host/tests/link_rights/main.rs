//! What each kind of peer can get from an inbox, over real connections.
#![cfg(target_os = "linux")]

mod scene;

use sayso_link::wire::{Activity, Hello, Letter, Question, VERSIONS};
use sayso_model::{ErrorCode, Outcome, Result, Surface, typescript::Declarations};
use scene::{Scene, Visitor, in_isolation};
use serde_json::{Value, json};

const TOKEN: &str = "ghp_a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2";

// Spelled out here, so that the test does not take the registry's word for it.
const TO_VIEW: &[&str] =
    &["inbox.get", "request.list", "request.get", "session.list", "session.get", "session.transcript"];
const TO_MESSAGE: &[&str] = &["session.message.send", "approval.get", "approval.wait", "approval.cancel"];
const TO_ANSWER: &[&str] = &["request.answer"];

/// The internal ones too.
fn every_action(scene: &Scene) -> Vec<String> {
    let interface = scene.options.registry().unwrap().typescript(&mut Declarations::default());
    let ids =
        interface.lines().filter_map(|line| Some(line.strip_prefix("  \"")?.split_once("\": { input")?.0.to_owned()));
    ids.collect()
}

fn arguments(action: &str, session: &str, request: &str) -> Value {
    match action {
        "inbox.get" | "session.list" => json!({}),
        "request.list" => json!({ "state": "all", "session_id": session }),
        "request.answer" => json!({ "id": request, "response": { "type": "reject" } }),
        "session.message.send" => json!({ "session_id": session, "text": "Hello" }),
        "approval.wait" => json!({ "id": request, "timeout_secs": 0 }),
        _ if action.starts_with("session.") => json!({ "session_id": session }),
        _ => json!({ "id": request }),
    }
}

fn is_turned_away(reply: &Result<Outcome>) -> bool {
    match reply {
        Ok(outcome) => matches!(outcome, Outcome::Disabled { .. }),
        Err(error) => error.message.contains("does not let this inbox in"),
    }
}

fn ensure_discreet(reply: &impl serde::Serialize, place: &str) {
    let said = serde_json::to_string(reply).unwrap();
    assert!(!said.contains("private") && !said.contains(TOKEN), "{place}: {said}");
}

#[test]
fn every_call_is_tried_by_every_kind_of_peer() {
    in_isolation(async |scene| {
        let hidden = scene.ask_to_run("other", "touch private-plans").await;
        let shared = scene.ask_to_run("shared", &format!("./build.sh --token {TOKEN}")).await;
        scene.own("user.notify", json!({ "title": "A private notice" })).await;
        let actions = every_action(&scene);
        assert!(actions.len() > 100 && actions.contains(&"action.preview".to_owned()), "{}", actions.len());
        let answering = [("shared", "answer")];

        for (kind, rights) in [
            ("stranger", vec![]),
            ("asking stranger", vec![]),
            ("blocked friend", vec![]),
            ("removed friend", vec![]),
            ("unlinked machine", vec![]),
            ("friend", vec![]),
            ("friend whose share was revoked", vec![]),
            ("agent on an own machine", vec![]),
            ("view", TO_VIEW.to_vec()),
            ("message", [TO_VIEW, TO_MESSAGE].concat()),
            ("answer", [TO_VIEW, TO_MESSAGE, TO_ANSWER].concat()),
        ] {
            let visitor = match kind {
                "stranger" | "asking stranger" => scene.stranger().await,
                "unlinked machine" | "agent on an own machine" => scene.machine().await,
                "friend" => scene.friend(&[]).await,
                "view" | "message" | "answer" => scene.friend(&[("shared", kind)]).await,
                _ => scene.friend(&answering).await,
            };
            let named = json!({ "id": visitor.id });
            match kind {
                "asking stranger" => visitor.send("request", Letter::FriendRequest).await.unwrap(),
                "blocked friend" => drop(scene.own("friend.block", named).await),
                "removed friend" => drop(scene.own("friend.remove", named).await),
                "unlinked machine" => drop(scene.own("machine.unlink", named).await),
                "friend whose share was revoked" => {
                    drop(scene.own("unshare", json!({ "session_id": "shared", "friend": visitor.id })).await)
                }
                _ => {}
            }
            let origin = if kind.starts_with("agent") { Surface::SessionAgent } else { Surface::App };
            if origin == Surface::App {
                let mirror = visitor.mirror().await.unwrap_or_default();
                assert_eq!(mirror.len(), if rights.is_empty() { 0 } else { 2 }, "{kind}: {mirror:?}");
                ensure_discreet(&mirror, kind);
            }
            let mut visitor = visitor;
            for action in &actions {
                let place = format!("{action} as {kind}");
                for (session, request) in [("other", &hidden), ("shared", &shared)] {
                    let (name, args) = (action.replace('.', "_").to_uppercase(), arguments(action, session, request));
                    let mut reply = visitor.invoke_from(origin, &name, args.clone()).await;
                    // A stranger is shown out after a few seconds.
                    if visitor.connection.close_reason().is_some() {
                        visitor = scene.again(&visitor).await;
                        reply = visitor.invoke_from(origin, &name, args).await;
                    }
                    assert_eq!(!is_turned_away(&reply), rights.contains(&action.as_str()), "{place}: {reply:?}");
                    ensure_discreet(&reply, &place);
                    let names_a_target = !["inbox.get", "session.list"].contains(&action.as_str());
                    match &reply {
                        _ if is_turned_away(&reply) => {}
                        reply if session == "other" && names_a_target => {
                            assert_eq!(reply.as_ref().unwrap_err().code, ErrorCode::NotFound, "{place}")
                        }
                        Err(error) => assert!(TO_MESSAGE.contains(&action.as_str()), "{place}: {error}"),
                        Ok(_) => {}
                    }
                }
            }
            let state = scene.own("request.get", json!({ "id": shared })).await["state"].clone();
            assert_eq!(state, if kind == "answer" { "rejected" } else { "open" }, "{kind}");
        }
        assert_eq!(scene.own("request.get", json!({ "id": hidden })).await["state"], "open");
    });
}

async fn refusal(visitor: &Visitor, id: &str, response: Value) -> String {
    let error = visitor.invoke("request.answer", json!({ "id": id, "response": response })).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Refused, "{error}");
    error.message
}

#[test]
fn high_risk_modes_edits_grants_and_secrets_stay_with_the_owner() {
    in_isolation(async |scene| {
        let plain = scene.ask_to_run("shared", "touch plain").await;
        let risky = scene.ask_to_run("shared", "rm -rf ~/old").await;
        let masked = scene.ask_to_run("shared", &format!("./build.sh --token {TOKEN}")).await;
        let plan = scene.ask("shared", "plan", "ExitPlanMode", json!({ "plan": "# A plan" })).await;
        let viewed = scene.ask_to_run("viewed", "touch viewed").await;
        scene.ask("unguarded", "bypassPermissions", "ExitPlanMode", json!({ "plan": "# Another" })).await;
        let friend = scene.friend(&[("shared", "answer"), ("viewed", "view"), ("unguarded", "message")]).await;

        let approve = json!({ "type": "approve" });
        for (id, response, cause) in [
            (&risky, approve.clone(), "high risk"),
            (&risky, json!({ "type": "reject" }), "high risk"),
            (&masked, approve.clone(), "masked"),
            (&viewed, approve.clone(), "not shared for answering"),
            (&plan, json!({ "type": "approve", "variant": "bypass" }), "owner"),
            (&plan, json!({ "type": "approve", "variant": "accept-edits" }), "owner"),
            (&plain, json!({ "type": "approve", "edited_command": "rm -rf ~" }), "owner"),
            (&plain, json!({ "type": "approve", "remember": { "reach": "exact", "scope": "session" } }), "ask again"),
            (&plain, json!({ "type": "hand_back" }), "owner"),
        ] {
            assert!(refusal(&friend, id, response.clone()).await.contains(cause), "{response}");
        }
        let send =
            async |session| friend.invoke("session.message.send", json!({ "session_id": session, "text": "Hi" })).await;
        assert_eq!(send("viewed").await.unwrap_err().code, ErrorCode::Refused);
        let Ok(Outcome::Queued { id: proposal }) = send("unguarded").await else { panic!("the message did not ask") };
        refusal(&friend, &proposal, approve.clone()).await;

        scene.own("policy.set", json!({ "action": "request.answer", "surface": "remote", "policy": "disabled" })).await;
        let answer = json!({ "id": plain, "response": approve });
        assert!(is_turned_away(&friend.invoke("request.answer", answer.clone()).await));
        scene.own("policy.set", json!({ "action": "request.answer", "surface": "remote", "policy": "allow" })).await;
        friend.invoke("request.answer", answer).await.unwrap();

        let again =
            scene.ask("shared", "default", "Bash", json!({ "command": "touch plain", "description": "Again" })).await;
        assert_eq!(
            scene.own("request.get", json!({ "id": again })).await["state"],
            "open",
            "it was taken for a repeat"
        );
        scene.own("request.answer", json!({ "id": again, "response": { "type": "reject" } })).await;

        scene.own("friend.remove", json!({ "id": friend.id })).await;
        assert_eq!(scene.own("request.get", json!({ "id": proposal })).await["cancel_reason"], "withdrawn");
        assert_eq!(scene.own("request.list", json!({})).await.as_array().unwrap().len(), 5);
    });
}

#[test]
fn a_friend_sees_no_file_outside_the_session_and_cannot_flood_the_owner() {
    in_isolation(async |scene| {
        let outside = std::env::home_dir().unwrap().join("diary.txt");
        std::fs::write(&outside, "A private thought\n").unwrap();
        let write = scene.ask("shared", "auto", "Write", json!({ "file_path": outside, "content": "New\n" })).await;
        assert!(scene.own("request.get", json!({ "id": write })).await.to_string().contains("private"));
        let (friend, machine) = (scene.friend(&[("shared", "message")]).await, scene.machine().await);
        ensure_discreet(&friend.invoke("request.get", json!({ "id": write })).await.unwrap(), "a diff");

        let mut proposals = Vec::new();
        while let Ok(Outcome::Queued { id }) = friend
            .invoke("session.message.send", json!({ "session_id": "shared", "text": proposals.len().to_string() }))
            .await
        {
            proposals.push(id);
        }
        assert_eq!(proposals.len(), 10);
        machine
            .invoke("request.answer", json!({ "id": proposals[0], "response": { "type": "reject" } }))
            .await
            .unwrap();
        scene.own("share", json!({ "session_id": "shared", "friend": friend.id, "level": "view" })).await;
        assert_eq!(scene.own("request.list", json!({ "kind": "approval" })).await, json!([]));
    });
}

#[test]
fn a_forwarded_call_keeps_the_limits_of_where_it_was_made() {
    in_isolation(async |scene| {
        let (risky, machine) = (scene.ask_to_run("own", "rm -rf ~/old").await, scene.machine().await);
        let args = json!({ "id": risky, "response": { "type": "approve" } });
        for (origin, from_notification) in [(Surface::Voice, false), (Surface::App, true)] {
            let question =
                Question::Invoke { action: "request.answer".into(), args: args.clone(), origin, from_notification };
            assert!(machine.ask::<Outcome>(&question).await.unwrap_err().message.contains("Open the request"));
        }
        for action in ["settings.set", "policy.set", "link.invite", "session.share", "friend.accept", "device.pair"] {
            assert!(is_turned_away(&machine.invoke(action, json!({})).await), "{action}");
        }
        machine.invoke("request.answer", args).await.unwrap();
    });
}

#[test]
fn strangers_get_a_limited_friend_request_and_nothing_else() {
    in_isolation(async |scene| {
        let notices = async || scene.own("notice.list", json!({})).await.as_array().unwrap().len();
        let insistent = scene.stranger().await;
        let news = Letter::Activity { session_key: "key".into(), label: "Spam".into(), activity: Activity::Ended };
        insistent.send("news", news).await.unwrap_err();
        insistent.send("accepted", Letter::Accepted).await.unwrap_err();
        insistent.send("unlinked", Letter::Unlinked).await.unwrap();
        insistent.ask::<Value>(&Question::Join { secret: "00".repeat(16) }).await.unwrap_err();
        assert!(
            insistent
                .invoke("inbox.get", json!("x".repeat(5000)))
                .await
                .unwrap_err()
                .message
                .contains("limit of 4 KiB")
        );
        assert_eq!((notices().await, scene.own("friend.list", json!({})).await), (0, json!([])));

        for round in ["one", "two", "three"] {
            insistent.send(round, Letter::FriendRequest).await.unwrap();
            assert_eq!(notices().await, 1);
            scene.own("friend.decline", json!({ "id": insistent.id })).await;
            insistent.send(round, Letter::FriendRequest).await.unwrap();
            assert_eq!(notices().await, 0, "a letter that came twice was read twice");
        }
        assert!(insistent.send("four", Letter::FriendRequest).await.unwrap_err().message.contains("no more for now"));
        for number in 4..=11 {
            assert_eq!(scene.stranger().await.send("request", Letter::FriendRequest).await.is_ok(), number <= 10);
        }
        assert_eq!(notices().await, 7);
    });
}

#[test]
fn another_version_agrees_on_one_or_gets_nothing_but_ours() {
    in_isolation(async |scene| {
        for (oldest, is_heard) in [(VERSIONS.newest, true), (VERSIONS.newest + 1, false)] {
            let visitor = scene.silent_stranger().await;
            let hello = json!({ "type": "hello", "versions": { "oldest": oldest, "newest": 99 }, "unknown": [1] });
            assert_eq!(visitor.ask::<Hello>(&hello).await.unwrap().versions, VERSIONS);
            let sending =
                tokio::time::timeout(std::time::Duration::from_secs(5), visitor.send("request", Letter::FriendRequest));
            assert_eq!(matches!(sending.await, Ok(Ok(()))), is_heard);
        }
    });
}
