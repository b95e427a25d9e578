//! The stretches of text that no sentence crosses: lines, or wrapped paragraphs.

use std::ops::Range;

use super::SplitMode;
use crate::punctuation::{is_line_end, is_space};

const PARAGRAPH_SEPARATOR: &str = "\u{2029}";

pub(super) fn blocks(text: &str, mode: SplitMode) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let (mut block_start, mut line_start) = (0, 0);
    for (offset, line_end) in text.match_indices(is_line_end) {
        let is_blank = text[line_start..offset].chars().all(is_space);
        let completes_crlf = line_end == "\n" && text[..offset].ends_with('\r');
        line_start = offset + line_end.len();
        if mode != SplitMode::Wrapped || line_end == PARAGRAPH_SEPARATOR || (is_blank && !completes_crlf) {
            blocks.push(block_start..offset);
            block_start = line_start;
        }
    }
    blocks.push(block_start..text.len());
    blocks
}
