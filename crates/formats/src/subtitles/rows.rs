//! The rows of a cue, without the tags, dashes and notes at their ends, which stay where they are.

use std::ops::Range;

use super::cues::{Cue, Dialect, time};
use crate::prose::{self, Kind, Unit};

/// The longest tag or entity, in bytes.
const LONGEST_TAG: usize = 256;
const ENTITIES: [(&str, char); 4] = [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&nbsp;", '\u{A0}')];

pub(super) struct Row {
    pub cue: usize,
    pub text: Range<usize>,
    pub units: Vec<Unit>,
    /// Whether another speaker, a line of a song or a remark in brackets starts here.
    pub starts_turn: bool,
    /// The tag that names its speaker.
    pub voice: Option<String>,
    /// How many marks go on into the next row.
    pub open_marks: usize,
    /// Whether its words have times of their own, as in karaoke.
    pub is_timed: bool,
}

impl Row {
    fn characters(&self) -> impl DoubleEndedIterator<Item = char> {
        self.units.iter().filter_map(|unit| if let Kind::Character(one) = unit.kind { Some(one) } else { None })
    }

    pub fn has_letters(&self) -> bool {
        self.characters().any(char::is_alphanumeric)
    }

    pub fn first_letter(&self) -> Option<char> {
        self.characters().find(|character| character.is_alphabetic())
    }

    /// The last character inside any quotation marks, with three dots as one.
    pub fn last_sign(&self) -> char {
        let mut signs = self.characters().rev().skip_while(|&sign| "\"'”’»「」』 ".contains(sign));
        match (signs.next(), signs.next()) {
            (Some('.'), Some('.')) => '…',
            (last, _) => last.unwrap_or(' '),
        }
    }

    pub fn ends_sentence(&self) -> bool {
        ".!?…。！？؟।-—".contains(self.last_sign())
    }

    pub fn is_remark(&self) -> bool {
        "])）】".contains(self.last_sign())
    }
}

pub(super) fn of(source: &str, index: usize, cue: &Cue, dialect: Dialect) -> Vec<Row> {
    let (mut units, mut lines) = (Vec::new(), Vec::new());
    for line in &cue.lines {
        let start = units.len();
        scan(source, line.clone(), dialect, &mut units);
        lines.push(start..units.len());
    }
    let mut is_inner = vec![false; units.len()];
    for line in &lines {
        let is_text = |&at: &usize| match units[at].kind {
            Kind::Character(character) => !is_decoration(character, false),
            kind => kind == Kind::Atom,
        };
        let is_start = |at: &usize| {
            is_text(at) && !matches!(units[*at].kind, Kind::Character(first) if is_decoration(first, true))
        };
        if let Some((first, last)) = line.clone().find(is_start).zip(line.clone().rfind(is_text)) {
            is_inner[first..=last].fill(true);
        }
    }
    pair_tags(source, &mut units, &mut is_inner);

    let (mut rows, mut open_marks) = (Vec::new(), 0);
    for line in lines {
        let Some((first, last)) = line.clone().find(|&at| is_inner[at]).zip(line.clone().rfind(|&at| is_inner[at]))
        else {
            continue;
        };
        let own = units[first..=last].to_vec();
        let count = |kind| own.iter().filter(|unit| unit.kind == kind).count();
        open_marks = open_marks + count(Kind::Open) - count(Kind::Close);
        let lead = &source[units[line.start].source.start..units[first].source.start];
        let has_sign = units[line.start..first]
            .iter()
            .any(|unit| matches!(unit.kind, Kind::Character(sign) if !sign.is_whitespace()));
        rows.push(Row {
            cue: index,
            text: units[first].source.start..units[last].source.end,
            starts_turn: has_sign || names_speaker(&source[units[first].source.start..units[last].source.end]),
            voice: lead.find("<v").and_then(|at| lead[at..].split('>').next()).map(str::to_owned),
            open_marks,
            is_timed: own.iter().any(|unit| is_timestamp(&source[unit.source.clone()])),
            units: own,
        });
    }
    rows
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

/// Tags come out as silent units.
fn scan(source: &str, mut line: Range<usize>, dialect: Dialect, units: &mut Vec<Unit>) {
    while let Some(character) = prose::characters(source, line.clone()).next() {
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
        let unit = special.map_or(character, |(kind, len)| Unit { kind, source: line.start..line.start + len });
        line.start = unit.source.end;
        units.push(unit);
    }
}

/// Makes a mark of each pair of tags that has an end among the words.
fn pair_tags(source: &str, units: &mut [Unit], is_inner: &mut [bool]) {
    let name = |unit: &Unit| {
        let tag = source[unit.source.clone()].strip_prefix('<').filter(|_| unit.kind == Kind::Silent)?;
        let name = tag.trim_start_matches('/').split(|next: char| !next.is_ascii_alphabetic()).next()?;
        (!name.is_empty()).then(|| (name.to_ascii_lowercase(), tag.starts_with('/')))
    };
    let mut open: Vec<(usize, String)> = Vec::new();
    let mut pairs = Vec::new();
    for (at, unit) in units.iter().enumerate() {
        match name(unit) {
            Some((name, false)) => open.push((at, name)),
            Some((name, true)) => pairs.extend(open.pop_if(|(_, last)| *last == name).map(|(start, _)| (start, at))),
            None => {}
        }
    }
    // Outer pairs first: one that lies in a mark must move with it.
    pairs.sort_unstable();
    let mut marked_until = 0;
    for (start, end) in pairs {
        if start < marked_until || is_inner[start] || is_inner[end] {
            (units[start].kind, units[end].kind) = (Kind::Open, Kind::Close);
            (is_inner[start], is_inner[end]) = (true, true);
            marked_until = marked_until.max(end);
        }
    }
}
