//! What it means to read, write or run a path. Commands and file tools are held to the same rules.

use sayso_model::Risk;

use super::{
    MAX_PATH_BYTES, Paths, Zone, names,
    resolve::{below, join, native, portable},
    windows,
};
use crate::{
    arg::{FOUND, TOKEN, listed},
    files::MAX_ENTRIES,
    verdict::{Finding, PROJECT_WRITE, shown},
};

const STREAMS: &str = "/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/fd/0 /dev/fd/1 /dev/fd/2";
const GENERATORS: &str = "/dev/zero /dev/random /dev/urandom";
/// Hidden folders at home that hold only downloaded code.
const TOOL_CACHES: &str = ".cargo/registry .cargo/git .cargo/bin .rustup .nvm .pyenv .rbenv .asdf .sdkman .bun/install \
    .m2/repository .gradle/caches .nuget/packages .pub-cache .local/bin .local/lib .local/share/mise .cache/go-build";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Sees a name, or the names in a folder.
    List,
    /// Sees the names in a folder and all below it.
    Walk,
    Read,
    /// Reads a folder and all below it, but for hidden files.
    Search,
    SearchHidden,
    /// Builds or tests it, which runs what is in it.
    Build,
    Run,
    Write,
    /// May be any of these: the program is not known.
    Mention,
}

impl Paths<'_> {
    fn sensitivity(&self, path: &str) -> Option<&'static str> {
        let at_home = self.home.holds(path);
        // A project may be in /var/lib/jenkins, but /etc does not become harmless by being called one.
        let is_deep_project = self.in_project(path).is_some()
            && parts(&self.project.real).count() > 2
            && !parts(&self.project.real).take(3).any(|name| name == "etc");
        let is_ours = at_home.is_some() || is_deep_project || self.zone(path) == Zone::Temporary;
        // A project may be called `token-service` without every file in it being a secret.
        let own_part = self.in_project(path).or(at_home).unwrap_or(path);
        if self.sayso_home.as_ref().is_some_and(|data| leads_into(path, &data.real) || leads_into(path, &data.named)) {
            Some("Sayso's own data")
        } else if own_part.split(['/', ':', '=', '@', ',']).any(names::is_secret)
            || leads_into_any(path, &self.home.real, names::SECRET_IN_HOME)
            || leads_into_any(path, &self.home.named, names::SECRET_IN_HOME)
        {
            Some("which may hold secrets")
        } else if !is_ours && leads_into_any(path, "", names::SYSTEM_FOLDERS) {
            Some("which belongs to the system")
        } else {
            None
        }
    }

    /// What there is to say about using `path` from `folder`. Nothing, if it is harmless.
    pub fn judge(&self, folder: &str, path: &str, access: Access) -> Option<Finding> {
        if path.len() > MAX_PATH_BYTES {
            return access.of_unknown_path();
        }
        let if_empty = path.contains(TOKEN).then(|| self.judge(folder, &path.replace(TOKEN, ""), access)).flatten();
        let as_written = self.judge_spelling(folder, path, access);
        as_written.into_iter().chain(if_empty).max_by_key(|finding| (finding.layer, finding.risk))
    }

    fn judge_spelling(&self, folder: &str, path: &str, access: Access) -> Option<Finding> {
        let spelled = join(folder, &portable(path));
        if listed(STREAMS, path) && access != Access::Run || listed(GENERATORS, path) && access == Access::Read {
            return None;
        }
        if cfg!(windows) && access != Access::Mention && windows::is_remote(&portable(path)) {
            let text = format!("{} {}, on another computer or a device.", access.verb(), shown(path));
            return Some(Finding::ask("network-path", text).detail("Windows signs in there with your account."));
        }
        let real = self.locate(folder, path);
        let name = || self.display(real.as_ref().filter(|real| **real != spelled).unwrap_or(&spelled));
        let on_this_drive = cfg!(windows).then(|| windows::on_drive_of(folder, &spelled)).flatten();
        let meanings = [Some(&spelled), real.as_ref().filter(|real| **real != spelled), on_this_drive.as_ref()];
        if let Some(why) = meanings.into_iter().flatten().find_map(|path| self.sensitivity(path)) {
            return Some(Finding::ask("sensitive-path", format!("{} {}, {why}.", access.verb(), name())));
        }
        let Some(real) = &real else { return access.of_unknown_path() };
        match (access, self.zone(real)) {
            (Access::Write, zone) => Some(self.judge_write(&spelled, real, zone)),
            (Access::Mention, _) | (Access::Run | Access::Build, Zone::Project) => None,
            (Access::Run, _) => Some(
                Finding::ask("outside-code", format!("Runs {}, which is not part of the project.", name()))
                    .detail("Sayso cannot see what it does."),
            ),
            (Access::Build, _) => {
                Some(Finding::undecided("outside-project", format!("Works on {}, outside the project.", name())))
            }
            _ => self.judge_read(real, access),
        }
    }

    fn judge_write(&self, spelled: &str, real: &str, zone: Zone) -> Finding {
        let name = self.display(real);
        let guarded =
            [spelled, real].into_iter().find_map(|path| names::guarded(self.in_project(path).unwrap_or(path)));
        match (guarded, zone) {
            (Some(what), _) => Finding::ask("guarded-write", format!("Changes {what}: {name}."))
                .detail("What is written there can run later, or change what you are asked about."),
            (_, Zone::Project) => Finding::undecided(PROJECT_WRITE, format!("Changes {name} in the project.")),
            (_, Zone::Temporary) => {
                Finding::undecided("temporary-write", format!("Writes the temporary file {name}.")).risk(Risk::Low)
            }
            (_, Zone::Outside) => Finding::ask("outside-write", format!("Writes to {name}, outside the project.")),
        }
    }

    fn judge_read(&self, real: &str, access: Access) -> Option<Finding> {
        // `find … | xargs cat` and `**` read a whole folder, as a search does.
        let tree =
            real.find(FOUND).or_else(|| real.find("**")).map(|at| real[..at].rsplit_once('/').unwrap_or_default().0);
        let access = match (tree, access) {
            (Some(_), Access::List) => Access::Walk,
            (Some(_), Access::Read) if real.ends_with(FOUND) => Access::SearchHidden,
            (Some(_), Access::Read) => Access::Search,
            _ => access,
        };
        let folder = tree.unwrap_or(real);
        let name = || self.display(folder);
        let holds_secrets = || {
            let hidden = [
                &self.home.real,
                "/etc",
                "/private/etc",
                "/var/lib",
                &format!("{}/.local/share/keyrings", self.home.real),
                &format!("{}/library/keychains", self.home.real),
                &format!("{}/appdata/roaming", self.home.real),
                &format!("{}/appdata/local/microsoft", self.home.real),
            ]
            .map(str::to_owned);
            let data = self.sayso_home.iter().map(|data| &data.real);
            hidden.iter().chain(data).any(|secret| leads_towards(folder, secret))
        };
        match access {
            Access::List => None,
            Access::Walk => {
                holds_secrets().then(|| Finding::undecided("wide-listing", format!("Lists everything in {}.", name())))
            }
            Access::Search | Access::SearchHidden if holds_secrets() => Some(Finding::ask(
                "wide-search",
                format!("Reads everything in {}, where secrets are kept too.", name()),
            )),
            Access::SearchHidden
                if self.files.names(&native(folder), MAX_ENTRIES).iter().any(|name| names::is_env_file(name)) =>
            {
                Some(Finding::undecided(
                    "search-reaches-env",
                    format!("Reads everything in {}, with its .env file.", name()),
                ))
            }
            _ => self
                .is_private(real)
                .then(|| Finding::undecided("private-read", format!("Reads {}, which may be private.", name()))),
        }
    }

    /// Another person's home, or one of the hidden files in which programs keep their settings.
    fn is_private(&self, real: &str) -> bool {
        self.zone(real) == Zone::Outside
            && match self.home.holds(real) {
                Some(rest) => {
                    (rest.starts_with('.') || leads_into(rest, "appdata"))
                        && !TOOL_CACHES.split_ascii_whitespace().any(|cache| below(rest, cache).is_some())
                }
                None => leads_into_any(real, "", "home users c/users"),
            }
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

/// Whether `path`, which may be a glob, can be `folder` or something in it.
fn leads_into(path: &str, folder: &str) -> bool {
    let mut path = parts(path);
    parts(folder).all(|known| path.next().is_some_and(|name| names::name_may_be(name, known)))
}

fn leads_into_any(path: &str, base: &str, folders: &str) -> bool {
    let rest = path.splitn(parts(base).count() + 2, '/').last().filter(|_| parts(path).count() > parts(base).count());
    leads_into(path, base)
        && rest.is_some_and(|rest| folders.split_ascii_whitespace().any(|folder| leads_into(rest, folder)))
}

/// Whether `path`, which may be a glob, can be `folder` or a folder above it.
fn leads_towards(path: &str, folder: &str) -> bool {
    let mut folder = parts(folder);
    parts(path).all(|name| folder.next().is_some_and(|known| names::name_may_be(name, known)))
}

impl Access {
    fn verb(self) -> &'static str {
        match self {
            Self::List | Self::Walk => "Looks at",
            Self::Read | Self::Search | Self::SearchHidden => "Reads",
            Self::Build | Self::Mention => "Uses",
            Self::Run => "Runs",
            Self::Write => "Writes to",
        }
    }

    fn of_unknown_path(self) -> Option<Finding> {
        let text = format!("{} a path that is not known until the command runs.", self.verb());
        match self {
            Self::Mention => None,
            Self::Write | Self::Run => Some(Finding::ask("unknown-path", text)),
            _ => Some(Finding::undecided("unknown-path", text)),
        }
    }
}
