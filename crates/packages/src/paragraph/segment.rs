//! From a paragraph's leaves to its segment.

use std::collections::HashMap;

use neroli_formats::inline::push_character;
use neroli_formats::line_breaks;
use neroli_text::languages;
use neroli_text::{Segment, is_space};

use super::{Leaf, Paragraph, Role, pairs};
use crate::styles::{Look, Traits};

/// The longest word that is taken for a unit or a variable, whose raised figure is no note's number.
const SYMBOL_LEN: usize = 3;

/// What tells prose from code, and where its sentences end.
pub(crate) struct Clues {
    /// Whether monospaced text is code.
    pub fonts_mark_code: bool,
    pub language: Option<languages::Traits>,
}

/// How much of a document is code.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub letters: usize,
    /// Those that only their font marks as code.
    pub monospaced_letters: usize,
    /// Those that have nothing else.
    pub code_paragraphs: usize,
}

impl Paragraph {
    /// It is `None` if there is nothing to translate.
    pub fn segment(&mut self, source: &str, clues: &Clues, tally: &mut Tally) -> Option<Segment> {
        let has_code = self.set_aside(source, clues.fonts_mark_code, tally);
        let is_prose = |leaf: &Leaf| self.letters(source, leaf) > 0;
        let Some(first) = self.leaves.iter().position(is_prose) else {
            tally.code_paragraphs += usize::from(has_code);
            return None;
        };
        let last = self.leaves.iter().rposition(is_prose).unwrap_or(first);
        for (index, leaf) in self.leaves.iter_mut().enumerate() {
            if leaf.role == Role::Object && !(first..last).contains(&index) {
                leaf.role = Role::Break;
            }
        }
        self.settle_line_breaks(source, clues.language.as_ref());
        pairs::pair(&mut self.leaves);
        let segment = self.build(source);
        self.leaves.shrink_to_fit();
        self.runs.shrink_to_fit();
        Some(segment)
    }

    fn text(&self, source: &str, leaf: &Leaf) -> impl Iterator<Item = char> {
        let text = if let Role::Text(text) = leaf.role {
            text.range()
        } else {
            0..0
        };
        self.dialect
            .characters(source, text)
            .map(|(character, _)| character)
    }

    fn letters(&self, source: &str, leaf: &Leaf) -> usize {
        self.text(source, leaf)
            .filter(|character| character.is_alphabetic())
            .count()
    }

    fn traits_of(&self, leaf: &Leaf) -> Traits {
        leaf.run
            .map_or(self.traits, |run| self.runs[run as usize].traits)
    }

    fn look_of(&self, run: Option<u32>) -> Look {
        run.map_or(Look::default(), |run| self.runs[run as usize].look)
    }

    /// Takes code, hidden text and notes' numbers out of the prose, and says whether there was code with letters.
    fn set_aside(&mut self, source: &str, fonts_mark_code: bool, tally: &mut Tally) -> bool {
        let (mut has_code, mut follows_code, mut word_len, mut follows_stop) =
            (false, false, 0, false);
        for index in 0..self.leaves.len() {
            let leaf = self.leaves[index];
            let was_code = std::mem::take(&mut follows_code);
            if !matches!(leaf.role, Role::Text(_)) {
                continue;
            }
            let (traits, letters) = (self.traits_of(&leaf), self.letters(source, &leaf));
            let is_monospaced =
                !traits.is_code && fonts_mark_code && traits.is_monospaced == Some(true);
            tally.letters += letters;
            tally.monospaced_letters += if is_monospaced { letters } else { 0 };
            let is_blank = self.text(source, &leaf).all(is_space);
            let is_note_number = traits.is_raised == Some(true) && letters == 0 && !is_blank;
            if traits.is_hidden == Some(true)
                || (is_note_number && (word_len > SYMBOL_LEN || follows_stop))
            {
                self.leaves[index].role = Role::Silent;
            } else if (traits.is_code || is_monospaced) && (was_code || !is_blank) {
                self.leaves[index].role = if was_code { Role::Joined } else { Role::Atom };
                (has_code, follows_code) = (has_code || letters > 0, true);
            } else {
                for character in self.text(source, &leaf) {
                    word_len = if character.is_alphabetic() {
                        word_len + 1
                    } else {
                        0
                    };
                    follows_stop = ".,;:!?\"”’»。，、".contains(character);
                }
            }
        }
        has_code
    }

    /// Leaves only those that are inside sentences.
    fn settle_line_breaks(&mut self, source: &str, language: Option<&languages::Traits>) {
        if self.leaves.iter().all(|leaf| leaf.role != Role::LineBreak) {
            return;
        }
        // Any other break ends what could be joined.
        let text = |leaf| {
            self.text(source, leaf)
                .chain((leaf.role == Role::Break).then_some('\0'))
        };
        let lines = self.leaves.split(|leaf| leaf.role == Role::LineBreak);
        let lines: Vec<String> = lines
            .map(|line| line.iter().flat_map(text).collect())
            .collect();
        let breaks = self
            .leaves
            .iter_mut()
            .filter(|leaf| leaf.role == Role::LineBreak);
        for (leaf, is_inside) in breaks.zip(line_breaks::inside_sentences(&lines, language)) {
            if !is_inside {
                leaf.role = Role::Break;
            }
        }
    }

    /// The run that formats most of the letters that lie directly in the paragraph (`None`), and in each element or
    /// range, by the leaf that opens it.
    fn base_runs(&self, source: &str) -> HashMap<Option<usize>, (usize, Option<u32>)> {
        let (mut weights, mut bases, mut open) = (HashMap::new(), HashMap::new(), Vec::new());
        for (index, leaf) in self.leaves.iter().enumerate() {
            match leaf.role {
                Role::Open => open.push(index),
                Role::Close => _ = open.pop(),
                Role::Text(_) => {
                    let scope = open.last().copied();
                    let (letters, run) = weights
                        .entry((scope, self.look_of(leaf.run)))
                        .or_insert((0, leaf.run));
                    *letters += self.letters(source, leaf);
                    let best = bases.entry(scope).or_insert((0, *run));
                    if *letters > best.0 {
                        *best = (*letters, *run);
                    }
                }
                _ => {}
            }
        }
        bases
    }

    fn build(&mut self, source: &str) -> Segment {
        let bases = self.base_runs(source);
        // Where all text lies in marks, words that come to lie between them look like the first.
        let first_run = self
            .leaves
            .iter()
            .find(|leaf| matches!(leaf.role, Role::Text(_)))
            .and_then(|leaf| leaf.run);
        self.base_run = bases.get(&None).map_or(first_run, |&(_, run)| run);
        let (mut segment, mut outer_bases, mut base) =
            (Segment::default(), Vec::new(), self.base_run);
        let (mut marked_look, mut mark_runs): (Option<Look>, _) = (None, Vec::new());
        for (index, leaf) in self
            .leaves
            .iter()
            .enumerate()
            .filter(|(_, leaf)| leaf.role != Role::Joined)
        {
            let joined = self.leaves[index + 1..]
                .iter()
                .take_while(|next| next.role == Role::Joined);
            let bytes = leaf.source.start()..joined.last().unwrap_or(leaf).source.end();
            let look = match leaf.role {
                Role::Silent | Role::LineBreak | Role::Character(_) => marked_look,
                // A lone space has no look of its own.
                Role::Text(_) if self.text(source, leaf).eq([' ']) => marked_look.filter(|&look| {
                    self.leaves
                        .get(index + 1)
                        .is_some_and(|it| self.look_of(it.run) == look)
                }),
                Role::Text(_) => {
                    Some(self.look_of(leaf.run)).filter(|&look| look != self.look_of(base))
                }
                _ => None,
            };
            if look != marked_look {
                if marked_look.is_some() {
                    segment.close(bytes.start..bytes.start);
                }
                if look.is_some() {
                    segment.open(bytes.start..bytes.start);
                    mark_runs.push(leaf.run);
                }
                marked_look = look;
            }
            match leaf.role {
                Role::Text(text) => {
                    for (character, spelling) in self.dialect.characters(source, text.range()) {
                        push_character(&mut segment, character, spelling);
                    }
                }
                Role::Character(character) => segment.push_decoded(character, bytes),
                Role::Break => segment.push_decoded('\n', bytes),
                Role::Atom | Role::Object | Role::Joined => segment.push_atom(bytes),
                Role::Silent | Role::LineBreak => {
                    segment.open(bytes.clone());
                    segment.close(bytes.end..bytes.end);
                    mark_runs.push(base);
                    if leaf.role == Role::LineBreak && !segment.text().ends_with(' ') {
                        segment.push_decoded(' ', bytes.end..bytes.end);
                    }
                }
                Role::Open => {
                    outer_bases.push(base);
                    base = bases.get(&Some(index)).map_or(base, |&(_, run)| run);
                    segment.open(bytes);
                    mark_runs.push(base);
                }
                Role::Close => {
                    base = outer_bases.pop().unwrap_or(base);
                    segment.close(bytes);
                }
            }
        }
        if marked_look.is_some() {
            segment.close(self.extent.end()..self.extent.end());
        }
        if self.has_drop_cap {
            segment.set_initial();
        }
        self.mark_runs = mark_runs;
        segment.shrink_to_fit();
        segment
    }
}
