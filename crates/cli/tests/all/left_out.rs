//! What a folder's run neither translates nor copies.

use std::fs;
use std::os::unix::fs::symlink;

use crate::site::{PAGE, Site, assert_tells};

#[test]
fn hidden_ignored_skipped_and_outside_files_stay_out_even_through_links() {
    let site = Site::with_languages();
    for name in [
        "in/a.md",
        "in/.env",
        "in/key.pem",
        "in/build/b.md",
        "in/drafts/c.md",
        "secret.md",
        ".git/HEAD",
    ] {
        site.write(name, PAGE, 0o644);
    }
    site.write(".gitignore", "*.pem\nbuild/\n", 0o644);
    for (file, link) in [
        ("../secret.md", "d.md"),
        ("..", "up"),
        (".env", "e.txt"),
        ("key.pem", "f"),
        ("a.md", "g.md"),
    ] {
        symlink(file, site.path("in").join(link)).unwrap();
    }
    let told = site.to_pt(0, "-i in -o out --skip drafts");
    assert_eq!(site.files("out"), ["a.md", "g.md"]);
    assert_tells(
        &told,
        &["left out: 2 hidden, 3 ignored by Git, 2 linked from outside, 1 skipped"],
    );

    site.write(".gitignore", "/in/**\n", 0o644);
    site.to_pt(0, "-i in/build -o built");
    assert_eq!(
        site.files("built"),
        ["b.md"],
        "an ignored folder is read if it is the input"
    );
}

#[test]
fn no_run_reads_the_output_of_another() {
    for flag in ["", " --update"] {
        let site = Site::with_languages();
        site.write("in/a.md", PAGE, 0o644);
        site.write(
            "in/it/a.md",
            format!("{PAGE}\nCall the help desk if the printer does not work.\n"),
            0o644,
        );
        site.to_pt(0, &format!("-i in/a.md -o in/a.pt.md{flag}"));
        site.to_pt(0, &format!("-i in -o in/portuguese{flag}"));
        // As in a fresh clone, which has no extended attributes.
        for name in site.files("in") {
            site.write(
                &format!("clone/{name}"),
                site.read(&format!("in/{name}")),
                0o644,
            );
        }
        site.write(
            "clone/fr/a.md",
            "La voiture rouge est rapide, et le chien dort dans le jardin.\n",
            0o644,
        );
        let told = site.expect(
            0,
            &format!("translate --from en --to de -i clone -o clone/de{flag}"),
        );
        assert_tells(
            &told,
            &[
                "clone/fr: it looks like a translation",
                "3 translated already",
            ],
        );
        let mut files = site.files("clone/de");
        files.retain(|name| !name.ends_with(".neroli.json"));
        assert_eq!(files, ["a.md", "it/a.md"]);

        // An output is read if it is what was asked for.
        fs::remove_file(site.path("clone/a.md")).unwrap();
        site.expect(
            0,
            "translate --from en --to de -i clone/portuguese -o chained",
        );
        assert_eq!(site.files("chained"), ["a.md", "it/a.md"]);
    }
}
