//! Transposes a matrix into strips, each in the place of its own rows.

use super::StripOrder;
use crate::buffer::Region;
use crate::product::{BLOCK, ForbiddenWeight, Int8Tensor};

/// The strips, and each input's peak.
#[inline(always)]
pub(crate) fn pack(
    tensor: Int8Tensor,
    order: &StripOrder,
) -> Result<(Region, Vec<u8>), ForbiddenWeight> {
    let inputs = tensor.inputs.next_multiple_of(BLOCK);
    let mut weights = tensor.into_blocks(order.width)?;
    let mut peaks = vec![0; inputs];
    let mut rows: Vec<u64> = Vec::new();
    for strip in weights.chunks_exact_mut(order.width * inputs) {
        rows.clear();
        for place in 0..order.width {
            let row = &strip[(order.output)(place) * inputs..][..inputs];
            for (peak, weight) in peaks.iter_mut().zip(row) {
                *peak = weight.cast_signed().unsigned_abs().max(*peak);
            }
            rows.extend_from_slice(bytemuck::cast_slice(row));
        }
        // Both sides are read as words of eight bytes, and moved in squares of eight words.
        let (across, down) = (order.width / 8, inputs / 8);
        for (word, columns) in bytemuck::cast_slice_mut::<_, u64>(strip)
            .chunks_exact_mut(8 * across)
            .enumerate()
        {
            for (group, rows) in rows.chunks_exact(8 * down).enumerate() {
                let square = transpose(std::array::from_fn(|row| rows[row * down + word]));
                for (column, bytes) in square.into_iter().enumerate() {
                    columns[column * across + group] = bytes;
                }
            }
        }
    }
    Ok((weights, peaks))
}

/// Transposes eight words of eight bytes, by swapping ever smaller corners.
#[inline(always)]
fn transpose(mut words: [u64; 8]) -> [u64; 8] {
    for (size, low) in [
        (4, 0x0000_0000_FFFF_FFFF),
        (2, 0x0000_FFFF_0000_FFFF),
        (1, 0x00FF_00FF_00FF_00FF_u64),
    ] {
        for pair in 0..4 {
            let upper = pair / size * 2 * size + pair % size;
            let difference = ((words[upper] >> (8 * size)) ^ words[upper + size]) & low;
            words[upper + size] ^= difference;
            words[upper] ^= difference << (8 * size);
        }
    }
    words
}
