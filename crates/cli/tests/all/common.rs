use std::io::Write;
use std::process::{Child, Command, Stdio};

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_neroli"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The output of a run that must have succeeded in silence, but for the lines about repairs and a folder's files.
    pub fn text(self) -> String {
        let is_summary = |line: &str| {
            line.ends_with("--report FILE to see which") || line.contains(", failed 0")
        };
        assert!(
            self.status == Some(0) && self.stderr.lines().all(is_summary),
            "{self:?}"
        );
        self.stdout
    }
}

pub fn finish(mut child: Child, input: impl AsRef<[u8]>) -> Outcome {
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may refuse before it has read everything.
    std::thread::spawn(move || stdin.write_all(&input).ok());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    finish(command(arguments).spawn().unwrap(), input)
}
