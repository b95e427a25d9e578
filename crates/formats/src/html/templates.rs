//! The tags of a template, which are found before the page's own, since a server reads them first.

use std::borrow::Cow;
use std::ops::Range;

use neroli_text::placeholders::{TemplateRole, TemplateTag};

/// The longest tag in braces, in bytes. A server's code may have any length.
const LONGEST_IN_BRACES: usize = 1024;

/// A page whose template tags are blanked out, so that their quotes and angle brackets are not read as HTML.
pub(super) struct Page<'a> {
    /// It has the offsets of the source.
    pub text: Cow<'a, str>,
    tags: Vec<(Range<usize>, TemplateRole)>,
    /// Whether it is known to be well-formed XML.
    pub is_xml: bool,
}

impl<'a> Page<'a> {
    pub fn new(source: &'a str) -> Self {
        Self::without(source, find(source), false)
    }

    /// XML is no template, but HTML would misread its CDATA sections in the same way. They are left as they are.
    pub fn of_xml(source: &'a str) -> Self {
        let (mut sections, mut end) = (Vec::new(), 0);
        while let Some(start) = source[end..].find("<![CDATA[").map(|at| end + at)
            && let Some(len) = source[start..].find("]]>")
        {
            end = start + len + "]]>".len();
            sections.push((start..end, TemplateRole::Value));
        }
        Self::without(source, sections, true)
    }

    fn without(source: &'a str, tags: Vec<(Range<usize>, TemplateRole)>, is_xml: bool) -> Self {
        let mut text = Cow::Borrowed(source);
        for (range, _) in &tags {
            text.to_mut()
                .replace_range(range.clone(), &"_".repeat(range.len()));
        }
        Self { text, tags, is_xml }
    }

    /// The tags that start in `range`.
    pub fn tags_in(&self, range: &Range<usize>) -> &[(Range<usize>, TemplateRole)] {
        let rest = &self.tags[self
            .tags
            .partition_point(|(tag, _)| tag.start < range.start)..];
        &rest[..rest.partition_point(|(tag, _)| tag.start < range.end)]
    }
}

fn find(source: &str) -> Vec<(Range<usize>, TemplateRole)> {
    // No search starts after the last closer, where it would read to the end in vain.
    let (erb_end, php_end) = (
        source.rfind("%>").unwrap_or(0),
        source.rfind("?>").unwrap_or(0),
    );
    let (mut tags, mut end) = (Vec::new(), 0);
    for (at, _) in source.match_indices(['{', '<']) {
        let rest = &source[at..];
        let tag = match rest.as_bytes() {
            _ if at < end => None,
            [b'<', b'%', ..] if at < erb_end => TemplateTag::read(rest),
            [b'<', b'?', ..] if at < php_end => TemplateTag::read(rest),
            // Braces around an end tag are more likely a page's words about braces, or a script's.
            [b'{', ..] => TemplateTag::read(&rest[..rest.floor_char_boundary(LONGEST_IN_BRACES)])
                .filter(|tag| tag.role == TemplateRole::Comment || !rest[..tag.len].contains("</")),
            _ => None,
        };
        if let Some(tag) = tag {
            end = at + tag.len;
            tags.push((at..end, tag.role));
        }
    }
    tags
}
