//! A dictionary's entries as DeepL's clients send and take them. Unlike a glossary's file, they have no header.

use neroli_hub::Language;

use super::options::choose;
use crate::glossaries::Dictionary;
use crate::languages::parse_language;
use crate::parameters::Parameters;
use crate::refusal::Refusal;

/// `path` goes before the names of the fields, as in `dictionaries[0].entries`.
pub fn read_pair(parameters: &Parameters, path: &str) -> Result<(Language, Language), Refusal> {
    let language = |name| parse_language(parameters.required(&format!("{path}{name}"))?);
    Ok((language("source_lang")?, language("target_lang")?))
}

pub fn read_dictionary(parameters: &Parameters, path: &str) -> Result<Dictionary, Refusal> {
    let (source, target) = read_pair(parameters, path)?;
    let is_csv = choose(
        parameters,
        &format!("{path}entries_format"),
        &[("tsv", false), ("csv", true)],
    )? == Some(true);
    let text = parameters.required(&format!("{path}entries"))?;
    let (delimiter, separator) = if is_csv {
        (b',', "a comma")
    } else {
        (b'\t', "a tab")
    };
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .quoting(is_csv)
        .trim(csv::Trim::All);

    let mut entries = Vec::new();
    for (index, row) in reader
        .from_reader(text.as_bytes())
        .into_records()
        .enumerate()
    {
        let row = row.map_err(Refusal::invalid)?;
        let mut cells: Vec<&str> = row.iter().collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // DeepL's CSV may hold several pairs, each row with its languages.
        if is_csv
            && let [_, _, from, to] = cells[..]
            && let (Ok(from), Ok(to)) = (parse_language(from), parse_language(to))
        {
            cells.truncate(if from.is_like(&source) && to.is_like(&target) {
                2
            } else {
                0
            });
        }
        let is_plain = |cell: &str| !cell.is_empty() && !cell.contains(char::is_control);
        match cells[..] {
            [] => {}
            [term, translation] if is_plain(term) && is_plain(translation) => {
                entries.push((term.to_owned(), translation.to_owned()))
            }
            _ => {
                let remedy = format!("give a term, {separator} and its translation, on one line");
                return Err(Refusal::invalid(format!(
                    "{path}entries, entry {}: {remedy}",
                    index + 1
                )));
            }
        }
    }
    if entries.is_empty() {
        return Err(Refusal::invalid(format!(
            "{path}entries has nothing from {} into {}",
            source.name(),
            target.name()
        )));
    }
    Dictionary::new(source, target, entries)
}

pub fn as_tsv(dictionary: &Dictionary) -> String {
    let lines: Vec<String> = dictionary
        .entries()
        .iter()
        .map(|(term, translation)| format!("{term}\t{translation}"))
        .collect();
    lines.join("\n")
}
