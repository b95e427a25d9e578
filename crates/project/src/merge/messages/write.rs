//! Writes messages into the source's layout.

use neroli_formats::contents::{Message, line_end};

use crate::merge::record::Passage;
use crate::merge::spelling::{plain, with_line_end};

const APPROVAL: &str = " approved=\"yes\"";

/// The `rendered` file with each passage in its message's place, and the record's passages for it.
pub(super) fn write(rendered: &str, written: Vec<(Passage, &Message)>) -> (String, Vec<Passage>) {
    let line_end = line_end(rendered);
    let mut text = String::new();
    let mut passages = Vec::new();
    let mut done = 0;
    for (passage, message) in written {
        let markup = &rendered[done..message.place.start];
        match message
            .review
            .as_ref()
            .filter(|review| passage.approved && !review.is_approved)
        {
            Some(review) if review.approval.start >= done => {
                text += &rendered[done..review.approval.start];
                text += APPROVAL;
                text += &rendered[review.approval.end..message.place.start];
            }
            _ => text += markup,
        }
        let machine = &rendered[message.place.clone()];
        if passage.text() == plain(machine) {
            text += machine;
        } else {
            text += &with_line_end(passage.text(), line_end);
        }
        passages.extend([Passage::markup(plain(markup)), passage]);
        done = message.place.end;
    }
    text += &rendered[done..];
    passages.push(Passage::markup(plain(&rendered[done..])));
    (text, passages)
}

pub(super) fn has_same_source(new: &[Passage], old: &[Passage]) -> bool {
    new.iter()
        .map(|it| (&it.key, &it.source))
        .eq(old.iter().map(|it| (&it.key, &it.source)))
}
