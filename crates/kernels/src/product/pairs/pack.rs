//! Clips pairs of weights, and works out the start values and limits that make 16-bit sums exact.

use bytemuck::{must_cast, must_cast_mut, must_cast_ref};

use super::guards::{Clip, Energies};
use super::register::PairRegister;
use super::{HALF, QUARTER};
use crate::product::panels::interleave;
use crate::product::{BLOCK, Block, Packing};
use crate::rows::LANES;
use crate::vector::Vector;

/// The largest size of the sum of two weights whose products cannot saturate.
const LARGEST_PAIR: i16 = 128;

/// Past this many clips in an interval, adding them back costs more than the sign trick does.
const MOST_CLIPS: usize = 12;

#[inline(always)]
pub(crate) fn pack<V: Vector, R: PairRegister, const N: usize>(
    rows: &[Block],
    panel: &mut [Block],
    packing: &mut Packing,
) {
    interleave::<V>(rows, panel);
    let guards = &mut packing.guards;
    for (index, interval) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let can_be_summed = !has_oversized::<R, N>(interval)
            || clip::<R, N>(interval, index * BLOCK, &mut guards.clips);
        packing.starts.push(must_cast(start::<R, N>(interval)));
        guards.limits.push(if can_be_summed {
            limits::<R, N>(interval)
        } else {
            Energies::default()
        });
    }
    guards.clip_ends.push(guards.clips.len());
}

#[inline(always)]
fn has_oversized<R: PairRegister, const N: usize>(blocks: &[Block]) -> bool {
    let ones = R::splat(0x0101_0101);
    let mut largest = R::splat(0);
    for block in blocks {
        for &weights in must_cast_ref::<_, [R; N]>(block) {
            largest = largest.max_pairs(ones.multiply_pairs(weights).pair_magnitudes());
        }
    }
    largest.greatest_pair().cast_signed() > LARGEST_PAIR
}

/// Clips the oversized pairs, and says so. If they are too many, it changes nothing.
#[inline(always)]
fn clip<R: PairRegister, const N: usize>(
    interval: &mut [Block; LANES],
    first_input: usize,
    clips: &mut Vec<Clip>,
) -> bool {
    let before = clips.len();
    for (quad, block) in interval.iter().enumerate() {
        if has_oversized::<R, N>(std::slice::from_ref(block)) {
            list_clips(block, first_input + 4 * quad, clips);
        }
        if clips.len() - before > MOST_CLIPS {
            clips.truncate(before);
            return false;
        }
    }
    for clip in &clips[before..] {
        let input = clip.input as usize - first_input;
        let quads: &mut [[i8; 4]; LANES] = must_cast_mut(&mut interval[input / 4]);
        quads[usize::from(clip.output)][input % 4] -= clip.excess;
    }
    true
}

fn list_clips(block: &Block, first_input: usize, clips: &mut Vec<Clip>) {
    let pairs: &[[i8; 2]; BLOCK / 2] = must_cast_ref(block);
    for (index, &[first, second]) in pairs.iter().enumerate() {
        let total = i16::from(first) + i16::from(second);
        if total.abs() > LARGEST_PAIR {
            clips.push(Clip {
                input: (first_input + 2 * (index % 2)) as u32,
                output: (index / 2) as u8,
                excess: (total - total.clamp(-LARGEST_PAIR, LARGEST_PAIR)) as i8,
            });
        }
    }
}

/// What lanes that sum these blocks start from: `−128 · Σw`.
#[inline(always)]
pub(super) fn start<R: PairRegister, const N: usize>(blocks: &[Block]) -> [R; N] {
    let shift = R::splat(0x8080_8080);
    let mut start = [R::splat(0); N];
    for block in blocks {
        let weights: &[R; N] = must_cast_ref(block);
        for part in 0..N {
            start[part] = start[part].subtract_pairs(shift.multiply_pairs(weights[part]));
        }
    }
    start
}

#[inline(always)]
fn limits<R: PairRegister, const N: usize>(interval: &[Block; LANES]) -> Energies {
    let [mut whole, mut half, mut quarter] = [R::splat(0); 3];
    for part in 0..N {
        let mut quarters = [R::splat(0); 4];
        for (sum, blocks) in quarters.iter_mut().zip(interval.as_chunks::<QUARTER>().0) {
            for block in blocks {
                *sum = sum.add_pairs(must_cast_ref::<_, [R; N]>(block)[part].energies());
            }
            quarter = quarter.max_pairs(*sum);
        }
        let first = quarters[0].add_pairs(quarters[1]);
        let second = quarters[2].add_pairs(quarters[3]);
        half = half.max_pairs(first).max_pairs(second);
        whole = whole.max_pairs(first.add_pairs(second));
    }
    Energies {
        whole: limit(whole.greatest_pair(), LANES),
        half: limit(half.greatest_pair(), HALF),
        quarter: limit(quarter.greatest_pair(), QUARTER),
    }
}

/// For weights whose `energy` is a sum of so many `pairs`, each rounded down. Both energies are sixteenths.
#[inline(always)]
fn limit(energy: u16, pairs: usize) -> u16 {
    const LARGEST_PRODUCT: u32 = (i16::MAX as u32).pow(2) / 16 / 16;
    let limit = LARGEST_PRODUCT / (u32::from(energy) + pairs as u32);
    limit.try_into().unwrap_or(u16::MAX)
}
