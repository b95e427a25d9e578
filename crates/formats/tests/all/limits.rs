//! Small documents that would ask for much, and the room that dense ones take.

use neroli_formats::{Document, Format};
use neroli_text::{OffsetMap, Segment, TranslatedSegment};
use proptest::prelude::*;

use crate::common::{soup, translate};

#[test]
fn what_is_kept_for_every_segment_is_small() {
    assert!(size_of::<Segment>() + size_of::<TranslatedSegment>() + size_of::<OffsetMap>() <= 128);
}

#[test]
fn a_wide_table_of_short_rows_is_refused() {
    let table = |row: &str| {
        format!(
            "{}\n{}\n{}\n",
            "|a".repeat(400),
            "|-".repeat(400),
            row.repeat(400)
        )
    };
    let message = Document::parse(&table("b\n").repeat(2), Format::Markdown)
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("line 632: the rows of tables lack"),
        "{message}"
    );
    let full = table(&format!("{}\n", "|".repeat(401))).repeat(2);
    assert_eq!(
        Document::parse(&full, Format::Markdown)
            .unwrap()
            .segments()
            .len(),
        800
    );
}

#[test]
fn an_entry_with_endless_plural_forms_is_refused() {
    let entry = |count| {
        let forms: String = (0..count)
            .map(|form| format!("msgstr[{form}] \"\"\n"))
            .collect();
        Document::parse(
            &format!("msgid \"a\"\nmsgid_plural \"b\"\n{forms}"),
            Format::Po,
        )
    };
    assert!(entry(12).is_ok());
    assert!(
        entry(13)
            .unwrap_err()
            .to_string()
            .starts_with("line 1: the entry has more than 12 plural forms")
    );
}

#[test]
fn a_long_tag_is_not_repeated_for_every_line_of_a_cue() {
    let source = format!(
        "0:01 --> 0:02\nx <font face={}>{}b</font> y\n",
        "f".repeat(200),
        "a♪\n".repeat(1000)
    );
    let output = translate(
        &source,
        Format::Srt,
        &[&format!("x {{{}b}} y", "c ".repeat(1000))],
        None,
    );
    assert!(output.len() < 2 * source.len(), "{}", output.len());
}

const MARKUP: &str =
    "a¦b c¦ ¦\n¦\n\n¦<p>¦<b>¦</b>¦<img alt=d TITLE = e>¦&amp;¦*¦`¦[¦](f)¦- ¦|¦\n|-|-|\n¦<!---->";

proptest! {
    #![proptest_config(neroli_testkit::property_config(2000))]

    #[test]
    fn the_parts_are_at_least_the_segments_and_their_marks(source in soup(MARKUP)) {
        for format in [Format::Html, Format::Markdown] {
            let document = Document::parse(&source, format).unwrap();
            let found: usize = document.segments().iter().map(|segment| 1 + segment.marks().len()).sum();
            prop_assert!(found <= 1 + format.count_parts(&source), "{:?}", format);
        }
    }
}
