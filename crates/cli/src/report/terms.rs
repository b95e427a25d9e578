//! The report's list of the terms that were translated in several ways.

use neroli::{Rendering, VariedTerm};

use super::entry::Entry;
use super::html::{counted, escape};

/// Nobody reads more, and those further down are mostly words with several meanings.
const MOST_TERMS: usize = 200;
const MOST_PLACES: usize = 4;

/// The terms' rows count in `entries`, of which the first `linked` have a row that a link can lead to.
pub fn section(terms: &[VariedTerm], entries: &[Entry], linked: usize) -> String {
    let Some(first) = terms.first() else {
        return String::new();
    };
    let mut html = format!(
        "<details id=terms><summary>{} with more than one translation</summary>\n<p>That is often right, as a word may \
         have several meanings. If it is not, put the term in a glossary and translate again.",
        counted(terms.len(), "term")
    );
    if terms.len() > MOST_TERMS {
        html += &format!(" These are the first {MOST_TERMS}.");
    }
    html += "</p>\n<dl>\n";
    let has_several_languages = terms.iter().any(|term| term.language != first.language);
    for term in terms.iter().take(MOST_TERMS) {
        html += &format!("<dt><bdi>{}</bdi>", escape(&term.source));
        if let Some(language) = term.language.as_ref().filter(|_| has_several_languages) {
            html += &format!(" ({})", escape(language));
        }
        html += "</dt>\n";
        for rendering in &term.renderings {
            html += &format!(
                "<dd><bdi>{}</bdi> × {} <small>{}</small></dd>\n",
                escape(&rendering.text),
                rendering.rows.len(),
                places(rendering, entries, linked),
            );
        }
    }
    html + "</dl></details>\n"
}

fn places(rendering: &Rendering, entries: &[Entry], linked: usize) -> String {
    let mut rows = rendering.rows.clone();
    rows.dedup();
    let mut places = Vec::new();
    for &index in rows.iter().take(MOST_PLACES) {
        let place = entries[index].place();
        if index < linked {
            places.push(format!("<a href=#s{}>{place}</a>", index + 1));
        } else {
            places.push(place);
        }
    }
    if rows.len() > MOST_PLACES {
        places.push(format!("and {} more", rows.len() - MOST_PLACES));
    }
    places.join(" · ")
}
