//! The blocks that encoder and decoder layers share. Each ends by adding to the stream and normalising it.

use neroli_kernels::{Activation, Kernel, PackedMatrix, Rows, Scaling, SparseMatrix};

use super::linear::{Input, Linear, forbidden_weight};
use super::{Activations, Loader};
use crate::FormatError;

pub(super) struct Norm {
    scale: Rows,
    bias: Rows,
}

impl Norm {
    pub fn load(loader: &mut Loader, prefix: &str) -> Result<Self, FormatError> {
        let vector = |part| {
            loader
                .tensors
                .vector(&format!("{prefix}_ln_{part}"), loader.architecture.width)
        };
        Ok(Self {
            scale: Rows::single(&vector("scale")?),
            bias: Rows::single(&vector("bias")?),
        })
    }

    pub fn add_update(&self, kernel: Kernel, activations: &mut Activations) {
        kernel.add_and_normalize(
            &mut activations.stream,
            &activations.update,
            &self.scale,
            &self.bias,
        );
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
    products: Products,
    norm: Norm,
}

enum Products {
    /// A ReLU whose result has a known multiplier. It fuses with the first product, and its zeros are skipped.
    Sparse {
        expand: PackedMatrix,
        scaling: Scaling,
        multiplier: f32,
        contract: SparseMatrix,
    },
    Dense {
        expand: Linear,
        activation: Activation,
        contract: Linear,
    },
}

impl FeedForward {
    pub fn load(loader: &mut Loader, block: &str) -> Result<Self, FormatError> {
        let (width, hidden_width) = (loader.architecture.width, loader.architecture.hidden_width);
        let name = format!("{block}_W2");
        let expand = Linear::load_biased(loader, block, '1', [width, hidden_width])?;
        let products = match (
            expand,
            loader.architecture.activation,
            loader.tensors.scaling(&name)?,
        ) {
            (Linear::Int8(expand, scaling), Activation::Relu, Scaling::Fixed(multiplier)) => {
                let tensor = loader
                    .tensors
                    .matrix(loader.kernel, &name, hidden_width, width)?;
                let contract = loader.kernel.pack_sparse(
                    tensor,
                    &loader.tensors.vector(&format!("{block}_b2"), width)?,
                );
                Products::Sparse {
                    expand,
                    scaling,
                    multiplier,
                    contract: contract.map_err(|error| forbidden_weight(&name, &error))?,
                }
            }
            (expand, activation, _) => Products::Dense {
                expand,
                activation,
                contract: Linear::load_biased(loader, block, '2', [hidden_width, width])?,
            },
        };
        Ok(Self {
            products,
            norm: Norm::load(loader, &format!("{block}_ffn"))?,
        })
    }

    pub fn run(&self, kernel: Kernel, activations: &mut Activations) {
        let Activations {
            stream,
            update,
            hidden,
            quantized,
            rectified,
            ..
        } = activations;
        let mut input = Input::new(kernel, stream, quantized);
        match &self.products {
            Products::Sparse {
                expand,
                scaling,
                multiplier,
                contract,
            } => {
                expand.multiply_rectified(input.quantized(*scaling), *multiplier, rectified);
                contract.multiply(rectified, update);
            }
            Products::Dense {
                expand,
                activation,
                contract,
            } => {
                input.apply(expand, hidden);
                kernel.activate(hidden, *activation);
                Input::new(kernel, hidden, quantized).apply(contract, update);
            }
        }
        self.norm.add_update(kernel, activations);
    }
}
