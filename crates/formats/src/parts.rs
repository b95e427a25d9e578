//! How much markup a document has, found without parsing it.

use crate::{Format, html};
#[cfg(feature = "documents")]
use crate::{markdown, message};

/// A plural or a select makes several sentences.
#[cfg(feature = "documents")]
const PARTS_PER_CHOICE: usize = 16;

impl Format {
    /// Counts what may start a segment, a mark, an atom or an escape in `text`: tags, entities, lines and signs. It
    /// allocates nothing. Memory grows with this number as well as with the size, so a server can refuse by it early.
    pub fn count_parts(self, text: &str) -> usize {
        let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
        let lines = || {
            text.split(['\n', '\r'])
                .filter(|line| !line.is_empty())
                .count()
        };
        match self {
            Self::Text => 0,
            Self::Html => {
                count(b"<").max(count(b">")) + count(b"&") + html::count_translated_attributes(text)
            }
            #[cfg(feature = "documents")]
            Self::Markdown => {
                let is_bullet = |pair: &&[u8]| {
                    matches!(
                        pair,
                        [b'-' | b'+', b' ' | b'\t'] | [b'0'..=b'9', b'.' | b')']
                    )
                };
                let bullets = text.as_bytes().windows(2).filter(is_bullet).count();
                let missing_cells: usize =
                    markdown::missing_cells(text).map(|(_, cells)| cells).sum();
                lines()
                    + count(b"*_~`[]<>&\\|$!\0")
                    + bullets
                    + missing_cells
                    + html::count_translated_attributes(text)
            }
            #[cfg(feature = "documents")]
            _ if self == Self::Po || self.has_keys() => {
                let entries = if self == Self::Po {
                    lines() + count(b"\"") / 2
                } else {
                    2 * lines() + count(b"\"',")
                };
                entries + count(b"%{$~\\<*[|`\t") + PARTS_PER_CHOICE * message::count_choices(text)
            }
            Self::Csv | Self::Tsv => lines() + count(b",;\t|") + count(b"\"") / 2,
            _ => lines() + count(b"<{&"),
        }
    }
}
