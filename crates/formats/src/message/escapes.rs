//! How each kind of file spells the characters of a message.

use std::borrow::Cow;

use neroli_text::is_line_end;
use neroli_text::tags::escape_in_text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Escapes {
    None,
    /// The start of a block of YAML, whose first line sets the indent of all.
    YamlBlock,
    /// In double quotes, as JSON, YAML and TOML all read it.
    Json,
    /// With the line end between its strings.
    Po(&'static str),
    /// It gains double quotes if it needs them.
    YamlPlain,
    YamlSingleQuoted,
    Apple,
    /// Java before version 9 reads only Latin-1, so a file in ASCII stays so.
    Properties {
        is_ascii: bool,
    },
    Android {
        in_cdata: bool,
    },
    Xml,
    /// A line must not start as a variant or an attribute does.
    Fluent,
    /// Between quotes that cannot be escaped, as in a shortcode. Typographic ones take their place.
    Unquotable,
}

impl Escapes {
    /// The nearest that can spell whatever it is given.
    pub(super) fn for_any_text(&self) -> Self {
        if *self == Self::YamlPlain {
            Self::Json
        } else {
            self.clone()
        }
    }

    pub(super) fn opening(&self, text: &str) -> String {
        match self {
            // As gettext writes it, a text of several lines has a string for each.
            Self::Po(line_end) if text.trim_end_matches('\n').contains('\n') => {
                format!("\"\"{line_end}\"")
            }
            _ => self.closing().to_owned(),
        }
    }

    pub(super) fn closing(&self) -> &'static str {
        match self {
            Self::Json | Self::Po(_) | Self::Apple => "\"",
            Self::YamlSingleQuoted => "'",
            _ => "",
        }
    }

    pub(super) fn spell(&self, text: &str) -> String {
        text.chars()
            .map(|character| {
                self.escape(character, false)
                    .unwrap_or(character.to_string().into())
            })
            .collect()
    }

    /// Only a file can be in Fluent, and a build without those stays smaller so.
    fn is_fluent(&self) -> bool {
        cfg!(feature = "documents") && *self == Self::Fluent
    }

    /// What stands for nothing, where nothing cannot be written. Fluent has no empty messages, only empty strings.
    pub(super) fn empty_message(&self) -> Option<&'static str> {
        self.is_fluent().then_some("{\"\"}")
    }

    /// In Fluent, only a placeable can start a line with no indent, and the translation may have moved it.
    pub(super) fn needs_indent(&self, written: &str, next: &str) -> bool {
        self.is_fluent() && written.ends_with('\n') && !next.starts_with([' ', '{', '\r', '\n'])
    }

    /// Whether `next` starts the value or, in Fluent, one of its lines. What is `before` it comes backwards.
    pub(super) fn is_at_start(&self, mut before: impl Iterator<Item = char>, next: char) -> bool {
        if !self.is_fluent() {
            return before.next().is_none();
        }
        // An indent needs no escape, and looking back from each of its spaces would take quadratic time.
        next != ' ' && before.find(|&own| own != ' ').is_none_or(|own| own == '\n')
    }

    /// What to write for a character, if not itself.
    pub(super) fn escape(&self, character: char, is_first: bool) -> Option<Cow<'static, str>> {
        if matches!(self, Self::Xml | Self::Android { in_cdata: false })
            && let Some(reference) = escape_in_text(character)
        {
            return Some(reference.into());
        }
        let in_hex = || {
            character
                .encode_utf16(&mut [0; 2])
                .iter()
                .map(|unit| format!("\\u{unit:04x}"))
                .collect()
        };
        Some(match (self, character) {
            (Self::YamlBlock, ' ' | '\t') if is_first => "".into(),
            (Self::Fluent, '[' | '*' | '.') if is_first => format!("{{\"{character}\"}}").into(),
            (Self::YamlSingleQuoted, '\'') => "''".into(),
            (Self::Unquotable, '"') => "”".into(),
            (Self::Unquotable, '\'') => "’".into(),
            (Self::Unquotable, '\\' | '|' | '`') => "".into(),
            (
                Self::None
                | Self::YamlBlock
                | Self::YamlPlain
                | Self::YamlSingleQuoted
                | Self::Xml
                | Self::Fluent
                | Self::Unquotable,
                _,
            ) => return None,
            (_, '\n' | '\r' | '\t' | '\\') => character.escape_default().to_string().into(),
            (Self::Json | Self::Po(_) | Self::Apple | Self::Android { .. }, '"') => "\\\"".into(),
            (Self::Android { .. }, '\'') => "\\'".into(),
            // There they would start a reference to another resource.
            (Self::Android { .. }, '@' | '?') if is_first => format!("\\{character}").into(),
            (Self::Android { in_cdata: true }, ']') => in_hex(),
            (Self::Properties { .. }, ' ' | '=' | ':') if is_first => {
                format!("\\{character}").into()
            }
            (Self::Properties { is_ascii: true }, '\u{7F}'..) => in_hex(),
            (Self::Po(_) | Self::Apple, _) => return None,
            _ if character.is_control() || is_line_end(character) => in_hex(),
            _ => return None,
        })
    }
}

/// Whether YAML reads `text`, without quotes, as just that string. Readers of version 1.1 take `No` for false.
pub(super) fn is_plain_yaml(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(|character: char| character.is_control() || is_line_end(character))
        && !is_yaml_word(text)
}

pub(crate) fn is_yaml_word(text: &str) -> bool {
    ["y", "n", "yes", "no", "on", "off", "true", "false", "null"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
}
