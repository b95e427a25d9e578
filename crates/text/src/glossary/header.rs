//! Tells a file's title and header from its entries, and finds the two columns that matter.

use super::error::{Cause, GlossaryError};
use super::file::Row;

/// The most rows that a title may take.
const TITLE_ROWS: usize = 5;
const SOURCE: &str = "source src term terms original from word phrase";
const TARGET: &str = "target tgt translation translations translated to replacement";
/// Headers in other languages. They count only in pairs, since "term,termo" is an entry.
const PAIRS: [&str; 7] = [
    "termo tradução",
    "origem destino",
    "origen destino",
    "término traducción",
    "terme traduction",
    "begriff übersetzung",
    "quelle ziel",
];
/// One language an item, so that "English,inglês" is an entry too.
const LANGUAGES: &str = "en eng english inglês inglés anglais englisch,pt por portuguese português portugués,\
    es spa spanish español espanhol,fr fra french français francês,de deu german deutsch alemão,\
    it ita italian italiano,nl dutch nederlands,ru russian русский,uk ukrainian українська,pl polish polski,cs czech,\
    zh chinese 中文,ja japanese 日本語,ko korean 한국어,ar arabic,he hebrew,fa persian,hi hindi,bn bengali,\
    tr turkish,el greek,sv swedish,da danish,nb norwegian,fi finnish,is icelandic,et estonian,lv latvian,\
    lt lithuanian,hu hungarian,ro romanian,bg bulgarian,hr croatian,sr serbian,sk slovak,sl slovenian,ca catalan,\
    id indonesian,ms malay,vi vietnamese,th thai";

pub(super) struct Columns<'a> {
    source: usize,
    target: usize,
    header: Option<&'a Row>,
}

impl Columns<'_> {
    pub(super) fn languages(&self) -> Option<[&'static str; 2]> {
        Some([
            language(self.header?.cell(self.source))?,
            language(self.header?.cell(self.target))?,
        ])
    }

    /// A row's term and translation.
    pub(super) fn read<'r>(&self, row: &'r Row) -> Result<(&'r str, &'r str), GlossaryError> {
        let is_named = |column| {
            self.header
                .is_some_and(|header| !header.cell(column).is_empty())
        };
        match row.filled().find(|&(column, _)| {
            column != self.source && column != self.target && !is_named(column)
        }) {
            Some((_, cell)) => Err(row
                .place
                .error(Cause::ExtraColumn(cell.chars().take(40).collect()))),
            None if self.header.is_some_and(|header| header.cells == row.cells) => Ok(("", "")),
            None => Ok((row.cell(self.source), row.cell(self.target))),
        }
    }
}

/// The columns to read, and the rows below any header.
pub(super) fn split(rows: &[Row]) -> Result<(Columns<'_>, &[Row]), GlossaryError> {
    let title_len = rows
        .iter()
        .take_while(|row| row.filled().count() == 1)
        .count();
    if let Some(header) = rows.get(title_len).filter(|_| title_len <= TITLE_ROWS)
        && let Some((source, target)) = named_columns(header)?
    {
        return Ok((
            Columns {
                source,
                target,
                header: Some(header),
            },
            &rows[title_len + 1..],
        ));
    }
    // A table need not start in the sheet's first column.
    let source = rows
        .iter()
        .filter_map(|row| row.filled().next())
        .map(|(column, _)| column)
        .min()
        .unwrap_or(0);
    let is_headed_list = title_len == rows.len()
        && rows
            .first()
            .is_some_and(|row| names(SOURCE, row.cell(source)));
    Ok((
        Columns {
            source,
            target: source + 1,
            header: None,
        },
        &rows[usize::from(is_headed_list)..],
    ))
}

fn named_columns(row: &Row) -> Result<Option<(usize, usize)>, GlossaryError> {
    let column_of = |labels| {
        row.filled()
            .find(|(_, cell)| names(labels, cell))
            .map(|(column, _)| column)
    };
    let roles = PAIRS
        .iter()
        .filter_map(|pair| pair.split_once(' '))
        .chain([(SOURCE, TARGET)]);
    if let Some(columns) = roles
        .filter_map(|(source, target)| column_of(source).zip(column_of(target)))
        .next()
    {
        return Ok(Some(columns));
    }
    let languages: Vec<_> = row
        .filled()
        .filter_map(|(column, cell)| Some((column, language(cell)?)))
        .collect();
    match languages[..] {
        [(source, from), (target, to)] if from != to => Ok(Some((source, target))),
        [_, _, _, ..] => Err(row.place.error(Cause::ManyLanguages)),
        _ => Ok(None),
    }
}

/// The code of the language that `cell` names.
fn language(cell: &str) -> Option<&'static str> {
    LANGUAGES
        .split(',')
        .find(|labels| names(labels, cell))?
        .split(' ')
        .next()
}

/// Whether `cell` is one of `labels`, alone or qualified: "Source term", "English (US)", "pt-BR".
fn names(labels: &str, cell: &str) -> bool {
    let cell = cell.split('(').next().unwrap_or(cell).to_lowercase();
    let mut words = cell
        .split([' ', '\u{A0}', '\n', '_', '-', ':', '#', '*'])
        .filter(|word| !word.is_empty());
    let is_region = |word: &str| word.len() == 2 && cell.contains(['-', '_']);
    words
        .next()
        .is_some_and(|first| labels.split(' ').any(|label| label == first))
        && words.all(|word| {
            matches!(word, "term" | "text" | "language" | "hans" | "hant") || is_region(word)
        })
}
