//! Shell completions and man pages, drawn from the argument parser.

use std::{fs, path::Path};

use clap::CommandFactory;
use clap_complete::Shell;
use sayso_model::Error;
use serde_json::json;

use crate::{
    arguments::Arguments,
    context::{Context, Done, write_line},
};

pub fn completions(shell: Shell) -> Done {
    // The generator panics if its reader goes away, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "sayso", &mut script);
    write_line(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}

pub fn man_pages(context: &Context, folder: &Path) -> Done {
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
        .map_err(|error| Error::failed(format!("Cannot write the man pages to {}: {error}", folder.display())))?;
    let folder = folder.display().to_string();
    context.show(&json!({ "folder": folder }), |_| format!("The man pages are in {folder}."));
    Ok(())
}
