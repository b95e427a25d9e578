//! An office document, a book or a PDF with a record.

use std::ffi::OsString;

use neroli::{Format, Options, Prose, TranslatedFile};
use neroli_hub::Job;

use super::context::Context;
use super::item::{Done, Item};
use super::whole::Before;
use crate::disk::{Digest, Temporary, names, operations};
use crate::error::{Error, Result};
use crate::event::{Staleness, State, Warning};
use crate::fingerprint::Fingerprint;
use crate::languages::Pair;
use crate::merge::{Paragraphs, Redo, Revision};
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
    revision: Revision,
    /// The output's bytes, if a person has changed them and their text is merged.
    edited: Option<Vec<u8>>,
    is_merged: bool,
    /// A PDF is not edited as text, so no corrections are looked for in one.
    keeps_text: bool,
    job: Job<TranslatedFile>,
}

pub fn start(
    context: &Context,
    item: &Item,
    bytes: Vec<u8>,
    format: Format,
    options: &Options,
) -> Result<Start> {
    let mode = context.policy.mode;
    let mut before = Before::read(context, item, Digest::of(&bytes))?;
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
    let has_news = settle(context, &mut before);
    if mode.is_incremental() && before.has_source() && is_made_alike && before.has_output() {
        if let Some(record) = before.whole().filter(|_| has_news) {
            context.write(item, &before.seen, None, &record.to_text())?;
        }
        let is_unsettled = recorded_text(&before).is_some_and(Paragraphs::has_unsettled);
        return Ok(Start::Done(if mode == Mode::Check && is_unsettled {
            State::Stale(Staleness::SetAside)
        } else {
            State::UpToDate
        }));
    }
    let is_merged = mode.is_incremental() && recorded_text(&before).is_some();
    let is_adopted = mode == Mode::Update
        && context.policy.settles
        && !matches!(before.record, Some(Record::Text(_)));
    // An output without a record may yet turn out to be what this run would write.
    let is_known = before.record.is_some() || mode == Mode::Check;
    if before.is_persons && is_known && !is_merged && !is_adopted {
        let made = Made::translated(&wanted.or(recorded), &settings);
        return before.keep(context, item, made).map(Start::Done);
    }
    if mode == Mode::Check {
        return Ok(Start::Done(State::Stale(before.staleness())));
    }
    let languages = context.planner.common()?.languages.clone();
    if mode == Mode::Update {
        recorded.check_target(&languages, &item.slot.output)?;
    }

    let text = recorded_text(&before).filter(|_| !recorded.has_other_target_than(&languages));
    let mut revision = Revision::new(text.cloned().unwrap_or_default(), languages.to.as_deref());
    let (mut options, mut edited) = (
        context
            .with_lessons(options)?
            .paragraphs(format != Format::Pdf),
        None,
    );
    if is_merged {
        edited = edited_output(item, &before)?;
        if let Some(bytes) = &edited {
            let prose = Prose::read(bytes.clone(), format, languages.to.as_deref())
                .map_err(|error| Error::content(&item.slot.output, error))?;
            revision.take_corrections(prose.paragraphs());
        }
        let redo = if is_made_alike {
            Redo::Changed
        } else {
            Redo::Uncorrected
        };
        let own = revision
            .memory(redo)
            .map_err(Error::translation(&item.source))?;
        options = options.memory(own.over(&context.memory()?));
    } else {
        revision.drop_corrections();
    }
    let job = context.submit_file(item, bytes, format, &options)?;
    Ok(Start::Pending(Box::new(Pending {
        before,
        settings,
        revision,
        edited,
        is_merged,
        keeps_text: format != Format::Pdf,
        job,
    })))
}

fn recorded_text(before: &Before) -> Option<&Paragraphs> {
    before.whole()?.text.as_ref()
}

/// Says whether that has changed the record.
fn settle(context: &Context, before: &mut Before) -> bool {
    match &mut before.record {
        Some(Record::Whole(WholeRecord {
            text: Some(text), ..
        })) if context.policy.settles
            && context.policy.mode == Mode::Update
            && text.has_unsettled() =>
        {
            text.settle();
            true
        }
        _ => false,
    }
}

/// The output, unless it is missing, empty, or as Neroli wrote it.
fn edited_output(item: &Item, before: &Before) -> Result<Option<Vec<u8>>> {
    let written = before.whole().and_then(|own| own.output_sha256.as_ref());
    if written == before.seen.output.as_ref() {
        return Ok(None);
    }
    let bytes = item.slot.output_bytes(&before.seen)?;
    Ok(bytes.filter(|bytes| !bytes.is_empty()))
}

impl Pending {
    pub fn finish(self, context: &Context, item: &Item, bytes: usize) -> Result<Done> {
        let Self {
            before,
            settings,
            mut revision,
            edited,
            is_merged,
            keeps_text,
            job,
        } = self;
        let detected = Pair::new(job.detected().map(|found| found.language.code()), None);
        let languages = context.planner.common()?.languages.clone().or(detected);
        let made = Made::translated(&languages, &settings);
        let mut translated = context.wait_for_file(item, job, bytes)?;
        let written = Digest::of(translated.bytes());
        let is_same = before.seen.output.as_ref() == Some(&written);
        let notes = std::mem::take(&mut revision.notes);
        let (text, set_aside) = revision.finish(std::mem::take(&mut translated.paragraphs));
        let mut record = WholeRecord::new(before.source.clone(), Some(written), made);
        record.text = keeps_text.then_some(text);

        if before.is_persons && !is_same && !is_merged {
            if context.policy.mode != Mode::Update || !context.policy.settles {
                return Ok(Done::untranslated(before.keep(
                    context,
                    item,
                    record.made,
                )?));
            }
            // The next update will find how the person's text differs from this.
            context.write(item, &before.seen, None, &record.to_text())?;
            return Ok(Done::untranslated(State::UpToDate));
        }
        let mut output = None;
        if !is_same {
            if let Some(edited) = edited {
                keep_copy(context, item, &edited)?;
            }
            output = Some(item.new_output(translated.bytes())?);
        }
        context.write(item, &before.seen, output, &record.to_text())?;
        context.warn_of_merge(item, set_aside, notes);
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

/// A person may have changed more than text, and only text is merged.
fn keep_copy(context: &Context, item: &Item, edited: &[u8]) -> Result<()> {
    let output = &item.slot.output;
    let mut suffix = OsString::from(format!(".{:.8}.", Digest::of(edited).to_string()));
    suffix.push(output.extension().unwrap_or_default());
    let path = names::beside(output, suffix);
    let write = || {
        let copy = Temporary::with_content(&path, edited)?;
        copy.grant(item.access, &item.slot.file)?;
        operations::sync(&copy.file)?;
        copy.rename(&path)?;
        operations::sync_folder(names::folder_of(&path))
    };
    write().map_err(Error::write(&path))?;
    context.warn(output, Warning::OnlyTextKept(path));
    Ok(())
}
