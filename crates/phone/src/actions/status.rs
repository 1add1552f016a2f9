use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Result, is_loopback};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::AREA;
use crate::Phone;

pub(super) fn action(phone: &Arc<Phone>) -> Action {
    let spec = ActionSpec::reads("phone.status", "Read the phone app's state")
        .about(AREA, "Where the phone app is served, or why it is not, and how ntfy is doing.")
        .only_at_the_desk();
    spec.run_with(phone, status)
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "PhoneStatus")]
pub struct Status {
    /// The address and port that are open.
    pub listening: Option<String>,
    /// What a phone opens.
    pub url: Option<String>,
    /// No other device can open that.
    pub is_local: bool,
    /// Why it is switched on and not served.
    pub problem: Option<String>,
    /// Why the last push to ntfy failed.
    pub ntfy_problem: Option<String>,
    /// A token is kept for the present ntfy server.
    pub has_ntfy_token: bool,
}

async fn status(phone: Arc<Phone>, call: Call, _: NoInput) -> Result<Status> {
    let (site, problem) = match phone.service.serving().await {
        Ok(site) => (site, None),
        Err(error) => (None, Some(error.message)),
    };
    let ntfy = call.settings().ntfy_url;
    Ok(Status {
        listening: site.as_ref().map(|site| site.address.to_string()),
        url: site.as_ref().map(|site| site.url.to_string()),
        is_local: site.is_some_and(|site| is_loopback(&site.url)),
        problem,
        ntfy_problem: ntfy.as_ref().and_then(|_| phone.post.problem(None)),
        has_ntfy_token: ntfy.is_some_and(|topic| phone.post.ntfy_token.is_set(&topic)),
    })
}
