//! Runs batches of sentences through one transformer or an ensemble.

use neroli_kernels::{Kernel, Ranking, Rows};

use crate::Shortlist;
use crate::network::{Activations, Decoded, MAX_TARGET_TOKENS};
use crate::phrases::Phrase;
use crate::scoring::{Member, Scorer};
use crate::search::{Decoding, Rules, Search};
use crate::steering::Guide;

/// The longest sentence that [`Engine::start`] takes, its end token included.
pub const MAX_SOURCE_TOKENS: usize = 1024;

/// Everything about a model that works on token ids. Threads share it.
pub struct Engine {
    members: Vec<Member>,
    shortlist: Option<Shortlist>,
    rules: Rules,
}

/// What to translate, and how.
pub struct Sentence<'a> {
    /// From 1 to [`MAX_SOURCE_TOKENS`] ids of the source vocabulary, the end token last.
    pub tokens: &'a [u32],
    /// The search's settings.
    pub search: Search,
    /// What the translation must contain. They need a beam and alignments.
    pub phrases: &'a [Phrase],
    /// Its tokens must be of the target vocabulary, and no more than [`MAX_TARGET_TOKENS`].
    pub guide: &'a Guide,
}

/// One thread's working memory, for any engine.
#[derive(Default)]
pub struct Workspace {
    activations: Activations,
    /// For each member, the decoder's result.
    decoded: Vec<Decoded>,
    scorer: Scorer,
    /// One for each hypothesis.
    rankings: Vec<Ranking>,
}

impl Engine {
    /// To translate there must be a member, and all must have the vocabulary sizes that `shortlist` and `rules` were made for.
    pub fn new(members: Vec<Member>, shortlist: Option<Shortlist>, rules: Rules) -> Self {
        Self {
            members,
            shortlist,
            rules,
        }
    }

    /// The kernel that the weights were packed for.
    pub fn kernel(&self) -> Kernel {
        let first = self.members.first();
        first.map_or_else(Kernel::best, |member| member.transformer.kernel())
    }

    /// About how many bytes a [`Decoding`] holds for a source of this many tokens.
    pub fn footprint(&self, tokens: usize, search: Search) -> usize {
        self.members
            .iter()
            .map(|member| member.transformer.footprint(tokens, search.beam))
            .sum()
    }

    /// Whether such a search chooses among all target tokens.
    pub fn uses_whole_vocabulary(&self, search: Search) -> bool {
        !search.shortlist || self.shortlist.is_none()
    }

    /// How many weights each [`step`](Self::step) reads, however few sentences share it.
    pub fn weights_per_step(&self, search: Search) -> usize {
        let scores_all = self.uses_whole_vocabulary(search);
        self.members
            .iter()
            .map(|member| member.transformer.weights_per_step(scores_all))
            .sum()
    }

    /// Whether a search can be held to the likely target tokens.
    pub fn has_shortlist(&self) -> bool {
        self.shortlist.is_some()
    }

    /// For how many source tokens the shortlist offers the `target` token, if there is a shortlist.
    pub fn count_listings(&self, target: u32) -> Option<usize> {
        Some(self.shortlist.as_ref()?.count_listings(target))
    }

    /// The sorted target ids that a translation of `source` may use, if there is a shortlist.
    pub fn candidates(&self, source: &[u32]) -> Option<Vec<u32>> {
        let copied = if self.rules.shared_vocabulary {
            source
        } else {
            &[]
        };
        let also = copied.iter().copied().chain([self.rules.end]);
        Some(self.shortlist.as_ref()?.candidates(
            source,
            also,
            self.members[0].transformer.target_tokens(),
        ))
    }

    /// Encodes sentences.
    pub fn start(&self, sentences: &[Sentence], workspace: &mut Workspace) -> Vec<Decoding> {
        let sources: Vec<&[u32]> = sentences.iter().map(|sentence| sentence.tokens).collect();
        let encode = |member: &Member| {
            member
                .transformer
                .encode(&sources, &mut workspace.activations)
                .into_iter()
        };
        let mut encoded: Vec<_> = self.members.iter().map(encode).collect();
        let begin = |sentence: &Sentence| {
            let mut selections = Vec::new();
            if let Some(ids) = self.allowed_tokens(sentence) {
                let layers = self
                    .members
                    .iter()
                    .map(|member| member.transformer.output_layer());
                selections.extend(layers.map(|layer| layer.select(&ids)));
            }
            Decoding::new(
                sentence.search,
                self.most_steps(sentence).clamp(1, MAX_TARGET_TOKENS),
                encoded.iter_mut().filter_map(Iterator::next).collect(),
                selections,
                sentence.phrases,
                sentence.guide.clone(),
            )
        };
        sentences.iter().map(begin).collect()
    }

    /// Sorted. It is `None` for the whole vocabulary.
    fn allowed_tokens(&self, sentence: &Sentence) -> Option<Vec<u32>> {
        // No logit is needed, so one is the least that can be asked for.
        if sentence.guide.forced().is_some() {
            return Some(vec![self.rules.end]);
        }
        if !sentence.search.shortlist {
            return None;
        }
        let mut ids = self.candidates(sentence.tokens)?;
        let of_phrases = sentence
            .phrases
            .iter()
            .flat_map(|phrase| &phrase.spellings)
            .flatten();
        let of_examples = sentence
            .guide
            .examples()
            .iter()
            .flat_map(|own| own.states.tokens());
        for &token in of_phrases.chain(of_examples) {
            if let Err(place) = ids.binary_search(&token) {
                ids.insert(place, token);
            }
        }
        Some(ids)
    }

    fn most_steps(&self, sentence: &Sentence) -> usize {
        if let Some(forced) = sentence.guide.forced() {
            return forced.len();
        }
        let own = (self.rules.length_factor * sentence.tokens.len() as f32).ceil() as usize;
        let spellings = sentence
            .phrases
            .iter()
            .flat_map(|phrase| phrase.spellings.first());
        own + spellings.map(Vec::len).sum::<usize>()
    }

    /// Takes each decoding one step on, and may reorder them. They must be unfinished, and started by this engine.
    pub fn step(&self, decodings: &mut [&mut Decoding], workspace: &mut Workspace) {
        let Workspace {
            activations,
            decoded,
            scorer,
            rankings,
        } = workspace;
        // Rows that the output layer treats alike must be together.
        decodings
            .sort_by_key(|decoding| (decoding.selection(0).is_none(), !decoding.needs_scores()));
        decoded.resize_with(self.members.len(), Decoded::default);
        for (index, member) in self.members.iter().enumerate() {
            let mut rows: Vec<_> = decodings
                .iter_mut()
                .flat_map(|decoding| decoding.rows(index))
                .collect();
            member
                .transformer
                .decode(&mut rows, activations, &mut decoded[index]);
            // The first member's states stand for an ensemble's, as its attention does.
            if index == 0 {
                self.consult_guides(decodings, activations.states());
            }
        }

        // An ensemble ranks sums of log-probabilities, and a lone transformer its logits.
        let weight = if let [only] = self.members.as_slice() {
            Some(only.weight)
        } else {
            None
        };
        let mut rows = 0;
        for decoding in &*decodings {
            rankings.resize_with(
                rankings.len().max(rows + decoding.live_count()),
                Ranking::default,
            );
            decoding.reset_rankings(&mut rankings[rows..], weight.is_some(), &self.rules);
            rows += decoding.live_count();
        }
        let shortlisted =
            &decodings[..decodings.partition_point(|decoding| decoding.selection(0).is_some())];
        let others = shortlisted
            .iter()
            .map(|decoding| decoding.live_count())
            .sum()..rows;
        scorer.rank_shortlisted(&self.members, decoded, shortlisted, rankings);
        if !others.is_empty() {
            scorer.rank_all(
                &self.members,
                decoded,
                others.clone(),
                &mut rankings[others],
            );
        }

        let mut rankings = rankings.as_slice();
        for decoding in decodings {
            let own = rankings
                .split_off(..decoding.live_count())
                .unwrap_or_default();
            if decoding.is_guided() {
                let layer = self.members[0].transformer.output_layer();
                decoding.veto(own, |token, row| layer.look_up(token, row));
            }
            decoding.advance(own, weight, &self.rules);
        }
    }

    fn consult_guides(&self, decodings: &mut [&mut Decoding], states: &Rows) {
        let mut first_row = 0;
        for decoding in decodings {
            if decoding.is_guided() {
                decoding.consult_guide(states, first_row, &self.rules);
            }
            first_row += decoding.live_count();
        }
    }
}
