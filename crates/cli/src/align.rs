//! `neroli align`.

use std::path::Path;

use neroli::{AlignedFiles, Format, Prose, RemarkKind};
use neroli_hub::SourceFile;
use neroli_text::ATOM;

use crate::arguments::Align;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{Output, check_distinct, check_is_new};
use crate::progress;
use crate::report::bilingual_format;

/// A file as it was saved.
struct Saved<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    format: Format,
}

pub fn run(arguments: &Align) -> Result<(), Failure> {
    let format = bilingual_format(&arguments.output)?;
    check_is_new(&arguments.output, arguments.overwrite)?;
    let mut output = Output::open(Some(&arguments.output))?;
    let source = Saved::read(&arguments.source, arguments, &mut output)?;
    let translation = Saved::read(&arguments.translation, arguments, &mut output)?;

    let translator = arguments.engine.translator(None)?;
    let sample = Vec::from_iter(source.prose(None)?.texts()).join("\n");
    let plan = translator.plan(
        &arguments.engine.direction(&translator)?,
        &sample,
        Format::Text,
    )?;
    progress::tell_detected(plan.detected());
    let route = plan.route()?.ok_or_else(|| {
        source.refusal("it has no text, or is in the target language; give the source first")
    })?;
    let [from, to] = route.languages();
    let aligned = AlignedFiles::new(
        translator.service(),
        &route,
        &source.prose(from)?,
        &translation.prose(to)?,
    )?;
    if aligned.paired == 0 {
        return Err(translation.refusal(
            "none of its sentences translates one of the source; check both files and their order",
        ));
    }
    let name = source
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    output.write(aligned.write(format, &name).as_bytes())?;
    output.finish()?;

    let mut listing = Output::open(None)?;
    for remark in &aligned.remarks {
        let file = if remark.kind == RemarkKind::NoSource {
            &translation
        } else {
            &source
        };
        let text = remark
            .text
            .replace(ATOM, "…")
            .replace(char::is_control, " ");
        let line = format!(
            "{}, {}: {}: {text}\n",
            file.path.display(),
            remark.place,
            remark.kind.describe()
        );
        listing.write(line.as_bytes())?;
    }
    progress::alert(format_args!(
        "paired {} of {} sentences",
        aligned.paired, aligned.sentences
    ));
    Ok(())
}

impl<'a> Saved<'a> {
    /// The `output` becomes as private as this file.
    fn read(path: &'a Path, arguments: &Align, output: &mut Output) -> Result<Self, Failure> {
        check_distinct(Some(path), Some(&arguments.output))?;
        let mut input = Input::file(path)?;
        output.restrict(input.access);
        let head = SourceFile::new(input.peek(SourceFile::HEAD_BYTES)?).named(path);
        let format = head
            .find_format()
            .map_err(|error| Failure::from(error).of_input(&input.name))?;
        Ok(Self {
            path,
            bytes: input.read_bytes()?,
            format,
        })
    }

    fn prose(&self, language: Option<&str>) -> Result<Prose, Failure> {
        Prose::read(self.bytes.clone(), self.format, language).map_err(|error| self.refusal(error))
    }

    fn refusal(&self, cause: impl ToString) -> Failure {
        Failure::Input {
            name: self.path.display().to_string(),
            cause: cause.to_string(),
        }
    }
}
