//! What a friend is not shown of a shared session.
//!
//! Invariant: every reply to a friend passes here. It goes by the reply's shape, since an action has several names.

use std::{
    collections::BTreeMap,
    path::{Component, Path},
};

use sayso_model::{
    Error, FileChange, NO_GRANTS_FOR_FRIENDS, Outcome, Request, Result, Risk, Session, ShareLevel, Subject,
    redaction::{redact, redact_json},
};
use serde::Deserialize;
use serde_json::{Value, json};

type Shares = BTreeMap<String, ShareLevel>;

pub fn for_friend(outcome: Result<Outcome>, shares: &Shares) -> Result<Outcome> {
    match outcome {
        Ok(Outcome::Executed { mut result }) => {
            match &mut result {
                Value::Array(all) => all.iter_mut().for_each(|one| narrow(one, shares)),
                one => narrow(one, shares),
            }
            drop_other_keys(&mut result);
            Ok(Outcome::Executed { result: redact_json(&result).value })
        }
        Err(error) => Err(Error::new(error.code, redact(&error.message).value)),
        other => other,
    }
}

fn narrow(value: &mut Value, shares: &Shares) {
    if let Ok(request) = Request::deserialize(&*value) {
        let history = value["history"].take();
        *value = json!(narrow_request(request, shares));
        if history.is_array() {
            value["history"] = history;
        }
    } else if let Ok(session) = Session::deserialize(&*value) {
        *value = json!(Session { transcript_path: None, process: None, environment: BTreeMap::new(), ..session });
    }
}

fn narrow_request(mut request: Request, shares: &Shares) -> Request {
    let level = request.row.session_key.as_ref().and_then(|key| shares.get(key)).unwrap_or(&ShareLevel::View);
    let mut choices = std::mem::take(&mut request.body.choices);
    choices.retain(|choice| {
        request.kept_from_friend(*level).is_none() && request.choice_kept_from_friend(choice).is_none()
    });
    let body = &mut request.body;
    (body.choices, body.grant_offers, body.no_grant_because) =
        (choices, Vec::new(), Some(NO_GRANTS_FOR_FRIENDS.into()));
    (body.repository, body.allowed_before, body.reply_to, body.repeat_key) = (None, None, None, None);
    (body.input, body.brief) = (if body.brief.is_some() { Value::Null } else { body.input.take() }, None);
    // It is made from the whole command, secret and all.
    request.row.signature = None;
    if matches!(&body.subject, Subject::Command { command, .. } if redact(command).value != *command) {
        // They count characters that are gone, and may quote a secret without the name that gives it away.
        body.reasons.iter_mut().for_each(|reason| (reason.span, reason.detail) = (None, None));
        request.row.summary_focus = 0;
    }
    // Sayso has read these files itself, and the agent may never be allowed to.
    let folder = request.row.cwd.as_deref().filter(|_| request.row.risk != Some(Risk::High));
    for file in body.preview.iter_mut().flat_map(|preview| &mut preview.files) {
        if folder.is_some_and(|folder| is_inside(folder, &file.path)) { mask_diff(file) } else { withhold(file) }
    }
    request
}

fn is_inside(folder: &str, path: &str) -> bool {
    let path = Path::new(folder).join(path);
    path.starts_with(folder) && path.components().all(|part| part != Component::ParentDir)
}

fn withhold(file: &mut FileChange) {
    (file.hunks, file.note) = (Vec::new(), Some("Only the session's owner sees this change".to_owned()));
}

/// A secret can span the parts of a line, and a private key spans lines.
fn mask_diff(file: &mut FileChange) {
    let lines: Vec<String> = file.hunks.iter().flatten().map(|line| line.parts.concat()).collect();
    let whole = lines.join("\n");
    let masked = redact(&whole).value;
    if masked.split('\n').count() != lines.len().max(1) {
        withhold(file);
    } else if masked != whole {
        file.hunks
            .iter_mut()
            .flatten()
            .zip(masked.split('\n'))
            .for_each(|(line, text)| line.parts = vec![text.to_owned()]);
    }
}

/// History names the owner's machines and other friends by their keys. A friend gets only their start.
fn drop_other_keys(value: &mut Value) {
    match value {
        Value::Array(all) => all.iter_mut().for_each(drop_other_keys),
        Value::Object(fields) => {
            if let Some(Value::String(id)) = fields.get_mut("peer").and_then(|peer| peer.get_mut("id")) {
                *id = sayso_model::text::short_id(id).to_owned();
            }
            fields.values_mut().for_each(drop_other_keys);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(before: &str, after: &str) -> FileChange {
        let mut file = FileChange::between(".env", Some(before), Some(after));
        mask_diff(&mut file);
        file
    }

    #[test]
    fn a_secret_is_masked_though_the_diff_has_cut_it_from_its_name() {
        let file = masked("port = 1\npassword = hunter2\n", "port = 1\npassword = hunter3\n");
        let lines: Vec<String> = file.hunks.iter().flatten().map(|line| line.parts.concat()).collect();
        assert_eq!(lines, ["port = 1", "password = [REDACTED]", "password = [REDACTED]"]);
    }

    #[test]
    fn a_diff_with_a_private_key_is_left_out() {
        let file = masked("", "-----BEGIN PRIVATE KEY-----\nAAAA\nBBBB\n-----END PRIVATE KEY-----\n");
        assert!(file.hunks.is_empty() && file.note.is_some());
    }
}
