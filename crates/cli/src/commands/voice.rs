use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use sayso_model::{Error, Request, Session, Settings, SettingsView};
use sayso_voice::{Model, Trial, TrialTurn, read_wav};
use sayso_whisper::Whisper;
use serde_json::json;

use super::prompt::confirm;
use crate::{
    arguments::VoiceCommand,
    context::{Context, Done},
};

pub async fn run(context: &Context, command: VoiceCommand) -> Done {
    match command {
        VoiceCommand::Try { files } => try_out(context, &files).await,
        VoiceCommand::Download { model, yes } => {
            let setting = match model {
                Some(model) => model,
                None if sayso_host::core_is_running(&context.home) => settings(context).await?.voice_model,
                None => Settings::default().voice_model,
            };
            let model = Model::named(&setting, context.home.folder())?;
            download(context, &model, yes).await?;
            let ready = json!({ "model": model.name, "folder": model.folder });
            context.show(&ready, |_| format!("The speech model is in {}.", model.folder.display()));
            Ok(())
        }
        VoiceCommand::Worker { folder } => Ok(sayso_whisper::serve(&folder, io::stdin().lock(), io::stdout())
            .map_err(|error| Error::failed(format!("The pipe to the app broke: {error}")))?),
    }
}

async fn settings(context: &Context) -> Done<Settings> {
    Ok(context.call::<SettingsView>("settings.get", json!({})).await?.values)
}

async fn try_out(context: &Context, files: &[PathBuf]) -> Done {
    let recordings = files.iter().map(|file| read_wav(file)).collect::<Result<Vec<_>, _>>()?;
    let settings = settings(context).await?;
    let model = Model::named(&settings.voice_model, context.home.folder())?;
    if io::stdin().is_terminal() {
        download(context, &model, false).await?;
    }
    model.ensure_present()?;
    let whisper = Whisper::load(&model.folder)?;

    let open: Vec<Request> = context.call("request.list", json!({})).await?;
    let sessions: Vec<Session> = context.call("session.list", json!({})).await.unwrap_or_default();
    let oldest = open.into_iter().find(|request| !request.row.judging);
    let mut trial = Trial::new(oldest, sessions, settings.language);
    for audio in &recordings {
        context.show(&trial.turn(audio, |audio, expectation| whisper.hear(audio, expectation))?, describe);
    }
    Ok(())
}

fn describe(turn: &TrialTurn) -> String {
    let heard = if turn.heard.is_empty() { "no speech".to_owned() } else { format!("“{}”", turn.heard) };
    let mut lines = vec![format!("Heard       {heard}")];
    lines.push(format!("Understood  {}", turn.understood.as_deref().unwrap_or("nothing")));
    lines.extend(turn.says.iter().map(|words| format!("Would say   {words}")));
    lines.extend(turn.action.map(|action| format!("Would run   {action}")));
    let when = if turn.reads_back { ", after a yes" } else { "" };
    lines.push(match (turn.response, &turn.request_id) {
        (Some(response), Some(id)) => format!("Would send  {response} to {}{when}", sayso_model::text::short_id(id)),
        (_, Some(_)) => "Would send  nothing".to_owned(),
        (_, None) => "No request is open".to_owned(),
    });
    lines.join("\n")
}

async fn download(context: &Context, model: &Model, yes: bool) -> Done {
    let Some(name) = model.name.as_ref().filter(|_| model.ensure_present().is_err()) else {
        return Ok(model.ensure_present()?);
    };
    let size = model.megabytes().map(|megabytes| format!(" ({megabytes} MB)")).unwrap_or_default();
    confirm(&format!("Download the speech model {name}{size} from Hugging Face?"), yes)?;
    context.home.create()?;
    let (shows_progress, mut shown) = (io::stderr().is_terminal(), 0);
    let outcome = model.download(|received, total| {
        let [received, total] = [received, total].map(|bytes| bytes / 1_000_000);
        if shows_progress && std::mem::replace(&mut shown, received) != received {
            eprint!("\r{received} of {total} MB");
        }
    });
    let outcome = outcome.await;
    if shown > 0 {
        eprintln!();
    }
    Ok(outcome?)
}
