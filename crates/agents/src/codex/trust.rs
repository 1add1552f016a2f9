//! Whether Codex will run our hooks. It runs one only once the person has reviewed it there, which Sayso never does
//! for them. It remembers that by the hook's place in the file and a hash of the entry.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::home::CodexHome;
use crate::{config::TomlDocument, hook_entries::Installed, tool_input};

pub(super) fn problem(home: &CodexHome, installed: &[Installed], config: &TomlDocument) -> Option<String> {
    let spellings = [home.clone(), CodexHome(home.0.canonicalize().ok()?)];
    let runs = |found: &Installed| {
        let event = snake_case(&found.entry.event);
        spellings.iter().any(|home| {
            let key = format!("{}:{event}:{}:{}", home.hooks().display(), found.group, found.index);
            let state = |field| config.get(&["hooks", "state", &key, field]);
            state("trusted_hash").and_then(|item| item.as_str()) == Some(&hash(&event, &found.entry.hook))
                && state("enabled").and_then(|item| item.as_bool()) != Some(false)
        })
    };
    (!installed.iter().all(runs)).then(|| {
        "Codex does not trust Sayso's hooks yet, so `codex exec` and `codex --no-daemon` are not seen. Start Codex and \
         trust them in its review, or under /hooks."
            .to_owned()
    })
}

/// Removing our hooks moves those that come after them.
pub(super) fn shift_warning(installed: &[Installed], hooks: &Value) -> Option<String> {
    let is_followed = |found: &Installed| {
        let groups = tool_input::list(hooks, &found.entry.event);
        found.group + 1 < groups.len() || found.index + 1 < tool_input::list(&groups[found.group], "hooks").len()
    };
    installed.iter().any(is_followed).then(|| {
        "Your hooks that come after Sayso's move up, so Codex will not run them until you review them again.".to_owned()
    })
}

fn hash(event: &str, hook: &Value) -> String {
    let mut hook = hook.clone();
    hook["async"] = (hook["async"] == true).into();
    let mut identity = json!({ "event_name": event, "hooks": [hook] });
    identity.sort_all_objects();
    format!("sha256:{:x}", Sha256::digest(identity.to_string()))
}

fn snake_case(event: &str) -> String {
    let marked = event.chars().flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter]));
    marked.skip(1).collect::<String>().to_lowercase()
}
