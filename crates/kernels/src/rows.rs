//! Float matrices laid out for 16 lanes.

use bytemuck::{Pod, Zeroable};

/// The lane count of every float step, whatever the CPU's register width.
pub const LANES: usize = 16;

/// Sixteen floats: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

/// A matrix with one row per token. Each row is padded to whole lines, and the padding never reaches a result.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    lines: Vec<Line>,
    count: usize,
    width: usize,
}

impl Rows {
    /// A matrix of zeros.
    pub fn zeroed(count: usize, width: usize) -> Self {
        Self {
            lines: vec![Line::default(); count * width.div_ceil(LANES)],
            count,
            width,
        }
    }

    /// A matrix with the given row alone.
    pub fn single(values: &[f32]) -> Self {
        let mut rows = Self::zeroed(1, values.len());
        rows.row_mut(0).copy_from_slice(values);
        rows
    }

    /// Changes the shape, reusing the memory. The values are unspecified until written, and the padding is zero.
    pub fn reshape(&mut self, count: usize, width: usize) {
        (self.count, self.width) = (count, width);
        let needed = count * self.stride();
        if self.lines.len() < needed {
            self.lines.reserve_exact(needed - self.lines.len());
            self.lines.resize(needed, Line::default());
        }
        if !width.is_multiple_of(LANES) {
            self.lines[..needed].fill(Line::default());
        }
    }

    /// Takes the shape and values of `other`, reusing the memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.reshape(other.count, other.width);
        self.all_lines_mut().copy_from_slice(other.all_lines());
    }

    /// The number of rows.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of values in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// One row, without its padding.
    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &bytemuck::must_cast_slice(self.lines(index))[..self.width]
    }

    /// One row, without its padding.
    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        let width = self.width;
        &mut bytemuck::must_cast_slice_mut(self.lines_mut(index))[..width]
    }

    /// One row, with its padding.
    #[inline]
    pub fn lines(&self, index: usize) -> &[Line] {
        &self.lines[index * self.stride()..][..self.stride()]
    }

    /// One row, with its padding.
    #[inline]
    pub fn lines_mut(&mut self, index: usize) -> &mut [Line] {
        let stride = self.stride();
        &mut self.lines[index * stride..][..stride]
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.width.div_ceil(LANES)
    }

    #[inline]
    pub(crate) fn all_lines(&self) -> &[Line] {
        &self.lines[..self.count * self.stride()]
    }

    #[inline]
    pub(crate) fn all_lines_mut(&mut self) -> &mut [Line] {
        let used = self.count * self.stride();
        &mut self.lines[..used]
    }
}

/// A line whose first `len` lanes hold `inside` and the rest `outside`.
#[inline(always)]
pub(crate) fn mask(len: usize, inside: f32, outside: f32) -> Line {
    let both = [[inside; LANES], [outside; LANES]];
    let mut line = Line::default();
    line.0
        .copy_from_slice(&both.as_flattened()[LANES - len..][..LANES]);
    line
}
