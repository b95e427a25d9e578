//! The terms that hold for a request: the operator's, those of stored glossaries that it names, and its own. A
//! translation memory comes with them.

mod compiled;
mod memories;
mod record;
mod store;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use neroli::{Glossary, Memory, Options};
use neroli_hub::Language;

use self::compiled::Compiled;
use self::memories::Memories;
pub use self::memories::PairMemory;
pub use self::record::{Dictionary, DictionarySummary, PairGlossary, Record, Summary};
pub use self::store::Store;
use crate::admission::Admitted;
use crate::keys::Owner;
use crate::lock;
use crate::refusal::{Refusal, start_of};
use crate::shares::Lane;

/// What a refusal calls them.
pub const STORED_GLOSSARIES: &str = "the stored glossaries of a server without API keys";
pub const THREADS: usize = QUICK_THREADS + MANAGING_THREADS + COMPILING_THREADS;
const QUICK_THREADS: usize = 16;
const MANAGING_THREADS: usize = 8;
/// Few, since compiling takes many times the memory of the file.
const COMPILING_THREADS: usize = 4;
/// A glossary of this size is compiled in milliseconds, and need not wait for larger ones.
const QUICK_BYTES: usize = 64 << 10;
const MOST_NAMED: usize = 5;

pub struct Glossaries {
    standing: Mutex<Arc<Vec<PairGlossary>>>,
    memories: Mutex<Arc<Vec<PairMemory>>>,
    store: Arc<Store>,
    compiled: Arc<Compiled>,
    quick: Arc<Lane>,
    managing: Lane,
    compiling: Arc<Lane>,
}

/// In rising order of precedence.
pub struct Terms {
    standing: Arc<Vec<PairGlossary>>,
    /// Each glossary's name, and its dictionaries.
    named: Vec<(String, Vec<PairGlossary>)>,
    own: Option<Glossary>,
    memories: Memories,
}

impl Glossaries {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            standing: Mutex::default(),
            memories: Mutex::default(),
            store: Arc::new(Store::new(folder)),
            compiled: Arc::default(),
            quick: Arc::new(Lane::new(QUICK_THREADS)),
            managing: Lane::new(MANAGING_THREADS),
            compiling: Arc::new(Lane::new(COMPILING_THREADS)),
        }
    }

    pub fn set_standing(&self, glossaries: Vec<PairGlossary>, memories: Vec<PairMemory>) {
        *lock(&self.memories) = Arc::new(memories);
        *lock(&self.standing) = Arc::new(glossaries);
    }

    /// For clients that list, read or change their glossaries. No translation waits for this work.
    pub async fn manage<T: Send + 'static>(
        &self,
        owner: &Owner,
        work: impl FnOnce(&Store, &str) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let result = self.managing.run(owner, self.with_store(owner, work)).await;
        self.compiled.make_room();
        result
    }

    /// `named` are ids or names, of which the first counts most. `own` is the text of a glossary's file.
    pub async fn terms(
        &self,
        request: &Admitted,
        named: Vec<String>,
        own: Option<&str>,
    ) -> Result<Terms, Refusal> {
        if named.len() > MOST_NAMED {
            return Err(Refusal::too_large(named.len(), "glossaries", MOST_NAMED));
        }
        // This comes before any search, so that the answer does not tell which names exist.
        if !named.is_empty() && request.caller.is_everybody() {
            request.visitor.check_may_use(STORED_GLOSSARIES)?;
        }
        let owner = &request.caller.owner;
        let memories = self.memories(request).await?;
        let mut terms = Terms {
            standing: Arc::clone(&lock(&self.standing)),
            named: Vec::new(),
            own: None,
            memories,
        };
        for name in named.into_iter().rev() {
            let find = self.with_store(owner, move |store, owner| store.find(owner, &name));
            let summary = self.quick.run(owner, find).await?;
            terms.named.push((
                summary.name.clone(),
                self.compile_stored(owner, &summary).await?,
            ));
        }
        if let Some(file) = own {
            terms.own = Some(self.compile_own(owner, file.to_owned()).await?);
        }
        Ok(terms)
    }

    async fn memories(&self, request: &Admitted) -> Result<Memories, Refusal> {
        if let Some(file) = request
            .parameters
            .text("memory_entries")?
            .map(str::to_owned)
        {
            let lane = self.lane_for(file.len());
            let refuse = |error| Refusal::invalid(format!("memory_entries, {error}"));
            let parse = move || Memory::parse(file.as_bytes()).map_err(refuse);
            return lane
                .run(&request.caller.owner, parse)
                .await
                .map(Memories::Own);
        }
        if request.caller.is_everybody() && request.visitor.check_may_use("the memory").is_err() {
            return Ok(Memories::None);
        }
        Ok(Memories::Standing(Arc::clone(&lock(&self.memories))))
    }

    async fn compile_stored(
        &self,
        owner: &Owner,
        summary: &Arc<Summary>,
    ) -> Result<Vec<PairGlossary>, Refusal> {
        let id = summary.id.clone();
        let compile = self.with_store(owner, move |store, owner| store.get(owner, &id)?.compile());
        let lane = Arc::clone(self.lane_for(summary.bytes));
        let compiler = Arc::clone(owner);
        self.compiled
            .get(
                owner,
                summary,
                async move { lane.run(&compiler, compile).await },
            )
            .await
    }

    async fn compile_own(&self, owner: &Owner, file: String) -> Result<Glossary, Refusal> {
        let lane = self.lane_for(file.len());
        let refuse = |error| Refusal::invalid(format!("glossary_entries, {error}"));
        lane.run(owner, move || {
            Glossary::parse(file.as_bytes()).map_err(refuse)
        })
        .await
    }

    fn lane_for(&self, bytes: usize) -> &Arc<Lane> {
        if bytes <= QUICK_BYTES {
            &self.quick
        } else {
            &self.compiling
        }
    }

    /// Gives `work` the store and the owner, so that it can run on another thread.
    fn with_store<T, Work: FnOnce(&Store, &str) -> T>(
        &self,
        owner: &Owner,
        work: Work,
    ) -> impl FnOnce() -> T + use<T, Work> {
        let (store, owner) = (Arc::clone(&self.store), Arc::clone(owner));
        move || work(&store, &owner)
    }
}

impl Terms {
    /// A named glossary that has nothing for the pair is refused, since its terms would be missed in silence.
    pub fn apply(
        &self,
        options: &Options,
        source: &Language,
        target: &Language,
    ) -> Result<Options, Refusal> {
        let fits = |glossary: &&PairGlossary| {
            glossary.source.is_like(source) && glossary.target.is_like(target)
        };
        let mut layers: Vec<&Glossary> = self
            .standing
            .iter()
            .filter(fits)
            .map(|fitting| &fitting.terms)
            .collect();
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
        let mut options = options.clone();
        if let Some(glossary) = layers
            .into_iter()
            .cloned()
            .reduce(|base, layer| layer.over(&base))
        {
            options = options.glossary(glossary);
        }
        if let Some(memory) = self.memories.between(source, target) {
            options = options.memory(memory.clone());
        }
        Ok(options)
    }
}
