use neroli_testkit::package::PackageKind::Slide;

use super::{segments, translate};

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
