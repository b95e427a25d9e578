//! The blocks that encoder and decoder layers share. Each ends by adding to the stream and normalising it.

use neroli_kernels::{Activation, Kernel, Rows, Scaling};

use super::linear::{Input, Linear};
use super::{Activations, Loader};
use crate::FormatError;

pub(super) struct Norm {
    scale: Rows,
    bias: Rows,
}

impl Norm {
    pub fn load(loader: &mut Loader, prefix: &str) -> Result<Self, FormatError> {
        let mut vector = |part| loader.tensors.vector(&format!("{prefix}_ln_{part}"), loader.architecture.width);
        Ok(Self { scale: Rows::single(&vector("scale")?), bias: Rows::single(&vector("bias")?) })
    }

    pub fn add_update(&self, kernel: Kernel, activations: &mut Activations) {
        kernel.add(&mut activations.stream, &activations.update);
        kernel.normalize(&mut activations.stream, &self.scale, &self.bias);
    }
}

pub(super) struct Attention {
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    output: Linear,
    norm: Norm,
}

impl Attention {
    pub fn load(loader: &mut Loader, block: &str) -> Result<Self, FormatError> {
        let shape = [loader.architecture.width; 2];
        Ok(Self {
            query: Linear::load_biased(loader, block, 'q', shape)?,
            key: Linear::load_biased(loader, block, 'k', shape)?,
            value: Linear::load_biased(loader, block, 'v', shape)?,
            output: Linear::load_biased(loader, block, 'o', shape)?,
            norm: Norm::load(loader, &format!("{block}_Wo"))?,
        })
    }

    /// Projects the stream into `keys` and `values`, and its queries into `update`.
    pub fn project_all(&self, kernel: Kernel, activations: &mut Activations) {
        let mut input = Input::new(kernel, &activations.stream, &mut activations.quantized);
        input.apply(&self.query, &mut activations.update);
        input.apply(&self.key, &mut activations.keys);
        input.apply(&self.value, &mut activations.values);
    }

    /// Ends the block, given the heads' results in `values`.
    pub fn finish(&self, kernel: Kernel, activations: &mut Activations) {
        Input::new(kernel, &activations.values, &mut activations.quantized)
            .apply(&self.output, &mut activations.update);
        self.norm.add_update(kernel, activations);
    }
}

pub(super) struct FeedForward {
    expand: Linear,
    activation: Activation,
    contract: Linear,
    norm: Norm,
}

impl FeedForward {
    pub fn load(loader: &mut Loader, block: &str) -> Result<Self, FormatError> {
        let (width, hidden_width) = (loader.architecture.width, loader.architecture.hidden_width);
        Ok(Self {
            expand: Linear::load_biased(loader, block, '1', [width, hidden_width])?,
            activation: loader.architecture.activation,
            contract: Linear::load_biased(loader, block, '2', [hidden_width, width])?,
            norm: Norm::load(loader, &format!("{block}_ffn"))?,
        })
    }

    pub fn run(&self, kernel: Kernel, activations: &mut Activations) {
        let Activations { stream, update, hidden, quantized, quantized_hidden, .. } = activations;
        let mut input = Input::new(kernel, stream, quantized);
        if let (Activation::Relu, Scaling::Fixed(multiplier)) = (self.activation, self.contract.scaling) {
            self.expand.matrix.multiply_rectified(input.quantized(self.expand.scaling), multiplier, quantized_hidden);
            self.contract.matrix.multiply(quantized_hidden, update);
        } else {
            input.apply(&self.expand, hidden);
            kernel.activate(hidden, self.activation);
            Input::new(kernel, hidden, quantized_hidden).apply(&self.contract, update);
        }
        self.norm.add_update(kernel, activations);
    }
}
