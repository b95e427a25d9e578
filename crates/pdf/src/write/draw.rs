//! The operators that draw the new text of one page.

use std::collections::BTreeSet;
use std::fmt::Write;

use kurbo::{Affine, Rect};
use unicode_bidi::BidiInfo;

use super::embed::in_hex;
use super::fit::Setting;
use super::fonts::{Fonts, Shaped};
use super::words::{Body, Run, Text, without_last_space};
use crate::glyph::{ASCENT, DESCENT, Glyph, Origin, bounds};
use crate::layout::{Block, Plane};
use crate::read::Contents;

/// The thickness of a rule, in units of the letters' size.
const RULE: f64 = 0.05;

#[derive(Default)]
pub struct Canvas {
    pub operators: String,
    /// By their indices, our fonts and the file's that it uses.
    pub new_fonts: BTreeSet<usize>,
    pub old_fonts: BTreeSet<u32>,
    /// Where each link now lies.
    pub links: Vec<(u32, Rect)>,
    /// The numbers by which the file's structure finds the new text.
    pub marked: BTreeSet<i64>,
    /// What the names of those fonts start with. `n` or `o` and the index follow.
    pub prefix: String,
    to_page: Affine,
    colour: Option<[u8; 3]>,
    is_used: bool,
}

impl Canvas {
    /// A file that has been translated before has other objects, and so gets other names for its fonts.
    pub fn new(count_of_objects: usize) -> Self {
        Self {
            prefix: format!("Neroli{count_of_objects}"),
            ..Self::default()
        }
    }

    /// Also covers those of the `blocks` that are part of a scan's picture.
    pub fn begin<'a>(&mut self, plane: &Plane, blocks: impl Iterator<Item = &'a Block>) {
        let [a, b, c, d, ..] = plane.to_page.as_coeffs();
        _ = writeln!(self.operators, "q {a} {b} {c} {d} 0 0 cm");
        (self.to_page, self.colour) = (plane.to_page, None);
        for block in blocks.filter(|own| own.glyphs().all(|glyph| glyph.is_invisible)) {
            // A heading's number may stay before the first line.
            let (first, margin) = (block.lines[0].rect, 0.15 * block.size);
            let x1 = block.rect.x1;
            let below = (block.lines.len() > 1).then_some(Rect {
                y1: first.y0,
                ..block.rect
            });
            for rect in std::iter::once(Rect { x1, ..first }).chain(below) {
                self.fill(rect.inflate(margin, margin), plane.paper);
            }
        }
    }

    pub fn end(&mut self) {
        self.operators += "Q\n";
    }

    pub fn is_used(&self) -> bool {
        self.is_used
    }

    pub fn draw_block(
        &mut self,
        block: &Block,
        text: &Text,
        setting: &Setting,
        fonts: &mut Fonts,
        contents: &Contents,
    ) {
        let marked = block.glyphs().find_map(|own| match own.origin {
            Origin::Code { shown, .. } => contents.shown[shown as usize].marked,
            Origin::Rule { .. } => None,
        });
        if let Some(number) = marked {
            _ = writeln!(self.operators, "/Span <</MCID {number}>> BDC");
            self.marked.insert(number);
        }
        let (scale, size) = (setting.scale, setting.scale * block.size);
        for line in &setting.lines {
            let all: Vec<Run> = text.words[line.words.clone()].concat();
            let runs = without_last_space(&all);
            let mut x = line.x;
            for index in BidiInfo::reorder_visual(&Vec::from_iter(runs.iter().map(|own| own.level)))
            {
                let run = &runs[index];
                let width = scale * run.width + if run.is_space { line.stretch } else { 0.0 };
                let rect = Rect::new(
                    x,
                    line.baseline - DESCENT * size,
                    x + width,
                    line.baseline + ASCENT * size,
                );
                if let Some(colour) = run.look.highlight {
                    self.fill(rect.inflate(0.0, RULE * size), colour);
                }
                match &run.body {
                    Body::Text(shaped) => self.draw_text(
                        shaped,
                        run,
                        [x, line.baseline],
                        text.size.map(|own| own * scale),
                        fonts,
                    ),
                    Body::Atom(atom) => {
                        let from = (
                            -bounds(atom.glyphs.iter().map(Glyph::rect)).x0,
                            -atom.baseline,
                        );
                        let moved = Affine::translate(from)
                            .then_scale(scale)
                            .then_translate((x, line.baseline).into());
                        atom.glyphs
                            .iter()
                            .for_each(|own| self.draw_old(own, moved, contents));
                    }
                }
                if run.look.is_underlined {
                    self.fill(
                        Rect::from_origin_size(
                            (x, line.baseline - 3.0 * RULE * size),
                            (width, RULE * size),
                        ),
                        run.look.colour,
                    );
                }
                if let Some(link) = run.look.link {
                    self.add_link(link, rect);
                }
                x += width;
            }
        }
        if marked.is_some() {
            self.operators += "EMC\n";
        }
        self.is_used = true;
    }

    /// Draws some of the file's letters where they were.
    pub fn draw_again<'a>(
        &mut self,
        plane: &Plane,
        glyphs: impl Iterator<Item = &'a Glyph>,
        contents: &Contents,
    ) {
        self.begin(plane, std::iter::empty());
        glyphs.for_each(|own| self.draw_old(own, Affine::IDENTITY, contents));
        self.end();
    }

    fn add_link(&mut self, link: u32, rect: Rect) {
        let rect = self.to_page.transform_rect_bbox(rect);
        let goes_on = |last: &&mut (u32, Rect)| {
            last.0 == link && last.1.union(rect).area() < 1.05 * (last.1.area() + rect.area())
        };
        match self.links.last_mut().filter(goes_on) {
            Some(last) => last.1 = last.1.union(rect),
            None => self.links.push((link, rect)),
        }
    }

    fn set_colour(&mut self, colour: [u8; 3]) {
        if self.colour.replace(colour) != Some(colour) {
            let [red, green, blue] = colour.map(|own| f64::from(own) / 255.0);
            _ = writeln!(self.operators, "{red:.3} {green:.3} {blue:.3} rg");
        }
    }

    fn fill(&mut self, rect: Rect, colour: [u8; 3]) {
        self.set_colour(colour);
        _ = writeln!(
            self.operators,
            "{:.2} {:.2} {:.2} {:.2} re f",
            rect.x0,
            rect.y0,
            rect.width(),
            rect.height()
        );
    }

    fn draw_text(
        &mut self,
        shaped: &Shaped,
        run: &Run,
        [x, y]: [f64; 2],
        [height, width]: [f64; 2],
        fonts: &mut Fonts,
    ) {
        self.set_colour(run.look.colour);
        self.new_fonts.insert(shaped.font);
        let (font, out) = (&mut fonts.all[shaped.font], &mut self.operators);
        // Where glyphs do not stand for characters one by one, a reader is told the word.
        let is_reordered = !run.level.is_rtl()
            && shaped
                .glyphs
                .windows(2)
                .any(|pair| pair[0].cluster == pair[1].cluster);
        if is_reordered {
            _ = write!(
                out,
                "/Span <</ActualText <FEFF{}>>> BDC ",
                in_hex(&shaped.text)
            );
        }
        _ = write!(
            out,
            "BT /{}n{} 1 Tf {width:.3} 0 0 {height:.3} {x:.2} {y:.2} Tm [<",
            self.prefix, shaped.font
        );
        let (mut pen, mut rise) = (0.0, 0.0);
        for glyph in &shaped.glyphs {
            if glyph.y != rise {
                rise = glyph.y;
                _ = write!(out, ">] TJ {rise:.3} Ts [<");
            }
            if (glyph.x - pen).abs() > 0.001 {
                _ = write!(out, "> {:.0} <", 1000.0 * (pen - glyph.x));
            }
            let (code, own) = (
                font.used.remap(glyph.id),
                &shaped.text[glyph.cluster.clone()],
            );
            let known = font.texts.entry(code).or_insert_with(|| own.to_owned());
            // A glyph that was first met within a cluster may also stand for a character by itself.
            if own.len() < known.len() {
                own.clone_into(known);
            }
            _ = write!(out, "{code:04X}");
            pen = glyph.x + glyph.advance;
        }
        *out += if rise == 0.0 {
            ">] TJ ET\n"
        } else {
            ">] TJ 0 Ts ET\n"
        };
        if is_reordered {
            *out += "EMC\n";
        }
    }

    fn draw_old(&mut self, glyph: &Glyph, moved: Affine, contents: &Contents) {
        self.is_used = true;
        let Origin::Code { shown, index } = glyph.origin else {
            let bar = Rect::from_origin_size(
                (glyph.x, glyph.y - RULE * glyph.size / 2.0),
                (glyph.width, RULE * glyph.size),
            );
            return self.fill(moved.transform_rect_bbox(bar), glyph.look.colour);
        };
        self.set_colour(glyph.look.colour);
        self.old_fonts.insert(glyph.font);
        let code = contents.shown[shown as usize].codes[index as usize];
        let [size, .., x, y] =
            (moved * Affine::translate((glyph.x, glyph.y)) * Affine::scale(glyph.size)).as_coeffs();
        let (name, digits) = (
            format!("{}o{}", self.prefix, glyph.font),
            2 * usize::from(code.len),
        );
        _ = writeln!(
            self.operators,
            "BT /{name} 1 Tf {size:.3} 0 0 {size:.3} {x:.2} {y:.2} Tm <{:0digits$X}> Tj ET",
            code.value
        );
    }
}
