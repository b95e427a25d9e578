use crate::common::{scrambled, segments, segments_with, soup, translate};
use neroli_formats::Format::Po;
use neroli_formats::{Document, Hints};
use proptest::prelude::*;

#[test]
fn a_template_becomes_a_catalogue_for_its_language() {
    let source = include_str!("../samples/app.pot").replace('\n', "\r\n");
    let expected = "Open the file|One file was deleted.|@ files were deleted.|\
        Cannot read the @ file \"@\".\nThe disk is 100% full.\n|Welcome, @! Use { and } here.";
    assert_eq!(segments(&source, Po), expected);
    let output = translate(
        &source,
        Po,
        &[
            "Abrir o",
            "0 mais",
            "0 mais",
            "0 mais",
            "\"1\" 0\u{1}%\u{1}",
            "0!",
        ],
        Some("ru"),
    );
    assert_eq!(output.matches('\n').count(), output.matches("\r\n").count());
    for part in [
        "\"Language: ru\\n\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n\"Plural-Forms: nplurals=3; plural=",
        "#: main.c:1\n#, fuzzy\nmsgid \"_Open the file\"\nmsgstr \"Abrir _o\"\n\nmsgctxt",
        "msgstr \"Olá\"\n\n#, fuzzy, c-format\n",
        "msgstr[0] \"%d mais\"\nmsgstr[1] \"%d mais\"\nmsgstr[2] \"%d mais\"\n",
        "msgstr \"\"\n\"\\\"%2$.20s\\\" %1$s\\n\"\n\"%%\\n\"\n",
        "msgstr \"{name}!\"\n\n#~ msgid \"Old\"\n#~ msgstr \"\"\n",
    ] {
        assert!(
            output.replace('\r', "").contains(part),
            "{part} is not in {output}"
        );
    }
    assert_eq!(translate(&output, Po, &[], Some("ru")), output);
}

#[test]
fn a_header_gains_what_it_lacks_and_each_form_gets_the_text_for_its_numbers() {
    let source = "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=utf-8\\n\"\n\nmsgid \"translator-credits\"\nmsgstr \"\"\n\n\
        msgid \"One file\"\nmsgid_plural \"%d files\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n";
    for (language, code, expected) in [
        ("cs", "cs", "One file|@ files|@ files"),
        ("pl", "pl", "One file|@ files|@ files"),
        ("is", "is", "@ files|@ files"),
        ("zh-Hans", "zh_CN", "@ files"),
        ("zh-Hant", "zh_TW", "@ files"),
        ("kk", "kk", "One file|@ files"),
    ] {
        let hints = Hints::between(None, Some(language));
        assert_eq!(segments_with(source, Po, hints), expected, "{language}");
        let texts = vec!["a"; expected.split('|').count()];
        let header = format!(
            "utf-8\\n\"\n\"Language: {code}\\n\"\n\"Plural-Forms: nplurals={};",
            texts.len()
        );
        assert!(
            translate(source, Po, &texts, Some(language)).contains(&header),
            "{language}"
        );
    }
}

#[test]
fn placeholders_that_cannot_be_numbered_keep_their_order() {
    for (flag, id, expected) in [
        ("python", "%s has %d", "%s de %d"),
        ("python", "%(who)s has %(n)d", "%(n)d de %(who)s"),
        ("c", "%*s has %\" \"lu", "%*s de %lu"),
        ("sh", "$who has ${n}", "${n} de $who"),
        ("qt", "%1 has %L2", "%L2 de %1"),
    ] {
        let output = translate(
            &format!("#, {flag}-format\nmsgid \"{id}\"\nmsgstr \"\""),
            Po,
            &["1 de 0"],
            None,
        );
        assert!(
            output.ends_with(&format!("msgstr \"{expected}\"")),
            "{output}"
        );
    }
}

#[test]
fn a_malformed_file_gives_its_line_and_the_cause() {
    for (source, line, cause) in [
        ("# a\nmsgid \"b\nmsgstr \"\"", 2, "not closed"),
        (
            "msgid \"a\"\n\nmsgid \"b\"\nmsgstr \"\"",
            3,
            "`msgstr` is expected",
        ),
        (
            "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[1] \"\"",
            3,
            "`msgstr[0]` is expected",
        ),
        (
            "msgid \"say \"hi\"\"\nmsgstr \"\"",
            1,
            "outside the double quotes",
        ),
        ("msgid \"C:\\Users\"\nmsgstr \"\"", 1, "escape"),
        ("A title\n", 1, "`msgid` is expected"),
    ] {
        let error = Document::parse(source, Po).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

const PARTS: &str = "One ¦_Two¦%s¦%d¦%%¦%¦{x}¦{{¦}¦\\n¦\\\"¦\\\\¦\\101¦é¦\"\n\"¦$a¦~A¦'";

proptest! {
    #![proptest_config(neroli_testkit::property_config(3000))]

    #[test]
    fn any_translation_gives_a_complete_catalogue(
        flag in prop::sample::select(&["c", "python", "csharp", "java", "sh", "lisp", "no-c"]),
        one in soup(PARTS),
        many in soup(PARTS),
        seed: u64,
    ) {
        let entry =
            format!("#, {flag}-format\nmsgid \"a{one}\"\nmsgid_plural \"b{many}\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n");
        let source = include_str!("../samples/app.pot").to_owned() + &entry;
        let output = scrambled(&source, Po, "\"¦\\¦\n¦%¦{¦new", seed).unwrap();
        prop_assert!(Document::parse(&output, Po).is_ok(), "{}", output);
        prop_assert_eq!((output.matches("fuzzy").count(), output.matches("msgstr[2]").count()), (6, 2));
    }
}
