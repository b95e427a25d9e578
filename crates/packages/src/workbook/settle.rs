//! Takes back the translations that would change a result, and makes the rest of the workbook follow the others.

use std::collections::{BTreeMap, HashMap};

use neroli_formats::{Place, xml};
use neroli_text::{Segment, TranslatedSegment};

use super::facts::{Content, Text, TextId, folded};
use super::{Follower, LONGEST_NAME, Workbook, indirect, trace};
use crate::part::{Part, PartWriter};
use crate::places::cell_reference;

/// How many texts a warning names for each sheet.
const MOST_NAMED: usize = 40;

/// A cell or a literal.
struct Occurrence {
    segment: usize,
    source: String,
    translation: String,
}

/// By the text that they have.
type Occurrences = BTreeMap<TextId, Vec<Occurrence>>;

impl Workbook {
    /// Gives the warnings.
    pub fn settle(
        mut self,
        parts: &mut [Part],
        segments: &[Segment],
        translated: &mut [TranslatedSegment],
    ) -> Vec<String> {
        if self.followers.is_empty()
            && self.facts.uses.is_empty()
            && !self.facts.is_beyond_reach
            && !self.facts.texts.iter().any(|own| own.is_kept)
        {
            return Vec::new();
        }
        self.facts.cells.sort_unstable_by_key(|cell| cell.place);
        indirect::resolve(&mut self.facts);
        let are_computed = trace::trace(&mut self.facts);
        let mut occurrences = find_occurrences(parts, segments, translated);
        keep_ambiguous(&mut self.facts.texts, &occurrences);
        let texts = &self.facts.texts;
        let kept: Occurrences = occurrences
            .extract_if(.., |&id, _| texts[id as usize].is_kept)
            .collect();
        for own in kept.values().flatten() {
            translated[own.segment] = segments[own.segment].untranslated();
        }
        let warnings = self.warnings(kept);
        if !occurrences.is_empty() {
            self.update_followers(parts, &occurrences, &are_computed);
        }
        warnings
    }

    fn update_followers(
        self,
        parts: &mut [Part],
        occurrences: &Occurrences,
        are_computed: &[bool],
    ) {
        let translations: HashMap<String, &str> = occurrences
            .values()
            .flatten()
            .map(|own| (own.source.replace("\r\n", "\n"), own.translation.as_str()))
            .collect();
        let translation = |text: &str| translations.get(&text.replace("\r\n", "\n")).copied();
        let mut parts: HashMap<usize, &mut Part> =
            parts.iter_mut().map(|part| (part.index, part)).collect();
        let has_text_results = self.facts.formulas.iter().any(|own| own.may_be_text());
        for (index, follower) in self.followers {
            let Some(part) = parts.get_mut(&index) else {
                continue;
            };
            let spelt = |text: &str| spell(text, part.kind.has_office_escapes());
            match follower {
                Follower::Name { text, place } => {
                    if let Some(new) = translation(&text).map(spelt) {
                        part.edits.replace(place, &new);
                    }
                }
                Follower::Result { formula, whole, .. } if are_computed[formula as usize] => {
                    whole
                        .into_iter()
                        .for_each(|place| part.edits.replace(place, ""));
                }
                Follower::Result { text, places, .. } => {
                    if let Some(new) = translation(&text).map(spelt) {
                        places
                            .into_iter()
                            .for_each(|place| part.edits.replace(place, &new));
                    }
                }
                Follower::Unshared {
                    string,
                    kind,
                    value,
                    prefix,
                } => {
                    let string = &self.shared_strings[string];
                    if string.is_translated && translation(&string.text).is_some() {
                        let text = format!(
                            "<{prefix}t xml:space=\"preserve\">{}</{prefix}t>",
                            spelt(&string.text)
                        );
                        let runs = string
                            .runs
                            .as_deref()
                            .filter(|runs| runs.starts_with(&format!("<{prefix}r")));
                        part.edits.replace(kind, "inlineStr");
                        part.edits.replace(
                            value,
                            &format!("<{prefix}is>{}</{prefix}is>", runs.unwrap_or(&text)),
                        );
                    }
                }
                Follower::Recalculation(edits) if has_text_results => part.edits.append(edits),
                Follower::Recalculation(_) => {}
            }
        }
    }

    /// One for each sheet, with the first cell of each text.
    fn warnings(&self, mut kept: Occurrences) -> Vec<String> {
        let mut by_sheet: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for cell in &self.facts.cells {
            if let Content::Text(id) = cell.content
                && let Some(own) = kept.remove(&id)
            {
                let [sheet, column, row] = cell.place;
                let name = cell_reference(row as usize, column as usize);
                by_sheet
                    .entry(sheet)
                    .or_default()
                    .push(format!("{name} {}", Place::quote(&own[0].source)));
            }
        }
        let warning = |(sheet, cells): (u32, Vec<String>)| {
            let mut list = cells[..cells.len().min(MOST_NAMED)].join(", ");
            if cells.len() > MOST_NAMED {
                list += &format!(
                    " and {} more, which a report shows",
                    cells.len() - MOST_NAMED
                );
            }
            let sheet = Place::quote(&self.facts.sheets[sheet as usize]);
            format!(
                "sheet {sheet}: text was left as it is, since a formula, a rule or a table depends on it: {list}"
            )
        };
        by_sheet.into_iter().map(warning).collect()
    }
}

/// Those of the texts that have changed anywhere.
fn find_occurrences(
    parts: &[Part],
    segments: &[Segment],
    translated: &[TranslatedSegment],
) -> Occurrences {
    let mut all = Occurrences::new();
    for part in parts {
        let PartWriter::Paragraphs(paragraphs) = &part.writer else {
            continue;
        };
        for (paragraph, index) in paragraphs.iter().zip(part.segments.clone()) {
            let shown = |version: &TranslatedSegment| {
                paragraph.shown(&part.source, &segments[index], version)
            };
            if let Some(id) = paragraph.text {
                all.entry(id).or_default().push(Occurrence {
                    segment: index,
                    source: shown(&segments[index].untranslated()),
                    translation: shown(&translated[index]),
                });
            }
        }
    }
    all.retain(|_, same| same.iter().any(|own| own.source != own.translation));
    all
}

/// Keeps each compared text unless it has one translation, which no other compared text has.
fn keep_ambiguous(texts: &mut [Text], occurrences: &Occurrences) {
    // By what they would read, the texts that change.
    let mut claims: HashMap<String, Vec<usize>> = HashMap::new();
    let mut staying = Vec::new();
    for (index, text) in texts.iter_mut().enumerate().filter(|own| own.1.is_compared) {
        let Some(same) = occurrences.get(&(index as TextId)) else {
            staying.push(index);
            continue;
        };
        let new = folded(&same[0].translation);
        let is_sound = |own: &Occurrence| {
            folded(&own.translation) == new && can_stand_for(&own.translation, &own.source)
        };
        text.is_kept |= text.stays_somewhere || !same.iter().all(is_sound);
        if text.is_kept {
            staying.push(index);
        } else {
            claims.entry(new).or_default().push(index);
        }
    }
    let mut rivals = Vec::from_iter(
        claims
            .extract_if(|_, own| own.len() > 1)
            .flat_map(|own| own.1),
    );
    // A text that stays takes its spelling from any that would be translated as that.
    while let Some(index) = staying
        .pop()
        .or_else(|| rivals.pop().inspect(|&own| texts[own].is_kept = true))
    {
        rivals.extend(claims.remove(&texts[index].folded).into_iter().flatten());
    }
}

/// A new sign could be a wildcard, or part the items of a list.
fn can_stand_for(translation: &str, source: &str) -> bool {
    let is_new_sign =
        |own: char| own.is_ascii_punctuation() && !"-'".contains(own) && !source.contains(own);
    let is_value = ["true", "false"]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(translation));
    translation.contains(char::is_alphabetic)
        && !translation.contains(is_new_sign)
        && !is_value
        && translation.chars().count() <= LONGEST_NAME.max(source.chars().count())
}

/// As an attribute's value, or as text.
fn spell(text: &str, has_office_escapes: bool) -> String {
    let mut spelt = String::new();
    for (at, character) in text.char_indices() {
        let looks_escaped = text[at..].starts_with("_x");
        match xml::escape(character, true) {
            _ if has_office_escapes && (character.is_ascii_control() || looks_escaped) => {
                spelt += &format!("_x{:04x}_", character as u32);
            }
            Some(escape) => spelt += escape,
            None => spelt.push(character),
        }
    }
    spelt
}
