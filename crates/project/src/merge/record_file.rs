//! A record as it is stored: JSON, laid out so that Git merges two records wherever it merges their sources.
//!
//! Git merges changes to two lines only if another lies between them. So:
//!
//! - Nothing in it describes the whole file, and a correction that is set aside stays at its place.
//! - Blank lines part the passages, and the last, which alone has no comma, is always markup.
//! - A person's edit has a line of its own. One branch may notice it while another changes its passage's source.

use std::mem::take;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::diff::{changes, unchanged};
use super::record::{Passage, Record, SetAside};

const VERSION: u64 = 2;

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("the record is damaged ({0}); mend it, or restore it from an earlier copy")]
    Damaged(#[from] serde_json::Error),
    #[error("the record has version {0}, and this release reads up to {VERSION}; upgrade Neroli")]
    TooNew(u64),
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    from: Option<String>,
    to: Option<String>,
    settings: String,
    /// Version 1 has them all here.
    #[serde(default)]
    set_aside: Vec<SetAside>,
    passages: Vec<Line>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    SetAside {
        set_aside: SetAside,
    },
    /// It holds only for the passage before it, and only while that has this fingerprint.
    Edit {
        edit: Passage,
        of: String,
    },
    Passage(Passage),
}

impl Record {
    /// Reads a record of any released version.
    pub fn parse(text: &str) -> Result<Self, RecordError> {
        let text = neroli_text::without_byte_order_mark(text);
        let Versioned { version } = serde_json::from_str(text)?;
        if version > VERSION {
            return Err(RecordError::TooNew(version));
        }
        let stored: Stored = serde_json::from_str(text)?;
        let mut waiting = stored.set_aside;
        let mut passages = Vec::new();
        for line in stored.passages {
            match line {
                Line::SetAside { set_aside } => waiting.push(set_aside),
                Line::Edit { edit, of } => {
                    if let Some(written) = passages.pop_if(|written| fingerprint(written) == of) {
                        passages.push(edited(written, edit));
                    }
                }
                Line::Passage(passage) => passages.push(Passage {
                    set_aside: take(&mut waiting),
                    ..passage
                }),
            }
        }
        if !waiting.is_empty() {
            passages.push(Passage {
                set_aside: waiting,
                ..Passage::markup(String::new())
            });
        }
        Ok(Self {
            from: stored.from,
            to: stored.to,
            settings: stored.settings,
            passages,
        })
    }

    pub fn to_text(&self) -> String {
        let mut lines = String::new();
        for passage in &self.passages {
            for one in &passage.set_aside {
                lines += &format!("{{\"set_aside\":{}}},\n", json(one));
            }
            lines += &format!(
                "{},\n\n",
                json(passage.written.as_deref().unwrap_or(passage))
            );
            if let Some(written) = &passage.written {
                lines += &format!(
                    "{{\"edit\":{},\"of\":\"{}\"}},\n",
                    json(&edit(passage)),
                    fingerprint(written)
                );
            }
            if !passage.markup {
                lines.push('\n');
            }
        }
        format!(
            "{{\n\"version\": {VERSION},\n\"from\": {},\n\"to\": {},\n\"settings\": {},\n\"passages\": [\n{}\n]\n}}\n",
            json(&self.from),
            json(&self.to),
            json(&self.settings),
            lines.trim_end_matches([',', '\n']),
        )
    }
}

/// Tells each of the `new` passages that a person has edited how the `old` record has it.
pub(super) fn note_edits(new: &mut [Passage], old: &[Passage]) {
    fn identities(passages: &[Passage]) -> impl Iterator<Item = (Option<&str>, &str)> {
        passages
            .iter()
            .map(|passage| (passage.key.as_deref(), passage.source.as_str()))
    }
    for (index, successor) in unchanged(&changes(identities(old), identities(new)), old.len()) {
        let passage = &mut new[successor];
        let written = old[index].written.as_deref().unwrap_or(&old[index]);
        let has_same_machine_text =
            passage.machine.is_none() || passage.machine_text() == written.machine_text();
        let is_edited = (passage.corrected || passage.joined) && json(passage) != json(written);
        if is_edited && has_same_machine_text && !passage.markup && !written.markup {
            passage.written = Some(Box::new(Passage {
                set_aside: Vec::new(),
                ..written.clone()
            }));
        }
    }
}

/// What the line of an edit holds. The line before it has the rest.
fn edit(passage: &Passage) -> serde_json::Value {
    let translation = Some(passage.text().to_owned());
    let mut fields = serde_json::json!(Passage {
        key: None,
        machine: None,
        translation,
        ..passage.clone()
    });
    if let Some(fields) = fields.as_object_mut() {
        fields.remove("source");
    }
    fields
}

fn edited(mut written: Passage, edit: Passage) -> Passage {
    let mut passage = Passage {
        key: written.key.clone(),
        source: written.source.clone(),
        // A catalogue's entries and joined passages are not compared with the machine's text.
        machine: written
            .machine_text()
            .filter(|_| edit.entry.is_none() && !edit.joined)
            .map(str::to_owned),
        set_aside: take(&mut written.set_aside),
        written: Some(Box::new(written)),
        ..edit
    };
    passage.set_text(passage.text().to_owned());
    passage
}

fn fingerprint(passage: &Passage) -> String {
    let digest = Sha256::new()
        .chain_update(&passage.source)
        .chain_update(passage.text())
        .finalize();
    digest[..4]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a record has only strings for keys")
}
