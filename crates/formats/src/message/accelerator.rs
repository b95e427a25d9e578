//! The `_` or `&` that marks the keyboard shortcut of a menu item: `_Open`, `E&xit`.

/// Longer texts are not labels.
const MOST_WORDS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Accelerator {
    pub sign: char,
    pub letter: char,
}

/// The accelerator of a label, with its sign's offset.
pub(super) fn find(text: &str) -> Option<(usize, Accelerator)> {
    let mut signs = text
        .match_indices(['_', '&'])
        .filter(|(at, _)| text[at + 1..].starts_with(char::is_alphabetic));
    let (at, sign) = signs
        .next()
        .filter(|_| signs.next().is_none() && text.split(' ').count() <= MOST_WORDS)?;
    let before = text[..at].rsplit(' ').next()?;
    let (after, rest) = text[at + 1..].split_at(
        text[at + 1..]
            .find(|next: char| !next.is_alphabetic())
            .unwrap_or(text.len() - at - 1),
    );
    let word = || before.chars().chain(after.chars());
    // This tells it from `file_name`, `MAX_SIZE`, `AT&T` and `&amp;`.
    let is_label = text
        .trim_start_matches(sign)
        .starts_with(char::is_uppercase)
        && (before.is_empty() || before.starts_with(char::is_uppercase))
        && word().skip(1).all(char::is_lowercase)
        && !rest.starts_with([';', '=', '(']);
    is_label.then_some((
        at,
        Accelerator {
            sign: sign.chars().next()?,
            letter: after.chars().next()?,
        },
    ))
}
