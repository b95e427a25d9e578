//! The files of a source folder that a run translates or copies.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::choice::Choice;
use super::ignored::unignored_paths;
use super::outputs::{Evidence, Outputs};
use super::tree::Tree;
use crate::config::FILE_NAME;
use crate::disk::{names, resolve};
use crate::error::Error;
use crate::event::{Event, LeftOut, Warning};
use crate::file::Context;
use crate::task::Task;

#[derive(Default)]
pub struct Listing {
    /// Their paths within the folder.
    pub names: Vec<PathBuf>,
    /// How much there is to translate.
    pub bytes: u64,
    /// The files that links in the folder name.
    pub linked: HashSet<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Take,
    Leave(LeftOut),
    /// It is not worth a mention: Git's or Neroli's own files, and this task's output.
    Pass,
}

struct Lister<'a> {
    context: &'a Context<'a>,
    tree: &'a Tree,
    choice: &'a Choice,
    outputs: Outputs<'a>,
    unignored: HashSet<PathBuf>,
    /// By paths that are free of links.
    verdicts: HashMap<PathBuf, Verdict>,
}

pub fn list(context: &Context, tree: &Tree, choice: &Choice, project: &[Task]) -> Listing {
    let root = &tree.real_source;
    let targets = project.iter().map(|task| resolve(&task.target)).collect();
    let outputs = Outputs::new(root, targets, choice, context.translator);
    let unignored = unignored_paths(root);
    let mut lister = Lister {
        context,
        tree,
        choice,
        outputs,
        unignored,
        verdicts: HashMap::new(),
    };
    let mut listing = Listing::default();
    let mut walk = WalkDir::new(root)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                lister.tell_failure(error);
                continue;
            }
        };
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let real = resolve(entry.path());
        let verdict = lister.judge(&entry, name, &real);
        if let Verdict::Leave(cause) = verdict {
            context.tell(Event::LeftOut(cause));
        }
        if real != entry.path() {
            listing.linked.insert(real);
        }
        if verdict != Verdict::Take && entry.file_type().is_dir() {
            walk.skip_current_dir();
        }
        if verdict == Verdict::Take && entry.file_type().is_file() {
            if choice.is_translated(name) {
                listing.bytes += entry.metadata().map_or(0, |file| file.len());
            }
            listing.names.push(name.to_owned());
        }
    }
    listing
}

impl Lister<'_> {
    fn judge(&mut self, entry: &DirEntry, name: &Path, real: &Path) -> Verdict {
        // The link itself, where the entry is one.
        let place = resolve(names::folder_of(entry.path())).join(entry.file_name());
        let verdict = self.by_name(&place, name);
        if verdict != Verdict::Take {
            return verdict;
        }
        if !real.starts_with(&self.tree.real_source) {
            return Verdict::Leave(LeftOut::Link);
        }
        self.of_real(real)
    }

    /// A link must not bring in what is left out, so the folders that a file really lies in count too.
    fn of_real(&mut self, real: &Path) -> Verdict {
        let Ok(name) = real.strip_prefix(&self.tree.real_source) else {
            return Verdict::Take;
        };
        if name == "" {
            return Verdict::Take;
        }
        if let Some(&verdict) = self.verdicts.get(real) {
            return verdict;
        }
        let mut verdict = self.of_real(names::folder_of(real));
        if verdict == Verdict::Take {
            verdict = self.by_name(real, name);
        }
        if verdict == Verdict::Take {
            verdict = self.by_origin(real, name);
        }
        self.verdicts.insert(real.to_owned(), verdict);
        verdict
    }

    fn by_name(&self, path: &Path, name: &Path) -> Verdict {
        if path == self.tree.real_target
            || names::is_own(path)
            || name.ends_with(".git")
            || name == FILE_NAME
        {
            Verdict::Pass
        } else if self.choice.is_skipped(name) {
            Verdict::Leave(LeftOut::Skipped)
        } else if names::is_hidden(path) {
            Verdict::Leave(LeftOut::Hidden)
        } else if !self.unignored.contains(path) {
            Verdict::Leave(LeftOut::IgnoredByGit)
        } else {
            Verdict::Take
        }
    }

    fn by_origin(&self, real: &Path, name: &Path) -> Verdict {
        let evidence = if real.is_dir() {
            self.outputs.of_folder(real)
        } else {
            self.outputs.of_file(real, self.choice.is_translated(name))
        };
        if evidence == Some(Evidence::Likely) {
            self.context
                .warn(&self.tree.source.join(name), Warning::TakenForOutput);
        }
        if evidence.is_some() {
            Verdict::Leave(LeftOut::Output)
        } else {
            Verdict::Take
        }
    }

    fn tell_failure(&self, error: walkdir::Error) {
        let path = error.path().unwrap_or(&self.tree.real_source).to_owned();
        let name = path.strip_prefix(&self.tree.real_source).unwrap_or(&path);
        if path.is_symlink() {
            // It leads nowhere, in a circle, or to a folder that is closed.
            self.context.tell(Event::LeftOut(LeftOut::Link));
        } else {
            self.context
                .tell(Event::Failed(Error::read(&self.tree.source.join(name))(
                    error.into(),
                )));
        }
    }
}
