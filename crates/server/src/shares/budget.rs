//! A limit on something that cannot be taken back once it is given, such as a place in the queue.
//!
//! A lone key may have all of it. Of several keys, none may have more than half, and an eighth is set aside for them
//! in equal parts. So one greedy key leaves room for another's largest request, and many leave each key its part.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::keys::{Keys, Owner};
use crate::lock;
use crate::refusal::Refusal;

pub struct Budget {
    limit: usize,
    keys: Arc<Keys>,
    held: Mutex<HashMap<Owner, usize>>,
}

/// It goes back to the budget when it is dropped.
pub struct Portion {
    budget: Arc<Budget>,
    owner: Owner,
    amount: usize,
}

impl Budget {
    pub fn new(limit: usize, keys: Arc<Keys>) -> Arc<Self> {
        Arc::new(Self {
            limit,
            keys,
            held: Mutex::default(),
        })
    }

    pub fn take(self: &Arc<Self>, owner: &Owner, amount: usize) -> Result<Portion, Refusal> {
        let mut portion = Portion {
            budget: Arc::clone(self),
            owner: Arc::clone(owner),
            amount: 0,
        };
        portion.grow_to(amount)?;
        Ok(portion)
    }

    pub fn in_use(&self) -> usize {
        lock(&self.held).values().sum()
    }

    /// How much `owner` may hold in all, while the others hold what they do.
    fn allowance(&self, held: &HashMap<Owner, usize>, owner: &Owner) -> usize {
        let of_others = || {
            held.iter()
                .filter(|(other, _)| *other != owner)
                .map(|(_, &amount)| amount)
        };
        let left = self.limit.saturating_sub(of_others().sum());
        let keys = self.keys.count();
        if keys <= 1 {
            return left;
        }
        let part = (self.limit / 8 / keys).max(1);
        let parts_in_use: usize = of_others().map(|amount| amount.min(part)).sum();
        // There may be more keys than places.
        let set_aside = (part * (keys - 1))
            .saturating_sub(parts_in_use)
            .min(self.limit / 2);
        let allowance = left.saturating_sub(set_aside).max(part);
        allowance.min(left).min(self.limit.div_ceil(2))
    }
}

impl Portion {
    pub fn amount(&self) -> usize {
        self.amount
    }

    pub fn grow_to(&mut self, amount: usize) -> Result<(), Refusal> {
        if amount <= self.amount {
            return Ok(());
        }
        let mut held = lock(&self.budget.held);
        let wanted = held.get(&self.owner).unwrap_or(&0) + amount - self.amount;
        if wanted > self.budget.allowance(&held, &self.owner) {
            return Err(Refusal::busy());
        }
        held.insert(Arc::clone(&self.owner), wanted);
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Portion {
    fn drop(&mut self) {
        let mut held = lock(&self.budget.held);
        let Some(own) = held.get_mut(&self.owner) else {
            return;
        };
        *own -= self.amount;
        if *own == 0 {
            held.remove(&self.owner);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ApiKey;

    /// What each key gets, when one after the other takes all that it can.
    fn greedy_takings(limit: usize, key_count: usize) -> Vec<usize> {
        let keys = Arc::new(Keys::default());
        keys.replace(&Vec::from_iter((0..key_count).map(|n| ApiKey {
            key: n.to_string(),
            label: String::new(),
        })));
        let budget = Budget::new(limit, keys);
        let take_all = |n: usize| {
            Vec::from_iter(std::iter::from_fn(|| {
                budget.take(&n.to_string().into(), 1).ok()
            }))
        };
        let portions: Vec<Vec<Portion>> = (0..key_count.max(1)).map(take_all).collect();
        let takings = portions.iter().map(Vec::len).collect();
        drop(portions);
        assert_eq!(budget.in_use(), 0);
        takings
    }

    #[test]
    fn a_lone_key_has_everything() {
        assert_eq!(greedy_takings(100, 0), [100]);
        assert_eq!(greedy_takings(100, 1), [100]);
    }

    #[test]
    fn the_last_key_finds_its_part_whatever_the_others_took() {
        assert_eq!(greedy_takings(100, 2), [50, 50]);
        assert_eq!(greedy_takings(80, 5), [40, 34, 2, 2, 2]);
    }

    #[test]
    fn the_limit_holds_with_more_keys_than_places() {
        assert_eq!(greedy_takings(1, 2), [1, 0]);
        assert_eq!(greedy_takings(4, 5), [2, 1, 1, 0, 0]);
    }
}
