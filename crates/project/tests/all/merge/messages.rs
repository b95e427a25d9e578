use neroli_formats::Format::{Android, Json, Properties, Xliff, Yaml};
use neroli_project::merge::Redo;

use super::{Kept, work};

#[test]
fn messages_are_known_by_their_keys() {
    let mut kept = Kept::new(Yaml, "en:\n  a: open\n  b: open\n  c: six\n");
    kept.output =
        Some("pt:\n  # Mine\n  c: Seis\n  b: |\n    Aberto\n  a: OPEN # Sure?\n".to_owned());
    let sorted = kept.text().to_owned();
    assert_eq!(
        (
            kept.update("en:\n  a: open\n  b: open\n  c: six\n"),
            kept.text()
        ),
        (work(&[], &[]), &*sorted)
    );
    assert_eq!(
        kept.update("en:\n  a: open\n  renamed: open\n  c: ten\n"),
        work(&["ten"], &["Seis"])
    );
    assert_eq!(
        kept.text(),
        "pt:\n  a: OPEN # Sure?\n  renamed: |\n    Aberto\n  # Mine\n  c: TEN\n"
    );
    assert_eq!(
        kept.update("en:\n  a: open\n  renamed: open\n"),
        work(&[], &["# Mine"])
    );

    let strings =
        |more: &str| format!("<resources>{more}<string name='a'>one</string></resources>");
    let units = |more: &str| {
        format!(
            "<xliff><file>{more}<trans-unit id='a'><source>one</source></trans-unit></file></xliff>"
        )
    };
    for (format, first, second) in [
        (
            Android,
            strings(""),
            strings("<string name='b'>two</string>"),
        ),
        (
            Xliff,
            units(""),
            units("<trans-unit id='b'><source>two</source></trans-unit>"),
        ),
    ] {
        let mut kept = Kept::new(format, &first);
        kept.correct("ONE", "Um");
        assert_eq!(kept.update(&second), work(&["two"], &[]));
        assert!(
            kept.text().contains(">Um<") && kept.text().contains(">TWO<"),
            "{}",
            kept.text()
        );
    }
}

#[test]
fn adopting_changes_no_translation() {
    let mut kept = Kept::unrecorded(
        Json,
        r#"{"b": "Dois", "c": "", "d": "Mermaid", "old": "Velho"}"#,
    );
    let source = r#"{"a": "one", "b": "two", "c": "six", "d": "Mermaid"}"#;
    assert_eq!(kept.update(source), work(&["one", "six"], &["\"Velho\""]));
    assert_eq!(
        kept.text(),
        r#"{"a": "ONE", "b": "Dois", "c": "SIX", "d": "Mermaid"}"#
    );
    kept.try_update(source, Redo::Uncorrected).unwrap();
    assert!(kept.text().contains("Mermaid"));

    let theirs = "# By the team\nb = Dois\nold = Velho\na = one\n";
    let mut kept = Kept::unrecorded(Properties, theirs);
    assert_eq!(
        (kept.update("a=one\nb=two\n"), kept.text()),
        (work(&[], &[]), theirs)
    );
}

#[test]
fn a_plural_keeps_the_forms_that_only_the_translation_has() {
    let file = |items: &[(&str, &str)], more: &str| {
        let item = |(quantity, text): &(&str, &str)| {
            format!("\n    <item quantity=\"{quantity}\">{text}</item>")
        };
        format!(
            "<resources>\n  <plurals name=\"n\">{}\n  </plurals>{more}\n</resources>\n",
            items.iter().map(item).collect::<String>()
        )
    };
    let theirs = [
        ("one", "%d gato"),
        ("many", "%d de gatos"),
        ("other", "%d gatos"),
    ];
    let source =
        |word: &str, more| file(&[("one", "%d cat"), ("other", &format!("%d {word}"))], more);
    let mut kept = Kept::unrecorded(Android, &file(&theirs, ""));
    assert_eq!(
        kept.update(&source("cats", "<string name=\"a\">new</string>")),
        work(&["new"], &[])
    );
    assert_eq!(
        kept.text(),
        file(&theirs, "<string name=\"a\">NEW</string>")
    );
    assert_eq!(
        kept.update(&source("dogs", "")).1,
        ["%d de gatos", "%d gatos"]
    );
    assert_eq!(
        kept.text(),
        file(
            &[
                ("one", "%d gato"),
                ("many", "%d DOGS"),
                ("other", "%d DOGS")
            ],
            ""
        )
    );
    kept.update(&source("cats", ""));
    assert_eq!(kept.text(), file(&theirs, ""));
}

#[test]
fn a_reviewers_approval_and_notes_stay() {
    let unit = |id: &str, text: &str| {
        format!("<trans-unit id=\"{id}\"><source>{text}</source><note>own</note></trans-unit>")
    };
    let file = |units: &[String]| {
        format!(
            "<xliff version=\"1.2\"><file><body>{}</body></file></xliff>",
            units.concat()
        )
    };
    let mut kept = Kept::new(Xliff, &file(&[unit("a", "cat"), unit("b", "dog")]));
    kept.correct("id=\"a\"", "id=\"a\" approved='yes'");
    kept.correct("CAT</target>", "CAT</target><note from=\"me\">Fine</note>");
    assert!(kept.has_corrections());
    kept.replaces = ('c', 'k');
    let longer = file(&[unit("new", "cow"), unit("a", "cat"), unit("b", "dog")]);
    assert_eq!(
        kept.try_update(&longer, Redo::Uncorrected).unwrap(),
        work(&["cow", "dog"], &[])
    );
    let approved = "<trans-unit id=\"a\" approved=\"yes\"><source>cat</source>";
    assert!(
        kept.text().contains(approved) && kept.text().matches("approved").count() == 1,
        "{}",
        kept.text()
    );
    assert!(
        kept.text()
            .contains("CAT</target><note from=\"me\">Fine</note><note>own</note>"),
        "{}",
        kept.text()
    );

    kept.update(&longer.replace("cat", "hen"));
    assert!(!kept.text().contains("approved"));
    kept.update(&longer);
    assert!(
        kept.text().contains(approved) && kept.text().contains(">CAT<"),
        "{}",
        kept.text()
    );
}

#[test]
fn a_message_is_corrected_by_sentence_and_a_list_may_shift() {
    let mut kept = Kept::new(
        Json,
        r#"{"a": "One cat.\nTwo dogs.", "list": ["red", "blue"]}"#,
    );
    kept.correct("ONE CAT.", r#"Um \"gato\"."#);
    kept.correct("BLUE", "azul");
    assert_eq!(
        kept.update(r#"{"a": "One cat.\nSix dogs.", "list": ["new", "red", "blue"]}"#)
            .1,
        [""; 0]
    );
    assert_eq!(
        kept.text(),
        r#"{"a": "Um \"gato\".\nSIX DOGS.", "list": ["NEW", "RED", "azul"]}"#
    );
}

#[test]
fn an_emptied_or_removed_message_is_translated_again() {
    let source = r#"{"a": "one", "b": "two"}"#;
    for output in [r#"{"a": "", "b": "TWO"}"#, r#"{"b": "TWO"}"#, "{}", ""] {
        let mut kept = Kept::new(Json, source);
        kept.output = Some(output.to_owned());
        kept.update(source);
        assert_eq!(kept.text(), r#"{"a": "ONE", "b": "TWO"}"#);
    }
}
