//! Lines that hold only tags, or whose words one pair of tags encloses.

use super::lines::{BLANKS, PREFIX, Previous, first_line, later_lines};
use super::syntax::{BlockSyntax, Body, Role};
use super::tags::{Position, TagReader, is_component, is_html_block};
use crate::prose::tags::{is_end_tag, name};

/// The tags that start a line, with only spaces between them.
struct LeadingTags<'a> {
    first: &'a str,
    first_role: Role,
    /// Of all of them.
    len: usize,
}

/// The block that starts `text`.
pub(super) fn read(tags: &mut TagReader, text: &str, previous: Previous) -> Option<BlockSyntax> {
    // A table goes on past such a line.
    if previous == Previous::TableRow && text.starts_with("{%") {
        return None;
    }
    let leading = read_leading_tags(tags, text)?;
    if leading.first.starts_with('<') && is_component(leading.first) {
        tags.is_mdx = true;
    }
    let rest = text[leading.len..].trim_start_matches(BLANKS);
    if first_line(rest).trim_end().is_empty() {
        alone_in_line(&leading, rest, previous)
    } else {
        around_title(
            &leading,
            text.len() - rest.len(),
            first_line(rest).trim_end(),
            previous,
        )
    }
}

fn read_leading_tags<'a>(tags: &mut TagReader, text: &'a str) -> Option<LeadingTags<'a>> {
    let first = tags.read(text, Position::LineStart)?;
    let mut len = first.len;
    loop {
        let rest = text[len..].trim_start_matches(BLANKS);
        let Some(next) = tags.read(rest, Position::LineStart) else {
            return Some(LeadingTags {
                first: &text[..first.len],
                first_role: first.role,
                len,
            });
        };
        len = text.len() - rest.len() + next.len;
    }
}

/// Such tags are a block, unless they are a word of a sentence that is wrapped around them.
fn alone_in_line(leading: &LeadingTags, rest: &str, previous: Previous) -> Option<BlockSyntax> {
    let first = leading.first;
    let is_jsx = first.starts_with('<');
    let stands_for_word = leading.first_role == Role::Atom
        && !is_end_tag(first)
        && !is_html_block(first)
        && !first.contains('\n');
    // A value such as `{{ name }}` may be a sentence's subject. A shortcode or a component only continues one.
    let is_plain_value = name(first).is_none() && !is_jsx;
    let may_be_in_sentence = previous == Previous::UnfinishedSentence || is_plain_value;
    let next_line = later_lines(rest)
        .next()
        .map_or("", |line| line.text.trim_start_matches(PREFIX));
    let sentence_goes_on =
        next_line.starts_with(|first: char| first.is_lowercase() || ",.;".contains(first));
    if stands_for_word && may_be_in_sentence && sentence_goes_on {
        return None;
    }
    let body = if is_end_tag(first) {
        Body::Flush
    } else if is_jsx {
        Body::Free
    } else {
        Body::Slight
    };
    Some(BlockSyntax {
        len: leading.len,
        title: None,
        body,
    })
}

/// `<Tab>A title</Tab>`. The `rest` of the line is at `rest_start`.
fn around_title(
    leading: &LeadingTags,
    rest_start: usize,
    rest: &str,
    previous: Previous,
) -> Option<BlockSyntax> {
    let end_tag_start = rest.rfind("{{").max(rest.rfind("</"))?;
    let (title, end_tag) = rest.split_at(end_tag_start);
    let is_pair = is_end_tag(end_tag)
        && name(end_tag) == name(leading.first)
        && end_tag.ends_with(['>', '}']);
    let is_in_sentence = previous == Previous::UnfinishedSentence && !is_html_block(leading.first);
    let is_one_tag = leading.len == leading.first.len();
    if !is_pair || is_in_sentence || !is_one_tag {
        return None;
    }
    let title = rest_start..rest_start + title.trim_end().len();
    let title = Some(title).filter(|title| !title.is_empty());
    Some(BlockSyntax {
        len: rest_start + rest.len(),
        title,
        body: Body::Flush,
    })
}
