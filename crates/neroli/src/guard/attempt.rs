//! A sentence's best translation so far, what is wrong with it, and whether another is better.

use std::ops::Range;

use super::mask::{Masked, Style};
use super::restore::{Restored, restore};
use super::wording;
use crate::RepairKind;
use crate::translation::Translation;

pub(crate) struct Attempt<'a> {
    sentence: &'a str,
    masked: Masked,
    /// Best first.
    ranked: Vec<Translation>,
    /// The atoms that the best does not have.
    lost: Vec<usize>,
    repairs: Vec<(RepairKind, Range<usize>)>,
}

impl<'a> Attempt<'a> {
    pub fn new(sentence: &'a str, masked: Masked, ranked: Vec<Translation>) -> Self {
        Self { sentence, lost: masked.lost_atoms(&ranked[0].text), masked, ranked, repairs: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.sentence.len()
    }

    pub fn masked(&self) -> &Masked {
        &self.masked
    }

    /// The sentence with the atoms hidden that did not come back, if there are any.
    pub fn hiding_lost_atoms(&self, style: Style) -> Option<Masked> {
        (!self.lost.is_empty()).then(|| self.masked.hiding(self.sentence, &self.lost, style))
    }

    /// Takes the translation of another mask, unless it loses more.
    pub fn keep_unless_worse(&mut self, masked: Masked, ranked: Vec<Translation>) {
        let lost = masked.lost_atoms(&ranked[0].text);
        if lost.len() <= self.lost.len() {
            for &atom in &self.lost {
                self.repairs.push((RepairKind::Retranslated, self.masked.atoms[atom].range.clone()));
            }
            (self.masked, self.ranked, self.lost) = (masked, ranked, lost);
        }
    }

    /// Whether the translation invents or is empty in a way that cutting cannot mend.
    pub fn wording_fault(&self) -> Option<RepairKind> {
        wording::needs_search(&self.masked.text, &self.ranked[0])
    }

    /// Takes the best of a beam's `candidates` that does not have such a fault.
    pub fn choose_sound(&mut self, fault: RepairKind, candidates: Vec<Translation>) {
        let masked = &self.masked;
        let is_sound = |candidate: &Translation| {
            wording::is_sound(&masked.text, candidate) && masked.lost_atoms(&candidate.text).len() <= self.lost.len()
        };
        // A beam favours long translations, which is the very fault when a model invents.
        let length =
            |candidate: &Translation| if fault == RepairKind::Invention { candidate.boundaries.len() } else { 0 };
        if let Some(sound) = candidates.into_iter().filter(is_sound).min_by_key(length) {
            self.lost = masked.lost_atoms(&sound.text);
            self.ranked[0] = sound;
            self.repairs.push((fault, masked.origins.range(0..masked.text.len())));
        }
    }

    /// The finished translations, best first.
    pub fn restore(self, raw: bool) -> Vec<Restored> {
        let finish = |translation| restore(self.sentence, &self.masked, translation, self.repairs.clone(), raw);
        self.ranked.into_iter().map(finish).collect()
    }
}
