//! Finds a font for each character, and shapes words with it.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use subsetter::GlyphRemapper;

use crate::error::PdfError;
use crate::glyph::Style;
use crate::layout::{Kind, Plane};
use crate::typefaces::built_in;

/// The bytes of a TrueType or OpenType font, or of a collection of those.
pub type FontFile = Arc<[u8]>;

pub struct Font {
    /// Shared with the shaper, since a Chinese font has 20 MB.
    data: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub index: u32,
    shaper: harfrust::Font,
    /// Numbers the glyphs that are drawn.
    pub used: GlyphRemapper,
    /// What each of those stands for, by that number.
    pub texts: BTreeMap<u16, String>,
}

/// Its measures are in units of the font's size.
pub struct Shaped {
    pub font: usize,
    pub text: String,
    pub glyphs: Vec<ShapedGlyph>,
    pub width: f64,
}

pub struct ShapedGlyph {
    pub id: u16,
    /// The part of the text that it belongs to.
    pub cluster: std::ops::Range<usize>,
    pub x: f64,
    pub y: f64,
    /// What a viewer moves on by.
    pub advance: f64,
}

#[derive(Default)]
pub struct Fonts {
    pub all: Vec<Font>,
    given: usize,
    language: Option<String>,
    built_in: HashMap<Style, usize>,
    system: Option<fontdb::Database>,
    from_system: Vec<(usize, bool)>,
    choices: HashMap<(char, Style), usize>,
    shaped: HashMap<(usize, bool), HashMap<String, Rc<Shaped>>>,
    /// How wide each of the file's fonts runs, in units of how wide ours does.
    widths: HashMap<u32, [f64; 2]>,
}

fn has(data: &[u8], index: u32, character: char) -> bool {
    FontRef::from_index(data, index).is_ok_and(|own| {
        own.charmap()
            .map(character)
            .is_some_and(|id| id.to_u32() != 0 && own.outline_glyphs().get(id).is_some())
    })
}

pub fn refusal(missing: char, page: usize) -> PdfError {
    PdfError::Font(format!(
        "page {}: no font has the character “{missing}” (U+{:04X}); install one for its script, such as Noto's, or give one with --font",
        page + 1,
        u32::from(missing)
    ))
}

impl Font {
    pub fn data(&self) -> &[u8] {
        (*self.data).as_ref()
    }

    /// In units of its size.
    pub fn advance(&self, id: u16) -> f64 {
        let metrics = FontRef::from_index(self.data(), self.index)
            .ok()
            .map(|own| own.glyph_metrics(Size::unscaled(), LocationRef::default()));
        f64::from(
            metrics
                .and_then(|own| own.advance_width(id.into()))
                .unwrap_or(0.0),
        ) / self.units()
    }

    pub fn units(&self) -> f64 {
        f64::from(self.shaper.units_per_em().max(1))
    }
}

impl Fonts {
    pub fn new(given: &[FontFile], language: Option<&str>) -> Result<Self, PdfError> {
        let mut fonts = Self {
            given: given.len(),
            language: language.map(str::to_owned),
            ..Self::default()
        };
        for (number, file) in (1..).zip(given) {
            let unsound = || {
                PdfError::Font(format!(
                    "font {number} of those given is no TrueType or OpenType font; give a .ttf, .otf or .ttc file"
                ))
            };
            fonts.add(Arc::clone(file), 0).ok_or_else(unsound)?;
        }
        Ok(fonts)
    }

    fn add(&mut self, data: impl AsRef<[u8]> + Send + Sync + 'static, index: u32) -> Option<usize> {
        FontRef::from_index(data.as_ref(), index).ok()?;
        let data: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(data);
        let shaper = harfrust::Font::new(Arc::clone(&data), index)?;
        self.all.push(Font {
            data,
            index,
            shaper,
            used: GlyphRemapper::new(),
            texts: BTreeMap::new(),
        });
        Some(self.all.len() - 1)
    }

    fn of_style(&mut self, style: Style) -> Option<usize> {
        if !self.built_in.contains_key(&style) {
            let index = self.add(built_in(style), 0)?;
            self.built_in.insert(style, index);
        }
        self.built_in.get(&style).copied()
    }

    /// Learns how wide the file's letters are beside ours.
    pub fn compare_with(&mut self, planes: &[Plane]) {
        let mut advances = HashMap::new();
        let blocks = planes
            .iter()
            .flat_map(|own| &own.blocks)
            .filter(|own| own.kind == Kind::Prose);
        for glyph in blocks
            .flat_map(|own| own.glyphs())
            .filter(|own| own.text.len() == 1 && own.is_letter())
        {
            let (style, letter) = (glyph.look.style, char::from(glyph.text.as_bytes()[0]));
            let ours = *advances.entry((style, letter)).or_insert_with(|| {
                self.of_style(style)
                    .map_or(0.0, |font| self.shape(font, &glyph.text, false).width)
            });
            let sums = self.widths.entry(glyph.font).or_default();
            *sums = [sums[0] + glyph.width / glyph.size, sums[1] + ours];
        }
    }

    /// By how much to scale our letters, and then their widths alone, for them to look like those of this `font`.
    pub fn scales(&self, font: u32) -> [f64; 2] {
        let ratio = self
            .widths
            .get(&font)
            .map_or(1.0, |own| own[0] / own[1].max(0.01));
        let size = ratio.sqrt().clamp(0.92, 1.0);
        [size, (0.98 * ratio / size).clamp(0.85, 1.0)]
    }

    /// A mark or a joiner stays in the font of the character `before` it.
    pub fn choose(
        &mut self,
        character: char,
        style: Style,
        before: Option<usize>,
    ) -> Option<usize> {
        let is_attached = matches!(
            unicode_bidi::bidi_class(character),
            unicode_bidi::BidiClass::NSM | unicode_bidi::BidiClass::BN
        );
        let is_ignorable =
            matches!(character, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}');
        let has_it = |fonts: &Self, font: usize| {
            has(fonts.all[font].data(), fonts.all[font].index, character)
        };
        if let Some(font) = before.filter(|&own| is_ignorable || (is_attached && has_it(self, own)))
        {
            return Some(font);
        }
        if let Some(&font) = self.choices.get(&(character, style)) {
            return Some(font);
        }
        let upright = Style {
            is_bold: style.is_bold,
            ..Style::default()
        };
        let mut order = Vec::from_iter(
            [style, upright, Style::default()]
                .into_iter()
                .filter_map(|own| self.of_style(own)),
        );
        // A font is given for other scripts, and lacks the bold and the italics that ours have.
        let is_european = character < '\u{530}' || ('\u{1E00}'..'\u{2200}').contains(&character);
        let at = if is_european { order.len() } else { 0 };
        order.splice(at..at, 0..self.given);
        let font = order
            .into_iter()
            .find(|&own| has_it(self, own))
            .or_else(|| self.find_in_system(character, style.is_bold))?;
        self.choices.insert((character, style), font);
        Some(font)
    }

    fn find_in_system(&mut self, character: char, is_bold: bool) -> Option<usize> {
        let is_fit = |&&(font, bold): &&(usize, bool)| {
            bold == is_bold && has(self.all[font].data(), self.all[font].index, character)
        };
        if let Some(known) = self.from_system.iter().find(is_fit) {
            return Some(known.0);
        }
        let system = self.system.get_or_insert_with(|| {
            let mut own = fontdb::Database::new();
            own.load_system_fonts();
            own
        });
        // Chinese, Japanese and Korean draw the same characters differently.
        let region = match self.language.as_deref().unwrap_or_default() {
            "ja" => "jp-",
            "ko" => "kr-",
            "zh-Hant" | "zh-TW" | "zh-HK" => "tc-",
            _ => "sc-",
        };
        let mut faces = Vec::from_iter(system.faces());
        faces.sort_by_cached_key(|own| {
            let name = own.post_script_name.to_lowercase();
            let weight = own.weight.0.abs_diff(if is_bold { 700 } else { 400 });
            (
                own.style != fontdb::Style::Normal,
                weight,
                own.monospaced,
                !name.starts_with("notosans"),
                !name.contains(region),
                name,
            )
        });
        let copy = |data: &[u8], index| has(data, index, character).then(|| (data.to_vec(), index));
        let (data, index) = faces
            .iter()
            .find_map(|own| system.with_face_data(own.id, copy)?)?;
        let font = self.add(data, index)?;
        self.from_system.push((font, is_bold));
        Some(font)
    }

    pub fn shape(&mut self, font: usize, text: &str, is_right_to_left: bool) -> Rc<Shaped> {
        let known = self.shaped.entry((font, is_right_to_left)).or_default();
        if let Some(own) = known.get(text) {
            return own.clone();
        }
        let (own, mut buffer) = (&self.all[font], Buffer::new());
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        // It fails only for a buffer that has no direction, or is shaped already.
        _ = harfrust::shape(
            &ShaperFont::new(&own.shaper),
            &mut buffer,
            ShapeOptions::default(),
        );
        let mut starts =
            Vec::from_iter(buffer.glyph_infos().iter().map(|own| own.cluster as usize));
        starts.sort_unstable();
        let mut shaped = Shaped {
            font,
            text: text.to_owned(),
            glyphs: Vec::new(),
            width: 0.0,
        };
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let (id, start) = (info.glyph_id as u16, info.cluster as usize);
            let end = starts
                .get(starts.partition_point(|&own| own <= start))
                .copied()
                .unwrap_or(text.len());
            let [x, y, advance] = [position.x_offset, position.y_offset, position.x_advance]
                .map(|value| f64::from(value) / own.units());
            shaped.glyphs.push(ShapedGlyph {
                id,
                cluster: start..end,
                x: shaped.width + x,
                y,
                advance: own.advance(id),
            });
            shaped.width += advance;
        }
        known
            .entry(text.to_owned())
            .or_insert(Rc::new(shaped))
            .clone()
    }
}
