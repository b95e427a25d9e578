//! Keeps a sentence's quotation marks and dialogue dashes as its source has them.
//!
//! A model mixes the styles that it has learnt. It opens with one mark and closes with another, closes a quotation that
//! goes on in the next sentence, and ends with a quotation mark what a dash has begun.

use std::ops::Range;

use neroli_text::{is_quotation_mark, is_space};

use super::atoms::touching;
use super::mask::Masked;
use super::quote_marks::{QuoteMark, SINGLE, Side, find_quote_marks};
use super::rewrite::{Edit, edit};
use super::typography::dashes;
use crate::translation::Translation;

/// A text with its quotation marks.
struct Quoted<'a> {
    text: &'a str,
    marks: Vec<QuoteMark>,
    has_odd_double_marks: bool,
}

pub(super) fn restore(sentence: &str, masked: &Masked, translation: &mut Translation) {
    // Doubled marks, as a table escapes them, do not tell which opens and which closes.
    if sentence.contains("\"\"") || translation.text.contains("\"\"") {
        return;
    }
    let mut source = Quoted::new(sentence);
    // The model has seen a stand-in for these.
    source.marks.retain(|mark| {
        let atoms = touching(&masked.atoms, &mark.range);
        atoms.iter().all(|atom| !atom.hidden)
    });
    if source.marks.is_empty() {
        let edits = remove_added_marks(sentence, &Quoted::new(&translation.text));
        edit(translation, &edits);
    } else {
        let edits = match_lone_marks(&source, &Quoted::new(&translation.text));
        edit(translation, &edits);
        // A model that saw the marks as they were typed has chosen its own, unless it mixes them.
        let target = Quoted::new(&translation.text);
        if masked.simplified || target.mixes_styles() {
            let edits = match_style(&source, &target);
            edit(translation, &edits);
        }
    }
    // A dash inside a sentence may have another form in the target language.
    if masked.simplified || starts_with_dash(sentence) {
        let edits = match_dashes(sentence, &translation.text);
        edit(translation, &edits);
    }
}

fn starts_with_dash(text: &str) -> bool {
    text.starts_with(['-', '–', '—'])
}

impl<'a> Quoted<'a> {
    fn new(text: &'a str) -> Self {
        let marks = find_quote_marks(text);
        let is_double = |own: &char| is_quotation_mark(*own) && !SINGLE.contains(own);
        let has_odd_double_marks =
            !marks.is_empty() && text.chars().filter(is_double).count() % 2 == 1;
        Self {
            text,
            marks,
            has_odd_double_marks,
        }
    }

    fn spelling(&self, mark: &QuoteMark) -> &'a str {
        &self.text[mark.range.clone()]
    }

    fn lone(&self, side: Side) -> Option<&QuoteMark> {
        let mut marks = self.marks.iter();
        marks.find(|mark| mark.is_lone && mark.side == side)
    }

    /// The mark that opens before all its words, or that closes after them all.
    fn outermost(&self, side: Side) -> Option<&QuoteMark> {
        let mark = match side {
            Side::Opening => self.marks.first()?,
            Side::Closing => self.marks.last()?,
        };
        (mark.side == side && self.is_at_edge(mark)).then_some(mark)
    }

    /// The signs before all its words, or after them all.
    fn margin(&self, side: Side) -> &'a str {
        let mut parts = self.text.split(char::is_alphanumeric);
        let part = match side {
            Side::Opening => parts.next(),
            Side::Closing => parts.next_back(),
        };
        part.unwrap_or_default()
    }

    fn is_at_edge(&self, mark: &QuoteMark) -> bool {
        let outside = match mark.side {
            Side::Opening => &self.text[..mark.range.start],
            Side::Closing => &self.text[mark.range.end..],
        };
        !outside.contains(char::is_alphanumeric)
    }

    /// Whether it has both plain and curly marks.
    fn mixes_styles(&self) -> bool {
        let is_plain = |mark: &QuoteMark| self.spelling(mark).is_ascii();
        self.marks.iter().any(is_plain) && !self.marks.iter().all(is_plain)
    }

    /// Whether a mark has no partner. With an even number of its kind, one may only have been taken for the wrong side.
    fn is_stray(&self, mark: &QuoteMark) -> bool {
        mark.is_lone && (mark.is_single || self.has_odd_double_marks)
    }

    /// How many more marks open than close.
    fn balance(&self) -> isize {
        let change = |mark: &QuoteMark| if mark.side == Side::Opening { 1 } else { -1 };
        self.marks.iter().map(change).sum()
    }
}

/// For a source without quotation marks. A pair inside the translation stays, as it may set off a title.
fn remove_added_marks(source: &str, target: &Quoted) -> Vec<Edit> {
    if target.marks.is_empty() || source.contains(['"', '《', '〈']) {
        return Vec::new();
    }
    let own_dashes = dashes(source);
    let lost_dash = own_dashes.get(dashes(target.text).len());
    let is_speech = lost_dash.is_some() && starts_with_dash(source);
    let mut edits = Vec::new();
    for mark in &target.marks {
        // A single one may be an apostrophe that the source has too.
        let is_added = !mark.is_single || !source.contains(['\'', '’', '‘']);
        if !is_added
            || !(target.is_stray(mark)
                || is_speech
                || (mark.is_lone && is_garbled_apostrophe(target.text, &mark.range)))
        {
            continue;
        }
        if mark.is_lone && lost_dash.is_none() && is_garbled_apostrophe(target.text, &mark.range) {
            edits.push((mark.range.clone(), "'".to_owned()));
            continue;
        }
        match lost_dash.filter(|_| !target.is_at_edge(mark)) {
            Some(dash) => {
                let place = with_comma_and_spaces(target.text, &mark.range);
                edits.push((place, spelling_of_dash(source, dash)));
            }
            None => edits.push((mark.range.clone(), String::new())),
        }
    }
    edits
}

/// Models that learnt from damaged text write `it"s` and `students" work`.
fn is_garbled_apostrophe(text: &str, mark: &Range<usize>) -> bool {
    let (before, after) = (&text[..mark.start], &text[mark.end..]);
    let is_in_word = before.ends_with(char::is_lowercase) && after.starts_with(char::is_lowercase);
    is_in_word || (before.ends_with('s') && after.starts_with(' '))
}

/// With its spaces. It gets one in place of a sign after it.
fn spelling_of_dash(source: &str, dash: &Range<usize>) -> String {
    let mut spelling = source[dash.clone()].to_owned();
    if source[dash.end..].starts_with([',', '.']) {
        spelling.push(' ');
    }
    spelling
}

/// A dash takes the place of these too: `Thank you," said` becomes `Thank you — said`.
fn with_comma_and_spaces(text: &str, mark: &Range<usize>) -> Range<usize> {
    let belongs = |character| character == ',' || is_space(character);
    let start = text[..mark.start].trim_end_matches(belongs).len();
    let end = text.len() - text[mark.end..].trim_start_matches(belongs).len();
    start..end
}

/// Leaves a quotation open, or closes one, only where the source does.
fn match_lone_marks(source: &Quoted, target: &Quoted) -> Vec<Edit> {
    let (surplus, lacking) = match target.balance() - source.balance() {
        1 => (Side::Opening, Side::Closing),
        -1 => (Side::Closing, Side::Opening),
        _ => return Vec::new(),
    };
    if let Some(lost) = source.outermost(lacking)
        && !target.margin(lacking).contains(is_quotation_mark)
        && target.lone(surplus).map_or(!lost.is_single, |lone| {
            lone.is_single == lost.is_single || lost.is_single
        })
    {
        let at = match lacking {
            Side::Opening => 0,
            Side::Closing => target.text.len(),
        };
        return vec![(at..at, source.spelling(lost).to_owned())];
    }
    let added_at_edge = target
        .outermost(surplus)
        .filter(|_| source.outermost(surplus).is_none());
    let added = if source.lone(lacking).is_some() {
        added_at_edge
    } else if target.marks.len() > source.marks.len() {
        target.lone(surplus).filter(|mark| target.is_stray(mark))
    } else {
        None
    };
    Vec::from_iter(added.map(|mark| (mark.range.clone(), String::new())))
}

/// Gives the marks the source's style, unless the model has written whole pairs in its language's own.
fn match_style(source: &Quoted, target: &Quoted) -> Vec<Edit> {
    let is_of_other_script = |mark: &QuoteMark| source.spelling(mark) >= "\u{3000}";
    if is_style_of_target(source, target) || source.marks.iter().any(is_of_other_script) {
        return Vec::new();
    }
    let sides = |quoted: &Quoted| Vec::from_iter(quoted.marks.iter().map(|mark| mark.side));
    let correspond = sides(source) == sides(target);
    let mut edits = Vec::new();
    for (index, mark) in target.marks.iter().enumerate() {
        let counterpart = if correspond {
            source.marks.get(index)
        } else {
            likeliest_counterpart(source, mark)
        };
        if let Some(counterpart) = counterpart {
            edits.push((mark.range.clone(), source.spelling(counterpart).to_owned()));
        }
    }
    edits.retain(|(range, spelling)| target.text[range.clone()] != *spelling);
    edits
}

/// Whether the translation has whole pairs of one style that the model has chosen: curly or angled marks, or double
/// ones for plain single ones.
fn is_style_of_target(source: &Quoted, target: &Quoted) -> bool {
    let is_plain_single = |mark: &QuoteMark| source.spelling(mark) == "'" && !mark.is_lone;
    let has_no_style = source.marks.iter().all(is_plain_single);
    target.marks.iter().all(|mark| {
        let spelling = target.spelling(mark);
        let first = likeliest_counterpart(target, mark);
        let is_as_first = first.is_some_and(|first| target.spelling(first) == spelling);
        let is_chosen = !spelling.is_ascii() || (has_no_style && !mark.is_single);
        !mark.is_lone && is_as_first && is_chosen
    })
}

/// The first that is single or double as the `mark` is, or else any on its side.
fn likeliest_counterpart<'a>(source: &'a Quoted, mark: &QuoteMark) -> Option<&'a QuoteMark> {
    let mut on_side = source.marks.iter().filter(|own| own.side == mark.side);
    let alike = on_side.clone().find(|own| own.is_single == mark.is_single);
    alike.or_else(|| on_side.next())
}

/// Gives each dash its form in the source, if the translation has as many.
fn match_dashes(source: &str, target: &str) -> Vec<Edit> {
    let own = dashes(source);
    if own.is_empty() {
        return Vec::new();
    }
    let written = dashes(target);
    let mut edits = Vec::new();
    for (own, written) in own
        .iter()
        .zip(&written)
        .filter(|_| own.len() == written.len())
    {
        if source[own.clone()].trim() != target[written.clone()].trim() {
            edits.push((written.clone(), source[own.clone()].to_owned()));
        }
    }
    edits
}
