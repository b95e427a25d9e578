//! Divides a translation into the units that marks cover: words, signs, and the parts of copies.

use std::ops::Range;

use neroli_text::{is_space, is_unspaced, is_word_character};

use crate::guard::Restored;
use crate::translation::{Attention, Translation};

/// Attention says little about punctuation, which should not decide between stretches.
const PUNCTUATION_WEIGHT: f32 = 0.3;
/// Marks can take their places at this many points inside one copied span, which keeps the time linear.
const MOST_CUTS: usize = 64;

pub(super) struct Markable<'a> {
    pub text: Range<usize>,
    pub origin: Origin<'a>,
    pub weight: f32,
}

pub(super) enum Origin<'a> {
    /// It stands for just this part of the source, as a copy does.
    Exact(Range<usize>),
    /// A word of the glossary's term for this.
    Term(&'a Range<usize>),
    Attended(Attention<'a>),
}

impl Markable<'_> {
    pub fn exact(text: Range<usize>, source: Range<usize>) -> Self {
        Self {
            text,
            origin: Origin::Exact(source),
            weight: 1.0,
        }
    }

    /// How much of it comes from this part of the `source`, from 0 to 1.
    pub fn share(&self, source: &Range<usize>) -> f32 {
        let inside = |own: &Range<usize>| {
            let (start, end) = (own.start.max(source.start), own.end.min(source.end));
            end.saturating_sub(start) as f32 / own.len() as f32
        };
        match &self.origin {
            Origin::Exact(own) => inside(own),
            Origin::Term(own) => inside(own),
            Origin::Attended(attention) => attention.share(source) / attention.total().max(0.25),
        }
    }

    /// Whether it stands for just a part of the source that has the byte `at`.
    pub fn is_exactly_from(&self, at: usize) -> bool {
        matches!(&self.origin, Origin::Exact(own) if own.contains(&at))
    }
}

/// In order. A copy is divided at the `cuts`, which are sorted offsets in the source.
pub(super) fn find_units<'a>(restored: &'a Restored, cuts: &[usize]) -> Vec<Markable<'a>> {
    let mut units = Vec::new();
    let mut start = 0;
    for (copy, origin) in &restored.copies {
        add_new_text(restored, start..copy.start, &mut units);
        add_copy(copy.start, origin, cuts, &mut units);
        start = copy.end;
    }
    add_new_text(restored, start..restored.translation.text.len(), &mut units);
    units
}

fn add_new_text<'a>(restored: &'a Restored, mut part: Range<usize>, units: &mut Vec<Markable<'a>>) {
    let translation = &restored.translation;
    while let Some(first) = translation.text[part.clone()].chars().next() {
        let text = part.start..end_of_unit(translation, &part, first);
        part.start = text.end;
        if is_space(first) {
            continue;
        }
        // The model attends to anything while it is made to write a term.
        let mut terms = restored.terms.iter();
        let origin = match terms.find(|(place, _)| place.contains(&text.start)) {
            Some((_, own)) => Origin::Term(own),
            None => Origin::Attended(translation.attention(&text)),
        };
        let weight = if first.is_alphanumeric() {
            1.0
        } else {
            PUNCTUATION_WEIGHT
        };
        units.push(Markable {
            text,
            origin,
            weight,
        });
    }
}

/// Where the unit ends that starts `part` with `first`. In a script without spaces, a token serves as a word.
fn end_of_unit(translation: &Translation, part: &Range<usize>, first: char) -> usize {
    let text = &translation.text[..part.end];
    let mut end = part.start + first.len_utf8();
    while let Some(next) = text[end..].chars().next() {
        let joins_words = matches!(next, '\'' | '’' | '-')
            && text[end + next.len_utf8()..].starts_with(char::is_alphabetic);
        let is_in_word = is_word_character(first) && (is_word_character(next) || joins_words);
        let is_in_token = is_unspaced(first)
            && is_unspaced(next)
            && translation.boundaries.binary_search(&end).is_err();
        if !is_in_word && !is_in_token {
            break;
        }
        end += next.len_utf8();
    }
    end
}

fn add_copy(mut start: usize, origin: &Range<usize>, cuts: &[usize], units: &mut Vec<Markable>) {
    let later = &cuts[cuts.partition_point(|&cut| cut <= origin.start)..];
    let inside = later.iter().take_while(|&&cut| cut < origin.end);
    let mut from = origin.start;
    for &cut in inside.take(MOST_CUTS).chain([&origin.end]) {
        let end = start + cut - from;
        units.push(Markable::exact(start..end, from..cut));
        start = end;
        from = cut;
    }
}
