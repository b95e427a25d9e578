//! Generates a transformer's weights, and writes them as Marian does.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use fastrand::Rng;

/// The architecture of a generated model.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub width: usize,
    pub hidden_width: usize,
    pub heads: usize,
    pub encoder_depth: usize,
    pub decoder_depth: usize,
    pub tokens: usize,
    pub activation: &'static str,
    /// Whether the decoder has an SSRU in place of self-attention.
    pub recurrent: bool,
    pub split_embeddings: bool,
    /// Whether the file stores a multiplier for each matrix's activations.
    pub calibrated: bool,
}

impl Shape {
    pub const SMALL: Self = Self {
        width: 64,
        hidden_width: 128,
        heads: 2,
        encoder_depth: 2,
        decoder_depth: 2,
        tokens: 300,
        activation: "relu",
        recurrent: true,
        split_embeddings: false,
        calibrated: true,
    };
    pub const TINY: Self = Self {
        width: 256,
        hidden_width: 1536,
        heads: 8,
        encoder_depth: 6,
        tokens: 32_000,
        ..Self::SMALL
    };
    pub const BASE_MEMORY: Self = Self {
        width: 384,
        decoder_depth: 4,
        ..Self::TINY
    };
    pub const BASE: Self = Self {
        width: 512,
        hidden_width: 2048,
        ..Self::TINY
    };
}

/// A row-major tensor. Those with a multiplier hold only values that int8 can store.
#[derive(Clone)]
pub struct Tensor {
    pub shape: [usize; 2],
    pub values: Vec<f32>,
    pub multiplier: Option<f32>,
}

#[derive(Clone)]
pub struct Weights {
    pub shape: Shape,
    pub tensors: BTreeMap<String, Tensor>,
    /// The embedded YAML.
    pub settings: String,
    rng: Rng,
}

impl Weights {
    pub fn generate(shape: Shape, seed: u64) -> Self {
        let mut weights = Self {
            shape,
            tensors: BTreeMap::new(),
            settings: settings(shape),
            rng: Rng::with_seed(seed),
        };
        let names: &[&str] = if shape.split_embeddings {
            &["encoder_Wemb", "decoder_Wemb"]
        } else {
            &["Wemb"]
        };
        for name in names {
            weights.matrix(
                name,
                [shape.tokens, shape.width],
                0.5 / (shape.width as f32).sqrt(),
            );
        }
        weights.vector("decoder_ff_logit_out_b", shape.tokens, 0.0);
        // Translations run to the length limit, so that every engine does the same work on them.
        weights.values_mut("decoder_ff_logit_out_b")[0] = -5.0;
        for layer in 1..=shape.encoder_depth {
            weights.attention(&format!("encoder_l{layer}_self"));
            weights.feed_forward(&format!("encoder_l{layer}_ffn"));
        }
        for layer in 1..=shape.decoder_depth {
            match shape.recurrent {
                true => weights.ssru(&format!("decoder_l{layer}_rnn")),
                false => weights.attention(&format!("decoder_l{layer}_self")),
            }
            weights.attention(&format!("decoder_l{layer}_context"));
            weights.feed_forward(&format!("decoder_l{layer}_ffn"));
        }
        // Otherwise each token would mostly predict itself, and every translation would be one token repeated.
        let last_norm = weights.values_mut(&format!(
            "decoder_l{}_ffn_ffn_ln_scale",
            shape.decoder_depth
        ));
        last_norm
            .iter_mut()
            .step_by(2)
            .for_each(|scale| *scale = -*scale);
        weights
    }

    /// The values of a tensor, to change them.
    pub fn values_mut(&mut self, name: &str) -> &mut [f32] {
        &mut self
            .tensors
            .get_mut(name)
            .expect("the tensor exists")
            .values
    }

    /// The same weights, to be written in float.
    pub fn in_float(&self) -> Self {
        let mut weights = self.clone();
        weights
            .tensors
            .retain(|name, _| !name.ends_with("_QuantMultA"));
        weights
            .tensors
            .values_mut()
            .for_each(|tensor| tensor.multiplier = None);
        weights
    }

    /// The model file.
    pub fn to_binary(&self) -> Vec<u8> {
        let mut items: Vec<_> = self
            .tensors
            .iter()
            .map(|(name, tensor)| item(name, tensor))
            .collect();
        let settings = format!("{}\0", self.settings).into_bytes();
        items.push(("special:model.yml", 0x0101, vec![settings.len()], settings));

        let mut file: Vec<u8> = [1, items.len() as u64]
            .into_iter()
            .flat_map(u64::to_le_bytes)
            .collect();
        for (name, code, shape, data) in &items {
            file.extend(
                [name.len() + 1, *code, shape.len(), data.len()]
                    .into_iter()
                    .flat_map(|n| (n as u64).to_le_bytes()),
            );
        }
        file.extend(items.iter().flat_map(|item| item.0.bytes().chain([0])));
        file.extend(
            items
                .iter()
                .flat_map(|item| &item.2)
                .flat_map(|&size| (size as i32).to_le_bytes()),
        );
        let padding = 256 - (file.len() + 8) % 256;
        file.extend((padding as u64).to_le_bytes());
        file.resize(file.len() + padding, 0);
        file.extend(items.into_iter().flat_map(|item| item.3));
        file
    }

    /// The weights as NumPy's archive, in float.
    pub fn to_npz(&self) -> Vec<u8> {
        let floats = |tensor: &Tensor| {
            tensor
                .values
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect::<Vec<u8>>()
        };
        let arrays = self.tensors.iter().map(|(name, tensor)| {
            (
                name.as_str(),
                "<f4",
                format!("{}, {}", tensor.shape[0], tensor.shape[1]),
                floats(tensor),
            )
        });
        let settings = (
            "special:model.yml",
            "|i1",
            format!("{},", self.settings.len() + 1),
            format!("{}\0", self.settings).into_bytes(),
        );
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, kind, shape, data) in arrays.chain([settings]) {
            let header =
                format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}\n");
            let array = [
                b"\x93NUMPY\x01\x00",
                &(header.len() as u16).to_le_bytes()[..],
                header.as_bytes(),
                &data,
            ]
            .concat();
            archive
                .start_file(
                    format!("{name}.npy"),
                    zip::write::SimpleFileOptions::default(),
                )
                .expect("names are unique");
            archive.write_all(&array).expect("memory is writable");
        }
        archive.finish().expect("memory is writable").into_inner()
    }

    fn bell(&mut self, len: usize, deviation: f32) -> Vec<f32> {
        // The sum of a word's eight bytes is near enough to normal, with a deviation of 209.
        let mut draw = || {
            self.rng
                .u64(..)
                .to_le_bytes()
                .into_iter()
                .map(f32::from)
                .sum::<f32>()
                - 1020.0
        };
        (0..len).map(|_| draw() / 209.0 * deviation).collect()
    }

    fn vector(&mut self, name: &str, len: usize, mean: f32) {
        let values = self
            .bell(len, 0.1)
            .into_iter()
            .map(|value| mean + value)
            .collect();
        self.tensors.insert(
            name.to_owned(),
            Tensor {
                shape: [1, len],
                values,
                multiplier: None,
            },
        );
    }

    /// Spreads weights and activations over the range of int8 about as real models do.
    fn matrix(&mut self, name: &str, shape: [usize; 2], deviation: f32) {
        let multiplier = 21.0 / deviation;
        let values = self
            .bell(shape[0] * shape[1], 21.0)
            .into_iter()
            .map(|value| value.round() / multiplier)
            .collect();
        self.tensors.insert(
            name.to_owned(),
            Tensor {
                shape,
                values,
                multiplier: Some(multiplier),
            },
        );
        if self.shape.calibrated && name != "encoder_Wemb" {
            let multiplier = name.contains("Wemb").then_some(127.0 / 18.0);
            self.tensors.insert(
                format!("{name}_QuantMultA"),
                Tensor {
                    shape: [1, 1],
                    values: vec![18.0],
                    multiplier,
                },
            );
        }
    }

    fn linear(&mut self, block: &str, suffix: char, shape: [usize; 2]) {
        self.matrix(
            &format!("{block}_W{suffix}"),
            shape,
            1.0 / (shape[0] as f32).sqrt(),
        );
        self.vector(&format!("{block}_b{suffix}"), shape[1], 0.0);
    }

    fn norm(&mut self, prefix: &str) {
        self.vector(&format!("{prefix}_ln_scale"), self.shape.width, 1.0);
        self.vector(&format!("{prefix}_ln_bias"), self.shape.width, 0.0);
    }

    fn attention(&mut self, block: &str) {
        "qkvo"
            .chars()
            .for_each(|suffix| self.linear(block, suffix, [self.shape.width; 2]));
        self.norm(&format!("{block}_Wo"));
    }

    fn feed_forward(&mut self, block: &str) {
        self.linear(block, '1', [self.shape.width, self.shape.hidden_width]);
        // As in real models, about four hidden values in five are then below zero.
        self.values_mut(&format!("{block}_b1"))
            .iter_mut()
            .for_each(|bias| *bias -= 0.8);
        self.linear(block, '2', [self.shape.hidden_width, self.shape.width]);
        self.norm(&format!("{block}_ffn"));
    }

    fn ssru(&mut self, block: &str) {
        self.matrix(
            &format!("{block}_W"),
            [self.shape.width; 2],
            1.0 / (self.shape.width as f32).sqrt(),
        );
        self.linear(block, 'f', [self.shape.width; 2]);
        self.norm(&format!("{block}_ffn"));
    }
}

/// A tensor's name, type code, shape and padded data.
fn item<'a>(name: &'a str, tensor: &Tensor) -> (&'a str, usize, Vec<usize>, Vec<u8>) {
    let [rows, columns] = tensor.shape;
    let (code, mut data): (_, Vec<u8>) = match tensor.multiplier {
        None => (
            0x0404,
            tensor
                .values
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect(),
        ),
        Some(multiplier) => {
            let stored = |at: usize| {
                if name.contains("Wemb") {
                    at
                } else {
                    at % rows * columns + at / rows
                }
            };
            let quantize =
                |at| ((tensor.values[stored(at)] * multiplier).round() as i8).cast_unsigned();
            (
                0x4101,
                (0..rows * columns)
                    .map(quantize)
                    .chain(multiplier.to_le_bytes())
                    .collect(),
            )
        }
    };
    // Real files pad with garbage.
    data.resize(data.len().next_multiple_of(256), 0x80);
    (name, code, tensor.shape.to_vec(), data)
}

fn settings(shape: Shape) -> String {
    let Shape {
        width,
        hidden_width,
        heads,
        encoder_depth,
        decoder_depth,
        tokens,
        activation,
        ..
    } = shape;
    let history = if shape.recurrent {
        "rnn"
    } else {
        "self-attention"
    };
    let (one, split) = (!shape.split_embeddings, shape.split_embeddings);
    format!(
        "type: transformer\ndim-emb: {width}\ndim-vocabs:\n  - {tokens}\n  - {tokens}\nenc-depth: {encoder_depth}\n\
         dec-depth: {decoder_depth}\ndec-cell: ssru\ntransformer-decoder-autoreg: {history}\ntransformer-heads: {heads}\n\
         transformer-dim-ffn: {hidden_width}\ntransformer-ffn-activation: {activation}\ntransformer-ffn-depth: 2\n\
         transformer-preprocess: \"\"\ntransformer-postprocess: dan\ntransformer-postprocess-emb: d\n\
         transformer-tied-layers: []\ntied-embeddings-all: {one}\ntied-embeddings: {split}\n\
         version: v1.9.56 94aeaa46 2021-04-28 00:28:35 +0100\n"
    )
}
