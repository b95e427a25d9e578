//! One sentence of the report, and its row on the page.

use std::rc::Rc;

use neroli::{MemoryMatch, Origin, Repair, ReviewRow};

use super::html::{escape, marked};

pub struct Entry {
    /// The name of its file, if there are several.
    pub file: Option<Rc<str>>,
    pub row: ReviewRow,
}

impl Entry {
    /// Its file and its place in that, escaped.
    pub fn place(&self) -> String {
        let place = self.row.place.as_ref().map(ToString::to_string);
        let place = place.unwrap_or_default();
        match &self.file {
            Some(file) => escape(&format!("{file}: {place}")),
            None => escape(&place),
        }
    }

    /// `number` counts the rows of the page, and is what links to this one go by.
    pub fn to_row(&self, number: usize) -> String {
        let notes = self.notes();
        let class = if notes.is_empty() { "plain" } else { "noted" };
        format!(
            "<tr id=s{number} class={class}><td>{}</td><td dir=auto>{}</td><td dir=auto>{}{notes}</td></tr>\n",
            self.place(),
            self.marked_source(),
            marked(
                &self.row.translation,
                &self.row.left_words,
                "<mark class=left>"
            ),
        )
    }

    /// The same as plain lines, which cost a browser far less than a row.
    pub fn to_lines(&self) -> String {
        let text = |text: &str| escape(&text.replace(neroli_text::ATOM, "…"));
        let source = text(&self.row.source);
        let translation = text(&self.row.translation);
        format!("{}\n{source}\n{translation}\n\n", self.place())
    }

    /// What was mended would only distract from what is still in doubt.
    fn shown_repairs(&self) -> impl Iterator<Item = &Repair> {
        let is_doubtful = self.row.is_doubtful();
        self.row
            .repairs
            .iter()
            .filter(move |repair| repair.kind.is_doubtful() == is_doubtful)
    }

    fn notes(&self) -> String {
        let mut notes = String::new();
        let mut causes: Vec<&str> = Vec::new();
        for cause in self.shown_repairs().map(|repair| repair.kind.describe()) {
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
        if self.row.is_doubtful() {
            notes += &note("<b class=doubt>Needs a look.</b>", &causes.join(" "));
        } else if !causes.is_empty() {
            notes += &note("<b>Mended.</b>", &causes.join(" "));
        }
        if self.row.is_withheld {
            notes += &note(
                "<b class=doubt>Not translated.</b>",
                "The translation would not fit here, or would break what refers to this text.",
            );
        }
        if !self.row.left_words.is_empty() {
            notes += &note(
                "<b>Left as it was.</b>",
                "The underlined text may still be in the source language.",
            );
        }
        match &self.row.origin {
            Origin::Memory => notes += &note("<b>From the memory.</b>", ""),
            Origin::Steered(matches) => {
                notes.extend(matches.iter().map(|own| self.note_of_match(own)))
            }
            _ => {}
        }
        notes
    }

    /// What only the sentence has is marked as added, and what only the entry has as removed.
    fn note_of_match(&self, entry: &MemoryMatch) -> String {
        let sentence = marked(&self.row.source, &entry.new_words, "<mark class=new>");
        let source = marked(&entry.source, &entry.old_words, "<mark class=old>");
        let translation = escape(&entry.translation);
        let lines =
            format!("<br><bdi>{sentence}</bdi><br><bdi>{source}</bdi><br><bdi>{translation}</bdi>");
        note(
            "<b>Steered by the memory.</b> This sentence, the entry, and its translation:",
            &lines,
        )
    }

    /// A cause that is the whole sentence is marked only if no other is more exact.
    fn marked_source(&self) -> String {
        let source = &self.row.source;
        let mut causes: Vec<_> = self.shown_repairs().map(Repair::cause).collect();
        if causes.iter().any(|cause| cause.len() < source.len()) {
            causes.retain(|cause| cause.len() < source.len());
        }
        causes.sort_by_key(|cause| cause.start);
        marked(source, &causes, "<mark>")
    }
}

fn note(label: &str, text: &str) -> String {
    format!("<small dir=ltr>{label} {text}</small>")
}
