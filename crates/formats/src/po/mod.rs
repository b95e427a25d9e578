//! gettext's PO and POT. A segment is read from a `msgid`, and its translation is written to an empty `msgstr`.

mod accelerator;
mod directives;
mod entries;
mod header;
mod message;
mod plurals;

use std::ops::Range;

use neroli_text::{Segment, TranslatedSegment};

use crate::DocumentError;
use crate::draft::Draft;
use crate::language::LanguageTag;
use crate::splice::{Content, Slot};
use entries::Entry;
use header::Header;
use message::Message;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    header: Header,
    untranslated: Vec<Untranslated>,
    line_end: &'static str,
}

/// An entry with an empty `msgstr`.
#[derive(Clone, Debug)]
struct Untranslated {
    /// The index of the `msgid`'s segment. That of the `msgid_plural` is the next.
    segment: usize,
    messages: Vec<Message>,
    /// For each `msgstr`: its keyword's offset, and its strings if they are empty.
    forms: Vec<(usize, Option<Range<usize>>)>,
    flags: entries::Flags,
}

pub(crate) fn parse(source: &str) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let (mut segments, mut untranslated, mut header) = (Vec::new(), Vec::new(), None);
    entries::for_each(source, |entry: Entry| {
        if entry.id.units.is_empty() {
            let is_header = header.is_none() && !entry.has_context;
            header = header.take().or_else(|| is_header.then(|| Header::read(&entry.forms[0])));
        } else if entry.forms.iter().any(|form| form.units.is_empty()) {
            let segment = segments.len();
            let read = [Some(&entry.id), entry.plural.as_ref()].into_iter().flatten();
            let (own, messages): (Vec<_>, _) = read.map(|text| Message::read(source, &text.units, entry.style)).unzip();
            segments.extend(own);
            let forms =
                entry.forms.iter().map(|form| (form.keyword, form.units.is_empty().then(|| form.strings.clone())));
            untranslated.push(Untranslated { segment, messages, forms: forms.collect(), flags: entry.flags });
        }
    })?;
    let first_end = source.find(['\r', '\n']).map_or("", |at| &source[at..]);
    let line_end = ["\r\n", "\r"].into_iter().find(|end| first_end.starts_with(end)).unwrap_or("\n");
    Ok((segments, Layout { header: header.unwrap_or_default(), untranslated, line_end }))
}

impl Layout {
    pub fn slots(
        &self,
        source: &str,
        segments: &[Segment],
        translated: &[TranslatedSegment],
        language: Option<&str>,
    ) -> Vec<Slot<'_>> {
        if self.untranslated.is_empty() || translated.len() < segments.len() {
            return Vec::new();
        }
        let literal = |source, text| Slot { source, content: Content::Literal(text) };
        let (changes, form_count) = self.header.complete(language.and_then(LanguageTag::new).as_ref());
        let mut slots: Vec<Slot> = changes.into_iter().map(|(range, text)| literal(range, text)).collect();
        for entry in &self.untranslated {
            match entry.flags {
                entries::Flags::Fuzzy => {}
                entries::Flags::Others(at) => slots.push(literal(at..at, " fuzzy,".to_owned())),
                entries::Flags::None(at) => slots.push(literal(at..at, format!("#, fuzzy{}", self.line_end))),
            }
            let write = |(index, message): (usize, &Message)| {
                let index = entry.segment + index;
                (index, message.write(source, &segments[index], &translated[index], self.line_end))
            };
            let drafts = entry.messages.iter().enumerate().map(write).collect();
            self.fill(entry, drafts, form_count, translated, &mut slots);
        }
        slots
    }

    /// `drafts` are those of the singular and the plural, each with its segment's index.
    fn fill(
        &self,
        entry: &Untranslated,
        drafts: Vec<(usize, Draft)>,
        form_count: Option<usize>,
        translated: &[TranslatedSegment],
        slots: &mut Vec<Slot>,
    ) {
        let texts: Vec<String> = drafts.iter().map(|(_, draft)| draft.text.clone()).collect();
        let mut unused: Vec<_> = drafts.into_iter().map(Some).collect();
        let empty: Vec<_> = entry.forms.iter().filter_map(|(_, strings)| strings.clone()).collect();
        let (start, end) = (entry.forms[0].0, empty.last().map_or(0, |strings| strings.end));
        // A template has two forms, whatever the language needs.
        let new_count =
            form_count.filter(|&count| texts.len() == 2 && empty.len() == entry.forms.len() && count != empty.len());
        let count = new_count.unwrap_or(entry.forms.len());
        let has_number = entry.messages[0].atoms.len() == entry.messages[texts.len() - 1].atoms.len();
        let mut put = |source: Range<usize>, form: usize, slots: &mut Vec<Slot>| {
            let is_singular = plurals::is_singular(form, count, has_number);
            let which = if is_singular { 0 } else { texts.len() - 1 };
            let content = unused[which].take().map(|(segment, draft)| Content::Draft(segment, draft));
            slots.push(Slot { source, content: content.unwrap_or_else(|| Content::Literal(texts[which].clone())) });
        };
        if new_count.is_some() {
            slots.push(Slot { source: start..end, content: Content::Literal(String::new()) });
            for form in 0..count {
                let keyword = format!("{}msgstr[{form}] ", if form > 0 { self.line_end } else { "" });
                slots.push(Slot { source: end..end, content: Content::Literal(keyword) });
                put(end..end, form, slots);
            }
        } else {
            let forms = entry.forms.iter().enumerate();
            forms
                .filter_map(|(form, (_, strings))| Some((form, strings.clone()?)))
                .for_each(|(form, at)| put(at, form, slots));
        }
        // Its sentences still need a place in the response.
        for (segment, _) in unused.into_iter().flatten() {
            let mut nothing = Draft::default();
            nothing.spelt(translated[segment].text.len(), "");
            slots.push(Slot { source: end..end, content: Content::Draft(segment, nothing) });
        }
    }
}
