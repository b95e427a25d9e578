//! Micro-benchmark: billions of multiply-accumulates a second, for each kernel and each shape that real models have.
//!
//! `cargo run --release -p neroli-kernels --example gmacs [KERNEL]`

use std::time::{Duration, Instant};

use neroli_kernels::{AlignedBuffer, Int8Tensor, Kernel, QuantizedRows, Rows, Scaling};

const ROWS: [usize; 3] = [1, 24, 120];
const WIDTHS: [(usize, usize); 3] = [(256, 1536), (384, 1536), (512, 2048)];

/// Bell-shaped values with the spread of a real model's.
fn bell(rng: &mut fastrand::Rng, deviation: f32) -> f32 {
    ((0..12).map(|_| rng.f32()).sum::<f32>() - 6.0) * deviation
}

fn measure(kernel: Kernel, rows: usize, inputs: usize, outputs: usize) -> f64 {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut values = AlignedBuffer::zeroed(inputs * outputs);
    values.fill_with(|| (bell(&mut rng, 21.0) as i8).cast_unsigned());
    let tensor = Int8Tensor { values: values.into(), outputs, inputs, multiplier: 100.0 };
    let matrix = kernel.pack(tensor, &vec![0.0; outputs]).expect("the weights are in range");
    let mut input = Rows::zeroed(rows, inputs);
    (0..rows).for_each(|row| input.row_mut(row).fill_with(|| bell(&mut rng, 17.0)));
    let (mut quantized, mut output) = (QuantizedRows::default(), Rows::default());
    kernel.quantize(&input, Scaling::Fixed(1.0), &mut quantized);

    let (begun, mut best) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < Duration::from_millis(60) {
        let start = Instant::now();
        (0..4).for_each(|_| matrix.multiply(&quantized, &mut output));
        best = best.min(start.elapsed() / 4);
    }
    (rows * inputs * outputs) as f64 / best.as_secs_f64() / 1e9
}

fn main() -> Result<(), neroli_kernels::KernelError> {
    let kernels = match std::env::args().nth(1) {
        Some(name) => vec![Kernel::named(&name)?],
        None => Kernel::available(),
    };
    println!("{:16}{:>16}{}", "GMAC/s", "inputs × outputs", ROWS.map(|rows| format!("{rows:>5} rows")).concat());
    for kernel in kernels {
        for (inputs, outputs) in WIDTHS.into_iter().flat_map(|(d, f)| [(d, d), (d, f), (f, d)]) {
            let rates = ROWS.map(|rows| format!("{:10.1}", measure(kernel, rows, inputs, outputs)));
            println!("{kernel:16}{inputs:>9} × {outputs:<4}{}", rates.concat());
        }
    }
    Ok(())
}
