//! The directions in which both a table's rows and its inputs vary most.

use crate::{AlignedBuffer, FloatMatrix, Kernel, LANES, Rows};

/// Rounds of subspace iteration. More rule out hardly any more rows.
const ROUNDS: usize = 5;

/// How much more the inputs count than the table's rows. Of the values tried on two real models, it left fewest rows.
const WEIGHT_OF_INPUTS: f32 = 4.0;

/// Every direction is given this much variance, so that none vanishes when a sample has too few.
const RIDGE: f32 = 1e-3;

/// The relative error of one operation on floats.
pub(super) const ROUNDING: f32 = f32::EPSILON / 2.0;

/// The scatter of this many vectors is worked out at a time, to need little memory.
const SCATTERED_TOGETHER: usize = 128;

/// A set of vectors, around their mean.
pub(super) struct Spread<'a> {
    pub mean: Vec<f32>,
    /// One after another.
    centred: &'a [f32],
    /// The sum of their squared lengths.
    total: f32,
}

impl<'a> Spread<'a> {
    pub fn new(vectors: &'a mut [f32], width: usize) -> Self {
        let count = vectors.len() / width;
        let mut mean = vec![0.0; width];
        for vector in vectors.chunks_exact(width) {
            add_scaled(&mut mean, vector, 1.0 / count as f32);
        }
        for vector in vectors.chunks_exact_mut(width) {
            add_scaled(vector, &mean, -1.0);
        }
        Self {
            mean,
            centred: vectors,
            total: dot(vectors, vectors),
        }
    }

    /// The typical distance from the mean.
    pub fn radius(&self) -> f32 {
        (self.total / (self.centred.len() / self.mean.len()) as f32).sqrt()
    }

    /// Adds their covariance to a square matrix, scaled to a trace of `weight`.
    fn add_covariance(&self, kernel: Kernel, weight: f32, sums: &mut [f32]) {
        let width = self.mean.len();
        let mut scatter = Rows::default();
        for vectors in self.centred.chunks(SCATTERED_TOGETHER * width) {
            let columns = transpose(vectors, width);
            kernel.multiply_floats(&columns, &matrix(vectors, width), &mut scatter);
            for (index, sums) in sums.chunks_exact_mut(width).enumerate() {
                add_scaled(sums, scatter.row(index), weight / self.total);
            }
        }
    }
}

/// The matrix that projects on `count` directions. It makes no vector longer, which is all that the bound relies on.
pub(super) fn fit(kernel: Kernel, rows: &Spread, inputs: &Spread, count: usize) -> FloatMatrix {
    let width = rows.mean.len();
    let mut combined = vec![0.0; width * width];
    for index in 0..width {
        combined[index * width + index] = RIDGE / width as f32;
    }
    rows.add_covariance(kernel, 1.0, &mut combined);
    inputs.add_covariance(kernel, WEIGHT_OF_INPUTS, &mut combined);
    let combined = matrix(&combined, width);

    let (mut directions, mut between) = (Rows::zeroed(count, width), Rows::default());
    for index in 0..count {
        directions.row_mut(index)[index] = 1.0;
    }
    for _ in 0..ROUNDS {
        kernel.multiply_floats(&directions, &combined, &mut between);
        kernel.multiply_floats(&between, &combined, &mut directions);
        orthonormalise(&mut directions);
    }
    // Rounding leaves the first pass slightly askew.
    let finished = orthonormalise(&mut directions);

    let shrinking = 1.0 / largest_gain(&finished, width);
    let columns = transpose(&finished, width);
    let columns = (0..width).flat_map(|column| columns.row(column));
    matrix(
        &Vec::from_iter(columns.map(|value| value * shrinking)),
        count,
    )
}

/// Gram–Schmidt, in place. It also returns the rows, one after another.
fn orthonormalise(rows: &mut Rows) -> Vec<f32> {
    let mut finished: Vec<f32> = Vec::new();
    for index in 0..rows.count() {
        let row = rows.row_mut(index);
        for earlier in finished.chunks_exact(row.len()) {
            add_scaled(row, earlier, -dot(row, earlier));
        }
        let scale = 1.0 / length(row);
        row.iter_mut().for_each(|value| *value *= scale);
        finished.extend_from_slice(row);
    }
    finished
}

/// No less than the factor by which projecting on these unit `directions` can lengthen a vector.
///
/// Its square is the largest eigenvalue of their Gram matrix, which by Gershgorin is at most that matrix's largest
/// absolute row sum. Each entry is off by less than `width` roundings, and twice that covers the sums and the scaling.
fn largest_gain(directions: &[f32], width: usize) -> f32 {
    let mut largest: f32 = 0.0;
    for one in directions.chunks_exact(width) {
        let others = directions.chunks_exact(width);
        largest = largest.max(others.map(|other| dot(one, other).abs()).sum());
    }
    (largest + 2.0 * directions.len() as f32 * ROUNDING).sqrt()
}

/// `values` has a row of `outputs` for each input.
fn matrix(values: &[f32], outputs: usize) -> FloatMatrix {
    let bytes = AlignedBuffer::from(bytemuck::cast_slice(values));
    FloatMatrix::new(bytes.into(), values.len() / outputs, &vec![0.0; outputs])
}

fn transpose(vectors: &[f32], width: usize) -> Rows {
    let mut columns = Rows::zeroed(width, vectors.len() / width);
    for (index, vector) in vectors.chunks_exact(width).enumerate() {
        for (column, &value) in vector.iter().enumerate() {
            columns.row_mut(column)[index] = value;
        }
    }
    columns
}

#[inline(never)]
pub(super) fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}

/// The length of each is a multiple of 16. With a sum for each lane, it vectorises.
#[inline(never)]
pub(super) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (one, other) in one
        .as_chunks::<LANES>()
        .0
        .iter()
        .zip(other.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    sums.iter().sum()
}

pub(super) fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt()
}
