//! A model file's tensors by name, handed out once their shape and values are checked.

use std::collections::BTreeMap;

use neroli_kernels::{Int8Tensor, Region, Scaling};

use crate::FormatError;
use crate::error::malformed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Float,
    Byte,
    /// Quantised weights, followed by their multiplier.
    Int8,
}

pub(super) struct Tensor {
    pub element: Element,
    pub shape: Vec<usize>,
    pub data: Region,
}

#[derive(Default)]
pub(crate) struct Tensors(BTreeMap<String, Tensor>);

impl Tensors {
    /// Adds a tensor, less any padding after its values.
    pub(super) fn insert(&mut self, name: String, mut tensor: Tensor) -> Result<(), FormatError> {
        let (size, extra) = match tensor.element {
            Element::Float => (4, 0),
            Element::Byte => (1, 0),
            Element::Int8 => (1, 4),
        };
        let needed = tensor.shape.iter().fold(size, |len: usize, &size| len.saturating_mul(size)).saturating_add(extra);
        if needed > tensor.data.len() {
            malformed!("the tensor {name:?} has {} bytes, too few for its shape {:?}", tensor.data.len(), tensor.shape);
        }
        if self.has(&name) {
            malformed!("it has two tensors named {name:?}");
        }
        tensor.data = tensor.data.split_front(needed);
        self.0.insert(name, tensor);
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn text(&self, name: &str) -> Result<&str, FormatError> {
        let bytes = self.0.get(name).ok_or_else(|| missing(name))?.data.split(|&byte| byte == 0).next();
        str::from_utf8(bytes.unwrap_or_default()).or_else(|_| malformed!("{name:?} is not text"))
    }

    pub fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>, FormatError> {
        let tensor = self.check(name, [1, len], Element::Float)?;
        let values: Vec<f32> = tensor.data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            malformed!("the tensor {name:?} holds a value that is not a finite number");
        }
        Ok(values)
    }

    /// A matrix, which declares its shape as `[inputs, outputs]`.
    pub fn matrix(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Int8Tensor, FormatError> {
        self.take(name, [inputs, outputs], Element::Int8)?.into_int8(name, inputs, outputs)
    }

    /// Embeddings, which declare their shape as `[tokens, width]`.
    pub fn embeddings(&mut self, name: &str, tokens: usize, width: usize) -> Result<Int8Tensor, FormatError> {
        self.take(name, [tokens, width], Element::Int8)?.into_int8(name, width, tokens)
    }

    /// How to scale the activations that enter the matrix `name`.
    pub fn scaling(&self, name: &str) -> Result<Scaling, FormatError> {
        let name = &format!("{name}_QuantMultA");
        let multiplier = match self.0.get(name).map(|tensor| tensor.element) {
            None => return Ok(Scaling::PerRow),
            // Marian's converter quantises whatever has "Wemb" in its name, even this one number.
            Some(Element::Int8) => {
                let data = &self.check(name, [1, 1], Element::Int8)?.data;
                f32::from(data[0].cast_signed()) * (1.0 / f32::from_le_bytes(bytemuck::pod_read_unaligned(&data[1..])))
            }
            Some(_) => self.vector(name, 1)?[0],
        };
        positive(multiplier, name).map(Scaling::Fixed)
    }

    fn take(&mut self, name: &str, shape: [usize; 2], element: Element) -> Result<Tensor, FormatError> {
        self.check(name, shape, element)?;
        self.0.remove(name).ok_or_else(|| missing(name))
    }

    fn check(&self, name: &str, shape: [usize; 2], element: Element) -> Result<&Tensor, FormatError> {
        let tensor = self.0.get(name).ok_or_else(|| missing(name))?;
        if tensor.shape != shape && !(shape[0] == 1 && tensor.shape == shape[1..]) {
            malformed!("the tensor {name:?} has the shape {:?}, but the model's settings need {shape:?}", tensor.shape);
        }
        if tensor.element != element {
            return Err(FormatError::Unsupported(format!("the type {:?} for the tensor {name:?}", tensor.element)));
        }
        Ok(tensor)
    }
}

impl Tensor {
    fn into_int8(mut self, name: &str, inputs: usize, outputs: usize) -> Result<Int8Tensor, FormatError> {
        let values = self.data.split_front(inputs * outputs);
        let multiplier = positive(f32::from_le_bytes(bytemuck::pod_read_unaligned(&self.data)), name)?;
        Ok(Int8Tensor { values, outputs, inputs, multiplier })
    }
}

fn missing(name: &str) -> FormatError {
    FormatError::Malformed(format!("it has no tensor {name:?}"))
}

fn positive(multiplier: f32, name: &str) -> Result<f32, FormatError> {
    if !(multiplier.is_normal() && multiplier > 0.0) {
        malformed!("the multiplier of {name:?} is {multiplier}, but must be a positive number");
    }
    Ok(multiplier)
}
