//! The language of what the app shows outside its window. The core speaks and stores English; see locales/README.md.
//!
//! Invariant: what an agent or a person wrote is never looked up. A catalog is parsed at its first use, if at all.

mod catalog;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use catalog::{Catalog, Template};
use sayso_model::{Language, SubjectKind, speech::Tongue};
use serde::de::DeserializeOwned;

type Entries = BTreeMap<String, String>;

const CORE_FILES: [&str; 8] = [
    include_str!("../../../../locales/zh-CN/core/actions.json"),
    include_str!("../../../../locales/zh-CN/core/agents.json"),
    include_str!("../../../../locales/zh-CN/core/notices-and-errors.json"),
    include_str!("../../../../locales/zh-CN/core/phone.json"),
    include_str!("../../../../locales/zh-CN/core/linking.json"),
    include_str!("../../../../locales/zh-CN/core/rooms.json"),
    include_str!("../../../../locales/zh-CN/core/triage.json"),
    include_str!("../../../../locales/zh-CN/core/voice.json"),
];

static CORE: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(CORE_FILES.into_iter().flat_map(parse::<Entries>)));
static SHELL: LazyLock<Entries> = LazyLock::new(|| parse(include_str!("../../../../locales/zh-CN/shell.json")));
static SUMMARIES: LazyLock<HashMap<SubjectKind, Catalog>> = LazyLock::new(|| {
    let by_kind: HashMap<SubjectKind, Entries> = parse(include_str!("../../../../locales/zh-CN/summaries.json"));
    by_kind.into_iter().map(|(kind, entries)| (kind, Catalog::new(entries))).collect()
});

static IS_CHINESE: AtomicBool = AtomicBool::new(false);

/// From now on, in this process.
pub fn speak(language: Language) {
    IS_CHINESE.store(tongue_for(language) == Tongue::Chinese, Ordering::Relaxed);
}

pub fn tongue_for(language: Language) -> Tongue {
    match language {
        Language::System if system_is_chinese() => Tongue::Chinese,
        Language::System | Language::English => Tongue::English,
        Language::SimplifiedChinese => Tongue::Chinese,
    }
}

/// The language that is spoken.
pub fn tongue() -> Tongue {
    if is_chinese() { Tongue::Chinese } else { Tongue::English }
}

/// The tag of the language that is spoken.
pub fn tag() -> &'static str {
    tag_for(is_chinese())
}

/// The tag of the language that the setting `system` stands for.
pub fn system_tag() -> &'static str {
    tag_for(system_is_chinese())
}

pub fn say(english: &str) -> &str {
    Wording::of(tongue()).say(english)
}

pub fn say_with(english: &str, values: &[(&str, &str)]) -> String {
    Wording::of(tongue()).say_with(english, values)
}

pub fn from_core(text: &str) -> String {
    Wording::of(tongue()).of_core(text)
}

pub fn summary_from_core(kind: SubjectKind, summary: &str) -> String {
    Wording::of(tongue()).summary(kind, summary)
}

/// One language's words. The functions above use those of the process, and a voice answers in the one that it heard.
#[derive(Clone, Copy)]
pub struct Wording {
    is_chinese: bool,
}

impl Wording {
    pub fn of(tongue: Tongue) -> Self {
        Self { is_chinese: tongue == Tongue::Chinese }
    }

    /// For the words of a notification, the tray, the shell or the voice, which are in shell.json.
    pub fn say(self, english: &str) -> &str {
        self.is_chinese.then(|| SHELL.get(english)).flatten().map_or(english, String::as_str)
    }

    /// Like `say`, with a value for each `{placeholder}`.
    pub fn say_with(self, english: &str, values: &[(&str, &str)]) -> String {
        let value_of = |name: &str| values.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| *value);
        Template::parse(self.say(english)).fill(|name| value_of(name).to_owned())
    }

    /// For a field that the core words.
    pub fn of_core(self, text: &str) -> String {
        if self.is_chinese { CORE.translate(text) } else { text.to_owned() }
    }

    /// A summary is looked up only among those of its kind. A command, a question and a plan have none, and stay.
    pub fn summary(self, kind: SubjectKind, summary: &str) -> String {
        let catalog = self.is_chinese.then(|| summaries_of(kind)).flatten();
        catalog.map_or_else(|| summary.to_owned(), |catalog| catalog.translate(summary))
    }
}

fn summaries_of(kind: SubjectKind) -> Option<&'static Catalog> {
    if kind == SubjectKind::Action { Some(&*CORE) } else { SUMMARIES.get(&kind) }
}

fn is_chinese() -> bool {
    IS_CHINESE.load(Ordering::Relaxed)
}

fn tag_for(is_chinese: bool) -> &'static str {
    if is_chinese { "zh-CN" } else { "en" }
}

fn system_is_chinese() -> bool {
    sys_locale::get_locale().is_some_and(|locale| is_simplified_chinese(&locale))
}

/// A script, where one is named, comes before the region and decides.
fn is_simplified_chinese(locale: &str) -> bool {
    let locale = locale.to_lowercase();
    let mut subtags = locale.split(['.', '@']).next().unwrap_or("").split(['-', '_']);
    subtags.next() == Some("zh") && matches!(subtags.next(), None | Some("hans" | "cn" | "sg"))
}

/// A file that cannot be read leaves its texts in English.
fn parse<T: DeserializeOwned + Default>(file: &str) -> T {
    serde_json::from_str(file).inspect_err(|error| tracing::warn!(%error, "a catalog is damaged")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_simplified_locales_get_chinese() {
        for locale in ["zh", "zh-CN", "zh_CN.UTF-8", "zh-SG", "zh-Hans", "zh-Hans-HK", "ZH-cn"] {
            assert!(is_simplified_chinese(locale), "{locale}");
        }
        for locale in ["", "C", "en-CN", "zh-TW", "zh_HK", "zh-Hant-CN", "zha"] {
            assert!(!is_simplified_chinese(locale), "{locale}");
        }
    }

    #[test]
    fn the_examples_that_the_window_passes_too() {
        let examples = include_str!("../../../../locales/zh-CN/examples.json");
        for (kind, english, chinese) in serde_json::from_str::<Vec<(SubjectKind, String, String)>>(examples).unwrap() {
            assert_eq!(summaries_of(kind).map_or(english.clone(), |catalog| catalog.translate(&english)), chinese);
        }
    }

    #[test]
    fn every_file_of_the_core_is_built_in() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../locales/zh-CN/core")).unwrap();
        assert_eq!(folder.count(), CORE_FILES.len());
    }
}
