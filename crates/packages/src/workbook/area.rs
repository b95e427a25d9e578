//! Rectangles of cells, and how formulas spell them.

const LAST_ROW: u32 = 1 << 24;
const LAST_COLUMN: u32 = 1 << 14;

/// Rows and columns count from 1, and both ends are inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    /// Without one, it lies on every sheet.
    pub sheet: Option<u32>,
    pub rows: [u32; 2],
    pub columns: [u32; 2],
}

/// How far back and forth a formula is copied from where it is written, in rows and in columns. Its references move
/// with it, unless a `$` holds them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    rows: [u32; 2],
    columns: [u32; 2],
}

impl Spread {
    pub const ANYWHERE: Self = Self {
        rows: [LAST_ROW; 2],
        columns: [LAST_COLUMN; 2],
    };

    /// From the first cell of `origin` over all the `areas`.
    pub fn over(origin: Area, areas: &[Area]) -> Self {
        let mut spread = Self::default();
        for area in areas {
            let reach = |far: [u32; 2], from: u32, span: [u32; 2]| {
                [
                    far[0].max(from.saturating_sub(span[0])),
                    far[1].max(span[1].saturating_sub(from)),
                ]
            };
            spread.rows = reach(spread.rows, origin.rows[0], area.rows);
            spread.columns = reach(spread.columns, origin.columns[0], area.columns);
        }
        spread
    }
}

impl Area {
    pub fn all_of(sheet: Option<u32>) -> Self {
        Self {
            sheet,
            rows: [1, LAST_ROW],
            columns: [1, LAST_COLUMN],
        }
    }

    pub fn cell(sheet: u32, row: u32, column: u32) -> Self {
        Self {
            sheet: Some(sheet),
            rows: [row; 2],
            columns: [column; 2],
        }
    }

    /// Reads `A1`, `$A$1:B2`, `A:B` or `1:2`.
    pub fn parse(sheet: Option<u32>, text: &str, spread: Spread) -> Option<Self> {
        let Some((first, last)) = text.split_once(':') else {
            let is_cell = text.contains(char::is_alphabetic) && text.ends_with(char::is_numeric);
            return Self::corner(sheet, text, spread).filter(|_| is_cell);
        };
        let (first, last) = (
            Self::corner(sheet, first, spread)?,
            Self::corner(sheet, last, spread)?,
        );
        let both = |one: [u32; 2], other: [u32; 2]| [one[0].min(other[0]), one[1].max(other[1])];
        Some(Self {
            sheet,
            rows: both(first.rows, last.rows),
            columns: both(first.columns, last.columns),
        })
    }

    pub fn on_any_sheet(text: &str) -> Option<Self> {
        Self::parse(None, text, Spread::default())
    }

    /// Those of a list with spaces between them.
    pub fn parse_list(sheet: u32, text: &str) -> Vec<Self> {
        let read = |own| Self::parse(Some(sheet), own, Spread::default());
        text.split_whitespace().filter_map(read).collect()
    }

    fn corner(sheet: Option<u32>, text: &str, spread: Spread) -> Option<Self> {
        let after = text.strip_prefix('$').unwrap_or(text);
        let rest = after.trim_start_matches(|own: char| own.is_ascii_alphabetic());
        let letters = &after[..after.len() - rest.len()];
        let digits = rest.strip_prefix('$').unwrap_or(rest);
        if letters.len() > "XFD".len() || (letters.is_empty() && digits.is_empty()) {
            return None;
        }
        let moved = |at: u32, is_held: bool, far: [u32; 2]| {
            let [back, forth] = if is_held { [0; 2] } else { far };
            [at.saturating_sub(back).max(1), at.saturating_add(forth)]
        };
        let mut area = Self::all_of(sheet);
        if !letters.is_empty() {
            let digit = |letter: u8| u32::from(letter.to_ascii_uppercase() - b'A' + 1);
            let column = letters
                .bytes()
                .fold(0, |sum, letter| 26 * sum + digit(letter));
            area.columns = moved(column, text.starts_with('$'), spread.columns);
        }
        if !digits.is_empty() {
            let is_held = text[..text.len() - digits.len()].ends_with('$');
            area.rows = moved(digits.parse().ok()?, is_held, spread.rows);
        }
        Some(area)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |one: [u32; 2], other: [u32; 2]| one[0] <= other[1] && other[0] <= one[1];
        (self.sheet == other.sheet || self.sheet.is_none() || other.sheet.is_none())
            && meet(self.rows, other.rows)
            && meet(self.columns, other.columns)
    }

    pub fn narrowed(mut self, slice: Slice) -> Self {
        match slice {
            Slice::Whole => {}
            Slice::Column(index) => self.columns = [self.columns[0].saturating_add(index); 2],
            Slice::Row(index) => self.rows = [self.rows[0].saturating_add(index); 2],
            Slice::WholeColumns => self.rows = Self::all_of(None).rows,
            Slice::WholeSheet => self = Self::all_of(self.sheet),
        }
        self
    }
}

/// The cells that a function takes, given an area. Indices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slice {
    Whole,
    Column(u32),
    Row(u32),
    WholeColumns,
    WholeSheet,
}
