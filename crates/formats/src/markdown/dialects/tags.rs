//! Shortcodes, template tags, JSX and formulas: within a line, or as lines of their own.

use neroli_text::placeholders::{TemplateRole, TemplateTag, braces_len, formula_len};

use super::{Block, Previous, Role, is_fence, later_lines, line_len, scripts};
use crate::html::is_block_element;
use crate::prose::tags::{is_end_tag, is_left_alone, name};

/// The longest tag or formula, in bytes.
const LONGEST: usize = 16 << 10;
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

pub(super) struct Tags {
    /// Whether the page has shown itself to be MDX, in which HTML holds Markdown.
    pub is_mdx: bool,
    /// Whether an element has said that it holds Markdown. What follows an end tag is then Markdown too.
    has_markdown_element: bool,
    /// How many more bytes may be searched in vain. It keeps the time linear, and no real page uses it up.
    patience: usize,
}

impl Tags {
    pub fn new(source: &str) -> Self {
        let patience = source
            .len()
            .saturating_mul(512)
            .min(1024 * LONGEST + source.len().saturating_mul(32));
        Self {
            is_mdx: false,
            has_markdown_element: false,
            patience,
        }
    }

    /// The tags that fill the line which starts `text`, or that enclose all its words.
    pub fn read_lines(&mut self, text: &str, previous: Previous) -> Option<Block> {
        // A table goes on past such a line.
        if previous == Previous::TableRow && text.starts_with("{%") {
            return None;
        }
        let (first_len, role) = self.read("\n", text, true)?;
        let (first, mut len) = (&text[..first_len], first_len);
        let rest = loop {
            let rest = text[len..].trim_start_matches([' ', '\t']);
            match self.read("\n", rest, true) {
                Some((own, _)) => len = text.len() - rest.len() + own,
                None => break rest[..line_len(rest)].trim_end(),
            }
        };
        let is_jsx = first.starts_with('<');
        self.is_mdx |= is_jsx && is_component(first);
        if rest.is_empty() {
            let next = later_lines(&text[len..])
                .next()
                .map_or("", |(line, _)| line.trim_start_matches([' ', '\t', '>']));
            let goes_on =
                next.starts_with(|first: char| first.is_lowercase() || ",.;".contains(first));
            let is_value = role == Role::Atom
                && !is_end_tag(first)
                && !is_html_block(first)
                && !first.contains('\n');
            let starts_sentence =
                previous == Previous::UnfinishedSentence || (name(first).is_none() && !is_jsx);
            let body_indents = if is_end_tag(first) {
                0..0
            } else {
                2..if is_jsx { 17 } else { 4 }
            };
            return (!(is_value && goes_on && starts_sentence)).then_some(Block {
                body_indents,
                ..Block::new(len)
            });
        }
        let end_tag = rest.rfind("{{").into_iter().chain(rest.rfind("</")).max()?;
        let is_pair = is_end_tag(&rest[end_tag..])
            && name(&rest[end_tag..]) == name(first)
            && rest.ends_with(['>', '}']);
        let start = len + (text[len..].len() - text[len..].trim_start_matches([' ', '\t']).len());
        let is_alone = previous != Previous::UnfinishedSentence || is_html_block(first);
        let title =
            Some(start..start + rest[..end_tag].trim_end().len()).filter(|title| !title.is_empty());
        (is_pair && is_alone && len == first_len).then_some(Block {
            title,
            ..Block::new(start + rest.len())
        })
    }

    /// The syntax that starts `text`, within a line.
    pub fn read_inline(&mut self, before: &str, text: &str) -> Option<(usize, Role)> {
        let starts_word = !before.ends_with(char::is_alphanumeric);
        let word_len = |signs: &str| {
            text.len()
                - text
                    .trim_start_matches(|it: char| it.is_ascii_alphanumeric() || signs.contains(it))
                    .len()
        };
        match text.as_bytes() {
            // Keys, as in `++ctrl+c++`.
            [b'+', b'+', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..] if starts_word => {
                let len = self.spend(word_len("+-"))?;
                text[..len].ends_with("++").then_some((len, Role::Atom))
            }
            // An icon with attributes.
            [b':', b'a'..=b'z', ..] if starts_word => {
                let len = self.spend(word_len(":-_"))?;
                let attributes = text[..len]
                    .ends_with(':')
                    .then(|| self.read(":", &text[len..], false))??;
                Some((len + attributes.0, Role::Atom))
            }
            // Obsidian's name for a paragraph.
            [b'^', b'a'..=b'z' | b'0'..=b'9', ..] if before.ends_with(' ') => {
                let len = self.spend(word_len("^-"))?;
                (line_len(&text[len..text.ceil_char_boundary(len + 1)]) == 0)
                    .then_some((len, Role::Statement))
            }
            _ => self.read(before, text, false),
        }
    }

    /// How much of `text`, which starts with no syntax, to pass over: an escaped sign, or code.
    pub fn skipped_len(&mut self, text: &str) -> usize {
        let fence = &text[..text.len() - text.trim_start_matches('`').len()];
        if fence.is_empty() {
            return if matches!(text.as_bytes(), [b'\\', next, ..] if next.is_ascii_punctuation()) {
                2
            } else {
                1
            };
        }
        let mut rest = &text[fence.len()..];
        while let Some(at) = rest
            .find(['`', '\n', '\r'])
            .filter(|&at| rest[at..].starts_with('`') && self.patience > 0)
        {
            let after = rest[at..].trim_start_matches('`');
            if rest.len() - at - after.len() == fence.len() {
                return text.len() - after.len();
            }
            self.spend(rest.len() - after.len());
            rest = after;
        }
        fence.len()
    }

    fn spend(&mut self, bytes: usize) -> Option<usize> {
        self.patience = self.patience.saturating_sub(bytes);
        (self.patience > 0).then_some(bytes)
    }

    fn read(&mut self, before: &str, text: &str, starts_line: bool) -> Option<(usize, Role)> {
        if !text.starts_with(['{', '<', '\\', '$']) || self.patience == 0 {
            return None;
        }
        let near = &text[..text.floor_char_boundary(LONGEST)];
        let found = match near.as_bytes() {
            [b'{', ..] => braced(before, near),
            [b'<', ..]
                if is_component(near) || near.starts_with("<>") || near.starts_with("</>") =>
            {
                scripts::tag_len(near).map(|len| (len, Role::Atom))
            }
            [b'<', ..] if name(near).is_some() => return self.html_tag(near, starts_line),
            [b'\\', b'(' | b'[', ..] | [b'$', b'$', ..] => {
                formula_len(near).map(|len| (len, Role::Atom))
            }
            _ if near.starts_with("\\begin{") => environment_len(near).map(|len| (len, Role::Atom)),
            _ => return None,
        };
        let Some((len, role)) = found.filter(|&(len, _)| is_one_piece(&near[..len], starts_line))
        else {
            // Code is full of braces that are no syntax, and those are soon closed.
            let is_plain_brace =
                !near.starts_with("{%") && !near.starts_with("{#") && !near.starts_with("{{");
            self.spend(
                is_plain_brace
                    .then(|| braces_len(near))
                    .flatten()
                    .unwrap_or(near.len()),
            );
            return None;
        };
        self.spend(len);
        Some(
            self.with_verbatim_content(text, len)
                .map_or((len, role), |len| (len, Role::Statement)),
        )
    }

    /// One that the parser would misread: it has an expression, or Markdown for its content.
    fn html_tag(&mut self, near: &str, starts_line: bool) -> Option<(usize, Role)> {
        let len = scripts::tag_len(near);
        self.spend(len.unwrap_or(near.len()));
        let tag = &near[..len?];
        let has_markdown = tag
            .split([' ', '>'])
            .any(|word| matches!(word, "markdown" | "markdown=\"1\"" | "markdown=\"block\""));
        self.has_markdown_element |= has_markdown;
        let is_in_markdown = self.is_mdx || (self.has_markdown_element && is_end_tag(tag));
        let holds_markdown =
            starts_line && (has_markdown || (is_in_markdown && is_html_block(tag)));
        let has_expression = tag
            .match_indices("={")
            .any(|(at, _)| !tag[at + 2..].starts_with(['%', '#']))
            && self.is_mdx;
        let is_prose = !is_left_alone(name(tag)?, tag) && name(tag) != Some("pre");
        ((holds_markdown || has_expression) && is_prose && is_one_piece(tag, starts_line))
            .then_some((tag.len(), Role::Atom))
    }

    /// The length of a tag such as `{% highlight c %}`, with all that it encloses and its end tag.
    fn with_verbatim_content(&mut self, text: &str, len: usize) -> Option<usize> {
        let own = Some(keyword(&text[..len])).filter(|own| VERBATIM.contains(own))?;
        let (mut at, mut fences) = (len, 0);
        while let Some(offset) = text[at..].find(['{', '\n']) {
            at += self.spend(offset + 1)?;
            let rest = &text[at - 1..text.floor_char_boundary(at + 64)];
            let word = keyword(rest);
            if rest.starts_with('\n') {
                fences += usize::from(is_fence(rest.trim_start()));
            } else if word.strip_prefix('/').or(word.strip_prefix("end")) == Some(own) {
                return (fences % 2 == 0).then(|| Some(at - 1 + TemplateTag::read(rest)?.len))?;
            } else if word == own {
                break;
            }
        }
        None
    }
}

/// The first word of a shortcode or of a tag of Liquid.
fn keyword(tag: &str) -> &str {
    let inside = ["{{<", "{{%", "{%-", "{%"]
        .iter()
        .find_map(|opener| tag.strip_prefix(opener))
        .unwrap_or_default();
    inside
        .trim_start()
        .split(|next: char| next.is_whitespace() || "%>".contains(next))
        .next()
        .unwrap_or_default()
}

fn braced(before: &str, text: &str) -> Option<(usize, Role)> {
    let is_id = text
        .strip_prefix("{#")
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    if let Some(tag) = (!is_id).then(|| TemplateTag::read(text)).flatten() {
        let is_value = tag.role == TemplateRole::Value || keyword(text) == "include";
        return Some((
            tag.len,
            if is_value {
                Role::Atom
            } else {
                Role::Statement
            },
        ));
    }
    let len = braces_len(text)?;
    let inside = text[1..len - 1].trim_start();
    let follows_markup =
        before.ends_with([')', ']', '*', '_', '`', '>', ':']) && inside.contains('=');
    if inside.starts_with([':', '.', '#']) && !inside.starts_with("...") || follows_markup {
        return Some((len, Role::Attributes));
    }
    scripts::is_expression(inside).then_some((len, Role::Atom))
}

fn environment_len(text: &str) -> Option<usize> {
    let end = text[..=text.find('}')?].replacen("begin", "end", 1);
    text.find(&end).map(|at| at + end.len())
}

/// Whether something that was matched lies within one paragraph, and cuts no code in two.
fn is_one_piece(text: &str, starts_line: bool) -> bool {
    let is_sound =
        |(line, _): (&str, usize)| !is_fence(line) && (starts_line || !line.trim().is_empty());
    later_lines(text).all(is_sound) && text.matches('`').count().is_multiple_of(2)
}

/// JSX tells its components from HTML by their capital. Old HTML is all capitals.
fn is_component(tag: &str) -> bool {
    name(tag).is_some_and(|name| {
        name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
    })
}

fn is_html_block(tag: &str) -> bool {
    tag.starts_with('<') && name(tag).is_some_and(is_block_element)
}
