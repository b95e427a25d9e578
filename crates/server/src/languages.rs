//! Puts a request's languages to the translator, off the threads that serve connections, and words its refusals.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use neroli::{Format, Options, Route};
use neroli_hub::{Detection, Direction, Job, Language, Plan, SourceFile, Translator};

use crate::parameters::Parameters;
use crate::refusal::Refusal;

pub struct Languages(pub Arc<Translator>);

/// The languages that a request names. The source is `None` for `auto`.
pub struct Pair {
    source: Option<Language>,
    pub target: Language,
}

impl Pair {
    pub fn read(parameters: &Parameters) -> Result<Self, Refusal> {
        let parse = |code: &str| code.parse().map_err(|_| Refusal::unsupported(code, ""));
        let (source, target) = (parameters.required("source")?, parameters.required("target")?);
        let source = if source.eq_ignore_ascii_case("auto") { None } else { Some(parse(source)?) };
        Ok(Self { source, target: parse(target)? })
    }

    fn direction(&self) -> Direction {
        match &self.source {
            Some(source) => Direction::new(source.clone(), self.target.clone()),
            None => Direction::guessing(self.target.clone()),
        }
    }
}

impl Languages {
    /// Every language that a model reads or writes, with those that it can be translated into.
    pub async fn pairs(&self) -> Result<BTreeMap<Language, BTreeSet<Language>>, Refusal> {
        self.blocking(Translator::pairs).await
    }

    pub async fn guess(&self, sample: String) -> Result<Detection, Refusal> {
        self.blocking(move |translator| translator.guess(&sample, Format::Text)).await
    }

    /// The plan keeps the models loaded. There is no route if the text needs no translation.
    pub async fn route(
        &self,
        pair: &Pair,
        sample: impl FnOnce() -> String,
        format: Format,
    ) -> Result<(Plan, Option<Route>), Refusal> {
        let direction = pair.direction();
        let (plan, route) = match self.0.try_plan(&direction).filter(Plan::is_loaded) {
            Some(plan) => (plan.clone(), plan.route()?),
            None => {
                let sample = sample();
                self.blocking(move |translator| {
                    let plan = translator.plan(&direction, &sample, format)?;
                    Ok((plan.clone(), plan.route()?))
                })
                .await?
            }
        };
        if route.is_none() {
            self.check_served(pair).await?;
        }
        Ok((plan, route))
    }

    pub async fn submit_file(&self, pair: &Pair, file: SourceFile, options: Options) -> Result<Job, Refusal> {
        let direction = pair.direction();
        let job = self.blocking(move |translator| translator.translate_file(&direction, file, &options)).await?;
        if job.is_unchanged() {
            self.check_served(pair).await?;
        }
        Ok(job)
    }

    /// Text goes unchanged from a language into itself, but only if that is one of the server's.
    async fn check_served(&self, pair: &Pair) -> Result<(), Refusal> {
        let named: Vec<Language> = pair.source.iter().chain([&pair.target]).cloned().collect();
        self.blocking(move |translator| first_unserved(translator, &named)).await?.map_or(Ok(()), Err)
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Translator) -> neroli_hub::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let translator = Arc::clone(&self.0);
        let work = move || match work(&translator) {
            Err(neroli_hub::Error::NoRoute { from, to, .. }) => {
                let (source, target) = (from.name(), to.name());
                let missing = format!("{target} ({to}) is not available as a target language from {source} ({from})");
                Err(first_unserved(&translator, &[from, to])?.unwrap_or(Refusal::bad(missing)))
            }
            result => Ok(result?),
        };
        tokio::task::spawn_blocking(work).await.map_err(Refusal::internal)?
    }
}

fn first_unserved(translator: &Translator, languages: &[Language]) -> neroli_hub::Result<Option<Refusal>> {
    let pairs = translator.pairs()?;
    let unserved = languages.iter().find(|&language| !pairs.keys().any(|served| served.is_like(language)));
    Ok(unserved.map(|language| Refusal::unsupported(language.code(), "")))
}
