//! Finds quotation marks, single ones too, and tells those that open from those that close.

use std::ops::Range;

use neroli_text::{is_quotation_mark, is_space, is_word_character};

pub(super) const SINGLE: [char; 6] = ['\'', '‘', '’', '‚', '‹', '›'];
const ONLY_OPENING: [char; 4] = ['„', '‚', '「', '『'];
const ONLY_CLOSING: [char; 2] = ['」', '』'];
const STOPS: [char; 7] = [',', '.', '!', '?', ';', ':', '…'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Opening,
    Closing,
}

#[derive(Clone, Debug)]
pub(super) struct QuoteMark {
    pub range: Range<usize>,
    pub side: Side,
    /// Whether the text lacks its partner, as when a quotation has several sentences.
    pub is_lone: bool,
    pub is_single: bool,
}

/// In order, without apostrophes and the signs for feet and inches.
pub(super) fn find_quote_marks(text: &str) -> Vec<QuoteMark> {
    let mut marks: Vec<QuoteMark> = Vec::new();
    // The indices of the marks that are open.
    let mut open: Vec<usize> = Vec::new();
    for (at, character) in text.char_indices() {
        if character.is_alphanumeric() || character == ' ' || !is_quotation_mark(character) {
            continue;
        }
        let range = at..at + character.len_utf8();
        let (before, after) = (&text[..at], &text[range.end..]);
        let is_single = SINGLE.contains(&character);
        let innermost = open.last().copied();
        let partner = innermost.filter(|&index| marks[index].is_single == is_single);
        let side = side(character, before, after, partner.is_some());
        if is_apostrophe_or_prime(character, before, after, partner.is_some()) {
            continue;
        }
        let mut is_lone = true;
        if side == Side::Opening {
            open.push(marks.len());
        } else if let Some(opening) = open.pop() {
            marks[opening].is_lone = false;
            is_lone = false;
        }
        marks.push(QuoteMark {
            range,
            side,
            is_lone,
            is_single,
        });
    }
    marks.retain(|mark| !is_elision(text, mark));
    marks
}

fn side(mark: char, before: &str, after: &str, may_close: bool) -> Side {
    let is_free_before =
        before.is_empty() || before.ends_with(|last| is_space(last) || "([".contains(last));
    let is_free_after = after.is_empty()
        || after.starts_with(|next| is_space(next) || STOPS.contains(&next) || ")]".contains(next));
    let opens = if ONLY_OPENING.contains(&mark) || ONLY_CLOSING.contains(&mark) {
        ONLY_OPENING.contains(&mark)
    } else if is_free_before != is_free_after {
        is_free_before
    } else {
        !may_close && !after.is_empty() && mark != '»' && mark != '”'
    };
    if opens { Side::Opening } else { Side::Closing }
}

fn is_apostrophe_or_prime(mark: char, before: &str, after: &str, may_close: bool) -> bool {
    if !SINGLE.contains(&mark) {
        // A stand-in ends with a digit too, and a quotation may open right after one.
        let is_after_number = before.ends_with(|last: char| last.is_ascii_digit());
        return is_after_number && !may_close && !after.starts_with(char::is_alphabetic);
    }
    if before.ends_with(is_word_character) {
        return after.starts_with(is_word_character) || !may_close;
    }
    // `(s)'s`, `Inc.'s`
    let follows_sign = before.ends_with(['.', ')', ']', '%', '>', '}']);
    follows_sign && after.starts_with(char::is_lowercase)
}

/// Whether it only seems to open, as in `'em` and `'90s`, or to close after something other than a clause.
fn is_elision(text: &str, mark: &QuoteMark) -> bool {
    if !mark.is_single || !mark.is_lone {
        return false;
    }
    match mark.side {
        Side::Opening => !text[mark.range.end..].starts_with(char::is_uppercase),
        Side::Closing => !text[..mark.range.start].ends_with(STOPS),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(text: &str) -> String {
        let sign = |mark: QuoteMark| match mark.side {
            Side::Opening => '<',
            Side::Closing => '>',
        };
        find_quote_marks(text).into_iter().map(sign).collect()
    }

    #[test]
    fn marks_are_told_from_apostrophes_and_inches() {
        assert_eq!(sides("“She said ‘don’t’,” he said."), "<<>>");
        assert_eq!(sides("Let’s go,’ he said."), ">");
        assert_eq!(sides("« Oui », dit-il."), "<>");
        assert_eq!(sides(r#"X1"as is"X2"#), "<>");
        assert_eq!(sides(r#"The boys' 5" nails of the '90s."#), "");
    }
}
