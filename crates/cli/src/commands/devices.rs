use sayso_model::text::short_id;
use sayso_phone::{Device, Invitation, PushTrial, Status};
use serde_json::json;

use super::{actions, prompt::read_key};
use crate::{
    arguments::DevicesCommand,
    context::{Context, Done, Exit, Stop, print, tell, write_line},
    render::{table, time},
};

/// The margin that a scanner needs, in modules.
const QUIET_ZONE: usize = 4;
const BLACK_ON_WHITE: &str = "\x1b[30;107m";
const PLAIN: &str = "\x1b[0m";

pub async fn run(context: &Context, command: Option<DevicesCommand>) -> Done {
    let (action, args) = match command {
        None => return list(context).await,
        Some(DevicesCommand::Pair) => return pair(context).await,
        Some(DevicesCommand::Test) => return test(context).await,
        Some(DevicesCommand::Revoke { id }) => ("device.revoke", json!({ "id": id })),
        Some(DevicesCommand::NtfyToken { clear: true }) => ("ntfy.token.set", json!({ "token": null })),
        Some(DevicesCommand::NtfyToken { clear: false }) => ("ntfy.token.set", json!({ "token": read_key()? })),
    };
    actions::perform(context, action, args, &Default::default()).await
}

/// After a change to one of the phone's settings. It returns once that has taken effect.
pub async fn ensure_served(context: &Context) -> Done {
    match context.call("phone.status", json!({})).await {
        Ok(Status { problem: Some(problem), .. }) => {
            Err(Stop::new(Exit::Error, format!("It is set, but the phone app is not served. {problem}")))
        }
        _ => Ok(()),
    }
}

async fn list(context: &Context) -> Done {
    let devices: Vec<Device> = context.call("device.list", json!({})).await?;
    let row = |device: &Device| {
        [
            short_id(&device.id).to_owned(),
            device.name.clone(),
            time(device.paired_at),
            if device.connected { "now".to_owned() } else { time(device.last_used_at) },
            device.push_problem.clone().unwrap_or_else(|| if device.push { "on" } else { "off" }.to_owned()),
        ]
    };
    let empty = "No device is paired. `sayso devices pair` shows a code for one.";
    context.show(&devices, |all| table(["ID", "NAME", "PAIRED", "LAST USED", "PUSH"], all.iter().map(row), empty));
    Ok(())
}

async fn pair(context: &Context) -> Done {
    let invitation: Invitation = context.call("device.pair", json!({})).await?;
    if !context.json {
        print("Scan this with the phone's camera:\n ");
        half_blocks(&invitation.qr).for_each(|line| write_line(&format!("{BLACK_ON_WHITE}{line}{PLAIN}")));
    }
    context.show(&invitation, |Invitation { url, code, expires_at, .. }| {
        format!("\nOr open {url}\nThe code is {code}. It works once, until {}.", time(*expires_at))
    });
    if invitation.is_local {
        tell("Only this computer can open that address. For a phone, put your HTTPS address in phone.url.");
    }
    invitation.push_problem.iter().for_each(|problem| tell(problem));
    Ok(())
}

/// A line for every two rows, which makes the modules about square.
fn half_blocks(rows: &[String]) -> impl Iterator<Item = String> {
    let is_dark = |x: usize, y: usize| {
        let place = x.checked_sub(QUIET_ZONE).zip(y.checked_sub(QUIET_ZONE));
        place.and_then(|(x, y)| rows.get(y)?.as_bytes().get(x)) == Some(&b'1')
    };
    let side = rows.len() + 2 * QUIET_ZONE;
    let block = move |x, y| match (is_dark(x, y), is_dark(x, y + 1)) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    };
    (0..side).step_by(2).map(move |y| (0..side).map(|x| block(x, y)).collect())
}

async fn test(context: &Context) -> Done {
    let trials: Vec<PushTrial> = context.call("push.test", json!({})).await?;
    let row = |trial: &PushTrial| [trial.to.clone(), trial.problem.clone().unwrap_or_else(|| "Sent".to_owned())];
    context.show(&trials, |trials| table(["TO", "OUTCOME"], trials.iter().map(row), ""));
    match trials.iter().filter(|trial| trial.problem.is_some()).count() {
        0 => Ok(()),
        failed => Err(Stop::new(Exit::Error, format!("{failed} of {} could not be sent", trials.len()))),
    }
}
