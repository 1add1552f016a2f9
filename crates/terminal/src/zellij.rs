//! Showing a zellij pane.

use crate::{
    Arrival, Attempt, Invocation, Miss, Variables,
    jump::Search,
    processes::{Launch, Processes},
    program::shell_line,
};

pub async fn show(search: &Search<'_>, launch: &Launch, variables: &Variables, depth: u8) -> Result<Arrival, Miss> {
    let name = variables.get("ZELLIJ_SESSION_NAME").filter(|name| !name.starts_with('-'));
    let number = variables.get("ZELLIJ_PANE_ID").and_then(|id| id.parse::<u32>().ok());
    let (name, number) = name.zip(number).ok_or("zellij did not name its pane.")?;
    let (pane, place) = (format!("terminal_{number}"), format!("zellij pane {number} of {name}"));
    let action = Invocation::new(launch.program_or("zellij")).with([&format!("--session={name}"), "action"]);

    let focused = focused_panes(&action).await?;
    if focused.is_empty() {
        return Err(Miss {
            reason: format!("It is in {place}, but no terminal is attached to that session."),
            attach_command: shell_line(["zellij", "attach", name]),
        });
    }
    if !focused.contains(&pane) {
        let focusing = action.with(["focus-pane-id", &pane]).run().await;
        focusing.map_err(|why| format!("It is in {place}. Choosing a pane needs zellij 0.44.1 or later. {why}"))?;
    }
    Ok(search.beyond_pane(place, &clients(&search.processes, name).await, depth).await)
}

/// One for each attached client.
async fn focused_panes(action: &Invocation) -> Attempt<Vec<String>> {
    let table = action.clone().with(["list-clients"]).run().await?;
    let pane = |line: &str| {
        let mut columns = line.split_whitespace();
        columns.next()?.parse::<u32>().ok().and(columns.next().map(str::to_owned))
    };
    Ok(table.lines().filter_map(pane).collect())
}

/// zellij does not name its clients' processes. The only one must be the session's; of several, those that name it.
async fn clients(processes: &Processes, session: &str) -> Vec<u32> {
    let all = processes.0.iter().filter(|process| process.name == "zellij" && process.tty.is_some());
    let all: Vec<u32> = all.map(|process| process.pid).collect();
    let mut naming = Vec::new();
    for pid in &all {
        if all.len() == 1 || Launch::of(*pid).await.arguments.iter().skip(1).any(|word| word == session) {
            naming.push(*pid);
        }
    }
    naming
}
