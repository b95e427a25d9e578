//! From letters to lines, from lines to blocks, and from blocks to the paragraphs that are translated.

mod atoms;
mod blocks;
mod groups;
mod joint;
mod lines;
mod paragraphs;
mod words;

use kurbo::{Affine, Rect};
use neroli_text::narrow;

pub use self::blocks::{Block, Kind};
pub use self::lines::Line;
pub use self::paragraphs::{Atom, Paragraph, Part, paragraphs};
use crate::error::{PdfError, name_pages};
use crate::glyph::{Family, Glyph, Wall, commonest};
use crate::read::{Annotations, Page};

const MOST_LINES: usize = 10_000;

/// The text of a page that runs in one direction, with the page turned so that it is level.
pub struct Plane {
    pub page: usize,
    pub to_page: Affine,
    pub bounds: Rect,
    /// In the order in which they are drawn.
    pub blocks: Vec<Block>,
    pub walls: Vec<Rect>,
    pub paper: [u8; 3],
}

pub fn planes(mut pages: Vec<Page>, annotations: &Annotations) -> Result<Vec<Plane>, PdfError> {
    see_through_typewriter(&mut pages);
    for (link, own) in annotations.links.iter().enumerate() {
        for (turns, glyph) in &mut pages[own.page].glyphs {
            let centre = Page::turn(*turns) * glyph.rect().center();
            if own.parts.iter().any(|part| part.1.contains(centre)) {
                glyph.look.link = Some(narrow(link));
            }
        }
    }
    let mut planes = Vec::new();
    for (index, page) in pages.into_iter().enumerate() {
        let first = planes.len();
        let fields = annotations.fields.iter().filter(|own| own.0 == index);
        let walls = Vec::from_iter(page.walls.into_iter().chain(fields.map(|own| Wall {
            rect: own.1,
            rule: None,
        })));
        let mut by_turns: [Vec<Glyph>; 4] = Default::default();
        page.glyphs
            .into_iter()
            .for_each(|(turns, own)| by_turns[usize::from(turns)].push(own));
        for (turns, glyphs) in (0..).zip(by_turns).filter(|own| !own.1.is_empty()) {
            let (to_page, turn_back) = (Page::turn(turns), |own| {
                Page::turn(4 - turns).transform_rect_bbox(own)
            });
            let mut walls = Vec::from_iter(walls.iter().map(|own| Wall {
                rect: turn_back(own.rect),
                ..*own
            }));
            let lines = lines::find(glyphs, &mut walls, MOST_LINES)?;
            let walls = Vec::from_iter(walls.into_iter().map(|own| own.rect));
            let blocks = blocks::gather(lines, &walls);
            planes.push(Plane {
                page: index,
                to_page,
                bounds: turn_back(page.bounds),
                blocks,
                walls,
                paper: page.paper,
            });
        }
        wall_off(&mut planes[first..]);
    }
    Ok(planes)
}

/// Text may be monospaced for its looks, and its user would then not know why it stayed.
pub fn warning_of_code(planes: &[Plane]) -> Option<String> {
    const LEAST_LETTERS: usize = 20;
    let is_typed = |own: &&Glyph| own.is_letter() && own.look.style.family == Family::Monospaced;
    let is_code = |own: &Block| {
        own.kind == Kind::Fixed && own.glyphs().filter(is_typed).count() >= LEAST_LETTERS
    };
    let pages = planes
        .iter()
        .filter(|own| own.blocks.iter().any(is_code))
        .map(|own| own.page);
    let named = name_pages(std::collections::BTreeSet::from_iter(pages))?;
    Some(format!(
        "{named}: text in a monospaced font was taken for code, and left as it is"
    ))
}

/// A document that is nearly all monospaced, as a screenplay or a scan's text layer is, is no code.
fn see_through_typewriter(pages: &mut [Page]) {
    let all = || {
        pages
            .iter()
            .flat_map(|own| &own.glyphs)
            .filter(|own| own.1.is_letter())
    };
    let is_typed = 5 * all()
        .filter(|own| own.1.look.style.family == Family::Monospaced)
        .count()
        > 4 * all().count();
    for (_, glyph) in pages.iter_mut().flat_map(|own| &mut own.glyphs) {
        let family = &mut glyph.look.style.family;
        if glyph.is_invisible {
            (*family, glyph.look.colour) = (Family::Sans, [0; 3]);
        } else if is_typed && *family == Family::Monospaced {
            *family = Family::Typed;
        }
    }
}

/// Makes the text of each direction a wall for that of the others.
fn wall_off(planes: &mut [Plane]) {
    for from in 0..planes.len() {
        for to in (0..planes.len()).filter(|&own| own != from) {
            let turn = planes[to].to_page.inverse() * planes[from].to_page;
            let rects = Vec::from_iter(
                planes[from]
                    .blocks
                    .iter()
                    .map(|own| turn.transform_rect_bbox(own.rect)),
            );
            planes[to].walls.extend(rects);
        }
    }
}

/// To a tenth of a point.
pub fn usual_size<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>) -> f64 {
    f64::from(
        commonest(
            glyphs
                .into_iter()
                .map(|own| (10.0 * own.size).round() as u32),
        )
        .max(1),
    ) / 10.0
}
