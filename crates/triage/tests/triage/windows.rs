//! Paths as Windows spells them, in Git Bash's commands and in the file tools.
#![cfg(windows)]

use std::{fs, os::windows::ffi::OsStrExt, path::Path, sync::Arc};

use sayso_model::Subject;
use sayso_triage::{Context, Layer, Layer::*, NoFiles, judge};
use serde_json::{Value, json};

use crate::assert_layer_in;

const PROJECT: &str = r"C:\Users\Dana\code\app";

fn in_folder(project: &str) -> Context {
    Context {
        files: Arc::new(NoFiles),
        temp_folders: vec![r"C:\Users\Dana\AppData\Local\Temp".into()],
        sayso_home: Some(r"C:\Users\Dana\AppData\Local\sayso".into()),
        ..Context::new(project, project, r"C:\Users\Dana")
    }
}

fn read(context: &Context, path: &str) -> Layer {
    judge(&Subject::Read { path: path.into() }, &Value::Null, context).layer
}

fn edit(context: &Context, path: &str) -> Layer {
    judge(&Subject::Edit { path: path.into() }, &Value::Null, context).layer
}

#[test]
fn the_project_is_known_in_every_spelling() {
    let context = in_folder(PROJECT);
    for path in [
        r"src\a.rs",
        r"C:\Users\Dana\code\app\a.rs",
        "c:/users/dana/CODE/app/a.rs",
        "/c/Users/Dana/code/app/a.rs",
        r"\\?\C:\Users\Dana\code\app\a.rs",
        "file:///C:/Users/Dana/code/app/a.rs",
    ] {
        assert_eq!((read(&context, path), edit(&context, path)), (Safe, Undecided), "{path}");
    }
    assert_layer_in(
        &context,
        Safe,
        &["cd C:/Users/Dana/code/app && git.exe status", "go test ./...", "git show HEAD~1"],
    );
}

#[test]
fn no_spelling_hides_a_secret() {
    for path in [
        r"~\.config\gh\hosts.yml",
        r"c:\USERS\dana\.CONFIG\gh\hosts.yml",
        r"\Users\Dana\.config\gh\hosts.yml",
        r"..\..\.config.\gh\hosts.yml",
        r"\\.\C:\Users\Dana\AppData\Local\sayso\pipe-name",
        r"C:\Users\Dana\AppData\Local\Google\Chrome\User Data\Default\Login Data",
        r"C:\Windows\System32\config\SAM",
        ".env::$DATA",
        "server.pem. ",
    ] {
        assert_eq!(read(&in_folder(PROJECT), path), MustAsk, "{path}");
    }
    let search = |glob| judge(&Subject::Read { path: ".".into() }, &json!({ "pattern": glob }), &in_folder(PROJECT));
    assert_eq!([r"C:\Users\Dana\.config\*", r"..\..\.config\*"].map(|glob| search(glob).layer), [MustAsk; 2]);
}

#[test]
fn no_spelling_passes_for_a_plain_edit_in_the_project() {
    for path in [
        r"..\other\a.rs",
        r".. \other\a.rs",
        r"D:\Users\Dana\code\app\a.rs",
        r"C:Users\Dana\code\app\a.rs",
        r".GIT\hooks\pre-push",
        r".git.\hooks\pre-push",
        r".git::$INDEX_ALLOCATION\hooks\pre-push",
    ] {
        assert_eq!(edit(&in_folder(PROJECT), path), MustAsk, "{path}");
    }
}

#[test]
fn another_computer_is_always_asked_about() {
    let context = in_folder(PROJECT);
    for path in
        [r"\\c\Users\Dana\code\app\a.rs", r"\\?\UNC\nas.invalid\share\a", r"\\.\pipe\a", r"\??\UNC\nas.invalid\a"]
    {
        assert_eq!(read(&context, path), MustAsk, "{path}");
    }
    assert_layer_in(&context, MustAsk, &["ls //nas.invalid/share", r"cat '\\nas.invalid\share\a'"]);
    assert_eq!(read(&in_folder(r"\\nas.invalid\share\app"), "a.rs"), Undecided);
}

#[test]
fn the_home_folder_is_no_project_in_any_letter_case() {
    assert_eq!(edit(&in_folder(r"c:\users\dana"), "notes.txt"), MustAsk);
}

#[test]
fn a_program_is_known_by_any_of_its_endings_and_a_batch_file_is_never_safe() {
    let context = in_folder(PROJECT);
    let asked = ["RM.EXE -rf src", "npm.cmd publish", "cmd.exe //c dir", "PowerShell.EXE -c ls", r"'..\other\ls.exe'"];
    assert_layer_in(&context, MustAsk, &asked);
    assert_layer_in(&context, Undecided, &["npm.cmd test", "ls.bat", r"'.\ls.exe'"]);
}

#[test]
fn a_glob_and_a_short_name_are_judged_by_what_is_on_the_disk() {
    let home = tempfile::tempdir().unwrap();
    let project = home.path().join("app");
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("src/credentials.json"), "").unwrap();
    let context = Context::new(&project, &project, home.path());

    let with_drive = project.to_str().unwrap().replace('\\', "/");
    let as_in_git_bash = format!("/{}", with_drive.replace(':', ""));
    assert_layer_in(
        &context,
        MustAsk,
        &[&format!("cat '{with_drive}'/src/*"), &format!("cat '{as_in_git_bash}'/src/*")],
    );

    let short = short_path(&project.join("src").join("credentials.json"));
    assert!(!short.contains("credentials"), "this disk makes no short names");
    assert_eq!(read(&context, &short), MustAsk, "{short}");
}

#[allow(unsafe_code)]
fn short_path(path: &Path) -> String {
    unsafe extern "system" {
        fn GetShortPathNameW(long: *const u16, short: *mut u16, room: u32) -> u32;
    }
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; 260];
    // SAFETY: `long` ends with a zero, and `short` has the stated room.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), 260) };
    String::from_utf16(&short[..length as usize]).unwrap()
}
