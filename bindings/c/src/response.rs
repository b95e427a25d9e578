//! Responses, in shapes that C can read.

use std::ffi::{CString, c_char};
use std::ops::Range;
use std::ptr;
use std::sync::OnceLock;

use neroli::{AnnotatedText, Response, TranslatedFile};
use serde_json::json;

use crate::pointer::destroy;

/// The translation of a text or a file. What its functions return is valid until it is freed.
pub struct NeroliResponse {
    content: Content,
    json: OnceLock<CString>,
}

enum Content {
    Text(Box<Texts>),
    File {
        file: TranslatedFile,
        warnings: Vec<CString>,
    },
}

struct Texts {
    response: Response,
    source: Side,
    target: Side,
}

/// Half-open, in bytes.
#[repr(C)]
pub struct NeroliRange {
    pub start: usize,
    pub end: usize,
}

/// A token includes the whitespace before it, and a sentence ends with an empty token.
#[repr(C)]
pub struct NeroliSentence {
    pub range: NeroliRange,
    pub tokens: *const NeroliRange,
    pub token_count: usize,
}

/// Sentence `i` of the target translates sentence `i` of the source.
#[repr(C)]
pub struct NeroliText {
    /// It has `len` bytes, and then a zero.
    pub text: *const c_char,
    pub len: usize,
    pub sentences: *const NeroliSentence,
    pub sentence_count: usize,
}

/// A view, and the memory that it points into.
struct Side {
    view: NeroliText,
    _memory: (String, Vec<Vec<NeroliRange>>, Vec<NeroliSentence>),
}

impl From<&Range<usize>> for NeroliRange {
    fn from(range: &Range<usize>) -> Self {
        Self {
            start: range.start,
            end: range.end,
        }
    }
}

impl Side {
    fn new(annotated: &AnnotatedText) -> Self {
        let text = format!("{annotated}\0");
        let tokens: Vec<Vec<NeroliRange>> = annotated
            .sentences()
            .map(|sentence| sentence.tokens().iter().map(Into::into).collect())
            .collect();
        let sentences: Vec<_> = (annotated.sentences().zip(&tokens))
            .map(|(sentence, tokens)| NeroliSentence {
                range: (&sentence.range()).into(),
                tokens: tokens.as_ptr(),
                token_count: tokens.len(),
            })
            .collect();
        let view = NeroliText {
            text: text.as_ptr().cast(),
            len: text.len() - 1,
            sentences: sentences.as_ptr(),
            sentence_count: sentences.len(),
        };
        Self {
            view,
            _memory: (text, tokens, sentences),
        }
    }
}

impl NeroliResponse {
    pub(crate) fn of_text(response: Response) -> Self {
        let texts = Texts {
            source: Side::new(&response.source),
            target: Side::new(&response.target),
            response,
        };
        Self {
            content: Content::Text(Box::new(texts)),
            json: OnceLock::new(),
        }
    }

    pub(crate) fn of_file(file: TranslatedFile) -> Self {
        let warning = |text: &String| CString::new(text.replace('\0', "")).unwrap_or_default();
        let warnings = file.warnings.iter().map(warning).collect();
        Self {
            content: Content::File { file, warnings },
            json: OnceLock::new(),
        }
    }

    fn texts(&self) -> Option<&Texts> {
        match &self.content {
            Content::Text(texts) => Some(texts),
            Content::File { .. } => None,
        }
    }

    fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Text(texts) => texts.response.target.text().as_bytes(),
            Content::File { file, .. } => file.bytes(),
        }
    }

    fn warnings(&self) -> &[CString] {
        match &self.content {
            Content::Text(_) => &[],
            Content::File { warnings, .. } => warnings,
        }
    }

    fn to_json(&self) -> CString {
        let json = match &self.content {
            Content::Text(texts) => serde_json::to_vec(&texts.response),
            Content::File { file, .. } => {
                serde_json::to_vec(&json!({ "repairs": file.repairs, "warnings": file.warnings }))
            }
        };
        // Neither step can fail: the keys are strings, and JSON escapes zeros.
        CString::new(json.unwrap_or_default()).unwrap_or_default()
    }
}

/// The text that was submitted. It is NULL for a file.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_source(response: Option<&NeroliResponse>) -> Option<&NeroliText> {
    Some(&response?.texts()?.source.view)
}

/// Its translation. It is NULL for a file.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_target(response: Option<&NeroliResponse>) -> Option<&NeroliText> {
    Some(&response?.texts()?.target.view)
}

/// The translation as the bytes of a file, whose length is put in `len`.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_file(
    response: Option<&NeroliResponse>,
    len: Option<&mut usize>,
) -> *const u8 {
    let bytes = response.map(NeroliResponse::bytes);
    if let Some(len) = len {
        *len = bytes.map_or(0, <[u8]>::len);
    }
    bytes.map_or(ptr::null(), <[u8]>::as_ptr)
}

/// What the user of a translated file should know, by its index from 0. It is NULL after the last.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_warning(
    response: Option<&NeroliResponse>,
    index: usize,
) -> *const c_char {
    response
        .and_then(|found| found.warnings().get(index))
        .map_or(ptr::null(), |warning| warning.as_ptr())
}

/// For each source token of a sentence, the probability that the target token came from it.
///
/// It is NULL if "alignments" was not set, or there is no such sentence or token.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_alignment(
    response: Option<&NeroliResponse>,
    sentence: usize,
    target_token: usize,
) -> *const f32 {
    let row = response.and_then(|found| {
        found
            .texts()?
            .response
            .alignments
            .get(sentence)?
            .row(target_token)
    });
    row.map_or(ptr::null(), <[f32]>::as_ptr)
}

/// A sentence's quality score: at most 0, and nearer 0 is better.
///
/// It is NaN if "quality" was not set, or there is no such sentence.
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_quality(
    response: Option<&NeroliResponse>,
    sentence: usize,
) -> f32 {
    response
        .and_then(|found| found.texts()?.response.quality.get(sentence))
        .map_or(f32::NAN, |quality| quality.score)
}

/// The whole response as `neroli translate --json` prints it, with word scores, repairs and alternatives.
///
/// For a file, it has only "repairs" and "warnings".
#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_json(response: Option<&NeroliResponse>) -> *const c_char {
    let Some(response) = response else {
        return ptr::null();
    };
    response.json.get_or_init(|| response.to_json()).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn neroli_response_free(response: Option<Box<NeroliResponse>>) {
    destroy(response);
}
