//! Carries out tasks.

use std::fs;
use std::path::Path;

use neroli::Format;
use neroli_hub::Translator;

use crate::disk::{Access, Slot, has_record, names, read_whole, remove_abandoned_files, resolve};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::file::{self, Context, Item, Place, Treatment};
use crate::folder;
use crate::records::{FolderRecord, Record, WholeRecord};
use crate::renames::{self, Orphan};
use crate::site::read_site;
use crate::task::{Mode, Policy, Task};

pub struct Run<'a> {
    pub translator: &'a Translator,
    pub policy: Policy,
    /// All tasks of the project, if there is one. No task reads or prunes what another writes.
    pub project: &'a [Task],
    pub listener: &'a dyn Fn(Event),
}

impl Run<'_> {
    /// Translates a file or a folder. The failure of one file in a folder is an event, and the others go on.
    pub fn translate(&self, task: &Task) -> Result<()> {
        let source = fs::metadata(&task.source).map_err(Error::read(&task.source))?;
        let context = Context::new(
            self.translator,
            task,
            self.project,
            self.policy,
            self.listener,
        );
        if source.is_dir() {
            return folder::translate(context);
        }
        // `msgmerge` works in place, so a catalogue may be its own source.
        let format = task.settings.format.or(Format::from_path(&task.source));
        let is_catalogue = format.is_some_and(|own| own == Format::Po || own.only_gains());
        if resolve(&task.source) == resolve(&task.target)
            && !(is_catalogue && self.policy.mode.is_incremental())
        {
            let cause = format!(
                "{} is both the input and the output, so give another output",
                task.source.display()
            );
            return Err(Error::Task(cause));
        }
        if !source.is_file() {
            // A pipe can be read only once.
            return self.translate_bytes(task, read_whole(&task.source)?, Access::default());
        }
        translate_file(context, single_item(task, None, Access::like(&source))?)
    }

    /// Translates a source that is no file, such as standard input. The task's `source` only names it in messages.
    pub fn translate_bytes(&self, task: &Task, bytes: Vec<u8>, access: Access) -> Result<()> {
        let context = Context::new(
            self.translator,
            task,
            self.project,
            self.policy,
            self.listener,
        );
        translate_file(context, single_item(task, Some(bytes), access)?)
    }

    /// Whether a record protects the file at `output`: its own, or that of a folder which it lies in.
    pub fn is_protected(output: &Path) -> bool {
        has_record(output) || listed(output).is_ok_and(|entry| entry.is_some())
    }
}

fn single_item(task: &Task, content: Option<Vec<u8>>, access: Access) -> Result<Item> {
    Ok(Item {
        source: task.source.clone(),
        content,
        name: None,
        slot: Slot::new(&task.target),
        treatment: Treatment::Translate,
        place: Place::Apart,
        source_access: access,
        access,
        listed: listed(&task.target)?,
    })
}

/// What the record of the nearest output folder says of a file.
fn listed(output: &Path) -> Result<Option<WholeRecord>> {
    let output = resolve(output);
    let Some(folder) = output
        .ancestors()
        .skip(1)
        .find(|folder| FolderRecord::is_in(folder))
    else {
        return Ok(None);
    };
    Ok(FolderRecord::read(folder)?.entry(output.strip_prefix(folder).unwrap_or(&output)))
}

fn translate_file(mut context: Context, item: Item) -> Result<()> {
    context.options = context.options.site(read_site(&item.source, &[]));
    if context.policy.mode != Mode::Check {
        remove_abandoned_files(item.slot.folder());
        if item.slot.file != item.slot.output {
            remove_abandoned_files(names::folder_of(&item.slot.file));
        }
    }
    if context.policy.mode == Mode::Update
        && item.slot.output.exists()
        && !has_record(&item.slot.output)
    {
        renames::follow(&context, &[&item], &records_left_behind(item.slot.folder()))?;
    }
    file::finish(&context, file::start(&context, item)?)?;
    context.sync_folders()
}

/// The records in `folder` whose outputs are gone.
fn records_left_behind(folder: &Path) -> Vec<Orphan> {
    let mut orphans = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Some(output) = names::output_of(&entry.path(), names::RECORD) else {
            continue;
        };
        let slot = Slot::new(&output);
        // A damaged one is no concern of this file.
        if !output.exists()
            && let Ok(Some(text)) = slot.record_text()
            && let Ok(record) = Record::parse(&text, &slot.record)
        {
            orphans.push(Orphan { slot, record });
        }
    }
    orphans.sort_by(|one, other| one.slot.output.cmp(&other.slot.output));
    orphans
}
