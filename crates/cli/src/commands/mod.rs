//! Each command forwards to an action and prints the result. Only `connect`, `uninstall`, `check`, `doctor`,
//! `backup`, `restore`, `relay`, `completions`, `man` and `voice download` work without a running inbox.

mod actions;
mod ask;
mod backups;
mod check;
mod connect;
mod devices;
mod doctor;
mod judge;
mod linking;
mod listings;
mod manuals;
mod preferences;
mod prompt;
mod relay;
mod reply;
mod reply_words;
mod room;
mod serve;
mod terminal;
mod uninstall;
mod voice;

use std::process::ExitCode;

pub use room::USAGE as ROOM_USAGE;
use serde_json::json;

use crate::{
    arguments::{Arguments, Command, GrantsCommand},
    context::{Context, Done, Exit, Stop},
    mcp,
};

pub fn run(Arguments { json, command }: Arguments) -> ExitCode {
    let mut builder = match command {
        Command::Serve | Command::Relay(_) => tokio::runtime::Builder::new_multi_thread(),
        _ => tokio::runtime::Builder::new_current_thread(),
    };
    let done = match builder.worker_threads(2).enable_all().build() {
        Ok(runtime) => {
            let done = runtime.block_on(async { dispatch(&Context::new(json)?, command).await });
            // A read of stdin may still be blocking one of its threads.
            runtime.shutdown_background();
            done
        }
        Err(error) => Err(Stop::new(Exit::Error, format!("Cannot start: {error}"))),
    };
    done.map_or_else(|stop| stop.report(json), |()| ExitCode::SUCCESS)
}

async fn dispatch(context: &Context, command: Command) -> Done {
    context.mend_launcher();
    match command {
        Command::Connect { .. } => connect::ensure_permitted(context, "agent.connect").await?,
        Command::Disconnect(_) | Command::Uninstall { .. } => {
            connect::ensure_permitted(context, "agent.disconnect").await?
        }
        _ => {}
    }
    match command {
        Command::Serve => serve::run(context).await,
        Command::Hook { .. } => Err(Stop::new(Exit::Usage, "`hook` takes no flags before it")),
        Command::Connect { target, mcp } => connect::connect(context, &target, mcp).await,
        Command::Disconnect(target) => connect::disconnect(context, &target).await,
        Command::Uninstall { purge, yes } => uninstall::run(context, purge, yes).await,
        Command::Completions { shell } => manuals::completions(shell),
        Command::Man { folder } => manuals::man_pages(context, &folder),
        Command::Backup { file } => backups::back_up(context, file.as_deref()).await,
        Command::Restore { file, yes, .. } => backups::restore(context, file.as_deref(), yes).await,
        Command::Doctor => doctor::run(context).await,
        Command::List { state, kind, limit } => listings::requests(context, &state, kind, limit).await,
        Command::Show { id } => listings::show(context, &id).await,
        Command::Notices { clear } => listings::notices(context, clear).await,
        Command::Sessions => listings::sessions(context).await,
        Command::Jump { target } => terminal::jump(context, &target).await,
        Command::Resume { session } => terminal::resume(context, &session).await,
        Command::History { search, automatic, export, limit } => {
            let filter = listings::Filter { words: search.join(" "), automatic: automatic.then_some(true) };
            match export {
                Some(format) => listings::export(context, &filter, format).await,
                None => listings::history(context, &filter, limit).await,
            }
        }
        Command::Check { command, cwd, profile, .. } => check::run(context, command.as_deref(), cwd, profile).await,
        Command::Grants { command: None } => listings::grants(context).await,
        Command::Grants { command: Some(GrantsCommand::Revoke { id }) } => {
            actions::perform(context, "grant.revoke", json!({ "id": id }), &Default::default()).await
        }
        Command::Devices { command } => devices::run(context, command).await,
        Command::Link { code } => linking::link(context, code).await,
        Command::Machines { command } => linking::machines(context, command).await,
        Command::Friends { command } => linking::friends(context, command).await,
        Command::Share(share) => linking::share(context, share).await,
        Command::Unshare { session, friend } => {
            actions::perform(
                context,
                "session.unshare",
                json!({ "session_id": session, "friend": friend }),
                &Default::default(),
            )
            .await
        }
        Command::Shares => linking::shares(context).await,
        Command::Room { words } => room::run(context, &words).await,
        Command::Relay(arguments) => relay::run(context, arguments).await,
        Command::Reply(reply) => reply::run(context, &reply).await,
        Command::Ask { question, options, timeout } => ask::run(context, &question, &options, timeout).await,
        Command::Actions => actions::list(context).await,
        Command::Run { action, args, queueing } => actions::run(context, &action, &args, &queueing).await,
        Command::SetTitle { session, title, queueing } => {
            actions::perform(context, "set-title", json!({ "session_id": session, "title": title }), &queueing).await
        }
        Command::Policy(command) => preferences::policy(context, command).await,
        Command::Config(command) => preferences::config(context, command).await,
        Command::Judge(command) => judge::run(context, command).await,
        Command::Voice(command) => voice::run(context, command).await,
        Command::Mcp => mcp::serve(context.home.clone()).await,
    }
}
