use crate::common::{scrambled, segments, soup, translate};
use neroli_formats::Format::Markdown;
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser};

#[test]
fn only_prose_is_found_whatever_the_line_ends() {
    let expected = "The garden guide|Growing {red} tomatoes|Tomatoes need a lot of sun, and they grow best in a warm place that is \
        sheltered from the wind. Read {the full guide} before you run @.{}|Guide|Young plants are {very} fragile, so keep them \
        inside until the {last frost}.|Buy the seeds|Press @ and {wait} *smile*\nThen go home.|Plant|Water each day|\
        Small tree|2 | 3 litres|A red tomato on a table|Thank you for {reading} this & more.|The soil must stay wet.";
    for end in ["\n", "\r\n", "\r"] {
        let source = format!(
            "\u{FEFF}{}",
            include_str!("../samples/guide.md").replace('\n', end)
        );
        assert_eq!(segments(&source, Markdown), expected, "{end:?}");
    }
    assert_eq!(
        segments("---\nA line between rules\n\n---\n", Markdown),
        "A line between rules"
    );
}

#[test]
fn text_is_escaped_only_where_it_would_be_syntax() {
    for (source, translation, expected) in [
        ("a", "x * y_z [sic] & <3", "x * y_z [sic] & <3"),
        ("a", "*x* `y` &amp;", "\\*x\\* \\`y\\` \\&amp;"),
        ("a", "1. x", "1\\. x"),
        ("- a", "# x", "- \\# x"),
        ("# a", "- x #", "# \\- x \\#"),
        ("|a|\n|-|", "x|y", "|x\\|y|\n|-|"),
        ("a [b](c)", "x!{y}", "x\\![y](c)"),
        ("a _b_ c", "中{文}字", "中<em>文</em>字"),
        (
            "a [b] [c][]\n\n[b]: d\n[c]: d",
            "[b] {x} {c}",
            "\\[b] [x][b] [c][]\n\n[b]: d\n[c]: d",
        ),
        ("a [b]\n\n[b]: d", "x {b}", "x [b]\n\n[b]: d"),
        (
            "> one two three\r\n> four five six",
            "um dois três - quatro cinco",
            "> um dois\r\n> três - quatro cinco",
        ),
    ] {
        assert_eq!(translate(source, Markdown, &[translation], None), expected);
    }
}

/// The tags of the rendered page, without the descriptions of images.
fn tags(markdown: &str) -> Vec<String> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut html = String::new();
    let events = Parser::new_ext(markdown, options)
        .filter(|event| !matches!(event, Event::Text(_) | Event::SoftBreak));
    pulldown_cmark::html::push_html(&mut html, events);
    let mut tags: Vec<_> = html
        .split('<')
        .filter_map(|tag| Some(tag.split_once('>')?.0.to_owned()))
        .collect();
    tags.sort();
    tags
}

const PARTS: &str = "one ¦two¦ three ¦*a* ¦**b c** ¦_d_ ¦~~e~~ ¦[f *g*](h) ¦[r] ¦[r][] ¦[i][r] ¦`j` ¦![k](l) ¦\
        <http://m> ¦<b>n</b> ¦\\*¦&amp;¦ < ¦é¦中¦\nx¦\n\n¦\n\n# ¦\n\n> ¦\n> y¦\n\n- ¦\n\n1. ¦\n\n|o|p|\n|-|-|\n|q ";
const ADDED: &str = "*¦_¦`¦[¦]¦[r]¦(x)¦<u>¦!¦# ¦- ¦1. ¦>¦|¦\\¦&lt;¦~~¦: ¦ ¦    ¦=¦\n¦new words";

proptest! {
    #![proptest_config(neroli_testkit::property_config(5000))]

    #[test]
    fn markup_survives_any_translation(text in soup(PARTS), seed: u64) {
        let source = format!("[r]: s\n\n{text}");
        let output = scrambled(&source, Markdown, ADDED, seed).unwrap();
        prop_assert_eq!(tags(&source), tags(&output), "{:?}", output);
    }
}
