//! One model for the paragraphs of every office format, and for single values such as a picture's description.
//!
//! A format's reader flattens a paragraph into [`Leaf`]s, each with the [`Run`] that formats it. [`segment`] forgets
//! where the editor cut the runs: text that looks different from most of the paragraph becomes a mark. [`write`] makes
//! new runs around the translation, from the old runs' own tags.

mod cell;
mod dialect;
mod pairs;
mod segment;
mod write;

use std::collections::HashMap;
use std::ops::Range;

use neroli_text::{CompactRange, Segment, TranslatedSegment, narrow};

pub(super) use self::dialect::{Dialect, decode_cell, unescaped};
pub(super) use self::segment::{Clues, Tally};
use super::styles::{Look, Traits};
use super::workbook::TextId;

/// The part that a leaf plays in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// These bytes of it are text.
    Text(CompactRange),
    /// An element that stands for one character.
    Character(char),
    /// It stands for a word, as an equation does.
    Atom,
    /// An atom that is no part of a sentence that it begins or ends, such as a picture.
    Object,
    /// No sentence crosses it, so it never changes places with another.
    Break,
    /// A line break. Inside a sentence it reads as a space, and stays after its word. Elsewhere it is a break.
    LineBreak,
    /// It stays beside its neighbouring word.
    Silent,
    Open,
    Close,
    /// It moves as one with the leaf before it.
    Joined,
}

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub role: Role,
    source: CompactRange,
    run: Option<u32>,
    /// The other end of its range, such as a bookmark or a field. Ranges need not nest, as elements must.
    pub twin: Option<u32>,
}

/// The markup that formats some leaves.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// Its start tag, with any properties.
    pub head: CompactRange,
    pub tail: CompactRange,
    /// The run that it lies in.
    pub outer: Option<u32>,
    pub look: Look,
    pub traits: Traits,
}

pub(super) struct Paragraph {
    /// The bytes that its leaves and runs were read from, and that the translation replaces.
    pub extent: CompactRange,
    pub dialect: Dialect,
    /// That of the elements which hold its text.
    prefix: Box<str>,
    pub leaves: Vec<Leaf>,
    pub runs: Vec<Run>,
    /// Those of text outside any run.
    pub traits: Traits,
    /// The most characters that its program accepts here.
    pub longest: usize,
    /// If it is a spreadsheet's cell or a formula's literal, which other things may refer to by that.
    pub text: Option<TextId>,
    /// Whether it holds HTML as text, whose escapes new text needs too.
    is_html: bool,
    has_drop_cap: bool,
    /// The run that formats text outside any mark, and that of each mark.
    base_run: Option<u32>,
    mark_runs: Vec<Option<u32>>,
}

/// The ranges of one paragraph that have started, by their kind and their name.
#[derive(Default)]
pub(super) struct Ranges<'a>(HashMap<(&'a str, &'a str), usize>);

impl Paragraph {
    pub fn new(extent: Range<usize>, dialect: Dialect, prefix: &str) -> Self {
        Self {
            extent: extent.into(),
            dialect,
            prefix: prefix.into(),
            leaves: Vec::new(),
            runs: Vec::new(),
            traits: Traits::default(),
            longest: usize::MAX,
            text: None,
            is_html: false,
            has_drop_cap: false,
            base_run: None,
            mark_runs: Vec::new(),
        }
    }

    /// Text without any markup.
    pub fn of_value(text: Range<usize>, dialect: Dialect) -> Self {
        Self::of_marked_value(text, dialect, Vec::new())
    }

    /// The same, where some `parts`, in order, stand for something else than text.
    pub fn of_marked_value(
        text: Range<usize>,
        dialect: Dialect,
        parts: Vec<(Role, Range<usize>)>,
    ) -> Self {
        let (mut value, mut done) = (Self::new(text.clone(), dialect, ""), text.start);
        for (role, place) in parts
            .into_iter()
            .chain([(Role::Silent, text.end..text.end)])
        {
            if place.start >= done {
                value.push(
                    Role::Text((done..place.start).into()),
                    done..place.start,
                    None,
                );
                done = place.end;
                value.push(role, place, None);
            }
        }
        value
    }

    /// Returns the run's index.
    pub fn add_run(&mut self, run: Run) -> u32 {
        self.runs.push(run);
        narrow(self.runs.len() - 1)
    }

    /// Leaves come in the order of their bytes. Markup that is in none is dropped if the paragraph changes.
    pub fn push(&mut self, role: Role, source: Range<usize>, run: Option<u32>) {
        if !source.is_empty() {
            self.leaves.push(Leaf {
                role,
                source: source.into(),
                run,
                twin: None,
            });
        }
    }

    /// Opens a mark that no markup opens. It must come before any other leaf.
    pub fn open_drop_cap(&mut self) {
        let start = self.extent.start();
        self.has_drop_cap = true;
        self.leaves.push(Leaf {
            role: Role::Open,
            source: (start..start).into(),
            run: None,
            twin: None,
        });
    }

    pub fn make_twins(&mut self, start: usize, end: usize) {
        (self.leaves[start].twin, self.leaves[end].twin) = (Some(narrow(end)), Some(narrow(start)));
    }

    pub fn put_loose_text_in_first_run(&mut self) {
        for leaf in &mut self.leaves {
            leaf.run = leaf.run.or(Some(0));
        }
    }

    /// Whether `translated` has more characters than its program accepts.
    pub fn is_too_long(&self, segment: &Segment, translated: &TranslatedSegment) -> bool {
        // A header's codes count in full.
        let codes = if self.dialect == Dialect::SheetHeader {
            self.extent.range().len()
        } else {
            0
        };
        let len =
            translated.text.encode_utf16().count() + codes.saturating_sub(segment.text().len());
        len > self.longest && translated.text != segment.text()
    }

    /// A leaf's run, and the runs around that.
    fn runs_around(&self, run: Option<u32>) -> impl Iterator<Item = &Run> {
        let at = |index: Option<u32>| Some(&self.runs[index? as usize]);
        std::iter::successors(at(run), move |run| at(run.outer))
    }

    /// At most how many bytes of markup writing it repeats.
    pub fn repeated_bytes(&self) -> usize {
        let tags = |run| {
            self.runs_around(run)
                .map(|run| run.head.range().len())
                .sum::<usize>()
        };
        let longest = self
            .mark_runs
            .iter()
            .chain([&self.base_run])
            .map(|&run| tags(run))
            .max()
            .unwrap_or(0);
        self.leaves
            .iter()
            .map(|leaf| tags(leaf.run) + longest)
            .sum()
    }
}

impl<'a> Ranges<'a> {
    /// Notes the last leaf as the start of a range.
    pub fn start(&mut self, paragraph: &Paragraph, kind: &'a str, name: &'a str) {
        self.0.insert((kind, name), paragraph.leaves.len() - 1);
    }

    /// Notes the last leaf as its end.
    pub fn end(&mut self, paragraph: &mut Paragraph, kind: &'a str, name: &'a str) {
        if let Some(start) = self.0.remove(&(kind, name)) {
            paragraph.make_twins(start, paragraph.leaves.len() - 1);
        }
    }
}
