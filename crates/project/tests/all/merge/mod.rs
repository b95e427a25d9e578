//! Merging, with a translator that only changes letters to capitals.

mod documents;
mod gettext;
mod messages;
mod random_edits;
mod records;
mod tables;

use neroli_formats::{Format, Hints};
use neroli_project::merge::{Earlier, Note, Record, Redo, Update, UpdateError, has_corrections};
use neroli_text::{Piece, Segment, TranslatedSegment};

/// An output and its record, from one update to the next.
#[derive(Clone)]
struct Kept {
    format: Format,
    output: Option<String>,
    /// As it is stored.
    record: Option<String>,
    notes: Vec<Note>,
    /// The translator's one change of words, which stands for a glossary.
    replaces: (char, char),
}

/// What an update translated, and what it set aside.
type Work = (Vec<String>, Vec<String>);

fn work(translated: &[&str], set_aside: &[&str]) -> Work {
    let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
    (owned(translated), owned(set_aside))
}

fn hints() -> Hints<'static> {
    Hints::between(Some("en"), Some("pt"))
}

impl Kept {
    fn new(format: Format, source: &str) -> Self {
        let mut kept = Self::unrecorded(format, "");
        kept.update(source);
        kept
    }

    fn unrecorded(format: Format, output: &str) -> Self {
        Self {
            format,
            output: Some(output.to_owned()),
            record: None,
            notes: Vec::new(),
            replaces: ('a', 'a'),
        }
    }

    fn text(&self) -> &str {
        self.output.as_deref().unwrap()
    }

    fn record(&self) -> Record {
        Record::parse(self.record.as_ref().unwrap()).unwrap()
    }

    /// Each with whether it is settled.
    fn set_aside(&self) -> Vec<(String, bool)> {
        self.record()
            .set_aside()
            .map(|one| (one.correction.clone(), one.settled))
            .collect()
    }

    fn has_corrections(&self) -> bool {
        has_corrections(&self.record(), self.output.as_deref(), self.format)
    }

    #[track_caller]
    fn correct(&mut self, old: &str, new: &str) {
        assert!(
            self.text().contains(old),
            "{old:?} is not in {:?}",
            self.text()
        );
        self.output = Some(self.text().replacen(old, new, 1));
    }

    #[track_caller]
    fn update(&mut self, source: &str) -> Work {
        self.try_update(source, Redo::Changed).unwrap()
    }

    fn try_update(&mut self, source: &str, redo: Redo) -> Result<Work, UpdateError> {
        let earlier = Earlier {
            record: self.record.as_ref().map(|_| self.record()),
            output: self.output.clone(),
            redo,
        };
        let update = Update::new(source.to_owned(), self.format, hints(), earlier)?;
        let segments = update.segments();
        let updated = update.finish(
            segments
                .iter()
                .map(|segment| self.shouted(segment))
                .collect(),
        )?;
        self.output = Some(updated.text);
        self.record = Some(updated.record.to_text());
        self.notes = updated.notes;
        let set_aside = updated
            .set_aside
            .into_iter()
            .map(|one| one.correction)
            .collect();
        Ok((
            segments
                .iter()
                .map(|segment| segment.text().to_owned())
                .collect(),
            set_aside,
        ))
    }

    fn shouted(&self, segment: &Segment) -> TranslatedSegment {
        let mut translated = TranslatedSegment::default();
        for piece in segment.untranslated().pieces.iter() {
            let Piece::Copy { original, .. } = piece else {
                translated.pieces.push(piece);
                continue;
            };
            for (offset, character) in segment.text()[original.clone()].char_indices() {
                let start = original.start + offset;
                let replaced = if character == self.replaces.0 {
                    self.replaces.1
                } else {
                    character
                };
                match replaced {
                    'a'..='z' => translated.push_text(&replaced.to_uppercase().to_string()),
                    _ => translated.copy(segment, start..start + character.len_utf8(), &[]),
                }
            }
        }
        translated
    }
}
