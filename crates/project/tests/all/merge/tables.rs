use neroli_formats::Format::{Csv, Tsv};
use neroli_project::merge::{Note, Redo, UpdateError};

use super::{Kept, work};

const SOURCE: &str = "id,text\n1,red car\n2,\"open, now\"\n3,red car\n";

#[test]
fn a_sorted_table_with_other_separators_and_quotes_keeps_each_row() {
    let saved = "\u{FEFF}\"ID\";\"TEXT\"\r\n\"3\";\"carro; rubro\"\r\n\"2\";\"OPEN, NOW\"\r\n\"1\";\"RED CAR\"\r\n";
    let mut kept = Kept::new(Csv, SOURCE);
    kept.output = Some(saved.to_owned());
    assert_eq!((kept.update(SOURCE), kept.text()), (work(&[], &[]), saved));
    assert_eq!(
        kept.update(&SOURCE.replace("1,red", "1,blue")),
        work(&["blue car"], &[])
    );
    assert_eq!(
        kept.text(),
        "ID,TEXT\n1,BLUE CAR\n2,\"OPEN, NOW\"\n3,carro; rubro\n"
    );
    assert_eq!(kept.notes, [Note::Reordered]);
}

#[test]
fn a_correction_follows_its_row_in_the_source_and_returns_with_its_text() {
    let mut kept = Kept::new(Csv, SOURCE);
    kept.correct("3,RED CAR", "3,\"Um, \"\"carro\"\"\"");
    assert_eq!(
        kept.update("text;id\nred car;3\nred car;1\nnew;4\n"),
        work(&["new"], &[])
    );
    assert_eq!(
        kept.text(),
        "TEXT;ID\n\"Um, \"\"carro\"\"\";3\nRED CAR;1\nNEW;4\n"
    );
    assert_eq!(
        kept.update(&SOURCE.replace("3,red", "3,old")).1,
        ["Um, \"carro\""]
    );
    assert_eq!(kept.update(SOURCE), work(&[], &[]));
    assert!(
        kept.text()
            .ends_with("1,RED CAR\n2,\"OPEN, NOW\"\n3,\"Um, \"\"carro\"\"\"\n"),
        "{}",
        kept.text()
    );
}

#[test]
fn a_cell_is_corrected_by_sentence() {
    let mut kept = Kept::new(Tsv, "1\tOne cat. Two dogs.\n");
    kept.correct("ONE CAT.", "Um gato.");
    assert_eq!(kept.update("1\tOne cat. Six dogs.\n").1, [""; 0]);
    assert_eq!(kept.text(), "1\tUm gato. SIX DOGS.\n");
}

#[test]
fn added_rows_and_columns_stay_and_removed_ones_are_put_back() {
    let mut kept = Kept::new(Csv, SOURCE);
    kept.output = Some(
        "ID,note,TEXT\n1,fine,RED CAR\n9,,mine\n2,,\"OPEN, NOW\"\n3,check,RED CAR\n".to_owned(),
    );
    kept.update(&format!("{SOURCE}4,new\n"));
    let expected =
        "ID,TEXT,note\n1,RED CAR,fine\n9,mine,\n2,\"OPEN, NOW\",\n3,RED CAR,check\n4,NEW,\n";
    assert_eq!(kept.text(), expected);
    kept.correct("2,\"OPEN, NOW\",\n", "");
    kept.update(&format!("{SOURCE}4,new\n"));
    assert_eq!(kept.text(), expected);
    assert!(matches!(kept.notes[..], [Note::PutBack { count: 1, .. }]));
    kept.output = None;
    assert_eq!(kept.update(&SOURCE.replace("3,red car\n", "")).1, ["check"]);
    assert_eq!(
        kept.text(),
        "ID,TEXT,note\n1,RED CAR,fine\n9,mine,\n2,\"OPEN, NOW\",\n"
    );
}

#[test]
fn a_table_without_a_record_is_adopted_or_refused() {
    let theirs = "id;texto\n2;abra\n1;red car\n3;carro\n";
    let mut kept = Kept::unrecorded(Csv, theirs);
    assert!(matches!(
        kept.try_update("id,text\n1,red car\n", Redo::Changed),
        Err(UpdateError::Unrecorded)
    ));
    kept.update(SOURCE);
    assert_eq!(kept.text(), theirs);
    kept.try_update(&format!("{SOURCE}4,new\n"), Redo::Uncorrected)
        .unwrap();
    assert_eq!(
        kept.text(),
        "id,texto\n1,red car\n2,\"abra\"\n3,carro\n4,NEW\n"
    );
}
