//! `neroli translate`, run as users run it.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use crate::common::{Outcome, command, finish, run};
use neroli_testkit::{real_model, small_model_folder};
use serde_json::Value;

struct Fixture(tempfile::TempDir);

impl Fixture {
    fn new() -> Self {
        Self(small_model_folder())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn command(&self, arguments: &[&str]) -> std::process::Command {
        command(&[&["translate", "--model", &self.path("")], arguments].concat())
    }

    fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        finish(self.command(arguments).spawn().unwrap(), input)
    }
}

fn lines(count: usize) -> Vec<String> {
    (0..count)
        .map(|number| format!("Line {} is here. So is {number}.\n", number % 7))
        .collect()
}

#[test]
fn output_does_not_depend_on_threads_order_cache_or_kernel() {
    let (fixture, mut lines) = (Fixture::new(), lines(400));
    let expected = fixture
        .run(&["--threads", "1", "--cache-size", "0"], lines.concat())
        .text();
    assert_eq!(
        fixture.run(&["--threads", "3"], lines.concat()).text(),
        expected
    );
    assert_eq!(
        finish(
            fixture
                .command(&[])
                .env("NEROLI_KERNEL", "scalar")
                .spawn()
                .unwrap(),
            lines.concat()
        )
        .text(),
        expected
    );
    lines.reverse();
    assert!(
        fixture
            .run(&[], lines.concat())
            .text()
            .lines()
            .rev()
            .eq(expected.lines())
    );
}

#[test]
fn each_line_is_answered_before_the_next_is_written() {
    let (fixture, lines) = (Fixture::new(), lines(5));
    let expected = fixture.run(&[], lines.concat()).text();
    let mut child = fixture.command(&[]).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, expected) in lines.iter().zip(expected.lines()) {
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(line.as_bytes())
            .unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    assert_eq!(finish(child, "").text(), "");
}

#[test]
fn layout_comes_back_unchanged() {
    let fixture = Fixture::new();
    let [one, two] = ["One cat.", "Two dogs."].map(|text| fixture.run(&[], text).text());
    for layout in [
        "\u{FEFF}{1}\r\n\r\n\t{2}  \r\n",
        "\n\n{1}   {2}",
        "{1}\r{2}\r",
        "",
        " \n",
    ] {
        let fill = |one: &str, two: &str| layout.replace("{1}", one).replace("{2}", two);
        assert_eq!(
            fixture.run(&[], fill("One cat.", "Two dogs.")).text(),
            fill(&one, &two)
        );
    }
    assert_eq!(
        fixture
            .run(&["--split", "wrapped"], "One\r\ncat.\r\n\r\nTwo dogs.")
            .text(),
        format!("{one}\r\n\r\n{two}")
    );
    assert_eq!(fixture.run(&["One cat."], "").text(), format!("{one}\n"));
}

#[test]
fn files_are_replaced_only_when_complete_and_never_by_their_own_translation() {
    let fixture = Fixture::new();
    let (input, output) = (fixture.path("in.txt"), fixture.path("out.txt"));
    fs::write(&input, "One cat.\n").unwrap();
    assert_eq!(fixture.run(&["-i", &input, "-o", &output], "").text(), "");
    let translated = fs::read_to_string(&output).unwrap();
    assert_eq!(translated, fixture.run(&[], "One cat.\n").text());

    assert_eq!(
        fixture.run(&["-o", &output], b"Fine.\n\xFF").status,
        Some(1)
    );
    assert_eq!(
        fixture.run(&["-i", &output, "-o", &output], "").status,
        Some(2)
    );
    assert_eq!(fs::read_to_string(&output).unwrap(), translated);
    assert_eq!(fs::read_dir(fixture.0.path()).unwrap().count(), 5);
}

#[test]
fn json_holds_what_was_asked_for() {
    let fixture = Fixture::new();
    let json = |arguments: &[&str]| {
        serde_json::from_str::<Value>(&fixture.run(arguments, " Hi. Go on.\n").text()).unwrap()
    };
    let plain = json(&["--json"]);
    assert_eq!(
        plain["source"]["sentences"][1]["range"],
        serde_json::json!([5, 11])
    );
    assert_eq!(
        plain["target"]["text"],
        fixture.run(&[], " Hi. Go on.\n").text()
    );

    let full = json(&[
        "--json",
        "--alignments",
        "--quality",
        "--alternatives",
        "1",
        "--model",
        &fixture.path(""),
    ]);
    let count = |value: &Value| value.as_array().unwrap().len();
    assert_eq!(
        count(&full["alignments"][1]),
        count(&full["target"]["sentences"][1]["tokens"])
    );
    assert_eq!(
        count(&full["alignments"][1][0]),
        count(&full["source"]["sentences"][1]["tokens"])
    );
    assert!(
        full["quality"][1]["words"][0]["score"].as_f64().unwrap() < 0.0
            && count(&full["alternatives"]) == 1
    );
}

#[test]
fn failures_have_their_status_and_name_their_place() {
    let fixture = Fixture::new();
    for (outcome, status, expected) in [
        (
            fixture.run(&[], b"caf\xE9\n"),
            1,
            "standard input: line 1: the text is not UTF-8 at byte 3",
        ),
        (fixture.run(&["--json"], b"ok\n\xFF"), 1, "at byte 3"),
        (fixture.run(&["-i", "absent.txt"], ""), 1, "absent.txt"),
        (
            fixture.run(&["-o", &fixture.path("no/out.txt")], ""),
            1,
            "out.txt",
        ),
        (
            run(&["translate", "--model", "absent-model"], ""),
            1,
            "absent-model",
        ),
        (
            finish(
                fixture
                    .command(&[])
                    .env("NEROLI_KERNEL", "abacus")
                    .spawn()
                    .unwrap(),
                "",
            ),
            1,
            "NEROLI_KERNEL",
        ),
        (fixture.run(&["--threads", "0"], ""), 2, "--threads"),
        (fixture.run(&["--quality"], ""), 2, "--json"),
        (
            fixture.run(&["-m", "b", "-m", "c"], ""),
            2,
            "twice to pivot",
        ),
        (run(&[], ""), 2, "Usage"),
    ] {
        assert!(
            outcome.status == Some(status)
                && outcome.stderr.contains(expected)
                && outcome.stdout.is_empty(),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let fixture = Fixture::new();
    let mut child = fixture.command(&[]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(finish(child, lines(2000).concat()).text(), "");
}

#[test]
fn bergamots_command_line_works() {
    let fixture = Fixture::new();
    let config = fixture.path("bergamot.yml");
    let yaml = "models: [model.bin]\nvocabs: [vocab.spm, vocab.spm]\nshortlist: [lex.bin, false]\nmax-length-factor: 2.5\n\
                mini-batch-words: 1024\nssplit-mode: sentence\nalignment: soft\nquiet: true\n";
    fs::write(&config, yaml).unwrap();
    let arguments = [
        "--model-config-paths",
        &config,
        "ignored.yml",
        "--cpu-threads",
        "2",
        "--cache-size",
        "10",
        "--log-level",
    ];
    let expected = fixture.run(&["--split", "sentence"], "One. Two.").text();
    assert_eq!(
        run(&[&arguments[..], &["critical"]].concat(), "One. Two.").text(),
        expected
    );
    let logged = run(&[&arguments[..], &["info"]].concat(), "One. Two.");
    assert!(logged.stdout == expected && logged.stderr.contains("loaded model"));
}

#[test]
fn bench_reports_every_figure() {
    let fixture = Fixture::new();
    let figures: Value =
        serde_json::from_str(&run(&["bench", "--json", "--model", &fixture.path("")], "").text())
            .unwrap();
    for figure in [
        "/words_per_second",
        "/latency_ms/p50",
        "/latency_ms/p99",
        "/start_up_ms",
        "/threads",
    ] {
        assert!(
            figures.pointer(figure).and_then(Value::as_f64).unwrap() > 0.0,
            "{figure}"
        );
    }
    assert!(figures["kernel"].is_string());
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn real_models_translate_in_both_directions() {
    for (pair, text, expected) in [
        (
            "en-pt",
            "The weather is nice today.\n",
            "O tempo é bom hoje.\n",
        ),
        ("pt-en", "O gato dorme.\n", "The cat sleeps.\n"),
    ] {
        assert_eq!(
            run(
                &["translate", "--model", real_model(pair).to_str().unwrap()],
                text
            )
            .text(),
            expected
        );
    }
}
