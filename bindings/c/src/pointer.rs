//! From C's arguments to Rust's.

use std::ffi::{CStr, c_char, c_void};

use crate::status::{Failure, NeroliStatus, call};

/// A pointer of the caller's, which is only handed back.
pub struct Context(pub *mut c_void);

// SAFETY: it is never read here, and the header says that callbacks may run on any thread.
unsafe impl Send for Context {}

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| {
        NeroliStatus::Argument.because(format!("`{name}` is NULL; pass a valid pointer"))
    })
}

/// The body of a call that makes an object. `out` gets the object, or null.
pub fn create<T>(
    out: Option<&mut *mut T>,
    make: impl FnOnce() -> Result<T, Failure>,
) -> NeroliStatus {
    call(|| {
        let out = required(out, "out")?;
        *out = std::ptr::null_mut();
        *out = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

/// The body of a `free` function.
pub fn destroy<T>(object: Option<Box<T>>) {
    call(|| {
        drop(object);
        Ok(())
    });
}

/// `data` must be null, or point to `len` bytes that stay unchanged for `'a`.
pub unsafe fn bytes<'a>(data: *const c_void, len: usize, name: &str) -> Result<&'a [u8], Failure> {
    if len == 0 {
        return Ok(&[]);
    }
    check_span(data, len, name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(data.cast(), len) })
}

pub fn check_span(data: *const c_void, len: usize, name: &str) -> Result<(), Failure> {
    if isize::try_from(len).is_err() {
        return Err(NeroliStatus::Argument.because(format!(
            "the length of `{name}` is negative; give it in bytes"
        )));
    }
    required((!data.is_null()).then_some(()), name)
}

/// `text` must be null, or point to a string that ends with a zero and stays unchanged for `'a`.
pub unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a str, Failure> {
    check_span(text.cast(), 0, name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    utf8(unsafe { CStr::from_ptr(text) }.to_bytes(), name)
}

pub fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Failure> {
    str::from_utf8(bytes).map_err(|error| {
        NeroliStatus::Argument.because(format!(
            "`{name}` is not UTF-8 at byte {}; convert it",
            error.valid_up_to()
        ))
    })
}
