//! A project of three files, and a model of what their outputs must hold.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use neroli::{Format, Model, Options, Route, Service};
use neroli_hub::Translator;
use tempfile::TempDir;

use crate::{Event, Languages, Mode, Policy, Run, Task};

const WORDS: [&str; 8] = [
    "cat", "dog", "red", "house", "opens", "sleeps", "garden", "river",
];

pub struct Machine {
    translator: Translator,
    route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SourceKind {
    Markdown,
    Json,
    /// It has one passage, which is not translated.
    Copy,
}

/// Passages by their keys, which also give their order.
type Passages = BTreeMap<String, String>;

#[derive(Clone, Debug)]
struct File {
    kind: SourceKind,
    source: Passages,
    /// The source that the output was last made from.
    shown: Passages,
    /// A person's texts in the output, by the sources that they are for.
    corrections: BTreeMap<String, String>,
    /// The machine's texts that corrections may have had a say in, by their sources.
    steered: BTreeMap<String, String>,
    /// Those that had to leave the output.
    set_aside: Vec<String>,
}

pub struct World<'a> {
    machine: &'a Machine,
    folder: TempDir,
    files: Vec<File>,
    /// Makes every text unique.
    serial: usize,
    pub rng: fastrand::Rng,
    /// For the message of a failure.
    pub history: Vec<String>,
}

impl Machine {
    pub fn new() -> Self {
        let route = Model::open(neroli_testkit::small_model_folder())
            .unwrap()
            .into();
        Self {
            translator: Translator::builder()
                .service(Service::builder().workers(1))
                .build()
                .unwrap(),
            route,
        }
    }

    fn translate(&self, kind: SourceKind, source: &Passages) -> Passages {
        let Some(format) = Format::from_path(kind.name()) else {
            return source.clone();
        };
        let options = Options::new().format(format);
        let response = self
            .translator
            .service()
            .translate(&self.route, kind.write(source), &options)
            .wait()
            .unwrap();
        source
            .keys()
            .cloned()
            .zip(kind.read(response.target.text()))
            .collect()
    }
}

impl SourceKind {
    pub const ALL: [Self; 3] = [Self::Markdown, Self::Json, Self::Copy];

    pub fn name(self) -> &'static str {
        match self {
            Self::Markdown => "page.md",
            Self::Json => "messages.json",
            Self::Copy => "picture.png",
        }
    }

    fn write(self, passages: &Passages) -> String {
        match self {
            Self::Json => serde_json::to_string_pretty(passages).unwrap(),
            _ => passages.values().cloned().collect::<Vec<_>>().join("\n\n") + "\n",
        }
    }

    fn read(self, text: &str) -> Vec<String> {
        match self {
            Self::Json => serde_json::from_str::<Passages>(text)
                .unwrap()
                .into_values()
                .collect(),
            _ => text.trim_end().split("\n\n").map(str::to_owned).collect(),
        }
    }
}

impl File {
    fn output(&self, machine: &Machine) -> Passages {
        let mut passages = machine.translate(self.kind, &self.shown);
        for (key, source) in &self.shown {
            if let Some(text) = self.corrections.get(source).or(self.steered.get(source)) {
                passages.insert(key.clone(), text.clone());
            }
        }
        passages
    }

    /// Corrections steer the passages that an update adds to an `earlier` file. A model of random weights then
    /// writes anything, so any text but the source will do for those.
    fn accept_steered(&mut self, earlier: &Self, found: &[String]) {
        for (source, text) in self.shown.values().zip(found) {
            let is_new = !earlier.shown.values().any(|own| own == source);
            if is_new && text != source && self.kind != SourceKind::Copy {
                self.steered.insert(source.clone(), text.clone());
            }
        }
    }

    /// What a run makes of it, or nothing if the run must refuse.
    fn after(&self, mode: Mode) -> Option<Self> {
        let mut next = Self {
            shown: self.source.clone(),
            ..self.clone()
        };
        let is_corrected = !self.corrections.is_empty();
        match mode {
            Mode::Plain if is_corrected => return None,
            Mode::Update
                if self.kind == SourceKind::Copy && is_corrected && self.shown != self.source =>
            {
                return None;
            }
            Mode::Update => {
                let is_gone = |source: &String, _: &mut String| {
                    !self.source.values().any(|own| own == source)
                };
                next.set_aside.extend(
                    next.corrections
                        .extract_if(.., is_gone)
                        .map(|(_, correction)| correction),
                );
            }
            _ => {
                next.corrections.clear();
                next.steered.clear();
            }
        }
        Some(next)
    }
}

impl<'a> World<'a> {
    pub fn new(machine: &'a Machine, seed: u64) -> Self {
        let empty = |kind| File {
            kind,
            source: Passages::new(),
            shown: Passages::new(),
            corrections: BTreeMap::new(),
            steered: BTreeMap::new(),
            set_aside: Vec::new(),
        };
        let mut world = Self {
            machine,
            folder: new_folder(),
            files: SourceKind::ALL.map(empty).into(),
            serial: 10,
            rng: fastrand::Rng::with_seed(seed),
            history: vec![format!("seed {seed}")],
        };
        for kind in [SourceKind::Markdown, SourceKind::Json]
            .repeat(3)
            .into_iter()
            .chain([SourceKind::Copy])
        {
            world.edit_source(kind);
        }
        world
    }

    /// The same project in another folder.
    pub fn fork(&mut self) -> Self {
        let folder = new_folder();
        for part in ["in", "out"] {
            for entry in fs::read_dir(self.folder.path().join(part))
                .unwrap()
                .map(Result::unwrap)
            {
                fs::copy(
                    entry.path(),
                    folder.path().join(part).join(entry.file_name()),
                )
                .unwrap();
            }
        }
        Self {
            folder,
            files: self.files.clone(),
            rng: self.rng.fork(),
            history: self.history.clone(),
            ..*self
        }
    }

    pub fn path(&self, part: &str, name: &str) -> PathBuf {
        self.folder.path().join(part).join(name)
    }

    fn new_text(&mut self) -> String {
        self.serial += 1;
        let words: Vec<&str> = (0..3)
            .map(|_| WORDS[self.rng.usize(..WORDS.len())])
            .collect();
        format!("The {} {}.", self.serial, words.join(" "))
    }

    /// Adds, changes or removes a passage.
    pub fn edit_source(&mut self, kind: SourceKind) {
        let text = self.new_text();
        let new_key = format!("{}{}", self.rng.lowercase(), self.serial);
        let source = &mut self.files[kind as usize].source;
        let old_key = self.rng.choice(source.keys()).cloned();
        match (old_key, self.rng.usize(..3)) {
            (Some(key), choice)
                if kind == SourceKind::Copy || (choice == 0 && source.len() > 2) =>
            {
                source.insert(key, text)
            }
            (Some(key), 1) if source.len() > 3 => source.remove(&key),
            _ => source.insert(new_key, text),
        };
        let text = kind.write(source);
        fs::write(self.path("in", kind.name()), &text).unwrap();
        self.history.push(format!("source {text:?}"));
    }

    /// A person corrects one passage of an output, if there is one.
    pub fn correct(&mut self, kind: SourceKind) {
        // Corrections that are nearly alike could be one that was moved, and a merge refuses to guess.
        let words: Vec<String> = (0..4)
            .map(|_| (0..6).map(|_| self.rng.lowercase()).collect())
            .collect();
        let correction = format!("Human {}.", words.join(" "));
        let file = &mut self.files[kind as usize];
        let Some(source) = self.rng.choice(file.shown.values()) else {
            return;
        };
        self.history
            .push(format!("correct {source:?} to {correction:?}"));
        file.corrections.insert(source.clone(), correction);
        let text = kind.write(&file.output(self.machine));
        fs::write(self.path("out", kind.name()), text).unwrap();
    }

    /// Runs, and checks each output: it is as the model says or, after a fault, as it was. `meanwhile` is called while
    /// the first translation is awaited. `has_struck` says whether there was a fault.
    pub fn run(
        &mut self,
        mode: Mode,
        meanwhile: impl FnOnce(&mut Self),
        has_struck: impl FnOnce() -> bool,
    ) {
        self.history.push(format!("run {mode:?}"));
        let machine = self.machine;
        let mut task = Task {
            source: self.folder.path().join("in"),
            target: self.folder.path().join("out"),
            languages: Languages::OfModels(Rc::new({
                let route = machine.route.clone();
                move || Ok(route.clone())
            })),
            settings: Default::default(),
            patterns: Default::default(),
        };
        task.patterns.include = vec!["*.md".to_owned(), "*.json".to_owned()];
        let failures = RefCell::new(Vec::new());
        let interruption = RefCell::new(Some((meanwhile, &mut *self)));
        let listener = &|event| match event {
            Event::Failed(error) => failures.borrow_mut().push(error),
            Event::Progress { .. } => {
                if let Some((meanwhile, world)) = interruption.take() {
                    meanwhile(world);
                }
            }
            _ => {}
        };
        let policy = Policy {
            mode,
            ..Policy::default()
        };
        let ended = Run {
            translator: &machine.translator,
            policy,
            project: &[],
            listener,
        }
        .translate(&task);
        let mut failures = failures.take();
        failures.extend(ended.err());
        let has_struck = has_struck();

        let mut refusals = 0;
        for index in 0..self.files.len() {
            let file = &self.files[index];
            let found = fs::read_to_string(self.path("out", file.kind.name()))
                .map(|text| file.kind.read(&text));
            let found = found.unwrap_or_default();
            let holds = |file: &File| file.output(machine).into_values().eq(found.iter().cloned());
            let mut next = file.after(mode);
            if let Some(next) = next
                .as_mut()
                .filter(|_| mode == Mode::Update && !holds(file))
            {
                next.accept_steered(file, &found);
            }
            refusals += usize::from(next.is_none());
            match next {
                Some(next) if holds(&next) => self.files[index] = next,
                _ if (next.is_none() || has_struck) && holds(file) => {}
                _ => panic!(
                    "found {found:#?} for {file:#?} after {:#?} with {failures:?}",
                    self.history
                ),
            }
        }
        if !has_struck {
            assert_eq!(
                failures.len(),
                refusals,
                "{failures:?} after {:#?}",
                self.history
            );
            self.check_folder();
        }
    }

    fn check_folder(&self) {
        for file in &self.files {
            let record =
                fs::read_to_string(self.path("out", &format!(".{}.neroli.json", file.kind.name())))
                    .unwrap();
            for correction in &file.set_aside {
                assert!(
                    record.contains(correction),
                    "{correction:?} is lost after {:#?}",
                    self.history
                );
            }
        }
        let names: Vec<_> = fs::read_dir(self.path("out", ""))
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        assert_eq!(
            names.len(),
            2 * self.files.len() + 1,
            "{names:?} after {:#?}",
            self.history
        );
    }
}

fn new_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for part in ["in", "out"] {
        fs::create_dir(folder.path().join(part)).unwrap();
    }
    folder
}
