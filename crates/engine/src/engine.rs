//! Runs batches of sentences through one transformer or an ensemble.

use std::sync::Arc;

use neroli_kernels::{Kernel, Rows, Selection};

use crate::Shortlist;
use crate::network::{Activations, Decoded, MAX_TARGET_TOKENS};
use crate::search::{Decoding, Logits, Member, Rules, Search};

/// The longest sentence that [`Engine::start`] takes, its end token included.
pub const MAX_SOURCE_TOKENS: usize = 1024;

/// Without a shortlist, this many sentences share each pass over the whole output layer.
const SENTENCES_PER_FULL_PASS: usize = 8;

enum Candidates {
    Shortlist(Shortlist),
    /// The whole vocabulary, for each member.
    All(Arc<[Selection]>),
}

/// Everything about a model that works on token ids. Threads share it.
pub struct Engine {
    members: Vec<Member>,
    candidates: Candidates,
    rules: Rules,
}

/// One thread's working memory, for any engine.
#[derive(Default)]
pub struct Workspace {
    activations: Activations,
    /// For each member, the decoder's result.
    decoded: Vec<Decoded>,
    logits: Vec<Rows>,
}

impl Engine {
    /// There must be a member, and all must have the vocabulary sizes that `shortlist` and `rules` were made for.
    pub fn new(members: Vec<Member>, shortlist: Option<Shortlist>, rules: Rules) -> Self {
        let all = || select(&members, &(0..members[0].transformer.target_tokens() as u32).collect::<Vec<_>>());
        let candidates = shortlist.map_or_else(|| Candidates::All(all()), Candidates::Shortlist);
        Self { members, candidates, rules }
    }

    /// The kernel that the weights were packed for.
    pub fn kernel(&self) -> Kernel {
        self.members[0].transformer.kernel()
    }

    /// About how many bytes a [`Decoding`] holds for a source of this many tokens.
    pub fn footprint(&self, tokens: usize) -> usize {
        self.members.iter().map(|member| member.transformer.footprint(tokens)).sum()
    }

    /// The sorted target ids that a translation of `source` may use.
    pub fn candidates(&self, source: &[u32]) -> Vec<u32> {
        match &self.candidates {
            Candidates::All(selections) => selections[0].ids().to_vec(),
            Candidates::Shortlist(shortlist) => {
                let copied = if self.rules.shared_vocabulary { source } else { &[] };
                let also = copied.iter().copied().chain([self.rules.end]);
                shortlist.candidates(source, also, self.members[0].transformer.target_tokens())
            }
        }
    }

    /// Encodes sentences. Each has from 1 to [`MAX_SOURCE_TOKENS`] ids of the source vocabulary, the end token last.
    pub fn start(&self, sentences: &[(&[u32], Search)], workspace: &mut Workspace) -> Vec<Decoding> {
        let sources: Vec<&[u32]> = sentences.iter().map(|&(source, _)| source).collect();
        let encode = |member: &Member| member.transformer.encode(&sources, &mut workspace.activations).into_iter();
        let mut encoded: Vec<_> = self.members.iter().map(encode).collect();
        let begin = |&(source, search): &(&[u32], Search)| {
            let selections = match &self.candidates {
                Candidates::All(selections) => Arc::clone(selections),
                Candidates::Shortlist(_) => select(&self.members, &self.candidates(source)),
            };
            let limit = (self.rules.length_factor * source.len() as f32).ceil() as usize;
            let memories = encoded.iter_mut().filter_map(Iterator::next).collect();
            let states = self.members.iter().map(|member| member.transformer.initial_state()).collect();
            Decoding::new(search, limit.clamp(1, MAX_TARGET_TOKENS), memories, selections, states)
        };
        sentences.iter().map(begin).collect()
    }

    /// Extends each decoding by one token. They must be unfinished, and started by this engine.
    pub fn step(&self, decodings: &mut [&mut Decoding], workspace: &mut Workspace) {
        let Workspace { activations, decoded, logits } = workspace;
        decoded.resize_with(self.members.len(), Decoded::default);
        logits.resize_with(self.members.len(), Rows::default);
        for (index, member) in self.members.iter().enumerate() {
            let mut rows: Vec<_> = decodings.iter_mut().flat_map(|decoding| decoding.rows(index)).collect();
            member.transformer.decode(&mut rows, activations, &mut decoded[index]);
        }

        let together = if matches!(self.candidates, Candidates::All(_)) { SENTENCES_PER_FULL_PASS } else { 1 };
        let mut start = 0;
        for group in decodings.chunks_mut(together) {
            let end = start + group.iter().map(|decoding| decoding.live_count()).sum::<usize>();
            for (index, member) in self.members.iter().enumerate() {
                let layer = member.transformer.output_layer();
                layer.logits(&decoded[index], start..end, group[0].selection(index), &mut logits[index]);
            }
            let mut first_row = 0;
            for decoding in group {
                let count = decoding.live_count();
                decoding.advance(Logits { members: &self.members, rows: logits, first_row }, &self.rules);
                first_row += count;
            }
            start = end;
        }
    }
}

fn select(members: &[Member], ids: &[u32]) -> Arc<[Selection]> {
    members.iter().map(|member| member.transformer.output_layer().select(ids)).collect()
}
