//! The stretches of text that no sentence crosses: lines, or wrapped paragraphs.

use std::ops::Range;

use super::SplitMode;
use crate::punctuation::{is_line_end, is_space};

const PARAGRAPH_SEPARATOR: &str = "\u{2029}";

pub(super) fn blocks(text: &str, mode: SplitMode) -> impl Iterator<Item = Range<usize>> {
    let (mut block_start, mut line_start) = (0, 0);
    // The end of the text ends a block, as a paragraph separator does.
    let line_ends = text
        .match_indices(is_line_end)
        .chain([(text.len(), PARAGRAPH_SEPARATOR)]);
    line_ends.filter_map(move |(offset, line_end)| {
        let is_blank = text[line_start..offset].chars().all(is_space);
        let completes_crlf = line_end == "\n" && text[..offset].ends_with('\r');
        line_start = offset + line_end.len();
        let ends_block = mode != SplitMode::Wrapped
            || line_end == PARAGRAPH_SEPARATOR
            || (is_blank && !completes_crlf);
        ends_block.then(|| std::mem::replace(&mut block_start, line_start)..offset)
    })
}
