//! Reads the server's keys and glossaries, at its start and on SIGHUP.

use std::path::{Path, PathBuf};

use neroli_hub::Language;
use neroli_server::{ApiKey, Lists, PairGlossary};
use neroli_text::languages::separated_pair;

use crate::failure::Failure;
use crate::input::Input;
use crate::translate::read_glossary;

pub struct ListFiles {
    pub keys: Vec<String>,
    pub keys_file: Option<PathBuf>,
    /// Each may have its pair before it.
    pub glossaries: Vec<PathBuf>,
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
        })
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
    let prefixed = given
        .to_str()
        .and_then(|given| given.split_once('='))
        .filter(|_| !given.exists());
    let path = prefixed.map_or(given, |(_, path)| Path::new(path));
    let refuse = |cause: String| Failure::Input {
        name: path.display().to_string(),
        cause,
    };
    let stated = match prefixed {
        Some((pair, _)) => Some(
            parse_pair(pair)
                .ok_or_else(|| refuse(format!("{pair:?} is not a pair such as en-de")))?,
        ),
        None => pair_in_name(path),
    };
    let terms = read_glossary(path)?;
    let headed = terms
        .languages()
        .and_then(|[source, target]| parse_languages(source, target));
    let is_like = |one: &Language, other: &Language| one.base() == other.base();
    if let (Some(stated), Some((source, target))) = (&stated, &headed)
        && !(is_like(&stated.0, source) && is_like(&stated.1, target))
    {
        let cause = format!(
            "its header says {source}-{target}, and not {}-{}; change one of them",
            stated.0, stated.1
        );
        return Err(refuse(cause));
    }
    let unknown = || {
        refuse(format!(
            "say which languages it is for, as in --glossary en-de={}",
            path.display()
        ))
    };
    let (source, target) = stated.or(headed).ok_or_else(unknown)?;
    Ok(PairGlossary {
        source,
        target,
        terms,
    })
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
