//! Markup that is typed among words: template tags, BBCode, shortcodes, escapes and marks of direction. A span is the
//! markup alone, since the words that touch it are prose.

use super::scan::{is_listed, joined, near, run};
use super::{Protection, Reading};
use crate::characters::is_direction_mark;
use crate::placeholders::{TemplateRole, TemplateTag};

/// The longest template tag or shortcode, in bytes.
const LONGEST_TAG: usize = 1024;
/// Names that make a tag even with no attribute and no end tag in sight.
const SQUARE_TAGS: &str = "b i u url img quote code list spoiler center hr br gallery";
/// Tags whose content is not prose.
const VERBATIM_TAGS: &str = "code img icode php pre noparse";

pub(super) fn read(before: &str, text: &str) -> Option<Reading> {
    let text = &text[..text.floor_char_boundary(LONGEST_TAG)];
    let (len, kind) = match text.chars().next()? {
        '{' | '<' => {
            let tag = TemplateTag::read(text)?;
            (
                tag.len,
                if tag.role == TemplateRole::Value {
                    Protection::Literal
                } else {
                    Protection::Ornament
                },
            )
        }
        '[' => square_tag(text)?,
        '\\' if is_escape(before, text) => (2, Protection::Ornament),
        '&' if text.starts_with("&lrm;") || text.starts_with("&rlm;") => (5, Protection::Ornament),
        first if is_direction_mark(first) => (run(text, is_direction_mark), Protection::Ornament),
        _ => return None,
    };
    Some((len, Some(kind)))
}

/// Whether `text` starts with `\n`, `\N`, `\r` or `\t`, and not with a command of TeX such as `\times` or `\ref{a}`.
pub(super) fn is_escape(before: &str, text: &str) -> bool {
    let Some(rest) = text
        .strip_prefix('\\')
        .and_then(|rest| rest.strip_prefix(['n', 'N', 'r', 't']))
    else {
        return false;
    };
    let letters = run(near(rest), |c| c.is_ascii_lowercase());
    let stands_apart = before.ends_with([' ', '$', '{']) && text[1..].starts_with(['r', 't']);
    !before.ends_with('\\') && (letters == 0 || !(stands_apart || rest[letters..].starts_with('{')))
}

/// `[b]`, `[/b]`, `[url=…]` and `[gallery size="large"]`, but not a remark such as `[sic]`.
fn square_tag(text: &str) -> Option<(usize, Protection)> {
    let inside = &text[1..1 + text[1..].find(['[', ']'])?];
    let len = inside.len() + 2;
    if !text[..len].ends_with(']') {
        return None;
    }
    let body = inside.strip_prefix('/').unwrap_or(inside);
    let (name, attributes) = body.split_at(joined(body, "-").len());
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return (body == "*").then_some((len, Protection::Ornament));
    }
    if body.len() < inside.len() {
        return attributes.is_empty().then_some((len, Protection::Ornament));
    }
    let (end_tag, name) = (format!("[/{name}]"), name.to_ascii_lowercase());
    let end = text.find(&end_tag).map(|at| at + end_tag.len());
    if end.is_some() && is_listed(VERBATIM_TAGS, &name) {
        return end.map(|end| (end, Protection::Literal));
    }
    let has_attributes = attributes.starts_with('=')
        || attributes
            .strip_prefix(' ')
            .is_some_and(|rest| rest[joined(rest, "-").len()..].starts_with('='));
    let is_bare = attributes.trim_matches([' ', '/']).is_empty();
    let is_known = !attributes.is_empty() || name.contains('_') || is_listed(SQUARE_TAGS, &name);
    (has_attributes || end.is_some() || (is_bare && is_known))
        .then_some((len, Protection::Ornament))
}
