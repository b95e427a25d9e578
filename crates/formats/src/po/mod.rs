//! gettext's PO and POT. A segment is read from a `msgid`, and its translation is written to an empty `msgstr`.

mod accelerator;
mod entries;
mod header;
mod message;
mod plurals;

use std::ops::Range;

use neroli_text::{CompactRange, Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::language::LanguageTag;
use crate::slots::{Content, Slot, Spelling};
use entries::{Entry, Flags};
use header::Header;
pub(crate) use header::UTF8;
use message::Message;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    header: Header,
    /// One for each segment.
    messages: Vec<Message>,
    untranslated: Vec<Untranslated>,
    line_end: &'static str,
}

/// An entry with an empty `msgstr`.
#[derive(Clone, Debug)]
struct Untranslated {
    /// The segments of its `msgid` and any `msgid_plural`.
    segments: CompactRange,
    /// The offset of the first `msgstr`.
    keyword: usize,
    /// The strings of each `msgstr`, if they are empty.
    forms: Box<[Option<CompactRange>]>,
    flags: Flags,
}

pub(crate) fn parse(source: &str) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let (mut segments, mut messages, mut untranslated, mut header) = (Vec::new(), Vec::new(), Vec::new(), None);
    entries::for_each(source, |entry: Entry| {
        if entry.is_header() {
            header.get_or_insert_with(|| Header::read(source, &entry.forms[0]));
        } else if !entry.id.inlines.is_empty() && entry.forms.iter().any(|form| form.inlines.is_empty()) {
            let first = segments.len();
            for text in [Some(&entry.id), entry.plural.as_ref()].into_iter().flatten() {
                let (segment, message) = Message::read(source, &text.inlines, entry.syntax);
                segments.push(segment);
                messages.push(message);
            }
            let forms = entry.forms.iter().map(|form| form.inlines.is_empty().then(|| form.strings.clone().into()));
            untranslated.push(Untranslated {
                segments: (first..segments.len()).into(),
                keyword: entry.forms[0].keyword,
                forms: forms.collect(),
                flags: entry.flags,
            });
        }
    })?;
    let first_end = source.find(['\r', '\n']).map_or("", |at| &source[at..]);
    let line_end = ["\r\n", "\r"].into_iter().find(|end| first_end.starts_with(end)).unwrap_or("\n");
    Ok((segments, Layout { header: header.unwrap_or_default(), messages, untranslated, line_end }))
}

/// Where a catalogue's header names an encoding other than UTF-8.
pub(crate) fn other_charset(source: &str) -> Option<Range<usize>> {
    let mut header = None;
    // A fault further down does not make the header any truer.
    _ = entries::for_each(source, |entry: Entry| {
        if entry.is_header() {
            header.get_or_insert_with(|| Header::read(source, &entry.forms[0]));
        }
    });
    header?.other_charset()
}

impl Layout {
    /// Entries are filled only if every segment `is_translated`.
    pub fn slots(&self, is_translated: bool, language: Option<&str>) -> Vec<Slot> {
        if self.untranslated.is_empty() || !is_translated {
            return Vec::from_iter(self.header.other_charset().map(|label| Slot::literal(label, UTF8)));
        }
        let (changes, form_count) = self.header.complete(language.and_then(LanguageTag::new).as_ref());
        let mut slots: Vec<Slot> = changes.into_iter().map(|(range, text)| Slot::literal(range, text)).collect();
        for entry in &self.untranslated {
            match entry.flags {
                Flags::Fuzzy => {}
                Flags::Others(at) => slots.push(Slot::literal(at..at, " fuzzy,")),
                Flags::None(at) => slots.push(Slot::literal(at..at, format!("#, fuzzy{}", self.line_end))),
            }
            self.fill(entry, form_count, &mut slots);
        }
        slots
    }

    pub fn spell(&self, index: usize, source: &str, segment: &Segment, translated: &TranslatedSegment) -> Spelling<'_> {
        Spelling::Draft(self.messages[index].write(source, segment, translated, self.line_end))
    }

    fn fill(&self, entry: &Untranslated, form_count: Option<usize>, slots: &mut Vec<Slot>) {
        let (singular, plural) = (entry.segments.start(), entry.segments.end() - 1);
        let end = entry.forms.iter().flatten().last().map_or(0, |strings| strings.end());
        // A template has two forms, whatever the language needs.
        let is_template = singular < plural && entry.forms.iter().all(Option::is_some);
        let new_count = form_count.filter(|&count| is_template && count != entry.forms.len());
        let count = new_count.unwrap_or(entry.forms.len());
        let has_number = self.messages[singular].atoms.len() == self.messages[plural].atoms.len();
        let mut is_written = [false; 2];
        let mut content = |form: usize| {
            let segment = if plurals::is_singular(form, count, has_number) { singular } else { plural };
            let is_repeated = std::mem::replace(&mut is_written[segment - singular], true);
            if is_repeated { Content::Again(segment) } else { Content::Segment(segment) }
        };
        if new_count.is_some() {
            slots.push(Slot::literal(entry.keyword..end, ""));
            for form in 0..count {
                let keyword = format!("{}msgstr[{form}] ", if form > 0 { self.line_end } else { "" });
                slots.extend([Slot::literal(end..end, keyword), Slot::new(end..end, content(form))]);
            }
        } else {
            for (form, strings) in entry.forms.iter().enumerate() {
                slots.extend(strings.map(|strings| Slot::new(strings.range(), content(form))));
            }
        }
        // Its sentences still need a place in the response.
        let unwritten = entry.segments.range().filter(|segment| !is_written[segment - singular]);
        slots.extend(unwritten.map(|segment| Slot::new(end..end, Content::Omitted(segment))));
    }
}
