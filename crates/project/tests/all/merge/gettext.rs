use neroli_formats::Format::Po;
use neroli_project::merge::Redo;

use super::{Kept, work};

fn template(ids: &[&str]) -> String {
    ids.iter()
        .map(|id| format!("#: a.c\nmsgid \"{id}\"\nmsgstr \"\"\n\n"))
        .collect()
}

#[test]
fn a_catalogue_keeps_its_translators_work_and_renews_rough_matches() {
    let mut kept = Kept::new(Po, &template(&["one", "two", "six"]));
    assert!(!kept.has_corrections());
    kept.correct(
        "#: a.c\n#, fuzzy\nmsgid \"one\"\nmsgstr \"ONE\"",
        "# Mine\n#: a.c\nmsgid \"one\"\nmsgstr \"Um\"",
    );
    kept.correct("TWO", "Dois");
    assert_eq!(
        kept.update(&template(&["ten", "one", "two", "six"])),
        work(&["ten"], &[])
    );
    assert!(
        kept.text()
            .contains("\n\n# Mine\n#: a.c\nmsgid \"one\"\nmsgstr \"Um\"\n")
            && kept.text().contains("Dois")
    );

    // As `msgmerge --previous` leaves it, and as it does without that.
    kept.correct("msgid \"two\"", "#| msgid \"two\"\nmsgid \"two more\"");
    kept.correct("msgid \"six\"", "msgid \"six more\"");
    let merged = kept.text().to_owned();
    assert_eq!(
        kept.update(&merged),
        work(&["two more", "six more"], &["Dois"])
    );
    assert!(
        kept.text()
            .contains("#, fuzzy\nmsgid \"two more\"\nmsgstr \"TWO MORE\""),
        "{}",
        kept.text()
    );
    let renewed = kept.text().to_owned();
    assert_eq!(
        (kept.update(&renewed), kept.text()),
        (work(&[], &[]), &*renewed)
    );
}

#[test]
fn a_correction_returns_with_its_msgid() {
    let plural = "msgid \"a cat\"\nmsgid_plural \"cats\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n";
    let first = template(&["one", "two", "six"]) + plural;
    let mut kept = Kept::new(Po, &first);
    kept.correct(
        "#: a.c\n#, fuzzy\nmsgid \"one\"\nmsgstr \"ONE\"",
        "# Mine\n#: a.c\nmsgid \"one\"\nmsgstr \"U\\\"m\"",
    );
    kept.correct("#, fuzzy\nmsgid \"two\"", "msgid \"two\"");
    kept.correct("CATS", "ga\\ntos");
    let corrected = kept.text().to_owned();
    assert_eq!(kept.update(&template(&["ten", "six"])).1.len(), 3);
    assert_eq!(
        (kept.update(&first), kept.text()),
        (work(&[], &[]), &*corrected)
    );
    assert_eq!(kept.set_aside(), []);

    kept.output = Some(String::new());
    assert_eq!(
        (kept.update(&first), kept.text()),
        (work(&["six"], &[]), &*corrected)
    );
}

#[test]
fn an_obsolete_entry_is_revived_and_never_stands_twice() {
    let mut kept = Kept::new(Po, &template(&["one"]));
    kept.output = Some(format!(
        "{}# Mine\n#~ msgid \"two\"\n#~ msgstr \"Dois\"\n\n#~ msgid \"old\"\n#~ msgstr \"x\"\n",
        kept.text()
    ));
    assert_eq!(kept.update(&template(&["one", "two"])), work(&[], &[]));
    assert!(
        kept.text()
            .contains("# Mine\n#: a.c\nmsgid \"two\"\nmsgstr \"Dois\""),
        "{}",
        kept.text()
    );
    assert!(kept.text().contains("#~ msgid \"old\"") && !kept.text().contains("#~ msgid \"two\""));
}

#[test]
fn adopting_keeps_drafts_and_texts_that_equal_their_source() {
    let theirs =
        "#, fuzzy\nmsgid \"one\"\nmsgstr \"Um\"\n\nmsgid \"Mermaid\"\nmsgstr \"Mermaid\"\n";
    let mut kept = Kept::unrecorded(Po, theirs);
    for redo in [Redo::Changed, Redo::Uncorrected] {
        assert_eq!(
            kept.try_update(&template(&["one", "Mermaid"]), redo)
                .unwrap(),
            work(&[], &[])
        );
        assert_eq!(kept.text(), theirs);
    }
}

#[test]
fn approving_an_entry_is_a_persons_work() {
    let mut kept = Kept::new(Po, &template(&["one"]));
    kept.correct("#, fuzzy\n", "");
    assert!(kept.has_corrections());
}
