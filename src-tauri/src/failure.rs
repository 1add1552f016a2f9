//! Says why the core did not start. Someone who launched Sayso from a menu sees no stderr, so a window says it too.

use std::process::ExitCode;

use sayso_model::{Error, text};
use tauri::{Context, WebviewUrl, WebviewWindowBuilder, http};

const ADDRESS: &str = if cfg!(windows) { "http://failure.localhost" } else { "failure://localhost" };

pub fn show(context: Context, error: &Error) -> tauri::Result<ExitCode> {
    let cause = text::visible(&error.message);
    eprintln!("Sayso could not start. {cause}");
    let page = include_str!("failure.html").replace("{cause}", &cause.replace('&', "&amp;").replace('<', "&lt;"));
    let app = tauri::Builder::default()
        .register_uri_scheme_protocol("failure", move |_, _| {
            let mut response = http::Response::new(page.clone().into_bytes());
            response.headers_mut().insert(http::header::CONTENT_TYPE, http::HeaderValue::from_static("text/html"));
            response
        })
        .build(context)?;
    let url = WebviewUrl::CustomProtocol(ADDRESS.parse().map_err(tauri::Error::InvalidUrl)?);
    WebviewWindowBuilder::new(&app, "failure", url).title("Sayso could not start").inner_size(560.0, 260.0).build()?;
    app.run_return(|_, _| {});
    Ok(ExitCode::FAILURE)
}
