//! Finds the part of a source that a model passed over, by the attention that each of its tokens got.

use std::ops::Range;

use neroli_text::reading_length;

/// A translated token gets about 1 in all.
const LEAST_ATTENTION: f32 = 0.3;
/// A wordy phrase may rightly become one word, and leave nearly this many letters without attention.
const SHORTEST_PHRASE: usize = 23;
/// The end of a sentence rarely does.
const SHORTEST_ENDING: usize = 16;

/// The longest stretch of tokens that nothing aligns to, if it is too long to be chance. `boundaries` are those of the
/// tokens in `source`, and `coverage` has the attention on each.
pub(crate) fn skipped(
    source: &str,
    boundaries: &[usize],
    coverage: &[f32],
    target: &str,
) -> Option<Range<usize>> {
    let (mut longest, mut most) = (None, 0);
    let (mut start, mut length, mut attended) = (0, 0, 0);
    for (index, (bytes, &attention)) in boundaries.windows(2).zip(coverage).enumerate() {
        let token = &source[bytes[0]..bytes[1]];
        let letters = reading_length(token);
        if letters > 0 && attention >= LEAST_ATTENTION {
            (length, attended) = (0, attended + letters);
            continue;
        }
        if length == 0 {
            start = index;
        }
        length += letters;
        let shortest = if token.ends_with(['.', '!', '?', '。', '।']) {
            SHORTEST_ENDING
        } else {
            SHORTEST_PHRASE
        };
        if length >= shortest && length > most {
            (longest, most) = (Some(start..index + 1), length);
        }
    }
    // A model that was not trained to align may rest its attention on a few tokens, which says nothing.
    longest.filter(|_| 2 * attended >= reading_length(source).min(reading_length(target)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word or sign is a token, and those in capitals got no attention.
    fn find(source: &str) -> Option<&str> {
        let starts = source.match_indices([' ', '.', ',']).map(|(at, _)| at);
        let boundaries: Vec<usize> = [0]
            .into_iter()
            .chain(starts)
            .chain([source.len()])
            .collect();
        let attention =
            |bytes: &[usize]| f32::from(!source[bytes[0]..bytes[1]].contains(char::is_uppercase));
        let coverage: Vec<f32> = boundaries.windows(2).map(attention).collect();
        let tokens = skipped(
            source,
            &boundaries,
            &coverage,
            "a translation of some length",
        )?;
        Some(source[boundaries[tokens.start]..boundaries[tokens.end]].trim())
    }

    #[test]
    fn a_clause_or_an_ending_is_found_but_not_a_wordy_phrase() {
        assert_eq!(
            find("the goats stay in herds, WHICH WANDER, ALL DAY, ON THE HILLS and sleep"),
            Some("WHICH WANDER, ALL DAY, ON THE HILLS")
        );
        assert_eq!(
            find("THE LAND WAS SETTLED. the sagas say so"),
            Some("THE LAND WAS SETTLED.")
        );
        assert_eq!(find("the work was FOR THE GREATER PART theoretical."), None);
    }

    #[test]
    fn attention_that_aligns_nothing_raises_no_doubt() {
        assert_eq!(
            find("THE GOATS STAY IN HERDS, WHICH WANDER ON the HILLS."),
            None
        );
    }
}
