//! From a translated segment to a paragraph's new runs.

use std::collections::HashSet;
use std::ops::Range;

use neroli_formats::draft::Draft;
use neroli_text::tags::escape_in_text;
use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};

use super::{Paragraph, Role};

struct Writer<'a> {
    paragraph: &'a Paragraph,
    source: &'a str,
    text_tags: (String, String),
    draft: Draft,
    /// Text that waits for its run to end, as it is spelt.
    text: String,
    /// The run of the paragraph, and that of each open mark.
    runs: Vec<Option<u32>>,
    /// The starts of ranges that have been written.
    started: HashSet<usize>,
    /// Whether a line break inside a sentence came last, which takes the place of a space.
    starts_line: bool,
}

impl Paragraph {
    /// Adds a character of text to `spelt`, with the escapes that it needs here.
    pub(super) fn spell(&self, character: char, spelt: &mut String) {
        let in_html = escape_in_text(character).filter(|_| self.is_html);
        match (in_html, self.dialect.escape(character)) {
            (Some(reference), _) => spelt.extend(["&amp;", &reference[1..]]),
            (None, Some(escape)) => *spelt += escape,
            (None, None) => spelt.push(character),
        }
    }

    /// What replaces its extent. Only the bytes count: the draft leads no offsets.
    pub fn write(&self, source: &str, segment: &Segment, translated: &TranslatedSegment) -> Draft {
        let mut writer = Writer {
            paragraph: self,
            source,
            text_tags: self.dialect.text_tags(&self.prefix),
            draft: Draft::default(),
            text: String::new(),
            runs: vec![self.base_run],
            started: HashSet::new(),
            starts_line: false,
        };
        for piece in translated.pieces.iter() {
            match piece {
                Piece::Text { text } => translated.text[text]
                    .chars()
                    .for_each(|new| writer.character(new)),
                Piece::Copy { original, .. } => writer.copy(segment, original),
                Piece::Edge(Edge::Open(mark)) => {
                    writer.leaves(segment.marks()[mark].opening.clone());
                    writer.runs.push(self.mark_runs[mark]);
                }
                Piece::Edge(Edge::Close(mark)) => {
                    writer.leaves(segment.marks()[mark].closing.clone());
                    writer.runs.pop();
                }
            }
        }
        writer.end_text();
        writer.draft
    }
}

impl Writer<'_> {
    fn character(&mut self, character: char) {
        if std::mem::take(&mut self.starts_line) && character == ' ' {
            return;
        }
        self.paragraph.spell(character, &mut self.text);
    }

    fn copy(&mut self, segment: &Segment, original: Range<usize>) {
        for (offset, character) in segment.text()[original.clone()].char_indices() {
            let start = original.start + offset;
            let origin = segment.origins().range(start..start + character.len_utf8());
            let leaf = self
                .paragraph
                .leaves
                .get(self.leaf_at(origin.start))
                .filter(|_| !origin.is_empty());
            if leaf.is_some_and(|leaf| !matches!(leaf.role, Role::Text(_))) {
                self.leaves(origin);
            } else if matches!(character, '\n' | ATOM) {
                self.text += &self.source[origin];
            } else {
                self.character(character);
            }
        }
    }

    fn leaf_at(&self, offset: usize) -> usize {
        self.paragraph
            .leaves
            .partition_point(|leaf| leaf.source.end() <= offset)
    }

    /// Ends the text, and copies the leaves in `bytes`.
    fn leaves(&mut self, bytes: Range<usize>) {
        self.end_text();
        if bytes.is_empty() {
            return;
        }
        for index in self.leaf_at(bytes.start)..self.leaf_at(bytes.end) {
            // Whichever end of a range comes first is written as its start.
            let twin = self.paragraph.leaves[index]
                .twin
                .map_or(index, |twin| twin as usize);
            let is_start = twin != index && self.started.insert(index.min(twin));
            let leaf = self.paragraph.leaves[if is_start {
                index.min(twin)
            } else {
                index.max(twin)
            }];
            self.in_run(leaf.run, |draft| draft.source(0, leaf.source.range()));
            self.starts_line = leaf.role == Role::LineBreak;
        }
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            let text = format!("{}{}{}", self.text_tags.0, self.text, self.text_tags.1);
            self.in_run(self.runs.last().copied().flatten(), |draft| {
                draft.spelt(0, &text)
            });
            self.text.clear();
        }
    }

    fn in_run(&mut self, run: Option<u32>, write: impl FnOnce(&mut Draft)) {
        let runs: Vec<_> = self.paragraph.runs_around(run).collect();
        runs.iter()
            .rev()
            .for_each(|run| self.draft.source(0, run.head.range()));
        write(&mut self.draft);
        runs.iter()
            .for_each(|run| self.draft.source(0, run.tail.range()));
    }
}
