//! The fonts that are part of the program.

use std::sync::LazyLock;

use skrifa::{FontRef, MetadataProvider};

use crate::glyph::{Family, Style};

pub fn built_in(style: Style) -> &'static [u8] {
    use dejavu::{sans_condensed as sans, sans_mono as mono, serif_condensed as serif};
    let faces = match style.family {
        Family::Serif => [
            serif::regular,
            serif::italic,
            serif::bold,
            serif::bold_italic,
        ],
        Family::Monospaced | Family::Typed => {
            [mono::regular, mono::oblique, mono::bold, mono::bold_oblique]
        }
        Family::Sans | Family::Symbols => {
            [sans::regular, sans::oblique, sans::bold, sans::bold_oblique]
        }
    };
    faces[2 * usize::from(style.is_bold) + usize::from(style.is_italic)]()
}

/// Whether it can be written on a machine without fonts.
pub fn is_built_in(character: char) -> bool {
    static MAP: LazyLock<Option<skrifa::charmap::Charmap>> =
        LazyLock::new(|| Some(FontRef::new(built_in(Style::default())).ok()?.charmap()));
    character.is_ascii() || MAP.as_ref().is_some_and(|own| own.map(character).is_some())
}
