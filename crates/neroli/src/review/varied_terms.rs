//! Finds the source terms that were translated in several ways.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use neroli_text::words;

use crate::ReviewRow;
use crate::guard::folded;
use crate::guard::is_same_word;

/// A word without a capital must occur this often to count as a term.
const LEAST_USES_OF_PLAIN_WORD: usize = 4;
/// A word counts as capitalised if it is so at least twice, and once in this many uses.
const USES_PER_CAPITAL: usize = 4;
/// A word with more translations than this is no term. The limit also keeps the time linear.
const MOST_RENDERINGS: usize = 12;

/// A repeated word or capitalised phrase of the source that was translated in several ways. That is often right, since
/// a word may have several meanings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariedTerm {
    /// As the source spells it.
    pub source: String,
    /// The code of the translations' language, if that is known.
    pub language: Option<String>,
    /// At least two, the commonest first.
    pub renderings: Vec<Rendering>,
}

/// One way in which a term was translated. Forms that differ only in their endings count as one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rendering {
    /// Its commonest form.
    pub text: String,
    /// The index of a row for each time that it was used, in order.
    pub rows: Vec<usize>,
}

/// All uses of one term.
#[derive(Default)]
struct Uses<'a> {
    /// One of its spellings, with as few capitals as any.
    plain_spelling: &'a str,
    /// The spelling of each use that has a capital of its own.
    capitalised: Vec<&'a str>,
    /// The rows of each form of its translation.
    forms: BTreeMap<&'a str, Vec<usize>>,
}

impl VariedTerm {
    /// Compares the `rows` of one or several files. Each target language is taken by itself.
    ///
    /// Capitalised terms come first, and then those that stray most often from their commonest translation.
    pub fn find<'a>(rows: impl IntoIterator<Item = &'a ReviewRow>) -> Vec<Self> {
        let mut found = Vec::new();
        for ((language, _), uses) in gather(rows) {
            let count: usize = uses.forms.values().map(Vec::len).sum();
            let is_capitalised =
                uses.capitalised.len() >= 2 && USES_PER_CAPITAL * uses.capitalised.len() >= count;
            if !is_capitalised && count < LEAST_USES_OF_PLAIN_WORD {
                continue;
            }
            let renderings = join_forms(uses.forms).unwrap_or_default();
            if renderings.len() < 2 {
                continue;
            }
            let rank = Reverse((is_capitalised, count - renderings[0].rows.len()));
            let spelling = if is_capitalised {
                uses.capitalised[0]
            } else {
                uses.plain_spelling
            };
            let term = Self {
                source: spelling.to_owned(),
                language: language.map(str::to_owned),
                renderings,
            };
            found.push((rank, term));
        }
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, term)| term).collect()
    }
}

/// By the target language, and the term in lower case.
fn gather<'a>(
    rows: impl IntoIterator<Item = &'a ReviewRow>,
) -> BTreeMap<(Option<&'a str>, String), Uses<'a>> {
    let mut all: BTreeMap<_, Uses> = BTreeMap::new();
    for (index, row) in rows.into_iter().enumerate() {
        for term in &row.terms {
            // A caller may have changed the row's texts.
            let (Some(spelling), Some(form)) = (
                row.source.get(term.source.clone()),
                row.translation.get(term.translation.clone()),
            ) else {
                continue;
            };
            let key = (row.language.as_deref(), spelling.to_lowercase());
            let uses = all.entry(key).or_default();
            uses.plain_spelling = uses.plain_spelling.max(spelling);
            if term.is_capitalised {
                uses.capitalised.push(spelling);
            }
            uses.forms.entry(form).or_default().push(index);
        }
    }
    all
}

/// Joins the forms of the same words. It is `None` if too many renderings remain.
pub(super) fn join_forms(forms: BTreeMap<&str, Vec<usize>>) -> Option<Vec<Rendering>> {
    let mut forms: Vec<(&str, Vec<usize>)> = forms.into_iter().collect();
    forms.sort_by_key(|(form, rows)| Reverse((rows.len(), form.len())));
    let mut renderings: Vec<Rendering> = Vec::new();
    for (form, rows) in forms {
        let is_alike = |known: &&mut Rendering| {
            has_words_of(&known.text, form) || has_words_of(form, &known.text)
        };
        if let Some(known) = renderings.iter_mut().find(is_alike) {
            known.rows.extend(rows);
        } else if renderings.len() < MOST_RENDERINGS {
            let text = form.to_owned();
            renderings.push(Rendering { text, rows });
        } else {
            return None;
        }
    }
    for rendering in &mut renderings {
        rendering.rows.sort_unstable();
    }
    renderings.sort_by_key(|rendering| Reverse(rendering.rows.len()));
    Some(renderings)
}

/// Whether `whole` has every word of `part`, in some form. An alignment often misses one word of several.
fn has_words_of(whole: &str, part: &str) -> bool {
    let whole = folded(whole);
    let part = folded(part);
    // A script without spaces has no words to compare.
    if words(&part).next().is_none() {
        return whole.contains(&part);
    }
    words(&part)
        .all(|word| words(&whole).any(|other| is_same_word(&part[word.clone()], &whole[other])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::response::TermUse;

    /// A row that is one capitalised term.
    fn row(source: &str, translation: &str, language: &str) -> ReviewRow {
        ReviewRow {
            place: None,
            range: 0..0,
            source: source.to_owned(),
            translation: translation.to_owned(),
            language: Some(language.to_owned()),
            log_probability: 0.0,
            repairs: Vec::new(),
            left_words: Vec::new(),
            is_withheld: false,
            origin: crate::Origin::Model,
            source_language: None,
            tags: Default::default(),
            segment: 0,
            terms: vec![TermUse {
                source: 0..source.len(),
                translation: 0..translation.len(),
                is_capitalised: true,
            }],
        }
    }

    fn renderings(forms: &[&str]) -> Vec<(String, Vec<usize>)> {
        let rows: Vec<_> = forms.iter().map(|form| row("Term", form, "pt")).collect();
        let all = VariedTerm::find(&rows)
            .into_iter()
            .flat_map(|term| term.renderings);
        all.map(|one| (one.text, one.rows)).collect()
    }

    #[test]
    fn other_words_are_listed_with_their_rows_and_the_commonest_first() {
        assert_eq!(
            renderings(&["Contrato", "Acordo", "acordos", "Acordo"]),
            [
                ("Acordo".to_owned(), vec![1, 2, 3]),
                ("Contrato".to_owned(), vec![0])
            ]
        );
        for pair in [
            ["empresa", "emprego"],
            ["PI da empresa", "IP da empresa"],
            ["合同", "协议"],
        ] {
            assert_eq!(renderings(&pair).len(), 2, "{pair:?}");
        }
    }

    #[test]
    fn endings_capitals_and_a_missed_word_are_no_other_translation() {
        assert_eq!(renderings(&["informação", "Informações"]), []);
        assert_eq!(renderings(&["obrigado", "OBRIGADA"]), []);
        assert_eq!(renderings(&["fim de semana", "semana"]), []);
    }

    #[test]
    fn each_language_is_taken_by_itself() {
        let rows = [row("Term", "Prazo", "pt"), row("Term", "Frist", "de")];
        assert_eq!(VariedTerm::find(&rows), []);
    }
}
