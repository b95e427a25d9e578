//! `neroli translate`.

use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;

use neroli::{Format, LanguageSurvey, Options, Repair, ReviewRow, SplitMode};
use neroli_hub::{Direction, Translator};
use neroli_project::{Project, Settings, Task, read_site};

use crate::arguments::Translate;
use crate::chunks::Chunks;
use crate::failure::Failure;
use crate::input::Input;
use crate::messages::Messages;
use crate::output::{self, Output};
use crate::progress::{self, Progress};
use crate::report::{Places, Report};
use crate::{format, signals, source};

/// The translation of one input into an output that has no record.
struct Run {
    arguments: Translate,
    settings: Settings,
    translator: Arc<Translator>,
    direction: Direction,
    options: Options,
    shows_progress: bool,
}

/// A whole input's translation, and what the report needs of it.
struct Translated {
    bytes: Vec<u8>,
    repairs: Vec<Repair>,
    review_rows: Vec<ReviewRow>,
}

pub fn run(arguments: Translate) -> Result<(), Failure> {
    let is_folder = arguments.input_path().is_some_and(Path::is_dir);
    check_usage(&arguments, is_folder)?;
    let settings = arguments.settings()?;
    let builder = arguments.engine.builder(arguments.cache_size)?;
    let translator = builder
        .memory_may_suffice(settings.memory.is_some())
        .build()?;
    let Some(output) = arguments.output_path().filter(|_| !arguments.json) else {
        return run_unrecorded(arguments, settings, translator);
    };
    if !is_folder && !arguments.update && !neroli_project::Run::is_protected(output) {
        return run_unrecorded(arguments, settings, translator);
    }
    let task = Task {
        source: arguments
            .input_path()
            .unwrap_or(Path::new("the input"))
            .to_owned(),
        target: output.to_owned(),
        languages: arguments.engine.languages()?,
        settings,
        patterns: arguments.patterns(),
    };
    run_task(arguments, task, &translator)
}

fn check_usage(arguments: &Translate, is_folder: bool) -> Result<(), Failure> {
    let refuse = |cause: &str| Err(Failure::Usage(cause.to_owned()));
    if is_folder && (arguments.output_path().is_none() || arguments.json) {
        let folder = arguments.input_path().unwrap_or(Path::new("")).display();
        return refuse(&format!(
            "{folder} is a folder, so give another with -o, and no --json"
        ));
    }
    if !is_folder && !arguments.patterns().is_empty() {
        return refuse(
            "--include, --exclude and --skip choose files in a folder, so give one with -i",
        );
    }
    if arguments.update && (arguments.input_path().is_none() || arguments.output_path().is_none()) {
        return refuse("--update needs files or folders for -i and -o");
    }
    Ok(())
}

fn open_report(arguments: &Translate, settings: &Settings) -> Result<Report, Failure> {
    let mut places = Places {
        input: arguments.input_path(),
        output: arguments.output_path(),
        others: settings.paths(),
    };
    let mut report = Report::open(arguments.report.as_deref(), std::slice::from_ref(&places))?;
    if let Some(path) = &arguments.bilingual {
        output::check_is_new(path, arguments.overwrite)?;
        places.others.extend(arguments.report.as_deref());
        report = report.with_bilingual(path, &places)?;
    }
    Ok(report.of_update(arguments.update && !arguments.overwrite))
}

/// For a folder, and for a file that has a record or is to get one.
fn run_task(
    mut arguments: Translate,
    mut task: Task,
    translator: &Translator,
) -> Result<(), Failure> {
    let project = Project::find(&task.target)?;
    if let Some(project) = &project
        && project.complete(&mut task)
    {
        progress::alert(format_args!(
            "options that are not given come from {}",
            project.path.display()
        ));
    }
    let is_folder = arguments.input_path().is_some_and(Path::is_dir);
    let is_file = arguments.input_path().is_some_and(Path::is_file);
    let mut stream = None;
    if is_file {
        format::find(&arguments, &task.settings, &mut Input::file(&task.source)?)?;
    } else if !is_folder {
        // A record needs the whole text, so here it does not stream.
        let needs_line_end = lacks_line_end(&arguments);
        let mut input = open_input(&mut arguments)?;
        let mut bytes = input.read_bytes()?;
        bytes.extend(needs_line_end.then_some(b'\n'));
        stream = Some((bytes, input.access));
    }

    signals::watch();
    let messages = Messages::new(open_report(&arguments, &task.settings)?);
    let run = neroli_project::Run {
        translator,
        policy: arguments.policy(),
        project: project.as_ref().map_or(&[], |project| &project.tasks),
        listener: &|event| messages.tell(event),
    };
    match stream {
        Some((bytes, access)) => run.translate_bytes(&task, bytes, access)?,
        None => run.translate(&task)?,
    }
    let summary = messages.finish()?;
    if summary.failed > 0 {
        return Err(Failure::Files(summary.to_string()));
    }
    if is_folder {
        progress::alert(format_args!("{summary}"));
    }
    Ok(())
}

/// Text from an argument gets a line end, as `echo` would give it.
fn lacks_line_end(arguments: &Translate) -> bool {
    arguments
        .text
        .as_ref()
        .is_some_and(|text| !text.as_encoded_bytes().ends_with(b"\n"))
}

fn open_input(arguments: &mut Translate) -> Result<Input, Failure> {
    match arguments.text.take() {
        Some(text) => Ok(Input::from_argument(text)),
        None => Input::undecoded(arguments.input.as_deref()),
    }
}

fn run_unrecorded(
    mut arguments: Translate,
    settings: Settings,
    translator: Translator,
) -> Result<(), Failure> {
    output::check_distinct(arguments.input.as_deref(), arguments.output.as_deref())?;
    let typed = arguments.text.is_some() || (arguments.input.is_none() && stdin().is_terminal());
    let line_end = arguments.json || lacks_line_end(&arguments);
    let mut input = open_input(&mut arguments)?;
    let mut report = open_report(&arguments, &settings)?;
    let mut output = Output::open(arguments.output.as_deref())?;
    report.restrict(input.access);
    output.restrict(input.access);
    let (direction, shows_progress) = (
        arguments.engine.direction(&translator)?,
        !(typed && stdout().is_terminal()),
    );
    if input.len.is_none() && arguments.engine.detects_into().is_none() {
        // A pipe may be slow to start, so its models are made ready first.
        translator.plan(&direction, "", Format::Text)?.route()?;
    }
    let format = if typed {
        arguments.format.unwrap_or_default()
    } else {
        format::find(&arguments, &settings, &mut input)?
    };
    let options = options(&arguments, &settings);
    let run = Run {
        arguments,
        settings,
        translator: Arc::new(translator),
        direction,
        options,
        shows_progress,
    };

    // A memory may tell two equal sentences apart by the line before each, which a stream does not see.
    let is_whole = run.arguments.json
        || format != Format::Text
        || !run.arguments.columns.is_empty()
        || (run.settings.memory.is_some() && run.arguments.input_path().is_some_and(Path::is_file));
    if is_whole {
        let name = input.name.clone();
        let translated = if run.arguments.json {
            run.json(input, format)
        } else {
            run.file(input, format)
        };
        let translated = translated.map_err(|failure| failure.of_input(&name))?;
        output.write(&translated.bytes)?;
        report.add(None, &translated.repairs, translated.review_rows);
    } else {
        run.stream(input, &mut output, &mut report)?;
    }
    if line_end {
        output.write(b"\n")?;
    }
    output.finish()?;
    report.finish()
}

impl Run {
    fn file(&self, mut input: Input, format: Format) -> Result<Translated, Failure> {
        let bytes = input.read_bytes()?;
        let len = bytes.len();
        let file = self.settings.source_file(bytes, None, Some(format));
        let job = self
            .translator
            .translate_file(&self.direction, file, &self.options)?;
        progress::tell_detected(job.detected());
        let mut translated = Progress::new(Some(len as u64), self.shows_progress).wait(job, len)?;
        progress::tell_warnings(&input.name, &translated.warnings);
        Ok(Translated {
            repairs: std::mem::take(&mut translated.repairs),
            review_rows: std::mem::take(&mut translated.review_rows),
            bytes: translated.into_bytes(),
        })
    }

    fn json(&self, input: Input, format: Format) -> Result<Translated, Failure> {
        let text = input.decoded(self.arguments.encoding).read_all()?;
        let len = text.len();
        let job = self
            .translator
            .translate_text(&self.direction, text, format, &self.options)?;
        progress::tell_detected(job.detected());
        let response = Progress::new(Some(len as u64), self.shows_progress).wait(job, len)?;
        Ok(Translated {
            bytes: serde_json::to_vec(&response).expect("a response has only strings for keys"),
            repairs: response.repairs,
            review_rows: response.review_rows,
        })
    }

    /// A second thread reads and submits, so that waiting for input never holds back an answer.
    fn stream(self, input: Input, output: &mut Output, report: &mut Report) -> Result<(), Failure> {
        let Self {
            arguments,
            translator,
            mut direction,
            options,
            shows_progress,
            ..
        } = self;
        let mut input = input.decoded(arguments.encoding);
        if let Some(to) = arguments.engine.detects_into() {
            let pass_on = |wordless: &[u8]| {
                report.pass(wordless);
                output.write(wordless)
            };
            let detected = source::of_stream(&translator, &mut input, pass_on)?;
            progress::tell_detected(detected.as_ref());
            direction = Direction::new(
                detected.map_or_else(|| to.clone(), |found| found.language),
                to.clone(),
            );
        }
        let Some(route) = translator.plan(&direction, "", Format::Text)?.route()? else {
            return Chunks::new(input, SplitMode::Paragraph)
                .try_for_each(|chunk| output.write(chunk?.as_bytes()));
        };
        let mode = arguments
            .split
            .map_or(route.first().split_mode(), SplitMode::from);
        let (mut progress, direction) = (
            Progress::new(input.len, shows_progress),
            Direction::from(route.clone()),
        );

        // Enough chunks in flight to keep every worker's batch full; the bound keeps memory constant.
        let (sender, receiver) = mpsc::sync_channel(2 * translator.service().workers());
        let submitter = Arc::clone(&translator);
        let read = move || {
            // One chunk must not be taken for a whole file.
            let mut survey = LanguageSurvey::new(&route);
            let mut submit = |text: String| -> Result<_, Failure> {
                survey.add(&text);
                let options = options.clone().in_target_language(survey.is_in_target());
                Ok((
                    text.len(),
                    submitter.translate_text(&direction, text, Format::Text, &options)?,
                ))
            };
            Chunks::new(input, mode)
                .try_for_each(|chunk| sender.send(chunk.and_then(&mut submit)).ok());
        };
        // It is not joined: after an error it may wait for input for ever.
        thread::Builder::new()
            .name("reader".to_owned())
            .spawn(read)
            .map_err(neroli::Error::Spawn)?;
        for submitted in receiver {
            let (bytes, job) = submitted?;
            let response = progress.wait(job, bytes)?;
            progress.suspend(|| output.write(response.target.text().as_bytes()))?;
            report.add(None, &response.repairs, response.review_rows);
            report.pass(response.source.text().as_bytes());
        }
        Ok(())
    }
}

fn options(arguments: &Translate, settings: &Settings) -> Options {
    let mut options = settings
        .options()
        .columns(&settings.columns)
        .review_rows(arguments.needs_review_rows())
        .text_only(!arguments.json);
    options = options
        .pdf_as_markdown(
            arguments.output_path().and_then(neroli::Format::from_path)
                == Some(neroli::Format::Markdown),
        )
        .alignments(arguments.alignments)
        .quality(arguments.quality);
    if let Some(path) = &arguments.input {
        options = options.site(read_site(path, &[]));
    }
    options.alternatives(arguments.alternatives.unwrap_or(0))
}
