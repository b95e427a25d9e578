//! Brings an earlier translation up to date with its source, and keeps what a person corrected in it. All here is
//! pure: texts in, texts out.
//!
//! A [`Record`] says what each passage of the source was last translated as. An update takes three steps:
//!
//! 1. It finds the recorded passages in the output. Where they differ, a person has corrected them.
//! 2. It finds them in the new source. A passage that is still there keeps its translation. The corrections of the
//!    others go into a pool, from which a new passage takes those that were made for its sentences.
//! 3. The rest is translated, and what is left in the pool is set aside in the record.
//!
//! Documents, tables, messages with keys and gettext's catalogues each have their own way to find a passage. Office
//! documents and books go through a memory instead: see [`Revision`].

mod by_sentence;
mod diff;
mod document;
mod fate;
mod gettext;
mod lessons;
mod matching;
mod messages;
mod outcome;
mod package;
mod pool;
mod record;
mod record_file;
mod sentences;
mod spelling;
mod table;
mod words;

use neroli::ReviewRow;
use neroli_formats::{Document, Format, Hints};
use neroli_text::{Segment, TranslatedSegment};

use self::by_sentence::Sentences;
pub use self::lessons::corrections;
use self::outcome::Task;
pub use self::outcome::{Earlier, Note, Redo, UpdateError, Updated};
pub use self::package::{Paragraphs, Revision};
use self::pool::Pool;
use self::record::Passage;
pub use self::record::{Record, SetAside};
pub use self::record_file::RecordError;
use self::spelling::plain;

/// An update that waits for its translations.
pub struct Update {
    /// The source, with what the output adds to it: a plural's further forms, or a catalogue's translations.
    source: String,
    format: Format,
    document: Document,
    language: Option<String>,
    /// One for each segment.
    tasks: Vec<Task>,
    plan: FormatPlan,
    earlier: Earlier,
}

enum FormatPlan {
    Document(document::DocumentPlan),
    Table(table::TablePlan),
    Messages(messages::MessagesPlan),
    Gettext(gettext::GettextPlan),
}

impl Update {
    pub fn new(
        source: String,
        format: Format,
        hints: Hints,
        earlier: Earlier,
    ) -> Result<Self, UpdateError> {
        let hints = hints.line_by_line();
        let earlier = what_counts(earlier, &source, format);
        let pool = Pool::new(Sentences::new(format, hints));
        let language = hints.languages.target.map(str::to_owned);
        if format == Format::Po {
            let (source, plan) = gettext::plan(&source, &earlier)?;
            let document = Document::parse_with(&source, format, hints)?;
            let tasks = vec![Task::Translate; document.segments().len()];
            return Ok(Self {
                source,
                format,
                document,
                language,
                tasks,
                plan: FormatPlan::Gettext(plan),
                earlier,
            });
        }
        let (source, document, plan, tasks) = if format.has_keys() {
            let (source, document, plan, tasks) =
                messages::plan(source, format, hints, &earlier, pool)?;
            (source, document, FormatPlan::Messages(plan), tasks)
        } else if format.has_columns() {
            let document = Document::parse_with(&source, format, hints)?;
            let (plan, tasks) = table::plan(&source, format, document.segments(), &earlier, pool)?;
            (source, document, FormatPlan::Table(plan), tasks)
        } else {
            let document = Document::parse_with(&source, format, hints)?;
            let reader = document::BlockReader::new(format, hints);
            let (plan, tasks) = document::plan(
                &document.render_untranslated(&source),
                reader,
                &earlier,
                pool,
            )?;
            (source, document, FormatPlan::Document(plan), tasks)
        };
        Ok(Self {
            source,
            format,
            document,
            language,
            tasks,
            plan,
            earlier,
        })
    }

    /// The segments to translate. With none, no model is needed.
    pub fn segments(&self) -> Vec<Segment> {
        let all = self.document.segments().iter().zip(&self.tasks);
        all.filter(|(_, task)| **task == Task::Translate)
            .map(|(segment, _)| segment.clone())
            .collect()
    }

    /// Gives the rows of the [`segments`](Self::segments) their places.
    pub fn locate(&self, rows: &mut [ReviewRow]) {
        ReviewRow::locate(rows, &self.source, self.format);
    }

    /// Those of the whole source, also the ones that need no new translation.
    pub fn all_segments(&self) -> &[Segment] {
        self.document.segments()
    }

    /// Takes a translation for each of the [`segments`](Self::segments).
    pub fn finish(self, translations: Vec<TranslatedSegment>) -> Result<Updated, UpdateError> {
        let translated = self.all_translations(translations);
        let rendered = self
            .document
            .render(&self.source, &translated, self.language.as_deref());
        let earlier = self.earlier;
        let mut merged = match self.plan {
            FormatPlan::Document(plan) => plan.finish(&rendered, &earlier)?,
            FormatPlan::Table(plan) => plan.finish(&rendered.text, &earlier)?,
            FormatPlan::Messages(plan) => plan.finish(&rendered.text, &earlier)?,
            FormatPlan::Gettext(plan) => plan.finish(rendered.text)?,
        };
        if let Some(output) = earlier
            .output
            .filter(|output| plain(output) == plain(&merged.text))
        {
            merged.text = output;
        }
        let corrected = merged
            .passages
            .iter()
            .filter(|passage| passage.corrected)
            .count();
        if earlier.record.is_none() && corrected > 0 {
            merged.notes.push(Note::Adopted(corrected));
        }
        let is_record_due = earlier
            .record
            .as_ref()
            .is_none_or(|old| has_news(&merged.passages, &old.passages));
        record_file::note_edits(
            &mut merged.passages,
            earlier.record.as_ref().map_or(&[], |old| &old.passages),
        );
        let record = Record {
            passages: merged.passages,
            ..earlier.record.unwrap_or_default()
        };
        Ok(Updated {
            text: merged.text,
            record,
            is_record_due,
            set_aside: merged.set_aside,
            notes: merged.notes,
        })
    }

    fn all_translations(&self, new: Vec<TranslatedSegment>) -> Vec<TranslatedSegment> {
        let mut new = new.into_iter();
        let mut all = Vec::new();
        for (segment, &task) in self.document.segments().iter().zip(&self.tasks) {
            let translated = if task == Task::Translate {
                new.next()
            } else {
                None
            };
            let mut translated = translated.unwrap_or_else(|| segment.untranslated());
            if task == Task::SkipAsChanged {
                translated.push_text("x");
            }
            all.push(translated);
        }
        all
    }
}

/// Leaves out an output that holds nobody's work, or that is to be replaced.
fn what_counts(mut earlier: Earlier, source: &str, format: Format) -> Earlier {
    // A catalogue may be its own source.
    let may_be_a_copy = earlier.record.is_none() && format != Format::Po;
    let is_replaced = earlier.redo == Redo::Everything;
    earlier.output.take_if(|output| {
        is_replaced || is_blank(output) || (may_be_a_copy && plain(output) == plain(source))
    });
    earlier
}

/// A crash may leave a file empty, or full of zeros.
fn is_blank(output: &str) -> bool {
    output
        .chars()
        .all(|character| character.is_whitespace() || matches!(character, '\0' | '\u{FEFF}'))
}

/// Whether the sources differ, or what is set aside. New corrections are no news, since the output holds them.
fn has_news(new: &[Passage], old: &[Passage]) -> bool {
    fn sources(passages: &[Passage]) -> String {
        passages
            .iter()
            .flat_map(|passage| [passage.key.as_deref().unwrap_or_default(), &passage.source])
            .collect()
    }
    fn set_aside(passages: &[Passage]) -> impl Iterator<Item = (&String, &String)> {
        passages
            .iter()
            .flat_map(|passage| &passage.set_aside)
            .map(|one| (&one.source, &one.correction))
    }
    sources(new) != sources(old) || !set_aside(new).eq(set_aside(old))
}

/// Whether the output holds a person's work or, if it is missing, whether the record does. What is set aside does not
/// count. An output that cannot be read in its format any more does.
pub fn has_corrections(record: &Record, output: Option<&str>, format: Format) -> bool {
    let Some(output) = output.filter(|output| !is_blank(output)) else {
        return record.passages.iter().any(|passage| passage.corrected);
    };
    if format == Format::Po {
        return gettext::has_corrections(&record.passages, output);
    }
    // This text is the machine's even if the record has corrections, which a person has then taken back.
    let machine: Option<String> = record.passages.iter().map(Passage::machine_text).collect();
    machine.is_none_or(|machine| machine != plain(output))
}
