//! Addresses and paths in settings, checked as they are set.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

const LONGEST_TOPIC: usize = 64;

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Nobody on the way can read what is sent there.
pub fn is_private(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

/// A user or a password before the host. A password can keep an address from parsing, and then any `@` counts.
pub fn holds_a_login(address: &str) -> bool {
    match Url::parse(address).ok().filter(Url::has_host) {
        Some(url) => !url.username().is_empty() || url.password().is_some(),
        None => address.contains('@'),
    }
}

/// An IP address and a port. A port alone is on loopback.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ListenAddress(pub SocketAddr);

impl ListenAddress {
    pub fn is_loopback(self) -> bool {
        self.0.ip().to_canonical().is_loopback()
    }
}

impl TryFrom<String> for ListenAddress {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let lowered = text.to_lowercase();
        let port = lowered.strip_prefix("localhost:").unwrap_or(&lowered).parse::<u16>();
        let address = text.parse().or(port.map(|port| (Ipv4Addr::LOCALHOST, port).into()));
        address.map(Self).map_err(|_| format!("“{text}” is not an IP address with a port, such as 127.0.0.1:7420"))
    }
}

impl From<ListenAddress> for String {
    fn from(address: ListenAddress) -> Self {
        address.0.to_string()
    }
}

/// Where a phone finds the app. It ends in a slash.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SiteUrl(pub Url);

impl TryFrom<String> for SiteUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut url = private_url(&text)?;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(Self(url))
    }
}

impl From<SiteUrl> for String {
    fn from(site: SiteUrl) -> Self {
        site.0.into()
    }
}

/// A topic on an ntfy server, written as one URL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NtfyTopic {
    /// It ends in a slash.
    pub server: Url,
    pub name: String,
}

impl TryFrom<String> for NtfyTopic {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let url = private_url(&text)?;
        let (folder, name) = url.path().trim_end_matches('/').rsplit_once('/').unwrap_or_default();
        let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(1..=LONGEST_TOPIC).contains(&name.len()) || !name.bytes().all(fits) {
            return Err(format!("the address must end in a topic of up to {LONGEST_TOPIC} letters, digits, - and _"));
        }
        let mut server = url.clone();
        server.set_path(&format!("{folder}/"));
        Ok(Self { server, name: name.to_owned() })
    }
}

impl From<NtfyTopic> for String {
    fn from(topic: NtfyTopic) -> Self {
        format!("{}{}", topic.server, topic.name)
    }
}

/// What carries a link where no direct path can be found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Relay {
    /// The public relays and the lookup service of iroh's makers.
    Default,
    None,
    /// It may be plain HTTP, since all that it carries is encrypted.
    At(Url),
}

impl TryFrom<String> for Relay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_plain = |url: &Url| ["http", "https"].contains(&url.scheme()) && url.password().is_none();
        match text.to_lowercase().as_str() {
            "default" => Ok(Self::Default),
            "none" | "off" => Ok(Self::None),
            _ => Url::parse(&text).ok().filter(is_plain).map(Self::At).ok_or_else(|| {
                "give default, none, or an address that starts with https:// or http:// and holds no password"
                    .to_owned()
            }),
        }
    }
}

impl From<Relay> for String {
    fn from(relay: Relay) -> Self {
        match relay {
            Relay::Default => "default".to_owned(),
            Relay::None => "none".to_owned(),
            Relay::At(url) => url.into(),
        }
    }
}

/// No error quotes it, since it may hold a password.
fn private_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(is_private);
    let url = url.ok_or("the address must start with https://, unless it is on this computer")?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err("the address cannot hold a user, a password, a ? or a #".to_owned());
    }
    Ok(url)
}

/// The core does not run in the folder where the path was typed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct FullPath(pub PathBuf);

impl TryFrom<PathBuf> for FullPath {
    type Error = String;

    fn try_from(path: PathBuf) -> Result<Self, String> {
        if path.is_absolute() { Ok(Self(path)) } else { Err(format!("“{}” is not a full path", path.display())) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{Result, Settings};

    fn set(key: &str, text: &str) -> Result<Value> {
        Settings::default().with(key, &json!(text))?.get(key)
    }

    #[test]
    fn addresses_are_taken_as_people_type_them() {
        for (key, typed, stored) in [
            ("phone.listen", "7420", "127.0.0.1:7420"),
            ("phone.listen", " LocalHost:80 ", "127.0.0.1:80"),
            ("phone.listen", "[::1]:7420", "[::1]:7420"),
            ("phone.url", "HTTPS://Laptop.example", "https://laptop.example/"),
            ("phone.url", "https://laptop.example:443/sayso", "https://laptop.example/sayso/"),
            ("phone.ntfy_url", "https://push.example/ntfy/My_topic/", "https://push.example/ntfy/My_topic"),
        ] {
            assert_eq!(set(key, typed).unwrap(), stored);
            assert_eq!(set(key, "Off").unwrap(), Value::Null);
        }
    }

    #[test]
    fn an_address_that_cannot_work_is_explained() {
        for (key, typed, cause) in [
            ("phone.listen", "laptop", "127.0.0.1:7420"),
            ("phone.listen", "70000", "127.0.0.1:7420"),
            ("phone.url", "http://192.168.1.4:7420", "https://"),
            ("phone.url", "https://me:hunter2@laptop.example", "a password"),
            ("phone.ntfy_url", "https://push.example", "a topic"),
            ("phone.certificate", "cert.pem", "full path"),
        ] {
            let message = set(key, typed).unwrap_err().message;
            assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
        }
    }
}
