//! The commands and their flags. Scripts depend on these names.

mod linking;
mod relay;
mod voice;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
pub use linking::{FriendsCommand, MachinesCommand, Share};
pub use relay::Relay;
use sayso_model::{ExportFormat, Kind, Policy, Profile, Reach, Risk, Scope, State, Surface};
pub use voice::VoiceCommand;

const AFTER_HELP: &str = "\
Example:
  sayso connect claude-code

SAYSO_HOME names the folder for the database, socket and logs.
Exit codes: 0 done, 1 error, 2 usage, 3 refused or rejected, 4 queued or still open.";

/// One inbox for all that coding agents need from you.
#[derive(Parser)]
#[command(name = "sayso", version, after_help = AFTER_HELP)]
pub struct Arguments {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the inbox without a window
    #[command(after_help = "Example:\n  sayso serve")]
    Serve,
    /// Pass one event from an agent to the inbox; agents run this
    #[command(after_help = "Example:\n  sayso hook claude-code < event.json")]
    Hook { agent: String },
    /// Add Sayso's hooks to an agent's configuration
    #[command(after_help = "Example:\n  sayso connect claude-code --mcp")]
    Connect {
        #[command(flatten)]
        target: AgentTarget,
        /// Also register Sayso's MCP server
        #[arg(long)]
        mcp: bool,
    },
    /// Remove Sayso from an agent's configuration
    #[command(after_help = "Example:\n  sayso disconnect claude-code")]
    Disconnect(AgentTarget),
    /// Write the history, settings, grants, prompts and rules to one file
    #[command(after_help = "Example:\n  sayso backup ~/Documents")]
    Backup {
        /// A new file, or a folder [default: backups, in the data folder]
        file: Option<PathBuf>,
    },
    /// Put a backup in place of the present data, which is kept beside it
    #[command(after_help = "Example:\n  sayso restore ~/Documents/sayso.db")]
    Restore {
        #[arg(required_unless_present = "empty")]
        file: Option<PathBuf>,
        /// Start afresh, where the database is damaged and there is no backup
        #[arg(long, conflicts_with = "file")]
        empty: bool,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// List requests, the open ones by default
    #[command(after_help = "Example:\n  sayso list --state all --limit 20")]
    List {
        /// open, approved, executed, failed, rejected, canceled or all
        #[arg(long, default_value = "open", value_parser = state_or_all)]
        state: String,
        /// permission, user_action or approval
        #[arg(long)]
        kind: Option<Kind>,
        /// Keep only the newest N
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Show one request with its history
    #[command(after_help = "Example:\n  sayso show 3f9a")]
    Show { id: String },
    /// Answer a request
    #[command(
        after_help = "Examples:\n  sayso reply y 3f9a\n  sayso reply n 3f9a --message 'Keep the build folder'\n  \
                            sayso reply 3f9a --answers '[[\"SQLite\"], [\"Lint\", \"Tests\"]]'"
    )]
    Reply(Reply),
    /// Put a question in the inbox, wait, and print the answer
    #[command(after_help = "Example:\n  sayso ask 'Deploy where?' --option staging --option production")]
    Ask {
        question: String,
        /// An answer to choose; repeat for more
        #[arg(long = "option", value_name = "TEXT", allow_hyphen_values = true)]
        options: Vec<String>,
        /// Give up after this long, with exit code 4
        #[arg(long, value_name = "SECS")]
        timeout: Option<u32>,
    },
    /// List the notices
    #[command(after_help = "Example:\n  sayso notices --clear")]
    Notices {
        /// Clear them after listing them
        #[arg(long)]
        clear: bool,
    },
    /// List the sessions
    #[command(after_help = "Example:\n  sayso sessions --json")]
    Sessions,
    /// Bring the terminal of a session, or of a request, to the front
    #[command(after_help = "Example:\n  sayso jump 80d8")]
    Jump {
        #[arg(value_name = "SESSION|REQUEST")]
        target: String,
    },
    /// Start an ended session's agent again, in a new terminal
    #[command(after_help = "Example:\n  sayso resume 80d8")]
    Resume { session: String },
    /// List decisions and changes, newest first
    #[command(after_help = "Example:\n  sayso history git push")]
    History {
        /// Words that must all occur
        search: Vec<String>,
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: u32,
        /// Only what a rule, a grant or the judge settled
        #[arg(long)]
        automatic: bool,
        /// Print all that matches as csv or jsonl
        #[arg(long, value_name = "FORMAT", conflicts_with = "limit")]
        export: Option<ExportFormat>,
    },
    /// Show triage's verdict on a shell command, without running it
    #[command(
        after_help = "Examples:\n  sayso check 'cargo test && git push --force'\n  sayso check --batch < commands.jsonl"
    )]
    Check {
        #[arg(required_unless_present = "batch", allow_hyphen_values = true)]
        command: Option<String>,
        /// Read JSON Lines with a `command` from stdin, and print one line of JSON for each
        #[arg(long, conflicts_with = "command")]
        batch: bool,
        /// The folder that it would run in; by default, this one
        #[arg(long, value_name = "DIR")]
        cwd: Option<PathBuf>,
        /// off, strict or standard; by default, the running inbox's, or else standard
        #[arg(long, value_name = "NAME")]
        profile: Option<Profile>,
    },
    /// List or revoke the standing "don't ask again" rules
    #[command(after_help = "Example:\n  sayso grants revoke 3f9a")]
    Grants {
        #[command(subcommand)]
        command: Option<GrantsCommand>,
    },
    /// List, pair or revoke the phones that can answer
    #[command(after_help = "Example:\n  sayso devices pair")]
    Devices {
        #[command(subcommand)]
        command: Option<DevicesCommand>,
    },
    /// Print a one-time code for this machine, or enter another's to gain its requests
    #[command(after_help = "Examples:\n  sayso link\n  sayso link sayso-link-…")]
    Link { code: Option<String> },
    /// List or unlink your other machines
    #[command(after_help = "Example:\n  sayso machines unlink build-1")]
    Machines {
        #[command(subcommand)]
        command: Option<MachinesCommand>,
    },
    /// List, find, add or remove friends
    #[command(after_help = "Example:\n  sayso friends code")]
    Friends {
        #[command(subcommand)]
        command: Option<FriendsCommand>,
    },
    /// Share one session with a friend
    #[command(after_help = "Example:\n  sayso share 80d8 Ana --level answer --for 3600")]
    Share(Share),
    /// Take a session away from a friend
    #[command(after_help = "Example:\n  sayso unshare 80d8 Ana")]
    Unshare { session: String, friend: String },
    /// List the sessions that you share
    #[command(after_help = "Example:\n  sayso shares --json")]
    Shares,
    /// Negotiate with another person's agent, with ClawRoom's subcommands and exit codes
    #[command(after_help = crate::commands::ROOM_USAGE)]
    Room {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "SUBCOMMAND")]
        words: Vec<String>,
    },
    /// Run a relay for rooms
    #[command(after_help = "Example:\n  sayso relay --listen 127.0.0.1:8787 --public-url https://rooms.example.com")]
    Relay(Relay),
    /// List the actions with their policies
    #[command(after_help = "Example:\n  sayso actions --json")]
    Actions,
    /// Call an action
    #[command(after_help = "Example:\n  sayso run prompt.get --args '{\"name\": \"review\"}'")]
    Run {
        action: String,
        /// A JSON object
        #[arg(long, value_name = "JSON", default_value = "{}")]
        args: String,
        #[command(flatten)]
        queueing: Queueing,
    },
    /// Rename a session
    #[command(after_help = "Example:\n  sayso set-title 80d8 'Fix the login form'")]
    SetTitle {
        session: String,
        title: String,
        #[command(flatten)]
        queueing: Queueing,
    },
    /// Set what each surface may do
    #[command(subcommand, after_help = "Example:\n  sayso policy set session.stop mcp disabled")]
    Policy(PolicyCommand),
    /// Read or change settings
    #[command(subcommand, after_help = "Example:\n  sayso config set notifications.finished false")]
    Config(ConfigCommand),
    /// Set up the optional model judge
    #[command(subcommand, after_help = "Example:\n  sayso judge test")]
    Judge(JudgeCommand),
    /// Try spoken answers, and get the model that hears them
    #[command(subcommand, after_help = "Example:\n  sayso voice try allow.wav")]
    Voice(VoiceCommand),
    /// Serve the enabled actions as MCP tools, on stdio
    #[command(after_help = "Example:\n  claude mcp add sayso -- sayso mcp")]
    Mcp,
    /// Check the inbox and each agent's connection
    #[command(after_help = "Example:\n  sayso doctor")]
    Doctor,
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  sayso completions fish > ~/.config/fish/completions/sayso.fish")]
    Completions { shell: clap_complete::Shell },
    /// Write the man pages to a folder
    #[command(after_help = "Example:\n  sayso man ~/.local/share/man/man1")]
    Man { folder: PathBuf },
    /// Remove Sayso from every agent's configuration, and its keys from the keyring
    #[command(after_help = "Example:\n  sayso uninstall --purge")]
    Uninstall {
        /// Also delete the history, settings, logs, speech models and the file of secrets
        #[arg(long)]
        purge: bool,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub enum JudgeCommand {
    /// Show where the judge is, and whether a key is set
    #[command(after_help = "Example:\n  sayso judge status")]
    Status,
    /// Read a key from stdin, and keep it for the judge's present address
    #[command(after_help = "Example:\n  sayso judge key < key.txt")]
    Key {
        /// Delete the key instead
        #[arg(long)]
        clear: bool,
    },
    /// Ask the judge to rate a harmless example
    #[command(after_help = "Example:\n  sayso judge test")]
    Test,
}

#[derive(Args)]
pub struct AgentTarget {
    /// claude-code, codex, opencode, gemini-cli or cam
    pub agent: String,
    /// Do not ask first
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args, Default)]
pub struct Queueing {
    /// If the call is queued for approval, wait for its result
    #[arg(long)]
    pub wait: bool,
    /// Stop waiting after this long; the request stays open
    #[arg(long, value_name = "SECS", requires = "wait")]
    pub timeout: Option<u32>,
    /// Let the approval request expire after this long
    #[arg(long, value_name = "SECS")]
    pub deadline: Option<u32>,
}

#[derive(Args, Default)]
pub struct Reply {
    /// y, n, an option's number or letter, or free text. With --answers or --hand-back: the request's id
    #[arg(required_unless_present_any = ["answers", "hand_back"])]
    pub text: Option<String>,
    /// Needed unless exactly one request is open
    #[arg(conflicts_with_all = ["answers", "hand_back", "Batch"])]
    pub id: Option<String>,
    /// A note with a denial, or the changes asked of a plan
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub message: Option<String>,
    /// accept-edits or bypass for a plan; stop for a denial
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Don't ask again: session or project
    #[arg(long, value_name = "SCOPE")]
    pub remember: Option<Scope>,
    /// What to remember: exact (the default), prefix or tool
    #[arg(long, requires = "remember")]
    pub reach: Option<Reach>,
    /// How long to remember it. The default is until the session ends, or 30 days for a project
    #[arg(long = "for", value_name = "SECS", requires = "remember")]
    pub for_secs: Option<u32>,
    /// Allow this command in place of the one asked for
    #[arg(long, value_name = "COMMAND", conflicts_with = "Batch")]
    pub edit: Option<String>,
    /// An array with one array of strings for each question
    #[arg(long, value_name = "JSON", conflicts_with_all = ["hand_back", "Batch", "message", "variant", "remember", "edit"])]
    pub answers: Option<String>,
    /// Leave it to the terminal
    #[arg(long, conflicts_with_all = ["Batch", "message", "variant", "remember", "edit"])]
    pub hand_back: bool,
    #[command(flatten)]
    pub batch: Batch,
}

#[derive(Args, Default)]
pub struct Batch {
    /// Every open permission request. A batch never allows high risk
    #[arg(long)]
    pub all: bool,
    /// Those whose agent or session id matches
    #[arg(long, value_name = "GLOB")]
    pub agent: Option<String>,
    /// Those of this risk: low, medium or high
    #[arg(long, value_name = "LEVEL")]
    pub risk: Option<Risk>,
}

#[derive(Subcommand)]
pub enum GrantsCommand {
    /// End a grant
    #[command(after_help = "Example:\n  sayso grants revoke 3f9a")]
    Revoke { id: String },
}

#[derive(Subcommand)]
pub enum DevicesCommand {
    /// Show a QR code with which one phone can pair in the next five minutes
    #[command(after_help = "Example:\n  sayso config set phone.listen 127.0.0.1:7420\n  sayso devices pair")]
    Pair,
    /// End a device's pairing, and cut it off
    #[command(after_help = "Example:\n  sayso devices revoke 3f9a")]
    Revoke { id: String },
    /// Push a test notification to every device and to ntfy
    #[command(after_help = "Example:\n  sayso devices test")]
    Test,
    /// Set the access token for the ntfy server, from stdin or a hidden prompt
    #[command(after_help = "Example:\n  sayso devices ntfy-token < token.txt")]
    NtfyToken {
        /// Remove it instead
        #[arg(long)]
        clear: bool,
    },
}

#[derive(Subcommand)]
pub enum PolicyCommand {
    /// Set the policy of one action on one surface
    #[command(after_help = "Example:\n  sayso policy set set-title cli ask")]
    Set {
        /// An id or an alias
        action: String,
        /// app, cli, session_agent, mcp, voice or remote
        surface: Surface,
        /// allow, ask or disabled
        #[arg(value_parser = Policy::from_words)]
        policy: Policy,
    },
    /// Return one action on one surface to its default
    #[command(after_help = "Example:\n  sayso policy reset set-title cli")]
    Reset { action: String, surface: Surface },
    /// Show every policy
    #[command(after_help = "Example:\n  sayso policy list")]
    List,
    /// Print the policies that differ from the defaults
    #[command(after_help = "Example:\n  sayso policy export > policy.toml")]
    Export,
    /// Replace all policies with a file's
    #[command(after_help = "Example:\n  sayso policy import policy.toml")]
    Import { file: PathBuf },
}

#[derive(Subcommand)]
pub enum ConfigCommand {
    /// Print one setting, or all
    #[command(after_help = "Example:\n  sayso config get history.days")]
    Get { key: Option<String> },
    /// Change a setting
    #[command(after_help = "Example:\n  sayso config set history.days 90")]
    Set { key: String, value: String },
}

fn state_or_all(text: &str) -> Result<String, String> {
    if !text.eq_ignore_ascii_case("all") {
        text.parse::<State>().map_err(|error| format!("{error}, all"))?;
    }
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    fn assert_has_example(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(help.contains("Example"), "{} has no example", command.get_name());
        command.get_subcommands().for_each(assert_has_example);
    }

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        super::Arguments::command().debug_assert();
        assert_has_example(&super::Arguments::command());
    }
}
