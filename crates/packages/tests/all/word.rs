use neroli_testkit::package::PackageKind::Word;
use neroli_testkit::package::pack;
use neroli_testkit::segments::show;

use super::{open, segments, translate, write};

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn styled(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(pieces: &[&str]) -> String {
    format!("<w:p>{}</w:p>", pieces.concat())
}

fn field(instruction: &str, result: &str) -> String {
    let marker = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let instruction = format!("<w:r><w:instrText>{instruction}</w:instrText></w:r>");
    [
        marker("begin"),
        instruction,
        marker("separate"),
        run(result),
        marker("end"),
    ]
    .concat()
}

#[test]
fn a_paragraph_is_whole_however_it_was_cut_and_bold_follows_its_words() {
    let spelling = r#"<w:proofErr w:type="spellStart"/>"#;
    let source = paragraph(&[
        &run("Th"),
        spelling,
        &run("e "),
        &styled("<w:b/>", "red"),
        &run(" c"),
        &run("ar."),
    ]);
    assert_eq!(segments(Word, &source), "The {red} car.");
    let expected = paragraph(&[
        &run("O carro "),
        &styled("<w:b/>", "A &amp; &lt;B&gt;"),
        &run("."),
    ]);
    assert_eq!(
        translate(Word, &source, &["O carro {A & <B>}."], None),
        expected
    );
}

#[test]
fn links_comments_and_notes_follow_their_words() {
    let (start, end) = (
        r#"<w:commentRangeStart w:id="1"/>"#,
        r#"<w:commentRangeEnd w:id="1"/>"#,
    );
    let (comment, note) = (
        "<w:r><w:commentReference/></w:r>",
        "<w:r><w:footnoteReference/></w:r>",
    );
    let link = |text: &str| format!("<w:hyperlink>{}</w:hyperlink>", run(text));
    let source = paragraph(&[
        start,
        &run("Red"),
        end,
        comment,
        &run(" "),
        &link("car"),
        note,
    ]);
    assert_eq!(segments(Word, &source), "{Red} {car}{}");
    let expected = paragraph(&[
        &run("O "),
        start,
        &run("a"),
        end,
        comment,
        &link("b"),
        note,
        &run("."),
    ]);
    assert_eq!(translate(Word, &source, &["O {a}{b}{}."], None), expected);
}

#[test]
fn deleted_text_stays_and_insertions_stay_tracked() {
    let deleted = "<w:del><w:r><w:delText>blue </w:delText></w:r></w:del>";
    let inserted = |text: &str| format!(r#"<w:ins w:author="A">{}</w:ins>"#, run(text));
    let source = paragraph(&[&run("The "), deleted, &inserted("red"), &run(" car")]);
    assert_eq!(segments(Word, &source), "The {}{red} car");
    let expected = paragraph(&[&run("O carro "), deleted, &inserted("vermelho")]);
    assert_eq!(
        translate(Word, &source, &["O carro {}{vermelho}"], None),
        expected
    );
}

#[test]
fn fields_equations_and_code_are_left() {
    let (page, equation) = (
        field(" PAGE ", "ii"),
        "<m:oMath><m:r><m:t>sin x</m:t></m:r></m:oMath>",
    );
    let code = styled(r#"<w:rFonts w:ascii="Consolas"/>"#, "make");
    let source = paragraph(&[
        &run("Page "),
        &page,
        &run(" has "),
        equation,
        &run(" and "),
        &code,
    ]);
    assert_eq!(segments(Word, &source), "Page @ has @ and @");
    assert_eq!(
        translate(Word, &source, &["2 a10"], None),
        paragraph(&[&code, &run(" a"), equation, &page])
    );

    let link = |text| paragraph(&[&run("See "), &field("HYPERLINK \"a\"", text)]);
    assert_eq!(
        translate(Word, &link("the map"), &["See {o mapa}"], None),
        link("o mapa")
    );
}

#[test]
fn a_bound_control_is_unbound_with_a_warning() {
    let control = |binding: &str, text: &str| {
        format!(
            "<w:p><w:sdt><w:sdtPr>{binding}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt></w:p>",
            run(text)
        )
    };
    let written = write(
        Word,
        &control("<w:dataBinding/>", "Title"),
        &["{Título}"],
        None,
    );
    assert_eq!(
        Word.markup(&written.bytes)
            .replace(" xml:space=\"preserve\"", ""),
        control("", "Título")
    );
    assert!(written.warnings[0].contains("no longer bound"));
}

#[test]
fn text_boxes_and_descriptions_are_segments_of_their_own() {
    let inside = paragraph(&[&run("In the box")]);
    let drawing = format!(
        r#"<w:r><w:drawing><p:docPr descr="A cat"/><w:txbxContent>{inside}</w:txbxContent></w:drawing></w:r>"#
    );
    let source = paragraph(&[&run("Around"), &drawing]);
    let expected = source
        .replace("Around", "a")
        .replace("A cat", "&quot;b")
        .replace("In the box", "c");
    assert_eq!(
        translate(Word, &source, &["a{}", "\"b", "c"], None),
        expected
    );
}

#[test]
fn a_line_break_ends_a_sentence_only_between_lines_that_stand_alone() {
    let lines = |first: &str, second: &str| {
        segments(
            Word,
            &paragraph(&[&run(first), "<w:r><w:br/></w:r>", &run(second)]),
        )
    };
    assert_eq!(lines("Ann Lee", "Main Street"), "Ann Lee\nMain Street");
    assert_eq!(lines("We sell the", "red car."), "We sell the{} red car.");
    assert_eq!(
        lines("Yearly operating", "profit"),
        "Yearly operating{} profit"
    );
    assert_eq!(
        lines("white flour", "brown sugar"),
        "white flour\nbrown sugar"
    );
}

#[test]
fn arabic_gets_its_language_and_direction() {
    let translated = translate(
        Word,
        &paragraph(&[&styled("<w:b/>", "Cat")]),
        &["قط"],
        Some("ar"),
    );
    let properties = r#"<w:b/><w:bCs/><w:rtl/><w:lang w:bidi="ar-SA"/>"#;
    assert_eq!(
        translated,
        paragraph(&["<w:pPr><w:bidi/></w:pPr>", &styled(properties, "قط")])
    );
}

#[test]
fn a_drop_cap_is_read_with_the_rest_of_its_word_and_keeps_its_frame() {
    let with_drop_cap = |letter: &str, rest: &str| {
        let frame = r#"<w:pPr><w:framePr w:dropCap="drop" w:lines="3"/></w:pPr>"#;
        let justified = r#"<w:pPr><w:jc w:val="both"/></w:pPr>"#;
        paragraph(&[frame, &styled(r#"<w:sz w:val="96"/>"#, letter)])
            + &paragraph(&[justified, &run(rest)])
    };
    let source = with_drop_cap("W", "hen it rains.");
    assert_eq!(segments(Word, &source), "{W}hen it rains.");
    assert_eq!(
        translate(Word, &source, &["{Q}uando chove."], None),
        with_drop_cap("Q", "uando chove.")
    );
}

#[test]
fn a_cross_reference_holds_exactly_its_bookmarks_translation() {
    let with = |heading: &str, before: &str| {
        let edges = [
            r#"<w:bookmarkStart w:id="1" w:name="_Ref1"/>"#,
            r#"<w:bookmarkEnd w:id="1"/>"#,
        ];
        paragraph(&[edges[0], &run(heading), edges[1]])
            + &paragraph(&[&run(before), &field("REF _Ref1 \\h", heading), &run(".")])
    };
    let source = with("Payment", "See ");
    assert_eq!(segments(Word, &source), "{Payment}|See @.");
    assert_eq!(
        translate(Word, &source, &["{Pagamento}", "Veja 0."], None),
        with("Pagamento", "Veja ")
    );
}

#[test]
fn text_in_a_style_that_forbids_translation_stays() {
    let source = paragraph(&[
        &run("Press "),
        &styled(r#"<w:rStyle w:val="DoNotTranslate"/>"#, "Save"),
        &run(" now."),
    ]);
    let mut parts = Word.parts(&source);
    let style = r#"<w:style w:type="character" w:styleId="DoNotTranslate"><w:name w:val="Do Not Translate"/></w:style>"#;
    parts.push((
        "word/styles.xml",
        Word.parts(style)[2].1.replace("w:document", "w:styles"),
    ));
    assert_eq!(show(open(pack(&parts), None).segments()), "Press @ now.");
}

#[test]
fn a_tracked_change_that_is_divided_gets_a_new_number() {
    let changed = styled(r#"<w:rPrChange w:id="7"/>"#, "The ")
        + &styled("<w:b/>", "red")
        + &styled(r#"<w:rPrChange w:id="7"/>"#, " car");
    let written = translate(
        Word,
        &paragraph(&[&changed]),
        &["O carro {vermelho} novo"],
        None,
    );
    assert_eq!(written.matches("rPrChange").count(), 2);
    assert_eq!(written.matches(r#"w:id="7""#).count(), 1);
}
