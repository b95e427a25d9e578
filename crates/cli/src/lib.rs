//! The `neroli` program.

mod arguments;
mod bench;
mod chunks;
mod failure;
mod input;
mod output;
mod progress;
mod translate;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::failure::Failure;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    env_logger::Builder::new()
        .filter_level(arguments.log_level.into())
        .format(|out, record| writeln!(out, "neroli: {}: {}", record.level().as_str().to_lowercase(), record.args()))
        .init();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(failure) => {
            // With stderr closed too, the exit status is all that is left to say.
            let _ = writeln!(std::io::stderr(), "neroli: {failure}");
            failure.exit_code()
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments.command {
        Some(Command::Translate(translate)) => translate::run(translate),
        Some(Command::Bench(bench)) => bench::run(&bench),
        None if arguments.bergamot.build_info => {
            let (version, os, arch) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
            writeln!(std::io::stderr(), "neroli {version} for {os} on {arch}").map_err(Failure::write("stderr"))
        }
        None => translate::run(arguments.bergamot.into_translate()?),
    }
}
