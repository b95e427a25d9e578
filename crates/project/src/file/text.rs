//! A text file with a record, which is merged passage by passage.

use neroli::{Format, Options};
use neroli_hub::Encoding;

use super::context::Context;
use super::item::{Done, Item};
use super::ownership::holds_persons_work;
use super::passages::PassageJob;
use super::planner::Planned;
use crate::disk::{Digest, Seen};
use crate::error::{Error, Result};
use crate::event::{Staleness, State};
use crate::fingerprint::Fingerprint;
use crate::languages::Pair;
use crate::merge::{self, Earlier, Redo, Update, UpdateError, Updated};
use crate::records::Record;
use crate::task::Mode;

pub enum Start {
    Stale(Staleness),
    Pending(Box<Pending>),
}

/// A merge whose new passages, if it has any, are being translated.
pub struct Pending {
    before: Before,
    languages: Pair,
    update: Update,
    job: Option<PassageJob>,
}

/// What a merge starts from.
struct Before {
    seen: Seen,
    record: Option<merge::Record>,
    /// There is none if it is missing, or is to be replaced.
    output: Option<String>,
    recorded_languages: Pair,
    recorded_settings: Fingerprint,
    settings: Fingerprint,
    is_settled_now: bool,
    /// A plain run may write over an output that nothing proves to be Neroli's only what it holds already.
    must_stay: bool,
}

struct Source<'a> {
    text: String,
    format: Format,
    options: &'a Options,
}

pub fn start(
    context: &Context,
    item: &Item,
    bytes: &[u8],
    format: Format,
    options: &Options,
) -> Result<Start> {
    let encoding = context.task.settings.encoding.unwrap_or_default();
    let text = encoding
        .decode(bytes)
        .map_err(Error::translation(&item.source))?;
    let source = Source {
        text,
        format,
        options,
    };
    let mut before = Before::read(context, item, format)?;
    // A catalogue that is its own source may have been saved between the two readings.
    if format == Format::Po && item.read_source()? != bytes {
        return Err(Error::Overtaken(item.slot.output.clone()));
    }
    let mut assumed = None;
    if let Some(languages) = before.assumed_languages(context, &source) {
        let update = before.merge(context, item, &source, &languages)?;
        if update.segments().is_empty() {
            return Ok(Start::Pending(Box::new(Pending {
                before,
                languages,
                update,
                job: None,
            })));
        }
        assumed = Some((languages, update));
    }
    if context.policy.mode == Mode::Check {
        return Ok(Start::Stale(before.staleness()));
    }

    // A file that was in the target language may be in another by now.
    let is_known =
        context.policy.mode == Mode::Update && !before.recorded_languages.is_one_language();
    let detected = before.recorded_languages.source().filter(|_| is_known);
    let Planned {
        plan,
        mut languages,
    } = match context
        .planner
        .plan(&item.source, &source.text, format, detected)
    {
        Err(Error::Translation { cause, .. })
            if matches!(*cause, neroli_hub::Error::Undetected)
                && before.recorded_languages.source().is_some() =>
        {
            context.planner.plan(
                &item.source,
                &source.text,
                format,
                before.recorded_languages.source(),
            )?
        }
        planned => planned?,
    };
    context.check_folder_language(&languages)?;
    before.check_language(context, item, &languages)?;
    if context.policy.mode == Mode::Update {
        languages = languages.or(before.recorded_languages.clone());
    }
    let update = match assumed {
        Some((assumed, update)) if assumed == languages => update,
        _ => before.merge(context, item, &source, &languages)?,
    };
    let job = PassageJob::submit(
        context,
        item,
        plan,
        update.segments(),
        update.all_segments(),
        &context.with_lessons(options)?,
    )?;
    Ok(Start::Pending(Box::new(Pending {
        before,
        languages,
        update,
        job: Some(job),
    })))
}

impl Before {
    fn read(context: &Context, item: &Item, format: Format) -> Result<Self> {
        let mode = context.policy.mode;
        let seen = context.read(&item.slot)?;
        let record = item.record(&seen)?;
        let is_text_record = matches!(record, Some(Record::Text(_)));
        // An update sorts that out passage by passage, where the record has passages.
        let is_persons = match mode {
            Mode::Overwrite | Mode::Restart => false,
            Mode::Update | Mode::Check if is_text_record => true,
            _ => {
                let own_format = item.content.is_none().then_some(format);
                holds_persons_work(&item.slot, &seen, record.as_ref(), own_format)?
            }
        };
        if mode == Mode::Plain && is_persons && record.is_some() {
            return Err(Error::Corrected(item.slot.output.clone()));
        }
        let mut output = None;
        if mode.is_incremental()
            && is_persons
            && let Some(bytes) = item
                .slot
                .output_bytes(&seen)?
                .filter(|bytes| !bytes.is_empty())
        {
            let not_utf8 = |error: neroli_hub::DecodeError| {
                let cause = format!(
                    "line {}: the text is not {}; save it as UTF-8",
                    error.line, error.encoding
                );
                Error::content(&item.slot.output, cause)
            };
            output = Some(Encoding::default().decode(&bytes).map_err(not_utf8)?);
        }
        let mut before = Self {
            seen,
            output,
            recorded_languages: record.as_ref().map(Record::languages).unwrap_or_default(),
            recorded_settings: record.as_ref().map(Record::fingerprint).unwrap_or_default(),
            settings: context
                .task
                .settings
                .fingerprint(item.telling_name(), format),
            is_settled_now: false,
            must_stay: mode == Mode::Plain && is_persons,
            record: None,
        };
        if let Some(Record::Text(mut record)) = record {
            if context.policy.settles && has_unsettled(&record) {
                record.settle();
                before.is_settled_now = true;
            }
            before.record = Some(record);
        }
        before.check_language(context, item, &context.task.languages.pair())?;
        context.check_dropped(
            &item.slot.output,
            before.recorded_settings.dropped_by(&before.settings),
        )?;
        Ok(before)
    }

    /// Only a run that replaces everything may change the language. The old record is then of no use.
    fn check_language(&mut self, context: &Context, item: &Item, wanted: &Pair) -> Result<()> {
        let mode = context.policy.mode;
        let has_set_aside = self
            .record
            .as_ref()
            .is_some_and(|record| record.set_aside().next().is_some());
        if mode.is_incremental() || (mode == Mode::Plain && has_set_aside) {
            return self
                .recorded_languages
                .check_target(wanted, &item.slot.output);
        }
        if self.recorded_languages.has_other_target_than(wanted) {
            self.record = None;
            self.recorded_settings = Fingerprint::default();
        }
        Ok(())
    }

    /// The languages, if they can be told without a model.
    fn assumed_languages(&self, context: &Context, source: &Source) -> Option<Pair> {
        if self.record.is_none() || !context.policy.mode.is_incremental() {
            return None;
        }
        let recorded = &self.recorded_languages;
        let wanted = context.task.languages.pair();
        if wanted.to.is_none() {
            // The task names models, whose languages may not be known at all.
            return Some(recorded.clone());
        }
        if context.task.languages.detects() && !source.text.contains(char::is_alphabetic) {
            return Some(recorded.clone().or(wanted));
        }
        let is_complete = recorded.from.is_some() && recorded.to.is_some();
        (is_complete && !recorded.has_other_source_than(&wanted)).then(|| recorded.clone())
    }

    fn merge(
        &self,
        context: &Context,
        item: &Item,
        source: &Source,
        languages: &Pair,
    ) -> Result<Update> {
        let has_other_source = self.recorded_languages.has_other_source_than(languages)
            || (self.recorded_languages.from.is_none() && languages.from.is_some());
        let is_stale = has_other_source || !self.recorded_settings.has_wording_of(&self.settings);
        let redo = if !context.policy.mode.is_incremental() {
            Redo::Everything
        } else if is_stale && self.record.is_some() {
            Redo::Uncorrected
        } else {
            Redo::Changed
        };
        let earlier = Earlier {
            record: self.record.clone(),
            output: self.output.clone(),
            redo,
        };
        let hints = context.hints(source.options, languages);
        Update::new(source.text.clone(), source.format, hints, earlier)
            .map_err(|error| failure(error, item))
    }

    fn staleness(&self) -> Staleness {
        match (&self.seen.output, &self.seen.record) {
            (None, _) => Staleness::Missing,
            (_, None) => Staleness::Unrecorded,
            _ => Staleness::Changed,
        }
    }
}

impl Pending {
    pub fn finish(self, context: &Context, item: &Item, bytes: usize) -> Result<Done> {
        let Self {
            before,
            languages,
            update,
            job,
        } = self;
        let mut translation = job
            .map(|job| job.wait(context, item, bytes))
            .transpose()?
            .unwrap_or_default();
        update.locate(&mut translation.review_rows);
        let updated = update
            .finish(translation.segments)
            .map_err(|error| failure(error, item))?;
        let Updated {
            text,
            mut record,
            is_record_due,
            set_aside,
            notes,
        } = updated;
        let is_same = before.output.as_ref() == Some(&text)
            || before.seen.output == Some(Digest::of(text.as_bytes()));
        if context.policy.mode == Mode::Check {
            let state = if !is_same {
                State::Stale(before.staleness())
            } else if has_unsettled(&record) {
                State::Stale(Staleness::SetAside)
            } else {
                State::UpToDate
            };
            return Ok(Done::untranslated(state));
        }
        if before.must_stay && !is_same {
            return Err(Error::Unrecorded(item.slot.output.clone()));
        }

        let has_news = is_record_due
            || before.is_settled_now
            || before.recorded_languages != languages
            || before.recorded_settings != before.settings;
        if !is_same || has_news || !context.policy.mode.is_incremental() {
            record.from = Some(languages.recorded_from());
            record.to = Some(languages.recorded_to());
            record.settings = before.settings.to_string();
            let output = if is_same {
                None
            } else {
                Some(item.new_output(text.as_bytes())?)
            };
            context.write(item, &before.seen, output, &record.to_text())?;
        }
        context.warn_of_merge(item, set_aside, notes);
        let state = if is_same && context.policy.mode == Mode::Update {
            State::UpToDate
        } else {
            State::Translated
        };
        Ok(Done {
            state,
            repairs: translation.repairs,
            review_rows: translation.review_rows,
        })
    }
}

fn has_unsettled(record: &merge::Record) -> bool {
    record.set_aside().any(|correction| !correction.settled)
}

fn failure(error: UpdateError, item: &Item) -> Error {
    let path = if matches!(error, UpdateError::Source(_)) {
        &item.source
    } else {
        &item.slot.output
    };
    Error::content(path, error)
}
