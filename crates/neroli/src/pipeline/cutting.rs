//! Cuts a long sentence into parts that are translated one by one.

use std::ops::Range;

use neroli_text::{Break, halve, wrap};

/// Models learn from few sentences of more tokens than this, and often lose their ends.
const LONGEST_WHOLE: usize = 90;

/// When a sentence is translated in parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cutting {
    /// Only if it passes the model's limit.
    AtLimit,
    /// Also if it is long, and has a clause to end a part with.
    IfLong,
    Always,
}

impl Cutting {
    pub fn of_first_try(raw: bool) -> Self {
        if raw { Self::AtLimit } else { Self::IfLong }
    }

    /// The parts, as ranges of the tokens that have these `boundaries` in `text`. None has more than `limit`.
    pub fn parts(self, text: &str, boundaries: &[usize], limit: usize) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        for part in wrap(text, boundaries, limit) {
            let cut = match self {
                Self::IfLong if part.len() > LONGEST_WHOLE => {
                    halve(text, boundaries, part.clone(), Break::Comma)
                }
                Self::Always => halve(text, boundaries, part.clone(), Break::Word),
                Self::AtLimit | Self::IfLong => None,
            };
            match cut {
                Some(cut) => parts.extend([part.start..cut, cut..part.end]),
                None => parts.push(part),
            }
        }
        parts
    }
}
