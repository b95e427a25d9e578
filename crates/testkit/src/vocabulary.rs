//! Writes SentencePiece vocabulary files.

use std::collections::{BTreeSet, HashSet};

/// A valid unigram `.spm` file of exactly `size` pieces, at least 128.
///
/// `</s>` is 0 and `<unk>` is 1. Printable ASCII is covered, and the rest are seeded syllables, with and without `▁`.
pub fn generate(size: usize, seed: u64) -> Vec<u8> {
    assert!(
        size >= 128,
        "a generated vocabulary has at least 128 pieces"
    );
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Builder::ascii();
    let mut seen = HashSet::new();
    while builder.pieces.len() < size {
        let mut text = String::from(if random.bool() { "▁" } else { "" });
        for _ in 0..random.usize(1..=4) {
            text.push(char::from(b"bcdfghlmnprstvwy"[random.usize(..16)]));
            text.push(char::from(b"aeiou"[random.usize(..5)]));
        }
        if seen.insert(text.clone()) {
            builder = builder.piece(
                &text,
                -(random.u16(4000..12000) as f32) / 1000.0,
                PieceType::Normal,
            );
        }
    }
    builder.build()
}

/// The type of a piece, by its number in the file.
#[derive(Clone, Copy, Debug)]
pub enum PieceType {
    Normal = 1,
    Unknown = 2,
    Control = 3,
    UserDefined = 4,
    Unused = 5,
    Byte = 6,
}

/// A field of the training settings, by its number in the file.
#[derive(Clone, Copy, Debug)]
pub enum TrainerField {
    ModelType = 3,
    WhitespaceAsSuffix = 24,
    ByteFallback = 35,
    UnknownId = 40,
    EndId = 42,
}

/// A flag of the normaliser, by its number in the file. All are on unless turned off.
#[derive(Clone, Copy, Debug)]
pub enum NormaliserFlag {
    DummyPrefix = 3,
    SqueezeWhitespace = 4,
    EscapeWhitespace = 5,
}

/// Builds a vocabulary piece by piece. It checks nothing, so it can also write invalid files.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    pieces: Vec<Vec<u8>>,
    trainer: Vec<u8>,
    normaliser: Vec<u8>,
    denormaliser: Vec<u8>,
}

impl Builder {
    /// Starts with `</s>`, `<unk>`, `▁` and the printable ASCII characters.
    pub fn ascii() -> Self {
        let start = Self::default()
            .piece("</s>", 0.0, PieceType::Control)
            .piece("<unk>", 0.0, PieceType::Unknown)
            .piece("▁", -3.0, PieceType::Normal)
            .set(TrainerField::EndId, 0)
            .set(TrainerField::UnknownId, 1);
        ('!'..='~').fold(start, |builder, character| {
            builder.piece(&character.to_string(), -10.0, PieceType::Normal)
        })
    }

    pub fn piece(mut self, text: &str, score: f32, kind: PieceType) -> Self {
        let mut piece = Vec::new();
        put_bytes(&mut piece, 1, text.as_bytes());
        put_varint(&mut piece, 2 << 3 | 5);
        piece.extend(score.to_le_bytes());
        put_integer(&mut piece, 3, kind as i64);
        self.pieces.push(piece);
        self
    }

    /// Adds the 256 byte pieces and turns byte fallback on.
    pub fn byte_fallback(self) -> Self {
        (0..=255)
            .fold(self, |builder, byte| {
                builder.piece(&format!("<0x{byte:02X}>"), 0.0, PieceType::Byte)
            })
            .set(TrainerField::ByteFallback, 1)
    }

    pub fn set(mut self, field: TrainerField, value: i64) -> Self {
        put_integer(&mut self.trainer, field as u64, value);
        self
    }

    pub fn without(mut self, flag: NormaliserFlag) -> Self {
        put_integer(&mut self.normaliser, flag as u64, 0);
        self
    }

    /// Gives the normaliser a character map, such as one from [`character_map`].
    pub fn normalising(mut self, character_map: &[u8]) -> Self {
        put_bytes(&mut self.normaliser, 2, character_map);
        self
    }

    /// Adds a denormaliser that applies a character map and leaves whitespace alone.
    pub fn denormalising(mut self, character_map: &[u8]) -> Self {
        put_bytes(&mut self.denormaliser, 2, character_map);
        for flag in [
            NormaliserFlag::DummyPrefix,
            NormaliserFlag::SqueezeWhitespace,
            NormaliserFlag::EscapeWhitespace,
        ] {
            put_integer(&mut self.denormaliser, flag as u64, 0);
        }
        self
    }

    pub fn build(&self) -> Vec<u8> {
        let mut file = Vec::new();
        for piece in &self.pieces {
            put_bytes(&mut file, 1, piece);
        }
        put_bytes(&mut file, 2, &self.trainer);
        put_bytes(&mut file, 3, &self.normaliser);
        if !self.denormaliser.is_empty() {
            put_bytes(&mut file, 5, &self.denormaliser);
        }
        file
    }
}

/// Compiles `(from, to)` rules into a double-array trie. For simplicity, each node gets a block of 256 units.
pub fn character_map(rules: &[(&str, &str)]) -> Vec<u8> {
    const VALUE: u32 = 1 << 31;
    const ENDS_RULE: u32 = 1 << 8;
    let nodes = rules
        .iter()
        .flat_map(|(from, _)| (1..=from.len()).map(|length| &from.as_bytes()[..length]));
    let nodes: Vec<&[u8]> = nodes
        .chain([&[][..]])
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let block_of = |node: &[u8]| 256 * (1 + nodes.partition_point(|&other| other < node));

    let mut units = vec![VALUE; 256 * (1 + nodes.len())];
    let mut replacements = Vec::new();
    for &node in &nodes {
        let (index, label) = node.split_last().map_or((0, 0), |(&byte, parent)| {
            (block_of(parent) + byte as usize, byte)
        });
        units[index] = ((index ^ block_of(node)) as u32) << 10 | u32::from(label);
        if let Some((_, to)) = rules.iter().find(|(from, _)| from.as_bytes() == node) {
            units[index] |= ENDS_RULE;
            units[block_of(node)] = VALUE | replacements.len() as u32;
            replacements.extend(to.bytes().chain([0]));
        }
    }
    let size = 4 * units.len() as u32;
    [size]
        .into_iter()
        .chain(units)
        .flat_map(u32::to_le_bytes)
        .chain(replacements)
        .collect()
}

fn put_varint(output: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        output.push(value as u8 | 0x80);
        value >>= 7;
    }
    output.push(value as u8);
}

fn put_integer(output: &mut Vec<u8>, field: u64, value: i64) {
    put_varint(output, field << 3);
    put_varint(output, value as u64);
}

fn put_bytes(output: &mut Vec<u8>, field: u64, bytes: &[u8]) {
    put_varint(output, field << 3 | 2);
    put_varint(output, bytes.len() as u64);
    output.extend(bytes);
}
