//! Gathers letters into lines. A line ends at a wide gap or a rule, so each cell of a table has its own.

use kurbo::Rect;

use super::usual_size;
use super::words::{is_marker, words};
use crate::error::PdfError;
use crate::glyph::{Family, Glyph, Origin, Wall, bounds, text_of};

/// All these are in units of the letters' size.
const LEAST_SPACE: f64 = 0.13;
const WIDEST_SPACE: f64 = 1.25;
const WIDEST_STRETCHED_SPACE: f64 = 3.0;

#[derive(Default)]
pub struct Line {
    /// It has at least one, and no spaces.
    pub glyphs: Vec<Glyph>,
    /// What goes when it goes: spaces, underlines, and letters that are drawn twice.
    pub extras: Vec<Origin>,
    pub baseline: f64,
    pub size: f64,
    pub rect: Rect,
    /// Its place in the order of drawing.
    pub order: usize,
    /// The dots that lead to a page's number.
    pub is_leader: bool,
}

/// The rules that belong to a line leave the `walls`.
pub(super) fn find(
    glyphs: Vec<Glyph>,
    walls: &mut Vec<Wall>,
    most: usize,
) -> Result<Vec<Line>, PdfError> {
    let chains = chains(glyphs);
    PdfError::check(chains.len(), 10 * most, "pieces of text on one page")?;
    let mut chains = merged(chains);
    PdfError::check(chains.len(), most, "lines on one page")?;
    for wall in std::mem::take(walls) {
        if !wall.is_box() {
            walls.push(wall);
        } else if !chains.iter_mut().any(|own| own.take_highlight(&wall)) {
            walls.extend(wall.edges());
        }
    }
    let uprights = Vec::from_iter(
        walls
            .iter()
            .map(|own| own.rect)
            .filter(|own| own.height() > 4.0 && own.width() < 2.5),
    );
    let mut lines = Vec::new();
    for chain in chains {
        chain.split(&uprights, &mut lines);
    }
    PdfError::check(lines.len(), most, "lines on one page")?;
    walls.retain(|wall| wall.rule.is_none() || !lines.iter_mut().any(|own| own.take_rule(wall)));
    Ok(lines)
}

/// Letters that are drawn one after the other along a line.
fn chains(glyphs: Vec<Glyph>) -> Vec<Line> {
    let (mut all, mut has_space) = (Vec::<Line>::new(), false);
    for (order, mut glyph) in glyphs.into_iter().enumerate() {
        let follows = |line: &&mut Line| {
            let (size, gap) = (line.size.max(glyph.size), glyph.x - line.rect.x1);
            let is_level = (glyph.y - line.baseline).abs() < 0.55 * size
                && size < 2.3 * line.size.min(glyph.size);
            is_level && (-1.5 * size..WIDEST_STRETCHED_SPACE * size).contains(&gap)
        };
        if glyph.text == " " {
            has_space = true;
            all.last_mut()
                .into_iter()
                .for_each(|own| own.extras.push(glyph.origin));
            continue;
        }
        glyph.follows_space = std::mem::take(&mut has_space);
        match all.last_mut().filter(follows) {
            Some(line) => line.push(glyph),
            None => all.push(Line::new(vec![glyph], order)),
        }
    }
    all
}

/// Some programs draw the words of a line in any order, or twice.
fn merged(mut chains: Vec<Line>) -> Vec<Line> {
    chains.iter_mut().for_each(Line::measure);
    chains.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    let rows = chains.chunk_by_mut(|one, other| other.baseline - one.baseline < 0.1 * one.size);
    let mut all = Vec::<Line>::new();
    for row in rows {
        row.sort_by(|one, other| one.rect.x0.total_cmp(&other.rect.x0));
        let first = all.len();
        for next in row.iter_mut().map(std::mem::take) {
            let Some(last) = all[first..].last_mut() else {
                all.push(next);
                continue;
            };
            let gap = (next.rect.x0 - last.rect.x1) / last.size;
            if next.rect.x0 - last.rect.x0 < 0.2 * last.size
                && next.glyphs.len() == last.glyphs.len()
                && text_of(&next.glyphs) == text_of(&last.glyphs)
            {
                last.extras.extend(next.glyphs.iter().map(|own| own.origin));
            } else if (-0.3..0.6).contains(&gap) && (0.7..1.4).contains(&(next.size / last.size)) {
                next.glyphs.into_iter().for_each(|own| last.push(own));
            } else {
                all.push(next);
                continue;
            }
            last.extras.extend(next.extras);
        }
    }
    all
}

impl Line {
    pub(super) fn new(glyphs: Vec<Glyph>, order: usize) -> Self {
        let mut line = Self {
            glyphs,
            order,
            ..Self::default()
        };
        line.measure();
        line
    }

    pub(super) fn measure(&mut self) {
        // Small capitals and indices are smaller, and may be the most.
        let largest = self
            .glyphs
            .iter()
            .filter(|own| own.is_letter())
            .map(|own| own.size)
            .fold(0.0, f64::max);
        let usual = usual_size(&self.glyphs);
        let has_lower_case = self.glyphs.iter().any(|own| {
            own.text.starts_with(char::is_lowercase) && own.look.style.family != Family::Symbols
        });
        self.size = if has_lower_case {
            usual
        } else {
            usual.max(largest)
        };
        let mut heights = Vec::from_iter(
            self.glyphs
                .iter()
                .filter(|own| own.size > self.size - 0.1)
                .map(|own| own.y),
        );
        heights.sort_by(f64::total_cmp);
        self.baseline = heights.get(heights.len() / 2).copied().unwrap_or_default();
        let across = bounds(self.glyphs.iter().map(Glyph::rect));
        let [y0, y1] = [-crate::glyph::DESCENT, crate::glyph::ASCENT]
            .map(|own| self.baseline + own * self.size);
        self.rect = Rect { y0, y1, ..across };
    }

    fn push(&mut self, mut glyph: Glyph) {
        if let Some(last) = self.glyphs.last_mut() {
            if last.text == glyph.text
                && (glyph.x - last.x).abs() < 0.3 * last.width
                && (glyph.y - last.y).abs() < 0.1 * last.size
            {
                last.look.style.is_bold = true;
                return self.extras.push(glyph.origin);
            }
            // TeX draws an accent, and then its letter in the same place.
            if let Some(mark) = combining(&last.text).filter(|_| {
                glyph.is_letter()
                    && glyph.x < last.x + 0.5 * last.width
                    && glyph.look.style.family != Family::Symbols
            }) {
                glyph.text = glyph.text.replace('ı', "i").into();
                glyph.text.push(mark);
                glyph.follows_space = last.follows_space;
                self.extras.push(last.origin);
                self.glyphs.pop();
            }
        }
        if glyph.size > 1.1 * self.size {
            (self.size, self.baseline) = (glyph.size, glyph.y);
        }
        self.rect = self.rect.union(glyph.rect());
        self.glyphs.push(glyph);
    }

    /// Finds its spaces, and adds its parts to the `lines`.
    fn split(mut self, uprights: &[Rect], lines: &mut Vec<Line>) {
        self.measure();
        let mut right = f64::INFINITY;
        let gap_before = |own: &Glyph| {
            let gap = ((own.x - right) / self.size).max(0.0);
            right = if right.is_finite() {
                right.max(own.right())
            } else {
                own.right()
            };
            gap
        };
        let gaps = Vec::from_iter(self.glyphs.iter().map(gap_before));
        let letter_spacing = median(gaps.iter().copied(), 4)
            .filter(|&own| own < 0.4)
            .unwrap_or(0.0);
        for (glyph, &gap) in self.glyphs.iter_mut().zip(&gaps) {
            glyph.follows_space = gap > LEAST_SPACE + letter_spacing
                || (glyph.follows_space && (gap > 0.04 || glyph.is_invisible));
        }
        let is_inside = |own: &&Rect| {
            own.y0 < self.baseline + 0.1 * self.size && own.y1 > self.baseline + 0.6 * self.size
        };
        let rules = Vec::from_iter(uprights.iter().filter(is_inside).map(|own| own.center().x));
        let mut cuts = self.cuts(&gaps, &rules);
        cuts.sort_unstable();
        let first = lines.len();
        for at in cuts.into_iter().rev().chain([0]) {
            if at < self.glyphs.len() {
                let mut part = Self::new(self.glyphs.split_off(at), self.order + at);
                part.is_leader = part.glyphs.len() > 3 && part.glyphs.iter().all(is_dot);
                lines.push(part);
            }
        }
        // A space may go with any part, but a second drawing of a letter must go with the longest.
        if let Some(longest) = lines[first..].iter_mut().max_by_key(|own| own.glyphs.len()) {
            longest.extras = self.extras;
        }
    }

    fn cuts(&self, gaps: &[f64], rules: &[f64]) -> Vec<usize> {
        let all = Vec::from_iter(words(&self.glyphs));
        let usual = median(all.iter().skip(1).map(|own| gaps[own.start]), 3).unwrap_or(0.3);
        let has_letters = |at: usize| {
            self.glyphs[all[at].clone()]
                .iter()
                .any(|own| own.is_letter() || own.look.style.family == Family::Symbols)
        };
        let is_prose = all.len() > 3
            && (0..all.len())
                .filter(|&at| {
                    self.glyphs[all[at].start]
                        .text
                        .starts_with(char::is_lowercase)
                })
                .count()
                * 2
                >= all.len();
        let mut cuts = Vec::new();
        for (index, word) in all.iter().enumerate().skip(1) {
            let gap = gaps[word.start];
            let is_stretched = is_prose && gap < 1.7 * usual;
            let parts_figures =
                gap > 0.7 && !is_prose && !(has_letters(index - 1) && has_letters(index));
            let follows_marker = index == 1 && is_marker(&self.glyphs[all[0].clone()]);
            if (gap > WIDEST_SPACE || parts_figures) && !is_stretched && !follows_marker {
                cuts.push(word.start);
            }
        }
        let is_parted = |at: &usize| {
            rules
                .iter()
                .any(|&x| x > self.glyphs[at - 1].right() - 0.5 && x < self.glyphs[*at].x + 0.5)
        };
        cuts.extend((1..self.glyphs.len()).filter(is_parted));
        let mut at = 0;
        for same in self.glyphs.chunk_by(|one, other| one.text == other.text) {
            if same.len() > 3 && (is_dot(&same[0]) || same[0].text == "_") {
                cuts.extend([at, at + same.len()]);
            }
            at += same.len();
        }
        cuts
    }

    /// Says whether a box lies closely around some of its words, and not around a cell.
    fn take_highlight(&mut self, wall: &Wall) -> bool {
        let (rect, size) = (wall.rect, self.size);
        let is_level = rect.y0 < self.baseline
            && rect.y1 > self.baseline + 0.5 * size
            && rect.height() < 1.9 * size;
        let Some((origin, colour)) = wall.rule.filter(|_| is_level) else {
            return false;
        };
        let [start, end] = [rect.x0, rect.x1]
            .map(|x| self.glyphs.partition_point(|own| own.rect().center().x < x));
        let Some(inside) = self.glyphs.get(start..end).filter(|own| !own.is_empty()) else {
            return false;
        };
        let words = bounds(inside.iter().map(Glyph::rect));
        let before = start
            .checked_sub(1)
            .map(|at| words.x0 - self.glyphs[at].right());
        let after = self.glyphs.get(end).map(|own| own.x - words.x1);
        if rect.width() - words.width() > 0.9 * size
            || !before.into_iter().chain(after).any(|gap| gap < size)
        {
            return false;
        }
        self.glyphs[start..end]
            .iter_mut()
            .for_each(|own| _ = own.look.highlight.get_or_insert(colour));
        self.extras.push(origin);
        true
    }

    /// Says whether the `wall` is its underline, or a bar in one of its formulas.
    fn take_rule(&mut self, wall: &Wall) -> bool {
        let (rect, height) = (
            wall.rect,
            (wall.rect.center().y - self.baseline) / self.size,
        );
        let reach = 0.35 * self.size;
        let is_within = rect.x0 > self.rect.x0 - reach
            && rect.x1 < self.rect.x1 + reach
            && rect.width() > rect.height();
        let Some((origin, colour)) = wall
            .rule
            .filter(|_| is_within && (-0.3..0.95).contains(&height))
        else {
            return false;
        };
        let mut above = self
            .glyphs
            .iter_mut()
            .filter(|own| (rect.x0..rect.x1).contains(&own.rect().center().x))
            .peekable();
        if height < 0.0 && above.peek().is_some() {
            above.for_each(|own| own.look.is_underlined = true);
            self.extras.push(origin);
            return true;
        }
        let at = self.glyphs.partition_point(|own| own.x < rect.x0);
        let is_between = touches_no_letter(&self.glyphs, rect);
        let mut bar = self.glyphs[at.min(self.glyphs.len() - 1)].clone();
        if let Some(next) = self.glyphs.get_mut(at) {
            next.follows_space = is_between && next.x - rect.x1 > 2.0 * LEAST_SPACE * self.size;
        }
        bar.follows_space =
            at > 0 && rect.x0 - self.glyphs[at - 1].right() > 2.0 * LEAST_SPACE * self.size;
        (bar.x, bar.y, bar.width, bar.origin) = (rect.x0, rect.center().y, rect.width(), origin);
        (bar.text, bar.look.colour) = (if is_between { "_" } else { "" }.into(), colour);
        self.glyphs.insert(at, bar);
        true
    }
}

fn touches_no_letter(glyphs: &[Glyph], rule: Rect) -> bool {
    !glyphs
        .iter()
        .any(|own| (rule.x0..rule.x1).contains(&own.rect().center().x))
}

fn is_dot(glyph: &Glyph) -> bool {
    matches!(glyph.text.as_str(), "." | "·" | "…")
}

fn combining(accent: &str) -> Option<char> {
    let at = ["`", "´", "ˆ", "˜", "¨", "ˇ", "¸"]
        .iter()
        .position(|own| *own == accent)?;
    Some(
        [
            '\u{300}', '\u{301}', '\u{302}', '\u{303}', '\u{308}', '\u{30C}', '\u{327}',
        ][at],
    )
}

/// If there are at `least` so many.
fn median(values: impl Iterator<Item = f64>, least: usize) -> Option<f64> {
    let mut all = Vec::from_iter(values);
    all.sort_by(f64::total_cmp);
    (all.len() >= least).then(|| all[(all.len() - 1) / 2])
}
