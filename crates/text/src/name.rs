//! Choices that are given by name.

/// A name that is none of a setting's choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not a {setting}; give one of {choices}")]
pub struct UnknownName {
    given: String,
    setting: &'static str,
    choices: String,
}

/// The choice that `given` names, in any letter case.
pub fn choose<T: Copy>(
    setting: &'static str,
    given: &str,
    choices: &[(&str, T)],
) -> Result<T, UnknownName> {
    let found = choices
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(given));
    found.map(|&(_, choice)| choice).ok_or_else(|| UnknownName {
        given: given.chars().take(64).collect(),
        setting,
        choices: choices
            .iter()
            .map(|&(name, _)| name)
            .collect::<Vec<_>>()
            .join(", "),
    })
}
