//! The language pair in the name of a model's folder or file.

use super::KnownLanguage;

/// The codes that start a name such as `de-en`, `de_en`, `zh-Hans-en` or `en-de-tiny`.
pub fn separated_pair(name: &str) -> Option<(String, String)> {
    // `my` is Burmese too, but not before a whole pair.
    if let Some(pair) = name.strip_prefix("my-").and_then(leading_pair) {
        return Some(pair);
    }
    leading_pair(name)
}

fn leading_pair(name: &str) -> Option<(String, String)> {
    let is_script =
        |part: &str| ["hans", "hant", "cyrl", "latn"].contains(&part.to_ascii_lowercase().as_str());
    let mut parts = name.split(['-', '_', '.']).peekable();
    let mut next = || {
        let base = parts.next()?;
        // Capitals tell the region in `pt-BR-en` from a language.
        let is_region = |part: &str| {
            part.len() == 2 && part == part.to_uppercase() && base != base.to_uppercase()
        };
        let code = base.to_ascii_lowercase();
        Some(
            match parts.next_if(|part| is_script(part) || is_region(part)) {
                Some(subtag) => format!("{code}-{subtag}"),
                None => code,
            },
        )
    };
    let (source, target) = (next()?, next()?);
    is_pair(&source, &target, parts.next().is_none()).then_some((source, target))
}

/// The codes that start a name such as `ende.student` or `zh_hanten.intgemm`.
pub fn joined_pair(name: &str) -> Option<(String, String)> {
    let pair = name.split('.').next()?;
    let at = if pair.starts_with("en") || pair.len() == 4 {
        2
    } else {
        pair.strip_suffix("en")?.len()
    };
    let (source, target) = pair.split_at_checked(at)?;
    is_pair(source, target, true).then(|| (source.to_owned(), target.to_owned()))
}

/// Most short words look like codes, so one that the table lacks counts only if it stands alone with English.
fn is_pair(source: &str, target: &str, stand_alone: bool) -> bool {
    let is_known = |code: &str| {
        let base = code.split(['-', '_']).next().unwrap_or(code);
        KnownLanguage::find(&base.to_ascii_lowercase()).is_some()
    };
    let is_short_code =
        |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase());
    let with_english =
        (source == "en" && is_short_code(target)) || (target == "en" && is_short_code(source));
    (is_known(source) && is_known(target)) || (stand_alone && with_english)
}
