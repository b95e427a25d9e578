//! The vocabularies that are read. Files may bind them to any prefix.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Word,
    Presentation,
    Sheet,
    /// The text and shapes that all of Office's programs share.
    Drawing,
    Chart,
    Equation,
    OpenOffice,
    OpenText,
    OpenTable,
    OpenStyle,
    OpenSvg,
    DublinCore,
    Other,
}

impl Namespace {
    pub(super) fn of(name: &str) -> Self {
        if let Some(rest) = name.strip_prefix("urn:oasis:names:tc:opendocument:xmlns:") {
            return match rest {
                "office:1.0" => Self::OpenOffice,
                "text:1.0" => Self::OpenText,
                "table:1.0" => Self::OpenTable,
                "style:1.0" => Self::OpenStyle,
                "svg-compatible:1.0" => Self::OpenSvg,
                _ => Self::Other,
            };
        }
        // Office Open XML has a transitional and a strict name for each, and Microsoft's additions have a third.
        let prefixes = [
            "http://schemas.openxmlformats.org/",
            "http://purl.oclc.org/ooxml/",
            "http://schemas.microsoft.com/office/",
        ];
        match prefixes
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))
            .unwrap_or(name)
        {
            "wordprocessingml/2006/main" | "wordprocessingml/main" => Self::Word,
            "presentationml/2006/main" | "presentationml/main" => Self::Presentation,
            "spreadsheetml/2006/main" | "spreadsheetml/main" => Self::Sheet,
            "spreadsheetml/2018/threadedcomments"
            | "spreadsheetml/2009/9/main"
            | "excel/2006/main" => Self::Sheet,
            "drawingml/2006/main" | "drawingml/main" => Self::Drawing,
            "drawingml/2006/chart"
            | "drawingml/chart"
            | "drawing/2014/chartex"
            | "drawing/2012/chart" => Self::Chart,
            "officeDocument/2006/math" | "officeDocument/math" => Self::Equation,
            "http://purl.org/dc/elements/1.1/" => Self::DublinCore,
            _ => Self::Other,
        }
    }
}
