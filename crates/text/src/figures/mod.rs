//! Reads the figures of a sentence by its language's conventions: amounts, times, and codes such as dates.

mod beside;
mod chain;
mod clock;
mod compound;
mod conventions;
mod currency;
mod digits;
mod figure;
mod find;
mod lists;
mod scale;

pub use self::beside::{Beside, Percent, Sign};
pub(crate) use self::chain::{Joint, Link, chain, number_len};
pub use self::clock::marker_after;
pub(crate) use self::clock::read_clock;
pub use self::conventions::{Conventions, Half};
pub use self::currency::{Currency, CurrencyForm};
pub(crate) use self::digits::after_space;
pub use self::digits::{Run, is_neutral_group, is_point, runs};
pub use self::figure::{Figure, Reading};
pub use self::find::find_figures;
pub use self::lists::listed_with;
pub use self::scale::Scale;
