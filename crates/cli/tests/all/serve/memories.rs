//! The operator's memory, a request's own, and a file's bilingual version.

use std::fs;

use super::{FORM, Server, english, upload_form, with};

#[test]
#[ignore = "needs the real models"]
fn a_memory_reaches_only_those_whom_it_is_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("memory.csv");
    fs::write(&path, "pt,en\nO segredo,The car\n").unwrap();
    let server = Server::start(&["--memory", path.to_str().unwrap()]);
    let ask = |request| server.translate(request).1["translatedText"].clone();

    assert_eq!(
        ask(with(
            english("The car"),
            "memory_entries",
            "en,pt\nThe car,O meu"
        )),
        "O meu"
    );
    assert_eq!(ask(english("The car")), "O segredo");
    let foreign = server.exchange(
        "POST /translate",
        "Origin: https://other.example",
        FORM,
        "q=The car&source=en&target=pt",
    );
    assert_eq!(foreign.json()["translatedText"], "O carro");
    for faulty in ["<tmx>", "en,de\nThe car,Das Auto"] {
        assert_eq!(
            server
                .translate(with(english("The car"), "memory_entries", faulty))
                .0,
            400,
            "{faulty}"
        );
    }
}

#[test]
#[ignore = "needs the real models"]
fn a_files_sentences_come_as_xliff_and_go_back_as_a_memory() {
    let server = Server::start(&[]);
    let (media_type, body) = upload_form("a.txt", "The car is red.");
    let (_, reply) = server.ask(
        "POST /translate_file?source=en&target=pt&bilingual=true",
        media_type,
        &body,
    );
    let id = reply["bilingualFileUrl"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap();
    let xliff = server.exchange(&format!("GET /download_bilingual/{id}"), "", "", "");
    assert!(xliff.head.contains("a_pt.txt.xlf"));
    let request = with(
        english("The car is red."),
        "memory_entries",
        xliff.body.replace("vermelho", "rubro"),
    );
    assert_eq!(
        server.translate(request).1["translatedText"],
        "O carro é rubro."
    );
}
