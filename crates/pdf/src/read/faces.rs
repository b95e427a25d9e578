//! What kind of letters one of the file's fonts has.

use lopdf::{Dictionary, Document, Object};

use super::{dictionary, list, name, value};
use crate::glyph::{Family, Style};

const SYMBOLS: &str = "math symbol dingbat wingding webding awesome icons cmmi cmsy cmbsy cmex msam msbm txmi txsy txex pxmi \
    pxsy mtmi mtsy mtex stmary wasy rsfs eufm eusm lasy";
const MONOSPACED: &str = "mono courier consol menlo monaco typewriter cmtt sftt ectt txtt cmsltt sourcecode firacode cascadia \
    nimbusmon luximon mplus1mn zi4";
const SANS: &str = "sans arial helvet calibri gothic grotes verdana tahoma segoe biolinum cmss sfss nimbussan aptos roboto";
const SERIF: &str = "serif times roman georgia garamond cambria libertin palatino palladio minion century caslon baskerville \
    bookman charter charis cmr cmbx cmti cmsl cmcsc sfrm sfbx sfti nimbusrom termes pagella rawlinson antiqua mincho song tinos";
const BOLD: &str = "bold black heavy demi -medi cmbx sfbx libertinetb biolinumtb";
const ITALIC: &str = "ital obli cmti cmsl sfti cmbxti libertineti libertinetbi";

pub struct Face {
    /// The font's dictionary, or a reference to it.
    pub object: Object,
    pub style: Style,
    pub has_long_codes: bool,
    pub is_embedded: bool,
}

impl Face {
    pub fn read(document: &Document, object: &Object) -> Self {
        let empty = Dictionary::new();
        let follow = |own| document.dereference(own).ok()?.1.as_dict().ok();
        let font = follow(object).unwrap_or(&empty);
        let inner = list(document, font, "DescendantFonts")
            .first()
            .and_then(follow)
            .unwrap_or(font);
        let descriptor = dictionary(document, inner, "FontDescriptor").unwrap_or(&empty);
        let number = |key: &str| {
            value(document, descriptor, key)
                .and_then(|own| own.as_float().ok())
                .unwrap_or(0.0)
        };
        let has_flag = |bit: u32| number("Flags") as u32 >> (bit - 1) & 1 == 1;
        let own = name(document, font, "BaseFont")
            .rsplit('+')
            .next()
            .unwrap_or_default()
            .to_lowercase()
            .replace("monotype", "");
        let is_among = |names: &str| names.split(' ').any(|part| own.contains(part));
        let family = match () {
            _ if is_among(SYMBOLS) => Family::Symbols,
            _ if is_among(MONOSPACED) => Family::Monospaced,
            _ if is_among(SANS) => Family::Sans,
            _ if is_among(SERIF) || has_flag(2) => Family::Serif,
            _ => Family::Sans,
        };
        Self {
            object: object.clone(),
            style: Style {
                family,
                is_bold: is_among(BOLD) || number("FontWeight") >= 600.0 || has_flag(19),
                is_italic: is_among(ITALIC)
                    || own.ends_with("it")
                    || number("ItalicAngle").abs() > 4.0,
            },
            has_long_codes: name(document, font, "Subtype") == "Type0",
            is_embedded: descriptor
                .iter()
                .any(|(key, _)| key.starts_with(b"FontFile")),
        }
    }
}
