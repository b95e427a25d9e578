//! The rows of a cue, without the tags, dashes and notes at their ends, which stay where they are.

use std::ops::Range;

use neroli_text::tags::Tag;
use neroli_text::{CompactRange, is_direction_mark};

use super::cues::{Cue, time};
use crate::html::decode_reference;
use crate::inline::{self, Inline, InlineKind};

/// The longest tag or entity, in bytes.
const LONGEST_TAG: usize = 256;
const REMARK_OPENERS: [char; 4] = ['[', '(', '（', '【'];
const REMARK_CLOSERS: [char; 4] = [']', ')', '）', '】'];
const NOTES: [char; 2] = ['♪', '♫'];

pub(super) struct Row<'a> {
    pub cue: usize,
    pub text: CompactRange,
    /// Its part of the list that all rows share, without the `dots`.
    pub inlines: CompactRange,
    /// The ellipsis that ends it.
    pub dots: Option<CompactRange>,
    /// Whether another speaker, a line of a song or a remark in brackets starts here.
    pub starts_turn: bool,
    /// The tag that names its speaker.
    pub voice: Option<&'a str>,
    /// How many marks go on into the next row.
    pub open_marks: usize,
    /// Whether its words have times of their own, as in karaoke.
    pub is_timed: bool,
    /// Whether its cue repeats rows of a neighbour. Such a row is translated alone, and so alike in both.
    pub is_rolling: bool,
    pub has_letters: bool,
    pub has_small_letters: bool,
    pub first_letter: Option<char>,
    /// The last character inside any quotation marks, with three dots as one. A closing note counts.
    pub last_sign: char,
}

impl Row<'_> {
    pub fn ends_sentence(&self) -> bool {
        ".!?…。！？؟।-—".contains(self.last_sign)
    }

    pub fn is_remark(&self) -> bool {
        REMARK_CLOSERS.contains(&self.last_sign)
            || NOTES.contains(&self.last_sign)
            || self.last_sign == '*'
    }

    pub fn starts_small(&self) -> bool {
        !self.first_letter.is_some_and(char::is_uppercase)
    }

    pub fn is_shouted(&self) -> bool {
        !self.starts_small() && !self.has_small_letters
    }

    /// Whether it has no punctuation at its end.
    pub fn stops_bare(&self) -> bool {
        self.last_sign.is_alphanumeric()
    }
}

fn last_sign(characters: impl DoubleEndedIterator<Item = char>) -> char {
    let mut signs = characters
        .rev()
        .skip_while(|&sign| "\"'”’»「」』 ".contains(sign));
    match (signs.next(), signs.next()) {
        (Some('.'), Some('.')) => '…',
        (last, _) => last.unwrap_or(' '),
    }
}

/// The rows of all `cues`, and the list of their inlines.
pub(super) fn find<'a>(source: &'a str, cues: &[Cue]) -> (Vec<Row<'a>>, Vec<Inline>) {
    let mut rows = Vec::new();
    let mut shared = Vec::new();
    for (index, cue) in cues.iter().enumerate() {
        let mut text = CueText::scan(source, cue);
        pair_tags(source, &mut text.inlines, &mut text.is_inner);
        let mut open_marks = 0;
        for line in text
            .lines
            .iter()
            .filter_map(|line| text.divide(line.clone()))
        {
            let count = |kind| {
                line.inner
                    .iter()
                    .filter(|inline| inline.kind == kind)
                    .count()
            };
            open_marks = open_marks + count(InlineKind::Open) - count(InlineKind::Close);
            rows.push(line.into_row(source, index, open_marks, &mut shared));
        }
    }
    (rows, shared)
}

/// The text of one cue, a character or a tag at a time.
struct CueText {
    inlines: Vec<Inline>,
    /// Each line's share of the inlines.
    lines: Vec<Range<usize>>,
    /// For each inline, whether it moves with the words. Dashes, notes and tags at a line's ends do not.
    is_inner: Vec<bool>,
}

impl CueText {
    fn scan(source: &str, cue: &Cue) -> Self {
        let mut inlines = Vec::new();
        let mut lines = Vec::new();
        for line in &cue.lines {
            for part in split_at_hard_breaks(source, line.range()) {
                let start = inlines.len();
                scan(source, part, &mut inlines);
                lines.push(start..inlines.len());
            }
        }
        let mut is_inner = vec![false; inlines.len()];
        for line in &lines {
            let first = line
                .clone()
                .find(|&at| can_start_words(source, inlines[at]));
            let last = line.clone().rfind(|&at| is_text(inlines[at]));
            if let (Some(first), Some(last)) = (first, last) {
                is_inner[first..=last].fill(true);
            }
        }
        Self {
            inlines,
            lines,
            is_inner,
        }
    }

    /// It is `None` for a line that is all decoration.
    fn divide(&self, line: Range<usize>) -> Option<DividedLine<'_>> {
        let first = line.clone().find(|&at| self.is_inner[at])?;
        let last = line.clone().rfind(|&at| self.is_inner[at])?;
        Some(DividedLine {
            before: &self.inlines[line.start..first],
            inner: &self.inlines[first..=last],
            after: &self.inlines[last + 1..line.end],
        })
    }
}

fn is_text(inline: Inline) -> bool {
    match inline.kind {
        InlineKind::Character(character) => !is_decoration(character),
        kind => kind == InlineKind::Atom,
    }
}

fn can_start_words(source: &str, inline: Inline) -> bool {
    let starts_turn = inline
        .character()
        .is_some_and(|sign| "-‐–—>#".contains(sign));
    is_text(inline) && !starts_turn && !is_in_ellipsis(source, inline)
}

/// What is translated of a line, and what stays on each side of that.
struct DividedLine<'a> {
    before: &'a [Inline],
    /// It is never empty.
    inner: &'a [Inline],
    after: &'a [Inline],
}

impl DividedLine<'_> {
    /// Adds its words to the list that all rows share.
    fn into_row<'s>(
        self,
        source: &'s str,
        cue: usize,
        open_marks: usize,
        shared: &mut Vec<Inline>,
    ) -> Row<'s> {
        let Self {
            before,
            inner,
            after,
        } = self;
        let text = inner[0].source().start..inner[inner.len() - 1].source().end;
        let lead_start = before
            .first()
            .map_or(text.start, |first| first.source().start);
        let lead = &source[lead_start..text.start];
        let is_sign =
            |sign: char| !sign.is_whitespace() && !is_direction_mark(sign) && !".…".contains(sign);
        let closing_note = characters(after).find(|sign| NOTES.contains(sign));

        let last_word = inner
            .iter()
            .rposition(|&inline| !is_in_ellipsis(source, inline));
        let (words, dots) = inner.split_at(last_word.map_or(0, |at| at + 1));
        let first_shared = shared.len();
        add_words(source, words, shared);
        Row {
            cue,
            starts_turn: characters(before).any(is_sign) || names_speaker(&source[text.clone()]),
            dots: dots
                .first()
                .map(|first| (first.source().start..text.end).into()),
            text: text.into(),
            inlines: (first_shared..shared.len()).into(),
            voice: lead.find("<v").and_then(|at| lead[at..].split('>').next()),
            open_marks,
            is_timed: inner
                .iter()
                .any(|inline| is_timestamp(&source[inline.source()])),
            is_rolling: false,
            has_small_letters: characters(inner).any(char::is_lowercase),
            has_letters: characters(inner).any(char::is_alphanumeric),
            first_letter: characters(inner).find(|character| character.is_alphabetic()),
            last_sign: closing_note.unwrap_or_else(|| last_sign(characters(inner))),
        }
    }
}

fn characters(inlines: &[Inline]) -> impl DoubleEndedIterator<Item = char> {
    inlines.iter().filter_map(|inline| inline.character())
}

/// A remark that starts the row becomes a line of its own.
fn add_words(source: &str, words: &[Inline], shared: &mut Vec<Inline>) {
    let remark_end = leading_remark_end(words);
    for (at, mut inline) in words.iter().copied().enumerate() {
        if Some(at) == remark_end {
            inline.kind = InlineKind::Character('\n');
        }
        // Rows never touch, so the first is not joined to the row before.
        inline::push_joined(source, shared, inline);
    }
}

/// The parts of a line between the `\N` that many players show as line ends.
fn split_at_hard_breaks(source: &str, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let text = &source[line.clone()];
    // As in `C:\News`.
    let follows_drive = |at: usize| {
        matches!(
            text.as_bytes()[..at],
            [_, b':'] | [.., b' ', b'A'..=b'Z', b':']
        )
    };
    let ends = text
        .match_indices("\\N")
        .map(|(at, _)| at)
        .filter(move |&at| !follows_drive(at))
        .chain([text.len()]);
    let mut start = line.start;
    ends.map(move |end| std::mem::replace(&mut start, line.start + end + 2)..line.start + end)
}

fn is_in_ellipsis(source: &str, inline: Inline) -> bool {
    let range = inline.source();
    match &source[range.clone()] {
        "…" => true,
        "." => source[..range.start].ends_with('.') || source[range.end..].starts_with('.'),
        _ => false,
    }
}

/// The index of the space between a remark that starts a row, as in `(sighs) Fine.`, and the speech after it.
fn leading_remark_end(inlines: &[Inline]) -> Option<usize> {
    let is_among = |inline: &Inline, signs: [char; 4]| {
        inline.character().is_some_and(|sign| signs.contains(&sign))
    };
    inlines
        .first()
        .filter(|first| is_among(first, REMARK_OPENERS))?;
    let space = inlines
        .iter()
        .position(|inline| is_among(inline, REMARK_CLOSERS))?
        + 1;
    (inlines.get(space)?.character() == Some(' ')).then_some(space)
}

fn is_decoration(character: char) -> bool {
    character.is_whitespace() || NOTES.contains(&character) || is_direction_mark(character)
}

fn names_speaker(text: &str) -> bool {
    let name = text.split_once(": ").map_or("", |(name, _)| name);
    text.starts_with(REMARK_OPENERS)
        || (name.len() > 1
            && name.contains(char::is_uppercase)
            && !name.contains(char::is_lowercase))
}

pub(super) fn is_timestamp(tag: &str) -> bool {
    tag.strip_prefix('<')
        .and_then(|tag| tag.strip_suffix('>'))
        .and_then(time)
        .is_some()
}

/// Tags come out as silent inlines.
fn scan(source: &str, mut line: Range<usize>, inlines: &mut Vec<Inline>) {
    while let Some(character) = inline::characters(source, line.clone()).next() {
        let rest = &source[line.clone()];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_TAG)];
        let until = |end: char, kind: InlineKind| Some((kind, rest.find(end)? + 1));
        let special = match rest.as_bytes() {
            [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => until('>', InlineKind::Silent),
            [b'<', b'0'..=b'9', ..] => {
                until('>', InlineKind::Silent).filter(|(_, len)| is_timestamp(&rest[..*len]))
            }
            [b'{', b'\\', ..] => until('}', InlineKind::Silent),
            [b'\\', b'h', ..] => Some((InlineKind::Character('\u{A0}'), 2)),
            [b'&', ..] => rest.find(';').and_then(|end| {
                Some((
                    InlineKind::Character(decode_reference(&rest[..=end])?),
                    end + 1,
                ))
            }),
            _ => None,
        };
        let inline = special.map_or(character, |(kind, len)| {
            Inline::new(kind, line.start..line.start + len)
        });
        line.start = inline.source().end;
        inlines.push(inline);
    }
}

/// Makes a mark of each pair of tags that has an end among the words.
fn pair_tags(source: &str, inlines: &mut [Inline], is_inner: &mut [bool]) {
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut pairs = Vec::new();
    for (at, inline) in inlines.iter().enumerate() {
        if inline.kind != InlineKind::Silent {
            continue;
        }
        let Some(tag) = Tag::read(&source[inline.source()], |next| next.is_ascii_alphabetic())
        else {
            continue;
        };
        if !tag.is_end {
            open.push((at, tag.name));
        } else if let Some((start, _)) =
            open.pop_if(|(_, last)| last.eq_ignore_ascii_case(tag.name))
        {
            pairs.push((start, at));
        }
    }
    // Outer pairs first: one that lies in a mark must move with it.
    pairs.sort_unstable();
    let mut marked_until = 0;
    for (start, end) in pairs {
        if start < marked_until || is_inner[start] || is_inner[end] {
            (inlines[start].kind, inlines[end].kind) = (InlineKind::Open, InlineKind::Close);
            (is_inner[start], is_inner[end]) = (true, true);
            marked_until = marked_until.max(end);
        }
    }
}
