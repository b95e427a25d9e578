//! Divides a sentence where it is really several fields, and sets aside what decorates their edges.

use std::ops::Range;

use neroli_text::{ATOM, Segment, is_line_end, is_space, sort_by_numbers};

use super::atoms::{Atom, Rule, touching};

/// With spaces around them, these separate the parts of a title or a trail of links.
const SEPARATORS: [&str; 9] = ["|", "||", "¦", "•", "·", "::", "›", "▸", ">>"];

/// These do so only between capitalised parts that are not a sentence.
const WEAK_SEPARATORS: [&str; 6] = ["-", "–", "—", "»", ">", "/"];

/// A run of this many equal signs is a rule, a leader or an outcry.
const SHORTEST_RULE: usize = 4;

/// In words.
const LONGEST_LABEL: usize = 3;

/// The fields of `sentence`. All that lies between them is copied.
pub(crate) fn divide(
    segment: &Segment,
    sentence: Range<usize>,
    atoms: &[Atom],
    is_plain: bool,
) -> Vec<Range<usize>> {
    let text = segment.text();
    let mut dividers = dividers(&text[sentence.clone()], is_plain);
    dividers.iter_mut().for_each(|divider| {
        *divider = sentence.start + divider.start..sentence.start + divider.end
    });
    dividers.retain(|divider| {
        touching(atoms, divider)
            .iter()
            .all(|atom| matches!(atom.rule, Rule::Ornament | Rule::Exact) && atom.range == *divider)
    });
    // Elements that touch, as in `<b>Name</b><i>Date</i>`, are kept apart by their style.
    let edges = &segment.edges()[segment
        .edges()
        .partition_point(|&edge| segment.position(edge) <= sentence.start)..];
    let positions = edges
        .iter()
        .map(|&edge| segment.position(edge))
        .take_while(|&at| at < sentence.end);
    let has_two_edges = |at: usize| {
        let first = edges.partition_point(|&edge| segment.position(edge) < at);
        edges
            .get(first + 1)
            .is_some_and(|&edge| segment.position(edge) == at)
    };
    let is_seam = |&at: &usize| {
        let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
        let is_lower = |character: Option<char>| character.is_some_and(char::is_lowercase);
        is_lower(before.next())
            && is_lower(before.next())
            && after.next().is_some_and(char::is_uppercase)
            && is_lower(after.next())
            && (has_two_edges(at) || !is_inside_name(&text[sentence.start..at]))
    };
    let is_free = |&at: &usize| {
        touching(atoms, &(at..at + 1))
            .iter()
            .all(|atom| !atom.hidden || atom.range.start == at)
    };
    dividers.extend(positions.filter(is_seam).filter(is_free).map(|at| at..at));
    sort_by_numbers(&mut dividers, |divider| (divider.start, 0));

    let mut start = sentence.start;
    let mut fields = Vec::new();
    for divider in dividers
        .into_iter()
        .chain(std::iter::once(sentence.end..sentence.end))
    {
        fields.extend(trim(text, start..divider.start.max(start), atoms));
        start = divider.end.max(start);
    }
    fields
}

/// Whether `before` ends with the first part of a name such as `MacBook`, rather than with a label.
fn is_inside_name(before: &str) -> bool {
    let mut words = before.rsplit(is_space);
    let last = words.next().unwrap_or_default();
    let is_mid_sentence = words
        .next()
        .is_some_and(|word| word.starts_with(char::is_lowercase));
    last.starts_with(char::is_uppercase) && (is_mid_sentence || last.chars().nth(3).is_none())
}

/// Spaces lay out columns only in plain text.
fn dividers(text: &str, is_plain: bool) -> Vec<Range<usize>> {
    let mut dividers = Vec::new();
    let is_title = !text.ends_with(['.', '!', '?', ':', ';', ',', '"', '”'])
        && !text.starts_with(char::is_lowercase);
    let (mut start, mut indents) = (0, false);
    while let Some(character) = text[start..].chars().next() {
        let mut rest = text[start..].trim_start_matches(character);
        // A leader may be spaced out.
        if text[start..].starts_with(". . . .") {
            rest = text[start..].trim_start_matches(['.', ' ']);
        }
        let run = start..text.len() - rest.len();
        indents = is_line_end(character) || (indents && is_space(character));
        if !character.is_alphanumeric() {
            let is_spaced = text[..start].ends_with(is_space) && rest.starts_with(is_space);
            let starts_part = || rest.trim_start().starts_with(char::is_uppercase);
            let sign = &text[run.clone()];
            let starts_column = sign.len() > 2
                || (sign.len() == 2 && is_title && !rest.starts_with(char::is_lowercase));
            let is_gap =
                is_plain && character == ' ' && starts_column && !rest.starts_with(is_line_end);
            // A written line break after a sentence ends it, as a real one would.
            if sign == "\\"
                && rest.starts_with(['n', 'N'])
                && text[..start].trim_end().ends_with(['.', '!', '?', ':'])
            {
                dividers.push(start..run.end + 1);
            } else if ((character == '\t' || is_gap) && !indents)
                || (!is_space(character)
                    && character != ATOM
                    && sign.len() >= SHORTEST_RULE * character.len_utf8())
                || (is_spaced
                    && (SEPARATORS.contains(&sign)
                        || (is_title && WEAK_SEPARATORS.contains(&sign) && starts_part())))
            {
                dividers.push(run.clone());
            }
        }
        start = run.end;
    }
    dividers
}

/// A label such as `Edit…` without its dots. With them, a model takes it for a word that is cut off.
fn without_ellipsis(text: &str) -> &str {
    let is_label = |label: &&str| {
        label.ends_with(char::is_alphabetic) && label.split(' ').nth(LONGEST_LABEL).is_none()
    };
    text.strip_suffix('…')
        .or_else(|| text.strip_suffix("..."))
        .filter(is_label)
        .unwrap_or(text)
}

/// Takes spaces, ornaments, bullets and other lone signs off both ends. Nothing is left of a field without words or amounts.
fn trim(text: &str, mut field: Range<usize>, atoms: &[Atom]) -> Option<Range<usize>> {
    let is_decoration = |part: &Range<usize>| {
        let signs = &text[part.clone()];
        !signs.contains(char::is_alphanumeric)
            && touching(atoms, part).is_empty()
            && !signs.starts_with([
                '.', '!', '?', ':', ';', ',', '%', '…', '(', ')', '"', '¿', '¡',
            ])
    };
    let ornament = |byte: usize| {
        touching(atoms, &(byte..byte + 1))
            .first()
            .filter(|atom| atom.rule == Rule::Ornament)
    };
    while !field.is_empty() {
        let rest = &text[field.clone()];
        let first = || field.start..field.start + rest.find(is_space).unwrap_or(rest.len());
        field.start = match ornament(field.start) {
            Some(atom) => atom.range.end.min(field.end),
            None if rest.starts_with(is_space) => {
                field.end - rest.trim_start_matches(is_space).len()
            }
            None if is_decoration(&first()) => first().end,
            None => break,
        };
    }
    while !field.is_empty() {
        let rest = &text[field.clone()];
        let last = || {
            field.start
                + rest
                    .trim_end_matches(|character| !is_space(character))
                    .len()..field.end
        };
        field.end = match ornament(field.end - 1) {
            Some(atom) => atom.range.start.max(field.start),
            None if rest.ends_with(is_space) => field.start + rest.trim_end_matches(is_space).len(),
            None if is_decoration(&last()) => last().start,
            None if without_ellipsis(rest) != rest => field.start + without_ellipsis(rest).len(),
            None => break,
        };
    }

    let (mut start, mut has_words) = (field.start, false);
    for atom in touching(atoms, &field).iter().filter(|atom| atom.hidden) {
        has_words |= matches!(atom.rule, Rule::Term(_))
            || text[start..atom.range.start.max(start)].contains(char::is_alphabetic);
        start = atom.range.end.min(field.end);
    }
    // An amount on its own takes the target's form, as those in sentences do.
    let is_amount = |atom: &Atom| {
        atom.rule == Rule::Digits && !atom.hidden && text[atom.range.clone()].contains(['.', ','])
    };
    has_words |= touching(atoms, &field).iter().any(is_amount);
    (has_words || text[start..field.end].contains(char::is_alphabetic)).then_some(field)
}
