//! Sets aside what decorates the edges of a field: spaces, ornaments, bullets and other lone signs.

use std::ops::Range;

use neroli_text::is_space;

use super::atoms::{Atom, Rule, touching};

/// In words.
const LONGEST_LABEL: usize = 3;
/// These belong to a sentence even with a space between.
const PUNCTUATION: [char; 13] = [
    '.', '!', '?', ':', ';', ',', '%', '…', '(', ')', '"', '¿', '¡',
];

/// What is left of the `field` of `text`, unless that has neither words nor amounts.
pub(super) fn trim(text: &str, mut field: Range<usize>, atoms: &[Atom]) -> Option<Range<usize>> {
    let edges = Edges { text, atoms };
    while let Some(start) = edges.later_start(&field) {
        field.start = start;
    }
    while let Some(end) = edges.earlier_end(&field) {
        field.end = end;
    }
    edges.has_work(&field).then_some(field)
}

struct Edges<'a> {
    text: &'a str,
    atoms: &'a [Atom],
}

impl Edges<'_> {
    /// Where the field starts without its first decoration, if it has one.
    fn later_start(&self, field: &Range<usize>) -> Option<usize> {
        let rest = Some(&self.text[field.clone()]).filter(|rest| !rest.is_empty())?;
        if let Some(ornament) = self.ornament_at(field.start) {
            return Some(ornament.range.end.min(field.end));
        }
        if rest.starts_with(is_space) {
            return Some(field.end - rest.trim_start_matches(is_space).len());
        }
        // A speaker's dash may touch the first word.
        let speech = rest.strip_prefix(['—', '–', '―']);
        if let Some(speech) = speech.filter(|speech| speech.starts_with(starts_speech)) {
            return Some(field.end - speech.len());
        }
        let first = field.start..field.start + rest.find(is_space).unwrap_or(rest.len());
        self.is_decoration(&first).then_some(first.end)
    }

    /// Where the field ends without its last decoration, if it has one.
    fn earlier_end(&self, field: &Range<usize>) -> Option<usize> {
        let rest = Some(&self.text[field.clone()]).filter(|rest| !rest.is_empty())?;
        if let Some(ornament) = self.ornament_at(field.end - 1) {
            return Some(ornament.range.start.max(field.start));
        }
        if rest.ends_with(is_space) {
            return Some(field.start + rest.trim_end_matches(is_space).len());
        }
        let last = field.start
            + rest
                .trim_end_matches(|character| !is_space(character))
                .len()..field.end;
        if self.is_decoration(&last) {
            return Some(last.start);
        }
        label_before_ellipsis(rest).map(|label| field.start + label.len())
    }

    fn ornament_at(&self, byte: usize) -> Option<&Atom> {
        touching(self.atoms, &(byte..byte + 1))
            .first()
            .filter(|atom| atom.rule == Rule::Ornament)
    }

    fn is_decoration(&self, part: &Range<usize>) -> bool {
        let signs = &self.text[part.clone()];
        !signs.contains(char::is_alphanumeric)
            && !signs.starts_with(PUNCTUATION)
            && touching(self.atoms, part).is_empty()
    }

    fn has_work(&self, field: &Range<usize>) -> bool {
        let has_letters = |range: Range<usize>| self.text[range].contains(char::is_alphabetic);
        let mut start = field.start;
        for atom in touching(self.atoms, field) {
            // An amount on its own takes the target's form, as those in sentences do.
            if !atom.hidden
                && atom.rule == Rule::Digits
                && self.text[atom.range.clone()].contains(['.', ','])
            {
                return true;
            }
            if atom.hidden {
                if matches!(atom.rule, Rule::Term(_))
                    || has_letters(start..atom.range.start.max(start))
                {
                    return true;
                }
                start = atom.range.end.min(field.end);
            }
        }
        has_letters(start..field.end)
    }
}

fn starts_speech(first: char) -> bool {
    first.is_alphabetic() || matches!(first, '¿' | '¡')
}

/// A label such as `Edit…` without its dots. With them, a model takes it for a word that is cut off.
fn label_before_ellipsis(text: &str) -> Option<&str> {
    let label = text
        .strip_suffix('…')
        .or_else(|| text.strip_suffix("..."))?;
    let is_short = label.split(' ').nth(LONGEST_LABEL).is_none();
    (is_short && label.ends_with(char::is_alphabetic)).then_some(label)
}
