//! Atoms and markup survive even a model of random weights, which copies nothing and aligns at random.

use neroli::{
    BilingualFile, BilingualFormat, Bundle, Config, Format, Glossary, Memory, Model, Options,
    Origin, RepairKind, Response, Route, Service,
};
use neroli_testkit::model::Shape;
use neroli_testkit::vocabulary::{Builder, PieceType};
use neroli_testkit::{small_model_folder, write_model};

const ATOMS: [&str; 10] = [
    "https://example.org/a_b?x=1#top",
    "ana@example.com",
    "{count}",
    "%1$s",
    "`ls -l. Now`",
    "👏🏽",
    "図書館",
    "snake_case_name",
    "€1.250,75",
    "H2O2",
];
const PROSE: [&str; 16] = [
    "the cat",
    "sat down",
    "Then",
    "STOP THE CAR",
    "co\u{AD}op",
    "it’s",
    "“so”",
    "a — b",
    ",",
    ".",
    "\n",
    "\t",
    "|",
    "....",
    "…",
    "1990–95",
];

fn translate(route: &Route, text: &str, options: &Options) -> Response {
    let response = Service::builder()
        .workers(0)
        .build()
        .unwrap()
        .translate(route, text, options)
        .wait()
        .unwrap();
    for text in [&response.source, &response.target] {
        for sentence in text.sentences() {
            let tokens = sentence
                .tokens()
                .iter()
                .flat_map(|token| [token.start, token.end]);
            let offsets: Vec<_> = [sentence.range().start]
                .into_iter()
                .chain(tokens)
                .chain([sentence.range().end])
                .collect();
            assert!(
                offsets.is_sorted() && offsets.iter().all(|&at| text.text().is_char_boundary(at)),
                "{text:?}"
            );
        }
    }
    for (alignment, (from, to)) in response
        .alignments
        .iter()
        .zip(response.source.sentences().zip(response.target.sentences()))
    {
        assert!(
            alignment.rows().len() == to.tokens().len()
                && alignment.rows().all(|row| row.len() == from.tokens().len())
        );
    }
    assert!(
        response
            .repairs
            .iter()
            .all(|repair| text.get(repair.range.clone()).is_some())
    );
    response
}

fn routes() -> [Route; 2] {
    let model = Model::open(small_model_folder()).unwrap();
    [Route::from(&model), Route::pivot(&model, &model)]
}

#[test]
fn each_atom_comes_back_exactly_once() {
    let (routes, mut rng) = (routes(), fastrand::Rng::with_seed(1));
    let mut placed = 0;
    for round in 0..400 {
        let part = |rng: &mut fastrand::Rng| {
            if rng.u8(..3) == 0 {
                ATOMS[rng.usize(..ATOMS.len())]
            } else {
                PROSE[rng.usize(..PROSE.len())]
            }
        };
        let text = (0..rng.usize(1..14))
            .map(|_| part(&mut rng))
            .collect::<Vec<_>>()
            .join(" ");
        let options = Options::new()
            .alignments(true)
            .quality(true)
            .alternatives(round % 7 / 6);
        let response = translate(&routes[round % 2], &text, &options);
        for target in [&response.target]
            .into_iter()
            .chain(response.alternatives.iter().map(|other| &other.target))
        {
            for atom in ATOMS.into_iter().chain(["\n", "\t"]) {
                assert_eq!(
                    target.text().matches(atom).count(),
                    text.matches(atom).count(),
                    "{atom:?} in {text:?} → {target:?}"
                );
            }
        }
        placed += response
            .repairs
            .iter()
            .filter(|repair| repair.kind == RepairKind::Placed)
            .count();
    }
    assert!(placed > 100);
}

#[test]
fn each_tag_comes_back_exactly_once_and_well_nested() {
    let (routes, mut rng) = (routes(), fastrand::Rng::with_seed(2));
    for round in 0..400 {
        let (mut html, mut open, mut unique) = (String::from("<p>"), Vec::new(), Vec::new());
        for id in 0..rng.usize(1..30) {
            match rng.u8(..9) {
                0 | 1 => {
                    open.push(["b", "i", "span"][rng.usize(..3)]);
                    unique.push(format!("<{} id=n{id}>", open[open.len() - 1]));
                }
                2 | 3 => html.extend(open.pop().map(|name| format!("</{name}>"))),
                4 => unique.push(
                    [
                        format!("<code>c{id}();</code>"),
                        format!("<!-- {id} -->"),
                        format!("<br id=n{id}>"),
                    ][rng.usize(..3)]
                    .clone(),
                ),
                5 => html += ATOMS[rng.usize(..ATOMS.len())],
                _ => html += PROSE[rng.usize(..PROSE.len())],
            }
            html.extend(
                unique
                    .last()
                    .filter(|markup| !html.contains(markup.as_str()))
                    .cloned(),
            );
            html += [" ", " ", ""][rng.usize(..3)];
        }
        html.extend(open.iter().rev().map(|name| format!("</{name}>")));

        let options = Options::new()
            .format(Format::Html)
            .raw(round % 3 == 0)
            .alignments(true);
        let target = translate(&routes[round % 2], &html, &options)
            .target
            .into_text();
        for markup in &unique {
            assert_eq!(
                target.matches(markup).count(),
                1,
                "{markup} in {html:?} → {target:?}"
            );
        }
        assert_eq!(
            target.matches('<').count(),
            html.matches('<').count(),
            "{html:?} → {target:?}"
        );
        let mut stack = Vec::new();
        for tag in target
            .split('<')
            .skip(2)
            .filter_map(|rest| rest.split([' ', '>']).next())
            .filter(|tag| !["!--", "br"].contains(tag))
        {
            match tag.strip_prefix('/') {
                Some(name) => assert_eq!(stack.pop(), Some(name), "{html:?} → {target:?}"),
                None => stack.push(tag),
            }
        }
    }
}

#[test]
fn a_memory_keeps_every_offset_on_a_character() {
    let (routes, mut rng) = (routes(), fastrand::Rng::with_seed(3));
    let mut recalled = 0;
    for round in 0..150 {
        let part = |rng: &mut fastrand::Rng| match rng.u8(..6) {
            0 => ["<code>x</code>", "<img>", "<b>é so</b>"][rng.usize(..3)],
            1 => ATOMS[rng.usize(..ATOMS.len())],
            _ => PROSE[rng.usize(..PROSE.len())],
        };
        let mut parts = Vec::from_iter((0..rng.usize(2..12)).map(|_| part(&mut rng)));
        let route = &routes[round % 5 / 4];
        let options = Options::new().format(Format::Html).review_rows(true);
        let mut file = BilingualFile::new(BilingualFormat::Tmx);
        for row in translate(route, &parts.join(" "), &options).review_rows {
            file.add("page.html", &row);
        }
        let Ok(memory) = Memory::parse(file.finish().as_bytes()) else {
            continue;
        };
        // Every second page is only near its memory.
        if round % 2 == 1 {
            parts.insert(rng.usize(..parts.len()), part(&mut rng));
        }
        let options = options.memory(memory).alignments(true).quality(true);
        let response = translate(route, &parts.join(" "), &options);
        let rows = response.review_rows.iter();
        recalled += rows.filter(|row| row.origin == Origin::Memory).count();
    }
    assert!(recalled > 50, "{recalled}");
}

#[test]
fn text_without_words_never_reaches_the_model() {
    let ([route, _], service) = (routes(), Service::builder().workers(0).build().unwrap());
    for text in [
        "17",
        "★★★☆",
        "|---|---|\n",
        "12:30 – 14:00",
        "https://example.org",
        "hahahahaha",
        "🎉 {name} 🎉",
        "A320",
    ] {
        assert_eq!(
            service
                .translate(&route, text, &Options::new())
                .wait()
                .unwrap()
                .target
                .text(),
            text
        );
    }
    assert_eq!(service.stats().sentences, 0);
}

#[test]
fn a_glossary_holds_even_in_raw_output_but_not_inside_an_address() {
    let glossary = Glossary::new([("home page", "PÁGINA"), ("St. Jude Labs", "")]).unwrap();
    let [route, _] = routes();
    let options = Options::new().glossary(glossary);
    for raw in [false, true] {
        let target = translate(
            &route,
            "See the home page of St. Jude Labs now.\nhome page",
            &options.clone().raw(raw),
        )
        .target
        .into_text();
        assert!(
            target.matches("PÁGINA").count() == 2
                && target.contains("St. Jude Labs")
                && target.ends_with("\nPÁGINA"),
            "{target}"
        );
    }
    let options = Options::new().glossary(Glossary::new([("help", "ajuda")]).unwrap());
    assert!(
        translate(&route, "See https://example.org/help now.", &options)
            .target
            .text()
            .contains("https://example.org/help")
    );
}

#[test]
fn rare_letters_keep_only_foreign_words_from_the_model() {
    let folder = small_model_folder();
    let letters = "бокмльшие가"
        .chars()
        .fold(Builder::ascii().byte_fallback(), |builder, letter| {
            builder.piece(&letter.to_string(), -9.0, PieceType::Normal)
        });
    let vocabulary = letters.build();
    let tokens = neroli_vocabulary::Vocabulary::from_sentencepiece(vocabulary.clone())
        .unwrap()
        .size();
    write_model(
        folder.path(),
        Shape {
            tokens,
            ..Shape::SMALL
        },
        1,
    )
    .unwrap();
    std::fs::write(folder.path().join("vocab.spm"), vocabulary).unwrap();
    let rare_parts = |language| {
        let config = Config::open(folder.path())
            .unwrap()
            .languages(language, "en");
        let route = Route::from(Model::new(&config, Bundle::new()).unwrap());
        neroli::inspect::rare_parts("бо\u{301}льшие ёлки 5 км² 밥", &route)
            .into_iter()
            .map(|(part, _)| part)
            .collect::<Vec<_>>()
    };
    assert_eq!(rare_parts("ru"), ["²", "밥"]);
    assert_eq!(rare_parts("ko"), ["бо\u{301}льшие", "ёлки", "²"]);
}
