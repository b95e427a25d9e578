//! Opens a file within its limits, and finds what its pages draw.

mod annotations;
mod contents;
mod device;
mod faces;
mod structure;

use std::collections::HashSet;

use hayro_interpret::hayro_syntax;
use lopdf::{Dictionary, Document, LoadOptions, Object, ObjectId, Permissions};

pub use self::annotations::Annotations;
pub use self::contents::{Contents, Holder, Shown, decode, resources_of};
pub use self::device::Page;
use crate::error::{PdfError, name_pages};

const MOST_PAGES: usize = 5_000;
const MOST_OBJECTS: usize = 2_000_000;
const MOST_GLYPHS: usize = 10_000_000;
const MOST_STREAM_BYTES: usize = 128 << 20;
const MOST_UNPACKED_BYTES: usize = 1 << 30;

pub fn load(bytes: &[u8]) -> Result<Document, PdfError> {
    let refuse = |cause: &str| Err(PdfError::Unreadable(cause.to_owned()));
    let options = LoadOptions::with_max_decompressed_size(MOST_STREAM_BYTES);
    let document = Document::load_mem_with_options(bytes, options).map_err(PdfError::damaged)?;
    if document.is_encrypted() {
        return refuse("the PDF needs a password; open it with that, and save a copy without one");
    }
    let permissions = document
        .encryption_state
        .as_ref()
        .map(|own| own.permissions());
    if permissions.is_some_and(|own| !own.contains(Permissions::MODIFIABLE)) {
        return refuse("the PDF forbids changes; ask its author for a copy that allows them");
    }
    PdfError::check(document.objects.len(), MOST_OBJECTS, "objects")?;
    let pages = document.page_iter().take(MOST_PAGES + 1).count();
    PdfError::check(pages, MOST_PAGES, "pages")?;
    if pages == 0 {
        return Err(PdfError::damaged("it has no page"));
    }
    check_unpacked_size(&document, false)?;
    Ok(document)
}

/// Of its pictures, or of all else. The interpreter has no limit of its own.
fn check_unpacked_size(document: &Document, of_pictures: bool) -> Result<(), PdfError> {
    let mut total = 0;
    for stream in document
        .objects
        .values()
        .filter_map(|own| own.as_stream().ok())
    {
        if (name(document, &stream.dict, "Subtype") == "Image") != of_pictures {
            continue;
        }
        total += match stream.get_plain_content_with_limit(MOST_STREAM_BYTES) {
            Ok(content) => content.len(),
            Err(lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded {
                ..
            })) => {
                return Err(PdfError::TooLarge(format!(
                    "{} MiB for one unpacked part",
                    MOST_STREAM_BYTES >> 20
                )));
            }
            Err(_) => 0,
        };
        // Pictures are unpacked one at a time.
        PdfError::check(
            if of_pictures { 0 } else { total >> 20 },
            MOST_UNPACKED_BYTES >> 20,
            "MiB unpacked",
        )?;
    }
    Ok(())
}

/// Draws a copy of the file in which each operator has a tag, since the interpreter tells of tags but not of operators.
pub fn scan(document: &Document, most_letters: usize) -> Result<(Contents, Vec<Page>), PdfError> {
    let (mut contents, tagged) = Contents::tag(document)?;
    let copy = hayro_syntax::Pdf::new(tagged)
        .map_err(|_| PdfError::damaged("its pages cannot be read"))?;
    if copy.pages().len() != contents.pages.len() {
        return Err(PdfError::damaged("its list of pages is unsound"));
    }
    let (cache, mut pages, mut glyphs) = (hayro_interpret::InterpreterCache::new(), Vec::new(), 0);
    let mut are_pictures_checked = false;
    for own in copy.pages().iter() {
        let mut page = device::draw(own, &cache, &mut contents, false)?;
        if page.glyphs.iter().any(|own| own.1.is_invisible) && page.has_picture {
            if !std::mem::replace(&mut are_pictures_checked, true) {
                check_unpacked_size(document, true)?;
            }
            page = device::draw(own, &cache, &mut contents, true)?;
        }
        glyphs += page.glyphs.len();
        PdfError::check(glyphs, most_letters.min(MOST_GLYPHS), "letters")?;
        pages.push(page);
    }
    Ok((contents, pages))
}

/// Tells of the text that cannot be read, and refuses a file that has no other.
pub fn warnings_of_pages(pages: &[Page]) -> Result<Vec<String>, PdfError> {
    let has_text = |page: &Page| page.glyphs.iter().any(|own| own.1.is_letter());
    let unknown = |page: &Page| {
        page.unread
            + page
                .glyphs
                .iter()
                .filter(|own| own.1.text.is_empty())
                .count()
    };
    let count: usize = pages.iter().map(unknown).sum();
    if !pages.iter().any(has_text) {
        let cause = if count > 0 {
            "does not say which letters its shapes are"
        } else {
            "has no text, as is usual for a scan"
        };
        return Err(PdfError::Unreadable(format!(
            "the PDF {cause}; give it a text layer with an OCR program, such as OCRmyPDF"
        )));
    }
    let those =
        |has: &dyn Fn(&Page) -> bool| name_pages((0..pages.len()).filter(|&own| has(&pages[own])));
    let unread = those(&|page| unknown(page) > 0).map(|named| {
        format!("{named}: {count} characters stay as they are drawn, since they have no Unicode, or are slanted, hidden or vertical")
    });
    let scans = those(&|page| page.has_picture && !has_text(page))
        .map(|named| format!("{named}: there is a picture but no text; if it is a scan, give it a text layer with an OCR program"));
    let is_recognised =
        |page: &Page| page.has_picture && page.glyphs.iter().any(|own| own.1.is_invisible);
    let recognised = those(&is_recognised).map(|named| {
        format!("{named}: the text is what an OCR program read from a scan; it may have misread words and numbers, so compare with the original")
    });
    Ok(unread.into_iter().chain(scans).chain(recognised).collect())
}

/// Each with its title.
pub fn bookmarks(document: &Document) -> Vec<(ObjectId, String)> {
    let link = |from: &Dictionary, key: &[u8]| from.get(key).and_then(Object::as_reference).ok();
    let root = document
        .catalog()
        .ok()
        .and_then(|own| dictionary(document, own, "Outlines"));
    let mut waiting = Vec::from_iter(root.and_then(|own| link(own, b"First")));
    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    while let Some(id) = waiting.pop() {
        if let Some(item) = document.get_dictionary(id).ok().filter(|_| seen.insert(id)) {
            waiting.extend(
                [link(item, b"Next"), link(item, b"First")]
                    .into_iter()
                    .flatten(),
            );
            let title =
                value(document, item, "Title").and_then(|own| lopdf::decode_text_string(own).ok());
            all.extend(title.map(|own| {
                (
                    id,
                    own.replace(
                        |own: char| own.is_control() || own == neroli_text::ATOM,
                        " ",
                    ),
                )
            }));
        }
    }
    all
}

/// With any reference followed.
pub fn value<'a>(document: &'a Document, from: &'a Dictionary, key: &str) -> Option<&'a Object> {
    from.get_deref(key.as_bytes(), document).ok()
}

pub fn dictionary<'a>(
    document: &'a Document,
    from: &'a Dictionary,
    key: &str,
) -> Option<&'a Dictionary> {
    value(document, from, key)?.as_dict().ok()
}

/// It is empty if there is none.
pub fn name<'a>(document: &'a Document, from: &'a Dictionary, key: &str) -> &'a str {
    let bytes = value(document, from, key).and_then(|own| own.as_name().ok());
    bytes
        .and_then(|own| str::from_utf8(own).ok())
        .unwrap_or_default()
}

/// A lone value counts as a list of one.
pub fn list<'a>(document: &'a Document, from: &'a Dictionary, key: &str) -> &'a [Object] {
    match value(document, from, key) {
        Some(Object::Array(all)) => all,
        _ => from.get(key.as_bytes()).map_or(&[], std::slice::from_ref),
    }
}
