//! Reads one tag: a shortcode, a template's tag, JSX, attributes in braces, or a formula.

use neroli_text::placeholders::{TemplateRole, TemplateTag, braces_len, formula_len};

use super::lines::{is_fence, later_lines};
use super::patience::{LONGEST_TAG, Patience};
use super::scripts;
use super::syntax::{InlineSyntax, Role};
use crate::html::is_block_element;
use crate::prose::tags::{is_end_tag, is_left_alone, name};

/// Enough for a tag such as `{% endhighlight %}`.
const LONGEST_END_TAG: usize = 64;
/// Shortcodes and Liquid's blocks whose content is not prose.
const VERBATIM: [&str; 14] = [
    "chart",
    "code",
    "code-toggle",
    "codeblock",
    "comment",
    "goat",
    "highlight",
    "katex",
    "latex",
    "math",
    "mermaid",
    "plantuml",
    "schema",
    "terminal",
];

/// What the tags so far have shown of a page.
pub(super) struct TagReader {
    /// Whether it is MDX, in which HTML holds Markdown.
    pub is_mdx: bool,
    /// Whether an element has said that it holds Markdown. What follows an end tag is then Markdown too.
    has_markdown_element: bool,
    pub patience: Patience,
}

/// Where a tag stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position<'a> {
    /// Only other tags come before it in its line.
    LineStart,
    /// This text comes before it.
    After(&'a str),
}

impl TagReader {
    pub fn new(source: &str) -> Self {
        Self {
            is_mdx: false,
            has_markdown_element: false,
            patience: Patience::for_page(source),
        }
    }

    /// The tag that starts `text`.
    pub fn read(&mut self, text: &str, position: Position) -> Option<InlineSyntax> {
        if !text.starts_with(['{', '<', '\\', '$']) || self.patience.is_used_up() {
            return None;
        }
        let near = &text[..text.floor_char_boundary(LONGEST_TAG)];
        let found = match near.as_bytes() {
            [b'{', ..] => read_braces(near, position),
            [b'<', ..] if is_jsx(near) => scripts::tag_len(near).map(InlineSyntax::atom),
            [b'<', ..] if name(near).is_some() => return self.read_html(near, position),
            [b'\\', b'(' | b'[', ..] | [b'$', b'$', ..] => {
                formula_len(near).map(InlineSyntax::atom)
            }
            _ if near.starts_with("\\begin{") => environment_len(near).map(InlineSyntax::atom),
            _ => return None,
        };
        let Some(tag) = found.filter(|tag| is_one_piece(&near[..tag.len], position)) else {
            self.patience.spend(searched_in_vain(near));
            return None;
        };
        self.patience.spend(tag.len);
        match self.verbatim_len(text, tag.len) {
            Some(len) => Some(InlineSyntax::statement(len)),
            None => Some(tag),
        }
    }

    /// Only a tag that the parser would misread: it has an expression, or Markdown for its content.
    fn read_html(&mut self, near: &str, position: Position) -> Option<InlineSyntax> {
        let len = scripts::tag_len(near);
        self.patience.spend(len.unwrap_or(near.len()));
        let tag = &near[..len?];
        self.has_markdown_element |= asks_for_markdown(tag);

        let is_within_markdown = self.is_mdx || (self.has_markdown_element && is_end_tag(tag));
        let borders_markdown = asks_for_markdown(tag) || (is_within_markdown && is_html_block(tag));
        let is_misread = (position == Position::LineStart && borders_markdown)
            || (self.is_mdx && has_expression(tag));
        let element = name(tag)?;
        let holds_prose = element != "pre" && !is_left_alone(element, tag);
        (is_misread && holds_prose && is_one_piece(tag, position))
            .then(|| InlineSyntax::atom(tag.len()))
    }

    /// The length of a tag such as `{% highlight c %}`, with all that it encloses and its end tag.
    fn verbatim_len(&mut self, text: &str, tag_len: usize) -> Option<usize> {
        let own = keyword(&text[..tag_len]);
        if !VERBATIM.contains(&own) {
            return None;
        }
        let mut is_in_fence = false;
        let mut searched = tag_len;
        while let Some(offset) = text[searched..].find(['{', '\n']) {
            self.patience.try_spend(offset + 1)?;
            let at = searched + offset;
            searched = at + 1;
            let rest = &text[at..text.floor_char_boundary(searched + LONGEST_END_TAG)];
            if rest.starts_with('\n') {
                is_in_fence ^= is_fence(rest.trim_start());
                continue;
            }
            let word = keyword(rest);
            if word == own {
                // The first stood alone, with no content.
                return None;
            }
            if word.strip_prefix('/').or(word.strip_prefix("end")) == Some(own) {
                // An end tag in fenced code is an example, and ends nothing.
                return if is_in_fence {
                    None
                } else {
                    Some(at + TemplateTag::read(rest)?.len)
                };
            }
        }
        None
    }
}

/// How much was read to find that `near` starts with no tag. Code is full of braces, but those are soon closed.
fn searched_in_vain(near: &str) -> usize {
    let may_be_template = ["{%", "{#", "{{"]
        .iter()
        .any(|opener| near.starts_with(opener));
    if may_be_template {
        near.len()
    } else {
        braces_len(near).unwrap_or(near.len())
    }
}

/// The first word of a shortcode or of a tag of Liquid.
fn keyword(tag: &str) -> &str {
    let Some(inside) = ["{{<", "{{%", "{%-", "{%"]
        .iter()
        .find_map(|opener| tag.strip_prefix(opener))
    else {
        return "";
    };
    let ends_word = |next: char| next.is_whitespace() || "%>".contains(next);
    inside
        .trim_start()
        .split(ends_word)
        .next()
        .unwrap_or_default()
}

fn read_braces(text: &str, position: Position) -> Option<InlineSyntax> {
    // `{#name}` is a heading's id, and `{# name #}` a template's comment.
    let is_id = text
        .strip_prefix("{#")
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    if !is_id && let Some(tag) = TemplateTag::read(text) {
        let is_value = tag.role == TemplateRole::Value || keyword(text) == "include";
        return Some(if is_value {
            InlineSyntax::atom(tag.len)
        } else {
            InlineSyntax::statement(tag.len)
        });
    }
    let len = braces_len(text)?;
    let inside = text[1..len - 1].trim_start();
    if are_attributes(inside, position) {
        return Some(InlineSyntax {
            len,
            role: Role::Attributes,
        });
    }
    scripts::is_expression(inside).then(|| InlineSyntax::atom(len))
}

/// `{: .wide }`, `{.wide}` and `{#name}` anywhere, and `{width=10}` after a link or other markup.
fn are_attributes(inside: &str, position: Position) -> bool {
    const MARKUP_ENDS: [char; 7] = [')', ']', '*', '_', '`', '>', ':'];
    let is_spread = inside.starts_with("...");
    let follows_markup =
        matches!(position, Position::After(before) if before.ends_with(MARKUP_ENDS));
    (inside.starts_with([':', '.', '#']) && !is_spread) || (follows_markup && inside.contains('='))
}

/// From TeX's `\begin{name}` to its `\end{name}`.
fn environment_len(text: &str) -> Option<usize> {
    let end = text[..=text.find('}')?].replacen("begin", "end", 1);
    text.find(&end).map(|at| at + end.len())
}

/// Whether a tag cuts no code in two and, unless it starts a line, lies within one paragraph.
fn is_one_piece(tag: &str, position: Position) -> bool {
    let may_have_blank_lines = position == Position::LineStart;
    let crosses_block = later_lines(tag)
        .any(|line| is_fence(line.text) || (line.is_blank() && !may_have_blank_lines));
    !crosses_block && tag.matches('`').count().is_multiple_of(2)
}

fn asks_for_markdown(tag: &str) -> bool {
    tag.split([' ', '>'])
        .any(|word| matches!(word, "markdown" | "markdown=\"1\"" | "markdown=\"block\""))
}

/// Whether an attribute's value is in braces, other than those of a template's statement or comment.
fn has_expression(tag: &str) -> bool {
    tag.match_indices("={")
        .any(|(at, opener)| !tag[at + opener.len()..].starts_with(['%', '#']))
}

fn is_jsx(tag: &str) -> bool {
    is_component(tag) || tag.starts_with("<>") || tag.starts_with("</>")
}

/// JSX tells its components from HTML by their capital. Old HTML is all capitals.
pub(super) fn is_component(tag: &str) -> bool {
    name(tag).is_some_and(|name| {
        name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
    })
}

pub(super) fn is_html_block(tag: &str) -> bool {
    tag.starts_with('<') && name(tag).is_some_and(is_block_element)
}
