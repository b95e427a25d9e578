//! Messages that are no prose at all.

/// The letters of the date patterns of CLDR, Java, .NET and Moment.
const DATE_LETTERS: &str = "yYMLdDEehHkKmsSaAzZtwQ";

/// Whether `text` is a pattern such as `h:mm a`, `dddd, MMMM Do` or `yyyy-MM-dd'T'HH`.
pub(super) fn is_date_pattern(text: &str) -> bool {
    let unquoted = text.split(['\'', '[', ']']).step_by(2);
    let mut has_field = false;
    for word in unquoted
        .flat_map(|part| part.split(|next: char| !next.is_alphabetic()))
        .filter(|it| !it.is_empty())
    {
        let runs = || word.as_bytes().chunk_by(u8::eq);
        let is_field = |run: &[u8]| DATE_LETTERS.as_bytes().contains(&run[0]);
        let is_joined = runs().all(|run| (is_field(run) && run.len() > 1) || run == b"T");
        if !(word == "Do" || is_joined || (word.len() == 1 && runs().all(is_field))) {
            return false;
        }
        has_field |= word.len() > 1 && word != "Do" && !word.starts_with(['a', 'A', 'z', 'Z', 'w']);
    }
    has_field || ["M/d/y", "d/M/y", "M/d", "d/M", "h a", "H:m", "h:m a"].contains(&text)
}
