//! Finds the sentences that are in the target language already. A model would garble them.

use std::ops::Range;

use neroli_text::is_line_end;
use neroli_text::languages::{Evidence, Traits};

/// Why a sentence is left as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stay {
    /// It shows the target language.
    InTarget,
    /// It shows neither language, but its paragraph is in the target's.
    WithParagraph,
}

/// Those of `sentences` that stay, in order. A paragraph ends at a line end between two of them.
pub(crate) fn find_staying(
    text: &str,
    sentences: &[Range<usize>],
    source: &Traits,
    target: &Traits,
) -> Vec<(Range<usize>, Stay)> {
    let mut staying = Vec::new();
    for paragraph in
        sentences.chunk_by(|one, next| !text[one.end..next.start].contains(is_line_end))
    {
        let each: Vec<_> = paragraph
            .iter()
            .map(|range| Evidence::new(&text[range.clone()], source, target))
            .collect();
        let mut whole = Evidence::default();
        each.iter().for_each(|&evidence| whole += evidence);
        for (range, own) in paragraph.iter().zip(each) {
            let is_sure_alone = own.is_target() && own.target > 2;
            if is_sure_alone || (whole.is_target() && own.target > own.source) {
                staying.push((range.clone(), Stay::InTarget));
            } else if whole.is_target() && own.source == 0 {
                staying.push((range.clone(), Stay::WithParagraph));
            }
        }
    }
    staying
}
