//! Which sentences of a passage a person corrected, and how to put them into a new translation.

use std::ops::Range;

use neroli_formats::{Format, Hints};
use neroli_text::Splitter;

use super::diff::{Change, changes};
use super::record::SetAside;
use super::sentences;
use super::spelling::{Quoting, Wrapping};
use super::words::Words;

/// A sentence that is this many times longer than another does not translate it.
const MOST_LENGTH_RATIO: usize = 3;
/// Short sentences may differ by this many characters more.
const LENGTH_SLACK: usize = 20;
/// In a longer stretch of changed sentences, each is compared only with this many on either side.
const NEIGHBOURS: usize = 8;

/// Divides the passages of one file.
pub(super) struct Sentences {
    source_splitter: Splitter,
    target_splitter: Splitter,
    pub wrapping: Wrapping,
}

/// A person's text for some sentences of a source.
#[derive(Clone, Debug)]
pub(super) struct Span {
    /// Those sentences, unwrapped.
    pub source: Vec<String>,
    /// The index of the first in its passage.
    pub first: usize,
    /// Without the delimiters of a value.
    pub text: String,
    pub quoting: Quoting,
}

/// A passage in the target language, divided.
struct Divided<'a> {
    whole: &'a str,
    quoting: Quoting,
    sentences: Vec<Range<usize>>,
}

impl Sentences {
    pub fn new(format: Format, hints: Hints) -> Self {
        Self {
            source_splitter: Splitter::new(hints.languages.source),
            target_splitter: Splitter::new(hints.languages.target),
            wrapping: Wrapping::of(format),
        }
    }

    /// The sentences of a source that stands `after` a sign, unwrapped.
    pub fn of_source(&self, source: &str, after: Option<char>) -> Vec<String> {
        let divided = self.divide(source, after, &self.source_splitter);
        self.unwrapped(&divided)
    }

    /// The parts of a correction that differ from the machine's text. It is one span where its sentences cannot be told
    /// apart, and none if only its wrapping or its quoting differs.
    pub fn spans(&self, correction: &SetAside) -> Vec<Span> {
        let source = self.of_source(&correction.source, correction.after);
        let text = self.divide(
            &correction.correction,
            correction.after,
            &self.target_splitter,
        );
        let texts = self.unwrapped(&text);
        let machine = correction.machine.as_ref().filter(|_| !correction.approved);
        let machine = machine
            .map(|it| self.unwrapped(&self.divide(it, correction.after, &self.target_splitter)));
        let parts = match machine {
            Some(machine) if machine == texts => Vec::new(),
            Some(machine) if machine.len() == source.len() => changed_parts(&machine, &texts),
            _ => divide_change(
                Change {
                    old: 0..source.len(),
                    new: 0..texts.len(),
                },
                &source,
                &texts,
            ),
        };
        let span = |Change { old, new }| Span {
            first: old.start,
            source: source[old].to_vec(),
            text: text.whole[text.range(new)].to_owned(),
            quoting: text.quoting,
        };
        parts.into_iter().map(span).collect()
    }

    /// Only the sentences of a correction that a person changed, so that a warning can quote those.
    pub fn corrected_part(&self, correction: &SetAside) -> SetAside {
        let mut part = correction.clone();
        if correction.markup || correction.machine.is_none() {
            return part;
        }
        let spans = self.spans(correction);
        let changed: Vec<&str> = spans.iter().map(|span| span.text.as_str()).collect();
        if !changed.is_empty() {
            part.correction = changed.join(" ");
        }
        part
    }

    /// The `machine`'s translation of a source of `count` sentences, with the `spans` in their places. They must be in
    /// order. It is `None` if their places cannot be found, or their spelling does not fit.
    pub fn apply(
        &self,
        spans: &[Span],
        count: usize,
        machine: &str,
        after: Option<char>,
    ) -> Option<String> {
        let machine = self.divide(machine, after, &self.target_splitter);
        if !spans
            .iter()
            .all(|span| span.quoting.carries_over(&span.text, machine.quoting))
        {
            return self.apply_in_own_quotes(spans, count, &machine);
        }
        self.splice(spans, count, &machine)
    }

    /// A person's sentence may need quotation marks that the machine's value does without.
    fn apply_in_own_quotes(
        &self,
        spans: &[Span],
        count: usize,
        machine: &Divided,
    ) -> Option<String> {
        let quoting = spans.first()?.quoting;
        let quote = quoting
            .delimiter
            .filter(|delimiter| matches!(delimiter, '"' | '\''))?;
        let fits = spans.iter().all(|span| span.quoting == quoting)
            && machine.quoting.delimiter.is_none()
            && machine.quoting.carries_over(machine.whole, quoting);
        let text = self.splice(spans, count, machine).filter(|_| fits)?;
        Some(format!("{quote}{text}{quote}"))
    }

    fn splice(&self, spans: &[Span], count: usize, machine: &Divided) -> Option<String> {
        // A line's prefix belongs to the place that it came from.
        let movable = |span: &Span| match self.wrapping {
            Wrapping::Prefixed if span.quoting.after.is_none() => {
                self.wrapping.unwrapped(&span.text)
            }
            _ => span.text.clone(),
        };
        let mut text = String::new();
        let mut done = 0;
        if machine.sentences.len() == count {
            for span in spans {
                let place = machine.range(span.first..span.first + span.source.len());
                text += &machine.whole[done..place.start];
                text += &movable(span);
                done = place.end;
            }
        } else if spans.iter().map(|span| span.source.len()).sum::<usize>() == count {
            let place = machine.range(0..machine.sentences.len());
            text += &machine.whole[..place.start];
            text += &spans.iter().map(movable).collect::<Vec<_>>().join(" ");
            done = place.end;
        } else {
            return None;
        }
        Some(text + &machine.whole[done..])
    }

    fn divide<'a>(&self, whole: &'a str, after: Option<char>, splitter: &Splitter) -> Divided<'a> {
        let (quoting, inside) = Quoting::of(whole, after);
        let sentences = sentences::split(&whole[inside.clone()], splitter, self.wrapping);
        let in_whole =
            |sentence: Range<usize>| inside.start + sentence.start..inside.start + sentence.end;
        Divided {
            whole,
            quoting,
            sentences: sentences.into_iter().map(in_whole).collect(),
        }
    }

    fn unwrapped(&self, divided: &Divided) -> Vec<String> {
        divided
            .sentences
            .iter()
            .map(|sentence| self.wrapping.unwrapped(&divided.whole[sentence.clone()]))
            .collect()
    }
}

impl Divided<'_> {
    /// The bytes of one or more sentences.
    fn range(&self, sentences: Range<usize>) -> Range<usize> {
        self.sentences[sentences.start].start..self.sentences[sentences.end - 1].end
    }
}

/// Which of the `machine`'s sentences became which of the `person`'s. No side of a part is empty.
fn changed_parts(machine: &[String], person: &[String]) -> Vec<Change> {
    let mut parts = changes(
        machine.iter().map(String::as_str),
        person.iter().map(String::as_str),
    );
    // A sentence that was moved is removed in one part and added in another, so all between them must stay together.
    let is_uneven = |part: &Change| part.old.len() != part.new.len();
    if let (Some(first), Some(last)) = (
        parts.iter().position(is_uneven),
        parts.iter().rposition(is_uneven),
    ) {
        let mut joined = Change {
            old: parts[first].old.start..parts[last].old.end,
            new: parts[first].new.start..parts[last].new.end,
        };
        // A sentence that was added or removed goes with its neighbour, which is unchanged.
        if joined.old.is_empty() || joined.new.is_empty() {
            joined = match joined.old.start {
                0 => Change {
                    old: 0..joined.old.end + 1,
                    new: 0..joined.new.end + 1,
                },
                start => Change {
                    old: start - 1..joined.old.end,
                    new: joined.new.start - 1..joined.new.end,
                },
            };
        }
        parts.splice(first..=last, [joined]);
    }
    parts
        .into_iter()
        .flat_map(|part| divide_change(part, machine, person))
        .collect()
}

/// A part for each sentence, if each of the `new` ones plainly stands for the `old` one in its place.
fn divide_change(change: Change, old: &[String], new: &[String]) -> Vec<Change> {
    if change.old.len() != change.new.len()
        || !are_in_step(&old[change.old.clone()], &new[change.new.clone()])
    {
        return vec![change];
    }
    change
        .old
        .zip(change.new)
        .map(|(old, new)| Change {
            old: old..old + 1,
            new: new..new + 1,
        })
        .collect()
}

/// Whether each pair has a likely length, and no sentence is much more like another's partner than like its own.
fn are_in_step(old: &[String], new: &[String]) -> bool {
    let old_words: Vec<Words> = old.iter().map(|sentence| Words::of(sentence)).collect();
    (0..old.len()).all(|index| {
        let [one, other] = [&old[index], &new[index]].map(|sentence| sentence.chars().count());
        let words = Words::of(&new[index]);
        let own_likeness = words.likeness(&old_words[index]);
        let neighbours =
            &old_words[index.saturating_sub(NEIGHBOURS)..old.len().min(index + NEIGHBOURS)];
        let has_moved = neighbours
            .iter()
            .any(|other| words.likeness(other) > own_likeness.max(0.25) + 0.15);
        one.max(other) <= MOST_LENGTH_RATIO * one.min(other) + LENGTH_SLACK && !has_moved
    })
}
