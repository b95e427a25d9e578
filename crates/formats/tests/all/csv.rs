use neroli_formats::{Document, Format, Hints};
use neroli_testkit::property_config;
use proptest::prelude::*;

use crate::common::{scrambled, segments, segments_with, soup, translate};

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for table in [
        "Red car,\"Big, old\",12\nBlue van,Small,3\n",
        "\u{FEFF}Red car;Big, old;12\r\n\r\nBlue van;Small;3\r\n",
        "Red car\tBig, old\t12\nBlue van\tSmall\t3",
        "sep=|\nRed car|Big, old|12\nBlue van|Small|3\n",
        "\"Red car\",\"Big, old\",\"12\"\r\"Blue van\",\"Small\",\"3\"\r",
    ] {
        assert_eq!(
            segments(table, Format::Csv),
            "Red car|Big, old|Blue van|Small",
            "{table:?}"
        );
    }
}

#[test]
fn values_codes_and_formulas_are_no_prose() {
    assert_eq!(
        segments(
            "=SUM(A1:A2),TRUE,N/A,SKU-12b,2020-01-02,#REF!,- a bullet\n",
            Format::Csv
        ),
        "- a bullet"
    );
}

#[test]
fn a_translation_changes_no_shape_and_becomes_no_formula() {
    let translated = translate(
        "one,two,\"three\",four\n",
        Format::Csv,
        &["a, b", "a \"b\"", "\"c\"", "=d"],
        None,
    );
    assert_eq!(translated, "\"a, b\",\"a \"\"b\"\"\",\"\"\"c\"\"\",'=d\n");
    assert_eq!(
        translate("one\ttwo\n", Format::Tsv, &["a, \"b\"", "c\td"], None),
        "a, \"b\"\t\"c\td\"\n"
    );
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    let table = "Prices\n\nName,Notes\nRed car,Like new\n";
    let chosen = |name: &str| {
        segments_with(
            table,
            Format::Csv,
            Hints {
                columns: &[name.into()],
                ..Hints::default()
            },
        )
    };
    assert_eq!(
        (chosen(" notes").as_str(), chosen("2").as_str()),
        ("Like new", "Notes|Like new")
    );
    let error = Document::parse_with(
        table,
        Format::Csv,
        Hints {
            columns: &["Note".into()],
            ..Hints::default()
        },
    );
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("no column \"Note\"; give a number from 1 to 2")
    );
}

#[test]
fn what_is_ambiguous_or_broken_is_refused() {
    let cause = |table| Document::parse(table, Format::Csv).unwrap_err().to_string();
    assert!(cause("a,b;c\nd,e;f\n").contains("either ',' or ';'"));
    assert!(cause("a,b\nc,\"d\ne,f\n").starts_with("line 2: a quoted cell does not end"));
}

/// The number of cells in each row.
fn shape(table: &str) -> Vec<usize> {
    let outside_quotes: String = table.split('"').step_by(2).collect();
    outside_quotes
        .split('\n')
        .map(|row| row.split(',').count())
        .collect()
}

proptest! {
    #![proptest_config(property_config(500))]

    #[test]
    fn any_translation_keeps_the_shape(
        cells in soup("a b,¦é\n¦\"c, d\",¦\"e \"\"f\"\"\ng\"\n¦,¦\n¦12,¦=A1,¦- h i,"),
        seed: u64,
    ) {
        let table = format!("sep=,\n{cells}");
        let translated = scrambled(&table, Format::Csv, "x¦,¦\"¦\n¦=¦ ¦;", seed).unwrap();
        prop_assert_eq!(shape(&translated), shape(&table));
    }
}
