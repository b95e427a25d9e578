//! XML of any vocabulary.

use neroli_formats::{Document, Format, Hints, TagRules};
use neroli_testkit::property_config;
use proptest::prelude::*;

use crate::common::{segments_with, soup, translate_with};

fn rules() -> TagRules {
    let names = |name: &str| vec![name.to_owned()];
    let (ignored, splitting, non_splitting) = (names("x"), names("br"), names("part"));
    TagRules {
        ignored,
        splitting,
        non_splitting,
        detects_outline: true,
        keeps_lines: false,
    }
}

fn hints(rules: &TagRules) -> Hints<'_> {
    Hints {
        tags: Some(rules),
        ..Hints::between(Some("en"), None)
    }
}

#[test]
fn tags_beside_text_are_part_of_it_and_others_divide() {
    for (source, expected) in [
        (
            "<?xml version='1.0'?><a><title>One</title><script>Two <b>too</b></script></a>",
            "One|Two {too}",
        ),
        (
            "Press <x>the <br/>key</x> or <y id='1'/> now",
            "Press @ or @ now",
        ),
        ("<p>One <b>two<br/>three</b></p>", "One |two|three"),
        (
            "<a xml:lang='de'><b xml:lang='en-GB'>One</b><b xml:lang='nb'>To</b></a>",
            "One",
        ),
        ("<part>One </part><part>sentence</part>", "{One }{sentence}"),
        ("<p>R&D &amp; a\r\n    line&#33;</p>", "R&D & a line!"),
        ("<a><![CDATA[1 < 2 is true]]></a>", "1 < 2 is true"),
    ] {
        assert_eq!(
            segments_with(source, Format::Xml, hints(&rules())),
            expected
        );
    }
    let flat = TagRules {
        detects_outline: false,
        ..rules()
    };
    assert_eq!(
        segments_with("<a>One</a> <b>two</b>", Format::Xml, hints(&flat)),
        "{One} {two}"
    );
}

#[test]
fn new_text_stays_text() {
    let written = translate_with(
        "<a>One</a><b><![CDATA[Two]]></b>",
        Format::Xml,
        &["<&", "<&]]>"],
        hints(&rules()),
    );
    assert_eq!(
        written,
        "<a>&lt;&amp;</a><b><![CDATA[<&]]]]><![CDATA[>]]></b>"
    );
}

#[test]
fn a_file_needs_no_rules_and_comes_to_declare_utf8() {
    let source = "<?xml version='1.0' encoding='latin1'?><a><b>One</b><c>Two</c></a>";
    assert_eq!(
        translate_with(source, Format::Xml, &["Um", "Dois"], Hints::default()),
        "<?xml version='1.0' encoding='utf-8'?><a><b>Um</b><c>Dois</c></a>"
    );
}

#[test]
fn xml_is_asked_for_by_name_and_not_by_extension() {
    assert_eq!("xml".parse::<Format>().unwrap(), Format::Xml);
    assert_eq!(Format::from_extension("xml"), Some(Format::Android));
    assert_eq!(Format::Android.aliases().count(), 0);
}

#[test]
fn what_is_not_xml_is_refused() {
    for source in [
        "a\n<b>c",
        "a\n</b>",
        "<a>\n</b>",
        "a\nb < c, d > e",
        &format!("\n{}", "<a>".repeat(201)),
    ] {
        assert!(
            Document::parse_with(source, Format::Xml, hints(&rules())).is_err(),
            "{source}"
        );
    }
    assert_eq!(
        Document::parse_with("a\n<b>c", Format::Xml, hints(&rules()))
            .unwrap_err()
            .line,
        2
    );
}

proptest! {
    #![proptest_config(property_config(500))]

    #[test]
    fn untranslated_segments_give_back_every_byte(
        source in soup("<a>é</a>¦<b>word <i>in</i></b>¦<part>a</part>¦<x>b</x>¦<br/>¦<y/>¦ ¦\r\n¦one¦&amp;¦&own;¦& ¦<!--c-->¦<![CDATA[d>]]>¦\u{FEFF}"),
    ) {
        let document = Document::parse_with(&source, Format::Xml, hints(&rules())).unwrap();
        let same: Vec<_> = document.segments().iter().map(|segment| segment.untranslated()).collect();
        prop_assert_eq!(document.render(&source, &same, None).text, source);
    }
}
