//! A screen must choose what the full product does, bit for bit, on every kernel.

use fastrand::Rng;
use neroli_kernels::{
    AlignedBuffer, Int8Tensor, Kernel, LANES, Line, QuantizedRows, Ranking, Rows, Scaling, Screen,
    ScreenScratch, Table,
};

/// It is no multiple of a panel, so the last one has padding.
const TOKENS: usize = 4100;
const WIDTH: usize = 128;
const MOST_STEPS_TO_LEARN: usize = 60;

/// An output layer in which, as in a real one, some directions matter much more than others.
struct Layer {
    kernel: Kernel,
    weights: Vec<i8>,
    table: Table,
    bias: Vec<Line>,
    scaling: Scaling,
    screen: Screen,
    scratch: ScreenScratch,
}

fn bell(rng: &mut Rng) -> f32 {
    (rng.f32() + rng.f32() + rng.f32() - 1.5) * 2.0
}

impl Layer {
    fn new(kernel: Kernel, scaling: Scaling, rng: &mut Rng) -> Self {
        let spread = |column: usize| if column.is_multiple_of(3) { 36.0 } else { 9.0 };
        let mut weights: Vec<i8> = (0..TOKENS * WIDTH)
            .map(|index| (5.0 + bell(rng) * spread(index % WIDTH)) as i8)
            .collect();
        // Twins tie, and the lower one must win. Near twins differ by less than any bound can tell.
        weights.copy_within(..500 * WIDTH, 3600 * WIDTH);
        for row in 3850..TOKENS {
            weights[row * WIDTH + rng.usize(..WIDTH)] += 1;
        }
        let mut bias = vec![Line([f32::NEG_INFINITY; LANES]); TOKENS.div_ceil(LANES)];
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut bias);
        values[..TOKENS].fill_with(|| bell(rng) - 40.0);
        values.copy_within(..500, 3600);
        let tensor = Int8Tensor {
            values: AlignedBuffer::from(bytemuck::cast_slice(&weights)).into(),
            outputs: TOKENS,
            inputs: WIDTH,
            multiplier: 200.0,
        };
        Self {
            kernel,
            weights,
            table: kernel.table(tensor).unwrap(),
            bias,
            scaling,
            screen: Screen::default(),
            scratch: ScreenScratch::default(),
        }
    }

    /// Inputs that each point at one token, more or less clearly.
    fn inputs(&self, count: usize, noise: f32, rng: &mut Rng) -> Rows {
        let mut inputs = Rows::zeroed(count, WIDTH);
        for row in 0..count {
            let weights = &self.weights[rng.usize(..TOKENS) * WIDTH..];
            for (value, &weight) in inputs.row_mut(row).iter_mut().zip(weights) {
                *value = 1.0 + f32::from(weight) / 10.0 + noise * bell(rng);
            }
        }
        inputs
    }

    /// The best token of each input but the first, with the bits of its logit.
    fn best(&mut self, inputs: &Rows, excluded: &[usize], is_screened: bool) -> Vec<(usize, u32)> {
        let mut quantized = QuantizedRows::default();
        self.kernel.quantize(inputs, self.scaling, &mut quantized);
        let rows = 1..inputs.count();
        let mut rankings = vec![Ranking::default(); rows.len()];
        for ranking in &mut rankings {
            ranking.reset(1, false, excluded.iter().copied());
        }
        let (logits, scratch) = (&mut Rows::default(), &mut self.scratch);
        if is_screened {
            let layer = (&self.table, self.bias.as_slice());
            self.screen
                .rank_all(layer, &quantized, rows, scratch, logits, &mut rankings);
        } else {
            let sweep = &mut scratch.sweep;
            self.table
                .rank_all(&quantized, rows, &self.bias, sweep, logits, &mut rankings);
        }
        let best = rankings.iter().flat_map(Ranking::best);
        best.map(|&(token, logit)| (token, logit.to_bits()))
            .collect()
    }

    fn learn(&mut self, mut inputs: impl FnMut(&Self) -> Rows) -> bool {
        for _ in 0..MOST_STEPS_TO_LEARN {
            if !self.screen.is_in_use() {
                self.best(&inputs(self), &[], true);
            }
        }
        self.screen.is_in_use()
    }

    /// Also once the winners are excluded, which leaves closer races.
    fn assert_same(&mut self, inputs: &Rows) {
        let mut excluded = vec![0];
        for _ in 0..2 {
            let expected = self.best(inputs, &excluded, false);
            assert_eq!(
                self.best(inputs, &excluded, true),
                expected,
                "{}",
                self.kernel
            );
            excluded.extend(expected.iter().map(|&(token, _)| token));
        }
    }
}

#[test]
fn a_screen_finds_the_best_row_of_the_full_product() {
    for (seed, kernel) in (1..).zip(Kernel::available()) {
        for scaling in [Scaling::Fixed(8.0), Scaling::PerRow] {
            let rng = &mut Rng::with_seed(seed);
            let mut layer = Layer::new(kernel, scaling, rng);
            assert!(layer.learn(|layer| layer.inputs(33, 0.3, rng)), "{kernel}");
            // The noisy ones are nothing like those that it has learnt from.
            for (count, noise) in [(2, 0.3), (40, 0.0), (40, 0.3), (20, 3.0), (8, 300.0)] {
                layer.assert_same(&layer.inputs(count, noise, rng));
            }
        }
    }
}

#[test]
fn inputs_at_the_ends_of_the_range_get_the_same_answer() {
    let rng = &mut Rng::with_seed(1);
    let mut layer = Layer::new(Kernel::best(), Scaling::PerRow, rng);
    assert!(layer.learn(|layer| layer.inputs(33, 0.3, rng)));
    for factor in [0.0, 1e-30, 1e-5, -1.0, 1e6, 1e30, f32::INFINITY, f32::NAN] {
        let mut inputs = layer.inputs(6, 0.3, rng);
        inputs
            .row_mut(3)
            .iter_mut()
            .for_each(|value| *value *= factor);
        layer.assert_same(&inputs);
    }
}

#[test]
fn nothing_is_screened_where_no_row_stands_out_or_a_bias_is_not_finite() {
    let rng = &mut Rng::with_seed(1);
    let mut layer = Layer::new(Kernel::best(), Scaling::PerRow, rng);
    assert!(!layer.learn(|layer| layer.inputs(33, 300.0, rng)));

    let mut layer = Layer::new(Kernel::best(), Scaling::PerRow, rng);
    layer.bias[7].0[1] = f32::NEG_INFINITY;
    assert!(!layer.learn(|layer| layer.inputs(33, 0.3, rng)));
    layer.assert_same(&layer.inputs(9, 0.3, rng));
}
