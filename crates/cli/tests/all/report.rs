//! The closing line about repairs, and `--report`.

use std::fs;

use neroli_testkit::package::PackageKind;
use neroli_testkit::{real_model, small_model_folder};

use crate::common::run;

/// A model of random weights loses the address, so the sentence has a repair.
const SENTENCE: &str = "Write to ana@example.org if 1 < 2 & so on.";
const MARKED: &str = "Write to <mark>ana@example.org</mark> if 1 &lt; 2 &amp; so on.";

/// Those of the page's rows, in order.
pub fn places(page: &str) -> Vec<&str> {
    let rows = page.lines().filter(|line| line.starts_with("<tr id="));
    rows.map(|row| {
        row.split("<td>")
            .nth(1)
            .unwrap()
            .split("</td>")
            .next()
            .unwrap()
    })
    .collect()
}

/// The page for a run of the small model.
fn page_for(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let model = small_model_folder();
    let report = tempfile::NamedTempFile::new().unwrap();
    let path = report.path().to_str().unwrap();
    let own = [
        "translate",
        "--model",
        model.path().to_str().unwrap(),
        "--report",
        path,
    ];
    let outcome = run(&[&own, arguments].concat(), input);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_long_stream_has_every_sentence_with_its_line_and_the_doubtful_first() {
    const LINES: usize = 20_100;
    let page = page_for(
        &[],
        format!("\r\n{}{SENTENCE}", "The red car.\r\n".repeat(LINES)),
    );
    let rows = places(&page);
    let mut all: Vec<&str> = page
        .lines()
        .filter_map(|line| line.rsplit("<pre>").next())
        .filter(|line| line.starts_with("line "))
        .collect();
    assert_eq!((rows.len(), all.len()), (20_000, 101));
    assert_eq!(rows[0], format!("line {}", LINES + 2));
    all.splice(0..0, rows[1..].iter().copied());
    assert!(
        all.into_iter()
            .eq((2..LINES + 2).map(|number| format!("line {number}")))
    );
}

#[test]
fn an_office_file_has_its_places_and_its_text_is_escaped() {
    let heading = r#"<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>The &lt;script&gt; part</w:t></w:r></w:p>"#;
    let file = PackageKind::Word.file(&format!(
        "{heading}<w:p><w:r><w:t>The car.</w:t></w:r></w:p>"
    ));
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.docx");
    let page = page_for(&["--format", "docx", "-o", output.to_str().unwrap()], file);
    let mut places = places(&page);
    places.sort_unstable();
    assert_eq!(
        places,
        [
            "“The &lt;script&gt; part”, heading",
            "“The &lt;script&gt; part”, paragraph 1"
        ]
    );
    assert!(!page.contains("<script") && page.contains("default-src 'none'"));
}

#[test]
fn every_mode_and_format_ends_with_one_line_and_reports_the_sentence() {
    let (model, folder) = (small_model_folder(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let report = path("report.html");
    let check = |arguments: &[&str], input: &str, count: usize| {
        let arguments = [
            &["translate", "--model", model.path().to_str().unwrap()],
            arguments,
        ]
        .concat();
        let (plain, reported) = (
            run(&arguments, input),
            run(&[&arguments[..], &["--report", &report]].concat(), input),
        );
        assert_eq!(
            (plain.status, reported.status, &plain.stdout),
            (Some(0), Some(0), &reported.stdout)
        );
        for (outcome, advice) in [(plain, "--report FILE"), (reported, &report)] {
            assert!(
                outcome
                    .stderr
                    .starts_with(&format!("neroli: {count} sentence")),
                "{outcome:?}"
            );
            let lines = outcome
                .stderr
                .lines()
                .filter(|line| *line != "neroli: translated 5, copied 0, failed 0");
            assert!(
                lines.count() == 1 && outcome.stderr.contains(advice),
                "{outcome:?}"
            );
        }
        let page = fs::read_to_string(&report).unwrap();
        assert!(
            page.matches(MARKED).count() == count && page.ends_with("</html>\n"),
            "{arguments:?}: {page}"
        );
        page
    };
    check(&[], &format!("{SENTENCE}\n").repeat(300), 300);
    check(&[SENTENCE], "", 1);
    check(&["--json"], SENTENCE, 1);

    fs::create_dir(path("in")).unwrap();
    let files = [
        ("a&b.txt", SENTENCE.to_owned()),
        (
            "a.html",
            "<p>Write <b>to</b> ana@example.org if 1 &lt; 2 &amp; so on.</p>".to_owned(),
        ),
        ("a.md", format!("# {SENTENCE}\n")),
        (
            "a.srt",
            format!("1\n00:00:01,000 --> 00:00:02,000\n{SENTENCE}\n"),
        ),
        ("a.po", format!("msgid \"{SENTENCE}\"\nmsgstr \"\"\n")),
    ];
    for (name, text) in &files {
        fs::write(path(&format!("in/{name}")), text).unwrap();
        check(&["-i", &path(&format!("in/{name}"))], "", 1);
    }
    assert!(
        check(&["-i", &path("in"), "-o", &path("out")], "", files.len())
            .contains("<td>a&amp;b.txt: line 1</td>")
    );
}

#[test]
fn a_report_never_replaces_another_file_and_a_run_without_repairs_is_silent() {
    let (model, folder) = (small_model_folder(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let translate = |more: &[&str], input| {
        run(
            &[
                &["translate", "--model", model.path().to_str().unwrap()],
                more,
            ]
            .concat(),
            input,
        )
    };
    fs::create_dir(path("in")).unwrap();
    fs::write(path("in/a.html"), "17").unwrap();
    for [input, output, report] in [
        ["in/a.html", "b.html", "in/a.html"],
        ["in/a.html", "b.html", "in/../b.html"],
        ["in", "out", "in/report.html"],
        ["in", "out", "out/a.html"],
    ] {
        let outcome = translate(
            &[
                "-i",
                &path(input),
                "-o",
                &path(output),
                "--report",
                &path(report),
            ],
            "",
        );
        assert!(
            outcome.status == Some(2) && outcome.stderr.contains("the report"),
            "{outcome:?}"
        );
    }
    let outcome = translate(
        &[
            "-i",
            &path("in"),
            "-o",
            &path("new"),
            "--report",
            &path("new/r.html"),
        ],
        "",
    );
    assert_eq!(outcome.stderr, "neroli: translated 1, copied 0, failed 0\n");
    assert!(
        fs::read_to_string(path("new/r.html"))
            .unwrap()
            .contains("This run translated 0 sentences.")
    );
    assert_eq!(translate(&["--log-level", "error"], SENTENCE).stderr, "");
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_doubtful_come_first_and_a_term_with_two_translations_is_listed() {
    let text = "The bank approved the loan.\nHe sat on the bank of the river.\nThe bank is closed today.\n\
                They walked along the river bank.\nGood morning.\n\
                Thrice the gnarled whippersnapper bamboozled a flummoxed haberdasher.\n";
    let model = real_model("en-pt");
    let report = tempfile::NamedTempFile::new().unwrap();
    let path = report.path().to_str().unwrap();
    let plain = ["translate", "--model", model.to_str().unwrap()];
    let reported = run(&[&plain[..], &["--report", path]].concat(), text);
    assert_eq!(reported.stdout, run(&plain, text).stdout);
    let page = fs::read_to_string(path).unwrap();
    let places = places(&page);
    assert_eq!((places.len(), places[0]), (6, "line 6"));
    let row = page
        .lines()
        .find(|line| line.contains("<td>line 2</td>"))
        .unwrap();
    let id = row.split([' ', '=']).nth(2).unwrap();
    let link = format!("<a href=#{id}>line 2</a>");
    let rendering = page.lines().find(|line| line.contains(&link)).unwrap();
    assert!(rendering.starts_with("<dd><bdi>margem</bdi> × 2"), "{page}");
    assert!(
        page.contains("<dt><bdi>bank</bdi>") && page.contains("<bdi>banco</bdi> × 2"),
        "{page}"
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_dropped_sentence_is_marked() {
    let (model, report) = (real_model("en-pt"), tempfile::NamedTempFile::new().unwrap());
    let text = "Yet, Spanish is also widely used in public transport and other facilities. Regular announcements in the \
                Metro are made only in Catalan, but unplanned disruptions are announced by an automated system in a wide \
                variety of languages including Spanish, English, French, Arabic and Japanese. Parisians have a reputation \
                for being egocentric, rude and arrogant.";
    let (model, path) = (model.to_str().unwrap(), report.path().to_str().unwrap());
    let outcome = run(
        &[
            "translate",
            "--model",
            model,
            "--split",
            "sentence",
            "--report",
            path,
        ],
        text,
    );
    assert!(
        !outcome.stdout.contains("arrogante") && outcome.stderr.contains("1 sentence needs a look"),
        "{outcome:?}"
    );
    assert!(
        fs::read_to_string(path)
            .unwrap()
            .contains("rude and arrogant</mark>")
    );
}
