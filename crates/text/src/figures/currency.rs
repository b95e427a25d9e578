//! The currency of an amount: a sign, a code of ISO 4217, or a name.

use std::ops::Range;

use super::conventions::Conventions;
use super::digits::{after_space, before_space};
use crate::characters::{is_currency, is_word_character};

/// The codes in wide use, each with its sign if that is no letter. A sign alone means the first that has it.
const CODES: &str = "USD$ EUR€ GBP£ JPY¥ CNY¥ INR₹ BRL$ CAD$ AUD$ NZD$ HKD$ SGD$ TWD$ MXN$ ARS$ CLP$ COP$ UYU$ KRW₩ \
    ILS₪ VND₫ UAH₴ RUB₽ TRY₺ THB฿ NGN₦ PHP₱ KZT₸ BDT৳ PYG₲ CRC₡ GHS₵ AZN₼ GEL₾ EGP£ CHF SEK NOK DKK ISK PLN CZK HUF \
    RON BGN RSD BYN ZAR AED SAR QAR KWD BHD OMR JOD IQD IRR IDR MYR PKR LKR NPR KES TZS UGX ETB MAD TND DZD XOF XAF \
    AOA MZN PEN BOB DOP GTQ";
/// These are also words or acronyms, so they count only beside a number with cents or thousands.
const AMBIGUOUS_CODES: &str = "COP RUB TRY PHP CRC GHS GEL RON AED SAR IRR MAD PEN BOB";
/// The other currencies that are called dollars.
const DOLLARS: [&str; 6] = ["AUD", "CAD", "HKD", "NZD", "SGD", "TWD"];
/// The name of a country is among this many words after an amount: "million Australian dollars".
const MOST_WORDS_OF_NAME: usize = 4;
const SHORTEST_COUNTRY: usize = 4;
const LAST_LATIN_LETTER: char = 'ɏ';
const CODE_LETTERS: usize = 3;
/// A word of at most this many letters may link a scale to a currency: "million of dollars".
const LONGEST_LINK: usize = 3;

/// A currency, where a text has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Currency {
    /// Where it is written.
    pub range: Range<usize>,
    /// How it is written.
    pub form: CurrencyForm,
    /// Its sign, whether or not that is written.
    pub sign: Option<char>,
    /// Its code, or the letters before its sign. They may be missing.
    letters: String,
}

/// How a currency is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurrencyForm {
    /// `$`, or with its country `US$`.
    Sign,
    /// `USD`
    Code,
    /// "dollars"
    Name,
}

impl Currency {
    /// `$`, `US$`, `USD` and "dollars" are the same. `R$` and `BRL` are another.
    pub fn is_same(&self, other: &Self) -> bool {
        if self.sign != other.sign {
            return false;
        }
        if self.letters.is_empty() || other.letters.is_empty() {
            return self.is_usual() && other.is_usual();
        }
        self.letters.contains(&other.letters) || other.letters.contains(&self.letters)
    }

    /// Whether it is the one that its sign or its name means without a country.
    pub fn is_usual(&self) -> bool {
        let usual = codes().find(|(_, sign)| sign.is_some() && *sign == self.sign);
        self.letters.is_empty() || usual.is_some_and(|(code, _)| code.starts_with(&self.letters))
    }

    /// Whether the name of its sign can mean it, by the words `after` an amount.
    ///
    /// "Dollars" is `AUD` only with a country. The table has none, so the code's first letter or another script must do.
    pub fn may_be_named(&self, after: &str) -> bool {
        if self.is_usual() {
            return true;
        }
        let Some(code) = DOLLARS.iter().find(|code| code.starts_with(&self.letters)) else {
            return false;
        };
        let may_be_country = |word: &str| {
            let is_latin = word.contains(|letter: char| letter.is_ascii_alphabetic());
            let has_initial =
                word.len() >= SHORTEST_COUNTRY && word.to_uppercase().starts_with(&code[..1]);
            has_initial
                || (!is_latin
                    && word.starts_with(|first: char| {
                        first.is_alphabetic() && first > LAST_LATIN_LETTER
                    }))
        };
        after
            .split_whitespace()
            .take(MOST_WORDS_OF_NAME)
            .any(may_be_country)
    }

    /// The sign or code before the `number`.
    pub(super) fn before(text: &str, number: &Range<usize>) -> Option<Self> {
        let before = before_space(&text[..number.start]);
        let Some(sign) = before.chars().next_back().filter(|&last| is_currency(last)) else {
            let start = before.trim_end_matches(is_word_character).len();
            return Self::of_code(text, start..before.len(), number);
        };
        let rest = &before[..before.len() - sign.len_utf8()];
        // In "5 € 10" the sign belongs to the earlier number.
        let is_apart = before.len() < number.start;
        if is_apart
            && rest
                .trim_end()
                .ends_with(|last: char| last.is_ascii_digit())
        {
            return None;
        }
        let country = country_before(rest, sign);
        Some(Self::of_sign(
            country.start..before.len(),
            sign,
            &text[country],
        ))
    }

    /// The sign or code after the `number`.
    pub(super) fn after(text: &str, number: &Range<usize>) -> Option<Self> {
        let after = after_space(&text[number.end..]);
        let start = text.len() - after.len();
        let capitals = after.bytes().take_while(u8::is_ascii_uppercase).count();
        let (letters, rest) = after.split_at(capitals);
        let sign = rest.chars().next().filter(|&next| is_currency(next));
        let Some(sign) = sign.filter(|_| capitals <= CODE_LETTERS) else {
            // In "in 2019 USD 5" the code belongs to the next number.
            if rest.starts_with(is_word_character)
                || after_space(rest).starts_with(char::is_numeric)
            {
                return None;
            }
            return Self::of_code(text, start..start + capitals, number);
        };
        let rest = &rest[sign.len_utf8()..];
        let rest = rest.strip_prefix("US").unwrap_or(rest);
        // So does the sign in "in 2019 $5".
        if rest.starts_with(|next: char| next.is_ascii_alphanumeric()) {
            return None;
        }
        Some(Self::of_sign(start..text.len() - rest.len(), sign, letters))
    }

    /// The name after the byte `end`, where a number or its scale ends.
    pub(super) fn named(
        text: &str,
        end: usize,
        follows_scale: bool,
        conventions: &Conventions,
    ) -> Option<Self> {
        let starting = |rest: &str| {
            let (sign, len) = conventions.currency_at(rest)?;
            let start = text.len() - rest.len();
            Some(Self {
                range: start..start + len,
                form: CurrencyForm::Name,
                sign: Some(sign),
                letters: String::new(),
            })
        };
        let after = after_space(&text[end..]);
        starting(after).or_else(|| {
            let (link, rest) = after.split_once([' ', '\'', '’'])?;
            let is_link = link.len() <= LONGEST_LINK && link.chars().all(char::is_lowercase);
            starting(rest).filter(|_| follows_scale && is_link)
        })
    }

    fn of_sign(range: Range<usize>, sign: char, country: &str) -> Self {
        let narrow = match sign {
            '＄' => '$',
            '￥' => '¥',
            '￡' => '£',
            '￦' => '₩',
            other => other,
        };
        Self {
            range,
            form: CurrencyForm::Sign,
            sign: Some(narrow),
            letters: country.to_owned(),
        }
    }

    fn of_code(text: &str, range: Range<usize>, number: &Range<usize>) -> Option<Self> {
        let word = &text[range.clone()];
        if word.len() != CODE_LETTERS || !word.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return None;
        }
        let (_, sign) = codes().find(|(code, _)| *code == word)?;
        let last_group = text[number.clone()].rsplit_once(['.', ',']);
        let looks_like_money = last_group.is_some_and(|(_, digits)| digits.len() > 1);
        if AMBIGUOUS_CODES.contains(word) && !looks_like_money {
            return None;
        }
        Some(Self {
            range,
            form: CurrencyForm::Code,
            sign,
            letters: word.to_owned(),
        })
    }
}

fn codes() -> impl Iterator<Item = (&'static str, Option<char>)> {
    CODES
        .split(' ')
        .map(|entry| (&entry[..CODE_LETTERS], entry[CODE_LETTERS..].chars().next()))
}

/// The letters of a country at the end of `before`, which is the text before a `sign`. The range may be empty.
fn country_before(before: &str, sign: char) -> Range<usize> {
    let end = before_space(before).len();
    let start = before[..end]
        .trim_end_matches(|last: char| last.is_ascii_uppercase())
        .len();
    let letters = &before[start..end];
    let is_country = if end == before.len() {
        letters.len() <= CODE_LETTERS
    } else {
        // With a space, as in "US $5", the letters may be any word.
        letters.len() > 1
            && codes().any(|(code, own)| own == Some(sign) && code.starts_with(letters))
    };
    if is_country {
        start..end
    } else {
        before.len()..before.len()
    }
}
