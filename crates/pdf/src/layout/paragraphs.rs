//! Makes a segment of each block of prose, or of several where a sentence runs on in the next column or page.

use std::collections::HashSet;

use neroli_text::{Segment, is_unspaced};

use super::atoms::atoms;
use super::joint::{ends_sentence, starts_in_lower_case};
use super::{Block, Kind, Line, Plane};
use crate::glyph::{Glyph, Look, text_of};

/// How many blocks may stand between two parts of a sentence: footnotes, a page's number, a figure's labels.
const MOST_BETWEEN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    pub plane: usize,
    pub block: usize,
}

pub struct Paragraph {
    /// At least one.
    pub parts: Vec<Part>,
    pub look: Look,
    /// One for each mark of its segment.
    pub marks: Vec<Look>,
    /// By their offsets in its segment.
    pub atoms: Vec<(usize, Atom)>,
}

pub struct Atom {
    pub glyphs: Vec<Glyph>,
    /// That of its line.
    pub baseline: f64,
}

struct Builder<'a> {
    paragraph: Paragraph,
    segment: Segment,
    source: &'a mut String,
    /// That of the open mark, or else the paragraph's.
    look: Look,
}

/// The offsets of the segments count in the `source`.
pub fn paragraphs(planes: &[Plane], source: &mut String) -> (Vec<Paragraph>, Vec<Segment>) {
    let mut all = Vec::new();
    for (plane, own) in planes.iter().enumerate() {
        let blocks = own
            .blocks
            .iter()
            .enumerate()
            .filter(|own| own.1.kind == Kind::Prose);
        all.extend(blocks.map(|(block, own)| (Part { plane, block }, own)));
    }
    let mut known = HashSet::new();
    for line in all.iter().flat_map(|own| &own.1.lines) {
        let text = text_of(&line.glyphs).to_lowercase();
        // A line's first word may be the end of one that was divided.
        known.extend(
            text.split(|own: char| !own.is_alphabetic() && own != '-')
                .skip(1)
                .map(str::to_owned),
        );
    }
    let (mut is_taken, mut found) = (vec![false; all.len()], (Vec::new(), Vec::new()));
    for first in 0..all.len() {
        if is_taken[first] {
            continue;
        }
        let chain = Vec::from_iter(std::iter::successors(Some(first), |&at| {
            sequel(planes, &all, at).filter(|&own| !is_taken[own])
        }));
        chain.iter().for_each(|&at| is_taken[at] = true);
        let (parts, look) = (
            chain.iter().map(|&at| all[at].0).collect(),
            Look {
                link: None,
                ..all[first].1.look
            },
        );
        let paragraph = Paragraph {
            parts,
            look,
            marks: Vec::new(),
            atoms: Vec::new(),
        };
        let mut builder = Builder {
            paragraph,
            segment: Segment::default(),
            source,
            look,
        };
        builder.add_lines(
            &Vec::from_iter(chain.iter().flat_map(|&at| &all[at].1.lines)),
            &known,
        );
        builder.source.push('\n');
        found.extend([(builder.paragraph, builder.segment)]);
    }
    found
}

/// The block in which the last sentence of another goes on.
fn sequel(planes: &[Plane], all: &[(Part, &Block)], index: usize) -> Option<usize> {
    let (part, block) = all[index];
    let last = block.last_line();
    if !block.is_wide() || ends_sentence(last) || last.rect.width() < 0.8 * block.rect.width() {
        return None;
    }
    let page = planes[part.plane].page;
    for (at, &(own, next)) in all.iter().enumerate().skip(index + 1).take(MOST_BETWEEN) {
        let is_alike = (next.size - block.size).abs() < 0.15
            && next.look.style.family == block.look.style.family;
        let is_elsewhere = planes[own.plane].page == page + 1
            || (own.plane == part.plane
                && next.rect.x0 > block.rect.x1
                && next.rect.y1 > block.rect.y0);
        let is_item = own.block > 0 && planes[own.plane].blocks[own.block - 1].kind == Kind::Marker;
        let is_cut = text_of(&last.glyphs).ends_with('-') && next.is_wide();
        let are_running = block.lines.len() > 1
            && next.lines.len() > 1
            && next.is_wide()
            && next.look == block.look
            && (next.lines[0].rect.x0 - next.rect.x0) < 0.3 * next.size;
        // The cells of a row are no columns of a page.
        let is_beside = own.plane == part.plane
            && (next.rect.y1 - block.rect.y1).abs() < block.size
            && block.lines.len() < 5;
        if is_alike
            && is_elsewhere
            && !is_item
            && !is_beside
            && (starts_in_lower_case(&next.lines[0]) || is_cut || are_running)
        {
            return Some(at);
        }
        if planes[own.plane].page > page + 1
            || (is_alike
                && next.lines.len() > 1
                && next.is_wide()
                && next.rect.width() < 1.5 * block.rect.width())
        {
            return None;
        }
    }
    None
}

/// Whether a hyphen at the end of a line is part of its word, by the words that the document has elsewhere.
fn keeps_hyphen(line: &Line, next: &Line, known: &HashSet<String>) -> bool {
    let [before, after] = [line, next].map(|own| text_of(&own.glyphs));
    let is_apart = |own: char| !own.is_alphabetic();
    let start = before
        .trim_end_matches('-')
        .rsplit(is_apart)
        .next()
        .unwrap_or_default();
    let end = after.split(is_apart).next().unwrap_or_default();
    let is_known = |word: &str| known.contains(&word.to_lowercase());
    let is_word = |word: &str| word.len() > 3 && is_known(word);
    let changes_case = end.starts_with(char::is_uppercase) && !start.ends_with(char::is_uppercase);
    start.is_empty()
        || end.is_empty()
        || (!is_known(&[start, end].concat())
            && (changes_case
                || is_known(&format!("{start}-{end}"))
                || (is_word(start) && is_word(end))))
}

impl Builder<'_> {
    fn add_lines(&mut self, lines: &[&Line], known: &HashSet<String>) {
        let mut has_space = false;
        for (index, line) in lines.iter().enumerate() {
            let (next, last) = (lines.get(index + 1), &line.glyphs[line.glyphs.len() - 1]);
            let is_divided =
                matches!(last.text.as_str(), "-" | "‐" | "\u{AD}") && !last.follows_space;
            let drops_hyphen = is_divided
                && next.is_some_and(|own| last.text == "\u{AD}" || !keeps_hyphen(line, own, known));
            let (mut atoms, mut at) = (atoms(line).into_iter().peekable(), 0);
            while at < line.glyphs.len() - usize::from(drops_hyphen) {
                let glyph = &line.glyphs[at];
                let follows_space = if at == 0 {
                    has_space
                } else {
                    glyph.follows_space
                };
                if let Some(atom) = atoms.next_if(|own| own.start == at) {
                    at = atom.end;
                    self.add_atom(&line.glyphs[atom], line.baseline, follows_space);
                } else {
                    self.change_look(glyph.look, follows_space);
                    self.add_text(&glyph.text.replace('\u{AD}', "-"));
                    at += 1;
                }
            }
            let is_address = last.text == "/" && !last.follows_space;
            has_space = !is_divided && !is_address && !last.text.starts_with(is_unspaced);
        }
        self.change_look(self.paragraph.look, false);
    }

    fn add_text(&mut self, text: &str) {
        self.segment.push_text(text, self.source.len());
        *self.source += text;
    }

    fn spell(&mut self, text: &str) -> std::ops::Range<usize> {
        *self.source += text;
        self.source.len() - text.len()..self.source.len()
    }

    fn add_atom(&mut self, glyphs: &[Glyph], baseline: f64, follows_space: bool) {
        // It is drawn as it was, so it only ends a mark if it stands apart from that.
        let is_inside = glyphs[0].look.link == self.look.link
            && (!follows_space || glyphs[0].look.style.is_bold == self.look.style.is_bold);
        self.change_look(
            if is_inside {
                self.look
            } else {
                self.paragraph.look
            },
            follows_space,
        );
        self.paragraph.atoms.push((
            self.segment.text().len(),
            Atom {
                glyphs: glyphs.to_vec(),
                baseline,
            },
        ));
        let text = text_of(glyphs);
        let place = self.spell(if text.is_empty() { "?" } else { &text });
        self.segment.push_atom(place);
    }

    /// A space between two looks is in neither's mark.
    fn change_look(&mut self, look: Look, with_space: bool) {
        if look != self.look && self.look != self.paragraph.look {
            let place = self.spell("</>");
            self.segment.close(place);
        }
        if with_space {
            self.add_text(" ");
        }
        if look != self.look && look != self.paragraph.look {
            let names = [
                (look.style.is_bold, "b"),
                (look.style.is_italic, "i"),
                (look.is_underlined, "u"),
                (look.link.is_some(), "a"),
            ];
            let place = self.spell(&format!(
                "<{}>",
                String::from_iter(names.iter().filter(|own| own.0).map(|own| own.1))
            ));
            self.segment.open(place);
            self.paragraph.marks.push(look);
        }
        self.look = look;
    }
}
