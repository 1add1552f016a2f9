use sayso_model::{Caller, ErrorCode, State, Topic};
use serde_json::{Value, json};

use crate::bench::{Bench, agent, changed_lines};

async fn with_notes() -> Bench {
    let bench = Bench::start().await;
    bench
        .run("prompt.create", json!({ "name": "Release notes", "description": "For a tag", "body": "Under 500 words" }))
        .await;
    bench
}

async fn notes(bench: &Bench) -> (Value, Value) {
    let prompt = bench.run("prompt.get", json!({ "name": "release  NOTES " })).await;
    (prompt["version"].clone(), prompt["body"].clone())
}

fn edit(body: &str) -> Value {
    json!({ "name": "Release notes", "body": body })
}

#[tokio::test]
async fn an_agent_reads_at_once_and_its_update_waits_with_a_diff() {
    let bench = with_notes().await;
    let listed: Value = bench.inbox.call(&agent(), "prompt_list", json!({})).await.unwrap();
    assert_eq!((&listed[0]["name"], &listed[0]["description"]), (&json!("Release notes"), &json!("For a tag")));

    let request = bench.propose(&agent(), "prompt.update", edit("Under 300 words")).await;
    assert_eq!(changed_lines(request.body.preview.as_ref().unwrap()), ["-Under 500 words", "+Under 300 words"]);
    assert_eq!(notes(&bench).await, (json!(1), json!("Under 500 words")));

    assert_eq!(bench.approve(&request).await.result.unwrap()["version"], 2);
    assert_eq!(notes(&bench).await, (json!(2), json!("Under 300 words")));
    let history = bench.run("prompt.history", json!({ "name": "Release notes" })).await;
    assert_eq!(history["versions"][0]["author"], "Draftboard");
}

#[tokio::test]
async fn an_approval_fails_if_the_prompt_was_edited_meanwhile() {
    let bench = with_notes().await;
    let updating = bench.propose(&agent(), "prompt.update", edit("The agent's")).await;
    let deleting = bench.propose(&agent(), "prompt.delete", json!({ "name": "Release notes" })).await;
    bench.run("prompt.update", edit("Mine")).await;

    for request in [updating, deleting] {
        let settled = bench.approve(&request).await;
        assert_eq!((settled.row.state, settled.error().unwrap().code), (State::Failed, ErrorCode::Changed));
    }
    assert_eq!(notes(&bench).await, (json!(2), json!("Mine")));
}

#[tokio::test]
async fn of_two_edits_of_one_version_only_one_is_saved() {
    let bench = with_notes().await;
    let app = Caller::app();
    let save = |body| {
        bench.inbox.invoke(&app, "prompt.update", json!({ "name": "Release notes", "body": body, "base_version": 1 }))
    };
    let (first, second) = tokio::join!(save("First"), save("Second"));
    assert_eq!(first.and(second).unwrap_err().code, ErrorCode::Changed);
    assert_eq!(notes(&bench).await.0, 2);
}

#[tokio::test]
async fn restoring_adds_a_version_and_saving_the_same_text_adds_none() {
    let bench = with_notes().await;
    bench.run("prompt.update", edit("Shorter")).await;
    bench.run("prompt.update", edit("Shorter")).await;
    bench.run("prompt.restore", json!({ "name": "Release notes", "version": 1 })).await;
    assert_eq!(notes(&bench).await, (json!(3), json!("Under 500 words")));
    assert_eq!(bench.run("prompt.get", json!({ "name": "Release notes", "version": 2 })).await["body"], "Shorter");
}

#[tokio::test]
async fn a_deleted_prompt_is_hidden_from_agents_until_it_is_restored() {
    let bench = with_notes().await;
    bench.run("prompt.delete", json!({ "name": "Release notes" })).await;
    assert_eq!(
        bench.inbox.call::<Value>(&agent(), "prompt.list", json!({ "deleted": true })).await.unwrap(),
        json!([])
    );
    let by_version = json!({ "name": "Release notes", "version": 1 });
    assert_eq!(bench.fails(&agent(), "prompt.get", by_version).await.code, ErrorCode::NotFound);

    bench.run("prompt.restore", json!({ "name": "Release notes" })).await;
    assert_eq!(notes(&bench).await, (json!(1), json!("Under 500 words")));
}

#[tokio::test]
async fn reusing_a_deleted_name_keeps_the_old_text_and_erasing_does_not() {
    let bench = with_notes().await;
    let (named, forever) = (json!({ "name": "Release notes" }), json!({ "name": "Release notes", "forever": true }));
    assert!(bench.fails(&Caller::app(), "prompt.delete", forever.clone()).await.message.contains("first"));
    bench.run("prompt.delete", named.clone()).await;
    assert_eq!(bench.run("prompt.create", edit("Afresh")).await["version"], 2);

    bench.run("prompt.delete", named).await;
    bench.run("prompt.delete", forever).await;
    assert_eq!(bench.run("prompt.create", edit("Afresh")).await["version"], 1);
}

#[tokio::test]
async fn a_rename_keeps_the_versions_and_search_looks_in_the_text() {
    let bench = with_notes().await;
    bench.run("prompt.create", json!({ "name": "Other", "body": "Else" })).await;
    bench.run("prompt.update", json!({ "name": "Release notes", "new_name": "Changelog" })).await;
    let found = bench.run("prompt.list", json!({ "search": "500 WORDS" })).await;
    assert_eq!(
        (found.as_array().unwrap().len(), &found[0]["name"], &found[0]["version"]),
        (1, &json!("Changelog"), &json!(2))
    );
    let taken = bench.fails(&Caller::app(), "prompt.update", json!({ "name": "Other", "new_name": "changelog" })).await;
    assert!(taken.message.contains("Another prompt"));
}

#[tokio::test]
async fn bad_input_is_refused_before_anyone_is_asked() {
    let bench = with_notes().await;
    let cases = [
        (json!({ "name": "RELEASE notes", "body": "x" }), "already"),
        (json!({ "name": " ", "body": "x" }), "needs a name"),
        (json!({ "name": "a\u{202E}b", "body": "x" }), "invisible"),
        (json!({ "name": "a", "body": "\n" }), "needs some text"),
        (json!({ "name": "a", "body": "x".repeat(300_000) }), "256 KiB"),
    ];
    for (args, cause) in cases {
        assert!(bench.fails(&agent(), "prompt.create", args).await.message.contains(cause), "{cause}");
    }
}

#[tokio::test]
async fn subscribers_hear_of_a_change() {
    let bench = with_notes().await;
    let mut changes = bench.inbox.subscribe(&Caller::app());
    bench.run("prompt.update", edit("New")).await;
    assert_eq!(changes.next().await.topic, Topic::Prompts);
}
