//! The lexical shortlist: for each source token, the target tokens worth scoring.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::cast_slice;
use neroli_kernels::AlignedBuffer;

use super::Reader;
use crate::FormatError;
use crate::error::malformed;

const MAGIC: u64 = 0xF11A_48D5_0134_17F5;

/// A checked shortlist.
pub struct Shortlist {
    /// Where among the targets each source token's list starts, and where the last one ends.
    offsets: Vec<u64>,
    targets: Targets,
    /// This many of the lowest ids are always candidates.
    first: usize,
    /// For each target token, how many lists have it. It is counted when it is first asked for.
    listings: OnceLock<Vec<u32>>,
}

/// Nearly every vocabulary's ids fit in half the room that the file gives them.
enum Targets {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl Targets {
    fn new(ids: &[u32], largest: u32) -> Self {
        if u16::try_from(largest).is_ok() {
            Self::Narrow(ids.iter().map(|&id| id as u16).collect())
        } else {
            Self::Wide(ids.to_vec())
        }
    }
}

fn largest(ids: &[u32]) -> u32 {
    ids.iter().fold(0, |largest, &id| id.max(largest))
}

/// Visits each id of some lists, at least once.
fn visit_lists<T: Copy + Into<u32>>(ids: &[T], lists: &[Range<usize>], mut visit: impl FnMut(u32)) {
    // The lists lie far apart. With a visit to the ends of each first, the CPU waits for them all at once.
    for list in lists {
        if let [first, .., last] = ids[list.clone()] {
            visit(first.into());
            visit(last.into());
        }
    }
    for list in lists {
        ids[list.clone()].iter().for_each(|&id| visit(id.into()));
    }
}

/// How often each id occurs.
fn count_each(ids: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut counts = Vec::new();
    for id in ids {
        if id >= counts.len() {
            counts.resize(id + 1, 0);
        }
        counts[id] += 1;
    }
    counts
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
        Self {
            first: 100,
            best: 100,
            threshold: 0.0,
        }
    }
}

impl Shortlist {
    /// Reads Marian's binary form, for vocabularies of the given sizes.
    pub fn from_binary(
        bytes: AlignedBuffer,
        source_tokens: usize,
        target_tokens: usize,
    ) -> Result<Self, FormatError> {
        let mut reader = Reader::new(&bytes);
        let mut header = || reader.u64("the header");
        if header()? != MAGIC {
            malformed!("it does not start as a binary shortlist does");
        }
        let (checksum, first, _, offset_count, target_count) =
            (header()?, header()?, header()?, header()?, header()?);
        let mut section = |count, size, place| {
            reader
                .take(count, size, place)
                .map(|section| reader.position() - section.len()..reader.position())
        };
        let offsets = section(offset_count, 8, "the offsets")?;
        let targets = section(target_count, 4, "the lists of target tokens")?;
        if targets.end < bytes.len() {
            malformed!(
                "its lists end at byte {}, but it has {} bytes",
                targets.end,
                bytes.len()
            );
        }
        if checksum != Self::checksum(&bytes[16..]) {
            malformed!("its checksum does not match its contents");
        }

        let (offsets, ids): (&[u64], &[u32]) =
            (cast_slice(&bytes[offsets]), cast_slice(&bytes[targets]));
        if !offsets.is_sorted() || offsets.last() != Some(&target_count) {
            malformed!("its offsets do not rise to the number of its entries");
        }
        let (sources, largest) = (offsets.len() - 1, largest(ids));
        let targets = u64::from(largest) + 1;
        if sources > source_tokens || targets > target_tokens as u64 {
            return Err(FormatError::Mismatch(format!(
                "it is for {sources} source and at least {targets} target tokens, \
                 but the model has {source_tokens} and {target_tokens}"
            )));
        }
        let first = first.min(target_tokens as u64) as usize;
        Ok(Self {
            offsets: offsets.to_vec(),
            targets: Targets::new(ids, largest),
            first,
            listings: OnceLock::new(),
        })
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
            let Some(target) = fields.next() else {
                continue;
            };
            let (Some(source), Some(Ok(probability)), None) = (
                fields.next(),
                fields.next().map(str::parse::<f32>),
                fields.next(),
            ) else {
                malformed!("line {number} is not a target piece, a source piece and a probability");
            };
            match source_id(source).zip(target_id(target)) {
                _ if source == "NULL" || target == "NULL" => {}
                Some((source, target)) => entries.push((source, probability, target)),
                None => strangers += 1,
            }
        }
        if strangers >= entries.len() {
            return Err(FormatError::Mismatch(
                "most of its pieces are not in the model's vocabulary".to_owned(),
            ));
        }
        entries.retain(|&(_, probability, _)| probability > limits.threshold);
        entries
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(b.2.cmp(&a.2)));

        let (mut offsets, mut targets) = (vec![0_u64], Vec::<u32>::new());
        for list in entries.chunk_by(|a, b| a.0 == b.0) {
            offsets.resize(list[0].0 as usize + 1, targets.len() as u64);
            targets.extend(list.iter().take(limits.best).map(|&(_, _, target)| target));
            offsets.push(targets.len() as u64);
        }
        Ok(Self {
            offsets,
            targets: Targets::new(&targets, largest(&targets)),
            first: limits.first,
            listings: OnceLock::new(),
        })
    }

    /// Whether `bytes` start as the binary form does.
    pub fn is_binary(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes())
    }

    /// For how many source tokens the `target` token is listed.
    pub(crate) fn count_listings(&self, target: u32) -> usize {
        let listings = self.listings.get_or_init(|| match &self.targets {
            Targets::Narrow(ids) => count_each(ids.iter().map(|&id| id.into())),
            Targets::Wide(ids) => count_each(ids.iter().map(|&id| id as usize)),
        });
        listings
            .get(target as usize)
            .map_or(0, |&count| count as usize)
    }

    /// The sorted ids below `target_tokens` that a translation of `source` may use, `also` among them.
    pub(crate) fn candidates(
        &self,
        source: &[u32],
        also: impl Iterator<Item = u32>,
        target_tokens: usize,
    ) -> Vec<u32> {
        let mut chosen = vec![0_u64; target_tokens.div_ceil(64)];
        let mut choose = |id: u32| chosen[id as usize / 64] |= 1 << (id % 64);
        (0..self.first.min(target_tokens) as u32)
            .chain(also)
            .for_each(&mut choose);
        let lists: Vec<Range<usize>> = source
            .iter()
            .filter_map(|&token| self.offsets.get(token as usize..)?.first_chunk())
            .map(|&[start, end]| start as usize..end as usize)
            .collect();
        match &self.targets {
            Targets::Narrow(ids) => visit_lists(ids, &lists, choose),
            Targets::Wide(ids) => visit_lists(ids, &lists, choose),
        }

        // Marian fills the set up to a multiple of eight with the lowest unused ids, and so may choose them.
        let count = chosen
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum::<usize>();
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
            hash ^ u64::from_le_bytes(word)
                .wrapping_add(0x9E37_79B9)
                .wrapping_add(hash << 6)
                .wrapping_add(hash >> 2)
        })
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
        let text = "\u{FEFF}t70 t5 0.5\r\n\r\nt80\tt5 0.2\nt90 t5 0.2\nNULL t5 0.9\nt99 t7 0.001\nt66 t2 1\nother t2 1\n";
        let shortlist = Shortlist::from_text(
            text,
            TextLimits {
                first: 2,
                best: 2,
                threshold: 0.01,
            },
            id,
            id,
        )
        .unwrap();
        assert_eq!(
            shortlist.candidates(&[5, 7, 30], [4].into_iter(), 100),
            [0, 1, 2, 3, 4, 5, 70, 90]
        );
    }

    #[test]
    fn ids_past_sixteen_bits_are_kept() {
        let shortlist = Shortlist::from_text(
            "t70000 t1 1",
            TextLimits {
                first: 7,
                ..TextLimits::default()
            },
            id,
            id,
        );
        assert_eq!(
            shortlist.unwrap().candidates(&[1], [].into_iter(), 80_000),
            [0, 1, 2, 3, 4, 5, 6, 70_000]
        );
    }

    #[test]
    fn text_names_a_bad_line() {
        let error = Shortlist::from_text("t1 t2 1\nt1 t2\n", TextLimits::default(), id, id)
            .err()
            .unwrap();
        assert!(error.to_string().contains("line 2"));
    }

    #[test]
    fn padding_stops_at_the_size_of_the_vocabulary() {
        let shortlist = Shortlist::from_text(
            "t9 t1 1",
            TextLimits {
                first: 8,
                best: 1,
                threshold: 0.0,
            },
            id,
            id,
        )
        .unwrap();
        assert_eq!(
            shortlist.candidates(&[1], [].into_iter(), 11),
            (0..11).collect::<Vec<_>>()
        );
    }
}
