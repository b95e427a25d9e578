//! What a request asks for.

use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::str::FromStr;

use neroli::{Glossary, Options};

use crate::pointer::{bytes, destroy, required, string};
use crate::status::{Failure, NeroliStatus, call};

/// How to translate. One set serves any number of requests.
#[derive(Default)]
pub struct NeroliOptions(pub(crate) Options);

/// Makes the default options: plain text, the model's own settings, and no extras.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_options_new() -> Box<NeroliOptions> {
    Box::default()
}

/// Sets one option by its name.
///
/// - "format": "text", "html" or the name of another format; the error for a wrong name lists them all
/// - "columns": of CSV or TSV, the headers or numbers of those to translate, with commas between them
/// - "font": the path of a TrueType or OpenType font for PDFs; each call adds one
/// - "split": "paragraph", "sentence" or "wrapped"
/// - "priority": "low", "normal" or "high"
/// - "raw", "shortlist", "alignments", "quality": "true" or "false"
/// - "beam_size", "alternatives": a number
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_options_set(
    options: Option<&mut NeroliOptions>,
    name: *const c_char,
    value: *const c_char,
) -> NeroliStatus {
    call(|| {
        // SAFETY: the header demands valid strings.
        let (name, value) = unsafe { (string(name, "name")?, string(value, "value")?) };
        let NeroliOptions(options) = required(options, "options")?;
        let before = options.clone();
        *options = match name {
            "format" => before.format(parse(name, value)?),
            "columns" => before.columns(value.split(',').filter(|column| !column.is_empty())),
            "font" => {
                let unread = |error| {
                    NeroliStatus::Argument.because(format!(
                        "cannot read the font {value}: {error}; check its path"
                    ))
                };
                before.font(std::fs::read(value).map_err(unread)?)
            }
            "split" => before.split(parse(name, value)?),
            "priority" => before.priority(parse(name, value)?),
            "raw" => before.raw(parse(name, value)?),
            "shortlist" => before.shortlist(parse(name, value)?),
            "alignments" => before.alignments(parse(name, value)?),
            "quality" => before.quality(parse(name, value)?),
            "beam_size" => before.beam_size(parse(name, value)?),
            "alternatives" => before.alternatives(parse(name, value)?),
            _ => {
                return Err(NeroliStatus::Argument
                    .because(format!("there is no option {name:?}; see neroli.h")));
            }
        };
        Ok(())
    })
}

fn parse<T: FromStr<Err: Display>>(name: &str, value: &str) -> Result<T, Failure> {
    value.parse().map_err(|error| {
        NeroliStatus::Argument.because(format!("{name} cannot be {value:?}: {error}"))
    })
}

/// Sets fixed translations and terms to leave alone, from the bytes of a CSV or TSV file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_options_set_glossary(
    options: Option<&mut NeroliOptions>,
    data: *const c_void,
    len: usize,
) -> NeroliStatus {
    call(|| {
        // SAFETY: the header demands a valid pointer.
        let file = unsafe { bytes(data, len, "data") }?;
        let glossary =
            Glossary::parse(file).map_err(|error| NeroliStatus::Document.because(error))?;
        let NeroliOptions(options) = required(options, "options")?;
        *options = options.clone().glossary(glossary);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn neroli_options_free(options: Option<Box<NeroliOptions>>) {
    destroy(options);
}
