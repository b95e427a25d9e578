//! Damaged files are refused or harmless; none causes a panic.

use std::cell::Cell;

use neroli_engine::{Engine, FormatError, Member, Search, Settings, Shortlist, Transformer};
use neroli_kernels::Kernel;
use neroli_testkit::model::{Shape, Weights};
use neroli_testkit::{property_config, shortlist};
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof, proptest};
use proptest::sample::select;

use crate::common::{FULL, RULES, translate};

const SHAPE: Shape = Shape {
    width: 16,
    hidden_width: 16,
    encoder_depth: 1,
    decoder_depth: 1,
    tokens: 40,
    ..Shape::SMALL
};

fn load(file: &[u8]) -> Result<Transformer, FormatError> {
    Transformer::load(file.into(), Kernel::best(), false)
}

fn refusal(change: impl FnOnce(&mut Weights)) -> String {
    let mut weights = Weights::generate(SHAPE, 1);
    change(&mut weights);
    load(&weights.to_binary())
        .err()
        .expect("a refusal")
        .to_string()
}

fn assert_translates(transformer: Transformer, shortlist: Option<Shortlist>) {
    let engine = Engine::new(
        vec![Member {
            transformer,
            weight: 1.0,
        }],
        shortlist,
        RULES,
    );
    for beam in [1, 2] {
        assert!(
            !translate(&engine, &[vec![5, 39, 0]], Search { beam, ..FULL })[0][0]
                .tokens
                .is_empty()
        );
    }
}

/// Up to three places with their new bytes. A failure shrinks to the fewest changes that show it.
fn damage(file: &[u8]) -> impl Strategy<Value = Vec<(usize, u8)>> {
    let byte = |old: u8| prop_oneof![4 => select(vec![0, 0x7F, 0x80, 0xFF]), 1 => any::<u8>(), 1 => Just(old ^ 1)];
    vec(
        (0..file.len()).prop_flat_map(move |at| (Just(at), byte(file[at]))),
        1..4,
    )
}

fn changed(file: &[u8], changes: &[(usize, u8)]) -> Vec<u8> {
    let mut file = file.to_vec();
    changes.iter().for_each(|&(at, byte)| file[at] = byte);
    file
}

#[test]
fn a_model_cut_anywhere_is_incomplete() {
    let file = Weights::generate(SHAPE, 1).to_binary();
    for len in (0..file.len()).step_by(37) {
        assert!(
            matches!(load(&file[..len]), Err(FormatError::Truncated { .. })),
            "{len}"
        );
    }
}

#[test]
fn a_damaged_model_is_refused_or_runs() {
    let (file, accepted) = (Weights::generate(SHAPE, 1).to_binary(), Cell::new(0));
    proptest!(property_config(1500), |(changes in damage(&file))| {
        if let Ok(transformer) = load(&changed(&file, &changes)) {
            assert_translates(transformer, None);
            accepted.update(|count| count + 1);
        }
    });
    assert!((100..1400).contains(&accepted.get()));
}

#[test]
fn a_damaged_shortlist_is_refused_or_runs_even_with_a_valid_checksum() {
    let (file, accepted) = (shortlist::generate(40, 4, 1), Cell::new(0));
    let model = Weights::generate(SHAPE, 1).to_binary();
    proptest!(property_config(600), |(changes in damage(&file))| {
        let damaged = changed(&file, &changes);
        assert_eq!(Shortlist::from_binary(damaged.clone().into(), 40, 40).is_ok(), damaged == file);
        if let Ok(shortlist) = Shortlist::from_binary(shortlist::seal(&damaged[16..]).into(), 40, 40) {
            assert_translates(load(&model).unwrap(), Some(shortlist));
            accepted.update(|count| count + 1);
        }
    });
    assert!(accepted.get() > 20);
    assert!(matches!(
        Shortlist::from_binary(file.into(), 39, 40),
        Err(FormatError::Mismatch(_))
    ));
}

#[test]
fn refusals_name_the_tensor_or_setting() {
    let replace = |from, to| {
        move |weights: &mut Weights| weights.settings = weights.settings.replace(from, to)
    };
    for (message, expected) in [
        (
            refusal(|weights| weights.values_mut("decoder_l1_rnn_Wf")[3] = -1e9),
            "\"decoder_l1_rnn_Wf\" is damaged",
        ),
        (
            refusal(|weights| weights.values_mut("Wemb")[3] = -1e9),
            "-128",
        ),
        (
            refusal(|weights| weights.values_mut("encoder_l1_ffn_b1")[0] = f32::NAN),
            "encoder_l1_ffn_b1",
        ),
        (
            refusal(|weights| weights.values_mut("encoder_l1_ffn_W1_QuantMultA")[0] = 0.0),
            "positive",
        ),
        (
            refusal(replace("enc-depth: 1", "enc-depth: 2")),
            "no tensor \"encoder_l2_self_",
        ),
        (
            refusal(replace("transformer-heads: 2", "transformer-heads: 3")),
            "3 heads",
        ),
        (
            refusal(replace("dec-cell: ssru", "dec-cell: lstm")),
            "`dec-cell: lstm` is not supported",
        ),
        (
            refusal(replace("preprocess: \"\"", "preprocess: n")),
            "transformer-preprocess: n",
        ),
        (
            refusal(replace("type:", "right-left: true\ntype:")),
            "right-left",
        ),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn settings_are_read_as_people_write_them() {
    let yaml = "\u{FEFF}# note\r\nVocabs:\r\n  - &v a.spm\r\n  - *v\r\n\r\nbeam-size: '4'\r\nquiet: False\r\nquality:\r\n";
    let settings = Settings::parse(yaml).unwrap();
    assert_eq!(settings.list("vocabs"), ["a.spm", "a.spm"]);
    assert_eq!(settings.number("beam-size").unwrap(), Some(4));
    assert!(
        !settings.is_set("quiet")
            && settings.is_set("beam-size")
            && settings.text("quality").is_none()
    );
    assert_eq!(
        Settings::parse(r#"{"shortlist": ["lex", false]}"#)
            .unwrap()
            .list("shortlist"),
        ["lex", "false"]
    );
    for bad in [
        "a: 1\na: 2",
        "just words",
        "a: [1",
        &format!("a: {}", "[".repeat(100_000)),
    ] {
        assert!(Settings::parse(bad).is_err());
    }
}
