//! The names under which the app is served. Any other `Host` is DNS rebinding, and any other `Origin` another site.

use std::net::SocketAddr;

use sayso_http::Url;
use sayso_model::{Error, Result, SiteUrl};

#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub address: SocketAddr,
    /// What a phone opens.
    pub url: Url,
    /// That one, and the listener's own, which a proxy may put in `Host`.
    names: Vec<Url>,
}

impl Site {
    pub fn of(address: SocketAddr, has_tls: bool, public: Option<SiteUrl>) -> Result<Self> {
        let scheme = if has_tls { "https" } else { "http" };
        let own = (!address.ip().is_unspecified()).then(|| address.to_string());
        let by_name = address.ip().is_loopback().then(|| format!("localhost:{}", address.port()));
        let own = own.into_iter().chain(by_name).filter_map(|host| Url::parse(&format!("{scheme}://{host}/")).ok());
        let names: Vec<Url> = public.map(|public| public.0).into_iter().chain(own).collect();
        let url = names.first().cloned().ok_or_else(|| {
            Error::invalid(format!("A phone cannot open {address}. Put the certificate's address in phone.url"))
        })?;
        Ok(Self { address, url, names })
    }

    pub fn has_host(&self, host: &str) -> bool {
        self.names.iter().any(|name| {
            let (known, port) = (name.host_str().unwrap_or_default(), name.port_or_known_default().unwrap_or_default());
            // A proxy may leave the port out.
            host.eq_ignore_ascii_case(known) || host.eq_ignore_ascii_case(&format!("{known}:{port}"))
        })
    }

    pub fn has_origin(&self, origin: &str) -> bool {
        self.names.iter().any(|name| name.origin().ascii_serialization() == origin)
    }

    /// The path below the app's own, whether or not a proxy has cut that off.
    pub fn route<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix(self.url.path()).or(path.strip_prefix('/')).unwrap_or(path)
    }

    /// For the content security policy. Older browsers do not count a WebSocket as `'self'`.
    pub fn socket_origins(&self) -> String {
        let origins = self.names.iter().map(|name| name.origin().ascii_serialization().replacen("http", "ws", 1));
        origins.filter(|origin| !origin.contains('[')).collect::<Vec<_>>().join(" ")
    }
}
