//! Sees when a translation is about to say one phrase too many times in a row.

/// The longest phrase, in tokens, whose repetition is looked for.
const LONGEST_PHRASE: usize = 24;
/// Fewer tokens than this in all are no loop: digits, dots and syllables repeat by nature.
const SHORTEST_LOOP: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Loop {
    /// The token that would complete it.
    pub token: u32,
    /// Where the phrase began for the second time.
    pub start: usize,
}

/// The loop that one more token would make: a phrase that occurs more than `allowed` times in a row.
pub(crate) fn next_loop(tokens: &[u32], allowed: usize) -> Option<Loop> {
    (1..=LONGEST_PHRASE.min(tokens.len())).find_map(|period| {
        let repeated = tokens
            .iter()
            .rev()
            .zip(tokens.iter().rev().skip(period))
            .take_while(|(a, b)| a == b)
            .count();
        let times = (repeated + 1) / period + 1;
        let is_loop = repeated > 0 && times > allowed && times * period >= SHORTEST_LOOP;
        is_loop.then(|| Loop {
            token: tokens[tokens.len() - period],
            start: tokens.len() - repeated,
        })
    })
}

/// The most times that any phrase occurs in a row.
pub fn most_repeats(tokens: &[u32]) -> usize {
    let mut most = 1;
    for period in 1..=LONGEST_PHRASE.min(tokens.len() / 2) {
        let mut repeated = 0;
        for (token, earlier) in tokens[period..].iter().zip(tokens) {
            repeated = if token == earlier { repeated + 1 } else { 0 };
            if repeated >= most * period {
                most += 1;
            }
        }
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_seen_one_token_before_it_is_complete() {
        assert_eq!(
            next_loop(&[9, 1, 2, 3, 1, 2, 3, 1, 2], 2),
            Some(Loop { token: 3, start: 4 })
        );
        assert_eq!(next_loop(&[9, 1, 2, 3, 1, 2, 3, 1], 2), None);
        assert_eq!(next_loop(&[9, 1, 2, 3, 1, 2, 3, 1, 2], 3), None);
        assert_eq!(
            (next_loop(&[5; 4], 2), next_loop(&[5; 5], 2)),
            (None, Some(Loop { token: 5, start: 1 }))
        );
        assert_eq!(
            [&[][..], &[1, 2, 3], &[7, 1, 2, 1, 2, 1, 2, 1, 7, 7]].map(most_repeats),
            [1, 1, 3]
        );
    }
}
