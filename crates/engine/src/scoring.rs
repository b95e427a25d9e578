//! From a decoder step's result to each hypothesis's best next tokens.

use std::ops::Range;

use neroli_kernels::{Kernel, Projection, Ranking, Rows, ScreenScratch};

use crate::network::{Decoded, Transformer};
use crate::search::Decoding;

/// One transformer of an ensemble.
pub struct Member {
    /// Its weights.
    pub transformer: Transformer,
    /// What its log-probabilities are multiplied by.
    pub weight: f32,
}

/// Working memory.
#[derive(Default)]
pub(crate) struct Scorer {
    /// For each member, the logits of each sentence that has a shortlist, or of all the others.
    logits: Vec<Vec<Rows>>,
    scratch: ScreenScratch,
}

impl Scorer {
    /// Ranks each sentence's own candidates. The sentences' hypotheses are the first rows of `decoded`.
    pub fn rank_shortlisted(
        &mut self,
        members: &[Member],
        decoded: &[Decoded],
        decodings: &[&mut Decoding],
        rankings: &mut [Ranking],
    ) {
        self.reserve(members.len(), decodings.len());
        for (index, (member, logits)) in members.iter().zip(&mut self.logits).enumerate() {
            let (mut projections, mut first) = (Vec::with_capacity(decodings.len()), 0);
            for (decoding, output) in decodings.iter().zip(logits) {
                let rows = first..first + decoding.live_count();
                first = rows.end;
                projections.extend(decoding.selection(index).map(|selection| Projection {
                    rows,
                    selection,
                    output,
                }));
            }
            member
                .transformer
                .output_layer()
                .project(&decoded[index], &mut projections);
        }
        let mut rankings = rankings;
        for (sentence, decoding) in decodings.iter().enumerate() {
            let own = rankings
                .split_off_mut(..decoding.live_count())
                .unwrap_or_default();
            self.rank(members, sentence, own);
        }
    }

    /// Ranks the whole vocabulary for the given rows of `decoded`.
    pub fn rank_all(
        &mut self,
        members: &[Member],
        decoded: &[Decoded],
        rows: Range<usize>,
        rankings: &mut [Ranking],
    ) {
        self.reserve(members.len(), 1);
        if let [only] = members {
            let layer = only.transformer.output_layer();
            return layer.rank_all(
                &decoded[0],
                rows,
                &mut self.scratch,
                &mut self.logits[0][0],
                rankings,
            );
        }
        // An ensemble needs each member's normaliser before it can rank anything.
        for ((member, decoded), logits) in members.iter().zip(decoded).zip(&mut self.logits) {
            member.transformer.output_layer().project_all(
                decoded,
                rows.clone(),
                &mut self.scratch.sweep,
                &mut logits[0],
            );
        }
        self.rank(members, 0, rankings);
    }

    fn reserve(&mut self, members: usize, sentences: usize) {
        self.logits
            .resize_with(members.max(self.logits.len()), Vec::new);
        for logits in &mut self.logits {
            logits.resize_with(sentences.max(logits.len()), Rows::default);
        }
    }

    fn rank(&mut self, members: &[Member], sentence: usize, rankings: &mut [Ranking]) {
        let kernel = members[0].transformer.kernel();
        for (row, ranking) in rankings.iter_mut().enumerate() {
            if members.len() > 1 {
                self.combine(kernel, members, sentence, row);
            }
            kernel.rank(self.logits[0][sentence].lines_mut(row), 0, ranking);
        }
    }

    /// Puts the weighted sum of the members' log-probabilities in the place of the first one's logits.
    fn combine(&mut self, kernel: Kernel, members: &[Member], sentence: usize, row: usize) {
        let mut combined = vec![0.0; self.logits[0][sentence].width()];
        for (member, logits) in members.iter().zip(&self.logits) {
            let normalizer = kernel.log_sum_exp(logits[sentence].lines(row));
            for (sum, logit) in combined.iter_mut().zip(logits[sentence].row(row)) {
                *sum += member.weight * (logit - normalizer);
            }
        }
        self.logits[0][sentence]
            .row_mut(row)
            .copy_from_slice(&combined);
    }
}
