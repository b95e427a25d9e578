//! The float steps: close to double precision, and the same bits on every kernel.

use std::sync::Arc;

use fastrand::Rng;
use neroli_kernels::{
    Activation, AlignedBuffer, AttentionScratch, FloatMatrix, FloatTable, Kernel, KeyValues, LANES,
    Line, Ranking, Rows, Selection,
};
use neroli_testkit::property_config;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, prop_oneof, proptest};
use proptest::sample::select;

fn random(rng: &mut Rng, count: usize, width: usize, size: f32) -> Rows {
    let mut rows = Rows::zeroed(count, width);
    (0..count).for_each(|row| rows.row_mut(row).fill_with(|| (rng.f32() - 0.4) * size));
    rows
}

fn flat(rows: &Rows) -> Vec<f32> {
    (0..rows.count())
        .flat_map(|row| rows.row(row).to_vec())
        .collect()
}

fn doubles(values: &[f32]) -> Vec<f64> {
    values.iter().copied().map(f64::from).collect()
}

fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

fn check(expected: &[f64], run: impl Fn(Kernel) -> Vec<f32>) {
    let reference = run(Kernel::SCALAR);
    assert_eq!(reference.len(), expected.len());
    for (&ours, exact) in reference.iter().zip(expected) {
        assert!(
            (f64::from(ours) - exact).abs() < 1e-4 * exact.abs().max(1.0),
            "{ours} is not {exact}"
        );
    }
    let bits = |values: &[f32]| {
        values
            .iter()
            .map(|value| value.to_bits())
            .collect::<Vec<_>>()
    };
    for kernel in Kernel::available() {
        assert_eq!(bits(&run(kernel)), bits(&reference), "{kernel}");
    }
}

#[test]
fn layer_norm() {
    proptest!(property_config(60), |(count in 1..10_usize, width in 2..100_usize, seed: u64)| {
        let mut rng = Rng::with_seed(seed);
        let [input, update, scale, bias] = [count, count, 1, 1].map(|count| random(&mut rng, count, width, 4.0));
        let mut expected = Vec::new();
        let sums: Vec<f32> = flat(&input).iter().zip(flat(&update)).map(|(x, update)| x + update).collect();
        for row in doubles(&sums).chunks(width) {
            let mean = row.iter().sum::<f64>() / width as f64;
            let deviation = (row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / width as f64 + 1e-6).sqrt();
            let (scale, bias) = (doubles(scale.row(0)), doubles(bias.row(0)));
            expected.extend((0..width).map(|at| scale[at] * (row[at] - mean) / deviation + bias[at]));
        }
        check(&expected, |kernel| {
            let mut rows = input.clone();
            kernel.add_and_normalize(&mut rows, &update, &scale, &bias);
            flat(&rows)
        });
    });
}

#[test]
fn activations() {
    let input = random(&mut Rng::with_seed(2), 9, 70, 150.0);
    for activation in [Activation::Relu, Activation::Swish, Activation::Gelu] {
        let exact = |z: f64| match activation {
            Activation::Relu => z.max(0.0),
            Activation::Swish => z * sigmoid(z),
            Activation::Gelu => z * sigmoid(1.702 * z),
        };
        check(
            &doubles(&flat(&input))
                .into_iter()
                .map(exact)
                .collect::<Vec<_>>(),
            |kernel| {
                let mut rows = input.clone();
                kernel.activate(&mut rows, activation);
                flat(&rows)
            },
        );
    }
}

#[test]
fn recurrence() {
    let mut rng = Rng::with_seed(3);
    let [cell, forget, values] = [(); 3].map(|()| random(&mut rng, 1, 90, 12.0));
    let [c, f, v] = [&cell, &forget, &values].map(|rows| doubles(rows.row(0)));
    let next: Vec<f64> = (0..90)
        .map(|at| sigmoid(f[at]) * c[at] + (1.0 - sigmoid(f[at])) * v[at])
        .collect();
    check(
        &[
            next.clone(),
            next.iter().map(|value| value.max(0.0)).collect(),
        ]
        .concat(),
        |kernel| {
            let (mut cell, mut values) = (cell.clone(), values.clone());
            kernel.recur(cell.lines_mut(0), forget.lines(0), values.lines_mut(0));
            [cell.row(0), values.row(0)].concat()
        },
    );
}

#[test]
fn attention() {
    let (head_widths, sizes) = (
        select(vec![3_usize, 16, 20, 32, 48, 64]),
        (1..12_usize, 1..70_usize),
    );
    proptest!(property_config(80), |(heads in 1..4_usize, head_width in head_widths, (count, tokens) in sizes, seed: u64)| {
        let (mut rng, width) = (Rng::with_seed(seed), heads * head_width);
        let [queries, keys, values] = [count, tokens, tokens].map(|count| random(&mut rng, count, width, 5.0));
        let (mut expected, mut first_head) = (Vec::new(), Vec::new());
        for (row, head) in (0..count).flat_map(|row| (0..heads).map(move |head| (row, head))) {
            let part = |rows: &Rows, row| doubles(&rows.row(row)[head * head_width..][..head_width]);
            let score = |token| part(&queries, row).iter().zip(part(&keys, token)).map(|(q, k)| q * k).sum::<f64>();
            let weights: Vec<f64> = (0..tokens).map(|t| (score(t) / (head_width as f64).sqrt()).exp()).collect();
            let shares: Vec<f64> = weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect();
            expected
                .extend((0..head_width).map(|at| (0..tokens).map(|t| shares[t] * part(&values, t)[at]).sum::<f64>()));
            if head == 0 {
                first_head = shares;
            }
        }
        check(&[expected.clone(), first_head].concat(), |kernel| {
            let (mut memory, mut scratch) = (KeyValues::default(), AttentionScratch::default());
            // What an earlier sentence left behind must not show.
            kernel.remember(&queries, &queries, 0..count, heads, &mut memory);
            kernel.remember(&keys, &values, 0..tokens, heads, &mut memory);
            let (mut together, mut alone) = (Rows::zeroed(count, width), Rows::zeroed(count, width));
            kernel.attend(&queries, 0..count, &memory, None, &mut scratch, &mut together);
            let shares: Vec<f32> = scratch.first_head(count - 1).collect();
            for row in 0..count {
                kernel.attend(&queries, row..row + 1, &memory, Some(&memory), &mut scratch, &mut alone);
            }
            assert_eq!((flat(&together), &shares), (flat(&alone), &scratch.first_head(0).collect()), "{kernel}");
            [flat(&together), shares].concat()
        });

        let by_head = |parts: &[&[f32]]| {
            let mut rows = Rows::zeroed(parts.len() * heads, head_width);
            parts.concat().chunks(head_width).enumerate().for_each(|(row, head)| rows.row_mut(row).copy_from_slice(head));
            rows
        };
        let step = |token| Arc::new(by_head(&[queries.row(0), keys.row(token), values.row(token)]));
        let steps: Vec<_> = (0..tokens).map(step).collect();
        check(&expected[..width], |kernel| {
            let (mut output, scratch) = (vec![0.0; width], &mut AttentionScratch::default());
            kernel.attend_to_past(&by_head(&[queries.row(0)]), &steps, &steps[1..], heads, scratch, &mut output);
            output
        });
    });
}

#[test]
fn float_products() {
    let size = || prop_oneof![1..80_usize, Just(64)];
    proptest!(property_config(40), |(count in 1..8_usize, inputs in size(), outputs in size(), seed: u64)| {
        let mut rng = Rng::with_seed(seed);
        let [input, weights, bias] =
            [(count, inputs), (inputs, outputs), (1, outputs)].map(|(c, w)| random(&mut rng, c, w, 2.0));
        let column = |output: usize| (0..inputs).map(|at| weights.row(at)[output]).collect::<Vec<_>>();
        let exact = |(row, output): (usize, usize)| {
            let products = doubles(input.row(row)).into_iter().zip(doubles(&column(output))).map(|(x, w)| x * w);
            products.sum::<f64>() + f64::from(bias.row(0)[output])
        };
        let expected: Vec<f64> =
            (0..count).flat_map(|row| (0..outputs).map(move |output| (row, output))).map(exact).collect();
        let region = |values: Vec<f32>| AlignedBuffer::from(bytemuck::cast_slice(&values)).into();
        let matrix = FloatMatrix::new(region(flat(&weights)), inputs, bias.row(0));
        let table = FloatTable::new(region((0..outputs).flat_map(column).collect()), inputs);
        let selection = Selection::new(&(0..outputs as u32).collect::<Vec<_>>(), bias.row(0));
        check(&expected.repeat(2), |kernel| {
            let (mut product, mut logits) = (Rows::default(), Rows::default());
            kernel.multiply_floats(&input, &matrix, &mut product);
            kernel.project_floats(&input, 0..count, &table, &selection, &mut logits);
            [flat(&product), flat(&logits)].concat()
        });
    });
}

#[test]
fn logit_reductions() {
    // Few distinct values, so that ties are common.
    let values = vec((-40..10_i8).prop_map(f32::from), 1..300);
    proptest!(property_config(100), |(values in values, wanted in 1..20_usize, part in 1..8_usize, excluded in 0..40_usize)| {
        let mut lines = vec![Line([f32::NEG_INFINITY; LANES]); values.len().div_ceil(LANES)];
        bytemuck::cast_slice_mut(&mut lines)[..values.len()].copy_from_slice(&values);
        let mut best: Vec<usize> = (0..values.len()).filter(|&column| column != excluded).collect();
        best.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
        let total = doubles(&values).iter().map(|value| value.exp()).sum::<f64>().ln();
        let expected: Vec<f64> = best.iter().take(wanted).map(|&column| column as f64).chain([total; 2]).collect();
        check(&expected, |kernel| {
            let mut ranking = Ranking::default();
            ranking.reset(wanted, true, [excluded].into_iter());
            for (index, lines) in lines.clone().chunks_mut(part).enumerate() {
                kernel.rank(lines, index * part * LANES, &mut ranking);
            }
            let columns = ranking.best().iter().map(|&(column, _)| column as f32);
            columns.chain([ranking.normalizer().unwrap(), kernel.log_sum_exp(&lines)]).collect()
        });
    });
}

#[test]
fn float_weights_are_rounded_and_transposed() {
    proptest!(property_config(40), |(rows in 1..40_usize, columns in 1..40_usize, seed: u64)| {
        let mut weights = flat(&random(&mut Rng::with_seed(seed), rows, columns, 3.0));
        let multiplier = 127.0 / weights.iter().fold(0.0, |largest, weight| weight.abs().max(largest));
        let byte = |index: usize| (weights[index] * multiplier).round_ties_even() as i8 as u8;
        let plain: Vec<u8> = (0..weights.len()).map(byte).collect();
        let turned: Vec<u8> = (0..weights.len()).map(|index| byte(index % rows * columns + index / rows)).collect();
        let mut output = vec![0; weights.len()];
        for kernel in Kernel::available() {
            for (columns, expected) in [(None, &plain), (Some(columns), &turned)] {
                assert_eq!(kernel.quantize_weights(bytemuck::cast_slice(&weights), columns, &mut output), Some(multiplier));
                assert_eq!(&output, expected, "{kernel}");
            }
        }
        weights[rows - 1] = f32::NAN;
        assert_eq!(Kernel::best().quantize_weights(bytemuck::cast_slice(&weights), None, &mut output), None);
    });
}
