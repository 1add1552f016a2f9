//! Where the speech model is.

mod download;

use std::path::{Path, PathBuf};

use sayso_model::{Error, Result, speech::MODEL_FILES};

/// In the data folder.
pub const MODELS_FOLDER: &str = "models";

/// The sizes of OpenAI's models, in megabytes.
const KNOWN: [(&str, u32); 4] = [("tiny", 154), ("base", 293), ("small", 970), ("medium", 3_058)];

#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// On Hugging Face. `None` for a folder of the person's own.
    pub name: Option<String>,
    pub folder: PathBuf,
}

impl Model {
    /// From the setting `voice.model`.
    pub fn named(setting: &str, data_folder: &Path) -> Result<Self> {
        let path = match setting.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((inside, home)) => home.join(inside),
            None => PathBuf::from(setting),
        };
        if path.is_absolute() {
            return Ok(Self { name: None, folder: path });
        }
        let name = match setting.contains('/') {
            true => setting.to_owned(),
            false => format!("openai/whisper-{}", setting.to_lowercase().trim_start_matches("whisper-")),
        };
        let is_a_word = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        if setting.is_empty()
            || !name.split_once('/').is_some_and(|(owner, model)| is_a_word(owner) && is_a_word(model))
        {
            return Err(Error::invalid(format!(
                "“{setting}” is no speech model. Set voice.model to a name such as openai/whisper-base, or to a folder's full path"
            )));
        }
        let flat = name.replace('/', "--");
        let own = data_folder.join(MODELS_FOLDER).join(&flat);
        let folder = in_the_hubs_cache(&flat).filter(|cached| lacks(&own).is_some() && lacks(cached).is_none());
        Ok(Self { name: Some(name), folder: folder.unwrap_or(own) })
    }

    pub fn megabytes(&self) -> Option<u32> {
        let size = self.name.as_ref()?.strip_prefix("openai/whisper-")?.trim_end_matches(".en");
        KNOWN.iter().find(|(known, _)| *known == size).map(|(_, megabytes)| *megabytes)
    }

    pub fn ensure_present(&self) -> Result<()> {
        match (lacks(&self.folder), &self.name) {
            (None, _) => Ok(()),
            (Some(_), Some(name)) => Err(Error::not_found(format!(
                "The speech model {name} is not downloaded yet. Get it in Settings → Voice, or with `sayso voice download`"
            ))),
            (Some(file), None) => {
                Err(Error::not_found(format!("The speech model's folder {} has no {file}", self.folder.display())))
            }
        }
    }
}

fn lacks(folder: &Path) -> Option<&'static str> {
    MODEL_FILES.into_iter().find(|file| !folder.join(file).is_file())
}

/// Where Hugging Face's own clients keep a model, which then need not be downloaded twice.
fn in_the_hubs_cache(flat_name: &str) -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = || variable("HF_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache/huggingface")));
    let model = variable("HF_HUB_CACHE").or_else(|| Some(home()?.join("hub")))?.join(format!("models--{flat_name}"));
    Some(model.join("snapshots").join(std::fs::read_to_string(model.join("refs/main")).ok()?.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_never_leads_out_of_the_models_folder() {
        let named = |setting| Model::named(setting, Path::new("data"));
        for wrong in ["", "../x", "a/..", "a/b/c", "./model", "a/b?c", "a b", "a\\b/c"] {
            assert!(named(wrong).unwrap_err().message.contains("no speech model"), "{wrong}");
        }
        assert_eq!(named("maker/heard-v2.en").unwrap().folder, Path::new("data/models/maker--heard-v2.en"));
        assert_eq!(named("Tiny").unwrap().name.unwrap(), "openai/whisper-tiny");
    }
}
