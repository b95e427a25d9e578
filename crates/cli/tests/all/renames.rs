//! Corrections follow a source to its new name.

use std::fs;

use crate::site::{CORRECTION, PAGE, Site, assert_tells};

const UPDATE: &str = "-i in -o out --update";

fn corrected_site() -> Site {
    let site = Site::with_languages();
    site.write("in/old/a.md", PAGE, 0o644);
    site.write("in/old/a.png", "picture", 0o644);
    site.to_pt(0, UPDATE);
    site.correct("out/old/a.md");
    site.write("out/old/a.png", "localised", 0o644);
    site
}

#[test]
fn outputs_move_with_their_sources_whatever_a_person_moved_already() {
    for moved in [&[][..], &["a.md", "a.png"], &["a.md", ".a.md.neroli.json"]] {
        let site = corrected_site();
        fs::rename(site.path("in/old"), site.path("in/new")).unwrap();
        site.write("in/new/a.md", format!("{PAGE}\nOne more.\n"), 0o644);
        fs::create_dir(site.path("out/new")).unwrap();
        for name in moved {
            fs::rename(
                site.path("out/old").join(name),
                site.path("out/new").join(name),
            )
            .unwrap();
        }
        site.to_pt(0, UPDATE);
        assert!(site.text("out/new/a.md").starts_with(CORRECTION));
        assert_eq!(site.text("out/new/a.png"), "localised");
        assert!(!site.path("out/old").exists());
        assert_eq!(
            site.to_pt(0, UPDATE),
            "neroli: translated 0, copied 0, failed 0, up to date 2\n"
        );
    }
}

#[test]
fn another_page_learns_from_a_deleted_one_but_does_not_take_its_place() {
    let site = corrected_site();
    fs::remove_file(site.path("in/old/a.md")).unwrap();
    site.write(
        "in/a.md",
        "The red car is fast.\n\nAll else here is quite new.\n",
        0o644,
    );
    assert_tells(&site.to_pt(0, UPDATE), &["old/a.md: its source is gone"]);
    assert!(
        site.text("out/old/a.md").contains(CORRECTION)
            && site.text("out/a.md").starts_with(CORRECTION)
    );
}

#[test]
fn a_single_file_finds_the_record_that_it_left_behind() {
    let site = corrected_site();
    fs::rename(site.path("out/old/a.md"), site.path("out/old/b.md")).unwrap();
    site.write("b.md", format!("{PAGE}\nOne more.\n"), 0o644);
    site.to_pt(0, "-i b.md -o out/old/b.md --update");
    assert!(
        site.text("out/old/b.md").starts_with(CORRECTION)
            && !site.path("out/old/.a.md.neroli.json").exists()
    );
}
