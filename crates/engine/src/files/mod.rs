//! File formats. Nothing here trusts a length or an id before checking it.

mod architecture;
mod container;
#[cfg(feature = "npz")]
mod npz;
mod reader;
mod settings;
mod shortlist;
mod tensors;

pub(crate) use architecture::Architecture;
pub use reader::Reader;
pub use settings::Settings;
pub use shortlist::{Shortlist, TextLimits};
pub(crate) use tensors::Tensors;

/// Reads a model file of either kind.
pub(crate) fn read_tensors(file: neroli_kernels::AlignedBuffer) -> Result<Tensors, crate::FormatError> {
    match file.starts_with(b"PK\x03\x04") {
        false => container::read_container(file.into()),
        #[cfg(feature = "npz")]
        true => npz::read_npz(&file),
        #[cfg(not(feature = "npz"))]
        true => Err(crate::FormatError::Unsupported("an .npz model, in a build without the `npz` feature,".to_owned())),
    }
}
