//! Nothing that is made from a source is open to more people than it is.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::site::{PAGE, Site};

#[test]
fn a_private_source_gives_a_private_translation_record_and_report() {
    let site = Site::with_languages();
    site.write("in/a.txt", PAGE, 0o600);
    site.write("old.txt", "Open to all.", 0o644);
    site.to_pt(0, "-i in/a.txt -o plain.txt --report 1.html");
    site.to_pt(0, "-i in/a.txt -o old.txt");
    site.to_pt(0, "-i in/a.txt -o updated.txt --update --report 2.html");
    site.to_pt(0, "-i in -o out --update --report 3.html");
    let mut piped = site.line("translate --from en --to pt -o piped.txt");
    assert!(
        piped
            .stdin(File::open(site.path("in/a.txt")).unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    let outputs = [
        "plain.txt",
        "old.txt",
        "updated.txt",
        "out/a.txt",
        "piped.txt",
        "1.html",
        "2.html",
        "3.html",
    ];
    for name in outputs
        .into_iter()
        .chain([".updated.txt.neroli.json", "out/.a.txt.neroli.json"])
    {
        assert_eq!(site.mode(name), 0o600, "{name}");
    }
}

#[test]
fn outputs_are_closed_when_their_source_or_its_folder_is() {
    let site = Site::with_languages();
    site.write("in/a.md", PAGE, 0o644);
    site.write("in/own/b.md", PAGE, 0o644);
    site.to_pt(0, "-i in -o out --update");
    assert_eq!(
        [site.mode("out/a.md"), site.mode("out/own/b.md")],
        [0o644; 2]
    );
    fs::set_permissions(site.path("in/a.md"), Permissions::from_mode(0o600)).unwrap();
    fs::set_permissions(site.path("in/own"), Permissions::from_mode(0o700)).unwrap();
    site.to_pt(0, "-i in -o out --update");
    for name in ["out/a.md", "out/.a.md.neroli.json", "out/own/b.md"] {
        assert_eq!(site.mode(name), 0o600, "{name}");
    }
}

#[test]
fn an_open_source_gives_files_of_the_usual_mode() {
    let site = Site::with_languages();
    site.write("a.md", PAGE, 0o644);
    fs::write(site.path("usual"), "").unwrap();
    site.to_pt(0, "-i a.md -o pt.md --report report.html");
    assert_eq!(
        [site.mode("pt.md"), site.mode("report.html")],
        [site.mode("usual"); 2]
    );
}
