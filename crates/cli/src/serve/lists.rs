//! Reads the server's keys and glossaries, at its start and on SIGHUP.

use std::path::{Path, PathBuf};

use neroli_hub::Language;
use neroli_project::{GlossaryFile, MemoryFiles};
use neroli_server::{ApiKey, Lists, PairGlossary, PairMemory};
use neroli_text::languages::separated_pair;

use crate::failure::Failure;
use crate::input::Input;

pub struct ListFiles {
    pub keys: Vec<String>,
    pub keys_file: Option<PathBuf>,
    /// Each may have its pair before it.
    pub glossaries: Vec<PathBuf>,
    pub memories: Vec<PathBuf>,
}

/// A file, and the languages that the command line or its name gives for it.
struct PairFile<'a> {
    path: &'a Path,
    stated: Option<(Language, Language)>,
}

impl ListFiles {
    pub fn read(&self) -> Result<Lists, Failure> {
        let glossaries = self
            .glossaries
            .iter()
            .map(|given| pair_glossary(given))
            .collect::<Result<_, _>>()?;
        Ok(Lists {
            api_keys: self.api_keys()?,
            glossaries,
            memories: self.pair_memories()?,
        })
    }

    /// Files for the same two languages are joined, and the later one counts for more.
    fn pair_memories(&self) -> Result<Vec<PairMemory>, Failure> {
        let mut memories: Vec<PairMemory> = Vec::new();
        for given in &self.memories {
            let file = PairFile::new(given)?;
            let entries = MemoryFiles::read(&[file.path.to_owned()])?
                .map(|own| own.entries)
                .unwrap_or_default();
            let (source, target) = file.languages(entries.languages(), false, "--memory")?;
            match memories
                .iter_mut()
                .find(|known| known.is_between(&source, &target))
            {
                Some(known) => known.entries = entries.over(&known.entries),
                None => memories.push(PairMemory {
                    languages: [source, target],
                    entries,
                }),
            }
        }
        Ok(memories)
    }

    fn api_keys(&self) -> Result<Vec<ApiKey>, Failure> {
        let file = self
            .keys_file
            .as_deref()
            .map(|path| Input::open(Some(path), None)?.read_all())
            .transpose()?;
        let listed = file
            .iter()
            .flat_map(|text| text.split(['\n', '\r', '\u{FEFF}']))
            .map(split_label);
        let mut keys = Vec::new();
        for (key, label) in listed.chain(self.keys.iter().map(|key| (key.trim(), ""))) {
            if !key.is_empty() {
                let label = if label.is_empty() {
                    format!("key-{}", keys.len() + 1)
                } else {
                    label.to_owned()
                };
                keys.push(ApiKey {
                    key: key.to_owned(),
                    label,
                });
            }
        }
        if keys.is_empty() && (file.is_some() || !self.keys.is_empty()) {
            return Err(Failure::Usage(
                "the list of API keys is empty; add a key, or leave the option out".to_owned(),
            ));
        }
        Ok(keys)
    }
}

/// A `#` is part of the key, unless a space comes before it. At the start of a line, a space must follow it.
fn split_label(line: &str) -> (&str, &str) {
    let line = line.trim();
    if line == "#" || line.starts_with("# ") {
        return ("", "");
    }
    let (key, label) = line
        .split_once(" #")
        .or_else(|| line.split_once("\t#"))
        .unwrap_or((line, ""));
    (key.trim(), label.trim())
}

fn pair_glossary(given: &Path) -> Result<PairGlossary, Failure> {
    let file = PairFile::new(given)?;
    let termbase = GlossaryFile::read(file.path)?.terms;
    let (source, target) =
        file.languages(termbase.languages(), termbase.is_one_way(), "--glossary")?;
    let terms = termbase.between([Some(source.code()), Some(target.code())]);
    Ok(PairGlossary {
        terms: terms.map_err(|error| file.refusal(error.to_string()))?,
        source,
        target,
    })
}

impl<'a> PairFile<'a> {
    fn new(given: &'a Path) -> Result<Self, Failure> {
        let prefixed = given
            .to_str()
            .and_then(|given| given.split_once('='))
            .filter(|_| !given.exists());
        let Some((pair, path)) = prefixed else {
            return Ok(Self {
                path: given,
                stated: pair_in_name(given),
            });
        };
        let file = Self {
            path: Path::new(path),
            stated: parse_pair(pair),
        };
        match file.stated {
            Some(_) => Ok(file),
            None => Err(file.refusal(format!("{pair:?} is not a pair such as en-de"))),
        }
    }

    /// `own` are those that the file itself names.
    fn languages(
        &self,
        own: Option<[&str; 2]>,
        is_one_way: bool,
        option: &str,
    ) -> Result<(Language, Language), Failure> {
        let own = own.and_then(|[source, target]| parse_languages(source, target));
        if let (Some(stated), Some((source, target))) = (&self.stated, &own) {
            let are_stated = |one: &Language, other: &Language| {
                (one.base(), other.base()) == (stated.0.base(), stated.1.base())
            };
            let is_reversed = !is_one_way && are_stated(target, source);
            if !are_stated(source, target) && !is_reversed {
                let cause = format!(
                    "its header says {source}-{target}, and not {}-{}; change one of them",
                    stated.0, stated.1
                );
                return Err(self.refusal(cause));
            }
        }
        let unknown = || {
            self.refusal(format!(
                "say which languages it is for, as in {option} en-de={}",
                self.path.display()
            ))
        };
        self.stated.clone().or(own).ok_or_else(unknown)
    }

    fn refusal(&self, cause: String) -> Failure {
        Failure::Input {
            name: self.path.display().to_string(),
            cause,
        }
    }
}

/// As in `en-de.csv`, `terms.en-de.csv` or `terms_en_de.csv`.
fn pair_in_name(path: &Path) -> Option<(Language, Language)> {
    let stem = path.file_stem()?.to_str()?;
    let starts = std::iter::once(0).chain(
        stem.match_indices(['.', '_', '-', ' '])
            .map(|(at, _)| at + 1),
    );
    let mut pairs = starts.filter_map(|start| parse_pair(&stem[start..]));
    let pair = pairs.next()?;
    // Short words look like codes, as in `it-en-de`.
    pairs.next().is_none().then_some(pair)
}

fn parse_pair(text: &str) -> Option<(Language, Language)> {
    let (source, target) = separated_pair(&text.replace(':', "-"))?;
    parse_languages(&source, &target)
}

fn parse_languages(source: &str, target: &str) -> Option<(Language, Language)> {
    Some((source.parse().ok()?, target.parse().ok()?))
}
