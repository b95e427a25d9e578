use neroli_formats::Format::{Html, Markdown, Srt, Text};
use neroli_project::merge::{Note, Redo, UpdateError};

use super::{Kept, work};

#[test]
fn corrections_stay_move_are_set_aside_and_come_back() {
    let first = "# top\n\nsee [it](#top) now\n\none two\n\n```\ncode\n```\n\nlast\n";
    let mut kept = Kept::new(Markdown, first);
    assert!(!kept.has_corrections());
    kept.correct("ONE TWO", "Um dois");
    kept.correct("TOP\n", "Topo\n\n> A note\n");
    kept.correct("code", "código");
    assert!(kept.has_corrections());
    let corrected = kept.text().to_owned();
    assert_eq!(
        (kept.update(first), kept.text()),
        (work(&[], &[]), &*corrected)
    );

    assert_eq!(
        kept.update(&first.replace("last", "new\n\nlast")),
        work(&["new"], &[])
    );
    assert_eq!(kept.text(), corrected.replace("LAST", "NEW\n\nLAST"));
    assert_eq!(
        kept.update(&first.replace("one two", "one three")),
        work(&["one three"], &["Um dois"])
    );
    assert_eq!(
        (kept.update(first), kept.text()),
        (work(&[], &[]), &*corrected)
    );
    assert_eq!(kept.set_aside(), []);

    let mut page = Kept::new(
        Html,
        "<html lang=en><p>one <img alt=a><p>two<p>three<p>four",
    );
    page.correct("ONE", "Um");
    assert_eq!(
        page.update("<html lang=en><p>two<p>three<p>four<p>one <img alt=a>"),
        work(&[], &[])
    );
    assert_eq!(
        page.text(),
        "<html lang=pt><p>TWO<p>THREE<p>FOUR<p>Um <img alt=\"A\">"
    );
}

#[test]
fn an_output_without_a_record_is_kept_or_refused() {
    let mut kept = Kept::unrecorded(Markdown, "Um\r\n\r\nTWO\r\n\r\nMermaid\r\n");
    assert!(matches!(
        kept.try_update("another page\n\nwith other words\n", Redo::Changed),
        Err(UpdateError::Unrecorded)
    ));
    kept.update("one\n\ntwo\n\nMermaid\n");
    assert_eq!(
        (kept.text(), &kept.notes[..]),
        ("Um\r\n\r\nTWO\r\n\r\nMermaid\r\n", &[Note::Adopted(2)][..])
    );
    assert_eq!(
        kept.try_update("one\n\nsix\n\nMermaid\n", Redo::Uncorrected)
            .unwrap()
            .1,
        [""; 0]
    );
    assert_eq!(kept.text(), "Um\n\nSIX\n\nMermaid\n");

    let mut copy = Kept::unrecorded(Markdown, "one\n");
    copy.update("one\n");
    assert_eq!(copy.text(), "ONE\n");
}

#[test]
fn a_moved_paragraph_keeps_its_correction_and_is_never_stale() {
    let source = "Turn off the power.\n\nOpen the big door.\n\nClose the window.\n";
    let moved = "CLOSE THE WINDOW.\n\nOPEN THE BIG gate.\n\nTURN OFF THE POWER.\n";
    let mut kept = Kept::new(Markdown, source);
    kept.output = Some(moved.to_owned());
    assert_eq!((kept.update(source), kept.text()), (work(&[], &[]), moved));
    assert_eq!(
        kept.update(&source.replace("off", "on")),
        work(&["Turn on the power."], &[])
    );
    assert_eq!(
        kept.text(),
        "TURN ON THE POWER.\n\nOPEN THE BIG gate.\n\nCLOSE THE WINDOW.\n"
    );
    assert_eq!(kept.notes, [Note::Reordered]);
}

#[test]
fn rows_of_a_sorted_table_keep_their_own_cells() {
    let table =
        |rows: &[&str]| format!("| id | name | sold |\n|---|---|---|\n{}\n", rows.join("\n"));
    let mut kept = Kept::new(
        Markdown,
        &table(&["| 1 | cat | yes |", "| 2 | dog | yes |", "| 3 | hen | no |"]),
    );
    let header = kept.text().lines().take(2).collect::<Vec<_>>().join("\n");
    kept.output = Some(format!(
        "{header}\n| 3 | HEN | NO |\n| 2 | DOG | Sim |\n| 1 | CAT | YES |\n"
    ));
    kept.update(&table(&[
        "| 1 | cow | yes |",
        "| 2 | dog | yes |",
        "| 3 | hen | no |",
    ]));
    assert_eq!(
        kept.text(),
        format!("{header}\n| 1 | COW | YES |\n| 2 | DOG | Sim |\n| 3 | HEN | NO |\n")
    );
}

#[test]
fn a_label_that_becomes_another_is_no_move() {
    let source = "- home\n- about\n- start\n- end\n";
    let mut kept = Kept::new(Markdown, source);
    kept.output = Some("- START\n- ABOUT\n- Begin\n- END\n".to_owned());
    assert_eq!(
        kept.update(&source.replace("end", "stop")),
        work(&["stop"], &[])
    );
    assert_eq!(kept.text(), "- START\n- ABOUT\n- Begin\n- STOP\n");
}

#[test]
fn corrections_that_are_much_alike_stay_in_their_places() {
    let source = "one\n\ntwo\n\nthree\n\nsix\n";
    let mut kept = Kept::new(Markdown, source);
    kept.correct("THREE", "This is my own text now");
    kept.update(source);
    kept.output =
        Some("This is my own text now too\n\nTWO\n\nThis is another one\n\nSIX\n".to_owned());
    assert_eq!(
        kept.update(&source.replace("six", "ten")),
        work(&["ten"], &[])
    );
    assert_eq!(
        kept.text(),
        "This is my own text now too\n\nTWO\n\nThis is another one\n\nTEN\n"
    );
}

#[test]
fn what_is_removed_from_the_output_is_put_back() {
    let source = "one\n\ntwo\n\nthree\n";
    for (output, count) in [("Um\n\nTHREE\n", 1), ("Um\n", 2)] {
        let mut kept = Kept::new(Markdown, source);
        kept.correct("ONE", "Um");
        kept.update(source);
        kept.output = Some(output.to_owned());
        assert_eq!(
            (kept.update(source), kept.text()),
            (work(&[], &[]), "Um\n\nTWO\n\nTHREE\n")
        );
        assert_eq!(
            kept.notes,
            [Note::PutBack {
                count,
                first: "\"TWO\"".to_owned()
            }]
        );
    }
    for blank in ["", "\u{FEFF}\r\n", "\0\0\0"] {
        let mut kept = Kept::new(Text, source);
        kept.output = Some(blank.to_owned());
        assert!(!kept.has_corrections());
        assert_eq!(
            (kept.update(source), kept.text()),
            (work(&[], &[]), "ONE\n\nTWO\n\nTHREE\n")
        );
    }
}

#[test]
fn a_missing_passage_and_an_unknown_one_are_refused() {
    let source = "one\n\ntwo\n\nthree\n";
    for output in ["TWO\n\nTHREE\n\nUm\n", "Um\n\nTHREE\n"] {
        let mut kept = Kept::new(Markdown, source);
        kept.output = Some(output.to_owned());
        assert!(
            matches!(
                kept.try_update(source, Redo::Changed),
                Err(UpdateError::Doubtful { .. })
            ),
            "{output}"
        );
    }
}

#[test]
fn a_passage_may_become_code_or_be_split_or_joined() {
    let source = "make all\n\nThe cat sat. The dog ran.\n\nA red hen.\n\nA blue cow.\n\nend\n";
    let corrected =
        "`make all`\n\nTHE CAT SAT.\n\nTHE DOG RAN.\n\nA RED HEN and A BLUE COW.\n\nEND\n";
    let mut kept = Kept::new(Markdown, source);
    kept.output = Some(corrected.to_owned());
    assert_eq!(
        kept.update(&source.replace("end", "stop")),
        work(&["stop"], &[])
    );
    assert_eq!(kept.text(), corrected.replace("END", "STOP"));
    let (_, set_aside) = kept.update(&source.replace("dog", "fox").replace("blue", "pink"));
    assert_eq!(
        kept.text(),
        "`make all`\n\nTHE CAT SAT. THE FOX RAN.\n\nA RED HEN.\n\nA PINK COW.\n\nEND\n"
    );
    assert_eq!(set_aside, ["A RED HEN and A BLUE COW."]);
}

#[test]
fn a_correction_outlasts_rewrapping_and_a_change_to_another_sentence() {
    let source = "> The cat sat on **the mat.** See [the\n> page](a.md). The dog ran.\n";
    let mut kept = Kept::new(Markdown, source);
    kept.correct(
        "THE CAT SAT ON **THE MAT.**",
        "O gato sentou-se\n> **no tapete.**",
    );
    kept.correct("THE DOG RAN.", "O cão correu.");
    let corrected = kept.text().to_owned();
    let rewrapped = "> The cat sat\n> on **the mat.** See [the page](a.md). The\n> dog ran.\n";
    assert_eq!(
        (kept.update(rewrapped), kept.text()),
        (work(&[], &[]), &*corrected)
    );

    let changed = "The cat sat on **the mat.** See [the book](b.md). The fox ran.\n";
    assert_eq!(kept.update(changed).1, ["O cão correu."]);
    assert_eq!(
        kept.text(),
        "O gato sentou-se **no tapete.** SEE [THE BOOK](b.md). THE FOX RAN.\n"
    );

    // The sentences may also part.
    assert_eq!(
        kept.update("The dog ran. A hen.\n\nNew. The cat sat on **the mat.**\n")
            .1,
        [""; 0]
    );
    assert_eq!(
        kept.text(),
        "O cão correu. A HEN.\n\nNEW. O gato sentou-se **no tapete.**\n"
    );
    assert_eq!(kept.set_aside(), []);
}

#[test]
fn a_rewrapped_output_is_no_correction_of_its_words() {
    let mut kept = Kept::new(Markdown, "The cat sat. The dog ran.\n");
    kept.correct("SAT. ", "SAT.\n");
    assert_eq!(kept.update("The cat sat. The fox ran.\n").1, [""; 0]);
}

#[test]
fn a_span_is_never_cut() {
    let mut kept = Kept::new(Html, "<p><b>One cat. Two dogs.</b> Six hens.</p>");
    kept.correct(
        "<b>ONE CAT. TWO DOGS.</b> SIX HENS.",
        "<b>Um gato.</b> Dois cães. Seis galinhas.",
    );
    kept.update("<p><b>One cat. Ten dogs.</b> Six hens.</p>");
    assert_eq!(kept.text(), "<p><b>ONE CAT. TEN DOGS.</b> SIX HENS.</p>");
}

#[test]
fn sentences_that_a_person_has_moved_stay_together() {
    let mut kept = Kept::new(Markdown, "The cat sat. The dog ran. A hen ate. Go home.\n");
    kept.output = Some("THE DOG RAN. A HEN ATE. THE CAT SAT. GO HOME.\n".to_owned());
    kept.update("The cat sat. The dog ran. A hen ate. Go away.\n");
    assert_eq!(
        kept.text(),
        "THE DOG RAN. A HEN ATE. THE CAT SAT. GO AWAY.\n"
    );
    kept.update("The cat sat. The dog ran. A cow ate. Go away.\n");
    assert_eq!(
        kept.text(),
        "THE CAT SAT. THE DOG RAN. A COW ATE. GO AWAY.\n"
    );
}

#[test]
fn front_matter_is_kept_key_by_key() {
    let page = |date: &str, text: &str| {
        format!("---\ntitle: cats\ndate: {date}\nslug: cats\ndescription: {text}\n---\n\nbody\n")
    };
    let mut kept = Kept::new(Markdown, &page("1", "One cat. Two dogs."));
    kept.correct("title: CATS", "title: \"Gatos: todos\"");
    kept.correct("slug: cats", "slug: gatos\nlang: pt");
    kept.correct("ONE CAT. TWO DOGS.", "\"Um: gato. TWO DOGS.\"");
    assert_eq!(kept.update(&page("2", "One cat. Six dogs.")).1, [""; 0]);
    let expected = "---\ntitle: \"Gatos: todos\"\ndate: 2\nslug: gatos\nlang: pt\ndescription: \"Um: gato. SIX DOGS.\"\n---\n\nBODY\n";
    assert_eq!(kept.text(), expected);
}

#[test]
fn a_new_glossary_changes_only_the_sentences_that_nobody_corrected() {
    let source = "The cat sat. The cat ran.\n\nA cat.\n";
    let mut kept = Kept::new(Markdown, source);
    kept.correct("THE CAT SAT.", "O gato sentou.");
    kept.replaces = ('c', 'k');
    kept.try_update(source, Redo::Uncorrected).unwrap();
    assert_eq!(kept.text(), "O gato sentou. THE KAT RAN.\n\nA KAT.\n");
    kept.try_update(source, Redo::Everything).unwrap();
    assert_eq!(kept.text(), "THE KAT SAT. THE KAT RAN.\n\nA KAT.\n");
    assert!(!kept.has_corrections());
}

#[test]
fn what_is_set_aside_is_settled_by_correcting_its_replacement() {
    let mut kept = Kept::new(Markdown, "one cat\n\ntwo\n");
    kept.correct("ONE CAT", "Um gato");
    kept.update("one dog\n\ntwo\n");
    kept.correct("TWO", "Dois");
    kept.update("one dog\n\ntwo\n");
    assert_eq!(kept.set_aside(), [("Um gato".to_owned(), false)]);
    kept.correct("ONE DOG", "Um cão");
    kept.update("one dog\n\ntwo\n");
    assert_eq!(kept.set_aside(), [("Um gato".to_owned(), true)]);
}

#[test]
fn subtitles_keep_a_correction_when_their_numbers_shift() {
    let cue = |number: usize, second: usize, text: &str| {
        format!("{number}\r\n00:00:{second}0,000 --> 00:00:{second}2,000\r\n{text}\r\n\r\n")
    };
    let mut kept = Kept::new(Srt, &(cue(1, 2, "One cat.") + &cue(2, 3, "Two dogs.")));
    kept.correct("TWO DOGS.", "Dois\r\ncães.");
    assert_eq!(
        kept.update(&(cue(1, 1, "New.") + &cue(2, 2, "One cat.") + &cue(3, 3, "Two dogs."))),
        work(&["New."], &[])
    );
    assert_eq!(
        kept.text(),
        cue(1, 1, "NEW.") + &cue(2, 2, "ONE CAT.") + &cue(3, 3, "Dois\r\ncães.")
    );
}

#[test]
fn a_warning_has_the_corrected_sentence_and_the_record_its_paragraph() {
    let mut kept = Kept::new(
        Markdown,
        "Water the plants. Close the door. Feed the cat.\n",
    );
    kept.correct("CLOSE THE DOOR.", "Feche a porta.");
    let (_, told) = kept.update("Water the plants. Close the gate. Feed the cat.\n");
    assert_eq!(told, ["Feche a porta."]);
    let whole = "WATER THE PLANTS. Feche a porta. FEED THE CAT.";
    assert_eq!(kept.set_aside(), [(whole.to_owned(), false)]);
}

#[test]
fn a_translation_that_has_drifted_is_adopted() {
    let translation = "THE FIRST PARAGRAPH, BY HAND.\n\nA NOTE OF THE TRANSLATOR'S.\n\nTHE SECOND ONE STAYS.\n\n\
                       THE LAST LINE OF ALL.\n";
    let source = "the first paragraph.\n\nthe second one stays.\n\nquick zebras jump.\n\nthe last line of all.\n";
    let mut kept = Kept::unrecorded(Markdown, translation);
    assert_eq!(kept.update(source).1, Vec::<String>::new());
    let adopted = translation.replace("THE LAST", "QUICK ZEBRAS JUMP.\n\nTHE LAST");
    assert_eq!(kept.text(), adopted);
    assert!(matches!(
        kept.notes[..],
        [
            Note::Extra { count: 1, .. },
            Note::PutBack { count: 1, .. },
            Note::Adopted(_)
        ]
    ));
    assert_eq!(
        kept.update(&source.replace("jump", "run")),
        work(&["quick zebras run."], &[])
    );
    assert_eq!(kept.text(), adopted.replace("JUMP", "RUN"));
}
