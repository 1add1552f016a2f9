//! Invariant: every request is checked for its `Host` and `Origin` first, and no reply over HTTP holds inbox data.

use http_body_util::Full;
use hyper::{
    Method, Request, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderValue},
};
use sayso_model::{Error, Result};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Site, files::Files};

pub type Response = hyper::Response<Full<Bytes>>;

pub struct Routes {
    pub site: Site,
    files: Files,
    content_policy: HeaderValue,
}

impl Routes {
    pub fn of(site: Site) -> Result<Self> {
        let policy = format!(
            "default-src 'self'; connect-src 'self' {}; object-src 'none'; base-uri 'none'; form-action 'none'; \
             frame-ancestors 'none'",
            site.socket_origins()
        );
        let content_policy = HeaderValue::try_from(policy).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(Self { files: Files::of(&site.url)?, site, content_policy })
    }

    pub fn respond(&self, request: &Request<Incoming>) -> Response {
        let mut response = self.route(request).unwrap_or_else(|(status, why)| {
            let mut refusal = Response::new(format!("{why}.\n").into());
            *refusal.status_mut() = status;
            refusal.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
            refusal
        });
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, self.content_policy.clone());
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
        headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
        response
    }

    fn route(&self, request: &Request<Incoming>) -> Result<Response, (StatusCode, &'static str)> {
        let said = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        if !matches!(said(header::HOST).collect::<Vec<_>>()[..], [host] if self.site.has_host(host)) {
            return Err((StatusCode::FORBIDDEN, "Sayso is not served under this name. Put its address in phone.url"));
        }
        // A browser always sends one with a WebSocket. Other programs need not, and still need a credential.
        if !said(header::ORIGIN).all(|origin| self.site.has_origin(origin)) {
            return Err((StatusCode::FORBIDDEN, "Only Sayso's own page may call this. Its address is phone.url"));
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return Err((StatusCode::METHOD_NOT_ALLOWED, "The API is the WebSocket at /api"));
        }
        match self.site.route(request.uri().path()) {
            "api" => create_response_with_body(request, Full::default)
                .map_err(|_| (StatusCode::BAD_REQUEST, "This is a WebSocket. A proxy must pass the upgrade on")),
            path => {
                let takes_gzip = said(header::ACCEPT_ENCODING).any(|encodings| encodings.contains("gzip"));
                self.files.get(path, takes_gzip).ok_or((StatusCode::NOT_FOUND, "There is no such page"))
            }
        }
    }
}
