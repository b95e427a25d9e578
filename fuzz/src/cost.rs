//! Fails a target whose time or memory is out of proportion to its input.
//!
//! A fuzzer's inputs are too small for quadratic work to show, so a slice of some of them is repeated until it would.
//! Time is the thread's CPU time, which other programs hardly change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::time::Duration;

use cpu_time::ThreadTime;
use fastrand::Rng;
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// The first size to which a parser's input is grown.
pub const PARSING: usize = 4096;
/// The same where a model runs, which is slower.
pub const TRANSLATING: usize = 512;

/// Growing an input costs as much as many small ones, so only one in this many is grown.
const GROW_ONE_IN: u8 = 64;
/// Each size is this many times the last.
const STEP: usize = 8;
/// Linear work grows 8 times in a step, and quadratic work 64 times.
const MOST_GROWTH: u32 = 20;

#[derive(Debug)]
struct Cost {
    time: Duration,
    memory: usize,
}

impl Cost {
    /// Fails at once on a cost that no input of this size should have, sanitizers included.
    fn of(input: &[u8], target: &impl Fn(&[u8])) -> Self {
        ALLOCATOR.reset_peak_usage();
        let (before, start) = (ALLOCATOR.current_usage(), ThreadTime::now());
        target(input);
        let cost = Self {
            time: start.elapsed(),
            memory: ALLOCATOR.peak_usage().saturating_sub(before),
        };
        let size = input.len();
        let most = Self {
            time: Duration::from_millis(5000 + size as u64),
            memory: (16 << 20) + 1000 * size,
        };
        assert!(
            cost.time <= most.time && cost.memory <= most.memory,
            "{cost:?} for {size} bytes"
        );
        cost
    }

    /// Whether its time, and whether its memory, grew too fast.
    fn outgrows(&self, smaller: &Self) -> [bool; 2] {
        [
            self.time > smaller.time * MOST_GROWTH + Duration::from_micros(500),
            self.memory > smaller.memory * MOST_GROWTH as usize + (64 << 10),
        ]
    }
}

/// For a file that states its own size, and so cannot be grown.
pub fn check_once(input: &[u8], target: impl Fn(&[u8])) {
    Cost::of(input, &target);
}

/// Runs `target` on the input, and perhaps on grown ones, the smallest of `first_size`.
pub fn check_bytes(input: &[u8], first_size: usize, target: impl Fn(&[u8])) {
    Cost::of(input, &target);
    let Some(slice) = slice_to_repeat(input) else {
        return;
    };
    let cost_at = |size: usize| {
        let repeated = input[slice.clone()].repeat(size.div_ceil(slice.len()));
        Cost::of(
            &[&input[..slice.start], &repeated, &input[slice.end..]].concat(),
            &target,
        )
    };
    // One steep step may be noise, or an input that takes another path. Two in a row, in the same cost, are a finding.
    let (small, medium) = (cost_at(first_size), cost_at(first_size * STEP));
    let first = medium.outgrows(&small);
    if first.contains(&true) {
        let large = cost_at(first_size * STEP * STEP);
        let text = String::from_utf8_lossy(&input[slice.clone()]);
        let twice = first
            .into_iter()
            .zip(large.outgrows(&medium))
            .any(|(first, second)| first && second);
        assert!(
            !twice,
            "repeating {text:?} at {slice:?} costs {small:?}, {medium:?}, {large:?}"
        );
    }
}

/// [`check_bytes`] for text.
pub fn check_text(input: &str, first_size: usize, target: impl Fn(&str)) {
    check_bytes(input.as_bytes(), first_size, |bytes| {
        target(str::from_utf8(bytes).unwrap())
    });
}

/// Depends on the input alone, so that a finding can be repeated. It never cuts a character of UTF-8.
fn slice_to_repeat(input: &[u8]) -> Option<Range<usize>> {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut rng = Rng::with_seed(hasher.finish());
    if input.is_empty() || rng.u8(..GROW_ONE_IN) > 0 {
        return None;
    }
    let boundary = |from: usize| {
        (from..input.len())
            .find(|&at| input[at] & 0xC0 != 0x80)
            .unwrap_or(input.len())
    };
    let start = boundary(rng.usize(..input.len()));
    let longest = [4, 16, 128][rng.usize(..3)];
    let end = boundary(start + rng.usize(1..=longest));
    (start < end).then_some(start..end)
}
