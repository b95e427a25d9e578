//! File formats. Nothing here trusts a length or an id before checking it.

mod architecture;
mod container;
mod reader;
mod settings;
mod shortlist;
mod tensors;

pub(crate) use architecture::Architecture;
pub(crate) use container::read_container;
pub use reader::Reader;
pub use settings::Settings;
pub use shortlist::{Shortlist, TextLimits};
pub(crate) use tensors::Tensors;
