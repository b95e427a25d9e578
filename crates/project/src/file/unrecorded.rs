//! A file of a plain run, where there are no records to keep in step.

use std::fs::File;
use std::io::Read;

use neroli::TranslatedFile;
use neroli_hub::Job;

use super::context::Context;
use super::item::{Done, Item, Place};
use crate::disk::{Digest, has_record, if_present, mark};
use crate::error::{Error, Result};
use crate::event::State;

pub fn copy(context: &Context, item: &Item) -> Result<State> {
    write(
        context,
        item,
        File::open(&item.source).map_err(Error::read(&item.source))?,
    )?;
    Ok(State::Copied)
}

pub fn finish(
    context: &Context,
    item: &Item,
    job: Job<TranslatedFile>,
    bytes: usize,
) -> Result<Done> {
    let translated = context.wait_for_file(item, job, bytes)?;
    write(context, item, translated.bytes())?;
    Ok(Done {
        state: State::Translated,
        repairs: translated.repairs,
        review_rows: translated.review_rows,
    })
}

fn write(context: &Context, item: &Item, content: impl Read) -> Result<()> {
    let slot = &item.slot;
    let mut output = item.new_output(content)?;
    if item.place == Place::InInput {
        let new = output.digest().map_err(Error::write(&slot.output))?;
        mark::set(&output.file, &new);
        // A file within the input is the user's own, unless it is as a run left it, or as this run would.
        let old = if_present(Digest::of_file(&slot.file)).map_err(Error::read(&slot.output))?;
        let is_foreign = old.is_some_and(|old| {
            old != new && !old.is_of_nothing() && !mark::proves(&slot.file, &old)
        });
        if is_foreign && !context.policy.mode.overwrites() {
            return Err(Error::InInput(slot.output.clone()));
        }
    }
    output
        .grant(item.access, &slot.file)
        .map_err(Error::write(&slot.output))?;
    if has_record(&slot.output) {
        return Err(Error::Overtaken(slot.output.clone()));
    }
    output
        .rename(&slot.file)
        .map_err(Error::write(&slot.output))
}
