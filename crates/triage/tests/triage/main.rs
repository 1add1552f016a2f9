mod commands;
mod files;
mod limits;
mod own_rules;
mod prefixes;
mod properties;
mod tools;
mod windows;

use std::sync::Arc;

use sayso_triage::{Context, Layer, NoFiles, judge_command};

/// A project that is not on the disk, so that no test depends on this machine.
fn context() -> Context {
    let context = Context::new("/home/user/project", "/home/user/project", "/home/user");
    let sayso_home = Some("/home/user/inbox-data".into());
    Context { files: Arc::new(NoFiles), temp_folders: vec!["/tmp".into()], sayso_home, ..context }
}

#[track_caller]
fn assert_layer_in(context: &Context, layer: Layer, commands: &[&str]) {
    let verdicts = commands.iter().map(|command| (command, judge_command(command, context)));
    let wrong = verdicts.filter(|(_, verdict)| verdict.layer != layer);
    let wrong: Vec<String> = wrong
        .map(|(command, verdict)| format!("{command:?} is {:?}: {}", verdict.layer, verdict.reasons[0].text))
        .collect();
    assert!(wrong.is_empty(), "expected {layer:?}, but:\n{}", wrong.join("\n"));
}

#[track_caller]
fn assert_layer(layer: Layer, commands: &[&str]) {
    assert_layer_in(&context(), layer, commands);
}
