//! A file that holds its own translations. It only gains what it lacks, so it needs no record.

use neroli::{Format, Options};
use neroli_formats::Document;
use neroli_hub::Encoding;

use super::context::Context;
use super::item::{Done, Item};
use crate::disk::{Digest, operations};
use crate::error::{Error, Result};
use crate::event::{Staleness, State};
use crate::task::Mode;

pub fn fill(
    context: &Context,
    item: &Item,
    bytes: Vec<u8>,
    format: Format,
    options: &Options,
) -> Result<Done> {
    let (path, languages) = (&item.slot.file, context.task.languages.pair());
    if languages.to.is_some() {
        let text = Encoding::default()
            .decode(&bytes)
            .map_err(Error::translation(path))?;
        let document = Document::parse_with(&text, format, context.hints(options, &languages));
        if document
            .map_err(|error| Error::content(path, error))?
            .segments()
            .is_empty()
        {
            return Ok(Done::untranslated(State::UpToDate));
        }
    }
    if context.policy.mode == Mode::Check {
        return Ok(Done::untranslated(State::Stale(Staleness::Changed)));
    }
    let (before, len) = (Digest::of(&bytes), bytes.len());
    let job = context.submit_file(item, bytes, format, &context.with_lessons(options)?)?;
    let translated = context.wait_for_file(item, job, len)?;
    let output = item.new_output(translated.bytes())?;
    let prepare = || {
        output.grant(item.access, path)?;
        operations::sync(&output.file)?;
        Digest::of_file(path)
    };
    if prepare().map_err(Error::write(path))? != before {
        return Err(Error::Overtaken(path.clone()));
    }
    output.rename(path).map_err(Error::write(path))?;
    Ok(Done {
        state: State::Translated,
        repairs: translated.repairs,
        review_rows: translated.review_rows,
    })
}
