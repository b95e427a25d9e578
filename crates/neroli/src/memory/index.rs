//! Finds the few entries that together have most of a sentence's words and phrases.
//!
//! Each entry that steers must first go through the model, so one that adds little to the others is not worth its time.

use std::collections::HashMap;

use crate::precedent::unit_ranges;

/// More entries than this, or longer ones in all than so many times the sentence, cost time and gain nothing.
const MOST_CHOSEN: usize = 4;
const MOST_LENGTH: f32 = 2.2;
/// What is left of the weight of a word or a phrase for each chosen entry that has it.
const DECAY: f32 = 0.5;
/// How much an entry that is longer than the sentence loses by that, from 0 to 1.
const LENGTH_WEIGHT: f32 = 0.3;
/// Entries are first gathered by the sentence's rarest words, from about this many mentions.
const MOST_MENTIONS: usize = 3000;
/// The best of those are compared with the sentence in full.
const MOST_COMPARED: usize = 32;
/// A longer entry or sentence is more than a model reads at once.
const MOST_UNITS: usize = 160;

const UNKNOWN: u32 = u32::MAX;

pub(crate) struct Index {
    numbers: HashMap<Box<str>, u32>,
    /// For each unit, the texts that have it, in order.
    mentions: Vec<Vec<u32>>,
    texts: Vec<Text>,
    /// Those of all texts, one after another.
    units: Vec<u32>,
}

struct Text {
    entry: usize,
    units: std::ops::Range<usize>,
}

/// A unit of the sentence, or two in a row.
struct Feature {
    units: (u32, Option<u32>),
    weight: f32,
}

impl Index {
    /// `sources` are texts, each with the number of its entry.
    pub(super) fn new<'a>(sources: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut index = Self {
            numbers: HashMap::new(),
            mentions: Vec::new(),
            texts: Vec::new(),
            units: Vec::new(),
        };
        for (entry, source) in sources {
            let lower = source.to_lowercase();
            if unit_ranges(&lower).nth(MOST_UNITS).is_none() {
                index.add(entry, &lower);
            }
        }
        index
    }

    fn add(&mut self, entry: usize, lower: &str) {
        let (text, start) = (self.texts.len() as u32, self.units.len());
        for unit in unit_ranges(lower).map(|range| &lower[range]) {
            let number = self.numbers.get(unit).copied().unwrap_or_else(|| {
                self.numbers.insert(unit.into(), self.mentions.len() as u32);
                self.mentions.push(Vec::new());
                self.mentions.len() as u32 - 1
            });
            let mentions = &mut self.mentions[number as usize];
            if mentions.last() != Some(&text) {
                mentions.push(text);
            }
            self.units.push(number);
        }
        self.texts.push(Text {
            entry,
            units: start..self.units.len(),
        });
    }

    /// The numbers of the entries that are to steer a `sentence`, the most alike first.
    pub fn similar(&self, sentence: &str) -> Vec<usize> {
        let lower = sentence.to_lowercase();
        let number = |range| self.numbers.get(&lower[range]).copied().unwrap_or(UNKNOWN);
        let units: Vec<u32> = unit_ranges(&lower).take(MOST_UNITS).map(number).collect();
        let mut features = self.features(&units);
        let mut candidates: Vec<(&Text, Vec<usize>)> = Vec::new();
        for text in self.candidates(&units) {
            let own = &self.units[text.units.clone()];
            let shared = (0..features.len()).filter(|&index| features[index].is_in(own));
            candidates.push((text, shared.collect()));
        }

        let mut chosen = Vec::new();
        let mut room = MOST_LENGTH * (units.len() + 2) as f32;
        while chosen.len() < MOST_CHOSEN {
            let gain = |(text, shared): &(&Text, Vec<usize>)| {
                let weight: f32 = shared.iter().map(|&index| features[index].weight).sum();
                weight / text.length_penalty(&units)
            };
            let gains = candidates.iter().map(gain).enumerate();
            let Some((best, _)) = gains.reduce(|best, own| if own.1 > best.1 { own } else { best })
            else {
                break;
            };
            let (text, shared) = candidates.remove(best);
            if (text.units.len() + 2) as f32 > room {
                continue;
            }
            room -= (text.units.len() + 2) as f32;
            chosen.push(text.entry);
            for index in shared {
                features[index].weight *= DECAY;
            }
        }
        chosen
    }

    /// The higher, the fewer texts have it.
    fn rarity(&self, unit: u32) -> f32 {
        let count = self.mentions.get(unit as usize).map_or(0, Vec::len);
        libm::logf(1.0 + (self.texts.len() as f32 + 1.0) / (count as f32 + 1.0))
    }

    fn features(&self, units: &[u32]) -> Vec<Feature> {
        let mut features = Vec::new();
        for (index, &unit) in units.iter().enumerate() {
            features.push(Feature {
                units: (unit, None),
                weight: self.rarity(unit),
            });
            if let Some(&next) = units.get(index + 1) {
                let weight = self.rarity(unit).midpoint(self.rarity(next));
                features.push(Feature {
                    units: (unit, Some(next)),
                    weight,
                });
            }
        }
        features
    }

    /// The texts that have most of the rarer `units`. Of equals, later ones come first.
    fn candidates(&self, units: &[u32]) -> impl Iterator<Item = &Text> {
        let mut known = Vec::from_iter(units.iter().copied().filter(|&unit| unit != UNKNOWN));
        known.sort_by_key(|&unit| (self.mentions[unit as usize].len(), unit));
        known.dedup();
        let mut found: Vec<(u32, f32)> = Vec::new();
        for unit in known {
            let mentions = &self.mentions[unit as usize];
            if !found.is_empty() && found.len() + mentions.len() > MOST_MENTIONS {
                break;
            }
            let rarity = self.rarity(unit);
            found.extend(
                mentions
                    .iter()
                    .rev()
                    .take(MOST_MENTIONS)
                    .map(|&text| (text, rarity)),
            );
        }
        found.sort_by_key(|&(text, _)| std::cmp::Reverse(text));
        let mut scored = Vec::new();
        for same in found.chunk_by(|one, other| one.0 == other.0) {
            let text = &self.texts[same[0].0 as usize];
            let rarity: f32 = same.iter().map(|own| own.1).sum();
            scored.push((rarity / text.length_penalty(units), same[0].0));
        }
        let best_first = |one: &(f32, u32), other: &(f32, u32)| {
            other.0.total_cmp(&one.0).then(other.1.cmp(&one.1))
        };
        if scored.len() > MOST_COMPARED {
            scored.select_nth_unstable_by(MOST_COMPARED, best_first);
            scored.truncate(MOST_COMPARED);
        }
        scored.sort_unstable_by(best_first);
        scored
            .into_iter()
            .map(|(_, text)| &self.texts[text as usize])
    }
}

impl Text {
    fn length_penalty(&self, sentence: &[u32]) -> f32 {
        let length = (self.units.len() + 2) as f32 / (sentence.len() + 2) as f32;
        1.0 + LENGTH_WEIGHT * (length - 1.0).max(0.0)
    }
}

impl Feature {
    fn is_in(&self, units: &[u32]) -> bool {
        match self.units {
            (only, None) => units.contains(&only),
            (first, Some(second)) => units.windows(2).any(|pair| pair == [first, second]),
        }
    }
}
