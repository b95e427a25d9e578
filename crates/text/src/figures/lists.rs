//! Figures that stand in a list or a range, where one shows what the others are.

use super::conventions::Conventions;
use super::figure::{Figure, Reading};

/// What links two items has at most this many characters.
const LONGEST_LINK: usize = 16;
/// A figure takes its scale or currency from no more than this many others on each side.
const MOST_NEIGHBOURS: usize = 6;
/// A word with fewer letters names no section.
const SHORTEST_NAME: usize = 3;

/// The figures of one list or range with the one that holds the byte `at`, which is among them.
///
/// They may share a scale, a currency or a percent sign: "5 to 10 million".
pub fn listed_with<'a>(text: &str, figures: &'a [Figure], at: usize) -> &'a [Figure] {
    let own = figures.partition_point(|figure| figure.range.end <= at);
    let is_linked_to_next = |&index: &usize| are_linked(text, &figures[index], &figures[index + 1]);
    if own == figures.len() {
        return &[];
    }
    let earlier = (0..own).rev().take(MOST_NEIGHBOURS);
    let later = (own..figures.len() - 1).take(MOST_NEIGHBOURS);
    let first = own - earlier.take_while(is_linked_to_next).count();
    let last = own + later.take_while(is_linked_to_next).count();
    &figures[first..=last]
}

/// Whether no more than a comma, a dash and one word stand between them. A label such as `(a)` is no word.
fn are_linked(text: &str, one: &Figure, next: &Figure) -> bool {
    let Some(gap) = text.get(one.beside.extent.end..next.beside.extent.start) else {
        return true;
    };
    let is_word = |part: &&str| !part.starts_with('(') && part.contains(char::is_alphabetic);
    gap.chars().nth(LONGEST_LINK).is_none() && gap.split(' ').filter(is_word).count() <= 1
}

/// Marks the references to sections as codes, so that their dots stay: `§§ 12.501, 12.503`.
pub(super) fn mark_references(
    text: &str,
    figures: &mut [Figure],
    conventions: Option<&Conventions>,
) {
    let is_item = |figure: &Figure| {
        let has_dot = text[figure.range.clone()].contains('.');
        has_dot && figure.groups.len() == 2 && !figure.beside.is_measured()
    };
    let are_listed = |one: &Figure, next: &Figure| {
        // The last item may have the unit of them all.
        is_item(one) && next.groups.len() == 2 && are_linked(text, one, next)
    };
    for list in figures.chunk_by_mut(are_listed) {
        let before = text[..list[0].range.start].trim_end();
        let has_sign = before.ends_with(['§', '¶']);
        let is_reference = has_sign
            || list[0].reading == Reading::Code
            || (list.iter().all(is_item) && is_named_list(before, list, conventions));
        if !is_reference || !is_item(&list[0]) {
            continue;
        }
        let first = list[0].clone();
        let is_plural = before.ends_with("§§") || before.ends_with("¶¶");
        for figure in list {
            if is_item(figure) && (is_plural || is_numbered_alike(&first, figure)) {
                figure.reading = Reading::Code;
            }
        }
    }
}

/// Whether `other` is in the same chapter as `first`, or has as long a number in another.
fn is_numbered_alike(first: &Figure, other: &Figure) -> bool {
    let digits = first.groups[1].len();
    first.groups[0] == other.groups[0] || (digits > 1 && digits == other.groups[1].len())
}

/// Whether a `list` is like "sections 12.501 and 12.503": a noun, and then numbers of one chapter.
///
/// A dose that is taken for a reference is wrong a thousandfold, so any sign of an amount counts against it.
fn is_named_list(before: &str, list: &[Figure], conventions: Option<&Conventions>) -> bool {
    let Some(conventions) = conventions else {
        return false;
    };
    let chapter = &list[0].groups[0];
    let is_of_chapter =
        |figure: &Figure| figure.groups[0] == *chapter && figure.groups[1].len() == 3;
    if list.len() < 2 || chapter.starts_with('0') || !list.iter().all(is_of_chapter) {
        return false;
    }
    // Amounts are often round, or eighths.
    let is_round = |figure: &Figure| {
        let digits = &figure.groups[1];
        digits.ends_with(['0', '5'])
    };
    if list.iter().all(is_round) {
        return false;
    }
    let last = before.rsplit(' ').next().unwrap_or(before);
    let word = last.strip_suffix('.').unwrap_or(last);
    let is_noun = word.chars().all(char::is_alphabetic)
        && word.chars().count() >= SHORTEST_NAME
        && !conventions.is_common_word(&word.to_lowercase());
    // Measurements such as 1.013 and 1.015 also start alike, so one digit needs a capital or an abbreviation.
    let looks_like_title = word.starts_with(char::is_uppercase) || word != last;
    is_noun && (looks_like_title || chapter.len() > 1)
}
