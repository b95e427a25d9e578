//! `neroli translate --update`, for one text file. It loads a model only once there is something to translate.

pub mod stored;

use std::fs;
use std::path::{Path, PathBuf};

use neroli::{Format, Options, Response, SplitMode};
use neroli_formats::Hints;
use neroli_formats::update::{Earlier, SetAside, Update, UpdateError};
use neroli_hub::{Direction, Job, Language, Plan, Translator};

use crate::arguments::{LazyDirection, Translate};
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{self, Output};
use crate::progress::{self, Progress};
use crate::report::Report;
use stored::FileRecord;

/// How much of a correction is quoted, in characters.
const LONGEST_QUOTE: usize = 100;

pub struct Updater<'a> {
    pub arguments: &'a Translate,
    pub translator: &'a Translator,
    pub direction: &'a LazyDirection<'a>,
    settings: String,
}

/// An update whose new passages are being translated.
pub struct Pending {
    update: Update,
    input: PathBuf,
    output: PathBuf,
    old_text: Option<String>,
    old_record: Option<FileRecord>,
    /// All but its passages.
    new_record: FileRecord,
}

/// Updates the output of an input that is not a folder.
pub fn run(arguments: &Translate, translator: &Translator, options: &Options) -> Result<(), Failure> {
    let paths = arguments.input.as_deref().zip(arguments.output.as_deref());
    let Some((input, output)) = paths.filter(|&(input, output)| input != "-" && output != "-") else {
        return Err(Failure::Usage("--update needs files or folders for -i and -o".to_owned()));
    };
    let bytes = Input::file(input)?.read_bytes()?;
    let name = input.display().to_string();
    let format = arguments.source_file(bytes.clone(), Some(input), arguments.format).find_format();
    let format = format.map_err(|error| Failure::from(error).of_input(&name))?;
    if format.is_package() {
        return Err(Failure::Usage("--update is for text, and not for office documents or books".to_owned()));
    }
    // `msgmerge` works in place, so a catalogue is its own source.
    if format != Format::Po {
        output::check_distinct(Some(input), Some(output))?;
    }
    let (mut report, direction) = (Report::open(arguments)?, LazyDirection::new(&arguments.engine, translator));
    let (updater, options) =
        (Updater::new(arguments, translator, &direction)?, options.clone().columns(&arguments.columns));
    let (pending, job) = updater.start(input, output, &bytes, format, &options).map_err(|it| it.of_input(&name))?;
    let response = job.map(|job| Progress::new(Some(bytes.len() as u64), true).wait(job, bytes.len())).transpose()?;
    let mut response = response.unwrap_or_default();
    let is_written = pending.finish(&mut response, |text| write(output, text, input))?;
    if !is_written {
        progress::tell(format_args!("{} is up to date", output.display()));
    }
    report.add(None, &response.repairs)?;
    report.finish()
}

/// A file that is open to no more people than `source` is.
pub fn write(path: &Path, text: &str, source: &Path) -> Result<(), Failure> {
    let mut output = Output::open_like(path, &fs::metadata(source).map_err(Failure::read(source.display()))?)?;
    output.write(text.as_bytes())?;
    output.finish()
}

impl<'a> Updater<'a> {
    pub fn new(
        arguments: &'a Translate,
        translator: &'a Translator,
        direction: &'a LazyDirection<'a>,
    ) -> Result<Self, Failure> {
        let mut settings = Vec::new();
        if let Some(path) = &arguments.glossary {
            let terms: Vec<u8> = Input::file(path)?.read_bytes()?.into_iter().filter(|&byte| byte != b'\r').collect();
            settings.push(format!("glossary {}", output::hash(&terms[..]).map_err(Failure::read(path.display()))?));
        }
        settings.extend(arguments.beam_size.map(|size| format!("beam {size}")));
        settings.extend(arguments.raw.then(|| "raw".to_owned()));
        settings.extend(arguments.no_shortlist.then(|| "no shortlist".to_owned()));
        Ok(Self { arguments, translator, direction, settings: settings.join(", ") })
    }

    pub fn start(
        &self,
        input: &Path,
        output: &Path,
        bytes: &[u8],
        format: Format,
        options: &Options,
    ) -> Result<(Pending, Option<Job>), Failure> {
        let text = self.arguments.encoding.unwrap_or_default().decode(bytes).map_err(neroli_hub::Error::from)?;
        let old_record: Option<FileRecord> = stored::read(&stored::path_for(output))?;
        let old_text = output.exists().then(|| Input::open(Some(output), None)?.read_all()).transpose()?;
        let (mut plan, mut new_record) =
            (None, FileRecord { settings: self.settings.clone(), ..FileRecord::default() });
        match &old_record {
            Some(record) => (new_record.from, new_record.to) = (record.from.clone(), record.to.clone()),
            None => (new_record.from, new_record.to) = languages(plan.insert(self.plan(&text, format, None)?))?,
        }
        check_language(output, &new_record, self.arguments.engine.to.as_ref().map(Language::code))?;

        let earlier = Earlier {
            record: old_record.as_ref().map(|stored| stored.record.clone()),
            output: old_text.clone(),
            is_stale: old_record.as_ref().is_some_and(|record| record.settings != self.settings),
        };
        let mode = self.arguments.split.map_or(SplitMode::Paragraph, SplitMode::from);
        let (language, target_language) = (new_record.from.as_deref(), new_record.to.as_deref());
        let hints = Hints { language, target_language, ..options.hints(mode) };
        let update =
            Update::new(text.clone(), format, hints, earlier).map_err(|error| failure(error, input, output))?;
        let (segments, mut job) = (update.segments(), None);
        if !segments.is_empty() {
            let plan = plan.map_or_else(|| self.plan(&text, format, language), Ok)?;
            check_language(output, &new_record, languages(&plan)?.1.as_deref())?;
            job = Some(self.translator.translate_parsed(plan, segments, &options.clone().format(format))?);
        }
        let (input, output) = (input.to_owned(), output.to_owned());
        Ok((Pending { update, input, output, old_text, old_record, new_record }, job))
    }

    /// A language that was detected once stays the same.
    fn plan(&self, text: &str, format: Format, known: Option<&str>) -> Result<Plan, Failure> {
        let known = known.and_then(|code| code.parse().ok()).zip(self.arguments.engine.detects_into().cloned());
        let direction = match known {
            Some((from, to)) => &Direction::new(from, to),
            None => self.direction.get()?,
        };
        let plan = self.translator.plan(direction, text, format)?;
        progress::tell_detected(plan.detected());
        Ok(plan)
    }
}

fn languages(plan: &Plan) -> Result<(Option<String>, Option<String>), Failure> {
    let Some(route) = plan.route()? else { return Ok((None, None)) };
    Ok((route.first().source_language().map(str::to_owned), route.last().target_language().map(str::to_owned)))
}

fn check_language(output: &Path, record: &FileRecord, wanted: Option<&str>) -> Result<(), Failure> {
    let parse = |code: Option<&str>| code?.parse::<Language>().ok();
    match parse(record.to.as_deref()).zip(parse(wanted)) {
        Some((own, wanted)) if !own.is_like(&wanted) => {
            let cause = format!("it is in {}, so give another output for {}", own.name(), wanted.name());
            Err(Failure::Input { name: output.display().to_string(), cause })
        }
        _ => Ok(()),
    }
}

fn failure(error: UpdateError, input: &Path, output: &Path) -> Failure {
    let file = if matches!(error, UpdateError::Source(_)) { input } else { output };
    Failure::Input { name: file.display().to_string(), cause: error.to_string() }
}

impl Pending {
    /// Has `write_output` write the file if it changes, and says whether it did.
    pub fn finish(
        self,
        response: &mut Response,
        write_output: impl FnOnce(&str) -> Result<(), Failure>,
    ) -> Result<bool, Failure> {
        let Self { update, input, output, old_text, old_record, mut new_record } = self;
        let updated = update.finish(response.take_segments()).map_err(|error| failure(error, &input, &output))?;
        let (path, is_changed) = (stored::path_for(&output), old_text.as_ref() != Some(&updated.text));
        new_record.record = updated.record;
        // The corrections are safe before the output loses them, wherever the run may be cut short.
        if !updated.set_aside.is_empty() && is_changed && output.exists() {
            let mut safe = old_record.clone().unwrap_or_else(|| new_record.clone());
            safe.record.set_aside.extend(updated.set_aside.iter().cloned());
            write(&path, &safe.to_text(), &input)?;
        }
        if is_changed {
            write_output(&updated.text)?;
        }
        let has_news =
            |old: &FileRecord| old.settings != new_record.settings || new_record.record.has_news_for(&old.record);
        if is_changed || old_record.as_ref().is_none_or(has_news) {
            write(&path, &new_record.to_text(), &input)?;
        }
        for one in &updated.set_aside {
            log::warn!("{}: {}; it is kept in {}", output.display(), describe(one), path.display());
        }
        if updated.adopted > 0 {
            log::warn!(
                "{}: it had no record, so {} of its passages are kept as corrections; check that they are up to date",
                output.display(),
                updated.adopted
            );
        }
        Ok(is_changed)
    }
}

fn describe(SetAside { key, source, correction }: &SetAside) -> String {
    let mut quote: String = correction.trim().chars().take(LONGEST_QUOTE).collect();
    quote += if quote.len() < correction.trim().len() { "…" } else { "" };
    let place = key.as_ref().map(|key| format!(" of {key:?}")).unwrap_or_default();
    let cause = if source.is_empty() { "has no source" } else { "was for a source that has changed" };
    format!("the correction {quote:?}{place} {cause}, and is left out")
}
