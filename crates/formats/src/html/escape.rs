//! Keeps translated text from becoming markup.

use neroli_text::tags::{escape_in_attribute, escape_in_text};

use crate::slots::Syntax;

/// Where a segment lies: between tags, or in an attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    BetweenTags,
    DoubleQuoted,
    SingleQuoted,
    /// It gets double quotes if it changes.
    Unquoted,
}

impl Syntax for Quoting {
    fn escape(&self, character: char) -> Option<&'static str> {
        match (character, self) {
            ('"', Self::DoubleQuoted | Self::Unquoted) | ('\'', Self::SingleQuoted) => {
                escape_in_attribute(character)
            }
            _ => escape_in_text(character),
        }
    }

    fn escape_moved(&self, character: char) -> Option<&'static str> {
        self.escape(character).filter(|_| character != '>')
    }

    fn terminator(&self, spelling: &str) -> &'static str {
        if is_unterminated(spelling) { ";" } else { "" }
    }

    fn delimiter(&self) -> &'static str {
        if *self == Self::Unquoted { "\"" } else { "" }
    }
}

/// Whether a character is spelt as a reference without its semicolon, which the text after it could prolong.
pub(super) fn is_unterminated(spelling: &str) -> bool {
    spelling.len() > 1 && spelling.ends_with(|last: char| last.is_ascii_alphanumeric())
}
