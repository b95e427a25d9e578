//! Segments that the caller gives as such, with no document around them.

use neroli_scheduler::Dispatcher;

use super::context::Context;
use super::flow::Flow;
use crate::{Error, Options, ParsedTranslation, Result, Route, Translatable};

/// Hands each segment's translation to `deliver`, in order.
pub(crate) async fn translate_segments<S: Translatable>(
    dispatcher: Dispatcher,
    route: Route,
    segments: Vec<(neroli_text::Segment, S::Kept)>,
    options: Options,
    mut deliver: impl FnMut(S::Translation) + Send,
) -> Result<()> {
    if options.wants_extras() {
        let cause = "segments come back without alternatives, alignments or quality scores; translate a text for those";
        return Err(Error::Setting(cause.to_owned()));
    }
    let options = options.text_only(true);
    #[cfg(feature = "files")]
    let options = options.for_route(&route)?;
    let context = if S::HAS_FORMAT {
        Context::of_format(dispatcher, &route, &options)
    } else {
        Context::new(
            dispatcher,
            &route,
            &options,
            options.split.unwrap_or_default(),
        )
    };
    let context = context.with_memory().await?;
    let (segments, all_kept): (Vec<_>, Vec<_>) = segments.into_iter().unzip();
    // Each segment is a text of its own, so that it is delivered as soon as it is complete.
    let mut flow = Flow::new(&context, segments.chunks(1).collect(), 0);
    let mut earlier_sentences = 0;
    for kept in all_kept {
        let mut assembly = flow.next_text().await?;
        let mut repairs = assembly.response.repairs;
        let mut review_rows = assembly.response.review_rows;
        let in_rows = review_rows.iter_mut().flat_map(|row| &mut row.repairs);
        for repair in repairs.iter_mut().chain(in_rows) {
            repair.sentence += earlier_sentences;
        }
        earlier_sentences += assembly.sentences;
        let segment = assembly.versions[0].segments.swap_remove(0);
        deliver(S::leave(
            ParsedTranslation {
                segment,
                repairs,
                review_rows,
            },
            kept,
        ));
    }
    Ok(())
}
