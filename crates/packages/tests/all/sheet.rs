use neroli_testkit::package::PackageKind::Sheet;

use super::{segments, translate, write};

fn cell(text: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn table(names: [&str; 2]) -> String {
    names
        .map(|name| format!(r#"{}<tableColumn name="{name}"/>"#, cell(name)))
        .concat()
}

#[test]
fn only_text_cells_are_read_and_none_becomes_a_formula() {
    let others = r#"<sheet name="Costs"/><c t="str"><f>A1</f><v>Total</v></c><c><v>1E5</v></c>"#;
    assert_eq!(segments(Sheet, &(cell("Total") + others)), "Total");
    assert_eq!(
        translate(Sheet, &(cell("Total") + others), &["=a"], None),
        cell("=a") + others
    );
}

#[test]
fn a_tables_columns_equal_its_header() {
    assert_eq!(
        translate(Sheet, &table(["Price", "Cost"]), &["Preço", "Custo"], None),
        table(["Preço", "Custo"])
    );
    assert_eq!(
        translate(Sheet, &table(["Price", "Cost"]), &["Preço", "preço"], None),
        table(["Price", "Cost"])
    );

    let formula = "<c><f>SUM(Table1[Cost])</f></c>";
    let source = table(["Price", "Cost"]) + formula;
    assert_eq!(
        translate(Sheet, &source, &["Preço", "Custo"], None),
        table(["Preço", "Cost"]) + formula
    );
    assert!(write(Sheet, &source, &["Preço", "Custo"], None).warnings[0].ends_with("\"Cost\""));
}

#[test]
fn a_comparison_with_translated_text_gets_a_warning() {
    let source = cell("Paid") + r#"<c r="B1"><f>IF(A1="paid","Good",0)</f></c>"#;
    let warnings = write(Sheet, &source, &["Pago"], None).warnings;
    assert!(
        warnings[0].ends_with("check \"paid\" in B1 of xl/worksheets/sheet1.xml"),
        "{warnings:?}"
    );
    assert!(write(Sheet, &source, &["Paid"], None).warnings.is_empty());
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
