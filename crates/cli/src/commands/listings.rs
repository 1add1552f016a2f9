use sayso_model::{ExportFormat, Grant, HistoryItem, Kind, Notice, Request, RequestDetail, Session, text::short_id};
use serde_json::{Value, json};

use crate::{
    context::{Context, Done, print},
    render::{self, table, time},
};

pub async fn requests(context: &Context, state: &str, kind: Option<Kind>, limit: Option<u32>) -> Done {
    let requests: Vec<Request> =
        context.call("request.list", json!({ "state": state, "kind": kind, "limit": limit })).await?;
    let empty = if state == "open" && kind.is_none() { "Nothing is waiting for you." } else { "No such requests." };
    context.show(&requests, |requests| render::requests(requests, empty));
    Ok(())
}

pub async fn show(context: &Context, id: &str) -> Done {
    let detail: RequestDetail = context.call("request.get", json!({ "id": id })).await?;
    context.show(&detail, render::detail);
    Ok(())
}

pub async fn notices(context: &Context, clear: bool) -> Done {
    let notices: Vec<Notice> = context.call("notice.list", json!({})).await?;
    let row = |notice: &Notice| {
        let body = notice.body.as_ref().map(|body| format!(": {body}")).unwrap_or_default();
        [
            time(notice.created_at),
            render::on_machine(&notice.machine, &notice.source),
            format!("{}{body}", notice.title),
        ]
    };
    context.show(&notices, |notices| table(["WHEN", "FROM", "NOTICE"], notices.iter().map(row), "No notices."));
    // One by one, so that a notice that arrives meanwhile is not cleared unseen.
    for notice in notices.iter().filter(|_| clear) {
        context.call::<()>("notice.dismiss", json!({ "id": notice.id })).await?;
    }
    Ok(())
}

pub async fn sessions(context: &Context) -> Done {
    let sessions: Vec<Session> = context.call("session.list", json!({})).await?;
    let row = |session: &Session| {
        let Session { mode, project, branch, title, machine, .. } = session;
        let [mode, branch, title] = [mode, branch, title].map(|cell| cell.clone().unwrap_or_default());
        let project = render::on_machine(machine, project);
        let id = short_id(&session.session_id).to_owned();
        [id, session.agent_name.clone(), session.status.to_string(), mode, project, branch, title]
    };
    let header = ["SESSION", "AGENT", "STATUS", "MODE", "PROJECT", "BRANCH", "TITLE"];
    let empty = "No sessions yet. Run `sayso connect claude-code`, then start Claude Code.";
    context.show(&sessions, |sessions| table(header, sessions.iter().map(row), empty));
    Ok(())
}

pub struct Filter {
    pub words: String,
    pub automatic: Option<bool>,
}

impl Filter {
    /// An inbox that has run since before an upgrade refuses arguments that it does not know, so none is sent unasked.
    fn added_to(&self, mut args: Value) -> Value {
        args["query"] = json!(self.words);
        if let Some(automatic) = self.automatic {
            args["automatic"] = json!(automatic);
        }
        args
    }
}

pub async fn history(context: &Context, filter: &Filter, limit: u32) -> Done {
    let items: Vec<HistoryItem> = context.call("history.list", filter.added_to(json!({ "limit": limit }))).await?;
    let row = |HistoryItem { entry, summary, request }: &HistoryItem| {
        let id = entry.request_id.as_deref().map(short_id).unwrap_or_default().to_owned();
        let fate = request.as_ref().map_or_else(|| entry.event.to_string(), |request| request.fate().to_owned());
        [time(entry.at), id, fate, render::actor(&entry.actor), summary.clone()]
    };
    let is_all = filter.words.is_empty() && filter.automatic.is_none();
    let empty = if is_all { "Nothing has been decided yet." } else { "Nothing matches." };
    context.show(&items, |items| table(["WHEN", "ID", "WHAT", "WHO", "ABOUT"], items.iter().map(row), empty));
    Ok(())
}

pub async fn export(context: &Context, filter: &Filter, format: ExportFormat) -> Done {
    let mut before = None;
    loop {
        let page: Vec<HistoryItem> = context
            .call("history.list", filter.added_to(json!({ "before": before, "limit": 1000, "whole": true })))
            .await?;
        format.header().filter(|_| before.is_none()).into_iter().for_each(print);
        for item in &page {
            print(&format.line(item)?);
        }
        let Some(last) = page.last() else { return Ok(()) };
        before = Some(last.entry.seq);
    }
}

pub async fn grants(context: &Context) -> Done {
    let grants: Vec<Grant> = context.call("grant.list", json!({})).await?;
    let row = |grant: &Grant| {
        let covers = format!("{} {}", grant.offer.label, grant.offer.pattern);
        let until = grant.expires_at.map_or_else(|| "the session ends".to_owned(), time);
        [short_id(&grant.id).to_owned(), grant.uses.to_string(), grant.holder_label.clone(), until, covers]
    };
    context
        .show(&grants, |grants| table(["ID", "USES", "FOR", "UNTIL", "ALLOWS"], grants.iter().map(row), "No grants."));
    Ok(())
}
