//! Divides a translated word where a mark divides its source, so that the mark keeps its characters: the ending of an
//! ordinal, an index, an initial or a drop cap.

use std::ops::Range;

use neroli_text::{ATOM, Edge, Segment, is_combining, is_word_character, words};

use super::markable::{Markable, Origin};

/// A word with less of its attention on a source word is not its translation.
const LEAST_SHARE: f32 = 0.2;
/// In letters. A mark on more of a word stays on all of its translation.
const LONGEST_ENDING: usize = 2;
/// The most bytes of spaces and signs before a sentence with a drop cap, which keeps the time linear.
const LATEST_DROP_CAP: usize = 256;

/// The first letter of a paragraph, in a mark of its own. Its offsets count in the sentence.
pub(super) struct DropCap {
    letter: Range<usize>,
    /// Whether the mark also holds the signs before the letter.
    holds_signs: bool,
}

impl DropCap {
    /// That of a `sentence` with these `edges` inside it.
    pub fn find(segment: &Segment, sentence: &Range<usize>, edges: &[Edge]) -> Option<Self> {
        if sentence.start > LATEST_DROP_CAP {
            return None;
        }
        let text = segment.text();
        let letter = first_letter(&text[..sentence.end])?;
        if letter.start < sentence.start || !text[letter.start..].starts_with(char::is_uppercase) {
            return None;
        }
        // A word of one letter may be marked for stress.
        if !text[letter.end..].starts_with(char::is_alphabetic) && !segment.has_initial() {
            return None;
        }
        let start = edges.iter().find_map(|&edge| {
            let (Edge::Open(index) | Edge::Close(index)) = edge;
            let mark = &segment.marks()[index].text;
            (mark.end == letter.end && !mark.is_empty()).then_some(mark.start)
        })?;
        Some(Self {
            holds_signs: start < letter.start,
            letter: letter.start - sentence.start..letter.end - sentence.start,
        })
    }

    /// Where it ends in the sentence.
    pub fn end(&self) -> usize {
        self.letter.end
    }

    /// Makes a unit of the `target`'s first letter, whichever word that comes from.
    pub fn set_apart(&self, target: &str, units: &mut Vec<Markable>) {
        let Some(letter) = first_letter(target) else {
            return;
        };
        let index = units.partition_point(|unit| unit.text.end <= letter.start);
        let Some(word) = units.get_mut(index) else {
            return;
        };
        let mut own = Markable::exact(word.text.start..letter.end, self.letter.clone());
        word.text.start = letter.end.min(word.text.end);
        let end = index + usize::from(word.text.is_empty());
        let mut start = index;
        if self.holds_signs {
            own = Markable::exact(0..letter.end, 0..self.letter.end);
            start = 0;
        }
        units.splice(start..end, [own]);
    }
}

/// With its accents. There is none if an atom comes first.
fn first_letter(text: &str) -> Option<Range<usize>> {
    let start = text.find(|own: char| own.is_alphanumeric() || own == ATOM)?;
    let rest = text[start..].strip_prefix(char::is_alphanumeric)?;
    Some(start..text.len() - rest.trim_start_matches(is_combining).len())
}

/// Divides the `units` of the `target` whose words in the `source` have one of the sorted `cuts` inside.
pub(super) fn divide_words(source: &str, target: &str, cuts: &[usize], units: &mut Vec<Markable>) {
    for word in words(source) {
        let first = cuts.partition_point(|&cut| cut <= word.start);
        let inside = &cuts[first..cuts.partition_point(|&cut| cut < word.end)];
        let Some(&cut) = inside.first() else {
            continue;
        };
        // A copy has been divided already.
        if units.iter().any(|unit| unit.is_exactly_from(cut)) {
            continue;
        }
        let Some(index) = counterpart(source, &word, target, units) else {
            continue;
        };
        let place = units[index].text.clone();
        let offsets = Vec::from_iter(inside.iter().map(|cut| cut - word.start));
        let Some(ends) = ends_of_parts(&source[word.clone()], &offsets, &target[place.clone()])
        else {
            continue;
        };
        let mut parts = Vec::new();
        let (mut start, mut from) = (place.start, word.start);
        for (end, &cut) in ends.into_iter().zip(inside) {
            parts.push(Markable::exact(start..place.start + end, from..cut));
            start = place.start + end;
            from = cut;
        }
        parts.push(Markable::exact(start..place.end, from..word.end));
        units.splice(index..=index, parts);
    }
}

/// The unit that translates a `word` of the `source`. One that has the same number, or the same letters, goes first.
fn counterpart(
    source: &str,
    word: &Range<usize>,
    target: &str,
    units: &[Markable],
) -> Option<usize> {
    let own = &source[word.clone()];
    let mut best = None;
    let mut most = LEAST_SHARE;
    for (index, unit) in units.iter().enumerate() {
        let text = &target[unit.text.clone()];
        if matches!(unit.origin, Origin::Exact(_)) || !text.starts_with(is_word_character) {
            continue;
        }
        let has_same_number = !number(own).is_empty() && number(own) == number(text);
        let is_alike = has_same_number || text.eq_ignore_ascii_case(own);
        let merit = unit.share(word) + f32::from(is_alike);
        if merit > most {
            best = Some(index);
            most = merit;
        }
    }
    best
}

/// The digits that start a word.
fn number(word: &str) -> &str {
    &word[..word.bytes().take_while(u8::is_ascii_digit).count()]
}

/// For each of the `cuts` in a `word`, the offset in its `translation`, if they have one there.
fn ends_of_parts(word: &str, cuts: &[usize], translation: &str) -> Option<Vec<usize>> {
    if translation.eq_ignore_ascii_case(word) {
        return Some(cuts.to_vec());
    }
    let &[cut] = cuts else {
        return None;
    };
    let (head, tail) = word.split_at(cut);
    let end = if number(word) == head {
        // An ordinal's ending is the target's own, and may be nothing.
        match number(translation).len() {
            0 => translation.len(),
            digits => digits,
        }
    } else if number(tail) == tail {
        translation.strip_suffix(tail)?.len()
    } else if first_letter(word)?.end == cut {
        first_letter(translation)?.end
    } else if let count @ 1..=LONGEST_ENDING = tail.chars().count() {
        // As many letters end the translation, as in Sr<sup>a</sup> and Mr<sup>s</sup>.
        let letters = translation.char_indices().skip(1);
        let starts = Vec::from_iter(letters.filter(|&(_, own)| !is_combining(own)));
        starts.get(starts.len().checked_sub(count)?)?.0
    } else {
        return None;
    };
    Some(vec![end])
}
