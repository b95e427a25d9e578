//! The marks that make a number an ordinal. A model cannot choose one for a placeholder, and would keep `#th`.

use neroli_text::{ATOM, Segment};

use super::decode::copy;

const ENGLISH: [&str; 4] = ["st", "nd", "rd", "th"];

/// What follows this `number` in a `language`. One that is not listed, or has a word for it, gets the bare number.
pub(super) fn mark(language: &str, number: u8) -> Option<&'static str> {
    let is_among = |codes: &str| codes.split(' ').any(|own| own == language);
    Some(match language {
        "en" => return None,
        "fr" if number == 1 => "er",
        "fr" | "nl" => "e",
        "sv" if matches!(number % 10, 1 | 2) => ":a",
        "sv" => ":e",
        _ if is_among("es gl it pt") => "º",
        _ if is_among("be ru uk") => "-й",
        _ if is_among("bs cs da de et eu fi hr hu is lv nb nn no pl sk sl sr tr") => ".",
        _ => "",
    })
}

/// A message with that `mark` for each English one, and the offsets of those.
pub(super) fn respell(message: &Segment, mark: &str) -> (Segment, Vec<usize>) {
    let (text, mut new, mut places, mut done) = (message.text(), Segment::default(), Vec::new(), 0);
    for (at, end_of_placeholder) in text.match_indices(['#', '}', 'd', ATOM]) {
        let start = at + end_of_placeholder.len();
        let word = text[start..]
            .split(|own: char| !own.is_alphanumeric())
            .next()
            .unwrap_or_default();
        if ENGLISH.contains(&word)
            && (end_of_placeholder != "d" || text[..at].ends_with(['%', '$']))
        {
            copy(message, done..start, &mut new);
            done = start + word.len();
            places.push(new.text().len());
            for character in mark.chars() {
                new.push_decoded(character, message.origins().range(start..done));
            }
        }
    }
    copy(message, done..text.len(), &mut new);
    (new, places)
}
