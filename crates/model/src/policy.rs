use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Surface, keyword::keywords};

keywords!(
    /// Ordered from loose to strict, so that `max` is the stricter of two.
    Policy { Allow = "allow", Ask = "ask", Disabled = "disabled" }
);

keywords!(Effect { Reads = "reads", Writes = "writes", Destroys = "destroys" });

/// What the gate did with a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome {
    Executed {
        result: Value,
    },
    /// The call waits in the inbox as this approval request.
    Queued {
        id: String,
    },
    Disabled {
        reason: String,
    },
}

/// One action as the registry describes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ActionInfo {
    pub id: String,
    pub title: String,
    pub description: String,
    pub area: String,
    pub effect: Effect,
    pub aliases: Vec<String>,
    pub input_schema: Value,
    /// The policy in force on each surface.
    pub policies: std::collections::BTreeMap<Surface, Policy>,
    /// One for each surface, in the order of `Surface`.
    pub cells: Vec<PolicyCell>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PolicyCell {
    pub surface: Surface,
    /// The policy in force.
    pub policy: Policy,
    pub default: Policy,
    /// False where the action is never available on this surface.
    pub offered: bool,
    /// The policies that the person may choose here.
    pub options: Vec<Policy>,
    /// An administrator's file sets a floor here.
    pub managed: bool,
    /// Why `options` lacks some policy.
    pub restriction: Option<String>,
}

impl Policy {
    /// As `parse`, and also takes "off", which is what the window calls `disabled`.
    pub fn from_words(text: &str) -> crate::Result<Self> {
        if text.trim().eq_ignore_ascii_case("off") { Ok(Self::Disabled) } else { text.parse() }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Allow => "Allow",
            Self::Ask => "Ask",
            Self::Disabled => "Off",
        }
    }
}
