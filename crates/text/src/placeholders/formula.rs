//! Formulas in TeX's notation.

/// The length of the formula that starts `text`: `\(…\)`, `\[…\]`, `$…$` or `$$…$$`. Its end is sought in all of `text`,
/// so the caller limits that.
pub fn formula_len(text: &str) -> Option<usize> {
    let (opener, closer) = match text.as_bytes() {
        [b'\\', b'(', ..] => (2, "\\)"),
        [b'\\', b'[', ..] => (2, "\\]"),
        [b'$', b'$', ..] => (2, "$$"),
        [b'$', ..] => (1, "$"),
        _ => return None,
    };
    let (inside, after) = text[opener..].split_once(closer)?;
    let has_command = inside
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with(|next: char| next.is_ascii_alphabetic()));
    let has_operator = inside.contains(['^', '=']) || inside.replace("\\_", "").contains('_');
    let has_word = inside
        .split(|next: char| !next.is_alphabetic())
        .any(|word| word.chars().count() > 2);
    let is_formula = if closer == "$" {
        // Amounts and the variables of a shell come in pairs too.
        let is_tight =
            inside.trim().len() == inside.len() && !after.starts_with(char::is_alphanumeric);
        is_tight
            && (has_command
                || (!has_word && (has_operator || inside.starts_with(char::is_alphabetic))))
    } else {
        // Markdown escapes the brackets around a remark in the same way.
        has_command || has_operator || !has_word
    };
    (is_formula && !inside.trim().is_empty()).then_some(text.len() - after.len())
}
