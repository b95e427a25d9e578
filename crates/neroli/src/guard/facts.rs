//! Adds to a sentence's atoms what the judge compares: figures, labels, lists of codes, brackets and quotations.

use neroli_text::figures::{Reading, find_figures};
use neroli_text::{is_word_character, sort_by_numbers};

use super::atoms::{Atom, Rule, merge, touching};
use super::fact::{Fact, Languages};
use super::pairs::{Enclosure, Pair, find_pairs};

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
    let mut atoms: Vec<Atom> = Vec::new();
    for mut figure in find_figures(sentence, languages.source.as_deref()) {
        // A unit such as `km²` is an atom of its own.
        figure.unit = figure
            .unit
            .filter(|&(_, end)| touching(taken, &(figure.range.end..end)).is_empty());
        // Digits inside a word, as in `H2O` or `mp3`, are that word's.
        let is_in_word = figure.currency.is_none()
            && sentence[..figure.range.start].ends_with(|last: char| last.is_ascii_alphabetic());
        let (fact, covered) = Fact::new(sentence, figure, languages);
        if !is_in_word
            && atoms
                .last()
                .is_none_or(|last| last.range.end <= covered.start)
        {
            atoms.push(Atom::tried(covered, Rule::Figure(Box::new(fact))));
        }
    }
    atoms
}

/// A letter or a Roman numeral in brackets, with the numbers and labels that it touches: `(b)`, `4.2(b)(iii)`.
fn labels(sentence: &str, pairs: &[Pair]) -> Vec<Atom> {
    let mut atoms: Vec<Atom> = Vec::new();
    for Pair {
        opening, closing, ..
    } in pairs.iter().filter(|pair| pair.kind == Enclosure::Brackets)
    {
        let (before, held) = (
            &sentence[..opening.start],
            &sentence[opening.end..closing.start],
        );
        let is_letter = held.len() == 1 && held.starts_with(char::is_alphabetic);
        let is_numeral =
            (1..=5).contains(&held.len()) && held.bytes().all(|byte| b"ivx".contains(&byte));
        let is_number =
            (1..=2).contains(&held.len()) && held.bytes().all(|byte| byte.is_ascii_digit());
        let start = before
            .trim_end_matches(|last: char| last.is_ascii_digit() || last == '.')
            .len();
        let start = opening.start - before[start..].trim_start_matches('.').len();
        match atoms.last_mut() {
            Some(last)
                if last.range.end == opening.start && (is_letter || is_numeral || is_number) =>
            {
                last.range.end = closing.end
            }
            _ if sentence[..start].ends_with(is_word_character) => {}
            // An editor's `[w]hile`.
            _ if sentence[opening.start..].starts_with('[')
                && sentence[closing.end..].starts_with(is_word_character) => {}
            _ if is_letter || is_numeral || (is_number && start < opening.start) => {
                atoms.push(Atom::tried(start..closing.end, Rule::Exact))
            }
            _ => {}
        }
    }
    atoms
}

fn signs(sentence: &str, pairs: &[Pair]) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for pair in pairs {
        let Pair {
            kind,
            opening,
            closing,
        } = pair;
        if pair.holds_ending(sentence) {
            atoms.push(Atom::tried(opening.start..closing.end, Rule::Sign(*kind)));
        } else {
            atoms.extend(
                [opening, closing].map(|sign| Atom::tried(sign.clone(), Rule::Sign(*kind))),
            );
        }
    }
    sort_by_numbers(&mut atoms, |atom| (atom.range.start, 0));
    atoms
}

/// Models mix up the items of a list of dates, addresses or codes, so it is hidden whole.
pub(super) fn join_lists(sentence: &str, atoms: Vec<Atom>) -> Vec<Atom> {
    let is_item = |atom: &Atom| match &atom.rule {
        Rule::Figure(fact) => fact.figure.reading == Reading::Code && fact.figure.groups.len() > 2,
        Rule::Exact => sentence[atom.range.clone()]
            .bytes()
            .filter(u8::is_ascii_digit)
            .nth(3)
            .is_some(),
        _ => false,
    };
    let mut joined: Vec<Atom> = Vec::with_capacity(atoms.len());
    let mut follows_item = false;
    for atom in atoms {
        let is_next = follows_item;
        follows_item = is_item(&atom);
        match joined.last_mut() {
            Some(last)
                if is_next
                    && follows_item
                    && matches!(
                        sentence[last.range.end..atom.range.start].trim(),
                        "," | ";" | ""
                    ) =>
            {
                *last = Atom::hidden(last.range.start..atom.range.end, Rule::Exact);
            }
            _ => joined.push(atom),
        }
    }
    joined
}
