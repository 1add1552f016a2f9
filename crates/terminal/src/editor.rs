//! The folders that VS Code and its relatives have open, from their own record of their windows.

use std::path::PathBuf;

use serde_json::Value;

use crate::seat::Editor;

pub async fn open_folders(editor: &Editor) -> Vec<PathBuf> {
    let Some(settings) = dirs::config_dir() else { return Vec::new() };
    let file = settings.join(editor.product).join("User/globalStorage/storage.json");
    let record: Value = serde_json::from_slice(&tokio::fs::read(file).await.unwrap_or_default()).unwrap_or_default();
    let folders = record["backupWorkspaces"]["folders"].as_array().into_iter().flatten();
    let local = |folder: &Value| {
        let address = url::Url::parse(folder["folderUri"].as_str()?).ok()?;
        (address.scheme() == "file").then(|| address.to_file_path().ok())?
    };
    folders.filter_map(local).collect()
}
