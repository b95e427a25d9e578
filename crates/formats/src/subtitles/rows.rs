//! The rows of a cue, without the tags, dashes and notes at their ends, which stay where they are.

use std::ops::Range;

use neroli_text::CompactRange;

use super::cues::{Cue, Dialect, time};
use crate::inline::{self, Inline, Kind};

/// The longest tag or entity, in bytes.
const LONGEST_TAG: usize = 256;
const ENTITIES: [(&str, char); 4] = [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&nbsp;", '\u{A0}')];

pub(super) struct Row<'a> {
    pub cue: usize,
    pub text: CompactRange,
    /// Its part of the list that all rows share.
    pub inlines: CompactRange,
    /// Whether another speaker, a line of a song or a remark in brackets starts here.
    pub starts_turn: bool,
    /// The tag that names its speaker.
    pub voice: Option<&'a str>,
    /// How many marks go on into the next row.
    pub open_marks: usize,
    /// Whether its words have times of their own, as in karaoke.
    pub is_timed: bool,
    pub has_letters: bool,
    pub first_letter: Option<char>,
    /// The last character inside any quotation marks, with three dots as one.
    pub last_sign: char,
}

impl Row<'_> {
    pub fn ends_sentence(&self) -> bool {
        ".!?…。！？؟।-—".contains(self.last_sign)
    }

    pub fn is_remark(&self) -> bool {
        "])）】".contains(self.last_sign)
    }
}

fn last_sign(characters: impl DoubleEndedIterator<Item = char>) -> char {
    let mut signs = characters.rev().skip_while(|&sign| "\"'”’»「」』 ".contains(sign));
    match (signs.next(), signs.next()) {
        (Some('.'), Some('.')) => '…',
        (last, _) => last.unwrap_or(' '),
    }
}

/// The rows of all `cues`, and the list of their inlines.
pub(super) fn find<'a>(source: &'a str, cues: &[Cue], dialect: Dialect) -> (Vec<Row<'a>>, Vec<Inline>) {
    let (mut rows, mut shared) = (Vec::new(), Vec::new());
    for (index, cue) in cues.iter().enumerate() {
        add_cue(source, (index, cue), dialect, &mut rows, &mut shared);
    }
    (rows, shared)
}

fn add_cue<'a>(
    source: &'a str,
    (index, cue): (usize, &Cue),
    dialect: Dialect,
    rows: &mut Vec<Row<'a>>,
    shared: &mut Vec<Inline>,
) {
    let (mut inlines, mut lines) = (Vec::new(), Vec::new());
    for line in &cue.lines {
        let start = inlines.len();
        scan(source, line.range(), dialect, &mut inlines);
        lines.push(start..inlines.len());
    }
    let mut is_inner = vec![false; inlines.len()];
    for line in &lines {
        let is_text = |&at: &usize| match inlines[at].kind {
            Kind::Character(character) => !is_decoration(character, false),
            kind => kind == Kind::Atom,
        };
        let is_start = |at: &usize| {
            is_text(at) && !matches!(inlines[*at].kind, Kind::Character(first) if is_decoration(first, true))
        };
        if let Some((first, last)) = line.clone().find(is_start).zip(line.clone().rfind(is_text)) {
            is_inner[first..=last].fill(true);
        }
    }
    pair_tags(source, &mut inlines, &mut is_inner);

    let mut open_marks = 0;
    for line in lines {
        let Some((first, last)) = line.clone().find(|&at| is_inner[at]).zip(line.clone().rfind(|&at| is_inner[at]))
        else {
            continue;
        };
        let own = &inlines[first..=last];
        let count = |kind| own.iter().filter(|inline| inline.kind == kind).count();
        open_marks = open_marks + count(Kind::Open) - count(Kind::Close);
        let lead = &source[inlines[line.start].source().start..inlines[first].source().start];
        let has_sign = inlines[line.start..first]
            .iter()
            .any(|inline| matches!(inline.kind, Kind::Character(sign) if !sign.is_whitespace()));
        let (text, start) = (inlines[first].source().start..inlines[last].source().end, shared.len());
        // Rows never touch, so the first is not joined to the row before.
        own.iter().for_each(|&inline| inline::push_joined(source, shared, inline));
        let characters = || own.iter().filter_map(|inline| inline.character());
        rows.push(Row {
            cue: index,
            starts_turn: has_sign || names_speaker(&source[text.clone()]),
            text: text.into(),
            inlines: (start..shared.len()).into(),
            voice: lead.find("<v").and_then(|at| lead[at..].split('>').next()),
            open_marks,
            is_timed: own.iter().any(|inline| is_timestamp(&source[inline.source()])),
            has_letters: characters().any(char::is_alphanumeric),
            first_letter: characters().find(|character| character.is_alphabetic()),
            last_sign: last_sign(characters()),
        });
    }
}

fn is_decoration(character: char, leading: bool) -> bool {
    character.is_whitespace() || "♪♫\u{200E}\u{200F}".contains(character) || (leading && "-‐–—>#".contains(character))
}

fn names_speaker(text: &str) -> bool {
    let name = text.split_once(": ").map_or("", |(name, _)| name);
    text.starts_with(['[', '(', '（', '【'])
        || (name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase))
}

pub(super) fn is_timestamp(tag: &str) -> bool {
    tag.strip_prefix('<').and_then(|tag| tag.strip_suffix('>')).and_then(time).is_some()
}

/// Tags come out as silent inlines.
fn scan(source: &str, mut line: Range<usize>, dialect: Dialect, inlines: &mut Vec<Inline>) {
    while let Some(character) = inline::characters(source, line.clone()).next() {
        let rest = &source[line.clone()];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_TAG)];
        let until = |end: char, kind: Kind| Some((kind, rest.find(end)? + 1));
        let special = match rest.as_bytes() {
            [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => until('>', Kind::Silent),
            [b'<', b'0'..=b'9', ..] => until('>', Kind::Silent).filter(|(_, len)| is_timestamp(&rest[..*len])),
            [b'{', b'\\', ..] => until('}', Kind::Silent),
            [b'&', ..] if dialect == Dialect::WebVtt => {
                match ENTITIES.iter().find(|(name, _)| rest.starts_with(name)) {
                    Some(&(name, decoded)) => Some((Kind::Character(decoded), name.len())),
                    None => until(';', Kind::Atom).filter(|(_, len)| !rest[..*len].contains([' ', '<'])),
                }
            }
            _ => None,
        };
        let inline = special.map_or(character, |(kind, len)| Inline::new(kind, line.start..line.start + len));
        line.start = inline.source().end;
        inlines.push(inline);
    }
}

/// Makes a mark of each pair of tags that has an end among the words.
fn pair_tags(source: &str, inlines: &mut [Inline], is_inner: &mut [bool]) {
    let name = |inline: &Inline| {
        let tag = source[inline.source()].strip_prefix('<').filter(|_| inline.kind == Kind::Silent)?;
        let name = tag.trim_start_matches('/').split(|next: char| !next.is_ascii_alphabetic()).next()?;
        (!name.is_empty()).then(|| (name, tag.starts_with('/')))
    };
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut pairs = Vec::new();
    for (at, inline) in inlines.iter().enumerate() {
        match name(inline) {
            Some((name, false)) => open.push((at, name)),
            Some((name, true)) => {
                pairs.extend(open.pop_if(|(_, last)| last.eq_ignore_ascii_case(name)).map(|(start, _)| (start, at)))
            }
            None => {}
        }
    }
    // Outer pairs first: one that lies in a mark must move with it.
    pairs.sort_unstable();
    let mut marked_until = 0;
    for (start, end) in pairs {
        if start < marked_until || is_inner[start] || is_inner[end] {
            (inlines[start].kind, inlines[end].kind) = (Kind::Open, Kind::Close);
            (is_inner[start], is_inner[end]) = (true, true);
            marked_until = marked_until.max(end);
        }
    }
}
