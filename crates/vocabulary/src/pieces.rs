//! The pieces of a vocabulary, by id and by text.
//!
//! A trie would take many milliseconds to build. A hash table with a filter of prefixes is filled in one pass and,
//! like a trie, tells a search when no longer piece can match.

use super::VocabularyError;

/// Most pieces start with the space mark, so it is hashed once for all of them.
const MARK: &[u8] = "▁".as_bytes();

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PieceKind {
    Normal,
    Unknown,
    Control,
    UserDefined,
    Unused,
    Byte(u8),
}

pub(super) struct Piece {
    /// Where the text lies in the file.
    pub start: u32,
    pub length: u16,
    pub kind: PieceKind,
    pub score: f32,
}

impl Piece {
    pub fn text<'a>(&self, file: &'a [u8]) -> &'a [u8] {
        &file[self.start as usize..][..usize::from(self.length)]
    }
}

/// A hash of a string that can be extended a byte at a time. Its high bits are the well mixed ones.
#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    const EMPTY: Self = Self(0x243F_6A88_85A3_08D3);

    const AFTER_MARK: Self = Self::EMPTY.push(MARK[0]).push(MARK[1]).push(MARK[2]);

    const fn push(self, byte: u8) -> Self {
        Self((self.0 ^ byte as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    fn index(self, length: usize) -> usize {
        (((self.0 >> 32) * length as u64) >> 32) as usize
    }

    fn bit(self) -> u32 {
        1 << (self.0 >> 32 & 31)
    }

    /// Bits kept beside an id, so that most mismatches are seen without reading the piece. Never zero.
    fn tag(self) -> u32 {
        ((self.0 >> 32) as u32 | 1) << ID_BITS
    }
}

const ID_BITS: u32 = 22;
const ID_MASK: u32 = (1 << ID_BITS) - 1;
pub(super) const MAX_PIECES: usize = 1 << ID_BITS;

pub(super) struct Pieces {
    list: Vec<Piece>,
    /// Open addressing, at most half full. A slot is 0, or a tag and an id.
    slots: Vec<u32>,
    /// One bit, by hash, for every string that is the beginning of a piece.
    prefixes: Vec<u32>,
    longest: usize,
    lowest_score: f32,
    starts_user_defined: [bool; 256],
}

impl Pieces {
    /// Indexes between 1 and `MAX_PIECES` non-empty pieces, which must be distinct and UTF-8.
    pub fn new(file: &[u8], list: Vec<Piece>) -> Result<Self, VocabularyError> {
        let mut pieces = Self {
            slots: vec![0; list.len() * 2],
            prefixes: vec![0; list.len()],
            longest: 0,
            lowest_score: f32::MAX,
            starts_user_defined: [false; 256],
            list,
        };
        let mut hash = Hash::EMPTY;
        for &byte in MARK {
            hash = hash.push(byte);
            let index = hash.index(pieces.prefixes.len());
            pieces.prefixes[index] |= hash.bit();
        }
        for id in 0..pieces.len() {
            pieces.insert(file, id)?;
        }
        Ok(pieces)
    }

    fn insert(&mut self, file: &[u8], id: usize) -> Result<(), VocabularyError> {
        let piece = &self.list[id];
        let text = piece.text(file);
        let damaged = |cause: &str| {
            VocabularyError::damaged(piece.start as usize, format!("piece {id} {cause}"))
        };

        let (mut hash, word) = text
            .strip_prefix(MARK)
            .map_or((Hash::EMPTY, text), |word| (Hash::AFTER_MARK, word));
        let mut all_bits = 0u8;
        let prefixes = self.prefixes.as_mut_slice();
        for &byte in word {
            hash = hash.push(byte);
            prefixes[hash.index(prefixes.len())] |= hash.bit();
            all_bits |= byte;
        }
        // Most pieces are ASCII after their space mark, and a full check of each is a large part of loading.
        if !all_bits.is_ascii() && str::from_utf8(word).is_err() {
            return Err(damaged("is not UTF-8"));
        }
        match self.probe(file, hash, text) {
            Ok(_) => return Err(damaged("repeats an earlier piece")),
            Err(free) => self.slots[free] = hash.tag() | id as u32,
        }
        self.longest = self.longest.max(text.len());
        match piece.kind {
            PieceKind::Normal => self.lowest_score = self.lowest_score.min(piece.score),
            PieceKind::UserDefined => self.starts_user_defined[usize::from(text[0])] = true,
            _ => {}
        }
        Ok(())
    }

    /// The id of `text`, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, file: &[u8], hash: Hash, text: &[u8]) -> Result<u32, usize> {
        let mut index = hash.index(self.slots.len());
        loop {
            let slot = self.slots[index];
            if slot == 0 {
                return Err(index);
            }
            let id = slot & ID_MASK;
            if slot & !ID_MASK == hash.tag() && self.list[id as usize].text(file) == text {
                return Ok(id);
            }
            index = if index + 1 == self.slots.len() {
                0
            } else {
                index + 1
            };
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, id: u32) -> Option<&Piece> {
        self.list.get(id as usize)
    }

    /// The length of the longest piece, in bytes.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The lowest score of a normal piece.
    pub fn lowest_score(&self) -> f32 {
        self.lowest_score
    }

    pub fn find(&self, file: &[u8], text: &[u8]) -> Option<u32> {
        self.probe(
            file,
            text.iter().fold(Hash::EMPTY, |hash, &byte| hash.push(byte)),
            text,
        )
        .ok()
    }

    /// Visits every piece that `text` starts with, shortest first.
    #[inline]
    pub fn for_each_prefix(&self, file: &[u8], text: &str, mut visit: impl FnMut(u32, &Piece)) {
        let mut hash = Hash::EMPTY;
        for (index, byte) in text.bytes().take(self.longest).enumerate() {
            hash = hash.push(byte);
            if self.prefixes[hash.index(self.prefixes.len())] & hash.bit() == 0 {
                break;
            }
            if text.is_char_boundary(index + 1)
                && let Ok(id) = self.probe(file, hash, &text.as_bytes()[..=index])
            {
                visit(id, &self.list[id as usize]);
            }
        }
    }

    /// The length of the longest user-defined piece that `text` starts with.
    #[inline]
    pub fn user_defined_prefix(&self, file: &[u8], text: &str) -> Option<usize> {
        let mut longest = None;
        if self.starts_user_defined[usize::from(*text.as_bytes().first()?)] {
            self.for_each_prefix(file, text, |_, piece| {
                if piece.kind == PieceKind::UserDefined {
                    longest = Some(usize::from(piece.length));
                }
            });
        }
        longest
    }
}
