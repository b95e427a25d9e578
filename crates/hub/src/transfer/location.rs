//! Where a registry keeps a file.

use std::fmt;
use std::path::PathBuf;

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Url(String),
    File(PathBuf),
}

impl Location {
    /// What a user gave. A list's own addresses go through `url` and `join`, so that they cannot name any local file.
    pub fn parse(text: &str) -> Result<Self> {
        let path = text.strip_prefix("file://").unwrap_or(text);
        match Self::url(text) {
            None if path.is_empty() || path.contains("://") => Err(Error::Setting(format!(
                "the registry {text:?} must be an http or https address, or a path"
            ))),
            url => Ok(url.unwrap_or_else(|| Self::File(path.into()))),
        }
    }

    pub fn url(text: &str) -> Option<Self> {
        let is_url = (text.starts_with("http://") || text.starts_with("https://"))
            && !text.contains(char::is_control);
        is_url.then(|| Self::Url(text.trim_end_matches('/').to_owned()))
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Url(_))
    }

    /// The place at `path` below this one, unless the path could lead elsewhere.
    pub fn join(&self, path: &str) -> Option<Self> {
        let is_odd = |c: char| c.is_control() || matches!(c, '\\' | ':');
        let stays_below = path
            .split('/')
            .all(|part| !matches!(part, "" | "..") && !part.contains(is_odd));
        stays_below.then(|| match self {
            Self::Url(url) => Self::Url(format!("{url}/{}", path.replace(' ', "%20"))),
            Self::File(folder) => Self::File(folder.join(path)),
        })
    }

    pub fn parent(&self) -> Self {
        match self {
            Self::Url(url) => {
                let parent = url
                    .rsplit_once('/')
                    .map(|(parent, _)| parent)
                    .filter(|parent| !parent.ends_with('/'));
                Self::Url(parent.unwrap_or(url).to_owned())
            }
            Self::File(path) => Self::File(path.parent().unwrap_or(path).to_owned()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Url(url) => url.rsplit('/').next(),
            Self::File(path) => path.file_name().and_then(|name| name.to_str()),
        }
        .unwrap_or_default()
    }
}

/// Leaves out a mirror's password, since this goes into messages and manifests.
impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url(url) => {
                let (scheme, rest) = url.split_once("://").unwrap_or_default();
                let host_start = rest
                    .split('/')
                    .next()
                    .and_then(|authority| authority.rfind('@'))
                    .map_or(0, |at| at + 1);
                write!(formatter, "{scheme}://{}", &rest[host_start..])
            }
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}
