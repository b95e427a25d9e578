//! Makes marks of the ranges that nest, so that a comment or a field keeps its words.

use super::{Leaf, Role};

/// The ends of other ranges keep their roles, and only stay in their order.
pub(super) fn pair(leaves: &mut [Leaf]) {
    // The starts that may yet be paired, and where in that stack each open element's own begin.
    let (mut starts, mut floors): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
    for index in 0..leaves.len() {
        match (
            leaves[index].role,
            leaves[index].twin.map(|twin| twin as usize),
        ) {
            (Role::Open, _) => floors.push(starts.len()),
            (Role::Close, _) => starts.truncate(floors.pop().unwrap_or(0)),
            (Role::Joined, _) | (_, None) => {}
            (_, Some(end)) if end > index => starts.push(index),
            (_, Some(start)) => {
                let floor = floors.last().copied().unwrap_or(0);
                if let Ok(above) = starts[floor..].binary_search(&start) {
                    starts.truncate(floor + above);
                    (leaves[start].role, leaves[index].role) = (Role::Open, Role::Close);
                }
            }
        }
    }
}
