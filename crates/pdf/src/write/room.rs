//! The room that a block has for its translation, and how its lines are aligned in that.

use kurbo::Rect;

use crate::glyph::{bounds, shared_height, shared_width};
use crate::layout::{Block, Kind, Line, Plane};

/// Nothing new comes closer to the page's edge, in points.
const LEAST_MARGIN: f64 = 14.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Centre,
    Right,
    Justified,
}

pub struct Room {
    pub rect: Rect,
    /// Where the first line starts.
    pub first_left: f64,
    pub baseline: f64,
    pub size: f64,
    pub leading: f64,
    pub alignment: Alignment,
    /// A label would rather shrink a little than take a second line.
    pub is_label: bool,
    /// What its text flows around.
    pub intruders: Vec<Rect>,
}

/// All that stands on a page, as its translations take their room.
pub struct Surroundings<'a> {
    plane: &'a Plane,
    /// One for each block.
    taken: Vec<Rect>,
    /// The page within its margins.
    text_area: Rect,
}

impl<'a> Surroundings<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let taken = Vec::from_iter(plane.blocks.iter().map(|own| own.rect));
        let (all, page) = (bounds(taken.iter().copied()), plane.bounds);
        let side = (all.x0 - page.x0)
            .min(page.x1 - all.x1)
            .clamp(LEAST_MARGIN, 0.15 * page.width().max(100.0));
        let foot = (page.y1 - all.y1).clamp(LEAST_MARGIN, 0.1 * page.height().max(150.0));
        let text_area = all.union(Rect::new(
            page.x0 + side,
            page.y0 + foot,
            page.x1 - side,
            all.y1,
        ));
        Self {
            plane,
            taken,
            text_area,
        }
    }

    /// Each with the gap that is kept to it, in units of the letters' size.
    fn obstacles(&self, index: usize) -> impl Iterator<Item = (Rect, f64)> {
        let blocks = self
            .taken
            .iter()
            .zip(&self.plane.blocks)
            .enumerate()
            .filter(move |own| own.0 != index);
        let blocks = blocks
            .filter(|own| own.1.1.kind != Kind::Leader)
            .map(|(_, (&rect, _))| (rect, 0.6));
        blocks.chain(self.plane.walls.iter().map(|&own| (own, 0.25)))
    }

    pub fn room(&self, index: usize) -> Room {
        let block = &self.plane.blocks[index];
        let (own, size) = (block.rect, block.size);
        let free = self.across(index);
        let alignment =
            alignment_of_lines(block).unwrap_or_else(|| self.alignment_of_one(index, free));
        let reach = (own.center().x - free.x0).min(free.x1 - own.center().x);
        let mut rect = match alignment {
            Alignment::Centre => Rect {
                x0: own.center().x - reach,
                x1: own.center().x + reach,
                ..own
            },
            Alignment::Right => Rect { x0: free.x0, ..own },
            Alignment::Justified => own,
            Alignment::Left if block.lines.len() > 1 && block.is_wide() => Rect {
                x1: free.x1.min(own.x1 + 2.0 * size),
                ..own
            },
            Alignment::Left => Rect { x1: free.x1, ..own },
        };
        if let [_, second, ..] = &block.lines[..]
            && matches!(alignment, Alignment::Left | Alignment::Justified)
        {
            rect.x0 = block.lines[1..]
                .iter()
                .map(|own| own.rect.x0)
                .fold(second.rect.x0, f64::min);
        }
        let baseline = block.lines[0].baseline;
        let lowest = block.last_line().baseline;
        let below = self
            .obstacles(index)
            .filter(|(other, _)| other.y1 < lowest && shared_width(*other, rect) > 0.1 * size);
        // Half of the gap between two paragraphs stays, so that they are still told apart.
        let floor = |(other, gap): (Rect, f64)| {
            other.y1 + (0.5 * (own.y0 - other.y1)).min(gap * size).max(0.0)
        };
        rect.y0 = below
            .map(floor)
            .fold(self.text_area.y0, f64::max)
            .min(own.y0);
        let is_intruder = |other: &Rect| {
            let touches = |line: Rect| {
                shared_width(*other, line) > -0.01 && shared_height(*other, line) > -0.01
            };
            touches(rect.inset(-0.1 * size))
                && !block.lines.iter().any(|line| touches(line.rect))
                && other.width() < 0.8 * rect.width()
        };
        Room {
            first_left: if matches!(alignment, Alignment::Left | Alignment::Justified) {
                block.lines[0].rect.x0
            } else {
                rect.x0
            },
            intruders: self
                .obstacles(index)
                .map(|own| own.0)
                .filter(is_intruder)
                .collect(),
            leading: if block.lines.len() > 1 {
                (baseline - lowest) / (block.lines.len() - 1) as f64
            } else {
                1.15 * size
            },
            is_label: block.lines.len() == 1 && (!block.is_wide() || block.look.style.is_bold),
            rect,
            baseline,
            size,
            alignment,
        }
    }

    /// Notes that a block now needs this `rect` for so many `lines`, and leaves it no other `room`.
    pub fn take(&mut self, index: usize, rect: Rect, lines: usize, room: &mut Room) {
        let own = self.taken[index].union(rect);
        room.rect.y0 = room.rect.y0.max(own.y0 - 0.01);
        self.taken[index] = if lines > 1 { own.union(room.rect) } else { own };
    }

    /// How far it could reach on either side.
    fn across(&self, index: usize) -> Rect {
        let block = &self.plane.blocks[index];
        let (own, size) = (block.rect, block.size);
        let mut free = Rect {
            x0: self.text_area.x0,
            x1: self.text_area.x1,
            ..own
        };
        let is_column = |other: &&Block| {
            let is_near = shared_height(other.rect, own) > -12.0 * size;
            other.lines.len() > 2
                && other.is_wide()
                && is_near
                && shared_width(other.rect, own) > own.width() - size
        };
        if let Some(column) = self
            .plane
            .blocks
            .iter()
            .filter(is_column)
            .map(|own| own.rect)
            .reduce(|all, own| all.union(own))
        {
            (free.x0, free.x1) = (column.x0, column.x1);
        }
        for (other, gap) in self
            .obstacles(index)
            .filter(|(other, _)| shared_height(*other, own.inset((0.0, -0.15 * size))) >= 0.0)
        {
            if other.x0 > own.x1 - 0.3 * size {
                free.x1 = free.x1.min(other.x0 - gap * size);
            } else if other.x1 < own.x0 + 0.3 * size {
                free.x0 = free.x0.max(other.x1 + gap * size);
            }
        }
        // A blank to be filled in is a line beside its label, at its foot.
        let is_blank = |wall: &&Rect| {
            wall.x0 > own.x1 - 0.3 * size
                && wall.height() < 2.0
                && (wall.y0 - own.y0).abs() < 0.3 * size
        };
        free.x1 = self
            .plane
            .walls
            .iter()
            .filter(is_blank)
            .map(|own| own.x0)
            .fold(free.x1, f64::min);
        free.union(own)
    }

    /// A single line tells it only by what stands around it.
    fn alignment_of_one(&self, index: usize, free: Rect) -> Alignment {
        let block = &self.plane.blocks[index];
        let (own, size) = (block.rect, block.size);
        if index > 0 && self.plane.blocks[index - 1].kind == Kind::Marker {
            return Alignment::Left;
        }
        let are_near = |one: f64, other: f64| (one - other).abs() < 0.15 * size;
        let is_neighbour = |other: &&Block| {
            shared_height(other.rect, own) > -3.0 * size
                && !are_near(other.rect.width(), own.width())
        };
        let neighbours = Vec::from_iter(
            self.plane
                .blocks
                .iter()
                .filter(is_neighbour)
                .map(|own| own.rect),
        );
        let shares = |measure: fn(Rect) -> f64| {
            neighbours
                .iter()
                .filter(|&&other| are_near(measure(other), measure(own)))
                .count()
        };
        let [left, centre, right] = [
            shares(|own| own.x0),
            shares(|own| own.center().x),
            shares(|own| own.x1),
        ];
        let is_middle_of = |other: Rect| {
            (other.center().x - own.center().x).abs() < 0.3 * size && own.x0 - other.x0 > 0.4 * size
        };
        if centre > left.max(right)
            || (left == 0
                && right == 0
                && [free, self.plane.bounds, self.text_area]
                    .into_iter()
                    .any(is_middle_of)
                && !are_near(own.x0, self.text_area.x0))
        {
            Alignment::Centre
        } else if right > left && own.x0 - free.x0 > free.x1 - own.x1
            || (left == 0 && free.x1 - own.x1 < 0.5 * size && own.x0 - free.x0 > 3.0 * size)
        {
            Alignment::Right
        } else {
            Alignment::Left
        }
    }
}

fn alignment_of_lines(block: &Block) -> Option<Alignment> {
    let lines = Some(&block.lines[..]).filter(|own| own.len() > 1)?;
    let agree = |lines: &[Line], measure: fn(Rect) -> f64| {
        let is_like_first =
            |own: &&Line| (measure(own.rect) - measure(lines[0].rect)).abs() < 0.3 * block.size;
        5 * lines.iter().filter(is_like_first).count() > 4 * lines.len()
    };
    let is_flush = agree(&lines[usize::from(lines.len() > 2)..], |own| own.x0);
    Some(if !is_flush && agree(lines, |own| own.center().x) {
        Alignment::Centre
    } else if !is_flush && agree(lines, |own| own.x1) && (lines.len() > 2 || !block.is_wide()) {
        Alignment::Right
    } else if lines.len() > 2 && block.is_wide() && agree(&lines[..lines.len() - 1], |own| own.x1) {
        Alignment::Justified
    } else {
        Alignment::Left
    })
}
