//! How each kind of place spells its text.

use std::ops::Range;

use neroli_formats::xml;
use neroli_text::{ATOM, is_line_end};

/// Fewer spaces than this are a slip of the hand. More lay out columns, or leave a blank.
const SPACES_IN_A_GAP: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Word,
    Drawing,
    /// A spreadsheet's string, with or without runs.
    Sheet,
    /// A string that has no element of its own around its text.
    SheetValue,
    /// A printed sheet's header or footer, with codes such as `&P`.
    SheetHeader,
    /// Content in which line ends are only spaces, as in OpenDocument and EPUB.
    Flowing,
    /// Content in which line ends count.
    Lines,
    Attribute,
    /// Between a formula's quotation marks, in an element or in an attribute.
    Literal,
}

impl Dialect {
    /// What stands before and after a run's text.
    pub(super) fn text_tags(self, prefix: &str) -> (String, String) {
        match self {
            Self::Word | Self::Sheet => (
                format!("<{prefix}t xml:space=\"preserve\">"),
                format!("</{prefix}t>"),
            ),
            Self::Drawing => (format!("<{prefix}t>"), format!("</{prefix}t>")),
            _ => Default::default(),
        }
    }

    pub(super) fn escape(self, character: char) -> Option<&'static str> {
        if self == Self::SheetHeader && character == '&' {
            return Some("&amp;&amp;");
        }
        if self == Self::Literal && character == '"' {
            return Some("”");
        }
        xml::escape(character, self == Self::Attribute)
    }

    /// The characters for a segment. All that parts sentences is `\n`, which like an atom is copied as it is spelt.
    pub(super) fn characters(
        self,
        source: &str,
        text: Range<usize>,
    ) -> impl Iterator<Item = (char, Range<usize>)> {
        let (end, mut spelt) = (text.end, xml::characters(source, text).peekable());
        std::iter::from_fn(move || {
            let (character, mut spelling) = spelt.next()?;
            let (rest, is_bare) = (&source[spelling.start..end], spelling.len() == 1);
            let has_escapes = matches!(
                self,
                Self::Sheet | Self::SheetValue | Self::SheetHeader | Self::Drawing
            );
            let escaped = if character == '_' && has_escapes {
                office_escape(rest)
            } else {
                None
            };
            let read = match character {
                _ if escaped.is_some() => {
                    spelling.end = spelling.start + ESCAPE_LEN;
                    if escaped.is_some_and(char::is_whitespace) {
                        '\n'
                    } else {
                        ATOM
                    }
                }
                '&' if self == Self::SheetHeader && !is_bare => {
                    let (read, code_end) = header_code(source, spelling.end..end);
                    spelling.end = code_end;
                    read
                }
                '\t' | '\n' | '\r'
                    if is_bare && matches!(self, Self::Flowing | Self::Attribute) =>
                {
                    ' '
                }
                '\n' | '\r' if self == Self::Word => ' ',
                ' ' if self != Self::Flowing
                    && rest
                        .bytes()
                        .take_while(|&it| it == b' ')
                        .nth(SPACES_IN_A_GAP - 1)
                        .is_some() =>
                {
                    '\n'
                }
                _ if character == '\t' || is_line_end(character) => '\n',
                _ => character,
            };
            while spelt
                .next_if(|(_, next)| next.start < spelling.end)
                .is_some()
            {}
            Some((read, spelling))
        })
    }
}

const ESCAPE_LEN: usize = "_x000D_".len();

/// The character that `text` starts with, if it is spelt as `_x000D_` is.
fn office_escape(text: &str) -> Option<char> {
    let digits = text
        .get(..ESCAPE_LEN)?
        .strip_prefix("_x")?
        .strip_suffix('_')?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// The text of a cell or a column's name, from its spelling.
pub(crate) fn decode_cell(spelling: &str) -> String {
    // XML reads these two as one line end, but not an escaped one.
    unescaped(&xml::decode(&spelling.replace("\r\n", "\n")))
}

/// The text with each `_x000D_` and the like as its character.
pub(crate) fn unescaped(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(first) = rest.chars().next() {
        let (character, len) =
            office_escape(rest).map_or((first, first.len_utf8()), |escaped| (escaped, ESCAPE_LEN));
        text.push(character);
        rest = &rest[len..];
    }
    text
}

/// How the code in `rest`, which follows an `&`, reads in a sentence, and where it ends.
fn header_code(source: &str, rest: Range<usize>) -> (char, usize) {
    let mut characters = xml::characters(source, rest.clone());
    let Some((first, spelling)) = characters.next() else {
        return (ATOM, rest.end);
    };
    let (read, last) = match first {
        '&' => ('&', None),
        // A page's number, the date, a file's name and the like.
        'P' | 'N' | 'D' | 'T' | 'F' | 'A' | 'Z' | 'G' => (ATOM, None),
        '"' => (
            '\n',
            Some(
                characters
                    .find(|&(character, _)| character == '"')
                    .unwrap_or(('"', rest)),
            ),
        ),
        'K' => ('\n', characters.take("RRGGBB".len()).last()),
        '0'..='9' => (
            '\n',
            characters
                .take_while(|(character, _)| character.is_ascii_digit())
                .last(),
        ),
        _ => ('\n', None),
    };
    (read, last.map_or(spelling.end, |(_, last)| last.end))
}
