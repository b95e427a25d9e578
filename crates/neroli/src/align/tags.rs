//! Gives each mark and atom of a translation the number that it has in its source.

use std::collections::{HashMap, VecDeque};

use neroli_text::Tagged;

/// Some sentences of a document.
#[derive(Default)]
pub(super) struct Part<'a> {
    pub tagged: Tagged,
    /// By the number of each tag, whether it is an atom, and how the file spells it.
    pub markup: Vec<(bool, &'a str)>,
}

/// It is `None` unless both have the same atoms. Marks that differ are dropped, and the model will place them.
pub(super) fn pair([source, target]: [Part; 2]) -> Option<[Tagged; 2]> {
    let mut numbers = counterparts(&source, &target, true)?;
    let marks = counterparts(&source, &target, false);
    let mut texts = [source.tagged, target.tagged];
    match marks {
        Some(marks) => numbers.extend(marks),
        None => texts
            .iter_mut()
            .for_each(|own| own.tags.retain(|tag| tag.kind.is_atom())),
    }
    for tag in &mut texts[1].tags {
        tag.number = *numbers.get(&tag.number)?;
    }
    Some(texts)
}

/// For each of the target's atoms, or each of its marks, the source's. They go by their spelling, but for a last one.
fn counterparts(source: &Part, target: &Part, are_atoms: bool) -> Option<HashMap<usize, usize>> {
    let mut unclaimed: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (number, (_, spelling)) in source
        .markup
        .iter()
        .enumerate()
        .filter(|(_, own)| own.0 == are_atoms)
    {
        unclaimed.entry(spelling).or_default().push_back(number);
    }
    let (mut found, mut others) = (HashMap::new(), Vec::new());
    for (number, (_, spelling)) in target
        .markup
        .iter()
        .enumerate()
        .filter(|(_, own)| own.0 == are_atoms)
    {
        match unclaimed.get_mut(spelling).and_then(VecDeque::pop_front) {
            Some(counterpart) => _ = found.insert(number, counterpart),
            None => others.push(number),
        }
    }
    match (
        &others[..],
        &Vec::from_iter(unclaimed.into_values().flatten())[..],
    ) {
        ([], []) => {}
        (&[number], &[counterpart]) => _ = found.insert(number, counterpart),
        _ => return None,
    }
    Some(found)
}
