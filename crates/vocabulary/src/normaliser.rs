//! Rewrites text into the form that the pieces were trained on, remembering where each byte came from.

use std::ops::Range;

use super::character_map::CharacterMap;
use super::protobuf::Message;
use super::{SPACE_MARK, VocabularyError};

pub(super) struct Normaliser {
    map: Option<CharacterMap>,
    /// Add a space, so that the first word (or the last) looks like any other.
    pub adds_space: bool,
    /// Drop outer spaces, and all but the first of a run.
    pub squeezes_spaces: bool,
    escapes_spaces: bool,
    pub space_is_suffix: bool,
}

pub(super) struct Normalised {
    pub text: String,
    /// For every byte of `text` and for its end, an offset into the original.
    pub origins: Vec<usize>,
}

impl Normalised {
    fn push(&mut self, character: char, origin: usize) {
        self.text.push(character);
        for _ in 0..character.len_utf8() {
            self.origins.push(origin);
        }
    }
}

impl Normaliser {
    pub fn read(
        file: &[u8],
        range: Range<usize>,
        space_is_suffix: bool,
    ) -> Result<Self, VocabularyError> {
        let mut normaliser = Self {
            map: None,
            adds_space: true,
            squeezes_spaces: true,
            escapes_spaces: true,
            space_is_suffix,
        };
        let mut message = Message::nested(file, range);
        while let Some(field) = message.next_field()? {
            match field.number {
                2 if !field.bytes()?.is_empty() => {
                    normaliser.map = Some(CharacterMap::read(file, field.bytes()?)?)
                }
                3 => normaliser.adds_space = field.flag()?,
                4 => normaliser.squeezes_spaces = field.flag()?,
                5 => normaliser.escapes_spaces = field.flag()?,
                _ => {}
            }
        }
        Ok(normaliser)
    }

    pub fn has_rules(&self) -> bool {
        self.map.is_some()
    }

    /// `protected` gives the length of any prefix of its argument that the rules must leave alone.
    pub fn apply(
        &self,
        file: &[u8],
        text: &str,
        protected: impl Fn(&str) -> Option<usize>,
    ) -> Normalised {
        // The bytes consumed at an offset, and what they become.
        let step = |offset: usize| {
            let rest = &text[offset..];
            let first = rest.chars().next()?;
            Some(match protected(rest) {
                Some(length) => (length, &rest[..length]),
                None => (self
                    .map
                    .as_ref()
                    .and_then(|map| map.longest_rule(file, rest)))
                .unwrap_or((first.len_utf8(), &rest[..first.len_utf8()])),
            })
        };
        let space = if self.escapes_spaces { SPACE_MARK } else { ' ' };
        let capacity = text.len() + text.len() / 2 + 4;
        let mut output = Normalised {
            text: String::with_capacity(capacity),
            origins: Vec::with_capacity(capacity),
        };

        let mut offset = 0;
        while self.squeezes_spaces
            && let Some((length, " ")) = step(offset)
        {
            offset += length;
        }
        let adds_space = self.adds_space && offset < text.len();
        if adds_space && !self.space_is_suffix {
            output.push(space, offset);
        }

        let mut follows_space = true;
        while let Some((length, mut replacement)) = step(offset) {
            if self.squeezes_spaces && follows_space {
                replacement = replacement.trim_start_matches(' ');
            }
            for character in replacement.chars() {
                follows_space = character == ' ';
                output.push(if follows_space { space } else { character }, offset);
            }
            offset += length;
        }

        while self.squeezes_spaces && output.text.ends_with(space) {
            output.text.pop();
            offset = output.origins[output.text.len()];
            output.origins.truncate(output.text.len());
        }
        if adds_space && self.space_is_suffix {
            output.push(space, offset);
        }
        output.origins.push(offset);
        output
    }
}
