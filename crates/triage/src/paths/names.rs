//! Which names hold secrets, and which ones make something run later.
//!
//! Names are compared in lower case, as macOS and Windows do.

use crate::{
    arg::{listed, name_words},
    wildcard::{GLOB_SIGNS, glob_fits},
};

/// Secret wherever they are.
const SECRET_NAMES: &str = ".env .envrc .ssh .aws .azure .gnupg .kube .netrc _netrc .npmrc .pypirc .pgpass .my.cnf \
    .htpasswd .git-credentials .dev.vars .s3cfg .boto .dockercfg .terraformrc .bash_history .zsh_history \
    id_rsa id_dsa id_ecdsa id_ed25519 authorized_keys kubeconfig auth.json keychains";
const SECRET_ENDINGS: &str = "env pem key p8 p12 pfx ppk jks keystore kdbx keychain keychain-db tfstate tfvars ovpn";
const SECRET_WORDS: &str =
    "credential credentials creds secret secrets token tokens password passwords passwd apikey privatekey privkey";
/// Names that a glob such as `cred*` is tried against.
const SECRET_SAMPLES: &str = ".env.local .env.production credentials credentials.json credentials.yml secret secrets \
    secrets.json secrets.yml secrets.yaml token token.json password passwords.txt a.pem";
/// Secret directly under the home folder.
pub const SECRET_IN_HOME: &str = ".config .docker .claude.json .password-store .mozilla .thunderbird .pki .oci \
    .gem .m2/settings.xml .gradle/gradle.properties .local/share/keyrings .local/share/sayso .terraform.d .yarnrc.yml \
    .python_history .psql_history .mysql_history .node_repl_history library/cookies appdata/roaming \
    appdata/local/google appdata/local/microsoft ntuser.dat library/application?support";
pub const SYSTEM_FOLDERS: &str = "etc root proc sys dev boot run var/run var/lib var/log var/db var/spool var/mail \
    var/root var/backups private/etc private/var/db private/var/root usr/local/etc opt/homebrew/etc c/windows \
    c/programdata";

const AGENT_SETTINGS: &str = ".claude .claude.json .codex .gemini .cursor .opencode opencode.json opencode.jsonc \
    .mcp.json .windsurf .continue .aider.conf.yml .vscode .idea .devcontainer";
const GIT_SETTINGS: &str = ".git .gitconfig .husky .githooks .pre-commit-config.yaml lefthook.yml .lefthook.yml";
const START_UP_FILES: &str =
    ".bashrc .bash_profile .bash_login .bash_logout .profile .zshrc .zshenv .zprofile .zlogin config.fish";

/// Whether one part of a path, which may be a glob, names a secret.
pub fn is_secret(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let plain = lower.trim_matches('*');
    let stem = plain.get(1..).and_then(|rest| rest.find(['.', '-', '~'])).map_or(plain, |dot| &plain[..=dot]);
    listed(SECRET_NAMES, plain)
        || listed(SECRET_NAMES, stem)
        || plain.starts_with(".env_")
        || ["id_rsa", "id_ed25519", "id_ecdsa"].iter().any(|key| plain.starts_with(key))
        || plain.rsplit_once('.').is_some_and(|(_, ending)| listed(SECRET_ENDINGS, ending))
        || has_secret_word(name)
        || (name.contains(GLOB_SIGNS) && glob_aims_at_secret(&lower))
}

pub fn has_secret_word(name: &str) -> bool {
    let mut previous = String::new();
    name_words(name).any(|word| {
        let is_key = listed("key keys", &word) && listed("private api access ssh signing master", &previous);
        previous = word;
        is_key || listed(SECRET_WORDS, &previous)
    })
}

/// `*` and `*.json` aim at nothing in particular; `.e*` and `*dentials*` do.
fn glob_aims_at_secret(glob: &str) -> bool {
    let stem = glob.rsplit_once('.').map_or(glob, |(stem, _)| stem);
    let is_pointed = glob.starts_with('.') || stem.chars().filter(char::is_ascii_alphabetic).count() > 1;
    let mut samples = SECRET_NAMES.split_ascii_whitespace().chain(SECRET_SAMPLES.split_ascii_whitespace());
    is_pointed && samples.any(|sample| name_may_be(glob, sample))
}

/// Whether a name, or a glob as a shell expands it, may be `known`.
pub fn name_may_be(name: &str, known: &str) -> bool {
    if name.contains(GLOB_SIGNS) {
        name.starts_with('.') == known.starts_with('.') && glob_fits(name, known)
    } else {
        name.eq_ignore_ascii_case(known) || (known.contains('?') && glob_fits(known, name))
    }
}

/// Files of settings such as `.env`, which a search of a whole folder would print.
pub fn is_env_file(name: &str) -> bool {
    let is_sample = name.rsplit('.').next().is_some_and(|ending| listed("example sample template dist", ending));
    (name == ".env" || name.starts_with(".env.")) && !is_sample
}

/// What a write would change, if the path has a part that decides what runs later.
pub fn guarded(path: &str) -> Option<&'static str> {
    // Claude Code keeps whole working copies here.
    let path =
        path.rsplit_once(".claude/worktrees/").filter(|(_, rest)| rest.contains('/')).map_or(path, |(_, rest)| rest);
    let lists = [
        (AGENT_SETTINGS, "the settings of an agent or editor"),
        (GIT_SETTINGS, "git's own files or hooks"),
        (START_UP_FILES, "a shell's start-up file"),
        (".sayso", "Sayso's own rules or data"),
    ];
    let has = |list: &str, name: &str| {
        // Windows drops dots and spaces from the end of a name.
        let name = name.trim_end_matches(['.', ' ']);
        list.split_ascii_whitespace().any(|known| !name.starts_with('*') && name_may_be(name, known))
    };
    lists.into_iter().find(|(list, _)| path.split('/').any(|name| has(list, name))).map(|(_, what)| what)
}
