//! Gathers inputs, and then makes the codes, a little in each step so that no step is held up for long.

use std::mem;

use bytemuck::must_cast_slice;

use super::basis::{Spread, dot, fit};
use super::codes::{Codes, Encoding};
use super::search::Search;
use crate::product::BLOCK;
use crate::{Line, QuantizedRows, Ranking, Rows, Table};

/// The inputs, and the rows of the table, that the directions are fitted to. A thousand inputs are about 30 sentences.
const FEWEST_INPUTS: usize = 1024;
const MOST_INPUTS: usize = 2048;
const ROWS: usize = 2048;

/// Making the codes takes about as long as the full product with this many inputs for each column of the table. They
/// are made only once that much time has gone into the product, so a short job never pays for them.
const COST_FOR_EACH_COLUMN: usize = 8;

/// A step waits for memory, so it takes as long as this many inputs of a large batch, however few it has.
const LEAST_COST_OF_STEP: usize = 4;

/// A smaller table takes too little time to be worth it, and a wider one too long to fit.
const FEWEST_ROWS: usize = 2 * ROWS;
const WIDEST: usize = 1024;

/// How far the best logit must be above the mean, as a share of the most that typical lengths allow. Real models have
/// over a half. With much less, as from random weights, every bound reaches the best logit.
const LEAST_LEAD: f32 = 0.35;

/// A row that is multiplied by itself costs about four of the full product, and the codes save half of that product.
const MOST_SHARE_LEFT: f32 = 0.1;

/// The codes are tried on at least this many inputs.
const TRIALS: usize = 32;

const PARTS_IN_A_STEP: usize = 4;

pub(super) enum Learning {
    Gathering(Sample),
    Encoding(Codes),
    Trying {
        codes: Codes,
        inputs: usize,
        rows_left: usize,
    },
}

#[derive(Default)]
pub(super) struct Sample {
    /// One after another.
    inputs: Vec<f32>,
    /// The sum of their best logits.
    best_total: f32,
    /// The time that the full product has taken, counted in inputs.
    spent: usize,
}

impl Default for Learning {
    fn default() -> Self {
        Self::Gathering(Sample::default())
    }
}

impl Learning {
    /// Takes the batch of `search`, which the full product has ranked. It gives the outcome once there is one.
    pub fn advance(
        &mut self,
        table: &Table,
        bias: &[Line],
        search: &mut Search,
        rankings: &[Ranking],
    ) -> Option<Option<Codes>> {
        match mem::take(self).next(table, bias, search, rankings) {
            Some(Self::Trying {
                codes,
                inputs,
                rows_left,
            }) if inputs >= TRIALS => {
                let share_left = rows_left as f32 / (inputs * table.rows()) as f32;
                Some((share_left <= MOST_SHARE_LEFT).then_some(codes))
            }
            Some(next) => {
                *self = next;
                None
            }
            None => Some(None),
        }
    }

    /// It is `None` if the table cannot be screened.
    fn next(
        self,
        table: &Table,
        bias: &[Line],
        search: &mut Search,
        rankings: &[Ranking],
    ) -> Option<Self> {
        match self {
            Self::Gathering(mut sample) => {
                let directions = count_directions(table)?;
                sample.add(table, &search.batch, rankings)?;
                let is_ready = sample.inputs.len() >= FEWEST_INPUTS * table.width
                    && sample.spent >= COST_FOR_EACH_COLUMN * table.width;
                if !is_ready {
                    return Some(Self::Gathering(sample));
                }
                begin_codes(table, must_cast_slice(bias), sample, directions).map(Self::Encoding)
            }
            Self::Encoding(mut codes) => {
                let mut scratch = Encoding::default();
                for _ in 0..PARTS_IN_A_STEP {
                    codes.add_part(table, must_cast_slice(bias), &mut scratch)?;
                    if codes.is_complete() {
                        return Some(Self::Trying {
                            codes,
                            inputs: 0,
                            rows_left: 0,
                        });
                    }
                }
                Some(Self::Encoding(codes))
            }
            Self::Trying {
                codes,
                inputs,
                rows_left,
            } => {
                let mut spare = vec![Ranking::default(); rankings.len()];
                for ranking in &mut spare {
                    ranking.reset(1, false, [].into_iter());
                }
                let left = search.rank(&codes, table, bias, &mut Rows::default(), &mut spare)?;
                Some(Self::Trying {
                    codes,
                    inputs: inputs + rankings.len(),
                    rows_left: rows_left + left,
                })
            }
        }
    }
}

/// About half of the width, in whole blocks.
fn count_directions(table: &Table) -> Option<usize> {
    let is_suitable = table.rows() >= FEWEST_ROWS
        && (2 * BLOCK..=WIDEST).contains(&table.width)
        && table.width.is_multiple_of(BLOCK);
    is_suitable.then_some(table.width / BLOCK / 2 * BLOCK)
}

impl Sample {
    fn add(&mut self, table: &Table, batch: &QuantizedRows, rankings: &[Ranking]) -> Option<()> {
        self.spent += rankings.len().max(LEAST_COST_OF_STEP);
        let room = MOST_INPUTS - self.inputs.len() / table.width;
        for (index, ranking) in rankings.iter().enumerate().take(room) {
            let start = self.inputs.len();
            self.inputs.resize(start + table.width, 0.0);
            table
                .kernel
                .dequantize(batch, index, &mut self.inputs[start..]);
            self.best_total += ranking.best().first()?.1;
        }
        Some(())
    }
}

fn begin_codes(
    table: &Table,
    bias: &[f32],
    mut sample: Sample,
    directions: usize,
) -> Option<Codes> {
    let best = sample.best_total / (sample.inputs.len() / table.width) as f32;
    let mut rows = vec![0.0; ROWS * table.width];
    let mut mean_bias = 0.0;
    for (index, row) in rows.chunks_exact_mut(table.width).enumerate() {
        let id = index * table.rows() / ROWS;
        table.look_up(id as u32, row);
        mean_bias += bias[id] / ROWS as f32;
    }
    let rows = Spread::new(&mut rows, table.width);
    let inputs = Spread::new(&mut sample.inputs, table.width);
    let lead = best - mean_bias - dot(&rows.mean, &inputs.mean);
    if lead < LEAST_LEAD * rows.radius() * inputs.radius() {
        return None;
    }
    let projection = fit(table.kernel, &rows, &inputs, directions);
    Codes::new(table, projection, [rows.mean, inputs.mean])
}
