//! Brackets and quotation marks, and which of them belong together.

use std::ops::Range;

use neroli_text::{Bracket, bracket, is_quotation_mark, is_word_character};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Enclosure {
    Brackets,
    Quotes,
}

pub(super) struct Pair {
    pub kind: Enclosure,
    pub opening: Range<usize>,
    pub closing: Range<usize>,
}

impl Pair {
    /// Whether it ends a word of the `text`, and holds its other ending: `File(s)`.
    pub fn holds_ending(&self, text: &str) -> bool {
        const LONGEST_ENDING: usize = 3;
        let held = &text[self.opening.end..self.closing.start];
        text[..self.opening.start].ends_with(is_word_character)
            && held.len() <= LONGEST_ENDING
            && held.chars().all(char::is_alphabetic)
    }
}

/// In the order in which they close. Single quotation marks are left out, as they are also apostrophes.
pub(super) fn find_pairs(text: &str) -> Vec<Pair> {
    let (mut pairs, mut brackets, mut quote) = (Vec::new(), Vec::new(), None);
    for (at, character) in text
        .char_indices()
        .filter(|(_, character)| !character.is_alphanumeric() && *character != ' ')
    {
        let own = at..at + character.len_utf8();
        if is_quotation_mark(character) {
            // After a digit, a straight mark that closes nothing means inches or seconds.
            let is_prime =
                quote.is_none() && text[..at].ends_with(|last: char| last.is_ascii_digit());
            match quote.take() {
                open if "'‘’‚‹›".contains(character) || is_prime => quote = open,
                Some(opening) => pairs.push(Pair {
                    kind: Enclosure::Quotes,
                    opening,
                    closing: own,
                }),
                None if text[..at].ends_with(is_word_character) => {}
                None => quote = Some(own),
            }
        } else if bracket(character) == Some(Bracket::Opening) {
            brackets.push(own);
        } else if bracket(character) == Some(Bracket::Closing)
            && let Some(opening) = brackets.pop()
        {
            pairs.push(Pair {
                kind: Enclosure::Brackets,
                opening,
                closing: own,
            });
        }
    }
    pairs
}

/// How many characters could be such signs. Chinese puts titles in angle brackets, and dialogue may take dashes.
pub(super) fn count_signs(text: &str, kind: Enclosure) -> usize {
    let is_sign = |&(at, character): &(usize, char)| match kind {
        Enclosure::Brackets => bracket(character).is_some(),
        Enclosure::Quotes => {
            // Scripts without case, such as Korean, attach endings to a closing mark.
            let is_inside_word = text[..at].ends_with(is_word_character)
                && text[at + character.len_utf8()..]
                    .starts_with(|next: char| next.is_lowercase() || next.is_uppercase());
            (is_quotation_mark(character) && !(is_inside_word && "'’".contains(character)))
                || "《》〈〉—".contains(character)
        }
    };
    text.char_indices().filter(is_sign).count()
}
