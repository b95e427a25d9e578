//! The files of a model that is not yet installed.

use super::Location;

/// What must be fetched to install a model.
#[derive(Clone, Debug, PartialEq)]
pub enum Package {
    /// Files that may be gzipped. Their hashes are of the unpacked bytes.
    Files(Vec<Download>),
    /// A `.tar.gz`. Its hash is of the packed bytes.
    Archive(Download),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Download {
    pub place: Location,
    /// Safe as a file's name.
    pub name: String,
    pub sha256: Option<String>,
}

impl Package {
    pub fn downloads(&self) -> &[Download] {
        match self {
            Self::Files(files) => files,
            Self::Archive(archive) => std::slice::from_ref(archive),
        }
    }
}
