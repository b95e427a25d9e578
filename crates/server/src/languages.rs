//! Puts a request's languages to the translator, off the threads that serve connections, and words its refusals.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use neroli::{Format, Options, Route, TranslatedFile};
use neroli_hub::{Detection, Direction, Job, Language, Plan, SourceFile, Translator};

use crate::blocking;
use crate::glossaries::Terms;
use crate::keys::Owner;
use crate::refusal::Refusal;
use crate::shares::Lane;

pub struct Languages(pub Arc<Translator>);

/// The languages that a request names. The source is `None` for `auto`.
#[derive(Clone)]
pub struct Pair {
    pub source: Option<Language>,
    pub target: Language,
}

pub fn parse_language(code: &str) -> Result<Language, Refusal> {
    code.parse().map_err(|_| Refusal::unsupported(code, ""))
}

impl Pair {
    pub fn parse(source: &str, target: &str) -> Result<Self, Refusal> {
        let source = if source.eq_ignore_ascii_case("auto") {
            None
        } else {
            Some(parse_language(source)?)
        };
        Ok(Self {
            source,
            target: parse_language(target)?,
        })
    }

    /// The source that was named, or else the one that was found.
    pub fn source_in<'a>(&'a self, plan: &'a Plan) -> &'a Language {
        self.source
            .as_ref()
            .or(plan.detected().map(|found| &found.language))
            .unwrap_or(&self.target)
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
        self.blocking(move |translator| translator.guess(&sample, Format::Text))
            .await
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

    pub async fn submit_file(
        &self,
        lane: &Lane,
        owner: &Owner,
        pair: &Pair,
        file: SourceFile,
        options: Options,
        terms: Terms,
    ) -> Result<Job<TranslatedFile>, Refusal> {
        let named = pair.clone();
        let submit = move |translator: &Translator| {
            let mut refusal = None;
            let options = |plan: &Plan| {
                let with_terms = terms.apply(&options, named.source_in(plan), &named.target);
                with_terms
                    .map_err(|cause| refusal = Some(cause))
                    .unwrap_or_default()
            };
            let job = translator.translate_file_with(&named.direction(), file, options)?;
            Ok(refusal.map_or(Ok(job), Err))
        };
        let job = lane.run(owner, self.with_translator(submit)).await??;
        if job.is_unchanged() {
            self.check_served(pair).await?;
        }
        Ok(job)
    }

    /// Refuses a language that no model reads or writes, even where no model is needed.
    pub async fn check_served(&self, pair: &Pair) -> Result<(), Refusal> {
        let named: Vec<Language> = pair.source.iter().chain([&pair.target]).cloned().collect();
        self.blocking(move |translator| first_unserved(translator, &named))
            .await?
            .map_or(Ok(()), Err)
    }

    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Translator) -> neroli_hub::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        blocking(self.with_translator(work)).await
    }

    /// Gives `work` the translator, and words its errors.
    fn with_translator<T, Work: FnOnce(&Translator) -> neroli_hub::Result<T>>(
        &self,
        work: Work,
    ) -> impl FnOnce() -> Result<T, Refusal> + use<T, Work> {
        let translator = Arc::clone(&self.0);
        move || match work(&translator) {
            Err(neroli_hub::Error::NoRoute { from, to, .. }) => {
                let (source, target) = (from.name(), to.name());
                let missing = format!(
                    "{target} ({to}) is not available as a target language from {source} ({from})"
                );
                Err(first_unserved(&translator, &[from, to])?.unwrap_or(Refusal::bad(missing)))
            }
            result => Ok(result?),
        }
    }
}

fn first_unserved(
    translator: &Translator,
    languages: &[Language],
) -> neroli_hub::Result<Option<Refusal>> {
    let pairs = translator.pairs()?;
    let unserved = languages
        .iter()
        .find(|&language| !pairs.keys().any(|served| served.is_like(language)));
    Ok(unserved.map(|language| Refusal::unsupported(language.code(), "")))
}

/// A document is given whole, since its start may be all markup. Texts without words cannot crowd out the others.
pub fn sample(texts: &[String]) -> String {
    /// Enough of an array to tell its language.
    const SAMPLE_BYTES: usize = 64 << 10;
    let mut sample = String::new();
    for text in texts
        .iter()
        .filter(|text| text.contains(char::is_alphabetic))
    {
        if sample.len() < SAMPLE_BYTES {
            sample.extend([text, "\n"]);
        }
    }
    sample
}
