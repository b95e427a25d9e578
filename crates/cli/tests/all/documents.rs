//! Documents, folders and encodings, run as users run them.

use std::fs;
use std::path::Path;

use crate::common::{Outcome, run};
use neroli_testkit::package::PackageKind;
use neroli_testkit::real_model;

pub fn translate(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    run(
        &[
            &[
                "translate",
                "--model",
                real_model("en-pt").to_str().unwrap(),
            ],
            arguments,
        ]
        .concat(),
        input,
    )
}

fn sample(name: &str) -> String {
    format!(
        "{}/../formats/tests/samples/{name}",
        env!("CARGO_MANIFEST_DIR")
    )
}

#[test]
#[ignore = "needs the real models"]
fn each_format_keeps_all_but_its_prose() {
    for (name, parts) in [
        (
            "guide.md",
            &[
                "title: O guia do jardim",
                "**vermelhos** {#tomatoes}",
                "geada][last frost]",
                "`water --daily`",
            ][..],
        ),
        (
            "film.srt",
            &[
                "antiga,</i>\n\n2\n00:00:03,200 --> 00:00:06,000\n<i>ninguém",
                "Y2:50\n- Você",
                "♪ A noite",
            ],
        ),
        (
            "talk.vtt",
            &[
                "NOTE This is not translated.",
                "align:start\n<v Ana>Gatos",
                "<c.loud>melhores</c>",
            ],
        ),
        (
            "app.pot",
            &[
                "msgstr[1] \"%d arquivos foram",
                "100%% cheio",
                "msgstr \"Olá\"",
                "Language: pt",
            ],
        ),
    ] {
        let output = translate(&["-i", &sample(name)], "").text();
        parts
            .iter()
            .for_each(|part| assert!(output.contains(part), "{part:?} is not in {output}"));
        let saved_by_windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let (format, source) = (
            name.split_once('.').unwrap().1,
            fs::read_to_string(sample(name)).unwrap(),
        );
        assert_eq!(
            translate(&["--format", format], saved_by_windows(&source)).text(),
            saved_by_windows(&output)
        );
    }
}

#[test]
#[ignore = "needs the real models"]
fn a_legacy_encoding_must_be_named() {
    let (expected, legacy) = (
        translate(&[], "Hello.\nThe café is open.\n").text(),
        b"Hello.\nThe caf\xE9 is open.\n",
    );
    assert_eq!(
        translate(&["--encoding", "Latin1"], legacy).text(),
        expected
    );
    let refused = translate(&["--format", "markdown"], legacy);
    assert!(
        refused.status == Some(1)
            && refused.stderr.contains("line 2: ")
            && refused.stderr.contains("--encoding")
    );
    assert_eq!(
        translate(&["--encoding", "klingon"], legacy).status,
        Some(2)
    );
}

#[test]
#[ignore = "needs the real models"]
fn a_tree_is_translated_around_a_bad_file_and_never_into_itself() {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name).to_str().unwrap().to_owned();
    let files: [(&str, &[u8]); 4] = [
        ("a/b.MD", b"# The red car\n"),
        ("a/c.png", b"\x89PNG\xFF"),
        ("bad.srt", b"1\nHello\n"),
        (".git/HEAD", b"main"),
    ];
    for (name, bytes) in files {
        fs::create_dir_all(Path::new(&path(name)).parent().unwrap()).unwrap();
        fs::write(path(name), bytes).unwrap();
    }
    for _ in 0..2 {
        let outcome = translate(&["-i", &path(""), "-o", &path("pt")], "");
        assert!(
            outcome.stderr.contains("bad.srt: line 2: ")
                && outcome.stderr.contains("translated 1, copied 1, failed 1"),
            "{outcome:?}"
        );
        assert_eq!(outcome.status, Some(1));
    }
    assert_eq!(
        fs::read_to_string(path("pt/a/b.MD")).unwrap(),
        "# O carro vermelho\n"
    );
    assert_eq!(fs::read(path("pt/a/c.png")).unwrap(), files[1].1);
    assert_eq!(
        fs::read_dir(path("pt")).unwrap().count(),
        2,
        "the folder `a`, and the record"
    );

    assert_eq!(
        translate(&["-i", &path("a"), "-o", &path("a/../a")], "").status,
        Some(2)
    );
    assert_eq!(translate(&["-i", &path("a")], "").status, Some(2));
    #[cfg(unix)]
    {
        fs::create_dir(path("linked")).unwrap();
        std::os::unix::fs::symlink(path("a/b.MD"), path("linked/c.png")).unwrap();
        assert!(
            translate(&["-i", &path("a"), "-o", &path("linked")], "")
                .stderr
                .contains("leads into the input")
        );
    }
    assert_eq!(fs::read(path("a/b.MD")).unwrap(), files[0].1);
}

#[test]
#[ignore = "needs the real models"]
fn each_package_is_translated_and_keeps_its_format() {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name).to_str().unwrap().to_owned();
    let word = "<w:p><w:r><w:t>The </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>red</w:t></w:r><w:r><w:t> car</w:t></w:r></w:p>";
    for (kind, extension, markup, expected) in [
        (PackageKind::Word, "docx", word, ">vermelho</w:t>"),
        (
            PackageKind::Slide,
            "PPTX",
            "<a:p><a:r><a:t>The red car</a:t></a:r></a:p>",
            ">O carro vermelho<",
        ),
        (
            PackageKind::Sheet,
            "xlsx",
            "<sheetData><row><c t='inlineStr'><is><t>The red car</t></is></c></row></sheetData>",
            ">O carro vermelho<",
        ),
        (
            PackageKind::OpenDocument,
            "odt",
            "<text:p>The red car</text:p>",
            ">O carro vermelho<",
        ),
        (
            PackageKind::Book,
            "epub",
            "<p>The <b>red</b> car</p>",
            "<p>O carro <b>vermelho</b></p>",
        ),
    ] {
        let (input, output) = (
            path(&format!("a.{extension}")),
            path(&format!("b.{extension}")),
        );
        fs::write(&input, kind.file(markup)).unwrap();
        translate(
            &["-i", &input, "-o", &output, "--encoding", "windows-1252"],
            "",
        )
        .text();
        let translated = kind.markup(&fs::read(output).unwrap());
        assert!(translated.contains(expected), "{translated}");
        assert_eq!(
            translate(&["-i", &input, "-o", &path("b.pdf")], "").status,
            Some(2)
        );
    }
}

#[test]
#[ignore = "needs the real models"]
fn only_the_chosen_columns_change() {
    let table = "Name;Notes\r\nBlack;The red car\r\n";
    let translated = translate(&["--format", "csv", "--columns", "notes"], table).text();
    assert_eq!(translated, "Name;Notes\r\nBlack;O carro vermelho\r\n");
}

#[cfg(unix)]
#[test]
#[ignore = "needs the real models"]
fn a_pdf_comes_back_as_one_or_as_markdown_also_in_a_folder() {
    use neroli_testkit::pdf::{lines, pdf};
    let site = crate::site::Site::new();
    let path = |name: &str| site.path(name).to_str().unwrap().to_owned();
    site.write(
        "in/a.pdf",
        pdf(&[&lines(40, 340, &["The [red] car."])], ""),
        0o644,
    );
    translate(
        &[
            "-i",
            &path("in/a.pdf"),
            "-o",
            &path("a.md"),
            "--bilingual",
            &path("a.xlf"),
        ],
        "",
    )
    .text();
    assert_eq!(site.text("a.md"), "O carro vermelho.\n");
    assert!(site.text("a.xlf").contains("carro"));
    translate(&["-i", &path("in"), "-o", &path("out"), "--update"], "").text();
    let prose = neroli::Prose::read(site.read("out/a.pdf"), neroli::Format::Pdf, None).unwrap();
    assert_eq!(prose.paragraphs().count(), 1);
    assert_ne!(site.read("out/a.pdf"), site.read("in/a.pdf"));
    assert_eq!(
        translate(&["-i", &path("in/a.pdf"), "-o", &path("a.docx")], "").status,
        Some(2)
    );
}
