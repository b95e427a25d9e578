//! A sentence's best translation so far, what is wrong with it, and whether another is better.

use std::ops::Range;

use neroli_text::reading_length;

use super::atoms::Rule;
use super::evidence::Evidence;
use super::judge::{Verdict, judge};
use super::mask::Masked;
use super::restore::{Restored, restore};
use super::rewrite::edit;
use super::stand_in::Style;
use super::{spelt, terms, wording};
use crate::RepairKind;
use crate::model::Lexicon;
use crate::translation::Translation;

pub(crate) struct Attempt<'a> {
    sentence: &'a str,
    masked: Masked,
    /// Best first.
    ranked: Vec<Translation>,
    /// On the best.
    verdict: Verdict,
    repairs: Vec<(RepairKind, Range<usize>)>,
}

impl<'a> Attempt<'a> {
    pub fn new(sentence: &'a str, masked: Masked, ranked: Vec<Translation>) -> Self {
        Self {
            sentence,
            verdict: judge(&masked, &ranked[0]),
            masked,
            ranked,
            repairs: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.sentence.len()
    }

    pub fn masked(&self) -> &Masked {
        &self.masked
    }

    pub(super) fn sentence(&self) -> &'a str {
        self.sentence
    }

    pub(super) fn best(&self) -> &Translation {
        &self.ranked[0]
    }

    pub(super) fn evidence(&self, vocabulary: &Lexicon) -> Evidence {
        Evidence::new(self.sentence, &self.masked, self.best(), vocabulary)
    }

    /// What the judge finds, and one more if the translation is empty, or invents more than cutting can mend.
    pub(super) fn count_faults(&self) -> usize {
        let is_sound = wording::is_mendable(self.masked.words(), self.best());
        self.verdict.faults() + usize::from(!is_sound)
    }

    /// The translation of another form of this attempt's mask.
    pub(super) fn rival(&self, masked: Masked, ranked: Vec<Translation>) -> Self {
        Self {
            repairs: self.repairs.clone(),
            ..Self::new(self.sentence, masked, ranked)
        }
    }

    /// The sentence as two parts, if some of it seems to be missing from its translation.
    pub fn halving(&self) -> Option<Masked> {
        let is_worth_trying =
            self.masked.has_words && wording::lacks_part(self.masked.words(), self.best());
        is_worth_trying.then(|| {
            let mut masked = self.masked.clone();
            masked.needs_halving = true;
            masked
        })
    }

    /// Takes the translation of the two parts, if that says more and has no more faults.
    pub fn keep_if_fuller(&mut self, masked: Masked, ranked: Vec<Translation>) {
        let verdict = judge(&masked, &ranked[0]);
        let is_fuller = !wording::lacks_part(masked.words(), &ranked[0])
            && ranked[0].text.len() > self.best().text.len();
        if is_fuller
            && verdict.faults() <= self.verdict.faults()
            && wording::is_sound(masked.words(), &ranked[0])
        {
            self.repairs
                .push((RepairKind::Retranslated, 0..self.sentence.len()));
            self.masked = masked;
            self.ranked = ranked;
            self.verdict = verdict;
        }
    }

    /// The sentence with "sixty (60)" for "60 (sixty)", if it has such a number.
    pub fn with_spelt_numbers_first(&self) -> Option<Masked> {
        spelt::with_words_first(&self.masked)
    }

    /// Takes the words for those numbers from that sentence's translation, where they are better.
    pub fn take_spelt_numbers(&mut self, swapped: &Translation) {
        let edits = spelt::better_words(&self.masked, self.best(), swapped);
        if !edits.is_empty() {
            edit(&mut self.ranked[0], &edits);
            self.verdict = judge(&self.masked, self.best());
        }
    }

    /// Frees the model from the terms that only look like plurals: "it records", where "record" is a term.
    pub fn release_verbs(&mut self) {
        for index in self.verdict.lost.clone() {
            let atom = &mut self.masked.atoms[index];
            if !atom.hidden
                && matches!(&atom.rule, Rule::Term(wanted) if wanted.may_be_verb)
                && terms::is_read_as_verb(&self.ranked[0], &self.masked.shown[index])
            {
                atom.rule = Rule::Optional;
                self.verdict = judge(&self.masked, &self.ranked[0]);
            }
        }
    }

    /// Whether the model chose other words for a glossary's term.
    pub fn lacks_term(&self) -> bool {
        self.lost_terms(&self.verdict) > 0
    }

    fn lost_terms(&self, verdict: &Verdict) -> usize {
        let lost = verdict.lost.iter().map(|&atom| &self.masked.atoms[atom]);
        lost.filter(|atom| !atom.hidden && matches!(atom.rule, Rule::Term(_)))
            .count()
    }

    /// Takes the translations of a search that was made to use the terms, if they do.
    pub fn choose_with_terms(&mut self, mut candidates: Vec<Translation>) {
        let masked = &self.masked;
        candidates.retain(|candidate| {
            candidate.ended
                && wording::is_sound(masked.words(), candidate)
                && self.lost_terms(&judge(masked, candidate)) == 0
        });
        // Alternatives are meant to say it differently, so they only need the terms.
        if let Some(best) = candidates
            .iter()
            .position(|one| terms::says_the_same(masked, &self.ranked[0], one))
        {
            candidates.rotate_left(best);
            candidates.truncate(self.ranked.len());
            (self.verdict, self.ranked) = (judge(masked, &candidates[0]), candidates);
        }
    }

    /// The sentence with the atoms hidden that did not come back, if there are any.
    pub fn hiding_lost_atoms(&self, style: Style) -> Option<Masked> {
        let suspects = self.suspects();
        (!suspects.is_empty()).then(|| self.masked.hiding(self.sentence, &suspects, style))
    }

    /// A figure that was added is most likely a piece of one that the model saw.
    fn suspects(&self) -> Vec<usize> {
        if self.verdict.additions.is_empty() {
            return self.verdict.lost.clone();
        }
        let has_digits = |&atom: &usize| {
            self.masked.text[self.masked.shown[atom].clone()].contains(char::is_numeric)
        };
        (0..self.masked.atoms.len()).filter(has_digits).collect()
    }

    /// Takes the translation of another mask, unless it has more faults.
    pub fn keep_unless_worse(&mut self, masked: Masked, ranked: Vec<Translation>) {
        let verdict = judge(&masked, &ranked[0]);
        if verdict.faults() <= self.verdict.faults() {
            for atom in self.suspects() {
                self.repairs.push((
                    RepairKind::Retranslated,
                    self.masked.atoms[atom].range.clone(),
                ));
            }
            (self.masked, self.ranked, self.verdict) = (masked, ranked, verdict);
        }
    }

    /// Whether the translation invents or is empty in a way that cutting cannot mend.
    pub fn wording_fault(&self) -> Option<RepairKind> {
        wording::needs_search(self.masked.words(), &self.ranked[0])
    }

    /// Takes the best of a beam's `candidates` that does not have such a fault.
    pub fn choose_sound(&mut self, fault: RepairKind, candidates: Vec<Translation>) {
        let masked = &self.masked;
        let is_sound = |candidate: &Translation| {
            wording::is_sound(masked.words(), candidate)
                && judge(masked, candidate).faults() <= self.verdict.faults()
        };
        // A beam favours long translations, which is the very fault when a model invents.
        let length = |candidate: &Translation| {
            if fault == RepairKind::Invention {
                reading_length(&candidate.text)
            } else {
                0
            }
        };
        if let Some(sound) = candidates.into_iter().filter(is_sound).min_by_key(length) {
            self.verdict = judge(masked, &sound);
            self.ranked[0] = sound;
            self.repairs
                .push((fault, masked.origins.range(0..masked.text.len())));
        }
    }

    /// The finished translations, best first.
    pub fn restore(self, raw: bool) -> Vec<Restored> {
        let finish = |translation| {
            restore(
                self.sentence,
                &self.masked,
                translation,
                self.repairs.clone(),
                raw,
            )
        };
        self.ranked.into_iter().map(finish).collect()
    }
}
