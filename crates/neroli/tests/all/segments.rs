//! The calls that stream: segments, and many texts as one request.

use neroli::{Error, Format, Model, Options, Piece, Segment, Service};
use neroli_testkit::{property_config, small_model_folder};
use proptest::prelude::*;

fn service(workers: usize) -> Service {
    Service::builder()
        .workers(workers)
        .cache_size(0)
        .build()
        .unwrap()
}

/// A segment, and the HTML that says the same.
fn build(steps: &[&str]) -> (Segment, String) {
    let (mut segment, mut html, mut depth, mut marks, mut atoms) =
        (Segment::new(), String::new(), 0, 0, 0);
    for &step in steps {
        segment = match step {
            "open" => {
                html += &format!("<span id={marks}>");
                (depth, marks) = (depth + 1, marks + 1);
                segment.open()
            }
            "close" if depth > 0 => {
                html += "</span>";
                depth -= 1;
                segment.close()
            }
            "close" => segment.close(),
            "atom" => {
                html += &format!("<img id={atoms}>");
                atoms += 1;
                segment.atom()
            }
            text => {
                html += text;
                segment.text(text)
            }
        };
    }
    (segment, html + &"</span>".repeat(depth))
}

fn spell(pieces: &[Piece]) -> String {
    let spelling = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Atom(number) => format!("<img id={number}>"),
        Piece::Open(number) => format!("<span id={number}>"),
        Piece::Close(_) => "</span>".to_owned(),
    };
    pieces.iter().map(spelling).collect()
}

#[test]
fn a_segment_keeps_each_atom_and_mark_once() {
    let (model, service) = (Model::open(small_model_folder()).unwrap(), service(0));
    let step = prop::sample::select(vec![
        "open", "close", "atom", "the cat ", "sat. ", "\u{FFFC}", "Then", "42 ",
    ]);
    proptest!(property_config(100), |(all in prop::collection::vec(prop::collection::vec(step, 0..12), 0..4))| {
        let (segments, pages): (Vec<_>, Vec<_>) = all.iter().map(|steps| build(steps)).unzip();
        let translated: Vec<_> = service.translate_segments(&model, segments, &Options::new()).collect();
        prop_assert_eq!(translated.len(), pages.len());
        for (translated, page) in translated.into_iter().zip(pages) {
            let spelt = spell(&translated.unwrap().pieces);
            let tags = |text: &str| {
                let mut tags: Vec<_> = text.split('<').skip(1).map(|tag| tag.split('>').next().unwrap().to_owned()).collect();
                tags.sort();
                tags
            };
            prop_assert_eq!(tags(&spelt), tags(&page));
            prop_assert_eq!(spelt.matches('\u{FFFC}').count(), page.matches('\u{FFFC}').count());
        }
    });
}

#[test]
#[ignore = "needs the real models"]
fn marks_follow_their_words() {
    let model = Model::open(neroli_testkit::real_model("en-pt")).unwrap();
    let (segment, _) = build(&["The ", "open", "red", "close", " car is fast."]);
    let translated = service(1)
        .translate_segments(&model, [segment], &Options::new())
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(
        spell(&translated.pieces),
        "O carro <span id=0>vermelho</span> é rápido."
    );
}

#[test]
fn parsed_segments_get_what_their_document_would() {
    let model = Model::open(small_model_folder()).unwrap();
    let service = service(0);
    let page = "<p>The <b>cat</b> has 1,250 toys. It sat.</p><p>Call 555 0199 now.</p>";
    let options = Options::new().format(Format::Html);
    let whole = service.translate(&model, page, &options).wait().unwrap();
    assert!(whole.repairs.iter().any(|repair| repair.sentence == 2));

    let document = neroli_formats::Document::parse(page, Format::Html).unwrap();
    let mut segments = Vec::new();
    let mut repairs = Vec::new();
    for translation in service.translate_segments(&model, document.segments().to_vec(), &options) {
        let translation = translation.unwrap();
        segments.push(translation.segment);
        repairs.extend(translation.repairs);
    }
    assert_eq!(
        document.render(page, &segments, None).text,
        whole.target.text()
    );
    assert_eq!(repairs, whole.repairs);
}

#[test]
fn segments_stream_before_the_request_ends_and_refuse_extras() {
    let (model, service) = (Model::open(small_model_folder()).unwrap(), service(0));
    let segments = (0..20_000).map(|number| Segment::from(format!("Line {number}.").as_str()));
    let mut translations = service.translate_segments(&model, segments, &Options::new().raw(true));
    assert!(
        pollster::block_on(translations.next_async())
            .unwrap()
            .is_ok()
    );
    assert!(service.stats().sentences < 2000);
    translations.ticket().cancel();
    assert!(matches!(translations.last(), Some(Err(Error::Cancelled))));

    let mut refused =
        service.translate_segments(&model, [Segment::from("Hi")], &Options::new().quality(true));
    assert!(matches!(refused.next(), Some(Err(Error::Setting(_)))) && refused.next().is_none());
}

#[test]
fn each_text_gets_what_it_would_alone_and_a_bad_one_fails_alone() {
    let model = Model::open(small_model_folder()).unwrap();
    let options = Options::new()
        .format(Format::Srt)
        .alignments(true)
        .alternatives(1);
    let cue = |text: &str| format!("1\n00:00:01,000 --> 00:00:02,000\n{text}\n");
    let texts = [
        cue("One cat."),
        "\nNot a cue".to_owned(),
        String::new(),
        cue("42"),
        cue("Two <i>dogs</i>. Go!"),
    ];
    for workers in [0, 2] {
        let service = service(workers);
        let each: Vec<_> = service.translate_each(&model, &texts, &options).collect();
        assert_eq!(service.stats().completed, 1);
        assert!(matches!(each[1], Err(Error::Document { line: 2, .. })));
        let alone = service.translate_many(&model, &texts, &options);
        assert_eq!(format!("{each:?}"), format!("{alone:?}"));
    }
}

#[test]
fn a_sentence_overtakes_a_request_of_many_texts() {
    let (model, service, raw) = (
        Model::open(small_model_folder()).unwrap(),
        service(0),
        Options::new().raw(true),
    );
    let many = service.translate_each(
        &model,
        (0..10_000).map(|number| format!("Line {number} is here.")),
        &raw,
    );
    while many.ticket().progress().done == 0 {
        service.work();
    }
    service.translate(&model, "Soon.", &raw).wait().unwrap();
    assert!(many.ticket().progress().done < 300);
}
