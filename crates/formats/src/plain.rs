//! Plain text: one segment, and nothing to escape.

use neroli_text::Segment;

use crate::slots::Syntax;

pub(crate) struct Plain;

impl Syntax for Plain {
    fn escape(&self, _: char) -> Option<&'static str> {
        None
    }
}

pub(crate) fn parse(source: &str) -> Vec<Segment> {
    let mut segment = Segment::default();
    segment.push_text(source, 0);
    vec![segment]
}
