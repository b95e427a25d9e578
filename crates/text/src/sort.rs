//! Puts lists in order.

/// A stable sort for lists of any type. Each use of the standard one adds 4 KB to the WebAssembly module.
pub fn sort_by_numbers<T>(items: &mut [T], key: impl Fn(&T) -> (usize, usize)) {
    if items.is_sorted_by_key(&key) {
        return;
    }
    let mut order = sorted_order(items.iter().map(key).collect());
    for start in 0..order.len() {
        // Follows one cycle of the permutation.
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            items.swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

#[inline(never)]
fn sorted_order(keys: Vec<(usize, usize)>) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by_key(|&index| keys[index]);
    order
}

/// The most `pairs` whose second numbers rise, in their order.
pub fn longest_rising_chain(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the pair that ends a chain of it lowest.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut chain = Vec::from_iter(backwards.map(|index| pairs[index]));
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #![proptest_config(neroli_testkit::property_config(500))]

        #[test]
        fn it_equals_the_standard_sort(mut items in proptest::collection::vec((0..4_usize, 0..3_usize, 0..9_u8), 0..40)) {
            let mut expected = items.clone();
            expected.sort_by_key(|&(first, second, _)| (first, second));
            super::sort_by_numbers(&mut items, |&(first, second, _)| (first, second));
            proptest::prop_assert_eq!(items, expected);
        }
    }
}
