//! The engine on generated models, against the formulas and against itself.

use std::io::Cursor;

use crate::common::{FULL, RULES, run, translate};
use neroli_engine::{
    Engine, Hypothesis, Member, Phrase, Rules, Search, Sentence, Shortlist, Transformer,
    most_repeats,
};
use neroli_kernels::Kernel;
use neroli_testkit::model::{Shape, Weights};
use neroli_testkit::{reference, shortlist};

const ODD: Shape = Shape {
    width: 42,
    hidden_width: 75,
    heads: 3,
    tokens: 203,
    decoder_depth: 3,
    ..Shape::SMALL
};
const SHAPES: [Shape; 6] = [
    Shape::SMALL,
    ODD,
    Shape {
        width: 96,
        activation: "swish",
        split_embeddings: true,
        encoder_depth: 1,
        ..Shape::SMALL
    },
    Shape {
        activation: "gelu",
        heads: 1,
        decoder_depth: 1,
        ..Shape::SMALL
    },
    Shape {
        calibrated: false,
        ..ODD
    },
    Shape {
        recurrent: false,
        activation: "swish",
        ..ODD
    },
];

fn member(weights: &Weights, kernel: Kernel, weight: f32) -> Member {
    Member {
        transformer: Transformer::load(weights.to_binary().into(), kernel, false).unwrap(),
        weight,
    }
}

fn shortlisted(weights: &Weights, kernel: Kernel) -> Engine {
    let tokens = weights.shape.tokens;
    let shortlist =
        Shortlist::from_binary(shortlist::generate(tokens, 5, 1).into(), tokens, tokens).unwrap();
    Engine::new(vec![member(weights, kernel, 1.0)], Some(shortlist), RULES)
}

fn sources(count: usize) -> Vec<Vec<u32>> {
    let mut rng = fastrand::Rng::with_seed(3);
    (0..count)
        .map(|_| {
            (0..rng.usize(1..22))
                .map(|_| rng.u32(2..200))
                .chain([0])
                .collect()
        })
        .collect()
}

/// Weights that choose the end token about as readily as the best other one.
fn ending(seed: u64) -> Weights {
    let mut weights = Weights::generate(Shape::SMALL, seed);
    weights.values_mut("decoder_ff_logit_out_b")[0] = 1.4;
    weights
}

fn expected_scores(weights: &Weights, source: &[u32], hypothesis: &Hypothesis) -> Vec<f64> {
    let steps = reference::score(weights, source, &hypothesis.tokens);
    steps
        .iter()
        .zip(&hypothesis.tokens)
        .map(|(step, &token)| step.log_probabilities[token as usize])
        .collect()
}

fn assert_close(ours: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), expected.len());
    for (&ours, expected) in ours.iter().zip(expected) {
        assert!(
            (f64::from(ours) - expected).abs() < tolerance,
            "{ours} is not {expected}"
        );
    }
}

#[test]
fn greedy_search_follows_the_formulas() {
    for shape in SHAPES {
        let weights = Weights::generate(shape, 1);
        let engine = Engine::new(vec![member(&weights, Kernel::best(), 1.0)], None, RULES);
        let sources = sources(10);
        for (source, hypotheses) in sources.iter().zip(translate(&engine, &sources, FULL)) {
            let [hypothesis] = &hypotheses[..] else {
                panic!("one hypothesis")
            };
            let steps = reference::score(&weights, source, &hypothesis.tokens);
            let best = |step: &reference::Step| {
                step.log_probabilities[2..]
                    .iter()
                    .copied()
                    .fold(step.log_probabilities[0], f64::max)
            };
            assert_close(
                &hypothesis.log_probabilities,
                &expected_scores(&weights, source, hypothesis),
                0.1,
            );
            assert_close(
                &hypothesis.log_probabilities,
                &steps.iter().map(best).collect::<Vec<_>>(),
                0.1,
            );
            assert_close(
                &hypothesis.alignments,
                &steps
                    .into_iter()
                    .flat_map(|step| step.alignment)
                    .collect::<Vec<_>>(),
                0.04,
            );
        }
    }
}

#[test]
fn float_models_follow_the_formulas_closely_or_are_quantised() {
    for (shape, quantize) in SHAPES
        .into_iter()
        .flat_map(|shape| [(shape, false), (shape, true)])
    {
        let (weights, sources) = (Weights::generate(shape, 8).in_float(), sources(4));
        let engine = |kernel| {
            let transformer =
                Transformer::load(weights.to_binary().into(), kernel, quantize).unwrap();
            assert_eq!(transformer.is_in_float(), !quantize);
            Engine::new(
                vec![Member {
                    transformer,
                    weight: 1.0,
                }],
                None,
                RULES,
            )
        };
        let results = translate(&engine(Kernel::best()), &sources, FULL);
        for (source, hypotheses) in sources.iter().zip(&results) {
            let expected = expected_scores(&weights, source, &hypotheses[0]);
            assert_close(
                &hypotheses[0].log_probabilities,
                &expected,
                if quantize { 0.1 } else { 1e-4 },
            );
        }
        assert_eq!(
            translate(&engine(Kernel::SCALAR), &sources[..1], FULL),
            results[..1]
        );
    }
}

#[test]
fn every_kernel_and_every_batch_gives_the_same_bits() {
    for (shape, beam) in SHAPES.into_iter().zip([1, 3, 1, 2, 1, 3]) {
        let (weights, sources, search) = (
            Weights::generate(shape, 2),
            sources(9),
            Search { beam, ..FULL },
        );
        let scalar = shortlisted(&weights, Kernel::SCALAR);
        let alone: Vec<_> = sources
            .chunks(1)
            .flat_map(|source| translate(&scalar, source, search))
            .collect();
        for kernel in Kernel::available() {
            assert_eq!(
                translate(&shortlisted(&weights, kernel), &sources, search),
                alone,
                "{kernel}"
            );
        }
    }
}

#[test]
fn without_its_shortlist_an_engine_gives_what_one_without_any_does_in_every_batch() {
    for (shape, search) in [
        (ODD, Search::GREEDY),
        (Shape::SMALL, FULL),
        (SHAPES[5], Search { beam: 3, ..FULL }),
    ] {
        let (weights, sources) = (
            Weights::generate(
                Shape {
                    tokens: 1700,
                    ..shape
                },
                2,
            ),
            sources(20),
        );
        let bare = Engine::new(vec![member(&weights, Kernel::best(), 1.0)], None, RULES);
        let alone: Vec<_> = sources
            .chunks(1)
            .flat_map(|source| translate(&bare, source, search))
            .collect();
        for kernel in Kernel::available() {
            let search = Search {
                shortlist: false,
                ..search
            };
            assert_eq!(
                translate(&shortlisted(&weights, kernel), &sources, search),
                alone,
                "{kernel}"
            );
        }
    }
}

#[test]
fn a_search_leaves_a_loop_and_goes_on_as_the_formulas_say() {
    for (shape, beam) in [(Shape::SMALL, 1), (SHAPES[5], 1), (Shape::SMALL, 3)] {
        let (mut weights, sources) = (Weights::generate(shape, 9), sources(8));
        weights.values_mut("decoder_ff_logit_out_b")[5..7].fill(6.0);
        let engine = Engine::new(vec![member(&weights, Kernel::best(), 1.0)], None, RULES);
        // At its last step a search cannot go back.
        let before_last =
            |all: &Vec<Hypothesis>| most_repeats(&all[0].tokens[..all[0].tokens.len() - 1]);
        let longest_run = |search| {
            translate(&engine, &sources, search)
                .iter()
                .map(before_last)
                .max()
                .unwrap()
        };
        let limited = Search {
            beam,
            most_repeats: Some(2),
            ..FULL
        };
        let runs = [longest_run(Search { beam, ..FULL }), longest_run(limited)];
        assert!(
            runs[0] > 5 && runs[1] <= 5,
            "{runs:?} with a beam of {beam}"
        );
        let results = translate(&engine, &sources, limited);
        assert_eq!(results.iter().any(|all| all[0].left_loop), beam == 1);
        for (source, all) in sources.iter().zip(&results) {
            assert_close(
                &all[0].log_probabilities,
                &expected_scores(&weights, source, &all[0]),
                0.1,
            );
            assert_eq!(all[0].alignments.len(), source.len() * all[0].tokens.len());
        }
    }
}

#[test]
fn a_float_file_gives_the_same_streamed_as_read_whole() {
    for shape in SHAPES {
        let (weights, kernel) = (Weights::generate(shape, 8), Kernel::best());
        assert!(
            Transformer::stream(Cursor::new(weights.to_binary()), kernel, true)
                .unwrap()
                .is_none()
        );
        let file = weights.in_float().to_binary();
        assert!(
            Transformer::stream(Cursor::new(&file[..file.len() - 9]), kernel, true)
                .unwrap()
                .is_none()
        );
        let streamed = Transformer::stream(Cursor::new(&file), kernel, true)
            .unwrap()
            .unwrap();
        let [streamed, whole] = [
            streamed,
            Transformer::load(file.into(), kernel, true).unwrap(),
        ]
        .map(|transformer| {
            translate(
                &Engine::new(
                    vec![Member {
                        transformer,
                        weight: 1.0,
                    }],
                    None,
                    RULES,
                ),
                &sources(3),
                FULL,
            )
        });
        assert_eq!(streamed, whole);
    }
}

#[test]
fn extras_change_no_token_and_are_absent_unless_asked_for() {
    let (engine, sources) = (shortlisted(&ending(3), Kernel::best()), sources(20));
    let bare = translate(&engine, &sources, Search::GREEDY);
    for ((source, bare), full) in sources
        .iter()
        .zip(bare)
        .zip(translate(&engine, &sources, FULL))
    {
        let column = |token: usize| {
            full[0]
                .alignments
                .iter()
                .skip(token)
                .step_by(source.len())
                .sum()
        };
        let coverage = (0..source.len()).map(column).collect();
        assert_eq!(
            bare[0],
            Hypothesis {
                tokens: full[0].tokens.clone(),
                coverage,
                ..Hypothesis::default()
            }
        );
        let candidates = engine.candidates(source).unwrap();
        assert!(
            candidates.len() < 150
                && bare[0]
                    .tokens
                    .iter()
                    .all(|token| candidates.contains(token))
        );
        assert!(bare[0].tokens.last() == Some(&0) || bare[0].tokens.len() == 2 * source.len());
    }
}

#[test]
fn a_forbidden_token_is_never_chosen() {
    let mut weights = Weights::generate(Shape::SMALL, 4);
    weights.values_mut("decoder_ff_logit_out_b")[1] = 30.0;
    for (forbidden, beam) in [(None, 1), (None, 2), (Some(1), 1), (Some(1), 2)] {
        let engine = Engine::new(
            vec![member(&weights, Kernel::best(), 1.0)],
            None,
            Rules { forbidden, ..RULES },
        );
        let best = &translate(&engine, &sources(1), Search { beam, ..FULL })[0][0];
        assert_eq!(best.tokens.contains(&1), forbidden.is_none());
    }
}

#[test]
fn a_beam_ranks_distinct_hypotheses_by_normalised_score() {
    let (weights, sources) = (ending(5), sources(12));
    let rules = Rules {
        normalize: 0.6,
        word_penalty: 0.3,
        ..RULES
    };
    let engine = Engine::new(vec![member(&weights, Kernel::best(), 1.0)], None, rules);
    let results = translate(&engine, &sources, Search { beam: 4, ..FULL });
    for (source, hypotheses) in sources.iter().zip(&results) {
        assert_eq!(
            hypotheses
                .iter()
                .map(|h| &h.tokens)
                .collect::<std::collections::HashSet<_>>()
                .len(),
            4
        );
        assert!(hypotheses.is_sorted_by(|a, b| a.score >= b.score));
        for hypothesis in hypotheses {
            assert_close(
                &hypothesis.log_probabilities,
                &expected_scores(&weights, source, hypothesis),
                0.1,
            );
            assert_eq!(
                hypothesis.alignments.len(),
                source.len() * hypothesis.tokens.len()
            );
            let (total, length) = (
                hypothesis.log_probabilities.iter().sum::<f32>(),
                hypothesis.tokens.len() as f64,
            );
            assert_close(
                &[hypothesis.score],
                &[(f64::from(total) - 0.3 * length) / length.powf(0.6)],
                1e-3,
            );
        }
    }
    assert!(results.iter().any(|all| {
        all.iter()
            .any(|other| other.tokens.len() != all[0].tokens.len())
    }));
}

#[test]
fn an_ensemble_adds_its_members_weighted_scores() {
    let (first, second) = (
        ending(6),
        Weights::generate(
            Shape {
                tokens: Shape::SMALL.tokens,
                ..ODD
            },
            7,
        ),
    );
    let members = vec![
        member(&first, Kernel::best(), 0.75),
        member(&second, Kernel::best(), 0.5),
    ];
    let (engine, sources) = (Engine::new(members, None, RULES), sources(5));
    for (source, hypotheses) in sources.iter().zip(translate(&engine, &sources, FULL)) {
        let [first, second] =
            [&first, &second].map(|weights| expected_scores(weights, source, &hypotheses[0]));
        let expected: Vec<f64> = first
            .iter()
            .zip(second)
            .map(|(first, second)| 0.75 * first + 0.5 * second)
            .collect();
        assert_close(&hypotheses[0].log_probabilities, &expected, 0.1);
    }
}

#[test]
fn a_search_writes_its_phrases_even_from_outside_the_shortlist() {
    let engine = shortlisted(&ending(3), Kernel::best());
    for source in sources(12) {
        let candidates = engine.candidates(&source).unwrap();
        let rare: Vec<u32> = (2..)
            .filter(|token| !candidates.contains(token))
            .take(3)
            .collect();
        let phrases = [&rare[..2], &rare[2..]].map(|tokens| Phrase {
            source: 0..source.len(),
            spellings: vec![tokens.into()],
        });
        let sentence = Sentence {
            tokens: &source,
            search: Search { beam: 8, ..FULL },
            phrases: &phrases,
            guide: &neroli_engine::Guide::Free,
        };
        let all = run(&engine, &[sentence]).remove(0);
        let has = |tokens: &[u32], phrase: &Phrase| {
            tokens
                .windows(phrase.spellings[0].len())
                .any(|run| run == phrase.spellings[0])
        };
        let is_whole =
            |hypothesis: &Hypothesis| phrases.iter().all(|phrase| has(&hypothesis.tokens, phrase));
        assert!(all.iter().any(is_whole));
        assert!(
            all.iter()
                .filter(|hypothesis| hypothesis.tokens.last() == Some(&0))
                .all(is_whole)
        );
    }
}
