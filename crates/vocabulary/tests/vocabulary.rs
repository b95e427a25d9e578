use neroli_testkit::strings::awkward_text;
use neroli_testkit::vocabulary::{
    Builder, NormaliserFlag, PieceType, TrainerField, character_map, generate,
};
use neroli_vocabulary::{Vocabulary, VocabularyError};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

fn load(builder: &Builder) -> Vocabulary {
    Vocabulary::from_sentencepiece(builder.build()).unwrap()
}

fn refusal(builder: &Builder) -> String {
    Vocabulary::from_sentencepiece(builder.build())
        .unwrap_err()
        .to_string()
}

fn pieces(vocabulary: &Vocabulary, text: &str) -> String {
    vocabulary
        .encode(text)
        .ids
        .iter()
        .map(|&id| vocabulary.piece(id).unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

fn ids(vocabulary: &Vocabulary, pieces: &str) -> Vec<u32> {
    pieces
        .split(' ')
        .map(|piece| vocabulary.id_of(piece).unwrap())
        .collect()
}

fn with_rules() -> Builder {
    let rules = [
        ("ﬁ", "fi"),
        ("\t", " "),
        ("\u{FEFF}", ""),
        ("e\u{301}", "é"),
        ("½", "1/2"),
        ("_", "-"),
    ];
    Builder::ascii()
        .piece("é", -9.0, PieceType::Normal)
        .normalising(&character_map(&rules))
}

fn with_everything() -> Builder {
    with_rules()
        .byte_fallback()
        .piece("__sep__", 0.0, PieceType::UserDefined)
        .piece("▁the", -2.0, PieceType::Normal)
}

fn assert_tiles(boundaries: &[usize], tokens: usize, text: &str) {
    assert_eq!(boundaries.len(), tokens + 1, "{text:?}");
    assert!(
        boundaries.is_sorted() && boundaries.iter().all(|&at| text.is_char_boundary(at)),
        "{text:?}"
    );
}

#[test]
fn generated_vocabularies_have_the_size_asked_for() {
    for size in [128, 1000, 64_000] {
        let vocabulary = Vocabulary::from_sentencepiece(generate(size, 7)).unwrap();
        assert_eq!(
            (
                vocabulary.size(),
                vocabulary.end_id(),
                vocabulary.unknown_id()
            ),
            (size, 0, 1)
        );
        assert!(
            (0..size as u32).all(|id| vocabulary.id_of(vocabulary.piece(id).unwrap()) == Some(id))
        );
        assert_eq!(
            (vocabulary.piece(size as u32), vocabulary.id_of("")),
            (None, None)
        );
        assert_eq!(
            vocabulary
                .decode(&vocabulary.encode("A banana, ~5!").ids)
                .text,
            "A banana, ~5!"
        );
    }
}

#[test]
fn the_best_total_wins_over_the_longest_piece() {
    let builder = Builder::ascii()
        .piece("▁abc", -8.0, PieceType::Normal)
        .piece("▁ab", -4.0, PieceType::Normal);
    let vocabulary = load(&builder.piece("cd", -4.0, PieceType::Normal).piece(
        "▁abcd",
        0.0,
        PieceType::Unused,
    ));
    assert_eq!(pieces(&vocabulary, "abcd abc"), "▁ab cd ▁abc");
    assert_eq!(pieces(&vocabulary, "</s>"), "▁ < / s >");
}

#[test]
fn ranges_point_into_the_original_text() {
    let vocabulary = load(&with_rules());
    let text = " \tﬁ  e\u{301}猫猫 ";
    assert_eq!(pieces(&vocabulary, text), "▁ f i ▁ é <unk>");
    assert_eq!(vocabulary.encode(text).boundaries, [2, 2, 2, 5, 7, 10, 16]);
    assert_eq!(pieces(&vocabulary, " \u{FEFF}\t"), "");
}

#[test]
fn the_whitespace_flags_are_obeyed() {
    let unescaped = Builder::ascii()
        .without(NormaliserFlag::EscapeWhitespace)
        .piece(" ", -1.0, PieceType::Normal);
    for (builder, expected) in [
        (Builder::ascii(), "▁ a ▁ b"),
        (
            Builder::ascii().without(NormaliserFlag::DummyPrefix),
            "a ▁ b",
        ),
        (
            Builder::ascii().without(NormaliserFlag::SqueezeWhitespace),
            "▁ ▁ a ▁ ▁ b ▁",
        ),
        (
            Builder::ascii().set(TrainerField::WhitespaceAsSuffix, 1),
            "a ▁ b ▁",
        ),
        (unescaped, "  a   b"),
    ] {
        assert_eq!(pieces(&load(&builder), " a  b "), expected);
    }
}

#[test]
fn user_defined_pieces_escape_the_rules() {
    assert_eq!(
        pieces(&load(&with_everything()), "a___sep___"),
        "▁ a - __sep__ -"
    );
}

#[test]
fn the_last_byte_piece_owns_its_character() {
    let vocabulary = load(&with_everything());
    let tokens = vocabulary.encode("a猫");
    assert_eq!(tokens.ids, ids(&vocabulary, "▁ a <0xE7> <0x8C> <0xAB>"));
    assert_eq!(tokens.boundaries, [0, 0, 1, 1, 1, 4]);
    let decoded = vocabulary.decode(&tokens.ids);
    assert_eq!(
        (decoded.text.as_str(), decoded.boundaries),
        ("a猫", tokens.boundaries)
    );
}

#[test]
fn broken_bytes_and_special_ids_decode() {
    let vocabulary = load(&with_everything());
    let decoded = vocabulary.decode(
        &[
            ids(&vocabulary, "▁the <0xE7> <0x8C> <unk> </s>"),
            vec![u32::MAX],
        ]
        .concat(),
    );
    assert_eq!(decoded.text, "the\u{FFFD}\u{FFFD} ⁇  ⁇ ");
    assert_eq!(decoded.boundaries, [0, 3, 6, 9, 14, 14, 19]);
}

#[test]
fn a_denormaliser_rewrites_the_text_and_its_ranges() {
    let vocabulary =
        load(&Builder::ascii().denormalising(&character_map(&[("ae", "æ"), ("x", "ks")])));
    let decoded = vocabulary.decode(&ids(&vocabulary, "x a e b </s>"));
    assert_eq!(
        (decoded.text.as_str(), decoded.boundaries),
        ("ksæb", vec![0, 2, 4, 4, 5, 5])
    );
}

#[test]
fn a_huge_word_survives_the_round_trip() {
    let vocabulary = Vocabulary::from_sentencepiece(generate(2000, 1)).unwrap();
    let text = "banana".repeat(40_000);
    assert!(vocabulary.decode(&vocabulary.encode(&text).ids).text == text);
}

fn byte_pairs() -> Builder {
    let joins = [
        ("ab", -2.0),
        ("bc", -1.0),
        ("aa", -3.0),
        ("abcd", 0.0),
        ("xyz", -5.0),
    ];
    let builder =
        with_everything()
            .set(TrainerField::ModelType, 2)
            .piece("xy", -4.0, PieceType::Unused);
    joins.iter().fold(builder, |builder, (text, score)| {
        builder.piece(text, *score, PieceType::Normal)
    })
}

#[test]
fn bpe_joins_the_best_pair_first_and_the_leftmost_of_equals() {
    let vocabulary = load(&byte_pairs());
    for (text, expected) in [
        ("abcd", "▁ a bc d"),
        ("aaa", "▁ aa a"),
        ("xyz xy", "▁ xyz ▁ x y"),
        ("a__sep__b", "▁ a __sep__ b"),
    ] {
        assert_eq!(pieces(&vocabulary, text), expected);
    }
}

#[test]
fn bpe_tiles_any_text_and_spells_what_unigram_does() {
    let (bpe, unigram) = (load(&byte_pairs()), load(&with_everything()));
    let check = |text: String| {
        let tokens = bpe.encode(&text);
        assert_tiles(&tokens.boundaries, tokens.ids.len(), &text);
        assert_eq!(
            bpe.decode(&tokens.ids).text,
            unigram.decode(&unigram.encode(&text).ids).text
        );
        Ok(())
    };
    TestRunner::new(neroli_testkit::property_config(300))
        .run(&prop_oneof![awkward_text(), "[abcdxyz ]*"], check)
        .unwrap();
}

#[test]
fn faults_are_named() {
    let mut stray_rule = character_map(&[("a", "b")]);
    stray_rule[4..8].copy_from_slice(&0x7FFF_FC00_u32.to_le_bytes());
    for (builder, cause) in [
        (
            Builder::ascii().set(TrainerField::ModelType, 3),
            "whole words",
        ),
        (
            Builder::ascii().set(TrainerField::EndId, -1),
            "no end-of-sentence piece",
        ),
        (
            Builder::ascii().set(TrainerField::EndId, 5000),
            "end-of-sentence id is 5000",
        ),
        (
            Builder::ascii().set(TrainerField::UnknownId, 3),
            "unknown id is 3",
        ),
        (
            Builder::ascii().set(TrainerField::ByteFallback, 1),
            "some bytes have no piece",
        ),
        (
            Builder::ascii().piece("<0x41>", 0.0, PieceType::Byte),
            "no byte fallback",
        ),
        (
            Builder::ascii().piece("ab", f32::NAN, PieceType::Normal),
            "not a finite number",
        ),
        (
            Builder::ascii().piece("a", 0.0, PieceType::Normal),
            "repeats",
        ),
        (Builder::ascii().piece("", 0.0, PieceType::Normal), "empty"),
        (Builder::ascii().normalising(&[0xFF; 12]), "character map"),
        (Builder::ascii().normalising(&stray_rule), "leads nowhere"),
    ] {
        let message = refusal(&builder);
        assert!(
            message.contains(cause) && message.contains("at byte"),
            "{message}"
        );
    }
}

#[test]
fn other_file_types_are_refused() {
    for file in [
        &b"</s>: 0\n<unk>: 1\n"[..],
        b"\x1F\x8B\x08",
        b"\x01\0\0\0\0\0\0\0",
    ] {
        assert_eq!(
            Vocabulary::from_sentencepiece(file.to_vec()).unwrap_err(),
            VocabularyError::NotSentencePiece
        );
    }
    assert!(Vocabulary::from_sentencepiece(b"\n<!DOCTYPE html>".to_vec()).is_err());
}

#[test]
fn every_truncation_is_refused() {
    let file = Builder::ascii()
        .normalising(&character_map(&[("a", "b")]))
        .build();
    for length in 0..file.len() {
        let error = Vocabulary::from_sentencepiece(file[..length].to_vec()).unwrap_err();
        assert!(
            matches!(error, VocabularyError::Truncated { offset, .. } if offset == length),
            "{length}: {error}"
        );
    }
}

#[test]
fn a_mutated_file_is_refused_or_works() {
    let original = with_everything()
        .denormalising(&character_map(&[("e", "é")]))
        .build();
    let changes = prop::collection::vec((0..original.len(), any::<u8>()), 0..4);
    let cases = (
        changes,
        awkward_text(),
        prop::collection::vec(0..400_u32, 0..20),
    );
    let accepted = std::cell::Cell::new(0);
    let result = TestRunner::new(neroli_testkit::property_config(3000)).run(
        &cases,
        |(changes, text, ids)| {
            let mut file = original.clone();
            changes.into_iter().for_each(|(at, byte)| file[at] = byte);
            if let Ok(vocabulary) = Vocabulary::from_sentencepiece(file) {
                accepted.update(|count| count + 1);
                let tokens = vocabulary.encode(&text);
                assert_tiles(&tokens.boundaries, tokens.ids.len(), &text);
                let decoded = vocabulary.decode(&ids);
                assert_tiles(&decoded.boundaries, ids.len(), &decoded.text);
            }
            Ok(())
        },
    );
    result.unwrap();
    let accepted = accepted.get();
    assert!((750..3000).contains(&accepted), "{accepted}");
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_real_vocabulary_matches_sentencepiece() {
    let models =
        std::env::var("NEROLI_TEST_MODELS").expect("NEROLI_TEST_MODELS is unset: run scripts/test");
    let file = std::fs::read(format!("{models}/en-pt/vocab.enpt.spm")).unwrap();
    let vocabulary = Vocabulary::from_sentencepiece(file).unwrap();
    let tokens = vocabulary.encode("a  ﬁne  猫猫 ½ day");
    assert_eq!(vocabulary.size(), 32_000);
    assert_eq!(tokens.ids, [7, 5124, 13, 1, 92, 1, 197, 563]);
    assert_eq!(tokens.boundaries, [0, 1, 8, 10, 16, 17, 17, 19, 23]);
    assert_eq!(vocabulary.decode(&tokens.ids).text, "a fine  ⁇  1 ⁇ 2 day");
}
