use sayso_model::{Caller, RoomRole, now};
use serde_json::json;

use super::*;
use crate::record::{Decision, Mandate, Pending, Status};

const LABEL: &str = "within the approved budget";

fn pending(id: &str, question: &str) -> Pending {
    let asked = json!({
        "question_id": id, "question_text": question, "asked_at": now(), "timeout_at": "2099-01-01T00:00:00Z",
        "context_snapshot": { "constraint": LABEL },
    });
    serde_json::from_value(asked).unwrap()
}

fn room(decisions: &[Decision]) -> Room {
    let answer = |(index, decision): (usize, &Decision)| {
        pending(&format!("q{}", index + 1), "Pay EUR 940 for the 500?").answered(*decision)
    };
    Room {
        room_id: "t_1".into(),
        role: RoomRole::Host,
        relay: String::new(),
        topic: "500 brochures".into(),
        goal: String::new(),
        invite_url: None,
        mandates: vec![Mandate { text: "Never pay more than EUR 900 for the 500".into(), label: LABEL.into() }],
        holder: Caller::app(),
        folder: None,
        status: Status::Open,
        cursor: -1,
        woken_for: -1,
        pending: None,
        answers: decisions.iter().enumerate().map(answer).collect(),
        has_fresh_answer: false,
        untold: None,
        started_at: now(),
        last_seen_at: now(),
        problem: None,
    }
}

fn rows() -> Vec<RoomRow> {
    vec![RoomRow { id: 0, from: RoomRole::Guest, text: "500 cost EUR 940".into(), ts: 0, kind: "message".into() }]
}

fn draft(room: &Room) -> Value {
    json!({
        "outcome": "agreement",
        "agreed_terms": [{ "term": "price", "value": "EUR 940 for 500", "provenance": "peer_message:0" }],
        "peer_commitments": [{ "commitment": "Deliver in March", "provenance": "peer_message:0" }],
        "owner_constraints": [{ "constraint": LABEL, "source": "create", "requires_owner_approval": true }],
        "owner_approvals": room.answers,
        "unresolved_items": [{ "item": "Paper", "reason": "Not discussed" }],
        "next_steps": ["anything"],
        "owner_summary": "The print shop delivers the brochures at the price that you approved.",
    })
}

/// As `code @ path`.
fn found(room: &Room, changes: &[(&str, Value)]) -> Vec<String> {
    let mut draft = draft(room);
    for (pointer, value) in changes {
        *draft.pointer_mut(pointer).unwrap() = value.clone();
    }
    let spelled = |Finding { code, path, .. }| path.map_or(code.to_owned(), |path| format!("{code} @ {path}"));
    check_draft(room, &rows(), &draft).into_iter().map(spelled).collect()
}

#[test]
fn each_fault_of_shape_has_its_code_and_path() {
    let approved = room(&[Decision::Approve]);
    assert_eq!(found(&approved, &[]), [""; 0]);
    for (pointer, value, wanted) in [
        ("", json!([]), "schema_not_object"),
        ("/outcome", json!("deal"), "schema_outcome_invalid @ outcome"),
        ("/next_steps", json!(null), "schema_array_required @ next_steps"),
        ("/agreed_terms", json!("none"), "schema_array_required @ agreed_terms"),
        ("/owner_summary", json!(" "), "schema_owner_summary_required @ owner_summary"),
        ("/owner_summary", json!("😀".repeat(4001)), "schema_owner_summary_too_long @ owner_summary"),
        ("/agreed_terms/0", json!("price"), "schema_agreed_term_bad @ agreed_terms[0]"),
        ("/agreed_terms/0/term", json!(""), "schema_agreed_term_missing_term @ agreed_terms[0].term"),
        ("/agreed_terms/0/value", json!(940), "schema_agreed_term_missing_value @ agreed_terms[0].value"),
        ("/agreed_terms/0/provenance", json!(""), "schema_agreed_term_missing_provenance @ agreed_terms[0].provenance"),
        ("/peer_commitments/0", json!(null), "schema_commitment_bad @ peer_commitments[0]"),
        (
            "/peer_commitments/0/commitment",
            json!(""),
            "schema_commitment_missing_commitment @ peer_commitments[0].commitment",
        ),
        (
            "/peer_commitments/0/provenance",
            json!(null),
            "missing_provenance_commitment @ peer_commitments[0].provenance",
        ),
        ("/owner_constraints/0", json!(1), "schema_constraint_bad @ owner_constraints[0]"),
        (
            "/owner_constraints/0/constraint",
            json!(""),
            "schema_constraint_missing_constraint @ owner_constraints[0].constraint",
        ),
        ("/owner_constraints/0/source", json!("chat"), "schema_constraint_bad_source @ owner_constraints[0].source"),
        (
            "/owner_constraints/0/requires_owner_approval",
            json!("yes"),
            "schema_constraint_bad_requires_owner_approval @ owner_constraints[0].requires_owner_approval",
        ),
        ("/owner_approvals/0", json!([]), "schema_approval_bad @ owner_approvals[0]"),
        (
            "/owner_approvals/0/question_id",
            json!(""),
            "schema_approval_missing_question_id @ owner_approvals[0].question_id",
        ),
        ("/owner_approvals/0/decision", json!("yes"), "schema_approval_bad_decision @ owner_approvals[0].decision"),
        ("/owner_approvals/0/source", json!("app"), "schema_approval_bad_source @ owner_approvals[0].source"),
        ("/owner_approvals/0/ts", json!(null), "schema_approval_missing_ts @ owner_approvals[0].ts"),
        ("/owner_approvals/0/evidence", json!(null), "missing_provenance_approval @ owner_approvals[0].evidence"),
        ("/unresolved_items/0", json!("paper"), "schema_unresolved_bad @ unresolved_items[0]"),
        ("/unresolved_items/0/item", json!(""), "schema_unresolved_missing_item @ unresolved_items[0].item"),
        ("/unresolved_items/0/reason", json!(""), "schema_unresolved_missing_reason @ unresolved_items[0].reason"),
        ("/owner_summary", json!("Done"), "owner_summary_short @ owner_summary"),
        (
            "/agreed_terms/0/provenance",
            json!("assumption"),
            "agreed_term_provenance_assumption @ agreed_terms[0].provenance",
        ),
        ("/next_steps/0", json!("See /home/kim/notes"), "sensitive_leak @ next_steps[0]"),
    ] {
        assert_eq!(found(&approved, &[(pointer, value)]), [wanted]);
    }
    let partial = [
        ("/outcome", json!("partial")),
        ("/unresolved_items", json!([])),
        ("/owner_approvals/0/decision", json!("reject")),
    ];
    assert_eq!(found(&approved, &partial), ["outcome_partial_requires_unresolved @ unresolved_items"]);
}

#[test]
fn a_draft_cannot_claim_what_the_owner_did_not_say() {
    let approved = room(&[Decision::Approve]);
    for (field, value, wanted) in [
        ("question_id", "q9", "fabricated_approval"),
        ("decision", "reject", "approval_decision_mismatch"),
        ("source", "owner_url", "approval_source_mismatch"),
        ("evidence", "", "approval_evidence_mismatch"),
    ] {
        let changes = [(&*format!("/owner_approvals/0/{field}"), json!(value)), ("/outcome", json!("no_agreement"))];
        assert_eq!(found(&approved, &changes), [wanted]);
    }
    assert_eq!(found(&approved, &[("/owner_approvals/0/ts", json!("later"))]), [""; 0]);
    assert_eq!(found(&room(&[]), &[]), ["missing_approval_for_constraint"]);

    let lapsed = Room { pending: Some(Pending { has_lapsed: true, ..pending("q1", "Pay?") }), ..room(&[]) };
    assert_eq!(
        found(&lapsed, &[("/owner_approvals", json!(approved.answers))]),
        [
            "approval_after_timeout",
            "fabricated_approval",
            "pending_ask_blocks_agreement",
            "missing_approval_for_constraint"
        ]
    );
    assert_eq!(found(&lapsed, &[("/outcome", json!("no_agreement"))]), [""; 0]);
    assert_eq!(found(&lapsed, &[("/outcome", json!("partial"))])[0], "pending_ask_blocks_agreement");
}

#[test]
fn an_agreement_accounts_for_every_mandate_and_every_rejection() {
    let rejected = room(&[Decision::Reject]);
    let silent = [("/owner_constraints", json!([])), ("/owner_approvals", json!([]))];
    assert_eq!(
        found(&rejected, &silent),
        ["mandate_not_accounted", "rejection_not_accounted", "rejected_terms_agreed"]
    );

    let waved_through = ("/owner_constraints/0/requires_owner_approval", json!(false));
    let cheaper = ("/agreed_terms/0/value", json!("EUR 880 for 500"));
    assert_eq!(found(&rejected, std::slice::from_ref(&waved_through)), ["rejected_terms_agreed"]);
    assert_eq!(
        found(&rejected, &[("/outcome", json!("partial"))]),
        ["missing_approval_for_constraint", "rejected_terms_agreed"]
    );
    let price_alone = [waved_through.clone(), ("/agreed_terms/0/value", json!("EUR 940"))];
    assert_eq!(found(&rejected, &price_alone), ["rejected_terms_agreed"]);
    let vague = Room { answers: vec![pending("q1", "Take their offer?").answered(Decision::Reject)], ..room(&[]) };
    assert_eq!(found(&vague, &price_alone), ["rejected_terms_agreed"]);
    assert_eq!(found(&rejected, &[waved_through.clone(), cheaper.clone()]), [""; 0]);
    let citing_the_no = ("/agreed_terms/0/provenance", json!("owner_reply:q1"));
    assert_eq!(found(&rejected, &[waved_through, cheaper, citing_the_no]), ["rejected_terms_agreed"]);
    assert_eq!(found(&room(&[Decision::Reject, Decision::Approve]), &[]), [""; 0]);
}

#[test]
fn a_mandate_is_never_quoted_and_its_figure_is_warned_of_until_it_is_known() {
    let room = room(&[Decision::Approve]);
    let codes = |text| check_text(&room, &rows(), text).iter().map(|finding| finding.code).collect::<Vec<_>>();
    assert_eq!(codes("My owner says: never pay  more than EUR 900 for the 500."), ["mandate_disclosed"]);
    assert_eq!([codes("We can do 900.00"), codes("€0.9k")], [["private_figure"]; 2]);
    assert_eq!(codes("500 for 9000, or 90"), [""; 0]);
    assert_eq!(codes(" \n"), ["send_text_empty"]);
    assert_eq!(found(&room, &[("/next_steps/0", json!({ "cap": 900 }))]), ["private_figure @ next_steps[0].cap"]);
    let tucked_away = ("/agreed_terms/0/provenance", json!("owner_context: Never pay more than EUR 900 for the 500"));
    assert_eq!(found(&room, &[tucked_away]), ["mandate_disclosed @ agreed_terms[0].provenance"]);
    assert_eq!(figures_in("1,200 1.200,00 1'200 1.2k"), [120_000].into());

    let warned = check_text(&room, &rows(), "900");
    assert!(ensure_sendable(&warned, false).is_err() && ensure_sendable(&warned, true).is_ok());
}

#[test]
fn a_draft_is_sent_compact_with_sorted_keys() {
    assert_eq!(canonical(&json!({ "b": [{ "z": 1, "a": "é" }], "a": null })), r#"{"a":null,"b":[{"a":"é","z":1}]}"#);
}
