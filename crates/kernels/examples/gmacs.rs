//! Micro-benchmark: billions of multiply-accumulates a second, for each kernel and each shape that real models have.
//!
//! `cargo run --release -p neroli-kernels --example gmacs [KERNEL]`

use std::time::{Duration, Instant};

use neroli_kernels::{
    AlignedBuffer, ForbiddenWeight, Int8Tensor, Kernel, QuantizedRows, RectifiedRows, Rows, Scaling,
};

const ROWS: [usize; 3] = [1, 12, 192];
const WIDTHS: [(usize, usize); 3] = [(256, 1536), (384, 1536), (512, 2048)];

/// Bell-shaped values with the spread of a real model's.
fn bell(rng: &mut fastrand::Rng, deviation: f32) -> f32 {
    ((0..12).map(|_| rng.f32()).sum::<f32>() - 6.0) * deviation
}

fn tensor(rng: &mut fastrand::Rng, inputs: usize, outputs: usize) -> Int8Tensor {
    let mut values = AlignedBuffer::zeroed(inputs * outputs);
    values.fill_with(|| (bell(rng, 18.0) as i8).cast_unsigned());
    Int8Tensor {
        values: values.into(),
        outputs,
        inputs,
        multiplier: 18.0 * 17.0 * (inputs as f32).sqrt(),
    }
}

fn rate(products: usize, mut run: impl FnMut()) -> f64 {
    let (begun, mut best) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < Duration::from_millis(60) {
        let start = Instant::now();
        (0..4).for_each(|_| run());
        best = best.min(start.elapsed() / 4);
    }
    products as f64 / best.as_secs_f64() / 1e9
}

/// The rates of an attention product and of both feed-forward products. The last counts the zeros that it skips.
fn measure(
    kernel: Kernel,
    rows: usize,
    width: usize,
    hidden_width: usize,
) -> Result<[f64; 3], ForbiddenWeight> {
    let rng = &mut fastrand::Rng::with_seed(1);
    let square = kernel.pack(tensor(rng, width, width), &vec![0.0; width])?;
    // This bias leaves one value in five above zero.
    let expand = kernel.pack(tensor(rng, width, hidden_width), &vec![-0.8; hidden_width])?;
    let contract = kernel.pack_sparse(tensor(rng, hidden_width, width), &vec![0.0; width])?;
    let mut input = Rows::zeroed(rows, width);
    (0..rows).for_each(|row| input.row_mut(row).fill_with(|| bell(rng, 17.0)));
    let (mut quantized, mut hidden, mut output) = (
        QuantizedRows::default(),
        RectifiedRows::default(),
        Rows::default(),
    );
    kernel.quantize(&input, Scaling::Fixed(1.0), &mut quantized);
    Ok([
        rate(rows * width * width, || {
            square.multiply(&quantized, &mut output)
        }),
        rate(rows * width * hidden_width, || {
            expand.multiply_rectified(&quantized, 20.0, &mut hidden)
        }),
        rate(rows * width * hidden_width, || {
            contract.multiply(&mut hidden, &mut output)
        }),
    ])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let kernels = match std::env::args().nth(1) {
        Some(name) => vec![Kernel::named(&name)?],
        None => Kernel::available(),
    };
    println!("GMAC/s           width  rows  attention  expand  contract");
    for kernel in kernels {
        for ((width, hidden_width), rows) in WIDTHS
            .into_iter()
            .flat_map(|widths| ROWS.map(|rows| (widths, rows)))
        {
            let [attention, expand, contract] = measure(kernel, rows, width, hidden_width)?;
            println!("{kernel:16}{width:6}{rows:6}{attention:11.1}{expand:8.1}{contract:10.1}");
        }
    }
    Ok(())
}
