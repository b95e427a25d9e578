//! Reads the figures of a sentence by its language's conventions: amounts, times, and codes such as dates.

mod beside;
mod chain;
mod clock;
mod conventions;
mod digits;
mod figure;
mod find;

pub use self::beside::{currency_beside, measure_after};
pub(crate) use self::chain::{Joint, Link, chain, number_len};
pub use self::clock::marker_after;
pub(crate) use self::clock::read_clock;
pub use self::conventions::{Conventions, Half, Measure};
pub(crate) use self::digits::SPACES;
pub use self::digits::{Run, is_neutral_group, is_point, runs};
pub use self::figure::{Figure, Reading};
pub use self::find::find_figures;
