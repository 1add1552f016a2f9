//! Says why the core did not start. Someone who launched Sayso from a menu sees no stderr, so a window says it too.

use std::process::ExitCode;

use sayso_attention::language::{self, from_core, say};
use sayso_model::{Error, Language, text};
use tauri::{Context, WebviewUrl, WebviewWindowBuilder, http};

const ADDRESS: &str = if cfg!(windows) { "http://failure.localhost" } else { "failure://localhost" };

pub fn show(context: Context, error: &Error) -> tauri::Result<ExitCode> {
    let cause = text::visible(&error.message);
    eprintln!("Sayso could not start. {cause}");
    // The setting is in the database, which may be what failed.
    language::speak(Language::System);
    let title = say("Sayso could not start");
    let page = include_str!("failure.html")
        .replace("{language}", language::tag())
        .replace("{title}", title)
        .replace("{meanwhile}", say("Until it runs, your agents ask in their own terminals."))
        .replace("{cause}", &text::escape_markup(&from_core(&cause)));
    let app = tauri::Builder::default()
        .register_uri_scheme_protocol("failure", move |_, _| {
            let mut response = http::Response::new(page.clone().into_bytes());
            response.headers_mut().insert(http::header::CONTENT_TYPE, http::HeaderValue::from_static("text/html"));
            response
        })
        .build(context)?;
    let url = WebviewUrl::CustomProtocol(ADDRESS.parse().map_err(tauri::Error::InvalidUrl)?);
    WebviewWindowBuilder::new(&app, "failure", url).title(title).inner_size(560.0, 260.0).build()?;
    app.run_return(|_, _| {});
    Ok(ExitCode::FAILURE)
}
