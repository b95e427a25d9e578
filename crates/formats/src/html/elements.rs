//! What each element means for parsing and for translation.

use html5gum::State;

/// The part that an element plays in the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Its tags end a segment.
    Boundary,
    /// It follows its words.
    Mark,
    /// It stands for a word, as inline code does.
    Term,
    /// A picture or a control: it stands for a word inside a sentence, but is no part of one that it begins or ends.
    Object,
    /// It has no place in the grammar of the sentence.
    Silent,
    LineBreak,
}

/// Unknown and custom elements are inline, as they are in a browser.
pub(super) fn role(name: &str) -> Role {
    match name {
        "br" => Role::LineBreak,
        "code" | "kbd" | "math" | "samp" | "tt" | "var" => Role::Term,
        "audio" | "button" | "canvas" | "embed" | "iframe" | "image" | "img" | "input"
        | "meter" | "object" | "picture" | "progress" | "select" | "svg" | "textarea" | "video" => {
            Role::Object
        }
        "area" | "base" | "datalist" | "link" | "meta" | "noembed" | "noframes" | "noscript"
        | "param" | "rp" | "rt" | "rtc" | "script" | "source" | "style" | "template" | "track"
        | "wbr" => Role::Silent,
        "body" | "caption" | "col" | "colgroup" | "frame" | "frameset" | "head" | "html"
        | "legend" | "optgroup" | "option" | "tbody" | "td" | "tfoot" | "th" | "thead"
        | "title" | "tr" => Role::Boundary,
        _ if ends_paragraph(name) => Role::Boundary,
        _ => Role::Mark,
    }
}

pub fn is_block_element(name: &str) -> bool {
    role(name) == Role::Boundary
}

/// Whether this element of SVG holds text for a reader.
pub(super) fn is_drawn_text(name: &str) -> bool {
    matches!(name, "desc" | "foreignobject" | "text" | "title")
}

#[rustfmt::skip]
pub(super) fn ends_paragraph(name: &str) -> bool {
    matches!(
        name,
        "address" | "article" | "aside" | "blockquote" | "center" | "dd" | "details" | "dialog" | "dir" | "div" | "dl"
            | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
            | "header" | "hgroup" | "hr" | "li" | "listing" | "main" | "menu" | "nav" | "ol" | "p" | "plaintext"
            | "pre" | "search" | "section" | "summary" | "table" | "ul" | "xmp"
    )
}

#[rustfmt::skip]
pub(super) fn is_void(name: &str) -> bool {
    matches!(
        name,
        "area" | "base" | "basefont" | "bgsound" | "br" | "col" | "embed" | "frame" | "hr" | "image" | "img" | "input"
            | "keygen" | "link" | "meta" | "param" | "source" | "track" | "wbr"
    )
}

/// Whether its text is something other than prose. That of a `textarea` is the user's, and will be submitted.
pub(super) fn is_verbatim(name: &str) -> bool {
    role(name) == Role::Term || matches!(name, "rp" | "rt" | "rtc" | "svg" | "textarea")
}

pub(super) fn keeps_line_ends(name: &str) -> bool {
    matches!(name, "listing" | "pre" | "textarea")
}

/// How its content is read, if that has no tags.
pub(super) fn text_state(name: &str) -> Option<State> {
    match name {
        "textarea" | "title" => Some(State::RcData),
        "iframe" | "noembed" | "noframes" | "style" | "xmp" => Some(State::RawText),
        "script" => Some(State::ScriptData),
        "plaintext" => Some(State::PlainText),
        _ => None,
    }
}

/// Open elements that a start tag ends, unless one of the shields was opened after them.
pub(super) struct ImpliedEnd {
    pub ended: &'static [&'static str],
    pub shields: &'static [&'static str],
}

pub(super) const PARAGRAPH_END: ImpliedEnd = ImpliedEnd {
    ended: &["p"],
    shields: &["button", "foreignobject", "object", "table", "template"],
};

pub(super) fn implied_ends(name: &str) -> &'static [ImpliedEnd] {
    const CELL: ImpliedEnd = ImpliedEnd {
        ended: &["caption", "colgroup", "td", "th"],
        shields: &["table"],
    };
    const ROW: ImpliedEnd = ImpliedEnd {
        ended: &["tr"],
        shields: &["table"],
    };
    const ROWS: ImpliedEnd = ImpliedEnd {
        ended: &["tbody", "tfoot", "thead"],
        shields: &["table"],
    };
    const OPTION: ImpliedEnd = ImpliedEnd {
        ended: &["option"],
        shields: &["datalist", "select"],
    };
    match name {
        "a" => &[ImpliedEnd {
            ended: &["a"],
            shields: &["object", "table", "template"],
        }],
        "body" => &[ImpliedEnd {
            ended: &["head"],
            shields: &[],
        }],
        "button" => &[ImpliedEnd {
            ended: &["button"],
            shields: &["object", "table", "template"],
        }],
        "dd" | "dt" => &[ImpliedEnd {
            ended: &["dd", "dt"],
            shields: &["dl", "table", "template"],
        }],
        "li" => &[ImpliedEnd {
            ended: &["li"],
            shields: &["menu", "ol", "table", "template", "ul"],
        }],
        "optgroup" => &[
            OPTION,
            ImpliedEnd {
                ended: &["optgroup"],
                shields: &["select"],
            },
        ],
        "option" => &[OPTION],
        "tbody" | "tfoot" | "thead" => &[CELL, ROW, ROWS],
        "td" | "th" => &[CELL],
        "tr" => &[CELL, ROW],
        _ => &[],
    }
}

/// Whether this element of SVG or MathML has HTML for content.
pub(super) fn holds_html(name: &str) -> bool {
    matches!(
        name,
        "annotation-xml" | "desc" | "foreignobject" | "mi" | "mn" | "mo" | "ms" | "mtext" | "title"
    )
}

/// Whether this start tag ends SVG or MathML that was left open.
#[rustfmt::skip]
pub(super) fn ends_foreign_content(name: &str) -> bool {
    matches!(
        name,
        "b" | "big" | "blockquote" | "body" | "br" | "center" | "code" | "dd" | "div" | "dl" | "dt" | "em" | "embed"
            | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "head" | "hr" | "i" | "img" | "li" | "listing" | "menu" | "meta"
            | "nobr" | "ol" | "p" | "pre" | "ruby" | "s" | "small" | "span" | "strike" | "strong" | "sub" | "sup"
            | "table" | "tt" | "u" | "ul" | "var"
    )
}
