use neroli_packages::{Package, PackageSettings, WrittenPackage};
use neroli_testkit::package::PackageKind::{OpenDocument, Sheet};
use neroli_testkit::segments::translations;

use super::{segments, translate, write};

const WORDS: [(&str, &str); 11] = [
    ("Paid", "Pago"),
    ("paid", "pago"),
    ("Open", "Aberto"),
    ("Settled", "Pago"),
    ("Price", "Preço"),
    ("Cost", "Custo"),
    ("Charge", "preço"),
    ("Good", "Bom"),
    ("Pa*", "Pá*"),
    ("Price\n\nPaid", "Preço\u{1}\u{1}Pago"),
    ("Total", "=Soma"),
];

/// A cell is a text, or a formula after `=`, which may have its last result after `→`.
fn sheet(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| match text.strip_prefix('=').filter(|own| *own != "Soma") {
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        Some(formula) => {
            let formula = formula.replace('&', "&amp;").replace('<', "&lt;");
            match formula.split_once('→') {
                Some((own, "")) => format!(r#"<c t="str"><f>{own}</f></c>"#),
                Some((own, result)) => format!(r#"<c t="str"><f>{own}</f><v>{result}</v></c>"#),
                None => format!("<c><f>{formula}</f></c>"),
            }
        }
    };
    let row = |cells: &&[&str]| format!("<row>{}</row>", String::from_iter(cells.iter().map(cell)));
    format!(
        "<sheetData>{}</sheetData>",
        String::from_iter(rows.iter().map(row))
    )
}

fn by_dictionary(file: Vec<u8>, columns: &[String]) -> WrittenPackage {
    let package = Package::open(
        file,
        PackageSettings {
            columns,
            ..PackageSettings::default()
        },
    )
    .unwrap();
    let look_up = |text: &str| WORDS.iter().find(|own| own.0 == text).expect(text).1;
    let texts = Vec::from_iter(package.segments().iter().map(|own| look_up(own.text())));
    let translated = translations(package.segments(), &texts);
    package.write(translated).unwrap()
}

fn translated(markup: &str) -> String {
    Sheet
        .markup(&by_dictionary(Sheet.file(markup), &[]).bytes)
        .replace(" xml:space=\"preserve\"", "")
}

#[test]
fn only_text_cells_are_read_and_none_becomes_a_formula() {
    assert_eq!(segments(Sheet, &sheet(&[&["Total", "=A1→Total"]])), "Total");
    assert_eq!(translated(&sheet(&[&["Total"]])), sheet(&[&["=Soma"]]));
}

#[test]
fn compared_text_changes_in_cells_formulas_and_results_alike() {
    let formulas = [
        [
            r#"=IF(A1="paid","Good",0)→Good"#,
            r#"=IF(A1="pago","Bom",0)→Bom"#,
        ],
        [r#"=COUNTIF(A:A,"<>Paid")"#, r#"=COUNTIF(A:A,"<>Pago")"#],
        [
            r#"=VLOOKUP("Open",A1:A2,1,FALSE)→Open"#,
            r#"=VLOOKUP("Aberto",A1:A2,1,FALSE)→Aberto"#,
        ],
        [r#"=A1&" "&A2→Paid Open"#, r#"=A1&" "&A2→"#],
    ];
    for [source, wanted] in formulas {
        assert_eq!(
            translated(&sheet(&[&["Paid", source], &["Open"]])),
            sheet(&[&["Pago", wanted], &["Aberto"]])
        );
    }
}

#[test]
fn text_stays_where_its_letters_or_its_order_count() {
    let formulas = [
        r#"=VLOOKUP("Paid",A1:A2,1)"#,
        r#"=COUNTIF(A1:A2,"Pa*")"#,
        r#"=SEARCH("ai",A1)+LEN(A2)"#,
        "=EXACT(A1,A2)",
        "=A1<A2",
        r#"=SUM(INDIRECT(A1&"!D1"),INDIRECT(A2))"#,
    ];
    for formula in formulas {
        let with = |last: &str| sheet(&[&["Paid", formula], &["Open"], &[last]]);
        assert_eq!(translated(&with("Good")), with("Bom"), "{formula}");
        let warnings = by_dictionary(Sheet.file(&with("Good")), &[]).warnings;
        assert!(
            warnings[0].ends_with("A1 “Paid”, A2 “Open”"),
            "{warnings:?}"
        );
    }
}

#[test]
fn two_compared_texts_never_become_one() {
    let with = |last: &str| sheet(&[&["Paid", "=COUNTIF(A:A,A1)"], &["Settled"], &[last]]);
    assert_eq!(translated(&with("Open")), with("Aberto"));
}

#[test]
fn a_reference_that_is_put_together_reaches_only_what_it_can_name() {
    let name = r#"<definedName name="ListOne">$A$1</definedName>"#;
    for formula in [
        r#"=LEN(INDIRECT("List"&D1))"#,
        r#"=LEN(INDIRECT(D1&"!A1"))"#,
    ] {
        let with = |last: &str| sheet(&[&["Paid", formula], &[last]]) + name;
        assert_eq!(translated(&with("Good")), with("Bom"), "{formula}");
    }
    let anywhere = sheet(&[&["Paid", "=LEN(INDIRECT(D1))"], &["Good"]]);
    assert_eq!(translated(&anywhere), anywhere);
}

fn drop_down(cells: &str, choices: &str) -> String {
    format!(
        r#"<dataValidation type="list" sqref="{cells}"><formula1>{choices}</formula1></dataValidation>"#
    )
}

#[test]
fn a_choice_that_nobody_has_picked_yet_stays_where_its_letters_would_count() {
    for formula in ["=LEN(A1)", r#"=COUNTIF(A:A,"O*")"#, "=SUM(INDIRECT(A1))"] {
        for choices in [r#""Paid,Open""#, "$C$1:$C$2"] {
            let with = |last: &str| {
                sheet(&[&["Paid", formula, "Paid", last], &["=1", "=1", "Open"]])
                    + &drop_down("A1:A9", choices)
            };
            assert_eq!(translated(&with("Good")), with("Bom"), "{formula}");
        }
    }
}

#[test]
fn a_drop_down_that_picks_the_next_ones_list_reaches_only_those_lists() {
    // A text that is put together in reach of the second list would keep all of that list.
    let with = |[first, second, apart]: [&str; 3]| {
        sheet(&[&["Price", first, first, second, apart, r#"=A1&"!""#]])
            + &drop_down("A1", r#""Price,Cost""#)
            + &drop_down("B1", "INDIRECT(A1)")
            + r#"<definedName name="Price">$C$1</definedName><definedName name="Cost">$D$1</definedName>"#
    };
    assert_eq!(
        translated(&with(["Paid", "Open", "Good"])),
        with(["Pago", "Aberto", "Bom"])
    );
}

#[test]
fn an_address_in_a_cell_or_a_literal_reaches_what_it_names() {
    let names = r#"<definedName name="Price">$A$1</definedName><definedName name="Cost">$C$1</definedName>"#;
    for formula in [
        r#"=LEN(INDIRECT("A1"))"#,
        r#"=LEN(INDIRECT("'Sheet 1'!$A$1"))"#,
        "=LEN(INDIRECT(C1))",
        "=LEN(INDIRECT(E1))",
    ] {
        let with = |last: &str| {
            sheet(&[
                &["Paid", formula, "Price", "Cost", "=INDIRECT(D1)"],
                &[last],
            ]) + names
        };
        let result = translated(&with("Good"));
        assert!(
            result.contains(">Paid<") && result.contains(">Bom<"),
            "{formula}: {result}"
        );
    }
    let put_together = sheet(&[&["Paid", "=LEN(INDIRECT(C1))", r#"="A"&2"#], &["Good"]]);
    assert_eq!(translated(&put_together), put_together);
}

fn table(names: [&str; 2], formula: &str) -> String {
    let columns = names
        .map(|name| format!(r#"<tableColumn name="{name}"/>"#))
        .concat();
    sheet(&[&names, &[formula]])
        + &format!(
            r#"<table displayName="Bills" ref="A1:B2"><tableColumns>{columns}</tableColumns></table>"#
        )
}

#[test]
fn a_tables_columns_equal_its_header() {
    assert_eq!(
        translated(&table(["Price", "Cost"], "=1")),
        table(["Preço", "Custo"], "=1")
    );
    let alike = table(["Price", "Charge"], "=1");
    assert_eq!(translated(&alike), alike);
    let formula = "=SUM(Bills[Cost])";
    assert_eq!(
        translated(&table(["Price", "Cost"], formula)),
        table(["Preço", "Cost"], formula)
    );
}

#[test]
fn a_header_with_a_line_end_still_equals_its_columns_name() {
    let with = |first: &str, second: &str| {
        let column = format!(r#"<tableColumn name="{first}_x000d__x000a_{second}"/>"#);
        sheet(&[&[&format!("{first}_x000D_\n{second}")]])
            + &format!(r#"<table ref="A1:A2"><tableColumns>{column}</tableColumns></table>"#)
    };
    assert_eq!(translated(&with("Price", "Paid")), with("Preço", "Pago"));
}

#[test]
fn columns_can_be_chosen() {
    let with = |last: &str| sheet(&[&["Price", "Cost"], &["Open", last]]);
    let written = by_dictionary(Sheet.file(&with("Good")), &["Cost".to_owned()]);
    assert_eq!(
        Sheet
            .markup(&written.bytes)
            .replace(" xml:space=\"preserve\"", ""),
        with("Bom")
    );
}

#[test]
fn an_open_document_sheet_follows_the_same_rules() {
    let with = |paid: &str| {
        let text = |own: &str| {
            format!(
                r#"<table:table-cell office:value-type="string"><text:p>{own}</text:p></table:table-cell>"#
            )
        };
        let formula = format!(
            r#"<table:table-cell table:formula="of:=LEN([.B1])+([.A1]=&quot;{paid}&quot;)"/>"#
        );
        let row = format!(
            "<table:table-row>{}{}{formula}</table:table-row>",
            text(paid),
            text("Open")
        );
        format!(
            r#"<office:spreadsheet><table:table table:name="One">{row}</table:table></office:spreadsheet>"#
        )
    };
    let written = by_dictionary(OpenDocument.file(&with("Paid")), &[]);
    assert_eq!(OpenDocument.markup(&written.bytes), with("Pago"));
}

#[test]
fn the_choices_of_an_open_document_drop_down_stay_the_same_as_its_cells() {
    for choices in ["&quot;Paid&quot;;&quot;Open&quot;", "[$One.$A$1:.$B$1]"] {
        let with = |good: &str| {
            let cell =
                |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
            let cells = String::from_iter(["Paid", "Open", good].map(cell));
            let rule = format!(
                r#"<table:content-validation table:name="a" table:condition="of:cell-content-is-in-list({choices})" table:base-cell-address="One.D1"/>"#
            );
            let chosen = r#"<table:table-cell table:content-validation-name="a"><text:p>Paid</text:p></table:table-cell>"#;
            let formula = r#"<table:table-cell table:formula="of:=[.D1]=&quot;Open&quot;"/>"#;
            format!(
                r#"<office:spreadsheet><table:content-validations>{rule}</table:content-validations><table:table table:name="One"><table:table-row>{cells}{chosen}{formula}</table:table-row></table:table></office:spreadsheet>"#
            )
        };
        let written = by_dictionary(OpenDocument.file(&with("Good")), &[]);
        assert_eq!(OpenDocument.markup(&written.bytes), with("Bom"));
    }
}

#[test]
fn a_mention_follows_its_name() {
    let with = |text: &str, start: usize| {
        format!(
            r#"<threadedComment><text>{text}</text><mentions><mention startIndex="{start}" length="4"/></mentions></threadedComment>"#
        )
    };
    let source = with("Ask @Ana now", 4);
    assert_eq!(segments(Sheet, &source), "Ask @ now");
    assert_eq!(
        translate(Sheet, &source, &["Pergunte já a 0"], None),
        with("Pergunte já a @Ana", 14)
    );
}

#[test]
fn text_that_would_pass_its_limit_stays() {
    let source = r#"<dataValidation errorTitle="Wrong date"/>"#;
    let written = write(Sheet, source, &[&"a".repeat(33)], None);
    assert_eq!(
        (
            Sheet.markup(&written.bytes).as_str(),
            written.warnings.len()
        ),
        (source, 1)
    );
}
