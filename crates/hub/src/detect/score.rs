//! Weighs the evidence for each language. Scores are logarithms of odds, with weights that were fitted on message
//! catalogues and FLORES, so that they give honest probabilities.

use std::sync::LazyLock;

use neroli_text::is_combining;
use neroli_text::languages::KnownLanguage;
use whatlang::Lang;
use whatlang::dev::{RawCombinedInfo, RawLangInfo, raw_detect};

use super::clues::{CLUES, Profile, Tally};
use super::script;

const TRIGRAM: f32 = 1.1;
const WORD: f32 = 4.8;
const PART_LETTER: f32 = 0.33;
const STRANGER: f32 = -9.8;
const REACH: f32 = 0.5;
/// The words of one text are not independent witnesses: `n` of them count as `n` to this power fewer.
const DAMPING: f32 = 0.2;
/// For each character, against Japanese, which soon shows kana.
const CHINESE_CHARACTER: f32 = 0.7;
/// A language that has no trigrams is taken to fit as well as the one at this place.
const STAND_IN_RANK: usize = 5;

pub struct Candidate {
    /// Of languages that the text does not tell apart, the likeliest first, with spaces between them.
    pub codes: &'static str,
    pub score: f32,
}

pub struct Scores {
    /// The languages that are written in the text's script.
    pub candidates: Vec<Candidate>,
    pub words: usize,
}

pub fn of(sample: &str) -> Scores {
    let text = script::without_latin_terms(sample)
        .replace('İ', "i")
        .to_lowercase();
    let is_letter = |character: char| character.is_alphabetic() || is_combining(character);
    let words: Vec<&str> = text
        .split(|character| !is_letter(character))
        .filter(|word| !word.is_empty())
        .collect();
    let candidates = match raw_detect(&text).lang_info {
        None => Vec::new(),
        Some(RawLangInfo::MultiScript(found)) => weigh(&found, &words),
        Some(RawLangInfo::Mandarin(Lang::Cmn)) => {
            let characters = words.iter().map(|word| word.chars().count()).sum::<usize>() as f32;
            let chinese = Candidate {
                codes: script::chinese_codes(&text),
                score: CHINESE_CHARACTER * characters,
            };
            vec![
                chinese,
                Candidate {
                    codes: "ja",
                    score: 0.0,
                },
            ]
        }
        Some(RawLangInfo::OneScript(only) | RawLangInfo::Mandarin(only)) => {
            Vec::from_iter(code(only).map(|codes| Candidate { codes, score: 0.0 }))
        }
    };
    Scores {
        candidates,
        words: words.len().max(1),
    }
}

fn weigh(found: &RawCombinedInfo, words: &[&str]) -> Vec<Candidate> {
    let outcome = &found.trigram_raw_outcome;
    let fits: Vec<(Option<&str>, f32)> = outcome
        .scores
        .iter()
        .map(|&(lang, share)| (code(lang), share as f32 * outcome.trigrams_count as f32))
        .collect();
    let fit_of = |code: &str| {
        fits.iter()
            .find(|(own, _)| *own == Some(code))
            .map(|&(_, fit)| fit)
    };
    let fit = |profile: &Profile| match profile.code() {
        "gl" => Some((fit_of("es")? + fit_of("pt")?) / 2.0),
        "eu" | "is" | "sq" | "sw" => fits
            .get(STAND_IN_RANK)
            .filter(|_| fit_of("en").is_some())
            .map(|&(_, fit)| fit),
        own => fit_of(own),
    };
    let damping = (words.len().max(1) as f32).powf(-DAMPING);
    let candidate = |(profile, tally): (&Profile, Tally)| {
        let evidence = TRIGRAM * fit(profile)?
            + WORD * tally.words as f32
            + PART_LETTER * tally.part_letters as f32
            + STRANGER * tally.strangers as f32;
        Some(Candidate {
            codes: profile.codes,
            score: evidence * damping + REACH * profile.reach,
        })
    };
    CLUES
        .profiles
        .iter()
        .zip(CLUES.tally(words))
        .filter_map(candidate)
        .collect()
}

fn code(lang: Lang) -> Option<&'static str> {
    static CODES: LazyLock<Vec<(Lang, &str)>> = LazyLock::new(|| {
        let entry =
            |known: KnownLanguage| Some((known.codes().find_map(Lang::from_code)?, known.code()));
        KnownLanguage::all().filter_map(entry).collect()
    });
    CODES
        .iter()
        .find(|(own, _)| *own == lang)
        .map(|&(_, code)| code)
}
