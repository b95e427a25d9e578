//! `--update`, and the records that it leaves.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::common::{Outcome, finish};
use crate::site::Site;

impl Site {
    fn update(&self, input: &str, output: &str) -> Outcome {
        finish(
            self.command(input, output)
                .args(["--update"])
                .spawn()
                .unwrap(),
            "",
        )
    }

    /// A file that is written gets a new inode.
    fn inodes(&self, folder: &str) -> Vec<u64> {
        let files = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter();
        files
            .map(|file| file.unwrap().metadata().unwrap().ino())
            .collect()
    }
}

#[test]
fn a_folder_keeps_corrections_and_with_no_change_needs_no_model() {
    let site = Site::new();
    for (name, text) in [
        ("a.md", "# The cat\n\nThe dog.\n\nThe end.\n"),
        ("b.md", "[The cat](a.md#the-cat)\n"),
        ("c.txt", "The cat.\nThe dog.\n"),
        ("d.png", "a picture"),
        ("e.json", "{\"a\": \"The cat\"}"),
    ] {
        site.write(&format!("in/{name}"), text, 0o644);
    }
    assert_eq!(
        (
            site.translate("in", "plain").status,
            site.update("in", "in/pt").status
        ),
        (Some(0), Some(0))
    );
    for name in ["a.md", "b.md", "c.txt", "d.png", "e.json"] {
        assert_eq!(
            site.text(&format!("plain/{name}")),
            site.text(&format!("in/pt/{name}"))
        );
    }
    assert_eq!(site.text("plain/e.json"), site.text("in/e.json"));
    let mut paragraphs: Vec<String> = site
        .text("in/pt/a.md")
        .split("\n\n")
        .map(str::to_owned)
        .collect();
    assert!(paragraphs[0].starts_with("# <a id=\"the-cat\"></a>"));
    paragraphs[1] = "Corrigido".to_owned();
    site.write("in/pt/a.md", paragraphs.join("\n\n"), 0o644);
    site.write("in/pt/d.png", "another picture", 0o644);

    fs::rename(site.path("my-new-model"), site.path("away")).unwrap();
    let (before, idle) = (site.inodes("in/pt"), site.update("in", "in/pt"));
    assert_eq!(
        (idle.status, &*idle.stderr),
        (
            Some(0),
            "neroli: translated 0, copied 0, failed 0, up to date 5\n"
        )
    );
    assert_eq!(site.inodes("in/pt"), before);
    fs::rename(site.path("away"), site.path("my-new-model")).unwrap();

    site.write(
        "in/a.md",
        "# The cat\n\nThe dog.\n\nThe end.\n\nMore.\n",
        0o644,
    );
    let (told, page) = (site.update("in", "in/pt").stderr, site.text("in/pt/a.md"));
    assert!(
        told.contains("translated 1,") && page.contains("\nCorrigido\n"),
        "{told}{page}"
    );
    site.write(
        "in/a.md",
        "# The cat\n\nThe big dog.\n\nThe end.\n\nMore.\n",
        0o644,
    );
    site.write("in/d.png", "a new picture", 0o644);
    fs::remove_file(site.path("in/b.md")).unwrap();
    let told = site.update("in", "in/pt").stderr;
    for part in [
        "a.md: the correction \"Corrigido\"",
        "d.png: a person changed it",
        "b.md: its source is gone",
    ] {
        assert!(told.contains(part), "{told}");
    }
    assert!(
        !site.text("in/pt/a.md").contains("Corrigido")
            && site.text("in/pt/.a.md.neroli.json").contains("Corrigido")
    );
    assert_eq!(site.text("in/pt/d.png"), "another picture");
}

/// Every later release must read this.
const RECORD_1: &str = r#"{
"version": 1,
"from": "en",
"to": "pt",
"settings": "",
"set_aside": [
{"source":"Three.","correction":"Três."}
],
"passages": [
{"markup":true,"source":""},
{"source":"One.","translation":"Um, dois.","corrected":true},
{"markup":true,"source":"\n\n","translation":"","joined":true},
{"source":"Two.","translation":"","joined":true},
{"markup":true,"source":"\n"}
]
}
"#;

#[test]
fn a_record_of_version_1_is_read_and_a_later_or_damaged_one_is_refused() {
    let site = Site::new();
    site.write("a.md", "One.\n\nTwo.\n\nThree.\n", 0o600);
    site.write(".b.md.neroli.json", RECORD_1, 0o644);
    assert_eq!(
        (site.update("a.md", "b.md").text(), site.text("b.md")),
        (String::new(), "Um, dois.\n\nTrês.\n".to_owned())
    );
    assert_eq!(
        site.path(".b.md.neroli.json").metadata().unwrap().mode() & 0o777,
        0o600
    );
    for (record, cause) in [
        (RECORD_1.replace(": 1,", ": 99,"), "upgrade"),
        (format!("<<<<<<< HEAD\n{RECORD_1}"), "damaged"),
    ] {
        site.write(".b.md.neroli.json", record, 0o644);
        let outcome = site.update("a.md", "b.md");
        assert!(
            outcome.status == Some(1) && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
    }
}
