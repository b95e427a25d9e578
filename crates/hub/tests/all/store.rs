//! Models that are already on disk.

use std::fs;

use crate::common::{builder, installed, plan, route};
use neroli_hub::Error;
use neroli_testkit::model::Shape;
use neroli_testkit::registry::gzip;
use neroli_testkit::write_model;

#[test]
fn folders_of_other_tools_are_read_and_never_deleted() {
    let store = tempfile::tempdir().unwrap();
    let write = |name: &str| {
        write_model(&store.path().join(name), Shape::SMALL, 1).unwrap();
        store.path().join(name)
    };
    let info = r#"{"shortName": "es-en-tiny", "type": "tiny", "srcTags": {"es": "Spanish"}, "trgTag": "en"}"#;
    fs::write(write("student-1700000000").join("model_info.json"), info).unwrap();
    write("models/browsermt/ende.student.tiny11");
    write("en_fr");
    write("my-old");
    for file in fs::read_dir(write("zh-Hans-en"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect::<Vec<_>>()
    {
        fs::write(
            file.with_added_extension("gz"),
            gzip(&fs::read(&file).unwrap()),
        )
        .unwrap();
        fs::remove_file(file).unwrap();
    }

    let hub = builder(store.path(), store.path()).build().unwrap();
    assert_eq!(
        installed(&hub),
        [
            "en_fr",
            "models/browsermt/ende.student.tiny11",
            "student-1700000000",
            "zh-Hans-en"
        ]
    );
    assert_eq!(
        plan(&hub, "Spanish", "de").unwrap(),
        ["student-1700000000", "models/browsermt/ende.student.tiny11"]
    );
    for model in hub.installed().unwrap() {
        hub.verify(&model).unwrap();
        assert!(matches!(hub.remove(&model), Err(Error::Foreign { .. })));
    }
}

/// What users have stored must open for ever, so this manifest never changes.
#[test]
fn layout_1_opens() {
    let store = tempfile::tempdir().unwrap();
    write_model(&store.path().join("any-name"), Shape::SMALL, 1).unwrap();
    let manifest = r#"{"layout": 1, "sources": ["de"], "target": "en", "architecture": "tiny", "status": "release",
        "origin": "https://example.org/model.bin.gz", "files": {}}"#;
    fs::write(store.path().join("any-name/neroli.json"), manifest).unwrap();
    let hub = builder(store.path(), store.path())
        .architecture("tiny")
        .build()
        .unwrap();
    let route = route(hub, "de", "en").unwrap().unwrap();
    assert_eq!(route.first().source_language(), Some("de"));
}
