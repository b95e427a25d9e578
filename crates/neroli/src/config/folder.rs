//! Finds a model's config, or failing that its files, by their names.

use std::path::{Path, PathBuf};

use neroli_text::languages::{joined_pair, separated_pair};

use super::{Config, Paths, yaml};
use crate::file::File;
use crate::{Error, Fault, Result};

/// In order of preference, for folders that have several.
const USUAL_CONFIGS: [&str; 4] = [
    "config.intgemm8bitalpha.yml",
    "config.bergamot.yml",
    "config.yml",
    "decoder.yml",
];

const MAX_CONFIG_BYTES: usize = 1 << 20;

pub(super) fn open(path: &Path) -> Result<Config> {
    let mut config = if path.is_dir() {
        from_folder(&Folder::list(path)?)?
    } else {
        from_file(path)?
    };
    config.languages = config
        .paths
        .weights
        .first()
        .and_then(|weights| languages(weights));
    Ok(config)
}

fn from_file(path: &Path) -> Result<Config> {
    let file = File::<Vec<u8>>::read(path)?;
    let text = str::from_utf8(&file.bytes)
        .ok()
        .filter(|text| text.len() <= MAX_CONFIG_BYTES)
        .ok_or_else(|| {
            Fault::Config.at(
                &file.name,
                "a model is given by its folder or its config (UTF-8 YAML of at most 1 MiB)",
            )
        })?;
    yaml::parse(text, &file.name, path.parent().unwrap_or(path))
}

fn from_folder(folder: &Folder) -> Result<Config> {
    let usual = USUAL_CONFIGS
        .iter()
        .map(|name| folder.path.join(name))
        .find(|path| path.is_file());
    let is_config = |name: &str| {
        name.starts_with("config") && (name.ends_with(".yml") || name.ends_with(".yaml"))
    };
    if let Some(config) =
        usual.map_or_else(|| folder.find("config", is_config), |usual| Ok(Some(usual)))?
    {
        return from_file(&config);
    }

    let is_shortlist = |name: &str| name.starts_with("lex") || name.contains(".s2t");
    let is_quality = |name: &str| name.starts_with("quality");
    let weights = folder.find("model file", |name| {
        (name.ends_with(".bin") || name.ends_with(".npz"))
            && !is_shortlist(name)
            && !is_quality(name)
    })?;
    let spm = |parts: &[&str]| {
        folder.find("vocabulary", |name| {
            name.ends_with(".spm") && parts.iter().any(|part| name.contains(part))
        })
    };
    let vocabularies = match spm(&["src", "source"])?.zip(spm(&["trg", "target"])?) {
        Some((source, target)) => vec![source, target],
        None => spm(&[""])?.into_iter().collect(),
    };
    let paths = Paths {
        weights: vec![weights.ok_or_else(|| folder.lacks("a model file (*.bin or *.npz)"))?],
        vocabularies,
        piece_lists: folder
            .find("list of pieces", |name| name.ends_with("vocab.yml"))?
            .into_iter()
            .collect(),
        shortlist: folder.find("shortlist", is_shortlist)?,
        quality_model: folder.find("quality model", is_quality)?,
        prefixes: folder.find("prefix list", |name| name.starts_with("nonbreaking_prefix"))?,
    };
    if paths.vocabularies.is_empty() {
        return Err(folder.lacks("a vocabulary (vocab*.spm)"));
    }
    Ok(Config {
        paths,
        ..Config::new()
    })
}

struct Folder<'a> {
    path: &'a Path,
    /// Sorted, without hidden files, and without a gzipped file that lies beside its unpacked twin.
    names: Vec<String>,
}

impl<'a> Folder<'a> {
    fn list(path: &'a Path) -> Result<Self> {
        let entries = path
            .read_dir()
            .and_then(Iterator::collect::<std::io::Result<Vec<_>>>)
            .map_err(Error::io(path))?;
        let mut names: Vec<String> = entries
            .iter()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.retain(|name| {
            !name.starts_with('.')
                && !name
                    .strip_suffix(".gz")
                    .is_some_and(|twin| path.join(twin).exists())
        });
        names.sort();
        Ok(Self { path, names })
    }

    /// The one file whose name, in lower case and without `.gz`, is `wanted`.
    fn find(&self, role: &str, wanted: impl Fn(&str) -> bool) -> Result<Option<PathBuf>> {
        let mut found = self
            .names
            .iter()
            .filter(|name| wanted(name.to_ascii_lowercase().trim_end_matches(".gz")));
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => Err(Fault::Config.at(
                self.path.display(),
                format!("both {one} and {other} could be the {role}, so remove one or name a config file"),
            )),
            (one, _) => Ok(one.map(|name| self.path.join(name))),
        }
    }

    fn lacks(&self, what: &str) -> Error {
        Fault::Config.at(
            self.path.display(),
            format!("this is not a model's folder: it has neither a config nor {what}"),
        )
    }
}

/// The pair that a model file's name (`model.enpt.…`) or its folder's name (`en-pt`) gives.
fn languages(weights: &Path) -> Option<(String, String)> {
    let from_folder = || {
        separated_pair(
            std::path::absolute(weights)
                .ok()?
                .parent()?
                .file_name()?
                .to_str()?,
        )
    };
    languages_of_file(weights).or_else(from_folder)
}

pub(super) fn languages_of_file(weights: &Path) -> Option<(String, String)> {
    joined_pair(weights.file_name()?.to_str()?.strip_prefix("model.")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_come_from_the_file_and_else_from_the_folder() {
        for (path, expected) in [
            ("/x/model.enpt.intgemm.alphas.bin", Some(("en", "pt"))),
            (
                "/x/model.zh_hanten.intgemm.alphas.bin",
                Some(("zh_hant", "en")),
            ),
            ("/de-en/model.enzh_hant.bin", Some(("en", "zh_hant"))),
            ("/de-en-tiny/model.intgemm.alphas.bin", Some(("de", "en"))),
            ("/pt-BR-en/model.bin", Some(("pt-BR", "en"))),
            ("/my-en-de/model.bin", Some(("en", "de"))),
            ("/en-qq/model.bin", Some(("en", "qq"))),
            ("/my-models/model.bin", None),
            ("/my-new-model/model.bin", None),
            ("/our-big-one/model.tiny.bin", None),
            ("/en-to-de/model.best.bin", None),
        ] {
            let found = languages(Path::new(path));
            assert_eq!(
                found
                    .as_ref()
                    .map(|(source, target)| (source.as_str(), target.as_str())),
                expected,
                "{path}"
            );
        }
    }
}
