//! Chooses a kernel, once it has shown on this very CPU that it equals the scalar one.
//!
//! Some kernels are for CPUs that the tests only emulate, and an emulator or a hypervisor may claim what it lacks.

use std::sync::OnceLock;

use crate::{
    AlignedBuffer, AttentionScratch, ForbiddenWeight, Int8Tensor, Kernel, KeyValues, QuantizedRows,
    RectifiedRows, Rows, Scaling, Selection,
};

/// More than a tile of any kernel, and not a multiple of one.
const ROWS: usize = 7;
const WIDTH: usize = 64;

impl Kernel {
    /// The fastest kernel for this CPU that passes its check.
    pub fn best() -> Self {
        static BEST: OnceLock<Kernel> = OnceLock::new();
        *BEST.get_or_init(|| first_sound(&Self::available(), probe))
    }

    /// This kernel if it passes its check, and otherwise the next slower one that does.
    pub fn checked(self) -> Self {
        let available = Self::available();
        first_sound(
            available
                .split_inclusive(|&kernel| kernel == self)
                .next()
                .unwrap_or_default(),
            probe,
        )
    }
}

/// `kernels` are slowest first.
fn first_sound<T: PartialEq>(kernels: &[Kernel], probe: impl Fn(Kernel) -> T) -> Kernel {
    let expected = probe(Kernel::SCALAR);
    for &kernel in kernels.iter().rev() {
        if probe(kernel) == expected {
            return kernel;
        }
        log::warn!(
            "the {kernel} kernel miscalculates on this CPU, so a slower one is used; please report this"
        );
    }
    Kernel::SCALAR
}

/// The bits of a tiny result of each kind of product, and of attention.
fn probe(kernel: Kernel) -> Option<Vec<u32>> {
    let mut input = Rows::zeroed(ROWS, WIDTH);
    for row in 0..ROWS {
        for (column, value) in input.row_mut(row).iter_mut().enumerate() {
            *value = sample(row * WIDTH + column, row).into();
        }
    }
    let mut outputs = [(); 4].map(|()| Rows::zeroed(ROWS, WIDTH));
    multiply(kernel, &input, &mut outputs).ok()?;
    let [dense, .., attended] = &mut outputs;
    let mut memory = KeyValues::default();
    kernel.remember(dense, &input, 0..ROWS, 2, &mut memory);
    kernel.attend(
        dense,
        0..ROWS,
        &memory,
        None,
        &mut AttentionScratch::default(),
        attended,
    );
    let values = outputs
        .iter()
        .flat_map(|rows| (0..rows.count()).flat_map(|row| rows.row(row)));
    Some(values.map(|value| value.to_bits()).collect())
}

fn multiply(
    kernel: Kernel,
    input: &Rows,
    [dense, sparse, picked, _]: &mut [Rows; 4],
) -> Result<(), ForbiddenWeight> {
    let mut weights = [0; WIDTH * WIDTH];
    for (index, weight) in weights.iter_mut().enumerate() {
        *weight = sample(index, index / WIDTH / 16).cast_unsigned();
    }
    let tensor = || {
        let values = AlignedBuffer::from(weights.as_slice()).into();
        Int8Tensor {
            values,
            outputs: WIDTH,
            inputs: WIDTH,
            multiplier: 16384.0,
        }
    };
    let (bias, mut quantized, mut hidden) = (
        [0.25; WIDTH],
        QuantizedRows::default(),
        RectifiedRows::default(),
    );
    kernel.quantize(input, Scaling::Fixed(1.0), &mut quantized);
    let matrix = kernel.pack(tensor(), &bias)?;
    matrix.multiply(&quantized, dense);
    matrix.multiply_rectified(&quantized, 30.0, &mut hidden);
    kernel
        .pack_sparse(tensor(), &bias)?
        .multiply(&mut hidden, sparse);
    let selection = Selection::new(&[3, 1, 4, 15, 9, 26, 53], &bias);
    kernel.table(tensor())?.multiply(
        &quantized,
        &mut [crate::Projection {
            rows: 0..2,
            selection: &selection,
            output: picked,
        }],
    );
    Ok(())
}

/// Values without a pattern. Every fourth `group` has the full range, where sums in 16 bits need their other path.
fn sample(index: usize, group: usize) -> i8 {
    let value = (((index as u32).wrapping_mul(0x9E37_79B9) >> 24) as i8).max(-127);
    if group % 4 == 3 { value } else { value / 4 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_here_passes() {
        assert!(
            probe(Kernel::SCALAR).is_some_and(|bits| bits
                .iter()
                .filter(|&&bits| bits != 0)
                .count()
                > 1000)
        );
        assert!(
            Kernel::available()
                .into_iter()
                .all(|kernel| kernel.checked() == kernel)
        );
    }

    #[test]
    fn a_kernel_that_differs_gives_way_to_the_next() {
        let kernels = Kernel::available();
        for (sound, &expected) in kernels.iter().enumerate() {
            assert_eq!(
                first_sound(&kernels, |kernel| kernels[sound + 1..].contains(&kernel)),
                expected
            );
        }
    }
}
