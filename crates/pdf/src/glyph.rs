//! What is drawn on a page. All measures are in points, and `y` grows upwards.

use compact_str::CompactString;
use kurbo::Rect;

/// How far letters reach above and below their line, in units of their size.
pub const ASCENT: f64 = 0.75;
pub const DESCENT: f64 = 0.2;
pub const THICKEST_RULE: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    #[default]
    Sans,
    Serif,
    Monospaced,
    /// Monospaced, but no code.
    Typed,
    /// Of formulas and icons.
    Symbols,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Style {
    pub family: Family,
    pub is_bold: bool,
    pub is_italic: bool,
}

/// All that follows its words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Look {
    pub style: Style,
    pub colour: [u8; 3],
    pub is_underlined: bool,
    /// The colour behind it.
    pub highlight: Option<[u8; 3]>,
    /// Its index among the links.
    pub link: Option<u32>,
}

/// What in the file draws something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// One of the codes that a text operator shows, by their indices.
    Code { shown: u32, index: u32 },
    /// An operator that paints one thin line, or a small box.
    Rule { stream: u32, operator: u32 },
}

/// A letter or, within a formula, a bar.
#[derive(Clone, Debug)]
pub struct Glyph {
    /// It is empty if the file does not tell.
    pub text: CompactString,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub size: f64,
    pub look: Look,
    pub origin: Origin,
    /// Its index among the file's fonts.
    pub font: u32,
    /// The paragraph of a tagged file's structure that it belongs to.
    pub owner: Option<u32>,
    /// As the recognised text of a scan is.
    pub is_invisible: bool,
    pub follows_space: bool,
}

/// An edge of a shape or a picture, which text must not cross.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub rect: Rect,
    /// If it is a shape by itself that may belong to some words, as an underline or a highlight does.
    pub rule: Option<(Origin, [u8; 3])>,
}

impl Wall {
    pub fn is_box(&self) -> bool {
        self.rule.is_some() && self.rect.width().min(self.rect.height()) > THICKEST_RULE
    }

    pub fn edges(&self) -> [Self; 4] {
        let (own, Rect { x0, y0, x1, y1 }) = (self.rect, self.rect);
        [
            Rect { x1: x0, ..own },
            Rect { x0: x1, ..own },
            Rect { y1: y0, ..own },
            Rect { y0: y1, ..own },
        ]
        .map(|rect| Self { rect, rule: None })
    }
}

impl Glyph {
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn rect(&self) -> Rect {
        Rect::new(
            self.x,
            self.y - DESCENT * self.size,
            self.right(),
            self.y + ASCENT * self.size,
        )
    }

    pub fn is_letter(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }
}

pub fn text_of(glyphs: &[Glyph]) -> String {
    let mut text = String::new();
    for glyph in glyphs {
        if glyph.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += &glyph.text;
    }
    text
}

pub fn bounds(rects: impl IntoIterator<Item = Rect>) -> Rect {
    rects
        .into_iter()
        .reduce(|all, own| all.union(own))
        .unwrap_or_default()
}

/// How much of their widths they share. It is negative for a gap.
pub fn shared_width(one: Rect, other: Rect) -> f64 {
    one.x1.min(other.x1) - one.x0.max(other.x0)
}

pub fn shared_height(one: Rect, other: Rect) -> f64 {
    one.y1.min(other.y1) - one.y0.max(other.y0)
}

/// The value that occurs most often.
pub fn commonest<T: Ord + Copy + Default>(values: impl IntoIterator<Item = T>) -> T {
    let mut all = Vec::from_iter(values);
    all.sort_unstable();
    all.chunk_by(T::eq)
        .max_by_key(|same| same.len())
        .map_or_else(T::default, |same| same[0])
}
