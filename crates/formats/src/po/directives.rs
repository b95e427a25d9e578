//! The placeholders of format strings.

/// The longest placeholder that is looked for, in bytes.
const LONGEST: usize = 128;

/// The language of a format string, by its entry's flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Style {
    /// No flag: only what is clearly a placeholder counts.
    #[default]
    Unknown,
    /// `%s`, where `%2$s` may change the order.
    Printf,
    /// `%s` and `%(name)s`, in a fixed order.
    Python,
    /// `{0}` and `{name}`, with `{{` for a brace.
    Braces,
    /// `{0}`, with `''` for an apostrophe.
    Java,
    /// `$name`.
    Shell,
    /// `~A`.
    Lisp,
}

impl Style {
    pub fn of_flag(flag: &str) -> Option<Self> {
        Some(match flag.strip_suffix("-format")? {
            "c" | "objc" | "php" | "awk" | "perl" | "tcl" | "javascript" | "java-printf" | "ruby" => Self::Printf,
            "python" | "lua" | "go" | "d" | "elisp" | "boost" | "gcc-internal" | "object-pascal" => Self::Python,
            "python-brace" | "csharp" | "c++" | "rust" => Self::Braces,
            "java" => Self::Java,
            "sh" => Self::Shell,
            "lisp" | "scheme" => Self::Lisp,
            _ => return None,
        })
    }

    /// Whether `character` is written twice to stand for itself.
    pub fn doubles(self, character: char) -> bool {
        matches!(
            (self, character),
            (Self::Printf | Self::Python, '%') | (Self::Braces, '{' | '}') | (Self::Java, '\'') | (Self::Lisp, '~')
        )
    }

    /// The length of the placeholder that starts `text`.
    pub fn directive(self, text: &str) -> Option<usize> {
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let is_name = |next: char| next.is_ascii_alphanumeric() || next == '_';
        let rest = match (self, text.chars().next()?) {
            (Self::Printf | Self::Python, '%') => conversion(&text[1..], "-+ #'")?,
            (Self::Unknown, '%') => conversion(&text[1..], "-+#")
                .filter(|rest| !rest.starts_with(char::is_alphanumeric))
                .or_else(|| text[1..].trim_start_matches('L').strip_prefix(|digit: char| digit.is_ascii_digit()))?,
            (Self::Braces | Self::Java, '{') => after_braces(text)?,
            (_, '{') => after_braces(text).filter(|rest| !text[..text.len() - rest.len()].contains(' '))?,
            (Self::Shell, '$') => after_braces(&text[1..]).unwrap_or_else(|| text[1..].trim_start_matches(is_name)),
            (Self::Lisp, '~') => text[1..].trim_start_matches(|next| "0123456789,:@#".contains(next)).get(1..)?,
            _ => return None,
        };
        Some(text.len() - rest.len())
    }
}

/// What follows the conversion that `text` starts with, after its `%`.
fn conversion<'a>(text: &'a str, flags: &str) -> Option<&'a str> {
    let after = |text: &'a str, open: char, close: char| Some(text.strip_prefix(open)?.split_once(close)?.1);
    if let Some(rest) = after_braces(text) {
        return Some(rest);
    }
    let is_modifier = |next: char| next.is_ascii_digit() || "$.*".contains(next) || flags.contains(next);
    let rest = text.trim_start_matches(is_modifier);
    // `%<PRIu64>` is whole, while Ruby's `%<name>s` goes on.
    if let Some(rest) = after(rest, '<', '>').filter(|_| rest.starts_with("<PRI")) {
        return Some(rest);
    }
    let rest = after(rest, '(', ')').or(after(rest, '<', '>')).or(after(rest, '[', ']')).unwrap_or(rest);
    let rest = rest.trim_start_matches(is_modifier);
    let sized = rest
        .trim_start_matches(['h', 'l', 'L', 'q', 'j', 'z', 't'])
        .strip_prefix(|next| "diouxXeEfFgGaAcsn".contains(next));
    sized.or_else(|| rest.strip_prefix(|next: char| next.is_ascii_alphabetic() || next == '@'))
}

fn after_braces(text: &str) -> Option<&str> {
    let mut depth = 1;
    let inside = text.strip_prefix('{')?;
    let end = inside.find(|next| {
        depth += i32::from(next == '{') - i32::from(next == '}');
        depth == 0
    })?;
    Some(&inside[end + 1..])
}

pub(super) fn is_number(directive: &str) -> bool {
    let name = directive.split(|next: char| !next.is_alphabetic()).find(|word| !word.is_empty());
    (directive.starts_with('%') && directive.ends_with(['d', 'i', 'u', 'f']))
        || matches!(name, Some("count" | "n" | "num" | "number" | "total" | "PRIu" | "PRId"))
}

/// Whether a placeholder takes the next argument, rather than one by its name or number.
pub(super) fn is_sequential(directive: &str) -> bool {
    match directive.as_bytes() {
        [b'%', .., b'm'] | [b'%', b'0'..=b'9'] | [b'%', b'L', b'0'..=b'9'] => false,
        [b'%', ..] => directive.contains("<PRI") || !directive.contains(['$', '(', '<', '{', '[']),
        [b'{', b'}' | b':' | b'!', ..] | [b'~', ..] => true,
        _ => false,
    }
}
