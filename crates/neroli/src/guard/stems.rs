//! Tells the forms of one word, in any language.

/// Forms of one word start with at least this many of the same letters.
const SHORTEST_STEM: usize = 3;
/// Two long words that start with this many of the same letters may differ in a longer ending.
const LONG_STEM: usize = 6;
const LONGEST_ENDING: usize = 3;

/// Whether they differ at most in their endings.
pub(crate) fn is_same_word(one: &str, other: &str) -> bool {
    let shorter = one.chars().count().min(other.chars().count());
    let pairs = one.chars().zip(other.chars());
    let stem = pairs.take_while(|(one, other)| one == other).count();
    let ending = if stem >= LONG_STEM { LONGEST_ENDING } else { 1 };
    one == other || (stem >= SHORTEST_STEM && stem + ending >= shorter)
}
