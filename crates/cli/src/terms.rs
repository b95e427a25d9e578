//! `neroli terms`.

use std::io;

use neroli::{DraftTerm, Format, Options};
use neroli_hub::{Direction, SourceFile, Translator};

use crate::arguments::Terms;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{Output, check_distinct, check_is_new};
use crate::progress::{self, Progress};

pub fn run(arguments: &Terms) -> Result<(), Failure> {
    let path = arguments.output.as_deref().filter(|&path| path != "-");
    check_distinct(Some(&arguments.input), path)?;
    path.map_or(Ok(()), |path| check_is_new(path, arguments.overwrite))?;
    let mut input = Input::file(&arguments.input)?;
    let mut output = Output::open(path)?;
    output.restrict(input.access);

    let translator = arguments.engine.translator(None)?;
    let mut direction = arguments.engine.direction(&translator)?;
    let bytes = input.read_bytes()?;
    let len = bytes.len();
    let file = SourceFile::new(bytes).named(&arguments.input);
    let job = translator.translate_file(&direction, file, &Options::new().review_rows(true));
    let job = job.map_err(|error| Failure::from(error).of_input(&input.name))?;
    progress::tell_detected(job.detected());
    if let Some((found, to)) = job.detected().zip(arguments.engine.to.as_ref()) {
        direction = Direction::new(found.language.clone(), to.clone());
    }
    let translated = Progress::new(Some(len as u64), true).wait(job, len);
    let translated = translated.map_err(|error| Failure::from(error).of_input(&input.name))?;

    let mut rows =
        vec![["source", "target", "count", "defined", "translations"].map(str::to_owned)];
    for term in DraftTerm::find(&translated.review_rows) {
        rows.push(row(&term, &translator, &direction)?);
    }
    let is_tsv = path.and_then(Format::from_path) == Some(Format::Tsv);
    // Without this mark, Excel takes the file for another encoding.
    output.write(if path.is_some() { "\u{FEFF}" } else { "" }.as_bytes())?;
    output.write(&table(&rows, is_tsv).map_err(Failure::write("the glossary"))?)?;
    output.finish()?;
    progress::alert(format_args!(
        "found {} terms; correct their targets, and remove the rows that are no terms",
        rows.len() - 1
    ));
    Ok(())
}

fn row(
    term: &DraftTerm,
    translator: &Translator,
    direction: &Direction,
) -> Result<[String; 5], Failure> {
    let target = match term.renderings.first() {
        Some(commonest) => commonest.text.clone(),
        None => {
            let job = translator.translate_text(
                direction,
                &term.source,
                Format::Text,
                &Options::new(),
            )?;
            job.wait()?.target.text().to_owned()
        }
    };
    // A spreadsheet would take a leading sign for a formula. The other cells start with a letter.
    let target = target.trim_matches(|own: char| own.is_ascii_punctuation() || own.is_whitespace());
    let others = term
        .renderings
        .iter()
        .map(|own| format!("{} ({})", own.text, own.rows.len()));
    Ok([
        term.source.clone(),
        target.to_owned(),
        term.count.to_string(),
        if term.is_defined { "yes" } else { "" }.to_owned(),
        Vec::from_iter(others).join(" / "),
    ])
}

fn table(rows: &[[String; 5]], is_tsv: bool) -> io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(if is_tsv { b'\t' } else { b',' })
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}
