//! Puts into the file the parts of the fonts that were used.

use std::fmt::Write;

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};
use skrifa::raw::TableProvider;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::fonts::{Font, Fonts};
use crate::error::PdfError;

impl Fonts {
    /// Gives the object of each font that was used.
    pub fn embed(&self, document: &mut Document) -> Result<Vec<Option<ObjectId>>, PdfError> {
        let embed = |font: &Font| {
            let unusable =
                || PdfError::Font("a font cannot be embedded; give another with --font".to_owned());
            (!font.texts.is_empty())
                .then(|| font.embed(document).ok_or_else(unusable))
                .transpose()
        };
        self.all.iter().map(embed).collect()
    }
}

impl Font {
    fn embed(&self, document: &mut Document) -> Option<ObjectId> {
        let font = FontRef::from_index(self.data(), self.index).ok()?;
        let subset = subsetter::subset(self.data(), self.index, &self.used).ok()?;
        let own = font
            .localized_strings(StringId::POSTSCRIPT_NAME)
            .english_or_first();
        let own = String::from_iter(
            own.into_iter()
                .flat_map(|own| own.chars())
                .filter(char::is_ascii_graphic),
        );
        // Subsets of one font must differ in their names.
        let sum = self.used.remapped_gids().fold(0_u32, |sum, own| {
            sum.wrapping_mul(31).wrapping_add(own.into())
        });
        let tag =
            String::from_iter((0..6).map(|at| char::from(b'A' + (sum >> (5 * at)) as u8 % 26)));
        let name = Object::Name(format!("{tag}+{own}").into());

        let is_compact = font.cff().is_ok();
        let mut add_stream = |dictionary, content| {
            let mut stream = Stream::new(dictionary, content);
            stream.compress().ok().map(|()| document.add_object(stream))
        };
        let about = if is_compact {
            dictionary! { "Subtype" => "OpenType" }
        } else {
            dictionary! { "Length1" => subset.len() as i64 }
        };
        let (file, texts) = (
            add_stream(about, subset)?,
            add_stream(Dictionary::new(), self.map_of_texts().into())?,
        );
        let descriptor = document.add_object(dictionary! {
            "Type" => "FontDescriptor", "FontName" => name.clone(), "Flags" => 4, "StemV" => 80, "ItalicAngle" => 0,
            "FontBBox" => [-1000, -500, 2000, 1200].map(Object::from).to_vec(),
            "Ascent" => 760, "Descent" => -240, "CapHeight" => 730,
            if is_compact { "FontFile3" } else { "FontFile2" } => file,
        });
        let widths = Vec::from_iter(
            self.used
                .remapped_gids()
                .map(|own| Object::Real(1000.0 * self.advance(own))),
        );
        let mut inner = dictionary! {
            "Type" => "Font", "BaseFont" => name.clone(), "FontDescriptor" => descriptor,
            "Subtype" => if is_compact { "CIDFontType0" } else { "CIDFontType2" },
            "CIDSystemInfo" => dictionary! {
                "Registry" => Object::string_literal("Adobe"), "Ordering" => Object::string_literal("Identity"), "Supplement" => 0,
            },
            "W" => vec![0.into(), widths.into()],
        };
        if !is_compact {
            inner.set("CIDToGIDMap", "Identity");
        }
        let inner = document.add_object(inner);
        Some(document.add_object(dictionary! {
            "Type" => "Font", "Subtype" => "Type0", "BaseFont" => name, "Encoding" => "Identity-H",
            "DescendantFonts" => vec![inner.into()], "ToUnicode" => texts,
        }))
    }

    /// What lets a viewer search and copy the text.
    fn map_of_texts(&self) -> String {
        /// The format allows no longer lists.
        const LIST_LEN: usize = 100;
        let mut map = "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n\
            /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
            /CMapName /Adobe-Identity-UCS def /CMapType 2 def\n1 begincodespacerange <0000> <FFFF> endcodespacerange\n"
            .to_owned();
        for list in Vec::from_iter(&self.texts).chunks(LIST_LEN) {
            _ = writeln!(map, "{} beginbfchar", list.len());
            for (code, text) in list {
                _ = writeln!(map, "<{code:04X}> <{}>", in_hex(text));
            }
            map += "endbfchar\n";
        }
        map + "endcmap CMapName currentdict /CMap defineresource pop end end\n"
    }
}

/// As UTF-16.
pub fn in_hex(text: &str) -> String {
    text.encode_utf16()
        .map(|own| format!("{own:04X}"))
        .collect()
}
