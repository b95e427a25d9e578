//! What the files of one task share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use neroli::{Format, Hints, Memory, Options, Progress, TranslatedFile};
use neroli_hub::{Detection, Job, Translator};

use super::item::Item;
use super::lessons;
use super::planner::Planner;
use crate::disk::{Seen, Slot, Temporary, operations};
use crate::error::{Error, Result};
use crate::event::{Event, Warning};
use crate::fingerprint::Setting;
use crate::languages::Pair;
use crate::merge::{Note, SetAside};
use crate::task::{Mode, Policy, Task};

/// How often progress is told.
pub const REFRESH: Duration = Duration::from_millis(100);

pub struct Context<'a> {
    pub translator: &'a Translator,
    pub task: &'a Task,
    /// All tasks of the project, if there is one.
    pub project: &'a [Task],
    pub policy: Policy,
    pub planner: Planner<'a>,
    pub options: Options,
    /// Whether a file without a record gets one.
    pub starts_records: bool,
    /// Those of the other files in the target folder.
    pub folder_languages: Pair,
    pub total_bytes: u64,
    done_bytes: Cell<u64>,
    /// The folders whose last changes may not be on the disk yet.
    unsynced: RefCell<BTreeSet<PathBuf>>,
    /// Each is told once, and not for every file.
    dropped: RefCell<BTreeSet<Setting>>,
    /// The settings' memory, under the project's corrections.
    memory: OnceCell<Memory>,
    listener: &'a dyn Fn(Event),
}

impl<'a> Context<'a> {
    pub fn new(
        translator: &'a Translator,
        task: &'a Task,
        project: &'a [Task],
        policy: Policy,
        listener: &'a dyn Fn(Event),
    ) -> Self {
        Self {
            translator,
            task,
            project,
            memory: OnceCell::new(),
            policy,
            planner: Planner::new(translator, &task.languages),
            options: task
                .settings
                .options()
                .review_rows(policy.gives_review_rows),
            starts_records: policy.mode.starts_records(),
            folder_languages: Pair::default(),
            total_bytes: 0,
            done_bytes: Cell::new(0),
            unsynced: RefCell::default(),
            dropped: RefCell::default(),
            listener,
        }
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    pub fn warn(&self, path: &Path, warning: Warning) {
        self.tell(Event::Warning {
            path: path.to_owned(),
            warning,
        });
    }

    pub fn warn_of_merge(&self, item: &Item, set_aside: Vec<SetAside>, notes: Vec<Note>) {
        let output = &item.slot.output;
        for correction in set_aside {
            let record = item.slot.record.clone();
            self.warn(output, Warning::SetAside { correction, record });
        }
        for note in notes {
            self.warn(output, Warning::Merged(note));
        }
    }

    /// What people have translated: the settings' memory and, in an update, the project's corrections.
    pub fn memory(&self) -> Result<Memory> {
        if let Some(memory) = self.memory.get() {
            return Ok(memory.clone());
        }
        let given = self.task.settings.memory.as_ref();
        let mut memory = given.map(|own| own.entries.clone()).unwrap_or_default();
        if self.policy.mode == Mode::Update {
            let tasks = self.project.iter().chain([self.task]);
            let languages = &self.planner.common()?.languages;
            let learnt = lessons::gather(tasks.map(|task| task.target.as_path()), languages)
                .map_err(Error::translation(&self.task.target))?;
            if !learnt.is_empty() {
                memory = learnt.over(&memory);
            }
        }
        Ok(self.memory.get_or_init(|| memory).clone())
    }

    pub fn with_lessons(&self, options: &Options) -> Result<Options> {
        Ok(options.clone().memory(self.memory()?))
    }

    pub fn options_for(&self, format: Format) -> Options {
        let columns = if format.has_columns() {
            &self.task.settings.columns[..]
        } else {
            &[]
        };
        self.options.clone().format(format).columns(columns)
    }

    pub fn hints<'b>(&self, options: &'b Options, languages: &'b Pair) -> Hints<'b> {
        let mut hints = options.hints(self.task.settings.split.unwrap_or_default());
        if !languages.is_one_language() {
            hints.languages.source = languages.from.as_deref();
            hints.languages.target = languages.to.as_deref();
        }
        hints
    }

    /// Refuses to go on without `settings` that the output at `path` was made with, unless the policy allows it.
    pub fn check_dropped(&self, path: &Path, mut settings: Vec<Setting>) -> Result<()> {
        if !settings.is_empty() && !self.policy.drops_settings {
            return Err(Error::Forgotten {
                path: path.to_owned(),
                settings,
            });
        }
        settings.retain(|&setting| self.dropped.borrow_mut().insert(setting));
        if !settings.is_empty() && self.policy.mode != Mode::Check {
            self.warn(&self.task.target, Warning::Dropped(settings));
        }
        Ok(())
    }

    /// Refuses to bring a second language into the target folder.
    pub fn check_folder_language(&self, wanted: &Pair) -> Result<()> {
        if self.policy.mode.overwrites() {
            return Ok(());
        }
        self.folder_languages
            .check_target(wanted, &self.task.target)
    }

    pub fn submit_file(
        &self,
        item: &Item,
        bytes: Vec<u8>,
        format: Format,
        options: &Options,
    ) -> Result<Job<TranslatedFile>> {
        let common = self.planner.common()?;
        self.check_folder_language(&common.languages)?;
        let file = self.task.settings.source_file(bytes, None, Some(format));
        let job = self
            .translator
            .translate_file(&common.direction, file, options);
        job.map_err(Error::translation(&item.source))
    }

    /// Waits for the translation of a source of so many `bytes`, and passes on its warnings.
    pub fn wait_for_file(
        &self,
        item: &Item,
        job: Job<TranslatedFile>,
        bytes: usize,
    ) -> Result<TranslatedFile> {
        self.tell_detected(job.detected());
        self.tell_progress(job.progress(), bytes);
        while !job.wait_for(REFRESH) {
            self.tell_progress(job.progress(), bytes);
        }
        let file = job.wait().map_err(Error::translation(&item.source))?;
        for warning in &file.warnings {
            self.warn(&item.source, Warning::Format(warning.clone()));
        }
        Ok(file)
    }

    pub fn tell_detected(&self, detected: Option<&Detection>) {
        if let Some(detection) = detected {
            self.tell(Event::Detected(detection.clone()));
        }
    }

    /// `progress` is that of the current source, which has so many `bytes`.
    pub fn tell_progress(&self, progress: Progress, bytes: usize) {
        let done = self.done_bytes.get() + (progress.fraction() * bytes as f64) as u64;
        let total = self.total_bytes.max(bytes as u64);
        self.tell(Event::Progress { done, total });
    }

    pub fn advance(&self, bytes: usize) {
        self.done_bytes.set(self.done_bytes.get() + bytes as u64);
    }

    pub fn read(&self, slot: &Slot) -> Result<Seen> {
        if self.policy.mode == Mode::Check {
            slot.peek()
        } else {
            slot.read()
        }
    }

    /// Writes the record, and with it the `output` if there is a new one.
    pub fn write(
        &self,
        item: &Item,
        seen: &Seen,
        output: Option<Temporary>,
        record: &str,
    ) -> Result<()> {
        match output {
            Some(output) => item.slot.replace(seen, output, record, item.access)?,
            None if seen.record.as_deref() == Some(record) => return Ok(()),
            None => item.slot.replace_record(seen, record, item.access)?,
        }
        // The folders up to the target may be new too.
        let depth = item.name.as_ref().map_or(0, |name| name.iter().count());
        let folders = item.slot.folder().ancestors().take(depth.max(1));
        self.unsynced
            .borrow_mut()
            .extend(folders.map(Path::to_owned));
        Ok(())
    }

    /// Makes all that was written outlast a loss of power.
    pub fn sync_folders(&self) -> Result<()> {
        self.unsynced
            .take()
            .iter()
            .try_for_each(|folder| operations::sync_folder(folder).map_err(Error::write(folder)))
    }
}
