//! Loading: every way in gives the same model, and every bad file is named with its likely cause.

use std::fs;
use std::io::Write;
use std::path::Path;

use neroli::{
    AlignedBuffer, Bundle, Config, Error, Fault, Model, Options, Precision, Response, Service,
    SplitMode,
};
use neroli_testkit::model::{Shape, Weights};
use neroli_testkit::{shortlist, small_model_folder, vocabulary};

const FILES: [&str; 3] = ["model.bin", "vocab.spm", "lex.bin"];

fn translate(model: Result<Model, Error>) -> Response {
    let service = Service::builder().workers(0).build().unwrap();
    service
        .translate(
            model.unwrap(),
            "Ask Xyz. Lee now.",
            &Options::new().raw(true).quality(true),
        )
        .wait()
        .unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bundle(folder: &Path) -> Bundle {
    let [weights, vocabulary, shortlist] = FILES.map(|name| fs::read(folder.join(name)).unwrap());
    Bundle::new()
        .weights(weights)
        .vocabulary(vocabulary)
        .shortlist(shortlist)
}

#[test]
fn folders_configs_and_bytes_give_the_same_model() {
    let folder = small_model_folder();
    let path = |name: &str| folder.path().join(name);
    let expected = translate(Model::open(&folder));
    assert_eq!(
        translate(Model::new(&Config::new(), bundle(folder.path()))),
        expected
    );

    let config = Config::new()
        .weights_path(path("absent.bin"))
        .vocabulary_paths(path("vocab.spm"), path("vocab.spm"));
    let mixed = Bundle::new().weights(fs::read(path("model.bin")).unwrap());
    assert_eq!(
        translate(Model::new(&config.shortlist_path(path("lex.bin")), mixed)),
        expected
    );

    let packed = tempfile::tempdir().unwrap();
    for name in FILES {
        fs::write(
            packed.path().join(format!("{name}.gz")),
            gzip(&fs::read(path(name)).unwrap()),
        )
        .unwrap();
    }
    assert_eq!(translate(Model::open(&packed)), expected);

    let yaml = "\u{FEFF}models: [model.bin]\r\nvocabs:\r\n- vocab.spm\r\n- vocab.spm\r\nshortlist: [lex.bin, false]\r\n\
                max-length-factor: 2.5\r\nskip-cost: true\r\nworkspace: 128\r\ngemm-precision: int8shiftAll\r\n";
    fs::write(path("config.yml"), yaml).unwrap();
    fs::write(path("stray.bin"), "a config settles which file is meant").unwrap();
    assert_eq!(
        [
            translate(Model::open(&folder)),
            translate(Model::open(path("config.yml")))
        ],
        [expected.clone(), expected]
    );
}

#[test]
fn clones_share_an_id_and_loads_do_not() {
    let folder = small_model_folder();
    let model = Model::open(&folder).unwrap();
    assert!(model.id() == model.clone().id() && model.id() != Model::open(&folder).unwrap().id());
}

#[test]
fn bad_files_are_named_with_their_cause() {
    for name in FILES {
        let folder = small_model_folder();
        let intact = fs::read(folder.path().join(name)).unwrap();
        let foreign = match name {
            "vocab.spm" => vocabulary::generate(400, 1),
            "lex.bin" => shortlist::generate(400, 5, 1),
            _ => Weights::generate(
                Shape {
                    tokens: 400,
                    ..Shape::SMALL
                },
                1,
            )
            .to_binary(),
        };
        for (bytes, expected) in [
            (Vec::new(), Fault::Incomplete),
            (intact[..intact.len() / 2].to_vec(), Fault::Incomplete),
            (gzip(&intact)[..100].to_vec(), Fault::Incomplete),
            (
                b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n".to_vec(),
                Fault::LfsPointer,
            ),
            (
                b"\n<!DOCTYPE html><title>404</title>".to_vec(),
                Fault::WebPage,
            ),
            (vec![0xEE; 4000], Fault::Damaged),
            (foreign, Fault::Mismatch),
        ] {
            fs::write(folder.path().join(name), bytes).unwrap();
            let error = Model::open(&folder).unwrap_err();
            assert!(
                matches!(error, Error::File { fault, .. } if fault == expected),
                "{expected:?}: {error}"
            );
            assert!(error.to_string().contains(name), "{error}");
        }
    }
}

#[test]
fn missing_parts_and_impossible_settings_are_explained() {
    let folder = small_model_folder();
    let loading = |config: Config| Model::new(&config, bundle(folder.path())).unwrap_err();
    for (error, expected) in [
        (
            Model::open(folder.path().join("nowhere")).unwrap_err(),
            "nowhere",
        ),
        (
            Model::open(tempfile::tempdir().unwrap()).unwrap_err(),
            "not a model's folder",
        ),
        (
            Model::open(folder.path().join("model.bin")).unwrap_err(),
            "its folder or its config",
        ),
        (
            Model::new(&Config::new(), Bundle::new()).unwrap_err(),
            "needs weights",
        ),
        (
            Model::new(&Config::new(), bundle(folder.path()).quality_model([1; 68])).unwrap_err(),
            "quality model",
        ),
        (
            loading(Config::new().ensemble_weights([1.0, 2.0])),
            "2 entries for 1 models",
        ),
        (
            loading(Config::new().max_length_break(1)),
            "max-length-break",
        ),
        (loading(Config::new().kernel("abacus")), "scalar"),
        (
            Config::from_yaml("gemm-precision: int16").unwrap_err(),
            "`gemm-precision: int16` is not supported",
        ),
        (
            Config::from_yaml("output-sampling: [topk, 10]").unwrap_err(),
            "output-sampling",
        ),
        (
            Config::from_yaml("beam-size: many").unwrap_err(),
            "`beam-size` cannot be \"many\"",
        ),
        (
            Config::from_yaml("beam-size: 0").unwrap_err(),
            "from 1 to 64",
        ),
    ] {
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert_eq!(
        Config::from_yaml("ssplit-mode: wrapped_text").unwrap(),
        Config::from_yaml("").unwrap().split(SplitMode::Wrapped)
    );
}

#[test]
fn adopted_memory_must_be_aligned() {
    let folder = small_model_folder();
    let file = fs::read(folder.path().join("model.bin")).unwrap();
    let place = |offset: usize| {
        let memory = vec![0; file.len() + 512].leak();
        let start = memory.as_ptr().align_offset(AlignedBuffer::ALIGNMENT) + offset;
        let memory = &mut memory[start..][..file.len()];
        memory.copy_from_slice(&file);
        AlignedBuffer::adopt(memory)
    };
    assert!(place(64).unwrap_err().to_string().contains("64 bytes past"));
    let adopted = Model::new(
        &Config::open(&folder).unwrap(),
        Bundle::new().weights(place(0).unwrap()),
    );
    assert_eq!(translate(adopted), translate(Model::open(&folder)));
}

#[test]
fn a_text_shortlist_equals_its_binary_form() {
    let folder = small_model_folder();
    let pieces = neroli_vocabulary::Vocabulary::from_sentencepiece(
        fs::read(folder.path().join("vocab.spm")).unwrap(),
    )
    .unwrap();
    let lists: Vec<Vec<u32>> = (0..300)
        .map(|source| vec![2 + source * 7 % 298, 2 + source * 11 % 298])
        .collect();
    let line = |source, &target| {
        format!(
            "{} {} 0.5\n",
            pieces.piece(target).unwrap(),
            pieces.piece(source).unwrap()
        )
    };
    let text: String = (0..)
        .zip(&lists)
        .flat_map(|(source, list)| list.iter().map(move |target| line(source, target)))
        .collect();

    let with = |shortlist: Vec<u8>| {
        let config = Config::from_yaml("shortlist: [unused, 10, 5, 0]").unwrap();
        translate(Model::new(
            &config,
            bundle(folder.path()).shortlist(shortlist),
        ))
    };
    let expected = with(shortlist::write(10, &lists));
    assert_ne!(expected, with(shortlist::write(100, &lists)));
    assert_eq!(
        [with(gzip(text.as_bytes())), with(text.into_bytes())],
        [expected.clone(), expected]
    );
}

#[test]
fn prefixes_ensembles_and_quality_models_take_effect() {
    let folder = small_model_folder();
    let with = |config: Config, add: &dyn Fn(Bundle) -> Bundle| {
        translate(Model::new(&config, add(bundle(folder.path()))))
    };
    let plain = with(Config::new(), &|bundle| bundle);
    let prefixed = with(Config::new(), &|bundle| {
        bundle.prefixes("# ours\r\nXyz\r\n")
    });
    assert_eq!(
        (
            plain.source.sentences().len(),
            prefixed.source.sentences().len()
        ),
        (2, 1)
    );

    let other = |bundle: Bundle| bundle.weights(Weights::generate(Shape::SMALL, 9).to_binary());
    assert_eq!(
        with(Config::new().ensemble_weights([1.0, 0.0]), &other),
        plain
    );
    assert_ne!(
        with(Config::new().ensemble_weights([0.1, 1.0]), &other).target,
        plain.target
    );

    let numbers = [
        2.0_f32, 1.0, 4.0, 0.5, -5.0, -4.0, 1.0, -3.0, -0.3, 0.2, 0.1, -0.05, 0.25,
    ];
    let header = [0x78CC_336F_1D54_B180_u64, 4]
        .map(u64::to_le_bytes)
        .concat();
    let file = [header, numbers.map(f32::to_le_bytes).concat()].concat();
    let scored = with(Config::new(), &|bundle| bundle.quality_model(file.clone()));
    let (quality, tokens) = (
        &scored.quality[0],
        scored.target.sentence(0).unwrap().tokens(),
    );
    let first_word = &quality.log_probabilities[..tokens
        .iter()
        .filter(|token| token.end <= quality.words[0].range.end)
        .count()];
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let least = first_word.iter().copied().fold(0.0, f32::min);
    let features = [
        mean(first_word),
        least,
        first_word.len() as f32,
        mean(&quality.log_probabilities),
    ];
    let z = numbers[12]
        + (0..4)
            .map(|at| numbers[8 + at] * (features[at] - numbers[4 + at]) / numbers[at])
            .sum::<f32>();
    assert!((quality.words[0].score - (1.0 - 1.0 / (1.0 + (-z).exp())).ln()).abs() < 1e-4);
    assert!((plain.quality[0].words[0].score - mean(first_word)).abs() < 1e-5);
}

/// The same model as an OPUS-MT release, with every id moved and two language tokens in place of the last two pieces.
#[test]
fn an_opus_release_maps_pieces_through_its_list_and_takes_target_tokens() {
    let shape = Shape {
        recurrent: false,
        activation: "swish",
        ..Shape::SMALL
    };
    let (weights, spm) = (
        Weights::generate(shape, 1).in_float(),
        vocabulary::generate(300, 1),
    );
    let direct = Model::new(
        &Config::new(),
        Bundle::new()
            .weights(weights.to_binary())
            .vocabulary(spm.clone()),
    );

    let pieces = neroli_vocabulary::Vocabulary::from_sentencepiece(spm.clone()).unwrap();
    let mut list: Vec<&str> = (0..298)
        .map(|id| pieces.piece(id).unwrap())
        .chain([">>por<<", ">>spa<<"])
        .collect();
    let mut moved = weights.clone();
    moved.values_mut("decoder_ff_logit_out_b")[298..].fill(-50.0);
    list.rotate_right(7);
    moved.values_mut("Wemb").rotate_right(7 * shape.width);
    moved.values_mut("decoder_ff_logit_out_b").rotate_right(7);

    let folder = tempfile::tempdir().unwrap();
    let yaml: String = (0..)
        .zip(&list)
        .map(|(id, piece)| format!("{piece:?}: {id}\n"))
        .collect();
    let config =
        "models: [opus.bin]\nvocabs: [opus.vocab.yml, opus.vocab.yml]\nmax-length-factor: 2.5\n";
    let files = [
        ("opus.bin", moved.to_binary()),
        ("source.spm", spm.clone()),
        ("target.spm", spm),
        ("opus.vocab.yml", yaml.into()),
        ("decoder.yml", config.into()),
    ];
    files
        .into_iter()
        .for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let (config, expected) = (Config::open(&folder).unwrap(), translate(direct).target);
    assert_eq!(
        translate(Model::new(&config, Bundle::new())).target,
        expected
    );
    assert_eq!(
        translate(Model::new(
            &config,
            Bundle::new().piece_list(list.join("\r\n"))
        ))
        .target,
        expected
    );

    let run = |config: Config, text: &str| {
        let model = Model::new(&config, Bundle::new())?;
        Service::new()?
            .translate(model, text, &Options::new().alignments(true))
            .wait()
    };
    let [por, spa] = ["por", "spa"]
        .map(|code| run(config.clone().target_token(code), "One cat. Two dogs.").unwrap());
    assert_ne!(por.target, spa.target);
    assert_eq!(
        run(
            config.clone().target_token("por"),
            ">>spa<< One cat. Two dogs."
        )
        .unwrap()
        .target
        .text(),
        spa.target.text()
    );
    assert!(
        por.alignments[0]
            .rows()
            .all(|row| row.len() == por.source.sentence(0).unwrap().tokens().len())
    );
    assert!(
        run(config.target_token("fra"), "")
            .unwrap_err()
            .to_string()
            .contains("por, spa")
    );
}

#[test]
fn npz_models_equal_their_binary_form_and_precision_is_honoured() {
    let weights = Weights::generate(
        Shape {
            split_embeddings: true,
            ..Shape::SMALL
        },
        1,
    );
    let load = |file: Vec<u8>, precision| {
        let vocabulary = vocabulary::generate(300, 1);
        Model::new(
            &Config::new().precision(precision),
            Bundle::new()
                .weights(file)
                .vocabularies(vocabulary.clone(), vocabulary),
        )
    };
    let (npz, binary) = (weights.in_float().to_npz(), weights.in_float().to_binary());
    let [float, int8] = [Precision::AsStored, Precision::Int8]
        .map(|precision| translate(load(binary.clone(), precision)));
    assert_ne!(float.quality, int8.quality);
    assert_eq!(
        [Precision::Float, Precision::Int8]
            .map(|precision| translate(load(npz.clone(), precision))),
        [float, int8]
    );
    assert!(
        load(weights.to_binary(), Precision::Float)
            .unwrap_err()
            .to_string()
            .contains("float32")
    );
    assert!(matches!(
        load(npz[..npz.len() / 2].to_vec(), Precision::Float),
        Err(Error::File {
            fault: Fault::Incomplete,
            ..
        })
    ));

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (mut damaged, at) = (
            npz.clone(),
            if rng.bool() {
                rng.usize(..200)
            } else {
                npz.len() - rng.usize(1..9000)
            },
        );
        damaged[at] = rng.u8(..);
        assert!(matches!(
            load(damaged, Precision::Float),
            Ok(_) | Err(Error::File { .. })
        ));
    }
}
