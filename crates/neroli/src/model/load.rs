//! Parses a model's files, and checks that they fit each other.

use std::path::Path;
use std::sync::Arc;

use neroli_engine::{Engine, FormatError, Member, Rules, Shortlist, Transformer};
use neroli_kernels::{AlignedBuffer, Kernel};
use neroli_scheduler::SharedEngine;
use neroli_text::Splitter;
use neroli_text::figures::Conventions;
use neroli_text::languages::Traits;
use neroli_vocabulary::{Vocabulary, VocabularyError};

use super::lexicon::PieceList;
use super::{Lexicon, Parts};
use crate::file::{self, Buffer, File};
use crate::quality::Regression;
use crate::{Bundle, Config, Error, Fault, Precision, Result};

/// A parsed file and what errors call it.
type Named<T> = (String, T);

pub(super) fn load(config: &Config, bundle: Bundle) -> Result<Parts> {
    config.check()?;
    let paths = &config.paths;
    let kernel = kernel(config)?;
    let transformers = if bundle.weights.is_empty() {
        paths
            .weights
            .iter()
            .map(|path| read_transformer(path, kernel, config.precision))
            .collect::<Result<_>>()?
    } else {
        parse_all(File::gather("weights", bundle.weights, [])?, |bytes| {
            transformer(bytes, kernel, config.precision)
        })?
    };
    let vocabularies = parse_all(
        File::gather("vocabulary", bundle.vocabularies, &paths.vocabularies)?,
        vocabulary,
    )?;
    let lists = File::gather("list of pieces", bundle.piece_lists, &paths.piece_lists)?;
    let lists = parse_all(lists, |bytes| PieceList::parse(&bytes).map(Arc::new))?;
    let shared_vocabulary = if lists.is_empty() {
        vocabularies.len()
    } else {
        lists.len()
    } == 1;
    let vocabularies = lexicons(vocabularies, &lists)?;
    check_sizes(&transformers, &vocabularies)?;

    let vocabularies: Vec<Lexicon> = vocabularies
        .into_iter()
        .map(|(_, vocabulary)| vocabulary)
        .collect();
    let (source, target) = (&vocabularies[0], &vocabularies[vocabularies.len() - 1]);
    let shortlist = File::gather("shortlist", bundle.shortlist, &paths.shortlist)?.pop();
    let shortlist = shortlist
        .map(|file| file.parse(|bytes| self::shortlist(bytes, config, source, target)))
        .transpose()?;
    let rules = Rules {
        end: target.end_id(),
        forbidden: (!config.allow_unknown).then(|| target.unknown_id()),
        shared_vocabulary,
        length_factor: config.max_length_factor,
        normalize: config.normalize,
        word_penalty: config.word_penalty,
    };
    let regression =
        File::gather("quality model", bundle.quality_model, &paths.quality_model)?.pop();
    let languages = config.languages.as_ref();
    Ok(Parts {
        source_conventions: languages
            .and_then(|(source, _)| Conventions::of(source))
            .map(Arc::new),
        target_conventions: languages
            .and_then(|(_, target)| Conventions::of(target))
            .map(Arc::new),
        source_traits: languages.and_then(|(source, _)| Traits::of(source)),
        target_traits: languages.and_then(|(_, target)| Traits::of(target)),
        engine: SharedEngine::new(Engine::new(
            members(transformers, &config.ensemble_weights)?,
            shortlist,
            rules,
        )),
        target_token: target_token(config, source)?,
        vocabularies,
        splitter: splitter(
            config,
            File::gather("prefix list", bundle.prefixes, &paths.prefixes)?.pop(),
        )?,
        regression: regression
            .map(|file| file.parse(|bytes| Regression::parse(&bytes)))
            .transpose()?,
        config: config.clone(),
        #[cfg(feature = "files")]
        why_missing: None,
    })
}

fn kernel(config: &Config) -> Result<Kernel> {
    let from_environment = || {
        std::env::var("NEROLI_KERNEL")
            .ok()
            .filter(|name| !name.is_empty())
    };
    let (origin, name) = match (config.kernel.clone(), from_environment()) {
        (Some(name), _) => ("the config", name),
        (None, Some(name)) => ("NEROLI_KERNEL", name),
        (None, None) => return Ok(Kernel::best()),
    };
    Kernel::named(&name)
        .map(Kernel::checked)
        .map_err(|error| Error::Setting(format!("{origin}: {error}")))
}

fn parse_all<B: Buffer, T>(
    files: Vec<File<B>>,
    parse: impl Fn(B) -> Result<T, FormatError>,
) -> Result<Vec<Named<T>>> {
    files
        .into_iter()
        .map(|file| Ok((file.name.clone(), file.parse(&parse)?)))
        .collect()
}

fn read_transformer(
    path: &Path,
    kernel: Kernel,
    precision: Precision,
) -> Result<Named<Transformer>> {
    let (name, (opened, _)) = (
        path.display().to_string(),
        file::open(path).map_err(Error::io(path))?,
    );
    match Transformer::stream(opened, kernel, precision == Precision::Int8) {
        Ok(Some(streamed)) => Ok((name, streamed)),
        Ok(None) => Ok((
            name,
            File::read(path)?.parse(|bytes| transformer(bytes, kernel, precision))?,
        )),
        Err(error) => Err(file::refusal(name, error)),
    }
}

fn transformer(
    bytes: AlignedBuffer,
    kernel: Kernel,
    precision: Precision,
) -> Result<Transformer, FormatError> {
    let transformer = Transformer::load(bytes, kernel, precision == Precision::Int8)?;
    if precision == Precision::Float && !transformer.is_in_float() {
        return Err(FormatError::Unsupported(
            "`gemm-precision: float32` for these int8 weights".to_owned(),
        ));
    }
    Ok(transformer)
}

/// A lexicon is named after the file that gives its ids.
fn lexicons(
    vocabularies: Vec<Named<Vocabulary>>,
    lists: &[Named<Arc<PieceList>>],
) -> Result<Vec<Named<Lexicon>>> {
    if lists.len() > vocabularies.len() {
        return Err(Error::Setting(
            "each list of pieces needs a SentencePiece vocabulary to segment with".to_owned(),
        ));
    }
    let lexicon = |(index, (name, vocabulary))| match lists.get(index).or(lists.last()) {
        Some::<&Named<_>>((name, list)) => {
            (name.clone(), Lexicon::Listed(vocabulary, Arc::clone(list)))
        }
        None => (name, Lexicon::Direct(vocabulary)),
    };
    Ok(vocabularies.into_iter().enumerate().map(lexicon).collect())
}

/// The token that the config asks for, or else the one for its target language, if the model has that.
fn target_token(config: &Config, source: &Lexicon) -> Result<Option<u32>> {
    let token = |code: &str| source.id_of(&format!(">>{}<<", code.trim_matches(['>', '<'])));
    let Some(code) = &config.target_token else {
        let token = config
            .languages
            .as_ref()
            .and_then(|(_, target)| token(target));
        if token.is_none()
            && matches!(source, Lexicon::Listed(..))
            && source.target_codes().len() > 1
        {
            log::warn!(
                "this model writes several languages: set its target token, or start each line with one, such as >>{}<<",
                source.target_codes()[0]
            );
        }
        return Ok(token);
    };
    let choices = || source.target_codes().join(", ");
    token(code).map(Some).ok_or_else(|| {
        Error::Setting(format!(
            "the model has no target token for {code:?}; it has: [{}]",
            choices()
        ))
    })
}

fn vocabulary(bytes: Vec<u8>) -> Result<Vocabulary, FormatError> {
    Vocabulary::from_sentencepiece(bytes).map_err(|error| match error {
        VocabularyError::Truncated { offset, missing } => FormatError::Truncated {
            len: offset,
            place: missing.into(),
        },
        VocabularyError::Unsupported { cause, .. } => FormatError::Unsupported(cause),
        damaged => FormatError::Malformed(damaged.to_string()),
    })
}

fn check_sizes(transformers: &[Named<Transformer>], vocabularies: &[Named<Lexicon>]) -> Result<()> {
    let needs = |what: &str| {
        Err(Error::Setting(format!(
            "a model needs {what}, in its bundle or by path in its config"
        )))
    };
    let (source, target) = match vocabularies {
        _ if transformers.is_empty() => return needs("weights (`models`)"),
        [shared] => (shared, shared),
        [source, target] => (source, target),
        _ => return needs("one or two vocabularies (`vocabs`)"),
    };
    for (model, transformer) in transformers {
        for ((name, vocabulary), size) in [
            (source, transformer.source_tokens()),
            (target, transformer.target_tokens()),
        ] {
            if vocabulary.size() != size {
                let detail = format!(
                    "this vocabulary has {} pieces, but {model} was trained on {size}",
                    vocabulary.size()
                );
                return Err(Fault::Mismatch.at(name, detail));
            }
        }
    }
    Ok(())
}

fn members(transformers: Vec<Named<Transformer>>, weights: &[f32]) -> Result<Vec<Member>> {
    if !weights.is_empty() && weights.len() != transformers.len() {
        let (weights, models) = (weights.len(), transformers.len());
        return Err(Error::Setting(format!(
            "`weights` has {weights} entries for {models} models; give one for each"
        )));
    }
    let weights = weights.iter().copied().chain(std::iter::repeat(1.0));
    Ok(transformers
        .into_iter()
        .zip(weights)
        .map(|((_, transformer), weight)| Member {
            transformer,
            weight,
        })
        .collect())
}

fn shortlist(
    bytes: AlignedBuffer,
    config: &Config,
    source: &Lexicon,
    target: &Lexicon,
) -> Result<Shortlist, FormatError> {
    if Shortlist::is_binary(&bytes) {
        return Shortlist::from_binary(bytes, source.size(), target.size());
    }
    let text = str::from_utf8(&bytes).map_err(|_| {
        FormatError::Malformed("it is neither a binary shortlist nor one in text".to_owned())
    })?;
    Shortlist::from_text(
        text,
        config.shortlist_limits,
        |piece| source.id_of(piece),
        |piece| target.id_of(piece),
    )
}

fn splitter(config: &Config, prefixes: Option<File<Vec<u8>>>) -> Result<Splitter> {
    let splitter = Splitter::new(config.languages.as_ref().map(|(source, _)| source.as_str()));
    let Some(file) = prefixes else {
        return Ok(splitter);
    };
    match str::from_utf8(&file.bytes) {
        Ok(prefixes) => Ok(splitter.with_prefixes(prefixes)),
        Err(error) => Err(Fault::Config.at(
            file.name,
            format!(
                "it must be UTF-8, but is not at byte {}",
                error.valid_up_to()
            ),
        )),
    }
}
