//! One entry of a catalogue, and how to write it with another's translation.

use std::ops::Range;

use neroli_formats::DocumentError;
use neroli_formats::contents::{GettextEntry, gettext_entries};

use crate::merge::record::{Passage, SetAside};
use crate::merge::spelling::{plain, with_line_end};

/// An entry's context, and its `msgid`s with a line end between them.
pub(super) type Id = (Option<String>, String);

pub(super) struct Entry<'a> {
    file: &'a str,
    pub id: Id,
    /// Decoded, with a line for each form. It is empty if they all are.
    pub text: String,
    pub parts: GettextEntry,
}

pub(super) fn entries(file: &str) -> Result<Vec<Entry<'_>>, DocumentError> {
    let entry = |parts: GettextEntry| {
        let text = if parts.forms.iter().all(String::is_empty) {
            String::new()
        } else {
            parts.forms.join("\n")
        };
        Entry {
            file,
            id: (parts.context.clone(), parts.ids.join("\n")),
            text,
            parts,
        }
    };
    Ok(gettext_entries(file)?.into_iter().map(entry).collect())
}

pub(super) fn id_of(passage: &Passage) -> Id {
    (passage.key.clone(), passage.source.clone())
}

impl Entry<'_> {
    pub fn place(&self) -> Range<usize> {
        self.parts.comments.start..self.parts.translation.end
    }

    pub fn spelling(&self) -> String {
        plain(&self.file[self.place()])
    }

    fn comments(&self) -> impl Iterator<Item = &str> {
        self.file[self.parts.comments.clone()]
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| line.starts_with('#'))
    }

    /// The translators' comments, as opposed to those of programs.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.comments()
            .filter(|line| !line[1..].starts_with(['.', ':', ',', '|']))
    }

    /// Whether `msgmerge` says which other `msgid` its translation was made for.
    pub fn has_previous_id(&self) -> bool {
        self.comments().any(|line| line.starts_with("#|"))
    }

    /// Whether programs will show its translation.
    pub fn is_approved(&self) -> bool {
        !self.parts.is_fuzzy && !self.text.is_empty()
    }

    pub fn passage(&self, corrected: bool) -> Passage {
        let (key, source) = self.id.clone();
        let mut passage = Passage {
            key,
            source,
            corrected,
            approved: self.is_approved(),
            ..Passage::default()
        };
        passage.set_text(self.text.clone());
        passage.entry = corrected.then(|| self.without_references());
        passage
    }

    /// The lines that say where a message is used change often, and the source has them.
    fn without_references(&self) -> String {
        let spelling = self.spelling();
        let is_kept = |line: &&str| !line.starts_with("#:") && !line.starts_with("#.");
        spelling
            .lines()
            .filter(is_kept)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// This entry, with the translators' comments of `noted` and the translation of `translated`.
    pub fn rewritten(&self, noted: &Entry, translated: Option<&Entry>, line_end: &str) -> String {
        let own_flags = self
            .comments()
            .filter_map(|line| line.strip_prefix("#,"))
            .flat_map(|flags| flags.split(','));
        let mut flags: Vec<&str> = own_flags
            .map(str::trim)
            .filter(|flag| *flag != "fuzzy")
            .collect();
        if translated.is_some_and(|other| other.parts.is_fuzzy) {
            flags.insert(0, "fuzzy");
        }
        let references = self
            .comments()
            .filter(|line| line[1..].starts_with(['.', ':']));
        let mut text: String = noted
            .notes()
            .chain(references)
            .flat_map(|line| [line, line_end])
            .collect();
        if !flags.is_empty() {
            text += &format!("#, {}{line_end}", flags.join(", "));
        }
        text += &self.file[self.parts.comments.end..self.parts.translation.start];
        match translated {
            Some(other) => {
                text + &with_line_end(
                    &plain(&other.file[other.parts.translation.clone()]),
                    line_end,
                )
            }
            None if self.parts.ids.len() > 1 => {
                text + &format!("msgstr[0] \"\"{line_end}msgstr[1] \"\"")
            }
            None => text + "msgstr \"\"",
        }
    }

    /// A correction of this entry as a catalogue spells it. Records of version 1 have only its text.
    pub fn spell_correction(&self, correction: &SetAside) -> String {
        if let Some(entry) = &correction.entry {
            return entry.clone();
        }
        let ids = &self.file[self.parts.comments.end..self.parts.translation.start];
        if self.parts.ids.len() == 1 {
            return format!("{ids}msgstr {}", quoted(&correction.correction));
        }
        // Each form has as many lines as the plural's `msgid`.
        let lines: Vec<&str> = correction.correction.split('\n').collect();
        let forms = lines
            .chunks(self.parts.ids[1].split('\n').count())
            .enumerate();
        let forms: Vec<String> = forms
            .map(|(at, form)| format!("msgstr[{at}] {}", quoted(&form.join("\n"))))
            .collect();
        format!("{ids}{}", forms.join("\n"))
    }
}

fn quoted(text: &str) -> String {
    let escapes = [
        ('\\', "\\\\"),
        ('"', "\\\""),
        ('\n', "\\n"),
        ('\r', "\\r"),
        ('\t', "\\t"),
    ];
    let escaped = escapes
        .into_iter()
        .fold(text.to_owned(), |text, (sign, escape)| {
            text.replace(sign, escape)
        });
    format!("\"{escaped}\"")
}

/// An entry that `msgmerge` has kept as comments, since the source no longer has it.
pub(super) struct Obsolete {
    pub id: Option<Id>,
    /// With its `#~` and the comments above it.
    pub spelling: String,
    /// As it would read if it were in use.
    pub revived: String,
}

pub(super) fn obsolete_entries(file: &str) -> Vec<Obsolete> {
    let mut obsolete = Vec::new();
    for paragraph in plain(file)
        .split("\n\n")
        .filter(|lines| lines.contains("#~"))
    {
        // An entry that is in use may stand before it, with no blank line between.
        let mut lines: Vec<&str> = paragraph
            .lines()
            .rev()
            .take_while(|line| line.starts_with('#'))
            .collect();
        lines.reverse();
        if !lines.iter().any(|line| line.starts_with("#~")) {
            lines = paragraph
                .lines()
                .filter(|line| line.starts_with("#~"))
                .collect();
        }
        let revive = |line: &&str| {
            line.replacen("#~|", "#|", 1)
                .trim_start_matches("#~")
                .trim_start()
                .to_owned()
        };
        let revived = lines.iter().map(revive).collect::<Vec<_>>().join("\n");
        let id = entries(&revived)
            .ok()
            .filter(|found| found.len() == 1)
            .map(|found| found[0].id.clone());
        if !lines.is_empty() {
            obsolete.push(Obsolete {
                id,
                spelling: lines.join("\n"),
                revived,
            });
        }
    }
    obsolete
}
