use std::path::PathBuf;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum VoiceCommand {
    /// Show what a recording would answer to the oldest open request. It changes nothing
    #[command(after_help = "Example:\n  sayso voice try allow.wav")]
    Try {
        /// WAV files. Several are the turns of one conversation
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Download the speech model from Hugging Face, or go on with a download
    #[command(after_help = "Example:\n  sayso voice download")]
    Download {
        /// By default, the one that the setting voice.model names
        model: Option<String>,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Hold the model for the app
    #[command(hide = true, after_help = "Example:\n  sayso voice worker FOLDER")]
    Worker { folder: PathBuf },
}
