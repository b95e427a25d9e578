//! One `msgid` as a segment, and its translation as a `msgstr`'s strings.

use neroli_text::{ATOM, Segment, TranslatedSegment};

use super::accelerator::{self, Accelerator};
use super::directives::{Style, is_number, is_sequential};
use crate::draft::Draft;
use crate::prose::{self, Cell, Kind, Unit, cells};

#[derive(Clone, Debug)]
pub(super) struct Message {
    style: Style,
    accelerator: Option<Accelerator>,
    /// The spelling of each atom, by its offset in the segment.
    pub atoms: Vec<(usize, String)>,
}

impl Message {
    pub fn read(source: &str, units: &[Unit], style: Style) -> (Segment, Self) {
        let character = |unit: &Unit| if let Kind::Character(one) = unit.kind { one } else { ATOM };
        let text: String = units.iter().map(character).collect();
        let (candidate, mut accelerator) = (accelerator::find(&text), None);
        let (mut merged, mut spellings, mut at, mut rest) = (Vec::new(), Vec::new(), 0, units);
        while let [first, ..] = rest {
            let sign = character(first);
            let (kind, len) = match style.directive(&text[at..]) {
                _ if style.doubles(sign) && text[at + 1..].starts_with(sign) => (first.kind, 2),
                Some(len) => (Kind::Atom, len),
                None => (if sign == ATOM { Kind::Atom } else { first.kind }, sign.len_utf8()),
            };
            let (own, later) = rest.split_at(text[at..at + len].chars().count());
            if kind == Kind::Atom {
                // A placeholder may be wrapped over two strings.
                spellings.push(own.iter().map(|unit| &source[unit.source.clone()]).collect::<String>());
            }
            match candidate {
                Some((offset, found)) if offset == at => accelerator = Some(found),
                _ => merged.push(Unit { kind, source: first.source.start..own[own.len() - 1].source.end }),
            }
            (at, rest) = (at + len, later);
        }
        let (mut segment, _) = prose::segment(source, &merged);
        let atoms: Vec<_> = segment.text().match_indices(ATOM).map(|(at, _)| at).zip(spellings).collect();
        atoms.iter().filter(|(_, directive)| is_number(directive)).for_each(|(at, _)| segment.set_number(*at));
        (segment, Self { style, accelerator, atoms })
    }

    pub fn write(&self, source: &str, segment: &Segment, translated: &TranslatedSegment, line_end: &str) -> Draft {
        let cells = cells(translated);
        let mut atoms = self.spell_atoms(&cells).into_iter();
        let shortcut = self.accelerator.and_then(|Accelerator { sign, letter }| {
            let find =
                |wanted: &dyn Fn(char) -> bool| cells.iter().position(|cell| cell.character().is_some_and(wanted));
            let same = find(&|other| other == letter).or_else(|| find(&|other| other.eq_ignore_ascii_case(&letter)));
            Some((same.or_else(|| find(&char::is_alphabetic))?, sign))
        });
        let mut draft = Draft::default();
        // As gettext writes it, a text of several lines has a string for each.
        let has_lines = translated.text.trim_end_matches('\n').contains('\n');
        draft.spelt(0, &if has_lines { format!("\"\"{line_end}\"") } else { "\"".to_owned() });
        for (index, &cell) in cells.iter().enumerate() {
            let Some(character) = cell.character() else { continue };
            if let Some((_, sign)) = shortcut.filter(|&(at, _)| at == index) {
                draft.spelt(0, sign.encode_utf8(&mut [0; 4]));
            }
            let was_single = matches!(cell, Cell::Copied(..)) && cell.bare(source, segment).is_some();
            match character {
                ATOM if cell != Cell::New(ATOM) => draft.spelt(cell.len(), &atoms.next().unwrap_or_default()),
                '\n' if has_lines && index + 1 < cells.len() => draft.spelt(1, &format!("\\n\"{line_end}\"")),
                '\n' | '\r' | '\t' | '"' | '\\' => draft.spelt(1, &character.escape_default().to_string()),
                _ if self.style.doubles(character) && !was_single => draft.spelt(1, &format!("{character}{character}")),
                _ => draft.plain(character),
            }
        }
        draft.spelt(0, "\"");
        draft
    }

    /// The atoms, in the order of the translation. Those that take the next argument are numbered if they have changed
    /// places, or else put back in order, since the program would crash otherwise.
    fn spell_atoms(&self, cells: &[Cell]) -> Vec<String> {
        let index = |cell: &Cell| match cell {
            Cell::Copied(ATOM, at) => self.atoms.binary_search_by_key(at, |(at, _)| *at).ok(),
            _ => None,
        };
        let order: Vec<usize> = cells.iter().filter_map(index).collect();
        let text = |atom: usize| self.atoms[atom].1.as_str();
        let sequential: Vec<usize> = (0..self.atoms.len()).filter(|&atom| is_sequential(text(atom))).collect();
        let has_moved = !order.iter().filter(|&&atom| is_sequential(text(atom))).is_sorted();
        let can_number = |&atom: &usize| text(atom).starts_with('%') && !text(atom).contains('*');
        let numbers = has_moved && self.style == Style::Printf && sequential.iter().all(can_number);
        let mut in_order = sequential.iter().copied();
        let spell = |atom: usize| match sequential.binary_search(&atom) {
            Ok(rank) if numbers => format!("%{}${}", rank + 1, &text(atom)[1..]),
            Ok(_) => text(in_order.next().unwrap_or(atom)).to_owned(),
            Err(_) => text(atom).to_owned(),
        };
        order.into_iter().map(spell).collect()
    }
}
