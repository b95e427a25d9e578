//! Takes tensors in one at a time, so that a model in float is never in memory whole if it is to run in int8.

use neroli_kernels::{AlignedBuffer, Kernel, Region};

use super::tensors::{Element, Tensor, Tensors};
use crate::FormatError;

/// A buffer that one large tensor has grown past this is not kept for the next.
const MOST_KEPT_BYTES: usize = 8 << 20;

pub(super) struct Intake {
    tensors: Tensors,
    /// The kernel that quantises, and one allocation for all that it writes, which huge pages can then cover.
    quantizer: Option<(Kernel, Region)>,
}

impl Intake {
    /// `bytes` is about how much is to come.
    pub fn new(quantizer: Option<Kernel>, bytes: u64) -> Self {
        let room = || AlignedBuffer::try_zeroed(usize::try_from(bytes / 4 + bytes / 64).ok()?);
        let quantizer =
            quantizer.map(|kernel| (kernel, room().unwrap_or(AlignedBuffer::zeroed(0)).into()));
        Self {
            tensors: Tensors::default(),
            quantizer,
        }
    }

    /// Adds the tensor whose bytes are in `buffer` from `start` on, and empties that.
    pub fn add(
        &mut self,
        name: String,
        (element, shape): (Element, Vec<usize>),
        buffer: &mut Vec<u8>,
        start: usize,
    ) -> Result<(), FormatError> {
        let bytes = &buffer[start..];
        let quantized = if element == Element::Float {
            self.quantize(&name, &shape, bytes)
        } else {
            None
        };
        let tensor = match quantized {
            Some(data) => Tensor {
                element: Element::Int8,
                shape,
                data,
            },
            None => Tensor {
                element,
                shape,
                data: AlignedBuffer::from(bytes).into(),
            },
        };
        buffer.clear();
        buffer.shrink_to(MOST_KEPT_BYTES);
        self.tensors.insert(name, tensor)
    }

    pub fn finish(self) -> Tensors {
        self.tensors
    }

    /// A matrix as an int8 file would store it. What is no sound matrix stays as it is, to be refused if it is needed.
    fn quantize(&mut self, name: &str, shape: &[usize], floats: &[u8]) -> Option<Region> {
        let (kernel, room) = self.quantizer.as_mut()?;
        let &[rows @ (2..), columns] = shape else {
            return None;
        };
        let len = rows.checked_mul(columns)?;
        let floats = floats.get(..len.checked_mul(size_of::<f32>())?)?;
        let needed = (len + size_of::<f32>()).next_multiple_of(AlignedBuffer::ALIGNMENT);
        let mut data = if needed <= room.len() {
            room.split_front(needed)
        } else {
            AlignedBuffer::zeroed(needed).into()
        };
        let has_row_per_token = name.ends_with("Wemb") || name.ends_with("_Wt");
        let multiplier = kernel.quantize_weights(
            floats,
            (!has_row_per_token).then_some(columns),
            &mut data[..len],
        )?;
        data[len..][..size_of::<f32>()].copy_from_slice(&multiplier.to_le_bytes());
        Some(data)
    }
}
