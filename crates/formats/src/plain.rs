//! Plain text: one segment, and nothing to escape.

use neroli_text::Segment;

use crate::splice::{Content, Slot, Syntax};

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

pub(crate) fn slots(source: &str) -> Vec<Slot<'static>> {
    vec![Slot { source: 0..source.len(), content: Content::Segment(0, &Plain) }]
}
