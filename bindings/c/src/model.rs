//! Models, from files or memory.

use std::ffi::{c_char, c_void};
use std::mem::take;

use neroli::{AlignedBuffer, Bundle, Config, Model, Route};

use crate::pointer::{Context, bytes, check_span, create, destroy, required, string};
use crate::status::{Failure, NeroliStatus, call};

/// What the address of lent memory must be a multiple of.
pub const NEROLI_ALIGNMENT: usize = 256;
const _: () = assert!(NEROLI_ALIGNMENT == AlignedBuffer::ALIGNMENT);

/// A loaded model, or the two of a pivot.
pub struct NeroliModel(pub(crate) Route);

/// A model's files, in memory.
#[derive(Default)]
pub struct NeroliBundle {
    parts: Bundle,
    languages: Option<(String, String)>,
}

/// The role of a file in a bundle.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NeroliPart {
    /// Several make an ensemble.
    Weights = 0,
    /// One for both languages, or the source's and then the target's.
    Vocabulary = 1,
    Shortlist = 2,
    QualityModel = 3,
    /// Non-breaking prefixes, in Moses's format.
    Prefixes = 4,
    /// The list of pieces that OPUS-MT's models have.
    PieceList = 5,
}

impl NeroliBundle {
    /// `part` is a number, since C can pass one that no variant has.
    fn add(&mut self, part: u32, bytes: AlignedBuffer) -> Result<(), Failure> {
        use NeroliPart::*;
        let known = [
            Weights,
            Vocabulary,
            Shortlist,
            QualityModel,
            Prefixes,
            PieceList,
        ]
        .get(part as usize);
        let part = known
            .ok_or_else(|| NeroliStatus::Argument.because(format!("{part} is not a NeroliPart")))?;
        let parts = take(&mut self.parts);
        self.parts = match part {
            Weights => parts.weights(bytes),
            Vocabulary => parts.add_vocabulary(&*bytes),
            Shortlist => parts.shortlist(bytes),
            QualityModel => parts.quality_model(&*bytes),
            Prefixes => parts.prefixes(&*bytes),
            PieceList => parts.piece_list(&*bytes),
        };
        Ok(())
    }
}

/// Memory that is the caller's again once this is dropped.
struct Loan {
    data: Context,
    len: usize,
    release: Option<unsafe extern "C" fn(context: *mut c_void)>,
    context: Context,
}

impl AsMut<[u8]> for Loan {
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: the span was checked, and the lender leaves it alone until it is released.
        unsafe { std::slice::from_raw_parts_mut(self.data.0.cast(), self.len) }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: this is the one call that the lender asked for.
            unsafe { release(self.context.0) }
        }
    }
}

/// Makes an empty bundle.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_bundle_new() -> Box<NeroliBundle> {
    Box::default()
}

/// Adds a copy of a file, which may be gzipped. `part` is a NeroliPart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_bundle_copy(
    bundle: Option<&mut NeroliBundle>,
    part: u32,
    data: *const c_void,
    len: usize,
) -> NeroliStatus {
    call(|| {
        // SAFETY: the header demands a valid pointer.
        let data = unsafe { bytes(data, len, "data") }?;
        let full = || {
            NeroliStatus::Resources
                .because(format!("there is no memory for {len} bytes; free a model"))
        };
        let mut copy = AlignedBuffer::try_zeroed(len).ok_or_else(full)?;
        copy.copy_from_slice(data);
        required(bundle, "bundle")?.add(part, copy)
    })
}

/// Adds a file without copying it. `data` must be writable, and aligned to NEROLI_ALIGNMENT.
///
/// Neroli rewrites the memory, and has it to itself until it calls `release(context)`. That happens exactly once, on
/// any thread, even if this call fails. `release` may be NULL for memory that is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_bundle_lend(
    bundle: Option<&mut NeroliBundle>,
    part: u32,
    data: *mut c_void,
    len: usize,
    release: Option<unsafe extern "C" fn(context: *mut c_void)>,
    context: *mut c_void,
) -> NeroliStatus {
    call(|| {
        let loan = Loan {
            data: Context(data),
            len,
            release,
            context: Context(context),
        };
        check_span(data, len, "data")?;
        let memory =
            AlignedBuffer::adopt(loan).map_err(|error| NeroliStatus::Misaligned.because(error))?;
        required(bundle, "bundle")?.add(part, memory)
    })
}

/// Names the model's languages by their codes, such as "en" and "pt".
///
/// Without them, Neroli cannot tell whether 3.875 is a fraction, and leaves an amount's separators to the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_bundle_set_languages(
    bundle: Option<&mut NeroliBundle>,
    source: *const c_char,
    target: *const c_char,
) -> NeroliStatus {
    call(|| {
        // SAFETY: the header demands a valid string.
        let source = unsafe { string(source, "source") }?;
        // SAFETY: the header demands a valid string.
        let target = unsafe { string(target, "target") }?;
        required(bundle, "bundle")?.languages = Some((source.to_owned(), target.to_owned()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn neroli_bundle_free(bundle: Option<Box<NeroliBundle>>) {
    destroy(bundle);
}

/// Loads a model from its folder or its decoder config file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_model_open(
    path: *const c_char,
    out: Option<&mut *mut NeroliModel>,
) -> NeroliStatus {
    create(out, || {
        // SAFETY: the header demands a valid string.
        let path = unsafe { string(path, "path") }?;
        Ok(NeroliModel(Model::open(path)?.into()))
    })
}

/// Loads a model from a bundle, which it leaves empty, and whatever that lacks from the paths in `config`.
///
/// `config` is a decoder config in YAML. Either it or `bundle` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn neroli_model_load(
    config: *const c_char,
    bundle: Option<&mut NeroliBundle>,
    out: Option<&mut *mut NeroliModel>,
) -> NeroliStatus {
    let bundle = bundle.map(take).unwrap_or_default();
    create(out, || {
        // SAFETY: the header demands a valid string.
        let yaml = (!config.is_null())
            .then(|| unsafe { string(config, "config") })
            .transpose()?;
        let mut config = yaml.map_or(Ok(Config::new()), Config::from_yaml)?;
        if let Some((source, target)) = bundle.languages {
            config = config.languages(source, target);
        }
        Ok(NeroliModel(Model::new(&config, bundle.parts)?.into()))
    })
}

/// Makes a model that translates with `first`, and its output with `second`. It shares their weights.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_model_pivot(
    first: Option<&NeroliModel>,
    second: Option<&NeroliModel>,
    out: Option<&mut *mut NeroliModel>,
) -> NeroliStatus {
    create(out, || {
        let route = Route::chain([&required(first, "first")?.0, &required(second, "second")?.0]);
        route
            .map(NeroliModel)
            .map_err(|error| NeroliStatus::Argument.because(error))
    })
}

/// Requests and pivots that still use the model keep its weights until they end.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_model_free(model: Option<Box<NeroliModel>>) {
    destroy(model);
}
