//! Tags within running text: a start tag and its end tag are a mark, as they are in a page.

use std::ops::Range;

use neroli_text::tags::TagName;

use crate::inline::{Inline, InlineKind};

/// Their content stays as it is.
const CODE: [&str; 9] = [
    "code", "kbd", "math", "samp", "script", "style", "svg", "tt", "var",
];
/// How many unclosed tags an end tag looks past, which keeps the time linear.
const REACH: usize = 32;

/// Turns the atoms that are tags into marks, line ends and longer atoms.
pub(crate) fn pair_tags<'a>(inlines: &mut Vec<Inline>, spelling: impl Fn(Range<usize>) -> &'a str) {
    // The output is never longer than what has been read, so it takes its place.
    let mut written = 0;
    // Where each start tag is in the output. One of Markdown's own marks has no name, and no tag pairs across it.
    let mut open: Vec<(usize, Option<&str>)> = Vec::new();
    for index in 0..inlines.len() {
        let mut inline = inlines[index];
        let text = if inline.kind == InlineKind::Atom {
            spelling(inline.source())
        } else {
            ""
        };
        match (inline.kind, name(text)) {
            (InlineKind::Open, _) => open.push((written, None)),
            (InlineKind::Close, _) => open.truncate(
                open.iter()
                    .rposition(|(_, name)| name.is_none())
                    .unwrap_or(0),
            ),
            (InlineKind::Atom, None) if text.starts_with("<!--") => {
                inline.kind = InlineKind::Silent
            }
            (InlineKind::Atom, Some(name)) if name.eq_ignore_ascii_case("br") => {
                inline.kind = InlineKind::Character('\n')
            }
            (InlineKind::Atom, Some(_)) if text.ends_with("/>") => {}
            (InlineKind::Atom, Some(name)) if !is_end_tag(text) => open.push((written, Some(name))),
            (InlineKind::Atom, Some(name)) => {
                let mut names = open.iter().rev().take(REACH).map_while(|(_, name)| *name);
                if let Some(depth) = names.position(|other| other.eq_ignore_ascii_case(name)) {
                    let (start, _) = open[open.len() - 1 - depth];
                    open.truncate(open.len() - 1 - depth);
                    if is_left_alone(name, spelling(inlines[start].source())) {
                        inline = Inline::new(
                            inline.kind,
                            inlines[start].source().start..inline.source().end,
                        );
                        written = start;
                    } else {
                        (inlines[start].kind, inline.kind) = (InlineKind::Open, InlineKind::Close);
                    }
                }
            }
            _ => {}
        }
        inlines[written] = inline;
        written += 1;
    }
    inlines.truncate(written);
}

/// What follows the `<` of a tag, or the `{{<` or `{{%` of a shortcode.
fn inside(tag: &str) -> Option<&str> {
    let shortcode = tag
        .strip_prefix("{{")
        .and_then(|rest| rest.strip_prefix(['<', '%']));
    shortcode
        .map(str::trim_start)
        .or_else(|| tag.strip_prefix('<'))
}

pub(crate) fn is_end_tag(tag: &str) -> bool {
    inside(tag).is_some_and(|rest| rest.starts_with('/'))
}

pub(crate) fn name(tag: &str) -> Option<&str> {
    let is_in_name = |next: char| next.is_ascii_alphanumeric() || "-_.".contains(next);
    let TagName { name, rest, .. } = TagName::read(inside(tag)?, is_in_name)?;
    let is_whole = rest.starts_with(|next: char| next.is_whitespace() || "/>%".contains(next));
    is_whole.then_some(name)
}

pub(crate) fn is_left_alone(name: &str, start_tag: &str) -> bool {
    let plain = start_tag.to_ascii_lowercase().replace(['"', '\''], "");
    CODE.iter().any(|code| code.eq_ignore_ascii_case(name))
        || plain.contains("translate=no")
        || plain.contains("notranslate")
}
