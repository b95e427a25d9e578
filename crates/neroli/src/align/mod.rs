//! Pairs the sentences of a document with those of its translation, to make a memory of them.
//!
//! The model translates the source, and its sentences are compared with the person's by their letters.
//!
//! - `prose`: the sentences of one file
//! - `likeness`: how alike two texts are; `anchors`: pairs that are sure; `path`: all pairs, between those
//! - `paragraph`: which mark or atom of a translation is which of its source

mod anchors;
mod likeness;
mod paragraph;
mod path;
mod prose;

use std::ops::Range;

use neroli_formats::bilingual::{BilingualFormat, BilingualWriter};
use neroli_text::{ATOM, Tagged, words};

pub use self::paragraph::{Paragraph, TranslatedParagraph};
pub use self::path::{Counterparts, find_counterparts};
pub use self::prose::Prose;
use crate::{Options, Place, Result, Route, Service};

/// A text of more words than this that is the same in both files was not translated.
const MOST_WORDS_OF_NAME: usize = 4;

/// The sentences that a document and its translation have in common.
///
/// The translation must be one of this version of the document. A changed number is noticed, but a changed word is not.
pub struct AlignedFiles {
    /// What was left out or needs a look, in the order of the documents.
    pub remarks: Vec<Remark>,
    /// How many of the source's sentences have a translation.
    pub paired: usize,
    /// How many sentences the source has.
    pub sentences: usize,
    /// Each with whether it needs a look.
    entries: Vec<([Tagged; 2], bool)>,
    languages: [Option<String>; 2],
}

/// A sentence that was left out, or that needs a look.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// What is the matter.
    pub kind: RemarkKind,
    /// Where it stands. That is in the translation for [`RemarkKind::NoSource`], and else in the source.
    pub place: Place,
    /// Its text, with U+FFFC for what its format copies.
    pub text: String,
}

/// What is the matter with a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RemarkKind {
    /// The translation has nothing like it.
    NoTranslation,
    /// The source has nothing like it.
    NoSource,
    /// The translation has it in the source's words.
    NotTranslated,
    /// The translation has other numbers, as one of an older version would.
    OtherNumbers,
    /// The translation has other placeholders, fields or code.
    OtherAtoms,
    /// It is in the memory, but its translation is little like the model's.
    Unsure,
}

impl RemarkKind {
    /// In a few words of English.
    pub fn describe(self) -> &'static str {
        match self {
            Self::NoTranslation => "left out, as no translation was found",
            Self::NoSource => "left out, as no source was found",
            Self::NotTranslated => "left out, as it is not translated",
            Self::OtherNumbers => "left out, as its translation has other numbers",
            Self::OtherAtoms => "left out, as its translation has other placeholders or code",
            Self::Unsure => "paired, but little alike, so check it",
        }
    }
}

impl AlignedFiles {
    /// Blocks while the `source` is translated.
    pub fn new(
        service: &Service,
        route: &Route,
        source: &Prose,
        translation: &Prose,
    ) -> Result<Self> {
        let texts = source.texts().map(|text| text.replace(ATOM, " "));
        let mut by_machine = Vec::new();
        for response in service.translate_each(route, texts, &Options::new().text_only(true)) {
            by_machine.push(response?.target.text);
        }
        let groups = find_counterparts(
            &Vec::from_iter(by_machine.iter().map(String::as_str)),
            &Vec::from_iter(translation.texts()),
        );
        let mut aligned = Self {
            remarks: Vec::new(),
            paired: 0,
            sentences: by_machine.len(),
            entries: Vec::new(),
            languages: route.languages().map(|code| code.map(str::to_owned)),
        };
        let are_in_one_line = |one: &Counterparts, next: &Counterparts| {
            source.are_in_one_line(one.source.start..next.source.end)
        };
        for line in groups.chunk_by(are_in_one_line) {
            let left_out = line
                .iter()
                .filter(|group| !aligned.add(group, source, translation, &by_machine))
                .count();
            // A memory finds several sentences together only as a whole line.
            if let [first, .., last] = line
                && left_out == 0
                && line.iter().any(|group| group.source.len() > 1)
            {
                let whole = [
                    source.part(first.source.start..last.source.end),
                    translation.part(first.target.start..last.target.end),
                ];
                aligned
                    .entries
                    .extend(whole[0].paired_with(&whole[1]).map(|texts| (texts, false)));
            }
        }
        Ok(aligned)
    }

    /// Returns whether it became an entry.
    fn add(
        &mut self,
        group: &Counterparts,
        source: &Prose,
        translation: &Prose,
        by_machine: &[String],
    ) -> bool {
        let mut remark = |kind, prose: &Prose, sentences: Range<usize>| {
            let (place, text) = (
                prose.place(sentences.start),
                prose.part(sentences).tagged.text,
            );
            self.remarks.push(Remark { kind, place, text });
        };
        if group.source.is_empty() {
            remark(RemarkKind::NoSource, translation, group.target.clone());
            return false;
        }
        match entry(group, source, translation, by_machine) {
            Ok(texts) => {
                if group.is_unsure {
                    remark(RemarkKind::Unsure, source, group.source.clone());
                }
                self.entries.push((texts, group.is_unsure));
                self.paired += group.source.len();
                true
            }
            Err(kind) => {
                remark(kind, source, group.source.clone());
                false
            }
        }
    }

    /// The text of a memory's file. `name` is the source document's.
    pub fn write(&self, format: BilingualFormat, name: &str) -> String {
        let mut writer = BilingualWriter::new(format, false);
        for (texts, is_unsure) in &self.entries {
            let note = if *is_unsure {
                RemarkKind::Unsure.describe()
            } else {
                ""
            };
            writer.add(
                name,
                self.languages.each_ref().map(Option::as_deref),
                texts.each_ref(),
                note,
            );
        }
        writer.finish()
    }
}

fn entry(
    group: &Counterparts,
    source: &Prose,
    translation: &Prose,
    by_machine: &[String],
) -> Result<[Tagged; 2], RemarkKind> {
    if group.target.is_empty() {
        return Err(RemarkKind::NoTranslation);
    }
    let parts = [
        source.part(group.source.clone()),
        translation.part(group.target.clone()),
    ];
    let [own, theirs] = parts.each_ref().map(|part| part.tagged.text.as_str());
    let machine = by_machine[group.source.clone()].join(" ");
    if own == theirs && own != machine && words(own).count() > MOST_WORDS_OF_NAME {
        return Err(RemarkKind::NotTranslated);
    }
    if digit_runs(theirs) != digit_runs(own) && digit_runs(theirs) != digit_runs(&machine) {
        return Err(RemarkKind::OtherNumbers);
    }
    parts[0]
        .paired_with(&parts[1])
        .ok_or(RemarkKind::OtherAtoms)
}

/// Its numbers without the signs that group their digits, sorted.
fn digit_runs(text: &str) -> Vec<String> {
    let is_in_number = |own: char| own.is_numeric() || ".,'’\u{A0}\u{202F}".contains(own);
    let numbers = text.split(|own| !is_in_number(own));
    let mut runs =
        Vec::from_iter(numbers.map(|number| number.replace(|own: char| !own.is_ascii_digit(), "")));
    runs.retain(|run| !run.is_empty());
    runs.sort_unstable();
    runs
}
