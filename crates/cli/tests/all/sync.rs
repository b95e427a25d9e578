//! `neroli sync` and `neroli.toml`.

use std::fs;

use crate::documents::translate;
use crate::report::places;
use crate::site::{CORRECTION, PAGE, Site, assert_tells};

const PROJECT: &str = r#"from = "en"
to = ["pt", "de"]
glossary = { pt = "terms.csv" }

[[files]]
source = "docs"
target = "docs/{to}"
skip = ["drafts"]

[[files]]
source = "docs/guide.md"
target = "docs/guide.{to}.md"

[[files]]
source = "README.md"
target = "docs/{to}/README.md"
"#;

fn project() -> Site {
    let site = Site::with_languages();
    site.write(
        "neroli.toml",
        format!("\u{FEFF}{}", PROJECT.replace('\n', "\r\n")),
        0o644,
    );
    site.write("terms.csv", "car,viatura\n", 0o644);
    site.write("docs/guide.md", PAGE, 0o644);
    for name in [
        "README.md",
        "docs/drafts/a.md",
        "docs/more/b.md",
        "docs/more/c.png",
    ] {
        site.write(name, format!("This is {name}.\n"), 0o644);
    }
    site
}

/// Runs a check, which must leave every file and folder as it is, and needs no model.
#[track_caller]
fn check(site: &Site, status: i32) -> String {
    fs::rename(site.path("models"), site.path("away")).unwrap();
    let state = || {
        let entries = walkdir::WalkDir::new(site.path(""))
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        entries
            .map(|entry| {
                (
                    entry.metadata().unwrap().modified().unwrap(),
                    entry.into_path(),
                )
            })
            .collect::<Vec<_>>()
    };
    let before = state();
    let told = site.expect(status, "sync --check --prune");
    assert_eq!(state(), before);
    fs::rename(site.path("away"), site.path("models")).unwrap();
    told
}

#[test]
fn every_language_is_written_once_and_a_check_finds_what_is_stale() {
    let site = project();
    assert_tells(
        &check(&site, 1),
        &["docs/de/guide.md: it is missing", "10 of 10"],
    );
    assert!(
        site.line("sync")
            .current_dir(site.path("docs/more"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_tells(
        &site.expect(0, "sync --prune"),
        &["translated 0, copied 0, failed 0, up to date 10"],
    );
    let mut files = site.files("docs/de");
    files.retain(|name| !name.ends_with(".neroli.json"));
    assert_eq!(files, ["README.md", "guide.md", "more/b.md", "more/c.png"]);
    assert!(
        site.text("docs/guide.pt.md").contains("viatura")
            && !site.text("docs/guide.de.md").contains("viatura")
    );

    site.correct("docs/pt/guide.md");
    check(&site, 0);
    for (name, text) in [
        ("terms.csv", "car,carro\n"),
        ("docs/more/c.png", "newer"),
        ("README.md", "More.\n"),
    ] {
        site.write(name, text, 0o644);
        check(&site, 1);
        site.expect(0, "sync");
        check(&site, 0);
    }
    assert!(site.text("docs/pt/guide.md").contains(CORRECTION));
}

#[test]
fn a_check_fails_until_a_correction_that_was_set_aside_is_settled() {
    for by_flag in [true, false] {
        let site = project();
        site.expect(0, "sync");
        site.correct("docs/pt/guide.md");
        site.write(
            "docs/guide.md",
            PAGE.replace("The red car is fast.", "A blue bus goes slowly."),
            0o644,
        );
        assert_tells(&site.expect(0, "sync"), &[CORRECTION]);
        assert_tells(
            &check(&site, 1),
            &["docs/pt/guide.md: its record holds a correction that was set aside"],
        );
        if by_flag {
            site.expect(0, "sync --settle");
        } else {
            site.correct("docs/pt/guide.md");
        }
        check(&site, 0);
    }
}

#[test]
fn only_uncorrected_outputs_of_deleted_sources_are_pruned() {
    let site = project();
    site.expect(0, "sync");
    site.correct("docs/pt/more/b.md");
    fs::remove_dir_all(site.path("docs/more")).unwrap();
    assert_tells(
        &site.expect(0, "sync"),
        &["docs/de/more/b.md: its source is gone", "--prune"],
    );
    check(&site, 1);
    assert_tells(
        &site.expect(0, "sync --prune"),
        &["pruned 3", "pt/more/b.md: its source is gone, but"],
    );
    assert!(!site.path("docs/de/more").exists());
    assert_eq!(site.files("docs/pt/more"), [".b.md.neroli.json", "b.md"]);
    fs::remove_file(site.path("docs/pt/more/b.md")).unwrap();
    check(&site, 0);
}

#[test]
fn translate_takes_what_it_is_not_given_from_the_project() {
    let site = project();
    assert_tells(
        &site.to_pt(0, "-i docs -o docs/pt --update"),
        &["neroli.toml"],
    );
    assert!(
        site.text("docs/pt/guide.md").contains("viatura") && !site.path("docs/pt/drafts").exists()
    );
    site.correct("docs/pt/guide.md");
    site.to_pt(0, "-i docs/guide.md -o docs/pt/guide.md --overwrite");
    assert!(site.text("docs/pt/guide.md").contains("viatura"));
}

#[test]
fn a_mistake_in_the_file_is_named_before_anything_is_written() {
    let site = project();
    for (right, wrong, told) in [
        ("glossary", "glosary", "glosary"),
        ("skip", "ignore", "ignore"),
        ("{ pt", "{ pt-BR", "pt-BR"),
        ("terms.csv", "none.csv", "none.csv"),
        ("\"de\"", "\"klingonese\"", "klingonese"),
        ("guide.{to}", "guide.{lang}", "{lang}"),
        ("guide.{to}", "guide.other", "written twice"),
        ("source = \"README.md\"", "", "`source`"),
    ] {
        site.write("neroli.toml", PROJECT.replace(right, wrong), 0o644);
        assert_tells(&site.expect(1, "sync"), &[told]);
        assert!(!site.path("docs/pt").exists());
    }
}

#[test]
fn a_report_has_only_what_the_run_translated_and_says_so() {
    let site = project();
    site.expect(0, "sync");
    site.write(
        "README.md",
        "This is README.md.\n\nThe bird sings.\n",
        0o644,
    );
    site.expect(0, "sync --report review.html");
    let page = site.text("review.html");
    let mut places = places(&page);
    places.sort_unstable();
    assert_eq!(places.len(), 2, "{places:?}");
    assert!(
        places[0].ends_with("docs/de/README.md: line 3"),
        "{places:?}"
    );
    assert!(
        places[1].ends_with("docs/pt/README.md: line 3"),
        "{places:?}"
    );
    assert_tells(&page, &["lists only what this run translated"]);
}

#[test]
fn a_deeper_translation_finds_its_pictures_and_its_own_pages() {
    let site = Site::with_languages();
    let project = "from = 'en'\nto = 'pt'\nlocale-prefix = '/{to}'\n[[files]]\nsource = 'docs'\ntarget = 'docs/{to}'\n";
    site.write("neroli.toml", project, 0o644);
    site.write("assets/a.png", "", 0o644);
    site.write("docs/b.md", "Hello.\n", 0o644);
    site.write(
        "docs/a.md",
        "![](../assets/a.png) [1](b.md) [2](/b/#top) [3](/logo.png)\n",
        0o644,
    );
    site.expect(0, "sync");
    let wanted = "![](../../assets/a.png) [1](b.md) [2](/pt/b/#top) [3](/logo.png)\n";
    assert_eq!(site.text("docs/pt/a.md"), wanted);
}

#[test]
fn a_string_catalog_gains_every_language_in_place() {
    let site = Site::with_languages();
    let project = "from = 'en'\nto = ['pt', 'de']\n[[files]]\nsource = 'a.xcstrings'\ntarget = 'a.xcstrings'\n";
    site.write("neroli.toml", project, 0o644);
    site.write(
        "a.xcstrings",
        r#"{"sourceLanguage": "en", "strings": {"The red car": {}}}"#,
        0o644,
    );
    check(&site, 1);
    site.expect(0, "sync");
    check(&site, 0);
    let catalog: serde_json::Value = serde_json::from_slice(&site.read("a.xcstrings")).unwrap();
    for language in ["pt", "de"] {
        let unit = &catalog["strings"]["The red car"]["localizations"][language]["stringUnit"];
        assert_eq!(unit["state"], "needs_review");
    }
}

#[test]
#[ignore = "needs the real models"]
fn each_kind_of_catalogue_keeps_a_correction_and_gains_a_message() {
    let kinds = [
        ("ftl", "|", "KEY = TEXT\n"),
        (
            "resx",
            "<root>\n|</root>\n",
            "<data name='KEY'><value>TEXT</value></data>\n",
        ),
        (
            "ts",
            "<TS><context>\n|</context></TS>\n",
            "<message id='KEY'><source>TEXT</source><translation/></message>\n",
        ),
        (
            "xcstrings",
            "{\"strings\": {\n|\"\": {}}}\n",
            "\"TEXT\": {},\n",
        ),
    ];
    for (extension, frame, message) in kinds {
        let (site, output) = (Site::new(), format!("pt.{extension}"));
        let update = |texts: &[&str]| {
            let all = texts
                .iter()
                .map(|text| message.replace("KEY", &text[4..7]).replace("TEXT", text));
            site.write(
                &format!("en.{extension}"),
                frame.replace('|', &String::from_iter(all)),
                0o644,
            );
            let (input, path) = (site.path(&format!("en.{extension}")), site.path(&output));
            translate(
                &[
                    "--update",
                    "-i",
                    input.to_str().unwrap(),
                    "-o",
                    path.to_str().unwrap(),
                ],
                "",
            )
            .text();
            site.text(&output)
        };
        let corrected = update(&["The red car"]).replace("carro", "veículo");
        site.write(&output, corrected, 0o644);
        let written = update(&["The new house", "The red car"]);
        assert!(
            written.contains("veículo") && written.contains("casa"),
            "{written}"
        );
    }
}

#[test]
fn a_file_that_names_its_language_gets_the_region() {
    let site = Site::with_languages();
    site.write("en.arb", r#"{"@@locale": "en", "a": "Hello"}"#, 0o644);
    site.expect(0, "translate --from en --to pt-BR -i en.arb -o pt.arb");
    assert_tells(&site.text("pt.arb"), &[r#""@@locale": "pt_BR""#]);
}
