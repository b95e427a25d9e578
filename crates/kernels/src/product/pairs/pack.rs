//! Clips pairs of weights, and works out the start values and limits that make 16-bit sums exact.

use bytemuck::{must_cast, must_cast_mut, must_cast_ref};

use super::guards::{Clip, Guards};
use crate::product::panels::interleave;
use crate::product::{BLOCK, Block, Packing};
use crate::rows::LANES;

/// Pairs of weights in a block.
const PAIRS: usize = BLOCK / 2;

/// Past this many clips in an interval, adding them back costs more than the sign trick does.
const MOST_CLIPS: usize = 12;

#[inline(always)]
pub(crate) fn pack(weights: &mut [Block], blocks: usize) -> Packing {
    let mut starts = Vec::with_capacity(weights.len() / LANES);
    let mut guards = Guards {
        clip_bounds: vec![0],
        ..Guards::default()
    };
    let mut scratch = Vec::new();
    for panel in weights.chunks_exact_mut(blocks * LANES) {
        interleave(panel, &mut scratch);
        for (index, interval) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let oversized: usize = interval.iter().map(count_oversized).sum();
            if (1..=MOST_CLIPS).contains(&oversized) {
                clip(interval, index * BLOCK, &mut guards.clips);
            }
            let (start, limit) = start_and_limit(interval);
            starts.push(start);
            guards
                .limits
                .push(if oversized > MOST_CLIPS { 0 } else { limit });
        }
        guards.clip_bounds.push(guards.clips.len());
    }
    Packing { starts, guards }
}

#[inline(always)]
fn unpack(pair: i16) -> (i16, i16) {
    ((pair << 8) >> 8, pair >> 8)
}

#[inline(always)]
fn count_oversized(block: &Block) -> usize {
    let mut count = 0_u16;
    for &pair in must_cast_ref::<_, [i16; PAIRS]>(block) {
        let (first, second) = unpack(pair);
        count += u16::from((first + second).abs() > 128);
    }
    count.into()
}

#[inline(always)]
fn clip(interval: &mut [Block; LANES], first_input: usize, clips: &mut Vec<Clip>) {
    for (quad, block) in interval.iter_mut().enumerate() {
        if count_oversized(block) == 0 {
            continue;
        }
        for (index, [first, second]) in must_cast_mut::<_, [[i8; 2]; PAIRS]>(block)
            .iter_mut()
            .enumerate()
        {
            let total = i16::from(*first) + i16::from(*second);
            let excess = (total - total.clamp(-128, 128)) as i8;
            if excess != 0 {
                *first -= excess;
                let input = first_input + 4 * quad + 2 * (index % 2);
                clips.push(Clip {
                    input: input as u32,
                    output: (index / 2) as u8,
                    excess,
                });
            }
        }
    }
}

#[inline(always)]
fn start_and_limit(interval: &[Block; LANES]) -> (Block, u16) {
    let mut totals = [0_i16; PAIRS];
    let mut energies = [0_u32; PAIRS];
    for block in interval {
        for (lane, &pair) in must_cast_ref::<_, [i16; PAIRS]>(block).iter().enumerate() {
            let (first, second) = unpack(pair);
            totals[lane] += first + second;
            energies[lane] += u32::from((first * first + second * second).cast_unsigned());
        }
    }
    let largest = energies.into_iter().fold(1, u32::max);
    let limit = (i16::MAX as u32).pow(2) / largest / 16;
    (
        must_cast(totals.map(|total| total.wrapping_mul(-128))),
        limit.try_into().unwrap_or(u16::MAX),
    )
}
