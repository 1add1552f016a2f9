//! The window's types and the reference page are generated from the registry.
//! `UPDATE_GENERATED=1 cargo test -p sayso-host` writes them; otherwise they must be current.

use std::{fs, path::Path};

use sayso_agents::{SUPPORTED, Supported};
use sayso_host::{Options, Role};
use sayso_inbox::Registry;
use sayso_ipc::Home;
use sayso_model::{
    AbilityKind, ActionInfo, AgentInfo, Change, Error, Outcome, Support, Surface, typescript::Declarations,
};
use sayso_phone::{FromDevice, PushMessage, ToDevice};
use serde_json::Value;

fn registry() -> Registry {
    Options { home: Home::at("unused"), role: Role::Serve, cli: "sayso".into() }.registry().unwrap()
}

fn assert_current(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&file, expected).unwrap();
    }
    let found = fs::read_to_string(&file).unwrap_or_default().replace("\r\n", "\n");
    assert!(found == expected, "{path} is out of date. Run: UPDATE_GENERATED=1 cargo test -p sayso-host");
}

#[test]
fn the_windows_types_are_current() {
    let mut declarations = Declarations::default();
    declarations.name::<(Change, Outcome, Error)>();
    declarations.name::<(FromDevice, ToDevice, PushMessage)>();
    let actions = registry().typescript(&mut declarations);
    let header = "// Generated from the Rust types by crates/host/tests/generated_files.rs. Do not edit.\n\n";
    assert_current("ui/src/api/generated.ts", &format!("{header}{}{actions}", declarations.render()));
}

#[test]
fn the_table_of_abilities_is_current() {
    const MARK: &str = "<!-- Generated from here on by crates/host/tests/generated_files.rs. -->\n";
    let agents: Vec<AgentInfo> = SUPPORTED.iter().map(Supported::info).collect();
    let row = |first: &str, cell: &dyn Fn(&AgentInfo) -> String| {
        format!("| {first} | {} |\n", agents.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut table = row("", &|agent| agent.name.clone()) + &row("---", &|_| "---".to_owned());
    for (index, kind) in AbilityKind::ALL.iter().enumerate() {
        table += &row(title(*kind), &|agent| {
            assert_eq!(agent.abilities[index].kind, *kind, "{} must list each ability once, in order", agent.id);
            agent.abilities[index].support.to_string()
        });
    }
    for agent in &agents {
        table += &format!("\n**{}**\n\n", agent.name);
        for ability in &agent.abilities {
            assert!(ability.note.is_some() || ability.support != Support::Limited, "{}: {ability:?}", agent.id);
            table.extend(ability.note.iter().map(|note| format!("- {}: {note}\n", title(ability.kind))));
        }
    }
    let page = include_str!("../../../docs/agents.md").replace("\r\n", "\n");
    assert_current("docs/agents.md", &format!("{}{MARK}\n{table}", page.split(MARK).next().unwrap()));
}

fn title(kind: AbilityKind) -> &'static str {
    match kind {
        AbilityKind::Permissions => "Allow and deny",
        AbilityKind::Questions => "Questions",
        AbilityKind::Plans => "Plans",
        AbilityKind::DenyNote => "A note with a denial",
        AbilityKind::PromptStays => "Its own prompt stays up",
        AbilityKind::FollowUp => "Follow-up",
        AbilityKind::Stop => "Stop",
        AbilityKind::Transcript => "Transcript",
        AbilityKind::Jump => "Jump",
        AbilityKind::Resume => "Resume",
    }
}

#[test]
fn the_actions_reference_is_current() {
    let actions = registry().describe_defaults();
    let mut page = "# Actions\n\n\
        <!-- Generated from the registry by crates/host/tests/generated_files.rs. Do not edit. -->\n\n\
        Call an action with `sayso run ACTION --args JSON`, or as the MCP tool named after it with underscores for dots.\n\
        [Policies and approvals](policies.md) explains the surfaces, and the two arguments that every action takes.\n\n\
        ## Default policies\n\n| Action | Effect |"
        .to_owned();
    Surface::ALL.iter().for_each(|surface| page += &format!(" {} |", surface.label()));
    page += &format!("\n|---|---|{}\n", "---|".repeat(Surface::ALL.len()));
    for action in &actions {
        page += &format!("| [`{}`](#{}) | {} |", action.id, action.id.replace('.', ""), action.effect);
        for cell in &action.cells {
            page += &format!(" {} |", if cell.offered { cell.default.label() } else { "Never" });
        }
        page += "\n";
    }
    actions.iter().for_each(|action| page += &section(action));
    assert_current("docs/actions.md", &page);
}

fn section(action: &ActionInfo) -> String {
    assert!(!action.description.is_empty() && !action.area.is_empty(), "{} needs `about`", action.id);
    let aliases = action.aliases.join("`, `");
    let mut text = format!("\n## {}\n\n{} Also called `{aliases}`.\n", action.id, action.description);
    let arguments = action.input_schema["properties"].as_object().unwrap();
    if !arguments.is_empty() {
        text += "\n| Argument | Type | Required | Meaning |\n|---|---|---|---|\n";
    }
    for (name, schema) in arguments {
        let is_required =
            action.input_schema["required"].as_array().is_some_and(|all| all.contains(&name.as_str().into()));
        let meaning = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
        text += &format!("| `{name}` | {} | {} | {meaning} |\n", type_of(schema), if is_required { "yes" } else { "" });
    }
    text
}

fn type_of(schema: &Value) -> String {
    let mut names: Vec<String> = if let Some(alternatives) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        alternatives.iter().map(type_of).collect()
    } else if let Some(words) = schema["enum"].as_array() {
        words.iter().filter_map(Value::as_str).map(|word| format!("`{word}`")).collect()
    } else if let Some(word) = schema["const"].as_str() {
        vec![format!("`{word}`")]
    } else if let Some(tag) = schema["properties"]["type"]["const"].as_str() {
        vec![format!("`{{\"type\": \"{tag}\"}}`")]
    } else {
        let types = schema["type"].as_array().cloned().unwrap_or_else(|| vec![schema["type"].clone()]);
        types.iter().map(|name| name.as_str().unwrap_or("any").to_owned()).collect()
    };
    names.retain(|name| name != "null" && !name.is_empty());
    names.join(", ")
}
