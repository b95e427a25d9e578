//! Memory that a model's weights live in.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

/// Bytes aligned to 256, which a model takes over and repacks in place.
///
/// Fill one straight from a download or a file, and the weights exist once in memory.
pub struct AlignedBuffer(Region);

/// Memory offered for use in place does not start at a multiple of 256.
#[derive(Debug, thiserror::Error)]
#[error(
    "the memory starts {offset} bytes past a multiple of 256; fill an `AlignedBuffer`, or let it be copied"
)]
pub struct Misaligned {
    offset: usize,
}

impl AlignedBuffer {
    /// The alignment of the first byte.
    pub const ALIGNMENT: usize = 256;

    /// A buffer of `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        Self::within(vec![0; len.saturating_add(Self::ALIGNMENT)], len)
    }

    /// A buffer of `len` zeros, or `None` if there is not enough memory.
    pub fn try_zeroed(len: usize) -> Option<Self> {
        let memory =
            bytemuck::allocation::try_zeroed_vec(len.checked_add(Self::ALIGNMENT)?).ok()?;
        Some(Self::within(memory, len))
    }

    /// Takes over memory from elsewhere, such as a private file mapping, without copying it.
    pub fn adopt(memory: impl AsMut<[u8]> + Send + 'static) -> Result<Self, Misaligned> {
        let region = Region::new(memory);
        match region.as_ptr().addr() % Self::ALIGNMENT {
            0 => Ok(Self(region)),
            offset => Err(Misaligned { offset }),
        }
    }

    fn within(memory: Vec<u8>, len: usize) -> Self {
        let mut region = Region::new(memory);
        region.split_front(region.as_ptr().addr().wrapping_neg() % Self::ALIGNMENT);
        let mut region = region.split_front(len);
        prefer_huge_pages(&mut region);
        Self(region)
    }
}

/// Huge pages save thousands of page faults at start-up, and TLB misses on every product.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(memory: &mut [u8]) {
    const HUGE_PAGE: usize = 2 << 20;
    let Some(aligned) = memory.get_mut(memory.as_ptr().align_offset(HUGE_PAGE)..) else {
        return;
    };
    let len = aligned.len() / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range is ours, and this advice changes no contents. A refusal only costs time.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &mut [u8]) {}

impl From<&[u8]> for AlignedBuffer {
    /// Copies the bytes once.
    fn from(bytes: &[u8]) -> Self {
        let mut buffer = Self::zeroed(bytes.len());
        buffer.copy_from_slice(bytes);
        buffer
    }
}

impl From<Vec<u8>> for AlignedBuffer {
    /// Copies the bytes once, and frees the vector.
    fn from(bytes: Vec<u8>) -> Self {
        Self::from(bytes.as_slice())
    }
}

impl Deref for AlignedBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for AlignedBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl fmt::Debug for AlignedBuffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "AlignedBuffer({} bytes)", self.len())
    }
}

/// Sole access to one part of a buffer. The buffer is freed with its last region.
pub struct Region {
    start: NonNull<u8>,
    len: usize,
    owner: Arc<dyn Send + Sync>,
}

// SAFETY: a region is the only way to its bytes, like a `Box<[u8]>`, and the owner may be dropped on any thread.
unsafe impl Send for Region {}
// SAFETY: shared references give only shared access to plain bytes.
unsafe impl Sync for Region {}

impl Region {
    fn new<M: AsMut<[u8]> + Send + 'static>(memory: M) -> Self {
        // Nothing locks the mutex again: it is there to make any owner `Sync`, and to hold it in one place.
        let owner = Arc::new(Mutex::new(memory));
        let bytes = NonNull::from(
            owner
                .lock()
                .unwrap_or_else(|poison| poison.into_inner())
                .as_mut(),
        );
        Self {
            start: bytes.cast(),
            len: bytes.len(),
            owner,
        }
    }

    /// Detaches the first `len` bytes, or all of them if there are fewer.
    pub fn split_front(&mut self, len: usize) -> Self {
        let len = len.min(self.len);
        let front = Self {
            start: self.start,
            len,
            owner: Arc::clone(&self.owner),
        };
        // SAFETY: `len` is at most this region's length.
        self.start = unsafe { self.start.add(len) };
        self.len -= len;
        front
    }
}

impl From<AlignedBuffer> for Region {
    fn from(buffer: AlignedBuffer) -> Self {
        buffer.0
    }
}

impl Deref for Region {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the owner keeps the bytes alive and in place, and regions never overlap.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl DerefMut for Region {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for `deref`, and `self` is borrowed mutably.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}
