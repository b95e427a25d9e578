//! A limit on things that can be thrown away: the key that holds the most gives way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub struct Holding<'a> {
    pub owner: &'a str,
    pub size: usize,
    pub must_stay: bool,
}

#[derive(Default)]
struct Account {
    held: usize,
    /// The positions of what may go, in order.
    spare: VecDeque<usize>,
}

/// The positions of what must go for the rest to fit `limit`. A key loses its earlier holdings first, and none while it
/// is within an equal share.
pub fn choose_evicted(holdings: &[Holding], limit: usize) -> BTreeSet<usize> {
    let mut evicted = BTreeSet::new();
    let mut total: usize = holdings.iter().map(|holding| holding.size).sum();
    if total <= limit {
        return evicted;
    }
    let mut accounts: BTreeMap<&str, Account> = BTreeMap::new();
    for (position, holding) in holdings.iter().enumerate() {
        let account = accounts.entry(holding.owner).or_default();
        account.held += holding.size;
        if !holding.must_stay {
            account.spare.push_back(position);
        }
    }
    let share = limit / accounts.len();
    while total > limit {
        let liable = accounts
            .values_mut()
            .filter(|account| account.held > share && !account.spare.is_empty());
        let Some(account) = liable.max_by_key(|account| account.held) else {
            break;
        };
        let Some(position) = account.spare.pop_front() else {
            break;
        };
        account.held -= holdings[position].size;
        total -= holdings[position].size;
        evicted.insert(position);
    }
    evicted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spare(owner: &str, size: usize) -> Holding<'_> {
        Holding {
            owner,
            size,
            must_stay: false,
        }
    }

    #[test]
    fn the_largest_holder_loses_its_earliest() {
        let holdings = [
            spare("a", 10),
            spare("b", 40),
            spare("b", 40),
            spare("a", 10),
            spare("b", 40),
        ];
        assert_eq!(choose_evicted(&holdings, 140), BTreeSet::new());
        assert_eq!(choose_evicted(&holdings, 100), BTreeSet::from([1]));
        assert_eq!(choose_evicted(&holdings, 60), BTreeSet::from([1, 2]));
    }

    #[test]
    fn nobody_within_a_share_pays_for_what_another_must_keep() {
        let holdings = [
            spare("a", 10),
            spare("a", 10),
            Holding {
                owner: "b",
                size: 99,
                must_stay: true,
            },
        ];
        assert_eq!(choose_evicted(&holdings, 100), BTreeSet::new());
    }
}
