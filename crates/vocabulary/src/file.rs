//! Reads and validates an `.spm` file.

use std::ops::Range;

use super::normaliser::Normaliser;
use super::pieces::{MAX_PIECES, Piece, PieceKind, Pieces};
use super::protobuf::Message;
use super::{Vocabulary, VocabularyError};

/// Field 1, with a length: the key of a piece.
const PIECE_KEY: u8 = 0x0A;
/// Bounds the work of encoding at each character.
const MAX_PIECE_BYTES: usize = 8000;

pub(super) fn read(file: Vec<u8>) -> Result<Vocabulary, VocabularyError> {
    let truncated = |missing| VocabularyError::Truncated {
        offset: file.len(),
        missing,
    };
    if *file.first().ok_or_else(|| truncated("any pieces"))? != PIECE_KEY
        || u32::try_from(file.len()).is_err()
    {
        return Err(VocabularyError::NotSentencePiece);
    }

    let mut list = Vec::with_capacity((file.len() / 16).min(MAX_PIECES));
    let (mut trainer, mut normaliser, mut denormaliser) = (None, None, None);
    let mut message = Message::whole(&file);
    while let Some(field) = message.next_field()? {
        match field.number {
            1 if list.len() == MAX_PIECES => {
                let cause = format!("more than {MAX_PIECES} pieces");
                return Err(VocabularyError::Unsupported {
                    offset: field.offset,
                    cause,
                });
            }
            1 => list.push(read_piece(&file, field.bytes()?, list.len())?),
            2 => trainer = Some(field.bytes()?),
            3 => normaliser = Some(field.bytes()?),
            5 => denormaliser = Some(field.bytes()?),
            _ => {}
        }
    }
    // Protobuf has no end mark, so only the absence of what is written last reveals a cut between two fields.
    let trainer = Trainer::read(
        &file,
        trainer.ok_or_else(|| truncated("the settings that follow the pieces"))?,
    )?;
    let normaliser = normaliser.ok_or_else(|| truncated("the normaliser"))?;
    let normaliser = Normaliser::read(&file, normaliser, trainer.space_is_suffix)?;
    let denormaliser = denormaliser
        .map(|range| Normaliser::read(&file, range, false))
        .transpose()?;

    trainer.check_against(&list)?;
    let byte_ids = trainer.byte_ids(&list)?;
    Ok(Vocabulary {
        pieces: Pieces::new(&file, list)?,
        is_bpe: trainer.is_bpe,
        normaliser,
        denormaliser: denormaliser.filter(Normaliser::has_rules),
        end_id: trainer.end_id as u32,
        unknown_id: trainer.unknown_id as u32,
        unknown_surface: trainer.unknown_surface,
        byte_ids,
        file,
    })
}

#[inline]
fn read_piece(file: &[u8], range: Range<usize>, id: usize) -> Result<Piece, VocabularyError> {
    let offset = range.start;
    let damaged = |cause: &str| VocabularyError::damaged(offset, format!("piece {id} {cause}"));
    let (mut text, mut score, mut kind) = (0..0, 0.0, 1);
    // Nearly every piece is a short text and then a score, which one pattern reads faster than the loop does.
    if let [0x0A, length @ ..0x80, ref letters @ .., 0x15, a, b, c, d] = file[range.clone()]
        && letters.len() == usize::from(length)
    {
        (text, score) = (offset + 2..range.end - 5, f32::from_le_bytes([a, b, c, d]));
    } else {
        let mut message = Message::nested(file, range);
        while let Some(field) = message.next_field()? {
            match field.number {
                1 => text = field.bytes()?,
                2 => score = field.float()?,
                3 => kind = field.integer()?,
                _ => {}
            }
        }
    }
    if text.is_empty() || text.len() > MAX_PIECE_BYTES {
        return Err(damaged("is empty or far too long"));
    }
    if !score.is_finite() {
        return Err(damaged("has a score that is not a finite number"));
    }
    let kind = match kind {
        1 => PieceKind::Normal,
        2 => PieceKind::Unknown,
        3 => PieceKind::Control,
        4 => PieceKind::UserDefined,
        5 => PieceKind::Unused,
        6 => PieceKind::Byte(
            byte_value(&file[text.clone()])
                .ok_or_else(|| damaged("is a byte not spelt like <0x41>"))?,
        ),
        _ => return Err(damaged("is of no known type")),
    };
    Ok(Piece {
        start: text.start as u32,
        length: text.len() as u16,
        kind,
        score,
    })
}

fn byte_value(text: &[u8]) -> Option<u8> {
    let &[b'<', b'0', b'x', high, low, b'>'] = text else {
        return None;
    };
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// The training settings that matter when the vocabulary is used.
struct Trainer {
    offset: usize,
    is_bpe: bool,
    space_is_suffix: bool,
    byte_fallback: bool,
    unknown_id: i64,
    end_id: i64,
    unknown_surface: String,
}

impl Trainer {
    fn read(file: &[u8], range: Range<usize>) -> Result<Self, VocabularyError> {
        let mut trainer = Self {
            offset: range.start,
            is_bpe: false,
            space_is_suffix: false,
            byte_fallback: false,
            unknown_id: 0,
            end_id: 2,
            unknown_surface: " \u{2047} ".to_owned(),
        };
        let mut message = Message::nested(file, range);
        while let Some(field) = message.next_field()? {
            match field.number {
                3 => trainer.is_bpe = is_bpe(field.integer()?, field.offset)?,
                24 => trainer.space_is_suffix = field.flag()?,
                35 => trainer.byte_fallback = field.flag()?,
                40 => trainer.unknown_id = field.integer()? as i64,
                42 => trainer.end_id = field.integer()? as i64,
                44 => trainer.unknown_surface = field.text(file)?.to_owned(),
                _ => {}
            }
        }
        Ok(trainer)
    }

    fn check_against(&self, pieces: &[Piece]) -> Result<(), VocabularyError> {
        if self.end_id == -1 {
            let cause = "the vocabulary has no end-of-sentence piece".to_owned();
            return Err(VocabularyError::Unsupported {
                offset: self.offset,
                cause,
            });
        }
        for (name, id, kind) in [
            ("unknown", self.unknown_id, PieceKind::Unknown),
            ("end-of-sentence", self.end_id, PieceKind::Control),
        ] {
            if usize::try_from(id)
                .ok()
                .and_then(|id| pieces.get(id))
                .is_none_or(|piece| piece.kind != kind)
            {
                let cause = format!("the {name} id is {id}, but no {name} piece has that id");
                return Err(VocabularyError::damaged(self.offset, cause));
            }
        }
        match pieces
            .iter()
            .filter(|piece| piece.kind == PieceKind::Unknown)
            .nth(1)
        {
            Some(second) => Err(VocabularyError::damaged(
                second.start as usize,
                "a second unknown piece",
            )),
            None => Ok(()),
        }
    }

    fn byte_ids(&self, pieces: &[Piece]) -> Result<Option<Box<[u32; 256]>>, VocabularyError> {
        const ABSENT: u32 = u32::MAX;
        let mut ids = [ABSENT; 256];
        for (id, piece) in (0..).zip(pieces) {
            if let PieceKind::Byte(byte) = piece.kind {
                if !self.byte_fallback {
                    return Err(VocabularyError::damaged(
                        piece.start as usize,
                        "a byte piece, but no byte fallback",
                    ));
                }
                ids[usize::from(byte)] = id;
            }
        }
        if self.byte_fallback && ids.contains(&ABSENT) {
            return Err(VocabularyError::damaged(
                self.offset,
                "byte fallback is on, but some bytes have no piece",
            ));
        }
        Ok(self.byte_fallback.then(|| Box::new(ids)))
    }
}

fn is_bpe(model_type: u64, offset: usize) -> Result<bool, VocabularyError> {
    let name = match model_type {
        1 => return Ok(false),
        2 => return Ok(true),
        3 => "words",
        4 => "characters",
        _ => {
            return Err(VocabularyError::damaged(
                offset,
                format!("there is no model type {model_type}"),
            ));
        }
    };
    let cause =
        format!("its pieces are whole {name}, and only unigram and BPE vocabularies are read");
    Err(VocabularyError::Unsupported { offset, cause })
}
