//! A model file's tensors by name, handed out once their shape and values are checked.

use std::collections::BTreeMap;

use neroli_kernels::{AlignedBuffer, Int8Tensor, Kernel, Region, Scaling};

use crate::FormatError;
use crate::error::malformed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Float,
    Byte,
    /// Quantised weights, followed by their multiplier.
    Int8,
    /// A type that is refused by this name, if the tensor is needed.
    Other(&'static str),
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
            Element::Other(_) => (0, 0),
        };
        let needed = tensor
            .shape
            .iter()
            .fold(size, |len: usize, &size| len.saturating_mul(size))
            .saturating_add(extra);
        if needed > tensor.data.len() {
            malformed!(
                "the tensor {name:?} has {} bytes, too few for its shape {:?}",
                tensor.data.len(),
                tensor.shape
            );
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
        let bytes = self
            .0
            .get(name)
            .ok_or_else(|| missing(name))?
            .data
            .split(|&byte| byte == 0)
            .next();
        str::from_utf8(bytes.unwrap_or_default()).or_else(|_| malformed!("{name:?} is not text"))
    }

    /// Whether the tensor `name` is there, in float.
    pub fn is_float(&self, name: &str) -> bool {
        self.0
            .get(name)
            .is_some_and(|tensor| tensor.element == Element::Float)
    }

    pub fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>, FormatError> {
        Ok(floats(&self.check(name, [1, len], Element::Float)?.data).collect())
    }

    /// The bytes of a float tensor.
    pub fn floats(&mut self, name: &str, shape: [usize; 2]) -> Result<Region, FormatError> {
        Ok(self.take(name, shape, Element::Float)?.data)
    }

    /// A matrix, which declares its shape as `[inputs, outputs]`. One in float is quantised.
    pub fn matrix(
        &mut self,
        kernel: Kernel,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Int8Tensor, FormatError> {
        if self.is_float(name) {
            return Ok(quantize(
                kernel,
                &self.floats(name, [inputs, outputs])?,
                [inputs, outputs],
                Some(outputs),
            ));
        }
        self.take(name, [inputs, outputs], Element::Int8)?
            .into_int8(name, inputs, outputs)
    }

    /// Embeddings, which declare their shape as `[tokens, width]`. Those in float are quantised.
    pub fn embeddings(
        &mut self,
        kernel: Kernel,
        name: &str,
        tokens: usize,
        width: usize,
    ) -> Result<Int8Tensor, FormatError> {
        if self.is_float(name) {
            return Ok(quantize(
                kernel,
                &self.floats(name, [tokens, width])?,
                [width, tokens],
                None,
            ));
        }
        self.take(name, [tokens, width], Element::Int8)?
            .into_int8(name, width, tokens)
    }

    /// How to scale the activations that enter the matrix `name`.
    pub fn scaling(&self, name: &str) -> Result<Scaling, FormatError> {
        let name = &format!("{name}_QuantMultA");
        let multiplier = match self.0.get(name).map(|tensor| tensor.element) {
            None => return Ok(Scaling::PerRow),
            // Marian's converter quantises whatever has "Wemb" in its name, even this one number.
            Some(Element::Int8) => {
                let data = &self.check(name, [1, 1], Element::Int8)?.data;
                f32::from(data[0].cast_signed())
                    * (1.0 / f32::from_le_bytes(bytemuck::pod_read_unaligned(&data[1..])))
            }
            Some(_) => self.vector(name, 1)?[0],
        };
        positive(multiplier, name).map(Scaling::Fixed)
    }

    fn take(
        &mut self,
        name: &str,
        shape: [usize; 2],
        element: Element,
    ) -> Result<Tensor, FormatError> {
        self.check(name, shape, element)?;
        self.0.remove(name).ok_or_else(|| missing(name))
    }

    fn check(
        &self,
        name: &str,
        shape: [usize; 2],
        element: Element,
    ) -> Result<&Tensor, FormatError> {
        let tensor = self.0.get(name).ok_or_else(|| missing(name))?;
        if tensor.shape != shape && !(shape[0] == 1 && tensor.shape == shape[1..]) {
            malformed!(
                "the tensor {name:?} has the shape {:?}, but the model's settings need {shape:?}",
                tensor.shape
            );
        }
        match tensor.element {
            Element::Other(kind) => Err(FormatError::Unsupported(format!(
                "the {kind} type of the tensor {name:?}"
            ))),
            other if other != element => {
                malformed!("the tensor {name:?} is of type {other:?}, not {element:?}")
            }
            Element::Float
                if !floats(&tensor.data).fold(true, |finite, value| finite & value.is_finite()) =>
            {
                malformed!("the tensor {name:?} holds a value that is not a finite number")
            }
            _ => Ok(tensor),
        }
    }
}

impl Tensor {
    fn into_int8(
        mut self,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Int8Tensor, FormatError> {
        let values = self.data.split_front(inputs * outputs);
        let multiplier = positive(
            f32::from_le_bytes(bytemuck::pod_read_unaligned(&self.data)),
            name,
        )?;
        Ok(Int8Tensor {
            values,
            outputs,
            inputs,
            multiplier,
        })
    }
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
}

fn quantize(
    kernel: Kernel,
    floats: &[u8],
    [inputs, outputs]: [usize; 2],
    columns: Option<usize>,
) -> Int8Tensor {
    let mut values = AlignedBuffer::zeroed(inputs * outputs);
    let multiplier = kernel
        .quantize_weights(floats, columns, &mut values)
        .expect("floats are checked to be finite");
    Int8Tensor {
        values: values.into(),
        outputs,
        inputs,
        multiplier,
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
