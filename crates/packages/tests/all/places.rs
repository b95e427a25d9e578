use neroli_testkit::package::PackageKind::{self, Book, OpenDocument, Sheet, Slide, Word};
use neroli_testkit::package::pack;

use super::{open, write};

/// Each segment's text and place.
fn places(file: Vec<u8>) -> Vec<String> {
    let mut package = open(file, None);
    let places = package.places();
    assert_eq!(places.len(), package.segments().len());
    let pairs = package.segments().iter().zip(places);
    pairs
        .map(|(segment, place)| format!("{}: {place}", segment.text()))
        .collect()
}

/// A part of this kind, with another root.
fn part(kind: PackageKind, root: &str, markup: &str) -> String {
    let (_, whole) = kind.parts(markup).pop().unwrap();
    let own_root = whole[1..].split(' ').next().unwrap();
    let start = whole.replacen(own_root, root, 1);
    format!("{}</{root}>", &start[..start.rfind('<').unwrap()])
}

/// Each link has its target for its id.
fn links(targets: &[&str]) -> String {
    let link =
        |target: &&str| format!(r#"<Relationship Id="{target}" Type="r/a" Target="{target}"/>"#);
    format!(
        "<Relationships>{}</Relationships>",
        targets.iter().map(link).collect::<String>()
    )
}

fn office_file(mut parts: Vec<(&str, String)>) -> Vec<u8> {
    let main = r#"<Relationships><Relationship Type="r/officeDocument" Target="main.xml"/></Relationships>"#;
    parts.push(("[Content_Types].xml", "<Types/>".to_owned()));
    parts.push(("_rels/.rels", main.to_owned()));
    pack(&parts)
}

fn paragraph(before: &str, text: &str) -> String {
    format!("<w:p><w:r>{before}<w:t>{text}</w:t></w:r></w:p>")
}

#[test]
fn word_has_headings_paragraphs_and_tables() {
    let heading =
        r#"<w:p><w:pPr><w:pStyle w:val="Titulo1"/></w:pPr><w:r><w:t>Terms</w:t></w:r></w:p>"#;
    let table = format!(
        "<w:tbl><w:tr/><w:tr><w:tc/><w:tc>{}</w:tc></w:tr></w:tbl>",
        paragraph("", "Cell")
    );
    let body = [
        &paragraph("", "One"),
        heading,
        "<w:p/>",
        &paragraph("", "Two"),
        &table,
    ]
    .concat();
    let mut parts = Word.parts(&body);
    let style = r#"<w:style w:styleId="Titulo1"><w:name w:val="heading 1"/></w:style>"#;
    let notes = format!(
        r#"<w:footnote w:type="separator"/><w:footnote>{}</w:footnote>"#,
        paragraph("", "Note")
    );
    parts.push(("word/styles.xml", part(Word, "w:styles", style)));
    parts.push(("word/footnotes.xml", part(Word, "w:footnotes", &notes)));
    parts.push((
        "word/header1.xml",
        part(Word, "w:hdr", &paragraph("", "Top")),
    ));
    assert_eq!(
        places(pack(&parts)),
        [
            "One: paragraph 1",
            "Terms: “Terms”, heading",
            "Two: “Terms”, paragraph 1",
            "Cell: “Terms”, table 1, row 2, column 2",
            "Note: footnote 1",
            "Top: header",
        ]
    );
}

#[test]
fn a_page_that_word_has_noted_counts_once() {
    let new_page = "<w:lastRenderedPageBreak/>";
    let cell = format!("<w:tc>{}</w:tc>", paragraph(new_page, "Cell"));
    let body = [
        &paragraph("", "One"),
        r#"<w:p><w:r><w:br w:type="page"/></w:r></w:p>"#,
        &paragraph(new_page, "Two"),
        &format!("<w:tbl><w:tr>{cell}{cell}</w:tr></w:tbl>"),
        &paragraph("", "Three"),
    ];
    assert_eq!(
        places(Word.file(&body.concat())),
        [
            "One: page 1, paragraph 1",
            "Two: page 2, paragraph 2",
            "Cell: page 3, table 1, row 1, column 1",
            "Cell: page 3, table 1, row 1, column 2",
            "Three: page 3, paragraph 3",
        ]
    );
}

#[test]
fn slides_count_in_the_order_shown_and_own_their_notes() {
    let text = |root, text: &str| {
        part(
            Slide,
            root,
            &format!("<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"),
        )
    };
    let list = r#"<p:sldIdLst xmlns:r="r"><p:sldId id="256" r:id="b.xml"/><p:sldId id="257" r:id="a.xml"/></p:sldIdLst>"#;
    let file = office_file(vec![
        ("main.xml", part(Slide, "p:presentation", list)),
        ("_rels/main.xml.rels", links(&["a.xml", "b.xml"])),
        ("a.xml", text("p:sld", "Last")),
        (
            "_rels/a.xml.rels",
            links(&["n.xml", "a.xml", "missing.xml"]),
        ),
        ("b.xml", text("p:sld", "First")),
        ("n.xml", text("p:notes", "Smile")),
    ]);
    assert_eq!(
        places(file),
        ["Last: slide 2", "First: slide 1", "Smile: slide 2, notes"]
    );
}

#[test]
fn a_shared_string_has_its_first_cell() {
    let list = r#"<sheets xmlns:r="r"><sheet name="R&amp;D" r:id="a.xml"/></sheets>"#;
    let cells = r#"<sheetData><row r="2"><c t="inlineStr"><is><t>Own</t></is></c><c r="C2" t="s"><v>1</v></c><c r="D2" t="s"><v>1</v></c></row></sheetData>"#;
    let file = office_file(vec![
        ("main.xml", part(Sheet, "workbook", list)),
        (
            "_rels/main.xml.rels",
            links(&["a.xml"]).replace(
                "</",
                r#"<Relationship Type="r/sharedStrings" Target="s.xml"/></"#,
            ),
        ),
        ("a.xml", part(Sheet, "worksheet", cells)),
        (
            "s.xml",
            part(Sheet, "sst", "<si><t>Spare</t></si><si><t>Paid</t></si>"),
        ),
    ]);
    assert_eq!(
        places(file),
        [
            "Own: sheet “R&D”, cell A2",
            "Paid: sheet “R&D”, cell C2 and 1 more"
        ]
    );
}

#[test]
fn open_document_has_paragraphs_slides_and_cells() {
    let of = |markup| places(OpenDocument.file(markup));
    assert_eq!(
        of("<text:h>Terms</text:h><text:p>One</text:p>"),
        ["Terms: “Terms”, heading", "One: “Terms”, paragraph 1"]
    );
    assert_eq!(
        of(
            "<office:presentation><page/><page><notes><text:p>Smile</text:p></notes></page></office:presentation>"
        ),
        ["Smile: slide 2, notes"]
    );
    let sheet = r#"<office:spreadsheet><table:table table:name="Costs"><table:table-row table:number-rows-repeated="9"/><table:table-row><table:table-cell table:number-columns-repeated="27"/><table:table-cell><text:p>Paid</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet>"#;
    assert_eq!(of(sheet), ["Paid: sheet “Costs”, cell AB10"]);
}

#[test]
fn a_book_has_chapters() {
    let found = places(Book.file("<h1>Spring</h1><p>It rains.</p>"));
    assert!(found[1].starts_with("It rains.: chapter “"), "{found:?}");
    assert!(found[1].ends_with("”, “Spring”, paragraph 1"), "{found:?}");
    assert!(found[2].ends_with(": title and contents"), "{found:?}");
}

#[test]
fn a_translation_that_cannot_be_used_is_told() {
    let source = r#"<dataValidation errorTitle="Wrong date" error="Try again"/>"#;
    let written = write(Sheet, source, &[&"a".repeat(33), "Tente"], None);
    assert_eq!(written.is_unchanged, [true, false]);
}
