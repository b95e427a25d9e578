//! `neroli.toml`: a project's tasks, written down once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use neroli::MAX_BEAM_SIZE;
use neroli_hub::Encoding;
use serde::Deserialize;

use crate::disk::{read_whole, resolve};
use crate::error::{Error, Result};
use crate::languages::Languages;
use crate::settings::{GlossaryFile, MemoryFiles, Settings};
use crate::task::{Patterns, Task};

pub const FILE_NAME: &str = "neroli.toml";
const PLACEHOLDER: &str = "{to}";

pub struct Project {
    /// That of its `neroli.toml`.
    pub path: PathBuf,
    /// One for each entry and each of its languages.
    pub tasks: Vec<Task>,
}

/// The top of the file, or one of its `[[files]]`. What an entry does not say, the top does.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    from: Option<String>,
    to: Option<List>,
    files: Vec<Table>,
    source: Option<String>,
    target: Option<String>,
    include: Option<List>,
    exclude: Option<List>,
    skip: Option<List>,
    glossary: Option<Glossaries>,
    memory: Option<Memories>,
    format: Option<String>,
    encoding: Option<String>,
    columns: Option<List>,
    skip_keys: Option<List>,
    font: Option<List>,
    locale_prefix: Option<String>,
    split: Option<String>,
    beam_size: Option<usize>,
    raw: Option<bool>,
    no_shortlist: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string in quotes, or a list of them")]
enum List {
    One(String),
    Many(Vec<String>),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a path, or a path for each language as in { pt = \"terms.csv\" }"
)]
enum Glossaries {
    Path(String),
    ByLanguage(BTreeMap<String, String>),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a path, a list of them, or those for each language as in { pt = \"reviewed.tmx\" }"
)]
enum Memories {
    Paths(List),
    ByLanguage(BTreeMap<String, List>),
}

/// Turns the tables of one file into tasks.
struct Reader<'a> {
    path: &'a Path,
    top: &'a Table,
    /// Entries share them, so that each is compiled once.
    glossaries: BTreeMap<PathBuf, GlossaryFile>,
    memories: BTreeMap<Vec<PathBuf>, Option<MemoryFiles>>,
}

impl Project {
    /// Reads the `neroli.toml` of `folder`, or of the nearest folder above it that has one.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let folder = resolve(folder);
        let Some(path) = folder
            .ancestors()
            .map(|folder| folder.join(FILE_NAME))
            .find(|path| path.is_file())
        else {
            return Ok(None);
        };
        // Messages are shorter with paths that start where the user is.
        Self::read(path.strip_prefix(resolve(Path::new("."))).unwrap_or(&path)).map(Some)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let not_utf8 = |_| Error::content(path, "the text is not UTF-8; save it as that");
        let text = Encoding::default()
            .decode(&read_whole(path)?)
            .map_err(not_utf8)?;
        let top: Table = toml::from_str(neroli_text::without_byte_order_mark(&text))
            .map_err(|error| Error::content(path, error.to_string().trim_end()))?;
        let tasks = Reader {
            path,
            top: &top,
            glossaries: BTreeMap::new(),
            memories: BTreeMap::new(),
        }
        .tasks()?;
        Ok(Self {
            path: path.to_owned(),
            tasks,
        })
    }

    /// If the project writes the target of `task`, fills in the options that `task` leaves out, and says so.
    pub fn complete(&self, task: &mut Task) -> bool {
        let source = resolve(&task.source);
        let target = resolve(&task.target);
        for own in &self.tasks {
            let Ok(name) = target.strip_prefix(resolve(&own.target)) else {
                continue;
            };
            let is_same_source = resolve(&own.source).join(name) == source;
            if !is_same_source
                || own
                    .languages
                    .pair()
                    .has_other_target_than(&task.languages.pair())
            {
                continue;
            }
            let mut settings = own.settings.clone();
            if name != ""
                && !source.is_dir()
                && !neroli::Format::from_path(name).is_some_and(|it| it.has_columns())
            {
                settings.columns.clear();
            }
            task.settings = std::mem::take(&mut task.settings).or(settings);
            if let Languages::Named {
                from: from @ None, ..
            } = &mut task.languages
            {
                *from = own.languages.source().cloned();
            }
            // Patterns count from the entry's folder.
            if name == "" {
                if task.patterns.include.is_empty() {
                    task.patterns.include.clone_from(&own.patterns.include);
                }
                task.patterns
                    .exclude
                    .extend_from_slice(&own.patterns.exclude);
                task.patterns.skip.extend_from_slice(&own.patterns.skip);
            }
            return true;
        }
        false
    }
}

impl Reader<'_> {
    fn tasks(&mut self) -> Result<Vec<Task>> {
        let top = self.top;
        if top.source.is_some() || top.target.is_some() || top.files.is_empty() {
            return Err(
                self.refuse("put each `source` and its `target` under a line that says [[files]]")
            );
        }
        self.check_languages(top, &top.files)?;
        let mut tasks = Vec::new();
        for entry in &top.files {
            if !entry.files.is_empty() {
                return Err(self.refuse(
                    "[[files]] cannot hold further `files`; make them entries of their own",
                ));
            }
            self.check_languages(entry, std::slice::from_ref(entry))?;
            let codes = self.target_codes(entry);
            if codes.is_empty() {
                return Err(self
                    .refuse("name the languages to translate into, as in to = [\"pt\", \"de\"]"));
            }
            for code in codes {
                tasks.push(self.task(entry, &code)?);
            }
        }
        self.check_targets(&tasks)?;
        Ok(tasks)
    }

    /// As the file spells them, which is what `{to}` stands for.
    fn target_codes(&self, entry: &Table) -> Vec<String> {
        strings(entry.to.as_ref().or(self.top.to.as_ref()))
    }

    fn task(&mut self, entry: &Table, code: &str) -> Result<Task> {
        let top = self.top;
        let (Some(source), Some(target)) = (&entry.source, &entry.target) else {
            return Err(self.refuse("each of the [[files]] needs a `source` and a `target`"));
        };
        let from = entry
            .from
            .as_ref()
            .or(top.from.as_ref())
            .filter(|from| !from.eq_ignore_ascii_case("auto"));
        let languages = Languages::Named {
            from: self.parse_given("from", from)?,
            to: self.parse("to", code)?,
        };
        let beam_size = entry.beam_size.or(top.beam_size);
        if beam_size.is_some_and(|size| !(1..=MAX_BEAM_SIZE).contains(&size)) {
            return Err(self.refuse(format!("`beam-size` must be from 1 to {MAX_BEAM_SIZE}")));
        }
        let font_paths = strings(entry.font.as_ref().or(top.font.as_ref())).into_iter();
        let settings = Settings {
            glossary: self.glossary(entry, code)?,
            memory: self.memory(entry, code)?,
            beam_size,
            raw: entry.raw.or(top.raw).unwrap_or_default(),
            no_shortlist: entry.no_shortlist.or(top.no_shortlist).unwrap_or_default(),
            split: self.parse_given("split", entry.split.as_ref().or(top.split.as_ref()))?,
            format: self.parse_given("format", entry.format.as_ref().or(top.format.as_ref()))?,
            encoding: self.parse_given(
                "encoding",
                entry.encoding.as_ref().or(top.encoding.as_ref()),
            )?,
            columns: strings(entry.columns.as_ref().or(top.columns.as_ref())),
            skipped_keys: [
                strings(top.skip_keys.as_ref()),
                strings(entry.skip_keys.as_ref()),
            ]
            .concat(),
            locale_prefix: entry
                .locale_prefix
                .as_ref()
                .or(top.locale_prefix.as_ref())
                .map(|own| own.replace("{to}", code)),
            fonts: crate::FontFile::read_all(
                &font_paths
                    .map(|own| self.locate(&own, code))
                    .collect::<Result<Vec<_>>>()?,
            )?,
            target_token: None,
        };
        // What the top keeps from being translated or published stays so in every entry.
        let patterns = Patterns {
            include: strings(entry.include.as_ref().or(top.include.as_ref())),
            exclude: [
                strings(top.exclude.as_ref()),
                strings(entry.exclude.as_ref()),
            ]
            .concat(),
            skip: [strings(top.skip.as_ref()), strings(entry.skip.as_ref())].concat(),
        };
        Ok(Task {
            source: self.locate(source, code)?,
            target: self.locate(target, code)?,
            languages,
            settings,
            patterns,
        })
    }

    fn glossary(&mut self, entry: &Table, code: &str) -> Result<Option<GlossaryFile>> {
        let mut tables = [&entry.glossary, &self.top.glossary].into_iter().flatten();
        let given = tables.find_map(|glossaries| match glossaries {
            Glossaries::Path(path) => Some(path),
            Glossaries::ByLanguage(paths) => paths.get(code),
        });
        let Some(given) = given else { return Ok(None) };
        let path = self.locate(given, code)?;
        if !self.glossaries.contains_key(&path) {
            self.glossaries
                .insert(path.clone(), GlossaryFile::read(&path)?);
        }
        Ok(self.glossaries.get(&path).cloned())
    }

    /// Those of the top, and then those of the entry, which count for more.
    fn memory(&mut self, entry: &Table, code: &str) -> Result<Option<MemoryFiles>> {
        let mut paths = Vec::new();
        for memories in [&self.top.memory, &entry.memory].into_iter().flatten() {
            let list = match memories {
                Memories::Paths(list) => Some(list),
                Memories::ByLanguage(lists) => lists.get(code),
            };
            for given in strings(list) {
                paths.push(self.locate(&given, code)?);
            }
        }
        if !self.memories.contains_key(&paths) {
            self.memories
                .insert(paths.clone(), MemoryFiles::read(&paths)?);
        }
        Ok(self.memories[&paths].clone())
    }

    /// A misspelt language would go without its glossary or its memory.
    fn check_languages(&self, table: &Table, entries: &[Table]) -> Result<()> {
        let mut named = Vec::new();
        if let Some(Glossaries::ByLanguage(paths)) = &table.glossary {
            named.extend(paths.keys().map(|code| ("glossary", code)));
        }
        if let Some(Memories::ByLanguage(lists)) = &table.memory {
            named.extend(lists.keys().map(|code| ("memory", code)));
        }
        for (key, code) in named {
            if !entries
                .iter()
                .any(|entry| self.target_codes(entry).contains(code))
            {
                return Err(self.refuse(format!(
                    "`{key}` names {code:?}, and `to` does not; spell them alike"
                )));
            }
        }
        Ok(())
    }

    fn check_targets(&self, tasks: &[Task]) -> Result<()> {
        let mut seen: BTreeMap<PathBuf, &Task> = BTreeMap::new();
        for task in tasks {
            let format = task
                .settings
                .format
                .or(neroli::Format::from_path(&task.source));
            let holds_all = format == Some(neroli::Format::Xcstrings)
                && resolve(&task.source) == resolve(&task.target);
            if !holds_all && seen.insert(resolve(&task.target), task).is_some() {
                let target = task.target.display();
                return Err(self.refuse(format!(
                    "{target} would be written twice; give each entry a `target` of its own, with {PLACEHOLDER} in it"
                )));
            }
        }
        Ok(())
    }

    /// Paths count from the file's folder.
    fn locate(&self, given: &str, code: &str) -> Result<PathBuf> {
        let path = given.replace(PLACEHOLDER, code);
        if path.is_empty() || path.contains(['{', '}', '*']) {
            let remedy =
                format!("name one file or folder, in which only {PLACEHOLDER} is replaced");
            return Err(self.refuse(format!("{given:?} is no path; {remedy}")));
        }
        Ok(self.path.with_file_name("").join(path))
    }

    fn parse<T: FromStr<Err: std::fmt::Display>>(&self, key: &str, value: &str) -> Result<T> {
        value
            .parse()
            .map_err(|error| self.refuse(format!("`{key}`: {error}")))
    }

    fn parse_given<T: FromStr<Err: std::fmt::Display>>(
        &self,
        key: &str,
        value: Option<&String>,
    ) -> Result<Option<T>> {
        value.map(|value| self.parse(key, value)).transpose()
    }

    fn refuse(&self, cause: impl ToString) -> Error {
        Error::content(self.path, cause)
    }
}

fn strings(list: Option<&List>) -> Vec<String> {
    match list {
        Some(List::One(one)) => vec![one.clone()],
        Some(List::Many(many)) => many.clone(),
        None => Vec::new(),
    }
}
