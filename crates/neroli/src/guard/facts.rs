//! Adds to a sentence's atoms what the judge compares: figures, labels, lists of codes, brackets and quotations.

use neroli_text::figures::{Figure, Reading, find_figures, listed_with};
use neroli_text::{is_word_character, sort_by_numbers};

use super::atoms::{Atom, Rule, merge, touching};
use super::fact::{Fact, Languages};
use super::pairs::{Enclosure, Pair, find_pairs};

const LONGEST_NUMERAL: usize = 5;
const MOST_DIGITS_OF_LABEL: usize = 2;
/// A name with this many digits is a code.
const FEWEST_DIGITS_OF_CODE: usize = 4;

pub(super) fn find_facts(sentence: &str, mut atoms: Vec<Atom>, languages: &Languages) -> Vec<Atom> {
    atoms.retain(|atom| atom.hidden || atom.rule != Rule::Digits);
    let (optional, others) = atoms
        .into_iter()
        .partition(|atom| atom.rule == Rule::Optional);
    let pairs = find_pairs(sentence);
    let atoms = merge(others, labels(sentence, &pairs));
    let found = [
        figures(sentence, &atoms, languages),
        signs(sentence, &pairs),
        optional,
    ];
    found.into_iter().fold(atoms, merge)
}

fn figures(sentence: &str, taken: &[Atom], languages: &Languages) -> Vec<Atom> {
    let figures = find_figures(sentence, languages.source.as_deref());
    let mut atoms: Vec<Atom> = Vec::new();
    for (index, figure) in figures.iter().enumerate() {
        if is_part_of_word(sentence, figure) {
            continue;
        }
        let listed = listed_with(sentence, &figures, figure.range.start);
        let mut fact = Fact::new(
            sentence,
            without_taken_unit(figure, taken),
            listed,
            languages,
        );

        let free_start = atoms.last().map_or(0, |last| last.range.end);
        let free_end = figures
            .get(index + 1)
            .map_or(sentence.len(), |next| next.range.start);
        let cover = &fact.cover.range;
        if cover.start < free_start || cover.end > free_end || !touching(taken, cover).is_empty() {
            fact.cover_digits_only();
        }
        atoms.push(Atom::tried(
            fact.cover.range.clone(),
            Rule::Figure(Box::new(fact)),
        ));
    }
    atoms
}

/// Digits inside a word, as in `H2O` or `mp3`, are that word's.
fn is_part_of_word(sentence: &str, figure: &Figure) -> bool {
    let before = &sentence[..figure.range.start];
    figure.beside.currency_symbol().is_none()
        && before.ends_with(|last: char| last.is_ascii_alphabetic())
}

/// A unit such as `km²` is an atom of its own.
fn without_taken_unit(figure: &Figure, taken: &[Atom]) -> Figure {
    let mut figure = figure.clone();
    let start = figure.range.end;
    figure
        .beside
        .unit
        .take_if(|(_, end)| !touching(taken, &(start..*end)).is_empty());
    figure
}

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// A letter or a Roman numeral.
    Letter,
    SmallNumber,
    Other,
}

impl Content {
    fn of(held: &str) -> Self {
        let is_made_of = |bytes: &[u8], most: usize| {
            (1..=most).contains(&held.len()) && held.bytes().all(|byte| bytes.contains(&byte))
        };
        let is_letter = held.len() == 1 && held.starts_with(char::is_alphabetic);
        if is_letter || is_made_of(b"ivx", LONGEST_NUMERAL) {
            Self::Letter
        } else if is_made_of(b"0123456789", MOST_DIGITS_OF_LABEL) {
            Self::SmallNumber
        } else {
            Self::Other
        }
    }
}

/// A letter or a Roman numeral in brackets, with the numbers and labels that it touches: `(b)`, `4.2(b)(iii)`.
fn labels(sentence: &str, pairs: &[Pair]) -> Vec<Atom> {
    let mut atoms: Vec<Atom> = Vec::new();
    for pair in pairs.iter().filter(|pair| pair.kind == Enclosure::Brackets) {
        let content = Content::of(&sentence[pair.opening.end..pair.closing.start]);
        if content == Content::Other {
            continue;
        }
        if let Some(last) = atoms.last_mut()
            && last.range.end == pair.opening.start
        {
            last.range.end = pair.closing.end;
            continue;
        }
        let start = start_of_number(&sentence[..pair.opening.start]);
        let is_lone_number = content == Content::SmallNumber && start == pair.opening.start;
        let ends_word = sentence[..start].ends_with(is_word_character);
        if !is_lone_number && !ends_word && !is_editors_letter(sentence, pair) {
            atoms.push(Atom::tried(start..pair.closing.end, Rule::Exact));
        }
    }
    atoms
}

/// Where the digits and dots start that end `text`. That is its length if there are none.
fn start_of_number(text: &str) -> usize {
    let rest = text.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    text.len() - text[rest.len()..].trim_start_matches('.').len()
}

/// As in `[w]hile`.
fn is_editors_letter(sentence: &str, pair: &Pair) -> bool {
    sentence[pair.opening.start..].starts_with('[')
        && sentence[pair.closing.end..].starts_with(is_word_character)
}

fn signs(sentence: &str, pairs: &[Pair]) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for pair in pairs {
        let rule = Rule::Sign(pair.kind);
        if pair.holds_ending(sentence) {
            atoms.push(Atom::tried(pair.opening.start..pair.closing.end, rule));
        } else {
            atoms.push(Atom::tried(pair.opening.clone(), rule.clone()));
            atoms.push(Atom::tried(pair.closing.clone(), rule));
        }
    }
    sort_by_numbers(&mut atoms, |atom| (atom.range.start, 0));
    atoms
}

/// Models mix up the items of a list of dates, addresses or codes, so it is hidden whole.
pub(super) fn join_lists(sentence: &str, atoms: Vec<Atom>) -> Vec<Atom> {
    let mut joined: Vec<Atom> = Vec::with_capacity(atoms.len());
    let mut follows_item = false;
    for atom in atoms {
        let is_item = is_list_item(sentence, &atom);
        if follows_item
            && is_item
            && let Some(last) = joined.last_mut()
            && matches!(
                sentence[last.range.end..atom.range.start].trim(),
                "," | ";" | ""
            )
        {
            *last = Atom::hidden(last.range.start..atom.range.end, Rule::Exact);
        } else {
            joined.push(atom);
        }
        follows_item = is_item;
    }
    joined
}

fn is_list_item(sentence: &str, atom: &Atom) -> bool {
    match &atom.rule {
        Rule::Figure(fact) => fact.figure.reading == Reading::Code && fact.figure.groups.len() > 2,
        Rule::Exact => {
            let digits = sentence[atom.range.clone()]
                .bytes()
                .filter(u8::is_ascii_digit);
            digits.count() >= FEWEST_DIGITS_OF_CODE
        }
        _ => false,
    }
}
