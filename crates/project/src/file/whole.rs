//! A file with a record that is written as a whole: a copy, an office document or a book.

use std::fs::File;

use super::context::Context;
use super::item::{Item, Treatment};
use super::ownership::holds_persons_work;
use crate::disk::{Digest, Seen};
use crate::error::{Error, Result};
use crate::event::{Staleness, State, Warning};
use crate::fingerprint::Setting;
use crate::languages::Pair;
use crate::records::{Made, Record, WholeRecord};
use crate::task::Mode;

/// What a run finds.
pub struct Before {
    pub seen: Seen,
    pub record: Option<Record>,
    pub source: Digest,
    pub is_persons: bool,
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

impl Before {
    pub fn read(context: &Context, item: &Item, source: Digest) -> Result<Self> {
        let seen = context.read(&item.slot)?;
        let record = item.record(&seen)?;
        let is_persons = if context.policy.mode.overwrites() {
            false
        } else if matches!(&record, Some(text @ Record::Text(_)) if text.has_set_aside()) {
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

    pub fn whole(&self) -> Option<&WholeRecord> {
        match &self.record {
            Some(Record::Whole(record)) => Some(record),
            _ => None,
        }
    }

    pub fn languages(&self) -> Pair {
        self.record
            .as_ref()
            .map(Record::languages)
            .unwrap_or_default()
    }

    /// Whether the record is of the source as it is now.
    pub fn has_source(&self) -> bool {
        self.whole()
            .is_some_and(|record| record.source_sha256 == self.source)
    }

    /// Whether the output is a person's, or the one that the record names.
    pub fn has_output(&self) -> bool {
        let written = self
            .whole()
            .and_then(|record| record.output_sha256.as_ref());
        let found = self.seen.output.as_ref().filter(|own| !own.is_of_nothing());
        written.is_some_and(|own| Some(own) == self.seen.output.as_ref())
            || (self.is_persons && found.is_some())
    }

    pub fn staleness(&self) -> Staleness {
        if self.seen.output.is_none() {
            Staleness::Missing
        } else {
            Staleness::Changed
        }
    }

    /// For an output that is due, and may be a person's work. `made` says how it would be made now.
    pub fn keep(&self, context: &Context, item: &Item, made: Made) -> Result<State> {
        let path = item.slot.output.clone();
        match (context.policy.mode, &self.record) {
            (Mode::Plain, Some(_)) => Err(Error::Corrected(path)),
            (Mode::Plain, None) => Err(Error::Unrecorded(path)),
            (_, Some(Record::Text(_) | Record::Whole(WholeRecord { text: Some(_), .. }))) => {
                Err(Error::NoLongerTranslated(path))
            }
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
