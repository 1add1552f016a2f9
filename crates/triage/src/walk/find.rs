//! `find`, whose arguments are a language of their own.

use super::{State, Stream, Walk};
use crate::{
    arg::{Arg, FOUND, UNKNOWN, listed, place_of},
    paths::Access,
    verdict::{Finding, shown},
};

const LEADING: &str = "-H -L -P -E -X -s -x -d -O1 -O2 -O3";
const PLAIN: &str = "( ) ! , -a -and -o -or -not -print -print0 -prune -quit -true -false -empty -depth -d -daystart \
    -follow -mount -xdev -noleaf -nouser -nogroup -readable -writable -executable -nowarn -warn \
    -ignore_readdir_race --help --version -help -version";
const NAMING: &str = "-name -iname -path -ipath -wholename -iwholename";
const WITH_VALUE: &str = "-regex -iregex -regextype -lname -ilname -type -xtype -size -perm -user -group -uid -gid \
    -links -inum -fstype -maxdepth -mindepth -amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -used -anewer -cnewer \
    -samefile -flags -context -printf";

impl Walk<'_> {
    pub(super) fn find(&mut self, args: &[Arg], state: &State) -> Stream {
        let place = place_of(args);
        self.note(Finding::safe("find", "Finds files").at(place));
        let rest = &args[1 + args[1..].iter().take_while(|arg| listed(LEADING, &arg.text)).count()..];
        let is_start = |arg: &&Arg| !arg.is_option() && !listed("( !", &arg.text);
        let (starts, mut rest) = rest.split_at(rest.iter().take_while(is_start).count());
        let here = [args[0].with(".")];
        let starts = if starts.is_empty() { &here } else { starts };
        starts.iter().for_each(|start| self.access(start, Access::Walk, state));

        // Names narrow what is found only while nothing else can let a file through.
        let widens = |pair: &[Arg]| listed("-o -or ,", &pair[0].text) && !listed(NAMING, &pair[1].text);
        let is_narrowed = !rest.windows(2).any(widens);
        let (mut names, mut prints_paths, mut negated) = (Vec::new(), true, false);
        while let Some((word, after)) = rest.split_first() {
            let text = word.text.as_str();
            let mut used = 0;
            if listed("-exec -execdir -ok -okdir", text) {
                let ends = |at: &usize| {
                    after[*at].text == ";" || (after[*at].text == "+" && *at > 0 && after[at - 1].text == "{}")
                };
                let length = (0..after.len()).find(ends).unwrap_or(after.len());
                self.find_exec(word, &after[..length], &self.found(starts, &names, is_narrowed), state);
                (used, prints_paths) = (length + 1, false);
            } else if text == "-delete" {
                self.note(Finding::ask("find-delete", "Deletes every file that it finds.").at(place));
            } else if listed("-fprint -fprint0 -fprintf -fls", text) {
                after.iter().take(1).for_each(|file| self.access(file, Access::Write, state));
                used = 1 + usize::from(text == "-fprintf");
            } else if listed(NAMING, text) || listed(WITH_VALUE, text) || text.starts_with("-newer") {
                let is_pruned = after.get(1).is_some_and(|next| next.text == "-prune");
                names.extend(after.first().filter(|_| listed(NAMING, text) && !negated && !is_pruned));
                prints_paths &= !listed("-printf -regex -iregex", text);
                used = 1;
            } else if !listed(PLAIN, text) {
                prints_paths = false;
                if text != "-ls" {
                    self.note(
                        Finding::undecided("unknown-option", format!("Sayso does not know find's {}.", shown(text)))
                            .at(word.place),
                    );
                    self.access(word, Access::Mention, state);
                }
            }
            negated = listed("! -not", text) || (negated && text == "(");
            rest = after.get(used..).unwrap_or_default();
        }
        prints_paths.then(|| self.found(starts, &names, is_narrowed).join("\n"))
    }

    /// Stand-ins for the paths that are found.
    fn found(&self, starts: &[Arg], names: &[&Arg], is_narrowed: bool) -> Vec<String> {
        if starts.len() * names.len().max(1) > 64 {
            return vec![UNKNOWN.into()];
        }
        let mut paths = Vec::new();
        for start in starts {
            paths.extend(names.iter().map(|name| format!("{}/{FOUND}/{}", start.text, name.text.replace(' ', "?"))));
            let is_open =
                |name: &&Arg| crate::wildcard::glob_fits(name.text.rsplit('/').next().unwrap_or_default(), ".env");
            if names.is_empty() || !is_narrowed || names.iter().any(is_open) {
                paths.push(format!("{}/{FOUND}", start.text));
            }
        }
        paths
    }

    fn find_exec(&mut self, action: &Arg, command: &[Arg], found: &[String], state: &State) {
        // An unknown word may be the `;` that ends the command, with more actions after it.
        if command.iter().any(|arg| arg.text.starts_with(UNKNOWN)) || action.text.ends_with("dir") {
            self.note(
                Finding::undecided("find-exec", "Runs a command in a way that Sayso cannot follow fully.")
                    .at(action.place),
            );
        }
        for path in found {
            // With `+` the paths come several at a time, and some programs write to their second operand.
            let is_last = command.last().is_some_and(|last| last.text == "{}");
            let command: Vec<Arg> = command.iter().chain(command.last().filter(|_| is_last)).cloned().collect();
            self.call_for_item(&command, "{}", path, state);
        }
    }
}
