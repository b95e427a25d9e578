//! The addresses in a page: of links, pictures and imports, also in HTML and in the front matter.

use std::ops::Range;

/// What stands before an address.
const OPENERS: [&str; 14] = [
    "](",
    "]: ",
    "src=\"",
    "src='",
    "href=\"",
    "href='",
    "link=\"",
    "from '",
    "from \"",
    "import '",
    "import \"",
    " file: ",
    " link: ",
    "require('",
];

/// Where they stand, in no order, without any `#fragment` or `?query`. Some may be in code.
pub fn addresses(page: &str) -> impl Iterator<Item = Range<usize>> {
    /// No path is longer.
    const LONGEST: usize = 1024;
    let ends = OPENERS
        .iter()
        .flat_map(|opener| page.match_indices(opener).map(|(at, own)| at + own.len()));
    let found = ends.filter_map(|end| {
        let rest = &page[end..page.floor_char_boundary(end + LONGEST)];
        let len = rest.find(|own: char| own.is_whitespace() || "\"')(<>[]#?".contains(own));
        Some(end..end + len.or((end + rest.len() == page.len()).then_some(rest.len()))?)
    });
    found.filter(|own| !own.is_empty())
}

/// Each address outside the `code` that has `moved`, with its new spelling.
pub(super) fn replacements(
    page: &str,
    mut code: Vec<Range<usize>>,
    moved: &[(String, String)],
) -> Vec<(Range<usize>, String)> {
    if moved.is_empty() {
        return Vec::new();
    }
    code.sort_by_key(|own| own.start);
    let replacement = |place: Range<usize>| {
        let index = moved
            .binary_search_by_key(&&page[place.clone()], |own| &own.0)
            .ok()?;
        let last_code = code[..code.partition_point(|own| own.start <= place.start)].last();
        last_code
            .is_none_or(|own| own.end <= place.start)
            .then(|| (place, moved[index].1.clone()))
    };
    addresses(page).filter_map(replacement).collect()
}
