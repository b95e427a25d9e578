//! The product that skips zeros, with VNNI: four listed inputs at a time, summed straight into 32 bits.

use std::arch::x86_64::*;

use bytemuck::{cast_slice, must_cast};

use crate::prefetch::prefetch;
use crate::product::sparse::{ROWS_TO_STREAM, ROWS_TOGETHER, StripOrder};
use crate::product::{BLOCK, Epilogue, RectifiedRows, Strips, Sums};
use crate::vector::Vector;

/// The registers in a strip. Wider ones would read a row's list fewer times, but less of them would stay in cache.
const REGISTERS: usize = 2;
const PANELS: usize = 4 * REGISTERS;

/// The order in which two rounds of unpacking leave the outputs in sequence.
pub(super) fn strip_order() -> StripOrder {
    StripOrder {
        width: REGISTERS * BLOCK,
        output: |place| {
            place / BLOCK * BLOCK + place % 16 / 4 * 16 + place % BLOCK / 16 * 4 + place % 4
        },
    }
}

#[inline(always)]
#[expect(
    clippy::redundant_closure,
    reason = "a function with target features is no `Fn`"
)]
pub(super) fn multiply<V: Vector>(
    input: &mut RectifiedRows,
    matrix: Strips,
    epilogue: &mut impl Epilogue,
) {
    let (count, inputs) = (input.values.count(), input.stride());
    let mut streamed = if count >= ROWS_TO_STREAM {
        0
    } else {
        matrix.weights.len()
    };
    for first in (0..count).step_by(ROWS_TOGETHER) {
        let list = input.list_in_quads(
            first..count.min(first + ROWS_TOGETHER),
            #[inline(always)]
            |row, inputs, values| list(row, inputs, values),
        );
        for (first_panel, strip) in matrix.each(REGISTERS * BLOCK) {
            let strip: &[[__m512i; REGISTERS]] = cast_slice(strip);
            assert!(strip.len() >= inputs);
            for (row, (places, values)) in (first..).zip(list.quads()) {
                let mut sums: [[__m512i; 4]; REGISTERS] = must_cast([Sums::default(); PANELS]);
                for (places, &values) in places.iter().zip(values) {
                    if streamed < matrix.weights.len() {
                        for line in 0..4 {
                            prefetch(
                                matrix
                                    .weights
                                    .as_ptr()
                                    .wrapping_add(streamed + line * BLOCK),
                            );
                        }
                        streamed += 4 * BLOCK;
                    }
                    // SAFETY: these are places in a row, and the strip was checked to have weights for every place.
                    let row =
                        |lane: usize| unsafe { strip.get_unchecked(usize::from(places[lane])) };
                    let rows = [row(0), row(1), row(2), row(3)];
                    add_quad(&mut sums[0], values, rows.map(|row| row[0]));
                    add_quad(&mut sums[1], values, rows.map(|row| row[1]));
                }
                let sums: [Sums; PANELS] = must_cast(sums);
                if first_panel + PANELS <= matrix.panels {
                    epilogue.finish::<V, 1, PANELS>(row, first_panel, [sums]);
                } else {
                    for panel in first_panel..matrix.panels {
                        epilogue.finish::<V, 1, 1>(row, panel, [[sums[panel - first_panel]]]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_quad(sums: &mut [__m512i; 4], values: [u8; 4], [a, b, c, d]: [__m512i; 4]) {
    // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
    unsafe {
        let values = _mm512_set1_epi32(i32::from_le_bytes(values));
        let low = [_mm512_unpacklo_epi8(a, b), _mm512_unpacklo_epi8(c, d)];
        let high = [_mm512_unpackhi_epi8(a, b), _mm512_unpackhi_epi8(c, d)];
        sums[0] = _mm512_dpbusd_epi32(sums[0], values, _mm512_unpacklo_epi16(low[0], low[1]));
        sums[1] = _mm512_dpbusd_epi32(sums[1], values, _mm512_unpackhi_epi16(low[0], low[1]));
        sums[2] = _mm512_dpbusd_epi32(sums[2], values, _mm512_unpacklo_epi16(high[0], high[1]));
        sums[3] = _mm512_dpbusd_epi32(sums[3], values, _mm512_unpackhi_epi16(high[0], high[1]));
    }
}

/// Lists the places of the values above zero in `row`, and those values, and returns their count.
#[inline(always)]
fn list(row: &[u8], inputs: &mut [u16], values: &mut [u8]) -> usize {
    let mut places: [u16; 32] = std::array::from_fn(|place| place as u16);
    let mut count = 0;
    for &all in row.as_chunks::<32>().0 {
        // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
        unsafe {
            let positive = _mm256_test_epi8_mask(must_cast(all), must_cast(all));
            let kept: [u8; 32] = must_cast(_mm256_mask_compress_epi8(
                must_cast(all),
                positive,
                must_cast(all),
            ));
            values[count..count + 32].copy_from_slice(&kept);
            let kept: [u16; 32] = must_cast(_mm512_mask_compress_epi16(
                must_cast(places),
                positive,
                must_cast(places),
            ));
            inputs[count..count + 32].copy_from_slice(&kept);
            count += positive.count_ones() as usize;
            places = must_cast(_mm512_add_epi16(must_cast(places), _mm512_set1_epi16(32)));
        }
    }
    count
}
