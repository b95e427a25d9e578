//! Decides in which further forms a sentence is translated, and which translation wins.
//!
//! Each form costs a translation, so the next is tried only while there is doubt.

use neroli_text::words;

use super::accents::folded;
use super::attempt::Attempt;
use super::evidence::Evidence;
use super::mask::{Ending, Form, Masked, is_label, is_short};
use super::names::{PossibleName, possible_names};
use crate::model::Lexicon;
use crate::translation::Translation;

/// The model is unsure of a label if a token's log-probability is below this.
const UNSURE: f32 = -0.6;
/// The same for a label of two words, the commonest kind, where a second form seldom wins at lesser doubt.
const UNSURE_OF_PAIR: f32 = -0.7;
/// Once two forms have disagreed, less doubt is reason for a third.
const STILL_UNSURE: f32 = -0.5;
/// It is unsure of anything below this. A longer text has more tokens, and so more chances to have such a one.
const VERY_UNSURE: f32 = -1.0;
/// Above this, the whole vocabulary changed no label or heading of several thousand.
const AT_A_LOSS: f32 = -1.3;
/// With a higher mean log-probability, the model copies two ordinary words because they are a name.
const SURE_OF_NAME: f32 = -0.2;
/// Two ordinary words are no name if the model has no token below this for them in lower case.
const SURE_OF_WORDS: f32 = -0.4;
/// The whole vocabulary takes twice the time, and seldom helps a text of more words.
const MOST_WORDS_FOR_WHOLE_VOCABULARY: usize = 6;

/// The translations of one sentence.
pub(crate) struct Contest<'a> {
    vocabulary: &'a Lexicon,
    /// Whether that is yet to be considered. It can give something else only where a shortlist is in use.
    may_use_whole_vocabulary: bool,
    /// There is at least one.
    attempts: Vec<Attempt<'a>>,
    /// One for each attempt, if the sentence is a label.
    evidence: Vec<Evidence>,
    /// Pairs of its words that the first form has lowered, though they may be a name.
    possible_names: Vec<PossibleName>,
    step: Step,
    /// Whether the last form is tried only to see whether the model copies a name from it.
    is_looking_for_name: bool,
}

/// What is to be considered next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    LowerCase,
    OtherEnding,
    Names,
    Capitalised,
    /// A sound is tried in every form, since a model is often sure of a wrong one.
    SoundWithColon,
    SoundAsSentence,
    SoundAsTyped,
    Done,
}

impl<'a> Contest<'a> {
    pub fn new(first: Attempt<'a>, vocabulary: &'a Lexicon, has_shortlist: bool) -> Self {
        let masked = first.masked();
        let step = if !masked.has_words {
            Step::Done
        } else if matches!(masked.form, Form::Sound(_)) {
            Step::SoundWithColon
        } else if is_label(first.sentence()) {
            Step::LowerCase
        } else {
            Step::Capitalised
        };
        let mut contest = Self {
            vocabulary,
            attempts: Vec::new(),
            evidence: Vec::new(),
            possible_names: Vec::new(),
            step,
            is_looking_for_name: false,
            may_use_whole_vocabulary: has_shortlist
                && matches!(step, Step::LowerCase | Step::Capitalised),
        };
        if matches!(step, Step::LowerCase | Step::SoundWithColon) {
            contest.evidence.push(first.evidence(vocabulary));
            contest.possible_names = possible_names(first.sentence(), vocabulary);
            if !masked.lowered.is_empty() && first.best().confidence.least > SURE_OF_WORDS {
                contest.possible_names.retain(|name| name.is_likely);
            }
        }
        contest.attempts.push(first);
        contest
    }

    /// The next form to translate, if there is still doubt. Its translation must then be [added](Self::add).
    pub fn next_form(&mut self) -> Option<Masked> {
        loop {
            let (form, next) = match self.step {
                Step::LowerCase if !self.doubts_first_form() => (None, Step::Names),
                Step::LowerCase => (self.in_form(Form::LowerCase), Step::OtherEnding),
                Step::OtherEnding if self.is_settled() => (None, Step::Names),
                Step::OtherEnding => (self.with_other_ending(), Step::Names),
                Step::Names if self.has_lost_name() => (self.in_form(Form::Typed), Step::Done),
                Step::Names => (None, Step::Done),
                Step::Capitalised => (self.with_capitalised_words(), Step::Done),
                Step::SoundWithColon => (
                    self.in_form(Form::Sound(Ending::Colon)),
                    Step::SoundAsSentence,
                ),
                Step::SoundAsSentence => (
                    self.in_form(Form::Sound(Ending::FullStop)),
                    Step::SoundAsTyped,
                ),
                Step::SoundAsTyped => (self.in_form(Form::Typed), Step::Done),
                Step::Done => return None,
            };
            self.is_looking_for_name = self.step == Step::Names;
            self.step = next;
            if let Some(form) = form.filter(|form| !self.has_tried(form)) {
                return Some(form);
            }
        }
    }

    pub fn add(&mut self, masked: Masked, ranked: Vec<Translation>) {
        let attempt = self.attempts[0].rival(masked, ranked);
        if self.is_looking_for_name && self.names_shown_by(&attempt).next().is_none() {
            return;
        }
        if !self.evidence.is_empty() {
            self.evidence.push(attempt.evidence(self.vocabulary));
        }
        self.attempts.push(attempt);
    }

    pub fn into_winner(mut self) -> Attempt<'a> {
        self.attempts.swap_remove(self.leader())
    }

    /// The index of the best attempt: the one with the fewest faults, then with the most merit, then the earliest.
    fn leader(&self) -> usize {
        if self.attempts.len() == 1 {
            return 0;
        }
        let merit = |index: usize| match self.evidence.get(index) {
            Some(evidence) => evidence.merit(self.evidence.iter()),
            None => self.attempts[index].best().confidence.total,
        };
        let standings: Vec<(usize, f32)> = (0..self.attempts.len())
            .map(|index| {
                (
                    self.attempts[index].count_faults()
                        + self.count_translated_names(&self.attempts[index]),
                    merit(index),
                )
            })
            .collect();
        let mut leader = 0;
        for (index, &(faults, merit)) in standings.iter().enumerate() {
            let (fewest, most) = standings[leader];
            if faults < fewest || (faults == fewest && merit > most) {
                leader = index;
            }
        }
        leader
    }

    /// Whether the best attempt has translated words that its form has lowered, though they may be a name.
    fn has_lost_name(&self) -> bool {
        if self.possible_names.is_empty() {
            return false;
        }
        let leader = &self.attempts[self.leader()];
        let has_all = self
            .possible_names
            .iter()
            .all(|name| has_name(leader, name));
        !leader.masked().lowered.is_empty() && !has_all
    }

    /// What the model copies from a form that has the capitals as they were `typed` is a name.
    fn names_shown_by<'b>(
        &'b self,
        typed: &'b Attempt<'_>,
    ) -> impl Iterator<Item = &'b PossibleName> {
        let is_sure = typed.best().confidence.mean() > SURE_OF_NAME;
        self.possible_names
            .iter()
            .filter(move |name| (name.is_likely || is_sure) && has_name(typed, name))
    }

    fn count_translated_names(&self, attempt: &Attempt<'_>) -> usize {
        let Some(typed) = self
            .attempts
            .iter()
            .find(|own| own.masked().lowered.is_empty())
        else {
            return 0;
        };
        self.names_shown_by(typed)
            .filter(|name| !has_name(attempt, name))
            .count()
    }

    fn doubts_first_form(&self) -> bool {
        let is_pair = words(self.attempts[0].sentence()).count() == 2;
        self.doubts_label(0, if is_pair { UNSURE_OF_PAIR } else { UNSURE })
    }

    /// Whether an attempt has a flaw, or a token with a log-probability below `least`.
    fn doubts_label(&self, index: usize, least: f32) -> bool {
        let attempt = &self.attempts[index];
        let least = if is_short(attempt.sentence()) {
            least
        } else {
            VERY_UNSURE
        };
        attempt.best().confidence.least < least
            || self.evidence[index].is_suspect()
            || attempt.count_faults() > 0
    }

    /// Whether the best form so far leaves no doubt, or two forms have given the same sound words.
    fn is_settled(&self) -> bool {
        let is_confirmed = match &self.evidence[..] {
            [first, second] => {
                first.says_the_same(second)
                    && !first.is_suspect()
                    && self.attempts[0].count_faults() == 0
            }
            _ => false,
        };
        is_confirmed || !self.doubts_label(self.leader(), STILL_UNSURE)
    }

    /// With a colon if the first form had none, and the other way round.
    fn with_other_ending(&self) -> Option<Masked> {
        match self.attempts[0].masked().form {
            Form::WithColon => self.in_form(Form::Typed),
            _ => self.in_form(Form::WithColon),
        }
    }

    fn in_form(&self, form: Form) -> Option<Masked> {
        let first = &self.attempts[0];
        Some(
            first
                .masked()
                .in_form(first.sentence(), form, self.vocabulary),
        )
    }

    fn with_capitalised_words(&self) -> Option<Masked> {
        let masked = self.attempts[0].masked();
        if masked.shouted.is_empty() || masked.shouting.is_total {
            return None;
        }
        self.in_form(Form::Capitalised)
    }

    /// A shortlist may lack the right word, and the model then spells something from the pieces that it has.
    ///
    /// This is the last form, once [`next_form`](Self::next_form) has no more.
    pub fn with_whole_vocabulary(&mut self) -> Option<Masked> {
        if !std::mem::take(&mut self.may_use_whole_vocabulary)
            || !has_few_words(self.attempts[0].sentence())
        {
            return None;
        }
        let leader = &self.attempts[self.leader()];
        if leader.best().confidence.least >= AT_A_LOSS {
            return None;
        }
        let mut masked = leader.masked().clone();
        masked.needs_whole_vocabulary = true;
        Some(masked)
    }

    fn has_tried(&self, form: &Masked) -> bool {
        self.attempts
            .iter()
            .any(|own| own.masked().text == form.text)
    }
}

/// Whether a `sentence` with this first mask may be tried in other forms, among which the model's scores then choose.
pub(crate) fn may_be_contested(sentence: &str, masked: &Masked) -> bool {
    matches!(masked.form, Form::Sound(_))
        || !masked.shouted.is_empty()
        || is_label(sentence)
        || has_few_words(sentence)
}

fn has_few_words(sentence: &str) -> bool {
    words(sentence)
        .nth(MOST_WORDS_FOR_WHOLE_VOCABULARY)
        .is_none()
}

fn has_name(attempt: &Attempt<'_>, name: &PossibleName) -> bool {
    folded(&attempt.best().text).contains(&name.text)
}
