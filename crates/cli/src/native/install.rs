//! `--install` and `--uninstall`.
//!
//! A manifest names a program but cannot give it arguments, so it names a launcher: a script of two lines.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::browsers::{self, Browser, HOST};
use crate::arguments::NativeMessaging;
use crate::failure::Failure;
use crate::output::Output;

/// Those that translateLocally lets in.
const FIREFOX_CLIENTS: [&str; 2] = [
    "{c9cdf885-0431-4eed-8e18-967b1758c951}",
    "{2fa36771-561b-452c-b6c3-7486f42c25ae}",
];
/// It tells Neroli's manifests from those of other programs.
const DESCRIPTION: &str = "Neroli: private, on-device machine translation";

pub fn install(arguments: &NativeMessaging) -> Result<(), Failure> {
    let (folder, launcher) = own_places()?;
    let browsers = browsers::all(&folder)?;
    if !arguments.force
        && let Some(taken) = browsers
            .iter()
            .map(Browser::current_manifest)
            .find(|path| is_foreign(path))
    {
        let owner = read(&taken)["path"]
            .as_str()
            .unwrap_or("another program")
            .to_owned();
        let cause =
            format!("it belongs to {owner}, so nothing was installed; add --force to replace it");
        return Err(Failure::Input {
            name: taken.display().to_string(),
            cause,
        });
    }
    write(&launcher, &launcher_script(arguments)?)?;
    #[cfg(unix)]
    fs::set_permissions(
        &launcher,
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .map_err(Failure::write(launcher.display()))?;
    let mut report = String::new();
    for browser in browsers {
        let is_firefox = browser.name == "Firefox";
        let list = if is_firefox {
            "allowed_extensions"
        } else {
            "allowed_origins"
        };
        let clients = clients(
            &read(&browser.current_manifest())[list],
            &arguments.allow_client,
            is_firefox,
        );
        let remark = if clients.is_empty() {
            " (no extension is let in yet; add --allow-client ID)"
        } else {
            ""
        };
        let path = launcher.to_string_lossy();
        let manifest = json!({ "name": HOST, "description": DESCRIPTION, "path": path, "type": "stdio", list: clients });
        write(&browser.manifest, &format!("{manifest:#}\n"))?;
        browser.register()?;
        report += &format!("{}: {}{remark}\n", browser.name, browser.manifest.display());
    }
    Output::open(None)?.write(report.as_bytes())
}

pub fn uninstall() -> Result<(), Failure> {
    let (folder, launcher) = own_places()?;
    let remove = |path: &Path| fs::remove_file(path).map_err(Failure::write(path.display()));
    for browser in browsers::all(&folder)? {
        if read(&browser.current_manifest())["description"] == DESCRIPTION {
            browser.unregister()?;
            remove(&browser.manifest)?;
        }
    }
    if launcher.exists() {
        remove(&launcher)
    } else {
        Ok(())
    }
}

/// A folder, and the launcher in it.
fn own_places() -> Result<(PathBuf, PathBuf), Failure> {
    let folder = neroli_hub::data_folder()
        .ok_or_else(browsers::homeless)?
        .join("native-messaging");
    let launcher = folder.join(if cfg!(windows) {
        "neroli.bat"
    } else {
        "neroli.sh"
    });
    Ok((folder, launcher))
}

/// Null if there is no such file, or it is not JSON.
fn read(manifest: &Path) -> Value {
    fs::read(manifest)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

fn is_foreign(manifest: &Path) -> bool {
    manifest.symlink_metadata().is_ok() && read(manifest)["description"] != DESCRIPTION
}

/// Those that were let in before stay so.
fn clients(before: &Value, added: &[String], is_firefox: bool) -> BTreeSet<String> {
    let before = before
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let mut clients: BTreeSet<String> = before.map(str::to_owned).collect();
    if is_firefox {
        clients.extend(FIREFOX_CLIENTS.map(str::to_owned));
    }
    for id in added {
        let id = id
            .trim()
            .trim_start_matches("chrome-extension://")
            .trim_end_matches('/');
        let is_of_chromium = id.len() == 32 && id.bytes().all(|byte| (b'a'..=b'p').contains(&byte));
        if is_of_chromium != is_firefox {
            clients.insert(if is_firefox {
                id.to_owned()
            } else {
                format!("chrome-extension://{id}/")
            });
        }
    }
    clients
}

fn launcher_script(arguments: &NativeMessaging) -> Result<String, Failure> {
    // In Python's package, the running program is the interpreter, and may lie outside the package's environment.
    let mut words: Vec<OsString> = match &arguments.python {
        Some(python) => vec![python.into(), "-m".into(), "neroli".into()],
        None => vec![
            std::env::current_exe()
                .map_err(Failure::read("this program's own path"))?
                .into(),
        ],
    };
    words.push("native-messaging".into());
    words.extend(arguments.store.as_words());
    words.extend(
        arguments
            .threads
            .into_iter()
            .flat_map(|count| ["--threads".into(), count.to_string().into()]),
    );
    let mut command = String::new();
    for word in words {
        let word = word
            .into_string()
            .map_err(|word| Failure::Usage(format!("{word:?} is not UTF-8, so rename it")))?;
        command += &match cfg!(windows) {
            true => format!("\"{}\" ", word.replace('%', "%%")),
            false => format!("'{}' ", word.replace('\'', r"'\''")),
        };
    }
    // The browser's own arguments are of no use, but that there are some says who calls.
    Ok(match cfg!(windows) {
        true => format!("@chcp 65001 >nul\r\n@{command}-- browser\r\n"),
        false => format!("#!/bin/sh\nexec {command}-- browser\n"),
    })
}

/// Links are replaced, not followed, since they may lead to another program's files.
fn write(path: &Path, text: &str) -> Result<(), Failure> {
    let replace = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let draft = path.with_extension("draft");
        fs::write(&draft, text)?;
        fs::rename(draft, path)
    };
    replace().map_err(Failure::write(path.display()))
}
