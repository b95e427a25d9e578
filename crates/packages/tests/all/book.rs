use neroli_testkit::package::PackageKind::Book;
use neroli_testkit::package::part;

use super::{segments, write};

#[test]
fn the_title_language_and_direction_change_and_the_mimetype_comes_first() {
    let file = write(
        Book,
        "<p>A<a id=\"b\"/> cat</p><hr/>",
        &["a{} & <", "Title"],
        Some("ar"),
    )
    .bytes;
    assert_eq!(&file[30..58], b"mimetypeapplication/epub+zip");
    assert_eq!(Book.markup(&file), "<p>a<a id=\"b\"/> &amp; &lt;</p><hr/>");
    let (chapter, index) = (part(&file, Book.main_part()), part(&file, "book/index.opf"));
    assert!(
        chapter.contains("xml:lang=\"ar\"") && chapter.contains("dir=\"rtl\""),
        "{chapter}"
    );
    assert!(
        index.contains("<dc:title>Title</dc:title><dc:language>ar<")
            && index.contains("direction=\"rtl\"")
    );
}

#[test]
fn a_sentence_of_verse_is_whole() {
    let verse = segments(
        Book,
        "<p>They sat beside the<br/>\nriver all day.<br/>\nThen they left.</p>",
    );
    assert!(
        verse.starts_with("They sat beside the{} river all day.\n"),
        "{verse:?}"
    );
}
