//! `neroli native-messaging`.

use std::io::Write;
use std::process::Command;

use neroli_testkit::real_model;
use neroli_testkit::registry::Mirror;
use serde_json::{Value, json};

use crate::common::command;

/// Sends the messages and closes the input. The answers are sorted by their ids.
fn exchange(mut program: Command, messages: &[String]) -> Vec<Value> {
    let mut child = program.spawn().unwrap();
    let frame =
        |message: &String| [&(message.len() as u32).to_ne_bytes(), message.as_bytes()].concat();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&messages.iter().flat_map(frame).collect::<Vec<u8>>())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let (mut answers, mut rest) = (Vec::<Value>::new(), &output.stdout[..]);
    while let Some((length, after)) = rest.split_first_chunk() {
        let (answer, after) = after.split_at(u32::from_ne_bytes(*length) as usize);
        answers.push(serde_json::from_slice(answer).unwrap());
        rest = after;
    }
    answers.sort_by_key(|answer| answer["id"].as_i64());
    answers
}

fn message(id: i64, command: &str, data: Value) -> String {
    json!({ "id": id, "command": command, "data": data }).to_string()
}

#[test]
#[ignore = "needs the real models"]
fn it_answers_every_message_before_it_ends() {
    let messages = [
        "{broken".to_owned(),
        message(
            1,
            "Translate",
            json!({ "src": "en", "trg": "pt", "text": "The <b>red</b> car.", "html": true, "quality": true }),
        ),
        message(
            2,
            "Translate",
            json!({ "model": "en-pt", "pivot": "pt-en", "text": "The red car." }),
        ),
        message(
            3,
            "Translate",
            json!({ "src": "de", "trg": "pt", "text": "Hallo" }),
        ),
        message(
            4,
            "Translate",
            json!({ "src": "en", "trg": "pt", "model": "en-pt", "text": "Hello" }),
        ),
        message(5, "ListModels", json!({})),
        message(6, "Dance", json!({})),
        json!({ "id": 7, "command": "ListModels" }).to_string(),
    ];
    let answers = exchange(
        command(&[
            "-p",
            "--offline",
            "--models-dir",
            real_model("").to_str().unwrap(),
        ]),
        &messages,
    );
    let outcomes: Value = answers
        .iter()
        .map(|answer| json!([answer["id"], answer["success"]]))
        .collect();
    assert_eq!(
        outcomes,
        json!([
            [-1, false],
            [1, true],
            [2, true],
            [3, false],
            [4, false],
            [5, true],
            [6, false],
            [7, false]
        ])
    );
    assert_eq!(
        answers[1]["data"],
        json!({ "target": { "text": "O carro <b>vermelho</b>." } })
    );
    assert_eq!(answers[2]["data"]["target"]["text"], "The red car.");
    assert_eq!(
        answers[3]["error"],
        "Could not find the necessary translation models."
    );
    let model = &answers[5]["data"][0];
    assert_eq!(
        json!([
            model["id"],
            model["local"],
            model["srcTags"],
            model["trgTag"]
        ]),
        json!(["en-pt", true, { "en": "English" }, "pt"])
    );
}

#[test]
fn a_model_is_downloaded_only_when_asked_for() {
    let (mirror, store) = (Mirror::new(&["de-en"]), tempfile::tempdir().unwrap());
    let places = [
        "--registry",
        mirror.path().to_str().unwrap(),
        "--models-dir",
        store.path().to_str().unwrap(),
    ];
    let ask = |name: &str, data: Value| {
        exchange(
            command(&[&["native-messaging"], &places[..]].concat()),
            &[message(1, name, data)],
        )
    };
    let translate = || {
        ask(
            "Translate",
            json!({ "src": "de", "trg": "en", "text": "Hallo" }),
        )[0]["success"]
            == true
    };
    assert!(!translate());
    let offered = &ask("ListModels", json!({ "includeRemote": true }))[0]["data"][0];
    assert_eq!(offered["local"], false);
    let wanted = json!({ "modelID": offered["id"] });
    let answers = ask("DownloadModel", wanted.clone());
    assert!(
        answers[0]["update"] == true && answers.last().unwrap()["data"]["local"] == true,
        "{answers:?}"
    );
    assert!(translate());
    assert_eq!(ask("DownloadModel", wanted.clone())[0]["data"], wanted);
    assert_eq!(
        ask("DownloadModel", json!({ "modelID": "none" }))[0]["error"],
        "Model not found"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn another_programs_manifest_is_replaced_only_by_force() {
    use std::fs;
    use std::process::Stdio;

    let home = tempfile::Builder::new()
        .prefix("Zoë's $HOME")
        .tempdir()
        .unwrap();
    let run = |more: &[&str]| {
        let mut program = command(&[&["native-messaging"], more].concat());
        program
            .env("HOME", home.path())
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_DATA_HOME")
            .current_dir(&home);
        crate::common::finish(program.spawn().unwrap(), "")
    };
    let [firefox, chromium] = [
        ".mozilla/native-messaging-hosts",
        ".config/chromium/NativeMessagingHosts",
    ]
    .map(|folder| home.path().join(folder).join("translatelocally.json"));
    let read = |path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    fs::create_dir_all(firefox.parent().unwrap()).unwrap();
    fs::write(
        &firefox,
        r#"{"path": "/usr/bin/translateLocally", "allowed_extensions": ["mine@example.org"]}"#,
    )
    .unwrap();
    assert!(
        run(&["--install"])
            .stderr
            .contains("belongs to /usr/bin/translateLocally")
            && !chromium.exists()
    );
    run(&["--uninstall"]).text();
    assert_eq!(read(&firefox)["path"], "/usr/bin/translateLocally");

    run(&["--install", "--force", "--allow-client", &"a".repeat(32)]).text();
    run(&["--install", "--models-dir", "my models"]).text();
    assert_eq!(
        read(&firefox)["allowed_extensions"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_eq!(
        read(&chromium)["allowed_origins"],
        json!([format!("chrome-extension://{}/", "a".repeat(32))])
    );

    fs::create_dir_all(home.path().join("my models/en-de")).unwrap();
    neroli_testkit::write_model(
        &home.path().join("my models/en-de"),
        neroli_testkit::model::Shape::SMALL,
        1,
    )
    .unwrap();
    let mut launcher = Command::new(read(&firefox)["path"].as_str().unwrap());
    launcher
        .arg(&firefox)
        .arg("mine@example.org")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    assert_eq!(
        exchange(launcher, &[message(1, "ListModels", json!({}))])[0]["data"][0]["id"],
        "en-de"
    );
    run(&["--uninstall"]).text();
    assert!(!firefox.exists() && !chromium.exists());
}

#[test]
#[ignore = "needs the real models"]
fn the_extensions_own_conversation_succeeds() {
    let text = json!({ "src": "en", "trg": "pt", "text": "The red car.", "html": false });
    let messages = [
        message(1, "Configure", json!({ "threads": 0, "cacheSize": 20000 })),
        message(2, "ListModels", json!({ "includeRemote": true })),
        message(3, "Translate", text),
        message(4, "Dance", json!({})),
    ];
    let folder = real_model("");
    let answers = exchange(
        command(&["-p", "--offline", "--models-dir", folder.to_str().unwrap()]),
        &messages,
    );
    assert!(
        answers[..3].iter().all(|own| own["success"] == true),
        "{answers:?}"
    );
    assert_eq!(answers[2]["data"]["target"]["text"], "O carro vermelho.");
    assert!(
        answers[3]["error"]
            .as_str()
            .unwrap()
            .contains("Unrecognised message command")
    );
}
