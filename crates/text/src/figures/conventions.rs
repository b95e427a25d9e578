//! How a language writes numbers, and its words that belong to them, from CLDR.

use crate::calendar::Calendar;
use crate::characters::{is_hangul_syllable, is_unspaced, is_word_character};
use crate::languages::{KnownLanguage, common_words};

/// A section for each language, with a line for each fact. Words are in lower case, with `|` between them.
const TABLE: &str = include_str!("cldr.txt");

/// Symbols that all languages share. Those without a name of their own in the table have no `name_of`.
const SYMBOLS: [(&str, &str); 20] = [
    ("mile", "mi|mph"),
    ("yard", "yd"),
    ("foot", "ft"),
    ("kilometer", "km|km2|kph"),
    ("meter", "m|m2|m3"),
    ("centimeter", "cm"),
    ("millimeter", "mm"),
    ("pound", "lb|lbs"),
    ("ounce", "oz"),
    ("kilogram", "kg"),
    ("gram", "g"),
    ("milligram", "mg"),
    ("microgram", "µg|μg|mcg"),
    ("liter", "l"),
    ("milliliter", "ml"),
    ("celsius", "°c|ºc|° c"),
    ("fahrenheit", "°f|ºf|° f"),
    ("byte", "kb|mb|gb|tb"),
    ("hertz", "hz|khz|mhz|ghz"),
    ("watt", "kw|mw|kwh"),
];

/// The Chinese and Korean numerals for ten to a thousand, with their powers. CLDR lists only the larger ones.
const SMALL_SCALES: [(usize, &str); 3] = [(1, "十|십"), (2, "百|백"), (3, "千|천")];

/// The languages whose ordinals CLDR writes with `º` and `ª`.
const WITH_ORDINAL_SIGNS: [&str; 4] = ["es", "gl", "it", "pt"];

/// An abbreviation of a scale has at most this many letters.
const LONGEST_ABBREVIATION: usize = 4;

/// A word of this many letters or more may change its last one, and gain an ending.
const SHORTEST_INFLECTED: usize = 5;
const LONGEST_ENDING: usize = 3;

/// A half of the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// From midnight.
    Morning,
    /// From noon.
    Afternoon,
}

/// What a word after a number says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    /// A power of ten: million, 万.
    Scale(usize),
    /// By its English name.
    Unit(&'static str),
    /// The word for `%`.
    Percent,
}

/// One language's conventions.
#[derive(Clone, Debug)]
pub struct Conventions {
    /// Its names of days and months.
    pub calendar: Calendar,
    pub(super) decimal: char,
    pub(super) group: char,
    periods: Vec<(Half, &'static str)>,
    /// One entry for each form of a word.
    measures: Vec<(Measure, &'static str)>,
    /// How many of the `measures` are the language's own. Symbols follow them.
    own_measures: usize,
    currencies: Vec<(char, &'static str)>,
    common_words: &'static str,
    has_ordinal_signs: bool,
}

impl Conventions {
    /// For a code such as `pt`, `pt-BR` or `zh_hant`, if CLDR knows its language.
    pub fn of(code: &str) -> Option<Self> {
        let code = code.to_ascii_lowercase();
        let known = KnownLanguage::find(code.split(['-', '_']).next()?)?.code();
        let is_traditional =
            known.starts_with("zh") && ["hant", "tw", "hk"].iter().any(|tag| code.ends_with(tag));
        let name = match known.split('-').next()? {
            _ if is_traditional => "zh-Hant",
            "hbs" => "hr",
            base => base,
        };
        let (_, section) = TABLE.split_once(&format!("\n[{name}]\n"))?;
        let mut lines = section.lines().take_while(|line| !line.starts_with('['));
        let mut separators = lines
            .next()?
            .strip_prefix("separators ")?
            .chars()
            .step_by(2);
        let (decimal, group) = (separators.next()?, separators.next()?);
        let mut conventions = Self {
            calendar: Calendar::default(),
            decimal,
            group,
            periods: vec![],
            measures: vec![],
            own_measures: 0,
            currencies: vec![],
            common_words: common_words(known.split('-').next()?).unwrap_or_default(),
            has_ordinal_signs: WITH_ORDINAL_SIGNS.contains(&name),
        };
        for line in lines {
            conventions.add_line(line)?;
        }
        conventions.own_measures = conventions.measures.len();
        for (name, symbols) in SYMBOLS {
            conventions.add_measure(Measure::Unit(name), symbols);
        }
        for (power, numeral) in SMALL_SCALES {
            conventions.add_measure(Measure::Scale(power), numeral);
        }
        Some(conventions)
    }

    fn add_line(&mut self, line: &'static str) -> Option<()> {
        let (fact, rest) = line.split_once(' ')?;
        let (name, words) = rest.split_once(' ').unwrap_or_default();
        match fact {
            "am" => self.periods.push((Half::Morning, rest)),
            "pm" => self.periods.push((Half::Afternoon, rest)),
            "scale" => self.add_measure(Measure::Scale(name.parse().ok()?), words),
            "units" => {
                for (unit, words) in units(rest)? {
                    self.add_measure(unit, words);
                }
            }
            "calendar" => self.calendar = Calendar::parse(rest),
            "percent" => self.add_measure(Measure::Percent, rest),
            _ => {
                let sign = name.chars().next()?;
                self.currencies
                    .extend(words.split('|').map(|word| (sign, word)));
            }
        }
        Some(())
    }

    fn add_measure(&mut self, measure: Measure, words: &'static str) {
        self.measures
            .extend(words.split('|').map(|word| (measure, word)));
    }

    /// The language's own words for a measure.
    fn words_for(&self, measure: Measure) -> impl Iterator<Item = &'static str> {
        let own = self.measures[..self.own_measures].iter();
        own.filter(move |entry| entry.0 == measure)
            .map(|entry| entry.1)
    }

    /// The scale or unit that `text` starts with, and its length.
    pub(super) fn measure_at(&self, text: &str) -> Option<(Measure, usize)> {
        best_match(text, &self.measures)
    }

    /// The sign of the currency whose name `text` starts with, and the length of that name.
    pub(super) fn currency_at(&self, text: &str) -> Option<(char, usize)> {
        // "Euro" is too short to get an ending by the usual rule.
        let with_plural_letter = || {
            let word = text.split(|next| !is_word_character(next)).next()?;
            let singular = &word[..word.floor_char_boundary(word.len().checked_sub(1)?)];
            let is_long = singular.chars().count() >= SHORTEST_INFLECTED - 1;
            let (sign, _) = best_match(singular, &self.currencies).filter(|_| is_long)?;
            Some((sign, word.len()))
        };
        let found = best_match(text, &self.currencies).or_else(with_plural_letter);
        // A name of one character, as 元 is, ends the names of many currencies.
        found.filter(|&(_, len)| text[..len].chars().count() > 1)
    }

    /// What to call a unit after a number.
    pub fn name_of(&self, unit: &'static str, is_one: bool) -> Option<&'static str> {
        // The singular comes first, and then the usual plural.
        let forms = if is_one { 1 } else { 2 };
        self.words_for(Measure::Unit(unit)).take(forms).last()
    }

    /// Whether the table has more of the language than its separators.
    pub fn has_words(&self) -> bool {
        self.own_measures > 0
    }

    /// Whether the language has a word for this power of ten. Chinese has none for a million.
    pub fn has_scale(&self, power: usize) -> bool {
        self.words_for(Measure::Scale(power)).next().is_some()
    }

    /// Whether `text` may start with a word for this power of ten that the table lacks: an abbreviation such as `Mio.`,
    /// a rare form, or a borrowed word where the language has none of its own.
    pub fn may_start_with_scale(&self, text: &str, power: usize) -> bool {
        let word = text
            .trim_start()
            .split(|next| !is_word_character(next))
            .next();
        let word = word.unwrap_or_default().to_lowercase();
        if !word.starts_with(char::is_alphabetic) {
            return false;
        }
        if !self.has_scale(power) {
            return !word.starts_with(attaches);
        }
        self.words_for(Measure::Scale(power))
            .any(|full| abbreviates(&word, full) || has_stem_of(&word, full))
    }

    /// Whether it writes ordinals as `1º` and `5ª`.
    pub fn has_ordinal_signs(&self) -> bool {
        self.has_ordinal_signs
    }

    pub(super) fn is_common_word(&self, word: &str) -> bool {
        self.common_words.split(' ').any(|own| own == word)
    }

    /// Whether the table has its word for `%`.
    pub fn has_percent(&self) -> bool {
        self.words_for(Measure::Percent).next().is_some()
    }

    /// Whether `text` has the word for `%`.
    pub fn mentions_percent(&self, text: &str) -> bool {
        let lower = text.to_lowercase();
        self.words_for(Measure::Percent)
            .any(|word| lower.contains(stem(word)))
    }

    /// Whether `text` has a word for some time in that half of the day.
    pub fn mentions_half(&self, text: &str, half: Half) -> bool {
        self.periods
            .iter()
            .filter(|&&(own, _)| own == half)
            .any(|(_, words)| mentions(text, words))
    }

    /// Whether `text` has the name of a currency with this sign.
    pub fn mentions_currency(&self, text: &str, sign: char) -> bool {
        let lower = text.to_lowercase();
        // It may be declined, or the start of a compound.
        let starts_word = |name: &str| {
            lower
                .match_indices(name)
                .any(|(at, _)| !lower[..at].ends_with(char::is_lowercase))
        };
        let mut names = self.currencies.iter().filter(|entry| entry.0 == sign);
        names.any(|&(_, name)| starts_word(name) || mentions(text, name))
    }
}

/// Of the `entries`, the meaning of the word that agrees best with the start of `text`, and its length there.
fn best_match<T: Copy>(text: &str, entries: &[(T, &str)]) -> Option<(T, usize)> {
    let first = text.chars().next()?.to_lowercase().next()?;
    let mut best = None;
    let mut best_agreement = 0;
    for &(meaning, word) in entries.iter().filter(|entry| entry.1.starts_with(first)) {
        if let Some((agreement, len)) = starts_with_form(text, word)
            && agreement > best_agreement
        {
            best = Some((meaning, len));
            best_agreement = agreement;
        }
    }
    best
}

/// Whether `short` is the first letter of `full`, and some of its others in their order.
fn abbreviates(short: &str, full: &str) -> bool {
    let mut letters = full.chars();
    short.chars().count() <= LONGEST_ABBREVIATION
        && short.chars().next() == full.chars().next()
        && short.chars().all(|own| letters.any(|letter| letter == own))
}

fn has_stem_of(word: &str, other: &str) -> bool {
    other.chars().count() >= SHORTEST_INFLECTED && word.starts_with(stem(other))
}

/// A word without the last letter, if it is long enough for an ending to change that.
fn stem(word: &str) -> &str {
    let mut letters = word.chars();
    if word.chars().count() >= SHORTEST_INFLECTED {
        letters.next_back();
    }
    letters.as_str()
}

/// A language's `lists` of words for units. The table names those once, at its top, in the same order.
fn units(lists: &'static str) -> Option<impl Iterator<Item = (Measure, &'static str)>> {
    let names = TABLE
        .lines()
        .find_map(|line| line.strip_prefix("unit-names "))?;
    let all = names.split(' ').map(Measure::Unit).zip(lists.split(';'));
    Some(all.filter(|(_, words)| !words.is_empty()))
}

/// Of a phrase such as "in the evening", the longest word is enough.
fn mentions(text: &str, phrases: &str) -> bool {
    let mut words = phrases
        .split('|')
        .filter_map(|phrase| phrase.split(' ').max_by_key(|word| word.len()));
    let starts = || {
        text.char_indices().map(|(at, _)| at).filter(|&at| {
            !text[..at].ends_with(char::is_alphabetic) || text[at..].starts_with(attaches)
        })
    };
    words.any(|word| starts().any(|at| starts_with_form(&text[at..], word).is_some()))
}

/// Whether a word in this script is followed by the next without a space.
pub(super) fn attaches(character: char) -> bool {
    is_unspaced(character) || is_hangul_syllable(character)
}

/// If `text` starts with `word` or an inflected form of it: how well they agree, and the length of that form.
fn starts_with_form(text: &str, word: &str) -> Option<(usize, usize)> {
    let is_same = |(own, other): &(char, char)| own == other || own.to_lowercase().eq([*other]);
    let (same, len) = text
        .chars()
        .zip(word.chars())
        .take_while(is_same)
        .fold((0, 0), |(same, len), (own, _)| {
            (same + 1, len + own.len_utf8())
        });
    if same == 0 {
        return None;
    }
    let letters = word.chars().count();
    if same == letters && !word.ends_with(is_word_character) || word.ends_with(attaches) {
        return (same == letters).then_some((2 * same + 1, len));
    }
    let ending = text[len..]
        .chars()
        .take_while(|&next| is_word_character(next) && !attaches(next))
        .take(LONGEST_ENDING + 2);
    let (added, bytes) = ending.fold((0, 0), |(added, bytes), next| {
        (added + 1, bytes + next.len_utf8())
    });
    if same == letters && added == 0 {
        return Some((2 * same + 1, len));
    }
    (letters >= SHORTEST_INFLECTED
        && same + 1 >= letters
        && same + added <= letters + LONGEST_ENDING)
        .then_some((2 * same, len + bytes))
}
