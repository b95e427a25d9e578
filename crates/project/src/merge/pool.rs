//! The corrections that have no place: those whose passage has just changed or gone, and those set aside earlier.
//!
//! A new passage claims the ones that were made for its whole source, or for some of its sentences. The rest are set
//! aside.

use std::collections::{HashMap, HashSet, VecDeque};

use super::by_sentence::{Sentences, Span};
use super::record::{Passage, SetAside};
use super::spelling::Quoting;

/// How many corrections of the same sentence are tried for one place.
const MOST_TRIED: usize = 8;

pub(super) struct Pool {
    pub sentences: Sentences,
    entries: Vec<Entry>,
}

struct Entry {
    correction: SetAside,
    /// The index of the new passage that stands where it stood.
    home: usize,
    /// Whether it was in the output until now.
    is_new: bool,
    usage: Usage,
}

enum Usage {
    Unused,
    Whole,
    /// Its spans, of which the claimed ones are taken out.
    BySentence {
        left: Vec<Option<Span>>,
    },
}

/// A new passage that has no translation yet.
pub(super) struct Need<'a> {
    /// Its index.
    pub home: usize,
    pub key: Option<&'a str>,
    pub source: &'a str,
    pub is_markup: bool,
    /// The sign before it.
    pub after: Option<char>,
}

/// What the pool has for a new passage.
#[derive(Default)]
pub(super) enum Claim {
    #[default]
    Nothing,
    Whole(SetAside),
    Sentences(SentenceClaim),
}

/// Corrections that wait for the machine's translation of the other sentences.
pub(super) struct SentenceClaim {
    sentences: Vec<String>,
    after: Option<char>,
    /// For each sentence, whether one of the spans covers it.
    is_covered: Vec<bool>,
    /// Each is at its place among these sentences.
    spans: Vec<(Span, SpanId)>,
}

/// The indices of an entry, and of one of its spans.
type SpanId = (usize, usize);

/// A correction is first offered to the passage that stands where it stood, and only then to any other.
const ROUNDS: [fn(usize) -> Option<usize>; 2] = [Some, |_| None];

impl Pool {
    pub fn new(sentences: Sentences) -> Self {
        Self {
            sentences,
            entries: Vec::new(),
        }
    }

    /// Adds a correction that was in the output until now.
    pub fn add(&mut self, correction: SetAside, home: usize) {
        let only_rewrapped =
            correction.machine.is_some() && self.sentences.spans(&correction).is_empty();
        if correction.markup || !only_rewrapped {
            self.entries.push(Entry {
                correction,
                home,
                is_new: true,
                usage: Usage::Unused,
            });
        }
    }

    /// Adds what was set aside at each of the `old` passages, whose new places are the `homes`.
    pub fn add_set_aside(&mut self, old: &[Passage], homes: &[usize]) {
        for (passage, &home) in old.iter().zip(homes) {
            for correction in passage.set_aside.iter().cloned() {
                self.add_earlier(correction, home);
            }
        }
    }

    /// Adds a correction that an earlier update set aside.
    pub fn add_earlier(&mut self, correction: SetAside, home: usize) {
        self.entries.push(Entry {
            correction,
            home,
            is_new: false,
            usage: Usage::Unused,
        });
    }

    /// The output stays as it is, so nothing is taken out of it.
    pub fn keep_in_output(&mut self) {
        self.entries.retain(|entry| !entry.is_new);
    }

    /// One claim for each need.
    pub fn claim(&mut self, needs: &[Need]) -> Vec<Claim> {
        let mut claims: Vec<Claim> = needs.iter().map(|_| Claim::Nothing).collect();
        if !self.entries.is_empty() && !needs.is_empty() {
            self.claim_whole(needs, &mut claims);
            self.claim_sentences(needs, &mut claims);
        }
        claims
    }

    /// The `machine`'s text with the claimed sentences. If they do not fit into it, they return to the pool.
    pub fn apply(&mut self, mut claim: SentenceClaim, machine: &str) -> Option<String> {
        claim.spans.sort_by_key(|(span, _)| span.first);
        let (spans, ids): (Vec<Span>, Vec<SpanId>) = claim.spans.into_iter().unzip();
        let text = self
            .sentences
            .apply(&spans, claim.sentences.len(), machine, claim.after);
        if text.is_none() {
            for (span, (entry, index)) in spans.into_iter().zip(ids) {
                if let Usage::BySentence { left } = &mut self.entries[entry].usage {
                    left[index] = Some(span);
                }
            }
        }
        text
    }

    /// Puts what is left among the `passages`, and gives those corrections that were in the output until now, each
    /// without the sentences that nobody corrected.
    pub fn set_aside(self, passages: &mut [Passage]) -> Vec<SetAside> {
        let mut newly = Vec::new();
        let mut known = HashSet::new();
        for entry in self.entries {
            let home = entry.home.min(passages.len() - 1);
            for correction in leftovers(entry.correction, entry.usage) {
                if !known.insert((home, correction.clone())) {
                    continue;
                }
                if entry.is_new {
                    newly.push(self.sentences.corrected_part(&correction));
                }
                passages[home].set_aside.push(correction);
            }
        }
        newly
    }

    fn claim_whole(&mut self, needs: &[Need], claims: &mut [Claim]) {
        let wrapping = self.sentences.wrapping;
        for round in ROUNDS {
            let mut offers: HashMap<_, VecDeque<usize>> = HashMap::new();
            // The latest correction of a source is the one that its author wants.
            for (index, entry) in self
                .newest_first()
                .filter(|(_, entry)| matches!(entry.usage, Usage::Unused))
            {
                let SetAside {
                    key,
                    source,
                    markup,
                    ..
                } = &entry.correction;
                // One blank line is like another, so what was added to it cannot be given a new place.
                if source.contains(char::is_alphanumeric) {
                    let id = (
                        round(entry.home),
                        key.as_deref().map(family),
                        *markup,
                        wrapping.unwrapped(source),
                    );
                    offers.entry(id).or_default().push_back(index);
                }
            }
            for (need, claim) in needs
                .iter()
                .zip(&mut *claims)
                .filter(|(_, claim)| matches!(claim, Claim::Nothing))
            {
                let id = (
                    round(need.home),
                    need.key.map(family),
                    need.is_markup,
                    wrapping.unwrapped(need.source),
                );
                let Some(offered) = offers.get_mut(&id) else {
                    continue;
                };
                let fits = |&index: &usize| fits_whole(&self.entries[index].correction, need);
                let Some(index) = offered
                    .iter()
                    .take(MOST_TRIED)
                    .position(fits)
                    .and_then(|at| offered.remove(at))
                else {
                    continue;
                };
                let entry = &mut self.entries[index];
                entry.usage = Usage::Whole;
                let mut correction = entry.correction.clone();
                if correction.source != need.source && need.after.is_none() {
                    // Its lines' prefixes may be those of another list or quotation.
                    correction.correction = wrapping.unwrapped(&correction.correction);
                }
                *claim = Claim::Whole(correction);
            }
        }
    }

    fn claim_sentences(&mut self, needs: &[Need], claims: &mut [Claim]) {
        for entry in &mut self.entries {
            if matches!(entry.usage, Usage::Unused)
                && !entry.correction.markup
                && !entry.correction.source.is_empty()
            {
                let left = self
                    .sentences
                    .spans(&entry.correction)
                    .into_iter()
                    .map(Some)
                    .collect();
                entry.usage = Usage::BySentence { left };
            }
        }
        let mut open = Vec::new();
        for (index, need) in needs.iter().enumerate() {
            if !need.is_markup && matches!(claims[index], Claim::Nothing) {
                let sentences = self.sentences.of_source(need.source, need.after);
                let is_covered = vec![false; sentences.len()];
                open.push((
                    index,
                    SentenceClaim {
                        sentences,
                        after: need.after,
                        is_covered,
                        spans: Vec::new(),
                    },
                ));
            }
        }
        for round in ROUNDS {
            let mut offers = self.offer_spans(round);
            for (index, claim) in &mut open {
                let need = &needs[*index];
                for first in 0..claim.sentences.len() {
                    let id = (
                        round(need.home),
                        need.key.map(family),
                        claim.sentences[first].clone(),
                    );
                    if let Some(offered) = offers.get_mut(&id) {
                        self.take_span(offered, claim, first);
                    }
                }
            }
        }
        for (index, claim) in open
            .into_iter()
            .filter(|(_, claim)| !claim.spans.is_empty())
        {
            claims[index] = Claim::Sentences(claim);
        }
    }

    /// The spans that are left, by their home, their key and their first sentence.
    fn offer_spans(&self, round: fn(usize) -> Option<usize>) -> HashMap<SpanKey, VecDeque<SpanId>> {
        let mut offers: HashMap<_, VecDeque<_>> = HashMap::new();
        for (index, entry) in self.newest_first() {
            let Usage::BySentence { left } = &entry.usage else {
                continue;
            };
            for (own, span) in left.iter().enumerate() {
                let Some(span) = span else { continue };
                let id = (
                    round(entry.home),
                    entry.correction.key.as_deref().map(family),
                    span.source[0].clone(),
                );
                offers.entry(id).or_default().push_back((index, own));
            }
        }
        offers
    }

    /// Gives the claim one of the `offered` spans, if its sentences from the `first` on are that span's.
    fn take_span(
        &mut self,
        offered: &mut VecDeque<SpanId>,
        claim: &mut SentenceClaim,
        first: usize,
    ) {
        for at in 0..offered.len().min(MOST_TRIED) {
            let (entry, index) = offered[at];
            let Usage::BySentence { left } = &mut self.entries[entry].usage else {
                continue;
            };
            let fits = |span: &mut Span| {
                claim.sentences[first..].starts_with(&span.source)
                    && !claim.is_covered[first..first + span.source.len()].contains(&true)
            };
            if let Some(span) = left[index].take_if(fits) {
                claim.is_covered[first..first + span.source.len()].fill(true);
                claim.spans.push((Span { first, ..span }, (entry, index)));
                offered.remove(at);
                return;
            }
        }
    }

    fn newest_first(&self) -> impl Iterator<Item = (usize, &Entry)> {
        let new = self
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.is_new);
        new.chain(
            self.entries
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, entry)| !entry.is_new),
        )
    }
}

type SpanKey = (Option<usize>, Option<String>, String);

/// The items of a list have numbers for keys, which all shift when one is added. So they share their corrections.
fn family(key: &str) -> String {
    let names = key.split('.').filter(|name| name.parse::<usize>().is_err());
    names.collect::<Vec<_>>().join(".")
}

/// Whether a correction for the same source is also spelt rightly for this place.
fn fits_whole(correction: &SetAside, need: &Need) -> bool {
    // A key says how its value is spelt.
    if correction.key.is_some() || correction.markup || correction.after == need.after {
        return true;
    }
    let (there, inside) = Quoting::of(&correction.correction, need.after);
    let here = Quoting {
        after: correction.after,
        delimiter: None,
    };
    // Records of version 1 do not have the sign, but a value's quotation marks show what it is.
    let is_quoted_value = there.delimiter.is_some() && correction.after.is_none();
    is_quoted_value
        || (there.delimiter.is_none() && here.carries_over(&correction.correction[inside], there))
}

/// What is left of a correction. If some of its sentences have found a place, each of the others stands alone.
fn leftovers(correction: SetAside, usage: Usage) -> Vec<SetAside> {
    match usage {
        Usage::Whole => Vec::new(),
        Usage::BySentence { left } if left.iter().any(Option::is_none) => {
            let (_, inside) = Quoting::of(&correction.correction, correction.after);
            let opening = &correction.correction[..inside.start];
            let closing = &correction.correction[inside.end..];
            let alone = |span: Span| SetAside {
                source: span.source.join(" "),
                correction: format!("{opening}{}{closing}", span.text),
                machine: None,
                approved: false,
                ..correction.clone()
            };
            left.into_iter().flatten().map(alone).collect()
        }
        Usage::Unused | Usage::BySentence { .. } => vec![correction],
    }
}
