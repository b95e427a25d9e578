//! Shares the server's limits out among keys, so that none can shut out another.

mod budget;
mod eviction;
mod lane;

pub use self::budget::{Budget, Portion};
pub use self::eviction::{Holding, choose_evicted};
pub use self::lane::Lane;
