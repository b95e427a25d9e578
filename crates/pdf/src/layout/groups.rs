//! Finds which lines of a page belong together.

use kurbo::Rect;

use super::joint::{Joint, WIDE, ends_sentence, marker_len, starts_in_lower_case};
use super::words::{is_bullet, words};
use super::{Line, usual_size};
use crate::glyph::{bounds, shared_height, shared_width, text_of};

/// The lines of a page, from the top down.
struct Sheet<'a> {
    lines: &'a [Line],
    walls: &'a [Rect],
    usual_size: f64,
}

/// The indices of the `lines` of each block. Those must be sorted from the top down.
pub(super) fn find(lines: &[Line], walls: &[Rect]) -> Vec<Vec<usize>> {
    let sheet = Sheet {
        lines,
        walls,
        usual_size: usual_size(lines.iter().flat_map(|own| &own.glyphs)),
    };
    sheet
        .stacks()
        .iter()
        .flat_map(|stack| sheet.divide(stack))
        .collect()
}

impl Sheet<'_> {
    /// The others on the level of a line.
    fn row(&self, index: usize) -> impl Iterator<Item = &Line> {
        let own = &self.lines[index];
        let is_level = move |other: &&Line| (other.baseline - own.baseline).abs() < 0.5 * own.size;
        self.lines[..index]
            .iter()
            .rev()
            .take_while(is_level)
            .chain(self.lines[index + 1..].iter().take_while(is_level))
    }

    /// Lines of one size that stand under each other, with nothing between them.
    fn stacks(&self) -> Vec<Vec<usize>> {
        let (mut stacks, mut stack_of) = (Vec::<Vec<usize>>::new(), Vec::<usize>::new());
        for (index, line) in self.lines.iter().enumerate() {
            let near = (0..index)
                .rev()
                .take_while(|&at| self.lines[at].baseline - line.baseline < 2.5 * line.size);
            let is_above = |&at: &usize| {
                let other = &self.lines[at];
                other.baseline - line.baseline > 0.75 * line.size
                    && shared_width(other.rect, line.rect) > 0.0
            };
            let above = near
                .filter(is_above)
                .find(|&at| self.lines[at].size > 0.8 * line.size);
            let own = above.filter(|&at| {
                stacks[stack_of[at]].last() == Some(&at) && self.can_stack(at, index)
            });
            stack_of.push(own.map_or(stacks.len(), |at| stack_of[at]));
            match stacks.get_mut(stack_of[index]) {
                Some(stack) => stack.push(index),
                None => stacks.push(vec![index]),
            }
        }
        stacks
    }

    fn can_stack(&self, upper: usize, lower: usize) -> bool {
        let (one, other) = (&self.lines[upper], &self.lines[lower]);
        let both = one.rect.union(other.rect);
        let is_between = |wall: &Rect| {
            wall.y0 > other.baseline + 0.4 * other.size
                && wall.y1 < one.baseline
                && shared_width(*wall, one.rect.intersect(both))
                    > 0.7 * one.rect.width().min(other.rect.width())
        };
        let is_crowded = self
            .row(upper)
            .chain(self.row(lower))
            .any(|own| shared_width(own.rect, both) > 0.5 * own.size);
        // The sizes of a scan's text layer are guesses.
        let tolerance = if one.glyphs[0].is_invisible {
            0.3
        } else {
            0.07
        };
        (one.size / other.size - 1.0).abs() < tolerance
            && !one.is_leader
            && !other.is_leader
            && !is_crowded
            && !self.walls.iter().any(is_between)
    }

    fn divide(&self, stack: &[usize]) -> Vec<Vec<usize>> {
        let step = |at: usize| self.lines[stack[at - 1]].baseline - self.lines[stack[at]].baseline;
        let mut groups = vec![vec![stack[0]]];
        for at in 1..stack.len() {
            let near = at.saturating_sub(3)..stack.len().min(at + 3);
            let column = bounds(stack[near.clone()].iter().map(|&own| self.lines[own].rect));
            let least_step = (near.start + 1..near.end)
                .map(step)
                .fold(f64::INFINITY, f64::min);
            match groups
                .last_mut()
                .filter(|group| self.goes_on(group, stack[at], column, step(at) / least_step))
            {
                Some(group) => group.push(stack[at]),
                None => groups.push(vec![stack[at]]),
            }
        }
        groups
    }

    /// `step` is its distance from the `group`, in units of the least distance between the lines around it.
    fn goes_on(&self, group: &[usize], index: usize, column: Rect, step: f64) -> bool {
        let upper = group[group.len() - 1];
        let (last, line) = (&self.lines[upper], &self.lines[index]);
        let joint = Joint {
            last,
            line,
            is_second_line: group.len() == 1,
        };
        if !joint.is_aligned()
            || !joint.is_close(step)
            || (is_bullet(&line.glyphs[..1]) && marker_len(line).is_some())
        {
            return false;
        }
        let text = bounds(
            group
                .iter()
                .rev()
                .take(3)
                .map(|&at| self.lines[at].rect)
                .chain([line.rect]),
        );
        let is_wide = |own: Rect| own.width() > WIDE * line.size;
        let fills_cell = || joint.fills(self.cell(text, last.rect));
        let is_running_on = joint.fills(column) && is_wide(column) && marker_len(last).is_none();

        if let Some((one, other)) = last.glyphs[last.glyphs.len() - 1]
            .owner
            .zip(line.glyphs[0].owner)
        {
            // Some programs tag each line as a paragraph.
            if one != other && !(joint.is_lower_case() && joint.is_mid_sentence() && is_running_on)
            {
                return false;
            }
            return joint.is_mid_sentence()
                || (joint.fills(text) && (is_wide(text) || fills_cell()));
        }
        // An "(a)" within a sentence may happen to start a line.
        if marker_len(line).is_some() {
            let ends_item = ends_sentence(last) || text_of(&last.glyphs).ends_with(';');
            return joint.is_flush() && is_running_on && !ends_item;
        }
        if joint.is_mid_sentence() {
            let is_ragged = last.rect.width() > 0.6 * column.width();
            let is_short_phrase =
                joint.is_lower_case() && joint.is_second_line && !starts_in_lower_case(last);
            return joint.fills(text) && (joint.fills(column) || is_ragged || is_short_phrase);
        }
        if joint.follows_heading() || joint.starts_label() || !joint.fills(column) {
            return false;
        }
        // The next line starts with a capital, so only the width of the text can tell a wrapped line from a new one.
        let is_cell = |at: usize| self.has_cell_beside(at, column);
        let is_prose = is_wide(column)
            && words(&last.glyphs).count() > 3
            && !(is_cell(upper) && is_cell(index));
        let is_title = line.size > 1.3 * self.usual_size && !ends_sentence(last);
        let is_one_cell = || self.is_boxed(text) || (self.is_ruled(text) && !is_cell(index));
        is_prose || is_title || (fills_cell() && is_one_cell())
    }

    fn has_cell_beside(&self, index: usize, column: Rect) -> bool {
        let wide = WIDE * self.lines[index].size;
        let is_near =
            |own: &Line| (own.rect.center().x - column.center().x).abs() < column.width() + wide;
        self.row(index)
            .any(|own| own.rect.width() < 0.6 * wide && is_near(own))
    }

    /// The room between the walls on either side of some `text`, less a usual margin.
    fn cell(&self, text: Rect, line: Rect) -> Rect {
        const MARGIN: f64 = 6.0;
        let beside = || {
            self.walls
                .iter()
                .filter(|own| shared_height(**own, line) > 0.0)
        };
        let left = beside()
            .map(|own| own.x1)
            .filter(|&x| x <= text.x0 + 1.0)
            .fold(f64::MIN, f64::max);
        let right = beside()
            .map(|own| own.x0)
            .filter(|&x| x >= text.x1 - 1.0)
            .fold(1e9, f64::min);
        Rect {
            x0: if text.x0 - left < 2.0 * MARGIN {
                text.x0
            } else {
                left.max(-1e9) + MARGIN
            },
            x1: right - MARGIN,
            ..text
        }
    }

    /// Whether a rule lies just above it.
    fn is_ruled(&self, text: Rect) -> bool {
        self.walls.iter().any(|own| {
            (-2.0..text.height()).contains(&(own.y0 - text.y1))
                && shared_width(*own, text) > 0.9 * text.width()
        })
    }

    /// Whether one also lies just below it.
    fn is_boxed(&self, text: Rect) -> bool {
        self.is_ruled(text)
            && self.walls.iter().any(|own| {
                (-2.0..text.height()).contains(&(text.y0 - own.y1))
                    && shared_width(*own, text) > 0.9 * text.width()
            })
    }
}
