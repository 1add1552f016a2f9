//! Setting the judge up. None of these can be queued, since a queued call's arguments are stored.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Error, ErrorCode, Result, Risk, SecretStore, Surface, Topic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use ts_rs::TS;

use crate::{KEY_NAME, ModelJudge, endpoint::Endpoint};

const AREA: &str = "Settings";
const EXAMPLE: &str = "wc -l README.md";
/// The window has a button for this.
const OFFER: &str = "To keep secrets in a file that only you can read, run `sayso config set secrets.store file`";

pub fn actions(judge: &Arc<ModelJudge>) -> Vec<Action> {
    vec![
        declare(
            ActionSpec::reads("judge.status", "Read the judge's set-up")
                .about(AREA, "Where the judge is, and whether a key is set. It never gives the key."),
            judge,
            |judge, call, _: NoInput| async move { status(&judge, &call) },
        ),
        declare(
            ActionSpec::writes("judge.key.set", "Set the judge's key")
                .about(AREA, "Keeps a key for the judge's present address. It is sent to no other."),
            judge,
            set_key,
        ),
        declare(
            ActionSpec::writes("judge.key.clear", "Remove the judge's key").about(AREA, "Deletes the judge's key."),
            judge,
            clear_key,
        ),
        declare(
            ActionSpec::writes("judge.test", "Test the judge")
                .about(AREA, "Asks the judge to rate a harmless example. Nothing is run.")
                .unrecorded(),
            judge,
            test,
        ),
    ]
}

fn declare<I, O, F>(spec: ActionSpec<I>, judge: &Arc<ModelJudge>, run: fn(Arc<ModelJudge>, Call, I) -> F) -> Action
where
    I: DeserializeOwned + JsonSchema + TS + Send + 'static,
    O: Serialize + TS + 'static,
    F: Future<Output = Result<O>> + Send + 'static,
{
    spec.only_at_the_desk().reserved_for_people().never_asks().run_with(judge, run)
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "JudgeStatus")]
pub struct Status {
    /// The scheme, host and port that calls go to.
    pub origin: Option<String>,
    /// Why there is no origin.
    pub problem: Option<String>,
    /// The origin is this computer.
    pub local: bool,
    pub key: Option<KeyInfo>,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "JudgeKey")]
pub struct KeyInfo {
    /// The only origin that it is sent to.
    pub origin: String,
    pub store: SecretStore,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "JudgeTrial")]
pub struct Trial {
    pub example: String,
    pub risk: Risk,
    pub reason: String,
    pub millis: u32,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct NewKey {
    key: String,
}

fn status(judge: &ModelJudge, call: &Call) -> Result<Status> {
    let endpoint = Endpoint::of(&call.settings());
    Ok(Status {
        origin: endpoint.as_ref().ok().map(Endpoint::origin),
        local: endpoint.as_ref().is_ok_and(Endpoint::is_loopback),
        problem: endpoint.err().map(|error| error.message),
        key: judge.secrets.describe(KEY_NAME)?.map(|kept| KeyInfo { origin: kept.audience, store: kept.store }),
    })
}

async fn set_key(judge: Arc<ModelJudge>, call: Call, input: NewKey) -> Result<Status> {
    let key = sayso_secrets::tidy_key(&input.key)?;
    let settings = call.settings();
    let endpoint = Endpoint::of(&settings)?;
    endpoint.ensure_fit_for_a_key()?;
    let kept = judge.secrets.set(settings.secret_store, KEY_NAME, &endpoint.origin(), key).await;
    kept.map_err(|error| match (error.code, call.caller.surface) {
        (ErrorCode::Unavailable, Surface::Cli) => Error::unavailable(format!("{error}. {OFFER}")),
        _ => error,
    })?;
    call.publish(Topic::Settings);
    status(&judge, &call)
}

async fn clear_key(judge: Arc<ModelJudge>, call: Call, _: NoInput) -> Result<Status> {
    let cleared = judge.secrets.clear(KEY_NAME).await;
    call.publish(Topic::Settings);
    cleared.and_then(|()| status(&judge, &call))
}

async fn test(judge: Arc<ModelJudge>, call: Call, _: NoInput) -> Result<Trial> {
    let (settings, began) = (call.settings(), Instant::now());
    let seconds = settings.judge_timeout_secs.get();
    let example =
        json!({ "tool": "Bash", "input": { "command": EXAMPLE }, "folder": "/project", "project": "/project" });
    let asking = tokio::time::timeout(Duration::from_secs(seconds.into()), judge.ask(&settings, &example));
    let opinion = asking.await.map_err(|_| Error::unavailable(format!("It did not answer within {seconds} s")))??;
    let millis = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
    Ok(Trial { example: EXAMPLE.to_owned(), risk: opinion.risk, reason: opinion.reason, millis })
}
