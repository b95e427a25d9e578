//! How a language writes numbers, and its words that belong to them, from CLDR.

use crate::characters::{is_hangul_syllable, is_unspaced, is_word_character};
use crate::languages::KnownLanguage;

/// A section for each language, with a line for each fact. Words are in lower case, with `|` between them.
const TABLE: &str = include_str!("cldr.txt");

/// Symbols that all languages share. Those without a name of their own in the table have no `name_of`.
const SYMBOLS: [(&str, &str); 21] = [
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
    ("percent", "%"),
    ("celsius", "°c|ºc|° c"),
    ("fahrenheit", "°f|ºf|° f"),
    ("byte", "kb|mb|gb|tb"),
    ("hertz", "hz|khz|mhz|ghz"),
    ("watt", "kw|mw|kwh"),
];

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
pub enum Measure {
    /// A power of ten: million, 万.
    Scale(usize),
    /// By its English name.
    Unit(&'static str),
}

/// One language's conventions.
#[derive(Clone, Debug)]
pub struct Conventions {
    pub(super) decimal: char,
    pub(super) group: char,
    periods: Vec<(Half, &'static str)>,
    measures: Vec<(Measure, &'static str)>,
    currencies: Vec<(&'static str, &'static str)>,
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
            decimal,
            group,
            periods: vec![],
            measures: vec![],
            currencies: vec![],
        };
        for line in lines {
            let (fact, rest) = line.split_once(' ')?;
            let (name, words) = rest.split_once(' ').unwrap_or_default();
            match fact {
                "am" => conventions.periods.push((Half::Morning, rest)),
                "pm" => conventions.periods.push((Half::Afternoon, rest)),
                "scale" => conventions
                    .measures
                    .push((Measure::Scale(name.parse().ok()?), words)),
                "unit" => conventions.measures.push((Measure::Unit(name), words)),
                _ => conventions.currencies.push((name, words)),
            }
        }
        conventions
            .measures
            .extend(SYMBOLS.map(|(name, symbols)| (Measure::Unit(name), symbols)));
        Some(conventions)
    }

    /// The scale or unit that `text` starts with, and its length.
    pub fn measure_at(&self, text: &str) -> Option<(Measure, usize)> {
        let mut best: Option<(usize, Measure, usize)> = None;
        for &(measure, words) in &self.measures {
            for (agreement, len) in words
                .split('|')
                .filter_map(|word| starts_with_form(text, word))
            {
                if best.is_none_or(|(most, ..)| agreement > most) {
                    best = Some((agreement, measure, len));
                }
            }
        }
        best.map(|(_, measure, len)| (measure, len))
    }

    /// What to call a unit after a number.
    pub fn name_of(&self, unit: &str, is_one: bool) -> Option<&'static str> {
        let is_unit = |measure: &Measure| matches!(measure, Measure::Unit(name) if *name == unit);
        let named = &self.measures[..self.measures.len() - SYMBOLS.len()];
        let (_, words) = named.iter().find(|(measure, _)| is_unit(measure))?;
        words.split('|').take(if is_one { 1 } else { 2 }).last()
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
        let mut names = self
            .currencies
            .iter()
            .filter(|(own, _)| own.starts_with(sign));
        names.any(|(_, words)| mentions(text, words) || words.split('|').any(starts_word))
    }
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
