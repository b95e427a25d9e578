use lopdf::{Document, Object};
use neroli_pdf::{Pdf, PdfError, WrittenPdf};
use neroli_testkit::pdf::{lines, pdf};
use neroli_testkit::segments::{show, soup, translations};
use proptest::prelude::*;

fn segments(pages: &[&str]) -> String {
    show(Pdf::open(&pdf(pages, "")).unwrap().segments())
}

fn write(file: &[u8], texts: &[&str]) -> Result<WrittenPdf, PdfError> {
    let own = Pdf::open(file).unwrap();
    let translated = translations(own.segments(), texts);
    own.write(&translated, Some("pt"), &[])
}

/// All its text, with what is no prose.
fn text_of(file: &[u8]) -> String {
    let own = Pdf::open(file).unwrap();
    let same = Vec::from_iter(own.segments().iter().map(|own| own.untranslated()));
    String::from_utf8(own.write_markdown(&same).bytes).unwrap()
}

fn refusal(file: &[u8]) -> String {
    Pdf::open(file).err().unwrap().to_string()
}

#[test]
fn lines_become_paragraphs_with_their_formatting() {
    let first = [
        "The small [red] car was waiting near the old har-",
        "bour, and its driver ran <make all> again.",
        "Then it left.",
    ];
    let page = lines(40, 340, &["[A heading]"])
        + &lines(40, 328, &first)
        + &lines(40, 280, &["1. First item", "2. Second item"])
        + &lines(40, 240, &["<let x = 1;>"]);
    let wanted = "A heading|The small {red} car was waiting near the old harbour, and its driver ran @ again. Then it left.|First item|Second item";
    assert_eq!(segments(&[&page]), wanted);
}

#[test]
fn cells_stay_apart_with_or_without_rules() {
    let rows = "BT /R 10 Tf 40 340 Td [(Red car) -4000 (Sold out)] TJ 0 -12 Td [(Old van) -4000 (In stock)] TJ ET ";
    assert_eq!(segments(&[rows]), "Red car|Sold out|Old van|In stock");
    assert_eq!(
        segments(&[&(lines(40, 340, &["Red Blue"]) + "59.5 335 m 59.5 350 l S")]),
        "Red|Blue"
    );
}

#[test]
fn a_sentence_runs_on_over_a_page() {
    let first = lines(
        40,
        60,
        &[
            "When the rain had stopped at last, all of us",
            "went down to the old market, where we then",
        ],
    ) + &lines(200, 20, &["7"]);
    let second = lines(40, 360, &["bought some fish."]);
    let file = pdf(&[&first, &second], "");
    let text = "Quando a chuva parou por fim, todos nós descemos ao velho mercado, onde então compramos uns peixes.";
    let written = write(&file, &[text]).unwrap().bytes;
    assert_eq!(
        Document::load_mem(&written)
            .unwrap()
            .extract_text(&[2])
            .unwrap()
            .split_whitespace()
            .last(),
        Some("peixes.")
    );
    assert_eq!(
        text_of(&written)
            .split_whitespace()
            .filter(|own| *own != "7")
            .collect::<Vec<_>>()
            .join(" "),
        text
    );
}

#[test]
fn the_old_text_is_gone_and_all_else_stays() {
    let file = pdf(
        &["BT /R 10 Tf 2 Tc 40 340 Td [(Total) -9000 (1250)] TJ ET"],
        "",
    );
    let written = write(&file, &["Сумма Σ ação"]).unwrap();
    assert_eq!(text_of(&written.bytes), "1250\n\nСумма Σ ação\n");
    let document = Document::load_mem(&written.bytes).unwrap();
    let content =
        String::from_utf8(document.get_page_content(document.page_iter().next().unwrap())).unwrap();
    // The widths of five letters, their spacing, and the gap that was there.
    assert!(
        content.contains("[-12223.") && !content.contains("Total"),
        "{content}"
    );
    assert_eq!(
        document.catalog().unwrap().get(b"Lang").unwrap(),
        &Object::string_literal("pt")
    );
}

#[test]
fn bold_code_and_links_follow_their_words() {
    let link = "/Annots [<< /Subtype /Link /Rect [39 338 58 348] /A << /S /URI /URI (https://example.org) >> >>]";
    let file = pdf(&[&lines(40, 340, &["Run <make> on the [red] one."])], link);
    let written = write(&file, &["Na caixa de cor {use} 0 {vermelha}."])
        .unwrap()
        .bytes;
    assert_eq!(
        show(Pdf::open(&written).unwrap().segments()),
        "Na caixa de cor {use} @ {vermelha}."
    );
    assert_eq!(text_of(&written), "Na caixa de cor use make vermelha.\n");
}

#[test]
fn text_shrinks_to_its_cell_and_is_never_cut() {
    let file = pdf(&[&(lines(40, 340, &["Price"]) + "38 336 60 14 re S")], "");
    assert!(write(&file, &["Preço total"]).unwrap().warnings.is_empty());
    let long = "O preço de cada uma das muitas coisas que estão à venda";
    let written = write(&file, &[long]).unwrap();
    assert_eq!(
        written.warnings,
        ["page 1: some text had to shrink below 70 % of its size to fit"]
    );
    assert_eq!(
        text_of(&written.bytes)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        long
    );
}

#[test]
fn text_under_a_black_bar_is_not_brought_to_light() {
    let page = lines(40, 340, &["Open words", "", "Secret words"]) + "38 312 80 14 re f";
    assert_eq!(segments(&[&page]), "Open words");
}

#[test]
fn a_scans_text_layer_is_covered_and_written_over() {
    let written = write(
        &pdf(&[&format!("3 Tr {}", lines(40, 340, &["Red car"]))], ""),
        &["Carro"],
    )
    .unwrap();
    let document = Document::load_mem(&written.bytes).unwrap();
    let content =
        String::from_utf8(document.get_page_content(document.page_iter().next().unwrap())).unwrap();
    assert!(
        content.contains("1.000 1.000 1.000 rg") && content.contains("re f"),
        "{content}"
    );
    assert_eq!(text_of(&written.bytes), "Carro\n");
}

#[test]
fn a_scan_keeps_its_numbers_and_indices_in_sight() {
    let page = "3 Tr BT /R 10 Tf 12 TL 40 340 Td (12. The red car is as fast as the wind x) Tj \
        /R 6 Tf -3 Ts (2) Tj /R 10 Tf 0 Ts ( and it) Tj (stands before the old house of my friend.) ' ET";
    let file = pdf(&[page], "");
    let source = Pdf::open(&file).unwrap().segments()[0].text().to_owned();
    assert!(source.contains("wind x2 and it stands"), "{source}");

    let document = Document::load_mem(&write(&file, &["Carro"]).unwrap().bytes).unwrap();
    let content = document.get_page_content(document.page_iter().next().unwrap());
    let operations = lopdf::content::Content::decode(&content)
        .unwrap()
        .operations;
    let covers = Vec::from_iter(operations.iter().filter(|own| own.operator == "re"));
    assert_eq!(covers.len(), 2);
    // The item's number ends at 54.
    assert!(covers[0].operands[0].as_float().unwrap() > 54.0);
}

#[test]
fn what_cannot_be_done_is_refused_with_a_remedy() {
    assert!(refusal(&pdf(&["0 0 9 9 re f"], "")).contains("OCR"));
    assert!(refusal(b"%PDF-1.7\n").contains("damaged"));
    assert!(refusal(&pdf(&vec![""; 5001], "")).contains("limit of 5000 pages"));
    let page = pdf(&[&lines(40, 340, &["Red car"])], "");
    assert!(matches!(
        Pdf::open_within(&page, 3),
        Err(PdfError::TooLarge(_))
    ));
    let missing = write(&pdf(&[&lines(40, 340, &["Red car"])], ""), &["\u{3FFFD}"])
        .err()
        .unwrap()
        .to_string();
    assert!(
        missing.contains("U+3FFFD") && missing.contains("--font"),
        "{missing}"
    );
}

#[test]
fn a_file_that_forbids_changes_or_needs_a_password_is_refused() {
    let locked = |user_password: &str, permissions| {
        let mut document = Document::load_mem(&pdf(&[&lines(40, 340, &["Red car"])], "")).unwrap();
        document
            .trailer
            .set("ID", vec![Object::string_literal("a"); 2]);
        let version = lopdf::EncryptionVersion::V2 {
            document: &document,
            owner_password: "b",
            user_password,
            key_length: 128,
            permissions,
        };
        let (state, mut bytes) = (version.try_into().unwrap(), Vec::new());
        document.encrypt(&state).unwrap();
        document.save_to(&mut bytes).unwrap();
        bytes
    };
    assert!(refusal(&locked("c", lopdf::Permissions::all())).contains("password"));
    assert!(refusal(&locked("", lopdf::Permissions::PRINTABLE)).contains("forbids changes"));
    let written = write(&locked("", lopdf::Permissions::MODIFIABLE), &["Carro"])
        .unwrap()
        .bytes;
    assert!(Document::load_mem(&written).unwrap().was_encrypted());
    assert_eq!(text_of(&written), "Carro\n");
}

const OPERATORS: &str = "(Red car) Tj ¦(and a-) ' ¦1 2 (x) \" ¦[(A) -3000 (12.)] TJ ¦/B 14 Tf ¦/C 10 Tf ¦/R 0 Tf ¦/R 6 Tf ¦T* ¦3 Ts ¦\
    0 1 -1 0 200 100 Tm ¦30 -9 Td ¦(. . . . .) Tj ¦ET 40 336 40 12 re f BT ¦ET 40 339 m 70 339 l S BT ¦q ¦3 Tr ¦/P <</MCID 1>> BDC ¦EMC ";

proptest! {
    #![proptest_config(neroli_testkit::property_config(200))]

    #[test]
    fn any_page_and_any_translation_give_a_sound_file(page in soup(OPERATORS), seed: u64) {
        let own = Pdf::open(&pdf(&[&format!("{}BT /R 10 Tf 12 TL 40 340 Td {page} ET", lines(40, 390, &["Top"]))], "")).unwrap();
        let rng = &mut fastrand::Rng::with_seed(seed);
        let translated = Vec::from_iter(own.segments().iter().map(|one| neroli_testkit::scramble(one, &["word", " ", ")", "שלום"], rng)));
        let written = own.write(&translated, None, &[]).unwrap();
        let document = Document::load_mem(&written.bytes).unwrap();
        let content = document.get_page_content(document.page_iter().next().unwrap());
        prop_assert!(lopdf::content::Content::decode_strict(&content).is_ok());
    }
}
