//! What one key can take from another, or see of it: nothing.

use super::{FORM, Server, book, english, upload_form, with};

/// The address and the parameters that ask for a document of DeepL's, once it is finished.
fn upload(server: &Server, key: &str, name: &str, content: &str) -> (String, String) {
    let (media_type, body) = upload_form(name, content);
    let line = format!("POST /v2/document?source_lang=en&target_lang=pt&auth_key={key}");
    let (_, made) = server.ask(&line, media_type, &body);
    let path = format!("/v2/document/{}", made["document_id"].as_str().unwrap());
    let query = format!("document_key={}", made["document_key"].as_str().unwrap());
    while server
        .ask(&format!("GET {path}?{query}&auth_key={key}"), "", "")
        .1["status"]
        == "translating"
    {}
    (path, query)
}

#[test]
#[ignore = "needs the real models"]
fn a_document_of_deepls_is_for_its_key_alone() {
    let server = Server::start(&["--api-key", "one,two"]);
    let (path, query) = upload(&server, "one", "a.txt", "The red car.");
    for route in [path.clone(), format!("{path}/result")] {
        let status = |key: &str| {
            server
                .ask(
                    &format!("POST {route}"),
                    FORM,
                    &format!("{query}&auth_key={key}"),
                )
                .0
        };
        assert_eq!([status("one"), status("two"), status("")], [200, 404, 403]);
    }
    let both = format!(
        "{}%2F{}",
        path.rsplit('/').next().unwrap(),
        query.rsplit('=').next().unwrap()
    );
    assert_eq!(
        server.ask(&format!("GET /download_file/{both}"), "", "").0,
        404
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs the real models"]
fn a_files_address_stands_for_its_key_and_serves_no_other() {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "one\ntwo\n").unwrap();
    let mut server = Server::start(&[
        "--api-keys-file",
        keys.path().to_str().unwrap(),
        "--log-level",
        "info",
    ]);
    let (media_type, body) = upload_form("a.txt", "The red car.");
    let (_, made) = server.ask(
        "POST /translate_file?source=en&target=pt&api_key=one",
        media_type,
        &body,
    );
    let id = made["translatedFileUrl"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap();
    for route in ["download_file", "file_status"] {
        let status = |query, headers| {
            server
                .exchange(&format!("GET /{route}/{id}{query}"), headers, "", "")
                .status
        };
        assert_eq!(
            [
                status("", ""),
                status("?api_key=one", ""),
                status("", "Authorization: Basic YTpi")
            ],
            [200; 3]
        );
        assert_eq!(
            [
                status("?api_key=two", ""),
                status("", "Authorization: Bearer two")
            ],
            [404; 2]
        );
    }
    std::fs::write(&keys, "two\n").unwrap();
    server.hang_up("there are 1 keys");
    // The line is logged just before the keys change.
    while server.translate(with(english("Hello"), "api_key", "one")).0 != 403 {}
    assert_eq!(
        server.ask(&format!("GET /download_file/{id}"), "", "").0,
        404
    );
}

#[test]
#[ignore = "needs the real models"]
fn large_uploads_push_out_only_their_own_keys_documents() {
    let server = Server::start(&["--api-key", "one,two"]);
    let status = |key, (path, query): &(String, String)| {
        server
            .ask(&format!("GET {path}?{query}&auth_key={key}"), "", "")
            .0
    };
    let modest = [(); 2].map(|()| upload(&server, "one", "a.txt", "The red car."));
    let page = format!("<p>The dog.</p><!--{}-->", "x".repeat(9_700_000));
    let large = [(); 7].map(|()| upload(&server, "two", "b.html", &page));
    assert_eq!(modest.map(|document| status("one", &document)), [200; 2]);
    assert_eq!(
        large.map(|document| status("two", &document)),
        [404, 200, 200, 200, 200, 200, 200]
    );
}

#[test]
#[ignore = "needs the real models"]
fn a_key_that_fills_its_part_of_the_queue_leaves_the_rest() {
    let server = Server::start(&["--api-key", "one,two", "--max-queue", "4", "--threads", "1"]);
    let _slow = [(); 2].map(|()| server.begin(&with(book(25_000), "api_key", "two")));
    server.await_metric("texts_pending 2");
    let hello = |key| with(english("Hello"), "api_key", key);
    assert_eq!(
        [
            server.translate(hello("two")).0,
            server.translate(hello("one")).0
        ],
        [429, 200]
    );
    // The place is that of the key that counts in the end.
    let body = hello("two").to_string();
    assert_eq!(
        server
            .exchange(
                "POST /translate",
                "Authorization: Bearer one",
                "application/json",
                &body
            )
            .status,
        429
    );
}

#[test]
#[ignore = "needs the real models"]
fn one_keys_bodies_leave_room_for_the_largest_of_another() {
    let server = Server::start(&["--api-key", "a,b,c,d,e,f,g,h", "--threads", "1"]);
    let (line, json) = ("POST /translate", "application/json");
    let padded = |request, mebibytes: usize| {
        with(request, "padding", " ".repeat(mebibytes << 20)).to_string()
    };
    let ask = |key: &str, body: &str| {
        server
            .exchange(line, &format!("Authorization: Bearer {key}"), json, body)
            .status
    };
    let slow = padded(book(25_000), 7);
    let _slow = [(); 2]
        .map(|()| server.send_with(line, "Authorization: Bearer a", json, &slow, slow.len()));
    server.await_metric("texts_pending 2");
    let large = padded(english("Hello"), 9);
    assert_eq!([ask("a", &large), ask("b", &large)], [429, 200]);
}

#[test]
#[ignore = "needs the real models"]
fn keys_with_one_label_have_their_own_usage() {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "one # shop\ntwo # shop\n").unwrap();
    let server = Server::start(&["--api-keys-file", keys.path().to_str().unwrap()]);
    server.translate(with(english("Hello"), "api_key", "one"));
    let usage = |key| {
        server
            .ask(&format!("GET /v2/usage?auth_key={key}"), "", "")
            .1["character_count"]
            .clone()
    };
    assert_eq!([usage("one"), usage("two")], [5, 0]);
}
