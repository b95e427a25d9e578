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
    /// CommonMark with GitHub's extensions. Code, link targets, labels and front matter are left alone.
    Markdown,
    /// SubRip subtitles. A sentence that spans several cues is translated whole, and shared out among them.
    Srt,
    /// WebVTT subtitles, which are treated as [`Srt`](Self::Srt) is.
    Vtt,
    /// A gettext catalogue or template. Empty translations are filled, and marked fuzzy.
    Po,
}

const NAMES: [(&str, Format); 6] = [
    ("text", Format::Text),
    ("html", Format::Html),
    ("markdown", Format::Markdown),
    ("srt", Format::Srt),
    ("vtt", Format::Vtt),
    ("po", Format::Po),
];

impl Format {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(_, format)| format)
    }

    /// The extensions of its files, without their dots.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Text => &["txt", "text"],
            Self::Html => &["html", "htm"],
            Self::Markdown => &["md", "markdown"],
            Self::Srt => &["srt"],
            Self::Vtt => &["vtt"],
            Self::Po => &["po", "pot"],
        }
    }

    /// The format of files with this extension, which is given without its dot and in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::all().find(|format| format.extensions().iter().any(|own| own.eq_ignore_ascii_case(extension)))
    }
}

impl std::str::FromStr for Format {
    type Err = neroli_text::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        neroli_text::choose("format", name, &NAMES)
    }
}
