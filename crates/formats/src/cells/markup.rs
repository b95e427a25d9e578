//! The markup that exports put into cells: HTML, `**bold**`, and bars between the items of a list.

use std::ops::Range;

use neroli_text::tags::Tag;

use crate::html::{is_block_element, reference_at};
use crate::inline::{Inline, InlineKind};
use crate::prose::pair_tags;

/// The longest tag, in bytes.
const LONGEST_TAG: usize = 4096;

/// What some bytes of a cell stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Open,
    Close,
    Atom,
    /// No sentence crosses it.
    Break,
    Character(char),
}

#[derive(Default)]
pub struct CellMarkup {
    /// In order. What lies between them is text.
    pub parts: Vec<(Markup, Range<usize>)>,
    /// Whether new text needs the escapes of HTML.
    pub is_html: bool,
}

impl CellMarkup {
    pub fn find(text: &str) -> Self {
        if !text.contains(['<', '&', '*', '|']) {
            return Self::default();
        }
        // Without either, `<name>` is a word in brackets.
        let has_tags = text.contains("</") || text.contains("<br") || text.contains("/>");
        let (mut inlines, mut is_html, mut done) = (Vec::new(), false, 0);
        for (at, sign) in text.match_indices(['<', '&', '*', '|']) {
            let (before, rest) = text.split_at(at);
            let found = match sign {
                _ if at < done => None,
                "<" if has_tags => tag(rest),
                "&" => reference_at(rest).map(|(own, len)| (InlineKind::Character(own), len)),
                "*" if rest.starts_with("**") => Some((InlineKind::Object, 2)),
                "|" if !before.is_empty() => Some((InlineKind::Character('\n'), 1)),
                _ => None,
            };
            if let Some((kind, len)) = found {
                is_html |= matches!(sign, "<" | "&");
                done = at + len;
                inlines.push(Inline::new(kind, at..done));
            }
        }
        pair_stars(text, &mut inlines, is_html);
        pair_tags(&mut inlines, |range| &text[range]);
        let part = |inline: Inline| {
            let markup = match inline.kind {
                InlineKind::Open => Markup::Open,
                InlineKind::Close => Markup::Close,
                InlineKind::Character('\n') => Markup::Break,
                InlineKind::Character(character) => Markup::Character(character),
                _ => Markup::Atom,
            };
            (markup, inline.source())
        };
        Self {
            parts: inlines.into_iter().map(part).collect(),
            is_html,
        }
    }
}

fn tag(text: &str) -> Option<(InlineKind, usize)> {
    let text = &text[..text.floor_char_boundary(LONGEST_TAG)];
    let end = text[1..].find(['<', '>'])? + 2;
    if text.starts_with("<!--") {
        return Some((InlineKind::Character('\n'), text.find("-->")? + "-->".len()));
    }
    let tag = Tag::read(&text[..end], |next| {
        next.is_ascii_alphanumeric() || next == '-'
    })?;
    let kind = if is_block_element(&tag.name.to_ascii_lowercase()) {
        InlineKind::Character('\n')
    } else {
        InlineKind::Atom
    };
    Some((kind, tag.len))
}

/// Each `**` is an object until now. It becomes an edge of a mark, or is text again.
fn pair_stars(text: &str, inlines: &mut Vec<Inline>, is_html: bool) {
    let is_inside = |next: char| !next.is_whitespace() && next != '*';
    let mut opening: Option<usize> = None;
    for index in 0..inlines.len() {
        let place = inlines[index].source();
        if is_html || inlines[index].kind != InlineKind::Object {
            opening = None;
        } else if let Some(start) = opening.take_if(|_| text[..place.start].ends_with(is_inside)) {
            (inlines[start].kind, inlines[index].kind) = (InlineKind::Open, InlineKind::Close);
        } else if text[place.end..].starts_with(is_inside) {
            opening = Some(index);
        }
    }
    inlines.retain(|inline| inline.kind != InlineKind::Object);
}
