//! The markup between two paragraphs is kept line by line. So a person's edit to one line of code, or to one key of
//! the front matter, outlasts a change to another.

use crate::merge::diff::{follow, text_changes};
use crate::merge::record::{Passage, source_of};

/// Each line that has a word is a passage, and so is each run of the other lines. There is at least one.
pub(super) fn passages(markup: &str) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut follows_word = true;
    for line in markup.split_inclusive('\n') {
        let has_word = line.contains(char::is_alphanumeric);
        match passages.last_mut() {
            Some(last) if !has_word && !follows_word => last.source += line,
            _ => passages.push(Passage::markup(line.to_owned())),
        }
        follows_word = has_word;
    }
    if passages.is_empty() {
        passages.push(Passage::markup(String::new()));
    }
    passages
}

/// The part of `text` that stands for each of the `passages`, whose sources it is much like.
pub(super) fn share_out<'a>(passages: &[Passage], text: &'a str) -> Vec<&'a str> {
    let source = source_of(passages);
    let changes = if source == text || passages.len() == 1 {
        Vec::new()
    } else {
        text_changes(&source, text)
    };
    let mut parts = Vec::new();
    let mut source_end = 0;
    let mut done = 0;
    for passage in &passages[..passages.len() - 1] {
        source_end += passage.source.len();
        let end = follow(&changes, source_end).map_or(done, |place| place.start.max(done));
        parts.push(&text[done..end]);
        done = end;
    }
    parts.push(&text[done..]);
    parts
}

/// A record's passages, with its markup divided. Version 1 has it whole.
pub(super) fn divided(recorded: &[Passage]) -> Vec<Passage> {
    let mut divided = Vec::new();
    for (index, old) in recorded.iter().enumerate() {
        let is_joined = old.joined || recorded.get(index + 1).is_some_and(|next| next.joined);
        let mut lines = if old.markup && !is_joined {
            passages(&old.source)
        } else {
            Vec::new()
        };
        if lines.len() <= 1 {
            divided.push(old.clone());
            continue;
        }
        let texts = share_out(&lines, old.text());
        for (line, text) in lines.iter_mut().zip(texts) {
            line.set_text(text.to_owned());
            line.corrected = old.corrected && line.translation.is_some();
        }
        lines[0].set_aside.clone_from(&old.set_aside);
        divided.append(&mut lines);
    }
    divided
}
