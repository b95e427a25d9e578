//! The arguments that choose models.

use std::path::PathBuf;

use clap::Args;
use neroli::{Service, ServiceBuilder};
use neroli_hub::{Hub, HubBuilder, Language, ModelInfo};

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
    if text.eq_ignore_ascii_case("auto") { Ok(Source::Auto) } else { text.parse().map(Source::Given) }
}

impl Store {
    pub fn hub(&self) -> Result<Hub, Failure> {
        let builder = Hub::builder().offline(self.offline).on_progress(progress::downloads());
        let builder = self.models_dir.iter().fold(builder, HubBuilder::models_dir);
        let builder = self.registry.iter().fold(builder, HubBuilder::registry);
        Ok(self.architecture.iter().fold(builder, HubBuilder::architecture).build()?)
    }

    pub fn allows(&self, model: &ModelInfo) -> bool {
        let built = model.architecture.as_deref().unwrap_or_default();
        self.architecture.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(built))
    }
}

impl Engine {
    pub fn service(&self) -> ServiceBuilder {
        self.threads.into_iter().fold(Service::builder(), ServiceBuilder::workers)
    }
}
