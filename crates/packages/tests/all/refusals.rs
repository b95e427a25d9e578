use neroli_packages::{Package, PackageSettings};
use neroli_testkit::package::{PackageKind, pack};

fn cause(file: Vec<u8>) -> String {
    let settings = PackageSettings {
        most_markup_bytes: 1 << 20,
        ..PackageSettings::default()
    };
    Package::open(file, settings)
        .err()
        .expect("it is refused")
        .to_string()
}

fn with(kind: PackageKind, name: &'static str, text: &str) -> Vec<u8> {
    let mut parts = kind.parts("");
    parts.retain(|(own, _)| *own != name);
    parts.push((name, text.to_owned()));
    pack(&parts)
}

#[test]
fn locked_and_damaged_files_are_refused_by_name() {
    let stream = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let locked = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
        .iter()
        .copied()
        .chain(stream)
        .collect();
    let mut changed = with(PackageKind::Word, "word/media/a.png", "PICTURE");
    let picture = changed
        .windows(7)
        .position(|bytes| bytes == b"PICTURE")
        .unwrap();
    changed[picture] = 0;
    for (file, expected) in [
        (locked, "is encrypted"),
        (
            with(
                PackageKind::OpenDocument,
                "META-INF/manifest.xml",
                "<a><encryption-data/></a>",
            ),
            "is encrypted",
        ),
        (
            with(
                PackageKind::Book,
                "META-INF/encryption.xml",
                "<a><EncryptionMethod Algorithm='aes'/></a>",
            ),
            "DRM",
        ),
        (
            PackageKind::Word.file("")[..300].to_vec(),
            "is damaged: its list of parts",
        ),
        (changed, "word/media/a.png cannot be unpacked"),
        (
            PackageKind::Word.file("<w:p>"),
            "word/document.xml is not well-formed",
        ),
        (
            pack(&[("a.txt", String::new())]),
            "a zip archive, but no document",
        ),
        (b"{\\rtf1".to_vec(), "an RTF document"),
        (Vec::new(), "is empty"),
    ] {
        let cause = cause(file);
        assert!(cause.contains(expected), "{cause}");
    }
}

#[test]
fn each_limit_is_named() {
    let names: Vec<String> = (0..=20_000).map(|number| number.to_string()).collect();
    let parts: Vec<_> = names
        .iter()
        .map(|name| (name.as_str(), String::new()))
        .collect();
    for (file, expected) in [
        (pack(&parts), "limit of 20000"),
        (
            PackageKind::Word.file(&" ".repeat(1 << 20)),
            "limit of 1 MiB",
        ),
        (
            PackageKind::Word.file(&"<a>".repeat(300)),
            "nested elements",
        ),
        (
            PackageKind::Word.file(&"<a/>".repeat(60_000)),
            "52428 elements",
        ),
        (
            PackageKind::OpenDocument.file(&"<text:p>a</text:p>".repeat(7000)),
            "paragraphs and runs",
        ),
    ] {
        let cause = cause(file);
        assert!(cause.contains(expected), "{cause}");
    }
}
