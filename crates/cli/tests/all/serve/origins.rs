//! What the pages of other sites, and requests for other hosts, can reach.

use serde_json::json;

use super::{FORM, Server, english, upload_form, with};

const SECRET: &str = "Aquisição";
const OTHER_ORIGINS: [&str; 6] = [
    "Origin: https://other.example",
    "Origin: null",
    "Origin: http://127.0.0.1:1",
    "Origin: https://other.example\r\nX-Forwarded-Host: other.example",
    "Sec-Fetch-Site: cross-site",
    "Sec-Fetch-Site: same-site",
];

/// The id of a glossary called `terms`.
fn store_secret(server: &Server, headers: &str) -> String {
    let body = format!("name=terms&source_lang=en&target_lang=pt&entries=Falcon%09{SECRET}");
    let made = server.exchange("POST /v2/glossaries", headers, FORM, &body);
    made.json()["glossary_id"].as_str().unwrap().to_owned()
}

fn start(arguments: &[&str]) -> (Server, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(
        &[
            &["--glossaries-dir", folder.path().to_str().unwrap()],
            arguments,
        ]
        .concat(),
    );
    (server, folder)
}

#[test]
#[ignore = "needs the real models"]
fn without_keys_no_route_gives_another_origin_what_is_stored() {
    let (server, _folder) = start(&["--url-prefix", "/below"]);
    let id = store_secret(&server, "");
    let (multipart, file) = upload_form("a.txt", "Falcon");
    let text = "q=Falcon&source=en&target=pt";
    let requests = [
        ("GET /v2/glossaries".to_owned(), "", ""),
        ("GET /below/v3/glossaries".to_owned(), "", ""),
        (format!("GET /v3/glossaries/{id}"), "", ""),
        (format!("GET /v2/glossaries/{id}/entries"), "", ""),
        (
            format!("GET /v3/glossaries/{id}/entries?source_lang=en&target_lang=pt"),
            "",
            "",
        ),
        ("OPTIONS /v3/glossaries".to_owned(), "", ""),
        ("GET /v2/usage".to_owned(), "", ""),
        ("POST /v2/usage".to_owned(), FORM, ""),
        ("GET /metrics".to_owned(), "", ""),
        ("POST /translate?glossary=terms".to_owned(), FORM, text),
        (format!("POST /translate?glossary={id}"), FORM, text),
        (
            "GET /v2/translate?text=Falcon&source_lang=en&target_lang=pt&glossary_id=terms"
                .to_owned(),
            "",
            "",
        ),
        (
            "POST /translate_file?source=en&target=pt&glossary=terms".to_owned(),
            multipart,
            &file,
        ),
        (
            "POST /v2/document?source_lang=en&target_lang=pt&glossary_ids=terms".to_owned(),
            multipart,
            &file,
        ),
    ];
    for (line, media_type, body) in &requests {
        assert_eq!(
            server.exchange(line, "", media_type, body).status,
            200,
            "{line}"
        );
        for headers in OTHER_ORIGINS.into_iter().chain(["Host: other.example"]) {
            let answer = server.exchange(line, headers, media_type, body);
            assert!(
                answer.status == 403 && !answer.body.contains(SECRET),
                "{line} with {headers}: {}",
                answer.body
            );
        }
    }
    let by_name = |name| {
        server.exchange(
            &format!("POST /translate?glossary={name}"),
            OTHER_ORIGINS[0],
            FORM,
            text,
        )
    };
    assert_eq!(by_name("terms").body, by_name("none").body);
    for line in ["GET /metrics", "GET /v2/usage", "GET /v2/glossaries"] {
        assert!(
            !server
                .exchange(line, "", "", "")
                .head
                .contains("access-control-allow"),
            "{line}"
        );
    }
}

#[test]
#[ignore = "needs the real models"]
fn any_origin_translates_and_the_own_page_uses_stored_glossaries() {
    let (server, _folder) = start(&["--allow-host", "mine.example,second.example"]);
    store_secret(&server, "");
    // The page sends an empty id when none is chosen.
    let plain = with(
        with(english("The car."), "glossary_entries", "car,táxi"),
        "glossary",
        "",
    )
    .to_string();
    for headers in OTHER_ORIGINS {
        assert!(
            server
                .exchange("OPTIONS /translate", headers, "", "")
                .head
                .contains("allow-origin: *")
        );
        let answer = server.exchange("POST /translate", headers, "application/json", &plain);
        assert!(answer.head.contains("allow-origin: *"));
        assert_eq!(answer.json(), json!({ "translatedText": "O táxi." }));
    }
    for headers in [
        &format!("Origin: http://{}", server.address),
        "Host: LocalHost:8080\r\nOrigin: http://localhost:8080",
        "Host: mine.example\r\nOrigin: https://mine.example",
        "X-Forwarded-Host: second.example\r\nOrigin: http://second.example",
        "Sec-Fetch-Site: same-origin\r\nOrigin: https://behind-a-proxy.example",
    ] {
        let answer = server.exchange(
            "POST /translate",
            headers,
            FORM,
            "q=Falcon&source=en&target=pt&glossary=terms",
        );
        assert!(answer.body.contains(SECRET), "{headers}: {}", answer.body);
    }
    let refused = server.exchange("GET /", "Host: other.example", "", "");
    assert!(
        refused.status == 403 && refused.body.contains("--allow-host"),
        "{}",
        refused.body
    );
}

#[test]
#[ignore = "needs the real models"]
fn a_key_serves_any_host_and_origin_but_opens_no_metrics() {
    let (server, _folder) = start(&["--api-key", "one"]);
    let id = store_secret(&server, "Authorization: Bearer one");
    for stranger in ["Host: other.example", "Origin: https://other.example"] {
        let headers = format!("{stranger}\r\nAuthorization: Bearer one");
        let entries = server.exchange(
            &format!("GET /v2/glossaries/{id}/entries"),
            &headers,
            "",
            "",
        );
        assert!(entries.body.contains(SECRET) && entries.head.contains("allow-origin: *"));
        assert_eq!(server.exchange("GET /", stranger, "", "").status, 200);
        assert_eq!(
            server.exchange("GET /metrics", &headers, "", "").status,
            403
        );
    }
}
