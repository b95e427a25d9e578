//! The kinds of document.

/// The syntax of a text to translate. Its translation has the same syntax.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Plain text: no character is markup.
    #[default]
    Text,
    /// An HTML document or fragment: whatever a browser accepts. Inline elements follow their words, and code,
    /// scripts and elements with `translate="no"` are left alone.
    Html,
    /// CommonMark, and the dialects of GitHub and of site generators. Code, link targets and labels are left alone.
    Markdown,
    /// SubRip subtitles. A sentence that spans several cues is translated whole, and shared out among them.
    Srt,
    /// WebVTT subtitles, which are treated as [`Srt`](Self::Srt) is.
    Vtt,
    /// A gettext catalogue or template. Empty translations are filled, and marked fuzzy.
    Po,
    /// A table with commas, semicolons, tabs or bars between its cells. Only cells with prose change.
    Csv,
    /// The same, with tabs.
    Tsv,
    /// A program's messages in JSON: i18next's, flat or nested, Chrome's `messages.json` and Flutter's ARB. In this and
    /// the next five formats only values change, and the language that the file names.
    Json,
    /// Messages in YAML, as Rails has them.
    Yaml,
    /// Android's `strings.xml`.
    Android,
    /// Java's `.properties`.
    Properties,
    /// Apple's `.strings`.
    Strings,
    /// XLIFF 1.2 or 2. Each source that needs a target gets one.
    Xliff,
    /// A Word document. This and the formats after it are [packages](Self::is_package).
    Docx,
    /// A PowerPoint presentation.
    Pptx,
    /// An Excel workbook.
    Xlsx,
    /// An OpenDocument text.
    Odt,
    /// An OpenDocument presentation.
    Odp,
    /// An OpenDocument spreadsheet.
    Ods,
    /// An EPUB book.
    Epub,
}

struct Row {
    format: Format,
    name: &'static str,
    extensions: &'static [&'static str],
    /// What else people call it, apart from its extensions.
    aliases: &'static [&'static str],
    description: &'static str,
}

/// The one place that names the formats, in the order of the variants.
#[rustfmt::skip]
const TABLE: &[Row] = &[
    Row { format: Format::Text, name: "text", extensions: &["txt", "text"], aliases: &[], description: "Plain text" },
    Row { format: Format::Html, name: "html", extensions: &["html", "htm"], aliases: &[], description: "HTML" },
    Row { format: Format::Markdown, name: "markdown", extensions: &["md", "markdown", "mdx"], aliases: &[], description: "Markdown" },
    Row { format: Format::Srt, name: "srt", extensions: &["srt"], aliases: &[], description: "SubRip subtitles" },
    Row { format: Format::Vtt, name: "vtt", extensions: &["vtt"], aliases: &["webvtt"], description: "WebVTT subtitles" },
    Row { format: Format::Po, name: "po", extensions: &["po", "pot"], aliases: &[], description: "A gettext catalogue" },
    Row { format: Format::Csv, name: "csv", extensions: &["csv"], aliases: &[], description: "A table with separators" },
    Row { format: Format::Tsv, name: "tsv", extensions: &["tsv"], aliases: &[], description: "A table with tabs" },
    Row { format: Format::Json, name: "json", extensions: &["json", "arb"], aliases: &[], description: "Messages in JSON" },
    Row { format: Format::Yaml, name: "yaml", extensions: &["yml", "yaml"], aliases: &[], description: "Messages in YAML" },
    Row { format: Format::Android, name: "android", extensions: &["xml"], aliases: &[], description: "Android's strings" },
    Row { format: Format::Properties, name: "properties", extensions: &["properties"], aliases: &[], description: "Java's messages" },
    Row { format: Format::Strings, name: "strings", extensions: &["strings"], aliases: &[], description: "Apple's messages" },
    Row { format: Format::Xliff, name: "xliff", extensions: &["xlf", "xliff"], aliases: &[], description: "XLIFF 1.2 or 2" },
    Row { format: Format::Docx, name: "docx", extensions: &["docx", "docm", "dotx"], aliases: &[], description: "A Word document" },
    Row { format: Format::Pptx, name: "pptx", extensions: &["pptx", "pptm", "ppsx", "potx"], aliases: &[], description: "A PowerPoint presentation" },
    Row { format: Format::Xlsx, name: "xlsx", extensions: &["xlsx", "xlsm", "xltx"], aliases: &[], description: "An Excel workbook" },
    Row { format: Format::Odt, name: "odt", extensions: &["odt", "ott"], aliases: &[], description: "An OpenDocument text" },
    Row { format: Format::Odp, name: "odp", extensions: &["odp", "otp"], aliases: &[], description: "An OpenDocument presentation" },
    Row { format: Format::Ods, name: "ods", extensions: &["ods", "ots"], aliases: &[], description: "An OpenDocument spreadsheet" },
    Row { format: Format::Epub, name: "epub", extensions: &["epub"], aliases: &[], description: "An EPUB book" },
];

// `row` indexes by variant.
const _: () = {
    let mut index = 0;
    while index < TABLE.len() {
        assert!(TABLE[index].format as usize == index);
        index += 1;
    }
};

impl Format {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.format)
    }

    /// The name that it is parsed from, such as `markdown`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// What else a person may call it, such as `md`.
    pub fn aliases(self) -> impl Iterator<Item = &'static str> {
        let row = self.row();
        row.extensions
            .iter()
            .chain(row.aliases)
            .copied()
            .filter(|&alias| alias != row.name)
    }

    /// A few words for a list of formats.
    pub fn description(self) -> &'static str {
        self.row().description
    }

    /// Whether its files are zip archives. Those are translated as files, and never as texts.
    pub fn is_package(self) -> bool {
        self as usize >= Self::Docx as usize
    }

    /// Whether it holds a program's messages under keys. Most such files in a project are settings, and not messages.
    pub fn has_keys(self) -> bool {
        matches!(
            self,
            Self::Json
                | Self::Yaml
                | Self::Android
                | Self::Properties
                | Self::Strings
                | Self::Xliff
        )
    }

    /// Whether it is a table whose columns can be chosen.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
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

    fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

impl std::str::FromStr for Format {
    type Err = neroli_text::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let names: Vec<_> = TABLE.iter().map(|row| (row.name, row.format)).collect();
        neroli_text::choose("format", name, &names)
    }
}
