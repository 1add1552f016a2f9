//! What the window and the tray show of voice. It lives in memory, and goes when the conversation ends.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum VoicePhase {
    #[default]
    Idle,
    /// Set before the microphone opens, and until it has closed.
    Listening,
    Thinking,
    Speaking,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Conversation {
    pub phase: VoicePhase,
    pub heard: Option<String>,
    pub understood: Option<String>,
    pub said: Option<String>,
    /// The request that was read out last, while answers are for it.
    pub request_id: Option<String>,
    /// The person's last answer must be given in the window.
    pub needs_screen: bool,
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct DownloadProgress {
    pub received_mb: u32,
    pub total_mb: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SpeechModel {
    /// Its name on Hugging Face, unless it is a folder of the person's own.
    pub name: Option<String>,
    pub is_ready: bool,
    pub megabytes: Option<u32>,
    pub download: Option<DownloadProgress>,
    /// Why it cannot be used, or why its download failed.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct VoiceStatus {
    #[serde(flatten)]
    pub conversation: Conversation,
    pub model: SpeechModel,
}
