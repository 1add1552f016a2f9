//! The shape of a draft. All that is wrong with it is reported together.

use sayso_model::RoomRow;
use serde_json::Value;

use super::{Finding, LONGEST_TEXT, items};
use crate::record::SOURCES;

enum Rule {
    Words,
    /// It may be empty.
    Text,
    Boolean,
    OneOf(&'static [&'static str]),
}

/// With the code for an item that is no object, and each field with its code.
type List = (&'static str, &'static str, &'static [(&'static str, Rule, &'static str)]);

const LISTS: [List; 5] = [
    (
        "agreed_terms",
        "schema_agreed_term_bad",
        &[
            ("term", Rule::Words, "schema_agreed_term_missing_term"),
            ("value", Rule::Text, "schema_agreed_term_missing_value"),
            ("provenance", Rule::Words, "schema_agreed_term_missing_provenance"),
        ],
    ),
    (
        "peer_commitments",
        "schema_commitment_bad",
        &[
            ("commitment", Rule::Words, "schema_commitment_missing_commitment"),
            ("provenance", Rule::Words, "missing_provenance_commitment"),
        ],
    ),
    (
        "owner_constraints",
        "schema_constraint_bad",
        &[
            ("constraint", Rule::Words, "schema_constraint_missing_constraint"),
            ("source", Rule::OneOf(&["create", "join"]), "schema_constraint_bad_source"),
            ("requires_owner_approval", Rule::Boolean, "schema_constraint_bad_requires_owner_approval"),
        ],
    ),
    (
        "owner_approvals",
        "schema_approval_bad",
        &[
            ("question_id", Rule::Words, "schema_approval_missing_question_id"),
            ("decision", Rule::OneOf(&["approve", "reject"]), "schema_approval_bad_decision"),
            ("source", Rule::OneOf(&SOURCES), "schema_approval_bad_source"),
            ("ts", Rule::Words, "schema_approval_missing_ts"),
            ("evidence", Rule::Text, "missing_provenance_approval"),
        ],
    ),
    (
        "unresolved_items",
        "schema_unresolved_bad",
        &[
            ("item", Rule::Words, "schema_unresolved_missing_item"),
            ("reason", Rule::Words, "schema_unresolved_missing_reason"),
        ],
    ),
];

impl Rule {
    /// What the value should be, if it is not.
    fn wanted_of(&self, value: &Value) -> Option<String> {
        let (holds, wanted) = match self {
            Self::Words => {
                (value.as_str().is_some_and(|text| !text.trim().is_empty()), "text that is not empty".to_owned())
            }
            Self::Text => (value.is_string(), "text".to_owned()),
            Self::Boolean => (value.is_boolean(), "true or false".to_owned()),
            Self::OneOf(words) => (words.iter().any(|word| value == word), words.join(" or ")),
        };
        (!holds).then(|| format!("It must be {wanted}"))
    }
}

pub fn check(draft: &Value) -> Vec<Finding> {
    if !draft.is_object() {
        return vec![Finding::error("schema_not_object", "The draft must be a JSON object")];
    }
    let mut findings = Vec::new();
    let mut require = |rule: &Rule, value: &Value, code, path: String| {
        findings.extend(rule.wanted_of(value).map(|message| Finding::error(code, message).at(path)));
    };
    require(
        &Rule::OneOf(&["agreement", "no_agreement", "partial"]),
        &draft["outcome"],
        "schema_outcome_invalid",
        "outcome".into(),
    );
    require(&Rule::Words, &draft["owner_summary"], "schema_owner_summary_required", "owner_summary".into());
    for (list, _, fields) in &LISTS {
        for (index, item) in items(draft, list).iter().enumerate().filter(|(_, item)| item.is_object()) {
            for (field, rule, code) in *fields {
                require(rule, &item[field], code, format!("{list}[{index}].{field}"));
            }
        }
    }
    for (list, code, _) in &LISTS {
        let misshapen = items(draft, list).iter().enumerate().filter(|(_, item)| !item.is_object());
        findings.extend(
            misshapen.map(|(index, _)| Finding::error(code, "It must be an object").at(format!("{list}[{index}]"))),
        );
    }
    let missing = LISTS.iter().map(|(list, ..)| *list).chain(["next_steps"]).filter(|list| !draft[list].is_array());
    findings.extend(
        missing.map(|list| Finding::error("schema_array_required", "It must be an array, if an empty one").at(list)),
    );
    if draft["owner_summary"].as_str().is_some_and(|summary| RoomRow::length_of(summary) > LONGEST_TEXT) {
        let message = format!("It is over the limit of {LONGEST_TEXT} characters");
        findings.push(Finding::error("schema_owner_summary_too_long", message).at("owner_summary"));
    }
    if draft["outcome"] == "partial" && items(draft, "unresolved_items").is_empty() {
        let finding =
            Finding::error("outcome_partial_requires_unresolved", "A partial outcome must say what is unresolved");
        findings.push(finding.at("unresolved_items"));
    }
    findings
}
