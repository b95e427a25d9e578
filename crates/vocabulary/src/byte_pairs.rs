//! Byte-pair encoding: neighbours are joined, the best-scoring pair first, until no pair is a piece.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, HashMap};

use super::Vocabulary;
use super::encode::Step;
use super::pieces::{Piece, PieceKind};

/// A stretch of the text, kept at the offset where it starts.
#[derive(Clone, Copy, Default)]
struct Symbol {
    /// Zero if none starts here.
    length: usize,
    previous: Option<usize>,
    /// A user-defined piece joins nothing.
    is_frozen: bool,
}

/// Two neighbours that together are a piece.
struct Pair {
    score: f32,
    start: usize,
    lengths: (usize, usize),
}

impl Ord for Pair {
    fn cmp(&self, other: &Self) -> Ordering {
        // Scores are finite.
        let by_score = self
            .score
            .partial_cmp(&other.score)
            .unwrap_or(Ordering::Equal);
        by_score.then(Reverse(self.start).cmp(&Reverse(other.start)))
    }
}

impl PartialOrd for Pair {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Pair {}

struct Joiner<'a> {
    vocabulary: &'a Vocabulary,
    text: &'a str,
    symbols: Vec<Symbol>,
    pairs: BinaryHeap<Pair>,
    /// An unused piece may be joined on the way to a longer one, but is divided again, here, if it remains.
    divisions: HashMap<u32, usize>,
}

impl Vocabulary {
    /// A step at the end of each token of `text`.
    pub(super) fn joined_steps(&self, text: &str) -> Vec<Step> {
        let symbols = vec![Symbol::default(); text.len() + 1];
        let mut joiner = Joiner {
            vocabulary: self,
            text,
            symbols,
            pairs: BinaryHeap::new(),
            divisions: HashMap::new(),
        };
        joiner.divide_into_characters();
        joiner.join();
        joiner.steps()
    }
}

impl Joiner<'_> {
    fn divide_into_characters(&mut self) {
        let Vocabulary { pieces, file, .. } = self.vocabulary;
        let (mut start, mut previous) = (0, None);
        while let Some(character) = self.text[start..].chars().next() {
            let whole = pieces.user_defined_prefix(file, &self.text[start..]);
            let length = whole.unwrap_or(character.len_utf8());
            self.symbols[start] = Symbol {
                length,
                previous,
                is_frozen: whole.is_some(),
            };
            self.offer(previous);
            (start, previous) = (start + length, Some(start));
        }
    }

    /// Queues the symbol at `start` with the next one, if they make a piece.
    fn offer(&mut self, start: Option<usize>) {
        let Some(start) = start else { return };
        let left = self.symbols[start];
        let right = self.symbols[start + left.length];
        if right.length == 0 || left.is_frozen || right.is_frozen {
            return;
        }
        if let Some((id, &Piece { score, kind, .. })) =
            self.piece(start, left.length + right.length)
        {
            self.pairs.push(Pair {
                score,
                start,
                lengths: (left.length, right.length),
            });
            if kind == PieceKind::Unused {
                self.divisions.insert(id, left.length);
            }
        }
    }

    fn join(&mut self) {
        while let Some(Pair {
            start,
            lengths: (left, right),
            ..
        }) = self.pairs.pop()
        {
            let is_outdated =
                self.symbols[start].length != left || self.symbols[start + left].length != right;
            if is_outdated {
                continue;
            }
            self.symbols[start].length += right;
            self.symbols[start + left].length = 0;
            self.symbols[start + left + right].previous = Some(start);
            self.offer(self.symbols[start].previous);
            self.offer(Some(start));
        }
    }

    fn steps(mut self) -> Vec<Step> {
        let mut steps = vec![Step::default(); self.text.len() + 1];
        let mut start = 0;
        while start < self.text.len() {
            let length = self.symbols[start].length;
            let id = self
                .piece(start, length)
                .map_or(self.vocabulary.unknown_id, |(id, _)| id);
            if let Some(&left) = self.divisions.get(&id) {
                self.symbols[start].length = left;
                self.symbols[start + left].length = length - left;
                continue;
            }
            start += length;
            steps[start] = Step {
                total: 0.0,
                id,
                length: length as u16,
            };
        }
        steps
    }

    fn piece(&self, start: usize, length: usize) -> Option<(u32, &Piece)> {
        let id = self.vocabulary.id_of(&self.text[start..start + length])?;
        let piece = self.vocabulary.pieces.get(id)?;
        matches!(
            piece.kind,
            PieceKind::Normal | PieceKind::UserDefined | PieceKind::Unused
        )
        .then_some((id, piece))
    }
}
