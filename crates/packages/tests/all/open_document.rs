use neroli_testkit::package::PackageKind::OpenDocument;

use super::{segments, translate};

#[test]
fn spans_and_notes_follow_their_words() {
    let span = |text: &str| format!(r#"<text:span text:style-name="Strong">{text}</text:span>"#);
    let note = |text: &str| {
        format!("<text:note><text:note-body><text:p>{text}</text:p></text:note-body></text:note>")
    };
    let source = format!(
        "<text:p>The {} car{}.</text:p>",
        span("red"),
        note("A note")
    );
    assert_eq!(segments(OpenDocument, &source), "The {red} car{}.|A note");
    let expected = format!(
        "<text:p>O carro {}{}.</text:p>",
        span("vermelho"),
        note("Uma nota")
    );
    assert_eq!(
        translate(
            OpenDocument,
            &source,
            &["O carro {vermelho}{}.", "Uma nota"],
            None
        ),
        expected
    );
}

#[test]
fn values_formulas_and_deleted_text_are_left() {
    let cell = |attributes: &str, text: &str| {
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let source = [
        "<text:tracked-changes><text:p>Gone</text:p></text:tracked-changes>".to_owned(),
        cell(r#"office:value-type="date""#, "May 1"),
        cell(
            r#"office:value-type="string" table:formula="of:=[.A3]""#,
            "Result",
        ),
        cell(r#"office:value-type="string""#, "Total"),
    ];
    assert_eq!(segments(OpenDocument, &source.concat()), "Total");
}
