//! What becomes of one file. Work on it starts and finishes apart, so that the small files of a folder share batches.

mod context;
mod in_place;
mod item;
mod lessons;
mod links;
mod ownership;
mod package;
mod passages;
mod planner;
mod text;
mod unrecorded;
mod whole;

use neroli::{Format, Options};
use neroli_hub::SourceFile;

pub use self::context::Context;
use self::item::Done;
pub use self::item::{Item, Place, Treatment};
pub use self::ownership::holds_persons_work;
use crate::disk::{Access, has_record, resolve};
use crate::error::{Error, Result};
use crate::event::{Event, Outcome, Staleness, State};
use crate::task::Mode;

/// How often a file is tried, if it is saved anew each time.
const MOST_TRIES: usize = 5;

pub struct Started {
    item: Item,
    work: Work,
    /// The length of the source, if it is being translated.
    pub bytes: usize,
}

enum Work {
    Done(State),
    Finished(Done),
    /// The output changed while it was read.
    Overtaken,
    Text(Box<text::Pending>),
    Package(Box<package::Pending>),
    Unrecorded(neroli_hub::Job<neroli::TranslatedFile>),
}

pub fn start(context: &Context, item: Item) -> Result<Started> {
    let mut bytes = 0;
    let work = match begin(context, &item, &mut bytes) {
        Err(Error::Overtaken(_)) => Work::Overtaken,
        work => work?,
    };
    Ok(Started { item, work, bytes })
}

/// Writes the file. If a person saved it meanwhile, this starts again from what they saved.
pub fn finish(context: &Context, Started { item, work, bytes }: Started) -> Result<()> {
    let mut done = complete(context, &item, work, bytes);
    for _ in 1..MOST_TRIES {
        if !matches!(done, Err(Error::Overtaken(_))) {
            break;
        }
        done = begin(context, &item, &mut 0).and_then(|work| complete(context, &item, work, bytes));
    }
    context.advance(bytes);
    let Done {
        state,
        repairs,
        review_rows,
    } = done?;
    if context.policy.mode != Mode::Check && state != State::Kept {
        item.slot.narrow(item.access)?;
    }
    // Nothing quotes a copy.
    let access = if item.treatment == Treatment::Translate {
        item.source_access
    } else {
        Access::default()
    };
    context.tell(Event::Finished(Outcome {
        name: item.name,
        output: item.slot.output,
        state,
        repairs,
        review_rows,
        access,
    }));
    Ok(())
}

fn begin(context: &Context, item: &Item, len: &mut usize) -> Result<Work> {
    if context.policy.mode != Mode::Check {
        item.slot.recover()?;
    } else if item.slot.was_interrupted() {
        return Ok(Work::Done(State::Stale(Staleness::Interrupted)));
    }
    let is_recorded =
        context.starts_records || item.listed.is_some() || has_record(&item.slot.output);
    if item.treatment != Treatment::Translate {
        let state = if is_recorded {
            whole::copy(context, item)?
        } else {
            unrecorded::copy(context, item)?
        };
        return Ok(Work::Done(state));
    }
    let bytes = item.read_source()?;
    *len = bytes.len();
    let format = find_format(context, item, &bytes)?;
    let mut options = options(context, item, format)?;
    if format == Format::Markdown {
        options = options.moved_links(links::moved(
            context,
            item,
            &String::from_utf8_lossy(&bytes),
        ));
    }
    if format.only_gains() && resolve(&item.source) == resolve(&item.slot.output) {
        return in_place::fill(context, item, bytes, format, &options).map(Work::Finished);
    }
    if !is_recorded {
        return Ok(Work::Unrecorded(
            context.submit_file(item, bytes, format, &options)?,
        ));
    }
    if format.is_package() {
        return Ok(
            match package::start(context, item, bytes, format, &options)? {
                package::Start::Done(state) => Work::Done(state),
                package::Start::Pending(pending) => Work::Package(pending),
            },
        );
    }
    Ok(
        match text::start(context, item, &bytes, format, &options)? {
            text::Start::Stale(cause) => Work::Done(State::Stale(cause)),
            text::Start::Pending(pending) => Work::Text(pending),
        },
    )
}

fn complete(context: &Context, item: &Item, work: Work, bytes: usize) -> Result<Done> {
    match work {
        Work::Done(state) => Ok(Done::untranslated(state)),
        Work::Finished(done) => Ok(done),
        Work::Overtaken => Err(Error::Overtaken(item.slot.output.clone())),
        Work::Text(pending) => pending.finish(context, item, bytes),
        Work::Package(pending) => pending.finish(context, item, bytes),
        Work::Unrecorded(job) => unrecorded::finish(context, item, job, bytes),
    }
}

fn find_format(context: &Context, item: &Item, bytes: &[u8]) -> Result<Format> {
    let settings = &context.task.settings;
    let mut given = settings.format;
    if let Some(name) = &item.name {
        // A format for a folder's text files is none for its packages.
        if Format::from_path(name).is_some_and(Format::is_package) {
            given = None;
        } else if SourceFile::is_for_a_program(name) {
            given = given.or(Some(Format::Text));
        }
    }
    let head = bytes[..bytes.len().min(SourceFile::HEAD_BYTES)].to_vec();
    let name = item.name.as_deref().unwrap_or(&item.source);
    settings
        .source_file(head, Some(name), given)
        .find_format()
        .map_err(Error::translation(&item.source))
}

fn options(context: &Context, item: &Item, format: Format) -> Result<Options> {
    let columns = &context.task.settings.columns;
    if !columns.is_empty() && !format.has_columns() && item.name.is_none() {
        let cause = format!(
            "columns can be chosen only in CSV, TSV and workbooks, and this is {}",
            format.name()
        );
        return Err(Error::content(&item.source, cause));
    }
    let is_markdown = Format::from_path(&item.slot.output) == Some(Format::Markdown);
    Ok(context.options_for(format).pdf_as_markdown(is_markdown))
}
