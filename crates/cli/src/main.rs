//! The `neroli` program.

fn main() -> std::process::ExitCode {
    neroli_cli::run(std::env::args_os()).into()
}
