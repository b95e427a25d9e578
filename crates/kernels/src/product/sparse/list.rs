//! Lists the values of rectified rows that are not zero, and cuts the lists into runs.

use std::ops::Range;

use bytemuck::{cast_slice, must_cast_slice};

use super::SparseRegister;
use crate::product::{BLOCK, QuantizedRows};

/// Values whose bounds are added up at once, while a run has room for them all.
const CHUNK: usize = 16;

/// Activations after a ReLU: int8 values from 0 to 127, never shifted.
#[derive(Default)]
pub struct RectifiedRows {
    pub(crate) values: QuantizedRows,
    list: List,
}

/// The listed values of several rows. Each row takes an even number of entries.
#[derive(Default)]
pub(crate) struct List {
    inputs: Vec<u16>,
    values: Vec<u8>,
    /// The peaks of the row being listed.
    peaks: Vec<u8>,
    runs: Vec<Range<usize>>,
    /// Each row's part of `runs`.
    rows: Vec<Range<usize>>,
}

/// Room to list one row in. Each slice is a block longer than the row, so that whole registers can be stored.
pub(crate) struct Entries<'a> {
    pub inputs: &'a mut [u16],
    pub values: &'a mut [u8],
    pub peaks: &'a mut [u8],
}

/// For each byte, the places of its set bits, and their count.
static BITS: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut case = 0;
    while case < 256 * 8 {
        let (byte, bit) = (case / 8, case % 8);
        if byte >> bit & 1 == 1 {
            places[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        case += 1;
    }
    (places, counts)
};

/// The places of a byte's set bits, and their count.
#[inline(always)]
pub(crate) fn set_bits(byte: u8) -> ([u16; 8], usize) {
    (BITS.0[usize::from(byte)], BITS.1[usize::from(byte)].into())
}

impl RectifiedRows {
    /// The length of a row with its padding, whose stale values only ever meet weights of zero.
    pub(crate) fn stride(&self) -> usize {
        self.values.stride() * BLOCK
    }

    #[inline(always)]
    pub(super) fn list<R: SparseRegister>(&mut self, rows: Range<usize>, peaks: &[u8]) -> &List {
        let list = &mut self.list;
        list.runs.clear();
        list.rows.clear();
        list.peaks.resize(peaks.len() + BLOCK, 0);
        let mut start = 0;
        for row in rows {
            let room = start..start + peaks.len() + BLOCK;
            list.reserve(room.end);
            let (inputs, values) = (&mut list.inputs[room.clone()], &mut list.values[room]);
            let count = R::list(
                must_cast_slice(self.values.row(row)),
                peaks,
                Entries {
                    inputs,
                    values,
                    peaks: &mut list.peaks,
                },
            );
            // Zeros fill the last pair and the last chunk.
            inputs[count] = 0;
            values[count..count + CHUNK].fill(0);
            list.cut_runs(start, count.next_multiple_of(2));
            start += count.next_multiple_of(2);
        }
        list
    }

    /// Lists each row as one run of whole quads, by a function that needs no peaks.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn list_in_quads(
        &mut self,
        rows: Range<usize>,
        list_row: impl Fn(&[u8], &mut [u16], &mut [u8]) -> usize,
    ) -> &List {
        let (room, list) = (self.stride() + BLOCK, &mut self.list);
        list.runs.clear();
        let mut start = 0;
        for row in rows {
            list.reserve(start + room);
            let (inputs, values) = (&mut list.inputs[start..], &mut list.values[start..]);
            let count = list_row(must_cast_slice(self.values.row(row)), inputs, values);
            inputs[count..count + 4].fill(0);
            values[count..count + 4].fill(0);
            list.runs.push(start..start + count.next_multiple_of(4));
            start += count.next_multiple_of(4);
        }
        list
    }
}

/// Lists by a table, as the CPU could never predict the end of a loop over the bits that `positive` gives.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
#[inline(always)]
pub(crate) fn list_by_table<R: bytemuck::Pod>(
    row: &[u8],
    peaks: &[u8],
    entries: Entries,
    positive: impl Fn(R) -> u32,
) -> usize {
    assert!(entries.inputs.len() >= row.len() + 8 && peaks.len() == row.len());
    let (mut count, mut base) = (0, [0_u16; 8]);
    for &register in cast_slice::<_, R>(row) {
        let bits = positive(register);
        for byte in 0..size_of::<R>() / 8 {
            let (mut places, found) = set_bits((bits >> (8 * byte)) as u8);
            for lane in 0..8 {
                places[lane] += base[lane];
                base[lane] = base[lane].wrapping_add(8);
            }
            // SAFETY: `count` is at most the number of values seen, and the assertion leaves room for eight more.
            unsafe {
                entries
                    .inputs
                    .as_mut_ptr()
                    .add(count)
                    .cast::<[u16; 8]>()
                    .write(places)
            };
            count += found;
        }
    }
    let (inputs, listed_values, listed_peaks) = (
        &entries.inputs[..count],
        &mut entries.values[..count],
        &mut entries.peaks[..count],
    );
    for index in 0..count {
        let input = usize::from(inputs[index]);
        // SAFETY: each listed input is a place in `row`, which is as long as `peaks`.
        (listed_values[index], listed_peaks[index]) =
            unsafe { (*row.get_unchecked(input), *peaks.get_unchecked(input)) };
    }
    count
}

#[inline(always)]
fn bound<const N: usize>(values: &[u8; N], peaks: &[u8; N]) -> i32 {
    let mut bound = 0;
    for index in 0..N {
        bound += i32::from(values[index]) * i32::from(peaks[index]);
    }
    bound
}

impl List {
    #[inline(always)]
    fn reserve(&mut self, len: usize) {
        if self.values.len() < len {
            self.values.resize(len, 0);
            self.inputs.resize(len, 0);
        }
    }

    /// The inputs and the values of each row that was listed in quads.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn quads(&self) -> impl Iterator<Item = (&[[u16; 4]], &[[u8; 4]])> {
        self.runs.iter().map(|run| {
            (
                self.inputs[run.clone()].as_chunks().0,
                self.values[run.clone()].as_chunks().0,
            )
        })
    }

    #[inline(always)]
    fn cut_runs(&mut self, first: usize, count: usize) {
        let first_run = self.runs.len();
        let (values, peaks) = (
            self.values[first..].as_chunks::<CHUNK>().0,
            self.peaks.as_chunks::<CHUNK>().0,
        );
        let (mut start, mut total) = (first, 0);
        for chunk in 0..count.div_ceil(CHUNK) {
            let own = bound(&values[chunk], &peaks[chunk]);
            if total + own <= i16::MAX.into() {
                total += own;
            } else if own <= i16::MAX.into() {
                self.runs.push(start..first + chunk * CHUNK);
                (start, total) = (first + chunk * CHUNK, own);
            } else {
                // Any one pair fits.
                for pair in
                    (first + chunk * CHUNK..first + count.min((chunk + 1) * CHUNK)).step_by(2)
                {
                    self.runs.push(start..pair);
                    (start, total) = (pair, i16::MAX.into());
                }
            }
        }
        self.runs.push(start..first + count);
        self.rows.push(first_run..self.runs.len());
    }

    /// The runs of each row.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = &[Range<usize>]> {
        self.rows.iter().map(|runs| &self.runs[runs.clone()])
    }

    /// The inputs and the values of a run's pairs.
    #[inline(always)]
    pub fn pairs(&self, run: &Range<usize>) -> (&[[u16; 2]], &[[u8; 2]]) {
        (
            self.inputs[run.clone()].as_chunks().0,
            self.values[run.clone()].as_chunks().0,
        )
    }
}
