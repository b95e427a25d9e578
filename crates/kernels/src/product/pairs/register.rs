//! The instructions that products through pairs are made of.

use bytemuck::Pod;

use crate::product::Block;

/// An integer register, read as bytes, as 16-bit *pairs* or as 32-bit *sums*.
pub(crate) trait PairRegister: Pod {
    fn splat(quad: u32) -> Self;
    /// Multiplies unsigned by signed bytes, and adds neighbours into pairs, saturating.
    fn multiply_pairs(self, signed: Self) -> Self;
    fn add_pairs(self, other: Self) -> Self;
    fn subtract_pairs(self, other: Self) -> Self;
    /// The greater of each two signed pairs.
    fn max_pairs(self, other: Self) -> Self;
    fn pair_magnitudes(self) -> Self;
    /// Adds neighbouring pairs into sums.
    fn widen(self) -> Self;
    fn add_sums(self, other: Self) -> Self;
    /// Subtracts 128 from each byte.
    fn unshift(self) -> Self;
    fn magnitudes(self) -> Self;
    fn with_signs_of(self, other: Self) -> Self;
    /// Divides each pair by 16, rounding down.
    fn sixteenths(self) -> Self;
    /// The totals of the even and of the odd pairs.
    fn total_pairs(self) -> [u16; 2];
    /// The greatest of the pairs, none of which is negative.
    fn greatest_pair(self) -> u16;
    /// The total of the sums of register `i`, in lane `i`.
    fn totals(sums: &[Self]) -> Self;
    /// The fast loop: the pairs of `QUADS` quads of `ROWS` rows, which lie `stride` quads apart.
    fn sum_pairs<const N: usize, const ROWS: usize, const QUADS: usize>(
        input: &[u32],
        stride: usize,
        weights: &[Block; QUADS],
        start: [Self; N],
    ) -> [[Self; N]; ROWS];

    /// The squares of each pair of signed bytes, added and divided by 16. Each is rounded down by less than one.
    #[inline(always)]
    fn energies(self) -> Self {
        let magnitudes = self.magnitudes();
        magnitudes.multiply_pairs(magnitudes).sixteenths()
    }

    /// The sign trick. Both operands are signed.
    #[inline(always)]
    fn signed_product(self, weights: Self) -> Self {
        self.magnitudes()
            .multiply_pairs(weights.with_signs_of(self))
            .widen()
    }
}
