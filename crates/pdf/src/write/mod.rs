//! Puts the translations on their pages.

mod draw;
mod embed;
mod erase;
mod fit;
mod fonts;
mod links;
mod markdown;
mod room;
mod words;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use lopdf::{Document, Object};
use neroli_text::TranslatedSegment;

use self::draw::Canvas;
use self::fit::Setting;
pub use self::fonts::FontFile;
use self::fonts::Fonts;
pub use self::markdown::markdown;
use self::room::Surroundings;
use self::words::Text;
use crate::error::{PdfError, name_pages};
use crate::glyph::{Origin, shared_height, shared_width};
use crate::layout::{Block, Kind, Part, Plane};
use crate::{Pdf, WrittenPdf};

/// Text that had to shrink further is reported.
const LEAST_GOOD_SCALE: f64 = 0.7;
/// Text shrinks along with what looked like it, but no further than this.
const LEAST_SHARED_SCALE: f64 = 0.85;

pub fn write(
    mut pdf: Pdf,
    translated: &[TranslatedSegment],
    language: Option<&str>,
    given: &[FontFile],
) -> Result<WrittenPdf, PdfError> {
    let mut fonts = Fonts::new(given, language)?;
    fonts.compare_with(&pdf.planes);
    let mut waiting = pdf
        .paragraphs
        .iter()
        .zip(&pdf.segments)
        .zip(translated)
        .filter(|((_, own), new)| own.text() != new.text)
        .peekable();
    let (mut texts, mut removed) = (HashMap::new(), HashSet::new());
    let (mut canvases, mut small) = (BTreeMap::<usize, Canvas>::new(), BTreeSet::new());
    let mut settled = Vec::new();
    for (index, plane) in pdf.planes.iter().enumerate() {
        while let Some(((paragraph, _), new)) =
            waiting.next_if(|own| own.0.0.parts[0].plane == index)
        {
            let blocks = Vec::from_iter(
                paragraph
                    .parts
                    .iter()
                    .map(|own| &pdf.planes[own.plane].blocks[own.block]),
            );
            let text = Text::shape(paragraph, blocks[0], new, &mut fonts)
                .map_err(|missing| fonts::refusal(missing, plane.page))?;
            texts.extend(paragraph.parts.iter().copied().zip(text.divide(&blocks)));
        }
        let own = Vec::from_iter((0..plane.blocks.len()).filter_map(|block| {
            Some((
                block,
                texts.remove(&Part {
                    plane: index,
                    block,
                })?,
            ))
        }));
        let settings = fit_all(plane, &own);
        if settings.iter().any(|own| own.scale < LEAST_GOOD_SCALE) {
            small.insert(plane.page);
        }
        let canvas = canvases
            .entry(plane.page)
            .or_insert_with(|| Canvas::new(pdf.document.objects.len()));
        canvas.begin(plane, own.iter().map(|(block, _)| &plane.blocks[*block]));
        for ((block, text), setting) in own.iter().zip(&settings) {
            let block = &plane.blocks[*block];
            removed.extend(origins(block));
            canvas.draw_block(block, text, setting, &mut fonts, &pdf.contents);
        }
        removed.extend(dots_in_the_way(plane, &settings));
        canvas.end();
        settled.push(HashSet::<usize>::from_iter(own.iter().map(|own| own.0)));
    }
    // A form that is drawn twice loses its letters in both places.
    for (plane, done) in pdf.planes.iter().zip(&settled) {
        let others = plane
            .blocks
            .iter()
            .enumerate()
            .filter(|(at, own)| !done.contains(at) && own.kind != Kind::Leader);
        let lost = others
            .flat_map(|own| own.1.glyphs())
            .filter(|own| removed.contains(&own.origin));
        canvases
            .entry(plane.page)
            .or_default()
            .draw_again(plane, lost, &pdf.contents);
    }

    links::follow(&mut pdf, &canvases, &removed);
    let font_objects = fonts.embed(&mut pdf.document)?;
    erase::rewrite(
        &mut pdf.document,
        &mut pdf.contents,
        &removed,
        canvases,
        &font_objects,
    )?;
    for (&id, title) in pdf
        .bookmarks
        .iter()
        .zip(translated.iter().skip(pdf.paragraphs.len()))
    {
        if let Ok(item) = pdf.document.get_dictionary_mut(id) {
            item.set("Title", lopdf::text_string(&title.text));
        }
    }
    let mut warnings = pdf.warnings;
    warnings
        .extend(name_pages(small).map(|named| {
            format!("{named}: some text had to shrink below 70 % of its size to fit")
        }));
    let bytes = save(pdf.document, language).map_err(PdfError::damaged)?;
    Ok(WrittenPdf { bytes, warnings })
}

fn origins(block: &Block) -> impl Iterator<Item = Origin> {
    block.glyphs().map(|own| own.origin).chain(
        block
            .lines
            .iter()
            .flat_map(|own| own.extras.iter().copied()),
    )
}

/// Each takes the room that it needs, and then those that were alike take the size of the smallest.
fn fit_all(plane: &Plane, texts: &[(usize, Text)]) -> Vec<Setting> {
    let (mut surroundings, mut fitted) = (Surroundings::new(plane), Vec::new());
    let kind = |block: usize| {
        let own = &plane.blocks[block];
        (
            (2.0 * own.size).round() as u32,
            own.look.style.family,
            own.look.style.is_bold,
            own.lines.len() > 1 || own.is_wide(),
        )
    };
    let mut shared_scales = HashMap::new();
    for (block, text) in texts {
        let mut room = surroundings.room(*block);
        let setting = Setting::find(text, &room, 1.0);
        surroundings.take(*block, setting.rect, setting.lines.len(), &mut room);
        let shared = shared_scales.entry(kind(*block)).or_insert(1.0_f64);
        if setting.scale >= LEAST_SHARED_SCALE {
            *shared = shared.min(setting.scale);
        }
        fitted.push((room, setting));
    }
    let alike =
        |((block, text), (room, setting)): (&(usize, Text), (_, Setting))| match shared_scales
            [&kind(*block)]
        {
            shared if shared < setting.scale => Setting::find(text, &room, shared),
            _ => setting,
        };
    texts.iter().zip(fitted).map(alike).collect()
}

fn dots_in_the_way(plane: &Plane, settings: &[Setting]) -> impl Iterator<Item = Origin> {
    let leaders = plane.blocks.iter().filter(|own| own.kind == Kind::Leader);
    leaders.flat_map(|leader| {
        let beside = settings
            .iter()
            .filter(|own| shared_height(own.rect, leader.rect) > 0.3 * leader.size);
        let taken = Vec::from_iter(beside.map(|own| own.rect));
        let is_in_the_way = move |own: &&crate::glyph::Glyph| {
            taken
                .iter()
                .any(|&rect| shared_width(rect, own.rect()) > -0.2 * own.size)
        };
        leader.glyphs().filter(is_in_the_way).map(|own| own.origin)
    })
}

/// The file is written whole, since an update would keep the old text.
fn save(mut document: Document, language: Option<&str>) -> Result<Vec<u8>, lopdf::Error> {
    for element in document
        .objects
        .values_mut()
        .filter_map(|own| own.as_dict_mut().ok())
    {
        let kind = element
            .get(b"S")
            .and_then(Object::as_name)
            .ok()
            .filter(|_| element.has(b"P"));
        if kind.is_some_and(|own| own != b"Figure" && own != b"Formula") {
            element.remove(b"ActualText");
            element.remove(b"Lang");
        }
    }
    let catalog = document.catalog_mut()?;
    catalog.remove(b"Perms");
    match language {
        Some(code) => catalog.set("Lang", Object::string_literal(code)),
        None => _ = catalog.remove(b"Lang"),
    }
    document.prune_objects();
    // What the source forbids, such as copying, stays forbidden.
    if let Some(state) = document.encryption_state.take() {
        document.encrypt(&state)?;
    }
    let mut bytes = Vec::new();
    document.save_to(&mut bytes)?;
    Ok(bytes)
}
