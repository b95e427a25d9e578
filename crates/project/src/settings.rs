//! The options that change what is written.

use std::path::{Path, PathBuf};

use neroli::{Format, Memory, Options, SplitMode, Termbase};
use neroli_hub::{Encoding, SourceFile};

use crate::disk::{Digest, read_whole};
use crate::error::{Error, Result};
use crate::fingerprint::{Fingerprint, Setting};

#[derive(Clone, Default)]
pub struct Settings {
    pub glossary: Option<GlossaryFile>,
    pub memory: Option<MemoryFiles>,
    pub beam_size: Option<usize>,
    pub raw: bool,
    pub no_shortlist: bool,
    pub split: Option<SplitMode>,
    pub format: Option<Format>,
    pub encoding: Option<Encoding>,
    pub columns: Vec<String>,
    pub skipped_keys: Vec<String>,
    pub fonts: Vec<FontFile>,
    /// What the addresses of the translated pages start with, such as `/pt`.
    pub locale_prefix: Option<String>,
    /// The one that the task's models are loaded with.
    pub target_token: Option<String>,
}

#[derive(Clone)]
pub struct GlossaryFile {
    pub path: PathBuf,
    pub terms: Termbase,
    digest: Digest,
}

/// One or more translation memories. Where two have a sentence, the later one's translation counts.
#[derive(Clone)]
pub struct MemoryFiles {
    pub paths: Vec<PathBuf>,
    pub entries: Memory,
    digest: Digest,
}

/// A font for PDFs.
#[derive(Clone)]
pub struct FontFile(std::sync::Arc<[u8]>);

impl FontFile {
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        paths
            .iter()
            .map(|path| Ok(Self(read_whole(path)?.into())))
            .collect()
    }
}

impl GlossaryFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_whole(path)?;
        Ok(Self {
            path: path.to_owned(),
            terms: Termbase::parse(&bytes).map_err(|error| Error::content(path, error))?,
            digest: digest_of_text(bytes),
        })
    }
}

impl MemoryFiles {
    /// There are none without `paths`.
    pub fn read(paths: &[PathBuf]) -> Result<Option<Self>> {
        let (mut entries, mut digests) = (Memory::default(), String::new());
        for path in paths {
            let bytes = read_whole(path)?;
            let own = Memory::parse(&bytes).map_err(|error| Error::content(path, error))?;
            // It would pass in silence for a memory that has nothing to say.
            if own.is_empty() {
                let cause =
                    "it has no sentence with a translation; export it again, or leave it out";
                return Err(Error::content(path, cause));
            }
            entries = own.named(&path.display().to_string()).over(&entries);
            digests += &digest_of_text(bytes).to_string();
        }
        Ok((!paths.is_empty()).then(|| Self {
            paths: paths.to_owned(),
            entries,
            digest: Digest::of(digests.as_bytes()),
        }))
    }
}

/// Git changes line ends on some systems.
fn digest_of_text(mut bytes: Vec<u8>) -> Digest {
    bytes.retain(|&byte| byte != b'\r');
    Digest::of(&bytes)
}

impl Settings {
    /// The library's options, but for those that depend on the file: its format and its columns.
    pub fn options(&self) -> Options {
        let mut options = Options::new()
            .raw(self.raw)
            .shortlist(!self.no_shortlist)
            .skip_keys(&self.skipped_keys)
            .text_only(true);
        if let Some(split) = self.split {
            options = options.split(split);
        }
        if let Some(size) = self.beam_size {
            options = options.beam_size(size);
        }
        if let Some(glossary) = &self.glossary {
            options = options.termbase(glossary.terms.clone());
        }
        if let Some(memory) = &self.memory {
            options = options.memory(memory.entries.clone());
        }
        self.fonts
            .iter()
            .fold(options, |options, font| options.font(font.0.clone()))
    }

    /// The glossary's and the memories'.
    pub fn paths(&self) -> Vec<&Path> {
        let glossary = self.glossary.iter().map(|own| &own.path);
        let memories = self.memory.iter().flat_map(|own| &own.paths);
        glossary.chain(memories).map(PathBuf::as_path).collect()
    }

    /// `bytes` in the encoding of these settings.
    pub fn source_file(
        &self,
        bytes: Vec<u8>,
        name: Option<&Path>,
        format: Option<Format>,
    ) -> SourceFile {
        let mut file = SourceFile::new(bytes).encoding(self.encoding.unwrap_or_default());
        if let Some(name) = name {
            file = file.named(name);
        }
        if let Some(format) = format {
            file = file.format(format);
        }
        file
    }

    /// Takes from `other` what is not set here.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            glossary: self.glossary.or(other.glossary),
            memory: self.memory.or(other.memory),
            beam_size: self.beam_size.or(other.beam_size),
            raw: self.raw || other.raw,
            no_shortlist: self.no_shortlist || other.no_shortlist,
            split: self.split.or(other.split),
            format: self.format.or(other.format),
            encoding: self.encoding.or(other.encoding),
            columns: if self.columns.is_empty() {
                other.columns
            } else {
                self.columns
            },
            skipped_keys: if self.skipped_keys.is_empty() {
                other.skipped_keys
            } else {
                self.skipped_keys
            },
            fonts: [self.fonts, other.fonts].concat(),
            locale_prefix: self.locale_prefix.or(other.locale_prefix),
            target_token: self.target_token.or(other.target_token),
        }
    }

    /// Those that bear on a file called `name` which is read in `format`.
    pub(crate) fn fingerprint(&self, name: &Path, format: Format) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        if let Some(glossary) = &self.glossary {
            fingerprint.set(Setting::Glossary, &glossary.digest);
        }
        if let Some(memory) = &self.memory {
            fingerprint.set(Setting::Memory, &memory.digest);
        }
        if let Some(size) = self.beam_size {
            fingerprint.set(Setting::BeamSize, size);
        }
        if self.raw {
            fingerprint.set(Setting::Raw, "");
        }
        if self.no_shortlist {
            fingerprint.set(Setting::NoShortlist, "");
        }
        if let Some(code) = &self.target_token {
            fingerprint.set(Setting::TargetToken, code);
        }
        if format.has_columns() && !self.columns.is_empty() {
            fingerprint.set(Setting::Columns, self.columns.join(","));
        }
        if format.is_package() {
            return fingerprint;
        }
        if format.has_keys() && !self.skipped_keys.is_empty() {
            fingerprint.set(Setting::SkippedKeys, self.skipped_keys.join(","));
        }
        if let Some(split) = self.split.filter(|_| format == Format::Text) {
            fingerprint.set(Setting::Split, format!("{split:?}").to_lowercase());
        }
        if self.format.is_some() && format != Format::from_path(name).unwrap_or_default() {
            fingerprint.set(Setting::Format, format.name());
        }
        // Which one it is shows in the passages themselves.
        if self
            .encoding
            .is_some_and(|encoding| encoding != Encoding::default())
        {
            fingerprint.set(Setting::Encoding, "");
        }
        fingerprint
    }
}
