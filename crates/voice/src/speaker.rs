//! The system's voice, through the program that each system has for it.

use std::{
    io::ErrorKind,
    process::Stdio,
    time::{Duration, Instant},
};

use sayso_model::{Error, Result, speech::Tongue, text};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::{Child, Command},
};

const SHORTEST_LETTER: Duration = Duration::from_millis(8);
const SPEECH_DISPATCHER: &str = "spd-say";

/// Dropping it ends the speech, unless a daemon does the speaking: [`Speech::hush`] ends that too.
pub struct Speech {
    program: &'static str,
    child: Box<Child>,
    /// No voice is done before this.
    earliest_end: Instant,
}

impl Speech {
    /// The text goes through stdin, where no other user can see it, and no word can be taken for a flag.
    pub fn start(text: &str, tongue: Tongue) -> Result<Self> {
        for (program, arguments) in engines(tongue) {
            let mut command = crate::unseen(program);
            match command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn() {
                Ok(mut child) => {
                    let (input, line) = (child.stdin.take(), format!("{text}\n"));
                    tokio::spawn(async move { input?.write_all(line.as_bytes()).await.ok() });
                    let earliest_end = Instant::now() + SHORTEST_LETTER * text.chars().count() as u32;
                    return Ok(Self { program, child: Box::new(child), earliest_end });
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(failed(program, &error.to_string())),
            }
        }
        Err(Error::unavailable(
            "Sayso cannot speak, since there is no speech engine. Install speech-dispatcher or espeak-ng",
        ))
    }

    /// It can be cancelled, and awaited again.
    pub async fn finished(&mut self) -> Result<()> {
        let status = self.child.wait().await.map_err(|error| failed(self.program, &error.to_string()))?;
        let mut complaints = String::new();
        if let Some(mut output) = self.child.stderr.take() {
            // A daemon that it started may keep the pipe open.
            let _ = tokio::time::timeout(Duration::from_millis(100), output.read_to_string(&mut complaints)).await;
        }
        // Without a loudspeaker, espeak-ng says so and succeeds.
        if complaints.lines().any(|line| line.starts_with("error:")) {
            return Err(Error::unavailable("Sayso cannot speak, since no loudspeaker or headphones can be opened"));
        }
        match status.success() {
            // spd-say also succeeds when another program has silenced it.
            true if Instant::now() < self.earliest_end => {
                Err(Error::unavailable("The speech was cut short. Say “repeat”"))
            }
            true => Ok(()),
            false => Err(failed(self.program, text::first_line(&complaints).unwrap_or(&status.to_string()))),
        }
    }

    pub async fn hush(mut self) {
        let _ = self.child.kill().await;
        if self.program == SPEECH_DISPATCHER {
            let stopping = Command::new(SPEECH_DISPATCHER).arg("--stop").kill_on_drop(true).status();
            let _ = tokio::time::timeout(Duration::from_secs(1), stopping).await;
        }
    }
}

fn failed(program: &str, cause: &str) -> Error {
    Error::unavailable(format!("Sayso cannot speak, since {program} failed: {cause}"))
}

fn engines(tongue: Tongue) -> Vec<(&'static str, Vec<&'static str>)> {
    let is_chinese = tongue == Tongue::Chinese;
    if cfg!(target_os = "macos") {
        vec![("/usr/bin/say", if is_chinese { vec!["-v", "Tingting"] } else { Vec::new() })]
    } else if cfg!(windows) {
        let culture = if is_chinese { "'zh-CN'" } else { "'en-US'" };
        let script = ["& {", include_str!("speak.ps1").trim_end(), "}", culture];
        vec![("powershell", [&["-NoProfile", "-NonInteractive", "-Command"][..], &script].concat())]
    } else {
        // espeak-ng's plain `cmn` reads the tones of its own pinyin as English numbers.
        let (language, voice) = if is_chinese { ("zh", "cmn-latn-pinyin") } else { ("en", "en-us") };
        vec![
            (SPEECH_DISPATCHER, vec!["--pipe-mode", "--wait", "--punctuation-mode", "none", "--language", language]),
            ("espeak-ng", vec!["--stdin", "-v", voice]),
        ]
    }
}
