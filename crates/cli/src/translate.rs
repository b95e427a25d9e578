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
use crate::source;

struct Translator {
    service: Service,
    route: Route,
    options: Options,
}

pub fn run(mut arguments: Translate) -> Result<(), Failure> {
    output::check_distinct(arguments.input.as_deref(), arguments.output.as_deref())?;
    let typed = arguments.text.is_some() || (arguments.input.is_none() && stdin().is_terminal());
    // Text from an argument gets a line end, as `echo` would give it.
    let line_end =
        arguments.json || arguments.text.as_ref().is_some_and(|text| !text.as_encoded_bytes().ends_with(b"\n"));
    let mut input = match arguments.text.take() {
        Some(text) => Input::from_argument(text),
        None => Input::open(arguments.input.as_deref())?,
    };
    let by_extension = || Format::from_extension(arguments.input.as_ref()?.extension()?.to_str()?);
    let format = arguments.format.map(Format::from).or_else(by_extension).unwrap_or_default();
    let options = options(&arguments)?.format(format);
    let mut output = Output::open(arguments.output.as_deref())?;
    let streams = !arguments.json && format == Format::Text;
    let route = arguments.engine.route(|hub| match streams {
        true => source::of_stream(hub, &mut input, &mut output),
        false => source::of_document(hub, &mut input, format),
    })?;
    let Some(route) = route else {
        copy(input, &mut output, arguments.json)?;
        return finish(output, line_end);
    };
    let mode = arguments.split.map_or(route.first().split_mode(), SplitMode::from);
    let service =
        arguments.cache_size.into_iter().fold(arguments.engine.service(), ServiceBuilder::cache_size).build()?;
    let translator = Translator { service, route, options: options.split(mode) };

    let shows_progress = !(typed && stdout().is_terminal());
    if !streams {
        let response = translator.whole(input, shows_progress)?;
        output.write(&match arguments.json {
            true => serde_json::to_vec(&response).expect("a response has only strings for keys"),
            false => response.target.into_text().into_bytes(),
        })?;
    } else {
        let progress = Progress::new(input.len, shows_progress);
        translator.stream(Chunks::new(input, mode), &mut output, progress)?;
    }
    finish(output, line_end)
}

/// Gives back text that is in the target language already.
fn copy(input: Input, output: &mut Output, json: bool) -> Result<(), Failure> {
    if !json {
        return Chunks::new(input, SplitMode::Paragraph).try_for_each(|chunk| output.write(chunk?.as_bytes()));
    }
    let (mut response, text) = (serde_json::json!(Response::default()), input.read_all()?);
    for side in ["source", "target"] {
        response[side]["text"] = text.as_str().into();
    }
    output.write(response.to_string().as_bytes())
}

fn finish(mut output: Output, line_end: bool) -> Result<(), Failure> {
    if line_end {
        output.write(b"\n")?;
    }
    output.finish()
}

fn options(arguments: &Translate) -> Result<Options, Failure> {
    let options = Options::new().raw(arguments.raw).alignments(arguments.alignments).quality(arguments.quality);
    let options = options.alternatives(arguments.alternatives.unwrap_or(0));
    let glossary = arguments.glossary.as_deref().map(read_glossary).transpose()?;
    Ok(glossary.into_iter().fold(arguments.beam_size.into_iter().fold(options, Options::beam_size), Options::glossary))
}

fn read_glossary(path: &Path) -> Result<Glossary, Failure> {
    let bytes = Input::open(Some(path))?.read_bytes()?;
    Glossary::parse(&bytes)
        .map_err(|error| Failure::Input { name: path.display().to_string(), cause: error.to_string() })
}

impl Translator {
    fn whole(&self, input: Input, shows_progress: bool) -> Result<Response, Failure> {
        let text = input.read_all()?;
        let bytes = text.len();
        let handle = self.service.translate(&self.route, text, &self.options);
        Ok(Progress::new(Some(bytes as u64), shows_progress).wait(handle, bytes)?)
    }

    /// A second thread reads and submits, so that waiting for input never holds back an answer.
    fn stream(self, chunks: Chunks, output: &mut Output, mut progress: Progress) -> Result<(), Failure> {
        // Enough chunks in flight to keep every worker's batch full; the bound keeps memory constant.
        let (sender, receiver) = mpsc::sync_channel(2 * self.service.workers());
        let translator = Arc::new(self);
        let submitter = Arc::clone(&translator);
        let read = move || {
            let Translator { service, route, options } = &*submitter;
            let submit = |text: String| (text.len(), service.translate(route, text, options));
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
}
