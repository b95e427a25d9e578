//! A file with a record that can only be replaced as a whole: a copy, an office document or a book.

use std::fs::File;

use neroli::{Format, Options, TranslatedFile};
use neroli_hub::Job;

use super::context::Context;
use super::item::{Done, Item, Treatment};
use super::ownership::holds_persons_work;
use crate::disk::{Digest, Seen};
use crate::error::{Error, Result};
use crate::event::{Staleness, State, Warning};
use crate::fingerprint::{Fingerprint, Setting};
use crate::languages::Pair;
use crate::records::{Made, Record, WholeRecord};
use crate::task::Mode;

pub enum Start {
    Done(State),
    Pending(Box<Pending>),
}

/// A package that is being translated.
pub struct Pending {
    before: Before,
    settings: Fingerprint,
    job: Job<TranslatedFile>,
}

struct Before {
    seen: Seen,
    record: Option<Record>,
    source: Digest,
    is_persons: bool,
}

pub fn copy(context: &Context, item: &Item) -> Result<State> {
    let mode = context.policy.mode;
    let source = Digest::of_file(&item.source).map_err(Error::read(&item.source))?;
    let before = Before::read(context, item, source)?;
    if item.treatment == Treatment::CopyByDefault
        && before.record.as_ref().is_some_and(|own| !own.is_of_copy())
    {
        context.check_dropped(&item.slot.output, vec![Setting::Include])?;
    }
    let is_current = before.has_source() && before.record.as_ref().is_some_and(Record::is_of_copy);
    if mode.is_incremental() && is_current && before.has_output() {
        return Ok(State::UpToDate);
    }
    if before.is_persons {
        return before.keep(context, item, Made::Copied);
    }
    let is_same = before.seen.output.as_ref() == Some(&before.source);
    if mode == Mode::Check {
        return Ok(if is_same {
            State::UpToDate
        } else {
            State::Stale(before.staleness())
        });
    }
    let mut copied = before.source.clone();
    let mut output = None;
    if !is_same {
        let source = File::open(&item.source).map_err(Error::read(&item.source))?;
        // The source may have changed since it was looked at.
        copied = output
            .insert(item.new_output(source)?)
            .digest()
            .map_err(Error::write(&item.slot.output))?;
    }
    let record = WholeRecord::new(copied.clone(), Some(copied), Made::Copied);
    context.write(item, &before.seen, output, &record.to_text())?;
    Ok(if is_same && mode == Mode::Update {
        State::UpToDate
    } else {
        State::Copied
    })
}

pub fn start(
    context: &Context,
    item: &Item,
    bytes: Vec<u8>,
    format: Format,
    options: &Options,
) -> Result<Start> {
    let mode = context.policy.mode;
    let before = Before::read(context, item, Digest::of(&bytes))?;
    let settings = context
        .task
        .settings
        .fingerprint(item.telling_name(), format);
    let wanted = context.task.languages.pair();
    let recorded = before.languages();
    if mode.is_incremental() {
        recorded.check_target(&wanted, &item.slot.output)?;
    }
    let recorded_settings = before
        .record
        .as_ref()
        .map(Record::fingerprint)
        .unwrap_or_default();
    if !recorded.has_other_target_than(&wanted) {
        context.check_dropped(&item.slot.output, recorded_settings.dropped_by(&settings))?;
    }
    let is_made_alike = match before.whole().map(|record| &record.made) {
        Some(Made::Translated { .. }) => {
            recorded_settings == settings && !recorded.has_other_source_than(&wanted)
        }
        // Only a new translation can tell, and none would replace a person's.
        Some(Made::Listed) => before.is_persons,
        Some(Made::Copied) | None => false,
    };
    if mode.is_incremental() && before.has_source() && is_made_alike && before.has_output() {
        return Ok(Start::Done(State::UpToDate));
    }
    // An output without a record may yet turn out to be what this run would write.
    if before.is_persons
        && (before.record.is_some() || context.policy.settles || mode == Mode::Check)
    {
        return before
            .keep(
                context,
                item,
                Made::translated(&wanted.or(recorded), &settings),
            )
            .map(Start::Done);
    }
    if mode == Mode::Check {
        return Ok(Start::Done(State::Stale(before.staleness())));
    }
    if mode == Mode::Update {
        recorded.check_target(&context.planner.common()?.languages, &item.slot.output)?;
    }
    let job = context.submit_file(item, bytes, format, options)?;
    Ok(Start::Pending(Box::new(Pending {
        before,
        settings,
        job,
    })))
}

impl Pending {
    pub fn finish(self, context: &Context, item: &Item, bytes: usize) -> Result<Done> {
        let Self {
            before,
            settings,
            job,
        } = self;
        let detected = Pair::new(job.detected().map(|found| found.language.code()), None);
        let made = Made::translated(
            &context.planner.common()?.languages.clone().or(detected),
            &settings,
        );
        let translated = context.wait_for_file(item, job, bytes)?;
        let written = Digest::of(translated.bytes());
        let is_same = before.seen.output.as_ref() == Some(&written);
        if before.is_persons && !is_same {
            return Ok(Done::untranslated(before.keep(context, item, made)?));
        }
        let output = if is_same {
            None
        } else {
            Some(item.new_output(translated.bytes())?)
        };
        let record = WholeRecord::new(before.source, Some(written), made);
        context.write(item, &before.seen, output, &record.to_text())?;
        let state = if is_same && context.policy.mode == Mode::Update {
            State::UpToDate
        } else {
            State::Translated
        };
        Ok(Done {
            state,
            repairs: translated.repairs,
            review_rows: translated.review_rows,
        })
    }
}

impl Before {
    fn read(context: &Context, item: &Item, source: Digest) -> Result<Self> {
        let seen = context.read(&item.slot)?;
        let record = item.record(&seen)?;
        let is_persons = if context.policy.mode.overwrites() {
            false
        } else if record.as_ref().is_some_and(Record::has_set_aside) {
            true
        } else if seen.output.as_ref() == Some(&source) && !matches!(record, Some(Record::Text(_)))
        {
            // The source still has every byte of it.
            false
        } else {
            holds_persons_work(&item.slot, &seen, record.as_ref(), None)?
        };
        Ok(Self {
            seen,
            record,
            source,
            is_persons,
        })
    }

    fn whole(&self) -> Option<&WholeRecord> {
        match &self.record {
            Some(Record::Whole(record)) => Some(record),
            _ => None,
        }
    }

    fn languages(&self) -> Pair {
        self.record
            .as_ref()
            .map(Record::languages)
            .unwrap_or_default()
    }

    /// Whether the record is of the source as it is now.
    fn has_source(&self) -> bool {
        self.whole()
            .is_some_and(|record| record.source_sha256 == self.source)
    }

    /// Whether the output is a person's, or the one that the record names.
    fn has_output(&self) -> bool {
        let written = self
            .whole()
            .and_then(|record| record.output_sha256.as_ref());
        self.is_persons || (written.is_some() && written == self.seen.output.as_ref())
    }

    fn staleness(&self) -> Staleness {
        if self.seen.output.is_none() {
            Staleness::Missing
        } else {
            Staleness::Changed
        }
    }

    /// For an output that is due, and may be a person's work. `made` says how it would be made now.
    fn keep(&self, context: &Context, item: &Item, made: Made) -> Result<State> {
        let path = item.slot.output.clone();
        match (context.policy.mode, &self.record) {
            (Mode::Plain, Some(_)) => Err(Error::Corrected(path)),
            (Mode::Plain, None) => Err(Error::Unrecorded(path)),
            (_, Some(Record::Text(_))) => Err(Error::NoLongerTranslated(path)),
            (Mode::Update, _) if context.policy.settles => {
                let written = self.whole().and_then(|record| record.output_sha256.clone());
                let record = WholeRecord::new(self.source.clone(), written, made);
                context.write(item, &self.seen, None, &record.to_text())?;
                Ok(State::UpToDate)
            }
            (_, Some(Record::Whole(_))) => Err(Error::Outdated(path)),
            (Mode::Check, None) => Ok(State::Stale(Staleness::Unrecorded)),
            (_, None) => {
                context.warn(&path, Warning::Unproven);
                Ok(State::Kept)
            }
        }
    }
}
