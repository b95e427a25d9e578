//! `neroli translate`.

use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;

use neroli::{Format, Glossary, Options, Repair, SplitMode};
use neroli_hub::{Direction, Translator};

use crate::arguments::Translate;
use crate::chunks::Chunks;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{self, Output};
use crate::progress::{self, Progress};
use crate::report::Report;
use crate::{format, site, source, tree, update};

/// The translation of one input that is not a folder.
struct Run {
    arguments: Translate,
    translator: Arc<Translator>,
    direction: Direction,
    options: Options,
    shows_progress: bool,
}

pub fn run(mut arguments: Translate) -> Result<(), Failure> {
    let options = options(&arguments)?;
    let translator = Arc::new(arguments.engine.translator(arguments.cache_size)?);
    if let Some(folder) = arguments.input.as_deref().filter(|path| path.is_dir()) {
        return tree::run(folder, &arguments, &translator, &options);
    }
    if !arguments.include.is_empty() || !arguments.exclude.is_empty() {
        return Err(Failure::Usage("--include and --exclude choose files in a folder, so give one with -i".to_owned()));
    }
    let options = match &arguments.input {
        Some(path) => options.site(site::read(path, std::iter::empty::<&Path>())),
        None => options,
    };
    if arguments.update {
        return update::run(&arguments, &translator, &options);
    }
    output::check_distinct(arguments.input.as_deref(), arguments.output.as_deref())?;
    let typed = arguments.text.is_some() || (arguments.input.is_none() && stdin().is_terminal());
    // Text from an argument gets a line end, as `echo` would give it.
    let line_end =
        arguments.json || arguments.text.as_ref().is_some_and(|text| !text.as_encoded_bytes().ends_with(b"\n"));
    let mut input = match arguments.text.take() {
        Some(text) => Input::from_argument(text),
        None => Input::undecoded(arguments.input.as_deref())?,
    };
    let mut report = Report::open(&arguments)?;
    let mut output = Output::open(arguments.output.as_deref())?;
    let (direction, shows_progress) = (arguments.engine.direction(&translator)?, !(typed && stdout().is_terminal()));
    if input.len.is_none() && arguments.engine.detects_into().is_none() {
        // A pipe may be slow to start, so its models are made ready first.
        translator.plan(&direction, "", Format::Text)?.route()?;
    }
    let format = if typed { arguments.format.unwrap_or_default() } else { format::find(&arguments, &mut input)? };
    let options = options.columns(&arguments.columns);
    let run = Run { arguments, translator, direction, options, shows_progress };

    if run.arguments.json || format != Format::Text || !run.arguments.columns.is_empty() {
        let name = input.name.clone();
        let translated = if run.arguments.json { run.json(input, format) } else { run.file(input, format) };
        let (bytes, repairs) = translated.map_err(|failure| failure.of_input(&name))?;
        output.write(&bytes)?;
        report.add(None, &repairs)?;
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
    fn file(&self, mut input: Input, format: Format) -> Result<(Vec<u8>, Vec<Repair>), Failure> {
        let bytes = input.read_bytes()?;
        let len = bytes.len();
        let file = self.arguments.source_file(bytes, None, Some(format));
        let job = self.translator.translate_file(&self.direction, file, &self.options)?;
        progress::tell_detected(job.detected());
        let mut response = Progress::new(Some(len as u64), self.shows_progress).wait(job, len)?;
        progress::tell_warnings(&input.name, &response);
        let repairs = std::mem::take(&mut response.repairs);
        Ok((response.into_bytes(), repairs))
    }

    fn json(&self, input: Input, format: Format) -> Result<(Vec<u8>, Vec<Repair>), Failure> {
        let text = input.decoded(self.arguments.encoding).read_all()?;
        let len = text.len();
        let job = self.translator.translate_text(&self.direction, text, format, &self.options)?;
        progress::tell_detected(job.detected());
        let is_unchanged = job.is_unchanged();
        let response = Progress::new(Some(len as u64), self.shows_progress).wait(job, len)?;
        if is_unchanged {
            // This one was released with its keys sorted.
            return Ok((serde_json::json!(response).to_string().into_bytes(), response.repairs));
        }
        Ok((serde_json::to_vec(&response).expect("a response has only strings for keys"), response.repairs))
    }

    /// A second thread reads and submits, so that waiting for input never holds back an answer.
    fn stream(self, input: Input, output: &mut Output, report: &mut Report) -> Result<(), Failure> {
        let Self { arguments, translator, mut direction, options, shows_progress } = self;
        let mut input = input.decoded(arguments.encoding);
        if let Some(to) = arguments.engine.detects_into() {
            let detected = source::of_stream(&translator, &mut input, output)?;
            progress::tell_detected(detected.as_ref());
            direction = Direction::new(detected.map_or_else(|| to.clone(), |found| found.language), to.clone());
        }
        let Some(route) = translator.plan(&direction, "", Format::Text)?.route()? else {
            return Chunks::new(input, SplitMode::Paragraph).try_for_each(|chunk| output.write(chunk?.as_bytes()));
        };
        let mode = arguments.split.map_or(route.first().split_mode(), SplitMode::from);
        let (mut progress, direction) = (Progress::new(input.len, shows_progress), Direction::from(route));

        // Enough chunks in flight to keep every worker's batch full; the bound keeps memory constant.
        let (sender, receiver) = mpsc::sync_channel(2 * translator.service().workers());
        let submitter = Arc::clone(&translator);
        let read = move || {
            let submit = |text: String| -> Result<_, Failure> {
                Ok((text.len(), submitter.translate_text(&direction, text, Format::Text, &options)?))
            };
            Chunks::new(input, mode).try_for_each(|chunk| sender.send(chunk.and_then(submit)).ok());
        };
        // It is not joined: after an error it may wait for input for ever.
        thread::Builder::new().name("reader".to_owned()).spawn(read).map_err(neroli::Error::Spawn)?;
        for submitted in receiver {
            let (bytes, job) = submitted?;
            let response = progress.wait(job, bytes)?;
            progress.suspend(|| output.write(response.target.text().as_bytes()))?;
            report.add(None, &response.repairs)?;
        }
        Ok(())
    }
}

fn options(arguments: &Translate) -> Result<Options, Failure> {
    let mut options = Options::new().raw(arguments.raw).alignments(arguments.alignments).quality(arguments.quality);
    options = options.alternatives(arguments.alternatives.unwrap_or(0)).text_only(!arguments.json);
    options = options.shortlist(!arguments.no_shortlist);
    if let Some(split) = arguments.split {
        options = options.split(split.into());
    }
    if let Some(size) = arguments.beam_size {
        options = options.beam_size(size);
    }
    if let Some(path) = &arguments.glossary {
        options = options.glossary(read_glossary(path)?);
    }
    Ok(options)
}

pub fn read_glossary(path: &Path) -> Result<Glossary, Failure> {
    let bytes = Input::file(path)?.read_bytes()?;
    Glossary::parse(&bytes)
        .map_err(|error| Failure::Input { name: path.display().to_string(), cause: error.to_string() })
}
