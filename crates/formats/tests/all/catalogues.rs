//! The files that hold messages.

use crate::common::{scrambled, segments, soup, translate};
use neroli_formats::Format::{Android, Json, Properties, Strings, Xliff, Yaml};
use neroli_formats::{Document, Format};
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
    let czech = "{\n \"a_one\": \"{{count}} a\",\n \"a_few\": \"{{count}} b\",\n \"a_other\": \"{{count}} c\"\n}";
    check(Json, plural, &["0 a", "0 b", "0 c"], "cs", czech);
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
    let expected = "<resources>\n<string name='a'>\\@l\\'a &amp; <b>b</b> <xliff:g id='n'>%s</xliff:g> %d%%</string>\n\
        <string name='b' translatable='false'>No</string><string name='c'>@string/a</string>\n\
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
    ] {
        let error = Document::parse(source, format).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

const PARTS: &str = "One two¦ ¦é¦%s¦%d¦{x}¦{{y}}¦**a**¦[b](c)¦\\n¦\\\\¦\\u00e9¦  ¦|¦ -q ¦:n ¦: ¦ #¦\
    {n, plural, one {a #} other {b}}¦{g, select, x {c} other {}}¦&lt;b&gt;¦&lt;/b&gt;";
const ADDED: &str = "\"¦'¦\\¦\n¦%¦{¦}¦<¦&¦]]>¦: ¦ #¦- ¦ ¦no¦new words";

proptest! {
    #![proptest_config(neroli_testkit::property_config(300))]

    #[test]
    fn any_translation_leaves_the_file_sound(text in soup(PARTS), seed: u64) {
        let plain = text.replace(": ", "").replace(" #", "");
        for (format, source) in [
            (Json, format!("{{\"a\": \"{text}\", \"z\": 1}}")),
            (Yaml, format!("a: \"{text}\"\nb: 'x{text}'\nc: x{plain}x\nd: |\n  x{text}\n  y\ne: >\n  x{text}\n  y\nz: 1")),
            (Android, format!("<resources><string>{text}<i>x</i></string><string><![CDATA[{text}]]></string></resources>")),
            (Properties, format!("a={text}\nz=1")),
            (Strings, format!("a=\"{text}\";z=1;")),
            (Xliff, format!("<xliff><file><trans-unit><source>{text}<g>x</g></source></trans-unit></file></xliff>")),
        ] {
            let output = scrambled(&source, format, ADDED, seed).unwrap();
            prop_assert!(Document::parse(&output, format).is_ok(), "{}", output);
            match format {
                Json => prop_assert_eq!(&serde_json::from_str::<serde_json::Value>(&output).unwrap()["z"], 1),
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
