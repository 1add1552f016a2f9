#[path = "../packaging/code_layout.rs"]
mod code_layout;

use std::{error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    // Without these, a new file in either folder would be left out silently.
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    println!("cargo:rerun-if-changed=ui/dist");
    if !tauri_build::is_dev() && !Path::new("ui/dist/index.html").exists() {
        return Err("The interface is not built. Run: npm --prefix ui ci && npm --prefix ui run build".into());
    }
    code_layout::arrange()?;
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json");
    Ok(tauri_build::try_build(attributes)?)
}
