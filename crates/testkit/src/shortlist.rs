//! Writes binary shortlists.

/// A shortlist in which each of `tokens` source ids has `best` seeded targets, mostly low ids as in real ones.
pub fn generate(tokens: usize, best: usize, seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut list = || {
        (0..best)
            .map(|_| (rng.f64().powi(3) * tokens as f64) as u32)
            .collect()
    };
    write(
        best as u64,
        &(0..tokens).map(|_| list()).collect::<Vec<_>>(),
    )
}

/// A shortlist with the given targets for each source id, and the lowest `first` ids for all.
pub fn write(first: u64, lists: &[Vec<u32>]) -> Vec<u8> {
    let targets = lists.concat();
    let mut words = vec![first, 50, lists.len() as u64 + 1, targets.len() as u64, 0];
    for list in lists {
        words.push(words[words.len() - 1] + list.len() as u64);
    }
    let mut body: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    body.extend(targets.iter().flat_map(|id| id.to_le_bytes()));
    seal(&body)
}

/// Puts the magic number and a valid checksum before `body`.
pub fn seal(body: &[u8]) -> Vec<u8> {
    let mut hash = 0_u64;
    for &word in body.as_chunks().0 {
        hash ^= [u64::from_le_bytes(word), 0x9E37_79B9, hash << 6, hash >> 2]
            .into_iter()
            .fold(0, u64::wrapping_add);
    }
    [
        &0xF11A_48D5_0134_17F5_u64.to_le_bytes(),
        &hash.to_le_bytes(),
        body,
    ]
    .concat()
}
