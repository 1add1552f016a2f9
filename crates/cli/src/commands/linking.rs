//! Machines, friends and shares.

use sayso_link::{Friend, FriendCode, Invitation, LinkedMachine, Nearby, SharedSession, Status};
use sayso_model::{Friendship, Timestamp, text::short_id};
use serde_json::json;

use super::actions;
use crate::{
    arguments::{FriendsCommand, MachinesCommand, Share},
    context::{Context, Done, Exit, Stop, tell},
    render::{table, time},
};

/// After a change to one of the settings for linking. It returns once that has taken effect.
pub async fn tell_the_route(context: &Context) -> Done {
    let Ok(Status { route, problem, .. }) = context.call("link.status", json!({})).await else { return Ok(()) };
    route.iter().for_each(|route| tell(&format!("Linking is on. {route}")));
    problem.map_or(Ok(()), |problem| {
        Err(Stop::new(Exit::Error, format!("It is set, but linking does not work. {problem}")))
    })
}

pub async fn link(context: &Context, code: Option<String>) -> Done {
    if let Some(code) = code {
        let machine: LinkedMachine = context.call("machine.link", json!({ "code": code })).await?;
        context.show(&machine, |machine| format!("Linked. The requests of {} now come to this inbox.", machine.name));
        return Ok(());
    }
    let invitation: Invitation = context.call("link.invite", json!({})).await?;
    context.show(&invitation, |Invitation { code, expires_at }| {
        format!(
            "On the computer where you answer, paste this into Settings → Machines, or run it:\n\n  sayso link {code}\n\n\
             Whoever enters it can read and answer this inbox. It works once, until {}.",
            time(*expires_at)
        )
    });
    Ok(())
}

fn presence(reachable: bool, last_seen_at: Option<Timestamp>, problem: &Option<String>) -> String {
    let since = last_seen_at.map(|at| format!(", last connected {}", time(at))).unwrap_or_default();
    let why = problem.as_ref().map(|problem| format!(". {problem}")).unwrap_or_default();
    if reachable { "reachable".to_owned() } else { format!("unreachable{since}{why}") }
}

pub async fn machines(context: &Context, command: Option<MachinesCommand>) -> Done {
    if let Some(MachinesCommand::Unlink { id }) = command {
        return actions::perform(context, "machine.unlink", json!({ "id": id }), &Default::default()).await;
    }
    let machines: Vec<LinkedMachine> = context.call("machine.list", json!({})).await?;
    let row = |machine: &LinkedMachine| {
        let way = match (machine.shows_here, machine.answers_here) {
            (true, true) => "both ways",
            (true, false) => "its requests come here",
            (false, _) => "it answers this inbox",
        };
        let state = presence(machine.reachable, machine.last_seen_at, &machine.problem);
        let state = if machine.relayed { format!("{state}, through a relay") } else { state };
        [short_id(&machine.id).to_owned(), machine.name.clone(), way.to_owned(), state]
    };
    let empty = "No machine is linked. `sayso link` on the other one prints a code to enter here.";
    context.show(&machines, |all| table(["ID", "NAME", "LINK", "STATE"], all.iter().map(row), empty));
    Ok(())
}

pub async fn friends(context: &Context, command: Option<FriendsCommand>) -> Done {
    let standing = |Friend { name, status, fingerprint, .. }: &Friend| match status {
        Friendship::Friend => format!("{name} is your friend. Their fingerprint is {fingerprint}."),
        _ => format!("Your request is on its way to {name}. Their fingerprint is {fingerprint}."),
    };
    match command {
        None => context.show(&context.call::<Vec<_>>("friend.list", json!({})).await?, |all| friends_table(all)),
        Some(FriendsCommand::Code) => {
            context.show(
                &context.call("friend.code", json!({})).await?,
                |FriendCode { code, name, fingerprint, .. }| {
                    format!(
                        "{code}\n\nWith it, anyone can ask to be a friend of {name}. Your fingerprint is {fingerprint}."
                    )
                },
            );
        }
        Some(FriendsCommand::Nearby) => {
            let row = |one: &Nearby| [one.name.clone(), one.fingerprint.clone(), one.code.clone()];
            let empty = "Nobody on this network has chosen to be visible.";
            let found: Vec<Nearby> = context.call("friend.nearby", json!({})).await?;
            context.show(&found, |all| table(["NAME", "FINGERPRINT", "CODE"], all.iter().map(row), empty));
        }
        Some(FriendsCommand::Add { code }) => {
            context.show(&context.call("friend.add", json!({ "code": code })).await?, standing)
        }
        Some(FriendsCommand::Accept { id }) => {
            context.show(&context.call("friend.accept", json!({ "id": id })).await?, standing)
        }
        Some(FriendsCommand::Remove { id }) => {
            actions::perform(context, "friend.remove", json!({ "id": id }), &Default::default()).await?
        }
        Some(FriendsCommand::Block { id }) => {
            actions::perform(context, "friend.block", json!({ "id": id }), &Default::default()).await?
        }
    }
    Ok(())
}

fn friends_table(friends: &[Friend]) -> String {
    let row = |friend: &Friend| {
        let state = match friend.status {
            Friendship::Friend => presence(friend.reachable, friend.last_seen_at, &friend.problem),
            Friendship::Sent if friend.undelivered => {
                format!("not delivered yet. {}", friend.problem.as_deref().unwrap_or_default())
            }
            _ => String::new(),
        };
        [
            short_id(&friend.id).to_owned(),
            friend.name.clone(),
            friend.status.to_string(),
            friend.fingerprint.clone(),
            state,
        ]
    };
    let empty = "No friends yet. `sayso friends code` prints the code to give them.";
    table(["ID", "NAME", "STATUS", "FINGERPRINT", ""], friends.iter().map(row), empty)
}

pub async fn share(context: &Context, Share { session, friend, level, for_secs, queueing }: Share) -> Done {
    let args = json!({ "session_id": session, "friend": friend, "level": level, "for_secs": for_secs });
    actions::perform(context, "session.share", args, &queueing).await
}

pub async fn shares(context: &Context) -> Done {
    let shares: Vec<SharedSession> = context.call("share.list", json!({})).await?;
    let row = |share: &SharedSession| {
        [share.friend_name.clone(), share.level.to_string(), time(share.expires_at), share.label.clone()]
    };
    context
        .show(&shares, |all| table(["FRIEND", "LEVEL", "UNTIL", "SESSION"], all.iter().map(row), "Nothing is shared."));
    Ok(())
}
