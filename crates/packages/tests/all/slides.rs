use neroli_testkit::package::PackageKind::Slide;
use neroli_testkit::package::{pack, part};
use neroli_testkit::segments::translations;

use super::{open, segments, translate};

#[test]
fn runs_are_joined_and_get_the_language() {
    let source = r#"<a:p><a:r><a:rPr lang="en-US" dirty="0"/><a:t>Sli</a:t></a:r><a:r><a:rPr lang="en-GB" err="1"/><a:t>de </a:t></a:r><a:fld><a:t>7</a:t></a:fld></a:p>"#;
    assert_eq!(segments(Slide, source), "Slide @");
    let expected = r#"<a:p><a:r><a:rPr lang="de-DE" dirty="0"/><a:t>Folie </a:t></a:r><a:fld><a:t>7</a:t></a:fld></a:p>"#;
    assert_eq!(translate(Slide, source, &["Folie 0"], Some("de")), expected);
}

#[test]
fn a_chart_has_labels_and_numbers() {
    let labels = "<c:f>Sheet1!A1</c:f><c:strCache><c:pt><c:v>Sales</c:v></c:pt></c:strCache>";
    let numbers =
        "<c:numCache><c:formatCode>General</c:formatCode><c:pt><c:v>1E5</c:v></c:pt></c:numCache>";
    assert_eq!(segments(Slide, &format!("{labels}{numbers}")), "Sales");
}

#[test]
fn text_that_outgrows_its_box_shrinks_or_is_reported() {
    let size = r#"<p:spPr><a:xfrm><a:ext cx="2000000" cy="400000"/></a:xfrm></p:spPr>"#;
    let shape = format!(
        "<p:sp>{size}<p:txBody><a:bodyPr/><a:p><a:r><a:t>Next steps</a:t></a:r></a:p></p:txBody></p:sp>"
    );
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="r/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let cell = "<a:tc><a:txBody><a:p><a:r><a:t>Next steps</a:t></a:r></a:p></a:txBody></a:tc>";
    let table = format!(
        r#"<a:tbl><a:tblGrid><a:gridCol w="2000000"/></a:tblGrid><a:tr h="400000">{cell}</a:tr></a:tbl>"#
    );
    let mut parts = Slide.parts(&(shape + &table));
    let list = r#"<p:presentation xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"><p:sldIdLst><p:sldId id="a"/></p:sldIdLst></p:presentation>"#;
    parts[1].1 = link("officeDocument", "ppt/presentation.xml");
    parts.push(("ppt/presentation.xml", list.to_owned()));
    parts.push((
        "ppt/_rels/presentation.xml.rels",
        link("slide", "slides/slide1.xml"),
    ));
    let write = |text: &str| {
        let package = open(pack(&parts), None);
        let translated = translations(package.segments(), &[text, text]);
        let written = package.write(translated).unwrap();
        let slide = part(&written.bytes, Slide.main_part());
        let is_smaller = slide.contains("<a:normAutofit fontScale=");
        assert_eq!(slide.contains("<a:rPr sz="), is_smaller);
        (is_smaller, written.warnings)
    };
    assert_eq!(write("Passos"), (false, vec![]));
    assert_eq!(write("Os próximos passos dela"), (true, vec![]));
    let warnings = write(&"Os próximos passos ".repeat(9)).1;
    assert!(
        warnings[0].starts_with("slide 1: a table") && warnings[1].starts_with("slide 1: the text"),
        "{warnings:?}"
    );
}
