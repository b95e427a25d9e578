//! The outputs in a target folder whose sources are gone.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::tree::Tree;
use crate::disk::{Access, Slot, names, remove_abandoned_files, resolve};
use crate::error::Result;
use crate::event::{Event, Outcome, Staleness, State, Warning};
use crate::file::{Context, holds_persons_work};
use crate::records::{FolderRecord, Record};
use crate::renames::Orphan;
use crate::task::{Mode, Task};

/// The paths within the target of the outputs that have records. On the way, it clears up after killed runs.
pub fn recorded_names(context: &Context, tree: &Tree) -> BTreeSet<PathBuf> {
    let may_write = context.policy.mode != Mode::Check;
    let mut recorded: BTreeSet<PathBuf> = tree.record.names().map(Path::to_owned).collect();
    let is_foreign = |entry: &DirEntry| {
        let path = entry.path();
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (names::is_hidden(path) || FolderRecord::is_in(path))
    };
    for entry in WalkDir::new(&tree.real_target)
        .into_iter()
        .filter_entry(|entry| !is_foreign(entry))
        .flatten()
    {
        if may_write && entry.file_type().is_dir() {
            remove_abandoned_files(entry.path());
        }
        let mut suffixes = names::STAGED.into_iter().chain([names::RECORD]);
        let Some(output) = suffixes.find_map(|suffix| names::output_of(entry.path(), suffix))
        else {
            continue;
        };
        if may_write && let Err(error) = Slot::new(&output).recover() {
            log::debug!("it is tried again when the file's turn comes: {error}");
        }
        recorded.extend(output.strip_prefix(&tree.real_target).map(Path::to_owned));
    }
    recorded
}

/// Those of the `recorded` names that no task of the project has a source for.
pub fn names(tree: &Tree, recorded: &BTreeSet<PathBuf>, project: &[Task]) -> Vec<PathBuf> {
    let others: Vec<_> = project
        .iter()
        .map(|task| (&task.source, resolve(&task.target)))
        .collect();
    // A source that cannot be looked at may well be there.
    let is_gone = |source: &Path| match fs::symlink_metadata(source) {
        Ok(_) => false,
        Err(error) => matches!(
            error.kind(),
            std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
        ),
    };
    let is_of_other_task = |name: &Path| {
        let output = tree.real_target.join(name);
        others
            .iter()
            .any(|(source, target)| match output.strip_prefix(target) {
                Ok(own) => own == "" || !is_gone(&source.join(own)),
                Err(_) => false,
            })
    };
    recorded
        .iter()
        .filter(|name| is_gone(&tree.source.join(name)) && !is_of_other_task(name))
        .cloned()
        .collect()
}

pub fn read(tree: &Tree, name: &Path) -> Result<Option<Orphan>> {
    let slot = Slot::new(&tree.target.join(name));
    let record = match slot.record_text()? {
        Some(text) => Some(Record::parse(&text, &slot.record)?),
        None => tree
            .record
            .entry(name)
            .filter(|_| slot.output.exists())
            .map(Record::Whole),
    };
    Ok(record.map(|record| Orphan { slot, record }))
}

/// Tells of an orphan, or prunes it. What a person wrote is never removed.
pub fn handle(context: &Context, tree: &Tree, name: &Path) -> Result<()> {
    let slot = Slot::new(&tree.target.join(name));
    let seen = context.read(&slot)?;
    let record = match &seen.record {
        Some(text) => Record::parse(text, &slot.record)?,
        None => match tree.record.entry(name) {
            Some(entry) => Record::Whole(entry),
            None => return Ok(()),
        },
    };
    let is_corrected = holds_persons_work(&slot, &seen, Some(&record), None)?;
    let finished = |state| {
        let name = Some(name.to_owned());
        Event::Finished(Outcome {
            name,
            output: slot.output.clone(),
            state,
            repairs: Vec::new(),
            review_rows: Vec::new(),
            access: Access::default(),
        })
    };
    let is_pruned = context.policy.prunes && context.policy.mode != Mode::Check && !is_corrected;
    if is_pruned {
        if record.has_set_aside() {
            slot.remove(&seen, &[&slot.output])?;
        } else if seen.output.is_some() || seen.record.is_some() {
            slot.remove(&seen, &[&slot.output, &slot.record])?;
        }
    }
    // A record alone is not published, and gives the corrections back if its source returns.
    if seen.output.is_none() {
        return Ok(());
    }
    if is_pruned {
        context.tell(finished(State::Pruned));
    } else if context.policy.mode == Mode::Check {
        context.tell(finished(State::Stale(Staleness::Orphaned)));
    } else {
        context.warn(
            &slot.output,
            if is_corrected {
                Warning::CorrectedOrphan
            } else {
                Warning::Orphaned
            },
        );
    }
    Ok(())
}

/// Removes the folders around a pruned or moved output, as far as they are empty.
pub fn remove_empty_folders(tree: &Tree, name: &Path) {
    for folder in name.ancestors().skip(1).filter(|&folder| folder != "") {
        if fs::remove_dir(tree.target.join(folder)).is_err() {
            return;
        }
    }
}
