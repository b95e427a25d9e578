//! Tells prose from codes. `NO` may be a word or a country, and only its column shows which.

/// A spreadsheet runs a cell that starts with one of these.
pub(crate) const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// What programs write for a value, or for the lack of one.
const VALUES: [&str; 8] = ["true", "false", "null", "nil", "nan", "na", "n/a", "inf"];

/// Formulas, codes, dates and values are none.
pub fn is_prose(cell: &str) -> bool {
    let text = cell.trim();
    let is_one_word = !text.contains(char::is_whitespace);
    let calls_function = text
        .split_once('(')
        .is_some_and(|(name, _)| !name.contains(char::is_whitespace));
    let is_formula = text.starts_with('=')
        || (text.starts_with(FORMULA_STARTS) && (is_one_word || calls_function));
    let is_code = is_one_word
        && text.is_ascii()
        && (text.starts_with('#') || text.contains(char::is_numeric) || is_stock_code(text))
        && !text.contains(['<', '&']);
    let is_value = VALUES.iter().any(|value| text.eq_ignore_ascii_case(value));
    text.contains(char::is_alphabetic) && !is_formula && !is_code && !is_value
}

/// `SHIRT-RED-L`.
fn is_stock_code(text: &str) -> bool {
    !text.contains(char::is_lowercase) && text.matches('-').count() > 1
}

/// Whether it is one word that is not capitalised as a label would be.
pub(crate) fn may_be_code(text: &str) -> bool {
    let is_capitalised = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
    !is_capitalised
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./:".contains(&byte))
}

/// Counts the cells of a column that have letters, after the first, which may be a header.
#[derive(Default)]
pub(super) struct Census {
    has_first: bool,
    cells: usize,
    possible_codes: usize,
    /// Such as `blue-wool-hat`, `A1` and `inStock`.
    likely_codes: usize,
    /// Such as `IT` and `EUR`.
    abbreviations: usize,
}

impl Census {
    pub fn add(&mut self, text: &str) {
        const LONGEST_ABBREVIATION: usize = 3;
        if !std::mem::replace(&mut self.has_first, true) {
            return;
        }
        self.cells += 1;
        if !may_be_code(text) {
            return;
        }
        let (has_lower, has_upper) = (
            text.contains(char::is_lowercase),
            text.contains(char::is_uppercase),
        );
        let signs = text
            .trim_end_matches(['.', ':'])
            .matches(|own: char| !own.is_alphabetic());
        // One hyphen does not make a code of "e-mail".
        let is_likely = match Vec::from_iter(signs)[..] {
            [] => has_lower && has_upper,
            ["-"] => has_upper,
            _ => true,
        };
        self.possible_codes += 1;
        self.likely_codes += usize::from(is_likely);
        self.abbreviations += usize::from(!has_lower && text.len() <= LONGEST_ABBREVIATION);
    }

    pub fn is_of_codes(&self) -> bool {
        let are_most = |count: usize| count > 0 && 5 * count >= 4 * self.cells;
        are_most(self.abbreviations)
            || (are_most(self.possible_codes) && 3 * self.likely_codes >= self.cells)
    }
}
