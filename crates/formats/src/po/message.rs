//! One `msgid` as a segment, and its translation as a `msgstr`'s strings.

use std::borrow::Cow;

use neroli_text::placeholders::{MessageSyntax, is_number, is_sequential};
use neroli_text::{ATOM, CompactRange, Segment, TranslatedSegment, narrow};

use super::accelerator::{self, Accelerator};
use crate::draft::Draft;
use crate::inline::{self, Inline, Kind, one_by_one};
use crate::prose::TranslatedInline::{self, Copied, New};
use crate::prose::lay_out;

#[derive(Clone, Debug)]
pub(super) struct Message {
    syntax: MessageSyntax,
    accelerator: Option<Accelerator>,
    /// The offset of each atom in the segment, and its part of `spellings`.
    pub atoms: Box<[(u32, CompactRange)]>,
    spellings: Box<str>,
}

impl Message {
    pub fn read(source: &str, inlines: &[Inline], syntax: MessageSyntax) -> (Segment, Self) {
        let character = |inline: Inline| inline.character().unwrap_or(ATOM);
        let text: String = one_by_one(source, inlines).map(character).collect();
        let (candidate, mut accelerator) = (accelerator::find(&text), None);
        let (mut merged, mut spellings, mut atoms) = (Vec::new(), String::new(), Vec::new());
        let (mut at, mut rest) = (0, one_by_one(source, inlines));
        while let Some(first) = rest.next() {
            let sign = character(first);
            let (kind, len) = match syntax.placeholder_len(&text[at..]) {
                _ if syntax.doubles(sign) && text[at + 1..].starts_with(sign) => (first.kind, 2),
                Some(len) => (Kind::Atom, len),
                None => (if sign == ATOM { Kind::Atom } else { first.kind }, sign.len_utf8()),
            };
            let (start, mut range) = (spellings.len(), first.source());
            // A placeholder may be wrapped over two strings.
            for own in [first].into_iter().chain(&mut rest).take(text[at..at + len].chars().count()) {
                range.end = own.source().end;
                if kind == Kind::Atom {
                    spellings += &source[own.source()];
                }
            }
            if kind == Kind::Atom {
                atoms.push(CompactRange::from(start..spellings.len()));
            }
            match candidate {
                Some((offset, found)) if offset == at => accelerator = Some(found),
                _ => inline::push_joined(source, &mut merged, Inline::new(kind, range)),
            }
            at += len;
        }
        let (mut segment, _) = inline::segment(source, merged);
        let atoms: Box<[_]> = segment.text().match_indices(ATOM).map(|(at, _)| narrow(at)).zip(atoms).collect();
        for &(at, spelling) in &atoms {
            if is_number(&spellings[spelling.range()]) {
                segment.set_number(at as usize);
            }
        }
        (segment, Self { syntax, accelerator, atoms, spellings: spellings.into() })
    }

    pub fn write(&self, source: &str, segment: &Segment, translated: &TranslatedSegment, line_end: &str) -> Draft {
        let inlines = lay_out(translated);
        let mut atoms = self.spell_atoms(&inlines);
        let shortcut = self.accelerator.and_then(|Accelerator { sign, letter }| {
            let find = |wanted: &dyn Fn(char) -> bool| {
                inlines.iter().position(|inline| inline.character().is_some_and(wanted))
            };
            let same = find(&|other| other == letter).or_else(|| find(&|other| other.eq_ignore_ascii_case(&letter)));
            Some((same.or_else(|| find(&char::is_alphabetic))?, sign))
        });
        let mut draft = Draft::default();
        // As gettext writes it, a text of several lines has a string for each.
        let has_lines = translated.text.trim_end_matches('\n').contains('\n');
        draft.spelt(0, &if has_lines { format!("\"\"{line_end}\"") } else { "\"".to_owned() });
        for (index, &inline) in inlines.iter().enumerate() {
            let Some(character) = inline.character() else { continue };
            if let Some((_, sign)) = shortcut.filter(|&(at, _)| at == index) {
                draft.spelt(0, sign.encode_utf8(&mut [0; 4]));
            }
            let was_single = matches!(inline, Copied(..)) && inline.bare(source, segment).is_some();
            match character {
                ATOM if inline != New(ATOM) => draft.spelt(inline.len(), &atoms.next().unwrap_or_default()),
                '\n' if has_lines && index + 1 < inlines.len() => draft.spelt(1, &format!("\\n\"{line_end}\"")),
                '\n' | '\r' | '\t' | '"' | '\\' => draft.spelt(1, &character.escape_default().to_string()),
                _ if self.syntax.doubles(character) && !was_single => {
                    draft.spelt(1, &format!("{character}{character}"))
                }
                _ => draft.plain(character),
            }
        }
        draft.spelt(0, "\"");
        draft
    }

    /// The atoms, in the order of the translation. Those that take the next argument are numbered if they have changed
    /// places, or else put back in order, since the program would crash otherwise.
    fn spell_atoms(&self, inlines: &[TranslatedInline]) -> impl Iterator<Item = Cow<'_, str>> {
        let index = |inline: &TranslatedInline| match inline {
            Copied(ATOM, at) => self.atoms.binary_search_by_key(at, |(at, _)| *at).ok(),
            _ => None,
        };
        let order: Vec<usize> = inlines.iter().filter_map(index).collect();
        let text = |atom: usize| &self.spellings[self.atoms[atom].1.range()];
        let sequential: Vec<usize> = (0..self.atoms.len()).filter(|&atom| is_sequential(text(atom))).collect();
        let has_moved = !order.iter().filter(|&&atom| is_sequential(text(atom))).is_sorted();
        let can_number = |&atom: &usize| text(atom).starts_with('%') && !text(atom).contains('*');
        let numbers = has_moved && self.syntax == MessageSyntax::Printf && sequential.iter().all(can_number);
        let mut next_rank = 0;
        order.into_iter().map(move |atom| match sequential.binary_search(&atom) {
            Ok(rank) if numbers => format!("%{}${}", rank + 1, &text(atom)[1..]).into(),
            Ok(_) => {
                next_rank += 1;
                text(sequential.get(next_rank - 1).copied().unwrap_or(atom)).into()
            }
            Err(_) => text(atom).into(),
        })
    }
}
