//! Downloads from a synthetic registry on loopback.

use std::fs;
use std::sync::{Arc, Mutex};

use crate::common::{builder, installed, plan, route};
use neroli::Route;
use neroli_hub::{Error, Hub};
use neroli_testkit::registry::{Fault, Mirror, Server, gzip, sha256};
use neroli_testkit::small_model_folder;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

struct Fixture {
    mirror: Mirror,
    server: Server,
    store: TempDir,
}

impl Fixture {
    fn new(pairs: &[&str]) -> Self {
        let mirror = Mirror::new(pairs);
        Self {
            server: Server::new(mirror.path()),
            mirror,
            store: tempdir().unwrap(),
        }
    }

    fn hub(&self) -> Hub {
        builder(self.store.path(), &self.server.url)
            .build()
            .unwrap()
    }

    fn fetch(&self) -> neroli_hub::Result<Option<Route>> {
        route(self.hub(), "de", "en")
    }

    /// The message of a download that must fail and install nothing.
    fn refusal(&self) -> String {
        let message = self.fetch().unwrap_err().to_string();
        assert_eq!(installed(&self.hub()), [""; 0], "{message}");
        message
    }

    /// Replaces the list with one in translateLocally's schema, whose archive holds a model and `extra`.
    fn offer_archive(&mut self, extra: impl FnOnce(&mut tar::Builder<Vec<u8>>)) {
        let mut archive = tar::Builder::new(Vec::new());
        archive
            .append_dir_all("deen.student.tiny11", small_model_folder())
            .unwrap();
        extra(&mut archive);
        let bytes = gzip(&archive.into_inner().unwrap());
        fs::write(self.mirror.path().join("deen.tar.gz"), &bytes).unwrap();
        let entry = json!({
            "shortName": "de-en-tiny", "type": "tiny", "src": ["German"], "version": 1.5,
            "url": format!("{}/deen.tar.gz", self.server.url), "checksum": sha256(&bytes),
        });
        self.mirror.edit(|list| list["models"] = json!([entry]));
    }
}

#[test]
fn a_pair_without_a_model_pivots_and_then_needs_no_network() {
    let fixture = Fixture::new(&["de-en", "en-fr", "en-de"]);
    let reports = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&reports);
    let observed =
        builder(fixture.store.path(), &fixture.server.url).on_progress(move |progress| {
            seen.lock()
                .unwrap()
                .push(progress.total == Some(progress.done))
        });
    let (german, french) = ("German", "FR_ca");
    let pivot = route(observed.build().unwrap(), german, french)
        .unwrap()
        .unwrap();
    assert_eq!(
        (
            pivot.first().source_language(),
            pivot.last().target_language()
        ),
        (Some("de"), Some("fr"))
    );
    assert_eq!(installed(&fixture.hub()), ["de-en-tiny", "en-fr-tiny"]);
    assert_eq!(
        reports
            .lock()
            .unwrap()
            .iter()
            .filter(|&&finished| finished)
            .count(),
        6
    );

    let requests = fixture.server.requests("").len();
    assert!(route(fixture.hub(), german, french).unwrap().is_some());
    assert!(route(fixture.hub(), french, french).unwrap().is_none());
    let offline = builder(fixture.store.path(), &fixture.server.url)
        .offline(true)
        .build()
        .unwrap();
    assert!(matches!(
        route(offline, "en", german),
        Err(Error::Offline { .. })
    ));
    assert_eq!(fixture.server.requests("").len(), requests);
    assert!(matches!(
        plan(&fixture.hub(), "fr", "de"),
        Err(Error::NoRoute { .. })
    ));
}

#[test]
fn entries_are_chosen_by_status_or_by_architecture() {
    let mut mirror = Mirror::new(&[]);
    mirror.add("de-en", "base", Value::Null);
    mirror.add("de-en", "base-memory", json!("Release Android"));
    mirror.add("de-en", "tiny", json!("Nightly"));
    mirror.add("en-zh", "base", json!("Release"));
    mirror.add("en-zh_hant", "base", json!("A new status"));
    let store = tempdir().unwrap();
    let hub = builder(store.path(), mirror.path()).build().unwrap();
    assert_eq!(
        plan(&hub, "de", "zh_Hans").unwrap(),
        ["de-en-base-memory", "en-zh-Hans-base"]
    );
    assert_eq!(plan(&hub, "en", "zh-TW").unwrap(), ["en-zh-Hant-base"]);
    let tiny = builder(store.path(), mirror.path())
        .architecture("tiny")
        .build()
        .unwrap();
    assert_eq!(plan(&tiny, "de", "en").unwrap(), ["de-en-tiny"]);
}

#[test]
fn serbian_croatian_and_bosnian_get_the_released_model_of_their_group() {
    let mut mirror = Mirror::new(&["hbs-en", "en-sr", "en-pt"]);
    mirror.add("hr-en", "base", Value::Null);
    mirror.add("bs-en", "tiny", json!("Nightly"));
    let store = tempdir().unwrap();
    let hub = builder(store.path(), mirror.path()).build().unwrap();
    for code in ["sr", "hr", "bs", "sr-Latn", "hbs"] {
        assert_eq!(plan(&hub, code, "en").unwrap(), ["hbs-en-tiny"], "{code}");
    }
    assert_eq!(
        plan(&hub, "hr", "sr").unwrap(),
        ["hbs-en-tiny", "en-sr-tiny"]
    );
    let pairs = neroli_hub::Translator::builder()
        .hub(hub)
        .build()
        .unwrap()
        .pairs()
        .unwrap();
    let targets: Vec<&str> = pairs[&"sr".parse().unwrap()]
        .iter()
        .map(|target| target.code())
        .collect();
    assert_eq!(targets, ["en", "pt", "pt-BR", "sr"]);
}

#[test]
fn passing_faults_are_retried_and_cut_transfers_resume() {
    let fixture = Fixture::new(&["de-en"]);
    fixture.server.spoil(
        "models.json",
        &[Fault::Status(503), Fault::Cut(10), Fault::Status(429)],
    );
    fixture.server.spoil(
        "model.deen",
        &[
            Fault::Status(429),
            Fault::Cut(1000),
            Fault::Stall(500),
            Fault::Status(500),
        ],
    );
    fixture
        .server
        .spoil("vocab", &[Fault::Cut(100), Fault::IgnoreRange]);
    fixture.fetch().unwrap();
    assert!(
        fixture
            .server
            .requests("model.deen")
            .last()
            .unwrap()
            .contains("range: bytes=1500-")
    );
    let hub = fixture.hub();
    hub.verify(&hub.installed().unwrap()[0]).unwrap();
}

#[test]
fn a_later_run_resumes_what_a_failed_one_left() {
    let fixture = Fixture::new(&["de-en"]);
    fixture
        .server
        .spoil("model.deen", &[Fault::Cut(2000), Fault::Status(404)]);
    assert!(fixture.refusal().contains("404"));
    fixture.fetch().unwrap();
    assert!(
        fixture
            .server
            .requests("model.deen")
            .last()
            .unwrap()
            .contains("range: bytes=2000-")
    );
}

#[test]
fn an_unreachable_or_senseless_list_is_named_with_the_remedy() {
    let fixture = Fixture::new(&["de-en"]);
    fixture.server.spoil(
        "models.json",
        &[Fault::Status(502), Fault::Status(400), Fault::Status(200)],
    );
    assert!(
        fixture
            .refusal()
            .contains("name a mirror with NEROLI_REGISTRY")
    );
    assert!(fixture.refusal().contains("it is not JSON"));
}

#[test]
fn wrong_hashes_and_files_that_do_not_load_are_refused() {
    let mut fixture = Fixture::new(&["de-en"]);
    let vocabulary = fixture.mirror.path().join("de-en/tiny/vocab.deen.spm.gz");
    let sound = fs::read(&vocabulary).unwrap();
    for (bytes, cause) in [
        (gzip(b"<html>"), "does not load"),
        (sound[..sound.len() - 4].to_vec(), "damaged"),
    ] {
        fs::write(&vocabulary, bytes).unwrap();
        assert!(fixture.refusal().contains(cause));
    }
    fs::write(&vocabulary, sound).unwrap();
    fixture.mirror.edit(|list| {
        list["models"]["de-en"][0]["files"]["model"]["uncompressedHash"] = json!("00")
    });
    assert!(fixture.refusal().contains("SHA-256"));
}

#[test]
fn names_from_a_list_cannot_lead_out_of_the_store() {
    for (pointer, name) in [
        ("/architecture", "../../out"),
        ("/sourceLanguage", "../de"),
        ("/files/vocab/path", "../vocab.spm"),
    ] {
        let mut fixture = Fixture::new(&["de-en", "en-de"]);
        fixture
            .mirror
            .edit(|list| *list["models"]["de-en"][0].pointer_mut(pointer).unwrap() = json!(name));
        assert!(fixture.refusal().contains("no model translates"));
        assert_eq!(plan(&fixture.hub(), "en", "de").unwrap(), ["en-de-tiny"]);
    }
}

#[test]
fn archives_install_without_their_links_and_cannot_lead_out() {
    let entry = |name: &'static str, kind: tar::EntryType| {
        move |archive: &mut tar::Builder<Vec<u8>>| {
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(kind);
            header.set_link_name("elsewhere").unwrap();
            header.set_size(0);
            header.set_cksum();
            archive.append(&header, &[][..]).unwrap();
        }
    };
    let mut fixture = Fixture::new(&[]);
    fixture.offer_archive(entry("folder/../../out", tar::EntryType::Regular));
    assert!(fixture.refusal().contains("leads out of its folder"));
    fixture.offer_archive(entry("folder/link", tar::EntryType::Symlink));
    fixture.fetch().unwrap();
    assert!(
        fixture
            .store
            .path()
            .join("de-en-tiny/link")
            .symlink_metadata()
            .is_err()
    );
}

#[test]
fn hubs_that_share_a_store_download_a_model_once() {
    let fixture = Fixture::new(&["de-en"]);
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| fixture.fetch().unwrap()))));
    assert_eq!(fixture.server.requests("model.deen").len(), 1);
}

#[test]
fn a_changed_file_fails_verification_and_can_be_removed() {
    let fixture = Fixture::new(&["de-en"]);
    fixture.fetch().unwrap();
    let hub = fixture.hub();
    let model = hub.installed().unwrap().remove(0);
    fs::write(model.path.as_ref().unwrap().join("vocab.deen.spm"), "x").unwrap();
    assert!(matches!(hub.verify(&model), Err(Error::Damaged { .. })));
    hub.remove(&model).unwrap();
    assert_eq!(installed(&hub), [""; 0]);
}
