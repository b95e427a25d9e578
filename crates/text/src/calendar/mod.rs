//! The names of days and months, from CLDR, and what shows a word to be one.
//!
//! Many of them are ordinary words too, as `Sun` and `May` are. Those need evidence: from their own [`line`], or from
//! the neighbours of their segment.

mod line;
mod names;
mod neighbours;

pub use line::{find_mentions, is_dash};
pub use names::{Calendar, Cycle, Mention, Standing, Width};
pub use neighbours::confirmed_by_neighbours;
