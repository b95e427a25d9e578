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
    let (mut rows, mut shared) = (Vec::new(), Vec::new());
    for (index, cue) in cues.iter().enumerate() {
        add_cue(source, (index, cue), &mut rows, &mut shared);
    }
    (rows, shared)
}

fn add_cue<'a>(
    source: &'a str,
    (index, cue): (usize, &Cue),
    rows: &mut Vec<Row<'a>>,
    shared: &mut Vec<Inline>,
) {
    let (mut inlines, mut lines) = (Vec::new(), Vec::new());
    for line in cue
        .lines
        .iter()
        .flat_map(|line| split_at_hard_breaks(source, line.range()))
    {
        let start = inlines.len();
        scan(source, line, &mut inlines);
        lines.push(start..inlines.len());
    }
    let mut is_inner = vec![false; inlines.len()];
    for line in &lines {
        let is_text = |&at: &usize| match inlines[at].kind {
            InlineKind::Character(character) => !is_decoration(character, false),
            kind => kind == InlineKind::Atom,
        };
        let is_start = |&at: &usize| {
            let is_sign = matches!(inlines[at].kind, InlineKind::Character(first) if is_decoration(first, true));
            is_text(&at) && !is_sign && !is_in_ellipsis(source, inlines[at])
        };
        if let Some((first, last)) = line.clone().find(is_start).zip(line.clone().rfind(is_text)) {
            is_inner[first..=last].fill(true);
        }
    }
    pair_tags(source, &mut inlines, &mut is_inner);

    let mut open_marks = 0;
    for line in lines {
        let Some((first, last)) = line
            .clone()
            .find(|&at| is_inner[at])
            .zip(line.clone().rfind(|&at| is_inner[at]))
        else {
            continue;
        };
        let own = &inlines[first..=last];
        let count = |kind| own.iter().filter(|inline| inline.kind == kind).count();
        open_marks = open_marks + count(InlineKind::Open) - count(InlineKind::Close);
        let lead = &source[inlines[line.start].source().start..inlines[first].source().start];
        let is_sign =
            |sign: char| !sign.is_whitespace() && !is_direction_mark(sign) && !".…".contains(sign);
        let has_sign = inlines[line.start..first]
            .iter()
            .filter_map(|inline| inline.character())
            .any(is_sign);
        let note = inlines[last..line.end]
            .iter()
            .filter_map(|inline| inline.character())
            .find(|it| NOTES.contains(it));
        let (text, start) = (
            inlines[first].source().start..inlines[last].source().end,
            shared.len(),
        );
        let (words, dots) = own.split_at(
            own.iter()
                .rposition(|&it| !is_in_ellipsis(source, it))
                .map_or(0, |at| at + 1),
        );
        let remark_end = leading_remark_end(words);
        for (at, &inline) in words.iter().enumerate() {
            let inline = if Some(at) == remark_end {
                Inline::new(InlineKind::Character('\n'), inline.source())
            } else {
                inline
            };
            // Rows never touch, so the first is not joined to the row before.
            inline::push_joined(source, shared, inline);
        }
        let characters = || own.iter().filter_map(|inline| inline.character());
        rows.push(Row {
            cue: index,
            starts_turn: has_sign || names_speaker(&source[text.clone()]),
            dots: dots
                .first()
                .map(|first| (first.source().start..text.end).into()),
            text: text.into(),
            inlines: (start..shared.len()).into(),
            voice: lead.find("<v").and_then(|at| lead[at..].split('>').next()),
            open_marks,
            is_timed: own
                .iter()
                .any(|inline| is_timestamp(&source[inline.source()])),
            is_rolling: false,
            has_small_letters: characters().any(char::is_lowercase),
            has_letters: characters().any(char::is_alphanumeric),
            first_letter: characters().find(|character| character.is_alphabetic()),
            last_sign: note.unwrap_or_else(|| last_sign(characters())),
        });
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

fn is_decoration(character: char, leading: bool) -> bool {
    character.is_whitespace()
        || NOTES.contains(&character)
        || is_direction_mark(character)
        || (leading && "-‐–—>#".contains(character))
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
