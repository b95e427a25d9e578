//! `neroli translate -i FOLDER -o FOLDER`.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

use neroli::{Format, Handle, Options, Service};
use walkdir::WalkDir;

use crate::arguments::Translate;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{Output, check_distinct};
use crate::progress::Progress;
use crate::router::Router;
use crate::source;
use crate::translate::format_of;

/// For each worker: how many small files, and how much text, share batches.
const FILES_AHEAD: usize = 64;
const BYTES_AHEAD: usize = 32 << 10;

struct Tree<'a> {
    source: PathBuf,
    target: PathBuf,
    arguments: &'a Translate,
    progress: Progress,
    /// Each with its path in the tree, and its length.
    pending: VecDeque<(PathBuf, usize, Handle)>,
    failed: usize,
}

pub fn run(folder: &Path, arguments: &Translate, service: Service, options: &Options) -> Result<(), Failure> {
    let Some(output) = arguments.output.as_deref().filter(|&path| path != "-" && !arguments.json) else {
        return Err(Failure::Usage(format!(
            "{} is a folder, so give another with -o, and no --json",
            folder.display()
        )));
    };
    let mut router = Router::new(&arguments.engine)?;
    let source = fs::canonicalize(folder).map_err(Failure::read(folder.display()))?;
    let target = fs::create_dir_all(output).and_then(|()| fs::canonicalize(output));
    let target = target.map_err(Failure::write(output.display()))?;
    if source.starts_with(&target) {
        return Err(Failure::Usage(format!("{} holds the input, so give another output", output.display())));
    }
    let progress = Progress::new(None, false);
    let mut tree = Tree { source, target, arguments, progress, pending: VecDeque::new(), failed: 0 };
    let (names, text_bytes) = tree.list();
    let total = names.len() + tree.failed;
    tree.progress = Progress::new(Some(text_bytes), true);
    for name in names {
        let started = tree.start(&name, &mut router, &service, options);
        tree.report(&name, started);
        let held = |tree: &Tree| tree.pending.iter().skip(1).map(|(_, bytes, _)| bytes).sum::<usize>();
        while tree.pending.len() > FILES_AHEAD * service.workers() || held(&tree) > BYTES_AHEAD * service.workers() {
            tree.finish_first();
        }
    }
    while !tree.pending.is_empty() {
        tree.finish_first();
    }
    if tree.failed > 0 { Err(Failure::Files { failed: tree.failed, total }) } else { Ok(()) }
}

impl Tree<'_> {
    /// The files, but not those in hidden folders such as `.git`, and how much there is to translate.
    fn list(&mut self) -> (Vec<PathBuf>, u64) {
        let (mut names, mut bytes, target) = (Vec::new(), 0, self.target.clone());
        let walk = WalkDir::new(&self.source).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let is_left_out = |folder: &walkdir::DirEntry| {
            folder.file_name().as_encoded_bytes().starts_with(b".")
                || fs::canonicalize(folder.path()).is_ok_and(|real| real.starts_with(&target))
        };
        for entry in walk.filter_entry(|entry| !(entry.file_type().is_dir() && is_left_out(entry))) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    bytes += format_of(entry.path()).and_then(|_| entry.metadata().ok()).map_or(0, |file| file.len());
                    names.extend(entry.path().strip_prefix(&self.source).map(Path::to_owned));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(&self.source).to_owned();
                    self.report(&path, Err(Failure::read(path.display())(error.into())));
                }
            }
        }
        (names, bytes)
    }

    fn start(&mut self, name: &Path, router: &mut Router, service: &Service, options: &Options) -> Result<(), Failure> {
        let path = self.source.join(name);
        let Some(own_format) = format_of(name) else {
            let mut file = File::open(&path).map_err(Failure::read(path.display()))?;
            return self.write(name, |output| output.copy(&mut file));
        };
        let format = self.arguments.format.map_or(own_format, Format::from);
        let text = Input::open(Some(&path), self.arguments.encoding)?.read_all()?;
        let Some(route) = router.route(|hub| source::of_document(hub, &text, format))? else {
            return self.write(name, |output| output.write(text.as_bytes()));
        };
        let (bytes, options) = (text.len(), options.clone().format(format));
        self.pending.push_back((name.to_owned(), bytes, service.translate(route, text, &options)));
        Ok(())
    }

    fn finish_first(&mut self) {
        let Some((name, bytes, handle)) = self.pending.pop_front() else { return };
        let response = self.progress.wait(handle, bytes).map_err(Failure::from);
        let written = response.and_then(|done| self.write(&name, |output| output.write(done.target.text().as_bytes())));
        self.report(&name, written);
    }

    fn write(&self, name: &Path, fill: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Result<(), Failure> {
        let path = self.target.join(name);
        check_distinct(Some(&self.source.join(name)), Some(&path))?;
        // A link in the output could lead back into the input.
        let real = path.ancestors().find_map(|path| fs::canonicalize(path).ok()).unwrap_or_default();
        if real.starts_with(&self.source) && !real.starts_with(&self.target) {
            return Err(Failure::Usage(format!("{} leads into the input, so remove that link", path.display())));
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.target)).map_err(Failure::write(path.display()))?;
        let mut output = Output::open(Some(&path))?;
        fill(&mut output)?;
        output.finish()
    }

    fn report(&mut self, name: &Path, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.failed += 1;
            let failure = failure.of_input(&self.source.join(name).display().to_string());
            // The exit status says it too.
            let _ = self.progress.suspend(|| writeln!(stderr(), "neroli: {failure}"));
        }
    }
}
