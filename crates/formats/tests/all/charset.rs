//! What a document says about its encoding.

use std::borrow::Cow;

use neroli_formats::{Document, Format, declare_utf8};
use neroli_text::Segment;

#[test]
fn utf8_is_declared_even_if_nothing_is_translated() {
    let cases = [
        (Format::Html, "<META Charset=@><p>latin1 é", "utf-8"),
        (
            Format::Html,
            "<meta content='text/html; charset=@' http-equiv=Content-Type>©",
            "utf-8",
        ),
        (
            Format::Html,
            "\u{FEFF}<?xml version='1.0' encoding='@'?>\r\n<meta charset=\"@\"/>é",
            "utf-8",
        ),
        (
            Format::Po,
            "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=@\\n\"\n\nmsgid \"a\"\nmsgstr \"é\"",
            "UTF-8",
        ),
    ];
    for (format, template, utf8) in cases {
        let (source, expected) = (
            template.replace('@', "ISO-8859-1"),
            template.replace('@', utf8),
        );
        assert_eq!(declare_utf8(&source, format), expected);
        assert!(matches!(declare_utf8(&expected, format), Cow::Borrowed(_)));

        let document = Document::parse(&source, format).unwrap();
        let untranslated: Vec<_> = document
            .segments()
            .iter()
            .map(Segment::untranslated)
            .collect();
        assert_eq!(document.render(&source, &untranslated, None).text, expected);
    }
}

#[test]
fn what_only_looks_like_a_declaration_stays() {
    let source =
        "<!-- <meta charset=latin1> --><script>'<meta charset=latin1>'</script><a charset=latin1>";
    assert_eq!(declare_utf8(source, Format::Html), source);
    assert_eq!(
        declare_utf8("<meta charset=latin1>", Format::Text),
        "<meta charset=latin1>"
    );
}
