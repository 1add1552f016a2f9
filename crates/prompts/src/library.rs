//! How every change in this feature passes the gate: it is planned, the plan is shown, and that plan is carried out.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, ErrorCode, Policy, Result, Surface};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;
use ts_rs::TS;

use crate::{
    Places,
    plan::{LibraryResult, Plan},
};

pub const AREA: &str = "Prompts and skills";

/// The input of an action that changes something.
pub trait Proposal: DeserializeOwned + JsonSchema + TS + Send + 'static {
    /// Whether the plan can hold a file that is the user's.
    const WRITES_FILES: bool = false;

    /// The fingerprint of the preview that the caller has shown.
    fn shown(&self) -> Option<&str>;

    /// Changes nothing, and fails where the change would.
    fn plan(self, call: &Call, places: &Places) -> impl Future<Output = Result<Plan>> + Send;
}

/// The actions that share a `Library` take turns.
#[derive(Clone)]
pub struct Library {
    pub places: Places,
    turn: Arc<Mutex<()>>,
}

impl Library {
    pub fn new(places: Places) -> Self {
        Self { places, turn: Arc::default() }
    }

    /// Completes the declaration of a change. Agents may propose it.
    pub fn change<I: Proposal>(&self, spec: ActionSpec<I>) -> Action {
        spec.for_agents(Policy::Ask)
            .preview(
                self.bind(|library, call, input: I| async move { input.plan(&call, &library.places).await?.preview() }),
            )
            .asks_when(self.bind(Self::needs_showing))
            .run(self.bind(Self::carry_out))
    }

    /// Hands the library to a step of an action.
    pub fn bind<I, F>(&self, step: fn(Self, Call, I) -> F) -> impl Fn(Call, I) -> F + use<I, F> {
        let library = self.clone();
        move |call, input| step(library.clone(), call, input)
    }

    async fn needs_showing<I: Proposal>(self, call: Call, input: I) -> Result<Option<String>> {
        if !I::WRITES_FILES || was_shown(&call, &input) {
            return Ok(None);
        }
        Ok(input
            .plan(&call, &self.places)
            .await?
            .users_file()
            .map(|path| format!("It would replace {}, which was written or changed outside Sayso.", path.display())))
    }

    async fn carry_out<I: Proposal>(self, call: Call, input: I) -> Result<LibraryResult> {
        let _turn = self.turn.lock().await;
        let (shown, was_shown) = (input.shown().map(str::to_owned), was_shown(&call, &input));
        let plan = input.plan(&call, &self.places).await?;
        call.ensure_as_previewed(&plan.preview()?, shown.as_deref())?;
        if let Some(path) = plan.users_file().filter(|_| !was_shown) {
            let message = format!("{} changed a moment ago, so nothing was done. Try again.", path.display());
            return Err(Error::new(ErrorCode::Changed, message));
        }
        plan.carry_out(&call).await
    }
}

/// An agent can read a fingerprint off its own proposal, so from an agent it proves nothing.
fn was_shown(call: &Call, input: &impl Proposal) -> bool {
    let at_a_screen = matches!(call.caller.surface, Surface::App | Surface::Cli);
    call.approved_preview().is_some() || (at_a_screen && input.shown().is_some())
}

/// Runs file work off the threads that answer hooks.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::failed(format!("File work stopped: {error}")))?
}
