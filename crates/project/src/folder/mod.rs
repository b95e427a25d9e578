//! A task whose source is a folder.

mod choice;
mod ignored;
mod listing;
mod orphans;
mod outputs;
mod tree;

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::PathBuf;

use neroli::Format;

use self::choice::Choice;
use self::tree::Tree;
use crate::disk::{create_folder_like, has_record};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::file::{self, Context, Item, Place, Started};
use crate::fingerprint::Setting;
use crate::records::{FolderRecord, Record};
use crate::renames::{self, Orphan};
use crate::site::read_site;
use crate::task::Mode;

/// For each worker: how many small files, and how much text, share batches.
const FILES_AHEAD: usize = 64;
const BYTES_AHEAD: usize = 32 << 10;

pub fn translate(mut context: Context) -> Result<()> {
    let (mode, project) = (context.policy.mode, context.project);
    let choice = Choice::new(context.task)?;
    let tree = Tree::new(context.task)?;
    if !mode.is_incremental() {
        // A fault in the models shows before anything is written.
        context.planner.common()?;
    }
    let listing = listing::list(&context, &tree, &choice, project);
    let recorded = orphans::recorded_names(&context, &tree);
    context.options = context
        .options
        .site(read_site(&tree.source, &listing.names));
    context.total_bytes = listing.bytes;
    // A plain run keeps the records of a folder complete, or the next update would take its text for a person's.
    context.starts_records |= listing.names.iter().any(|name| recorded.contains(name));
    context.starts_records |= FolderRecord::is_in(&tree.target) && !recorded.is_empty();
    check_like_earlier_runs(&mut context, &tree, &listing.names, &recorded)?;

    let is_marked =
        mode != Mode::Check && (context.starts_records || tree.place() == Place::InInput);
    if mode != Mode::Check {
        create_folder_like(&tree.target, &tree.source).map_err(Error::write(&tree.target))?;
    }
    // A folder with other files in it may be a source that was named by mistake, which the mark would hide for good.
    let is_new = || fs::read_dir(&tree.target).is_ok_and(|mut entries| entries.next().is_none());
    if is_marked && (is_new() || !recorded.is_empty()) {
        FolderRecord::create(&tree.target)?;
    }

    let mut failures = Failures {
        context: &context,
        count: 0,
    };
    let mut items = Vec::new();
    for name in &listing.names {
        items.extend(failures.pass(tree.item(name, choice.treatment(name), &listing.linked)));
    }
    let orphaned = orphans::names(&tree, &recorded, project);
    if mode == Mode::Update {
        follow_renames(&context, &tree, &items, &orphaned)?;
    }
    let translated = translate_items(&context, items, &mut failures);
    context.sync_folders()?;
    translated?;
    for name in &orphaned {
        failures.pass(orphans::handle(&context, &tree, name));
        if mode == Mode::Update {
            orphans::remove_empty_folders(&tree, name);
        }
    }
    if is_marked && failures.count == 0 {
        FolderRecord::create(&tree.target)?;
    }
    Ok(())
}

/// Tells of the failures of single files.
struct Failures<'a> {
    context: &'a Context<'a>,
    count: usize,
}

impl Failures<'_> {
    fn pass<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.count += 1;
                self.context.tell(Event::Failed(error));
                None
            }
        }
    }
}

/// Refuses another language or a forgotten option once, before any new file is written with it.
fn check_like_earlier_runs(
    context: &mut Context,
    tree: &Tree,
    names: &[PathBuf],
    recorded: &BTreeSet<PathBuf>,
) -> Result<()> {
    // A record that cannot be read is reported when its turn comes.
    let read = |name: &PathBuf| Some(orphans::read(tree, name).ok()??.record);
    let mut records = names
        .iter()
        .filter(|&name| recorded.contains(name))
        .filter_map(read);
    let Some(record) = records.find(|record: &Record| record.languages().to.is_some()) else {
        return Ok(());
    };
    let wanted = context.task.languages.pair();
    context.folder_languages = record.languages();
    context.check_folder_language(&wanted)?;
    if record.languages().has_other_target_than(&wanted) {
        return Ok(());
    }
    // A package has just the settings that bear on every file.
    let mut dropped = record.fingerprint().dropped_by(
        &context
            .task
            .settings
            .fingerprint(&tree.source, Format::Docx),
    );
    dropped.retain(|setting| {
        !matches!(
            setting,
            Setting::Split
                | Setting::Format
                | Setting::Encoding
                | Setting::Columns
                | Setting::SkippedKeys
        )
    });
    context.check_dropped(&tree.target, dropped)
}

fn follow_renames(
    context: &Context,
    tree: &Tree,
    items: &[Item],
    orphaned: &[PathBuf],
) -> Result<()> {
    let new: Vec<&Item> = items
        .iter()
        .filter(|item| item.listed.is_none() && !has_record(&item.slot.output))
        .collect();
    if new.is_empty() {
        return Ok(());
    }
    let orphans: Vec<Orphan> = orphaned
        .iter()
        .filter_map(|name| orphans::read(tree, name).ok()?)
        .collect();
    renames::follow(context, &new, &orphans)
}

fn translate_items(context: &Context, items: Vec<Item>, failures: &mut Failures) -> Result<()> {
    let workers = context.translator.service().workers().max(1);
    let mut pending: VecDeque<Started> = VecDeque::new();
    let mut ending = Ok(());
    for item in items {
        match file::start(context, item) {
            // It would fail for every file.
            Err(error @ Error::Models(_)) => {
                ending = Err(error);
                break;
            }
            started => pending.extend(failures.pass(started)),
        }
        let held = |pending: &VecDeque<Started>| {
            pending.iter().skip(1).map(|file| file.bytes).sum::<usize>()
        };
        while (pending.len() > FILES_AHEAD * workers || held(&pending) > BYTES_AHEAD * workers)
            && let Some(first) = pending.pop_front()
        {
            failures.pass(file::finish(context, first));
        }
    }
    for started in pending {
        failures.pass(file::finish(context, started));
    }
    ending
}
