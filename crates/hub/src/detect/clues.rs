//! What marks each language in a few words: its letters, its everyday words and the typical parts of its words.

use std::collections::HashMap;
use std::sync::LazyLock;

use neroli_text::languages::common_words;

/// A line a language, all model-written: `codes|reach|letters|clues`. A clue is a word, or a part of one: `un-`,
/// `-ing` or `-th-`. Languages that share a line are too close to tell apart.
const TABLE: &str = include_str!("clues.txt");

/// The most characters in a part, with its hyphens.
const LONGEST_PART: usize = 10;
/// The parts of one word count for no more than this many letters.
const MOST_PART_LETTERS: usize = 6;
/// A shorter word is known as a whole, or says nothing.
const SHORTEST_WITH_PARTS: usize = 4;

pub struct Profile {
    pub codes: &'static str,
    /// How widely it is written, from -3 to 3.
    pub reach: f32,
    /// Those beyond ASCII, unless all the languages of its script have the same.
    letters: &'static str,
}

/// What a text shows of one language.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub words: usize,
    pub part_letters: usize,
    /// The words with a letter that it lacks.
    pub strangers: usize,
}

pub struct Clues {
    pub profiles: Vec<Profile>,
    /// For each clue, a bit for each profile that has it.
    owners: HashMap<&'static str, u64>,
}

pub static CLUES: LazyLock<Clues> = LazyLock::new(|| {
    let mut clues = Clues {
        profiles: Vec::new(),
        owners: HashMap::with_capacity(7000),
    };
    for (index, line) in TABLE.lines().enumerate() {
        let mut fields = line.split('|');
        let [codes, reach, letters, own] = [(); 4].map(|()| fields.next().unwrap_or_default());
        let profile = Profile {
            codes,
            reach: reach.parse().unwrap_or_default(),
            letters,
        };
        for clue in own.split(' ').chain(
            common_words(profile.code())
                .unwrap_or_default()
                .split_whitespace(),
        ) {
            *clues.owners.entry(clue).or_default() |= 1 << index;
        }
        clues.profiles.push(profile);
    }
    clues
});

impl Profile {
    pub fn code(&self) -> &'static str {
        self.codes.split(' ').next().unwrap_or_default()
    }
}

impl Clues {
    /// A tally for each profile, of words in lower case.
    pub fn tally(&self, words: &[&str]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.profiles.len()];
        for word in words {
            let (owners, part_letters) = (self.owners_of(word), self.part_letters(word));
            for (index, (tally, profile)) in tallies.iter_mut().zip(&self.profiles).enumerate() {
                if owners >> index & 1 == 1 {
                    tally.words += 1;
                } else {
                    tally.part_letters += part_letters[index].min(MOST_PART_LETTERS);
                }
                let is_strange = |letter: char| {
                    !letter.is_ascii()
                        && letter.is_alphabetic()
                        && !profile.letters.contains(letter)
                };
                tally.strangers += usize::from(!word.is_ascii() && word.contains(is_strange));
            }
        }
        tallies
    }

    fn owners_of(&self, clue: &str) -> u64 {
        self.owners.get(clue).copied().unwrap_or_default()
    }

    /// For each profile, the letters of all its parts that `word` has.
    fn part_letters(&self, word: &str) -> [usize; u64::BITS as usize] {
        let mut letters = [0; u64::BITS as usize];
        let bounds: Vec<usize> = word
            .char_indices()
            .map(|(at, _)| at)
            .chain([word.len()])
            .collect();
        if bounds.len() <= SHORTEST_WITH_PARTS {
            return letters;
        }
        let mut part = String::new();
        let mut count = |before: &str, text: &str, after: &str| {
            part.clear();
            part.extend([before, text, after]);
            let mut owners = self.owners_of(&part);
            while owners != 0 {
                letters[owners.trailing_zeros() as usize] += text.chars().count();
                owners &= owners - 1;
            }
        };
        for (index, &start) in bounds.iter().enumerate() {
            for (length, &end) in bounds[index..]
                .iter()
                .enumerate()
                .take(LONGEST_PART)
                .skip(1)
            {
                let text = &word[start..end];
                // Inner parts are short.
                if length <= 3 {
                    count("-", text, "-");
                }
                if start == 0 {
                    count("", text, "-");
                }
                if end == word.len() {
                    count("-", text, "");
                }
            }
        }
        letters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_well_formed() {
        assert!(TABLE.lines().count() <= u64::BITS as usize);
        for line in TABLE.lines() {
            let [codes, reach, _, clues] = line.split('|').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            assert!(
                codes
                    .split(' ')
                    .all(|code| neroli_text::languages::KnownLanguage::find(code).is_some())
            );
            assert!((-3..=3).contains(&reach.parse().unwrap()), "{codes}");
            for part in clues.split(' ').filter(|clue| clue.contains('-')) {
                let most = if part.starts_with('-') && part.ends_with('-') {
                    5
                } else {
                    LONGEST_PART
                };
                assert!(part.chars().count() <= most, "{part}");
            }
        }
    }
}
