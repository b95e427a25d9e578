//! Keeps a few windows of sentences in flight, and assembles them in order.
//!
//! Tokens, alignments and retries live only as long as their window. While one window waits for a second try, the
//! later ones keep the workers busy.

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use neroli_text::Segment;

use super::assembly::{Assembler, Assembly};
use super::attempts;
use super::context::Context;
use super::sentences::{Finder, Location, Window};
use crate::Result;
use crate::guard::Restored;

const WINDOWS_PER_WORKER: usize = 2;
const SPARE_WINDOWS: usize = 2;

/// A sentence's place, and its translations, best first.
type Translated = (Location, Vec<Restored>);

pub(super) struct Flow<'a> {
    context: &'a Context<'a>,
    texts: Vec<&'a [Segment]>,
    /// Each with the number of texts that are complete once it is.
    windows: BoxStream<'a, Result<(Vec<Translated>, usize)>>,
    /// What is left of the window that came last.
    ready: std::iter::Peekable<std::vec::IntoIter<Translated>>,
    texts_complete: usize,
    texts_given: usize,
}

impl<'a> Flow<'a> {
    /// A text is a list of segments. `later_bytes` is how much more the request holds, for its progress.
    pub fn new(context: &'a Context<'a>, texts: Vec<&'a [Segment]>, later_bytes: usize) -> Self {
        let finder = Finder::new(context, texts.clone(), later_bytes);
        let windows = stream::unfold(finder, async |mut finder| {
            Some((finder.next_window().await?, finder))
        });
        let in_flight = SPARE_WINDOWS + WINDOWS_PER_WORKER * context.dispatcher.parallelism();
        let windows = windows
            .enumerate()
            .map(move |(lane, window)| translate(context, lane, window))
            .buffered(in_flight);
        let ready = Vec::new().into_iter().peekable();
        Self {
            context,
            texts,
            windows: windows.boxed(),
            ready,
            texts_complete: 0,
            texts_given: 0,
        }
    }

    /// There must be one left.
    pub async fn next_text(&mut self) -> Result<Assembly> {
        let index = self.texts_given;
        self.texts_given += 1;
        let mut assembler = Assembler::new(self.context, self.texts[index]);
        loop {
            while let Some((location, ranked)) =
                self.ready.next_if(|(location, _)| location.text == index)
            {
                self.context.dispatcher.pace(location.range.len()).await;
                assembler.add(&location, ranked).await;
            }
            if index < self.texts_complete {
                break;
            }
            let Some(window) = self.windows.next().await else {
                break;
            };
            let (sentences, texts_complete) = window?;
            (self.ready, self.texts_complete) = (sentences.into_iter().peekable(), texts_complete);
        }
        Ok(assembler.finish().await)
    }
}

async fn translate<'a>(
    context: &'a Context<'a>,
    lane: usize,
    window: Window<'a>,
) -> Result<(Vec<Translated>, usize)> {
    let context = Context {
        dispatcher: context.dispatcher.in_lane(lane),
        ..context.clone()
    };
    #[cfg(feature = "files")]
    if let Some(entries) = &context.memory {
        let ranked =
            super::remembering::translate(&context, entries, window.passages, window.recalls)
                .await?;
        return Ok((
            window.locations.into_iter().zip(ranked).collect(),
            window.texts_complete,
        ));
    }
    let ranked = attempts::translate(&context, &window.passages).await?;
    Ok((
        window.locations.into_iter().zip(ranked).collect(),
        window.texts_complete,
    ))
}
