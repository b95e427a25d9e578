//! What a response holds, for seeded texts of awkward parts.

use neroli::{
    AnnotatedText, Bundle, Config, Error, Model, Options, Response, Route, Service, SplitMode,
};
use neroli_testkit::small_model_folder;

const PARTS: [&str; 18] = [
    "The cat", "sat", ". ", "? ", " ", "  ", "\n", "\r\n", "\n\n", "\t", "é", "猫。", "🦀",
    "\u{FEFF}", "\u{200B}", ", and", "1.5", "\0",
];

fn model(config: impl FnOnce(Config) -> Config) -> Model {
    let folder = small_model_folder();
    Model::new(&config(Config::open(&folder).unwrap()), Bundle::new()).unwrap()
}

fn translate(route: impl Into<Route>, text: &str, options: &Options) -> Result<Response, Error> {
    Service::builder()
        .workers(0)
        .build()?
        .translate(route, text, options)
        .wait()
}

fn assert_tiled(text: &AnnotatedText) {
    let mut gaps = text.gaps();
    let mut rebuilt = text.text()[gaps.next().unwrap()].to_owned();
    for (sentence, gap) in text.sentences().zip(gaps) {
        assert_eq!(
            sentence
                .tokens()
                .iter()
                .map(|token| &text.text()[token.clone()])
                .collect::<String>(),
            sentence.text()
        );
        rebuilt += &[sentence.text(), &text.text()[gap]].concat();
    }
    assert_eq!(rebuilt, text.text());
}

#[test]
fn annotations_tile_both_texts_and_extras_fit_them() {
    let (mut rng, model) = (
        fastrand::Rng::with_seed(1),
        model(|config| config.max_length_break(12)),
    );
    for round in 0..300 {
        let text: String = (0..rng.usize(..14))
            .map(|_| PARTS[rng.usize(..PARTS.len())])
            .collect();
        let route = if round % 2 == 0 {
            Route::from(&model)
        } else {
            Route::pivot(&model, &model)
        };
        let raw = round % 5 < 2;
        let options = Options::new().raw(raw).split(
            [
                SplitMode::Paragraph,
                SplitMode::Sentence,
                SplitMode::Wrapped,
            ][round % 3],
        );
        let response = translate(
            &route,
            &text,
            &options.clone().alignments(true).quality(true),
        )
        .unwrap();
        let Response {
            source,
            target,
            alignments,
            quality,
            ..
        } = &response;
        assert_eq!(source.text(), text);
        [source, target].into_iter().for_each(assert_tiled);
        assert_eq!(
            [target.sentences().len(), alignments.len(), quality.len()],
            [source.sentences().len(); 3]
        );
        for (from, to) in source
            .gaps()
            .zip(target.gaps())
            .filter(|(from, _)| !from.is_empty())
        {
            assert_eq!(source.text()[from], target.text()[to]);
        }
        for (index, (from, to)) in source.sentences().zip(target.sentences()).enumerate() {
            assert_eq!(
                [
                    alignments[index].rows().len(),
                    quality[index].log_probabilities.len()
                ],
                [to.tokens().len(); 2]
            );
            for row in alignments[index].rows() {
                assert!(
                    row.len() == from.tokens().len()
                        && (row.iter().sum::<f32>() - 1.0).abs() < 1e-3,
                    "{text:?}: {row:?}"
                );
            }
            assert!(
                quality[index].score <= 0.0
                    && quality[index]
                        .words
                        .iter()
                        .map(|word| word.range.clone())
                        .eq(to.words())
            );
            assert!(
                response
                    .word_links(index)
                    .iter()
                    .all(|link| from.words().contains(&link.source))
            );
        }

        let bare = translate(&route, &text, &options).unwrap();
        assert!(bare.target == *target && bare.alignments.is_empty() && bare.quality.is_empty());
    }
}

#[test]
fn a_pivot_equals_its_two_legs() {
    let (model, options) = (
        model(|config| config),
        Options::new().raw(true).split(SplitMode::Sentence),
    );
    let middle = translate(&model, "One cat.\n\nTwo.", &options).unwrap();
    let pivoted = translate(Route::pivot(&model, &model), "One cat.\n\nTwo.", &options).unwrap();
    assert_eq!(
        pivoted.target,
        translate(&model, middle.target.text(), &options)
            .unwrap()
            .target
    );
    assert_eq!(pivoted.source, middle.source);
}

#[test]
fn a_long_sentence_is_cut_between_words() {
    let text = "the small dog sleeps under the old table, and the cat sleeps on top of it all day";
    let response = translate(
        model(|config| config.max_length_break(25)),
        text,
        &Options::new(),
    )
    .unwrap();
    let parts: Vec<&str> = response
        .source
        .sentences()
        .map(|part| part.text())
        .collect();
    assert!(
        parts.len() > 1
            && response
                .source
                .sentences()
                .all(|part| part.tokens().len() <= 25)
    );
    assert_eq!(parts.join(" "), text);
}

#[test]
fn spacing_between_sentences_follows_the_target_language() {
    for (language, text, expected) in [
        ("en", "A猫。A犬。", " "),
        ("zh-Hans", "One. Two.", ""),
        ("ja", "One.\nTwo.", "\n"),
        ("ko", "One.  Two.", "  "),
    ] {
        let target = translate(
            model(|config| config.languages("en", language)),
            text,
            &Options::new(),
        )
        .unwrap()
        .target;
        assert_eq!(
            &target.text()[target.gaps().nth(1).unwrap()],
            expected,
            "{language}"
        );
    }
}

#[test]
fn alternatives_come_best_first() {
    let model = model(|config| config);
    let response = translate(
        &model,
        "One cat.\nTwo dogs.",
        &Options::new().raw(true).alternatives(2),
    )
    .unwrap();
    assert_eq!(
        response.target,
        translate(
            &model,
            "One cat.\nTwo dogs.",
            &Options::new().raw(true).beam_size(3)
        )
        .unwrap()
        .target
    );
    let [second, third] = &response.alternatives[..] else {
        panic!("two alternatives")
    };
    assert!(second.target != response.target && second.target != third.target);
    assert!(
        second.scores.len() == 2
            && second
                .scores
                .iter()
                .zip(&third.scores)
                .all(|(second, third)| second >= third)
    );
    for options in [
        Options::new().beam_size(0),
        Options::new().beam_size(65),
        Options::new().alternatives(usize::MAX),
    ] {
        assert!(matches!(
            translate(&model, "One.", &options),
            Err(Error::Setting(_))
        ));
    }
}
