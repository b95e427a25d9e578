//! What a person has written between the messages, such as comments and a reviewer's notes. It stays with its message.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use neroli_formats::contents::{Message, line_end, messages};
use neroli_formats::{DocumentError, Format};

use crate::merge::record::Passage;
use crate::merge::spelling::{plain, with_line_end};
use crate::merge::words::words;

/// How the formats start a comment. Any other line that is added is syntax, which has no place in the source's layout.
const COMMENT_STARTS: [&str; 6] = ["#", "!", "//", "/*", "<!--", "<notes"];

pub(super) struct Remark {
    text: String,
    place: Place,
}

enum Place {
    /// Directly after the value of the message with this key.
    After(String),
    /// Above the message with this key, or the file's end, with this many lines between.
    Above {
        key: Option<String>,
        distance: usize,
    },
    Nowhere,
}

/// What the source has between its messages.
struct KnownLines<'a> {
    lines: HashSet<&'a str>,
    words: HashSet<&'a str>,
}

/// The lines of the `output` that none of the `known` markup has.
pub(super) fn find<'a>(
    output: &str,
    current: &[Message],
    known: impl Iterator<Item = &'a Passage>,
) -> Vec<Remark> {
    let known: Vec<&str> = known.map(|passage| passage.source.as_str()).collect();
    let known_lines = KnownLines {
        lines: known
            .iter()
            .flat_map(|markup| markup.lines().map(bare))
            .collect(),
        words: known.iter().flat_map(|markup| words(markup)).collect(),
    };
    let known_notes: HashSet<String> = known
        .iter()
        .flat_map(|markup| markup.split('<'))
        .map(squeezed)
        .collect();
    let mut remarks = Vec::new();
    let mut done = 0;
    let mut last: Option<&Message> = None;
    for message in current.iter().map(Some).chain([None]) {
        let gap = done..message
            .map_or(output.len(), |message| message.place.start)
            .max(done);
        let mut markup = String::new();
        // A note of XLIFF is known by its element, since a whole unit may be one line.
        for (owner, note) in notes_within(&gap, [last, message]) {
            let text = plain(&output[note.clone()]);
            if !text
                .split('<')
                .all(|part| known_notes.contains(&squeezed(part)) || part.starts_with('/'))
            {
                let indent = &output[output[..note.start].trim_end().len()..note.start];
                remarks.push(Remark {
                    text: plain(indent) + &text,
                    place: Place::After(owner.key.clone()),
                });
            }
            markup += &output[done..note.start];
            done = note.end;
        }
        markup += &output[done..gap.end];
        add_new_lines(&plain(&markup), &known_lines, last, message, &mut remarks);
        done = message.map_or(done, |message| message.place.end);
        last = message;
    }
    remarks
}

fn notes_within<'a>(
    gap: &Range<usize>,
    owners: [Option<&'a Message>; 2],
) -> Vec<(&'a Message, Range<usize>)> {
    let mut notes = Vec::new();
    for owner in owners.into_iter().flatten() {
        let own = owner.review.iter().flat_map(|review| &review.remarks);
        notes.extend(
            own.filter(|note| gap.contains(&note.start))
                .map(|note| (owner, note.clone())),
        );
    }
    notes
}

/// The `markup` lies between the `last` message and the `next`.
fn add_new_lines(
    markup: &str,
    known: &KnownLines,
    last: Option<&Message>,
    next: Option<&Message>,
    remarks: &mut Vec<Remark>,
) {
    let mut lines: Vec<&str> = markup.split('\n').collect();
    if next.is_some() {
        // That is the message's key.
        lines.pop();
    }
    let is_new =
        |line: &str| line.contains(char::is_alphanumeric) && !known.lines.contains(bare(line));
    let is_comment = |line: &str| {
        COMMENT_STARTS
            .iter()
            .any(|start| bare(line).starts_with(start))
    };
    let mut index = 0;
    while index < lines.len() {
        let len = comment_len(&lines[index..]);
        let own = &lines[index..index + len];
        // Syntax that is only laid out in another way has no new word.
        let has_new_word = words(own[0]).any(|word| !known.words.contains(word));
        if own.iter().any(|line| is_new(line)) && (is_comment(own[0]) || has_new_word) {
            let (text, place) = match last {
                _ if !is_comment(own[0]) => (own.join("\n"), Place::Nowhere),
                Some(last) if index == 0 && len == 1 && !own[0].starts_with(',') => {
                    (own[0].to_owned(), Place::After(last.key.clone()))
                }
                _ => {
                    let distance = lines[index + len..]
                        .iter()
                        .take(MOST_LINES)
                        .filter(|line| !is_new(line))
                        .count();
                    let text = own.join("\n").trim_start_matches(',').to_owned() + "\n";
                    (
                        text,
                        Place::Above {
                            key: next.map(|next| next.key.clone()),
                            distance,
                        },
                    )
                }
            };
            remarks.push(Remark { text, place });
        }
        index += len;
    }
}

/// How far a comment's end, or the message below it, is looked for.
const MOST_LINES: usize = 200;

/// How many of the `lines` a comment that starts in the first one has. For any other line it is 1.
fn comment_len(lines: &[&str]) -> usize {
    let blocks = [("/*", "*/"), ("<!--", "-->"), ("<notes", "</notes>")];
    let Some((_, end)) = blocks
        .into_iter()
        .find(|(start, _)| bare(lines[0]).starts_with(start))
    else {
        return 1;
    };
    lines
        .iter()
        .take(MOST_LINES)
        .position(|line| line.contains(end))
        .map_or(1, |last| last + 1)
}

fn bare(line: &str) -> &str {
    line.trim_matches(|sign: char| sign.is_whitespace() || sign == ',')
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The `text` with the remarks that have a place in it, and the others. It fails if `text` is not valid.
pub(super) fn insert(
    text: String,
    format: Format,
    remarks: Vec<Remark>,
) -> Result<(String, Vec<String>), DocumentError> {
    let own = messages(&text, format)?;
    let by_key: HashMap<&str, usize> = own
        .iter()
        .enumerate()
        .map(|(index, it)| (it.key.as_str(), index))
        .collect();
    let mut placed = Vec::new();
    let mut left_out = Vec::new();
    for Remark {
        text: remark,
        place,
    } in remarks
    {
        let offset = match &place {
            Place::After(key) => by_key.get(key.as_str()).map(|&index| own[index].place.end),
            Place::Above {
                key: None,
                distance,
            } => line_above(&text, &own, own.len(), distance.saturating_sub(1)),
            Place::Above {
                key: Some(key),
                distance,
            } => by_key
                .get(key.as_str())
                .and_then(|&index| line_above(&text, &own, index, *distance)),
            Place::Nowhere => None,
        };
        match offset {
            Some(offset) => placed.push((offset, remark)),
            None => left_out.push(remark.trim().to_owned()),
        }
    }
    placed.sort_by_key(|(offset, _)| *offset);
    let line_end = line_end(&text);
    let mut with_remarks = String::new();
    let mut done = 0;
    for (offset, remark) in &placed {
        with_remarks += &text[done..*offset];
        with_remarks += &with_line_end(remark, line_end);
        done = *offset;
    }
    with_remarks += &text[done..];

    // A comment must not become part of a value, or hide one.
    let is_same = |new: Vec<Message>| {
        new.iter()
            .map(|it| (&it.key, &it.text))
            .eq(own.iter().map(|it| (&it.key, &it.text)))
    };
    if placed.is_empty() || messages(&with_remarks, format).is_ok_and(is_same) {
        return Ok((with_remarks, left_out));
    }
    left_out.extend(placed.iter().map(|(_, remark)| remark.trim().to_owned()));
    Ok((text, left_out))
}

/// The start of a line that is `distance` lines above the message at `index`, or as near to that as the message before
/// allows.
fn line_above(text: &str, messages: &[Message], index: usize, distance: usize) -> Option<usize> {
    let start = messages[..index]
        .last()
        .map_or(0, |message| message.place.end);
    let end = messages
        .get(index)
        .map_or(text.len(), |message| message.place.start)
        .max(start);
    let after_line_ends = text[start..end]
        .rmatch_indices('\n')
        .map(|(at, _)| start + at + 1);
    let file_start = (index == 0).then(|| neroli_text::start_of_text(text));
    after_line_ends.chain(file_start).take(distance + 1).last()
}
