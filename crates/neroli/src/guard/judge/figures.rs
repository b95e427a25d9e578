//! Finds a source's figures among the digits of its translation, and says which are lost and which were added.

use std::ops::Range;

use neroli_text::figures::{Reading, Run, runs};
use neroli_text::sort_by_numbers;

use super::candidates::{self, Likeness};
use super::meaning::{self, Comparison};
use super::numbers::{Numbers, Span};
use super::{facts_of, spelling, times};
use crate::guard::fact::Fact;
use crate::guard::mask::Masked;
use crate::guard::rewrite::Edit;
use crate::translation::Translation;

/// A figure with fewer digits than this, zeros at its ends aside, may be spelt in words.
const SHORTEST_DEMANDED: usize = 3;
const YEAR_DIGITS: usize = 4;

/// Returns the atoms whose figures are missing or changed, and adds the forms that the others should have.
pub(super) fn lost(
    masked: &Masked,
    translation: &Translation,
    numbers: &mut Numbers,
    rewrites: &mut Vec<Edit>,
) -> Vec<usize> {
    let mut open: Vec<(usize, &Fact)> = facts_of(masked)
        .filter(|&(atom, _)| !masked.atoms[atom].hidden)
        .collect();
    // A longer figure goes first, as it may hold a shorter one.
    sort_by_numbers(&mut open, |(_, fact)| {
        let digits: usize = fact.figure.groups.iter().map(String::len).sum();
        (usize::MAX - digits, 0)
    });
    let all: Vec<&Fact> = open.iter().map(|&(_, fact)| fact).collect();

    open.retain(|(_, fact)| !claim_time(numbers, fact));
    for likeness in Likeness::CLOSEST_FIRST {
        open.retain(|(_, fact)| {
            let Some(place) = find_sound(masked, numbers, fact, likeness, &all) else {
                return true;
            };
            if likeness != Likeness::Value {
                rewrites.extend(spelling::separators(numbers, fact, &place));
                rewrites.extend(spelling::ordinal_sign(numbers, fact, &place));
            }
            numbers.claim(&place);
            false
        });
    }
    open.retain(|(_, fact)| !claim_period(numbers, fact) && !claim_with_fraction(numbers, fact));

    let mut lost = Vec::new();
    for &(atom, fact) in &open {
        let is_translated = translation.covers(&masked.shown[atom]) || is_echo(masked, atom, &open);
        if !is_translated || !may_be_in_words(numbers, fact) {
            lost.push(atom);
            rewrites.extend(separators_of_changed(numbers, fact, &all));
        }
    }
    lost
}

/// The figures whose stand-ins have come back with another scale or currency.
pub(super) fn changed_around_stand_ins(
    masked: &Masked,
    numbers: &Numbers,
    places: &[Vec<Range<usize>>],
) -> Vec<usize> {
    let mut changed = Vec::new();
    for (atom, fact) in facts_of(masked) {
        if let [place] = places[atom].as_slice()
            && !Comparison::new(masked, fact, numbers, place.clone()).keeps_what_is_uncovered()
        {
            changed.push(atom);
        }
    }
    changed
}

/// The long figures that are left. Words such as "two hundred" become round ones, which do not count.
pub(super) fn additions(numbers: &Numbers, source: &str) -> Vec<Range<usize>> {
    let mut added = numbers.unclaimed();
    added.retain(|span| !is_round(&numbers.digits(span)));
    if !added.is_empty() {
        let own = runs(source);
        added.retain(|span| !is_said_again(numbers, span, &own));
    }
    added.iter().map(|span| numbers.range(span)).collect()
}

fn claim_time(numbers: &mut Numbers, fact: &Fact) -> bool {
    let place = times::find(numbers, &fact.figure);
    place.inspect(|place| numbers.claim(place)).is_some()
}

/// The first place that has the figure's value, with the same sign, scale, unit and currency.
fn find_sound(
    masked: &Masked,
    numbers: &Numbers,
    fact: &Fact,
    likeness: Likeness,
    all: &[&Fact],
) -> Option<Range<usize>> {
    let is_sound = |place: &Range<usize>| {
        let comparison = Comparison::new(masked, fact, numbers, place.clone());
        let keeps_scale = match likeness {
            Likeness::Value => !comparison.leaves_range_start_behind(),
            Likeness::Groups | Likeness::Digits => comparison.keeps_scale(),
        };
        keeps_scale && comparison.keeps_signs_and_unit()
    };
    candidates::find(numbers, fact, likeness, all)
        .into_iter()
        .find(is_sound)
}

/// A figure that has lost its sign or its unit may still be delivered, and must not have wrong separators as well.
fn separators_of_changed(numbers: &mut Numbers, fact: &Fact, all: &[&Fact]) -> Option<Edit> {
    if fact.figure.groups.len() == 1 {
        return None;
    }
    let places = candidates::find(numbers, fact, Likeness::Groups, all);
    let place = places.first()?;
    numbers.claim(place);
    spelling::separators(numbers, fact, place)
}

/// Claims the decimal that a number and a fraction have become, as 29¾ may become 29.75.
fn claim_with_fraction(numbers: &mut Numbers, fact: &Fact) -> bool {
    if !fact.following.starts_with(['¼', '½', '¾']) {
        return false;
    }
    let is_decimal = |span: &Span| span.len() == 2 && numbers.runs[span.start].digits == fact.typed;
    let Some(span) = numbers.unclaimed().into_iter().find(is_decimal) else {
        return false;
    };
    numbers.claim(&numbers.range(&span));
    true
}

/// Claims another way to name a decade or a century: the 1980s are the 80s, and the 1500s the 16th century.
fn claim_period(numbers: &mut Numbers, fact: &Fact) -> bool {
    let [digits] = fact.figure.groups.as_slice() else {
        return false;
    };
    if fact.figure.beside.is_measured() {
        return false;
    }
    let is_same_period = |span: &Span| {
        let found = numbers.digits(span);
        let after = &numbers.text[numbers.range(span).end..];
        names_period(digits, &fact.following, &found) || names_period(&found, after, digits)
    };
    let mut unclaimed = numbers.unclaimed().into_iter();
    let Some(span) = unclaimed.find(|span| span.len() == 1 && is_same_period(span)) else {
        return false;
    };
    numbers.claim(&numbers.range(&span));
    true
}

/// Whether a `year`, with the text `after` it, starts the decade or the century that `short` names.
fn names_period(year: &str, after: &str, short: &str) -> bool {
    // Without an ending, as "1500s" has, the number may be any count.
    let has_ending = after.starts_with(|next: char| next.is_alphabetic() || "'’-".contains(next));
    let is_recent = year.starts_with("19") || year.starts_with("20");
    (is_decade_of(year, short) && (has_ending || is_recent))
        || (is_century_of(year, short) && has_ending)
}

fn is_decade_of(year: &str, short: &str) -> bool {
    year.len() == YEAR_DIGITS && year.ends_with('0') && year[2..] == *short
}

fn is_century_of(year: &str, short: &str) -> bool {
    let hundreds = year
        .strip_suffix("00")
        .and_then(|own| own.parse::<u8>().ok());
    hundreds.is_some_and(|hundreds| short.parse() == Ok(usize::from(hundreds) + 1))
}

/// Whether a figure that was not found can have become words. Any digits that are left may be what it became instead.
fn may_be_in_words(numbers: &Numbers, fact: &Fact) -> bool {
    let figure = &fact.figure;
    let is_easy_to_say = match figure.reading {
        Reading::Time { hour, minute, .. } => minute == 0 && times::mentions_half_of(numbers, hour),
        Reading::Amount {
            has_fraction: false,
        } => is_round(&figure.groups.concat()) && !is_year(&figure.groups),
        _ => false,
    };
    let is_in_name = |span: &Span| {
        let before = &numbers.text[..numbers.range(span).start];
        before.ends_with(|last: char| last.is_ascii_alphabetic())
    };
    is_easy_to_say
        && numbers.unclaimed().iter().all(is_in_name)
        && meaning::is_kept_in_words(numbers, fact)
}

/// Whether the source says a figure twice around one word, and the other was found: Portuguese "de 12 em 12 horas" is
/// "every 12 hours".
fn is_echo(masked: &Masked, atom: usize, open: &[(usize, &Fact)]) -> bool {
    let text_of = |atom: usize| &masked.text[masked.shown[atom].clone()];
    let echoes = |other: usize| {
        let (first, second) = (atom.min(other), atom.max(other));
        let gap = masked
            .text
            .get(masked.shown[first].end..masked.shown[second].start);
        let word = gap.unwrap_or_default().trim();
        let is_one_word = word.len() > 1 && word.chars().all(char::is_lowercase);
        is_one_word
            && text_of(first) == text_of(second)
            && open.iter().all(|&(lost, _)| lost != other)
    };
    (atom > 0 && echoes(atom - 1)) || (atom + 1 < masked.atoms.len() && echoes(atom + 1))
}

/// A translator may say a figure of the source again, but not beside itself with no word between.
fn is_said_again(numbers: &Numbers, span: &Span, source: &[Run]) -> bool {
    let repeats_last = |run: usize| {
        (1..numbers.runs.len()).contains(&run)
            && numbers.runs[run].digits == numbers.runs[run - 1].digits
            && !numbers.separator_before(run).contains(char::is_alphabetic)
    };
    let digits = numbers.digits(span);
    let is_same = |run: &Run| run.digits == digits || is_decade_of(&digits, &run.digits);
    span.len() == 1
        && source.iter().any(is_same)
        && !repeats_last(span.start)
        && !repeats_last(span.end)
}

fn is_round(digits: &str) -> bool {
    digits.trim_matches('0').len() < SHORTEST_DEMANDED
}

fn is_year(groups: &[String]) -> bool {
    matches!(groups, [digits] if digits.len() == YEAR_DIGITS && !digits.ends_with('0'))
}
