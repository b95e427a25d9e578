//! How placeholders are spelt. Whether a spelling is meant as one is for the callers to say.

/// The length of the balanced braces that start `text`.
pub fn braces_len(text: &str) -> Option<usize> {
    let mut depth = 1;
    let close = text.strip_prefix('{')?.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some(close + 2)
}

/// The length of a name such as Laravel's `:count`, if one starts `text` and stands apart from what is `before` it.
pub fn colon_name_len(before: &str, text: &str) -> Option<usize> {
    let name = text
        .strip_prefix(':')
        .filter(|name| name.starts_with(|first: char| first.is_ascii_alphabetic()))?;
    let len = name
        .bytes()
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        .count();
    let is_apart = before.is_empty()
        || before.ends_with([' ', '(', '"', '\'', '“', '‘', '«', '/', '>', '#', '-', '\n']);
    let goes_on = name[len..].starts_with(|next: char| next.is_alphabetic() || next == ':');
    (len > 1 && is_apart && !goes_on).then_some(1 + len)
}

/// A conversion of `printf` or one of its descendants, such as `%2$-5ld` or `%(name)s`.
pub(crate) struct Conversion<'a> {
    /// The argument's name or number, with its brackets. It may be empty.
    pub key: &'a str,
    /// The `l` of `%ld`.
    pub size: &'a str,
    pub letter: char,
    /// The text after it.
    pub rest: &'a str,
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`, in a language with these `flags`.
    pub fn read(text: &'a str, flags: &str) -> Option<Self> {
        let is_modifier =
            |next: char| next.is_ascii_digit() || "$.*".contains(next) || flags.contains(next);
        let text = text.trim_start_matches(is_modifier);
        let key_len = |(open, close)| Some(text.strip_prefix(open)?.find(close)? + 2);
        let (key, rest) = text.split_at(
            [('(', ')'), ('<', '>'), ('[', ']')]
                .into_iter()
                .find_map(key_len)
                .unwrap_or(0),
        );
        // `%<PRIu64>` is whole, while Ruby's `%<name>s` goes on.
        if key.starts_with("<PRI") {
            return Some(Self {
                key,
                size: "",
                letter: '>',
                rest,
            });
        }
        let rest = rest.trim_start_matches(is_modifier);
        let unsized_rest = rest.trim_start_matches(['h', 'l', 'L', 'q', 'j', 'z', 't']);
        let has_size = unsized_rest.starts_with(|next| "diouxXeEfFgGaAcsn".contains(next));
        let (size, rest) = rest.split_at(if has_size {
            rest.len() - unsized_rest.len()
        } else {
            0
        });
        let letter = rest
            .chars()
            .next()
            .filter(|&next| next.is_ascii_alphabetic() || next == '@')?;
        Some(Self {
            key,
            size,
            letter,
            rest: &rest[1..],
        })
    }
}
