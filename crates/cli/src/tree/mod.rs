//! `neroli translate -i FOLDER -o FOLDER`.

mod choice;
mod summary;
mod target;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{Cursor, Write, stderr};
use std::path::{Path, PathBuf};

use neroli::{Format, Options};
use neroli_hub::{Direction, Job, SourceFile, Translator};
use walkdir::WalkDir;

use self::choice::Choice;
use self::summary::Summary;
use self::target::Target;
use crate::arguments::Translate;
use crate::failure::Failure;
use crate::input::Input;
use crate::progress::{self, Progress};
use crate::report::Report;

/// For each worker: how many small files, and how much text, share batches.
const FILES_AHEAD: usize = 64;
const BYTES_AHEAD: usize = 32 << 10;

struct Tree<'a> {
    target: Target,
    choice: Choice,
    arguments: &'a Translate,
    progress: Progress,
    report: Report,
    /// Each with its path in the tree, and its length.
    pending: VecDeque<(PathBuf, usize, Job)>,
    summary: Summary,
}

pub fn run(folder: &Path, arguments: &Translate, translator: &Translator, options: &Options) -> Result<(), Failure> {
    let Some(output) = arguments.output.as_deref().filter(|&path| path != "-" && !arguments.json) else {
        return Err(Failure::Usage(format!(
            "{} is a folder, so give another with -o, and no --json",
            folder.display()
        )));
    };
    let choice = Choice::new(arguments)?;
    let direction = arguments.engine.direction(translator)?;
    let (target, progress) = (Target::create(folder, output)?, Progress::new(None, false));
    let report = Report::open(arguments)?;
    let mut tree =
        Tree { target, choice, arguments, progress, report, pending: VecDeque::new(), summary: Summary::default() };
    let (names, text_bytes) = tree.list();
    let workers = translator.service().workers();
    tree.progress = Progress::new(Some(text_bytes), true);
    for name in names {
        let started = tree.start(&name, translator, &direction, options);
        tree.tell_failure(&name, started);
        let held = |tree: &Tree| tree.pending.iter().skip(1).map(|(_, bytes, _)| bytes).sum::<usize>();
        while tree.pending.len() > FILES_AHEAD * workers || held(&tree) > BYTES_AHEAD * workers {
            tree.finish_first();
        }
    }
    while !tree.pending.is_empty() {
        tree.finish_first();
    }
    drop(tree.progress);
    tree.report.finish()?;
    if tree.summary.failed > 0 {
        return Err(Failure::Files(tree.summary.to_string()));
    }
    progress::alert(format_args!("{}", tree.summary));
    Ok(())
}

impl Tree<'_> {
    /// The files, but not those in hidden folders such as `.git`, and how much there is to translate.
    fn list(&mut self) -> (Vec<PathBuf>, u64) {
        let (mut names, mut bytes) = (Vec::new(), 0);
        let (source, target) = (self.target.source.clone(), self.target.root.clone());
        let walk = WalkDir::new(&source).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let is_left_out = |folder: &walkdir::DirEntry| {
            folder.file_name().as_encoded_bytes().starts_with(b".")
                || fs::canonicalize(folder.path()).is_ok_and(|real| real.starts_with(&target))
        };
        for entry in walk.filter_entry(|entry| !(entry.file_type().is_dir() && is_left_out(entry))) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let name = entry.path().strip_prefix(&source).unwrap_or(entry.path());
                    if self.choice.is_translated(name) {
                        bytes += entry.metadata().map_or(0, |file| file.len());
                    }
                    names.push(name.to_owned());
                    self.target.linked.extend(fs::canonicalize(entry.path()).ok().filter(|real| real != entry.path()));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(&source).to_owned();
                    self.tell_failure(&path, Err(Failure::read(path.display())(error.into())));
                }
            }
        }
        (names, bytes)
    }

    fn start(
        &mut self,
        name: &Path,
        translator: &Translator,
        direction: &Direction,
        options: &Options,
    ) -> Result<(), Failure> {
        let path = self.target.source.join(name);
        if !self.choice.is_translated(name) {
            self.target.write(name, File::open(&path).map_err(Failure::read(path.display()))?)?;
            self.summary.add_copy(name);
            return Ok(());
        }
        let bytes = Input::file(&path)?.read_bytes()?;
        // A format for the folder's text files is none for its packages.
        let format = match Format::from_path(name) {
            Some(own) if own.is_package() => None,
            _ if SourceFile::is_for_a_program(name) => self.arguments.format.or(Some(Format::Text)),
            _ => self.arguments.format,
        };
        let (len, file) = (bytes.len(), self.arguments.source_file(bytes, Some(name), format));
        let columns = if file.find_format()?.has_columns() { &self.arguments.columns[..] } else { &[] };
        let job = translator.translate_file(direction, file, &options.clone().columns(columns))?;
        progress::tell_detected(job.detected());
        self.pending.push_back((name.to_owned(), len, job));
        Ok(())
    }

    fn finish_first(&mut self) {
        let Some((name, len, job)) = self.pending.pop_front() else { return };
        let translated = self.progress.wait(job, len).map_err(Failure::from);
        let written = translated.and_then(|response| {
            self.progress.suspend(|| progress::tell_warnings(&name.display().to_string(), &response));
            self.target.write(&name, Cursor::new(response.bytes()))?;
            self.report.add(Some(&name), &response.repairs)
        });
        self.summary.translated += usize::from(written.is_ok());
        self.tell_failure(&name, written);
    }

    fn tell_failure(&mut self, name: &Path, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.summary.failed += 1;
            let failure = failure.of_input(&self.target.source.join(name).display().to_string());
            // The exit status says it too.
            let _ = self.progress.suspend(|| writeln!(stderr(), "neroli: {failure}"));
        }
    }
}
