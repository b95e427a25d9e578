//! The spans of a segment that must not be translated freely.

use std::ops::Range;

use neroli_text::{
    ATOM, Glossary, Plurals, Protection, Segment, find_protected, find_terms, is_word_character,
    sort_by_numbers,
};

use super::fact::Fact;
use super::pairs::Enclosure;
use crate::Options;

/// A name longer than this is unlikely to be copied well, and would cost many tokens to try.
const LONGEST_TRIED_NAME: usize = 32;
/// Nor is any other atom shown to the model if it is longer than this, so that a sentence that fits still does.
const LONGEST_TRIED: usize = 64;

/// The most letters of a unit or a variable.
const LONGEST_SYMBOL: usize = 3;
const SHORTEST_BLANK: &str = "___";

#[derive(Clone, Debug)]
pub(crate) struct Atom {
    pub range: Range<usize>,
    pub(super) rule: Rule,
    /// Whether the model sees a stand-in for it. If not, it sees the atom and is checked afterwards.
    pub(super) hidden: bool,
}

/// What must be in the translation.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rule {
    Exact,
    /// The same, but it plays no part in the sentence.
    Ornament,
    /// The same, but it takes the place of a number, which may be given.
    Quantity(Option<u8>),
    /// A number that no sentence or field may end in. Masking reads it as a figure, unless it is too long to show.
    Digits,
    /// Its value, unit and currency, or its time of day, in the target's form.
    Figure(Box<Fact>),
    /// A bracket or quotation mark of a pair, or one of the target's in its place.
    Sign(Enclosure),
    /// A glossary's translation.
    Term(Wanted),
    /// Nothing. But a mark divides this word, and can only keep its place if the word comes back.
    Optional,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Wanted {
    pub translation: String,
    /// The glossary's own spelling, if the translation has its capital only from the source.
    pub uncapitalised: Option<String>,
    /// Whether it is a plural that only the model can tell from a verb.
    pub may_be_verb: bool,
}

impl Atom {
    pub(super) fn hidden(range: Range<usize>, rule: Rule) -> Self {
        Self {
            range,
            rule,
            hidden: true,
        }
    }

    pub(super) fn tried(range: Range<usize>, rule: Rule) -> Self {
        Self {
            hidden: range.len() > LONGEST_TRIED,
            range,
            rule,
        }
    }

    /// Whether the model sees it and writes it in its own way, so that it is checked but never copied.
    pub(super) fn is_translated_in_place(&self) -> bool {
        !self.hidden && matches!(self.rule, Rule::Figure(_) | Rule::Sign(_))
    }

    /// The part of it in `range`, counted from the start of that.
    pub fn within(&self, range: &Range<usize>) -> Self {
        Self {
            range: self.range.start.max(range.start) - range.start
                ..self.range.end.min(range.end) - range.start,
            ..self.clone()
        }
    }
}

/// Those in `range` of the segment, sorted and disjoint. Plain text has none of its own.
pub(crate) fn find_atoms(
    segment: &Segment,
    range: Range<usize>,
    options: &Options,
    plurals: Option<Plurals>,
    is_plain: bool,
) -> Vec<Atom> {
    let text = &segment.text()[range.clone()];
    let (mut literals, names_and_numbers) = if options.raw {
        Default::default()
    } else {
        protected(segment, &range)
    };
    let mut terms = options
        .glossary
        .as_ref()
        .map_or_else(Vec::new, |glossary| terms(glossary, text, plurals));
    // A term inside an address or a path is not that term, but one that holds a whole literal is.
    terms.retain(|term| {
        touching(&literals, &term.range)
            .iter()
            .all(|literal| holds(&term.range, &literal.range))
    });
    // The format knows more of its own atoms, such as which are numbers.
    literals.retain(|literal| !text[literal.range.clone()].chars().eq([ATOM]));
    let from_format = if options.raw && is_plain {
        Vec::new()
    } else {
        of_format(segment, &range)
    };

    // Where two overlap, the earlier kind wins.
    let mut atoms = terms;
    for weaker in [
        literals,
        from_format,
        names_and_numbers,
        divided_words(segment, &range),
    ] {
        atoms = merge(atoms, weaker);
    }
    for atom in &mut atoms {
        atom.range = range.start + atom.range.start..range.start + atom.range.end;
    }
    atoms
}

/// The spans in `range` that are always hidden, and those that the model may first try to copy.
fn protected(segment: &Segment, range: &Range<usize>) -> (Vec<Atom>, Vec<Atom>) {
    let mut literals = Vec::new();
    let mut others = Vec::new();
    for found in find_protected(&segment.text()[range.clone()]) {
        match found.kind {
            Protection::Literal => literals.push(Atom::hidden(found.range, Rule::Exact)),
            Protection::Ornament => literals.push(Atom::hidden(found.range, Rule::Ornament)),
            Protection::Name if found.range.len() > LONGEST_TRIED_NAME => {
                others.push(Atom::hidden(found.range, Rule::Exact))
            }
            Protection::Name => others.push(Atom::tried(found.range, Rule::Exact)),
            // In `$25<sup>99</sup>` the mark is the separator.
            Protection::Amount | Protection::Number
                if divides_digits(segment, range.start, &found.range) =>
            {
                others.push(Atom::hidden(found.range, Rule::Quantity(None)));
            }
            Protection::Amount | Protection::Number => {
                others.push(Atom::tried(found.range, Rule::Digits))
            }
        }
    }
    let blanks = blanks(&segment.text()[range.clone()]);
    // An identifier has no such run, though `___of___` looks like one.
    literals.retain(|literal| {
        !is_word_with_blank(&segment.text()[range.clone()][literal.range.clone()])
    });
    (merge(literals, blanks), others)
}

/// The lines that a form leaves for a person to write on. Each stands for a word.
fn blanks(text: &str) -> Vec<Atom> {
    let mut atoms = Vec::new();
    let mut done = 0;
    while let Some(offset) = text[done..].find(SHORTEST_BLANK) {
        let start = done + offset;
        done = text.len() - text[start..].trim_start_matches('_').len();
        atoms.push(Atom::hidden(start..done, Rule::Exact));
    }
    atoms
}

fn is_word_with_blank(text: &str) -> bool {
    text.contains(SHORTEST_BLANK) && text.chars().all(|own| own == '_' || own.is_alphabetic())
}

fn of_format(segment: &Segment, range: &Range<usize>) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for (at, character) in segment.text()[range.clone()].match_indices(ATOM) {
        let rule = segment
            .number(range.start + at)
            .map_or(Rule::Exact, Rule::Quantity);
        atoms.push(Atom::hidden(at..at + character.len(), rule));
    }
    atoms
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn terms(glossary: &Glossary, text: &str, plurals: Option<Plurals>) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for term in find_terms(glossary, text, plurals) {
        let Some(translation) = term.translation else {
            atoms.push(Atom::hidden(term.range, Rule::Exact));
            continue;
        };
        let uncapitalised =
            uncapitalised(glossary, &text[term.range.clone()], &translation, plurals);
        atoms.push(Atom::hidden(
            term.range,
            Rule::Term(Wanted {
                translation,
                uncapitalised,
                may_be_verb: term.is_plural && plurals.is_some_and(Plurals::may_be_verbs),
            }),
        ));
    }
    atoms
}

/// The glossary's translation of a `term` in lower case, if the term has a capital and that is all that differs.
fn uncapitalised(
    glossary: &Glossary,
    term: &str,
    translation: &str,
    plurals: Option<Plurals>,
) -> Option<String> {
    let lower = term.to_lowercase();
    if term == lower || !term.contains(char::is_lowercase) {
        return None;
    }
    let found = find_terms(glossary, &lower, plurals)
        .pop()
        .filter(|found| found.range.len() == lower.len())?;
    found
        .translation
        .filter(|plain| plain.to_lowercase() == translation.to_lowercase())
}

/// Whether a mark starts or ends among the digits of `number`, which counts from `start` in the segment.
fn divides_digits(segment: &Segment, start: usize, number: &Range<usize>) -> bool {
    let (text, edges) = (segment.text(), segment.edges());
    let number = start + number.start..start + number.end;
    let first = edges.partition_point(|&edge| segment.position(edge) <= number.start);
    let has_digit = |part: &str| part.contains(|character: char| character.is_ascii_digit());
    let mut inside = edges[first..]
        .iter()
        .map(|&edge| segment.position(edge))
        .take_while(|&at| at < number.end);
    inside.any(|at| has_digit(&text[number.start..at]) && has_digit(&text[at..number.end]))
}

/// The atom that has text on both sides of `at`.
pub(crate) fn atom_across(atoms: &[Atom], at: usize) -> Option<&Atom> {
    touching(atoms, &(at..at + 1))
        .first()
        .filter(|atom| atom.range.start < at)
}

pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// The atoms, of a sorted list, that overlap `range`.
pub(crate) fn touching<'a>(atoms: &'a [Atom], range: &Range<usize>) -> &'a [Atom] {
    let rest = &atoms[atoms.partition_point(|atom| atom.range.end <= range.start)..];
    &rest[..rest.partition_point(|atom| overlap(&atom.range, range))]
}

/// Adds those of `weaker` that overlap none of `atoms`.
pub(super) fn merge(mut atoms: Vec<Atom>, mut weaker: Vec<Atom>) -> Vec<Atom> {
    weaker.retain(|atom| touching(&atoms, &atom.range).is_empty());
    atoms.append(&mut weaker);
    sort_by_numbers(&mut atoms, |atom| (atom.range.start, 0));
    atoms
}

/// The words in `range` that have an edge inside, counted from the start of that.
fn divided_words(segment: &Segment, range: &Range<usize>) -> Vec<Atom> {
    let (text, edges) = (&segment.text()[range.clone()], segment.edges());
    let [first, end] = [range.start, range.end]
        .map(|at| edges.partition_point(|&edge| segment.position(edge) < at));
    let mut words: Vec<Atom> = Vec::new();
    for at in edges[first..end]
        .iter()
        .map(|&edge| segment.position(edge) - range.start)
    {
        let is_new = words.last().is_none_or(|word| word.range.end <= at);
        if is_new
            && text[..at].ends_with(is_word_character)
            && text[at..].starts_with(is_word_character)
        {
            let start = text[..at].trim_end_matches(is_word_character).len();
            let word = start..text.len() - text[at..].trim_start_matches(is_word_character).len();
            words.push(divided_word(text, word));
        }
    }
    words.retain(|word| !word.hidden);
    words
}

/// A number must come back as it is, and so must a unit or a formula with an index, such as `m2` for m².
fn divided_word(text: &str, word: Range<usize>) -> Atom {
    let is_digit = |character: char| character.is_ascii_digit();
    let symbol = text[word.clone()].trim_start_matches(is_digit);
    let has_index = symbol.ends_with(is_digit)
        && symbol.trim_end_matches(is_digit).chars().count() <= LONGEST_SYMBOL;
    if symbol.is_empty() {
        Atom::tried(word, Rule::Exact)
    } else if has_index {
        Atom::tried(word.end - symbol.len()..word.end, Rule::Exact)
    } else {
        Atom::tried(word, Rule::Optional)
    }
}
