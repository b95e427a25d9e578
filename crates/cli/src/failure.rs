//! Why the program stops early.

use std::io;
use std::process::ExitCode;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}; see `neroli --help`")]
    Usage(String),
    #[error(transparent)]
    Library(#[from] neroli::Error),
    #[error("cannot read {name}: {cause}; check the path and its permissions")]
    Read { name: String, cause: io::Error },
    #[error("cannot write {name}: {cause}; check the folder, its permissions and the free space")]
    Write { name: String, cause: io::Error },
    #[error("{name}: {cause}")]
    Input { name: String, cause: String },
}

impl Failure {
    pub fn read(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { name: name.to_string(), cause }
    }

    pub fn write(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { name: name.to_string(), cause }
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}
