//! The format of one input, and whether the output suits it.

use std::io::{IsTerminal, stdout};
use std::path::Path;

use neroli::Format;
use neroli_hub::SourceFile;
use neroli_project::Settings;

use crate::arguments::Translate;
use crate::failure::Failure;
use crate::input::Input;

pub fn find(
    arguments: &Translate,
    settings: &Settings,
    input: &mut Input,
) -> Result<Format, Failure> {
    let head = settings.source_file(
        input.peek(SourceFile::HEAD_BYTES)?,
        arguments.input_path(),
        settings.format,
    );
    let format = head
        .find_format()
        .map_err(|error| Failure::from(error).of_input(&input.name))?;
    if format.is_package() {
        check_output_of_package(arguments, format)?;
    }
    Ok(format)
}

/// A package comes back in its own format, whatever the output is called. Only a PDF can become Markdown.
fn check_output_of_package(arguments: &Translate, format: Format) -> Result<(), Failure> {
    let refuse = |cause: &str| Err(Failure::Usage(cause.to_owned()));
    let output = match arguments.output_path() {
        _ if arguments.json => {
            return refuse("--json is for text, and not for office documents, books or PDFs");
        }
        None if stdout().is_terminal() => {
            return refuse("the translation is no text, so name a file for it with -o");
        }
        None => return Ok(()),
        Some(output) => output,
    };
    let extension = |path: &Path| {
        path.extension()
            .map(|extension| extension.to_ascii_lowercase())
    };
    let input = arguments.input.as_deref().unwrap_or(Path::new(""));
    let own = Format::from_path(input).filter(|format| format.is_package());
    let is_other_kind = match Format::from_path(output) {
        _ if extension(input) == extension(output) => false,
        Some(Format::Markdown | Format::Pdf) if format == Format::Pdf => false,
        Some(other) => {
            !other.is_package() || other == Format::Pdf || own.is_some_and(|own| own != other)
        }
        None => SourceFile::new([]).named(output).find_format().is_err(),
    };
    if is_other_kind {
        return refuse(
            "a document keeps its format, so give the output the extension of the input",
        );
    }
    Ok(())
}
