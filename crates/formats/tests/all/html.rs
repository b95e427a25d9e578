//! Which segments a page gives, and how it is written back.

use crate::common::{replace_all, segments};
use neroli_formats::{Document, Format};
use neroli_text::Segment;

#[test]
fn pages_give_the_segments_that_a_reader_sees() {
    for (source, expected) in [
        ("<p>\n A <b>red</b>\r\n\tcar<br>stops.\n</p>", "A {red}   car\nstops."),
        ("<pre>a\n\tb</pre><pre><code>let x</code></pre>", "a\n\tb"),
        ("<code>ls</code> lists <x-y>files</x-y><!-- c -->.", "@ lists {files}{}."),
        ("<h1><a id=x></a><a href=y><img src=z> <b>Title</b></a></h1>", "Title"),
        ("<a>Home</a> · <span><a>News</a></span> <button>Go</button>", "Home|News|Go"),
        ("<b>Good</b> <i>day</i>", "{Good} {day}"),
        (
            "H<sub>2</sub>O per m<sup>2</sup> of water<sup>1</sup> is<sup><a>2</a></sup> so",
            "H{2}O per m{2} of water{} is{} so",
        ),
        ("See <span translate=no title=x>A <i translate=yes>b</i></span> now", "See @ now|b"),
        ("<ul><li class='a notranslate'>A<li>B</ul><p translate=no>C<p>D", "B|D"),
        ("Pick <select title=T><option>A<option>B</select> or <textarea>x</textarea>.", "Pick @ or @.|T|A|B"),
        ("<title>A <b> &amp; c</title><script>a<b>c</script><svg><title/>x</svg>d", "A <b> & c|d"),
        ("The <b>door <i>is</b> open</i> today. <a href=", "The {door {is}} open{} today."),
        ("&notit; &#233 &bogus; 1 < 2 <img alt='a&copy=1'>", "¬it; é &bogus; 1 < 2|a&copy=1"),
        ("中\n  文<b>字\n</b>好<ruby>漢<rt>kan</ruby>字 a\nb", "中文{字}好{漢}字 a b"),
    ] {
        assert_eq!(segments(source, Format::Html), expected, "{source}");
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
    let translate = |language| replace_all(&page("en", "ltr", "latin1"), Format::Html, "a", language);
    assert_eq!(translate(Some("zh_hant")), page("zh-Hant", "ltr", "utf-8"));
    assert_eq!(translate(Some("ar")), page("ar", "rtl", "utf-8"));
    assert_eq!(translate(Some("a b>")), page("en", "ltr", "utf-8"));
    assert_eq!(translate(None), page("en", "ltr", "utf-8"));
}

#[test]
fn depth_does_not_use_the_call_stack() {
    for opening in ["<b>a ", "<div>a ", "a <span translate=no><i translate=yes>"] {
        let source = opening.repeat(30_000) + &"</u>".repeat(30_000) + &"</i></span> z".repeat(30_000);
        let document = Document::parse(&source, Format::Html).unwrap();
        let untranslated: Vec<_> = document.segments().iter().map(Segment::untranslated).collect();
        assert!(document.render(&source, &untranslated, None).text == source);
    }
}
