//! The translated entries of a PO file.

use neroli_text::Tagged;

use super::Bilingual;
use crate::DocumentError;
use crate::contents::gettext_entries;

/// Whether its first line that is no comment starts an entry.
pub(super) fn is_catalogue(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with("msgid ") || line.starts_with("msgctxt "))
}

/// Fuzzy entries are guesses that no person has checked, so they are left out.
pub(super) fn read(text: &str) -> Result<Bilingual, DocumentError> {
    let entries = gettext_entries(text)?;
    let header = entries.iter().find(|entry| entry.is_header);
    let field = |name: &str| {
        let mut lines = header?.forms.first()?.lines();
        // A variant such as `sr@latin` is no part of the code.
        lines.find_map(|line| line.strip_prefix(name)?.split('@').next().map(str::trim))
    };
    let languages = ["X-Source-Language:", "Language:"].map(|name| field(name).unwrap_or_default());
    let mut read = Bilingual::between(languages);
    for entry in entries
        .iter()
        .filter(|entry| !entry.is_header && !entry.is_fuzzy)
    {
        // With more or fewer forms than the source's two, none says just what one of those does.
        if entry.ids.len() != entry.forms.len() {
            continue;
        }
        let first = read.units.len();
        for texts in entry.ids.iter().zip(&entry.forms) {
            read.add_pair(
                [0, 1],
                [texts.0, texts.1].map(|own| Tagged::from(own.as_str())),
            );
        }
        for unit in &mut read.units[first..] {
            unit.is_plural_form = entry.ids.len() > 1;
        }
    }
    Ok(read)
}
