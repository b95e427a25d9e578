//! Sixteen float lanes, made of as many registers as the instruction set needs.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use crate::rows::{LANES, Line};

/// The integer sums of 16 outputs.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Sums(pub [i32; LANES]);

/// One float register. Each operation is the IEEE 754 one, lane by lane.
pub(crate) trait Register: Pod {
    fn splat(value: f32) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`, also for zeros and NaN.
    fn max(self, other: Self) -> Self;
    /// `if self < other { self } else { other }`, also for zeros and NaN.
    fn min(self, other: Self) -> Self;
    /// A bit for each lane in which `self >= other`.
    fn lanes_reaching(self, other: Self) -> u32;
    /// Moves each lane's low bits into its exponent field.
    fn low_bits_to_exponent(self) -> Self;
    /// Reads each lane's bits as an `i32`, and converts that.
    fn integers_to_floats(self) -> Self;
    /// Takes lanes from `self` and `other` in turn: those of their first halves, and then those of their second.
    fn zip(self, other: Self) -> [Self; 2];
    /// Combines the lanes by halves: lane `i` with lane `i + n / 2`, until one is left.
    fn fold<F: Fold>(self) -> f32;
    /// The lowest byte of each of the 16 lanes in `registers`.
    fn low_bytes(registers: &[Self]) -> [u8; LANES];
}

/// A way to combine lanes.
pub(crate) trait Fold {
    fn combine<R: Register>(low: R, high: R) -> R;
}

struct Sum;
struct Greatest;

impl Fold for Sum {
    #[inline(always)]
    fn combine<R: Register>(low: R, high: R) -> R {
        low.add(high)
    }
}

impl Fold for Greatest {
    #[inline(always)]
    fn combine<R: Register>(low: R, high: R) -> R {
        low.max(high)
    }
}

/// What the float steps are written against.
pub(crate) trait Vector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const REGISTERS: usize;

    fn splat(value: f32) -> Self;
    fn load(line: &Line) -> Self;
    fn from_sums(sums: Sums) -> Self;
    fn line(self) -> Line;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn lanes_reaching(self, other: Self) -> u32;
    fn low_bits_to_exponent(self) -> Self;
    fn low_bytes(self) -> [u8; LANES];
    fn sum(self) -> f32;
    fn greatest(self) -> f32;
    /// Turns a square of 16 lines, `stride` apart, into `output`. Those past the first `count` are taken to be zeros.
    fn transpose(
        input: &[Line],
        stride: usize,
        count: usize,
        output: &mut [Line],
        output_stride: usize,
    );
}

/// `N` registers that hold 16 lanes between them.
#[derive(Clone, Copy)]
pub(crate) struct Registers<R, const N: usize>([R; N]);

impl<R: Register, const N: usize> Registers<R, N> {
    #[inline(always)]
    fn fold<F: Fold>(mut self) -> f32 {
        let mut half = N / 2;
        while half > 0 {
            for index in 0..half {
                self.0[index] = F::combine(self.0[index], self.0[index + half]);
            }
            half /= 2;
        }
        self.0[0].fold::<F>()
    }
}

macro_rules! lane_wise {
    ($name:ident $(, $other:ident)?) => {
        #[inline(always)]
        fn $name(mut self $(, $other: Self)?) -> Self {
            for index in 0..N {
                self.0[index] = self.0[index].$name($($other.0[index])?);
            }
            self
        }
    };
}

macro_rules! operators {
    ($($operator:ident $name:ident),*) => {$(
        impl<R: Register, const N: usize> $operator for Registers<R, N> {
            type Output = Self;
            lane_wise!($name, other);
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<R: Register, const N: usize> Vector for Registers<R, N> {
    const REGISTERS: usize = N;

    lane_wise!(max, other);
    lane_wise!(min, other);
    lane_wise!(low_bits_to_exponent);

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([R::splat(value); N])
    }

    #[inline(always)]
    fn load(line: &Line) -> Self {
        Self(*bytemuck::must_cast_ref(line))
    }

    #[inline(always)]
    fn from_sums(sums: Sums) -> Self {
        let mut registers: [R; N] = bytemuck::must_cast(sums);
        for register in &mut registers {
            *register = register.integers_to_floats();
        }
        Self(registers)
    }

    #[inline(always)]
    fn line(self) -> Line {
        bytemuck::must_cast(self.0)
    }

    #[inline(always)]
    fn lanes_reaching(self, other: Self) -> u32 {
        let mut lanes = 0;
        for index in 0..N {
            lanes |= self.0[index].lanes_reaching(other.0[index]) << (index * LANES / N);
        }
        lanes
    }

    #[inline(always)]
    fn low_bytes(self) -> [u8; LANES] {
        R::low_bytes(&self.0)
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        self.fold::<Sum>()
    }

    #[inline(always)]
    fn greatest(self) -> f32 {
        self.fold::<Greatest>()
    }

    #[inline(always)]
    fn transpose(
        input: &[Line],
        stride: usize,
        count: usize,
        output: &mut [Line],
        output_stride: usize,
    ) {
        let (side, output) = (LANES / N, &mut output[..(LANES - 1) * output_stride + 1]);
        // Each square of one register's side is turned by itself: zipping its halves once for each bit of an index.
        for down in 0..N {
            for across in 0..N {
                let mut square = [R::splat(0.0); LANES];
                for (row, register) in (down * side..).zip(&mut square[..side]) {
                    if row < count {
                        *register = Self::load(&input[row * stride]).0[across];
                    }
                }
                for _ in 0..side.ilog2() {
                    let before = square;
                    for row in 0..side / 2 {
                        [square[2 * row], square[2 * row + 1]] =
                            before[row].zip(before[row + side / 2]);
                    }
                }
                for (row, &register) in (across * side..).zip(&square[..side]) {
                    bytemuck::must_cast_mut::<_, [R; N]>(&mut output[row * output_stride])[down] =
                        register;
                }
            }
        }
    }
}

/// Adding this to a float of modest size rounds it to an integer, ties to even, and leaves that integer in the low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;
