//! `neroli translate -i FOLDER -o FOLDER`.

mod choice;
mod summary;
mod target;
mod whole_files;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{Cursor, Read, Seek, Write, stderr};
use std::path::{Path, PathBuf};

use neroli::{Format, Options};
use neroli_hub::{Job, SourceFile, Translator};
use walkdir::WalkDir;

use self::choice::Choice;
use self::summary::Summary;
use self::target::Target;
use self::whole_files::WholeFiles;
use crate::arguments::{LazyDirection, Translate};
use crate::failure::Failure;
use crate::input::Input;
use crate::progress::{self, Progress};
use crate::report::Report;
use crate::site;
use crate::update::{self, Updater, stored};

/// For each worker: how many small files, and how much text, share batches.
const FILES_AHEAD: usize = 64;
const BYTES_AHEAD: usize = 32 << 10;

struct Tree<'a> {
    target: Target,
    choice: Choice,
    arguments: &'a Translate,
    progress: Progress,
    report: Report,
    pending: VecDeque<Pending>,
    summary: Summary,
    /// Both are there for `--update`.
    updater: Option<Updater<'a>>,
    whole_files: Option<WholeFiles>,
}

struct Pending {
    /// Its path in the tree.
    name: PathBuf,
    len: usize,
    /// An update may have nothing to translate.
    job: Option<Job>,
    update: Option<update::Pending>,
}

pub fn run(folder: &Path, arguments: &Translate, translator: &Translator, options: &Options) -> Result<(), Failure> {
    let Some(output) = arguments.output.as_deref().filter(|&path| path != "-" && !arguments.json) else {
        return Err(Failure::Usage(format!(
            "{} is a folder, so give another with -o, and no --json",
            folder.display()
        )));
    };
    let choice = Choice::new(arguments)?;
    let direction = LazyDirection::new(&arguments.engine, translator);
    if !arguments.update {
        direction.get()?;
    }
    let (target, progress) = (Target::create(folder, output)?, Progress::new(None, false));
    let report = Report::open(arguments)?;
    let updater = arguments.update.then(|| Updater::new(arguments, translator, &direction)).transpose()?;
    let whole_files = arguments.update.then(|| WholeFiles::open(&target)).transpose()?;
    let (pending, summary) = Default::default();
    let mut tree = Tree { target, choice, arguments, progress, report, pending, summary, updater, whole_files };
    let (names, text_bytes) = tree.list();
    let options = &options.clone().site(site::read(folder, names.iter().map(|name| tree.target.source.join(name))));
    let workers = translator.service().workers();
    tree.progress = Progress::new(Some(text_bytes), true);
    for name in names {
        let started = tree.start(&name, translator, &direction, options);
        // A model that cannot be loaded would fail for every file.
        let is_fatal = started.is_err() && direction.has_failed();
        tree.tell_failure(&name, started);
        if is_fatal {
            break;
        }
        let held = |tree: &Tree| tree.pending.iter().skip(1).map(|file| file.len).sum::<usize>();
        while tree.pending.len() > FILES_AHEAD * workers || held(&tree) > BYTES_AHEAD * workers {
            tree.finish_first();
        }
    }
    while !tree.pending.is_empty() {
        tree.finish_first();
    }
    drop(tree.progress);
    if let Some(whole_files) = tree.whole_files {
        whole_files.finish()?;
        tree.target.tell_orphans();
    }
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
                Ok(entry) if entry.file_type().is_file() && stored::output_of(entry.path()).is_none() => {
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
        direction: &LazyDirection,
        options: &Options,
    ) -> Result<(), Failure> {
        let path = self.target.source.join(name);
        let is_copied = !self.choice.is_translated(name);
        if let Some(whole_files) = &mut self.whole_files
            && (is_copied || Format::from_path(name).is_some_and(Format::is_package))
            && !whole_files.is_due(&self.target, name)?
        {
            self.summary.unchanged += 1;
            return Ok(());
        }
        if is_copied {
            self.write_whole(name, File::open(&path).map_err(Failure::read(path.display()))?)?;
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
        let head = bytes[..bytes.len().min(SourceFile::HEAD_BYTES)].to_vec();
        let format = self.arguments.source_file(head, Some(name), format).find_format()?;
        let options = options.clone().columns(if format.has_columns() { &self.arguments.columns[..] } else { &[] });
        let mut file = Pending { name: name.to_owned(), len: bytes.len(), job: None, update: None };
        if let Some(updater) = self.updater.as_ref().filter(|_| !format.is_package()) {
            let (update, job) = updater.start(&path, &self.target.root.join(name), &bytes, format, &options)?;
            (file.update, file.job) = (Some(update), job);
        } else {
            let source = self.arguments.source_file(bytes, Some(name), Some(format));
            let job = file.job.insert(translator.translate_file(direction.get()?, source, &options)?);
            progress::tell_detected(job.detected());
        }
        self.pending.push_back(file);
        Ok(())
    }

    fn write_whole(&mut self, name: &Path, content: impl Read + Seek) -> Result<(), Failure> {
        self.target.write(name, content, self.whole_files.is_some())?;
        self.whole_files.as_mut().map_or(Ok(()), |whole_files| whole_files.note(&self.target, name))
    }

    fn finish_first(&mut self) {
        if let Some(file) = self.pending.pop_front() {
            let name = file.name.clone();
            let written = self.finish(file);
            self.tell_failure(&name, written);
        }
    }

    fn finish(&mut self, Pending { name, len, job, update }: Pending) -> Result<(), Failure> {
        let mut response = job.map(|job| self.progress.wait(job, len)).transpose()?.unwrap_or_default();
        self.progress.suspend(|| progress::tell_warnings(&name.display().to_string(), &response));
        let mut is_written = true;
        match update {
            Some(update) => {
                let write = |text: &str| self.target.write(&name, Cursor::new(text), true);
                is_written = self.progress.suspend(|| update.finish(&mut response, write))?;
            }
            None => self.write_whole(&name, Cursor::new(response.bytes()))?,
        }
        self.report.add(Some(&name), &response.repairs)?;
        *if is_written { &mut self.summary.translated } else { &mut self.summary.unchanged } += 1;
        Ok(())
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
