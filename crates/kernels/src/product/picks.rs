//! Scattered rows of a table, as an operand.

use super::Block;
use crate::prefetch::prefetch_far;
use crate::rows::LANES;

/// Sixteen rows of a table.
pub(crate) struct Picks<'a> {
    table: &'a [Block],
    /// The blocks in a row.
    stride: usize,
    ids: &'a [u32; LANES],
    /// Rows to fetch meanwhile. They are scattered, so the CPU cannot foresee them.
    upcoming: &'a [u32; LANES],
}

impl<'a> Picks<'a> {
    #[inline(always)]
    pub fn new(table: &'a [Block], stride: usize, ids: &'a [u32; LANES], upcoming: &'a [u32; LANES]) -> Self {
        let rows = u32::try_from(table.len() / stride).unwrap_or(u32::MAX);
        // Unlike a search, this test vectorises.
        assert!(ids.iter().fold(true, |fits, &id| fits & (id < rows)));
        Self { table, stride, ids, upcoming }
    }

    /// One of the rows, whose length must be `stride`. Where that is a constant, loops over the row are unrolled.
    #[inline(always)]
    pub fn row(&self, lane: usize, stride: usize) -> &'a [Block] {
        assert_eq!(stride, self.stride);
        let upcoming = self.table.as_ptr().wrapping_add(self.upcoming[lane] as usize * stride);
        for block in 0..stride {
            prefetch_far(upcoming.wrapping_add(block));
        }
        let first = self.ids[lane] as usize * stride;
        // SAFETY: `new` checked that the table holds a row for each id.
        unsafe { self.table.get_unchecked(first..first + stride) }
    }
}

/// Evaluates `$sum` with `$lane` set to each of the 16 lanes. A loop would keep the results in memory.
#[allow(unused_macros, reason = "some targets have the scalar kernel alone")]
macro_rules! each_lane {
    ($lane:ident => $sum:expr) => {
        each_lane!($lane => $sum; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($lane:ident => $sum:expr; $($value:literal)*) => {
        [$({
            let $lane: usize = $value;
            $sum
        }),*]
    };
}
#[allow(unused_imports, reason = "some targets have the scalar kernel alone")]
pub(crate) use each_lane;

/// Evaluates `$body` with `$row` cut to a constant length, if it has that of a real model.
#[allow(unused_macros, reason = "some targets have the scalar kernel alone")]
macro_rules! with_known_length {
    ($row:ident => $body:expr) => {
        with_known_length!($row => $body; 4 6 8)
    };
    ($row:ident => $body:expr; $($len:literal)*) => {
        match $row.len() {
            $($len => {
                let $row = &$row[..$len];
                $body
            })*
            _ => $body,
        }
    };
}
#[allow(unused_imports, reason = "some targets have the scalar kernel alone")]
pub(crate) use with_known_length;
