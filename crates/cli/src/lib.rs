//! The `neroli` program, as a function that the Python package can call too. It is not a public interface.

mod align;
mod arguments;
mod bench;
mod chunks;
mod failure;
mod format;
mod input;
mod messages;
mod models;
mod native;
mod output;
mod progress;
mod report;
mod serve;
mod signals;
mod source;
mod summary;
mod sync;
mod table;
mod terms;
mod translate;

use std::ffi::OsString;
use std::io::Write;

use clap::CommandFactory;

use crate::arguments::{Arguments, Command};
use crate::failure::Failure;
use crate::output::Output;

/// Runs a command line, which starts with the program's name, and returns the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Arguments::from_words(words.into_iter().collect());
    // An embedding process may have its logger already.
    let _ = env_logger::Builder::new()
        .filter_module("neroli", arguments.log_level.into())
        .format(|out, record| {
            writeln!(
                out,
                "neroli: {}: {}",
                record.level().as_str().to_lowercase(),
                record.args()
            )
        })
        .try_init();
    // Otherwise the lists of a large document leave holes in the heap that are never given back.
    neroli_kernels::heap::keep_little_spare();
    match dispatch(arguments) {
        Ok(()) => 0,
        Err(failure) if failure.is_closed_pipe() => 0,
        Err(failure) => {
            // With stderr closed too, the exit status is all that is left to say.
            let _ = writeln!(std::io::stderr(), "neroli: {failure}");
            failure.exit_status()
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<(), Failure> {
    match arguments.command {
        Some(Command::Translate(translate)) => translate::run(*translate),
        Some(Command::Sync(sync)) => sync::run(&sync),
        Some(Command::Align(align)) => align::run(&align),
        Some(Command::Terms(terms)) => terms::run(&terms),
        Some(Command::Serve(serve)) => serve::run(serve),
        Some(Command::NativeMessaging(native)) => native::run(&native),
        Some(Command::Bench(bench)) => bench::run(&bench),
        Some(Command::Models(models)) => models::run(&models),
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write, as into a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "neroli", &mut script);
            Output::open(None)?.write(&script)
        }
        None if arguments.bergamot.build_info => {
            let (version, os, arch) = (
                env!("CARGO_PKG_VERSION"),
                std::env::consts::OS,
                std::env::consts::ARCH,
            );
            writeln!(std::io::stderr(), "neroli {version} for {os} on {arch}")
                .map_err(Failure::write("stderr"))
        }
        None => translate::run(arguments.bergamot.into_translate()?),
    }
}
