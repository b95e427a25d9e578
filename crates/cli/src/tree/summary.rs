//! The last line of a folder's run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use neroli_hub::SourceFile;

/// The rarer kinds are counted together.
const MOST_KINDS: usize = 12;

#[derive(Default)]
pub struct Summary {
    pub translated: usize,
    pub failed: usize,
    /// The files that an update found up to date.
    pub unchanged: usize,
    /// How many files of each kind.
    copied: BTreeMap<String, usize>,
}

impl Summary {
    pub fn add_copy(&mut self, name: &Path) {
        let kind = match name.extension() {
            _ if SourceFile::is_for_a_program(name) => name.file_name().unwrap_or_default().display().to_string(),
            Some(extension) => format!(".{}", extension.to_ascii_lowercase().display()),
            None => "without an extension".to_owned(),
        };
        *self.copied.entry(kind).or_default() += 1;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let copied: usize = self.copied.values().sum();
        write!(formatter, "translated {}, copied {copied}, failed {}", self.translated, self.failed)?;
        if self.unchanged > 0 {
            write!(formatter, ", up to date {}", self.unchanged)?;
        }
        let mut kinds: Vec<(&String, usize)> = self.copied.iter().map(|(kind, &count)| (kind, count)).collect();
        kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for (index, (kind, count)) in kinds.iter().take(MOST_KINDS).enumerate() {
            write!(formatter, "{} {count} {kind}", if index == 0 { "; only copied:" } else { "," })?;
        }
        match kinds.iter().skip(MOST_KINDS).map(|(_, count)| count).sum::<usize>() {
            0 => Ok(()),
            others => write!(formatter, ", {others} of other kinds"),
        }
    }
}
