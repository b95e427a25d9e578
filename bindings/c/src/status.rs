//! Errors, as codes with a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use neroli::Error;

/// How a call ended. Later releases may add codes.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NeroliStatus {
    Ok = 0,
    /// A pointer is NULL, a text is not UTF-8, or a setting cannot be honoured.
    Argument = 1,
    /// A file cannot be read.
    Io = 2,
    /// One of a model's files, or its config, cannot be used.
    Model = 3,
    /// Lent memory does not start at a multiple of NEROLI_ALIGNMENT.
    Misaligned = 4,
    /// A document or a glossary is not valid in its format, passes a limit, or is of a kind that is not read.
    Document = 5,
    Cancelled = 6,
    /// The system refused memory or a thread.
    Resources = 7,
    /// A bug in Neroli ended this call. Everything else goes on working.
    Internal = 8,
}

pub struct Failure {
    pub status: NeroliStatus,
    pub message: CString,
}

impl NeroliStatus {
    pub fn because(self, cause: impl ToString) -> Failure {
        Failure {
            status: self,
            message: CString::new(cause.to_string().replace('\0', "\\0")).unwrap_or_default(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Setting(_) | Error::WaitInCallback => NeroliStatus::Argument,
            Error::Io { .. } => NeroliStatus::Io,
            Error::File { .. } => NeroliStatus::Model,
            Error::Document { .. } | Error::Unreadable(_) | Error::TooLarge(_) => {
                NeroliStatus::Document
            }
            Error::Cancelled => NeroliStatus::Cancelled,
            Error::Spawn(_) | Error::Busy => NeroliStatus::Resources,
            _ => NeroliStatus::Internal,
        };
        status.because(error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs `body`, and turns a panic into a failure.
pub fn contain<T>(body: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| {
        Err(NeroliStatus::Internal.because("internal error; please report this as a bug"))
    })
}

/// Runs the body of a call that can fail.
pub fn call(body: impl FnOnce() -> Result<(), Failure>) -> NeroliStatus {
    let Err(failure) = contain(body) else {
        return NeroliStatus::Ok;
    };
    // A thread that is exiting has nowhere to keep the message, but still gets the code.
    let _ = LAST_ERROR.try_with(|last| last.replace(failure.message));
    failure.status
}

/// The place, cause and remedy of this thread's last failure, or "". It is valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_last_error() -> *const c_char {
    LAST_ERROR
        .try_with(|last| last.borrow().as_ptr())
        .unwrap_or(c"".as_ptr())
}
