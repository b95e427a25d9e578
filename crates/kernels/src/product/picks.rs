//! Scattered rows of a table, as an operand.

use super::Block;
use crate::prefetch::prefetch_far;
use crate::rows::LANES;

/// Sixteen rows of a table.
#[derive(Clone, Copy)]
pub(crate) struct Picks<'a> {
    table: &'a [Block],
    /// The blocks in a row.
    stride: usize,
    ids: &'a [u32; LANES],
    /// Rows to fetch meanwhile. They are scattered, so the CPU cannot foresee them.
    pub upcoming: Option<&'a [u32; LANES]>,
}

impl<'a> Picks<'a> {
    #[inline(always)]
    pub fn new(table: &'a [Block], stride: usize, ids: &'a [u32; LANES]) -> Self {
        let rows = u32::try_from(table.len() / stride).unwrap_or(u32::MAX);
        // Unlike a search, this test vectorises.
        assert!(ids.iter().fold(true, |fits, &id| fits & (id < rows)));
        Self {
            table,
            stride,
            ids,
            upcoming: None,
        }
    }

    #[inline(always)]
    pub fn fetching(self, upcoming: Option<&'a [u32; LANES]>) -> Self {
        Self { upcoming, ..self }
    }

    /// One of the rows, whose length must be `stride`. Where that is a constant, loops over the row are unrolled.
    #[inline(always)]
    pub fn row(&self, lane: usize, stride: usize) -> &'a [Block] {
        assert_eq!(stride, self.stride);
        if let Some(upcoming) = self.upcoming {
            let row = self
                .table
                .as_ptr()
                .wrapping_add(upcoming[lane] as usize * stride);
            (0..stride).for_each(|block| prefetch_far(row.wrapping_add(block)));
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

/// Compiles `$body` apart for the widths of real models, with fetching and without, so that it has no branches.
#[allow(unused_macros, reason = "some targets have the scalar kernel alone")]
macro_rules! specialised {
    ($row:ident, $picks:ident => $body:expr) => {
        specialised!($row, $picks => $body; 4 6 8)
    };
    ($row:ident, $picks:ident => $body:expr; $($len:literal)*) => {
        match ($row.len(), $picks.upcoming) {
            $(($len, Some(upcoming)) => {
                let ($row, $picks) = (&$row[..$len], &$picks.fetching(Some(upcoming)));
                $body
            }
            ($len, None) => {
                let ($row, $picks) = (&$row[..$len], &$picks.fetching(None));
                $body
            })*
            _ => $body,
        }
    };
}
#[allow(unused_imports, reason = "some targets have the scalar kernel alone")]
pub(crate) use specialised;
