//! Divides a sentence where it is really several fields, such as the columns of a line or the parts of a title.

use std::ops::Range;

use neroli_text::{ATOM, Segment, is_line_end, is_space, sort_by_numbers};

use super::atoms::{Atom, Rule, touching};
use super::sounds::find_sounds;
use super::trim::trim;

/// With spaces around them, these separate the parts of a title or a trail of links.
const SEPARATORS: [&str; 9] = ["|", "||", "¦", "•", "·", "::", "›", "▸", ">>"];
/// These do so only between capitalised parts that are not a sentence.
const WEAK_SEPARATORS: [&str; 6] = ["-", "–", "—", "»", ">", "/"];
/// A run of this many equal signs is a rule, a leader or an outcry.
const SHORTEST_RULE: usize = 4;
/// A word this short before a capital is more likely the start of a name, as in `MacBook`.
const LONGEST_NAME_PREFIX: usize = 3;

/// The fields of `sentence`. All that lies between them is copied.
pub(crate) fn divide(
    segment: &Segment,
    sentence: Range<usize>,
    atoms: &[Atom],
    is_plain: bool,
) -> Vec<Range<usize>> {
    let text = segment.text();
    let mut dividers = Vec::new();
    for divider in signs_between_fields(&text[sentence.clone()], is_plain) {
        let divider = sentence.start + divider.start..sentence.start + divider.end;
        let is_this_sign = |atom: &Atom| {
            matches!(atom.rule, Rule::Ornament | Rule::Exact) && atom.range == divider
        };
        if touching(atoms, &divider).iter().all(is_this_sign) {
            dividers.push(divider);
        }
    }
    dividers.extend(
        seams(segment, &sentence, atoms)
            .into_iter()
            .map(|at| at..at),
    );
    for sound in find_sounds(&text[sentence.clone()]) {
        let sound = sentence.start + sound.start..sentence.start + sound.end;
        if touching(atoms, &sound).iter().all(|atom| !atom.hidden) {
            dividers.extend([sound.start..sound.start, sound.end..sound.end]);
        }
    }
    sort_by_numbers(&mut dividers, |divider| (divider.start, 0));
    dividers.push(sentence.end..sentence.end);

    let mut start = sentence.start;
    let mut fields = Vec::new();
    for divider in dividers {
        fields.extend(trim(text, start..divider.start.max(start), atoms));
        start = divider.end.max(start);
    }
    fields
}

/// Where elements touch that only their style keeps apart, as in `<b>Name</b><i>Date</i>`.
fn seams(segment: &Segment, sentence: &Range<usize>, atoms: &[Atom]) -> Vec<usize> {
    let text = segment.text();
    let first = segment
        .edges()
        .partition_point(|&edge| segment.position(edge) <= sentence.start);
    let positions = segment.edges()[first..]
        .iter()
        .map(|&edge| segment.position(edge));
    let positions: Vec<usize> = positions.take_while(|&at| at < sentence.end).collect();
    let mut seams = Vec::new();
    for edges in positions.chunk_by(usize::eq) {
        let at = edges[0];
        if !joins_two_words(&text[..at], &text[at..]) {
            continue;
        }
        // One element may end inside a name. Two that meet hardly do.
        let is_in_name = edges.len() == 1 && is_inside_name(&text[sentence.start..at]);
        let is_in_stand_in = touching(atoms, &(at..at + 1))
            .iter()
            .any(|atom| atom.hidden && atom.range.start < at);
        if !is_in_name && !is_in_stand_in {
            seams.push(at);
        }
    }
    seams
}

/// Whether two small letters are followed by a capital and a small letter.
fn joins_two_words(before: &str, after: &str) -> bool {
    let ends_word = before
        .chars()
        .rev()
        .take(2)
        .filter(|letter| letter.is_lowercase())
        .count()
        == 2;
    let mut next = after.chars();
    ends_word
        && next.next().is_some_and(char::is_uppercase)
        && next.next().is_some_and(char::is_lowercase)
}

/// Whether `before` ends with the first part of a name such as `MacBook`, rather than with a label.
fn is_inside_name(before: &str) -> bool {
    let mut words = before.rsplit(is_space);
    let last = words.next().unwrap_or_default();
    let is_mid_sentence = words
        .next()
        .is_some_and(|word| word.starts_with(char::is_lowercase));
    let is_short = last.chars().nth(LONGEST_NAME_PREFIX).is_none();
    last.starts_with(char::is_uppercase) && (is_mid_sentence || is_short)
}

/// One character as often as it stands in a row, with the text on either side.
struct Run<'a> {
    character: char,
    before: &'a str,
    text: &'a str,
    after: &'a str,
}

fn signs_between_fields(text: &str, is_plain: bool) -> Vec<Range<usize>> {
    let is_title = !text.ends_with(['.', '!', '?', ':', ';', ',', '"', '”'])
        && !text.starts_with(char::is_lowercase);
    let mut dividers = Vec::new();
    let mut start = 0;
    let mut is_in_indent = false;
    while let Some(run) = Run::at(text, start) {
        let end = start + run.text.len();
        is_in_indent = is_line_end(run.character) || (is_in_indent && is_space(run.character));
        // Spaces lay out columns only in plain text.
        let is_gap = run.character == '\t' || (is_plain && run.is_gap_of_spaces(is_title));
        if run.is_written_line_break() {
            dividers.push(start..end + "n".len());
        } else if (is_gap && !is_in_indent) || run.is_rule() || run.is_separator(is_title) {
            dividers.push(start..end);
        }
        start = end;
    }
    dividers
}

impl<'a> Run<'a> {
    fn at(text: &'a str, start: usize) -> Option<Self> {
        let (before, rest) = text.split_at(start);
        let character = rest.chars().next()?;
        // A leader may be spaced out.
        let after = if rest.starts_with(". . . .") {
            rest.trim_start_matches(['.', ' '])
        } else {
            rest.trim_start_matches(character)
        };
        Some(Self {
            character,
            before,
            text: &rest[..rest.len() - after.len()],
            after,
        })
    }

    /// A `\n` after a sentence ends it, as a real line break would.
    fn is_written_line_break(&self) -> bool {
        self.text == "\\"
            && self.after.starts_with(['n', 'N'])
            && self.before.trim_end().ends_with(['.', '!', '?', ':'])
    }

    /// Some people put two spaces after a sentence, so in prose it takes three.
    fn is_gap_of_spaces(&self, is_title: bool) -> bool {
        if self.character != ' ' || self.after.starts_with(is_line_end) {
            return false;
        }
        match self.text.len() {
            1 => false,
            2 => is_title && !self.after.starts_with(char::is_lowercase),
            _ => true,
        }
    }

    fn is_rule(&self) -> bool {
        let is_long = self.text.len() >= SHORTEST_RULE * self.character.len_utf8();
        is_long
            && !self.is_blank_in_sentence()
            && !self.character.is_alphanumeric()
            && !is_space(self.character)
            && self.character != ATOM
    }

    /// A line to write on is one of a sentence's words, unless it follows a label or comes before the next one.
    fn is_blank_in_sentence(&self) -> bool {
        let before = self.before.trim_end();
        let follows_label = before.is_empty() || before.ends_with(':');
        self.character == '_'
            && !follows_label
            && !self.after.trim_start().starts_with(char::is_uppercase)
    }

    fn is_separator(&self, is_title: bool) -> bool {
        if !self.before.ends_with(is_space) || !self.after.starts_with(is_space) {
            return false;
        }
        let starts_part = || is_title && self.after.trim_start().starts_with(char::is_uppercase);
        SEPARATORS.contains(&self.text) || (WEAK_SEPARATORS.contains(&self.text) && starts_part())
    }
}
