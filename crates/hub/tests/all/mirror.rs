//! Writing a mirror.

use std::fs;
use std::path::Path;
use std::sync::Barrier;

use neroli_hub::Error;
use neroli_testkit::registry::Mirror;

use crate::common::builder;

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn runs_into_one_folder_keep_each_others_pairs() {
    let (registry, root) = (
        Mirror::new(&["de-en", "en-de", "en-fr", "fr-en"]),
        tempfile::tempdir().unwrap(),
    );
    let hub = builder(&root.path().join("store"), registry.path())
        .build()
        .unwrap();
    let models: Vec<_> = hub
        .available()
        .unwrap()
        .iter()
        .map(|model| hub.download(model).unwrap())
        .collect();
    let (folder, together) = (root.path().join("site/mirror"), Barrier::new(models.len()));
    std::thread::scope(|scope| {
        for one in models.chunks(1) {
            scope.spawn(|| {
                together.wait();
                hub.mirror(one, &folder).unwrap();
            });
        }
    });

    let client = builder(&root.path().join("other"), &folder)
        .build()
        .unwrap();
    let offered = client.available().unwrap();
    assert_eq!(offered.len(), 4);
    offered
        .iter()
        .for_each(|model| drop(client.download(model).unwrap()));
    assert_eq!(names_in(&folder), [".lock", "models", "models.json"]);
}

#[test]
fn a_folder_with_anothers_list_is_left_as_it_is() {
    let (registry, root) = (Mirror::new(&["de-en"]), tempfile::tempdir().unwrap());
    let hub = builder(&root.path().join("store"), registry.path())
        .build()
        .unwrap();
    fs::write(root.path().join("models.json"), "[]").unwrap();
    assert!(matches!(
        hub.mirror(&hub.available().unwrap(), root.path()),
        Err(Error::Foreign { .. })
    ));
    assert!(!root.path().join(".lock").exists() && !root.path().join("models").exists());
}
