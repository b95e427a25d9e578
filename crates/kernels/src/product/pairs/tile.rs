//! The sums of a few rows with one panel, each interval in the longest parts that provably fit.

use bytemuck::{must_cast, must_cast_ref, must_cast_slice};

use super::guards::{Clip, Energies};
use super::pack::start;
use super::register::PairRegister;
use super::{HALF, QUARTER};
use crate::prefetch::prefetch;
use crate::product::Block;
use crate::rows::LANES;

/// All slices but the clips have an entry for each interval.
pub(super) struct Panel<'a, R, const N: usize> {
    pub weights: &'a [[Block; LANES]],
    pub starts: &'a [Block],
    /// Worked out when a tile first needs them. Kept with the weights, they would add a quarter to their size.
    pub quarter_starts: &'a mut [Option<[[R; N]; 4]>],
    pub limits: &'a [Energies],
    pub clips: &'a [Clip],
    /// What the first tile fetches.
    pub upcoming: Option<*const Block>,
}

/// The energies of a tile's rows in one interval. Those of its parts are zero until they are needed.
#[derive(Clone, Copy, Default)]
pub(super) struct TileEnergy(Energies);

impl TileEnergy {
    #[inline(always)]
    pub fn include<R: PairRegister, const N: usize>(&mut self, block: &Block) {
        let mut squares = R::splat(0);
        for part in must_cast_ref::<_, [R; N]>(block) {
            squares = squares.add_pairs(part.unshift().energies());
        }
        let [even, odd] = squares.total_pairs();
        self.0.whole = self.0.whole.max(even.max(odd) + LANES as u16);
    }

    #[inline(always)]
    fn include_parts<R: PairRegister, const N: usize>(&mut self, block: &Block) {
        let mut squares: [R; N] = must_cast(*block);
        for part in &mut squares {
            *part = part.unshift().energies();
        }
        self.add_parts(must_cast(squares));
    }

    /// Each `u32` holds a quad's two pairs, and no sum of them carries from one into the other.
    #[inline(never)]
    fn add_parts(&mut self, quarters: [[u32; QUARTER]; 4]) {
        let [a, b, c, d] = quarters.map(|quads| quads[0] + quads[1] + quads[2] + quads[3]);
        let greater = |pairs: u32| (pairs as u16).max((pairs >> 16) as u16);
        let half = greater(a + b).max(greater(c + d));
        let quarter = greater(a).max(greater(b)).max(greater(c)).max(greater(d));
        self.0.half = self.0.half.max(half + HALF as u16);
        self.0.quarter = self.0.quarter.max(quarter + QUARTER as u16);
    }
}

// A module must stay small, and engines give out registers best in a small function.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(super) fn tile<R: PairRegister, const N: usize, const ROWS: usize>(
    input: &[Block],
    energies: &mut [TileEnergy],
    panel: &mut Panel<R, N>,
) -> [[R; N]; ROWS] {
    let intervals = energies.len();
    let weights = &panel.weights[..intervals];
    let starts = &panel.starts[..intervals];
    let limits = &panel.limits[..intervals];
    let upcoming = panel.upcoming.take();

    let mut sums = [[R::splat(0); N]; ROWS];
    for clip in panel.clips {
        for (row, sums) in sums.iter_mut().enumerate() {
            let shifted = must_cast_slice::<_, u8>(&input[row * intervals..])[clip.input as usize];
            bytemuck::cast_slice_mut::<_, i32>(sums)[usize::from(clip.output) % LANES] +=
                (i32::from(shifted) - 128) * i32::from(clip.excess);
        }
    }
    for interval in 0..intervals {
        if let Some(upcoming) = upcoming {
            for block in 0..LANES {
                prefetch(upcoming.wrapping_add(interval * LANES + block));
            }
        }
        let rows = Interval {
            input: &input[interval..],
            stride: intervals,
            weights: &weights[interval],
        };
        if energies[interval].0.whole <= limits[interval].whole {
            rows.add_part::<R, N, ROWS, LANES>(0, must_cast(starts[interval]), &mut sums);
        } else {
            let starts = &mut panel.quarter_starts[interval];
            rows.add_in_parts(&mut energies[interval], limits[interval], starts, &mut sums);
        }
    }
    sums
}

/// The operands of one interval of a tile.
#[derive(Clone, Copy)]
struct Interval<'a> {
    /// From the first row's block on.
    input: &'a [Block],
    stride: usize,
    weights: &'a [Block; LANES],
}

impl Interval<'_> {
    /// Adds the part with this index, if each has `QUADS` quads.
    #[inline(always)]
    fn add_part<R: PairRegister, const N: usize, const ROWS: usize, const QUADS: usize>(
        self,
        index: usize,
        start: [R; N],
        sums: &mut [[R; N]; ROWS],
    ) {
        let pairs = R::sum_pairs::<N, ROWS, QUADS>(
            &must_cast_slice(self.input)[index * QUADS..],
            self.stride * LANES,
            &self.weights.as_chunks().0[index],
            start,
        );
        for row in 0..ROWS {
            for part in 0..N {
                sums[row][part] = sums[row][part].add_sums(pairs[row][part].widen());
            }
        }
    }

    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn add_in_parts<R: PairRegister, const N: usize, const ROWS: usize>(
        self,
        energy: &mut TileEnergy,
        limits: Energies,
        quarter_starts: &mut Option<[[R; N]; 4]>,
        sums: &mut [[R; N]; ROWS],
    ) {
        if energy.0.quarter == 0 {
            for row in 0..ROWS {
                energy.include_parts::<R, N>(&self.input[row * self.stride]);
            }
        }
        if energy.0.quarter > limits.quarter {
            for (row, sums) in sums.iter_mut().enumerate() {
                add_widened(sums, &self.input[row * self.stride], self.weights);
            }
            return;
        }
        // Not a closure, which would lack the kernel's CPU features.
        let starts = match quarter_starts {
            Some(starts) => starts,
            None => quarter_starts.insert(starts_of_quarters(self.weights)),
        };
        if energy.0.half > limits.half {
            for (index, &start) in starts.iter().enumerate() {
                self.add_part::<R, N, ROWS, QUARTER>(index, start, sums);
            }
            return;
        }
        for (index, &[mut start, second]) in starts.as_chunks().0.iter().enumerate() {
            for part in 0..N {
                start[part] = start[part].add_pairs(second[part]);
            }
            self.add_part::<R, N, ROWS, HALF>(index, start, sums);
        }
    }
}

#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn starts_of_quarters<R: PairRegister, const N: usize>(weights: &[Block; LANES]) -> [[R; N]; 4] {
    let mut starts = [[R::splat(0); N]; 4];
    for (own, blocks) in starts.iter_mut().zip(weights.as_chunks::<QUARTER>().0) {
        *own = start(blocks);
    }
    starts
}

/// Adds one interval of one row by the sign trick.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn add_widened<R: PairRegister, const N: usize>(
    sums: &mut [R; N],
    input: &Block,
    weights: &[Block; LANES],
) {
    for (&quad, block) in input.0.iter().zip(weights) {
        let values = R::splat(quad).unshift();
        for (sum, &weights) in sums.iter_mut().zip(must_cast_ref::<_, [R; N]>(block)) {
            *sum = sum.add_sums(values.signed_product(weights));
        }
    }
}
