//! What a workbook's cells hold, and what its formulas and rules do with text.

use std::collections::{BTreeMap, HashMap};

use neroli_text::narrow;

use super::area::{Area, Slice};

/// With more, no text that a formula may read is translated.
const MOST_CELLS: usize = 8 << 20;

/// The name of all that [`Facts::addresses`] name. No workbook can have such a name.
pub(crate) const ADDRESSED: &str = "(indirect)";

/// Stands for a text in any letter case, since formulas compare texts without regard to that.
pub(crate) type TextId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reference {
    Area(Area),
    /// Of a range, a formula or a table, in lower case.
    Name(String),
    /// Any name that starts so, in lower case, and any cell of a sheet whose name does.
    Starting(String),
    /// Of the table with this name.
    Column(String, TextId),
    /// In quotation marks, in the formula itself.
    Literal(TextId),
}

/// The texts that an expression may give. A number has none.
#[derive(Clone, Default)]
pub(crate) struct Value {
    pub origins: Vec<(Reference, Slice)>,
    /// Whether it may be a text that no cell or literal has, as one that was joined or cut is.
    pub is_computed: bool,
    /// Whether it is just one reference, whose first row and column are then known.
    pub is_reference: bool,
    /// If it is just this number.
    pub number: Option<f64>,
}

/// A result that depends on how some texts are spelt.
pub(crate) enum Use {
    /// On every letter.
    Spelling(Value),
    /// On whether they read as numbers or dates.
    Number(Value),
    /// On which of them are the same.
    Equality {
        sides: [Value; 2],
        /// Whether wildcards and signs of comparison count in the first.
        is_pattern: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Content {
    Text(TextId),
    /// Its index among the formulas.
    Formula(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    /// Its sheet, its column and its row.
    pub place: [u32; 3],
    pub content: Content,
}

#[derive(Default)]
pub(crate) struct Text {
    pub folded: String,
    /// Whether something depends on its spelling.
    pub is_kept: bool,
    /// Whether it is compared with others.
    pub is_compared: bool,
    /// Whether it also stands in a place where it is not translated.
    pub stays_somewhere: bool,
}

/// Its cells may come to hold any of its choices, whatever they hold now.
pub(crate) struct DropDown {
    pub areas: Vec<Area>,
    pub choices: Value,
}

#[derive(Default)]
pub(crate) struct Facts {
    pub(crate) texts: Vec<Text>,
    ids: HashMap<String, TextId>,
    pub(crate) sheets: Vec<String>,
    sheet_ids: HashMap<String, u32>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) formulas: Vec<Value>,
    /// Each sheet may give a name a meaning of its own, and all of those count.
    pub(crate) names: BTreeMap<String, Value>,
    pub(crate) columns: HashMap<(String, TextId), Area>,
    pub(crate) uses: Vec<Use>,
    pub(crate) drop_downs: Vec<DropDown>,
    /// All the cells and literals that `INDIRECT` is given as they are.
    pub(crate) addresses: Value,
    /// Whether the workbook is too large or too tangled to follow.
    pub(crate) is_beyond_reach: bool,
    /// Whether a criterion may match a part of a cell, as OpenDocument allows.
    pub(crate) matches_parts: bool,
}

impl Facts {
    pub(crate) fn text(&mut self, text: &str) -> TextId {
        let texts = &mut self.texts;
        *self.ids.entry(folded(text)).or_insert_with_key(|folded| {
            texts.push(Text {
                folded: folded.clone(),
                ..Text::default()
            });
            narrow(texts.len() - 1)
        })
    }

    /// Says that a text must stay as it is, wherever it stands.
    pub(crate) fn keep(&mut self, text: &str) -> TextId {
        let id = self.text(text);
        self.texts[id as usize].is_kept = true;
        id
    }

    pub(crate) fn sheet(&mut self, name: &str) -> u32 {
        let sheets = &mut self.sheets;
        *self
            .sheet_ids
            .entry(name.to_lowercase())
            .or_insert_with(|| {
                sheets.push(name.to_owned());
                narrow(sheets.len() - 1)
            })
    }

    /// Gives each cell of an `area` this content.
    pub(crate) fn fill(&mut self, area: Area, content: Content) {
        let len = |span: [u32; 2]| span[1].saturating_sub(span[0]) as usize + 1;
        let count = len(area.rows).saturating_mul(len(area.columns));
        if count > MOST_CELLS - self.cells.len() {
            self.is_beyond_reach = true;
            return;
        }
        for column in area.columns[0]..=area.columns[1] {
            for row in area.rows[0]..=area.rows[1] {
                let place = [area.sheet.unwrap_or_default(), column, row];
                self.cells.push(Cell { place, content });
            }
        }
    }

    /// Gives the cells of an `area` a formula with this `value`, and returns its index.
    pub(crate) fn add_formula(&mut self, area: Area, value: Value) -> u32 {
        let index = narrow(self.formulas.len());
        if value.may_be_text() {
            self.fill(area, Content::Formula(index));
        }
        self.formulas.push(value);
        index
    }

    pub(crate) fn define(&mut self, name: &str, value: Value) {
        self.names
            .entry(name.to_lowercase())
            .or_default()
            .add(value);
    }

    /// Returns what the `address` names, which is looked up later.
    pub(crate) fn add_address(&mut self, address: Value) -> Value {
        self.addresses.add(address);
        Value::of(Reference::Name(ADDRESSED.to_owned()))
    }

    pub(crate) fn add_drop_down(&mut self, areas: Vec<Area>, choices: Value) {
        self.compare([Value::of_areas(&areas), choices.clone()], false);
        self.drop_downs.push(DropDown { areas, choices });
    }

    pub(crate) fn depend_on_spelling(&mut self, value: Value) {
        for (origin, _) in &value.origins {
            if let Reference::Literal(id) = *origin {
                self.texts[id as usize].is_kept = true;
            }
        }
        if !value.origins.is_empty() {
            self.uses.push(Use::Spelling(value));
        }
    }

    pub(crate) fn read_as_number(&mut self, value: Value) {
        if !value.origins.is_empty() {
            self.uses.push(Use::Number(value));
        }
    }

    pub(crate) fn compare(&mut self, sides: [Value; 2], is_pattern: bool) {
        if is_pattern && self.matches_parts {
            self.order(sides);
        } else if sides.iter().all(Value::may_be_text) {
            self.uses.push(Use::Equality { sides, is_pattern });
        }
    }

    /// Any text is greater than any number, so only two texts are compared by their letters.
    pub(crate) fn order(&mut self, sides: [Value; 2]) {
        if sides.iter().all(Value::may_be_text) {
            sides
                .into_iter()
                .for_each(|side| self.depend_on_spelling(side));
        }
    }
}

impl Value {
    pub fn of(reference: Reference) -> Self {
        Self {
            origins: vec![(reference, Slice::Whole)],
            is_reference: true,
            ..Self::default()
        }
    }

    pub fn of_areas(areas: &[Area]) -> Self {
        let origin = |&area: &Area| (Reference::Area(area), Slice::Whole);
        Self {
            origins: areas.iter().map(origin).collect(),
            ..Self::default()
        }
    }

    pub fn of_any_cell() -> Self {
        Self::of_areas(&[Area::all_of(None)])
    }

    pub fn computed() -> Self {
        Self {
            is_computed: true,
            ..Self::default()
        }
    }

    pub fn may_be_text(&self) -> bool {
        self.is_computed || !self.origins.is_empty()
    }

    /// Makes it either itself or the `other`.
    pub fn add(&mut self, other: Self) {
        self.is_reference = other.is_reference && !self.may_be_text();
        self.origins.extend(other.origins);
        self.is_computed |= other.is_computed;
        self.number = None;
    }
}

/// Programs differ in how they write a line end.
pub(crate) fn folded(text: &str) -> String {
    text.replace("\r\n", "\n").to_lowercase()
}
