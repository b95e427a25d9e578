use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use neroli_testkit::model::Shape;
use neroli_testkit::write_model;

use crate::common::{Outcome, command, finish};

pub const CORRECTION: &str = "Corrigido por uma pessoa.";
pub const PAGE: &str =
    "The red car is fast.\n\nOpen the door of the house.\n\nThe dog sleeps in the garden.\n";

#[track_caller]
pub fn assert_tells(told: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| told.contains(part)),
        "{parts:?} are not all in {told}"
    );
}

/// A folder with a small model, which runs start in.
pub struct Site(pub tempfile::TempDir);

impl Site {
    pub fn new() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        write_model(&site.path("my-new-model"), Shape::SMALL, 1).unwrap();
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>, mode: u32) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    /// The paths of all files within a folder, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    /// Replaces the first line of an output with `CORRECTION`.
    pub fn correct(&self, name: &str) {
        let text = self.text(name);
        fs::write(
            self.path(name),
            format!("{CORRECTION}\n{}", text.split_once('\n').unwrap().1),
        )
        .unwrap();
    }

    /// With models from English into Portuguese and German.
    pub fn with_languages() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        for (seed, pair) in [(1, "models/en-pt"), (2, "models/en-de")] {
            write_model(&site.path(pair), Shape::SMALL, seed).unwrap();
        }
        site
    }

    /// A command line of words without spaces, for a site [with languages](Self::with_languages).
    pub fn line(&self, words: &str) -> Command {
        let mut command = command(&words.split(' ').collect::<Vec<_>>());
        command
            .args(["--offline", "--threads", "1", "--models-dir"])
            .arg(self.path("models"));
        command.current_dir(self.0.path());
        command
    }

    /// Runs a [`line`](Self::line) that must end with `status`, and returns what it told.
    #[track_caller]
    pub fn expect(&self, status: i32, words: &str) -> String {
        let outcome = finish(self.line(words).spawn().unwrap(), "The bird.\n");
        assert_eq!(outcome.status, Some(status), "{words}: {outcome:?}");
        outcome.stderr
    }

    /// The same for `translate` from English into Portuguese.
    #[track_caller]
    pub fn to_pt(&self, status: i32, words: &str) -> String {
        self.expect(status, &format!("translate --from en --to pt {words}"))
    }

    pub fn command(&self, input: &str, output: &str) -> Command {
        let mut command = command(&[
            "translate",
            "--model",
            "my-new-model/",
            "-i",
            input,
            "-o",
            output,
        ]);
        command.current_dir(self.0.path());
        command
    }

    pub fn translate(&self, input: &str, output: &str) -> Outcome {
        finish(self.command(input, output).spawn().unwrap(), "")
    }
}
