//! An edit of several files at once.

use std::path::Path;

use sayso_inbox::agent::{Ask, Concern};
use sayso_model::{FileChange, FileChangeKind, Preview, Risk, Subject};

use crate::file_preview;

pub(crate) struct EditedFile {
    pub change: FileChange,
    pub moved_to: Option<String>,
}

/// Has every path rated, and shows the diff. Without files, the ask stays as it is.
pub(crate) fn describe(ask: &mut Ask, files: Vec<EditedFile>) {
    let paths = files.iter().flat_map(|file| std::iter::once(&file.change.path).chain(&file.moved_to));
    let targets: Vec<String> = paths.cloned().collect();
    let mut subjects = targets.iter().map(|path| Subject::Edit { path: path.clone() });
    let Some(first) = subjects.next() else { return };
    (ask.subject, ask.also) = (first, subjects.collect());
    if files.iter().any(|file| file.change.kind == FileChangeKind::Delete) {
        ask.concerns.push(Concern::always_asked("edit-deletes", Risk::High, "Deletes a file."));
    }
    let moves = |file: &EditedFile| Some(format!("Move {} to {}.", file.change.path, file.moved_to.as_ref()?));
    let mut preview = Preview { targets, steps: files.iter().filter_map(moves).collect(), ..Preview::default() };
    for EditedFile { mut change, moved_to } in files {
        let moved = moved_to.map(|target| match file_preview::exists(Path::new(&target)) {
            true => format!("Moves to {target}, and replaces the file there."),
            false => format!("Moves to {target}."),
        });
        change.note = moved.into_iter().chain(change.note.take()).reduce(|first, second| format!("{first} {second}"));
        let path = change.path.clone();
        let Preview { steps, files, .. } = file_preview::of(Path::new(&path), vec![change]);
        preview.steps.extend(steps);
        preview.files.extend(files);
    }
    ask.preview = Some(preview);
}
