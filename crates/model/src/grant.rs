use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{RequestRow, Timestamp, keyword::keywords};

keywords!(
    /// Which calls a grant covers.
    Reach { Exact = "exact", Prefix = "prefix", Tool = "tool" }
);

keywords!(
    /// Where a grant holds.
    Scope {
        Session = "session",
        /// Every session in the repository and its worktrees.
        Project = "project",
    }
);

/// Asks for a grant together with an approval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct Remember {
    pub reach: Reach,
    pub scope: Scope,
    /// Without it, a session's grant lasts until the session ends, and a project's for 30 days.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub for_secs: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct GrantOffer {
    pub reach: Reach,
    pub scope: Scope,
    /// The command, prefix or tool that would be matched, to be drawn as code.
    pub pattern: String,
    pub label: String,
    /// The scope, spelled out.
    pub description: String,
}

/// A standing "don't ask again".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Grant {
    pub id: String,
    #[serde(flatten)]
    pub offer: GrantOffer,
    pub tool: String,
    /// Identifies the calls that it covers, beyond what `pattern` shows.
    pub matcher: String,
    /// The key of the session, or the path of the repository, in which it holds.
    pub holder: String,
    /// The holder, for people.
    pub holder_label: String,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub uses: u32,
}

/// What a grant would have done in its project's history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct GrantForecast {
    /// How many of the project's latest requests it would have approved.
    pub covered: u32,
    /// The newest few of those.
    pub examples: Vec<RequestRow>,
    /// Those that the person denied, however long ago.
    pub denied: Vec<RequestRow>,
    /// How many open requests it would settle now, beside this one.
    pub open: u32,
}
