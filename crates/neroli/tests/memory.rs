//! Weights exist once, and go when nothing needs them. One test, as the allocator counts for the whole process.

#![allow(unsafe_code, reason = "counting allocations takes a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use neroli::{AlignedBuffer, Bundle, Config, Model, Options, Service};
use neroli_testkit::model::{Shape, Weights};

struct Counting;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(
            LIVE.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promises are the ones that this needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promises are the ones that this needs.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `work` returns, and the most that it had allocated at once.
fn peak_of<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = LIVE.load(Relaxed);
    PEAK.store(before, Relaxed);
    (work(), PEAK.load(Relaxed) - before)
}

#[test]
fn weights_are_never_duplicated_and_are_freed_with_their_last_request() {
    let file = Weights::generate(
        Shape {
            tokens: 2000,
            ..Shape::TINY
        },
        1,
    )
    .to_binary();
    let load = |bundle: Bundle| {
        Model::new(
            &Config::new(),
            bundle.vocabulary(neroli_testkit::vocabulary::generate(2000, 1)),
        )
        .unwrap()
    };
    let overhead = file.len() / 7;

    let (_, copied) = peak_of(|| load(Bundle::new().weights(file.as_slice())));
    assert!(
        (file.len()..file.len() + overhead).contains(&copied),
        "{copied} for {}",
        file.len()
    );

    let baseline = LIVE.load(Relaxed);
    let buffer = AlignedBuffer::from(file.as_slice());
    let (model, reused) = peak_of(|| load(Bundle::new().weights(buffer)));
    assert!(reused < overhead, "{reused} for {}", file.len());

    let service = Service::builder().workers(4).build().unwrap();
    let (_, working) = peak_of(|| {
        service.translate_many(&model, ["One.", "Two.", "Three.", "Four."], &Options::new())
    });
    assert!(working < overhead, "{working}");

    let handle = service.translate(model, "The request keeps the model alive.", &Options::new());
    handle.wait().unwrap();
    assert!(LIVE.load(Relaxed) < baseline + overhead);
}
