//! Takes down what the interpreter draws on one page.

use compact_str::{CompactString, ToCompactString};
use hayro_interpret::font::{Glyph as Shape, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::{self, object::Dict};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageData, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, RenderContent, SoftMask,
};
use kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape as _};

use super::contents::{Code, Contents};
use crate::error::PdfError;
use crate::glyph::{Glyph, Look, Origin, THICKEST_RULE, Wall, commonest};

const MOST_GLYPHS: usize = 200_000;
/// A map or a chart may have more edges, which then add nothing.
const MOST_WALLS: usize = 10_000;
/// How many letters of a page are looked at to find those that shapes cover.
const MOST_COVERING_STEPS: usize = 50_000_000;
const MOST_PIXELS: u64 = 40_000_000;
const TALLEST_HIGHLIGHT: f64 = 40.0;
const WHITE: [u8; 3] = [255; 3];

pub struct Page {
    pub bounds: Rect,
    /// Each with the quarter turns by which it runs. Its place counts in a page that is turned back by those.
    pub glyphs: Vec<(u8, Glyph)>,
    pub walls: Vec<Wall>,
    /// How many letters are left alone.
    pub unread: usize,
    pub has_picture: bool,
    /// The colour of a scan.
    pub paper: [u8; 3],
}

struct Recorder<'a> {
    page: Page,
    contents: &'a mut Contents,
    tag: Option<Origin>,
    clips: Vec<Rect>,
    opacities: Vec<f32>,
    /// All that is not white so far.
    painted: Option<Rect>,
    covering_steps: usize,
    /// The area of the largest picture, if its colour is wanted.
    largest_picture: Option<f64>,
}

pub(super) fn draw<'a>(
    page: &hayro_syntax::page::Page<'a>,
    cache: &InterpreterCache<'a>,
    contents: &mut Contents,
    finds_paper: bool,
) -> Result<Page, PdfError> {
    let own = page.intersected_crop_box();
    let bounds = Rect::new(own.x0, own.y0, own.x1, own.y1);
    let settings = InterpreterSettings {
        render_content: RenderContent::PAGE,
        ..InterpreterSettings::default()
    };
    let mut recorder = Recorder {
        page: Page {
            bounds,
            glyphs: Vec::new(),
            walls: Vec::new(),
            unread: 0,
            has_picture: false,
            paper: WHITE,
        },
        contents,
        tag: None,
        clips: Vec::new(),
        opacities: Vec::new(),
        painted: None,
        covering_steps: 0,
        largest_picture: finds_paper.then_some(0.0),
    };
    let mut context = Context::new(Affine::IDENTITY, bounds, cache, page.xref(), settings);
    hayro_interpret::interpret_page(page, &mut context, &mut recorder);
    PdfError::check(
        recorder.page.glyphs.len(),
        MOST_GLYPHS,
        "letters on one page",
    )?;
    PdfError::check(
        recorder.covering_steps,
        MOST_COVERING_STEPS,
        "pairs of a shape and a letter on one page",
    )?;
    Ok(recorder.page)
}

impl Page {
    /// Turns a page in which some text is level into the page as it is stored.
    pub fn turn(quarters: u8) -> Affine {
        let (cos, sin) =
            [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)][usize::from(quarters % 4)];
        Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
    }
}

impl Recorder<'_> {
    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.page.bounds)
    }

    /// As it looks on white, and whether it hides what is under it.
    fn colour(&self, props: &DrawProps) -> ([u8; 3], bool) {
        let Paint::Color(colour) = &props.paint else {
            return ([0; 3], false);
        };
        let [red, green, blue, alpha] = colour.to_rgba().components();
        let alpha = alpha * self.opacities.iter().product::<f32>();
        let is_opaque =
            alpha > 0.99 && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        (
            [red, green, blue].map(|own| (255.0 * (1.0 - alpha + alpha * own)).round() as u8),
            is_opaque,
        )
    }

    fn add_wall(&mut self, rect: Rect, rule: Option<(Origin, [u8; 3])>) {
        if self.page.walls.len() < MOST_WALLS && rect.is_finite() && rect.overlaps(self.clip()) {
            self.page.walls.push(Wall { rect, rule });
        }
    }

    fn add_edges(&mut self, path: &BezPath) {
        for segment in path.segments() {
            let rect = segment.bounding_box();
            if matches!(segment, PathSeg::Line(_))
                && rect.width().min(rect.height()) > THICKEST_RULE
            {
                // A slanted line blocks only the room along it.
                let point = |step: u8| kurbo::ParamCurve::eval(&segment, f64::from(step) / 8.0);
                (0..8).for_each(|step| {
                    self.add_wall(Rect::from_points(point(step), point(step + 1)), None)
                });
            } else {
                self.add_wall(rect, None);
            }
        }
    }

    /// New text is drawn last, so it would show what a black bar was meant to hide.
    fn cover(&mut self, rect: Rect) {
        self.covering_steps += self.page.glyphs.len();
        if self.covering_steps <= MOST_COVERING_STEPS {
            let count = self.page.glyphs.len();
            self.page
                .glyphs
                .retain(|(turns, own)| !rect.contains(Page::turn(*turns) * own.rect().center()));
            self.page.unread += count - self.page.glyphs.len();
        }
    }

    /// Says whether the operator's bytes are understood, so that its letters can be taken out.
    fn note_codes(&mut self, shown: u32, glyphs: &[PositionedGlyph]) -> bool {
        let Some(shown) = self.contents.shown.get_mut(shown as usize) else {
            return false;
        };
        let are_pairs = self.contents.faces[shown.font as usize].has_long_codes
            && shown.bytes == 2 * glyphs.len();
        let code = |glyph: &PositionedGlyph| {
            let value = glyph.char_code();
            let len = if are_pairs {
                2
            } else {
                value.max(1).ilog2() as u8 / 8 + 1
            };
            Code {
                value,
                len,
                advance: advance(glyph),
                is_removed: false,
            }
        };
        let codes = Vec::from_iter(glyphs.iter().map(code));
        let is_understood =
            codes.iter().map(|own| usize::from(own.len)).sum::<usize>() == shown.bytes;
        if is_understood && shown.codes.is_empty() {
            shown.codes = codes;
        }
        is_understood && shown.codes.len() == glyphs.len()
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn begin_marked_content(&mut self, tag: &[u8], _: Option<&Dict<'_>>) {
        let read = |tag: &str| match tag.split_at_checked(1)? {
            ("T", number) => Some(Origin::Code {
                shown: number.parse().ok()?,
                index: 0,
            }),
            (_, numbers) => {
                let (stream, operator) = numbers.split_once('.')?;
                Some(Origin::Rule {
                    stream: stream.parse().ok()?,
                    operator: operator.parse().ok()?,
                })
            }
        };
        self.tag = str::from_utf8(tag).ok().and_then(read);
    }

    fn end_marked_content(&mut self) {
        self.tag = None;
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        // Text that is filled and then outlined comes twice, and is bold by that means.
        let Some(Origin::Code { shown, .. }) = self.tag.take() else {
            let last = self.page.glyphs.iter_mut().rev().take(run.glyphs().len());
            last.filter(|_| matches!(mode, DrawMode::Stroke(_)))
                .for_each(|own| own.1.look.style.is_bold = true);
            return;
        };
        if run.writing_mode() == WritingMode::Vertical || !self.note_codes(shown, run.glyphs()) {
            self.page.unread += run.glyphs().len();
            return;
        }
        let (operator, colour) = (&self.contents.shown[shown as usize], self.colour(&props).0);
        let face = &self.contents.faces[operator.font as usize];
        for (index, own) in (0..)
            .zip(run.glyphs())
            .take((MOST_GLYPHS + 1).saturating_sub(self.page.glyphs.len()))
        {
            let place =
                |turns: u8| (Page::turn(4 - turns) * props.transform * own.transform()).as_coeffs();
            let is_level = |&(_, [a, b, _, d, ..]): &(u8, [f64; 6])| {
                a > 0.0 && b.abs() < 0.03 * a && (2e-4..1.0).contains(&d)
            };
            let level = (0..4).map(|turns| (turns, place(turns))).find(is_level);
            let text = text_of(own);
            let Some((turns, [a, _, c, d, x, y])) = level else {
                self.page.unread += usize::from(text != " ");
                continue;
            };
            let (mut style, is_invisible) = (face.style, matches!(mode, DrawMode::Invisible));
            style.is_italic |= c > 0.1 * d;
            // The interpreter stretches the letters of a font that stands in for another.
            let width = f64::from(advance(own))
                * if face.is_embedded || is_invisible {
                    a
                } else {
                    d
                };
            let glyph = Glyph {
                text,
                x,
                y,
                width: width.max(0.0),
                size: 1000.0 * d,
                look: Look {
                    style,
                    colour,
                    ..Look::default()
                },
                origin: Origin::Code { shown, index },
                font: operator.font,
                owner: operator.owner,
                is_invisible,
                follows_space: false,
            };
            if glyph.rect().is_finite()
                && self
                    .clip()
                    .inflate(1.0, 1.0)
                    .contains(Page::turn(turns) * glyph.rect().center())
            {
                self.page.glyphs.push((turns, glyph));
            } else {
                self.page.unread += usize::from(glyph.text != " ");
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (path, (colour, is_opaque)) = (props.transform * path, self.colour(&props));
        let rect = path.bounding_box();
        let is_single = path
            .iter()
            .filter(|own| matches!(own, PathEl::MoveTo(_)))
            .count()
            == 1;
        let thickness = rect.width().min(rect.height());
        let is_filled = matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..));
        if is_single
            && is_filled
            && is_opaque
            && thickness > THICKEST_RULE
            && path.area().abs() > 0.9 * rect.area()
        {
            self.cover(rect.intersect(self.clip()));
        }
        let is_seen = colour != WHITE || self.painted.is_some_and(|own| own.contains_rect(rect));
        if is_seen && is_single && thickness <= THICKEST_RULE {
            self.add_wall(rect, self.tag.map(|own| (own, colour)));
        } else if is_seen {
            let is_box = is_single
                && rect.height() < TALLEST_HIGHLIGHT
                && path.area().abs() > 0.8 * rect.area();
            match self.tag.filter(|_| is_box) {
                Some(origin) => {
                    self.add_wall(rect, Some((origin, if is_filled { colour } else { WHITE })))
                }
                None => self.add_edges(&path),
            }
            if is_filled {
                self.painted = Some(self.painted.unwrap_or(rect).union(rect));
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::from_points(
            Point::ZERO,
            (f64::from(image.width()), f64::from(image.height())),
        );
        let rect = props
            .transform
            .transform_rect_bbox(pixels)
            .intersect(self.clip());
        self.add_edges(&rect.to_path(1.0));
        self.painted = Some(self.painted.unwrap_or(rect).union(rect));
        self.page.has_picture = true;
        if let Image::Raster(picture) = image
            && self.largest_picture.is_some_and(|own| own < rect.area())
            && u64::from(picture.width()) * u64::from(picture.height()) <= MOST_PIXELS
        {
            self.largest_picture = Some(rect.area());
            picture.with_rgba(|data, _| self.page.paper = usual_colour(&data), None);
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips
            .push(clip.path.bounding_box().intersect(self.clip()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        /// Enough to count as showing what is under it.
        const NEARLY: f32 = 0.98;
        let is_plain = mask.is_none() && blend == BlendMode::Normal;
        self.opacities.push(if is_plain {
            opacity
        } else {
            opacity.min(NEARLY)
        });
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }
}

fn advance(glyph: &Shape) -> f32 {
    match glyph {
        Shape::Outline(own) => own.advance_width(),
        Shape::Type3(own) => own.advance_width(),
    }
    .unwrap_or(0.0)
}

fn text_of(glyph: &Shape) -> CompactString {
    const LIGATURES: [&str; 7] = ["ff", "fi", "fl", "ffi", "ffl", "st", "st"];
    let text = match glyph.as_unicode() {
        Some(BfString::Char(own @ '\u{FB00}'..='\u{FB06}')) => {
            LIGATURES[own as usize - 0xFB00].into()
        }
        Some(BfString::Char(own)) => own.to_compact_string(),
        Some(BfString::String(own)) => own.into(),
        None => CompactString::default(),
    };
    let is_unknown = |own: char| {
        own.is_control() || matches!(own, '\u{E000}'..='\u{F8FF}' | '\u{FFFC}'..='\u{FFFF}')
    };
    if !text.is_empty()
        && text
            .chars()
            .all(|own| own.is_whitespace() || matches!(own, '\u{200B}' | '\u{FEFF}'))
    {
        " ".into()
    } else if text.contains(is_unknown) {
        CompactString::default()
    } else {
        text.replace(char::is_whitespace, "").into()
    }
}

fn usual_colour(picture: &ImageData) -> [u8; 3] {
    /// A prime, so that the samples fall in no column.
    const STEP: usize = 101;
    match picture {
        ImageData::Rgb(own) => commonest(own.data.as_chunks::<3>().0.iter().step_by(STEP).copied()),
        ImageData::Luma(own) => [commonest(own.data.iter().step_by(STEP).copied()); 3],
    }
}
