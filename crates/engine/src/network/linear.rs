//! Linear layers, in int8 or in float.

use neroli_kernels::{
    FloatMatrix, ForbiddenWeight, Kernel, PackedMatrix, QuantizedRows, Rows, Scaling,
};

use super::Loader;
use crate::FormatError;

pub(super) enum Linear {
    Int8(PackedMatrix, Scaling),
    Float(FloatMatrix),
}

impl Linear {
    pub fn load(
        loader: &mut Loader,
        name: &str,
        bias: Option<&str>,
        [inputs, outputs]: [usize; 2],
    ) -> Result<Self, FormatError> {
        let bias = bias.map_or_else(
            || Ok(vec![0.0; outputs]),
            |bias| loader.tensors.vector(bias, outputs),
        )?;
        if loader.in_float {
            return Ok(Self::Float(FloatMatrix::new(
                loader.tensors.floats(name, [inputs, outputs])?,
                inputs,
                &bias,
            )));
        }
        let tensor = loader
            .tensors
            .matrix(loader.kernel, name, inputs, outputs)?;
        let matrix = loader
            .kernel
            .pack(tensor, &bias)
            .map_err(|error| forbidden_weight(name, &error))?;
        Ok(Self::Int8(matrix, loader.tensors.scaling(name)?))
    }

    /// Loads `{block}_W{suffix}` and its bias `{block}_b{suffix}`.
    pub fn load_biased(
        loader: &mut Loader,
        block: &str,
        suffix: char,
        shape: [usize; 2],
    ) -> Result<Self, FormatError> {
        Self::load(
            loader,
            &format!("{block}_W{suffix}"),
            Some(&format!("{block}_b{suffix}")),
            shape,
        )
    }
}

pub(super) fn forbidden_weight(name: &str, error: &ForbiddenWeight) -> FormatError {
    FormatError::Malformed(format!("the tensor {name:?} is damaged: {error}"))
}

/// Rows on their way into linear layers. Layers with the same scaling share one quantised copy.
pub(super) struct Input<'a> {
    kernel: Kernel,
    rows: &'a Rows,
    quantized: &'a mut QuantizedRows,
    scaling: Option<Scaling>,
}

impl<'a> Input<'a> {
    pub fn new(kernel: Kernel, rows: &'a Rows, quantized: &'a mut QuantizedRows) -> Self {
        Self {
            kernel,
            rows,
            quantized,
            scaling: None,
        }
    }

    pub fn apply(&mut self, layer: &Linear, output: &mut Rows) {
        match layer {
            Linear::Int8(matrix, scaling) => matrix.multiply(self.quantized(*scaling), output),
            Linear::Float(matrix) => self.kernel.multiply_floats(self.rows, matrix, output),
        }
    }

    pub fn quantized(&mut self, scaling: Scaling) -> &QuantizedRows {
        if self.scaling.replace(scaling) != Some(scaling) {
            self.kernel.quantize(self.rows, scaling, self.quantized);
        }
        self.quantized
    }
}
