//! Office documents, books and PDFs.

use neroli_packages::{Package, PackageError, PackageSettings};
use neroli_testkit::package::PackageKind;

use crate::texts::scrambled;

/// The first character picks the kind of package, so that the fuzzer spends no time on the archive's sums.
pub fn markup(text: &str) {
    let mut characters = text.chars();
    let kind =
        PackageKind::ALL[characters.next().unwrap_or_default() as usize % PackageKind::ALL.len()];
    archive(&kind.file(characters.as_str()));
}

pub fn archive(file: &[u8]) {
    let target_language = Some(["ar", "ja", "pt"][file.len() % 3]);
    let settings = PackageSettings {
        source_language: Some("en"),
        target_language,
        most_markup_bytes: 8 << 20,
        columns: &[],
    };
    let Ok(package) = Package::open(file.to_vec(), settings) else {
        return;
    };
    let translated = scrambled(package.segments(), file.len());
    let written = package.write(translated);
    assert!(
        !matches!(written, Err(PackageError::Unsound(_))),
        "{:?}",
        written.err()
    );
}

/// What is no whole file is drawn on a page.
pub fn pdf(input: &[u8]) {
    let file = match input.starts_with(b"%PDF") {
        true => input.to_vec(),
        false => neroli_testkit::pdf::pdf(&[&String::from_utf8_lossy(input)], ""),
    };
    if let Ok(pdf) = neroli_pdf::Pdf::open(&file) {
        // Neroli's own fonts have all of these. One of the machine's would cost what it weighs, whatever the input.
        let added = [
            "word",
            " ",
            "(",
            ")",
            "\\",
            "%",
            "\n",
            "слово",
            "שלום",
            "مرحبا",
        ];
        let rng = &mut fastrand::Rng::with_seed(input.len() as u64);
        let scramble = |own| neroli_testkit::scramble(own, &added, rng);
        let translated = Vec::from_iter(pdf.segments().iter().map(scramble));
        _ = pdf.write(&translated, Some("pt"), &[]);
    }
}
