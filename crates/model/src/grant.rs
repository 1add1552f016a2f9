use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Timestamp, keyword::keywords};

keywords!(
    /// Which calls a grant covers.
    Reach { Exact = "exact", Prefix = "prefix", Tool = "tool" }
);

keywords!(
    /// Where a grant holds.
    Scope { Session = "session" }
);

/// Asks for a grant together with an approval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct Remember {
    pub reach: Reach,
    pub scope: Scope,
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
    /// The key of the session in which it holds.
    pub holder: String,
    /// The holder, for people.
    pub holder_label: String,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub uses: u32,
}
