//! Tells a package's kind from its content, and which of its parts have text.

use neroli_formats::xml::{self, Element, Tree};

use super::archive::{Archive, MIMETYPE};
use super::error::PackageError;

/// For the small parts that list the others.
const MOST_LIST_ELEMENTS: usize = 200_000;
/// EPUB scrambles fonts with these, which is no DRM.
const FONT_SCRAMBLERS: [&str; 2] = [
    "http://www.idpf.org/2008/embedding",
    "http://ns.adobe.com/pdf/enc#RC",
];

/// How a part is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PartKind {
    /// Word, PowerPoint and Excel share their drawings and charts, so each element is read by its namespace.
    Office,
    OpenDocument,
    Chapter,
    /// An EPUB's package document, or its older table of contents.
    BookIndex,
}

impl PartKind {
    /// Whether it spells a control character as `_x000D_`.
    pub fn has_office_escapes(self) -> bool {
        self == Self::Office
    }
}

pub(super) struct Survey {
    /// Each with its index in the archive.
    pub parts: Vec<(usize, PartKind)>,
    /// The part that defines the named styles.
    pub styles: Option<usize>,
    /// The part that has the strings of a workbook's cells.
    pub shared_strings: Option<usize>,
    pub is_signed: bool,
}

/// `linked` is the part that a workbook names as its shared strings.
pub(super) fn survey(archive: &mut Archive, linked: Option<usize>) -> Result<Survey, PackageError> {
    let mimetype = archive
        .find(MIMETYPE)
        .map(|index| archive.text(index))
        .transpose()?
        .unwrap_or_default();
    let (mut parts, styles) = if archive.find("[Content_Types].xml").is_some() {
        (office(archive)?, archive.find("word/styles.xml"))
    } else if mimetype.starts_with("application/vnd.oasis.opendocument.") {
        (open_document(archive)?, archive.find("styles.xml"))
    } else if mimetype.starts_with("application/epub")
        || archive.find("META-INF/container.xml").is_some()
    {
        (book(archive)?, None)
    } else {
        return Err(PackageError::Unreadable(
            "it is a zip archive, but no document that Neroli reads; unpack it and translate the folder, \
             or export it as .docx, .pptx or .xlsx"
                .to_owned(),
        ));
    };
    let is_signature = |name: &String| {
        name.starts_with("_xmlsignatures/")
            || (name.starts_with("META-INF/") && name.ends_with("signatures.xml"))
    };
    let is_named_so = |&index: &usize| {
        archive.names[index]
            .to_lowercase()
            .contains("sharedstrings")
    };
    let shared_strings = linked.or_else(|| parts.iter().map(|own| own.0).find(is_named_so));
    // Which of those are translated depends on the cells that show them.
    parts.sort_by_key(|own| Some(own.0) == shared_strings);
    Ok(Survey {
        shared_strings,
        parts,
        styles,
        is_signed: archive.names.iter().any(is_signature),
    })
}

/// Gives `read` the root of a part that must be there.
pub(super) fn with_root<T>(
    archive: &mut Archive,
    name: &str,
    read: impl FnOnce(Element) -> T,
) -> Result<T, PackageError> {
    let text = archive.text(archive.require(name)?)?;
    let tree = Tree::parse(&text, MOST_LIST_ELEMENTS)
        .map_err(|error| PackageError::of_xml(name, error))?;
    Ok(read(tree.root()))
}

fn require_content(archive: &mut Archive, name: &str) -> Result<(), PackageError> {
    if archive.size(archive.require(name)?)? == 0 {
        return Err(PackageError::damaged(format_args!(
            "its part {name} is empty"
        )));
    }
    Ok(())
}

fn select(
    archive: &Archive,
    kind: PartKind,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(usize, PartKind)> {
    let indices = 0..archive.names.len();
    indices
        .filter(|&index| is_wanted(&archive.names[index].to_lowercase()))
        .map(|index| (index, kind))
        .collect()
}

/// The name of an Office file's document, presentation or workbook.
pub(super) fn main_part(archive: &mut Archive) -> Result<Option<String>, PackageError> {
    with_root(archive, "_rels/.rels", |root| {
        let link = root
            .children()
            .find(|link| link.value("Type").ends_with("/officeDocument"))?;
        Some(resolve("", link.value("Target")))
    })
}

fn office(archive: &mut Archive) -> Result<Vec<(usize, PartKind)>, PackageError> {
    let main = main_part(archive)?;
    let Some(main) = main.filter(|main| main.to_lowercase().ends_with(".xml")) else {
        let cause = "it is an Office file that Neroli does not read, such as .xlsb, .vsdx or .xps; \
                     save it as .docx, .pptx or .xlsx";
        return Err(PackageError::Unreadable(cause.to_owned()));
    };
    require_content(archive, &main)?;
    let is_data = |name: &str| {
        let folders = [
            "customxml/",
            "docprops/",
            "_xmlsignatures/",
            "__macosx/",
            "/theme/",
            "/embeddings/",
            "/media/",
        ];
        folders
            .iter()
            .chain(&["pivotcacherecords", "calcchain"])
            .any(|folder| name.contains(folder))
    };
    Ok(select(archive, PartKind::Office, |name| {
        name.ends_with(".xml") && !is_data(name)
    }))
}

fn open_document(archive: &mut Archive) -> Result<Vec<(usize, PartKind)>, PackageError> {
    let has_cipher = |root: Element| {
        root.descendants()
            .any(|element| element.name() == "encryption-data")
    };
    if with_root(archive, "META-INF/manifest.xml", has_cipher)? {
        return Err(PackageError::encrypted());
    }
    require_content(archive, "content.xml")?;
    // Charts are documents of their own, in folders.
    let has_text =
        |name: &str| matches!(name.rsplit('/').next(), Some("content.xml" | "styles.xml"));
    Ok(select(archive, PartKind::OpenDocument, has_text))
}

fn book(archive: &mut Archive) -> Result<Vec<(usize, PartKind)>, PackageError> {
    const CIPHERS: &str = "META-INF/encryption.xml";
    let has_cipher = |root: Element| {
        let mut methods = root
            .descendants()
            .filter(|element| element.name() == "EncryptionMethod");
        methods.any(|method| !FONT_SCRAMBLERS.contains(&method.value("Algorithm")))
    };
    if archive.find(CIPHERS).is_some() && with_root(archive, CIPHERS, has_cipher)? {
        let cause =
            "the book is protected by DRM, so its text cannot be read; get a copy without DRM";
        return Err(PackageError::Unreadable(cause.to_owned()));
    }
    let mut indexes: Vec<String> = with_root(archive, "META-INF/container.xml", |root| {
        let files = root
            .descendants()
            .filter(|file| file.value("media-type") == "application/oebps-package+xml");
        files
            .map(|file| resolve("", file.value("full-path")))
            .collect()
    })?;
    indexes.sort_by_key(|name| name.to_lowercase());
    indexes.dedup_by_key(|name| name.to_lowercase());
    if indexes.is_empty() {
        return Err(PackageError::damaged(
            "META-INF/container.xml names no book",
        ));
    }
    let mut parts = Vec::new();
    for index in &indexes {
        parts.push((archive.require(index)?, PartKind::BookIndex));
        let describe = |item: Element| match item.value("media-type") {
            "application/xhtml+xml" | "text/html" => {
                Some((resolve(index, item.value("href")), PartKind::Chapter))
            }
            "application/x-dtbncx+xml" => {
                Some((resolve(index, item.value("href")), PartKind::BookIndex))
            }
            _ => None,
        };
        let items: Vec<_> = with_root(archive, index, |root| {
            root.descendants()
                .filter(|element| element.name() == "item")
                .filter_map(describe)
                .collect()
        })?;
        for (name, kind) in items {
            parts.push((archive.require(&name)?, kind));
        }
    }
    parts.sort_by_key(|&(index, _)| index);
    parts.dedup_by_key(|&mut (index, _)| index);
    Ok(parts)
}

/// The name of the part that `link`, as XML spells it, leads to from the part `from`.
pub(super) fn resolve(from: &str, link: &str) -> String {
    let link = xml::decode(link);
    let link = percent_encoding::percent_decode_str(&link).decode_utf8_lossy();
    let mut path: Vec<&str> = if link.starts_with('/') {
        Vec::new()
    } else {
        from.split('/').collect()
    };
    path.pop();
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("/")
}
