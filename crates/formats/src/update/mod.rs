//! Brings an earlier translation up to date with its source, and keeps what a person corrected in it.
//!
//! A [`Record`] says what each passage of the source was last translated as. Where the output now differs from that,
//! a person has corrected it. Passages are found again by their keys in messages, and by their text in documents.

mod by_key;
mod by_text;
mod edits;
mod po;
mod record;

use neroli_text::{Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::prose::line_end;
use crate::{Document, Format, Hints};
pub use record::{Passage, Record, SetAside};

/// What the last run left.
#[derive(Default)]
pub struct Earlier {
    pub record: Option<Record>,
    /// As it is now.
    pub output: Option<String>,
    /// Whether what nobody corrected is to be translated again, as after a change to the glossary.
    pub is_stale: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum UpdateError {
    #[error(transparent)]
    Source(#[from] DocumentError),
    #[error("{0}")]
    Output(DocumentError),
    #[error(
        "it has no record and other passages than its source, so corrections cannot be told from changes; \
         update it once from the source that it was made from, or remove it"
    )]
    Unrecorded,
}

/// An update that waits for its translations.
pub struct Update {
    source: String,
    document: Document,
    format: Format,
    language: Option<String>,
    /// One for each segment: `None` if it is to be translated, or else whether its translation differs from it.
    kept: Vec<Option<bool>>,
    plan: Plan,
    earlier: Earlier,
}

enum Plan {
    ByText(by_text::Plan),
    ByKey(by_key::Plan),
    Po(po::Plan),
}

pub struct Updated {
    pub text: String,
    pub record: Record,
    /// The corrections that have no place in the output any more. The record holds them too.
    pub set_aside: Vec<SetAside>,
    /// How many passages of an output without a record were taken for corrections.
    pub adopted: usize,
}

/// What each way of updating gives.
#[derive(Default)]
struct Merged {
    text: String,
    passages: Vec<Passage>,
    set_aside: Vec<SetAside>,
}

impl Update {
    pub fn new(mut source: String, format: Format, hints: Hints, earlier: Earlier) -> Result<Self, UpdateError> {
        let mut po_plan = None;
        if format == Format::Po {
            let (merged, plan) = po::plan(&source, &earlier)?;
            (source, po_plan) = (merged, Some(plan));
        }
        let document = Document::parse_with(&source, format, Hints { divides_lines: true, ..hints })?;
        let mut kept = vec![None; document.segments().len()];
        let untranslated: Vec<_> = document.segments().iter().map(Segment::untranslated).collect();
        let draft = || document.render(&source, &untranslated, None);
        let plan = match po_plan {
            Some(plan) => Plan::Po(plan),
            None if format.has_keys() => Plan::ByKey(by_key::plan(&draft(), format, &earlier, &mut kept)?),
            None => Plan::ByText(by_text::plan(&draft(), &earlier, &mut kept)),
        };
        Ok(Self { source, document, format, language: hints.target_language.map(str::to_owned), kept, plan, earlier })
    }

    /// Those that are new or changed.
    pub fn segments(&self) -> Vec<Segment> {
        let all = self.document.segments().iter().zip(&self.kept);
        all.filter(|(_, kept)| kept.is_none()).map(|(segment, _)| segment.clone()).collect()
    }

    /// Takes a translation for each of the [`segments`](Self::segments).
    pub fn finish(self, new: Vec<TranslatedSegment>) -> Result<Updated, UpdateError> {
        let mut new = new.into_iter();
        let translation = |(segment, kept): (&Segment, &Option<bool>)| {
            let mut translated = kept.is_none().then(|| new.next()).flatten().unwrap_or_else(|| segment.untranslated());
            // Its text is replaced afterwards. But the markup around it, such as an anchor, depends on its changing.
            translated.push_text(if *kept == Some(true) { "x" } else { "" });
            translated
        };
        let translated: Vec<_> = self.document.segments().iter().zip(&self.kept).map(translation).collect();
        let rendered = self.document.render(&self.source, &translated, self.language.as_deref());
        let line_end = line_end(&self.source);
        let Merged { mut text, passages, mut set_aside } = match self.plan {
            Plan::ByText(plan) => plan.finish(&rendered, self.format, line_end, &self.earlier)?,
            Plan::ByKey(plan) => plan.finish(&rendered.text, self.format, line_end, &self.earlier)?,
            Plan::Po(plan) => plan.finish(rendered.text)?,
        };
        if let Some(output) = self.earlier.output.filter(|output| plain(output) == plain(&text)) {
            text = output;
        }
        let corrected = passages.iter().filter(|passage| passage.corrected).count();
        let adopted = if self.earlier.record.is_none() { corrected } else { 0 };
        let mut record = Record { passages, set_aside: self.earlier.record.unwrap_or_default().set_aside };
        record.take_back_restored();
        set_aside = record.add_set_aside(set_aside);
        Ok(Updated { text, record, set_aside, adopted })
    }
}

/// Without what editors and Git change by themselves: a byte-order mark, and the kind of line end.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")
}

/// A text of the record, for a file with this `line_end`.
fn with_line_end(text: &str, line_end: &str) -> String {
    if line_end == "\r\n" { text.replace('\n', line_end) } else { text.to_owned() }
}
