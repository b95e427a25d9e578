mod book;
mod open_document;
mod places;
mod properties;
mod refusals;
mod sheet;
mod slides;
mod word;

use neroli_packages::{Package, PackageSettings, WrittenPackage};
use neroli_testkit::package::PackageKind;
use neroli_testkit::segments::{show, translations};

fn open(file: Vec<u8>, target_language: Option<&str>) -> Package {
    let settings = PackageSettings {
        source_language: Some("en"),
        target_language,
        ..PackageSettings::default()
    };
    Package::open(file, settings).unwrap()
}

fn segments(kind: PackageKind, markup: &str) -> String {
    show(open(kind.file(markup), None).segments())
}

fn write(
    kind: PackageKind,
    markup: &str,
    texts: &[&str],
    language: Option<&str>,
) -> WrittenPackage {
    let package = open(kind.file(markup), language);
    let translated = translations(package.segments(), texts);
    package.write(translated).unwrap()
}

fn translate(kind: PackageKind, markup: &str, texts: &[&str], language: Option<&str>) -> String {
    kind.markup(&write(kind, markup, texts, language).bytes)
        .replace(" xml:space=\"preserve\"", "")
}
