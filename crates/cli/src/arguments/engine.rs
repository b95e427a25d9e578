//! The arguments that choose models.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use neroli::{Bundle, Config, Format, Model, Route, Service, ServiceBuilder};
use neroli_hub::{Direction, Hub, HubBuilder, Language, ModelInfo, Translator, TranslatorBuilder};
use neroli_project::Languages;

use super::from_one_to;
use crate::failure::Failure;
use crate::progress;

/// What translates.
#[derive(Args, Default)]
pub struct Engine {
    /// The source language, as a code or an English name [default: auto, which detects it]
    #[arg(short, long, value_name = "LANG", value_parser = source)]
    pub from: Option<Source>,
    /// The target language; models that are missing are downloaded
    #[arg(short, long, value_name = "LANG", required_unless_present = "model")]
    pub to: Option<Language>,
    #[command(flatten)]
    pub store: Store,
    /// A model's folder or decoder config; give two to pivot
    #[arg(short, long, value_name = "PATH")]
    #[arg(conflicts_with_all = ["from", "to", "models_dir", "registry", "architecture"])]
    pub model: Vec<PathBuf>,
    /// For a --model that writes several languages, the code in its token: por for >>por<<
    #[arg(long, value_name = "CODE", requires = "model")]
    pub target_token: Option<String>,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(1024))]
    pub threads: Option<usize>,
}

#[derive(Clone)]
pub enum Source {
    Auto,
    Given(Language),
}

/// Where models are kept, and where they come from.
#[derive(Args, Default)]
pub struct Store {
    /// The models folder [default: $NEROLI_MODELS, else in the platform's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    models_dir: Option<PathBuf>,
    /// A mirror or another list of models [default: $NEROLI_REGISTRY, else Mozilla's]
    #[arg(long, value_name = "URL|DIR", global = true)]
    registry: Option<String>,
    /// Use only models of this kind, such as tiny, base-memory or base [default: the released one]
    #[arg(long, value_name = "NAME", global = true)]
    architecture: Option<String>,
    /// Never use the network
    #[arg(long, global = true)]
    pub offline: bool,
}

fn source(text: &str) -> Result<Source, neroli_hub::Error> {
    if text.eq_ignore_ascii_case("auto") {
        Ok(Source::Auto)
    } else {
        text.parse().map(Source::Given)
    }
}

impl Store {
    pub fn hub(&self) -> Result<Hub, Failure> {
        Ok(self
            .hub_builder()
            .on_progress(progress::downloads())
            .build()?)
    }

    pub fn hub_builder(&self) -> HubBuilder {
        let mut builder = Hub::builder().offline(self.offline);
        if let Some(folder) = &self.models_dir {
            builder = builder.models_dir(folder);
        }
        if let Some(registry) = &self.registry {
            builder = builder.registry(registry);
        }
        if let Some(architecture) = &self.architecture {
            builder = builder.architecture(architecture);
        }
        builder
    }

    /// The same options for a later run, which may start in any folder and without this one's environment.
    pub fn as_words(&self) -> Vec<OsString> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let absolute = |path: OsString| std::path::absolute(&path).map_or(path, Into::into);
        let folder = self
            .models_dir
            .clone()
            .map(OsString::from)
            .or_else(|| variable("NEROLI_MODELS"));
        let registry = self
            .registry
            .clone()
            .map(OsString::from)
            .or_else(|| variable("NEROLI_REGISTRY"));
        let registry = registry.map(|place| {
            if Path::new(&place).exists() {
                absolute(place)
            } else {
                place
            }
        });
        let architecture = self.architecture.clone().map(OsString::from);
        let mut words = Vec::from_iter(self.offline.then(|| "--offline".into()));
        for (name, value) in [
            ("--models-dir", folder.map(absolute)),
            ("--registry", registry),
            ("--architecture", architecture),
        ] {
            words.extend(value.into_iter().flat_map(|value| [name.into(), value]));
        }
        words
    }

    pub fn allows(&self, model: &ModelInfo) -> bool {
        let built = model.architecture.as_deref().unwrap_or_default();
        self.architecture
            .as_ref()
            .is_none_or(|wanted| wanted.eq_ignore_ascii_case(built))
    }
}

pub fn service(threads: Option<usize>, cache_size: Option<usize>) -> ServiceBuilder {
    let mut service = Service::builder();
    if let Some(threads) = threads {
        service = service.workers(threads);
    }
    if let Some(size) = cache_size {
        service = service.cache_size(size);
    }
    service
}

impl Engine {
    pub fn translator(&self, cache_size: Option<usize>) -> Result<Translator, Failure> {
        Ok(self.builder(cache_size)?.build()?)
    }

    pub fn builder(&self, cache_size: Option<usize>) -> Result<TranslatorBuilder, Failure> {
        let builder = Translator::builder().service(service(self.threads, cache_size));
        Ok(if self.to.is_some() {
            builder.hub(self.store.hub()?)
        } else {
            builder
        })
    }

    /// The target language, if the source is to be detected.
    pub fn detects_into(&self) -> Option<&Language> {
        self.to
            .as_ref()
            .filter(|_| !matches!(self.from, Some(Source::Given(_))))
    }

    /// Models that do not depend on the text are loaded at once, so that a fault shows before any input is read.
    pub fn direction(&self, translator: &Translator) -> Result<Direction, Failure> {
        match (&self.from, &self.to) {
            (Some(Source::Given(from)), Some(to)) => {
                let direction = Direction::new(from.clone(), to.clone());
                Ok(translator
                    .plan(&direction, "", Format::Text)?
                    .route()?
                    .map_or(direction, Direction::from))
            }
            (_, Some(to)) => Ok(Direction::detecting(to.clone())),
            (_, None) => Ok(self.model_loader()?()?.into()),
        }
    }

    /// The same for a task, which loads no model until it needs one.
    pub fn languages(&self) -> Result<Languages, Failure> {
        let Some(to) = self.to.clone() else {
            return Ok(Languages::OfModels(Rc::new(self.model_loader()?)));
        };
        match &self.from {
            Some(Source::Given(from)) => Ok(Languages::Named {
                from: Some(from.clone()),
                to,
            }),
            _ => Ok(Languages::Named { from: None, to }),
        }
    }

    fn model_loader(&self) -> Result<impl Fn() -> neroli::Result<Route> + use<>, Failure> {
        let Some((last, before @ ([] | [_]))) = self.model.split_last() else {
            return Err(Failure::Usage(
                "give --model once, or twice to pivot".to_owned(),
            ));
        };
        let (last, before, target_token) =
            (last.clone(), before.to_vec(), self.target_token.clone());
        Ok(move || {
            let mut models = before
                .iter()
                .map(Model::open)
                .collect::<Result<Vec<_>, _>>()?;
            let mut config = Config::open(&last)?;
            if let Some(code) = &target_token {
                config = config.target_token(code);
            }
            models.push(Model::new(&config, Bundle::new())?);
            Route::chain(models)
        })
    }
}
