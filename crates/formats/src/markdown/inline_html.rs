//! HTML tags within Markdown's text: a start tag and its end tag are a mark, as they are in a page.

use crate::prose::{Kind, Unit};

/// Their content stays as it is.
const CODE: [&str; 9] = ["code", "kbd", "math", "samp", "script", "style", "svg", "tt", "var"];
/// How many unclosed tags an end tag looks past, which keeps the time linear.
const REACH: usize = 32;

/// Turns the atoms that are tags into marks, line ends and longer atoms.
pub(super) fn pair_tags(source: &str, units: Vec<Unit>) -> Vec<Unit> {
    let mut output: Vec<Unit> = Vec::with_capacity(units.len());
    // Where each start tag is in the output. One of Markdown's own marks has no name, and no tag pairs across it.
    let mut open: Vec<(usize, Option<&str>)> = Vec::new();
    for mut unit in units {
        let text = &source[unit.source.clone()];
        match (unit.kind, name(text)) {
            (Kind::Open, _) => open.push((output.len(), None)),
            (Kind::Close, _) => open.truncate(open.iter().rposition(|(_, name)| name.is_none()).unwrap_or(0)),
            (Kind::Atom, None) if text.starts_with("<!--") => unit.kind = Kind::Silent,
            (Kind::Atom, Some(name)) if name.eq_ignore_ascii_case("br") => unit.kind = Kind::Character('\n'),
            (Kind::Atom, Some(name)) if !text.starts_with("</") => open.push((output.len(), Some(name))),
            (Kind::Atom, Some(name)) => {
                let mut names = open.iter().rev().take(REACH).map_while(|(_, name)| *name);
                if let Some(depth) = names.position(|other| other.eq_ignore_ascii_case(name)) {
                    let (start, _) = open[open.len() - 1 - depth];
                    open.truncate(open.len() - 1 - depth);
                    if is_left_alone(name, &source[output[start].source.clone()]) {
                        unit.source.start = output[start].source.start;
                        output.truncate(start);
                    } else {
                        (output[start].kind, unit.kind) = (Kind::Open, Kind::Close);
                    }
                }
            }
            _ => {}
        }
        output.push(unit);
    }
    output
}

fn name(tag: &str) -> Option<&str> {
    let rest = tag.strip_prefix('<')?.trim_start_matches('/');
    let (name, after) = rest.split_at(rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '-')?);
    (!name.is_empty() && after.starts_with(|next: char| next.is_whitespace() || "/>".contains(next))).then_some(name)
}

fn is_left_alone(name: &str, start_tag: &str) -> bool {
    let plain = start_tag.to_ascii_lowercase().replace(['"', '\''], "");
    CODE.iter().any(|code| code.eq_ignore_ascii_case(name))
        || plain.contains("translate=no")
        || plain.contains("notranslate")
}
