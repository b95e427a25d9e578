//! The language of each text, for DeepL detects them one by one.

use neroli::Format;
use neroli_hub::{Language, Translator};

use crate::languages::sample;

const CONFIDENT: f32 = 0.9;

/// A text that is in doubt, as a word or two often are, goes with the others if those leave no doubt and agree.
pub fn detect(
    translator: &Translator,
    texts: &[String],
    format: Format,
    target: &Language,
) -> neroli_hub::Result<Vec<Language>> {
    let guess = |text: &str| translator.guess_for(target, text, format);
    let guesses = texts
        .iter()
        .map(|text| guess(text))
        .collect::<Result<Vec<_>, _>>()?;
    if guesses.len() > 1 {
        let all = guess(&sample(texts))?;
        let agree = guesses
            .iter()
            .all(|own| own.confidence < CONFIDENT || own.language == all.language);
        if agree && all.confidence >= CONFIDENT {
            return Ok(vec![all.language; texts.len()]);
        }
    }
    Ok(guesses.into_iter().map(|own| own.language).collect())
}
