//! Updates an office document or a book.
//!
//! An editor rewrites all of such a file, so only its text can be compared with the record. That text becomes a memory,
//! with which the new source is translated. A person's sentence that does not come back is set aside.

mod record;

use std::collections::HashSet;

use neroli::{Memory, Paragraph, TranslatedParagraph};
use neroli_text::{SplitMode, Splitter, Tagged};

pub use self::record::Paragraphs;
use self::record::{RecordedParagraph, fingerprinted};
use super::diff::Change;
use super::document::link_lines;
use super::outcome::{Note, Redo};
use super::record::{SetAside, quote};

/// The paragraphs of the last update, with the text that a person has left for each.
pub struct Revision {
    splitter: Splitter,
    /// Its `written` has also what a person added, with no source.
    paragraphs: Paragraphs,
    pub notes: Vec<Note>,
}

impl Revision {
    /// `language` is that of the translation.
    pub fn new(recorded: Paragraphs, language: Option<&str>) -> Self {
        Self {
            splitter: Splitter::new(language),
            paragraphs: recorded,
            notes: Vec::new(),
        }
    }

    /// Takes the text of the `output` as it is now.
    pub fn take_corrections(&mut self, output: impl Iterator<Item = Paragraph>) {
        let found = Vec::from_iter(output.map(fingerprinted));
        let recorded = std::mem::take(&mut self.paragraphs.written);
        let links = link_lines(
            recorded
                .iter()
                .map(|own| single_spaced(&own.translation().text)),
            found.iter().map(|own| single_spaced(&own.tagged.text)),
        );
        let mut is_missing = vec![true; recorded.len()];
        let mut is_added = vec![true; found.len()];
        let mut revised = Vec::new();
        for Change { old, new } in links {
            is_missing[old.clone()].fill(false);
            is_added[new.clone()].fill(false);
            if old.len() == new.len() {
                let pairs = recorded[old].chunks(1).zip(found[new].chunks(1));
                revised.extend(pairs.map(|(recorded, found)| self.revised(recorded, found)));
            } else {
                revised.push(self.revised(&recorded[old], &found[new]));
            }
        }
        for (added, _) in found.iter().zip(is_added).filter(|own| own.1) {
            revised.push(without_source(added, self.sentences(&added.tagged.text)));
        }
        let mut missing = recorded.iter().zip(is_missing).filter(|own| own.1);
        if let Some((first, _)) = missing.next() {
            self.notes.push(Note::PutBack {
                count: 1 + missing.count(),
                first: quote(&first.translation().text),
            });
        }
        self.paragraphs.written = revised;
    }

    /// One paragraph for the `recorded` ones, whose place the `found` ones have taken.
    fn revised(&self, recorded: &[RecordedParagraph], found: &[Paragraph]) -> RecordedParagraph {
        let found = Paragraph::joined(found);
        let sources = Vec::from_iter(recorded.iter().map(RecordedParagraph::source));
        let source = Paragraph::joined(&sources);
        let paired = source.paired_with(&found);
        if let [only] = recorded
            && single_spaced(&only.translation().text) == single_spaced(&found.tagged.text)
        {
            // A person may have moved a mark, and changed no word.
            return match paired.filter(|texts| texts[0] == source.tagged) {
                Some(texts) => RecordedParagraph::new(
                    texts.each_ref(),
                    source.markup,
                    only.corrections.clone(),
                ),
                None => only.clone(),
            };
        }
        let mut by_machine = HashSet::new();
        for paragraph in recorded {
            let sentences = self.sentences(&paragraph.translation().text).into_iter();
            by_machine.extend(sentences.filter(|own| !paragraph.corrections.contains(own)));
        }
        let mut corrections = self.sentences(&found.tagged.text);
        // To remove or reorder sentences is a correction of all that are left.
        if !corrections.iter().all(|own| by_machine.contains(own)) {
            corrections.retain(|own| !by_machine.contains(own));
        }
        match paired {
            Some(texts) => RecordedParagraph::new(texts.each_ref(), source.markup, corrections),
            None => without_source(&found, corrections),
        }
    }

    fn sentences(&self, text: &str) -> Vec<String> {
        let ranges = self.splitter.split(text, SplitMode::Paragraph).into_iter();
        ranges.map(|range| single_spaced(&text[range])).collect()
    }

    /// Each corrected paragraph's source and translation.
    pub fn corrections(&self) -> impl Iterator<Item = [Tagged; 2]> {
        let all = self
            .paragraphs
            .set_aside
            .iter()
            .chain(&self.paragraphs.written);
        all.filter(|own| own.is_corrected())
            .map(RecordedParagraph::texts)
    }

    /// What gives the unchanged sentences of the source the translations that they have.
    pub fn memory(&self, redo: Redo) -> neroli::Result<Memory> {
        let memory = |paragraphs: &[RecordedParagraph]| {
            let kept = paragraphs
                .iter()
                .filter(|own| own.is_corrected() || redo == Redo::Changed);
            Memory::of_paragraphs(kept.map(|own| (own.texts(), own.is_corrected())))
        };
        Ok(memory(&self.paragraphs.written)?.over(&memory(&self.paragraphs.set_aside)?))
    }

    /// Forgets the corrections in the output. Those that were set aside stay.
    pub fn drop_corrections(&mut self) {
        self.paragraphs.written.clear();
    }

    /// The record of the new translation, and the corrections that this has no place for.
    pub fn finish(mut self, translated: Vec<TranslatedParagraph>) -> (Paragraphs, Vec<SetAside>) {
        let Paragraphs {
            written,
            mut set_aside,
        } = std::mem::take(&mut self.paragraphs);
        let earlier = written.iter().chain(&set_aside);
        let persons: HashSet<String> = earlier.flat_map(|own| own.corrections.clone()).collect();
        let (mut new, mut placed) = (Vec::new(), HashSet::new());
        for TranslatedParagraph {
            source,
            translation,
        } in translated
        {
            let mut corrections = Vec::new();
            if !persons.is_empty() {
                corrections = self.sentences(&translation.text);
                corrections.retain(|own| persons.contains(own));
                placed.extend(corrections.clone());
            }
            let source = fingerprinted(source);
            new.push(RecordedParagraph::new(
                [&source.tagged, &translation],
                source.markup,
                corrections,
            ));
        }
        let is_left_out = |paragraph: &mut RecordedParagraph| {
            paragraph.corrections.retain(|own| !placed.contains(own));
            paragraph.is_corrected()
        };
        set_aside.retain_mut(is_left_out);
        let mut lost = written;
        lost.retain_mut(is_left_out);
        let warnings = lost.iter().map(RecordedParagraph::to_set_aside).collect();
        set_aside.append(&mut lost);
        (
            Paragraphs {
                written: new,
                set_aside,
            },
            warnings,
        )
    }
}

fn without_source(found: &Paragraph, corrections: Vec<String>) -> RecordedParagraph {
    RecordedParagraph::new([&Tagged::default(), &found.tagged], Vec::new(), corrections)
}

fn single_spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
