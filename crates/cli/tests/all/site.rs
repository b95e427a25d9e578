use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use neroli_testkit::model::Shape;
use neroli_testkit::write_model;

use crate::common::{Outcome, command, finish};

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

    pub fn command(&self, input: &str, output: &str) -> Command {
        let mut command = command(&["translate", "--model", "my-new-model/", "-i", input, "-o", output]);
        command.current_dir(self.0.path());
        command
    }

    pub fn translate(&self, input: &str, output: &str) -> Outcome {
        finish(self.command(input, output).spawn().unwrap(), "")
    }
}
