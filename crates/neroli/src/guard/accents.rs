//! Latin letters without their accents.

/// Each line starts with the plain letter. It covers Latin-1 and the most common of Latin Extended-A.
const LETTERS: &str =
    "aàáâãäåāăą cçćč dď eèéêëēėęě gğ iìíîïī lł nñńň oòóôõöøōő rř sśşšș tţťț uùúûüūůű yýÿ zźżž";

/// A small letter without its accent. Any other character stays.
pub(super) fn plain_letter(letter: char) -> char {
    if letter.is_ascii() {
        return letter;
    }
    let own = LETTERS.split(' ').find(|letters| letters.contains(letter));
    own.and_then(|letters| letters.chars().next())
        .unwrap_or(letter)
}

/// In lower case, and without accents.
pub(crate) fn folded(word: &str) -> String {
    word.chars()
        .flat_map(char::to_lowercase)
        .map(plain_letter)
        .collect()
}
