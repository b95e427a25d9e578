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
}

impl Format {
    /// The format of files with this extension, which is given without its dot and in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

impl std::str::FromStr for Format {
    type Err = neroli_text::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        neroli_text::choose("format", name, &[("text", Self::Text), ("html", Self::Html)])
    }
}
