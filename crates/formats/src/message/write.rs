//! Spells a message's translation.

use std::borrow::Cow;
use std::ops::Range;

use neroli_text::placeholders::{MessageSyntax, is_sequential};
use neroli_text::{ATOM, Segment, TranslatedSegment, is_line_end};

use super::accelerator::Accelerator;
use super::escapes::{Escapes, is_plain_yaml};
use super::read::Sentence;
use crate::draft::Draft;
use crate::html::attributes;
use crate::prose::TranslatedInline::{self, Close, Copied, New, Open, Wrap, WrapForSpace};
use crate::prose::{Break, lay_out, reflow};

/// What the rest of a message means for a new character. It is found once, as that takes a look at all of it.
#[derive(Clone, Copy)]
struct Surroundings {
    may_be_java: bool,
    has_references: bool,
}

impl Sentence {
    /// Its value's bytes in the file.
    pub fn place(&self) -> Range<usize> {
        self.value.source.clone()
    }

    /// For a value that is just this sentence, with its quotes.
    pub fn write_delimited(
        &self,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Draft {
        self.write_between(self.value.escapes.closing(), source, segment, translated)
    }

    pub fn write(&self, source: &str, segment: &Segment, translated: &TranslatedSegment) -> Draft {
        self.write_between("", source, segment, translated)
    }

    fn write_between(
        &self,
        quote: &str,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Draft {
        let wraps = self
            .stand_ins
            .iter()
            .map(|&(at, _)| at as usize)
            .filter(|&at| segment.text()[at..].starts_with(' '));
        let breaks: Vec<Break> = wraps
            .map(|at| Break {
                at,
                required: false,
            })
            .collect();
        let mut inlines = lay_out(translated);
        reflow(segment, &mut inlines, &breaks, |_| true);
        let draft = self.spell(source, &inlines, &self.value.escapes, quote);
        if self.value.escapes == Escapes::YamlPlain && !is_plain_yaml(&draft.text) {
            return self.spell(source, &inlines, &Escapes::Json, "\"");
        }
        draft
    }

    fn spell(
        &self,
        source: &str,
        inlines: &[TranslatedInline],
        escapes: &Escapes,
        quote: &str,
    ) -> Draft {
        let mut writer = Writer {
            source,
            sentence: self,
            escapes,
            draft: Draft::default(),
        };
        let (mut atoms, shortcut) = (self.order_atoms(inlines), self.shortcut(inlines));
        let surroundings = Surroundings {
            may_be_java: self.may_be_java(),
            has_references: self.has_references(),
        };
        writer.draft.spelt(0, quote);
        for (index, &inline) in inlines.iter().enumerate() {
            if let Some((_, sign)) = shortcut.filter(|&(at, _)| at == index) {
                writer
                    .draft
                    .spelt(0, &escapes.spell(sign.encode_utf8(&mut [0; 4])));
            }
            let is_last = index + 1 == inlines.len();
            match (inline, self.stand_in(inline)) {
                (Copied(ATOM, _), Some(own)) => {
                    let (number, range) = atoms.next().unwrap_or((None, own));
                    let prefix = number
                        .map(|number| format!("%{number}$"))
                        .unwrap_or_default();
                    writer.repeat(
                        inline.len(),
                        &prefix,
                        range.start + usize::from(number.is_some())..range.end,
                        is_last,
                    );
                }
                (_, Some(range)) => writer.repeat(inline.len(), "", range, is_last),
                (New(character), _) => writer.character(
                    inline.len(),
                    &self.respell(character, &inlines[index + 1..], surroundings),
                ),
                _ => writer.character(
                    inline.len(),
                    &inline.character().map(String::from).unwrap_or_default(),
                ),
            }
        }
        if let Some(empty) = escapes.empty_message()
            && writer.draft.text.trim().is_empty()
            && !self.value.text.text().trim().is_empty()
        {
            writer.draft.spelt(0, empty);
        }
        writer.draft.spelt(0, quote);
        writer.draft
    }

    /// The part of the message that an inline repeats, unless it is a character that stands for itself.
    fn stand_in(&self, inline: TranslatedInline) -> Option<Range<usize>> {
        match inline {
            Open(mark) => Some(self.marks[mark as usize][0].range()),
            Close(mark) => Some(self.marks[mark as usize][1].range()),
            Copied(_, at) | Wrap(at) | WrapForSpace(at) => {
                let index = self
                    .stand_ins
                    .binary_search_by_key(&at, |&(own, _)| own)
                    .ok()?;
                Some(self.stand_ins[index].1.range())
            }
            New(_) => None,
        }
    }

    /// What the program must get for a new character, which is never to be syntax.
    fn respell(
        &self,
        character: char,
        after: &[TranslatedInline],
        surroundings: Surroundings,
    ) -> String {
        let next = after.first().and_then(|&next| self.stand_in(next));
        let precedes_syntax =
            next.is_some_and(|range| self.value.text.text()[range].starts_with(['{', '#', '<']));
        let syntax = self.value.syntax;
        let is_in_choice = self.is_branch && syntax != MessageSyntax::Fluent;
        match character {
            // ICU would take it for the start of a quotation, and libraries disagree on how to escape it.
            '\'' if syntax == MessageSyntax::Unknown
                && (precedes_syntax || surroundings.may_be_java) =>
            {
                "’".to_owned()
            }
            '\'' if is_in_choice && (after.is_empty() || syntax == MessageSyntax::Java) => {
                "’".to_owned()
            }
            '{' if self.is_branch || syntax == MessageSyntax::Fluent => "(".to_owned(),
            '}' if self.is_branch || syntax == MessageSyntax::Fluent => ")".to_owned(),
            '&' if surroundings.has_references => "&amp;".to_owned(),
            _ if self.value.syntax.doubles(character) => format!("{character}{character}"),
            _ if is_line_end(character) && !matches!(self.value.escapes, Escapes::Po(_)) => {
                " ".to_owned()
            }
            _ if character.is_control() && character != '\n' => " ".to_owned(),
            _ => character.to_string(),
        }
    }

    /// Java drops a lone apostrophe from a message that it formats, and shows a doubled one in any other.
    fn may_be_java(&self) -> bool {
        matches!(self.value.escapes, Escapes::Properties { .. })
            && self.value.text.text().contains('{')
    }

    fn has_references(&self) -> bool {
        let spellings = self
            .stand_ins
            .iter()
            .map(|own| &self.value.text.text()[own.1.range()]);
        spellings.into_iter().any(|own| own.starts_with('&'))
    }

    /// The inline before which the accelerator's sign goes: the same letter, or else the first.
    fn shortcut(&self, inlines: &[TranslatedInline]) -> Option<(usize, char)> {
        let Accelerator { sign, letter } = self.accelerator?;
        let find = |wanted: &dyn Fn(char) -> bool| {
            inlines
                .iter()
                .position(|inline| inline.character().is_some_and(wanted))
        };
        let same = find(&|other| other == letter)
            .or_else(|| find(&|other| other.eq_ignore_ascii_case(&letter)));
        Some((same.or_else(|| find(&char::is_alphabetic))?, sign))
    }

    /// The atoms, in the order of the translation. Those that take the next argument are numbered if they have changed
    /// places, or else put back in order, since the program would crash otherwise.
    fn order_atoms(
        &self,
        inlines: &[TranslatedInline],
    ) -> impl Iterator<Item = (Option<usize>, Range<usize>)> {
        let atoms = inlines
            .iter()
            .filter(|inline| inline.character() == Some(ATOM));
        let order: Vec<Range<usize>> = atoms.filter_map(|&atom| self.stand_in(atom)).collect();
        let text = |atom: &Range<usize>| &self.value.text.text()[atom.clone()];
        let mut sequential: Vec<Range<usize>> = order
            .iter()
            .filter(|atom| is_sequential(text(atom)))
            .cloned()
            .collect();
        let has_moved = !sequential.is_sorted_by_key(|atom| atom.start);
        sequential.sort_by_key(|atom| atom.start);
        let can_number =
            |atom: &Range<usize>| text(atom).starts_with('%') && !text(atom).contains('*');
        let numbers = has_moved
            && self.value.syntax == MessageSyntax::Printf
            && sequential.iter().all(can_number);
        let mut next_rank = 0;
        order.into_iter().map(move |atom| {
            match sequential.binary_search_by_key(&atom.start, |own| own.start) {
                Ok(rank) if numbers => (Some(rank + 1), atom),
                Ok(_) => {
                    next_rank += 1;
                    (None, sequential.get(next_rank - 1).cloned().unwrap_or(atom))
                }
                Err(_) => (None, atom),
            }
        })
    }
}

struct Writer<'a> {
    source: &'a str,
    sentence: &'a Sentence,
    escapes: &'a Escapes,
    draft: Draft,
}

/// XLIFF wants each `ph` and `pc` of a target to have an id of its own.
fn with_other_id(tag: &str, number: usize) -> String {
    let is_numbered = tag.starts_with("<ph ") || tag.starts_with("<pc ");
    let id =
        attributes(tag, 0..tag.find('>').map_or(0, |end| end + 1)).find(|own| own.name == "id");
    match id.filter(|_| is_numbered) {
        Some(id) => format!(
            "{}-{number}{}",
            &tag[..id.source.end],
            &tag[id.source.end..]
        ),
        None => tag.to_owned(),
    }
}

impl Writer<'_> {
    fn indent_before(&mut self, text: &str) {
        if self.escapes.needs_indent(&self.draft.text, text) {
            self.draft.spelt(0, " ");
        }
    }

    /// Whether `next` is at a start, after the draft and this `pending` text.
    fn is_at_start(&self, pending: &str, next: char) -> bool {
        let before = pending.chars().rev().chain(self.draft.text.chars().rev());
        self.escapes.is_at_start(before, next)
    }

    /// Writes `text` for a character of the translation, which is `len` bytes long there.
    fn character(&mut self, len: usize, text: &str) {
        self.indent_before(text);
        let is_first = text.starts_with(|first| self.is_at_start("", first));
        let escape = |character: char| self.escapes.escape(character, is_first);
        match text.parse::<char>() {
            Ok(same) if same.len_utf8() == len && escape(same).is_none() => self.draft.plain(same),
            _ => {
                let spelling: String = text
                    .chars()
                    .map(|own| escape(own).unwrap_or(own.to_string().into()))
                    .collect();
                self.draft.spelt(len, &spelling)
            }
        }
    }

    /// Writes a `part` of the message again, after a `prefix`.
    fn repeat(&mut self, len: usize, prefix: &str, part: Range<usize>, is_last: bool) {
        let mut spelling = prefix.to_owned();
        for (offset, character) in self.sentence.value.text.text()[part.clone()].char_indices() {
            let own = part.start + offset..part.start + offset + character.len_utf8();
            let ends_message = is_last && own.end == part.end;
            let place = self.sentence.value.text.origins().range(own);
            let in_file = &self.source[place.clone()];
            let is_first = self.is_at_start(&spelling, character);
            spelling += &match (character, self.escapes) {
                (ATOM, Escapes::Xml)
                    if cfg!(feature = "files")
                        && self.sentence.repeated_tags.contains(&place.start) =>
                {
                    with_other_id(in_file, self.sentence.number).into()
                }
                (ATOM, _) => in_file.into(),
                // It may be dropped unless it is escaped.
                (' ', _) if in_file.starts_with('\\') => in_file.into(),
                ('\n', Escapes::Po(line_end)) if !ends_message => {
                    format!("\\n\"{line_end}\"").into()
                }
                _ => self
                    .escapes
                    .escape(character, is_first)
                    .unwrap_or(Cow::Owned(character.into())),
            };
        }
        self.indent_before(&spelling);
        self.draft.spelt(len, &spelling);
    }
}
