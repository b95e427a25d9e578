//! What a run does to the files around it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::common::finish;
use crate::site::Site;

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o7777
}

#[test]
fn modes_are_kept() {
    let site = Site::new();
    let files: [(&str, &[u8], u32); 4] = [
        ("own/a.html", b"<html lang=en><p>The cat.", 0o600),
        ("own/~$a.html", b"\0\x05\x16\x07\xFF\xB0", 0o640),
        ("b.txt", b"The cat.", 0o444),
        ("run.sh", b"true", 0o755),
    ];
    for (name, bytes, mode) in files {
        site.write(&format!("in/{name}"), bytes, mode);
    }
    fs::set_permissions(site.path("in/own"), Permissions::from_mode(0o700)).unwrap();
    for _ in 0..2 {
        site.translate("in", "out").text();
        for (name, _, expected) in files {
            assert_eq!(mode(&site.path("out").join(name)), expected, "{name}");
        }
    }
    assert_eq!(mode(&site.path("out/own")), 0o700);
    assert_eq!(site.read("out/own/~$a.html"), files[1].1);
    assert!(
        site.read("out/own/a.html").starts_with(b"<html lang=en>"),
        "the model's name states no language"
    );
}

#[test]
fn an_output_within_the_input_replaces_only_earlier_output() {
    let site = Site::new();
    for name in [
        "in/a.txt",
        "in/b.txt",
        "in/c.png",
        "in/sub/b.txt",
        "in/sub/c.png",
    ] {
        site.write(name, name, 0o644);
    }
    let outcome = site.translate("in", "in/sub");
    assert!(
        outcome.status == Some(1) && outcome.stderr.contains("sub/b.txt: it lies in the input"),
        "{outcome:?}"
    );
    assert_eq!(
        (site.read("in/sub/b.txt"), site.read("in/sub/c.png")),
        (b"in/sub/b.txt".into(), b"in/sub/c.png".into())
    );

    assert!(
        !site.path("in/sub/.neroli.json").exists(),
        "a source must not be marked as an output"
    );

    fs::remove_dir_all(site.path("in/sub")).unwrap();
    site.translate("in", "in/sub").text();
    site.write("in/c.png", "newer", 0o644);
    site.translate("in", "in/sub").text();
    assert_eq!(site.read("in/sub/c.png"), b"newer");
    assert_eq!(
        site.files("in/sub"),
        [".neroli.json", "a.txt", "b.txt", "c.png"]
    );

    site.write("in/sub/a.txt", "Corrected.", 0o644);
    assert_eq!(site.translate("in", "in/sub").status, Some(1));
    assert_eq!(site.read("in/sub/a.txt"), b"Corrected.");
}

#[test]
fn a_file_that_the_input_links_to_is_not_replaced() {
    let site = Site::new();
    site.write("in/a.txt", "The cat.", 0o644);
    site.write("out/a.txt", "Mine.", 0o644);
    symlink(site.path("out/a.txt"), site.path("in/b.txt")).unwrap();
    assert_eq!(site.translate("in", "out").status, Some(1));
    assert_eq!(site.read("out/a.txt"), b"Mine.");
}

#[test]
fn a_signal_leaves_the_old_output_and_no_temporary_file() {
    // A test that runs in the background of a script inherits an ignored SIGINT, which the program respects.
    signal_hook::flag::register(signal_hook::consts::SIGINT, Default::default()).unwrap();
    for (name, number) in [("-INT", 2), ("-TERM", 15)] {
        let site = Site::new();
        site.write("out/a.txt", "Old.", 0o600);
        let listed = || {
            fs::read_dir(site.path("out"))
                .unwrap()
                .map(|entry| entry.unwrap().path())
                .collect::<Vec<_>>()
        };
        let mut child = site.command("-", "out/a.txt").spawn().unwrap();
        let _open_input = child.stdin.take();
        while listed().len() < 2 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(listed().iter().all(|path| mode(path) == 0o600));
        assert!(
            Command::new("kill")
                .args([name, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(
            (listed().len(), site.read("out/a.txt")),
            (1, b"Old.".into())
        );
    }
}

#[test]
fn files_for_programs_are_copied_unless_they_are_included() {
    let site = Site::new();
    let names = ["a.txt", "old/b.txt", "c.csv", "requirements.txt", "d.rtf"];
    for name in names {
        site.write(&format!("in/{name}"), "black cat", 0o644);
    }
    let run = |flags: &[&str]| {
        let outcome = finish(site.command("in", "out").args(flags).spawn().unwrap(), "");
        let changed: Vec<_> = names
            .into_iter()
            .filter(|name| site.read(&format!("out/{name}")) != b"black cat")
            .collect();
        (changed, outcome.stderr.lines().last().unwrap().to_owned())
    };
    let (changed, summary) = run(&[]);
    assert_eq!(changed, ["a.txt", "old/b.txt"]);
    assert!(summary.ends_with(
        "translated 2, copied 3, failed 0; only copied: 1 .csv, 1 .rtf, 1 requirements.txt"
    ));
    assert_eq!(run(&["--exclude", "old"]).0, ["a.txt"]);
    assert_eq!(
        run(&["--include", "*.csv", "--include", "a.*"]).0,
        ["a.txt", "c.csv"]
    );
}

#[test]
fn a_kind_that_is_not_read_leaves_no_output_whatever_the_encoding() {
    let site = Site::new();
    site.write("a.txt", b"{\\rtf1\n\xE2\xE3", 0o644);
    let outcome = finish(
        site.command("a.txt", "b.txt")
            .args(["--encoding", "windows-1252"])
            .spawn()
            .unwrap(),
        "",
    );
    assert!(
        outcome.status == Some(1) && outcome.stderr.contains("a.txt: it is an RTF document"),
        "{outcome:?}"
    );
    assert!(!site.path("b.txt").exists());
}
