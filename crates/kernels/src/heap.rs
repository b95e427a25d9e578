//! Advice to glibc's allocator, for a program that runs for long or reads large files. Other allocators give memory back by themselves.

/// Fixes how much freed memory each thread's heap may keep. By default that grows to 64 MiB after one large block.
pub fn keep_little_spare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these settings take the allocator's own lock, and change no memory that is in use.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
}

/// Returns the free pages of every thread's heap to the system.
pub fn release_spare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it may be called from any thread at any time, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}
