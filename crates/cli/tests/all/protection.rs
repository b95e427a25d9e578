//! What a record protects: a person's work, the options and the language.

use std::fs;

use neroli_testkit::package::PackageKind;

use crate::site::{CORRECTION, PAGE, Site, assert_tells};

fn document(text: &str) -> Vec<u8> {
    PackageKind::Word.file(&format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"))
}

#[test]
fn a_plain_run_from_any_input_keeps_a_correction_unless_it_is_to_overwrite() {
    let site = Site::with_languages();
    site.write("a.txt", PAGE, 0o644);
    site.to_pt(0, "-i a.txt -o pt.txt");
    assert!(!site.path(".pt.txt.neroli.json").exists());
    let machine = site.text("pt.txt");
    site.to_pt(0, "-i a.txt -o pt.txt --update");
    site.correct("pt.txt");
    std::os::unix::fs::symlink("pt.txt", site.path("link.txt")).unwrap();
    let before = [site.text("pt.txt"), site.text(".pt.txt.neroli.json")];
    for words in [
        "-i a.txt -o pt.txt",
        "-o pt.txt",
        "Hello -o pt.txt",
        "--json -o pt.txt",
        "-i a.txt -o link.txt",
    ] {
        assert_tells(&site.to_pt(1, words), &["--update", "--overwrite"]);
    }
    site.to_pt(1, "-i a.txt --report pt.txt");
    assert_eq!(
        [site.text("pt.txt"), site.text(".pt.txt.neroli.json")],
        before
    );

    // The record alone holds the correction now.
    site.write("a.txt", format!("{PAGE}More.\n"), 0o644);
    site.to_pt(0, "-i a.txt -o pt.txt --update");
    site.write("pt.txt", "", 0o644);
    site.to_pt(1, "-i a.txt -o pt.txt");

    site.write("a.txt", PAGE, 0o644);
    site.to_pt(0, "-o pt.txt --overwrite");
    site.to_pt(0, "-i a.txt -o pt.txt --update");
    assert_eq!(site.text("pt.txt"), machine);
    assert!(!site.text(".pt.txt.neroli.json").contains(CORRECTION));
}

#[test]
fn a_whole_file_that_a_person_changed_stays_and_is_never_called_up_to_date_when_stale() {
    let site = Site::with_languages();
    site.write("in/a.png", "first", 0o644);
    site.to_pt(0, "-i in -o out --update");
    site.write("out/a.png", "", 0o644);
    assert_tells(&site.to_pt(0, "-i in -o out --update"), &["copied 1"]);
    site.write("out/a.png", "localised", 0o644);
    assert_tells(&site.to_pt(1, "-i in -o out"), &["--overwrite"]);
    assert_tells(&site.to_pt(0, "-i in -o out --update"), &["up to date 1"]);
    site.write("in/a.png", "second", 0o644);
    assert_tells(
        &site.to_pt(1, "-i in -o out --update"),
        &["--settle", "failed 1"],
    );
    site.to_pt(0, "-i in -o out --update --settle");
    site.to_pt(0, "-i in -o out --update");
    site.to_pt(1, "-i in -o out");
    assert_eq!(site.text("out/a.png"), "localised");
    site.to_pt(0, "-i in -o out --overwrite");
    assert_eq!(site.text("out/a.png"), "second");

    site.write("in/b.png", "new", 0o644);
    site.write("out/b.png", "there before", 0o644);
    assert_tells(
        &site.to_pt(0, "-i in -o out --update"),
        &["b.png: it is not as", "up to date 1, kept 1"],
    );
}

#[test]
fn options_and_languages_are_neither_forgotten_nor_ignored() {
    for (name, source) in [
        ("a.md", PAGE.as_bytes().to_vec()),
        ("a.docx", document("The red car is fast.")),
    ] {
        for (input, output) in [
            ("in".to_owned(), "out".to_owned()),
            (format!("in/{name}"), format!("out/{name}")),
        ] {
            let site = Site::with_languages();
            site.write(&format!("in/{name}"), &source, 0o644);
            site.write("terms.csv", "car,viatura\n", 0o644);
            fs::create_dir(site.path("out")).unwrap();
            let update = format!("-i {input} -o {output} --update");
            let written = || site.read(&format!("out/{name}"));
            site.to_pt(0, &update);
            let without = written();
            site.to_pt(0, &format!("{update} --glossary terms.csv"));
            let with = written();
            assert_ne!(with, without);
            assert_tells(
                &site.to_pt(1, &update),
                &["--glossary again", "--drop-options"],
            );
            site.to_pt(1, &format!("-i {input} -o {output}"));
            site.write("in/new.md", PAGE, 0o644);
            let german = format!("translate --from en --to de {update} --glossary terms.csv");
            assert_tells(&site.expect(1, &german), &["it is in Portuguese"]);
            assert!(written() == with && !site.path("out/new.md").exists());
            site.to_pt(0, &format!("{update} --drop-options"));
            assert_eq!(written(), without);
        }
    }
}

#[test]
fn forgotten_columns_are_refused() {
    let site = Site::with_languages();
    site.write("a.csv", "id,name\nred,The red car\n", 0o644);
    site.to_pt(0, "-i a.csv -o pt.csv --update --columns name");
    assert_tells(
        &site.to_pt(1, "-i a.csv -o pt.csv --update"),
        &["--columns"],
    );
}

#[test]
fn a_file_may_change_between_copied_and_translated() {
    let site = Site::with_languages();
    let source = "{\"a\": \"The red car\"}\n";
    site.write("in/a.json", source, 0o644);
    site.to_pt(0, "-i in -o out --update");
    assert_tells(
        &site.to_pt(0, "-i in -o out --update --include *.json"),
        &["translated 1"],
    );
    assert_ne!(site.text("out/a.json"), source);
    assert_tells(
        &site.to_pt(1, "-i in -o out --update"),
        &["--include again"],
    );
    site.to_pt(0, "-i in -o out --update --exclude *.json");
    assert_eq!(site.text("out/a.json"), source);

    site.to_pt(0, "-i in -o out --update --include *.json");
    site.write("out/a.json", "{\"a\": \"Meu\"}\n", 0o644);
    site.to_pt(1, "-i in -o out --update --exclude *.json");
    assert!(site.text("out/a.json").contains("Meu"));
}

#[test]
fn a_source_without_words_gets_its_language_later() {
    let site = Site::with_languages();
    site.write("a.md", "17\n", 0o644);
    site.expect(0, "translate --to pt -i a.md -o pt.md --update");
    assert!(!site.text(".pt.md.neroli.json").contains("null"));
    site.write("a.md", PAGE, 0o644);
    site.expect(0, "translate --to pt -i a.md -o pt.md --update");
    let record = neroli_project::merge::Record::parse(&site.text(".pt.md.neroli.json")).unwrap();
    assert_eq!(
        (record.from.as_deref(), record.to.as_deref()),
        (Some("en"), Some("pt"))
    );
}

#[test]
fn the_files_that_a_folders_record_lists_are_known() {
    // The SHA-256 of "abc".
    let digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let site = Site::with_languages();
    let record = format!(
        "{{\n\"version\": 1,\n\"files\": {{\n\"img/a.png\": [\"{digest}\",\"{digest}\"]\n}}\n}}\n"
    );
    site.write("out/.neroli.json", record, 0o644);
    site.write("in/img/a.png", "abc", 0o644);
    site.write("out/img/a.png", "abc", 0o644);
    assert_tells(&site.to_pt(0, "-i in -o out --update"), &["up to date 1"]);
    assert_eq!(site.files("out"), [".neroli.json", "img/a.png"]);
    site.write("out/img/a.png", "localised", 0o644);
    site.to_pt(1, "-i in -o out");
    site.write("out/img/a.png", "abc", 0o644);
    site.write("in/img/a.png", "newer", 0o644);
    site.to_pt(0, "-i in -o out --update");
    assert_eq!(site.text("out/img/a.png"), "newer");
}

#[test]
fn the_temporary_file_of_a_killed_run_is_removed_and_that_of_a_live_one_is_not() {
    let site = Site::with_languages();
    site.write("a.md", PAGE, 0o644);
    fs::create_dir(site.path("out")).unwrap();
    let mut child = site
        .line("translate --from en --to pt -o out/slow.txt")
        .spawn()
        .unwrap();
    while site.files("out").is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    site.to_pt(0, "-i a.md -o out/a.md");
    assert_eq!(site.files("out").len(), 2);
    child.kill().unwrap();
    child.wait().unwrap();
    site.to_pt(0, "-i a.md -o out/a.md");
    assert_eq!(site.files("out"), ["a.md"]);
}
