use std::path::Path;

use neroli_formats::Format;
use neroli_text::Encoding;

fn found(given: Option<Format>, name: &str, head: &[u8]) -> Result<Format, &'static str> {
    let name = Some(Path::new(name)).filter(|_| !name.is_empty());
    let encoding: Encoding = "windows-1252".parse().unwrap();
    Format::of_file(given, name, head, encoding).map_err(|unread| unread.kind)
}

#[test]
fn kinds_that_are_not_read_are_named_unless_text_is_forced() {
    let files: [(&str, &[u8], &str); 10] = [
        ("a.txt", b"{\\rtf1\n", "an RTF document"),
        ("", b"{\\rtf1\n", "an RTF document"),
        (
            "a.DOC",
            b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1",
            "an old Office file (.doc, .xls, .ppt)",
        ),
        ("a.html", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", "a picture"),
        ("a.eml", b"Hello", "a mail"),
        (
            "letter",
            b"From: a@b.c\r\nMIME-Version: 1.0\r\n\r\nHello",
            "a mail",
        ),
        ("a.dat", &[1; 64], "binary data"),
        ("a.py", b"print('Hello')", "source code"),
        ("requirements-dev.txt", b"black", "a list for a program"),
        ("robots.txt", b"Disallow: /", "a list for a program"),
    ];
    for (name, head, kind) in files {
        assert_eq!(found(None, name, head), Err(kind));
        assert_eq!(found(Some(Format::Text), name, head), Ok(Format::Text));
    }
}

#[test]
fn text_that_only_starts_like_another_kind_is_text() {
    for (name, head) in [
        ("a.txt", "BM is a maker of cars."),
        ("", "{\"a\": 1}"),
        ("README", "From: the author\n"),
    ] {
        assert_eq!(found(None, name, head.as_bytes()), Ok(Format::Text));
    }
    assert!(found(None, "a.txt", b"PK\x03\x04").unwrap().is_package());
}
