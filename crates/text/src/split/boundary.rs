//! Decides which punctuation ends a sentence.
//!
//! Every rule looks only a word or so to either side of the mark, which keeps splitting linear.

use super::languages::{AFTER_ORDINAL, BEFORE_ORDINAL, LETTER_NAMES, SHORT_VERBS};
use super::lexicon::{Lexicon, Role};
use crate::characters::{
    is_combining, is_direction_mark, is_hangul_syllable, is_name_character, is_unspaced,
};
use crate::placeholders::{TemplateRole, TemplateTag};
use crate::punctuation::{
    is_closer, is_opener, is_script_stop, is_space, is_terminator, is_two_way,
};

/// How many bytes a rule may look at on either side of a mark.
const REACH: usize = 96;

/// The length in bytes of the first sentence of `text`, which is trimmed and not empty.
pub(super) fn first_sentence_length(lexicon: &Lexicon, text: &str) -> usize {
    let mut position = 0;
    let mut in_quotes = false;
    let mut previous = ' ';
    while let Some(character) = text[position..].chars().next() {
        if is_terminator(character) || is_borrowed_terminator(previous, character) {
            let stop = Stop::at(text, position, in_quotes);
            position = text.len() - stop.after.len();
            if stop.after.is_empty() || stop.ends_sentence(lexicon) {
                return position;
            }
            in_quotes ^= stop.closers.contains('"');
        } else if character == ':' && introduces_speech(text, position) {
            return position + 1;
        } else {
            position += character.len_utf8();
            in_quotes ^= character == '"';
        }
        previous = character;
    }
    text.len()
}

/// The Greek question mark, and the Armenian and Hindi full stops, as they are usually typed.
fn is_borrowed_terminator(previous: char, mark: char) -> bool {
    matches!((previous, mark), ('Ά'..='ώ' | 'ἀ'..='ῼ', ';') | ('Ա'..='և', ':') | ('ँ'..='ॣ', '|'))
}

/// Whether the colon at `position` leads from a clause into a quoted sentence, as in `Ela disse: «Não sei.»`
///
/// Only guillemets count: other quotation marks after a colon as often hold a title, a label or a value in code.
fn introduces_speech(text: &str, position: usize) -> bool {
    let quoted = text[position + 1..]
        .strip_prefix(is_space)
        .and_then(|rest| rest.strip_prefix('«'));
    quoted
        .map(|rest| within_reach(rest).trim_start_matches(is_space))
        .is_some_and(|speech| {
            let inside = speech.split('»').next().unwrap_or(speech);
            let is_sentence =
                inside.contains(is_terminator) || inside.split_whitespace().count() >= 5;
            position > 0 && is_sentence && speech.starts_with(char::is_uppercase)
        })
}

/// A run of terminators, with the text of its sentence before it and all the text after it.
struct Stop<'a> {
    before: &'a str,
    marks: &'a str,
    /// The quotation marks, brackets and footnotes that stay with the sentence.
    closers: &'a str,
    after: &'a str,
}

impl<'a> Stop<'a> {
    fn at(text: &'a str, position: usize, in_quotes: bool) -> Self {
        let (before, rest) = text.split_at(position);
        let mut after = rest[rest.ceil_char_boundary(1)..].trim_start_matches(is_terminator);
        // An ellipsis may be spaced: ". . ."
        while let Some(next) = after
            .strip_prefix(" .")
            .filter(|next| !next.starts_with(char::is_alphanumeric))
        {
            after = next.trim_start_matches(is_terminator);
        }
        let (marks, rest) = rest.split_at(rest.len() - after.len());
        // Where no space follows a sentence, a two-way mark may as well open the next.
        let is_tight = marks.ends_with(|c| is_script_stop(c) && is_unspaced(c));
        let closes = |c| {
            is_closer(c)
                || is_direction_mark(c)
                || if is_tight {
                    c == '"' && in_quotes
                } else {
                    is_two_way(c)
                }
        };
        while let Some(next) = after
            .strip_prefix(closes)
            .or_else(|| skip_footnote(after))
            .or_else(|| skip_end_tag(after))
            .or_else(|| skip_spaced_closer(after))
            .or_else(|| skip_emoticon(after))
        {
            after = next;
        }
        Self {
            before,
            marks,
            closers: &rest[..rest.len() - after.len()],
            after,
        }
    }

    fn ends_sentence(&self, lexicon: &Lexicon) -> bool {
        let next = self.after.trim_start_matches(is_space);
        let is_spaced = next.len() < self.after.len();
        // A mark with no words before it, or a comma after it, belongs to the sentence that goes on.
        if self.before.len() < 8 && !self.before.contains(char::is_alphanumeric)
            || next.starts_with([',', ';', ':', '，', '、', '،'])
            || (!self.closers.is_empty() && reports_speech(next))
        {
            return false;
        }
        if self.marks.contains(is_script_stop) || starts_with_control_tag(self.after) {
            return true;
        }
        if !is_spaced {
            return self.ends_without_space(lexicon);
        }
        // "[...]" and "(!)" are remarks inside a sentence.
        if self.before.ends_with(['(', '[']) {
            return false;
        }

        let next = within_reach(next).trim_start_matches(|c: char| !c.is_alphanumeric());
        if ["http://", "https://"]
            .iter()
            .any(|scheme| next.starts_with(scheme))
        {
            return lexicon
                .abbreviation(last_word(self.before), false)
                .is_none();
        }
        if self.marks == "." && self.closers.is_empty() {
            return self.dot_ends_sentence(lexicon, next);
        }
        if next.starts_with(char::is_lowercase) {
            return self.closers.is_empty()
                && !self.is_ellipsis()
                && self.is_written_without_capitals(next);
        }
        if self.is_ellipsis() {
            return next.starts_with(char::is_alphabetic);
        }
        // "(in the U.S.) Army" goes on.
        let word = last_word(self.before);
        if self.marks == "." && self.closers == ")" && is_dotted_acronym(word) {
            return starts_sentence(lexicon, next);
        }
        true
    }

    fn is_ellipsis(&self) -> bool {
        self.marks != "." && self.marks.chars().all(|c| matches!(c, '.' | '…' | ' '))
    }

    /// Judges a single dot with a space after it. `next` starts at the next letter or digit.
    fn dot_ends_sentence(&self, lexicon: &Lexicon, next: &str) -> bool {
        let word = last_word(self.before);
        let earlier = &self.before[..self.before.len() - word.len()];
        let next_word = first_word(next);
        let among_capitals =
            next_word.chars().nth(1).is_some() && next_word.chars().all(char::is_uppercase);
        let is_lower = next.starts_with(char::is_lowercase);
        let is_number = next.starts_with(char::is_numeric);

        match lexicon.abbreviation(word, among_capitals) {
            Some(Role::Leading) => return false,
            Some(Role::Trailing) => return starts_sentence(lexicon, next),
            Some(Role::Numeric) if is_number || is_lower => return false,
            _ => {}
        }
        if is_list_label(word) && (is_bullet(earlier) || (word == "1" && earlier.ends_with(": "))) {
            return false;
        }
        let is_initial = is_single_letter(word) && !earlier.ends_with(['\'', '’', '°', '/', '&']);
        if is_initial || is_dotted_acronym(word) || is_ordinal(lexicon, earlier, word, next_word) {
            return starts_sentence(lexicon, next);
        }
        // German compounds end in an abbreviated "Straße".
        if is_number && word.ends_with("str") {
            return false;
        }
        !is_lower || self.is_written_without_capitals(next)
    }

    /// Before lower case a mark is no end, as it may follow an unlisted abbreviation, unless the writer evidently does
    /// not start sentences with capitals.
    fn is_written_without_capitals(&self, next: &str) -> bool {
        let first = within_reach(self.before)
            .split(is_space)
            .next()
            .unwrap_or_default();
        let starts_lower =
            first.starts_with(char::is_lowercase) && !first.contains(char::is_uppercase);
        let word = last_word(self.before);
        let may_be_abbreviated = self.marks == "." && word.chars().count() < 4;
        let is_one_word = first.len() == self.before.len();
        (starts_lower && !may_be_abbreviated && !is_one_word)
            || (first_word(next) == "i" && next.starts_with("i'"))
    }

    /// Judges a mark that is followed directly by more text.
    fn ends_without_space(&self, lexicon: &Lexicon) -> bool {
        let follows_unspaced = self.before.ends_with(is_unspaced);
        if self.marks.contains('．') {
            return follows_unspaced
                || (self.before.ends_with(char::is_alphabetic)
                    && self.after.starts_with(is_unspaced));
        }
        if follows_unspaced {
            return self.marks.contains(['?', '!']) && self.after.starts_with(is_unspaced);
        }

        // Both sides must be plain words, standing free: anything more looks like code, a file name or an address.
        let word = last_word(self.before);
        let earlier = &self.before[..self.before.len() - word.len()];
        let next = within_reach(self.after);
        let next_word = first_word(next);
        let later = &next[next_word.len()..];
        let is_plain = |word: &str| {
            word.chars()
                .skip(1)
                .all(|c| c.is_lowercase() || is_combining(c))
        };
        let stands_free = (earlier.is_empty() || earlier.ends_with(is_space))
            && (later.starts_with(|c| is_space(c) || matches!(c, ',' | '\'' | '’'))
                || later
                    .strip_prefix(is_terminator)
                    .is_some_and(|rest| rest.chars().next().is_none_or(is_space)));
        if !(self.closers.is_empty() && stands_free && is_plain(word) && is_plain(next_word)) {
            return false;
        }
        if word.chars().nth(1).is_none() || !next_word.starts_with(char::is_uppercase) {
            return false;
        }
        if self.marks.chars().all(|c| matches!(c, '?' | '!')) {
            return true;
        }
        // Only the word itself tells "left.The" from "client.Connect".
        self.marks == "."
            && !matches!(
                lexicon.abbreviation(word, false),
                Some(Role::Leading | Role::Trailing)
            )
            && starts_sentence(lexicon, next)
    }
}

/// Skips a footnote such as "[12]".
fn skip_footnote(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?;
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(']').filter(|_| rest.len() < inside.len())
}

/// Skips an end tag such as "[/b]" or "</b>".
fn skip_end_tag(text: &str) -> Option<&str> {
    let name = text
        .strip_prefix("[/")
        .or_else(|| text.strip_prefix("</"))?;
    name.trim_start_matches(|c: char| c.is_ascii_alphanumeric())
        .strip_prefix([']', '>'])
}

fn starts_with_control_tag(text: &str) -> bool {
    TemplateTag::read(within_reach(text)).is_some_and(|tag| tag.role == TemplateRole::Control)
}

/// Skips an emoticon, which comments on the sentence before it.
fn skip_emoticon(text: &str) -> Option<&str> {
    let mouth = text.strip_prefix(' ')?.strip_prefix([':', ';'])?;
    let rest = mouth
        .strip_prefix('-')
        .unwrap_or(mouth)
        .strip_prefix([')', '(', 'D', 'P'])?;
    rest.chars().next().is_none_or(is_space).then_some(rest)
}

/// Skips a closing mark that is set off by a space, as in French.
fn skip_spaced_closer(text: &str) -> Option<&str> {
    let rest = text
        .strip_prefix(is_space)?
        .strip_prefix(['»', '›', '”', ')'])?;
    (!rest.starts_with(|c| char::is_alphanumeric(c) || is_opener(c))).then_some(rest)
}

/// Whether `text` starts with a Japanese or Korean particle that ties a quotation into a longer sentence.
fn reports_speech(text: &str) -> bool {
    [
        "と", "って", "を", "が", "の", "は", "に", "的", "라고", "라며", "하고 ", "고 ",
    ]
    .iter()
    .any(|particle| text.starts_with(particle))
}

fn within_reach(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH)]
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic() && !is_combining(c))
        .next()
        .unwrap_or_default()
}

/// The letters, digits and inner dots that `text` ends with.
fn last_word(text: &str) -> &str {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(REACH))..];
    let is_part = |c: char| c == '.' || (c != '_' && is_name_character(c));
    let word = &text[text.trim_end_matches(is_part).len()..];
    word.rsplit("..")
        .next()
        .unwrap_or(word)
        .trim_start_matches('.')
}

/// Whether `text` starts with a word that has a capital for no other reason than that it starts a sentence.
pub(super) fn starts_sentence(lexicon: &Lexicon, text: &str) -> bool {
    let word = first_word(text);
    let is_initial = is_single_letter(word) && text[word.len()..].starts_with(['.', '-', '&']);
    !is_initial && lexicon.has(word, Role::Starter)
}

/// One letter, or its name in Devanagari. But a Korean syllable may be a whole word, and some Indian ones are.
fn is_single_letter(word: &str) -> bool {
    if !word.is_ascii() {
        let is_among = |list: &str| list.split(' ').any(|listed| listed == word);
        if is_among(SHORT_VERBS) || is_among(LETTER_NAMES) {
            return is_among(LETTER_NAMES);
        }
    }
    let mut letters = word.chars().filter(|&c| !is_combining(c));
    letters
        .next()
        .is_some_and(|c| c.is_alphabetic() && !is_hangul_syllable(c))
        && letters.next().is_none()
}

/// "U.S", "p.m" or "Ph.D", but not "example.com".
fn is_dotted_acronym(word: &str) -> bool {
    word.contains('.')
        && word.split('.').all(|part| {
            (1..=2).contains(&part.chars().count()) && part.chars().all(char::is_alphabetic)
        })
}

/// "1", "2.3", "b" or "IV".
fn is_list_label(word: &str) -> bool {
    let is_number =
        |part: &str| (1..=3).contains(&part.chars().count()) && part.chars().all(char::is_numeric);
    word.split('.').all(is_number) || is_single_letter(word) || is_roman_numeral(word)
}

/// Whether `text` is no more than what may stand before the label of a list item.
fn is_bullet(text: &str) -> bool {
    text.len() < 8 && !text.contains(char::is_alphanumeric)
}

fn is_roman_numeral(word: &str) -> bool {
    !word.is_empty()
        && (word.chars().all(|c| "IVX".contains(c)) || word.chars().all(|c| "ivx".contains(c)))
}

fn is_ordinal(lexicon: &Lexicon, earlier: &str, word: &str, next_word: &str) -> bool {
    let is_number = |part: &str| {
        (1..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    if lexicon.has_ordinal_dots {
        return word.split('.').all(is_number) || is_roman_numeral(word);
    }
    let previous_word = earlier.strip_suffix(is_space).map_or("", last_word);
    is_number(word)
        && (BEFORE_ORDINAL
            .split(' ')
            .any(|cue| cue.eq_ignore_ascii_case(previous_word))
            || AFTER_ORDINAL.split(' ').any(|cue| cue == next_word))
}
