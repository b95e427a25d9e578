//! A figure of the source, with the forms that it takes in the target's language.

use std::ops::Range;
use std::sync::Arc;

use neroli_text::figures::{Conventions, Figure, Reading, Sign};

use crate::Route;

pub(super) const ORDINAL_SIGNS: [char; 2] = ['º', 'ª'];
/// A unit of at most this many characters is a symbol, which all languages share.
const LONGEST_SYMBOL: usize = 3;
/// As a power of ten.
const THOUSAND: usize = 3;
/// This many bytes after a figure hold its next word.
const FOLLOWING_BYTES: usize = 64;

/// The conventions of a route's two ends, where CLDR knows them.
#[derive(Clone, Default)]
pub(crate) struct Languages {
    pub source: Option<Arc<Conventions>>,
    pub target: Option<Arc<Conventions>>,
}

impl Languages {
    pub fn of(route: &Route) -> Self {
        Self {
            source: route.first().parts.source_conventions.clone(),
            target: route.last().parts.target_conventions.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fact {
    pub figure: Figure,
    /// Its digits and separators, as the source has them.
    pub typed: String,
    /// The same as the target should have them. Without both languages, nobody knows that better than the model.
    pub number: Option<String>,
    /// The start of the text after its digits.
    pub following: String,
    /// The power of ten that it may share with a later figure, as the 5 of "5 to 10 million" does.
    pub shared_power: Option<usize>,
    /// The digits of an earlier figure that shares its scale in that way.
    pub range_start: Option<Vec<String>>,
    pub cover: Cover,
}

/// What a stand-in for a figure takes the place of.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cover {
    /// The number in the sentence, with its signs, and its currency or unit.
    pub range: Range<usize>,
    /// What the translation gets for that.
    pub text: String,
}

impl Fact {
    /// `listed` are the figures of its list or range.
    pub fn new(sentence: &str, figure: Figure, listed: &[Figure], languages: &Languages) -> Self {
        let target = languages.target.as_deref();
        let typed = sentence[figure.range.clone()].to_owned();
        let after = &sentence[figure.range.end..];
        let mut fact = Self {
            number: number_in_target(&figure, &typed, target),
            following: after[..after.floor_char_boundary(FOLLOWING_BYTES)].to_owned(),
            shared_power: listed.last().and_then(|last| last.beside.power()),
            range_start: range_start(&figure, listed),
            cover: Cover {
                range: figure.range.clone(),
                text: String::new(),
            },
            typed,
            figure,
        };
        fact.cover = fact.widest_cover(sentence, target);
        fact
    }

    /// Leaves what stands beside the digits to the model, or to other atoms.
    pub fn cover_digits_only(&mut self) {
        self.cover = Cover {
            range: self.figure.range.clone(),
            text: self.digits_to_write().to_owned(),
        };
    }

    /// Whether a stand-in would take the place of this `range` of the sentence.
    pub fn covers(&self, range: &Range<usize>) -> bool {
        self.cover.range.start <= range.start && range.end <= self.cover.range.end
    }

    /// Whether its cover has a word that needs translating: a unit or a scale.
    pub fn has_word(&self, sentence: &str) -> bool {
        let end = match (&self.figure.beside.unit, self.figure.reading) {
            (Some(_), _) => self.cover.range.end,
            (None, Reading::Time { .. }) => return false,
            (None, _) => self.figure.range.end,
        };
        let scale = self.figure.beside.scale.as_ref();
        sentence[self.figure.range.start..end].contains(char::is_alphabetic)
            || scale.is_some_and(|own| self.covers(&own.range))
    }

    /// A plainer spelling that is worth a try before a stand-in.
    pub fn respelling(&self) -> Option<&str> {
        let is_time = matches!(self.figure.reading, Reading::Time { .. });
        let number = self.number.as_deref();
        number.filter(|number| is_time && *number != self.typed)
    }

    /// Whether it has `º` or `ª`, which a model sees as a plain letter.
    pub fn has_ordinal_sign(&self) -> bool {
        self.ordinal_len() > 0
    }

    /// Whether its brackets may show a loss. Around a plain number, as in "thirty (30)" and "(1999)", they do not.
    pub fn has_accounting_brackets(&self) -> bool {
        let Figure {
            beside,
            groups,
            reading,
            ..
        } = &self.figure;
        let is_money = beside.currency.is_some() || beside.percent.is_some();
        let has_separator = groups.len() > 1 && *reading != Reading::Code;
        beside.sign == Sign::Brackets && (is_money || has_separator)
    }

    /// The length of the `º` or `.ª` after its digits, or 0.
    fn ordinal_len(&self) -> usize {
        let sign = self.following.strip_prefix('.').unwrap_or(&self.following);
        let rest = sign.strip_prefix(ORDINAL_SIGNS);
        // `ºC` is a unit.
        rest.filter(|_| self.figure.beside.unit.is_none())
            .map_or(0, |rest| self.following.len() - rest.len())
    }

    fn digits_to_write(&self) -> &str {
        match &self.number {
            Some(number) if self.figure.reading != Reading::AmountOrLabel => number,
            _ => &self.typed,
        }
    }

    fn widest_cover(&self, sentence: &str, target: Option<&Conventions>) -> Cover {
        if let Some(cover) = target.and_then(|target| self.cover_in_full(sentence, target)) {
            return cover;
        }
        let digits = &self.figure.range;
        let mut range = self.extent_without_words(sentence);
        range.end = range.end.max(digits.end + self.ordinal_len());
        let mut text = [
            &sentence[range.start..digits.start],
            self.digits_to_write(),
            &sentence[digits.end..range.end],
        ]
        .concat();
        if range.end == digits.end
            && let Some((unit, end)) = self.unit_in_target(sentence, target)
        {
            text.push_str(&unit);
            range.end = end;
        }
        Cover { range, text }
    }

    /// The number with the signs that touch it. A word for its scale, and whatever follows that, is for the model.
    fn extent_without_words(&self, sentence: &str) -> Range<usize> {
        let Figure { range, beside, .. } = &self.figure;
        if beside.sign == Sign::Brackets && !self.has_accounting_brackets() {
            return range.clone();
        }
        let word = beside.scale.as_ref().map(|scale| &scale.range);
        let is_symbol = |word: &Range<usize>| {
            word.start == range.end
                && word.len() < LONGEST_SYMBOL
                && sentence[word.clone()].is_ascii()
        };
        let Some(word) = word.filter(|word| !is_symbol(word)) else {
            return beside.extent.clone();
        };
        // One bracket must not be hidden without the other.
        let closes_before_word = sentence[range.end..word.start].contains([')', '）']);
        if closes_before_word {
            beside.extent.start..sentence[..word.start].trim_end().len()
        } else if beside.sign == Sign::Brackets {
            range.clone()
        } else {
            beside.extent.start..range.end
        }
    }

    /// Takes in the scale too, and writes the number in full, where the scale cannot be left to the model: inside the
    /// brackets of a loss, and where the model would change a stand-in's digits. It does that for thousands, and in a
    /// language that counts in other steps.
    fn cover_in_full(&self, sentence: &str, target: &Conventions) -> Option<Cover> {
        let Figure { range, beside, .. } = &self.figure;
        let scale = beside.scale.as_ref()?;
        let after_scale = &sentence[scale.range.end..beside.extent.end];
        let is_inside_brackets =
            self.has_accounting_brackets() && after_scale.ends_with([')', '）']);
        let counts_otherwise =
            scale.power() == THOUSAND || (target.has_words() && !target.has_scale(scale.power()));
        if self.range_start.is_some() || !(is_inside_brackets || counts_otherwise) {
            return None;
        }
        let parts = [
            &sentence[beside.extent.start..range.start],
            &self.figure.spelling_in_full(target)?,
            sentence[range.end..scale.range.start]
                .trim_end()
                .trim_end_matches('-'),
            after_scale,
        ];
        Some(Cover {
            range: beside.extent.clone(),
            text: parts.concat(),
        })
    }

    /// Its unit as the target writes it after the number, and where the source's ends.
    fn unit_in_target(
        &self,
        sentence: &str,
        target: Option<&Conventions>,
    ) -> Option<(String, usize)> {
        let (unit, end) = self.figure.beside.unit?;
        let typed = &sentence[self.figure.range.end..end];
        if typed.trim_start().chars().count() <= LONGEST_SYMBOL {
            return Some((typed.to_owned(), end));
        }
        let name = target?.name_of(unit, self.typed == "1")?;
        Some((format!(" {name}"), end))
    }
}

fn range_start(figure: &Figure, listed: &[Figure]) -> Option<Vec<String>> {
    figure.beside.scale.as_ref()?;
    let earlier = listed
        .iter()
        .rfind(|other| other.range.end <= figure.range.start)?;
    let is_start =
        earlier.beside.scale.is_none() && earlier.value()? < figure.value_with_power(0)?;
    is_start.then(|| earlier.groups.clone())
}

fn number_in_target(figure: &Figure, typed: &str, target: Option<&Conventions>) -> Option<String> {
    match figure.reading {
        // The clock of 24 hours needs no word, and is understood everywhere.
        Reading::Time {
            hour,
            minute,
            is_sure: true,
        } => Some(format!("{hour:02}:{minute:02}")),
        Reading::Time { hour, minute, .. } => Some(format!("{hour}:{minute:02}")),
        Reading::Code => Some(typed.to_owned()),
        Reading::Unknown => None,
        Reading::Amount { .. } if figure.groups.len() == 1 => Some(figure.groups.concat()),
        Reading::Amount { .. } | Reading::AmountOrLabel => figure.spelling(target?),
    }
}
