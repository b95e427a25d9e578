//! Breaks a text into lines that fit its room: with the free room first, then tighter lines, then smaller letters.

use std::ops::Range;

use kurbo::Rect;

use super::room::{Alignment, Room};
use super::words::{Text, width, without_last_space};
use crate::glyph::{ASCENT, DESCENT, bounds, shared_height};

const STEP: f64 = 0.975;
/// With so many, any text is too small to be seen.
const MOST_STEPS: i32 = 200;
/// Lines come no closer, in units of their letters' size, unless they were.
const LEAST_LEADING: f64 = 1.08;
const LEAST_LABEL_SCALE: f64 = 0.85;
/// A line whose spaces would grow by more, in units of the letters' size, is left ragged.
const MOST_STRETCH: f64 = 0.9;

#[derive(Default)]
pub struct Setting {
    pub scale: f64,
    pub lines: Vec<SetLine>,
    pub rect: Rect,
}

pub struct SetLine {
    pub words: Range<usize>,
    pub x: f64,
    pub baseline: f64,
    /// What each space gains.
    pub stretch: f64,
}

impl Setting {
    pub fn find(text: &Text, room: &Room, largest: f64) -> Self {
        let scales = || (0..MOST_STEPS).map(|step| largest * STEP.powi(step));
        let mut for_label = scales().take_while(|&own| room.is_label && own >= LEAST_LABEL_SCALE);
        let with_any_leading = |scale: f64| {
            let least = (scale * (LEAST_LEADING * room.size).max(0.88 * room.leading))
                .min(scale * room.leading);
            let mut leadings = [1.0, 0.67, 0.33, 0.0]
                .into_iter()
                .map(|own| least + own * (room.leading * scale.sqrt() - least));
            leadings.find_map(|own| Self::of(text, room, scale, own))
        };
        for_label
            .find_map(|scale| Self::of(text, room, scale, f64::INFINITY))
            .or_else(|| scales().find_map(with_any_leading))
            .unwrap_or_else(|| Self::in_one_line(text, room))
    }

    /// For room that is no room. The text must still be there.
    fn in_one_line(text: &Text, room: &Room) -> Self {
        let whole: f64 = text.words.iter().map(|own| width(own)).sum();
        let line = SetLine {
            words: 0..text.words.len(),
            x: room.rect.x0,
            baseline: room.baseline,
            stretch: 0.0,
        };
        Self {
            scale: (room.rect.width() / whole).clamp(1e-4, 0.5),
            lines: vec![line],
            rect: room.rect,
        }
    }

    fn of(text: &Text, room: &Room, scale: f64, leading: f64) -> Option<Self> {
        let (size, mut lines, mut rects, mut start) =
            (scale * room.size, Vec::<SetLine>::new(), Vec::new(), 0);
        let whole: f64 = text.words.iter().map(|own| width(own)).sum();
        // Smaller letters can start higher, but a single line stays level with its neighbours.
        let is_single = scale * whole <= room.rect.x1 - room.first_left || leading.is_infinite();
        let mut baseline = room.baseline
            + if is_single {
                0.0
            } else {
                ASCENT * (room.size - size)
            };
        while start < text.words.len() {
            let left = if lines.is_empty() {
                room.first_left
            } else {
                room.rect.x0
            };
            let mut span = Rect::new(
                left,
                baseline - DESCENT * size,
                room.rect.x1,
                baseline + ASCENT * size,
            );
            if !lines.is_empty() && span.y0 < room.rect.y0 - 0.05 * size {
                return None;
            }
            for other in room
                .intruders
                .iter()
                .filter(|own| shared_height(**own, span) > 0.0)
                .collect::<Vec<_>>()
            {
                if other.x0 - span.x0 > span.x1 - other.x1 {
                    span.x1 = span.x1.min(other.x0 - 0.5 * size);
                } else {
                    span.x0 = span.x0.max(other.x1 + 0.5 * size);
                }
            }
            let (mut end, mut used, mut with_space) = (start, 0.0, 0.0);
            for word in &text.words[start..] {
                let wanted = with_space + scale * width(without_last_space(word));
                if wanted > span.width() + 0.01 {
                    break;
                }
                (end, used, with_space) = (end + 1, wanted, with_space + scale * width(word));
            }
            if end == start {
                return None;
            }
            let spare = span.width() - used;
            let spaces = text.words[start..end - 1]
                .iter()
                .flatten()
                .filter(|own| own.is_space)
                .count() as f64;
            let is_justified = room.alignment == Alignment::Justified
                && end < text.words.len()
                && spare < MOST_STRETCH * size * spaces;
            let stretch = if is_justified { spare / spaces } else { 0.0 };
            let x = span.x0
                + match room.alignment {
                    _ if is_justified => 0.0,
                    Alignment::Centre => spare / 2.0,
                    Alignment::Right => spare,
                    _ if text.is_right_to_left && !room.is_label => spare,
                    _ => 0.0,
                };
            rects.push(Rect {
                x0: x,
                x1: x + used + stretch * spaces,
                ..span
            });
            lines.push(SetLine {
                words: start..end,
                x,
                baseline,
                stretch,
            });
            (start, baseline) = (end, baseline - leading);
            if leading.is_infinite() && start < text.words.len() {
                return None;
            }
        }
        let rect = if rects.is_empty() {
            Rect::from_origin_size((room.rect.x0, room.baseline), (0.0, 0.0))
        } else {
            bounds(rects)
        };
        Some(Self { scale, lines, rect })
    }
}
