//! One language's names of days and months.

use std::ops::Range;

/// The names that follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    /// From Sunday.
    Days,
    /// From January.
    Months,
}

impl Cycle {
    pub(super) const BOTH: [Self; 2] = [Self::Days, Self::Months];

    pub(super) fn len(self) -> usize {
        match self {
            Self::Days => 7,
            Self::Months => 12,
        }
    }
}

/// How much of a name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// `Monday`
    Wide,
    /// `Mon`
    Short,
    /// `May`
    Either,
}

impl Width {
    pub(super) fn agrees_with(self, other: Self) -> bool {
        self == other || self == Self::Either || other == Self::Either
    }
}

/// How sure it is that a word names a day or a month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is an ordinary word too.
    Doubtful,
    /// It has no other common meaning. That is enough where it stands alone.
    Likely,
    /// What is around it leaves no doubt.
    Confirmed,
    /// The same, and it is a month with the number of a day, which languages put in different orders.
    InDate,
}

/// A word of a text that is spelt like such a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Where it lies, without any full stop after it.
    pub range: Range<usize>,
    /// Whether it is a day or a month.
    pub cycle: Cycle,
    /// Its place in the cycle.
    pub index: usize,
    /// Whether it is abbreviated.
    pub width: Width,
    /// How sure that is.
    pub standing: Standing,
}

#[derive(Clone, Debug)]
struct Spelling {
    text: String,
    lower: String,
    index: usize,
    width: Width,
}

/// One language's names, and the words that join them.
#[derive(Clone, Debug, Default)]
pub struct Calendar {
    /// Those of each cycle. The usual spelling of a name comes before its others.
    spellings: [Vec<Spelling>; 2],
    /// Each of these five is a list with `|` between its words. They are empty for most languages.
    pub(super) range_words: &'static str,
    pub(super) list_words: &'static str,
    pub(super) date_words: &'static str,
    pub(super) leading_words: &'static str,
    ordinary_words: &'static str,
}

impl Calendar {
    /// Reads a line of the table, which `scripts/data/write_conventions.py` describes.
    pub(crate) fn parse(line: &'static str) -> Self {
        let mut fields = line.split(';');
        let mut next = || fields.next().unwrap_or_default();
        Self {
            spellings: [spellings(next()), spellings(next())],
            range_words: next(),
            list_words: next(),
            date_words: next(),
            leading_words: next(),
            ordinary_words: next(),
        }
    }

    /// The usual spelling of the day or month that a `mention`, in any language, stands for.
    pub fn name(&self, mention: &Mention, width: Width) -> Option<&str> {
        let mut own = self.spellings[mention.cycle as usize].iter();
        let found = own.find(|own| own.index == mention.index && own.width.agrees_with(width))?;
        Some(&found.text)
    }

    /// The word between the ends of a range, as in "Monday to Friday", if it is known.
    pub fn range_word(&self) -> Option<&'static str> {
        self.range_words
            .split('|')
            .next()
            .filter(|word| !word.is_empty())
    }

    /// Whether the language gives this name a capital wherever it stands.
    pub fn capitalises(&self, mention: &Mention) -> bool {
        self.name(mention, Width::Wide)
            .is_some_and(|name| name.starts_with(char::is_uppercase))
    }

    /// The longest name of the `cycle` that is a whole word from `start` in `text`.
    pub(super) fn mention_at(&self, text: &str, start: usize, cycle: Cycle) -> Option<Mention> {
        let rest = &text[start..];
        let first = rest.chars().next()?.to_lowercase().next()?;
        let mut longest: Option<(&Spelling, usize)> = None;
        for spelling in &self.spellings[cycle as usize] {
            if spelling.lower.starts_with(first)
                && let Some(len) = whole_word_len(rest, &spelling.lower)
                && longest.is_none_or(|(_, most)| len > most)
            {
                longest = Some((spelling, len));
            }
        }
        let (spelling, len) = longest?;
        let standing = if self.is_ordinary(&rest[..len], &spelling.lower) {
            Standing::Doubtful
        } else {
            Standing::Likely
        };
        Some(Mention {
            range: start..start + len,
            cycle,
            index: spelling.index,
            width: spelling.width,
            standing,
        })
    }

    /// In a language without a list, any name may be. A listed word with one capital stands for it in every case.
    fn is_ordinary(&self, typed: &str, lower: &str) -> bool {
        let is_listed = |listed: &str| {
            let is_for_every_case =
                listed.starts_with(char::is_uppercase) && listed.ends_with(char::is_lowercase);
            listed == typed || (is_for_every_case && whole_word_len(listed, lower).is_some())
        };
        self.ordinary_words.is_empty() || self.ordinary_words.split('|').any(is_listed)
    }
}

/// The length of the word that starts `text`, if it is `lower` in any case.
pub(super) fn whole_word_len(text: &str, lower: &str) -> Option<usize> {
    let mut characters = text.chars();
    for wanted in lower.chars() {
        if characters.next()?.to_lowercase().next() != Some(wanted) {
            return None;
        }
    }
    let rest = characters.as_str();
    let is_whole = !rest.starts_with(char::is_alphanumeric) && !lower.is_empty();
    is_whole.then_some(text.len() - rest.len())
}

fn spellings(names: &str) -> Vec<Spelling> {
    let mut all = Vec::new();
    for (index, name) in names.split('|').enumerate() {
        let (marked, other) = name.split_once('=').unwrap_or((name, ""));
        let mut add = |text: String, width| {
            all.push(Spelling {
                lower: text
                    .chars()
                    .flat_map(|own| own.to_lowercase().next())
                    .collect(),
                text,
                index,
                width,
            });
        };
        let is_abbreviated = marked.contains('/') || !other.is_empty();
        let width = if is_abbreviated {
            Width::Wide
        } else {
            Width::Either
        };
        add(marked.replace('/', ""), width);
        if !other.is_empty() {
            add(other.to_owned(), Width::Short);
        }
        for (end, _) in marked.match_indices('/') {
            // `segunda` is as whole a name as `segunda-feira`.
            let width = if marked[end..].starts_with("/-") {
                Width::Wide
            } else {
                Width::Short
            };
            add(marked[..end].replace('/', ""), width);
        }
    }
    all
}
