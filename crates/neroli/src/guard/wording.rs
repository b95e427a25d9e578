//! Catches translations that loop, that say far more than a word or two can, or that say nothing.

use std::ops::Range;

use neroli_text::{is_unspaced, is_word_character, reading_length, words};

use super::rewrite::Edit;
use crate::RepairKind;
use crate::translation::Translation;

/// Text of at most this many words gives a model too little to go on.
const SHORT: usize = 3;
/// Any sentence may say a phrase this many times in a row.
const NATURAL_REPEATS: usize = 2;
/// The longest phrase, in words or tokens, whose repetition is looked for.
const LONGEST_PERIOD: usize = 12;
/// What a translation may spend on prepositions and the like, as in "tipos de letra" for "fonts".
const SPARE_LETTERS: usize = 4;
/// A source with fewer letters may well be one word in another language.
const SHORTEST_MEASURED: usize = 30;

/// A word or a token: its bytes, and its letters in lower case.
type Repeatable = (Range<usize>, String);

fn word_items(text: &str) -> Vec<Repeatable> {
    words(text)
        .map(|word| (word.clone(), text[word].to_lowercase()))
        .collect()
}

/// The most times in a row that any phrase occurs, and the bytes of each occurrence past the first `allowed`.
fn repetitions(items: &[Repeatable], allowed: usize) -> (usize, Vec<Range<usize>>) {
    let (mut most, mut excess) = (1, Vec::new());
    for period in 1..=LONGEST_PERIOD.min(items.len() / 2) {
        let mut matched = 0;
        for index in period..items.len() {
            matched = if items[index].1 == items[index - period].1 {
                matched + 1
            } else {
                0
            };
            let times = matched / period + 1;
            most = most.max(times);
            if matched > 0 && matched % period == 0 && times > allowed {
                excess.push(items[index - period].0.end..items[index].0.end);
            }
        }
    }
    (most, excess)
}

fn is_short(source: &str, most: usize) -> bool {
    words(source).nth(most).is_none() && !source.contains(is_unspaced)
}

/// How often the search may let a phrase stand in a row. After a loop in a long sentence the rest is often missing,
/// so the search must leave it. A short text's loop is simply cut.
pub(crate) fn most_repeats(source: &str) -> Option<usize> {
    (!is_short(source, SHORT)).then(|| {
        repetitions(&word_items(source), usize::MAX)
            .0
            .max(NATURAL_REPEATS)
    })
}

/// What the translation repeats more often than the source repeats anything.
fn loops(source: &str, translation: &Translation) -> Vec<Range<usize>> {
    let items = word_items(&translation.text);
    let natural = if is_short(source, SHORT) {
        1
    } else {
        NATURAL_REPEATS
    };
    let (most, mut excess) = repetitions(&items, natural);
    if !excess.is_empty() {
        excess = repetitions(
            &items,
            repetitions(&word_items(source), usize::MAX).0.max(natural),
        )
        .1;
    }
    if most <= NATURAL_REPEATS {
        excess.retain(|again| is_restart(&translation.text, again));
    }
    // A loop inside a word, or in a script without spaces, shows in the tokens, and runs to the length limit.
    if excess.is_empty() && !translation.ended {
        let tokens = translation.boundaries.windows(2).map(|pair| {
            (
                pair[0]..pair[1],
                translation.text[pair[0]..pair[1]].to_owned(),
            )
        });
        excess = repetitions(&tokens.collect::<Vec<_>>(), 3).1;
    }
    excess
        .into_iter()
        .map(|again| with_closing_bracket(&translation.text, again))
        .collect()
}

/// In "Word (Word)", the bracket that closes goes with the one that opens.
fn with_closing_bracket(text: &str, again: Range<usize>) -> Range<usize> {
    let is_left_open = text[again.clone()].contains('(') && !text[again.clone()].contains(')');
    again.start..again.end + usize::from(is_left_open && text[again.end..].starts_with(')'))
}

/// Whether a phrase that is said `again` is the model starting over. Languages double a word by their grammar ("nous
/// nous souvenons", "anak-anak"), but then the second has no capital, and a sign ties it or the sentence goes on.
fn is_restart(text: &str, again: &Range<usize>) -> bool {
    let second = &text[again.clone()];
    let is_tied = !second.contains(char::is_whitespace);
    let is_last = !text[again.end..].contains(char::is_alphanumeric);
    !is_tied
        && (is_last
            || words(second).nth(1).is_some()
            || second.trim_start().starts_with(char::is_uppercase))
}

fn invents(source: &str, translation: &Translation) -> bool {
    let text = &translation.text;
    is_short(source, SHORT - 1)
        && words(text).count() > 2 * words(source).count()
        && reading_length(text) > 2 * reading_length(source) + SPARE_LETTERS
}

/// Between any two languages, a translator's sentence has more than two fifths of the length of its source.
fn is_far_too_short(source: &str, target: &str) -> bool {
    let length = reading_length(source);
    length >= SHORTEST_MEASURED && 5 * reading_length(target) < 2 * length
}

fn is_empty(translation: &Translation) -> bool {
    !translation.text.contains(char::is_alphanumeric)
}

/// The fault, if any, that cutting cannot mend.
pub(super) fn needs_search(source: &str, translation: &Translation) -> Option<RepairKind> {
    if is_empty(translation) {
        Some(RepairKind::Omission)
    } else {
        (invents(source, translation) && run_on(source, translation).is_none())
            .then_some(RepairKind::Invention)
    }
}

pub(super) fn is_sound(source: &str, translation: &Translation) -> bool {
    !is_empty(translation) && !invents(source, translation) && loops(source, translation).is_empty()
}

/// Mends what is left by cutting, or by giving the source back, and says what was wrong.
pub(super) fn mend(source: &str, translation: &mut Translation) -> Vec<RepairKind> {
    if is_empty(translation) && source.contains(char::is_alphanumeric) {
        *translation = Translation::identity(source);
        return vec![RepairKind::Omission];
    }
    let mut repairs = Vec::from_iter(translation.left_loop.then_some(RepairKind::Repetition));
    let mut cut = |translation: &mut Translation, ranges: Vec<Range<usize>>, kind| {
        let edits: Vec<Edit> = ranges
            .into_iter()
            .map(|range| (range, String::new()))
            .collect();
        repairs.extend((!super::rewrite::edit(translation, &edits).is_empty()).then_some(kind));
    };
    cut(
        translation,
        loops(source, translation),
        RepairKind::Repetition,
    );
    cut(
        translation,
        gloss(source, &translation.text).into_iter().collect(),
        RepairKind::Invention,
    );
    cut(
        translation,
        run_on(source, translation).into_iter().collect(),
        RepairKind::Invention,
    );
    repairs.extend(is_far_too_short(source, &translation.text).then_some(RepairKind::Short));
    repairs
}

/// A closing remark in brackets that nothing in a short source calls for, such as Wikipedia's "(in English)". The
/// model may break off inside it.
fn gloss(source: &str, target: &str) -> Option<Range<usize>> {
    let (opening, end) = (target.rfind('(')?, target.trim_end_matches('.').len());
    if target[opening..]
        .find(')')
        .is_some_and(|closing| opening + closing + 1 < end)
    {
        return None;
    }
    let start = target[..opening].trim_end().len();
    if start == 0
        || !is_short(source, 2 * SHORT)
        || is_called_for(source, &target[..start], &target[start..end])
    {
        return None;
    }
    Some(
        start..if target[..start].ends_with('.') {
            target.len()
        } else {
            end
        },
    )
}

/// Whether a `remark` in brackets may say something of the source that the `rest` of its translation does not.
fn is_called_for(source: &str, rest: &str, remark: &str) -> bool {
    let has_signs = |text: &str, plain: &str| {
        text.contains(|sign: char| !is_word_character(sign) && !plain.contains(sign))
    };
    let (lower_source, lower_remark) = (source.to_lowercase(), remark.to_lowercase());
    let quotes_source = words(&lower_remark)
        .any(|word| word.len() > 2 && lower_source.contains(&lower_remark[word]));
    let is_ending = remark.starts_with('(');
    let is_acronym = remark.contains(char::is_uppercase) && !remark.contains(char::is_lowercase);
    let is_rest_short = words(rest).count() < words(source).count()
        && 4 * reading_length(rest) < 3 * reading_length(source);
    let has_remark = has_signs(source, " .'!?-") || source.contains(" -") || source.contains("- ");
    has_remark
        || has_signs(remark, " ()-")
        || quotes_source
        || is_ending
        || is_acronym
        || is_rest_short
}

/// The clause that a model adds after a word or two, as if a sentence had begun.
fn run_on(source: &str, translation: &Translation) -> Option<Range<usize>> {
    let text = &translation.text;
    let at = text
        .find([',', '('])
        .filter(|_| is_short(source, SHORT - 1) && !source.contains([',', ';', ':', '(']))?;
    let follows_word = text[..at].contains(char::is_alphabetic)
        && !text[at + 1..].starts_with(|next: char| next.is_ascii_digit());
    let is_left_open = text[at..].starts_with('(') && !text[at..].contains(')');
    let dangles = text.ends_with(',') || is_left_open || invents(source, translation);
    (follows_word && dangles)
        .then(|| text[..at].trim_end().len()..text.trim_end_matches(['.', '!', '?']).len())
}
