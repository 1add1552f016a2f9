//! Takes a follow-up or a stop to an agent, if its pane is ready for that.

use sayso_model::{Error, Result, Route as Way, Session, Steered};

use super::{
    files::Record,
    line::type_line,
    route::{Route, read},
    screen,
};

const SHELLS: [&str; 9] = ["sh", "bash", "zsh", "fish", "dash", "ksh", "tcsh", "nu", "pwsh"];

pub(super) async fn send(session: &Session, text: &str) -> Result<Steered> {
    let pane = match route(session).await? {
        Route::Pane(pane) => pane,
        Route::ThroughCam(no_tmux) => return Err(no_tmux),
        Route::Team(member) => {
            member.tell(text)?;
            let note = "Put in its team inbox. It reads that between turns, as a message and not as your own prompt.";
            return Ok(Steered::weakly(Way::Agent, note));
        }
    };
    let screen = read(&pane).await?;
    let shows_a_prompt = screen.lines.last().is_some_and(|line| matches!(line.text.as_str(), ">" | "❯" | "›"));
    // A shell's prompt looks the same, and would run the message.
    if !screen.has_input_box && (!shows_a_prompt || SHELLS.contains(&pane.program().await?.as_str())) {
        return Err(Error::unavailable("Its terminal shows no empty prompt"));
    }
    if screen.is_busy {
        return Err(Error::unavailable("Its terminal is busy"));
    }
    type_line(&pane, &screen, text).await?;
    Ok(Steered::by(Way::Terminal, "Typed into its terminal, as your own prompt."))
}

pub(super) async fn interrupt(session: &Session) -> Result<Steered> {
    let pane = match route(session).await? {
        Route::Pane(pane) => pane,
        Route::ThroughCam(no_tmux) => return Err(no_tmux),
        Route::Team(_) => return Err(Error::unavailable("A team member's inbox cannot stop it")),
    };
    if !screen::offers_to_stop(&screen::rows(&pane.text().await?)) {
        return Err(Error::unavailable("Its terminal shows no turn that Esc would stop"));
    }
    pane.press("Escape").await?;
    Ok(Steered::by(Way::Terminal, "Interrupted in its terminal."))
}

/// A later session of the same name is another agent.
pub(super) async fn route(session: &Session) -> Result<Route> {
    let route = Route::to(&session.session_id, &Record::of(&session.session_id)).await?;
    match (&route, session.process) {
        (Route::Pane(pane), Some(first)) if sayso_ipc::process::identify(pane.pid()) != Some(first) => {
            Err(Error::unavailable("Its tmux session now holds another program"))
        }
        _ => Ok(route),
    }
}
