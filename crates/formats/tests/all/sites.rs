//! The dialects of Markdown, and links to headings.

use crate::common::{scrambled, segments, soup, translate, translate_with};
use neroli_formats::Format::{Html, Markdown};
use neroli_formats::{Hints, Site};
use proptest::prelude::*;

#[test]
fn the_prose_of_each_dialect_is_found_whatever_the_line_ends() {
    let expected = "A red car|It is fast, and small.|See {the parts} and @ more.|All of them|The parts|Take {care}|\
        The door is heavy.|Open it.|A hint|Close it.|The first one|Some @ text.|Other text|Hot|Do not touch.|\
        The garden|A term|Its meaning is @, [not this one].|Use {it}|now|later";
    for end in ["\n", "\r\n"] {
        assert_eq!(
            segments(
                &include_str!("../samples/site.mdx").replace('\n', end),
                Markdown
            ),
            expected,
            "{end:?}"
        );
    }
}

#[test]
fn what_only_looks_like_a_dialect_is_prose_or_code() {
    for (source, expected) in [
        (
            "We can\nimport goods from 'abroad'",
            "We can import goods from 'abroad'",
        ),
        (
            "```\n!!! note \"Code\"\nimport a from 'b'\n```\nText",
            "Text",
        ),
        ("Write `{{` and `}}` there", "Write @ and @ there"),
        ("The value\n{{ x }}\nis small", "The value @ is small"),
        (
            "|a|\n|-|\n{% for x in y %}\n|b|\n|c|\n{% endfor %}",
            "a|b|c",
        ),
    ] {
        assert_eq!(segments(source, Markdown), expected);
    }
}

#[test]
fn front_matter_and_titles_stay_valid() {
    for (source, translation, expected) in [
        (
            "---\ntitle: A b\n---\n",
            "Não: sim",
            "---\ntitle: \"Não: sim\"\n---\n",
        ),
        (
            "---\ntitle: 'A b'\n---\n",
            "l'eau",
            "---\ntitle: 'l''eau'\n---\n",
        ),
        (
            "+++\ntitle = 'A b'\n[x]\ntitle = 'C'\n+++\n",
            "l'eau",
            "+++\ntitle = \"l'eau\"\n[x]\ntitle = 'C'\n+++\n",
        ),
        ("[a]: b \"A b\"", "o \"x\"", "[a]: b \"o ”x”\""),
    ] {
        assert_eq!(translate(source, Markdown, &[translation], None), expected);
    }
}

#[test]
fn a_heading_that_is_linked_to_keeps_its_id() {
    let source = "[1](#set-up) [2](#set-up_1) [3](#caf%C3%A9) [4](#own)\n\n# Set up\n# Set up\n# Café\n# B {#own}\n# C `d`\n";
    let (texts, mut site) = (["A", "B", "C", "D", "E 0"], Site::default());
    site.add_links("[x](page.md#c-d) [y](#b)");
    let headings = |site: &Site| {
        let output = translate_with(
            source,
            Markdown,
            &texts,
            Hints {
                site: Some(site),
                ..Hints::default()
            },
        );
        output.split_once("\n\n").unwrap().1.to_owned()
    };
    let expected = "# <a id=\"set-up\"></a>A\n# <a id=\"set-up_1\"></a>B\n# <a id=\"café\"></a>C\n# D {#own}\n# <a id=\"c-d\"></a>E `d`\n";
    assert_eq!(headings(&site), expected);
    site.needs_heading_ids = true;
    assert_eq!(
        headings(&site),
        "# A {#set-up}\n# B {#set-up_1}\n# C {#café}\n# D {#own}\n# E `d` {#c-d}\n"
    );
}

#[test]
fn a_form_shows_translations_and_submits_what_it_did() {
    let source = "<meta name=description content=One><svg><text>Two</text><style>a{}</style></svg>\
        <input type=submit value=Three><input type=submit name=do value=Save><input value=Mine>\
        <select><option> Four &amp; \"x\" <option value=v>Five<option>{{ a }} b</select>";
    let expected = "<meta name=description content=\"A\"><svg><text>B</text><style>a{}</style></svg>\
        <input type=submit value=\"C\"><input type=submit name=do value=Save><input value=Mine>\
        <select><option value=\"Four &amp; &quot;x&quot;\"> D <option value=v>E<option>{{ a }} b</select>";
    assert_eq!(
        translate(source, Html, &["A", "B", "C", "D", "E"], None),
        expected
    );
}

/// Each is a line of pure syntax.
const LINES: [&str; 8] = [
    "!!! note",
    ":::tip",
    ":::",
    "{% hint a=\"b\" %}",
    "{{% /steps %}}",
    "<Tabs>",
    "--8<-- \"a\"",
    "{: .wide }",
];
const PARTS: &str = "one two ¦three\nfour ¦*a b* ¦{{ x }} ¦\\(y^2\\) ¦`z` ¦\n\n¦\n\n- c ¦\n!!! note\nd ¦\n:::tip\ne ¦\n:::\n¦\
    \n{% hint a=\"b\" %}\nf ¦\n{{% /steps %}}\n¦\n\n<Tabs>\nG ¦\n--8<-- \"a\"\n¦\n{: .wide }\n";

proptest! {
    #![proptest_config(neroli_testkit::property_config(2000))]

    #[test]
    fn a_line_of_syntax_stays_a_line(source in soup(PARTS), seed: u64) {
        let output = scrambled(&source, Markdown, "new words¦*¦ ¦\n¦:", seed).unwrap();
        let syntax = |text: &str| text.lines().filter(|line| LINES.contains(line)).map(str::to_owned).collect::<Vec<_>>();
        prop_assert_eq!(syntax(&source), syntax(&output), "{:?}", output);
    }
}
