//! Decides what may be handed to git. Some "URLs" make it run a program, and some words are options.

use sayso_model::{Error, Result, text};

use crate::files::InnerPath;

#[derive(Debug, PartialEq)]
pub struct GitUrl {
    pub url: String,
    /// For `GIT_ALLOW_PROTOCOL`, which also binds redirects and the user's `insteadOf` rules.
    pub protocols: &'static str,
    pub revision: Option<String>,
    pub subfolder: Option<InnerPath>,
}

impl GitUrl {
    /// `None` for a location that is a path.
    pub fn parse(location: &str, from_person: bool) -> Result<Option<Self>> {
        // One letter before the colon is a Windows drive.
        let is_remote = |(start, _): &(&str, &str)| start.len() > 1 && !start.contains(['/', '\\']);
        let Some((start, rest)) = location.split_once(':').filter(is_remote) else { return Ok(None) };
        let refuse = |cause: &str| Err(Error::invalid(format!("Sayso does not fetch from this URL: {cause}.")));
        let (scheme, authority) = match rest.strip_prefix("//") {
            Some(rest) => (start.to_lowercase(), rest.split('/').next().unwrap_or_default()),
            None if rest.starts_with(':') => return refuse("it would have git run a helper program"),
            None => ("ssh".to_owned(), start),
        };
        let protocols = match scheme.as_str() {
            "https" | "ssh" => "https:ssh",
            "file" => "file",
            "http" | "git" if from_person => "http:git:https:ssh",
            _ => return refuse("use https://, ssh:// or file://"),
        };
        if authority.split('@').any(|part| part.starts_with('-')) || location.chars().any(text::is_hidden) {
            return refuse("it has a leading dash or a control character");
        }
        if authority.rsplit_once('@').is_some_and(|(user, _)| scheme != "ssh" || user.contains(':')) {
            return refuse("a password or token in it would be kept in History. Use git's credential helper");
        }
        let url = if rest.starts_with("//") { format!("{scheme}:{rest}") } else { location.to_owned() };
        let plain = Self { url, protocols, revision: None, subfolder: None };
        if scheme == "https" { plain.without_page().map(Some) } else { Ok(Some(plain)) }
    }

    /// What the caller names wins over what the URL implies.
    pub fn narrowed(self, revision: Option<&str>, subfolder: Option<InnerPath>) -> Result<Self> {
        let revision = revision.map(str::to_owned).or(self.revision);
        let is_plain = |name: &str| {
            name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "._-/+@".contains(c))
        };
        if let Some(odd) = revision.as_deref().filter(|name| !is_plain(name)) {
            return Err(Error::invalid(format!("“{}” is not a branch, a tag or a commit.", text::visible(odd))));
        }
        Ok(Self { revision, subfolder: subfolder.or(self.subfolder), ..self })
    }

    /// People paste the address of the page that shows the skill: `…/owner/repo/tree/main/skills/pdf`.
    fn without_page(self) -> Result<Self> {
        let address = self.url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        let parts: Vec<_> = address.split('/').collect();
        let Some(view) = (5..parts.len().saturating_sub(1)).find(|index| matches!(parts[*index], "tree" | "blob"))
        else {
            return Ok(Self { url: address.to_owned(), ..self });
        };
        let folder = &parts[view + 2..];
        let folder = folder.split_last().filter(|_| parts[view] == "blob").map_or(folder, |(_, parent)| parent);
        Ok(Self {
            url: parts[..view].join("/").trim_end_matches("/-").to_owned(),
            protocols: self.protocols,
            revision: Some(parts[view + 1].to_owned()),
            subfolder: (!folder.is_empty()).then(|| InnerPath::new(&folder.join("/"))).transpose()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_not_urls() {
        for path in ["/home/a:b", "C:\\skills", "~/skills", "skills"] {
            assert_eq!(GitUrl::parse(path, true), Ok(None));
        }
    }

    #[test]
    fn urls_that_run_programs_or_hold_secrets_are_refused() {
        for url in ["ext::sh -c x", "fd::3", "odd://h/r", "-oProxyCommand=x:r", "ssh://-oX/r", "https://token@h/r"] {
            assert!(GitUrl::parse(url, true).is_err(), "{url}");
        }
        assert!(GitUrl::parse("git@h:r.git", false).unwrap().unwrap().narrowed(Some("--upload-pack=x"), None).is_err());
    }

    #[test]
    fn only_a_person_may_choose_an_unencrypted_url() {
        assert!(GitUrl::parse("http://h/r", true).is_ok());
        assert!(GitUrl::parse("http://h/r", false).is_err());
    }

    #[test]
    fn the_address_of_a_page_names_repository_revision_and_folder() {
        for page in ["tree/v1/skills/pdf/", "blob/v1/skills/pdf/SKILL.md?plain=1", "-/tree/v1/skills/pdf"] {
            let url = GitUrl::parse(&format!("https://h/owner/repo/{page}"), false).unwrap().unwrap();
            assert_eq!((url.url.as_str(), url.revision.as_deref()), ("https://h/owner/repo", Some("v1")));
            assert_eq!(url.subfolder.unwrap().as_str(), "skills/pdf");
        }
    }
}
