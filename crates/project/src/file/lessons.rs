//! Gathers what people have corrected in a project's outputs, so that new sentences follow it.

use std::fs;
use std::path::{Path, PathBuf};

use neroli::{Format, Memory, Prose};
use neroli_hub::Encoding;
use neroli_text::Tagged;
use walkdir::WalkDir;

use crate::disk::{Digest, Slot, names};
use crate::languages::Pair;
use crate::merge::{self, Revision};
use crate::records::{Record, WholeRecord};

/// The corrections in the outputs at or below the `targets` that are in these `languages`.
///
/// A file that cannot be read teaches nothing, and is reported when its own turn comes.
pub fn gather<'a>(
    targets: impl Iterator<Item = &'a Path>,
    languages: &Pair,
) -> neroli::Result<Memory> {
    let mut outputs: Vec<PathBuf> = targets.flat_map(outputs_in).collect();
    outputs.sort();
    outputs.dedup();
    let (mut catalogues, mut entries) = (Memory::default(), Vec::new());
    for output in outputs {
        let Some((record, bytes)) = read(&output) else {
            continue;
        };
        let own = record.languages();
        if own.has_other_target_than(languages) || own.has_other_source_than(languages) {
            continue;
        }
        let format = record.fingerprint().format().or(Format::from_path(&output));
        let found = match (record, format.unwrap_or_default()) {
            // It marks what is not a person's, as a memory's file does.
            (_, Format::Po) => {
                catalogues = Memory::parse(&bytes).unwrap_or_default().over(&catalogues);
                None
            }
            (Record::Text(record), format) => of_text(&record, &bytes, format),
            (Record::Whole(record), format) => of_package(record, bytes, format, &own),
        };
        entries.extend(found.into_iter().flatten().map(|texts| (texts, true)));
    }
    Ok(Memory::of_paragraphs(entries)?.over(&catalogues))
}

fn outputs_in(target: &Path) -> Vec<PathBuf> {
    if !target.is_dir() {
        return vec![target.to_owned()];
    }
    let entries = WalkDir::new(target).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !names::is_hidden(entry.path())
    });
    let output = |entry: walkdir::DirEntry| names::output_of(entry.path(), names::RECORD);
    entries.flatten().filter_map(output).collect()
}

fn read(output: &Path) -> Option<(Record, Vec<u8>)> {
    let slot = Slot::new(output);
    let record = Record::parse(&slot.record_text().ok()??, &slot.record).ok()?;
    if record.is_of_copy() {
        return None;
    }
    slot.check_regular().ok()?;
    Some((record, fs::read(output).ok()?))
}

fn of_text(record: &merge::Record, bytes: &[u8], format: Format) -> Option<Vec<[Tagged; 2]>> {
    let output = Encoding::default().decode(bytes).ok()?;
    let has_any = record.set_aside().next().is_some()
        || merge::has_corrections(record, Some(&output), format);
    has_any.then(|| merge::corrections(record, &output, format))
}

fn of_package(
    record: WholeRecord,
    bytes: Vec<u8>,
    format: Format,
    languages: &Pair,
) -> Option<Vec<[Tagged; 2]>> {
    let language = languages.to.as_deref();
    let mut revision = Revision::new(record.text?, language);
    if record.output_sha256 != Some(Digest::of(&bytes)) {
        revision.take_corrections(Prose::read(bytes, format, language).ok()?.paragraphs());
    }
    Some(revision.corrections().collect())
}
