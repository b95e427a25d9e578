//! MyST, the Markdown of Sphinx and Jupyter Book: directives in fences, roles, labels and fields.

use std::ops::Range;

use super::directives::{is_name, is_phrase, len_with_options, place};
use super::lines::{PREFIX, first_line, later_lines};
use super::patience::Patience;
use super::syntax::{BlockSyntax, Body};

/// Directives whose argument is a title, and whose body is prose. Any that is not listed stays as it is.
const TITLED: &str = "admonition attention card caution danger dropdown epigraph error grid-item-card hint important \
    list-table margin note rubric seealso sidebar tab-item table tip todo toggle topic warning";
/// Those whose argument is a path, a version or a size.
const UNTITLED: &str = "card-carousel compound container deprecated div figure figure-md grid grid-item highlights hlist \
    only pull-quote tab-set versionadded versionchanged versionremoved";
/// Roles that show a text of their own before `<target>`.
const LINKING_ROLES: &str = "any doc download external numref ref term";
const LONGEST_ROLE: usize = 400;

/// What the lines so far have shown.
#[derive(Default)]
pub(super) struct Fences {
    /// The lengths of what is left of the page at the ends of the fences that close directives, the innermost last.
    closing: Vec<usize>,
    /// The same for the code block that was last opened.
    end_of_code: Option<usize>,
    pub is_myst: bool,
}

impl Fences {
    /// The block that starts `text`, whose first word is in this `column`.
    pub fn read(
        &mut self,
        text: &str,
        column: usize,
        patience: &mut Patience,
    ) -> Option<BlockSyntax> {
        let line = first_line(text);
        let left = text.len() - line.len();
        self.closing.retain(|&own| own <= left);
        if self.end_of_code.is_some_and(|own| own <= left) {
            return None;
        }
        if self.closing.pop_if(|own| *own == left).is_some() {
            return Some(BlockSyntax::bare(line.len()));
        }
        let sign = line.chars().next()?;
        let rest = line.trim_start_matches(sign);
        let fence = &line[..line.len() - rest.len()];
        if fence.len() < "```".len() || !"`~:".contains(sign) {
            return self.read_line(line.trim_end());
        }
        let directive = rest
            .trim_start()
            .strip_prefix('{')
            .and_then(|own| own.split_once('}'));
        let directive = directive.filter(|(name, _)| {
            name.starts_with(char::is_alphabetic) && is_name(&name.replace(':', ""))
        });
        if directive.is_none() && (sign == ':' || rest.contains(sign)) {
            return None;
        }
        let end = closing_fence(text, fence, patience);
        let is_among = |names: &str| {
            directive.is_some_and(|(name, _)| names.split(' ').any(|own| own == name))
        };
        let Some((name, argument)) = directive.filter(|_| is_among(TITLED) || is_among(UNTITLED))
        else {
            self.end_of_code = Some(text.len() - end.unwrap_or(text.len()));
            return end.filter(|_| sign == ':').map(BlockSyntax::bare);
        };
        self.is_myst = true;
        self.closing.push(text.len() - end?);
        let is_title = is_among(TITLED) && (name != "tab-item" || is_phrase(argument));
        Some(BlockSyntax {
            len: len_with_settings(text).unwrap_or_else(|| len_with_options(text, column)),
            title: place(line, argument).filter(|_| is_title),
            body: Body::Flush,
        })
    }

    /// A label, a separator of a card, a comment, or a field such as `:param name: Its meaning`.
    fn read_line(&mut self, line: &str) -> Option<BlockSyntax> {
        let is_label = line.starts_with('(') && line.ends_with(")=");
        self.is_myst |= is_label;
        if is_label
            || (self.is_myst
                && (line == "^^^" || line.starts_with("+++") || line.starts_with("% ")))
        {
            return Some(BlockSyntax::bare(line.len()));
        }
        let (name, value) = line
            .strip_prefix(':')
            .filter(|_| self.is_myst)?
            .split_once(':')?;
        let is_field =
            name.starts_with(char::is_alphabetic) && (value.is_empty() || value.starts_with(' '));
        is_field.then(|| BlockSyntax {
            title: place(line, value).filter(|_| is_phrase(value)),
            ..BlockSyntax::bare(line.len())
        })
    }
}

/// The end of the line that closes a `fence`.
fn closing_fence(text: &str, fence: &str, patience: &mut Patience) -> Option<usize> {
    for line in later_lines(text) {
        patience.try_spend(line.text.len() + 1)?;
        let bare = line.text.trim_start_matches(PREFIX).trim_end();
        if bare.starts_with(fence) && bare.trim_start_matches(&fence[..1]).is_empty() {
            return Some(line.end);
        }
    }
    None
}

/// A directive's line, with its options between two lines of hyphens.
fn len_with_settings(text: &str) -> Option<usize> {
    const MOST_LINES: usize = 64;
    let mut lines = later_lines(text).take(MOST_LINES);
    lines.next().filter(|own| own.text.trim() == "---")?;
    Some(lines.find(|own| own.text.trim() == "---")?.end)
}

/// The length of the role that starts `text`, such as ``{ref}`a title <target>` ``, and where its prose is.
pub(super) fn role(text: &str) -> Option<(usize, Option<Range<usize>>)> {
    let text = &text[..text.floor_char_boundary(LONGEST_ROLE)];
    let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
    let body = rest.trim_start_matches('`');
    let fence = &rest[..rest.len() - body.len()];
    if fence.is_empty()
        || !name.starts_with(char::is_alphabetic)
        || !is_name(&name.replace([':', '+'], ""))
    {
        return None;
    }
    let (content, _) = body
        .split_once(fence)
        .filter(|own| later_lines(own.0).all(|line| !line.is_blank()))?;
    let start = text.len() - body.len();
    let is_linking = LINKING_ROLES
        .split(' ')
        .any(|own| name.split([':', '+']).any(|part| part == own));
    let is_prose = |title: &&str| {
        title.starts_with(char::is_alphabetic)
            && title
                .chars()
                .all(|own| own.is_alphanumeric() || " ,-'’".contains(own))
    };
    let title = content
        .rsplit_once('<')
        .filter(|_| is_linking && content.ends_with('>'));
    let title = title.map(|own| own.0.trim_end()).filter(is_prose);
    Some((
        start + content.len() + fence.len(),
        title.map(|own| start..start + own.len()),
    ))
}
