//! The closing line about repairs, and `--report`.

use std::fs;

use neroli_testkit::{real_model, small_model_folder};

use crate::common::run;

/// A model of random weights loses the address, so the sentence has a repair.
const SENTENCE: &str = "Write to ana@example.org if 1 < 2 & so on.";
const MARKED: &str = "Write to <mark>ana@example.org</mark> if 1 &lt; 2 &amp; so on.";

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
            .contains(">a&amp;b.txt</th>")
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
            .contains("No sentence was mended")
    );
    assert_eq!(translate(&["--log-level", "error"], SENTENCE).stderr, "");
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_dropped_sentence_is_marked() {
    let (model, report) = (real_model("pt-en"), tempfile::NamedTempFile::new().unwrap());
    let text = "Apia é a capital de Samoa. A cidade fica na ilha de Upolu e tem uma população de pouco menos de 40.000 habitantes.";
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
        !outcome.stdout.contains("Samoa") && outcome.stderr.contains("1 sentence needs a look"),
        "{outcome:?}"
    );
    assert!(
        fs::read_to_string(path)
            .unwrap()
            .contains("a capital de Samoa.</mark>")
    );
}
