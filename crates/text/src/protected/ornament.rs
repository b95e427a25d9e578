//! Emoji, emoticons and decorations.

use super::scan::is_word;

const EMOTICONS: [&str; 14] =
    ["<3", "</3", "^_^", "^^", "-_-", ">_<", "o_O", "O_o", "T_T", "xD", "\\o/", "¯\\_(ツ)_/¯", "(:", "(-:"];

fn is_picture(character: char) -> bool {
    matches!(
        u32::from(character),
        0x2022..=0x2023 | 0x203B | 0x2043 | 0x2190..=0x21FF | 0x231A..=0x231B | 0x2328 | 0x23CF | 0x23E9..=0x23FA
            | 0x2500..=0x2767 | 0x2794..=0x27BF | 0x27F0..=0x27FF | 0x2900..=0x297F | 0x2B00..=0x2BFF
            | 0x1F000..=0x1FAFF
    )
}

/// A joiner, variation selector, keycap or tag, which belongs to the picture before it.
fn is_modifier(character: char) -> bool {
    matches!(u32::from(character), 0x200D | 0x20E3 | 0xFE0E..=0xFE0F | 0xE0020..=0xE007F)
}

/// The length of the unbroken run of emoji and decorations that starts `text`.
pub(super) fn pictures(text: &str) -> Option<usize> {
    let mut len = 0;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // A selector or keycap makes a picture of a digit or a sign: 1️⃣, ©️.
        let is_selected = !character.is_whitespace() && matches!(characters.peek(), Some('\u{FE0F}' | '\u{20E3}'));
        if !(is_picture(character) || is_selected || (len > 0 && is_modifier(character))) {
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
        let shape = mouth.chars().next().filter(|&c| ")(".contains(c) || (!is_attached && "DPpO/|*".contains(c)))?;
        let after = mouth.trim_start_matches(shape);
        (!mouth.starts_with("//")).then_some(text.len() - after.len())?
    } else {
        EMOTICONS.into_iter().find(|face| !is_attached && text.starts_with(face))?.len()
    };
    let mut after = text[len..].chars();
    let is_number = matches!(after.next(), Some('.' | ',')) && after.next().is_some_and(|c| c.is_ascii_digit());
    (!is_number && !text[len..].starts_with(|c| is_word(c) || "\"'%$".contains(c))).then_some(len)
}
