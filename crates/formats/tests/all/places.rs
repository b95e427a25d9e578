use neroli_formats::{Document, Format, Locator};

fn places(format: Format, source: &str) -> Vec<String> {
    let locator = Locator::new(source, format);
    let document = Document::parse(source, format).unwrap();
    let starts = document
        .segments()
        .iter()
        .map(|segment| segment.origins().start(0));
    starts
        .map(|start| locator.place(start).to_string())
        .collect()
}

#[test]
fn prose_has_lines_however_they_end() {
    assert_eq!(
        places(Format::Markdown, "# One\r\n\r\nTwo\n\n- Three"),
        ["line 1", "line 3", "line 5"]
    );
    assert_eq!(
        places(Format::Html, "<p>\rOne</p>\r<p>Two"),
        ["line 2", "line 3"]
    );
}

#[test]
fn subtitles_have_cues() {
    let source =
        "1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n2\n01:02:03,900 --> 01:02:05,000\nTwo.\n";
    assert_eq!(
        places(Format::Srt, source),
        ["cue 1 at 0:00:01", "cue 2 at 1:02:03"]
    );
}

#[test]
fn tables_have_rows_and_columns() {
    assert_eq!(
        places(Format::Csv, "1,\"It rains,\nagain\"\nGood day,2\n"),
        ["row 1, column 2", "row 2, column 1"]
    );
}

#[test]
fn messages_have_keys_and_a_long_one_is_cut() {
    assert_eq!(
        places(Format::Json, r#"{"menu": {"open": "Open it"}}"#),
        ["key “menu.open”"]
    );
    let android = r#"<resources><string name="open">Open it</string></resources>"#;
    assert_eq!(places(Format::Android, android), ["key “open”"]);
    let xliff = r#"<xliff version="1.2"><file><body><trans-unit id="open"><source>Open it</source></trans-unit></body></file></xliff>"#;
    assert_eq!(places(Format::Xliff, xliff), ["key “open”"]);
    assert_eq!(
        places(Format::Properties, &format!("{}=Open it", "k".repeat(99))),
        [format!("key “{}…”", "k".repeat(60))]
    );
    let po = "msgid \"One\"\nmsgstr \"Um\"\n\nmsgctxt \"menu\"\nmsgid \"Open it\"\nmsgstr \"\"\n";
    assert_eq!(places(Format::Po, po), ["entry 2, “menu”"]);
}
