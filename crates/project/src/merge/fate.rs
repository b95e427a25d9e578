//! What becomes of one passage of the new source.

use super::outcome::Redo;
use super::pool::{Claim, Pool, SentenceClaim};
use super::record::{Passage, SetAside};

#[derive(Default)]
pub(super) enum Fate {
    /// It takes the machine's text.
    #[default]
    Translate,
    /// It has its text already.
    Keep,
    /// It takes the machine's text, with a person's for some of its sentences.
    Patch(SentenceClaim),
    /// It has a corrected text, in which the machine's sentences are to be replaced by new ones.
    Renew { after: Option<char> },
}

impl Fate {
    /// Gives the `new` passage what still holds of the `old` one, which had the same source.
    pub fn of_unchanged(new: &mut Passage, old: &Passage, redo: Redo, after: Option<char>) -> Self {
        let has_machine_text = old.machine.is_some() && !old.approved && !old.markup;
        let fate = match redo {
            Redo::Everything => return Self::Translate,
            Redo::Uncorrected if !old.corrected => return Self::Translate,
            Redo::Uncorrected if has_machine_text => Self::Renew { after },
            Redo::Uncorrected | Redo::Changed => Self::Keep,
        };
        new.keep(old);
        fate
    }

    /// Gives the `new` passage what it has claimed.
    pub fn of_claim(new: &mut Passage, claim: Claim) -> Self {
        match claim {
            Claim::Nothing => Self::Translate,
            Claim::Sentences(claim) => Self::Patch(claim),
            Claim::Whole(correction) => {
                new.restore(&correction);
                Self::Keep
            }
        }
    }

    pub fn needs_machine(&self) -> bool {
        !matches!(self, Self::Keep)
    }

    /// Gives the passage its final text, now that the `machine`'s is known.
    pub fn complete(self, passage: &mut Passage, machine: String, pool: &mut Pool) {
        let corrected = match self {
            Self::Keep => return,
            Self::Translate => None,
            Self::Patch(claim) => pool.apply(claim, &machine),
            Self::Renew { after } => {
                let spans = pool.sentences.spans(&SetAside {
                    after,
                    ..passage.to_set_aside()
                });
                let count = pool.sentences.of_source(&passage.source, after).len();
                match pool.sentences.apply(&spans, count, &machine, after) {
                    _ if spans.is_empty() => None,
                    Some(text) => Some(text),
                    None => return,
                }
            }
        };
        match corrected {
            Some(text) => {
                passage.set_text(text);
                passage.corrected = true;
                passage.machine = Some(machine);
            }
            None => {
                passage.set_text(machine);
                passage.corrected = false;
                passage.machine = None;
            }
        }
    }
}
