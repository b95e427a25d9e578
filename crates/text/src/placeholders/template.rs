//! The tags of template languages: Jinja, Liquid, Handlebars, Go, ERB and PHP.

use super::grammar::braces_len;

/// Words that start, part or end a block where other tags give a value. So does any word that starts with `end`.
const CONTROL_WORDS: &str =
    "if else elseif elif unless for foreach while switch case default range with block define";
/// Tags in `{% %}` that give a value if they have arguments.
const VALUE_WORDS: &str =
    "url static now trans translate t echo cycle firstof widthratio link post_url";

/// A tag of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TemplateTag {
    /// In bytes.
    pub len: usize,
    pub role: TemplateRole,
}

/// What a tag does to the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateRole {
    /// It is replaced by a word or a number: `{{ name }}`.
    Value,
    /// It decides which text is shown, so no word may cross it: `{% if user %}`.
    Control,
    Comment,
}

impl TemplateTag {
    /// The tag that starts `text`. Its end is sought in all of `text`, so the caller limits that.
    pub fn read(text: &str) -> Option<Self> {
        let (len, role): (usize, fn(&str) -> TemplateRole) = match text.as_bytes() {
            [b'{', b'{', b'!', b'-', b'-', ..] => {
                (len_until(text, "--}}")?, |_| TemplateRole::Comment)
            }
            [b'{', b'{', ..] => (
                braces_len(text).filter(|&len| text[..len].ends_with("}}"))?,
                role_in_braces,
            ),
            [b'{', b'%', ..] => (len_until(text, "%}")?, role_of_statement),
            [b'{', b'#', ..] => (len_until(text, "#}")?, |_| TemplateRole::Comment),
            [b'<', b'%', ..] => (len_until(text, "%>")?, role_in_erb),
            [b'<', b'?', b'=' | b' ', ..] | [b'<', b'?', b'p', b'h', b'p', ..] => {
                (len_until(text, "?>")?, role_in_php)
            }
            _ => return None,
        };
        Some(Self {
            len,
            role: role(&text[2..len - 2]),
        })
    }
}

fn len_until(text: &str, closer: &str) -> Option<usize> {
    Some(2 + text[2..].find(closer)? + closer.len())
}

/// Without the spaces, and the signs that trim spaces.
fn trimmed(code: &str) -> &str {
    code.trim_matches(|c: char| c.is_whitespace() || "-~+".contains(c))
}

fn first_word(code: &str) -> &str {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default()
}

fn starts_with_control(code: &str) -> bool {
    let is_control = |word: &str| CONTROL_WORDS.split(' ').any(|control| control == word);
    let word = first_word(code);
    // `range.start` is a value.
    !code[word.len()..].starts_with('.')
        && (word == "end" || is_control(word.trim_start_matches("end")))
}

fn role_in_braces(inside: &str) -> TemplateRole {
    let code = trimmed(inside);
    if code.starts_with('!') || code.starts_with("/*") || inside.starts_with("--") {
        TemplateRole::Comment
    } else if code.starts_with(['#', '/', '^']) || starts_with_control(code) {
        TemplateRole::Control
    } else {
        TemplateRole::Value
    }
}

fn role_of_statement(inside: &str) -> TemplateRole {
    let code = trimmed(inside);
    let word = first_word(code);
    let is_value = word.len() < code.len() && VALUE_WORDS.split(' ').any(|value| value == word);
    if is_value {
        TemplateRole::Value
    } else {
        TemplateRole::Control
    }
}

fn role_in_erb(inside: &str) -> TemplateRole {
    let code = trimmed(inside);
    if inside.starts_with('#') || inside.starts_with("--") {
        TemplateRole::Comment
    } else if inside.starts_with(['=', ':'])
        && !code.ends_with(" do")
        && !code.ends_with(['|', '{'])
    {
        TemplateRole::Value
    } else {
        TemplateRole::Control
    }
}

fn role_in_php(inside: &str) -> TemplateRole {
    let code = trimmed(inside.trim_start_matches("php"));
    let is_control =
        starts_with_control(code) || code.starts_with('}') || code.ends_with(['{', '}', ':']);
    if is_control {
        TemplateRole::Control
    } else {
        TemplateRole::Value
    }
}
