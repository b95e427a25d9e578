//! A model's files. One that loads must also translate.

use std::sync::LazyLock;

use neroli::{Bundle, Config, Error, Model, Options, Response, Service};
use neroli_testkit::model::{Shape, Weights};
use neroli_vocabulary::Vocabulary;

/// So small that most of its file is structure.
pub const SHAPE: Shape = Shape {
    width: 16,
    hidden_width: 16,
    heads: 2,
    encoder_depth: 1,
    decoder_depth: 1,
    ..Shape::SMALL
};

static WEIGHTS: LazyLock<Vec<u8>> = LazyLock::new(|| Weights::generate(SHAPE, 1).to_binary());
static VOCABULARY: LazyLock<Vec<u8>> =
    LazyLock::new(|| neroli_testkit::vocabulary::generate(SHAPE.tokens, 1));

pub fn sound_bundle() -> Bundle {
    Bundle::new()
        .weights(&WEIGHTS[..])
        .vocabulary(&VOCABULARY[..])
}

pub fn translate(model: &Model, text: &str, options: Options) -> Option<Response> {
    let service = Service::builder().workers(0).cache_size(0).build().unwrap();
    let result = service
        .translate(model, text, &options.alignments(true).quality(true))
        .wait();
    assert!(!matches!(result, Err(Error::Internal(_))));
    result.ok()
}

fn load(bundle: Bundle) {
    if let Ok(model) = Model::new(&Config::new(), bundle) {
        translate(
            &model,
            "A <b>cat</b>",
            Options::new().format(neroli::Format::Html).beam_size(2),
        )
        .unwrap();
    }
}

pub fn model(file: &[u8]) {
    load(Bundle::new().weights(file).vocabulary(&VOCABULARY[..]));
}

pub fn shortlist(file: &[u8]) {
    load(sound_bundle().shortlist(file));
    // Behind a right checksum, mutations reach the checks that follow it.
    load(sound_bundle().shortlist(neroli_testkit::shortlist::seal(
        file.get(16..).unwrap_or_default(),
    )));
}

pub fn quality_model(file: &[u8]) {
    load(sound_bundle().quality_model(file));
}

pub fn vocabulary(file: &[u8]) {
    let Ok(vocabulary) = Vocabulary::from_sentencepiece(file.to_vec()) else {
        return;
    };
    for text in [
        " The  ﬁrst ｃat,\u{200B} é e\u{301} 猫 🦀 ",
        &String::from_utf8_lossy(&file[..file.len().min(200)]),
    ] {
        let tokens = vocabulary.encode(text);
        assert!(
            tokens.boundaries.is_sorted()
                && tokens
                    .boundaries
                    .iter()
                    .all(|&at| text.is_char_boundary(at))
        );
        vocabulary.decode(&tokens.ids);
    }
    vocabulary.decode(&(0..vocabulary.size() as u32).collect::<Vec<_>>());
}
