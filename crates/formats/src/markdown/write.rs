//! Spells a translation so that it reads back as the same text and marks.
//!
//! Whether a `*` or a `[` is syntax depends on all that surrounds it, so the plainest spelling is tried first and
//! checked by reading it.

use std::ops::Range;

use neroli_text::{ATOM, Segment, TranslatedSegment, is_line_end};

use super::read::{Labels, read};
use super::runs::Context;
use crate::draft::Draft;
use crate::inline::{InlineKind, one_by_one};
use crate::prose::TranslatedInline::{self, Close, Copied, New, Open};
use crate::prose::tags::is_end_tag;
use crate::prose::{Break, lay_out, reflow};

/// The ways to spell a translation, from the plainest to the safest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Bare,
    /// With a backslash before each sign that could be syntax.
    Escaped,
    /// With emphasis as HTML, where its signs would not count: `_` within Chinese, or two marks that touch.
    Tagged,
    EscapedAndTagged,
}

impl Style {
    fn has_escapes(self) -> bool {
        matches!(self, Self::Escaped | Self::EscapedAndTagged)
    }

    fn has_tags(self) -> bool {
        matches!(self, Self::Tagged | Self::EscapedAndTagged)
    }
}

/// After its `&`, in characters.
const LONGEST_ENTITY: usize = 34;

/// A space that counts as text, and so keeps a line from being blank, indented or the start of a block.
const SPACE: &str = "&#32;";

pub(super) struct RunWriter<'a> {
    pub source: &'a str,
    pub segment: &'a Segment,
    pub context: Context,
    pub wraps: &'a [usize],
    pub labels: &'a Labels,
}

/// One spelling of a translation.
#[derive(Default)]
struct Attempt {
    /// As a document of its own, to be read back.
    probe: String,
    /// It is made only once the style is chosen, since reading a long probe takes much memory already.
    draft: Option<Draft>,
}

impl Attempt {
    fn plain(&mut self, character: char) {
        self.probe.push(character);
        if let Some(draft) = &mut self.draft {
            draft.plain(character);
        }
    }

    fn spell(&mut self, len: usize, spelling: &str) {
        self.probe += spelling;
        if let Some(draft) = &mut self.draft {
            draft.spelt(len, spelling);
        }
    }

    /// Repeats bytes of the document. The caller writes what stands for them in the probe.
    fn copy(&mut self, len: usize, source: Range<usize>) {
        if let Some(draft) = &mut self.draft {
            draft.source(len, source);
        }
    }
}

impl RunWriter<'_> {
    pub fn write(&self, translated: &TranslatedSegment) -> Draft {
        let breaks: Vec<Break> = self
            .wraps
            .iter()
            .map(|&at| Break {
                at,
                required: false,
            })
            .collect();
        let mut inlines = lay_out(translated);
        reflow(self.segment, &mut inlines, &breaks, char::is_alphabetic);
        let style = [Style::Bare, Style::Escaped, Style::Tagged]
            .into_iter()
            .find(|&style| self.reads_back(&inlines, style))
            .unwrap_or(Style::EscapedAndTagged);
        let mut attempt = Attempt {
            probe: String::new(),
            draft: Some(Draft::default()),
        };
        self.spell_all(&inlines, style, &mut attempt);
        attempt.draft.unwrap_or_default()
    }

    fn is_wrap(&self, inline: TranslatedInline) -> bool {
        inline.is_moved_wrap()
            || matches!(inline, Copied(_, at) if self.wraps.binary_search(&(at as usize)).is_ok())
    }

    /// As opposed to a `<br>`.
    fn is_hard_break(&self, inline: TranslatedInline) -> bool {
        let is_tag = |origin: Range<usize>| self.source[origin].starts_with('<');
        inline.character() == Some('\n')
            && inline
                .origin(self.segment)
                .is_some_and(|origin| !is_tag(origin))
    }

    fn reads_back(&self, inlines: &[TranslatedInline], style: Style) -> bool {
        let mut attempt = Attempt::default();
        self.spell_all(inlines, style, &mut attempt);
        let is_visible = |kind: &InlineKind| {
            !matches!(kind, InlineKind::Wrap | InlineKind::Character(' ' | '\t'))
        };
        let mut last = None;
        let mut count = 0;
        read(&attempt.probe, 0, self.labels, false, &mut |run| {
            last = Some(run);
            count += 1;
        });
        let Some(run) = last.filter(|_| count == 1) else {
            return false;
        };
        let expected = inlines.iter().map(|&inline| match inline {
            Open(_) => InlineKind::Open,
            Close(_) => InlineKind::Close,
            New(ATOM) | Copied(ATOM, _) => InlineKind::Atom,
            New(character) if is_line_end(character) => InlineKind::Wrap,
            _ => inline
                .character()
                .map_or(InlineKind::Wrap, InlineKind::Character),
        });
        let found = one_by_one(&attempt.probe, &run.inlines).flat_map(|found| match found.kind {
            InlineKind::Silent => [Some(InlineKind::Open), Some(InlineKind::Close)],
            InlineKind::Character(ATOM) => [Some(InlineKind::Atom), None],
            kind => [Some(kind), None],
        });
        found
            .flatten()
            .filter(is_visible)
            .eq(expected.filter(is_visible))
    }

    fn spell_all(&self, inlines: &[TranslatedInline], style: Style, out: &mut Attempt) {
        // No block can start after the signs of a heading or a table's bar.
        let before = &self.source[..self.segment.extent().start];
        let follows_bar = before.trim_end_matches(' ').ends_with('|');
        if self.context == Context::Heading || (self.context == Context::TableCell && follows_bar) {
            out.probe += "# ";
        }
        let mut line_start = 0;
        let mut opened = Vec::new();
        for (index, &inline) in inlines.iter().enumerate() {
            let origin = inline.origin(self.segment).unwrap_or_default();
            let starts_line = index == line_start;
            let is_wrap = self.is_wrap(inline);
            if is_wrap || self.is_hard_break(inline) {
                if starts_line {
                    out.spell(0, SPACE);
                }
                out.probe += if is_wrap { "\n" } else { "\\\n" };
                out.copy(inline.len(), origin);
                line_start = index + 1;
            } else if let Some(character) = inline.bare(self.source, self.segment) {
                let around = (&inlines[line_start..index], &inlines[index + 1..]);
                self.write_character(character, inline, around, style, out);
            } else if inline.is_edge() {
                self.write_edge(inline, origin, index == 0, style, &mut opened, out);
            } else {
                self.repeat(inline.len(), origin, starts_line, style, out);
            }
        }
        if line_start == inlines.len() {
            out.spell(0, SPACE);
        }
    }

    fn write_character(
        &self,
        character: char,
        inline: TranslatedInline,
        around: (&[TranslatedInline], &[TranslatedInline]),
        style: Style,
        out: &mut Attempt,
    ) {
        let (line, after) = around;
        let is_new = matches!(inline, New(_));
        let is_word = |inline: Option<&TranslatedInline>| {
            inline
                .and_then(|inline| inline.character())
                .is_some_and(char::is_alphanumeric)
        };
        let is_digit = |inline: &TranslatedInline| {
            inline
                .character()
                .is_some_and(|digit| digit.is_ascii_digit())
        };
        let escaped = match character {
            // These depend on the rest of the document, which a probe lacks.
            '|' if matches!(self.context, Context::TableCell) => true,
            '[' | ']' | '\\' | '<' if self.context == Context::ImageText => true,
            '[' if is_new && (line.is_empty() || after.first() == Some(&New('^'))) => true,
            _ if !style.has_escapes() => false,
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' | '|' | '$' => true,
            '_' => !(is_word(line.last()) && is_word(after.first())),
            '&' => {
                after
                    .iter()
                    .take(LONGEST_ENTITY)
                    .map_while(|inline| inline.character())
                    .find(|&next| !next.is_alphanumeric() && next != '#')
                    == Some(';')
            }
            '!' => after.first().is_some_and(|next| next.is_edge()),
            '(' | ':' if matches!(line.last(), Some(Open(_) | Close(_) | Copied(ATOM, _))) => true,
            '#' | '{' | '}' if self.context == Context::Heading => true,
            '#' | '>' | '-' | '+' | '=' | ':' => line.is_empty(),
            '.' | ')' => (1..10).contains(&line.len()) && line.iter().all(is_digit),
            _ => false,
        };
        // There, spaces make code or a line break.
        let is_at_edge = line.is_empty() || after.first().is_some_and(|&next| self.is_wrap(next));
        if self.context == Context::ImageText && "`>$|".contains(character) {
            // Even after a backslash, these could close something that the text around the image opens.
            out.spell(inline.len(), &format!("&#{};", u32::from(character)));
        } else if escaped {
            out.spell(inline.len(), &format!("\\{character}"));
        } else if is_at_edge
            && (matches!(character, ' ' | '\t') || is_new && is_line_end(character))
        {
            out.spell(inline.len(), SPACE);
        } else if is_new && is_line_end(character) {
            out.spell(inline.len(), " ");
        } else {
            out.plain(character);
        }
    }

    /// `opened` has the offset in the probe of each open mark's text.
    fn write_edge(
        &self,
        edge: TranslatedInline,
        origin: Range<usize>,
        is_first: bool,
        style: Style,
        opened: &mut Vec<usize>,
        out: &mut Attempt,
    ) {
        let (Open(mark) | Close(mark)) = edge else {
            return;
        };
        let mark = &self.segment.marks()[mark as usize];
        let opening = &self.source[mark.opening.clone()];
        let tag = match opening {
            // Attributes follow its closing signs.
            _ if mark.closing.len() != opening.len() => None,
            "*" | "_" => Some("em"),
            "**" | "__" => Some("strong"),
            "~" | "~~" => Some("del"),
            _ => None,
        };
        let text_start = matches!(edge, Close(_)).then(|| opened.pop()).flatten();
        let label = &self.source[mark.opening.end..mark.closing.start];
        match (tag.filter(|_| style.has_tags()), text_start) {
            (Some(tag), None) => out.spell(0, &format!("<{tag}>")),
            (Some(tag), Some(_)) => out.spell(0, &format!("</{tag}>")),
            // In `[text]` and `[text][]`, the text was also the label.
            (None, Some(start))
                if matches!(&self.source[origin.clone()], "]" | "][]")
                    && (style.has_escapes() || out.probe[start..] != *label) =>
            {
                out.spell(0, "][");
                self.repeat(0, mark.opening.end..mark.closing.start, false, style, out);
                out.spell(0, "]");
            }
            _ => self.repeat(0, origin, is_first, style, out),
        }
        if let Open(_) = edge {
            opened.push(out.probe.len());
        }
    }

    fn repeat(
        &self,
        len: usize,
        origin: Range<usize>,
        starts_line: bool,
        style: Style,
        out: &mut Attempt,
    ) {
        let text = &self.source[origin.clone()];
        // At the start of a line, a comment or some tags would open a block of HTML.
        if starts_line
            && style == Style::EscapedAndTagged
            && (text.starts_with('<') || text.starts_with("```"))
        {
            out.spell(0, SPACE);
        }
        if text.starts_with(['`', '$']) && out.probe.ends_with(&text[..1]) {
            out.spell(0, " ");
        }
        match text {
            // Stand-ins for what a probe lacks: an image's text and a footnote's definition.
            _ if text.starts_with("![") => out.probe += "![](a)",
            // Alone in a line, or without the page's imports, a tag of a dialect may not read as it does in the page.
            _ if is_dialect(text) => {
                out.probe += if len > 0 {
                    "<http://a>"
                } else if is_end_tag(text) {
                    "</x>"
                } else {
                    "<x>"
                }
            }
            _ if text.starts_with("[^") && len == 0 => out.probe += "&#32;<!---->",
            _ => out.probe.extend(text.chars().map(|next| {
                if matches!(next, '\n' | '\r') {
                    ' '
                } else {
                    next
                }
            })),
        }
        out.copy(len, origin);
    }
}

fn is_dialect(markup: &str) -> bool {
    let is_jsx = markup
        .strip_prefix('<')
        .is_some_and(|tag| tag.trim_start_matches('/').starts_with(char::is_uppercase));
    is_jsx
        || markup.starts_with(['{', '\\']) && markup.len() > 2
        || markup.starts_with('<') && markup.contains("={")
}
