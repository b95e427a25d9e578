//! Turns float weights into int8.

use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};
use crate::product::quantize::to_bytes;
use crate::rows::{LANES, Line};
use crate::vector::Vector;

const LINE_BYTES: usize = size_of::<Line>();

impl Kernel {
    /// Scales the largest of `floats` to 127, as Marian's converter does, and returns the multiplier. It is `None` if
    /// one is not finite.
    ///
    /// With a number of `columns`, they are a matrix, and `output` gets its transpose.
    pub fn quantize_weights(
        self,
        floats: &[u8],
        columns: Option<usize>,
        output: &mut [u8],
    ) -> Option<f32> {
        assert_eq!(floats.len(), output.len() * size_of::<f32>());
        run!(
            self,
            QuantizeWeights {
                floats,
                columns,
                output
            }
        )
    }
}

struct QuantizeWeights<'a> {
    floats: &'a [u8],
    columns: Option<usize>,
    output: &'a mut [u8],
}

impl Operation for QuantizeWeights<'_> {
    type Output = Option<f32>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Option<f32> {
        let Self {
            floats,
            columns,
            output,
        } = self;
        // The bits of magnitudes are in the order of their values, with infinity and NaN last.
        let magnitudes = floats
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u32::from_le_bytes(bytes) & (u32::MAX >> 1));
        let largest = f32::from_bits(magnitudes.fold(0, u32::max));
        if !largest.is_finite() {
            return None;
        }
        let multiplier = 127.0 / largest.max(1e-10);
        let Some(columns) = columns.filter(|_| !output.is_empty()) else {
            for (floats, output) in floats.chunks(LINE_BYTES).zip(output.chunks_mut(LANES)) {
                store::<I::Vector>(&load(floats), multiplier, output);
            }
            return Some(multiplier);
        };
        let rows = output.len() / columns;
        let (mut square, mut turned) = ([Line::default(); LANES], [Line::default(); LANES]);
        for row in (0..rows).step_by(LANES) {
            let height = LANES.min(rows - row);
            for column in (0..columns).step_by(LANES) {
                let width = LANES.min(columns - column);
                for (row, line) in (row..row + height).zip(&mut square) {
                    *line = load(
                        &floats[(row * columns + column) * size_of::<f32>()..]
                            [..width * size_of::<f32>()],
                    );
                }
                I::Vector::transpose(&square, 1, LANES, &mut turned, 1);
                for (column, line) in (column..column + width).zip(&turned) {
                    store::<I::Vector>(
                        line,
                        multiplier,
                        &mut output[column * rows + row..][..height],
                    );
                }
            }
        }
        Some(multiplier)
    }
}

#[inline(always)]
fn load(bytes: &[u8]) -> Line {
    if bytes.len() == LINE_BYTES {
        return bytemuck::pod_read_unaligned(bytes);
    }
    let mut line = Line::default();
    bytemuck::bytes_of_mut(&mut line)[..bytes.len()].copy_from_slice(bytes);
    line
}

#[inline(always)]
fn store<V: Vector>(line: &Line, multiplier: f32, output: &mut [u8]) {
    let bytes = to_bytes(V::load(line) * V::splat(multiplier), 0);
    match output.first_chunk_mut() {
        Some(whole) => *whole = bytes,
        None => output.copy_from_slice(&bytes[..output.len()]),
    }
}
