//! The service and its requests.

use std::ffi::{c_char, c_void};
use std::ptr;

use neroli::{Options, Response, Service, Ticket};

use crate::model::NeroliModel;
use crate::options::NeroliOptions;
use crate::pointer::{Context, bytes, create, destroy, required, utf8};
use crate::response::NeroliResponse;
use crate::status::{Failure, NeroliStatus, call, contain};

/// Stands for the default of a setting.
pub const NEROLI_DEFAULT: i32 = -1;

/// Translates requests from any number of threads, batching their sentences together.
pub struct NeroliService(Service);

/// A way to watch or cancel a submitted request.
pub struct NeroliRequest(Ticket);

/// Gets a request's result: a response, which it must free, or else a message that is valid until it returns.
pub type NeroliCallback = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        status: NeroliStatus,
        response: *mut NeroliResponse,
        message: *const c_char,
    ),
>;

/// Starts a service. NEROLI_DEFAULT gives a worker for each core, and a cache of 4,096 sentences.
///
/// With 0 workers, neroli_translate and neroli_service_work do the work on the caller's thread.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_service_new(
    workers: i32,
    cache_size: i32,
    out: Option<&mut *mut NeroliService>,
) -> NeroliStatus {
    create(out, || {
        let mut builder = Service::builder();
        if let Some(workers) = count("workers", workers)? {
            builder = builder.workers(workers);
        }
        if let Some(size) = count("cache_size", cache_size)? {
            builder = builder.cache_size(size);
        }
        Ok(NeroliService(builder.build()?))
    })
}

fn count(name: &str, value: i32) -> Result<Option<usize>, Failure> {
    let negative = |_| {
        NeroliStatus::Argument.because(format!(
            "`{name}` is {value}; give a count or NEROLI_DEFAULT"
        ))
    };
    (value != NEROLI_DEFAULT)
        .then(|| value.try_into().map_err(negative))
        .transpose()
}

/// In a service without workers, does a few milliseconds of submitted work, and says whether there was any.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_service_work(service: Option<&NeroliService>) -> bool {
    contain(|| Ok(required(service, "service")?.0.work())).unwrap_or(false)
}

/// Finishes the submitted requests, with their callbacks, and stops the workers.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_service_free(service: Option<Box<NeroliService>>) {
    destroy(service);
}

/// Translates `len` bytes of text, and waits for the response. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_translate(
    service: Option<&NeroliService>,
    model: Option<&NeroliModel>,
    text: *const c_char,
    len: usize,
    options: Option<&NeroliOptions>,
    out: Option<&mut *mut NeroliResponse>,
) -> NeroliStatus {
    create(out, || {
        // SAFETY: the header demands a valid pointer.
        let text = utf8(unsafe { bytes(text.cast(), len, "text") }?, "text")?;
        let handle = required(service, "service")?.0.translate(
            &required(model, "model")?.0,
            text,
            &chosen(options),
        );
        Ok(NeroliResponse::of_text(handle.wait()?))
    })
}

/// Translates a file's `len` bytes, and waits for the response, whose neroli_response_file is the translated file.
///
/// Office documents, EPUB and PDF are known by their content. Any other file is text in the "format" of `options`,
/// which may be NULL. A file that is encrypted, damaged or of a kind that is not read gives NEROLI_STATUS_DOCUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_translate_file(
    service: Option<&NeroliService>,
    model: Option<&NeroliModel>,
    data: *const c_void,
    len: usize,
    options: Option<&NeroliOptions>,
    out: Option<&mut *mut NeroliResponse>,
) -> NeroliStatus {
    create(out, || {
        // SAFETY: the header demands a valid pointer.
        let file = unsafe { bytes(data, len, "data") }?;
        let (service, model) = (required(service, "service")?, required(model, "model")?);
        Ok(NeroliResponse::of_file(
            service
                .0
                .translate_file(&model.0, file, &chosen(options))
                .wait()?,
        ))
    })
}

/// Submits a copy of the text, and returns at once unless the queue is full. `options` and `out` may be NULL.
///
/// If this succeeds, `callback` runs exactly once, on the thread that finishes or cancels the request. It should be
/// quick, and may submit more requests but not wait for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_submit(
    service: Option<&NeroliService>,
    model: Option<&NeroliModel>,
    text: *const c_char,
    len: usize,
    options: Option<&NeroliOptions>,
    callback: NeroliCallback,
    context: *mut c_void,
    out: Option<&mut *mut NeroliRequest>,
) -> NeroliStatus {
    let submit = || {
        // SAFETY: the header demands a valid pointer.
        let text = utf8(unsafe { bytes(text.cast(), len, "text") }?, "text")?;
        let (callback, context) = (required(callback, "callback")?, Context(context));
        let deliver = move |result: neroli::Result<Response>| {
            // Naming the whole of it moves the wrapper, which is `Send`, and not only its field.
            let context = context;
            // SAFETY: this is the one call that the caller asked for, and the message outlives it.
            unsafe {
                match contain(|| Ok(Box::new(NeroliResponse::of_text(result?)))) {
                    Ok(response) => callback(
                        context.0,
                        NeroliStatus::Ok,
                        Box::into_raw(response),
                        ptr::null(),
                    ),
                    Err(Failure { status, message }) => {
                        callback(context.0, status, ptr::null_mut(), message.as_ptr())
                    }
                }
            }
        };
        let (service, model) = (required(service, "service")?, required(model, "model")?);
        Ok(NeroliRequest(service.0.translate_then(
            &model.0,
            text,
            &chosen(options),
            deliver,
        )))
    };
    if out.is_some() {
        create(out, submit)
    } else {
        call(|| submit().map(drop))
    }
}

fn chosen(options: Option<&NeroliOptions>) -> Options {
    options.map(|options| options.0.clone()).unwrap_or_default()
}

/// Ends the request with NEROLI_STATUS_CANCELLED at once, unless it has ended already.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_request_cancel(request: Option<&NeroliRequest>) {
    call(|| required(request, "request").map(|request| request.0.cancel()));
}

/// How far the request has come, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_request_progress(request: Option<&NeroliRequest>) -> f64 {
    request.map_or(0.0, |request| {
        if request.0.is_finished() {
            1.0
        } else {
            request.0.progress().fraction()
        }
    })
}

/// This does not cancel the request.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_request_free(request: Option<Box<NeroliRequest>>) {
    destroy(request);
}
