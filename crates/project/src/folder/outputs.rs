//! Recognises what other runs wrote into a source folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use neroli::Format;
use neroli_hub::{Language, Translator};
use neroli_text::languages::KnownLanguage;
use walkdir::WalkDir;

use super::choice::Choice;
use crate::disk::{has_record, mark, names};
use crate::records::FolderRecord;

/// How many files of a folder are looked at, and how much of each.
const SAMPLE_FILES: usize = 16;
const SAMPLE_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// A record, a mark or the project's tasks say so.
    Certain,
    /// It is named after a language, has a counterpart, and seems to be in another language than that.
    Likely,
}

/// All its paths are free of links.
pub struct Outputs<'a> {
    root: &'a Path,
    targets: Vec<PathBuf>,
    translator: &'a Translator,
    /// Then its files have records, and yet they are what the task asks for.
    is_root_an_output: bool,
}

impl<'a> Outputs<'a> {
    pub fn new(
        root: &'a Path,
        mut targets: Vec<PathBuf>,
        choice: &Choice,
        translator: &'a Translator,
    ) -> Self {
        let mut pages = visible_entries(root);
        pages.retain(|path| {
            path.is_file() && choice.is_translated(path.strip_prefix(root).unwrap_or(path))
        });
        let is_root_an_output = root.ancestors().any(FolderRecord::is_in)
            || (!pages.is_empty() && pages.iter().all(|page| has_record(page)));
        targets.retain(|target| !root.starts_with(target));
        Self {
            root,
            targets,
            translator,
            is_root_an_output,
        }
    }

    pub fn of_folder(&self, folder: &Path) -> Option<Evidence> {
        if FolderRecord::is_in(folder) || self.targets.iter().any(|target| target == folder) {
            return Some(Evidence::Certain);
        }
        let parent = folder.parent().filter(|&parent| parent != self.root);
        [Some(self.root), parent]
            .into_iter()
            .flatten()
            .find_map(|source| self.as_output_of(folder, source))
    }

    /// `is_translated` says whether the task would translate the file, or only copy it.
    pub fn of_file(&self, file: &Path, is_translated: bool) -> Option<Evidence> {
        if self.targets.iter().any(|target| target == file)
            || (has_record(file) && !self.is_root_an_output)
        {
            return Some(Evidence::Certain);
        }
        // As in `guide.pt.md` beside `guide.md`.
        let stem = Path::new(file.file_stem()?);
        if !is_translated || !is_language(stem.extension()?.to_str()?) {
            return None;
        }
        let source = file.with_file_name(stem).with_extension(file.extension()?);
        (source.is_file() && !self.have_one_language(file, &source)).then_some(Evidence::Likely)
    }

    /// For an output that has no record of its own as a folder.
    fn as_output_of(&self, folder: &Path, source: &Path) -> Option<Evidence> {
        let counterpart = |path: &Path| source.join(path.strip_prefix(folder).unwrap_or(path));
        let entries = visible_entries(folder);
        if !entries.iter().any(|entry| counterpart(entry).exists()) {
            return None;
        }
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        let files = walk
            .filter_entry(|entry| !names::is_hidden(entry.path()))
            .flatten();
        let mut files: Vec<PathBuf> = files
            .filter(|entry| entry.file_type().is_file())
            .take(SAMPLE_FILES)
            .map(|it| it.into_path())
            .collect();
        let sampled = files.len();
        files.retain(|file| counterpart(file).is_file());
        if files.is_empty() || 2 * files.len() < sampled {
            return None;
        }
        let is_written = |file: &Path| has_record(file) || mark::is_present(file);
        if files
            .iter()
            .any(|file| is_written(file) && !is_written(&counterpart(file)))
        {
            return Some(Evidence::Certain);
        }
        if !is_language(folder.file_name()?.to_str()?) {
            return None;
        }
        // Some pages of a translation are copies, so one page in another language is enough.
        files.retain(|file| Format::from_path(file).is_some());
        files
            .iter()
            .any(|file| !self.have_one_language(file, &counterpart(file)))
            .then_some(Evidence::Likely)
    }

    /// Whether `file` is a copy of `source`, or seems to be in its language.
    fn have_one_language(&self, file: &Path, source: &Path) -> bool {
        let format = Format::from_path(file).unwrap_or_default();
        let [own, other] = [file, source].map(sample);
        if own == other || format.is_package() {
            return own == other;
        }
        match [own, other].map(|text| self.translator.guess(&text, format)) {
            [Ok(own), Ok(other)] => own.language.is_like(&other.language),
            _ => true,
        }
    }
}

fn sample(path: &Path) -> String {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut bytes)) {
        Ok(_) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(_) => String::new(),
    }
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(|path| !names::is_hidden(path))
        .collect()
}

/// Whether a name is the code of a known language, such as `de` or `pt_BR`. Too many words have three letters.
fn is_language(name: &str) -> bool {
    let base = name.split(['-', '_']).next().unwrap_or_default();
    let is_region_or_script =
        |tag: &str| tag.len() == 2 || (tag.len() == 4 && tag.starts_with(char::is_uppercase));
    base.len() == 2
        && KnownLanguage::find(base).is_some()
        && name.split(['-', '_']).skip(1).all(is_region_or_script)
        && name.parse::<Language>().is_ok()
}
