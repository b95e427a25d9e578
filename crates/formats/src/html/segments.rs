//! Makes segments of a run, leaving outside them whatever need not move.

use std::ops::Range;

use neroli_text::languages::Traits;
use neroli_text::{Segment, is_unspaced};

use super::runs::{Content, Run};
use crate::inline::{self, Inline, InlineKind};
use crate::line_breaks;

/// Calls `take` with the inlines of each part of `run` that may be a segment.
pub(super) fn divide(run: &Run, mut take: impl FnMut(&[Inline])) {
    let mut parts = Vec::new();
    parts.push(0..run.inlines.len());
    while let Some(part) = parts.pop() {
        let part = trim(run, part);
        let contents = || siblings(run, part.clone()).map(|(_, content)| content);
        let is_wrapped = part.len() > 1 && run.sibling(part.start).0 == part;
        let is_menu = contents().max() == Some(Content::Links)
            && contents().filter(|&it| it == Content::Links).count() > 1;
        if is_wrapped || is_menu {
            let marks = siblings(run, part).filter(|(sibling, _)| sibling.len() > 1);
            parts.extend(marks.map(|(mark, _)| mark.start + 1..mark.end - 1));
        } else {
            take(&run.inlines[part]);
        }
    }
}

/// The inlines of `part`, with each outermost mark taken as one.
fn siblings(run: &Run, mut part: Range<usize>) -> impl Iterator<Item = (Range<usize>, Content)> {
    std::iter::from_fn(move || {
        let (sibling, content) = run.sibling(part.next()?);
        part.start = sibling.end;
        Some((sibling, content))
    })
}

fn trim(run: &Run, part: Range<usize>) -> Range<usize> {
    siblings(run, part)
        .filter_map(|(sibling, content)| (content != Content::Blank).then_some(sibling))
        .reduce(|first, last| first.start..last.end)
        .unwrap_or_default()
}

/// The segment that holds all of `inlines`, if they have a word.
pub(super) fn segment(source: &str, inlines: &[Inline]) -> Option<Segment> {
    let has_word = inlines
        .iter()
        .filter_map(|inline| inline.character())
        .any(char::is_alphanumeric);
    has_word.then(|| inline::segment(source, without_unspaced_wraps(source, inlines)).0)
}

/// The `inlines`, with each `<br>` inside a sentence as a space, and as markup that stays after its word.
pub(super) fn across_line_breaks(
    source: &str,
    inlines: &[Inline],
    language: Option<&Traits>,
) -> Vec<Inline> {
    let is_break = |inline: &Inline| {
        inline.kind == InlineKind::Character('\n') && source[inline.source()].starts_with('<')
    };
    let text = |line: &[Inline]| {
        line.iter()
            .filter_map(|inline| inline.character())
            .collect()
    };
    let lines: Vec<String> = inlines.split(is_break).map(text).collect();
    let (mut is_inside, mut joined) = (
        line_breaks::inside_sentences(&lines, language).into_iter(),
        Vec::new(),
    );
    for (index, inline) in inlines.iter().enumerate() {
        if !is_break(inline) || is_inside.next() != Some(true) {
            joined.push(*inline);
            continue;
        }
        let mut markup = inline.source();
        while let Some(space) = joined.pop_if(|before| before.kind == InlineKind::Character(' ')) {
            markup.start = space.source().start;
        }
        // A line that is an element of its own takes the break along.
        match joined.pop_if(|before| before.kind == InlineKind::Close) {
            Some(close) => joined.push(Inline::new(
                InlineKind::Close,
                close.source().start..markup.end,
            )),
            None => joined.push(Inline::new(InlineKind::Silent, markup.clone())),
        }
        if inlines
            .get(index + 1)
            .is_none_or(|next| next.kind != InlineKind::Character(' '))
        {
            joined.push(Inline::new(
                InlineKind::Character(' '),
                markup.end..markup.end,
            ));
        }
    }
    joined
}

/// The `inlines`, less the line ends that a browser does not show as spaces.
fn without_unspaced_wraps(source: &str, mut rest: &[Inline]) -> impl Iterator<Item = Inline> {
    let mut follows_unspaced = false;
    std::iter::from_fn(move || {
        let first = *rest.split_off_first()?;
        let Some(character) = first.character() else {
            follows_unspaced &= !matches!(first.kind, InlineKind::Atom | InlineKind::Object);
            return Some(first);
        };
        let (mut range, is_space) = (first.source(), character == ' ');
        if !is_space {
            follows_unspaced = is_unspaced(character);
        }
        let wrap_start = if is_space { range.start } else { range.end };
        let wrap = if follows_unspaced {
            unspaced_wrap(source, wrap_start, rest)
        } else {
            0
        };
        if wrap > 0 {
            (range.end, rest) = (rest[wrap - 1].source().end, &rest[wrap..]);
        }
        if is_space && follows_unspaced && is_wrap(source, range.clone(), rest) {
            // Markup parts it from the character before.
            return Some(Inline::new(InlineKind::Silent, range));
        }
        follows_unspaced &= !is_space;
        Some(Inline::new(first.kind, range))
    })
}

/// How many spaces at the start of `rest` only wrap a line of Chinese or Japanese. They count as part of the spelling
/// of the character before them, so they are kept if it is copied and dropped if it is translated.
fn unspaced_wrap(source: &str, start: usize, rest: &[Inline]) -> usize {
    let spaces = rest
        .iter()
        .take_while(|inline| inline.kind == InlineKind::Character(' '))
        .count();
    if spaces > 0
        && is_wrap(
            source,
            start..rest[spaces - 1].source().end,
            &rest[spaces..],
        )
    {
        spaces
    } else {
        0
    }
}

/// Whether `spaces` hold a line end, and the next character after them is of a script that has no spaces.
fn is_wrap(source: &str, spaces: Range<usize>, after: &[Inline]) -> bool {
    /// The most markup to look past.
    const REACH: usize = 16;
    let next = after.iter().take(REACH).find(|inline| {
        !matches!(
            inline.kind,
            InlineKind::Open | InlineKind::Close | InlineKind::Silent
        )
    });
    source[spaces].contains(['\n', '\r'])
        && next.is_some_and(|it| matches!(it.kind, InlineKind::Character(it) if is_unspaced(it)))
}
