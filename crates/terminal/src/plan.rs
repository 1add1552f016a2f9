//! The steps that bring a terminal program's window to the front, as a pure function of the facts.

use std::path::{Path, PathBuf};

use crate::{
    Attempt, Invocation, System, Variables, Window,
    processes::Launch,
    seat::{Editor, Host, Seat},
};

pub struct Facts {
    pub system: System,
    pub seat: Seat,
    /// Of the process whose terminal is wanted.
    pub variables: Variables,
    /// Of the program that holds the terminal.
    pub launch: Launch,
    /// How many tabs and panes that program has open.
    pub terminals: usize,
    /// All on the desktop, or why they cannot be listed.
    pub windows: Attempt<Vec<Window>>,
    /// The working folder of the terminal's session, and those that an editor has open.
    pub folder: Option<PathBuf>,
    pub open_folders: Vec<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Run(Invocation),
    Raise(Window),
}

#[derive(Debug, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub place: String,
    /// What the steps leave for the person to do.
    pub caveat: Option<String>,
}

/// The ways there, best first, each as a plan or the reason why there is none. Never empty.
pub fn ways(facts: &Facts) -> Vec<Attempt<Plan>> {
    let window = by_window(facts);
    match (facts.seat.host, facts.system) {
        (Host::ITerm, System::MacOs) => vec![by_tty(facts, include_str!("applescript/iterm.applescript"))],
        (Host::AppleTerminal, System::MacOs) => vec![by_tty(facts, include_str!("applescript/terminal.applescript"))],
        (Host::Ghostty, System::MacOs) => vec![by_tty(facts, include_str!("applescript/ghostty.applescript")), window],
        (Host::Ghostty, _) => vec![ghostty(facts), window],
        (Host::WezTerm, _) => vec![wezterm(facts), window],
        (Host::Kitty, _) => vec![kitty(facts), window],
        (Host::Editor(editor), _) => vec![window, by_folder(facts, editor)],
        _ => vec![window],
    }
}

fn exact(facts: &Facts, invocation: Invocation) -> Plan {
    Plan { steps: vec![Step::Run(invocation)], place: facts.seat.name().to_owned(), caveat: None }
}

fn by_tty(facts: &Facts, script: &'static str) -> Attempt<Plan> {
    let tty = facts.seat.first.tty.as_ref().ok_or("It runs without a terminal.")?;
    Ok(exact(facts, Invocation::applescript(script).with([tty])))
}

fn wezterm(facts: &Facts) -> Attempt<Plan> {
    let pane = facts.variables.get("WEZTERM_PANE").and_then(|pane| pane.parse::<u64>().ok());
    let (pane, socket) =
        pane.zip(facts.variables.get("WEZTERM_UNIX_SOCKET")).ok_or("WezTerm did not name its pane.")?;
    let program = facts.launch.program_or("wezterm").with_file_name("wezterm");
    let activate = Invocation::new(program)
        .with(["cli", "--no-auto-start", "activate-pane", &format!("--pane-id={pane}")])
        .setting("WEZTERM_UNIX_SOCKET", socket);
    // WezTerm chooses the tab and the pane, and leaves the window where it is.
    let mut plan = exact(facts, activate);
    match by_window(facts) {
        Ok(raising) => plan.steps.extend(raising.steps),
        Err(_) if facts.system == System::MacOs => {
            plan.steps.push(Step::Run(Invocation::new("/usr/bin/open").with(["-b", "com.github.wez.wezterm"])));
            plan.caveat = Some("The pane is selected, but another window of WezTerm may be in front.".to_owned());
        }
        Err(why) => plan.caveat = Some(format!("The pane is selected, but its window was not raised. {why}")),
    }
    Ok(plan)
}

fn kitty(facts: &Facts) -> Attempt<Plan> {
    let address = facts.variables.get("KITTY_LISTEN_ON").filter(|address| address.starts_with("unix:"));
    let address = address.ok_or("kitty's remote control is off: set allow_remote_control and listen_on.")?;
    // By pid, which cannot match in another kitty whose address was inherited.
    let (to, matching) = (format!("--to={address}"), format!("--match=pid:{}", facts.seat.first.pid));
    Ok(exact(facts, Invocation::new(facts.launch.program_or("kitty")).with(["@", &to, "focus-window", &matching])))
}

fn ghostty(facts: &Facts) -> Attempt<Plan> {
    // Only such an instance has the name on the bus.
    let has_the_name = facts.launch.arguments.iter().any(|argument| argument == "--gtk-single-instance=true");
    let surface = facts.variables.get("GHOSTTY_SURFACE_ID").filter(|_| has_the_name);
    let surface = surface.and_then(|id| u64::from_str_radix(id.strip_prefix("0x")?, 16).ok());
    let surface = surface.ok_or("Ghostty did not name its terminal.")?;
    let call = Invocation::new("gdbus")
        .with(["call", "--session", "--dest=com.mitchellh.ghostty", "--object-path=/com/mitchellh/ghostty"])
        .with(["--method=org.gtk.Actions.Activate", "present-surface", &format!("[<uint64 {surface}>]"), "{}"]);
    Ok(exact(facts, call))
}

/// An editor that is told to open a folder which it has open goes to that window.
fn by_folder(facts: &Facts, editor: &Editor) -> Attempt<Plan> {
    let holds = |open: &&PathBuf| open.is_absolute() && facts.folder.as_ref().is_some_and(|it| it.starts_with(open));
    let [folder] = facts.open_folders.iter().filter(holds).collect::<Vec<_>>()[..] else {
        return Err(format!("Its folder does not single out a window of {}.", editor.name));
    };
    let opener = match facts.system {
        System::MacOs => Invocation::new("/usr/bin/open").with(["-b", editor.bundle]),
        _ => Invocation::new(editor.command),
    };
    Ok(exact(facts, opener.with([folder.to_string_lossy()])))
}

fn by_window(facts: &Facts) -> Attempt<Plan> {
    let name = facts.seat.name();
    if facts.system == System::MacOs {
        return by_app(facts);
    }
    let is_own = |window: &&Window| facts.seat.window_owners.contains(&window.pid);
    let mut own: Vec<&Window> = facts.windows.as_ref()?.iter().filter(is_own).collect();
    let count = own.len();
    if facts.system == System::Windows {
        // The owners come nearest first, and a console's own window says more than those of the whole program.
        let nearest = facts.seat.window_owners.iter().find(|pid| own.iter().any(|window| window.pid == **pid));
        own.retain(|window| Some(&window.pid) == nearest);
    }
    let named = facts.variables.get("WINDOWID").and_then(|id| id.parse::<u64>().ok());
    let window = match (own.iter().find(|window| Some(window.id) == named), &own[..]) {
        (Some(window), _) | (None, [window]) => **window,
        (None, []) => return Err(format!("It runs in {name}, which has no window that Sayso can raise.")),
        (None, all) => return Err(format!("{name} has {} windows, and does not say which is this one.", all.len())),
    };
    let has_tabs = facts.terminals > count || facts.seat.host == Host::WindowsTerminal;
    Ok(Plan {
        steps: vec![Step::Raise(window)],
        place: format!("a window of {name}"),
        caveat: has_tabs.then(|| format!("{name} did not let Sayso choose the tab.")),
    })
}

/// macOS raises a whole app, which is exact only where the app has nothing else to show.
fn by_app(facts: &Facts) -> Attempt<Plan> {
    let name = facts.seat.name();
    let is_bundle = |path: &&Path| path.extension().is_some_and(|extension| extension == "app");
    let bundle = facts.launch.program.as_ref().and_then(|program| program.ancestors().filter(is_bundle).last());
    let bundle = bundle.ok_or_else(|| format!("It runs in {name}, which has no window that Sayso can raise."))?;
    if facts.terminals != 1 || matches!(facts.seat.host, Host::Editor(_)) {
        return Err(format!("{name} does not say which of its windows is this one."));
    }
    Ok(exact(facts, Invocation::new("/usr/bin/open").with([bundle.to_string_lossy()])))
}
