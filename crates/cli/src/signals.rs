//! Removes unfinished files when the program is interrupted.

use std::io;
use std::sync::Once;

use neroli_project::remove_unfinished_files;

/// Comes before anything that writes a file.
pub fn watch() {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        if let Err(error) = watch_signals() {
            log::warn!("an interruption may leave a temporary file: {error}");
        }
    });
}

#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup` and a script's `&` make a program ignore signals, which must stay so. Only Linux tells which they are.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let listed = status
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let bit = |signal: i32| 1 << (signal - 1);
    let ignored = listed.unwrap_or(bit(SIGHUP));
    let watched = [SIGHUP, SIGINT, SIGTERM]
        .into_iter()
        .filter(|&signal| ignored & bit(signal) == 0);
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    let watch = move || {
        for signal in &mut signals {
            // Dying of the signal itself lets a shell's loop stop too.
            remove_unfinished_files(|| {
                drop(signal_hook::low_level::emulate_default_handler(signal))
            });
        }
    };
    std::thread::Builder::new()
        .name("signals".to_owned())
        .spawn(watch)
        .map(drop)
}

#[cfg(windows)]
fn watch_signals() -> io::Result<()> {
    ctrlc::set_handler(|| remove_unfinished_files(|| std::process::exit(130)))
        .map_err(io::Error::other)
}
