//! Where two sentences differ, word by word and whatever the letter case.

use std::ops::Range;

use neroli_text::{is_space, is_word_character};

/// From this likeness on, two sentences are versions of each other, and the order of their words counts.
const NEAR: f32 = 0.4;

/// The words of a text, and each other character that is no space.
pub(crate) struct Units {
    ranges: Vec<Range<usize>>,
    /// In lower case.
    spellings: Vec<String>,
}

/// Stretches of two texts, as bytes.
pub(crate) struct Difference {
    /// What only the sentence has.
    pub new: Vec<Range<usize>>,
    /// What only the entry has.
    pub old: Vec<Range<usize>>,
    /// The share of the longer one's units that both have in the same order.
    pub likeness: f32,
}

pub(crate) fn unit_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start_matches(is_space);
        let start = text.len() - rest.len();
        let first = rest.chars().next()?;
        let word_len = rest.len() - rest.trim_start_matches(is_word_character).len();
        end = start + word_len.max(first.len_utf8());
        Some(start..end)
    })
}

impl Units {
    pub fn new(text: &str) -> Self {
        let ranges: Vec<_> = unit_ranges(text).collect();
        // The guards show the model plain apostrophes.
        let spell = |range: &Range<usize>| match &text[range.clone()] {
            "’" => "'".to_owned(),
            unit => unit.to_lowercase(),
        };
        Self {
            spellings: ranges.iter().map(spell).collect(),
            ranges,
        }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.ranges
    }

    /// Those with a letter or a digit, each with its spelling.
    pub fn words(&self) -> impl Iterator<Item = (&Range<usize>, &str)> {
        let all = self
            .ranges
            .iter()
            .zip(self.spellings.iter().map(String::as_str));
        all.filter(|(_, spelling)| spelling.contains(char::is_alphanumeric))
    }

    pub fn count(&self, spelling: &str) -> usize {
        self.spellings.iter().filter(|own| *own == spelling).count()
    }

    /// The stretches of the units that are not `shared`.
    fn hunks(&self, shared: &[bool]) -> Vec<Range<usize>> {
        let mut hunks: Vec<Range<usize>> = Vec::new();
        for (index, range) in self
            .ranges
            .iter()
            .enumerate()
            .filter(|&(index, _)| !shared[index])
        {
            match hunks.last_mut() {
                Some(last) if !shared[index - 1] => last.end = range.end,
                _ => hunks.push(range.clone()),
            }
        }
        hunks
    }
}

impl Difference {
    pub fn new(sentence: &Units, entry: &Units) -> Self {
        let [mut in_sentence, mut in_entry] = in_common(&sentence.spellings, &entry.spellings);
        let shared = in_entry.iter().filter(|is_shared| **is_shared).count();
        let likeness = shared as f32 / sentence.len().max(entry.len()).max(1) as f32;
        // Unlike sentences may still share a phrase, anywhere.
        if likeness < NEAR {
            in_sentence = sentence
                .spellings
                .iter()
                .map(|own| entry.spellings.contains(own))
                .collect();
            in_entry = entry
                .spellings
                .iter()
                .map(|own| sentence.spellings.contains(own))
                .collect();
        }
        Self {
            new: sentence.hunks(&in_sentence),
            old: entry.hunks(&in_entry),
            likeness,
        }
    }

    pub fn is_near(&self) -> bool {
        self.likeness >= NEAR
    }
}

/// For each item of both, whether it is in their longest common subsequence.
fn in_common(one: &[String], other: &[String]) -> [Vec<bool>; 2] {
    // The length of that subsequence for what follows each two places.
    let columns = other.len() + 1;
    let mut lengths = vec![0_u16; (one.len() + 1) * columns];
    for (row, own) in one.iter().enumerate().rev() {
        for (column, theirs) in other.iter().enumerate().rev() {
            let cell = row * columns + column;
            lengths[cell] = if own == theirs {
                lengths[cell + columns + 1] + 1
            } else {
                lengths[cell + columns].max(lengths[cell + 1])
            };
        }
    }
    let mut shared = [vec![false; one.len()], vec![false; other.len()]];
    let (mut row, mut column) = (0, 0);
    while row < one.len() && column < other.len() {
        let cell = row * columns + column;
        if one[row] == other[column] {
            (shared[0][row], shared[1][column]) = (true, true);
            (row, column) = (row + 1, column + 1);
        } else if lengths[cell + columns] >= lengths[cell + 1] {
            row += 1;
        } else {
            column += 1;
        }
    }
    shared
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences<'a>(sentence: &'a str, entry: &'a str) -> [Vec<&'a str>; 2] {
        let found = Difference::new(&Units::new(sentence), &Units::new(entry));
        [(found.new, sentence), (found.old, entry)]
            .map(|(hunks, text)| hunks.into_iter().map(|hunk| &text[hunk]).collect())
    }

    #[test]
    fn a_version_differs_in_order_too_and_another_sentence_only_in_words() {
        assert_eq!(
            differences(
                "You may NOT pay $10 or less.",
                "you may pay $10 or much more."
            ),
            [vec!["NOT", "less"], vec!["much more"]]
        );
        assert_eq!(
            differences("Ana owes the sum to Rui.", "Rui owes the sum to Ana."),
            [["Ana", "Rui"], ["Rui", "Ana"]]
        );
        assert_eq!(
            differences("Tab bar size and colour", "Colour of the hidden tab"),
            [["bar size and"], ["of the hidden"]]
        );
        assert_eq!(differences("", "不是"), [vec![], vec!["不是"]]);
    }
}
