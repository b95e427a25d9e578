//! Keeps links to headings working. A heading's id comes from its text, so one that is translated gets its old id too.
//!
//! Each generator makes ids in its own way. So links are matched to headings by their letters and digits alone, and
//! the id is then spelt as the link has it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use icu_normalizer::DecomposingNormalizer;
use percent_encoding::percent_decode_str;

use crate::hints::Site;
use crate::prose::line_end;

#[derive(Default)]
pub(super) struct Heading {
    pub text: String,
    /// Of its text, and of the line in which that ends.
    pub start: usize,
    pub end: usize,
    pub line_start: usize,
    pub has_id: bool,
    pub has_attributes: bool,
}

/// Markup to insert if a segment within `heading` changes.
#[derive(Clone, Debug)]
pub(super) struct Anchor {
    pub heading: Range<usize>,
    pub at: usize,
    pub markup: String,
}

impl Site {
    /// Notes what follows the `#` in anything that may be a link to another page, in Markdown, HTML or a shortcode.
    pub fn add_links(&mut self, page: &str) {
        self.add_fragments(page, |before| {
            before.ends_with(|last: char| last.is_alphanumeric() || "/._-".contains(last))
        });
    }

    /// A `#` counts if what is before it `leads_here`.
    fn add_fragments(&mut self, page: &str, leads_here: impl Fn(&str) -> bool) {
        let is_part = |next: char| next.is_alphanumeric() || "-_%.".contains(next);
        for (before, after) in page.split('#').zip(page.split('#').skip(1)) {
            let fragment = after[..after.find(|next| !is_part(next)).unwrap_or(after.len())]
                .trim_end_matches('.');
            if fragment.is_empty() || !leads_here(before) {
                continue;
            }
            let id = percent_decode_str(fragment).decode_utf8_lossy();
            if id.chars().all(|own| is_part(own) && own != '%') {
                for text in [Some(&*id), numbered(&id).map(|(stem, _)| stem)]
                    .into_iter()
                    .flatten()
                {
                    self.fragments
                        .entry(letters(text))
                        .or_default()
                        .insert(id.to_string());
                }
            }
        }
    }
}

/// Headings that are alike are numbered, as `usage-1` or `usage_1`.
fn numbered(id: &str) -> Option<(&str, usize)> {
    let (stem, rank) = id.rsplit_once(['-', '_'])?;
    Some((stem, rank.parse().ok()?))
}

pub(super) fn find(
    source: &str,
    headings: &[Heading],
    site: Option<&Site>,
    is_myst: bool,
) -> Vec<Anchor> {
    let (mut by_slug, mut by_letters) = (HashMap::new(), HashMap::new());
    for (index, heading) in headings
        .iter()
        .enumerate()
        .filter(|(_, heading)| !heading.has_id)
    {
        by_slug
            .entry(github_slug(&heading.text))
            .or_insert_with(Vec::new)
            .push(index);
        by_letters
            .entry(letters(&heading.text))
            .or_insert_with(Vec::new)
            .push(index);
    }
    if by_slug.is_empty() {
        return Vec::new();
    }
    let nth = |id: &str, rank: usize| {
        by_slug
            .get(id)
            .or_else(|| by_letters.get(&letters(id)))?
            .get(rank)
            .copied()
    };
    let (mut own, taken) = (Site::default(), given_ids(source));
    own.add_fragments(source, |before| {
        before.trim_end_matches(' ').ends_with("]:")
            || before.ends_with(|last: char| !last.is_whitespace() && !"#{&".contains(last))
    });
    let mut ids: Vec<BTreeSet<&str>> = vec![BTreeSet::new(); headings.len()];
    for site in [&own].into_iter().chain(site) {
        let linked = by_letters
            .keys()
            .filter_map(|letters| site.fragments.get(letters))
            .flatten();
        for id in linked.filter(|id| !taken.contains(id.as_str())) {
            if let Some(index) =
                nth(id, 0).or_else(|| numbered(id).and_then(|(stem, rank)| nth(stem, rank)))
            {
                ids[index].insert(id);
            }
        }
    }
    let (mut anchors, line_end) = (Vec::new(), line_end(source));
    for (heading, mut ids) in headings.iter().zip(ids) {
        let mut add = |at, markup| {
            anchors.push(Anchor {
                heading: heading.start..heading.end,
                at,
                markup,
            })
        };
        if is_myst {
            let prefix = &source[heading.line_start..heading.start];
            let indent = &prefix[..prefix.len() - prefix.trim_start_matches([' ', '>']).len()];
            let labels = ids.iter().map(|id| format!("{indent}({id})={line_end}"));
            add(heading.line_start, labels.collect());
            continue;
        }
        let takes_id = site.is_some_and(|site| site.needs_heading_ids) && !heading.has_attributes;
        let slug = github_slug(&heading.text);
        let id = if takes_id {
            ids.take(slug.as_str()).or_else(|| ids.pop_last())
        } else {
            None
        };
        ids.into_iter()
            .for_each(|id| add(heading.start, format!("<a id=\"{id}\"></a>")));
        id.into_iter()
            .for_each(|id| add(heading.end, format!(" {{#{id}}}")));
    }
    anchors
}

fn github_slug(text: &str) -> String {
    let kept = text
        .trim()
        .chars()
        .filter(|&own| own.is_alphanumeric() || " -_".contains(own));
    kept.flat_map(char::to_lowercase)
        .map(|own| if own == ' ' { '-' } else { own })
        .collect()
}

/// In lower case, and without their accents.
fn letters(text: &str) -> String {
    DecomposingNormalizer::new_nfkd()
        .normalize_iter(text.chars())
        .filter(|own| own.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The ids that the page's own HTML or labels give.
fn given_ids(source: &str) -> HashSet<&str> {
    let values = ["<a id=\"", "<a name=\""]
        .into_iter()
        .flat_map(|start| source.split(start).skip(1));
    let labels = source
        .lines()
        .filter_map(|line| line.trim().strip_prefix('(')?.strip_suffix(")="));
    values
        .filter_map(|rest| rest.split('"').next())
        .chain(labels)
        .collect()
}
