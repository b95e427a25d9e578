//! Finds the best row of a table for a greedy search, with about half of the work of multiplying by them all.
//!
//! Each row has a *code* of half its length, and so has each input. Their product gives an upper bound of the row's
//! logit, and only the few rows whose bounds reach the best logit so far are multiplied in full. `codes` proves the
//! bound for any directions, so the result is always that of the full product. Directions that suit the real inputs only
//! make it faster, which is why `learning` waits for some of those.

mod basis;
mod codes;
mod learning;
mod search;

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use self::codes::Codes;
use self::learning::Learning;
use self::search::Search;
use crate::{Line, QuantizedRows, Ranking, Rows, Sweep, Table};

/// What has been learnt about one table and its bias. Threads share it. It holds no memory until it is used.
#[derive(Default)]
pub struct Screen {
    learning: Mutex<Learning>,
    /// There are none if they would not save time.
    codes: OnceLock<Option<Codes>>,
}

/// Working memory.
#[derive(Default)]
pub struct ScreenScratch {
    /// For the full product.
    pub sweep: Sweep,
    search: Search,
}

impl Screen {
    /// As [`Table::rank_all`], for `rankings` that each want one column and no normaliser.
    ///
    /// The `table` and its `bias` must be the same in every call.
    pub fn rank_all(
        &self,
        (table, bias): (&Table, &[Line]),
        input: &QuantizedRows,
        rows: Range<usize>,
        scratch: &mut ScreenScratch,
        logits: &mut Rows,
        rankings: &mut [Ranking],
    ) {
        assert!(rankings.iter().all(Ranking::wants_best_alone));
        let ScreenScratch { sweep, search } = scratch;
        search.batch.copy_rows(input, rows.clone());
        if let Some(Some(codes)) = self.codes.get()
            && search.rank(codes, table, bias, logits, rankings).is_some()
        {
            return;
        }
        table.rank_all(input, rows, bias, sweep, logits, rankings);
        // One thread learns at a time, and no other waits for it.
        if self.codes.get().is_none()
            && let Ok(mut learning) = self.learning.try_lock()
            && let Some(codes) = learning.advance(table, bias, search, rankings)
        {
            self.codes.get_or_init(|| codes);
        }
    }

    /// Whether rows are being ruled out by now.
    pub fn is_in_use(&self) -> bool {
        matches!(self.codes.get(), Some(Some(_)))
    }
}
