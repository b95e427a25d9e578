//! Tells the line breaks inside a sentence, as in verse or a slide's bullet, from those between the lines of a list or
//! an address. A sentence is translated whole across the first kind.

use neroli_text::is_space;
use neroli_text::languages::Traits;

/// A shorter line that ends with a comma is more likely a greeting, or part of an address.
const WORDS_IN_A_CLAUSE: usize = 4;

/// For each break between two of a paragraph's `lines`, whether a sentence goes on across it.
pub fn inside_sentences(lines: &[String], language: Option<&Traits>) -> Vec<bool> {
    let is_closer = |character: char| is_space(character) || "\"'”’»)".contains(character);
    let ends_sentence = |line: &str| {
        line.trim_end_matches(is_closer)
            .ends_with(['.', '!', '?', '…'])
    };
    let is_prose = lines.iter().any(|line| ends_sentence(line));
    let goes_on = |pair: &[String]| {
        let (line, next) = (
            pair[0].trim_matches(is_space),
            pair[1].trim_start_matches(is_space),
        );
        let last_word = line.rsplit(is_space).next().unwrap_or_default();
        let first_word = next
            .split(is_space)
            .next()
            .unwrap_or_default()
            .trim_end_matches([',', '.', ';', '!', '?']);
        // An address on the web starts in lower case too, but is no word.
        let starts_mid_sentence =
            !first_word.is_empty() && first_word.chars().all(char::is_lowercase);
        let is_clause = line.split(is_space).nth(WORDS_IN_A_CLAUSE - 1).is_some()
            && line.ends_with([',', ';', '—']);
        let is_unfinished = language.is_some_and(|traits| traits.has(last_word));
        let is_open = !line.is_empty() && !ends_sentence(line) && !line.ends_with(':');
        let starts_text =
            next.starts_with(|first: char| first.is_alphanumeric() || "\"'“‘«".contains(first));
        let starts_item = first_word.ends_with(')')
            || (first_word.len() < 3 && next[first_word.len()..].starts_with('.'));
        let is_wrapped = match is_prose {
            true => starts_mid_sentence || is_clause || is_unfinished,
            // A heading over two lines. More lines in lower case are as likely a list.
            false => {
                starts_mid_sentence
                    && (is_unfinished || (lines.len() == 2 && line.starts_with(char::is_uppercase)))
            }
        };
        is_open && starts_text && !starts_item && is_wrapped
    };
    lines.windows(2).map(goes_on).collect()
}
