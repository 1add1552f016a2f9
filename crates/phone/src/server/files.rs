//! The app's files. `scripts/phone-app` packs them, so that `cargo install` needs no Node.js.

use std::{collections::HashMap, io};

use hyper::{body::Bytes, header};
use sayso_http::Url;
use sayso_model::{Error, Result};
use serde_json::json;

use super::routes::Response;

/// Each file in it is compressed by itself, and is sent as it is.
const ARCHIVE: &[u8] = include_bytes!("../../app.tar");
const PAGE: &str = "index.html";
const MANIFEST: &str = "manifest.webmanifest";

pub struct Files {
    compressed: HashMap<String, &'static [u8]>,
    manifest: Bytes,
}

impl Files {
    pub fn of(url: &Url) -> Result<Self> {
        let compressed = index().map_err(|error| Error::failed(format!("The built-in app is damaged: {error}")))?;
        Ok(Self { compressed, manifest: manifest(url).into() })
    }

    pub fn get(&self, path: &str, takes_gzip: bool) -> Option<Response> {
        let path = if path.is_empty() { PAGE } else { path };
        // What is in assets/ has its content's hash in its name.
        let caching = if path.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
        let response = hyper::Response::builder()
            .header(header::CONTENT_TYPE, content_type(path))
            .header(header::CACHE_CONTROL, caching)
            .header(header::VARY, "accept-encoding");
        if path == MANIFEST {
            return response.body(self.manifest.clone().into()).ok();
        }
        #[cfg(debug_assertions)]
        if let Some(folder) = std::env::var_os("SAYSO_PHONE_APP").filter(|_| !path.contains("..")) {
            let file = std::fs::read(std::path::Path::new(&folder).join(path.trim_start_matches('/'))).ok()?;
            return response.body(file.into()).ok();
        }
        let compressed = *self.compressed.get(path)?;
        if takes_gzip {
            return response.header(header::CONTENT_ENCODING, "gzip").body(compressed.into()).ok();
        }
        let mut plain = Vec::new();
        io::copy(&mut flate2::bufread::GzDecoder::new(compressed), &mut plain).ok()?;
        response.body(plain.into()).ok()
    }
}

fn index() -> io::Result<HashMap<String, &'static [u8]>> {
    let mut files = HashMap::new();
    for entry in tar::Archive::new(io::Cursor::new(ARCHIVE)).entries_with_seek()? {
        let entry = entry?;
        let content = ARCHIVE.get(entry.raw_file_position() as usize..).and_then(|it| it.get(..entry.size() as usize));
        let name = String::from_utf8_lossy(&entry.path_bytes()).trim_end_matches(".gz").to_owned();
        files.insert(name, content.ok_or(io::ErrorKind::UnexpectedEof)?);
    }
    files.contains_key(PAGE).then_some(files).ok_or(io::ErrorKind::NotFound.into())
}

/// Each inbox is an app of its own on the phone, and is named after its address.
fn manifest(url: &Url) -> String {
    let host = url.domain().and_then(|domain| domain.split('.').next()).or(url.host_str());
    let place = url.path_segments().and_then(|mut folders| folders.rfind(|name| !name.is_empty() && *name != "sayso"));
    let name = match place.or(host) {
        Some(place) if place != "sayso" => format!("Sayso {place}"),
        _ => "Sayso".to_owned(),
    };
    let icon = |size: u32, purpose: &str| json!({ "src": format!("icon-{size}.png"), "sizes": format!("{size}x{size}"), "purpose": purpose });
    let icons = [icon(192, "any"), icon(512, "any"), icon(512, "maskable")];
    json!({ "name": name, "start_url": "./", "scope": "./", "display": "standalone", "icons": icons }).to_string()
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "webmanifest" => "application/manifest+json",
        "png" => "image/png",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
