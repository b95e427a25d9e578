//! The last line of a folder's run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use neroli_hub::SourceFile;
use neroli_project::{LeftOut, State};

/// The rarer kinds are counted together.
const MOST_KINDS: usize = 12;

#[derive(Default)]
pub struct Summary {
    translated: usize,
    pub failed: usize,
    /// The files that an update found up to date.
    unchanged: usize,
    kept: usize,
    pruned: usize,
    pub stale: usize,
    /// How many files of each kind.
    copied: BTreeMap<String, usize>,
    left_out: BTreeMap<LeftOut, usize>,
}

impl Summary {
    pub fn add(&mut self, output: &Path, state: State) {
        match state {
            State::Translated => self.translated += 1,
            State::Copied => self.add_copy(output),
            State::UpToDate => self.unchanged += 1,
            State::Kept => self.kept += 1,
            State::Pruned => self.pruned += 1,
            State::Stale(_) => self.stale += 1,
        }
    }

    pub fn add_left_out(&mut self, cause: LeftOut) {
        *self.left_out.entry(cause).or_default() += 1;
    }

    /// The line of a check, which translates and copies nothing.
    pub fn of_check(&self) -> String {
        format!(
            "{} of {} files need attention",
            self.stale + self.failed,
            self.stale + self.failed + self.unchanged
        )
    }

    fn add_copy(&mut self, name: &Path) {
        let kind = match name.extension() {
            _ if SourceFile::is_for_a_program(name) => {
                name.file_name().unwrap_or_default().display().to_string()
            }
            Some(extension) => format!(".{}", extension.to_ascii_lowercase().display()),
            None => "without an extension".to_owned(),
        };
        *self.copied.entry(kind).or_default() += 1;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let copied: usize = self.copied.values().sum();
        write!(
            formatter,
            "translated {}, copied {copied}, failed {}",
            self.translated, self.failed
        )?;
        for (label, count) in [
            ("up to date", self.unchanged),
            ("kept", self.kept),
            ("pruned", self.pruned),
        ] {
            if count > 0 {
                write!(formatter, ", {label} {count}")?;
            }
        }
        let mut kinds: Vec<(&String, usize)> = self
            .copied
            .iter()
            .map(|(kind, &count)| (kind, count))
            .collect();
        kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for (index, (kind, count)) in kinds.iter().take(MOST_KINDS).enumerate() {
            write!(
                formatter,
                "{} {count} {kind}",
                if index == 0 { "; only copied:" } else { "," }
            )?;
        }
        let others: usize = kinds.iter().skip(MOST_KINDS).map(|(_, count)| count).sum();
        if others > 0 {
            write!(formatter, ", {others} of other kinds")?;
        }
        for (index, (cause, count)) in self.left_out.iter().enumerate() {
            let label = match cause {
                LeftOut::Hidden => "hidden",
                LeftOut::IgnoredByGit => "ignored by Git",
                LeftOut::Link => "linked from outside",
                LeftOut::Skipped => "skipped",
                LeftOut::Output => "translated already",
            };
            write!(
                formatter,
                "{} {count} {label}",
                if index == 0 { "; left out:" } else { "," }
            )?;
        }
        Ok(())
    }
}
