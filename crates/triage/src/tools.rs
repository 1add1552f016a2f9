//! Requests that are not commands: edits, reads, the web, MCP and unknown tools. They are judged by their targets.

use sayso_model::Risk;
use serde_json::Value;

use crate::{
    Context, Layer, Rules,
    arg::{MARKS, listed, name_words},
    languages,
    paths::{Access, Paths, Zone, resolve},
    verdict::{Finding, shown},
    walk::Walk,
};

const MAX_TARGETS: usize = 200;
const MAX_VALUES: usize = 20_000;
const PATH_KEYS: &str =
    "path paths file files filename filepath dir directory folder source destination dest target uri";
const READING_VERBS: &str = "read get list search find view show stat describe grep glob query fetch";
const PATCH_LINES: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Move to: ", "*** Delete File: "];

pub struct Tools<'a> {
    context: &'a Context,
    paths: Paths<'a>,
    cwd: String,
}

impl<'a> Tools<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, paths: Paths::new(context), cwd: resolve::join("", &resolve::text_of(&context.cwd)) }
    }

    fn absolute(&self, path: &str) -> String {
        let path = path.strip_prefix("file://").unwrap_or(path).replace(MARKS, "\0");
        match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(std::path::is_separator)) {
            Some(rest) => format!("{}{rest}", self.paths.home()),
            None => path,
        }
    }

    fn access(&self, path: &str, access: Access) -> Option<Finding> {
        self.paths.judge(&self.cwd, &self.absolute(path), access)
    }

    pub fn edit(&self, path: &str, input: &Value) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.access(path, Access::Write));
        // One patch can touch many files, and the subject names only the first.
        let (texts, is_complete) = texts(input);
        let patches = texts.iter().filter(|(_, text)| text.contains("*** Begin Patch"));
        let mut targets = patches.flat_map(|(_, patch)| patch.lines()).filter_map(|line| {
            PATCH_LINES.iter().find_map(|start| Some((start.contains("Delete"), line.trim().strip_prefix(start)?)))
        });
        for (deletes, path) in targets.by_ref().take(MAX_TARGETS) {
            findings.extend(deletes.then(|| Finding::ask("delete", format!("Deletes {}.", shown(path)))));
            findings.extend(self.access(path, Access::Write));
        }
        findings.extend((!is_complete || targets.next().is_some()).then(too_many));
        if findings.is_empty() {
            findings.push(Finding::undecided("edit", format!("Writes to {}.", shown(path))));
        }
        findings
    }

    pub fn read(&self, path: &str, input: &Value) -> Vec<Finding> {
        let mut targets = vec![path.to_owned()];
        for (key, glob) in texts(input).0.into_iter().take(MAX_TARGETS) {
            // `pattern` is a glob for one tool, and the text to look for for another.
            let spelled = resolve::portable(glob);
            let is_absolute = spelled.starts_with(['/', '~']);
            let leaves = is_absolute || spelled.contains("../");
            if listed("glob include paths", key) || (key == "pattern" && leaves) {
                targets.push(if is_absolute { glob.to_owned() } else { format!("{path}/{glob}") });
            }
        }
        let judge = |target: &String| {
            let real = self.paths.locate(&self.cwd, &self.absolute(target));
            let (zone, name) =
                real.map_or((Zone::Outside, shown(target)), |real| (self.paths.zone(&real), self.paths.display(&real)));
            self.access(target, Access::Search).unwrap_or_else(|| match zone {
                Zone::Project => Finding::safe("project-read", format!("Reads {name}")),
                _ => Finding::undecided("outside-read", format!("Reads {name}, outside the project.")).risk(Risk::Low),
            })
        };
        targets.iter().map(judge).collect()
    }

    pub fn web(&self, target: &str) -> Vec<Finding> {
        let Some((scheme, rest)) = target.split_once("://") else {
            return vec![Finding::undecided("web-search", "Searches the web.").risk(Risk::Low)];
        };
        let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
        let host = authority.rsplit('@').next().unwrap_or_default().to_lowercase();
        let fetch = Finding::undecided("web-fetch", format!("Fetches a page from {}.", shown(&host)));
        if scheme.eq_ignore_ascii_case("file") {
            let local = Finding::undecided("web-fetch", "Opens a file on this machine.");
            return self.access(&rest[authority.len()..], Access::Search).into_iter().chain([local]).collect();
        }
        if Rules::built_in().set_has("credential_hosts", &host) {
            return vec![Finding::ask(
                "credential-host",
                "Asks the address at which cloud machines get their credentials.",
            )];
        }
        vec![fetch.detail("The address itself can carry data out.")]
    }

    /// A tool's name is only its maker's claim, so it can raise the verdict and never lower it.
    pub fn other(&self, name: &str, description: String, input: &Value) -> Vec<Finding> {
        let mut findings = vec![Finding::undecided("tool", description)];
        let reads = name_words(name).next().is_some_and(|verb| listed(READING_VERBS, &verb));
        let is_grave = |word: &String| Rules::built_in().set_has("grave_words", word) || listed("remove merge", word);
        if let Some(word) =
            name_words(name).find(is_grave).filter(|word| !reads || !listed("release deploy merge", word))
        {
            findings.push(Finding::ask(
                "grave-word",
                format!("Its name says “{word}”, so it may do what cannot be undone."),
            ));
        }
        let is_about_files =
            name_words(name).any(|word| listed("file files directory write edit move copy save", &word));
        let (texts, is_complete) = texts(input);
        let mut judged = 0;
        for (key, text) in texts {
            let last_word = name_words(key).last().unwrap_or_default();
            if listed("command cmd script", &last_word) {
                let mut walk = Walk::new(self.context, self.context.added_rules(), text);
                walk.command(None);
                let grave = walk.findings.into_iter().filter(|finding| finding.layer == Layer::MustAsk);
                findings.extend(grave.map(|finding| Finding { place: None, ..finding }));
                judged += MAX_TARGETS / 10;
            } else if listed("sql statement", &last_word) || (last_word == "query" && !name.contains("search")) {
                findings.extend(languages::sql(text));
            } else if listed("env environment stage", &last_word) && listed("prod production", &text.to_lowercase()) {
                findings.push(Finding::ask("production", "Aims at production."));
            } else if listed(PATH_KEYS, &last_word) && (!text.contains("://") || text.starts_with("file://")) {
                let access = match (reads, is_about_files) {
                    (true, true) => Access::Search,
                    (false, true) => Access::Write,
                    _ => Access::Mention,
                };
                findings.extend(self.access(text, access));
                judged += 1;
            } else if text.starts_with(['/', '~']) && !text.contains(char::is_whitespace) {
                findings.extend(self.access(text, Access::Mention));
                judged += 1;
            }
            if judged > MAX_TARGETS {
                break;
            }
        }
        findings.extend((!is_complete || judged > MAX_TARGETS).then(too_many));
        findings
    }
}

fn too_many() -> Finding {
    Finding::ask("too-involved", "Has more targets than Sayso checks.")
}

/// The strings in a tool's input, each with the nearest key, and whether that is all of them.
fn texts(input: &Value) -> (Vec<(&str, &str)>, bool) {
    let (mut found, mut waiting) = (Vec::new(), vec![("", input)]);
    for _ in 0..MAX_VALUES {
        match waiting.pop() {
            None => break,
            Some((key, Value::String(text))) => found.push((key, text.as_str())),
            Some((key, Value::Array(items))) => waiting.extend(items.iter().map(|item| (key, item))),
            Some((_, Value::Object(fields))) => waiting.extend(fields.iter().map(|(key, value)| (key.as_str(), value))),
            Some(_) => {}
        }
    }
    (found, waiting.is_empty())
}
