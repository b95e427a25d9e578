//! Fenced code and wrapped paragraphs in plain text.

use crate::common::{segments_with, soup};
use neroli_formats::{Document, Format, Hints, LineEnds};
use neroli_text::Segment;
use proptest::prelude::*;

fn fenced() -> Hints<'static> {
    let mut hints = Hints::default();
    hints.plain_text.skips_fences = true;
    hints
}

fn wrapped() -> Hints<'static> {
    let is_common_word = &|word: &str| ["well", "known", "to", "day", "today"].contains(&word);
    let mut hints = fenced();
    hints.plain_text.line_ends = LineEnds::Wrapped;
    hints.plain_text.is_common_word = Some(is_common_word);
    hints
}

#[test]
fn fenced_code_is_left_alone() {
    for (source, expected) in [
        ("Run:\n```\ngit pull\n\nmake\n```\nDone.", "Run:\n|\nDone."),
        (
            "a\r\n  ````md\r\n```\r\n````\r\nb\n~~~sh\nls\n~~~",
            "a\r\n|\r\nb\n|",
        ),
        ("```\nnever closed", "```\nnever closed"),
        (
            "One\n~~~\nText\nTwo\n~~~\n```a``` b\n```",
            "One\n~~~\nText\nTwo\n~~~\n```a``` b\n```",
        ),
    ] {
        assert_eq!(segments_with(source, Format::Text, fenced()), expected);
    }
}

#[test]
fn wrapped_text_gives_its_paragraphs_and_items() {
    for (source, expected) in [
        (
            "the trans-\n  port to-\nday is well-\nknown in mid-\nMay -\nyes",
            "the transport today is well-known in mid-May -\nyes",
        ),
        (
            "Buy:\n- fresh\n  bread\n* eggs\n2) tea\nThanks",
            "Buy:|fresh\nbread|eggs|tea|Thanks",
        ),
        ("Count to\n10. Then stop.", "Count to\n10. Then stop."),
        (
            "Ana wrote:\n> I will\n> come.\n>\n> > If\n> > so\nGood.\n-- \nRui",
            "Ana wrote:|I will\ncome.|If\nso|Good.|Rui",
        ),
        (
            "From: Ana\nSubject: Lunch\n\n>>pt<< Hi",
            "From: Ana|Subject: Lunch|>>pt<< Hi",
        ),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            assert_eq!(
                segments_with(&source.replace('\n', end), Format::Text, wrapped()),
                expected
            );
        }
    }
}

proptest! {
    #![proptest_config(neroli_testkit::property_config(5000))]

    #[test]
    fn untranslated_text_comes_back(source in soup("é¦to¦A¦-¦\u{AD}¦ ¦\n¦\n¦\r\n¦\u{2029}¦>¦1.¦• ¦```¦~~~¦:")) {
        for hints in [fenced(), wrapped()] {
            let document = Document::parse_with(&source, Format::Text, hints).unwrap();
            let untranslated: Vec<_> = document.segments().iter().map(Segment::untranslated).collect();
            prop_assert_eq!(&document.render(&source, &untranslated, None).text, &source);
        }
    }
}
