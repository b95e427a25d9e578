//! The files that hold messages.

use crate::common::{scrambled, segments, segments_with, soup, translate};
use neroli_formats::Format::{
    Android, Fluent, Json, Properties, Qt, Resx, Strings, Xcstrings, Xliff, Yaml,
};
use neroli_formats::{Document, Format, Hints};
use proptest::prelude::*;

fn check(format: Format, source: &str, texts: &[&str], language: &str, expected: &str) {
    assert_eq!(translate(source, format, texts, Some(language)), expected);
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert_eq!(
        translate(&windows(source), format, texts, Some(language)),
        windows(expected)
    );
}

#[test]
fn json_changes_only_its_messages() {
    let source = "{\n // c\n \"a\": {\"b\": [\"One\", 2, \"\\ud83d\\ude00 Two\"]},\n \"@@locale\": \"en\", \"@a\": {\"description\": \"No\"}}";
    let expected = "{\n // c\n \"a\": {\"b\": [\"\\\"\\\\\", 2, \"é\"]},\n \"@@locale\": \"pt_BR\", \"@a\": {\"description\": \"No\"}}";
    check(Json, source, &["\"\\", "é"], "pt-BR", expected);
    let chrome = r#"{"a": {"message": "Hi $WHO$", "description": "No", "placeholders": {"who": {"content": "$1"}}}}"#;
    assert_eq!(segments(chrome, Json), "Hi @");
    let plural = "{\n \"a_one\": \"{{count}} cat\",\n \"a_other\": \"{{count}} cats\"\n}";
    let czech = "{\n \"a_one\": \"{{count}} a\",\n \"a_few\": \"{{count}} b\",\n \"a_many\": \"{{count}} m\",\n \"a_other\": \"{{count}} c\"\n}";
    check(Json, plural, &["0 a", "0 b", "0 m", "0 c"], "cs", czech);
}

#[test]
fn yaml_keeps_each_style_of_value_where_it_can() {
    let source = "en:\n  a: &x Café one # c\n  b: 'It''s'\n  c: |\n    Tëxt one.\n\n    Two.\n  d: [Red, 2]\n  e: *x\n  \
        f: :day\n  g: yes\n  h: Two\n    lines\n  i:\n    one: A cat\n    other: \"%{count} cats\"\n";
    let expected = "pl:\n  a: &x \"No\" # c\n  b: 'l''a'\n  c: |\n    A\n\n    B\n  d: [\"a, b\", 2]\n  e: *x\n  \
        f: :day\n  g: yes\n  h: H\n  i:\n    one: I\n    few: \"%{count} j\"\n    many: \"%{count} k\"\n    other: \"%{count} l\"\n";
    check(
        Yaml,
        source,
        &[
            "No", "l'a", "A\u{1}B", "a, b", "H", "I", "0 j", "0 k", "0 l",
        ],
        "pl",
        expected,
    );
}

#[test]
fn android_strings_get_its_escapes() {
    let source = "<resources>\n<string name='a'>Don\\'t\n   <b>open</b> <xliff:g id='n'>%s</xliff:g> of %d</string>\n\
        <string name='b' translatable='false'>No</string><string name='c'>@string/a</string>\n\
        <string-array name='d'><item>\"One\"</item><item><![CDATA[<i>Two</i>]]></item></string-array>\n</resources>";
    let expected = "<resources>\n<string name='a'>\\@l\\'a &amp; <b>b</b> <xliff:g id='n'>%s</xliff:g> %d%%</string>\
        <string name='c'>@string/a</string>\n\
        <string-array name='d'><item>\"\\\"\"</item><item><![CDATA[<i>&</i>]]></item></string-array>\n</resources>";
    check(
        Android,
        source,
        &["@l'a & {b} 0 1%", "\"", "{&}"],
        "pt",
        expected,
    );
}

#[test]
fn properties_and_apple_strings_get_theirs() {
    let source = "# One\na\\ b = Two \\\n   lines {0}\n! c\nd:Caf\\u00e9\ne\n";
    assert_eq!(segments(source, Properties), "Two lines @|Café");
    check(
        Properties,
        source,
        &["l'a 0", " ã"],
        "pt",
        "# One\na\\ b = l''a {0}\n! c\nd:\\ \\u00e3\ne\n",
    );
    let source = "/* One */\n\"Two\" = \"%@ has %d\"; // c\nkey=\"A \\\"b\\\"\";\n\"Own\";\n";
    check(
        Strings,
        source,
        &["1 de 0", "\""],
        "pt",
        "/* One */\n\"Two\" = \"%2$d de %1$@\"; // c\nkey=\"\\\"\";\n\"Own\";\n",
    );
}

#[test]
fn xliff_units_get_targets() {
    let file = |language: &str, first: &str, second: &str| {
        format!(
            "<xliff version='1.2'><file source-language='en'{language}><body><trans-unit id='1'>\n \
             <source>A <g id='1'>b</g> <ph>c</ph></source>{first}</trans-unit><trans-unit id='2'><source>D</source>{second}\
             </trans-unit><trans-unit id='3'><source>E</source><target>Feito</target></trans-unit>\
             <group translate='no'><trans-unit id='4'><source>F</source></trans-unit></group></body></file></xliff>"
        )
    };
    let target = |text: &str| format!("<target state=\"needs-review-translation\">{text}</target>");
    let first = format!("\n {}", target("<ph>c</ph> <g id='1'>&lt;</g>"));
    let expected = file(" target-language=\"pt\"", &first, &target("G"));
    check(
        Xliff,
        &file("", "", "<target state='new'>D</target>"),
        &["0 {<}", "G"],
        "pt",
        &expected,
    );

    let source = "<xliff version='2.0' srcLang='en'><file><unit id='1'><segment state='initial'><source>A <pc>b</pc></source>\
        </segment></unit></file></xliff>";
    let expected = "<xliff version='2.0' srcLang='en' trgLang=\"pt\"><file><unit id='1'><segment state='translated'><source>A \
        <pc>b</pc></source><target><pc>c</pc></target></segment></unit></file></xliff>";
    check(Xliff, source, &["{c}"], "pt", expected);
}

#[test]
fn a_singular_without_its_number_does_not_serve_zero() {
    let icu = r#"{"a": "{n, plural, one {One cat} other {# cats}}"}"#;
    check(
        Json,
        icu,
        &["0 z", "Um", "0 o"],
        "fr",
        r#"{"a": "{n, plural, =0 {# z} one {Um} other {# o}}"}"#,
    );
    let keys = r#"{"a_one": "One cat", "a_other": "{{count}} cats"}"#;
    let french = r#"{"a_one": "Un", "a_zero": "{{count}} z", "a_many": "{{count}} m", "a_other": "{{count}} o"}"#;
    check(Json, keys, &["Un", "0 z", "0 m", "0 o"], "fr", french);
    let keys = r#"{"a_one": "A cat of {{name}}", "a_other": "Cats of {{name}}"}"#;
    let french = french.replace("count", "name").replace("Un", "{{name}} u");
    check(Json, keys, &["0 u", "0 z", "0 m", "0 o"], "fr", &french);
}

#[test]
fn an_ordinal_gets_the_forms_and_the_marks_of_its_language() {
    let icu = r#"{"a": "{n, selectordinal, one {#st cat} two {#nd cat} other {#th cat}}"}"#;
    check(
        Json,
        icu,
        &["0 a", "0 b"],
        "fr",
        r#"{"a": "{n, selectordinal, one {#er a} other {#e b}}"}"#,
    );
    let keys = r#"{"a_ordinal_other": "{{count}}th cat"}"#;
    check(
        Json,
        keys,
        &["0 a"],
        "pt",
        r#"{"a_ordinal_other": "{{count}}º a"}"#,
    );
}

#[test]
fn an_apostrophe_never_starts_a_quotation() {
    check(
        Json,
        r#"{"a": "The <b>parents</b> of {n}"}"#,
        &["{pais'} d'0"],
        "fr",
        r#"{"a": "<b>pais’</b> d’{n}"}"#,
    );
    assert_eq!(
        segments(r#"{"a": "Type '{name}' here, {name}"}"#, Json),
        "Type @ here, @"
    );
    check(
        Properties,
        "a=Type '{'x, {0}",
        &["l'a 0 1"],
        "fr",
        "a=l''a '{' {0}",
    );
}

#[test]
fn values_for_programs_and_skipped_keys_stay() {
    let source = r#"{"lang": "en", "icon": "arrow-left", "page_slug": "home", "order": "Your order", "message": "Hi", "bye": "Bye", "menu": {"a": {"hint": "No"}}}"#;
    assert_eq!(segments(source, Json), "Your order|Hi|Bye|No");
    let hints = Hints {
        skipped_keys: &["bye".to_owned(), "menu.*.hint".to_owned()],
        ..Hints::default()
    };
    assert_eq!(segments_with(source, Json, hints), "Your order|Hi");
}

#[test]
fn xliff_fills_empty_markers_and_calls_no_machine_text_final() {
    let unit = |approved: &str, target: &str| {
        format!(
            "<xliff version='1.2'><file target-language='pt'><trans-unit id='1' approved='{approved}'><source>A</source><seg-source>\
             <mrk mtype='seg' mid='1'>Cat</mrk></seg-source>{target}</trans-unit></file></xliff>"
        )
    };
    let filled =
        "<target state='needs-review-translation'><mrk mtype='seg' mid='1'>Gato</mrk></target>";
    check(
        Xliff,
        &unit(
            "yes",
            "<target state='final'><mrk mtype='seg' mid='1'/></target>",
        ),
        &["Gato"],
        "pt",
        &unit("no", filled),
    );
    let marked = "<xliff version='2.0'><file><unit><segment><source>Use <sm id='1' translate='no'/>Save<em startRef='1'/> now</source></segment></unit></file></xliff>";
    assert_eq!(segments(marked, Xliff), "Use @ now");
}

#[test]
fn resx_has_only_its_texts_translated() {
    let file = |text: &str| {
        format!(
            "<root>\n<data name='a'><value>{text}</value></data><data name='b' type='System.Drawing.Size'><value>Big</value></data><data name='&gt;&gt;c.Name'><value>Button</value></data></root>"
        )
    };
    check(
        Resx,
        &file("Hello {0:N2}"),
        &["0 < a"],
        "pt",
        &file("{0:N2} &lt; a"),
    );
}

#[test]
fn qt_fills_what_is_empty_with_the_forms_of_its_language() {
    let file = |language: &str, forms: &str| {
        format!(
            "<TS{language}><context><name>A</name><message><source>Done</source><translation>Gotowe</translation></message>\
             <message numerus='yes'><source>%n file(s)</source>\n<translation type=\"unfinished\">{forms}</translation></message></context></TS>"
        )
    };
    let forms = ["a", "b", "c"]
        .map(|own| format!("\n    <numerusform>%n {own}</numerusform>"))
        .concat()
        + "\n";
    check(
        Qt,
        &file("", "<numerusform/>"),
        &["0 a", "0 b", "0 c"],
        "pl",
        &file(" language=\"pl\"", &forms),
    );
}

#[test]
fn a_string_catalog_only_gains_the_targets_entries() {
    let done = r#""Done": {"localizations": {"de": {"stringUnit": {"state": "translated", "value": "Fertig"}}}}"#;
    let file = |cat: &str| {
        format!(
            r#"{{"sourceLanguage": "en", "strings": {{{done}, "Acme": {{"shouldTranslate": false}}, "Cat": {{{cat}}}}}}}"#
        )
    };
    let written = translate(&file(""), Xcstrings, &["Katze"], Some("de"));
    let entry =
        r#""localizations": {"de": {"stringUnit": {"state": "needs_review", "value": "Katze"}}}"#;
    assert_eq!(written.replace(' ', ""), file(entry).replace(' ', ""));
}

#[test]
fn fluent_keeps_terms_and_settings_and_gains_plural_forms() {
    let source = "# c\n-brand = Acme\na = Open { -brand }\n    .accesskey = O\nb = { $n ->\n    [one] { $n } cat\n   *[other] { $n } cats\n    }\n";
    let expected = "# c\n-brand = Acme\na = {\"[\"}x { -brand }\n    .accesskey = O\nb = { $n ->\n        [one] { $n } a\n        [few] { $n } b\n       *[other] { $n } c\n    }\n";
    check(
        Fluent,
        source,
        &["[x 0", "0 a", "0 b", "0 c"],
        "cs",
        expected,
    );
}

#[test]
fn fluent_text_goes_on_in_indented_lines() {
    let source = "a =\n    The red cat\n    sleeps.\nb = One.\n    # Two.\n    c = Three.\n# Note\nd = Four { NUMBER(\n  $n) }\n";
    assert_eq!(
        segments(source, Fluent),
        "The red cat sleeps.|One.\n# Two.\nc = Three.|Four @"
    );
}

#[test]
fn fluent_spells_an_empty_translation() {
    check(Fluent, "a = Well\n", &[""], "pt", "a = {\"\"}\n");
}

#[test]
fn a_malformed_file_gives_its_line_and_the_cause() {
    for (format, source, line, cause) in [
        (Json, "{\n\"a\": \"b\"\n\"c\": 1}", 2, "not valid JSON"),
        (Yaml, "a: b\nc: d: e\n", 2, "not valid YAML"),
        (Android, "\n<project/>", 2, "not Android's"),
        (
            Android,
            "<resources>\n<string></resources>",
            2,
            "not well-formed",
        ),
        (
            Strings,
            "\"a\" = \"b\";\n\"c\" = \"d\"\n\"e\" = \"f\";",
            2,
            "must read",
        ),
        (Xliff, "<tmx/>", 1, "not `xliff`"),
        (Resx, "<TS/>", 1, "not `root`"),
        (Qt, "<root/>", 1, "not `TS`"),
        (Xcstrings, "{}", 1, "no String Catalog"),
        (Fluent, "a = b\nc = { $d\n", 2, "not closed"),
        (Fluent, "a = b\nc d\n", 2, "must read"),
        (
            Fluent,
            "a = b\nc = { $n ->\n *[other] d }\n",
            2,
            "closing `}` a line",
        ),
    ] {
        let error = Document::parse(source, format).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

const PARTS: &str = "One two¦ ¦é¦%s¦%d¦{x}¦{{y}}¦**a**¦[b](c)¦\\n¦\\\\¦\\u00e9¦  ¦|¦ -q ¦:n ¦: ¦ #¦\
    {n, plural, one {a #} other {b}}¦{g, select, x {c} other {}}¦&lt;b&gt;¦&lt;/b&gt;";
const FLUENT_PARTS: &str = "word¦ ¦!¦\n ¦\n\n  ¦\r\n ¦\n¦{ $n }¦{ -a }¦{ \"}\" }¦{\"{\"}¦\"¦[¦*¦.¦#¦ = ¦<b>¦</b>¦->¦{¦}¦`¦\n  -a ¦|¦\
    { $m ->\n [a] b\n *[c] d¦\n }";
const ADDED: &str = "\"¦'¦\\¦\n¦%¦{¦}¦<¦&¦]]>¦: ¦ #¦- ¦ ¦no¦new words";

proptest! {
    #![proptest_config(neroli_testkit::property_config(300))]

    #[test]
    fn any_translation_of_fluent_on_several_lines_is_sound(text in soup(FLUENT_PARTS), seed: u64) {
        for source in [
            format!("a = x{text}\nz = 1"),
            format!("a = x\n  .b = {{ $n ->\n  [one] y\n *[other] z{text}\n }}\nz = 1"),
            format!("a = {{ $n ->\n  [one] y\n *[other] z{text}}}\nz = 1"),
        ] {
            if let Some(output) = scrambled(&source, Fluent, ADDED, seed) {
                prop_assert_eq!(Document::parse(&output, Fluent).err().map(|own| own.cause), None, "{:?} gave {:?}", source, output);
            }
        }
    }

    #[test]
    fn any_translation_leaves_the_file_sound(text in soup(PARTS), seed: u64) {
        let plain = text.replace(": ", "").replace(" #", "");
        let flat = text.replace(['{', '}'], "");
        for (format, source) in [
            (Json, format!("{{\"a\": \"{text}\", \"z\": 1}}")),
            (Yaml, format!("a: \"{text}\"\nb: 'x{text}'\nc: x{plain}x\nd: |\n  x{text}\n  y\ne: >\n  x{text}\n  y\nz: 1")),
            (Android, format!("<resources><string>{text}<i>x</i></string><string><![CDATA[{text}]]></string></resources>")),
            (Properties, format!("a={text}\nz=1")),
            (Strings, format!("a=\"{text}\";z=1;")),
            (Xliff, format!("<xliff><file><trans-unit><source>{text}<g>x</g></source></trans-unit></file></xliff>")),
            (Resx, format!("<root><data name='a'><value>{text}</value></data></root>")),
            (Qt, format!("<TS><context><message numerus='yes'><source>{text}</source><translation/></message></context></TS>")),
            (Xcstrings, format!("{{\"z\": 1, \"strings\": {{\"{text}\": {{}}}}}}")),
            (Fluent, format!("a = x{flat} {{ $n ->\n  [one] y{flat}\n *[other] {{ $n }} z\n }}\nz = 1")),
        ] {
            let output = scrambled(&source, format, ADDED, seed).unwrap();
            prop_assert!(Document::parse(&output, format).is_ok(), "{}", output);
            match format {
                Fluent => prop_assert!(output.matches("*[other]").count() == 1 && output.ends_with("}\nz = 1"), "{}", output),
                Json | Xcstrings => prop_assert_eq!(&serde_json::from_str::<serde_json::Value>(&output).unwrap()["z"], 1),
                Yaml => {
                    let fields = yaml_rust2::YamlLoader::load_from_str(&output).unwrap().remove(0).into_hash().unwrap();
                    prop_assert_eq!(fields.values().filter(|value| value.as_str().is_some()).count(), 5, "{}", output);
                }
                Properties => prop_assert!(output.lines().count() == 2 && output.ends_with("\nz=1"), "{}", output),
                _ => {}
            }
        }
    }
}
