//! Every kernel's products against sums worked out here, on ordinary and on extreme values.

use std::cell::RefCell;

use fastrand::Rng;
use neroli_kernels::{
    AlignedBuffer, Int8Tensor, Kernel, LANES, Line, Projection, QuantizedRows, Ranking,
    RectifiedRows, Rows, Scaling, Selection, Sweep,
};
use neroli_testkit::property_config;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::test_runner::TestRunner;

type Draw = fn(&mut Rng) -> i8;

const DRAWS: [Draw; 8] = [
    |rng| rng.i8(-20..=20) + rng.i8(-20..=20),
    // Now and then a pair to clip.
    |rng| {
        if rng.u8(..20) == 0 {
            rng.i8(-127..=127)
        } else {
            rng.i8(-30..=30)
        }
    },
    // Around the point where the bound on 16-bit sums fails.
    |rng| rng.i8(30..=34),
    |rng| rng.i8(-127..=127),
    |rng| if rng.bool() { 127 } else { -127 },
    |_| 127,
    |_| -127,
    |rng| if rng.u8(..5) == 0 { rng.i8(0..=127) } else { 0 },
];

struct Case {
    inputs: usize,
    weights: Vec<i8>,
    bias: Vec<f32>,
    input: Rows,
}

impl Case {
    fn new(
        rng: &mut Rng,
        (inputs, outputs, rows): (usize, usize, usize),
        weight: Draw,
        activation: Draw,
    ) -> Self {
        let mut input = Rows::zeroed(rows, inputs);
        for row in 0..rows {
            // Now and then a row stands out from its tile.
            let draw = if rng.u8(..5) == 0 {
                DRAWS[rng.usize(..DRAWS.len())]
            } else {
                activation
            };
            input.row_mut(row).fill_with(|| f32::from(draw(rng)) / 4.0);
        }
        let weights = (0..inputs * outputs).map(|_| weight(rng)).collect();
        Self {
            inputs,
            weights,
            bias: (0..outputs).map(|_| rng.f32() - 0.5).collect(),
            input,
        }
    }

    fn tensor(&self) -> Int8Tensor {
        let values = AlignedBuffer::from(bytemuck::cast_slice(&self.weights)).into();
        Int8Tensor {
            values,
            outputs: self.bias.len(),
            inputs: self.inputs,
            multiplier: 64.0,
        }
    }

    fn quantized(&self, kernel: Kernel) -> QuantizedRows {
        let mut quantized = QuantizedRows::default();
        kernel.quantize(&self.input, Scaling::Fixed(4.0), &mut quantized);
        quantized
    }

    fn expected(&self, row: usize, output: usize) -> f32 {
        let weights = &self.weights[output * self.inputs..];
        let sum: i32 = self
            .input
            .row(row)
            .iter()
            .zip(weights)
            .map(|(x, &w)| (x * 4.0) as i32 * i32::from(w))
            .sum();
        sum as f32 / 256.0 + self.bias[output]
    }
}

/// Tries each kind of weight with each kind of activation. A failure shrinks to the smallest sizes that show it.
fn for_all_cases(check: impl FnMut(Kernel, &Case, &mut Rng)) {
    let check = RefCell::new(check);
    let size = || prop_oneof![1..200_usize, (1..5_usize).prop_map(|blocks| 64 * blocks)];
    let sizes = (
        size(),
        size(),
        prop_oneof![19 => 1..15_usize, 1 => Just(70)],
    );
    let mut runner = TestRunner::new(property_config(3));
    for (weight, activation) in
        (0..DRAWS.len()).flat_map(|weight| (0..DRAWS.len()).map(move |other| (weight, other)))
    {
        // A runner counts its cases once, so each pair of kinds needs its own, with other sizes.
        let mut runner = TestRunner::new_with_rng(runner.config().clone(), runner.new_rng());
        let outcome = runner.run(&(&sizes, any::<u64>()), |(sizes, seed)| {
            let mut rng = Rng::with_seed(seed);
            let case = Case::new(&mut rng, sizes, DRAWS[weight], DRAWS[activation]);
            Kernel::available()
                .into_iter()
                .for_each(|kernel| check.borrow_mut()(kernel, &case, &mut rng));
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("draws {weight} and {activation}: {failure}"));
    }
}

fn identity(kernel: Kernel, quantized: &QuantizedRows, width: usize) -> Rows {
    let mut values = AlignedBuffer::zeroed(width * width);
    values
        .iter_mut()
        .step_by(width + 1)
        .for_each(|value| *value = 1);
    let tensor = Int8Tensor {
        values: values.into(),
        outputs: width,
        inputs: width,
        multiplier: 1.0,
    };
    let mut output = Rows::default();
    kernel
        .pack(tensor, &vec![0.0; width])
        .unwrap()
        .multiply(quantized, &mut output);
    output
}

#[test]
fn matrix_products_are_exact() {
    let mut output = Rows::default();
    for_all_cases(|kernel, case, _| {
        kernel
            .pack(case.tensor(), &case.bias)
            .unwrap()
            .multiply(&case.quantized(kernel), &mut output);
        for row in 0..case.input.count() {
            let expected: Vec<f32> = (0..case.bias.len())
                .map(|column| case.expected(row, column))
                .collect();
            assert_eq!(output.row(row), expected, "{kernel}");
        }
    });
}

#[test]
fn rectified_products_are_rounded_and_clamped_and_sparse_ones_exact() {
    let (mut hidden, mut output) = (RectifiedRows::default(), Rows::default());
    for_all_cases(|kernel, first, rng| {
        let multiplier = [1.0 / 64.0, 1.0, 4.0][rng.usize(..3)];
        kernel
            .pack(first.tensor(), &first.bias)
            .unwrap()
            .multiply_rectified(&first.quantized(kernel), multiplier, &mut hidden);

        let (inputs, draw) = (first.bias.len(), DRAWS[rng.usize(..DRAWS.len())]);
        let mut input = Rows::zeroed(first.input.count(), inputs);
        for row in 0..input.count() {
            let rectify = |column| {
                (first.expected(row, column) * multiplier)
                    .round_ties_even()
                    .clamp(0.0, 127.0)
                    / 4.0
            };
            input
                .row_mut(row)
                .copy_from_slice(&(0..inputs).map(rectify).collect::<Vec<_>>());
        }
        let bias = vec![0.0; [256, 384, rng.usize(1..200), rng.usize(1..200)][rng.usize(..4)]];
        let second = Case {
            inputs,
            weights: (0..inputs * bias.len()).map(|_| draw(rng)).collect(),
            bias,
            input,
        };
        kernel
            .pack_sparse(second.tensor(), &second.bias)
            .unwrap()
            .multiply(&mut hidden, &mut output);
        for row in 0..second.input.count() {
            let expected = (0..second.bias.len())
                .map(|column| second.expected(row, column) * 4.0 / multiplier);
            assert_eq!(output.row(row), expected.collect::<Vec<_>>(), "{kernel}");
        }
    });
}

#[test]
fn table_products_are_exact() {
    let mut output = Rows::default();
    for_all_cases(|kernel, case, rng| {
        let ids: Vec<u32> = (0..rng.usize(1..70))
            .map(|_| rng.u32(..case.bias.len() as u32))
            .collect();
        let rows = rng.usize(..case.input.count())..case.input.count();
        let selection = Selection::new(&ids, &case.bias);
        let projection = Projection {
            rows: rows.clone(),
            selection: &selection,
            output: &mut output,
        };
        kernel
            .table(case.tensor())
            .unwrap()
            .multiply(&case.quantized(kernel), &mut [projection]);
        for (index, row) in rows.enumerate() {
            let expected: Vec<f32> = ids
                .iter()
                .map(|&id| case.expected(row, id as usize))
                .collect();
            assert_eq!(output.row(index), expected, "{kernel}");
        }
    });
}

fn assert_sweeps(kernel: Kernel, case: &Case, first_row: usize) {
    let (table, input, rows) = (
        kernel.table(case.tensor()).unwrap(),
        case.quantized(kernel),
        first_row..case.input.count(),
    );
    let mut bias = vec![Line([f32::NEG_INFINITY; LANES]); case.bias.len().div_ceil(LANES)];
    bytemuck::cast_slice_mut(&mut bias)[..case.bias.len()].copy_from_slice(&case.bias);
    let (mut sweep, mut output, mut rankings) = (
        Sweep::default(),
        Rows::default(),
        vec![Ranking::default(); rows.len()],
    );
    rankings
        .iter_mut()
        .for_each(|ranking| ranking.reset(2, false, [0].into_iter()));
    table.rank_all(
        &input,
        rows.clone(),
        &bias,
        &mut sweep,
        &mut output,
        &mut rankings,
    );
    table.multiply_all(&input, rows.clone(), &bias, &mut sweep, &mut output);
    for (index, row) in rows.enumerate() {
        let expected: Vec<f32> = (0..case.bias.len())
            .map(|column| case.expected(row, column))
            .collect();
        assert_eq!(output.row(index), expected, "{kernel}");
        let mut best: Vec<(usize, f32)> = expected.into_iter().enumerate().skip(1).collect();
        best.sort_by(|one, other| other.1.total_cmp(&one.1));
        assert_eq!(
            rankings[index].best(),
            &best[..best.len().min(2)],
            "{kernel}"
        );
    }
}

#[test]
fn sweeps_are_exact_and_find_the_best_for_any_number_of_rows() {
    for_all_cases(|kernel, case, rng| {
        assert_sweeps(kernel, case, rng.usize(..case.input.count().min(3)))
    });
    for (width, rows) in [(256, 18), (384, 3), (512, 2), (40, 43), (64, 83)] {
        let case = Case::new(
            &mut Rng::with_seed(1),
            (width, 2500, rows),
            DRAWS[1],
            DRAWS[0],
        );
        Kernel::available()
            .into_iter()
            .for_each(|kernel| assert_sweeps(kernel, &case, 1));
    }
}

/// Parallel vectors meet the Cauchy–Schwarz bound, so these sums cross the edge of 16 bits exactly where it does: in a
/// whole interval, in its halves and in its quarters.
#[test]
fn sums_at_the_edge_of_sixteen_bits_are_exact() {
    let mut output = Rows::default();
    for (weight, kernel) in [-64, -32, 9, 17, 31, 33, 47, 64]
        .into_iter()
        .flat_map(|w| Kernel::available().into_iter().map(move |k| (w, k)))
    {
        for value in -127..=127 {
            let input = Rows::single(&[value as f32 / 4.0; 64]);
            let case = Case {
                inputs: 64,
                weights: vec![weight; 64 * 16],
                bias: vec![0.0; 16],
                input,
            };
            kernel
                .pack(case.tensor(), &case.bias)
                .unwrap()
                .multiply(&case.quantized(kernel), &mut output);
            assert_eq!(
                output.row(0),
                [case.expected(0, 0); 16],
                "{kernel}: {value} × {weight}"
            );
        }
    }
}

/// The limits must hold for the worst part of an interval, in the worst row of a tile.
#[test]
fn one_large_quarter_in_one_row_is_exact() {
    let mut output = Rows::default();
    for (kernel, quarter) in Kernel::available()
        .into_iter()
        .flat_map(|kernel| (0..8).map(move |quarter| (kernel, quarter)))
    {
        let columns = 16 * quarter..16 * (quarter + 1);
        let weight = |index: usize| {
            if columns.contains(&(index % 128)) {
                64
            } else {
                1
            }
        };
        let mut case = Case {
            inputs: 128,
            weights: (0..128 * 16).map(weight).collect(),
            bias: vec![0.0; 16],
            input: Rows::zeroed(6, 128),
        };
        let matrix = kernel.pack(case.tensor(), &case.bias).unwrap();
        for value in [-127.0, -65.0, -64.0, 60.0, 63.0, 64.0, 127.0] {
            case.input.row_mut(quarter % 6)[columns.clone()].fill(value / 4.0);
            matrix.multiply(&case.quantized(kernel), &mut output);
            for row in 0..6 {
                assert_eq!(
                    output.row(row),
                    [case.expected(row, 0); 16],
                    "{kernel}: {value}"
                );
            }
        }
    }
}

#[test]
fn quantising_rounds_ties_to_even_and_clamps() {
    let input = Rows::single(&[
        0.5,
        1.5,
        -0.5,
        -2.5,
        126.6,
        500.0,
        -500.0,
        f32::INFINITY,
        f32::NAN,
    ]);
    for kernel in Kernel::available() {
        let mut quantized = QuantizedRows::default();
        kernel.quantize(&input, Scaling::Fixed(1.0), &mut quantized);
        let expected = [0.0, 2.0, 0.0, -2.0, 127.0, 127.0, -127.0, 127.0, -127.0];
        assert_eq!(
            identity(kernel, &quantized, input.width()).row(0),
            expected,
            "{kernel}"
        );
    }
}

#[test]
fn scaling_per_row_keeps_small_rows_precise() {
    let mut input = Rows::zeroed(3, 2);
    input.row_mut(0).copy_from_slice(&[-127.0 * 64.0, 64.0]);
    input
        .row_mut(1)
        .copy_from_slice(&[3.0 / 1024.0, 127.0 / 1024.0]);
    for kernel in Kernel::available() {
        let mut quantized = QuantizedRows::default();
        kernel.quantize(&input, Scaling::PerRow, &mut quantized);
        let output = identity(kernel, &quantized, 2);
        (0..3).for_each(|row| assert_eq!(output.row(row), input.row(row), "{kernel}"));
    }
}

#[test]
fn a_weight_of_minus_128_is_refused() {
    let mut case = Case::new(&mut Rng::with_seed(1), (70, 70, 1), DRAWS[0], DRAWS[0]);
    *case.weights.last_mut().unwrap() = i8::MIN;
    for kernel in Kernel::available() {
        assert!(
            kernel.pack(case.tensor(), &case.bias).is_err() && kernel.table(case.tensor()).is_err()
        );
        assert!(kernel.pack_sparse(case.tensor(), &case.bias).is_err());
    }
}

#[test]
fn kernels_are_found_by_name() {
    for kernel in Kernel::available() {
        assert_eq!(
            Kernel::named(&kernel.name().to_uppercase().replace('-', "_")).unwrap(),
            kernel
        );
    }
    assert!(
        Kernel::named("abacus")
            .unwrap_err()
            .to_string()
            .contains("scalar")
    );
}
