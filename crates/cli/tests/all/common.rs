use std::io::Write;
use std::process::{Child, Command, Stdio};

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_neroli"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The output of a run that must have succeeded in silence, but for the line about repairs.
    pub fn text(self) -> String {
        let tells_of_repairs =
            self.stderr.lines().count() == 1 && self.stderr.ends_with("--report FILE to see which\n");
        assert!(self.status == Some(0) && (self.stderr.is_empty() || tells_of_repairs), "{self:?}");
        self.stdout
    }
}

pub fn finish(mut child: Child, input: impl AsRef<[u8]>) -> Outcome {
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may refuse before it has read everything.
    std::thread::spawn(move || stdin.write_all(&input).ok());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    finish(command(arguments).spawn().unwrap(), input)
}
