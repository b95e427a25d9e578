//! The page of a report.

use neroli::VariedTerm;

use super::entry::Entry;
use super::html::counted;
use super::terms;
use crate::failure::Failure;
use crate::output::Output;

const START: &str = include_str!("start.html");
const FILTER: &str =
    "<input type=checkbox id=only> <label for=only>Show only the sentences with a note</label>\n";
const HEADER: &str = "<thead><tr><th>Place</th><th>Source</th><th>Translation</th></tr></thead>\n";

/// A browser lays out only the tables near the screen, so each has no more rows than this.
const ROWS_PER_TABLE: usize = 200;
/// Even then each row takes memory and time to load. The surest sentences beyond this many are plain text.
const MOST_ROWS: usize = 20_000;
const SENTENCES_PER_TEXT: usize = 2_000;

/// `summary` counts the repairs, if there were any.
pub fn write(
    output: &mut Output,
    mut entries: Vec<Entry>,
    summary: Option<&str>,
    is_update: bool,
) -> Result<(), Failure> {
    entries.sort_by(|one, other| one.row.cmp_by_doubt(&other.row));
    let mut write = |html: &str| output.write(html.as_bytes());
    write(START)?;
    write(&introduction(entries.len(), summary, is_update))?;

    let (rows, rest) = entries.split_at(entries.len().min(MOST_ROWS));
    let varied = VariedTerm::find(entries.iter().map(|entry| &entry.row));
    write(&terms::section(&varied, &entries, rows.len()))?;
    if !rows.is_empty() {
        write(FILTER)?;
    }
    for (index, chunk) in rows.chunks(ROWS_PER_TABLE).enumerate() {
        write(&table(chunk, index * ROWS_PER_TABLE))?;
    }
    for (index, chunk) in rest.chunks(SENTENCES_PER_TEXT).enumerate() {
        write(&plain_text(chunk, rows.len() + index * SENTENCES_PER_TEXT))?;
    }
    write("</body>\n</html>\n")
}

fn introduction(count: usize, summary: Option<&str>, is_update: bool) -> String {
    let mut html = format!("<p>This run translated {}.", counted(count, "sentence"));
    if let Some(summary) = summary {
        html += &format!(" Of these, {summary}.");
    }
    if is_update {
        html += " <strong>The page lists only what this run translated</strong>, and not what was up to date. Where a \
                 person's correction was kept, the file has that and not the translation shown here.";
    }
    html + "</p>\n"
}

/// `earlier` is the number of entries before these.
fn table(entries: &[Entry], earlier: usize) -> String {
    let mut html = "<section><table>\n".to_owned();
    if earlier == 0 {
        html += HEADER;
    }
    for (number, entry) in (earlier + 1..).zip(entries) {
        html += &entry.to_row(number);
    }
    html + "</table></section>\n"
}

fn plain_text(entries: &[Entry], earlier: usize) -> String {
    let first = earlier + 1;
    let last = earlier + entries.len();
    let lines: String = entries.iter().map(Entry::to_lines).collect();
    format!(
        "<details class=plain><summary>Sentences {first} to {last}, without notes</summary><pre>{lines}</pre></details>\n"
    )
}
