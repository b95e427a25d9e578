//! A program's messages, whichever kind of file holds them.
//!
//! A file's reader decodes each message into a [`Value`]. Here it becomes one segment, or one for each of its
//! [`choices`], and a list of what to write in its place.

mod accelerator;
mod choices;
mod columns;
mod decode;
mod escapes;
mod ordinals;
mod patterns;
mod plurals;
mod read;
mod tokens;
mod value;
mod write;

use std::collections::HashSet;
use std::ops::Range;

use neroli_text::{ATOM, CompactRange, Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::{Hints, LineEnds};
use crate::inline::spelling;
use crate::plain::{self, Plain, PlainText};
use crate::prose::{line_end, lines};
use crate::reader::{FormatReader, Parsed, count_signs};
use crate::slots::{Content, DocumentWriter, Slot, Spelling, is_changed};

pub(crate) use decode::{copy, unescape};
pub(crate) use escapes::{Escapes, is_yaml_word};
pub(crate) use plurals::{CATEGORIES, Form, Plurals};
pub(crate) use read::Sentence;
pub(crate) use value::Value;

/// The parts of a file that are written anew.
#[derive(Clone, Debug, Default)]
struct MessageWriter {
    /// One for each segment, unless that is plain text.
    sentences: Vec<Option<Sentence>>,
    rewrites: Vec<Rewrite>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Rewrite {
    source: CompactRange,
    first_part: usize,
    /// If not, the source's own bytes stay unless a translation differs from them.
    is_forced: bool,
}

#[derive(Clone, Debug)]
enum Part {
    Literal(Box<str>),
    Segment(usize),
}

/// Gathers the segments of a file, and what is written around them. Rewrites must not overlap.
pub(crate) struct Builder<'a> {
    pub source: &'a str,
    pub plurals: Option<Plurals>,
    pub line_end: &'static str,
    segments: Vec<Segment>,
    writer: MessageWriter,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, target_language: Option<&str>) -> Self {
        let plurals = target_language.and_then(Plurals::of);
        Self {
            source,
            plurals,
            line_end: line_end(source),
            segments: Vec::new(),
            writer: MessageWriter::default(),
        }
    }

    /// Translates a value where it stands, if it has words.
    pub fn in_place(&mut self, value: &Value, form: Option<Form>) {
        if value.text.text().contains(char::is_alphabetic) {
            self.begin(value.source.clone(), false);
            self.message(value, form);
        }
    }

    /// Whether the choices of a value can be followed.
    pub fn can_read(value: &Value) -> bool {
        choices::spell_out(value, None, "").is_some()
    }

    /// Translates text that is no message, and has nothing to escape.
    fn plain(&mut self, segment: Segment) {
        if !segment.text().is_empty() {
            self.begin(segment.extent(), true);
            self.add(segment, None);
        }
    }

    /// What is added from now on takes the place of `source`.
    pub fn rewrite(&mut self, source: Range<usize>) {
        self.begin(source, true);
    }

    pub fn replace(&mut self, source: Range<usize>, text: &str) {
        self.rewrite(source);
        self.literal(text);
    }

    pub fn literal(&mut self, text: &str) {
        if !text.is_empty() {
            self.writer.parts.push(Part::Literal(text.into()));
        }
    }

    /// Adds the translation of `value`, with its delimiters. `form` is the plural form that it is for.
    pub fn message(&mut self, value: &Value, form: Option<Form>) {
        let Some(steps) = choices::spell_out(value, self.plurals.as_ref(), self.line_end) else {
            self.literal(&value.escapes.opening(value.text.text()));
            let (segment, sentence) = Sentence::read(
                self.source,
                value.clone(),
                form.map(|form| ("", form)),
                false,
            );
            self.add(segment, Some(sentence));
            return self.literal(value.escapes.closing());
        };
        let escapes = value.escapes.for_any_text();
        self.literal(&escapes.opening(""));
        let mut written_tags = HashSet::new();
        for (index, step) in steps.into_iter().enumerate() {
            let escapes = if index > 0 && escapes == Escapes::YamlBlock {
                &Escapes::None
            } else {
                &escapes
            };
            match step {
                choices::Step::Syntax(text) => self.literal(&escapes.spell(&text)),
                choices::Step::Sentence(text, count) => {
                    let tags = text.text().match_indices(ATOM);
                    let places =
                        tags.map(|(at, _)| text.origins().range(at..at + ATOM.len_utf8()).start);
                    let repeated_tags = places.filter(|&own| !written_tags.insert(own)).collect();
                    let branch = Value {
                        text,
                        escapes: escapes.clone(),
                        ..value.without_text()
                    };
                    let (segment, sentence) = Sentence::read(self.source, branch, count, true);
                    self.add(
                        segment,
                        Some(Sentence {
                            repeated_tags,
                            number: index,
                            ..sentence
                        }),
                    );
                }
            }
        }
        self.literal(escapes.closing());
        if let Some(rewrite) = self.writer.rewrites.last_mut() {
            rewrite.is_forced |= self.plurals.is_some();
        }
    }

    pub fn finish(self) -> Parsed {
        Parsed::new(self.segments, self.writer)
    }

    fn begin(&mut self, source: Range<usize>, is_forced: bool) {
        self.writer.rewrites.push(Rewrite {
            source: source.into(),
            first_part: self.writer.parts.len(),
            is_forced,
        });
    }

    fn add(&mut self, segment: Segment, sentence: Option<Sentence>) {
        self.writer.parts.push(Part::Segment(self.segments.len()));
        self.writer.sentences.push(sentence);
        self.segments.push(segment);
    }
}

/// What may start a segment, a mark, an atom or an escape inside the messages of a file.
pub(crate) fn count_parts(source: &str) -> usize {
    /// A plural or a select makes several sentences.
    const PARTS_PER_CHOICE: usize = 16;
    count_signs(source, b"%{$~\\<*[|`\t") + PARTS_PER_CHOICE * choices::count_choices(source)
}

/// Plain text in which a line may be a message.
pub(crate) struct TextWithMessages;

impl FormatReader for TextWithMessages {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let rules = hints.plain_text;
        if rules.reads_messages
            && rules.line_ends != LineEnds::Wrapped
            && choices::count_choices(source) > 0
        {
            Ok(among_lines(source, plain::segments(source, rules), hints))
        } else {
            PlainText.read(source, hints)
        }
    }

    fn count_parts(&self, source: &str) -> usize {
        PlainText.count_parts(source)
    }
}

/// The segments of plain `text`, but with each line that has a choice as a message.
fn among_lines(source: &str, text: Vec<Segment>, hints: Hints) -> Parsed {
    let mut builder = Builder::new(source, hints.languages.target);
    for segment in text {
        let Range { start, end } = segment.extent();
        let mut done = start;
        for line in lines(segment.text()).filter(|line| choices::has_choice(line.text)) {
            let place = start + line.start..start + line.range().end;
            builder.plain(spelling(source, done..place.start));
            done = place.end;
            builder.in_place(
                &Value::new(place.clone(), spelling(source, place), Escapes::None),
                None,
            );
        }
        builder.plain(spelling(source, done..end));
    }
    builder.finish()
}

impl Part {
    fn segment(&self) -> Option<usize> {
        match self {
            Self::Literal(_) => None,
            Self::Segment(index) => Some(*index),
        }
    }
}

impl Rewrite {
    /// Where its parts go: the first takes the place of the source, and the others follow it.
    fn places(&self) -> impl Iterator<Item = Range<usize>> {
        let after = self.source.end()..self.source.end();
        std::iter::once(self.source.range()).chain(std::iter::repeat(after))
    }
}

impl MessageWriter {
    fn parts_of(&self, rewrite: usize) -> &[Part] {
        let next = self.rewrites.get(rewrite + 1);
        let end = next.map_or(self.parts.len(), |next| next.first_part);
        &self.parts[self.rewrites[rewrite].first_part..end]
    }
}

impl DocumentWriter for MessageWriter {
    fn slots(
        &self,
        segments: &[Segment],
        translated: &[TranslatedSegment],
        _target_language: Option<&str>,
    ) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (index, rewrite) in self.rewrites.iter().enumerate() {
            let parts = self.parts_of(index);
            let own_segments = || parts.iter().filter_map(Part::segment);
            let lacks_translation = own_segments().any(|own| own >= translated.len());
            if lacks_translation {
                continue;
            }
            let stays = !rewrite.is_forced
                && !own_segments().any(|own| is_changed(&segments[own], &translated[own]));
            if stays {
                for (place, own) in rewrite.places().zip(own_segments()) {
                    slots.push(Slot::new(place, Content::Kept(own)));
                }
            } else if parts.is_empty() {
                slots.push(Slot::literal(rewrite.source.range(), ""));
            } else {
                for (place, part) in rewrite.places().zip(parts) {
                    slots.push(match part {
                        Part::Literal(text) => Slot::literal(place, text.to_string()),
                        Part::Segment(own) => Slot::new(place, Content::Segment(*own)),
                    });
                }
            }
        }
        slots
    }

    fn spell(
        &self,
        index: usize,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        match &self.sentences[index] {
            Some(sentence) => Spelling::Draft(sentence.write(source, segment, translated)),
            None => Spelling::Escaped(&Plain),
        }
    }
}
