//! What two lines show by themselves of whether the second goes on from the first.

use kurbo::Rect;

use super::Line;
use super::words::{is_bullet, is_marker, words};
use crate::glyph::{Glyph, text_of};

/// Text of this width, in units of its letters' size, was wrapped by a program, and not broken by a person.
pub const WIDE: f64 = 15.0;

pub(super) struct Joint<'a> {
    pub last: &'a Line,
    pub line: &'a Line,
    /// The first line of a paragraph may be indented, or hang.
    pub is_second_line: bool,
}

impl Joint<'_> {
    fn agree_in(&self, measure: fn(Rect) -> f64) -> bool {
        (measure(self.last.rect) - measure(self.line.rect)).abs() < 0.4 * self.line.size
    }

    pub fn is_flush(&self) -> bool {
        self.agree_in(|own| own.x0)
    }

    fn is_centred(&self) -> bool {
        self.agree_in(|own| own.center().x)
    }

    pub fn is_lower_case(&self) -> bool {
        starts_in_lower_case(self.line) && marker_len(self.line).is_none()
    }

    pub fn is_mid_sentence(&self) -> bool {
        text_of(&self.last.glyphs).ends_with(['-', '\u{AD}', ','])
            || (self.is_lower_case() && !ends_sentence(self.last))
    }

    pub fn is_aligned(&self) -> bool {
        let (left, size) = (self.line.rect.x0, self.line.size);
        // A wide line that is only flush on the right starts an indented paragraph.
        let is_right = self.agree_in(|own| own.x1)
            && (self.is_mid_sentence() || self.line.rect.width() < WIDE * size);
        let is_indented = (text_start(self.last) - left).abs() < 0.4 * size
            || (self.last.rect.x0 - left).abs() < 4.0 * size;
        self.is_flush() || self.is_centred() || is_right || (self.is_second_line && is_indented)
    }

    pub fn is_close(&self, step: f64) -> bool {
        let distance = (self.last.baseline - self.line.baseline) / self.line.size;
        if self.is_mid_sentence() {
            step < 1.5
        } else {
            step < 1.15 && distance < 1.7
        }
    }

    /// Whether the second line's first word would not have fitted into the first line of this `column`.
    pub fn fills(&self, column: Rect) -> bool {
        let (last, line) = (self.last, self.line);
        let first_word = words(&line.glyphs)
            .next()
            .map_or(0.0, |own| line.glyphs[own.end - 1].right() - line.rect.x0);
        let starts_on_left = self.is_flush() || (self.is_second_line && !self.is_centred());
        let taken = if starts_on_left {
            last.rect.x1 - column.x0
        } else {
            last.rect.width()
        };
        taken + first_word + 0.6 * line.size > column.width()
    }

    pub fn follows_heading(&self) -> bool {
        let (last, next) = (&self.last.glyphs, &self.line.glyphs);
        let is_bold = |own: &Glyph| own.look.style.is_bold;
        last.iter().all(is_bold) != next.iter().all(is_bold)
            && is_bold(&last[last.len() - 1]) != is_bold(&next[0])
    }

    pub fn starts_label(&self) -> bool {
        is_labelled(self.line) && (is_labelled(self.last) || !self.is_flush())
    }
}

pub(super) fn marker_len(line: &Line) -> Option<usize> {
    let first = words(&line.glyphs).next()?;
    if line.glyphs.len() > 1 && is_bullet(&line.glyphs[..1]) && !line.glyphs[0].text.is_empty() {
        return Some(1);
    }
    let next = line.glyphs.get(first.end)?;
    let gap = (next.x - line.glyphs[first.end - 1].right()) / line.size;
    let text = text_of(&line.glyphs[first.clone()]);
    // "2.5 times" and "J. Smith" start no item.
    let is_doubtful = text.ends_with(char::is_numeric)
        || (text.starts_with(char::is_uppercase) && text.ends_with('.'));
    (is_marker(&line.glyphs[first.clone()]) && (!is_doubtful || gap > 0.5)).then_some(first.end)
}

/// Where its text starts, after any marker.
fn text_start(line: &Line) -> f64 {
    marker_len(line).map_or(line.rect.x0, |len| line.glyphs[len].x)
}

pub(super) fn starts_in_lower_case(line: &Line) -> bool {
    let first = words(&line.glyphs)
        .next()
        .map(|own| text_of(&line.glyphs[own]))
        .unwrap_or_default();
    first.starts_with(char::is_lowercase) && !first.contains('@') && !first.contains("://")
}

pub(super) fn ends_sentence(line: &Line) -> bool {
    text_of(&line.glyphs)
        .trim_end_matches(['”', '’', '"', ')'])
        .ends_with(['.', '!', '?', ':', '。'])
}

/// As in "Due date: 1 May".
fn is_labelled(line: &Line) -> bool {
    text_of(&line.glyphs)
        .split_whitespace()
        .take(3)
        .any(|own| own.ends_with(':'))
        && !starts_in_lower_case(line)
}
