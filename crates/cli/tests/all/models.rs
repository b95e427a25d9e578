//! Translating by language, and `neroli models`, against a synthetic registry on loopback.

use crate::common::{Outcome, command, finish, run};
use neroli_testkit::real_model;
use neroli_testkit::registry::{Fault, Mirror, Server};
use serde_json::Value;

struct Fixture {
    server: Server,
    store: tempfile::TempDir,
    mirror: Mirror,
}

impl Fixture {
    fn new() -> Self {
        let mirror = Mirror::new(&["de-en", "en-fr"]);
        Self {
            server: Server::new(mirror.path()),
            store: tempfile::tempdir().unwrap(),
            mirror,
        }
    }

    fn spawn(&self, line: &str) -> std::process::Child {
        let mut command = command(&line.split(' ').collect::<Vec<_>>());
        command
            .env("NEROLI_REGISTRY", &self.server.url)
            .env("NEROLI_MODELS", self.store.path())
            .spawn()
            .unwrap()
    }

    fn run(&self, line: &str) -> Outcome {
        finish(self.spawn(line), "")
    }

    fn installed(&self) -> Vec<String> {
        let models: Vec<Value> =
            serde_json::from_str(&self.run("models list --json").text()).unwrap();
        models
            .iter()
            .map(|model| model["name"].as_str().unwrap().to_owned())
            .collect()
    }
}

#[test]
fn a_first_translation_downloads_its_models_and_sends_no_text() {
    let fixture = Fixture::new();
    let line = "translate --from de --to French Geheimnis";
    let refused = fixture.run(&format!("{line} --offline"));
    assert!(
        refused.status == Some(1) && refused.stderr.contains("without --offline"),
        "{refused:?}"
    );
    assert_eq!(fixture.server.requests(""), [""; 0]);

    let both = [fixture.spawn(line), fixture.spawn(line)].map(|child| finish(child, "").text());
    assert_eq!(both[0], both[1]);
    assert_eq!(fixture.run(&format!("{line} --offline")).text(), both[0]);
    assert_eq!(fixture.server.requests("geheimnis"), [""; 0]);
    assert_eq!(fixture.installed(), ["de-en-tiny", "en-fr-tiny"]);
}

#[test]
fn a_killed_download_leaves_no_model_and_the_next_one_finishes() {
    let fixture = Fixture::new();
    fixture.server.spoil("vocab", &[Fault::Stall(10)]);
    let mut child = fixture.spawn("models download de-en");
    while fixture.server.requests("vocab").is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fixture.installed(), [""; 0]);
    assert!(
        fixture
            .run("models download de-en")
            .text()
            .contains("de-en-tiny")
    );
    assert_eq!(fixture.server.requests("model.deen").len(), 1);
}

#[test]
fn models_are_listed_described_verified_and_removed() {
    let fixture = Fixture::new();
    fixture.run("models download en-fr-tiny").text();
    let table = fixture.run("models list --available").text();
    assert_eq!(
        table
            .lines()
            .map(|line| line.ends_with("yes"))
            .collect::<Vec<_>>(),
        [false, false, true]
    );
    assert!(
        fixture
            .run("models info --from de --to fr")
            .text()
            .contains("not installed")
    );
    assert_eq!(fixture.run("models verify").text(), "en-fr-tiny  ok\n");
    assert_eq!(fixture.run("models remove de-en").status, Some(1));
    assert_eq!(
        fixture.run("models remove en-fr").text(),
        "removed en-fr-tiny\n"
    );
}

#[test]
fn a_model_is_updated_only_when_asked() {
    let mut fixture = Fixture::new();
    let translate = "translate --from de --to en --raw Hallo";
    let before = fixture.run(translate).text();
    assert_eq!(fixture.run("models list --outdated --json").text(), "[]\n");
    fixture
        .mirror
        .edit(|list| list["models"]["de-en"] = Value::Array(Vec::new()));
    fixture.mirror.add("de-en", "base", "Release".into());
    assert!(
        fixture
            .run("models list --outdated")
            .text()
            .contains("de-en-tiny   de-en-base")
    );
    assert_eq!(fixture.run("models update --offline").status, Some(1));
    assert_eq!(fixture.run(translate).text(), before);
    assert!(fixture.run("models update").text().contains("de-en-base"));
    assert_eq!(fixture.installed(), ["de-en-base"]);
}

#[test]
fn failures_say_what_to_do() {
    let fixture = Fixture::new();
    fixture.server.spoil("models.json", &[Fault::Status(400)]);
    for (line, status, advice) in [
        ("translate --from de --to fr Hallo", 1, "--model"),
        (
            "translate --from de --to Frensh Hallo",
            2,
            "did you mean French",
        ),
        (
            "translate --from fr --to de Salut",
            1,
            "models list --available",
        ),
    ] {
        let outcome = fixture.run(line);
        assert!(
            outcome.status == Some(status) && outcome.stderr.contains(advice),
            "{outcome:?}"
        );
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            run(&["completions", shell], "")
                .text()
                .contains("models-dir")
        );
    }
}

#[test]
#[ignore = "needs the real models"]
fn the_source_language_is_detected() {
    let models = real_model("");
    let to = |language, text| {
        run(
            &[
                "translate",
                "--offline",
                "--models-dir",
                models.to_str().unwrap(),
                "--to",
                language,
            ],
            text,
        )
        .text()
    };
    assert_eq!(
        to("pt-BR", "12\nThe weather is nice today.\n"),
        "12\nO tempo é bom hoje.\n"
    );
    assert_eq!(
        to("portuguese", "O tempo  está bom hoje.\r\n"),
        "O tempo  está bom hoje.\r\n"
    );
    assert!(to("en", "O tempo está bom hoje.").contains("weather"));
}
