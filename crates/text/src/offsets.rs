//! How offsets into one text correspond to offsets into another that was made from it.

use std::ops::Range;

/// Pairs of ranges that rise on both sides. On the `from` side they tile the text; on the other they may leave holes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OffsetMap {
    spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Span {
    from_end: usize,
    to: Range<usize>,
    /// Whether offsets inside correspond one to one. If not, the span is indivisible.
    linear: bool,
}

impl OffsetMap {
    /// The length of the text that offsets are mapped from.
    pub fn end_of_text(&self) -> usize {
        self.spans.last().map_or(0, |span| span.from_end)
    }

    /// The next `to.len()` bytes correspond one to one with `to`.
    pub fn push_linear(&mut self, to: Range<usize>) {
        let from_end = self.end_of_text() + to.len();
        match self.spans.last_mut() {
            _ if to.is_empty() => {}
            Some(last) if last.linear && last.to.end == to.start => (last.from_end, last.to.end) = (from_end, to.end),
            _ => self.spans.push(Span { from_end, to, linear: true }),
        }
    }

    /// The next `len` bytes correspond with `to` as a whole.
    pub fn push_whole(&mut self, len: usize, to: Range<usize>) {
        if len > 0 {
            self.spans.push(Span { from_end: self.end_of_text() + len, to, linear: false });
        }
    }

    /// Moves all that is mapped to by `distance`.
    pub(crate) fn shift(&mut self, distance: usize) {
        self.spans.iter_mut().for_each(|span| span.to = span.to.start + distance..span.to.end + distance);
    }

    /// Where what starts at `offset` starts: after any hole.
    pub fn start(&self, offset: usize) -> usize {
        match self.spans.get(self.spans.partition_point(|span| span.from_end <= offset)) {
            Some(span) if span.linear => span.to.end - (span.from_end - offset),
            Some(span) => span.to.start,
            None => self.spans.last().map_or(0, |span| span.to.end),
        }
    }

    /// Where what ends at `offset` ends: before any hole.
    pub fn end(&self, offset: usize) -> usize {
        match self.spans.get(self.spans.partition_point(|span| span.from_end < offset)) {
            Some(span) if offset > 0 => span.to.end - if span.linear { span.from_end - offset } else { 0 },
            _ => self.start(offset),
        }
    }

    /// The smallest range that holds all of `range`.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        let start = self.start(range.start);
        start..if range.is_empty() { start } else { self.end(range.end) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_are_left_out_and_whole_spans_are_not_divided() {
        // "aé b" from "<p>a&eacute;<i> b".
        let mut map = OffsetMap::default();
        map.push_linear(3..4);
        map.push_whole(2, 4..12);
        map.push_linear(15..17);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|offset| map.start(offset)), [3, 4, 4, 15, 16, 17]);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|offset| map.end(offset)), [3, 4, 12, 12, 16, 17]);
    }
}
