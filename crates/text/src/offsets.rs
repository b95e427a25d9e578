//! How offsets into one text correspond to offsets into another that was made from it.
//!
//! An offset counts bytes of UTF-8 in one of six texts. For `<p>Hi. See <b>a.com</b> &amp; go</p>`:
//!
//! | text | example | the way back |
//! |---|---|---|
//! | document | all of it, decoded | |
//! | segment | `Hi. See a.com & go` | `Segment::origins` leads to the document |
//! | sentence | `See a.com & go` | add its start in the segment |
//! | masked text | the sentence with a stand-in for `a.com` | the mask's map leads to the sentence |
//! | translation | `Veja a.com e vá`, its atoms restored | alignment leads to the sentence, by tokens |
//! | rendered document | `<p>Olá. Veja <b>a.com</b> e vá</p>` | |
//!
//! A `TranslatedSegment` joins the translations of a segment's sentences, and `Rendered::maps` leads from it forwards
//! to the rendered document. A response gives offsets only into the first text and the last.

use std::ops::Range;

use smallvec::SmallVec;

/// The longest text that may become segments. Offsets are kept in 32 bits, and a translation needs room to grow.
pub const MAX_TEXT_BYTES: usize = 1 << 30;

/// An offset or an index, as it is kept. See [`MAX_TEXT_BYTES`].
#[inline]
pub fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}

/// A `Range<usize>` in half the room, for things of which a document may have millions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompactRange {
    start: u32,
    end: u32,
}

impl From<Range<usize>> for CompactRange {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self {
            start: narrow(range.start),
            end: narrow(range.end),
        }
    }
}

impl CompactRange {
    #[inline]
    pub fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub fn end(self) -> usize {
        self.end as usize
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// Pairs of ranges that rise on both sides. On the `from` side they tile the text; on the other they may leave holes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OffsetMap {
    spans: SmallVec<[Span; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    from_end: u32,
    to: CompactRange,
    /// Whether offsets inside correspond one to one. If not, the span is indivisible.
    linear: bool,
}

impl Span {
    fn end_in_text(&self) -> usize {
        self.from_end as usize
    }

    /// Where `offset` lies, in a linear span.
    fn follow(&self, offset: usize) -> usize {
        self.to.end().saturating_sub(self.end_in_text() - offset)
    }
}

impl OffsetMap {
    /// The length of the text that offsets are mapped from.
    pub fn end_of_text(&self) -> usize {
        self.spans.last().map_or(0, Span::end_in_text)
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.spans.len() <= 1 && self.spans.iter().all(|span| span.linear)
    }

    /// The next `to.len()` bytes correspond one to one with `to`.
    pub fn push_linear(&mut self, to: Range<usize>) {
        let from_end = narrow(self.end_of_text() + to.len());
        match self.spans.last_mut() {
            _ if to.is_empty() => {}
            Some(last) if last.linear && last.to.end() == to.start => {
                (last.from_end, last.to.end) = (from_end, narrow(to.end))
            }
            _ => self.spans.push(Span {
                from_end,
                to: to.into(),
                linear: true,
            }),
        }
    }

    /// The next `len` bytes correspond with `to` as a whole.
    pub fn push_whole(&mut self, len: usize, to: Range<usize>) {
        if len > 0 {
            self.spans.push(Span {
                from_end: narrow(self.end_of_text() + len),
                to: to.into(),
                linear: false,
            });
        }
    }

    /// Moves all that is mapped to by `distance`.
    pub(crate) fn shift(&mut self, distance: usize) {
        for span in &mut self.spans {
            span.to = (span.to.start() + distance..span.to.end() + distance).into();
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.spans.shrink_to_fit();
    }

    /// Where what starts at `offset` starts: after any hole.
    pub fn start(&self, offset: usize) -> usize {
        match self.spans.get(
            self.spans
                .partition_point(|span| span.end_in_text() <= offset),
        ) {
            Some(span) if span.linear => span.follow(offset),
            Some(span) => span.to.start(),
            None => self.spans.last().map_or(0, |span| span.to.end()),
        }
    }

    /// Where what ends at `offset` ends: before any hole.
    pub fn end(&self, offset: usize) -> usize {
        match self.spans.get(
            self.spans
                .partition_point(|span| span.end_in_text() < offset),
        ) {
            Some(span) if offset > 0 && span.linear => span.follow(offset),
            Some(span) if offset > 0 => span.to.end(),
            _ => self.start(offset),
        }
    }

    /// The smallest range that holds all of `range`.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        let start = self.start(range.start);
        start..if range.is_empty() {
            start
        } else {
            self.end(range.end)
        }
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
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|offset| map.start(offset)),
            [3, 4, 4, 15, 16, 17]
        );
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|offset| map.end(offset)),
            [3, 4, 12, 12, 16, 17]
        );
    }
}
