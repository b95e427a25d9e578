//! A request's way from segments to translated segments. It alone gives orders: to the guards, which are pure
//! functions, and to the scheduler, which knows no text.
//!
//! It is `async` so that it reads from top to bottom. Workers poll it: it pauses while its sentences are in the pool,
//! and now and then during long work, so that other requests get a turn.
//!
//! - `documents`: texts in a format to segments, and their translations to responses; `files`: the same for bytes
//! - `flow`: a bounded number of windows of sentences in flight, so that working memory does not grow with the text
//! - `sentences`, `stretch`: what goes to the model, as opposed to the gaps that are copied
//! - `attempts`: a first try, and others where the guards find fault; `pivot` and `leg`: two models, and one
//! - `assembly`, `marks`: the sentences back between their gaps, and the marks back on their words

mod assembly;
mod attempts;
mod context;
mod documents;
#[cfg(feature = "files")]
mod files;
mod flow;
mod leg;
mod marks;
mod pivot;
mod sentences;
mod stretch;

use neroli_scheduler::Dispatcher;

use self::assembly::Assembly;
use self::context::Context;
pub(crate) use self::documents::translate_texts;
#[cfg(feature = "files")]
pub(crate) use self::files::translate_file;
use self::flow::Flow;
use crate::{Error, Options, ParsedTranslation, Result, Route, Segment, TranslatedSegment};

/// Hands each segment's translation to `deliver`, in order.
pub(crate) async fn translate_segments(
    dispatcher: Dispatcher,
    route: Route,
    segments: Vec<Segment>,
    options: Options,
    mut deliver: impl FnMut(TranslatedSegment) + Send,
) -> Result<()> {
    if options.wants_extras() {
        let cause = "segments come back without alternatives, alignments or quality scores; translate a text for those";
        return Err(Error::Setting(cause.to_owned()));
    }
    let (segments, atoms): (Vec<_>, Vec<_>) = segments.into_iter().map(Segment::into_parts).unzip();
    let mode = options.split.unwrap_or_default();
    let context = Context {
        dispatcher,
        route: &route,
        options: &options.text_only(true),
        mode,
        is_plain: false,
    };
    let mut flow = Flow::new(&context, segments.chunks(1).collect(), 0);
    for atoms in atoms {
        let assembly = flow.next_text().await?;
        deliver(TranslatedSegment::new(
            &assembly.versions[0].segments[0],
            &atoms,
            assembly.response.repairs,
        ));
    }
    Ok(())
}

/// Translates segments that a format has found already.
pub(crate) async fn translate_parsed(
    dispatcher: Dispatcher,
    route: Route,
    segments: Vec<neroli_text::Segment>,
    options: Options,
) -> Result<ParsedTranslation> {
    let options = options.text_only(true);
    let context = Context::of_format(dispatcher, &route, &options);
    let Assembly {
        response,
        mut versions,
        ..
    } = Flow::new(&context, vec![&segments], 0).next_text().await?;
    Ok(ParsedTranslation {
        segments: versions.swap_remove(0).segments,
        repairs: response.repairs,
    })
}
