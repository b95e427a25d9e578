//! A normaliser's replacement rules: a double-array trie, walked where it lies in the file.

use std::ops::Range;

use super::VocabularyError;

/// Far more than any real rule. It keeps the walk short even if the trie has a cycle.
const MAX_RULE_BYTES: usize = 128;

#[derive(Clone, Copy)]
struct PackedNode(u32);

impl PackedNode {
    fn is_value(self) -> bool {
        self.0 >> 31 == 1
    }

    fn value(self) -> usize {
        (self.0 & 0x7FFF_FFFF) as usize
    }

    /// Includes the value bit, so that a value never equals a byte.
    fn label(self) -> u32 {
        self.0 & 0x8000_00FF
    }

    fn ends_rule(self) -> bool {
        self.0 & 0x100 != 0
    }

    fn offset(self) -> usize {
        ((self.0 >> 10) << if self.0 & 0x200 != 0 { 8 } else { 0 }) as usize
    }
}

fn unit_at(units: &[[u8; 4]], index: usize) -> Option<PackedNode> {
    units
        .get(index)
        .map(|&bytes| PackedNode(u32::from_le_bytes(bytes)))
}

pub(super) struct CharacterMap {
    trie: Range<usize>,
    /// NUL-terminated strings, copied so that they need no second UTF-8 check when used.
    replacements: String,
}

impl CharacterMap {
    pub fn read(file: &[u8], range: Range<usize>) -> Result<Self, VocabularyError> {
        let damaged = |offset, cause: &str| {
            VocabularyError::damaged(offset, format!("the character map {cause}"))
        };
        let (size, rest) = file[range.clone()]
            .split_first_chunk()
            .ok_or_else(|| damaged(range.start, "has no size"))?;
        let size = u32::from_le_bytes(*size) as usize;
        if size == 0 || !size.is_multiple_of(4) || size >= rest.len() {
            return Err(damaged(range.start, "has an impossible size"));
        }
        let trie = range.start + 4..range.start + 4 + size;
        let replacements = str::from_utf8(&rest[size..]).map_err(|error| {
            damaged(
                trie.end + error.valid_up_to(),
                "has a replacement that is not UTF-8",
            )
        })?;
        if !replacements.ends_with('\0') {
            return Err(damaged(range.end, "has an unfinished replacement"));
        }

        let units = rest[..size].as_chunks().0;
        for (index, &bytes) in units.iter().enumerate() {
            let unit = PackedNode(u32::from_le_bytes(bytes));
            let is_sound = if unit.is_value() {
                index > 0
                    && unit.value() < replacements.len()
                    && replacements.is_char_boundary(unit.value())
            } else {
                (index > 0 || unit.offset() > 0)
                    && unit_at(units, index ^ unit.offset())
                        .is_some_and(|child| !unit.ends_rule() | child.is_value())
            };
            if !is_sound {
                return Err(damaged(
                    trie.start + 4 * index,
                    "has a rule that leads nowhere",
                ));
            }
        }
        Ok(Self {
            trie,
            replacements: replacements.to_owned(),
        })
    }

    /// The longest rule that `text` starts with: the bytes it consumes, and their replacement.
    #[inline]
    pub fn longest_rule(&self, file: &[u8], text: &str) -> Option<(usize, &str)> {
        let units = file[self.trie.clone()].as_chunks().0;
        let mut position = unit_at(units, 0)?.offset();
        let mut longest = None;
        for (index, byte) in text.bytes().take(MAX_RULE_BYTES).enumerate() {
            position ^= usize::from(byte);
            let Some(unit) =
                unit_at(units, position).filter(|unit| unit.label() == u32::from(byte))
            else {
                break;
            };
            position ^= unit.offset();
            if unit.ends_rule() && text.is_char_boundary(index + 1) {
                longest = Some((index + 1, position));
            }
        }
        let (length, position) = longest?;
        let (replacement, _) =
            self.replacements[unit_at(units, position)?.value()..].split_once('\0')?;
        Some((length, replacement))
    }
}
