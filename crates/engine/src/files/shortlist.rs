//! The lexical shortlist: for each source token, the target tokens worth scoring.

use std::ops::Range;

use neroli_kernels::AlignedBuffer;

use super::Reader;
use crate::FormatError;
use crate::error::malformed;

const MAGIC: u64 = 0xF11A_48D5_0134_17F5;

/// A checked shortlist, read in place.
pub struct Shortlist {
    bytes: AlignedBuffer,
    /// Where in `bytes` each source token's list starts, as `u64`, and where the last one ends.
    offsets: Range<usize>,
    /// The lists, as `u32`.
    targets: Range<usize>,
    /// This many of the lowest ids are always candidates.
    first: usize,
}

/// How much of a text shortlist is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextLimits {
    /// The number of lowest target ids that are always candidates.
    pub first: usize,
    /// The most targets kept for a source token.
    pub best: usize,
    /// Only targets more probable than this are kept.
    pub threshold: f32,
}

impl Default for TextLimits {
    fn default() -> Self {
        Self { first: 100, best: 100, threshold: 0.0 }
    }
}

impl Shortlist {
    /// Reads Marian's binary form, for vocabularies of the given sizes.
    pub fn from_binary(bytes: AlignedBuffer, source_tokens: usize, target_tokens: usize) -> Result<Self, FormatError> {
        let mut reader = Reader::new(&bytes);
        let mut header = || reader.u64("the header");
        if header()? != MAGIC {
            malformed!("it does not start as a binary shortlist does");
        }
        let (checksum, first, _, offset_count, target_count) = (header()?, header()?, header()?, header()?, header()?);
        let mut section = |count, size, place| {
            reader.take(count, size, place).map(|section| reader.position() - section.len()..reader.position())
        };
        let offsets = section(offset_count, 8, "the offsets")?;
        let targets = section(target_count, 4, "the lists of target tokens")?;
        if targets.end < bytes.len() {
            malformed!("its lists end at byte {}, but it has {} bytes", targets.end, bytes.len());
        }
        if checksum != Self::checksum(&bytes[16..]) {
            malformed!("its checksum does not match its contents");
        }

        let shortlist = Self { bytes, offsets, targets, first: first.min(target_tokens as u64) as usize };
        if !shortlist.offsets().is_sorted() || shortlist.offsets().last() != Some(&target_count) {
            malformed!("its offsets do not rise to the number of its entries");
        }
        let sources = shortlist.offsets().len() - 1;
        let targets = u64::from(shortlist.targets().iter().fold(0, |largest, &id| id.max(largest))) + 1;
        if sources > source_tokens || targets > target_tokens as u64 {
            return Err(FormatError::Mismatch(format!(
                "it is for {sources} source and at least {targets} target tokens, \
                 but the model has {source_tokens} and {target_tokens}"
            )));
        }
        Ok(shortlist)
    }

    /// Reads Marian's text form: a target piece, a source piece and a probability on each line.
    ///
    /// `source_id` and `target_id` give the id of a piece, if their vocabulary has it.
    pub fn from_text(
        text: &str,
        limits: TextLimits,
        source_id: impl Fn(&str) -> Option<u32>,
        target_id: impl Fn(&str) -> Option<u32>,
    ) -> Result<Self, FormatError> {
        let mut entries = Vec::new();
        let mut strangers = 0;
        for (number, line) in (1..).zip(text.trim_start_matches('\u{FEFF}').lines()) {
            let mut fields = line.split_ascii_whitespace();
            let Some(target) = fields.next() else { continue };
            let (Some(source), Some(Ok(probability)), None) =
                (fields.next(), fields.next().map(str::parse::<f32>), fields.next())
            else {
                malformed!("line {number} is not a target piece, a source piece and a probability");
            };
            match source_id(source).zip(target_id(target)) {
                _ if source == "NULL" || target == "NULL" => {}
                Some((source, target)) => entries.push((source, probability, target)),
                None => strangers += 1,
            }
        }
        if strangers >= entries.len() {
            return Err(FormatError::Mismatch("most of its pieces are not in the model's vocabulary".to_owned()));
        }
        entries.retain(|&(_, probability, _)| probability > limits.threshold);
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(b.2.cmp(&a.2)));

        let (mut offsets, mut targets) = (vec![0_u64], Vec::<u32>::new());
        for list in entries.chunk_by(|a, b| a.0 == b.0) {
            offsets.resize(list[0].0 as usize + 1, targets.len() as u64);
            targets.extend(list.iter().take(limits.best).map(|&(_, _, target)| target));
            offsets.push(targets.len() as u64);
        }
        let bytes: AlignedBuffer =
            [bytemuck::cast_slice::<_, u8>(&offsets), bytemuck::cast_slice(&targets)].concat().into();
        let middle = size_of_val(offsets.as_slice());
        Ok(Self { offsets: 0..middle, targets: middle..bytes.len(), bytes, first: limits.first })
    }

    /// Whether `bytes` start as the binary form does.
    pub fn is_binary(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes())
    }

    /// The sorted ids below `target_tokens` that a translation of `source` may use, `also` among them.
    pub(crate) fn candidates(&self, source: &[u32], also: impl Iterator<Item = u32>, target_tokens: usize) -> Vec<u32> {
        let mut chosen = vec![0_u64; target_tokens.div_ceil(64)];
        let mut count = 0_usize;
        let mut choose = |id: u32| {
            let word = &mut chosen[id as usize / 64];
            count += usize::from(*word >> (id % 64) & 1 == 0);
            *word |= 1 << (id % 64);
        };
        (0..self.first.min(target_tokens) as u32).chain(also).for_each(&mut choose);
        for &token in source {
            if let Some(&[start, end, ..]) = self.offsets().get(token as usize..) {
                self.targets()[start as usize..end as usize].iter().copied().for_each(&mut choose);
            }
        }

        // Marian fills the set up to a multiple of eight with the lowest unused ids, and so may choose them.
        let padded = count.next_multiple_of(8).min(target_tokens);
        let mut missing = padded - count;
        let mut ids = Vec::with_capacity(padded);
        for (index, mut word) in (0..).zip(chosen) {
            while missing > 0 && word != u64::MAX {
                word |= word + 1;
                missing -= 1;
            }
            while word != 0 {
                ids.push(index * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        ids
    }

    fn checksum(bytes: &[u8]) -> u64 {
        bytes.as_chunks().0.iter().fold(0, |hash: u64, &word| {
            hash ^ u64::from_le_bytes(word).wrapping_add(0x9E37_79B9).wrapping_add(hash << 6).wrapping_add(hash >> 2)
        })
    }

    fn offsets(&self) -> &[u64] {
        bytemuck::cast_slice(&self.bytes[self.offsets.clone()])
    }

    fn targets(&self) -> &[u32] {
        bytemuck::cast_slice(&self.bytes[self.targets.clone()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(piece: &str) -> Option<u32> {
        piece.strip_prefix('t')?.parse().ok()
    }

    #[test]
    fn text_keeps_the_most_probable_targets_and_the_higher_id_of_a_tie() {
        let text =
            "\u{FEFF}t70 t5 0.5\r\n\r\nt80\tt5 0.2\nt90 t5 0.2\nNULL t5 0.9\nt99 t7 0.001\nt66 t2 1\nother t2 1\n";
        let shortlist = Shortlist::from_text(text, TextLimits { first: 2, best: 2, threshold: 0.01 }, id, id).unwrap();
        assert_eq!(shortlist.candidates(&[5, 7, 30], [4].into_iter(), 100), [0, 1, 2, 3, 4, 5, 70, 90]);
    }

    #[test]
    fn text_names_a_bad_line() {
        let error = Shortlist::from_text("t1 t2 1\nt1 t2\n", TextLimits::default(), id, id).err().unwrap();
        assert!(error.to_string().contains("line 2"));
    }

    #[test]
    fn padding_stops_at_the_size_of_the_vocabulary() {
        let shortlist =
            Shortlist::from_text("t9 t1 1", TextLimits { first: 8, best: 1, threshold: 0.0 }, id, id).unwrap();
        assert_eq!(shortlist.candidates(&[1], [].into_iter(), 11), (0..11).collect::<Vec<_>>());
    }
}
