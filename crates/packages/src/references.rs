//! What refers to a spreadsheet's cells by their text, and would break if only the cells changed.
//!
//! Formulas never change. So a header that one names stays as it is, and a comparison with text gets a warning.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use neroli_formats::html::Attribute;
use neroli_formats::xml;
use neroli_text::{ATOM, Piece, Segment, TranslatedSegment, words};

use super::paragraph::decode_cell;
use super::part::{Part, PartWriter};

const LONGEST_COLUMN_NAME: usize = 255;
/// How many texts a warning names.
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct References {
    /// Attributes that must equal a cell.
    copies: Vec<Copy>,
    /// The names of columns in formulas and pivot tables, in lower case.
    named_columns: HashSet<String>,
    /// The texts in formulas, each with the first place that has it.
    literals: BTreeMap<Literal, String>,
}

struct Copy {
    /// Its part's index in the archive. A table has a part of its own.
    part: usize,
    value: Range<usize>,
    text: String,
    is_column: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Literal {
    text: String,
    /// Whether it may be looked for inside a cell.
    is_partial: bool,
}

/// The cells that have one text.
struct Cells {
    segments: Vec<usize>,
    /// It is `None` if they differ in it.
    translation: Option<String>,
}

impl References {
    pub fn count(&self) -> usize {
        self.copies.len()
    }

    pub fn add_column(&mut self, part: usize, name: Option<Attribute>) {
        self.copies.extend(name.map(|name| Copy {
            is_column: true,
            ..Copy::new(part, &name)
        }));
    }

    pub fn add_copy(&mut self, part: usize, attribute: Option<Attribute>) {
        self.copies
            .extend(attribute.map(|attribute| Copy::new(part, &attribute)));
    }

    pub fn add_pivot_field(&mut self, spelling: &str) {
        self.named_columns
            .insert(decode_cell(spelling).to_lowercase());
    }

    pub fn add_formula(&mut self, spelling: &str, place: &str) {
        let formula = decode_cell(spelling);
        let searches = formula.contains("SEARCH(") || formula.contains("FIND(");
        let mut characters = formula.chars().peekable();
        while let Some(opener) = characters.next() {
            let mut inside = String::new();
            if opener == '"' {
                while let Some(next) = characters
                    .next()
                    .filter(|&it| it != '"' || characters.next_if_eq(&'"').is_some())
                {
                    inside.push(next);
                }
                // A list of allowed values is one text with commas.
                let items = inside.split(',').filter(|_| formula.starts_with('"'));
                for text in items
                    .chain([inside.as_str()])
                    .filter(|text| text.contains(char::is_alphabetic))
                {
                    let is_partial = searches || text.contains('*');
                    let text = text.trim_matches(['=', '<', '>', '*', ' ']).to_owned();
                    self.literals
                        .entry(Literal { text, is_partial })
                        .or_insert_with(|| place.to_owned());
                }
            } else if opener == '[' {
                while let Some(next) = characters.next_if(|&it| it != '[' && it != ']') {
                    inside.extend(if next == '\'' {
                        characters.next()
                    } else {
                        Some(next)
                    });
                }
                self.named_columns
                    .insert(inside.trim_start_matches('@').to_lowercase());
                self.named_columns.insert(inside.to_lowercase());
            }
        }
    }

    /// Takes back the translations that would break something, makes the copies follow the rest, and gives warnings.
    pub fn settle(
        self,
        parts: &mut [Part],
        segments: &[Segment],
        translated: &mut [TranslatedSegment],
    ) -> Vec<String> {
        if self.copies.is_empty() && self.named_columns.is_empty() && self.literals.is_empty() {
            return Vec::new();
        }
        let mut cells = find_cells(parts, segments, translated);
        let kept = self.texts_to_keep(&cells);
        for same in kept.iter().filter_map(|text| cells.remove(text)) {
            same.segments
                .into_iter()
                .for_each(|index| translated[index] = segments[index].untranslated());
        }
        let mut parts: HashMap<usize, &mut Part> =
            parts.iter_mut().map(|part| (part.index, part)).collect();
        for copy in &self.copies {
            let translation = cells
                .get(&copy.text)
                .and_then(|same| same.translation.as_ref());
            if let Some((part, translation)) = parts.get_mut(&copy.part).zip(translation) {
                part.edits.replace(copy.value.clone(), &encode(translation));
            }
        }
        let kept = list(kept.iter().map(|text| format!("{text:?}")).collect());
        let compared = list(self.compared(&cells));
        let kept = kept.map(|kept| {
            format!("headers were left as they are, as formulas or pivot tables name them or they would clash: {kept}")
        });
        let compared = compared.map(|compared| {
            format!("formulas compare against text that was translated, so their results may change; check {compared}")
        });
        kept.into_iter().chain(compared).collect()
    }

    fn texts_to_keep(&self, cells: &HashMap<String, Cells>) -> BTreeSet<String> {
        let translation = |text: &str| cells.get(text).map(|same| same.translation.as_deref());
        // A table's columns must differ whichever of them are kept, so both their names count.
        let mut uses: HashMap<(usize, String), usize> = HashMap::new();
        for column in self.copies.iter().filter(|copy| copy.is_column) {
            let names = [
                Some(column.text.as_str()),
                translation(&column.text).flatten(),
            ];
            for name in names
                .into_iter()
                .flatten()
                .map(str::to_lowercase)
                .collect::<HashSet<_>>()
            {
                *uses.entry((column.part, name)).or_default() += 1;
            }
        }
        let fails = |copy: &&Copy| match translation(&copy.text) {
            None => false,
            Some(None) => true,
            Some(Some(name)) if copy.is_column => {
                let is_unfit = name.trim().is_empty() || name.chars().count() > LONGEST_COLUMN_NAME;
                is_unfit || uses[&(copy.part, name.to_lowercase())] > 1
            }
            Some(Some(_)) => false,
        };
        let named = cells
            .keys()
            .filter(|text| self.named_columns.contains(&text.to_lowercase()));
        self.copies
            .iter()
            .filter(fails)
            .map(|copy| &copy.text)
            .chain(named)
            .cloned()
            .collect()
    }

    /// The literals that matched a cell which has changed, with their places.
    fn compared(&self, cells: &HashMap<String, Cells>) -> Vec<String> {
        let is_changed =
            |(text, same): &(&String, &Cells)| same.translation.as_ref() != Some(*text);
        let texts: HashSet<String> = cells
            .iter()
            .filter(is_changed)
            .map(|(text, _)| text.trim().to_lowercase())
            .collect();
        let all_words: HashSet<&str> = texts
            .iter()
            .flat_map(|text| words(text).map(|word| &text[word]))
            .collect();
        let matches = |literal: &Literal| {
            let text = literal.text.to_lowercase();
            texts.contains(&text)
                || (literal.is_partial && words(&text).all(|word| all_words.contains(&text[word])))
        };
        let found = self.literals.iter().filter(|(literal, _)| matches(literal));
        found
            .map(|(literal, place)| format!("{:?} in {place}", literal.text))
            .collect()
    }
}

impl Copy {
    fn new(part: usize, attribute: &Attribute) -> Self {
        Self {
            part,
            value: attribute.source.clone(),
            text: decode_cell(attribute.value),
            is_column: false,
        }
    }
}

/// The cells of which any has changed, by their text.
fn find_cells(
    parts: &[Part],
    segments: &[Segment],
    translated: &[TranslatedSegment],
) -> HashMap<String, Cells> {
    let mut cells: HashMap<String, Cells> = HashMap::new();
    for part in parts {
        let PartWriter::Paragraphs(paragraphs) = &part.writer else {
            continue;
        };
        for (_, index) in paragraphs
            .iter()
            .zip(part.segments.clone())
            .filter(|(paragraph, _)| paragraph.is_cell)
        {
            let (segment, source) = (&segments[index], &part.source);
            let translation = Some(shown(source, segment, &translated[index]));
            let same = cells.entry(shown(source, segment, &segment.untranslated()));
            let same = same.or_insert_with(|| Cells {
                segments: Vec::new(),
                translation: translation.clone(),
            });
            same.segments.push(index);
            if same.translation != translation {
                same.translation = None;
            }
        }
    }
    cells.retain(|text, same| same.translation.as_ref() != Some(text));
    cells
}

/// The text of a cell, in which a segment's breaks and atoms are again what they stand for.
fn shown(source: &str, segment: &Segment, translated: &TranslatedSegment) -> String {
    let mut text = String::new();
    for piece in translated.pieces.iter() {
        match piece {
            Piece::Text { text: new } => {
                text.extend(
                    translated.text[new]
                        .chars()
                        .filter(|&it| xml::escape(it, false) != Some("")),
                );
            }
            Piece::Copy { original, .. } => {
                for (offset, character) in segment.text()[original.clone()].char_indices() {
                    let start = original.start + offset;
                    match character {
                        '\n' | ATOM => {
                            text += &decode_cell(
                                &source
                                    [segment.origins().range(start..start + character.len_utf8())],
                            )
                        }
                        _ => text.push(character),
                    }
                }
            }
            Piece::Edge(_) => {}
        }
    }
    // XML reads both as one line end, and programs differ in which they write.
    text.replace("\r\n", "\n")
}

/// As the value of an attribute.
fn encode(text: &str) -> String {
    let spell = |character: char| match xml::escape(character, true) {
        _ if character.is_ascii_control() => format!("_x{:04x}_", character as u32),
        Some(escape) => escape.to_owned(),
        None => character.to_string(),
    };
    text.chars().map(spell).collect()
}

fn list(items: Vec<String>) -> Option<String> {
    let named = items[..items.len().min(MOST_NAMED)].join(", ");
    match items.len() {
        0 => None,
        1..=MOST_NAMED => Some(named),
        count => Some(format!("{named} and {} more", count - MOST_NAMED)),
    }
}
