//! File formats. Nothing here trusts a length or an id before checking it.

mod architecture;
mod container;
mod intake;
#[cfg(feature = "npz")]
mod npz;
mod reader;
mod settings;
mod shortlist;
mod tensors;

use std::io::{Cursor, Read, Seek};

use neroli_kernels::{AlignedBuffer, Kernel};

use crate::FormatError;
pub(crate) use architecture::Architecture;
pub use reader::Reader;
pub use settings::Settings;
pub use shortlist::{Shortlist, TextLimits};
pub(crate) use tensors::Tensors;

const ARCHIVE_MAGIC: [u8; 4] = *b"PK\x03\x04";

/// Reads a model file of either kind. An archive's matrices are quantised on the way if a kernel is given.
pub(crate) fn read_tensors(
    file: AlignedBuffer,
    quantizer: Option<Kernel>,
) -> Result<Tensors, FormatError> {
    if file.starts_with(&ARCHIVE_MAGIC) {
        return read_npz(Cursor::new(&*file), file.len() as u64, quantizer);
    }
    container::read_container(file.into())
}

/// The same, a tensor at a time. It is `None` if the file is better read whole, or to find what is wrong with it.
pub(crate) fn stream_tensors(
    mut file: impl Read + Seek,
    quantizer: Option<Kernel>,
) -> Result<Option<Tensors>, FormatError> {
    let mut magic = [0; 4];
    let Ok(len) = file
        .read_exact(&mut magic)
        .and_then(|()| file.seek(std::io::SeekFrom::End(0)))
    else {
        return Ok(None);
    };
    if magic == ARCHIVE_MAGIC {
        return read_npz(file, len, quantizer).map(Some);
    }
    quantizer.map_or(Ok(None), |kernel| {
        container::stream_container(file, len, kernel)
    })
}

#[cfg(feature = "npz")]
use npz::read_npz;

#[cfg(not(feature = "npz"))]
fn read_npz(_: impl Read + Seek, _: u64, _: Option<Kernel>) -> Result<Tensors, FormatError> {
    Err(FormatError::Unsupported(
        "an .npz model, in a build without the `npz` feature,".to_owned(),
    ))
}
