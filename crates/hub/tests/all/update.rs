//! Models that the registry has replaced.

use std::fs;

use neroli::{Format, Options};
use neroli_hub::{Direction, Error, Hub, Translator};
use neroli_testkit::registry::{Fault, Mirror, Server};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{builder, installed};

fn install(hub: &Hub, names: &[&str]) {
    for model in hub
        .available()
        .unwrap()
        .iter()
        .filter(|model| names.contains(&model.name.as_str()))
    {
        hub.download(model).unwrap();
    }
}

fn outdated(hub: &Hub) -> Vec<String> {
    let updates = hub.updates().unwrap();
    updates
        .iter()
        .map(|update| format!("{} > {}", update.installed.name, update.replacement.name))
        .collect()
}

fn retrain(mirror: &mut Mirror, pair: &str) {
    mirror.edit(|list| list["models"][pair] = json!([]));
    mirror.add(pair, "tiny", json!("Release"));
}

#[test]
fn the_old_model_serves_until_the_new_one_is_whole() {
    let (mut mirror, store) = (Mirror::new(&["de-en"]), tempdir().unwrap());
    let server = Server::new(mirror.path());
    let hub = || builder(store.path(), &server.url).build().unwrap();
    let translator = Translator::builder().hub(hub()).build().unwrap();
    let direction = |to: &str| Direction::new("de".parse().unwrap(), to.parse().unwrap());
    let translate = || {
        // A pair that is missing makes the translator look at the folder at once.
        assert!(translator.plan(&direction("fr"), "", Format::Text).is_err());
        let job = translator.translate_text(
            &direction("en"),
            "Guten Tag",
            Format::Text,
            &Options::new().raw(true),
        );
        job.unwrap().wait().unwrap().target.into_text()
    };
    let before = translate();
    assert_eq!(outdated(&hub()), [""; 0]);

    retrain(&mut mirror, "de-en");
    let update = hub().updates().unwrap().remove(0);
    server.spoil("vocab", &[Fault::Cut(100), Fault::Status(404)]);
    assert!(matches!(
        hub().update(&update),
        Err(Error::Unreachable { .. })
    ));
    hub().verify(&update.installed).unwrap();
    assert_eq!(translate(), before);

    hub().verify(&hub().update(&update).unwrap()).unwrap();
    assert_ne!(translate(), before);
    assert_eq!(
        (installed(&hub()), outdated(&hub())),
        (vec!["de-en-tiny".to_owned()], vec![])
    );

    server.spoil("models.json", &[Fault::Status(400)]);
    assert!(matches!(hub().updates(), Err(Error::Unreachable { .. })));
}

#[test]
fn a_successor_of_another_name_replaces_a_model_but_not_one_that_was_chosen() {
    let (mut mirror, store) = (
        Mirror::new(&["de-en", "fr-en", "es-en"]),
        tempdir().unwrap(),
    );
    mirror.add("es-en", "base", Value::Null);
    mirror.add("hr-en", "tiny", Value::Null);
    let hub = builder(store.path(), mirror.path()).build().unwrap();
    install(
        &hub,
        &["de-en-tiny", "fr-en-tiny", "es-en-base", "hr-en-tiny"],
    );
    mirror.edit(|list| {
        list["models"]["de-en"][0]["releaseStatus"] = Value::Null;
        list["models"]["fr-en"] = json!([]);
    });
    ["de-en", "fr-en", "hbs-en"]
        .iter()
        .for_each(|pair| mirror.add(pair, "base", json!("Release")));
    assert_eq!(
        outdated(&hub),
        [
            "de-en-tiny > de-en-base",
            "fr-en-tiny > fr-en-base",
            "hr-en-tiny > hbs-en-base"
        ]
    );
    hub.updates()
        .unwrap()
        .iter()
        .for_each(|update| drop(hub.update(update).unwrap()));
    assert_eq!(
        installed(&hub),
        ["de-en-base", "es-en-base", "fr-en-base", "hbs-en-base"]
    );
}

#[test]
fn a_folder_with_a_users_file_is_not_replaced() {
    let (mut mirror, store) = (Mirror::new(&["de-en"]), tempdir().unwrap());
    let hub = builder(store.path(), mirror.path()).build().unwrap();
    install(&hub, &["de-en-tiny"]);
    let note = store.path().join("de-en-tiny/notes.txt");
    fs::write(&note, "mine").unwrap();
    retrain(&mut mirror, "de-en");
    assert!(matches!(
        hub.update(&hub.updates().unwrap()[0]),
        Err(Error::Foreign { .. })
    ));
    assert!(note.exists());
}
