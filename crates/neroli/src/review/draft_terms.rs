//! Finds the terms that a document defines or repeats, as the start of a glossary.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use neroli_text::{Glossary, find_terms, words};

use super::varied_terms::{Rendering, join_forms};
use crate::ReviewRow;

/// A longer quotation is no term.
const MOST_DEFINED_WORDS: usize = 6;
const LONGEST_TERM_BYTES: usize = 100;
const LEAST_USES_OF_CAPITALISED: usize = 2;
const LEAST_USES_OF_PLAIN_WORD: usize = 5;
const QUOTATION_MARKS: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// A word or a phrase that may deserve a place in a glossary.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DraftTerm {
    /// As the source spells it.
    pub source: String,
    /// Whether it stands in quotation marks somewhere, as a contract's terms do where they are defined.
    pub is_defined: bool,
    /// How often it occurs, other than inside a longer term.
    pub count: usize,
    /// What it became, the commonest first. There are none if the alignments do not tell.
    pub renderings: Vec<Rendering>,
}

#[derive(Default)]
struct Uses<'a> {
    count: usize,
    forms: BTreeMap<&'a str, Vec<usize>>,
}

impl DraftTerm {
    /// Reads the `rows` of a translation. Defined terms come first, and then the commonest.
    pub fn find(rows: &[ReviewRow]) -> Vec<Self> {
        let defined: BTreeSet<&str> = rows
            .iter()
            .flat_map(|row| quoted_terms(&row.source))
            .collect();
        let mut spellings = repeated_terms(rows);
        spellings.extend(defined.iter().map(|&term| term.to_owned()));
        spellings.retain(|term| term.len() <= LONGEST_TERM_BYTES);

        let mut found = Vec::new();
        for (source, uses) in find_uses(rows, &spellings) {
            let is_defined = defined.contains(source);
            if uses.count >= LEAST_USES_OF_CAPITALISED {
                let renderings = join_forms(uses.forms).unwrap_or_default();
                found.push(Self {
                    source: source.to_owned(),
                    is_defined,
                    count: uses.count,
                    renderings,
                });
            }
        }
        found.sort_by_key(|term| Reverse((term.is_defined, term.count)));
        found
    }
}

/// Terms are matched as a glossary of them would.
fn find_uses<'a>(
    rows: &'a [ReviewRow],
    spellings: &'a BTreeSet<String>,
) -> BTreeMap<&'a str, Uses<'a>> {
    let glossary = Glossary::new(spellings.iter().map(|term| (term, ""))).unwrap_or_default();
    let mut all: BTreeMap<&str, Uses> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        for term in find_terms(&glossary, &row.source, None) {
            let written = &row.source[term.range.clone()];
            let Some(spelling) = spellings
                .get(written)
                .or_else(|| spellings.get(&written.to_lowercase()))
            else {
                continue;
            };
            let uses = all.entry(spelling).or_default();
            uses.count += 1;
            let aligned = row.terms.iter().find(|own| own.source == term.range);
            if let Some(form) = aligned.and_then(|own| row.translation.get(own.translation.clone()))
            {
                uses.forms.entry(form).or_default().push(index);
            }
        }
    }
    all
}

/// The short phrases in quotation marks that start with a capital.
fn quoted_terms(sentence: &str) -> impl Iterator<Item = &str> {
    let inside = sentence.split(QUOTATION_MARKS).skip(1).step_by(2);
    let terms = inside.map(|quoted| quoted.trim().trim_end_matches([',', '.']));
    terms.filter(|term| {
        let is_phrase = term
            .chars()
            .all(|own| own.is_alphanumeric() || " -'’".contains(own));
        is_phrase
            && term.starts_with(char::is_uppercase)
            && words(term).count() <= MOST_DEFINED_WORDS
    })
}

/// Capitalised phrases, and words that seem to be nouns. A glossary would spoil a verb.
fn repeated_terms(rows: &[ReviewRow]) -> BTreeSet<String> {
    // In most languages it is an article or a preposition, which a noun often follows and a verb never.
    let commonest = commonest_word(rows);
    let mut capitalised: BTreeMap<&str, usize> = BTreeMap::new();
    // All uses, and those as a noun.
    let mut plain: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for row in rows {
        for term in &row.terms {
            let Some(spelling) = row.source.get(term.source.clone()) else {
                continue;
            };
            let before = &row.source[..term.source.start];
            if before.ends_with('-') {
                continue;
            }
            if term.is_capitalised {
                *capitalised.entry(spelling).or_default() += 1;
            } else if !spelling.contains(char::is_uppercase) {
                let (all, as_noun) = plain.entry(spelling).or_default();
                *all += 1;
                *as_noun += usize::from(before.split_whitespace().next_back() == commonest);
            }
        }
    }
    capitalised.retain(|_, count| *count >= LEAST_USES_OF_CAPITALISED);
    plain.retain(|_, (all, as_noun)| *all >= LEAST_USES_OF_PLAIN_WORD && 5 * *as_noun >= *all);
    capitalised
        .into_keys()
        .chain(plain.into_keys())
        .map(str::to_owned)
        .collect()
}

fn commonest_word(rows: &[ReviewRow]) -> Option<&str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for row in rows {
        for word in words(&row.source) {
            *counts.entry(&row.source[word]).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|own| own.1).map(|own| own.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_a_short_capitalised_quotation() {
        let sentence = "A “Change of Control,” the \"Fund\" (not \"the rest\") and \"Stop! Now\" or «Prazo» It is.";
        assert_eq!(
            Vec::from_iter(quoted_terms(sentence)),
            ["Change of Control", "Fund", "Prazo"]
        );
    }
}
