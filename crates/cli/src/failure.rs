//! Why the program stops early.

use std::io;

use neroli_project::Setting;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}; see `neroli --help`")]
    Usage(String),
    #[error(transparent)]
    Library(#[from] neroli::Error),
    #[error("{0}{advice}", advice = advice(.0))]
    Hub(#[from] neroli_hub::Error),
    #[error("{0}{remedy}", remedy = remedy(.0))]
    Project(neroli_project::Error),
    #[error("cannot read {name}: {cause}; check the path and its permissions")]
    Read { name: String, cause: io::Error },
    #[error("cannot write {name}: {cause}; check the folder, its permissions and the free space")]
    Write { name: String, cause: io::Error },
    #[error("{name}: {cause}")]
    Input { name: String, cause: String },
    /// With the summary of a folder's run.
    #[error("{0}")]
    Files(String),
    #[error("cannot serve on {address}: {cause}; give another --port or --host")]
    Serve { address: String, cause: io::Error },
}

/// The options that carry out the remedy in the hub's message.
fn advice(error: &neroli_hub::Error) -> &'static str {
    match error {
        neroli_hub::Error::Undetected => " with --from",
        neroli_hub::Error::Encoding(_) => ", as in --encoding windows-1252",
        neroli_hub::Error::NoRoute { .. } => " (`neroli models list --available`)",
        neroli_hub::Error::Offline { .. } => ", without --offline",
        neroli_hub::Error::Unreachable { .. } => {
            " or --registry, or give a model's folder with --model"
        }
        _ => "",
    }
}

/// The same for the project's.
fn remedy(error: &neroli_project::Error) -> String {
    use neroli_project::Error;
    match error {
        Error::Corrected(_) | Error::Unrecorded(_) => {
            "; give --update to keep that, or --overwrite to replace it".to_owned()
        }
        Error::Outdated(_) => " and run once with --settle".to_owned(),
        Error::OtherLanguage { .. } => ", or --overwrite to replace all of it".to_owned(),
        Error::Forgotten { settings, .. } => {
            let options: Vec<&str> = settings.iter().copied().map(option_of).collect();
            format!(
                "; give {} again, or --drop-options to go on without",
                options.join(" and ")
            )
        }
        _ => String::new(),
    }
}

fn option_of(setting: Setting) -> &'static str {
    match setting {
        Setting::Glossary => "--glossary",
        Setting::Memory => "--memory",
        Setting::BeamSize => "--beam-size",
        Setting::Raw => "--raw",
        Setting::NoShortlist => "--no-shortlist",
        Setting::TargetToken => "--target-token",
        Setting::Split => "--split",
        Setting::Format => "--format",
        Setting::Encoding => "--encoding",
        Setting::Columns => "--columns",
        Setting::SkippedKeys => "--skip-keys",
        Setting::Include => "--include",
    }
}

impl From<neroli_project::Error> for Failure {
    fn from(error: neroli_project::Error) -> Self {
        use neroli_project::Error;
        match error {
            Error::Task(cause) => Self::Usage(cause),
            Error::Models(cause) => Self::Hub(*cause),
            Error::Translation { path, cause } => {
                Self::Hub(*cause).of_input(&path.display().to_string())
            }
            other => Self::Project(other),
        }
    }
}

impl Failure {
    pub fn read(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |cause| match cause.downcast::<neroli_hub::DecodeError>() {
            Ok(bad_bytes) => Self::Hub(bad_bytes.into()).of_input(&name.to_string()),
            Err(cause) => Self::Read {
                name: name.to_string(),
                cause,
            },
        }
    }

    pub fn write(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write {
            name: name.to_string(),
            cause,
        }
    }

    /// Names the input in a failure that is about its content.
    pub fn of_input(self, name: &str) -> Self {
        match self {
            Self::Hub(neroli_hub::Error::Model(error)) => Self::Library(error).of_input(name),
            Self::Library(
                neroli::Error::Document { .. }
                | neroli::Error::Unreadable(_)
                | neroli::Error::TooLarge(_),
            )
            | Self::Hub(neroli_hub::Error::Undetected | neroli_hub::Error::Encoding(_)) => {
                // The library knows no options.
                let cause = self.to_string().replace("the format \"", "--format \"");
                Self::Input {
                    name: name.to_owned(),
                    cause,
                }
            }
            other => other,
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }
}
