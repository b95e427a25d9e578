//! Gathers lines into blocks: paragraphs, headings, items and cells.

use kurbo::Rect;

use super::atoms::atoms;
use super::words::{is_bullet, is_marker, words};
use super::{Line, usual_size};
use crate::glyph::{Family, Glyph, Look, bounds, commonest, shared_height, shared_width, text_of};

/// Text of this width, in units of its letters' size, was wrapped by a program, and not broken by a person.
pub const WIDE: f64 = 15.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Prose,
    /// Numbers, code or a formula.
    Fixed,
    /// The bullet or the number of the next block.
    Marker,
    Leader,
}

pub struct Block {
    /// At least one.
    pub lines: Vec<Line>,
    pub kind: Kind,
    pub rect: Rect,
    pub size: f64,
    /// That of most of its letters.
    pub look: Look,
}

/// The lines of a page, from the top down.
struct Sheet<'a> {
    lines: &'a [Line],
    walls: &'a [Rect],
    usual_size: f64,
}

pub(super) fn gather(mut lines: Vec<Line>, walls: &[Rect]) -> Vec<Block> {
    lines.sort_by(|one, other| other.baseline.total_cmp(&one.baseline));
    let sheet = Sheet {
        lines: &lines,
        walls,
        usual_size: usual_size(lines.iter().flat_map(|own| &own.glyphs)),
    };
    let groups = Vec::from_iter(sheet.stacks().iter().flat_map(|stack| sheet.divide(stack)));
    let mut blocks = Vec::new();
    for group in groups {
        let mut own = Vec::from_iter(group.into_iter().map(|at| std::mem::take(&mut lines[at])));
        if let Some(len) = marker_len(&own[0]) {
            let marker = Line::new(own[0].glyphs.drain(..len).collect(), own[0].order);
            own[0].measure();
            blocks.push(Block {
                kind: Kind::Marker,
                ..Block::new(vec![marker])
            });
        }
        blocks.push(Block::new(own));
    }
    blocks.sort_by_key(|own| own.lines[0].order);
    blocks
}

impl Block {
    fn new(lines: Vec<Line>) -> Self {
        let glyphs = || lines.iter().flat_map(|own| &own.glyphs);
        let (mut looks, mut longest) = (Vec::new(), 0);
        for line in &lines {
            let mut start = 0;
            for atom in atoms(line)
                .into_iter()
                .chain(std::iter::once(line.glyphs.len()..0))
            {
                for word in line.glyphs[start..atom.start].chunk_by(|one, next| {
                    one.is_letter() && next.is_letter() && !next.follows_space
                }) {
                    let letters = word.iter().filter(|own| own.is_letter());
                    longest = longest.max(letters.clone().count());
                    looks.extend(letters.map(|own| own.look));
                }
                start = atom.end;
            }
        }
        let fixed: usize = lines.iter().flat_map(atoms).map(|own| own.len()).sum();
        let is_prose = !is_equation(&lines)
            && longest > 1
            && (fixed == 0
                || (longest > 2
                    && (2 * looks.len() > fixed || 4 * looks.len() > glyphs().count())));
        Self {
            kind: if lines[0].is_leader {
                Kind::Leader
            } else if is_prose {
                Kind::Prose
            } else {
                Kind::Fixed
            },
            rect: bounds(lines.iter().map(|own| own.rect)),
            size: lines
                .iter()
                .max_by_key(|own| own.glyphs.len())
                .map_or(1.0, |own| own.size),
            look: commonest(looks),
            lines,
        }
    }

    pub fn glyphs(&self) -> impl Iterator<Item = &Glyph> {
        self.lines.iter().flat_map(|own| &own.glyphs)
    }

    pub fn last_line(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn is_wide(&self) -> bool {
        self.rect.width() > WIDE * self.size
    }
}

/// Names in a formula may be set in the text's own font, but no three follow each other as words do.
fn is_equation(lines: &[Line]) -> bool {
    let glyphs = || lines.iter().flat_map(|own| &own.glyphs);
    let has_phrase = |line: &Line| {
        let is_word = |word: &[Glyph]| {
            word.len() > 1
                && word[..word.len() - 1]
                    .iter()
                    .all(|own| own.is_letter() && own.look.style.family != Family::Symbols)
        };
        let styles = Vec::from_iter(words(&line.glyphs).map(|own| {
            is_word(&line.glyphs[own.clone()]).then_some(line.glyphs[own.start].look.style)
        }));
        styles
            .chunk_by(PartialEq::eq)
            .any(|same| same.len() > 2 && same[0].is_some())
    };
    glyphs().any(|own| {
        own.look.style.family == Family::Symbols
            && "=≜⊢|≤≥∈".contains(own.text.as_str())
            && !own.text.is_empty()
    }) && !lines.iter().any(has_phrase)
}

fn marker_len(line: &Line) -> Option<usize> {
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
        let size = line.size;
        let is_lower_case = starts_in_lower_case(line) && marker_len(line).is_none();
        let is_cut = text_of(&last.glyphs).ends_with(['-', '\u{AD}', ',']);
        let is_mid_sentence = is_cut || (is_lower_case && !ends_sentence(last));
        let are_near = |one: f64, other: f64| (one - other).abs() < 0.4 * size;
        let is_flush = are_near(last.rect.x0, line.rect.x0);
        let is_aligned = is_flush
            || are_near(last.rect.center().x, line.rect.center().x)
            || (are_near(last.rect.x1, line.rect.x1)
                && (is_mid_sentence || line.rect.width() < WIDE * size))
            || (group.len() == 1
                && (are_near(text_start(last), line.rect.x0)
                    || (last.rect.x0 - line.rect.x0).abs() < 4.0 * size));
        let distance = (last.baseline - line.baseline) / size;
        let is_close = if is_mid_sentence {
            step < 1.5
        } else {
            step < 1.15 && distance < 1.7
        };
        if !is_aligned || !is_close || (is_bullet(&line.glyphs[..1]) && marker_len(line).is_some())
        {
            return false;
        }

        let first_word = words(&line.glyphs)
            .next()
            .map_or(0.0, |own| line.glyphs[own.end - 1].right() - line.rect.x0);
        let is_full = |column: Rect| {
            let taken = if is_flush
                || group.len() == 1 && !are_near(last.rect.center().x, line.rect.center().x)
            {
                last.rect.x1 - column.x0
            } else {
                last.rect.width()
            };
            taken + first_word + 0.6 * size > column.width()
        };
        let own_width = bounds(
            group
                .iter()
                .rev()
                .take(3)
                .map(|&at| self.lines[at].rect)
                .chain([line.rect]),
        );
        match (
            last.glyphs[last.glyphs.len() - 1].owner,
            line.glyphs[0].owner,
        ) {
            (Some(one), Some(other))
                if one != other
                    && !(is_lower_case
                        && is_mid_sentence
                        && is_full(column)
                        && marker_len(last).is_none()
                        && column.width() > WIDE * size) =>
            {
                return false;
            }
            (Some(_), Some(_)) => {
                return is_mid_sentence
                    || is_full(own_width)
                        && (own_width.width() > WIDE * size
                            || is_full(self.cell(own_width, last.rect)));
            }
            _ => {}
        }
        if marker_len(line).is_some() {
            let ends_item = ends_sentence(last) || text_of(&last.glyphs).ends_with(';');
            return is_flush
                && is_full(column)
                && !ends_item
                && marker_len(last).is_none()
                && column.width() > WIDE * size;
        }
        if is_mid_sentence {
            return is_full(own_width)
                && (is_full(column)
                    || last.rect.width() > 0.6 * column.width()
                    || is_lower_case && group.len() == 1 && !starts_in_lower_case(last));
        }
        let is_bold = |own: &Glyph| own.look.style.is_bold;
        let is_cell = |at: usize| {
            self.row(at).any(|own| {
                own.rect.width() < 0.6 * WIDE * size
                    && (own.rect.center().x - column.center().x).abs()
                        < column.width() + WIDE * size
            })
        };
        let is_heading = last.glyphs.iter().all(is_bold) != line.glyphs.iter().all(is_bold)
            && is_bold(&last.glyphs[last.glyphs.len() - 1]) != is_bold(&line.glyphs[0]);
        if is_heading || (is_labelled(line) && (is_labelled(last) || !is_flush)) || !is_full(column)
        {
            return false;
        }
        let is_running = column.width() > WIDE * size
            && words(&last.glyphs).count() > 3
            && !(is_cell(upper) && is_cell(index));
        let is_title = size > 1.3 * self.usual_size && !ends_sentence(last);
        is_running
            || is_title
            || (is_full(self.cell(own_width, last.rect))
                && self.is_ruled(own_width)
                && !is_cell(index)
                || self.is_boxed(own_width) && is_full(self.cell(own_width, last.rect)))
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
