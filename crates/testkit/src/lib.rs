//! Small seeded models and documents in the real file formats, for Neroli's tests.

pub mod model;
pub mod package;
pub mod pdf;
pub mod reference;
pub mod registry;
mod scramble;
pub mod segments;
pub mod shortlist;
pub mod strings;
pub mod vocabulary;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
pub use scramble::scramble;

/// Settings for a property test that tries the same cases on every run, and leaves no files behind.
pub fn property_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The folder of a real model, such as `en-pt`.
pub fn real_model(pair: &str) -> PathBuf {
    Path::new(
        &std::env::var_os("NEROLI_TEST_MODELS")
            .expect("NEROLI_TEST_MODELS is unset: run scripts/test"),
    )
    .join(pair)
}

/// Writes `model.bin`, `vocab.spm` and `lex.bin` into `folder`.
pub fn write_model(folder: &Path, shape: model::Shape, seed: u64) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(
        folder.join("model.bin"),
        model::Weights::generate(shape, seed).to_binary(),
    )?;
    std::fs::write(
        folder.join("vocab.spm"),
        vocabulary::generate(shape.tokens, seed),
    )?;
    std::fs::write(
        folder.join("lex.bin"),
        shortlist::generate(shape.tokens, (shape.tokens / 40).min(50), seed),
    )
}

/// A temporary folder that holds a small model.
pub fn small_model_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    write_model(folder.path(), model::Shape::SMALL, 1).expect("the folder is writable");
    folder
}
