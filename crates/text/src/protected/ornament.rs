//! Emoji, emoticons and decorations.

use icu_properties::CodePointSetData;
use icu_properties::props::ExtendedPictographic;

use super::scan::{is_emoji_part, is_word};
use crate::characters::ZERO_WIDTH_JOINER;

const EMOTICONS: [&str; 14] = [
    "<3",
    "</3",
    "^_^",
    "^^",
    "-_-",
    ">_<",
    "o_O",
    "O_o",
    "T_T",
    "xD",
    "\\o/",
    "¯\\_(ツ)_/¯",
    "(:",
    "(-:",
];

fn is_picture(character: char) -> bool {
    match character {
        '•' | '‣' | '※' | '⁃' => true,
        // Before the arrows, what Unicode counts as emoji is text: ©, ™, ‼.
        ..'←' => false,
        // Decorations have no property, only blocks: arrows, boxes, shapes, dingbats, cards and enclosed letters.
        '←'..='⇿'
        | '─'..='❧'
        | '➔'..='➿'
        | '⟰'..='⟿'
        | '⤀'..='⥿'
        | '⬀'..='⯿'
        | '\u{1F000}'..='\u{1FAFF}' => true,
        _ => CodePointSetData::new::<ExtendedPictographic>().contains(character),
    }
}

/// The length of the unbroken run of emoji and decorations that starts `text`.
pub(super) fn pictures(text: &str) -> Option<usize> {
    let mut len = 0;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // A selector or keycap makes a picture of a digit or a sign: 1️⃣, ©️.
        let is_selected = !character.is_whitespace()
            && matches!(characters.peek(), Some('\u{FE0F}' | '\u{20E3}'));
        if !(is_picture(character)
            || is_selected
            || (len > 0 && (character == ZERO_WIDTH_JOINER || is_emoji_part(character))))
        {
            break;
        }
        len += character.len_utf8();
    }
    (len > 0).then_some(len)
}

pub(super) fn emoticon(before: &str, text: &str) -> Option<usize> {
    let is_attached = before.ends_with(is_word);
    let len = if let Some(face) = text.strip_prefix([':', ';', '=']) {
        let mouth = face.strip_prefix(['-', '\'']).unwrap_or(face);
        let shape = mouth
            .chars()
            .next()
            .filter(|&c| ")(".contains(c) || (!is_attached && "DPpO/|*".contains(c)))?;
        let after = mouth.trim_start_matches(shape);
        (!mouth.starts_with("//")).then_some(text.len() - after.len())?
    } else {
        EMOTICONS
            .into_iter()
            .find(|face| !is_attached && text.starts_with(face))?
            .len()
    };
    let mut after = text[len..].chars();
    let is_number =
        matches!(after.next(), Some('.' | ',')) && after.next().is_some_and(|c| c.is_ascii_digit());
    (!is_number && !text[len..].starts_with(|c| is_word(c) || "\"'%$".contains(c))).then_some(len)
}
