//! Safe writes: files that appear once they are complete, and an output that changes together with its record.

mod access;
mod digest;
mod lock;
pub mod mark;
pub mod names;
mod new_file;
pub mod operations;
mod reading;
mod slot;
mod staging;
mod temporary;

pub use access::{Access, create_folder_like};
pub use digest::Digest;
pub use new_file::NewFile;
pub use reading::{if_present, read_whole, resolve};
pub use slot::{Seen, Slot, has_record};
pub use temporary::{Temporary, remove_abandoned_files, remove_unfinished_files};
