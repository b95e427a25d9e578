//! The smallest office documents and books that hold some given markup.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const OFFICE_NAMESPACES: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
 xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"
 xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"
 xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
 xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"
 xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main""#;
const OPEN_NAMESPACES: &str = r#"xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0""#;
const CONTAINER: &str = r#"<container><rootfile full-path="book/index.opf" media-type="application/oebps-package+xml"/></container>"#;
const BOOK_INDEX: &str = r#"<package version="3.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The red car
</dc:title><dc:language>en</dc:language><item href="a%20b.xhtml" media-type="application/xhtml+xml"/><spine/></package>"#;

/// A kind of package, in whose main part the markup lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageKind {
    Word,
    Slide,
    Sheet,
    OpenDocument,
    Book,
}

impl PackageKind {
    pub const ALL: [Self; 5] = [
        Self::Word,
        Self::Slide,
        Self::Sheet,
        Self::OpenDocument,
        Self::Book,
    ];

    pub fn main_part(self) -> &'static str {
        match self {
            Self::Word => "word/document.xml",
            Self::Slide => "ppt/slides/slide1.xml",
            Self::Sheet => "xl/worksheets/sheet1.xml",
            Self::OpenDocument => "content.xml",
            Self::Book => "book/a b.xhtml",
        }
    }

    /// The parts of a package with this markup, by name.
    pub fn parts(self, markup: &str) -> Vec<(&'static str, String)> {
        let main = self.main_part();
        let office = |root: &str| {
            let link = format!(
                r#"<Relationships><Relationship Type="r/officeDocument" Target="{main}"/></Relationships>"#
            );
            let part = format!("<{root} {OFFICE_NAMESPACES}>{markup}</{root}>");
            vec![
                ("[Content_Types].xml", "<Types/>".to_owned()),
                ("_rels/.rels", link),
                (main, part),
            ]
        };
        match self {
            Self::Word => office("w:document"),
            Self::Slide => office("p:sld"),
            Self::Sheet => office("worksheet"),
            Self::OpenDocument => vec![
                (
                    "mimetype",
                    "application/vnd.oasis.opendocument.text".to_owned(),
                ),
                ("META-INF/manifest.xml", "<manifest/>".to_owned()),
                (
                    main,
                    format!("<office:body {OPEN_NAMESPACES}>{markup}</office:body>"),
                ),
            ],
            Self::Book => vec![
                ("META-INF/container.xml", CONTAINER.to_owned()),
                ("mimetype", "application/epub+zip".to_owned()),
                (
                    main,
                    format!(
                        r#"<html xmlns="http://www.w3.org/1999/xhtml"><body>{markup}</body></html>"#
                    ),
                ),
                ("book/index.opf", BOOK_INDEX.to_owned()),
            ],
        }
    }

    pub fn file(self, markup: &str) -> Vec<u8> {
        pack(&self.parts(markup))
    }

    /// What stands in a file where [`file`](Self::file) put the markup.
    pub fn markup(self, file: &[u8]) -> String {
        let part = part(file, self.main_part());
        let content = &part
            [part.find('>').expect("it has a root") + 1..part.rfind('<').expect("it has a root")];
        content
            .trim_start_matches("<body>")
            .trim_end_matches("</body>")
            .to_owned()
    }
}

/// The parts are stored, so that a test can damage them.
pub fn pack(parts: &[(&str, String)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        archive
            .start_file(*name, options)
            .expect("names are unique");
        archive
            .write_all(text.as_bytes())
            .expect("memory is writable");
    }
    archive.finish().expect("memory is writable").into_inner()
}

pub fn part(file: &[u8], name: &str) -> String {
    let (mut archive, mut text) = (
        ZipArchive::new(Cursor::new(file)).expect("it is an archive"),
        String::new(),
    );
    archive
        .by_name(name)
        .expect("it has the part")
        .read_to_string(&mut text)
        .expect("the part is text");
    text
}
