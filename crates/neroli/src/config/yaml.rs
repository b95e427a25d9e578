//! Marian's and Bergamot's decoder configs. Keys that only tune those engines are accepted and ignored.

use std::path::{Path, PathBuf};

use neroli_engine::{FormatError, Settings, TextLimits};
use neroli_text::SplitMode;

use super::{Config, Paths, Precision};
use crate::{Fault, Result};

/// Keys that would change Marian's output when set, in ways that are not implemented.
const UNSUPPORTED: [&str; 7] = [
    "force-decode",
    "max-length-crop",
    "no-spm-decode",
    "no-spm-encode",
    "output-approx-knn",
    "output-sampling",
    "right-left",
];

/// Reads `yaml`, which errors call `name`. Its paths are relative to `folder`.
pub(super) fn parse(yaml: &str, name: &str, folder: &Path) -> Result<Config> {
    let config = Settings::parse(yaml).and_then(|settings| read(&settings, folder));
    let config = config.map_err(|error| Fault::Config.at(name, error))?;
    config
        .check()
        .map_err(|error| Fault::Config.at(name, error))?;
    Ok(config)
}

fn read(settings: &Settings, folder: &Path) -> Result<Config, FormatError> {
    let unsupported =
        |key: &str| FormatError::Unsupported(format!("`{key}: {}`", settings.list(key).join(" ")));
    if let Some(key) = UNSUPPORTED.into_iter().find(|key| settings.is_set(key)) {
        return Err(unsupported(key));
    }
    let lower_case = |key| settings.text(key).map(str::to_ascii_lowercase);
    let precision = match lower_case("gemm-precision").as_deref() {
        None => Precision::AsStored,
        Some("float32") => Precision::Float,
        Some(precision) if precision.starts_with("int8") => Precision::Int8,
        Some(_) => return Err(unsupported("gemm-precision")),
    };
    let split = match lower_case("ssplit-mode").as_deref() {
        None | Some("paragraph") => SplitMode::Paragraph,
        Some("sentence") => SplitMode::Sentence,
        Some("wrapped_text" | "wrappedtext" | "wrapped") => SplitMode::Wrapped,
        Some(_) => return Err(unsupported("ssplit-mode")),
    };
    let weights = (0..settings.list("weights").len())
        .filter_map(|index| settings.number_at("weights", index).transpose());
    let defaults = Config::new();
    Ok(Config {
        paths: paths(settings, folder),
        ensemble_weights: weights.collect::<Result<_, _>>()?,
        shortlist_limits: shortlist_limits(settings)?,
        beam_size: settings.number("beam-size")?.unwrap_or(defaults.beam_size),
        // Marian's defaults, which existing configs rely on. It also reads `normalize: true` as 1.
        normalize: match lower_case("normalize").as_deref() {
            None | Some("false") => 0.0,
            Some("true") => 1.0,
            Some(_) => settings.number("normalize")?.unwrap_or_default(),
        },
        max_length_factor: settings.number("max-length-factor")?.unwrap_or(3.0),
        word_penalty: settings
            .number("word-penalty")?
            .unwrap_or(defaults.word_penalty),
        max_length_break: settings
            .number("max-length-break")?
            .unwrap_or(defaults.max_length_break),
        allow_unknown: settings.is_set("allow-unk"),
        split,
        target_token: settings.text("target-token").map(str::to_owned),
        precision,
        ..defaults
    })
}

fn paths(settings: &Settings, folder: &Path) -> Paths {
    let all = |key| {
        settings
            .list(key)
            .iter()
            .map(|path| folder.join(path))
            .collect::<Vec<_>>()
    };
    let one = |key| settings.text(key).map(|path| folder.join(path));
    let mut vocabularies = all("vocabs");
    vocabularies.dedup();
    // OPUS-MT's configs name only the lists of pieces, and leave segmenting to a script that uses these files.
    let is_list = |path: &PathBuf| {
        path.extension().is_some_and(|extension| {
            ["yml", "yaml", "txt", "vocab"]
                .iter()
                .any(|list| extension == *list)
        })
    };
    let piece_lists = match vocabularies.iter().any(is_list) {
        true => std::mem::replace(
            &mut vocabularies,
            vec![folder.join("source.spm"), folder.join("target.spm")],
        ),
        false => Vec::new(),
    };
    Paths {
        weights: all("models"),
        vocabularies,
        piece_lists,
        shortlist: one("shortlist"),
        quality_model: one("quality"),
        prefixes: one("ssplit-prefix-file"),
    }
}

/// After a text shortlist's path come its limits. After a binary one's comes a flag, which means nothing here.
fn shortlist_limits(settings: &Settings) -> Result<TextLimits, FormatError> {
    let defaults = TextLimits::default();
    if settings
        .list("shortlist")
        .get(1)
        .is_some_and(|flag| flag.to_ascii_lowercase().parse::<bool>().is_ok())
    {
        return Ok(defaults);
    }
    Ok(TextLimits {
        first: settings
            .number_at("shortlist", 1)?
            .unwrap_or(defaults.first),
        best: settings.number_at("shortlist", 2)?.unwrap_or(defaults.best),
        threshold: settings
            .number_at("shortlist", 3)?
            .unwrap_or(defaults.threshold),
    })
}
