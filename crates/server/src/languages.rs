//! Which languages are served, and by which models.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use neroli::Format;
use neroli_hub::{Hub, Language, ModelInfo};

use crate::refusal::Refusal;
use crate::{blocking, lock};

/// A model that is installed or removed is noticed after this long.
const FRESH_FOR: Duration = Duration::from_secs(2);
/// In this many words or fewer, a language without a model is more likely to be a wrong guess than the truth.
const FEW_WORDS: usize = 3;

pub struct Languages {
    hub: Arc<Hub>,
    allow_download: bool,
    plans: Mutex<HashMap<(Language, Language), (Instant, Plan)>>,
}

/// The models of a pair: none, one or two.
type Plan = Arc<[ModelInfo]>;

/// Every language that a model reads or writes, with those that it can be translated into.
pub type Pairs = BTreeMap<Language, BTreeSet<Language>>;

/// A language, and the confidence in it from 0 to 100.
pub type Guess = (Language, f32);

impl Languages {
    pub fn new(hub: Arc<Hub>, allow_download: bool) -> Self {
        Self { hub, allow_download, plans: Mutex::default() }
    }

    pub async fn pairs(&self) -> Result<Pairs, Refusal> {
        let (hub, allow_download) = (Arc::clone(&self.hub), self.allow_download);
        let models = blocking(move || {
            let offered = allow_download.then(|| hub.available().inspect_err(|error| log::warn!("{error}")).ok());
            Ok([hub.installed()?, offered.flatten().unwrap_or_default()].concat())
        });
        let mut pairs = Pairs::new();
        for model in models.await? {
            for source in model.sources {
                pairs.entry(source).or_default().insert(model.target.clone());
            }
            pairs.entry(model.target).or_default();
        }
        let (english, from_english) = (Language::english(), pairs.get(&Language::english()).cloned());
        for (source, targets) in &mut pairs {
            targets.extend(from_english.clone().filter(|_| targets.contains(&english)).into_iter().flatten());
            targets.insert(source.clone());
        }
        Ok(pairs)
    }

    pub async fn plan(&self, source: &Language, target: &Language) -> Result<Plan, Refusal> {
        let key = (source.clone(), target.clone());
        if let Some((_, plan)) = lock(&self.plans).get(&key).filter(|(made, _)| made.elapsed() < FRESH_FOR) {
            return Ok(Arc::clone(plan));
        }
        let (hub, (from, to), allow_download) = (Arc::clone(&self.hub), key.clone(), self.allow_download);
        let found = blocking(move || match hub.plan(&from, &to) {
            Err(neroli_hub::Error::NoRoute { .. }) => Ok(None),
            Err(_) if !allow_download => Ok(None),
            plan => Ok(Some(plan?).filter(|plan| allow_download || plan.iter().all(|model| model.path.is_some()))),
        });
        let found = found.await?;
        if found.as_ref().is_none_or(Vec::is_empty) {
            let pairs = self.pairs().await?;
            if let Some(unknown) =
                [source, target].into_iter().find(|&one| !pairs.keys().any(|known| known.is_like(one)))
            {
                return Err(Refusal::unsupported(unknown.code(), ""));
            }
        }
        let (from, to) = (source.name(), target.name());
        let missing =
            || Refusal::bad(format!("{to} ({target}) is not available as a target language from {from} ({source})"));
        let plan: Plan = found.ok_or_else(missing)?.into();
        let mut plans = lock(&self.plans);
        plans.retain(|_, (made, _)| made.elapsed() < FRESH_FOR);
        plans.insert(key, (Instant::now(), Arc::clone(&plan)));
        Ok(plan)
    }

    /// A client must get an answer however short its text, so doubt falls back on the languages that are installed.
    pub async fn detect(&self, text: String, format: Format) -> Result<Guess, Refusal> {
        let hub = Arc::clone(&self.hub);
        blocking(move || {
            let installed =
                hub.installed()?.into_iter().flat_map(|model| model.sources.into_iter().chain([model.target]));
            let installed: Vec<Language> = installed.collect();
            // A text in a script of its own is no wrong guess, however short.
            let among_installed = neroli_hub::detect(&text, &installed).filter(|_| !installed.is_empty());
            let is_short = text.split_whitespace().nth(FEW_WORDS).is_none();
            let clear = hub.detect(&text, format).ok().filter(|found| {
                let is_known = installed.iter().any(|known| known.is_like(&found.language));
                is_known || !is_short || among_installed.is_none() || found.confidence >= 0.5
            });
            let guess = clear.or(among_installed).map(|found| (found.language, (found.confidence * 100.0).round()));
            Ok(guess.unwrap_or((Language::english(), 0.0)))
        })
        .await
    }
}

pub fn parse(code: &str) -> Result<Language, Refusal> {
    code.parse().map_err(|_| Refusal::unsupported(code, ""))
}
