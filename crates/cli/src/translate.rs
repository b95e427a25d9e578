//! `neroli translate`.

use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;

use neroli::{Format, Glossary, Options, Response, Route, Service, ServiceBuilder, SplitMode};

use crate::arguments::Translate;
use crate::chunks::Chunks;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{self, Output};
use crate::progress::Progress;
use crate::router::Router;
use crate::{source, tree};

pub fn run(mut arguments: Translate) -> Result<(), Failure> {
    let options = options(&arguments)?;
    let service = arguments.cache_size.into_iter().fold(arguments.engine.service(), ServiceBuilder::cache_size);
    if let Some(folder) = arguments.input.as_deref().filter(|path| path.is_dir()) {
        return tree::run(folder, &arguments, service.build()?, &options);
    }
    output::check_distinct(arguments.input.as_deref(), arguments.output.as_deref())?;
    let typed = arguments.text.is_some() || (arguments.input.is_none() && stdin().is_terminal());
    // Text from an argument gets a line end, as `echo` would give it.
    let line_end =
        arguments.json || arguments.text.as_ref().is_some_and(|text| !text.as_encoded_bytes().ends_with(b"\n"));
    let mut input = match arguments.text.take() {
        Some(text) => Input::from_argument(text),
        None => Input::open(arguments.input.as_deref(), arguments.encoding)?,
    };
    let format =
        arguments.format.map(Format::from).or_else(|| format_of(arguments.input.as_ref()?)).unwrap_or_default();
    let (options, mut output) = (options.format(format), Output::open(arguments.output.as_deref())?);
    let (mut router, shows_progress) = (Router::new(&arguments.engine)?, !(typed && stdout().is_terminal()));

    if arguments.json || format != Format::Text {
        let (text, named) = (input.read_all()?, |failure: Failure| failure.of_input(&input.name));
        let written = match router.route(|hub| source::of_document(hub, &text, format)).map_err(named)? {
            Some(route) => {
                let (bytes, service) = (text.len(), service.build()?);
                let handle = service.translate(route, text, &options);
                let response = Progress::new(Some(bytes as u64), shows_progress).wait(handle, bytes);
                let response = response.map_err(|error| named(error.into()))?;
                match arguments.json {
                    true => serde_json::to_string(&response).expect("a response has only strings for keys"),
                    false => response.target.into_text(),
                }
            }
            None if arguments.json => unchanged_json(&text),
            None => text,
        };
        output.write(written.as_bytes())?;
    } else if let Some(route) = router.route(|hub| source::of_stream(hub, &mut input, &mut output))? {
        let mode = arguments.split.map_or(route.first().split_mode(), SplitMode::from);
        let progress = Progress::new(input.len, shows_progress);
        stream(service.build()?, route, options, Chunks::new(input, mode), &mut output, progress)?;
    } else {
        Chunks::new(input, SplitMode::Paragraph).try_for_each(|chunk| output.write(chunk?.as_bytes()))?;
    }
    if line_end {
        output.write(b"\n")?;
    }
    output.finish()
}

pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_extension(path.extension()?.to_str()?)
}

/// For text that is in the target language already.
fn unchanged_json(text: &str) -> String {
    let mut response = serde_json::json!(Response::default());
    for side in ["source", "target"] {
        response[side]["text"] = text.into();
    }
    response.to_string()
}

fn options(arguments: &Translate) -> Result<Options, Failure> {
    let options = Options::new().raw(arguments.raw).alignments(arguments.alignments).quality(arguments.quality);
    let options = options.alternatives(arguments.alternatives.unwrap_or(0));
    let options = arguments.split.map(SplitMode::from).into_iter().fold(options, Options::split);
    let glossary = arguments.glossary.as_deref().map(read_glossary).transpose()?;
    Ok(glossary.into_iter().fold(arguments.beam_size.into_iter().fold(options, Options::beam_size), Options::glossary))
}

fn read_glossary(path: &Path) -> Result<Glossary, Failure> {
    let bytes = Input::undecoded(path)?.read_bytes()?;
    Glossary::parse(&bytes)
        .map_err(|error| Failure::Input { name: path.display().to_string(), cause: error.to_string() })
}

/// A second thread reads and submits, so that waiting for input never holds back an answer.
fn stream(
    service: Service,
    route: Route,
    options: Options,
    chunks: Chunks,
    output: &mut Output,
    mut progress: Progress,
) -> Result<(), Failure> {
    // Enough chunks in flight to keep every worker's batch full; the bound keeps memory constant.
    let (sender, receiver) = mpsc::sync_channel(2 * service.workers());
    let service = Arc::new(service);
    let submitter = Arc::clone(&service);
    let read = move || {
        let submit = |text: String| (text.len(), submitter.translate(&route, text, &options));
        chunks.map(|chunk| chunk.map(submit)).try_for_each(|submitted| sender.send(submitted)).ok();
    };
    // It is not joined: after an error it may wait for input for ever.
    thread::Builder::new().name("reader".to_owned()).spawn(read).map_err(neroli::Error::Spawn)?;
    for submitted in receiver {
        let (bytes, handle) = submitted?;
        let response = progress.wait(handle, bytes)?;
        progress.suspend(|| output.write(response.target.text().as_bytes()))?;
    }
    Ok(())
}
