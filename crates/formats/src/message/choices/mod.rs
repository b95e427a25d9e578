//! Messages that choose between texts: ICU's `plural`, `selectordinal` and `select`, Java's `choice`, and
//! Fluent's selectors.
//!
//! The words around a choice are moved into each of its branches, so that the model sees whole sentences:
//! `I have {n, plural, one {a cat} other {cats}}.` becomes `{n, plural, one {I have a cat.} other {I have cats.}}`.

mod branches;
mod fluent;
mod icu;
mod write;

use std::ops::Range;

use neroli_text::Segment;
use neroli_text::placeholders::MessageSyntax;

use self::icu::read_head;
use self::write::Writer;
use super::plurals::{Form, Plurals};
use super::value::Value;

/// Real messages have three or four choices within each other at most.
const MOST_DEPTH: usize = 8;
const MOST_CHOICES: usize = 64;
/// Words move only while the message grows less than this many times. Each sentence counts as a few bytes more.
const MOST_GROWTH: usize = 12;
const BYTES_PER_SENTENCE: usize = 16;

pub(super) enum Step<'a> {
    Syntax(String),
    /// With the name of the argument that it counts, and the form for that.
    Sentence(Segment, Option<(&'a str, Form)>),
}

enum Item<'a> {
    Text(Range<usize>),
    /// A `#`: the number of this argument.
    Count(usize, &'a str),
    Choice(Choice<'a>),
}

struct Choice<'a> {
    /// Such as `{n, plural, offset:1 `.
    head: &'a str,
    name: &'a str,
    kind: &'a str,
    branches: Vec<(&'a str, Vec<Item<'a>>)>,
    /// Only Fluent names the branch that serves when no other does.
    default: Option<&'a str>,
}

pub(super) fn has_choice(text: &str) -> bool {
    count_choices(text) > 0 && icu::parse(text).is_some()
}

/// At least the number of choices, found without parsing them.
pub(crate) fn count_choices(text: &str) -> usize {
    text.match_indices('{')
        .filter(|&(at, _)| read_head(&text[at..]).is_some())
        .count()
}

/// What to write for a value, if it is a well-formed message with a choice.
pub(super) fn spell_out<'a>(
    value: &'a Value,
    plurals: Option<&Plurals>,
    line_end: &str,
) -> Option<Vec<Step<'a>>> {
    let text = value.text.text();
    // Only a file can be in Fluent, and a build without those stays smaller so.
    let items = if cfg!(feature = "documents") && value.syntax == MessageSyntax::Fluent {
        fluent::parse(text)?
    } else {
        (count_choices(text) > 0).then(|| icu::parse(text))??
    };
    let (sentences, bytes) = size(&items);
    let is_small = bytes.saturating_add(sentences.saturating_mul(BYTES_PER_SENTENCE))
        <= MOST_GROWTH * text.len();
    let moves_words = is_small && can_move(text, &items);
    let mut writer = Writer {
        text: &value.text,
        plurals,
        moves_words,
        new_line: format!("{line_end}    "),
        steps: Vec::new(),
    };
    writer.write(&items.iter().collect::<Vec<_>>(), None);
    Some(writer.steps)
}

/// How many sentences and bytes there are once the words have moved.
fn size(items: &[Item]) -> (usize, usize) {
    let (mut sentences, mut bytes) = (1_usize, 0_usize);
    for item in items {
        let add = |sum: (usize, usize), own: (usize, usize)| {
            (sum.0.saturating_add(own.0), sum.1.saturating_add(own.1))
        };
        let (own_sentences, own_bytes) = match item {
            Item::Text(range) => (1, range.len()),
            Item::Count(..) => (1, 1),
            Item::Choice(choice) => choice
                .branches
                .iter()
                .map(|(_, items)| size(items))
                .fold((0, 0), add),
        };
        bytes = bytes
            .saturating_mul(own_sentences)
            .saturating_add(own_bytes.saturating_mul(sentences));
        sentences = sentences.saturating_mul(own_sentences);
    }
    (sentences, bytes)
}

/// Whether the words mean the same inside a branch. A `#` or a `|` would not, nor would a number with an offset.
fn can_move(text: &str, items: &[Item]) -> bool {
    let is_syntax =
        |item: &Item| matches!(item, Item::Text(range) if text[range.clone()].contains(['#', '|']));
    !items.iter().any(is_syntax) && (!text.contains("offset:") || count_choices(text) == 1)
}
