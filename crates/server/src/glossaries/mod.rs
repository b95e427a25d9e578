//! The terms that hold for a request: the operator's, those of stored glossaries that it names, and its own.

mod record;
mod store;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use neroli::{Glossary, Options};
use neroli_hub::Language;

pub use self::record::{Dictionary, PairGlossary, Record};
pub use self::store::Store;
use crate::keys::Caller;
use crate::refusal::{Refusal, start_of};
use crate::{blocking, lock};

const MOST_NAMED: usize = 5;

pub struct Glossaries {
    standing: Mutex<Arc<Vec<PairGlossary>>>,
    store: Arc<Store>,
}

/// In rising order of precedence.
pub struct Terms {
    standing: Arc<Vec<PairGlossary>>,
    /// Each glossary's name, and its dictionaries.
    named: Vec<(String, Vec<PairGlossary>)>,
    own: Option<Glossary>,
}

impl Glossaries {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { standing: Mutex::default(), store: Arc::new(Store::new(folder)) }
    }

    pub fn set_standing(&self, glossaries: Vec<PairGlossary>) {
        *lock(&self.standing) = Arc::new(glossaries);
    }

    pub async fn with_store<T: Send + 'static>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&Store, &str) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (store, owner) = (Arc::clone(&self.store), Arc::clone(&caller.owner));
        blocking(move || work(&store, &owner)).await
    }

    /// `named` are ids or names, of which the first counts most. `own` is the text of a glossary's file.
    pub async fn terms(&self, caller: &Caller, named: Vec<String>, own: Option<&str>) -> Result<Terms, Refusal> {
        let mut terms = Terms { standing: Arc::clone(&lock(&self.standing)), named: Vec::new(), own: None };
        if named.is_empty() && own.is_none() {
            return Ok(terms);
        }
        if named.len() > MOST_NAMED {
            return Err(Refusal::too_large(named.len(), "glossaries", MOST_NAMED));
        }
        let own = own.map(str::to_owned);
        self.with_store(caller, move |store, owner| {
            for name in named.iter().rev() {
                let record = store.find(owner, name)?;
                terms.named.push((record.name.clone(), record.glossaries()?));
            }
            let own = own.map(|file| Glossary::parse(file.as_bytes())).transpose();
            terms.own = own.map_err(|error| Refusal::invalid(format!("glossary_entries, {error}")))?;
            Ok(terms)
        })
        .await
    }
}

impl Terms {
    /// A named glossary that has nothing for the pair is refused, since its terms would be missed in silence.
    pub fn apply(&self, options: &Options, source: &Language, target: &Language) -> Result<Options, Refusal> {
        let fits = |glossary: &&PairGlossary| glossary.source.is_like(source) && glossary.target.is_like(target);
        let mut layers: Vec<&Glossary> = self.standing.iter().filter(fits).map(|fitting| &fitting.terms).collect();
        for (name, dictionaries) in &self.named {
            match dictionaries.iter().find(fits) {
                Some(fitting) => layers.push(&fitting.terms),
                None if source.is_like(target) => {}
                None => {
                    let (name, source, target) = (start_of(name), source.name(), target.name());
                    return Err(Refusal::bad(format!(
                        "The glossary {name:?} has no terms from {source} into {target}"
                    )));
                }
            }
        }
        layers.extend(&self.own);
        Ok(match layers.into_iter().cloned().reduce(|base, layer| layer.over(&base)) {
            Some(glossary) => options.clone().glossary(glossary),
            None => options.clone(),
        })
    }
}
