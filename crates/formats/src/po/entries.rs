//! Reads the entries of a catalogue.

use std::ops::Range;

use neroli_text::placeholders::MessageSyntax;

use crate::error::DocumentError;
use crate::inline::{Inline, InlineKind};
use crate::prose::{Line, lines};

/// Twice what any language has. Each is filled with a copy of the translation.
const MOST_STATED_FORMS: usize = 12;

pub(crate) struct Entry {
    /// The offset of its first comment, or else of its first keyword.
    pub start: usize,
    pub context: Option<Field>,
    pub id: Field,
    pub plural: Option<Field>,
    /// At least one.
    pub forms: Vec<Field>,
    pub flags: Flags,
    pub syntax: MessageSyntax,
}

impl Entry {
    pub fn is_header(&self) -> bool {
        self.id.inlines.is_empty() && self.context.is_none()
    }

    /// From its first `msgstr` to its end.
    pub fn translation(&self) -> Range<usize> {
        self.forms[0].keyword..self.forms[self.forms.len() - 1].strings.end
    }
}

/// A keyword and its strings.
pub(crate) struct Field {
    pub keyword: usize,
    /// From the first quotation mark to the last.
    pub strings: Range<usize>,
    pub inlines: Vec<Inline>,
}

/// An entry's flags, with the offset where `fuzzy` would go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flags {
    Fuzzy,
    Others(usize),
    None(usize),
}

pub(crate) fn for_each(source: &str, mut take: impl FnMut(Entry)) -> Result<(), DocumentError> {
    let mut reader = Reader {
        source,
        lines: lines(source)
            .filter(|line| !line.text.is_empty())
            .peekable(),
    };
    loop {
        let (mut start, mut flags, mut syntax) = (None, None, MessageSyntax::default());
        while let Some(line) = reader.lines.next_if(|line| line.text.starts_with('#')) {
            start = start.or(Some(line.start));
            if let Some(names) = line.text.strip_prefix("#,") {
                let mut names = names.split([',', ' ']);
                syntax = names
                    .clone()
                    .find_map(MessageSyntax::of_flag)
                    .unwrap_or(syntax);
                let is_fuzzy =
                    matches!(flags, Some(Flags::Fuzzy)) || names.any(|name| name == "fuzzy");
                flags = Some(if is_fuzzy {
                    Flags::Fuzzy
                } else {
                    Flags::Others(line.start + 2)
                });
            } else if line.text.starts_with("#~") {
                (start, flags, syntax) = (None, None, MessageSyntax::default());
            } else if line.text.starts_with("#|") {
                flags = flags.or(Some(Flags::None(line.start)));
            }
        }
        let Some(first) = reader.lines.peek().copied() else {
            return Ok(());
        };
        if reader.field("domain")?.is_some() {
            continue;
        }
        let context = reader.field("msgctxt")?;
        let id = reader
            .field("msgid")?
            .ok_or_else(|| reader.expected("msgid", first))?;
        let plural = reader.field("msgid_plural")?;
        let keyword = |index: usize| {
            if plural.is_some() {
                format!("msgstr[{index}]")
            } else {
                "msgstr".to_owned()
            }
        };
        let mut forms = vec![
            reader
                .field(&keyword(0))?
                .ok_or_else(|| reader.expected(&keyword(0), first))?,
        ];
        while plural.is_some()
            && let Some(form) = reader.field(&keyword(forms.len()))?
        {
            if forms.len() == MOST_STATED_FORMS {
                return Err(first.error(format!(
                    "the entry has more than {MOST_STATED_FORMS} plural forms; keep those of its language"
                )));
            }
            forms.push(form);
        }
        let (start, flags) = (
            start.unwrap_or(first.start),
            flags.unwrap_or(Flags::None(first.start)),
        );
        take(Entry {
            start,
            context,
            id,
            plural,
            forms,
            flags,
            syntax,
        });
    }
}

struct Reader<'a, Lines: Iterator> {
    source: &'a str,
    lines: std::iter::Peekable<Lines>,
}

impl<'a, Lines: Iterator<Item = Line<'a>>> Reader<'a, Lines> {
    fn expected(&mut self, keyword: &str, entry: Line) -> DocumentError {
        let found = self.lines.peek().copied();
        let instead = found.map_or("the end".to_owned(), |line| {
            format!("{:?}", line.text.chars().take(40).collect::<String>())
        });
        found.unwrap_or(entry).error(format!(
            "`{keyword}` is expected, not {instead}; add it, or start a comment with `#`"
        ))
    }

    fn field(&mut self, keyword: &str) -> Result<Option<Field>, DocumentError> {
        let starts = |line: &Line| {
            line.text
                .strip_prefix(keyword)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '"']))
        };
        let Some(first) = self.lines.next_if(starts) else {
            return Ok(None);
        };
        let mut field = Field {
            keyword: first.start,
            strings: 0..0,
            inlines: Vec::new(),
        };
        self.strings(first, keyword.len(), &mut field)?;
        while let Some(line) = self.lines.next_if(|line| line.text.starts_with('"')) {
            self.strings(line, 0, &mut field)?;
        }
        if field.strings.is_empty() {
            return Err(first.error(format!(
                "`{keyword}` has no string; add one in double quotes"
            )));
        }
        Ok(Some(field))
    }

    fn strings(&self, line: Line, skip: usize, field: &mut Field) -> Result<(), DocumentError> {
        let (mut rest, end) = (line.text[skip..].trim_start(), line.range().end);
        while !rest.is_empty() && !rest.starts_with('#') {
            let start = if field.strings.is_empty() {
                end - rest.len()
            } else {
                field.strings.start
            };
            let outside = || {
                line.error("there is text outside the double quotes; write an inner one as \\\"")
            };
            rest = rest.strip_prefix('"').ok_or_else(outside)?;
            loop {
                let special = rest
                    .find(['"', '\\'])
                    .ok_or_else(|| line.error("a string is not closed; end it with \""))?;
                let at = end - rest.len() + special;
                field
                    .inlines
                    .extend((special > 0).then(|| Inline::new(InlineKind::Text, at - special..at)));
                rest = &rest[special + 1..];
                if self.source[at..].starts_with('"') {
                    break;
                }
                let (kind, len) = escape(rest).ok_or_else(|| {
                    line.error("a `\\` starts no known escape; write it as `\\\\`")
                })?;
                field.inlines.push(Inline::new(kind, at..at + 1 + len));
                rest = &rest[len..];
            }
            field.strings = start..end - rest.len();
            rest = rest.trim_start();
        }
        Ok(())
    }
}

/// What follows a backslash, and its length.
fn escape(text: &str) -> Option<(InlineKind, usize)> {
    let digits = |text: &str, radix, most| {
        text.chars()
            .take(most)
            .take_while(|digit| digit.is_digit(radix))
            .count()
    };
    Some(match text.chars().next()? {
        'n' => (InlineKind::Character('\n'), 1),
        'r' => (InlineKind::Character('\r'), 1),
        't' => (InlineKind::Character('\t'), 1),
        same @ ('"' | '\\' | '\'' | '?') => (InlineKind::Character(same), 1),
        'a' | 'b' | 'f' | 'v' => (InlineKind::Atom, 1),
        'x' => (InlineKind::Atom, 1 + digits(&text[1..], 16, usize::MAX)),
        '0'..='7' => (InlineKind::Atom, digits(text, 8, 3)),
        _ => return None,
    })
}
