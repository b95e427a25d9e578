//! Tells the language of a text.

use neroli::Format;
use neroli_formats::Document;
use whatlang::{Detector, Lang};

use crate::{Language, ModelInfo};

/// More text than this changes no verdict, and only costs time.
const SAMPLE_BYTES: usize = 4 << 10;

/// Below this, trigrams are often confident and wrong in scripts that many languages share.
const FEW_WORDS: usize = 4;
const MANY_WORDS: usize = 12;

/// Common characters in their two forms, which tell the Chinese scripts apart.
const SIMPLIFIED: &str =
    "这个们来为国说时会对发学过还没么样经现开关点长问实体爱气话见东车书门电语请谢欢吗后从与无动业间两机华区号湾";
const TRADITIONAL: &str =
    "這個們來為國說時會對發學過還沒麼樣經現開關點長問實體愛氣話見東車書門電語請謝歡嗎後從與無動業間兩機華區號灣";

/// The likeliest language of a text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// The language.
    pub language: Language,
    /// From 0 to 1: how far it leads the next candidate. It is not a probability.
    pub confidence: f32,
}

/// The likeliest of `candidates` for plain `text`, or of the 70 languages that can be detected if none is given.
///
/// It is `None` if the text has no words, or none in a candidate's script. [`Hub::detect`](crate::Hub::detect) also
/// reads documents, and refuses a doubtful verdict.
///
/// ```
/// let found = neroli_hub::detect("Das Wetter ist heute schön, und wir gehen spazieren.", &[]).unwrap();
/// assert_eq!(found.language.code(), "de");
/// ```
pub fn detect(text: &str, candidates: &[Language]) -> Option<Detection> {
    let sample = sample([text]);
    let is_candidate = |lang: &Lang| {
        language(*lang, &sample).is_some_and(|found| candidates.iter().any(|candidate| candidate.is_like(&found)))
    };
    let detector = match candidates {
        [] => Detector::new(),
        _ => Detector::with_allowlist(Lang::all().iter().copied().filter(is_candidate).collect()),
    };
    // A script that only one language uses is reported whatever the candidates are.
    let info = detector.detect(&sample).filter(|info| candidates.is_empty() || is_candidate(&info.lang()))?;
    Some(Detection { language: language(info.lang(), &sample)?, confidence: info.confidence() as f32 })
}

/// A verdict that is safe to act on. The languages that `installed` models read need less evidence, but must still be the likeliest
/// of many, or German would pass for English wherever only English is expected.
pub(crate) fn decide(text: &str, format: Format, installed: &[ModelInfo]) -> Option<Detection> {
    let document = Document::parse(text, format).ok();
    let prose = match &document {
        Some(document) => sample(document.segments().iter().map(|segment| segment.text())),
        None => sample([text]),
    };
    let (overall, words) = (detect(&prose, &[])?, prose.split_whitespace().count());
    let shares_script = whatlang::detect_script(&prose).is_some_and(|script| script.langs().len() > 1);
    // Close neighbours, such as Danish and Norwegian, keep the lead small however long the text is.
    let needed = if words < MANY_WORDS { 0.9 } else { 0.25 };
    if overall.confidence > needed && !(shares_script && words < FEW_WORDS) {
        return Some(overall);
    }
    // This detector knows only 16 languages, but is much better on a few words.
    let second = Language::from_code(whichlang::detect_language(&prose).three_letter_code())?;
    let is_expected =
        |language: &Language| installed.iter().flat_map(|model| &model.sources).any(|known| known.is_like(language));
    match (second == overall.language, is_expected(&second)) {
        (true, _) => Some(overall),
        (false, true) => Some(Detection { language: second, confidence: 0.0 }),
        (false, false) => Some(overall).filter(|found| is_expected(&found.language) && found.confidence > 0.25),
    }
}

/// An answer however short the text is: doubt falls back on the languages of the `installed` models.
pub(crate) fn guess(text: &str, format: Format, installed: &[ModelInfo]) -> Detection {
    let known: Vec<Language> =
        installed.iter().flat_map(|model| model.sources.iter().chain([&model.target])).cloned().collect();
    let among_known = detect(text, &known).filter(|_| !known.is_empty());
    // In a few words, a language without a model is likelier a wrong guess than the truth, unless its script is its own.
    let is_short = text.split_whitespace().nth(FEW_WORDS - 1).is_none();
    let clear = decide(text, format, installed).filter(|found| {
        let is_known = known.iter().any(|known| known.is_like(&found.language));
        is_known || !is_short || among_known.is_none() || found.confidence >= 0.5
    });
    clear.or(among_known).unwrap_or(Detection { language: Language::english(), confidence: 0.0 })
}

/// The first words, without addresses and numbers.
pub(crate) fn sample<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let is_prose = |word: &&str| word.contains(char::is_alphabetic) && !word.contains("://") && !word.contains('@');
    let mut sample = String::new();
    for word in texts.into_iter().flat_map(str::split_whitespace).filter(is_prose) {
        sample.push_str(&word[..word.floor_char_boundary(SAMPLE_BYTES)]);
        sample.push(' ');
        if sample.len() >= SAMPLE_BYTES {
            break;
        }
    }
    sample
}

fn language(lang: Lang, text: &str) -> Option<Language> {
    let count = |forms: &str| text.chars().filter(|&character| forms.contains(character)).count();
    let traditional = lang == Lang::Cmn && count(TRADITIONAL) > count(SIMPLIFIED);
    Language::from_code(if traditional { "zh-Hant" } else { lang.code() })
}
