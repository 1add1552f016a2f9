//! The `sayso` command.

mod arguments;
mod commands;
mod context;
mod hook;
mod mcp;
mod render;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let asks_for_help = || std::env::args_os().any(|argument| argument == "--help" || argument == "-h");
    // The hook comes before the argument parser, whose exit code 2 would block an agent's tool.
    if arguments.next().is_some_and(|command| command == "hook") && !asks_for_help() {
        return hook::run(arguments);
    }
    commands::run(clap::Parser::parse())
}
