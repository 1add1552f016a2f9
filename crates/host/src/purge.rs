//! `sayso uninstall --purge`.

use std::{fs, io, path::Path};

use sayso_inbox::USER_RULES;
use sayso_ipc::Home;
use sayso_model::speech::MODEL_FILES;
use sayso_voice::MODELS_FOLDER;

use crate::{Launcher, Wanted};

/// `SAYSO_HOME` may name a folder that holds other things too, so only what Sayso wrote is deleted.
pub fn delete_data(home: &Home) -> io::Result<()> {
    let is_ours = |name: &str| {
        name.starts_with("sayso.db")
            || (name.starts_with("sayso-2") && (name.contains(".db") || name.ends_with(".rules.toml")))
            || name.starts_with(sayso_secrets::FILE_NAME)
            || (name.starts_with("sayso.") && name.ends_with(".log"))
            || matches!(name, "sayso.sock" | "core.lock" | "app.lock" | USER_RULES | "pipe-name" | "window.json")
    };
    let launcher_removed = Launcher::of(home).remove();
    let data = home.folder();
    // On macOS the web view cannot be given a folder, and keeps its drafts under the app's identifier.
    let of_webkit = std::env::home_dir()
        .filter(|_| cfg!(target_os = "macos") && home.chosen_folder().is_none())
        .map(|user| user.join("Library/WebKit/app.sayso.desktop"));
    for webview in of_webkit.into_iter().chain([data.join("desktop/webview")]).filter(|folder| folder.is_dir()) {
        fs::remove_dir_all(webview)?;
    }
    delete_models(&data.join(MODELS_FOLDER))?;
    let folders = [home.logs(), data.join("backups"), data.join("desktop"), data.join(Wanted::FOLDER), data.to_owned()];
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(is_ours) {
                fs::remove_file(entry.path())?;
            }
        }
        let _holds_other_files = fs::remove_dir(folder);
    }
    launcher_removed
}

fn delete_models(models: &Path) -> io::Result<()> {
    for model in fs::read_dir(models).into_iter().flatten() {
        let model = model?;
        if model.file_name().to_string_lossy().contains("--") && model.file_type()?.is_dir() {
            let files = MODEL_FILES.iter().flat_map(|name| [name.to_string(), format!("{name}.part")]);
            files.map(|name| model.path().join(name)).filter(|file| file.is_file()).try_for_each(fs::remove_file)?;
            let _holds_other_files = fs::remove_dir(model.path());
        }
    }
    let _holds_other_files = fs::remove_dir(models);
    Ok(())
}
