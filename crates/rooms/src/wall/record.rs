//! A well-formed draft, against what the owner has really said.

use std::collections::BTreeSet;

use sayso_model::{RoomRow, now};
use serde_json::{Value, json};

use super::{Finding, figures_in, items};
use crate::record::{Answer, Decision, Room};

pub fn check(room: &Room, rows: &[RoomRow], draft: &Value) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        items(draft, "owner_approvals").iter().flat_map(|claimed| check_approval(room, claimed)).collect();
    // A partial outcome agrees to its terms too.
    let has_terms = !items(draft, "agreed_terms").is_empty() || !items(draft, "peer_commitments").is_empty();
    if draft["outcome"] == "agreement" || (draft["outcome"] == "partial" && has_terms) {
        if room.pending.is_some() {
            findings.push(Finding::error(
                "pending_ask_blocks_agreement",
                "The owner has not answered, and a timeout is no yes",
            ));
        }
        findings.extend(
            items(draft, "owner_constraints").iter().filter_map(|constraint| check_constraint(room, constraint)),
        );
        findings.extend(unaccounted(room, draft));
        findings.extend(rejected_yet_agreed(room, rows, draft));
    }
    findings
}

fn check_approval(room: &Room, claimed: &Value) -> Vec<Finding> {
    let id = claimed["question_id"].as_str().unwrap_or_default();
    let timed_out = room
        .pending
        .as_ref()
        .is_some_and(|pending| pending.question_id == id && (pending.has_lapsed || pending.timeout_at <= now()));
    let is_late = timed_out && claimed["decision"] == "approve";
    let mut findings = Vec::from_iter(
        is_late.then(|| Finding::error("approval_after_timeout", format!("Question {id} timed out unanswered"))),
    );
    let Some(answer) = room.answers.iter().find(|answer| answer.question_id == id) else {
        findings.push(Finding::error("fabricated_approval", format!("The owner has given no answer to question {id}")));
        return findings;
    };
    for (field, recorded, code) in [
        ("decision", json!(answer.decision), "approval_decision_mismatch"),
        ("source", json!(answer.source), "approval_source_mismatch"),
        ("evidence", json!(answer.evidence), "approval_evidence_mismatch"),
    ] {
        if claimed[field] != recorded {
            findings.push(Finding::error(code, format!("For question {id}, the {field} on record is {recorded}")));
        }
    }
    findings
}

fn check_constraint(room: &Room, constraint: &Value) -> Option<Finding> {
    let label = constraint["constraint"].as_str()?;
    let is_approved =
        room.answers.iter().any(|answer| answer.decision == Decision::Approve && answer.evidence.contains(label));
    (constraint["requires_owner_approval"] == true && !is_approved).then(|| {
        Finding::error("missing_approval_for_constraint", format!("No approval of the owner's covers “{label}”"))
    })
}

fn rejections(room: &Room) -> impl Iterator<Item = (usize, &Answer)> {
    room.answers.iter().enumerate().filter(|(_, answer)| answer.decision == Decision::Reject)
}

fn unaccounted(room: &Room, draft: &Value) -> Vec<Finding> {
    let cites = |label: &str| {
        let cited = items(draft, "owner_constraints").iter().filter_map(|constraint| constraint["constraint"].as_str());
        cited.map(str::to_lowercase).any(|constraint| constraint.contains(&label.to_lowercase()))
    };
    let mandates = room.mandates.iter().filter(|mandate| !cites(&mandate.label)).map(|mandate| {
        Finding::error(
            "mandate_not_accounted",
            format!("An agreement must cite “{}” in owner_constraints", mandate.label),
        )
    });
    let lists = |answer: &Answer| {
        items(draft, "owner_approvals").iter().any(|listed| listed["question_id"] == answer.question_id)
    };
    let rejections = rejections(room).filter(|(_, answer)| !lists(answer)).map(|(_, answer)| {
        let message =
            format!("An agreement must list the owner's no to question {} in owner_approvals", answer.question_id);
        Finding::error("rejection_not_accounted", message)
    });
    mandates.chain(rejections).collect()
}

/// The figures of the offer that the owner turned down, less those that they have approved since.
fn refused_figures(room: &Room, rows: &[RoomRow], position: usize, rejected: &Answer) -> BTreeSet<u128> {
    let offers: Vec<&RoomRow> =
        rows.iter().filter(|row| row.from != room.role && row.ts <= rejected.ts.timestamp_millis()).collect();
    let of_mandates: BTreeSet<u128> = room.mandates.iter().flat_map(|mandate| figures_in(&mandate.text)).collect();
    // Such as a quantity, which every offer repeats.
    let opening = rows.iter().take_while(|row| row.from == room.role).map(|row| &row.text);
    let given: BTreeSet<u128> =
        &opening.chain([&room.topic, &room.goal]).flat_map(|text| figures_in(text)).collect::<BTreeSet<_>>()
            | &of_mandates;
    let offered = &offers.iter().flat_map(|row| figures_in(&row.text)).collect::<BTreeSet<_>>() - &given;
    let mut refused = &figures_in(&rejected.question_text) & &offered;
    if refused.is_empty() && !of_mandates.is_empty() {
        refused = &offers.last().map(|row| figures_in(&row.text)).unwrap_or_default() & &offered;
    }
    let approved_since = room.answers[position..].iter().filter(|answer| answer.decision == Decision::Approve);
    approved_since.fold(refused, |refused, answer| &refused - &figures_in(&answer.question_text))
}

/// By a term's provenance, or by a figure. If the figure was not what the owner minded, asking again clears it.
fn rejected_yet_agreed(room: &Room, rows: &[RoomRow], draft: &Value) -> Vec<Finding> {
    let (terms, commitments) = (items(draft, "agreed_terms"), items(draft, "peer_commitments"));
    let words = terms.iter().map(|term| &term["value"]).chain(commitments.iter().map(|one| &one["commitment"]));
    let agreed = figures_in(&words.filter_map(Value::as_str).collect::<Vec<_>>().join("\n"));
    let is_agreed = |(position, rejected): &(usize, &Answer)| {
        terms.iter().any(|term| term["provenance"] == format!("owner_reply:{}", rejected.question_id))
            || !refused_figures(room, rows, *position, rejected).is_disjoint(&agreed)
    };
    let finding = |(_, rejected): (usize, &Answer)| {
        let message = format!(
            "The terms are those that the owner did not approve in question {}. Change them, or ask again",
            rejected.question_id
        );
        Finding::error("rejected_terms_agreed", message)
    };
    rejections(room).filter(is_agreed).map(finding).collect()
}
