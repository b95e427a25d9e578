//! What the model sees in the place of a hidden atom.

const LETTERS: [char; 6] = ['X', 'Y', 'Z', 'Q', 'W', 'K'];
const FRAMES: [char; 6] = ['B', 'C', 'D', 'F', 'G', 'H'];
const FIRST_NUMBER: usize = 7341;
const NUMBER_STEP: usize = 112;

/// The shapes of stand-in that models copy in 97 % of sentences or more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Style {
    /// `X1`
    #[default]
    Lettered,
    /// `A1B`
    Framed,
    /// `7341`
    Numeric,
}

pub(super) fn stand_in(style: Style, number: usize) -> String {
    let (round, digit) = (number / 9, number % 9 + 1);
    let suffix = if round < 6 {
        String::new()
    } else {
        round.to_string()
    };
    match style {
        Style::Lettered => format!("{}{digit}{suffix}", LETTERS[round % 6]),
        Style::Framed => format!("A{digit}{suffix}{}", FRAMES[round % 6]),
        Style::Numeric => (FIRST_NUMBER + NUMBER_STEP * number).to_string(),
    }
}

/// Whether a word is a stand-in, or what a model makes of one when it counts on or slips.
pub(super) fn looks_like_stand_in(word: &str) -> bool {
    let is_number = |digits: &str| {
        (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_near =
        |number: usize| (FIRST_NUMBER - 40..FIRST_NUMBER + 9 * NUMBER_STEP).contains(&number);
    word.strip_prefix(LETTERS).is_some_and(is_number)
        || word
            .strip_prefix('A')
            .is_some_and(|rest| is_number(rest.strip_suffix(FRAMES).unwrap_or(rest)))
        || word.parse().is_ok_and(is_near)
}
