//! The arguments of `neroli native-messaging`.

use std::ffi::OsString;

use clap::Args;

use super::{Store, from_one_to};

#[derive(Args)]
pub struct NativeMessaging {
    /// Write the manifests that let this user's browsers start it, with the other options given here
    #[arg(long)]
    pub install: bool,
    /// Replace manifests that belong to another program, such as translateLocally
    #[arg(long, requires = "install")]
    pub force: bool,
    /// Also let in the extension with this id; Chromium's extensions always need it
    #[arg(long, value_name = "ID", requires = "install")]
    pub allow_client: Vec<String>,
    /// Remove the manifests that --install wrote
    #[arg(long, conflicts_with = "install")]
    pub uninstall: bool,
    #[command(flatten)]
    pub store: Store,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(1024))]
    pub threads: Option<usize>,
    /// The interpreter, where the program is that of the Python package
    #[arg(long, hide = true, env = "NEROLI_PYTHON")]
    pub python: Option<OsString>,
    /// What a browser says of the caller
    #[arg(last = true, hide = true)]
    pub from_browser: Vec<OsString>,
}
