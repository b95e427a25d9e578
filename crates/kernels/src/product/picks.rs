//! Scattered rows of a table, as an operand.

use super::Block;
use crate::prefetch::prefetch;
use crate::rows::LANES;

/// Sixteen rows of a table.
pub(crate) struct Picks<'a> {
    pub table: &'a [Block],
    pub ids: &'a [u32; LANES],
    /// Rows to fetch meanwhile. They are scattered, so the CPU cannot foresee them.
    pub upcoming: &'a [u32; LANES],
}

impl Picks<'_> {
    /// Calls `visit` with each block of `input` and the same block of the four rows from `4 · group` on.
    #[allow(dead_code, reason = "some targets have the scalar kernel alone")]
    #[inline(always)]
    pub fn for_each_block(&self, group: usize, input: &[Block], mut visit: impl FnMut(&Block, [&Block; 4])) {
        let (mut rows, mut upcoming) = ([input; 4], [input.as_ptr(); 4]);
        for lane in 0..4 {
            rows[lane] = &self.table[self.ids[4 * group + lane] as usize * input.len()..][..input.len()];
            upcoming[lane] = self.table.as_ptr().wrapping_add(self.upcoming[4 * group + lane] as usize * input.len());
        }
        for (index, block) in input.iter().enumerate() {
            for row in upcoming {
                prefetch(row.wrapping_add(index));
            }
            visit(block, [&rows[0][index], &rows[1][index], &rows[2][index], &rows[3][index]]);
        }
    }
}
