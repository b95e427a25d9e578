//! Tags such as `<b>` among words, and the escapes that keep words from becoming tags.
//!
//! Whole pages and XML files have parsers. This is for messages, subtitles and prose, where a `<` may be just a sign.
//! Those differ in what a name may be made of, so each caller says that.

/// How a tag starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagName<'a> {
    /// It is never empty.
    pub name: &'a str,
    /// Whether a `/` comes before it.
    pub is_end: bool,
    /// The text after the name.
    pub rest: &'a str,
}

impl<'a> TagName<'a> {
    /// Reads the text that follows a `<`, or whatever else opens a tag.
    pub fn read(inside: &'a str, is_in_name: fn(char) -> bool) -> Option<Self> {
        let body = inside.trim_start_matches('/');
        let rest = body.trim_start_matches(is_in_name);
        let name = &body[..body.len() - rest.len()];
        let is_end = inside.starts_with('/');
        (!name.is_empty()).then_some(Self { name, is_end, rest })
    }
}

/// A whole tag, from its `<` to the first `>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    pub name: &'a str,
    pub is_end: bool,
    /// What follows the name, without the `/` of `<br />`.
    pub attributes: &'a str,
    /// In bytes.
    pub len: usize,
}

impl<'a> Tag<'a> {
    /// The tag that starts `text`. All of that may be searched, so give only as much as a tag can span.
    pub fn read(text: &'a str, is_in_name: fn(char) -> bool) -> Option<Self> {
        let (inside, _) = text.strip_prefix('<')?.split_once('>')?;
        let TagName { name, is_end, rest } = TagName::read(inside, is_in_name)?;
        Some(Self {
            name,
            is_end,
            attributes: rest.trim_end_matches(['/', ' ']),
            len: inside.len() + "<>".len(),
        })
    }
}

/// What to write for a character between the tags of HTML or XML, if not itself.
pub fn escape_in_text(character: char) -> Option<&'static str> {
    match character {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        _ => None,
    }
}

/// The same for an attribute's value, whichever quotes it has.
pub fn escape_in_attribute(character: char) -> Option<&'static str> {
    match character {
        '"' => Some("&quot;"),
        '\'' => Some("&#39;"),
        _ => escape_in_text(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_has_a_name_and_an_end() {
        let read = |text| {
            let tag = Tag::read(text, char::is_alphabetic)?;
            Some((tag.name, tag.is_end, tag.attributes, tag.len))
        };
        assert_eq!(read("<a b='c'>d>"), Some(("a", false, " b='c'", 9)));
        assert_eq!(read("</é>"), Some(("é", true, "", 5)));
        assert_eq!(read("<br />"), Some(("br", false, "", 6)));
        for text in ["", "a>", "<a", "< a>", "<>", "</>"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
