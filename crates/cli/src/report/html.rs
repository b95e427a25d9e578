//! A user's text as HTML.

use std::ops::Range;

/// For the content of an element. What a format copies, such as code or a picture, is shown as a box.
pub fn escape(text: &str) -> String {
    let mut html = String::new();
    for character in text.chars() {
        match neroli_text::tags::escape_in_text(character) {
            Some(reference) => html += reference,
            None if character == neroli_text::ATOM => html += "<kbd>…</kbd>",
            None => html.push(character),
        }
    }
    html
}

/// The escaped `text`, with its `marks` between the tags `opening` and `</mark>`. They must be in the order of their starts.
pub fn marked(text: &str, marks: &[Range<usize>], opening: &str) -> String {
    let mut html = String::new();
    let mut done = 0;
    for mark in marks {
        let start = mark.start.max(done);
        if start < mark.end {
            html += &escape(&text[done..start]);
            html += opening;
            html += &escape(&text[start..mark.end]);
            html += "</mark>";
            done = mark.end;
        }
    }
    html + &escape(&text[done..])
}

/// Such as `1 term` and `2 terms`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
