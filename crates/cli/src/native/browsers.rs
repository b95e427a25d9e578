//! Where each platform's browsers look for the manifest of a native program.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::failure::Failure;

/// What the extensions ask for.
pub const HOST: &str = "translatelocally";

/// Each browser's name, its folder on Linux and on macOS, and its key in Windows's registry.
const BROWSERS: [[&str; 4]; 5] = [
    ["Firefox", ".mozilla", "Mozilla", "Mozilla"],
    ["Chrome", "google-chrome", "Google/Chrome", r"Google\Chrome"],
    ["Chromium", "chromium", "Chromium", "Chromium"],
    [
        "Edge",
        "microsoft-edge",
        "Microsoft Edge",
        r"Microsoft\Edge",
    ],
    [
        "Brave",
        "BraveSoftware/Brave-Browser",
        "BraveSoftware/Brave-Browser",
        r"BraveSoftware\Brave-Browser",
    ],
];
/// The others get a manifest only if they have been run.
const ALWAYS: usize = 3;

pub struct Browser {
    pub name: &'static str,
    /// Where Neroli writes its manifest.
    pub manifest: PathBuf,
    /// The key in the registry that must name that file.
    #[cfg_attr(not(windows), expect(dead_code))]
    key: String,
}

/// `own_folder` is Neroli's, where the manifests lie on Windows.
pub fn all(own_folder: &Path) -> Result<Vec<Browser>, Failure> {
    let folders = etcetera::base_strategy::choose_native_strategy().map_err(|_| homeless())?;
    let mut browsers = Vec::new();
    for (index, [name, linux, macos, windows]) in BROWSERS.into_iter().enumerate() {
        let (folder, hosts) = match name {
            _ if cfg!(windows) => (own_folder.to_owned(), name),
            _ if cfg!(target_os = "macos") => {
                (folders.data_dir().join(macos), "NativeMessagingHosts")
            }
            "Firefox" => (folders.home_dir().join(linux), "native-messaging-hosts"),
            _ => (folders.config_dir().join(linux), "NativeMessagingHosts"),
        };
        if index < ALWAYS || cfg!(windows) || folder.exists() {
            let key = format!(r"Software\{windows}\NativeMessagingHosts\{HOST}");
            browsers.push(Browser {
                name,
                manifest: folder.join(hosts).join(format!("{HOST}.json")),
                key,
            });
        }
    }
    Ok(browsers)
}

pub fn homeless() -> Failure {
    Failure::Usage("there is no home folder for the browsers' manifests; set HOME".to_owned())
}

#[cfg(not(windows))]
impl Browser {
    /// The manifest that the browser finds now, if it exists.
    pub fn current_manifest(&self) -> PathBuf {
        self.manifest.clone()
    }

    pub fn register(&self) -> Result<(), Failure> {
        Ok(())
    }

    pub fn unregister(&self) -> Result<(), Failure> {
        Ok(())
    }
}

#[cfg(windows)]
impl Browser {
    pub fn current_manifest(&self) -> PathBuf {
        let named = windows_registry::CURRENT_USER
            .open(&self.key)
            .and_then(|key| key.get_string(""));
        named.map_or_else(|_| self.manifest.clone(), PathBuf::from)
    }

    pub fn register(&self) -> Result<(), Failure> {
        let key = windows_registry::CURRENT_USER.create(&self.key);
        let set = key.and_then(|key| key.set_string("", self.manifest.to_string_lossy()));
        set.map_err(|error| Failure::write(&self.key)(std::io::Error::other(error)))
    }

    pub fn unregister(&self) -> Result<(), Failure> {
        let removed = windows_registry::CURRENT_USER.remove_tree(&self.key);
        removed.map_err(|error| Failure::write(&self.key)(std::io::Error::other(error)))
    }
}
