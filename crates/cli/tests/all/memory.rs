//! The translator's round: `--bilingual`, `--memory`, `neroli align` and `neroli terms`.

use std::fs;

use neroli_testkit::package::PackageKind;
use neroli_testkit::real_model;

use crate::common::{Outcome, command, finish};

struct Desk(tempfile::TempDir);

impl Desk {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, content)| desk.write(name, content));
        desk
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn run(&self, line: &str) -> Outcome {
        let mut command = command(&Vec::from_iter(line.split(' ').chain(["--offline"])));
        command
            .current_dir(self.0.path())
            .env("NEROLI_MODELS", real_model(""));
        finish(command.spawn().unwrap(), "")
    }

    fn succeed(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
        outcome
    }
}

fn word_file(paragraphs: &[&str]) -> Vec<u8> {
    let paragraph = |text| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>");
    PackageKind::Word.file(&String::from_iter(paragraphs.iter().map(paragraph)))
}

#[test]
#[ignore = "needs the real models"]
fn a_reviewed_file_returns_and_is_never_replaced_unasked() {
    let desk = Desk::with(&[(
        "a.md",
        b"The **red** car is fast.\n\nThe red car is slow.\n",
    )]);
    let first = "translate --from en --to pt -i a.md -o b.md --bilingual a.xlf";
    desk.succeed(first);
    let reviewed = desk.text("a.xlf").replace("O carro", "O automóvel");
    desk.write("a.xlf", &reviewed);
    assert!(desk.run(first).stderr.contains("a.xlf: it exists"));
    assert!(
        desk.run(&format!("{first} --overwrite --memory a.xlf"))
            .stderr
            .contains("would replace")
    );
    assert_eq!(desk.text("a.xlf"), reviewed);

    desk.write(
        "a.md",
        "The **red** car is fast.\n\nThe red car is <new>.\n\nThe red car is old.\n",
    );
    desk.succeed("translate --from en --to pt -i a.md -o b.md --memory a.xlf --report r.html");
    let result = desk.text("b.md");
    assert!(
        result.starts_with("O automóvel **vermelho** é rápido.\n")
            && result.ends_with("O automóvel vermelho é velho.\n"),
        "{result}"
    );
    let report = desk.text("r.html");
    assert!(report.contains("From the memory.") && report.contains("<mark class=new>old</mark>"));
}

#[test]
#[ignore = "needs the real models"]
fn a_word_file_that_was_corrected_teaches_its_next_version() {
    let source = word_file(&[
        "The buyer shall pay the price.",
        "The seller shall deliver the goods.",
    ]);
    let corrected = word_file(&[
        "O adquirente pagará o preço.",
        "Nota do tradutor: ver anexo.",
        "O vendedor entregará os bens.",
    ]);
    let next = word_file(&[
        "The seller shall deliver the goods.",
        "The buyer shall pay the tax.",
    ]);
    let desk = Desk::with(&[
        ("en.docx", &source),
        ("pt.docx", &corrected),
        ("next.docx", &next),
    ]);
    let aligned = desk.succeed("align en.docx pt.docx --from en --to pt -o m.tmx");
    assert_eq!(
        aligned.stdout,
        "pt.docx, paragraph 2: left out, as no source was found: Nota do tradutor: ver anexo.\n"
    );
    assert!(aligned.stderr.contains("paired 2 of 2"));
    assert!(
        desk.run("align en.docx pt.docx --from en --to pt -o m.tmx")
            .stderr
            .contains("it exists")
    );

    desk.succeed("translate --from en --to pt -i next.docx -o out.docx --memory m.tmx");
    let markup = PackageKind::Word.markup(&desk.bytes("out.docx"));
    assert!(
        markup.contains("O vendedor entregará os bens.") && markup.contains("pagará o imposto."),
        "{markup}"
    );
}

#[test]
#[ignore = "needs the real models"]
fn a_project_follows_its_memory_when_that_changes() {
    let project = "from = 'en'\nto = 'pt'\nmemory = 'm.{to}.csv'\n[[files]]\nsource = 'a.md'\ntarget = 'a.{to}.md'\n";
    let desk = Desk::with(&[("neroli.toml", project.as_bytes()), ("a.md", b"Sign in\n")]);
    for translation in ["Entrar", "Iniciar sessão"] {
        desk.write("m.pt.csv", format!("en,pt\nSign in,{translation}\n"));
        desk.succeed("sync");
        assert_eq!(desk.text("a.pt.md"), format!("{translation}\n"));
    }
    desk.write("m.pt.csv", "en,pt\nSign in,\n");
    assert!(
        desk.run("sync")
            .stderr
            .contains("m.pt.csv: it has no sentence")
    );
}

#[test]
#[ignore = "needs the real models"]
fn drafted_terms_are_a_glossary() {
    let text = "Ana owns the fund (the “General Partner”). The General Partner may vote.\n\
        A “Change of Control” is a sale. After a Change of Control, the General Partner must leave.\n";
    let desk = Desk::with(&[("a.txt", text.as_bytes())]);
    desk.succeed("terms a.txt --from en --to pt -o terms.csv");
    let draft = desk.text("terms.csv");
    let cells = draft
        .lines()
        .skip(1)
        .map(|line| Vec::from_iter(line.split(',')));
    let rows = Vec::from_iter(cells.map(|row| (row[0], row[2], row[3])));
    assert_eq!(
        rows,
        [
            ("General Partner", "3", "yes"),
            ("Change of Control", "2", "yes")
        ]
    );

    let target = draft.lines().nth(1).unwrap().split(',').nth(1).unwrap();
    desk.write("terms.csv", draft.replacen(target, "Sócio Gerente", 1));
    let result = desk
        .succeed("translate --from en --to pt -i a.txt --glossary terms.csv")
        .stdout;
    assert_eq!(result.matches("Sócio Gerente").count(), 3, "{result}");
    assert!(
        desk.run("terms a.txt --from en --to pt -o terms.csv")
            .stderr
            .contains("it exists")
    );
}

#[test]
#[ignore = "needs the real models"]
fn an_update_keeps_what_was_corrected_in_a_word_file() {
    let mut source = [
        "The buyer shall pay the price. The sale is final.",
        "The seller shall deliver the goods.",
        "The weather is nice today.",
    ];
    let desk = Desk::with(&[("en.docx", &word_file(&source))]);
    let update = "translate --from en --to pt -i en.docx -o pt.docx --update";
    let output = || PackageKind::Word.markup(&desk.bytes("pt.docx"));
    desk.succeed(update);
    let corrected = output()
        .replace("comprador", "adquirente")
        .replace("vendedor", "fornecedor");
    desk.write("pt.docx", PackageKind::Word.file(&corrected));
    let edited = desk.bytes("pt.docx");

    source[0] = "The buyer shall pay the price. The sale is not final.";
    source[1] = "The seller shall deliver the car.";
    desk.write("en.docx", word_file(&source));
    let warnings = desk.succeed(update).stderr;
    assert!(
        output().contains("adquirente") && output().contains("não é"),
        "{}",
        output()
    );
    assert!(
        output().contains("fornecedor") && output().contains("o carro"),
        "{}",
        output()
    );
    assert_eq!(warnings.matches("is left out").count(), 1, "{warnings}");
    let copy = warnings
        .split("as it was is in ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    assert_eq!(desk.bytes(copy), edited);

    // The file is now as Neroli wrote it, but still holds a person's words.
    assert_eq!(
        desk.run(update.trim_end_matches(" --update")).status,
        Some(1)
    );
    source[0] = "The buyer shall pay the price. The sale is final.";
    source[1] = "The seller shall deliver the goods.";
    desk.write("en.docx", word_file(&source));
    desk.succeed(update);
    assert_eq!(output(), corrected);
}

#[test]
#[ignore = "needs the real models"]
fn a_word_that_was_corrected_once_is_preferred_in_other_files() {
    let project = "from = 'en'\nto = 'pt'\n[[files]]\nsource = 'a.json'\ntarget = 'a.{to}.json'\n\
                   [[files]]\nsource = 'b.md'\ntarget = 'b.{to}.md'\n";
    let desk = Desk::with(&[
        ("neroli.toml", project.as_bytes()),
        ("a.json", br#"{"a": "The file could not be saved."}"#),
        ("b.md", b"The file is large.\n"),
    ]);
    desk.succeed("sync");
    let unchanged = desk.text("b.pt.md");
    desk.write(
        "a.pt.json",
        desk.text("a.pt.json").replace("arquivo", "ficheiro"),
    );
    desk.write(
        "b.md",
        "The file is large.\n\nThe file could not be opened.\n",
    );
    desk.succeed("sync");
    let result = desk.text("b.pt.md");
    assert!(
        result.starts_with(&unchanged) && result.contains("ficheiro"),
        "{result}"
    );
}

#[test]
#[ignore = "needs the real models"]
fn exact_matches_need_no_model_and_any_other_sentence_is_refused() {
    let memory = "The red car is fast.\tMae'r car coch yn gyflym.\nGood morning\tBore da\n";
    let desk = Desk::with(&[
        ("cy.tsv", memory.as_bytes()),
        (
            "a.md",
            b"# Good morning\n\nThe red car is fast.\n\n42 https://example.org\n",
        ),
        (
            "a.docx",
            &word_file(&["Good morning", "The red car is fast."]),
        ),
        ("b.txt", b"Good morning\nThe red car is slow.\n"),
    ]);
    let translate = |rest| format!("translate --from en --to cy --memory cy.tsv {rest}");
    for rest in [
        "-i a.md -o c.md --report c.html",
        "-i a.md -o d.md --update",
        "-i a.docx -o c.docx",
    ] {
        desk.succeed(&translate(rest));
    }
    let expected = "# Bore da\n\nMae'r car coch yn gyflym.\n\n42 https://example.org\n";
    assert_eq!([desk.text("c.md"), desk.text("d.md")], [expected; 2]);

    for rest in ["-i b.txt -o c.txt", "-i b.txt -o c.txt --raw"] {
        let outcome = desk.run(&translate(rest));
        assert_eq!(outcome.status, Some(1));
        let cause = "the memory has no translation of \"The red car is slow.\"";
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
        assert!(!desk.0.path().join("c.txt").exists());
    }
}
