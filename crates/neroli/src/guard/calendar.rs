//! Names of days and months. Where a field has no other words, they are written as CLDR has them. Elsewhere the model
//! sees them in full, since it takes `Wed` and `sex` for other words.

use std::ops::Range;

use neroli_text::calendar::{Calendar, Mention, Standing, Width, is_dash};

use super::atoms::{Atom, Rule, Wanted, merge, touching};
use super::dictionary::capitalize;
use super::mask::Passage;
use super::rewrite::Edit;

/// The calendars of a translation's two languages.
#[derive(Clone, Copy)]
pub(crate) struct Calendars<'a> {
    pub source: &'a Calendar,
    pub target: &'a Calendar,
}

impl Calendars<'_> {
    /// Sees to the names in a `passage`, which is this `field` of a segment with these `mentions`.
    pub fn guard(self, passage: &mut Passage, field: &Range<usize>, mentions: &[Mention]) {
        let own = free_mentions(passage, field, mentions);
        if own.is_empty() {
            return;
        }
        let is_alone = !has_other_words(passage.text, &own);
        let needs_model = !is_alone || is_date(passage.text, &own);
        if !needs_model && let Some(terms) = self.terms(passage.text, &own) {
            let atoms = std::mem::take(&mut passage.atoms);
            passage.atoms = merge(terms, atoms);
        } else {
            passage.names_in_full = self.names_in_full(passage.text, &own);
        }
    }

    /// There are none if the target's names are unknown.
    fn terms(self, text: &str, mentions: &[Mention]) -> Option<Vec<Atom>> {
        let mut terms = Vec::new();
        for mention in mentions {
            let typed = &text[mention.range.clone()];
            let name = self.target.name(mention, mention.width)?;
            let translation = if is_in_capitals(typed) {
                name.to_uppercase()
            } else if typed.starts_with(char::is_lowercase) && self.source.capitalises(mention) {
                name.to_lowercase()
            } else {
                with_capital_of(typed, name)
            };
            let wanted = Wanted {
                translation,
                uncapitalised: None,
                may_be_verb: false,
            };
            terms.push(Atom::hidden(mention.range.clone(), Rule::Term(wanted)));
        }
        Some(terms)
    }

    /// Each edit is of one name, or of what follows one.
    fn names_in_full(self, text: &str, mentions: &[Mention]) -> Vec<Edit> {
        let mut edits = Vec::new();
        // Where its grammar is unknown, a language may need another form of the name.
        let Some(range_word) = self.source.range_word() else {
            return edits;
        };
        for (index, mention) in mentions.iter().enumerate() {
            if mention.width != Width::Short || mention.standing < Standing::Confirmed {
                continue;
            }
            let Some(name) = self.source.name(mention, Width::Wide) else {
                continue;
            };
            let (before, after) = (&text[..mention.range.start], &text[mention.range.end..]);
            let spelling = if before.is_empty() {
                with_capital_of(text, name)
            } else {
                name.to_owned()
            };
            edits.push((mention.range.clone(), spelling));

            let end = mention.range.end;
            let next = mentions.get(index + 1);
            if let Some(next) = next.filter(|next| are_ends_of_range(text, mention, next)) {
                edits.push((end..next.range.start, format!(" {range_word} ")));
            } else if after.starts_with('.') && after.contains(char::is_alphanumeric) {
                edits.push((end..end + ".".len(), String::new()));
            }
        }
        edits
    }
}

/// Joins the `fields` of `text` that a range has been divided into, as in `Open Mon - Fri`.
pub(crate) fn join_ranges(text: &str, fields: &mut Vec<Range<usize>>, mentions: &[Mention]) {
    fields.dedup_by(|next, kept| {
        let index = mentions.partition_point(|mention| mention.range.start < next.start);
        let joins = match (mentions[..index].last(), mentions.get(index)) {
            (Some(first), Some(last)) => {
                last.range.start == next.start && are_ends_of_range(text, first, last)
            }
            _ => false,
        };
        if joins {
            kept.end = next.end;
        }
        joins
    });
}

fn are_ends_of_range(text: &str, first: &Mention, last: &Mention) -> bool {
    let between = text[first.range.end..last.range.start].trim_matches(['.', ' ']);
    first.cycle == last.cycle && between.strip_prefix(is_dash) == Some("")
}

/// Those in the `field` that are no part of an atom, such as a glossary's term. They count from the field's start.
fn free_mentions(passage: &Passage, field: &Range<usize>, mentions: &[Mention]) -> Vec<Mention> {
    let first = mentions.partition_point(|mention| mention.range.start < field.start);
    let mut own = Vec::new();
    for mention in &mentions[first..] {
        if mention.range.end > field.end {
            break;
        }
        let range = mention.range.start - field.start..mention.range.end - field.start;
        let atoms = touching(&passage.atoms, &range);
        if atoms.iter().all(|atom| atom.rule == Rule::Optional) {
            own.push(Mention { range, ..*mention });
        }
    }
    own
}

/// The parts of `text` around the `mentions`.
fn rest<'a>(text: &'a str, mentions: &[Mention]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for mention in mentions {
        parts.push(&text[start..mention.range.start]);
        start = mention.range.end;
    }
    parts.push(&text[start..]);
    parts
}

fn has_other_words(text: &str, mentions: &[Mention]) -> bool {
    let parts = rest(text, mentions);
    parts.iter().any(|part| part.contains(char::is_alphabetic))
}

/// Whether it has a number that the target may put in another place, or join with a word: `Aug 5`, `March 2024`.
fn is_date(text: &str, mentions: &[Mention]) -> bool {
    let parts = rest(text, mentions);
    let has_number = parts.iter().any(|part| part.contains(char::is_numeric));
    let is_of_date = |own: &Mention| own.standing == Standing::InDate || own.width == Width::Wide;
    has_number && mentions.iter().any(is_of_date)
}

fn is_in_capitals(typed: &str) -> bool {
    let mut capitals = typed.chars().filter(|letter| letter.is_uppercase());
    capitals.nth(1).is_some() && !typed.contains(char::is_lowercase)
}

fn with_capital_of(typed: &str, name: &str) -> String {
    if typed.starts_with(char::is_uppercase) {
        capitalize(name)
    } else {
        name.to_owned()
    }
}
