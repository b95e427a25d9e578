//! Which segments a page gives, and how it is written back.

use crate::common::{replace_all, scrambled, segments, segments_with, soup, translate};
use neroli_formats::{Document, Format, Hints};
use neroli_text::Segment;
use proptest::prelude::*;

/// The JavaScript package has rules of its own for live pages, and its tests read the same file.
#[test]
fn the_rules_shared_with_live_pages_hold() {
    let cases: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("../samples/html-rules.json")).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let html = case["html"].as_str().unwrap();
        let found = segments_with(html, Format::Html, Hints::between(Some("en"), None));
        let found: Vec<&str> = found.split('|').collect();
        assert_eq!(
            serde_json::json!(found),
            case["segments"],
            "{}",
            case["rule"]
        );
    }
}

#[test]
fn pages_give_the_segments_that_a_reader_sees() {
    for (source, expected) in [
        (
            "<p>\n A <b>red</b>\r\n\tcar<br>stops.\n</p>",
            "A {red}   car\nstops.",
        ),
        ("<pre>a\n\tb</pre><pre><code>let x</code></pre>", "a\n\tb"),
        (
            "<code>ls</code> lists <x-y>files</x-y><!-- c -->.",
            "@ lists {files}{}.",
        ),
        (
            "<h1><a id=x></a><a href=y><img src=z> <b>Title</b></a></h1>",
            "Title",
        ),
        (
            "<a>Home</a> · <span><a>News</a></span> <button>Go</button>",
            "Home|News|Go",
        ),
        ("<b>Good</b> <i>day</i>", "{Good} {day}"),
        (
            "H<sub>2</sub>O per m<sup>2</sup> of water<sup>1</sup> is<sup><a>2</a></sup> so",
            "H{2}O per m{2} of water{} is{} so",
        ),
        (
            "See <span translate=no title=x>A <i translate=yes>b</i></span> now",
            "See @ now|b",
        ),
        (
            "<ul><li class='a notranslate'>A<li>B</ul><p translate=no>C<p>D",
            "B|D",
        ),
        (
            "Pick <select title=T><option>A<option>B</select> or <textarea>x</textarea>.",
            "Pick @ or @.|T|A|B",
        ),
        (
            "<title>A <b> &amp; c</title><script>a<b>c</script><svg><title/>x</svg>d",
            "A <b> & c|d",
        ),
        (
            "The <b>door <i>is</b> open</i> today. <a href=",
            "The {door {is}} open{} today.",
        ),
        (
            "&notit; &#233 &bogus; 1 < 2 <img alt='a&copy=1'>",
            "¬it; é &bogus; 1 < 2|a&copy=1",
        ),
        (
            "中\n  文<b>字\n</b>好<ruby>漢<rt>kan</ruby>字 a\nb",
            "中文{字}好{漢}字 a b",
        ),
    ] {
        assert_eq!(segments(source, Format::Html), expected, "{source}");
    }
}

#[test]
fn icons_highlighted_code_and_other_languages_are_left_alone() {
    for (source, expected) in [
        (
            "<button><i class='a material-icons-round' title=Bin>delete</i> Remove</button>",
            "Bin|Remove",
        ),
        (
            "Press <mat-icon>home</mat-icon> or <i class=icon>add</i> <span class=icon>New item</span>",
            "Press @ or @ {New item}",
        ),
        (
            "<pre>x = <span class=k>True</span></pre><pre>Dear Ana</pre>",
            "Dear Ana",
        ),
        (
            "<div class='highlight'><pre>make</pre>Run it</div><pre class=language-sh>ls</pre>",
            "Run it",
        ),
        (
            "<html lang=de><p lang=EN-gb>It says <i lang=fr title=x>sortie</i>.<p lang=pt>Sim <b lang=en>yes</b>",
            "It says @.|yes",
        ),
        (
            "<p lang=''>One<p lang=und>Two<p lang=fr translate=yes>Three",
            "One|Two|Three",
        ),
    ] {
        let hints = Hints::between(Some("en"), None);
        assert_eq!(
            segments_with(source, Format::Html, hints),
            expected,
            "{source}"
        );
    }
}

#[test]
fn template_tags_are_markup() {
    for (source, expected) in [
        (
            "{% if a < b %}Welcome{% else %}Go away{% endif %}",
            "Welcome|Go away",
        ),
        (
            "You have <%= count %> new{# <b>a</b> #} notes<% end %>",
            "You have @ new{} notes",
        ),
        (
            "Hi <?= $user->name ?>, <?php if ($a > 1) { ?>come in<?php } ?>",
            "Hi @,|come in",
        ),
        (
            "<a href=\"<?= $a->b(\"c\") ?>\" title=\"By {{ t(\"x\") }}{{#if a}}new{{/if}}\">Go</a>",
            "By @|new|Go",
        ),
        (
            "<p>Open with {{ here</p><p>and close with }}</p>",
            "Open with {{ here|and close with }}",
        ),
    ] {
        assert_eq!(segments(source, Format::Html), expected, "{source}");
    }
    let page = |text: &str| format!("<html lang={{{{ lang }}}}>{text}");
    assert_eq!(
        translate(
            &page("<%= a && b %> cats"),
            Format::Html,
            &["gatos 0"],
            Some("pt")
        ),
        page("gatos <%= a && b %>")
    );
}

const TEMPLATE_PARTS: &str = "one ¦é¦<b>¦</b>¦<p title=\"¦<p title=¦\"¦>¦<¦{{¦}}¦{%¦%}¦{#¦#}¦<%¦%>¦<?php¦?>¦<?= a->b ?>¦{% if a<b %}¦&amp¦<pre>";

proptest! {
    #![proptest_config(neroli_testkit::property_config(5000))]

    #[test]
    fn template_tags_survive_any_translation(source in soup(TEMPLATE_PARTS), seed: u64) {
        let output = scrambled(&source, Format::Html, "<¦new words", seed).unwrap();
        prop_assert!(!output.contains('_'), "{:?}", output);
        prop_assert_eq!(source.matches("<?= a->b ?>").count(), output.matches("<?= a->b ?>").count(), "{:?}", output);
    }
}

#[test]
fn new_text_is_escaped_for_its_place() {
    assert_eq!(replace_all("a", Format::Text, "<&", None), "<&");
    assert_eq!(
        replace_all("<p title=a aria-label='b'>c", Format::Html, "<\"' &", None),
        "<p title=\"&lt;&quot;' &amp;\" aria-label='&lt;\"&#39; &amp;'>&lt;\"' &amp;"
    );
}

#[test]
fn declarations_follow_the_translation() {
    let page = |lang: &str, dir: &str, charset: &str| {
        format!(
            "<html lang={lang} xml:lang='{lang}' dir={dir}><meta charset={charset}>\
             <meta content='text/html; charset={charset}' http-equiv=Content-Type>a"
        )
    };
    let translate =
        |language| replace_all(&page("en", "ltr", "latin1"), Format::Html, "a", language);
    assert_eq!(translate(Some("zh_hant")), page("zh-Hant", "ltr", "utf-8"));
    assert_eq!(translate(Some("ar")), page("ar", "rtl", "utf-8"));
    assert_eq!(translate(Some("a b>")), page("en", "ltr", "utf-8"));
    assert_eq!(translate(None), page("en", "ltr", "utf-8"));
}

#[test]
fn depth_does_not_use_the_call_stack() {
    for opening in ["<b>a ", "<div>a ", "a <span translate=no><i translate=yes>"] {
        let source =
            opening.repeat(30_000) + &"</u>".repeat(30_000) + &"</i></span> z".repeat(30_000);
        let document = Document::parse(&source, Format::Html).unwrap();
        let untranslated: Vec<_> = document
            .segments()
            .iter()
            .map(Segment::untranslated)
            .collect();
        assert!(document.render(&source, &untranslated, None).text == source);
    }
}
