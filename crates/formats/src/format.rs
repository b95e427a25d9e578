//! The table of formats. Adding a format is a module with its reader, and a row here.

use crate::error::DocumentError;
use crate::reader::FormatReader;

/// What a format's files hold, which decides how they are opened and how an update merges them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatKind {
    /// Running text, with or without markup.
    Prose,
    /// Sources with their translations beside them, as gettext keeps them.
    Gettext,
    /// Cells in rows and columns.
    Table,
    /// A program's messages, each under a key.
    Keyed,
    /// No text: a zip archive of XML, which `neroli-packages` reads, or a PDF.
    Package,
}

struct Row {
    name: &'static str,
    description: &'static str,
    extensions: &'static [&'static str],
    /// What else people call it, apart from its extensions.
    aliases: &'static [&'static str],
    kind: FormatKind,
    /// There is none if its files are not text, or if this build leaves it out.
    reader: Option<&'static dyn FormatReader>,
}

/// A row's reader, in a build that has this feature.
macro_rules! with_feature {
    ($feature:literal, $reader:expr) => {{
        #[cfg(feature = $feature)]
        let reader: Option<&'static dyn FormatReader> = Some(&$reader);
        #[cfg(not(feature = $feature))]
        let reader: Option<&'static dyn FormatReader> = None;
        reader
    }};
}

/// Makes a variant of `Format` for each row, so that neither can be without the other.
macro_rules! formats {
    ($($(#[$attribute:meta])* $variant:ident => $row:expr,)*) => {
        /// The syntax of a text to translate. Its translation has the same syntax.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$attribute])* $variant,)*
        }

        impl Format {
            /// Every format.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            fn row(self) -> Row {
                match self {
                    $(Self::$variant => $row,)*
                }
            }
        }
    };
}

formats! {
    /// Plain text: no character is markup.
    #[default]
    Text => Row {
        name: "text",
        description: "Plain text",
        extensions: &["txt", "text"],
        aliases: &[],
        kind: FormatKind::Prose,
        reader: with_feature!("documents", crate::message::TextWithMessages)
            .or(Some(&crate::plain::PlainText)),
    },
    /// An HTML document or fragment: whatever a browser accepts. Inline elements follow their words, and code,
    /// scripts and elements with `translate="no"` are left alone.
    Html => Row {
        name: "html",
        description: "HTML",
        extensions: &["html", "htm"],
        aliases: &[],
        kind: FormatKind::Prose,
        reader: Some(&crate::html::Html),
    },
    /// XML of any vocabulary, or a fragment of it. Tags beside text follow their words, and other tags divide
    /// sentences. It must be asked for by name, as most `.xml` files hold data that translation would damage.
    Xml => Row {
        name: "xml",
        description: "XML of any vocabulary",
        extensions: &[],
        aliases: &[],
        kind: FormatKind::Prose,
        reader: with_feature!("files", crate::tagged::Xml),
    },
    /// CommonMark, and the dialects of GitHub and of site generators. Code, link targets and labels are left alone.
    Markdown => Row {
        name: "markdown",
        description: "Markdown",
        extensions: &["md", "markdown", "mdx"],
        aliases: &[],
        kind: FormatKind::Prose,
        reader: with_feature!("documents", crate::markdown::Markdown),
    },
    /// SubRip subtitles. A sentence that spans several cues is translated whole, and shared out among them.
    Srt => Row {
        name: "srt",
        description: "SubRip subtitles",
        extensions: &["srt"],
        aliases: &[],
        kind: FormatKind::Prose,
        reader: with_feature!("documents", crate::subtitles::Dialect::Srt),
    },
    /// WebVTT subtitles, which are treated as [`Srt`](Self::Srt) is.
    Vtt => Row {
        name: "vtt",
        description: "WebVTT subtitles",
        extensions: &["vtt"],
        aliases: &["webvtt"],
        kind: FormatKind::Prose,
        reader: with_feature!("documents", crate::subtitles::Dialect::WebVtt),
    },
    /// A gettext catalogue or template. Empty translations are filled, and marked fuzzy.
    Po => Row {
        name: "po",
        description: "A gettext catalogue",
        extensions: &["po", "pot"],
        aliases: &[],
        kind: FormatKind::Gettext,
        reader: with_feature!("documents", crate::po::Gettext),
    },
    /// A table with commas, semicolons, tabs or bars between its cells. Only cells with prose change.
    Csv => Row {
        name: "csv",
        description: "A table with separators",
        extensions: &["csv"],
        aliases: &[],
        kind: FormatKind::Table,
        reader: with_feature!("documents", crate::csv::CSV),
    },
    /// The same, with tabs.
    Tsv => Row {
        name: "tsv",
        description: "A table with tabs",
        extensions: &["tsv"],
        aliases: &[],
        kind: FormatKind::Table,
        reader: with_feature!("documents", crate::csv::TSV),
    },
    /// A program's messages in JSON: i18next's, flat or nested, Chrome's `messages.json` and Flutter's ARB. As in
    /// every format [with keys](Self::has_keys), only values change, and the language that the file names.
    Json => Row {
        name: "json",
        description: "Messages in JSON",
        extensions: &["json", "arb"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("documents", crate::catalogues::JSON),
    },
    /// Messages in YAML, as Rails has them.
    Yaml => Row {
        name: "yaml",
        description: "Messages in YAML",
        extensions: &["yml", "yaml"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("documents", crate::catalogues::YAML),
    },
    /// Android's `strings.xml`.
    Android => Row {
        name: "android",
        description: "Android's strings",
        extensions: &["xml"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("files", crate::xml_catalogues::ANDROID),
    },
    /// Java's `.properties`.
    Properties => Row {
        name: "properties",
        description: "Java's messages",
        extensions: &["properties"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("documents", crate::catalogues::PROPERTIES),
    },
    /// Apple's `.strings`.
    Strings => Row {
        name: "strings",
        description: "Apple's messages",
        extensions: &["strings"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("documents", crate::catalogues::APPLE),
    },
    /// XLIFF 1.2 or 2. Each source that needs a target gets one.
    Xliff => Row {
        name: "xliff",
        description: "XLIFF 1.2 or 2",
        extensions: &["xlf", "xliff", "sdlxliff", "mqxliff"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("files", crate::xml_catalogues::XLIFF),
    },
    /// Xcode's String Catalog, which holds all languages. It gains the target's entries, marked for review.
    Xcstrings => Row {
        name: "xcstrings",
        description: "Apple's String Catalog",
        extensions: &["xcstrings"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("documents", crate::catalogues::StringCatalog),
    },
    /// The resources of .NET.
    Resx => Row {
        name: "resx",
        description: "The resources of .NET",
        extensions: &["resx", "resw"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("files", crate::xml_catalogues::RESX),
    },
    /// Qt Linguist's `.ts`. Empty translations are filled, and stay marked as unfinished.
    Qt => Row {
        name: "qt",
        description: "Qt's messages",
        extensions: &["ts"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("files", crate::xml_catalogues::QT),
    },
    /// Mozilla's Fluent.
    Fluent => Row {
        name: "fluent",
        description: "Messages in Fluent",
        extensions: &["ftl"],
        aliases: &[],
        kind: FormatKind::Keyed,
        reader: with_feature!("documents", crate::catalogues::FLUENT),
    },
    /// A Word document.
    Docx => Row {
        name: "docx",
        description: "A Word document",
        extensions: &["docx", "docm", "dotx"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// A PowerPoint presentation.
    Pptx => Row {
        name: "pptx",
        description: "A PowerPoint presentation",
        extensions: &["pptx", "pptm", "ppsx", "potx"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// An Excel workbook.
    Xlsx => Row {
        name: "xlsx",
        description: "An Excel workbook",
        extensions: &["xlsx", "xlsm", "xltx"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// An OpenDocument text.
    Odt => Row {
        name: "odt",
        description: "An OpenDocument text",
        extensions: &["odt", "ott"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// An OpenDocument presentation.
    Odp => Row {
        name: "odp",
        description: "An OpenDocument presentation",
        extensions: &["odp", "otp"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// An OpenDocument spreadsheet.
    Ods => Row {
        name: "ods",
        description: "An OpenDocument spreadsheet",
        extensions: &["ods", "ots"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// An EPUB book.
    Epub => Row {
        name: "epub",
        description: "An EPUB book",
        extensions: &["epub"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
    /// A PDF, whose pages keep their layout.
    Pdf => Row {
        name: "pdf",
        description: "A PDF",
        extensions: &["pdf"],
        aliases: &[],
        kind: FormatKind::Package,
        reader: None,
    },
}

impl Format {
    /// The name that it is parsed from, such as `markdown`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// What else a person may call it, such as `md`. No format's name is among them.
    pub fn aliases(self) -> impl Iterator<Item = &'static str> {
        let row = self.row();
        row.extensions
            .iter()
            .chain(row.aliases)
            .copied()
            .filter(|&alias| Self::all().all(|format| format.name() != alias))
    }

    /// A few words for a list of formats.
    pub fn description(self) -> &'static str {
        self.row().description
    }

    /// What its files hold.
    pub fn kind(self) -> FormatKind {
        self.row().kind
    }

    /// Whether its files are zip archives or PDFs. Those are translated as files, and never as texts.
    pub fn is_package(self) -> bool {
        self.kind() == FormatKind::Package
    }

    /// Whether it holds a program's messages under keys. Most such files in a project are settings, and not messages.
    pub fn has_keys(self) -> bool {
        self.kind() == FormatKind::Keyed
    }

    /// Whether it is a table or a workbook, whose columns can be chosen.
    pub fn has_columns(self) -> bool {
        self.kind() == FormatKind::Table || matches!(self, Self::Xlsx | Self::Ods)
    }

    /// Whether its files hold sources beside their translations, and a translation only adds what is missing.
    pub fn only_gains(self) -> bool {
        matches!(self, Self::Xcstrings | Self::Qt)
    }

    /// The extensions of its files, without their dots.
    pub fn extensions(self) -> &'static [&'static str] {
        self.row().extensions
    }

    /// The format of files with this extension, which is given without its dot and in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::all().find(|format| {
            format
                .extensions()
                .iter()
                .any(|own| own.eq_ignore_ascii_case(extension))
        })
    }

    /// The format that the extension of a file's name stands for.
    pub fn from_path(path: impl AsRef<std::path::Path>) -> Option<Self> {
        Self::from_extension(path.as_ref().extension()?.to_str()?)
    }

    /// Counts what may start a segment, a mark, an atom or an escape in `text`: tags, entities, lines and signs. It
    /// allocates nothing. Memory grows with this number as well as with the size, so a server can refuse by it early.
    pub fn count_parts(self, text: &str) -> usize {
        self.row()
            .reader
            .map_or(0, |reader| reader.count_parts(text))
    }

    pub(crate) fn reader(self) -> Result<&'static dyn FormatReader, DocumentError> {
        let row = self.row();
        row.reader.ok_or_else(|| {
            let why = if row.kind == FormatKind::Package {
                " is a format of files and not of text; translate it as a file"
            } else {
                " is left out of this build; give the text as plain text or HTML"
            };
            DocumentError {
                line: 1,
                cause: [row.name, why].concat(),
            }
        })
    }
}

impl std::str::FromStr for Format {
    type Err = neroli_text::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let names: Vec<_> = Self::all().map(|format| (format.name(), format)).collect();
        neroli_text::choose("format", name, &names)
    }
}
