//! An action is declared once, as an [`ActionSpec`]. The gate, the CLI, the MCP tools, the settings matrix, the
//! reference page and the window's types all come from that declaration.

use std::{collections::BTreeMap, pin::Pin, sync::Arc};

use sayso_model::{Effect, Error, Policy, Preview, Result, ShareLevel, Surface, typescript::Declarations};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use ts_rs::TS;

use crate::{Call, Target};

type Pending<T> = Pin<Box<dyn Future<Output = Result<T>> + Send>>;
type Step<T> = Box<dyn Fn(Call, &Value) -> Pending<T> + Send + Sync>;
type Summary = Box<dyn Fn(&Value) -> Result<String> + Send + Sync>;

/// The input of an action that takes none.
#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct NoInput {}

/// A declaration in progress. [`ActionSpec::run`] completes it.
pub struct ActionSpec<I> {
    facts: Facts,
    summary: Option<fn(&I) -> String>,
    preview: Option<Step<Preview>>,
    asks_when: Option<Step<Option<String>>>,
}

pub(crate) struct Facts {
    pub id: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub area: &'static str,
    pub effect: Effect,
    pub aliases: Vec<&'static str>,
    /// The surfaces that offer it.
    pub defaults: BTreeMap<Surface, Policy>,
    pub can_ask: bool,
    pub always_in_app: bool,
    pub reserved_for_people: bool,
    pub recorded: bool,
    pub internal: bool,
    pub gives_access: bool,
    pub forwarded_for: Option<Target>,
    pub shared_from: Option<ShareLevel>,
}

pub struct Action {
    pub(crate) facts: Facts,
    pub(crate) input_schema: fn() -> Value,
    pub(crate) typescript: fn(&mut Declarations) -> (String, String),
    /// Also validates the arguments.
    pub(crate) summary: Summary,
    pub(crate) preview: Option<Step<Preview>>,
    pub(crate) asks_when: Option<Step<Option<String>>>,
    pub(crate) execute: Step<Value>,
}

impl<I: DeserializeOwned + JsonSchema + TS + Send + 'static> ActionSpec<I> {
    /// Allowed to people on every surface, and always in the app. Not offered to agents unless said.
    pub fn reads(id: &'static str, title: &'static str) -> Self {
        Self::new(id, title, Effect::Reads, Policy::Allow).always_in_app().unrecorded()
    }

    /// Allowed in the app and the CLI; asks by voice and from afar. Not offered to agents unless said.
    pub fn writes(id: &'static str, title: &'static str) -> Self {
        Self::new(id, title, Effect::Writes, Policy::Ask)
    }

    /// As [`Self::writes`], and its approval requests are high risk.
    pub fn destroys(id: &'static str, title: &'static str) -> Self {
        Self::new(id, title, Effect::Destroys, Policy::Ask)
    }

    fn new(id: &'static str, title: &'static str, effect: Effect, elsewhere: Policy) -> Self {
        use Surface::{App, Cli, Remote, Voice};
        let facts = Facts {
            id,
            title,
            description: "",
            area: "",
            effect,
            aliases: Vec::new(),
            defaults: [(App, Policy::Allow), (Cli, Policy::Allow), (Voice, elsewhere), (Remote, elsewhere)].into(),
            can_ask: true,
            always_in_app: false,
            reserved_for_people: false,
            recorded: true,
            internal: false,
            gives_access: false,
            forwarded_for: None,
            shared_from: None,
        };
        Self { facts, summary: None, preview: None, asks_when: None }
    }

    /// Its group in Settings → Actions, and what it does, for people and for models.
    pub fn about(mut self, area: &'static str, description: &'static str) -> Self {
        (self.facts.area, self.facts.description) = (area, description);
        self
    }

    /// The id with underscores for dots is always an alias.
    pub fn alias(mut self, alias: &'static str) -> Self {
        self.facts.aliases.push(alias);
        self
    }

    pub fn on(mut self, surfaces: &[Surface], default: Policy) -> Self {
        self.facts.defaults.extend(surfaces.iter().map(|surface| (*surface, default)));
        self
    }

    pub fn for_agents(self, default: Policy) -> Self {
        self.on(&[Surface::SessionAgent, Surface::Mcp], default)
    }

    pub fn only_on(mut self, surfaces: &[Surface]) -> Self {
        self.facts.defaults.retain(|surface, _| surfaces.contains(surface));
        self
    }

    /// Offered in the app and the CLI, and neither by voice nor from afar.
    pub fn only_at_the_desk(self) -> Self {
        self.only_on(&[Surface::App, Surface::Cli])
    }

    /// It answers, grants or configures. No agent can ever call it, and the person hears of each attempt.
    pub fn reserved_for_people(mut self) -> Self {
        self.facts.reserved_for_people = true;
        self
    }

    /// It lets someone else in. It is done at this computer, an agent can at most propose it, and that is high risk.
    pub fn gives_access(mut self) -> Self {
        self.facts.gives_access = true;
        self.only_at_the_desk().for_agents(Policy::Ask)
    }

    /// If its arguments name a linked inbox's request, session or notice, that inbox carries it out.
    pub fn forwarded_for(mut self, target: Target) -> Self {
        self.facts.forwarded_for = Some(target);
        self
    }

    /// A friend can call it from this level on, and can call no action without one. It must keep to the caller's scope.
    pub fn shared_from(mut self, level: ShareLevel) -> Self {
        self.facts.shared_from = Some(level);
        self
    }

    /// Asking first would make no sense, so it is allowed or off.
    pub fn never_asks(mut self) -> Self {
        self.facts.can_ask = false;
        self.facts.defaults.values_mut().for_each(|default| {
            *default = if *default == Policy::Ask { Policy::Allow } else { *default };
        });
        self
    }

    /// Without it the person could be locked out, so no policy restricts it in the app.
    pub fn always_in_app(mut self) -> Self {
        self.facts.always_in_app = true;
        self
    }

    /// It keeps its own record, or is too slight for History.
    pub fn unrecorded(mut self) -> Self {
        self.facts.recorded = false;
        self
    }

    /// Sayso's programs call it to do their own work. It has no policy to set, and is no MCP tool.
    pub fn internal(mut self) -> Self {
        self.facts.internal = true;
        self.never_asks().unrecorded()
    }

    /// One line for the inbox and History. The title serves if this is not given.
    pub fn summary(mut self, summary: fn(&I) -> String) -> Self {
        self.summary = Some(summary);
        self
    }

    /// What would change. It must itself change nothing, and should fail where the action would.
    pub fn preview<F>(mut self, preview: impl Fn(Call, I) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Preview>> + Send + 'static,
    {
        self.preview = Some(step(preview));
        self
    }

    /// Gives the reason why this particular call needs approval although its policy allows it.
    pub fn asks_when<F>(mut self, reason: impl Fn(Call, I) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<String>>> + Send + 'static,
    {
        self.asks_when = Some(step(reason));
        self
    }

    /// As [`Self::run`], for a feature whose actions share something.
    pub fn run_with<S, O, F>(self, shared: &Arc<S>, execute: fn(Arc<S>, Call, I) -> F) -> Action
    where
        S: Send + Sync + 'static,
        O: Serialize + TS + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let shared = shared.clone();
        self.run(move |call, input| execute(shared.clone(), call, input))
    }

    pub fn run<O, F>(self, execute: impl Fn(Call, I) -> F + Send + Sync + 'static) -> Action
    where
        O: Serialize + TS + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let (summary, title) = (self.summary, self.facts.title);
        Action {
            facts: self.facts,
            input_schema: input_schema::<I>,
            typescript: |declarations| (declarations.inline::<I>(), declarations.name::<O>()),
            summary: Box::new(move |args| parse(args).map(|input| summary.map_or(title.to_owned(), |of| of(&input)))),
            preview: self.preview,
            asks_when: self.asks_when,
            execute: step(move |call, input| {
                let running = execute(call, input);
                async move { Ok(serde_json::to_value(running.await?)?) }
            }),
        }
    }
}

fn step<I: DeserializeOwned, T: Send + 'static, F>(function: impl Fn(Call, I) -> F + Send + Sync + 'static) -> Step<T>
where
    F: Future<Output = Result<T>> + Send + 'static,
{
    Box::new(move |call, args| match parse(args) {
        Ok(input) => Box::pin(function(call, input)),
        Err(error) => Box::pin(std::future::ready(Err(error))),
    })
}

fn parse<I: DeserializeOwned>(args: &Value) -> Result<I> {
    serde_path_to_error::deserialize(args).map_err(|error| Error::invalid(format!("Wrong arguments: {error}")))
}

/// Without references, which some MCP hosts cannot follow.
fn input_schema<I: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<I>();
    schema.remove("title");
    schema.remove("description");
    schema.ensure_object().entry("properties").or_insert_with(|| Value::Object(Default::default()));
    schema.to_value()
}
