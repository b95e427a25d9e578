//! Counts the sentences that had repairs in one line on stderr and, for `--report`, writes a page to review from.
//!
//! - `path`: where the page may be written
//! - `bilingual`: the same sentences as XLIFF or TMX
//! - `entry`: one sentence with its file, and its row on the page
//! - `page`: the whole page; `terms`: its list of terms; `html`: a user's text on it

mod bilingual;
mod entry;
mod html;
mod page;
mod path;
mod terms;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use neroli::{Place, Repair, ReviewRow};
use neroli_project::{Access, resolve};

use self::bilingual::BilingualOutput;
pub use self::bilingual::bilingual_format;
use self::entry::Entry;
pub use self::path::Places;
use self::path::check_place;
use crate::failure::Failure;
use crate::output::Output;
use crate::progress;

/// The page puts the doubtful sentences first, so it holds all of them until the run ends.
#[derive(Default)]
pub struct Report {
    page: Option<(Output, PathBuf)>,
    bilingual: Option<BilingualOutput>,
    entries: Vec<Entry>,
    /// Whether the run may pass over what an earlier one translated.
    is_update: bool,
    doubtful: usize,
    mended: usize,
    /// The lines of a stream that are done with.
    lines_passed: usize,
    /// A stream may be cut between the two characters of a line end.
    is_after_carriage_return: bool,
}

impl Report {
    pub fn open(path: Option<&Path>, runs: &[Places]) -> Result<Self, Failure> {
        let Some(path) = path else {
            return Ok(Self::default());
        };
        make_room(path, "report", runs)?;
        Ok(Self {
            page: Some((Output::open(Some(path))?, path.to_owned())),
            ..Self::default()
        })
    }

    /// Also writes the sentences to a bilingual file.
    pub fn with_bilingual(mut self, path: &Path, places: &Places) -> Result<Self, Failure> {
        bilingual_format(path)?;
        make_room(path, "bilingual file", std::slice::from_ref(places))?;
        self.bilingual = Some(BilingualOutput::open(path, places.input)?);
        Ok(self)
    }

    /// Makes the page say that it lacks what was up to date.
    pub fn of_update(mut self, is_update: bool) -> Self {
        self.is_update = is_update;
        self
    }

    /// The page quotes its sources, so it is as private as each of them.
    pub fn restrict(&mut self, access: Access) {
        if let Some((page, _)) = &mut self.page {
            page.restrict(access);
        }
        if let Some(bilingual) = &mut self.bilingual {
            bilingual.output.restrict(access);
        }
    }

    /// Adds what one text came back with. `file` is its name, if there are several.
    pub fn add(&mut self, file: Option<&Path>, repairs: &[Repair], rows: Vec<ReviewRow>) {
        for sentence in repairs.chunk_by(|one, next| one.sentence == next.sentence) {
            if sentence.iter().any(|repair| repair.kind.is_doubtful()) {
                self.doubtful += 1;
            } else {
                self.mended += 1;
            }
        }
        let file: Option<Rc<str>> = file.map(|path| path.to_string_lossy().into());
        for mut row in rows {
            if let Some(bilingual) = &mut self.bilingual {
                bilingual.add(file.as_deref(), &row);
            }
            if self.page.is_none() {
                continue;
            }
            if let Some(Place::Line(number)) = &mut row.place {
                *number += self.lines_passed;
            }
            let file = file.clone();
            self.entries.push(Entry { file, row });
        }
    }

    /// Counts the lines in a piece of a stream, so that the rows of the next piece get theirs in the whole.
    pub fn pass(&mut self, piece: &[u8]) {
        if self.page.is_none() {
            return;
        }
        for &byte in piece {
            if byte == b'\r' || (byte == b'\n' && !self.is_after_carriage_return) {
                self.lines_passed += 1;
            }
            self.is_after_carriage_return = byte == b'\r';
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        let summary = self.summary();
        if let Some(bilingual) = self.bilingual {
            bilingual.finish()?;
        }
        let mut advice = "add --report FILE to see which".to_owned();
        if let Some((mut output, path)) = self.page {
            page::write(
                &mut output,
                self.entries,
                summary.as_deref(),
                self.is_update,
            )?;
            output.finish()?;
            advice = format!(
                "others may be wrong too, so {} lists them all",
                path.display()
            );
        }
        if let Some(summary) = summary {
            progress::alert(format_args!("{summary}; {advice}"));
        }
        Ok(())
    }

    /// There is none without repairs, since that says nothing about the translation.
    fn summary(&self) -> Option<String> {
        let doubtful = |count| {
            if count == 1 {
                "1 sentence needs".to_owned()
            } else {
                format!("{count} sentences need")
            }
        };
        let summary = match (self.doubtful, self.mended) {
            (0, 0) => return None,
            (0, 1) => "1 sentence was mended".to_owned(),
            (0, mended) => format!("{mended} sentences were mended"),
            (count, 0) => format!("{} a look", doubtful(count)),
            (count, 1) => format!("{} a look, and 1 more was mended", doubtful(count)),
            (count, mended) => format!("{} a look, and {mended} more were mended", doubtful(count)),
        };
        Some(summary)
    }
}

/// Checks the place of a file, called `what`, and makes the output folder that it may lie in.
fn make_room(path: &Path, what: &str, runs: &[Places]) -> Result<(), Failure> {
    for places in runs {
        check_place(path, what, places)?;
    }
    for places in runs {
        if let Some((input, output)) = places.input.zip(places.output)
            && input.is_dir()
            && resolve(path).starts_with(resolve(output))
        {
            neroli_project::create_folder_like(output, input)
                .map_err(Failure::write(output.display()))?;
        }
    }
    Ok(())
}
