//! One language's tokens: a SentencePiece vocabulary, whose ids are the model's unless a list of pieces says otherwise.
//!
//! OPUS-MT's releases segment with an `.spm` file, and look the pieces up in a YAML or plain list.

use std::collections::HashMap;
use std::sync::Arc;

use neroli_engine::{FormatError, Settings};
use neroli_vocabulary::{Decoded, Tokens, Vocabulary};

pub(crate) enum Lexicon {
    Direct(Vocabulary),
    Listed(Vocabulary, Arc<PieceList>),
}

pub(crate) struct PieceList {
    pieces: Vec<String>,
    ids: HashMap<String, u32>,
    end: u32,
    unknown: u32,
}

impl PieceList {
    /// Reads `piece: id` lines of YAML, or a piece on each line.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let malformed = FormatError::Malformed;
        let text = str::from_utf8(bytes).map_err(|error| {
            malformed(format!("it is not UTF-8 at byte {}", error.valid_up_to()))
        })?;
        let text = neroli_text::without_byte_order_mark(text);
        let pieces: Vec<String> = if text.lines().any(|line| line == "</s>") {
            text.lines().map(str::to_owned).collect()
        } else {
            let settings = Settings::parse_exact(text)?;
            let mut pieces = vec![None; settings.keys().count()];
            for piece in settings.keys() {
                let slot = settings
                    .number::<usize>(piece)?
                    .and_then(|id| pieces.get_mut(id))
                    .filter(|slot| slot.is_none());
                *slot.ok_or_else(|| {
                    malformed(format!("the id of {piece:?} is repeated, or leaves a gap"))
                })? = Some(piece.to_owned());
            }
            pieces.into_iter().flatten().collect()
        };
        let ids: HashMap<String, u32> = pieces.iter().cloned().zip(0..).collect();
        let special = |piece: &str| {
            ids.get(piece)
                .copied()
                .ok_or_else(|| malformed(format!("it has no piece {piece}")))
        };
        Ok(Self {
            end: special("</s>")?,
            unknown: special("<unk>")?,
            pieces,
            ids,
        })
    }
}

impl Lexicon {
    pub fn size(&self) -> usize {
        match self {
            Self::Direct(vocabulary) => vocabulary.size(),
            Self::Listed(_, list) => list.pieces.len(),
        }
    }

    pub fn end_id(&self) -> u32 {
        match self {
            Self::Direct(vocabulary) => vocabulary.end_id(),
            Self::Listed(_, list) => list.end,
        }
    }

    pub fn unknown_id(&self) -> u32 {
        match self {
            Self::Direct(vocabulary) => vocabulary.unknown_id(),
            Self::Listed(_, list) => list.unknown,
        }
    }

    pub fn piece(&self, id: u32) -> Option<&str> {
        match self {
            Self::Direct(vocabulary) => vocabulary.piece(id),
            Self::Listed(_, list) => list.pieces.get(id as usize).map(String::as_str),
        }
    }

    pub fn id_of(&self, piece: &str) -> Option<u32> {
        match self {
            Self::Direct(vocabulary) => vocabulary.id_of(piece),
            Self::Listed(_, list) => list.ids.get(piece).copied(),
        }
    }

    /// The id of the piece that is this whole word, if SentencePiece has one.
    pub fn id_of_word(&self, word: &str) -> Option<u32> {
        let (Self::Direct(vocabulary) | Self::Listed(vocabulary, _)) = self;
        let piece = ["▁", word].concat();
        let id = vocabulary.id_of(&piece)?;
        match self {
            Self::Direct(_) => Some(id),
            Self::Listed(_, list) => list.ids.get(&piece).copied(),
        }
    }

    /// The codes of the target languages that a token such as `>>por<<` chooses between.
    pub fn target_codes(&self) -> Vec<&str> {
        let pieces = (0..self.size() as u32).filter_map(|id| self.piece(id));
        pieces
            .filter_map(|piece| piece.strip_prefix(">>")?.strip_suffix("<<"))
            .filter(|code| !code.is_empty())
            .collect()
    }

    /// The language token that `text` starts with, if any, and its length.
    pub fn target_token_at(&self, text: &str) -> Option<(u32, usize)> {
        let len = text.strip_prefix(">>")?.find("<<")? + ">><<".len();
        Some((self.id_of(&text[..len])?, len))
    }

    pub fn encode(&self, text: &str) -> Tokens {
        let (Self::Direct(vocabulary) | Self::Listed(vocabulary, _)) = self;
        let mut tokens = vocabulary.encode(text);
        if let Self::Listed(_, list) = self {
            for (id, bytes) in tokens.ids.iter_mut().zip(tokens.boundaries.windows(2)) {
                // SentencePiece prints a piece that it does not know as it stands, and the list may have that.
                let piece = vocabulary
                    .piece(*id)
                    .filter(|_| *id != vocabulary.unknown_id())
                    .unwrap_or(&text[bytes[0]..bytes[1]]);
                *id = list.ids.get(piece).copied().unwrap_or(list.unknown);
            }
        }
        tokens
    }

    pub fn decode(&self, ids: &[u32]) -> Decoded {
        let list = match self {
            Self::Direct(vocabulary) => return vocabulary.decode(ids),
            Self::Listed(_, list) => list,
        };
        let mut decoded = Decoded {
            text: String::new(),
            boundaries: vec![0],
        };
        for &id in ids {
            let piece = self
                .piece(id)
                .filter(|_| id != list.end)
                .unwrap_or_default()
                .replace('▁', " ");
            decoded.text += if decoded.text.is_empty() {
                piece.trim_start()
            } else {
                &piece
            };
            decoded.boundaries.push(decoded.text.len());
        }
        decoded
    }
}
