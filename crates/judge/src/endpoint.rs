//! Where the judge is, and what may be sent there.

use sayso_model::{Error, JudgeProvider, Result, Settings};
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Api {
    Openai,
    Anthropic,
}

impl Api {
    fn own_origin(self) -> &'static str {
        match self {
            Self::Openai => "https://api.openai.com",
            Self::Anthropic => "https://api.anthropic.com",
        }
    }

    /// People give a host, a base as the provider's libraries take it, or the whole address.
    fn complete(self, path: &str) -> String {
        let path = path.trim_end_matches('/');
        let rest = match self {
            Self::Openai if path.ends_with("/chat/completions") => "",
            Self::Openai if path.is_empty() => "/v1/chat/completions",
            Self::Openai => "/chat/completions",
            Self::Anthropic if path.ends_with("/messages") => "",
            Self::Anthropic if path.ends_with("/v1") => "/messages",
            Self::Anthropic => "/v1/messages",
        };
        format!("{path}{rest}")
    }
}

#[derive(Debug)]
pub(crate) struct Endpoint {
    pub api: Api,
    pub url: Url,
}

impl Endpoint {
    /// No error quotes the URL, which may hold a secret.
    pub fn of(settings: &Settings) -> Result<Self> {
        let api = match settings.judge_provider {
            JudgeProvider::Openai => Api::Openai,
            JudgeProvider::Anthropic => Api::Anthropic,
            JudgeProvider::Off => {
                return Err(Error::invalid("The judge is off. Set judge.provider to openai or anthropic first"));
            }
        };
        let base = Some(settings.judge_url.trim()).filter(|url| !url.is_empty()).unwrap_or(api.own_origin());
        if !["http://", "https://"].iter().any(|scheme| base.to_ascii_lowercase().starts_with(scheme)) {
            return Err(Error::invalid("The judge's URL must start with http:// or https://"));
        }
        let mut url = Url::parse(base).map_err(|error| Error::invalid(format!("The judge's URL is wrong: {error}")))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::invalid("The judge's URL must not hold a name or password. Set a key instead"));
        }
        url.set_path(&api.complete(url.path()));
        Ok(Self { api, url })
    }

    /// The scheme, host and port. A key belongs to one of these.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub fn is_providers_own(&self) -> bool {
        self.origin() == self.api.own_origin()
    }

    pub fn is_loopback(&self) -> bool {
        sayso_http::is_loopback(&self.url)
    }

    pub fn is_encrypted(&self) -> bool {
        self.url.scheme() == "https"
    }

    pub fn ensure_fit_for_a_key(&self) -> Result<()> {
        if self.is_encrypted() || self.is_loopback() {
            return Ok(());
        }
        Err(Error::invalid(format!("A key would travel to {} unencrypted. Use https://, or no key", self.origin())))
    }
}

#[cfg(test)]
mod tests {
    use JudgeProvider::{Anthropic, Openai};

    use super::*;

    fn endpoint(judge_provider: JudgeProvider, url: &str) -> Result<Endpoint> {
        Endpoint::of(&Settings { judge_provider, judge_url: url.to_owned(), ..Settings::default() })
    }

    #[test]
    fn a_host_a_base_or_the_whole_address_will_do() {
        for (provider, given, whole) in [
            (Openai, "", "https://api.openai.com/v1/chat/completions"),
            (Openai, "HTTP://LocalHost:8080", "http://localhost:8080/v1/chat/completions"),
            (Openai, "https://a.example/api/v1/?v=2", "https://a.example/api/v1/chat/completions?v=2"),
            (Openai, "https://a.example/chat/completions", "https://a.example/chat/completions"),
            (Anthropic, "", "https://api.anthropic.com/v1/messages"),
            (Anthropic, "https://a.example/claude", "https://a.example/claude/v1/messages"),
            (Anthropic, "https://a.example/v1/", "https://a.example/v1/messages"),
            (Anthropic, "https://a.example/v1/messages", "https://a.example/v1/messages"),
        ] {
            assert_eq!(endpoint(provider, given).unwrap().url.as_str(), whole);
        }
    }

    #[test]
    fn a_wrong_address_is_explained_and_not_quoted() {
        for (url, cause) in [("hunter2:8080", "http://"), ("http://a:hunter2", "port"), ("http://a:hunter2@b", "a key")]
        {
            let message = endpoint(Openai, url).unwrap_err().message;
            assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
        }
    }

    #[test]
    fn a_key_goes_over_plain_http_only_to_this_computer() {
        let is_fit = |url| endpoint(Openai, url).unwrap().ensure_fit_for_a_key().is_ok();
        assert_eq!(
            ["http://localhost", "http://127.0.0.1", "http://[::1]", "https://a.example"].map(is_fit),
            [true; 4]
        );
        assert_eq!(
            ["http://192.0.2.1", "http://localhost.example", "http://127.0.0.1.example"].map(is_fit),
            [false; 3]
        );
    }
}
