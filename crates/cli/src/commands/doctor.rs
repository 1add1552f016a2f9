use sayso_agents::SUPPORTED;
use sayso_model::{AgentInfo, Caller, Check, DesktopStatus, Notice, STORAGE_FAULT_TITLE, SettingsView, Surface};
use serde_json::json;

use crate::{
    context::{Context, Done, Exit, Stop},
    render::{table, time},
};

fn check(name: &str, ok: bool, detail: impl Into<String>) -> Check {
    Check { name: name.to_owned(), ok, detail: detail.into() }
}

pub async fn run(context: &Context) -> Done {
    let folder = context.home.folder().display();
    let mut checks = vec![match context.call::<Caller>("caller.get", json!({})).await {
        Ok(caller) if caller.surface == Surface::Cli => check("Inbox", true, format!("Running, in {folder}")),
        Ok(_) => {
            check("Inbox", true, format!("Running, in {folder}. This shell belongs to an agent, so it cannot answer"))
        }
        Err(stop) => check("Inbox", false, stop.message),
    }];
    if let Ok(SettingsView { managed_problem: Some(problem), .. }) = context.call("settings.get", json!({})).await {
        checks.push(check("Administrator's policy", false, problem));
    }
    let notices: Vec<Notice> = context.call("notice.list", json!({})).await.unwrap_or_default();
    if let Some(fault) =
        notices.into_iter().find(|notice| notice.title == STORAGE_FAULT_TITLE && notice.source.is_none())
    {
        checks.push(check("Database", false, fault.body.unwrap_or_default()));
    }
    let desktop: DesktopStatus = context.call("desktop.status", json!({})).await.unwrap_or_default();
    for (name, problem) in [("Notifications", desktop.notification_problem), ("Release feed", desktop.update_problem)] {
        checks.extend(problem.map(|problem| check(name, false, problem)));
    }
    if let Ok(phone) = context.call::<sayso_phone::Status>("phone.status", json!({})).await {
        checks.extend(phone.url.map(|url| check("Phone app", true, format!("Served at {url}"))));
        checks.extend(phone.problem.map(|problem| check("Phone app", false, problem)));
        checks.extend(phone.ntfy_problem.map(|problem| check("ntfy", false, problem)));
    }
    let devices: Vec<sayso_phone::Device> = context.call("device.list", json!({})).await.unwrap_or_default();
    checks.extend(devices.into_iter().filter_map(|device| Some(check(&device.name, false, device.push_problem?))));
    if let Ok(link) = context.call::<sayso_link::Status>("link.status", json!({})).await {
        checks.extend(link.route.map(|route| check("Linking", true, route)));
        checks.extend(link.problem.map(|problem| check("Linking", false, problem)));
    }
    let machines: Vec<sayso_link::LinkedMachine> = context.call("machine.list", json!({})).await.unwrap_or_default();
    let mirrored = machines.into_iter().filter(|machine| machine.shows_here);
    checks.extend(mirrored.filter_map(|machine| Some(check(&machine.name, false, machine.problem?))));
    let heard: Vec<AgentInfo> = context.call("agent.list", json!({})).await.unwrap_or_default();
    let command = context.host_options()?.hook_command();
    for agent in SUPPORTED {
        let mut found = match context.call::<Vec<Check>>("agent.check", json!({ "agent": agent.id })).await {
            Ok(found) => found,
            Err(_) => vec![sayso_host::check_configuration(&(agent.installer)().status(&command))],
        };
        let last_heard_at = heard.iter().find(|known| known.id == agent.id).and_then(|known| known.last_heard_at);
        if let (Some(first), Some(at)) = (found.first_mut().filter(|first| first.ok), last_heard_at) {
            first.detail += &format!(", last heard from {}", time(at));
        }
        checks.extend(found);
    }

    let row =
        |check: &Check| [if check.ok { "ok" } else { "PROBLEM" }.to_owned(), check.name.clone(), check.detail.clone()];
    context.show(&checks, |checks| table(["", "CHECK", "FINDING"], checks.iter().map(row), ""));
    match checks.iter().filter(|check| !check.ok).count() {
        0 => Ok(()),
        problems => Err(Stop::new(Exit::Error, format!("{problems} of {} checks found a problem", checks.len()))),
    }
}
