//! Finds which languages of a file are a route's source and target.

use neroli_formats::bilingual::{Bilingual, Unit, is_unnamed};
use neroli_formats::language::LanguageTag;
use neroli_text::Tagged;
use neroli_text::languages::{Evidence, Traits};

/// So many units are read to tell the direction of a file that names no languages.
const SURVEYED: usize = 500;

/// Indices of a file's languages. A language may have several, one for each region.
pub(super) struct Direction {
    sources: Vec<usize>,
    targets: Vec<usize>,
}

impl Direction {
    /// Each way in which a `unit` says its source, with the first translation that it has.
    pub fn pairs<'a>(&'a self, unit: &'a Unit) -> impl Iterator<Item = [&'a Tagged; 2]> {
        let among = |wanted: &'a [usize]| {
            let versions = unit
                .versions
                .iter()
                .filter(move |own| wanted.contains(&own.0));
            versions.map(|own| &own.1)
        };
        let target = among(&self.targets).next();
        among(&self.sources).filter_map(move |source| Some([source, target?]))
    }

    fn between(source: usize, target: usize) -> Self {
        Self {
            sources: vec![source],
            targets: vec![target],
        }
    }
}

/// An error continues a sentence whose subject is the file.
pub(super) fn find(file: &Bilingual, [from, to]: [Option<&str>; 2]) -> Result<Direction, String> {
    let named = &file.languages;
    let (Some(from), Some(to), false) = (from, to, file.units.is_empty()) else {
        if named.len() > 2 && !file.units.is_empty() {
            return Err(
                "has more than two languages, and the model names none; name the model's"
                    .to_owned(),
            );
        }
        return Ok(Direction::between(0, 1));
    };
    let (sources, targets) = (indices_of(named, from), indices_of(named, to));
    if !sources.is_empty() && !targets.is_empty() {
        check_regions(file, &targets)?;
        return Ok(Direction { sources, targets });
    }
    // What the file does not name is taken to be the other language.
    let unnamed = Vec::from_iter((0..named.len()).filter(|&index| is_unnamed(&named[index])));
    match (unnamed.len(), sources.is_empty(), targets.is_empty()) {
        (1.., true, false) => Ok(Direction {
            sources: unnamed,
            targets,
        }),
        (1.., false, true) => Ok(Direction {
            sources,
            targets: unnamed,
        }),
        (2, true, true) if is_reversed(file, from, to) => {
            Ok(Direction::between(unnamed[1], unnamed[0]))
        }
        (2, true, true) => Ok(Direction::between(unnamed[0], unnamed[1])),
        _ => {
            let codes = Vec::from_iter(
                named
                    .iter()
                    .map(String::as_str)
                    .filter(|code| !is_unnamed(code)),
            );
            Err(format!(
                "is in {}, so it has nothing from {from} into {to}; give one with both languages",
                codes.join(", ")
            ))
        }
    }
}

/// Regions do not count, but Chinese in one script is no use for the other.
fn indices_of(named: &[String], code: &str) -> Vec<usize> {
    let is_traditional = |tag: &LanguageTag| matches!(tag.language_and_region(), (language, Some("TW" | "HK" | "MO")) if language.starts_with("zh"));
    let is_same = |index: &usize| {
        let tags = LanguageTag::new(&named[*index]).zip(LanguageTag::new(code));
        tags.is_some_and(|(own, wanted)| {
            let is_chinese = |tag: &LanguageTag| tag.as_str().starts_with("zh");
            if is_chinese(&own) && is_chinese(&wanted) {
                is_traditional(&own) == is_traditional(&wanted)
            } else {
                own.has_language_of(&wanted)
            }
        })
    };
    (0..named.len()).filter(is_same).collect()
}

/// A model knows no region, so it cannot choose between the translations for two.
fn check_regions(file: &Bilingual, targets: &[usize]) -> Result<(), String> {
    for unit in file.units.iter().filter(|_| targets.len() > 1) {
        let mut own = unit.versions.iter().filter(|own| targets.contains(&own.0));
        if let Some(first) = own.next()
            && let Some(other) = own.find(|own| own.0 != first.0 && own.1.text != first.1.text)
        {
            let [one, other] = [first.0, other.0].map(|index| &file.languages[index]);
            return Err(format!(
                "has translations into both {one} and {other}; export it with just one of them"
            ));
        }
    }
    Ok(())
}

/// Whether the first texts are in the target language and the second in the source's.
fn is_reversed(file: &Bilingual, from: &str, to: &str) -> bool {
    let Some((source, target)) = Traits::of(from).zip(Traits::of(to)) else {
        return false;
    };
    let (mut forward, mut backward) = (0, 0);
    for unit in file.units.iter().take(SURVEYED) {
        if let [(_, first), (_, second)] = &unit.versions[..] {
            let [first, second] =
                [first, second].map(|own| Evidence::new(&own.text, &source, &target));
            forward += first.source + second.target;
            backward += first.target + second.source;
        }
    }
    backward > forward
}
