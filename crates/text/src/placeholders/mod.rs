//! The placeholders of format strings: `%s`, `{name}`, `$name`. Catalogues and running text share one grammar.

mod formula;
mod grammar;
mod template;

pub use formula::formula_len;
pub(crate) use grammar::Conversion;
pub use grammar::{braces_len, colon_name_len};
pub use template::{TemplateRole, TemplateTag};

/// The longest placeholder that is looked for, in bytes.
const LONGEST: usize = 128;

/// The language of a format string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessageSyntax {
    /// Only what is clearly a placeholder counts.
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
    /// `{ $name }`.
    Fluent,
}

impl MessageSyntax {
    /// The syntax that a flag of gettext names, such as `c-format`.
    pub fn of_flag(flag: &str) -> Option<Self> {
        Some(match flag.strip_suffix("-format")? {
            "c" | "objc" | "php" | "awk" | "perl" | "tcl" | "javascript" | "java-printf"
            | "ruby" => Self::Printf,
            "python" | "lua" | "go" | "d" | "elisp" | "boost" | "gcc-internal"
            | "object-pascal" => Self::Python,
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
            (Self::Printf | Self::Python, '%')
                | (Self::Braces, '{' | '}')
                | (Self::Java, '\'')
                | (Self::Lisp, '~')
        )
    }

    /// The length of the placeholder that starts `text`.
    pub fn placeholder_len(self, text: &str) -> Option<usize> {
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let is_name = |next: char| next.is_ascii_alphanumeric() || next == '_';
        let rest =
            match (self, text.chars().next()?) {
                (Self::Printf | Self::Python, '%') => conversion(&text[1..], "-+ #'")?,
                (Self::Unknown, '%') => conversion(&text[1..], "-+#")
                    .filter(|rest| !rest.starts_with(char::is_alphanumeric))
                    .or_else(|| {
                        text[1..]
                            .trim_start_matches('L')
                            .strip_prefix(|digit: char| digit.is_ascii_digit())
                    })?,
                (Self::Braces | Self::Java | Self::Fluent, '{') => after_braces(text)?,
                (_, '{') => after_braces(text)
                    .filter(|rest| !text[..text.len() - rest.len()].contains(' '))?,
                (Self::Shell, '$') => after_braces(&text[1..])
                    .unwrap_or_else(|| text[1..].trim_start_matches(is_name)),
                (Self::Lisp, '~') => text[1..]
                    .trim_start_matches(|next| "0123456789,:@#".contains(next))
                    .get(1..)?,
                _ => return None,
            };
        Some(text.len() - rest.len())
    }
}

/// What follows the conversion that `text` starts with, after its `%`.
fn conversion<'a>(text: &'a str, flags: &str) -> Option<&'a str> {
    after_braces(text).or_else(|| Some(Conversion::read(text, flags)?.rest))
}

fn after_braces(text: &str) -> Option<&str> {
    braces_len(text).map(|len| &text[len..])
}

/// Whether a placeholder stands for a number, by its conversion or its name.
pub fn is_number(placeholder: &str) -> bool {
    const NAMES: &str = "count n num number amount total limit max min quantity seconds minutes hours days PRIu PRId";
    let name = placeholder
        .split(|next: char| !next.is_alphabetic())
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    (placeholder.starts_with('%') && placeholder.ends_with(['d', 'i', 'u', 'f']))
        || NAMES.split(' ').any(|own| own == name)
        || placeholder == "%arg"
        || name.ends_with("Count")
        || placeholder.contains("_count")
        || placeholder.contains(", number")
}

/// Whether one that has only a position, as `{0}` and `%1` do, counts the things that the text `after` it names.
///
/// In the catalogues of five programs, 66 of the 67 that stood before a word in the form of a plural did. The
/// alternative is to take it for a name, which makes "{0} files" into "the files {0}".
pub fn counts_what_follows(placeholder: &str, after: &str) -> bool {
    const VERBS: &str = "does contains exists needs requires";
    let position = placeholder.trim_matches(['{', '}', '%']);
    let Some(after) = after.strip_prefix(' ') else {
        return false;
    };
    let rest = after.trim_start_matches(char::is_lowercase);
    let word = &after[..after.len() - rest.len()];
    let is_plural = word.len() > 3
        && word.ends_with('s')
        && !["ss", "us", "is"].iter().any(|own| word.ends_with(own))
        && !VERBS.split(' ').any(|own| own == word);
    position.parse::<u8>().is_ok() && (is_plural || rest.starts_with("(s)"))
}

/// Whether a placeholder takes the next argument, rather than one by its name or number.
pub fn is_sequential(placeholder: &str) -> bool {
    match placeholder.as_bytes() {
        b"%arg" | [b'%', .., b'm'] | [b'%', b'0'..=b'9'] | [b'%', b'L', b'0'..=b'9'] => false,
        [b'%', ..] => {
            placeholder.contains("<PRI") || !placeholder.contains(['$', '(', '<', '{', '['])
        }
        [b'{', b'}' | b':' | b'!', ..] | [b'~', ..] => true,
        _ => false,
    }
}
