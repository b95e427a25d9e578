//! Finds the record that a source had under its former name, so that its corrections follow it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use neroli::Format;

use crate::disk::{Digest, Slot};
use crate::error::Result;
use crate::event::Warning;
use crate::file::{Context, Item, Treatment};
use crate::records::{Record, WholeRecord};

/// A phrase that more records share, such as a footer, suggests none of them. This keeps the cost linear.
const MOST_SHARERS: usize = 16;
/// How many of the suggested records each source is compared with.
const MOST_CANDIDATES: usize = 4;

/// A record that no source has.
pub struct Orphan {
    pub slot: Slot,
    pub record: Record,
}

/// Hashes of what a source holds: each two words in a row, or the digest of a whole file.
type Phrases = HashSet<u64>;

struct Match {
    /// From 0 to 1.
    likeness: f64,
    votes: usize,
    item: usize,
    orphan: usize,
}

/// Gives each of the `items`, which have no record, that of the orphan which it largely matches. The orphan's output
/// moves with it, unless a person has moved it already.
pub fn follow(context: &Context, items: &[&Item], orphans: &[Orphan]) -> Result<()> {
    let mut matches = find(context, items, orphans);
    matches.sort_by(|one, other| {
        other
            .likeness
            .total_cmp(&one.likeness)
            .then(other.votes.cmp(&one.votes))
    });
    let mut served = HashSet::new();
    let mut taken = HashSet::new();
    for Match { item, orphan, .. } in matches {
        if served.contains(&item) || !taken.insert(orphan) {
            continue;
        }
        served.insert(item);
        let (item, orphan) = (items[item], &orphans[orphan]);
        item.create_folders()?;
        item.slot.take_over(&orphan.slot)?;
        if let Record::Whole(record) = &orphan.record
            && !item.slot.record.exists()
        {
            // It was an entry in the folder's record.
            context.write(item, &item.slot.read()?, None, &record.to_text())?;
        }
        context.warn(
            &item.slot.output,
            Warning::MovedFrom(orphan.slot.output.clone()),
        );
    }
    Ok(())
}

fn find(context: &Context, items: &[&Item], orphans: &[Orphan]) -> Vec<Match> {
    let mut matches = Vec::new();
    if items.is_empty() || orphans.is_empty() {
        return matches;
    }
    let recorded: Vec<Phrases> = orphans
        .iter()
        .map(|orphan| recorded_phrases(&orphan.record))
        .collect();
    let mut sharers: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, orphan) in orphans.iter().enumerate() {
        for phrase in recorded[index]
            .iter()
            .copied()
            .chain(path_ends(&orphan.slot.output))
        {
            sharers.entry(phrase).or_default().push(index);
        }
    }
    sharers.retain(|_, orphans| orphans.len() <= MOST_SHARERS);

    for (index, item) in items.iter().enumerate() {
        // One that cannot be read is reported when its turn comes.
        let Some(phrases) = source_phrases(context, item) else {
            continue;
        };
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for phrase in phrases.iter().copied().chain(path_ends(&item.slot.output)) {
            for &orphan in sharers.get(&phrase).into_iter().flatten() {
                *votes.entry(orphan).or_default() += 1;
            }
        }
        let mut candidates: Vec<_> = votes.into_iter().collect();
        candidates.retain(|&(orphan, _)| can_follow(context, item, &orphans[orphan]));
        candidates.sort_by_key(|&(orphan, votes)| (std::cmp::Reverse(votes), orphan));
        for (orphan, votes) in candidates.into_iter().take(MOST_CANDIDATES) {
            let old = &recorded[orphan];
            let shared = old.intersection(&phrases).count();
            if shared > 0 && 2 * shared >= old.len() {
                let likeness = shared as f64 / (old.len() + phrases.len() - shared) as f64;
                matches.push(Match {
                    likeness,
                    votes,
                    item: index,
                    orphan,
                });
            }
        }
    }
    matches
}

fn can_follow(context: &Context, item: &Item, orphan: &Orphan) -> bool {
    let is_same_kind =
        Format::from_path(&item.slot.output) == Format::from_path(&orphan.slot.output);
    let is_same_language = !orphan
        .record
        .languages()
        .has_other_target_than(&context.task.languages.pair());
    // A relative link would lead elsewhere from its new place.
    is_same_kind && is_same_language && !orphan.slot.output.is_symlink()
}

fn recorded_phrases(record: &Record) -> Phrases {
    match record {
        Record::Whole(WholeRecord { source_sha256, .. }) => Phrases::from([hash(source_sha256)]),
        Record::Text(record) => {
            let mut phrases = Phrases::new();
            for passage in record.sources() {
                let words = words(passage);
                phrases.extend(words.windows(words.len().clamp(1, 2)).map(hash));
            }
            phrases
        }
    }
}

fn source_phrases(context: &Context, item: &Item) -> Option<Phrases> {
    if item.treatment != Treatment::Translate
        || Format::from_path(&item.source).is_some_and(Format::is_package)
    {
        return Some(Phrases::from([hash(&Digest::of_file(&item.source).ok()?)]));
    }
    let text = context
        .task
        .settings
        .encoding
        .unwrap_or_default()
        .decode(&item.read_source().ok()?)
        .ok()?;
    let words = words(&text);
    // Single words stand for the passages that have no more.
    Some(words.windows(2).chain(words.windows(1)).map(hash).collect())
}

fn words(text: &str) -> Vec<&str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect()
}

/// A file's name, alone and with the nearest folders, tells apart pages that have the same text.
fn path_ends(path: &Path) -> impl Iterator<Item = u64> {
    (1..=3).map(move |parts| hash(path.iter().rev().take(parts).collect::<Vec<_>>()))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
