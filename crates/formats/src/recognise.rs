//! Tells a file's format from its name and its first bytes, and refuses the kinds that translation would damage.

use std::path::Path;

use neroli_text::Encoding;

use crate::Format;

/// How much of a file is looked at.
pub const HEAD_BYTES: usize = 8 << 10;
/// What to say of a file that has a password.
pub const ENCRYPTED: &str =
    "the file is encrypted; open it with its password, and save a copy without one";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// A kind of file that Neroli does not read, with a way forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is {kind}, which Neroli does not read; {remedy}")]
#[non_exhaustive]
pub struct UnreadKind {
    /// Such as "a picture".
    pub kind: &'static str,
    remedy: &'static str,
}

const fn kind(kind: &'static str, remedy: &'static str) -> UnreadKind {
    UnreadKind { kind, remedy }
}

const AS_TEXT: &str =
    "translate its text alone, or give the format \"text\" to translate every line, syntax and all";
const AS_DOCX: &str = "save it as .docx or .odt";
const RTF: UnreadKind = kind("an RTF document", AS_DOCX);
const OLD_OFFICE: UnreadKind = kind(
    "an old Office file (.doc, .xls, .ppt)",
    "save it as .docx, .xlsx or .pptx",
);
const MAIL: UnreadKind = kind(
    "a mail",
    "save its body as text or HTML, and its attachments as files",
);
const PICTURE: UnreadKind = kind("a picture", "get its text with an OCR program first");
const RECORDING: UnreadKind = kind("sound or video", "translate its subtitles or a transcript");
const ARCHIVE: UnreadKind = kind("an archive", "unpack it, and translate the folder");
const EBOOK: UnreadKind = kind("a Kindle book", "convert it to .epub");
const JSON: UnreadKind = kind(
    "a kind of JSON",
    "give the format \"json\" if it holds a program's messages",
);
const XML: UnreadKind = kind(
    "a kind of XML",
    "give the format \"xml\" to translate all the text between its tags",
);
const SOURCE_CODE: UnreadKind = kind("source code", AS_TEXT);
const FOR_A_PROGRAM: UnreadKind = kind("a list for a program", AS_TEXT);
const BINARY: UnreadKind = kind(
    "binary data",
    "export its text, or name its encoding if it is text in UTF-16",
);

#[rustfmt::skip]
const BY_EXTENSION: &[(&str, UnreadKind)] = &[
    ("rtf", RTF), ("doc dot xls xlt ppt pps", OLD_OFFICE), ("eml mbox msg emlx mht mhtml", MAIL),
    ("png jpg jpeg gif webp bmp tif tiff heic avif ico", PICTURE), ("mobi azw azw3", EBOOK),
    ("jsonl ndjson json5 jsonc geojson ipynb", JSON),
    ("svg tmx plist rss atom xsl xsd dita ttml dfxp fb2 xaml", XML),
    ("xhtml", kind("XHTML", "give the format \"html\"")),
    ("rmd qmd", kind("a dialect of Markdown", "give the format \"markdown\", and check its special syntax")),
    ("fodt fods fodp", kind("flat OpenDocument", "save it as .odt, .ods or .odp")),
    ("ass ssa sbv sub smi", kind("a kind of subtitles", "convert it to .srt or .vtt")),
    ("toml ini cfg conf env lock desktop", kind("a program's settings or messages", AS_TEXT)),
    ("tex bib adoc asciidoc org typ texi pod", kind("a markup language's source", "convert it to Markdown or HTML, or give the format \"text\"")),
    ("rst", kind("reStructuredText", "have Sphinx write its text as gettext templates, and translate those: see \"reStructuredText\" in the manual's page on formats")),
    ("ics vcf", kind("a calendar or an address card", AS_TEXT)),
    ("py js mjs cjs ts tsx jsx rs c h cc cpp hpp java kt go rb php swift lua sh bat ps1 css scss sql vue svelte", SOURCE_CODE),
];

#[rustfmt::skip]
const PROGRAMS_LISTS: [&str; 16] = [
    "robots", "ads", "app-ads", "security", "cmakelists", "cmakecache", "runtime", "conanfile", "meson_options",
    "requires", "top_level", "entry_points", "dependency_links", "installed-files", "vocab", "merges",
];

impl Format {
    /// The format of a file that starts with `head`. One that was `given` wins over the name, and plain text that
    /// was given wins over the content too. Any package stands for all, as a package is read by its content.
    pub fn of_file(
        given: Option<Self>,
        name: Option<&Path>,
        head: &[u8],
        encoding: Encoding,
    ) -> Result<Self, UnreadKind> {
        let head = &head[..head.len().min(HEAD_BYTES)];
        match (
            given.or(name.and_then(Self::from_path)),
            by_content(head, encoding),
        ) {
            (Some(Self::Text), _) if given.is_some() => Ok(Self::Text),
            _ if is_pdf(head) => Ok(Self::Pdf),
            (Some(Self::Pdf), _) if is_zip(head) => Ok(Self::Docx),
            (Some(format), _) if format.is_package() => Ok(format),
            _ if is_zip(head) => Ok(Self::Docx),
            _ if head.starts_with(COMPOUND_FILE) => {
                Err(name.and_then(by_extension).unwrap_or(OLD_OFFICE))
            }
            (_, Some(kind)) => Err(kind),
            (Some(Self::Text), _) if name.is_some_and(is_for_a_program) => Err(FOR_A_PROGRAM),
            (Some(Self::Android), _) if given.is_none() && !is_android(head) => Err(XML),
            // TypeScript and FreeMarker have the same extensions.
            (Some(Self::Qt), _) if given.is_none() && !has_any(head, &["<TS"]) => Err(SOURCE_CODE),
            (Some(Self::Fluent), _) if given.is_none() && has_any(head, &["<#", "</#"]) => {
                Err(SOURCE_CODE)
            }
            (Some(format), _) => Ok(format),
            // What has no name is as likely a sentence that only looks like data.
            (None, _) => name
                .and_then(|name| by_extension(name).or(by_syntax(head)))
                .map_or(Ok(Self::Text), Err),
        }
    }
}

/// Whether a text file is one that a program reads, such as `robots.txt`.
pub fn is_for_a_program(path: &Path) -> bool {
    let lower =
        |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, folder) = (
        lower(path.file_stem()),
        lower(path.parent().and_then(Path::file_name)),
    );
    let names_packages = stem
        .split(['-', '_', '.'])
        .any(|word| matches!(word, "requirements" | "constraints"));
    let is_list =
        names_packages || PROGRAMS_LISTS.contains(&stem.as_str()) || stem.ends_with("sums");
    lower(path.extension()) == "txt"
        && (is_list || folder == "requirements" || folder.ends_with(".egg-info"))
}

fn has_any(head: &[u8], signs: &[&str]) -> bool {
    let text = String::from_utf8_lossy(head).replace('\0', "");
    signs.iter().any(|sign| text.contains(sign))
}

/// A long comment may push the root out of sight, so the parser has the last word.
fn is_android(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head).replace('\0', "");
    text.contains("<resources") || text.is_empty() || text.rfind("<!--") > text.rfind("-->")
}

/// Some programs put a few bytes before its start.
fn is_pdf(head: &[u8]) -> bool {
    head.strip_prefix("\u{FEFF}".as_bytes())
        .unwrap_or(head)
        .trim_ascii_start()
        .starts_with(b"%PDF-")
}

/// Whether a file starts as a zip archive does.
pub fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04")
}

/// Why a file that should be a package is none.
pub fn why_no_package(bytes: &[u8]) -> String {
    // An encrypted package lies in the container of the old formats, under this name.
    let stream: Vec<u8> = "EncryptedPackage"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    if bytes.starts_with(COMPOUND_FILE)
        && bytes.windows(stream.len()).any(|window| window == stream)
    {
        return ENCRYPTED.to_owned();
    }
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    match by_content(head, Encoding::default()).filter(|&kind| kind != BINARY) {
        _ if bytes.is_empty() => "the file is empty; get a whole copy".to_owned(),
        _ if bytes.starts_with(COMPOUND_FILE) => OLD_OFFICE.to_string(),
        Some(kind) => kind.to_string(),
        None => {
            "the file is damaged or has the wrong extension, as it is no zip archive; open it and save it again".into()
        }
    }
}

fn by_extension(name: &Path) -> Option<UnreadKind> {
    let extension = name.extension()?.to_str()?;
    let has_it = |list: &str| {
        list.split(' ')
            .any(|own| own.eq_ignore_ascii_case(extension))
    };
    BY_EXTENSION
        .iter()
        .find(|(list, _)| has_it(list))
        .map(|&(_, kind)| kind)
}

fn by_content(head: &[u8], encoding: Encoding) -> Option<UnreadKind> {
    if head.starts_with(b"{\\rtf") {
        return Some(RTF);
    } else if head.starts_with(b"\xFF\xFE") || head.starts_with(b"\xFE\xFF") {
        return None;
    }
    // Terminals' codes and old ends of files are found in text.
    let controls = head
        .iter()
        .filter(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31))
        .count();
    // Some signatures are as short as "BM", so they count only in what is no text.
    let signed =
        infer::get(head)
            .filter(|_| controls > 0)
            .and_then(|found| match found.matcher_type() {
                infer::MatcherType::Text => None,
                infer::MatcherType::Image => Some(PICTURE),
                infer::MatcherType::Audio | infer::MatcherType::Video => Some(RECORDING),
                infer::MatcherType::Book => Some(EBOOK),
                infer::MatcherType::Archive if found.extension() != "sqlite" => Some(ARCHIVE),
                _ => Some(BINARY),
            });
    let is_noise = match encoding.is_wide() {
        true => head.as_chunks::<2>().0.contains(&[0, 0]),
        false => controls >= 8 && controls > head.len() / 32,
    };
    signed.or(is_noise.then_some(BINARY))
}

fn by_syntax(head: &[u8]) -> Option<UnreadKind> {
    let text = String::from_utf8_lossy(head).to_lowercase();
    let text = text.trim_start_matches(neroli_text::is_space);
    let start: String = text
        .chars()
        .filter(|character| !character.is_whitespace())
        .take(3)
        .collect();
    let headers = || text.lines().take_while(|line| !line.trim().is_empty());
    let has_header = |name: &str| headers().any(|line| line.starts_with(name));
    if text.starts_with("<!doctype html") || text.starts_with("<html") {
        Some(kind(
            "a web page without its extension",
            "give the format \"html\"",
        ))
    } else if text.starts_with("<?xml") {
        Some(XML)
    } else if start.starts_with("{\"") || start == "[{\"" {
        Some(JSON)
    } else if has_header("from:")
        && ["message-id:", "mime-version:", "received:"]
            .into_iter()
            .any(has_header)
    {
        Some(MAIL)
    } else {
        text.starts_with("#!/").then_some(SOURCE_CODE)
    }
}
