//! What Sayso finds out about an ask before it is stored: triage's verdict, and the preview.

use std::{path::Path, sync::Arc};

use sayso_model::{Error, Preview, Reason, Result, Risk, Settings, Subject};
use sayso_triage::{Context, Layer, Verdict};

use crate::{
    Inbox, Project,
    agent::{Agent, Ask, Concern},
};

/// Up to this size, rating a command takes less time than handing it to another thread.
const QUICK_COMMAND_BYTES: usize = 2048;
/// Stands in for a folder that the agent did not name. No real path lies inside it.
const UNKNOWN_FOLDER: &str = "/unknown-folder";

pub(crate) struct Assessed {
    pub ask: Box<Ask>,
    pub(super) project: Project,
    pub(super) settings: Settings,
    pub(super) verdict: Verdict,
    pub(super) preview: Option<Preview>,
}

impl Inbox {
    pub(crate) async fn assess(
        &self,
        agent: Arc<dyn Agent>,
        mut ask: Box<Ask>,
        place: Option<(&Path, &Project)>,
    ) -> Result<Assessed> {
        let (cwd, project) = match place {
            Some((cwd, project)) => (cwd, project.clone()),
            None => {
                ask.concerns.push(Concern::always_asked(
                    "unknown-folder",
                    Risk::Low,
                    "The agent did not say in which folder this runs.",
                ));
                (Path::new(UNKNOWN_FOLDER), self.0.rater.project(Path::new(UNKNOWN_FOLDER), None))
            }
        };
        let settings = self.settings();
        let context = self.0.rater.context(cwd, &project, settings.triage_profile);
        let is_quick = matches!(&ask.subject, Subject::Command { command, .. } if command.len() <= QUICK_COMMAND_BYTES);
        let assess = move || {
            let verdict = rate(&mut ask, &context);
            let preview = ask.preview.take().or_else(|| agent.preview(&ask.call, &context.cwd));
            Assessed { ask, project, settings, verdict, preview }
        };
        if is_quick {
            return Ok(assess());
        }
        tokio::task::spawn_blocking(assess).await.map_err(|error| Error::failed(error.to_string()))
    }
}

fn rate(ask: &mut Ask, context: &Context) -> Verdict {
    if ask.raised_by_own_rule {
        ask.concerns.push(Concern::always_asked(
            "agents-own-rule",
            Risk::Low,
            "Your settings in the agent say to always ask about this.",
        ));
    }
    let input_says_so = sayso_triage::leaves_sandbox(&ask.call.input);
    if ask.leaves_sandbox && !input_says_so {
        let text = "Runs outside the agent's sandbox.".to_owned();
        ask.concerns.push(Concern { rule: "leaves-sandbox", text, risk: Risk::Medium, must_ask: false });
    }
    ask.leaves_sandbox |= input_says_so;

    let judge = |subject| sayso_triage::judge(subject, &ask.call.input, context);
    let others = ask.also.iter().map(judge).chain(ask.concerns.iter().map(as_verdict));
    others.fold(judge(&ask.subject), Verdict::stricter)
}

fn as_verdict(concern: &Concern) -> Verdict {
    let (rule, risk, text) = (concern.rule.to_owned(), concern.risk, concern.text.clone());
    let layer = match risk {
        Risk::Low if !concern.must_ask => Layer::Safe,
        Risk::Medium if !concern.must_ask => Layer::Undecided,
        _ => Layer::MustAsk,
    };
    Verdict { layer, risk, reasons: vec![Reason { rule, risk, text, detail: None, span: None }] }
}
