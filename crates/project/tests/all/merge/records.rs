//! Records of every released version, and their merging by Git.

use std::fs;
use std::process::Command;

use neroli_formats::Format::{self, Csv, Fluent, Json, Markdown, Po};
use neroli_project::merge::{Record, RecordError, Redo};

use super::{Kept, work};

fn of_version_1(format: Format, set_aside: &str, passages: &str, output: Option<&str>) -> Kept {
    let head = r#""version": 1, "from": "en", "to": "pt", "settings": """#;
    let record = format!(r#"{{{head}, "set_aside": [{set_aside}], "passages": [{passages}]}}"#);
    Kept {
        record: Some(record),
        output: output.map(str::to_owned),
        ..Kept::unrecorded(format, "")
    }
}

#[test]
fn records_of_version_1_open_whole() {
    let passages = r#"{"markup":true,"source":"---\nslug: a\ndate: 1\n---\n","translation":"---\nslug: b\ndate: 1\n---\n","corrected":true},
        {"source":"One.","translation":"Um, dois.","corrected":true},
        {"markup":true,"source":"\n\n","translation":"","joined":true},
        {"source":"Two.","translation":"","joined":true},
        {"markup":true,"source":"\n\n"},
        {"source":"A cat. A dog.","translation":"Um gato. Um cão.","corrected":true},
        {"markup":true,"source":"\n"}"#;
    let mut kept = of_version_1(
        Markdown,
        r#"{"source":"Three.","correction":"Três."}"#,
        passages,
        None,
    );
    kept.update("---\nslug: a\ndate: 2\n---\nOne.\n\nTwo.\n\nA cat. A hen.\n\nThree.\n");
    assert_eq!(
        kept.text(),
        "---\nslug: b\ndate: 2\n---\nUm, dois.\n\nUm gato. A HEN.\n\nTrês.\n"
    );

    let passages = r#"{"markup":true,"source":"1,"}, {"source":"one","translation":"\"Um, só\"","corrected":true},
        {"markup":true,"source":"\n2,"}, {"source":"two","translation":"TWO"}, {"markup":true,"source":"\n"}"#;
    for output in [None, Some("2,TWO\n1,\"Um, só\"\n")] {
        let mut kept = of_version_1(
            Csv,
            r#"{"source":"six","correction":"\"Seis, já\""}"#,
            passages,
            output,
        );
        assert_eq!(kept.update("1,one\n2,two\n3,six\n"), work(&[], &[]));
        assert_eq!(kept.text(), "1,\"Um, só\"\n2,TWO\n3,\"Seis, já\"\n");
    }

    let passages = r#"{"markup":true,"source":"{\"a\": "}, {"key":"a","source":"one","translation":"\"Um\"","corrected":true},
        {"markup":true,"source":"}"}"#;
    let mut kept = of_version_1(
        Json,
        r#"{"key":"b","source":"two","correction":"\"Dois\""}"#,
        passages,
        None,
    );
    kept.update(r#"{"a": "one", "b": "two"}"#);
    assert_eq!(kept.text(), r#"{"a": "Um", "b": "Dois"}"#);

    let set_aside = r#"{"source":"a cat\ncats","correction":"um \"gato\"\ngatos"}"#;
    let mut kept = of_version_1(
        Po,
        set_aside,
        r#"{"source":"one","translation":"Um","corrected":true}"#,
        None,
    );
    kept.update(
        "msgid \"one\"\nmsgstr \"\"\n\nmsgid \"a cat\"\nmsgid_plural \"cats\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n",
    );
    assert!(
        kept.text().contains("msgstr \"Um\"")
            && kept
                .text()
                .contains("[0] \"um \\\"gato\\\"\"\nmsgstr[1] \"gatos\"")
    );
}

#[test]
fn a_correction_stays_when_a_release_gives_its_message_other_branches() {
    let cardinal = "{n, plural, one {one cat} other {# cats}}";
    let selector = "{ $n ->\n        [one] one cat\n       *[other] { $n } cats\n    }";
    for (format, message, recorded) in [
        (Json, cardinal, cardinal),
        (
            Json,
            "The {n, selectordinal, one {#st} other {#th}} cat",
            "{n, selectordinal, other {The #th cat}}",
        ),
        (Fluent, selector, selector),
    ] {
        let [start, quote, end] = if format == Json {
            ["{\"a\": ", "\"", "}"]
        } else {
            ["a = ", "", "\n"]
        };
        let value = |text: &str| format!("{quote}{text}{quote}");
        let file = |text: &str| format!("{start}{}{end}", value(text));
        let machine = value(&recorded.replace("cat", "CAT"));
        let passages = format!(
            r#"{{"markup":true,"source":{start:?}}}, {{"key":"a","source":{recorded:?},"translation":{machine:?}}},
            {{"markup":true,"source":{end:?}}}"#
        );
        let corrected = file(&recorded.replace("cat", "gato"));
        let released = of_version_1(format, "", &passages, Some(&corrected));

        let mut kept = released.clone();
        for redo in [Redo::Changed, Redo::Uncorrected, Redo::Changed] {
            assert_eq!(
                kept.try_update(&file(message), redo).unwrap(),
                work(&[], &[])
            );
            assert_eq!(kept.text(), corrected);
        }

        let (_, set_aside) = released
            .clone()
            .update(&file(&message.replace("cat", "dog")));
        assert_eq!(set_aside.len(), 1);

        let mut uncorrected = of_version_1(format, "", &passages, None);
        uncorrected.update(&file(message));
        assert_eq!(uncorrected.text(), Kept::new(format, &file(message)).text());
    }
}

#[test]
fn a_later_or_damaged_record_is_refused() {
    assert!(matches!(
        Record::parse("{\"version\": 3}"),
        Err(RecordError::TooNew(3))
    ));
    assert!(matches!(
        Record::parse("<<<<<<< HEAD\n{}"),
        Err(RecordError::Damaged(_))
    ));
}

/// Fails if there is a conflict.
fn git_merge(ours: &str, base: &str, theirs: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("ours", ours), ("base", base), ("theirs", theirs)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut git = Command::new("git");
    let merged = git
        .args(["merge-file", "-p", "ours", "base", "theirs"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let text = String::from_utf8(merged.stdout).unwrap();
    assert!(merged.status.success(), "{text}");
    text
}

#[test]
fn two_branches_that_each_set_one_aside_merge() {
    let entry = |id: &str| format!("msgid \"{id}\"\nmsgstr \"\"\n\n");
    let sources = [
        (Markdown, "red cat\n\nbig dog\n".to_owned()),
        (
            Markdown,
            "red cat. Two hens.\n\nSix hens. The big dog\n".to_owned(),
        ),
        (
            Json,
            "{\n\"a\": \"red cat\",\n\"b\": \"hen\",\n\"c\": \"big dog\"\n}\n".to_owned(),
        ),
        (Csv, "1,red cat\n2,hen\n3,big dog\n".to_owned()),
        (Po, entry("red cat") + &entry("big dog")),
    ];
    for ((format, source), has_noticed) in sources
        .iter()
        .flat_map(|one| [(one.clone(), false), (one.clone(), true)])
    {
        let mut base = Kept::new(format, &source);
        base.correct("RED CAT", "gato");
        base.correct("BIG DOG", "cão");
        if has_noticed {
            base.update(&source);
        }
        let [ours, theirs] = [("red", "old"), ("big", "new")].map(|(old, new)| {
            let mut branch = base.clone();
            assert_eq!(branch.update(&source.replace(old, new)).1.len(), 1);
            branch
        });
        let mut merged = base.clone();
        merged.output = Some(git_merge(ours.text(), base.text(), theirs.text()));
        let [ours, base, theirs] =
            [&ours, &base, &theirs].map(|kept| kept.record.as_deref().unwrap());
        merged.record = Some(git_merge(ours, base, theirs));
        assert_eq!(
            merged.update(&source.replace("red", "old").replace("big", "new")),
            work(&[], &[])
        );
        assert_eq!(merged.set_aside().len(), 2);
        assert_eq!(merged.update(&source), work(&[], &[]));
        assert!(
            merged.text().contains("gato") && merged.text().contains("cão"),
            "{}",
            merged.text()
        );
    }
}
