//! Whatever is edited and wherever a run fails, a person's text is kept, and the machine's is never taken for it.

pub mod faults;
mod world;

use std::fs;

use self::faults::Fault;
use self::world::{Machine, SourceKind, World};
use crate::Mode;

const MODES: [Mode; 5] = [
    Mode::Update,
    Mode::Update,
    Mode::Update,
    Mode::Plain,
    Mode::Overwrite,
];

fn run(world: &mut World, mode: Mode) {
    world.run(mode, |_| {}, || false);
}

/// Says whether the run had that many steps.
fn run_with_fault(world: &mut World, mode: Mode, step: usize, fault: Fault) -> bool {
    world.history.push(format!("{fault:?} at step {step}"));
    faults::arm(step, fault);
    let mut has_struck = false;
    let disarm = || {
        has_struck = faults::disarm();
        has_struck
    };
    world.run(mode, |_| {}, disarm);
    has_struck
}

fn edit_at_random(world: &mut World) {
    for kind in SourceKind::ALL {
        if world.rng.usize(..3) == 0 {
            world.correct(kind);
        }
        if world.rng.bool() {
            world.edit_source(kind);
        }
    }
}

#[test]
fn any_history_of_edits_runs_and_faults_keeps_what_a_person_wrote() {
    let machine = Machine::new();
    for seed in 0..25 {
        let mut world = World::new(&machine, seed);
        run(&mut world, Mode::Update);
        for _ in 0..10 {
            edit_at_random(&mut world);
            let mode = MODES[world.rng.usize(..MODES.len())];
            let step = world.rng.usize(..40);
            match world.rng.usize(..4) {
                0 => drop(run_with_fault(&mut world, mode, step, Fault::Error)),
                1 => drop(run_with_fault(&mut world, mode, step, Fault::Kill)),
                2 => {
                    // So the page is written, and that after the correction is saved.
                    world.edit_source(SourceKind::Markdown);
                    world.run(mode, |world| world.correct(SourceKind::Markdown), || false);
                }
                _ => run(&mut world, mode),
            }
        }
        run(&mut world, Mode::Update);
    }
}

#[test]
fn a_fault_at_every_step_of_a_run_is_mended_by_the_next() {
    let machine = Machine::new();
    let new = World::new(&machine, 0);
    let mut cases = vec![(new, Mode::Update)];
    for (seed, mode) in [(1, Mode::Update), (2, Mode::Plain), (3, Mode::Overwrite)] {
        let mut world = World::new(&machine, seed);
        run(&mut world, Mode::Update);
        for kind in SourceKind::ALL {
            if mode != Mode::Plain && kind != SourceKind::Copy {
                world.correct(kind);
                world.correct(kind);
            }
            for _ in 0..4 {
                world.edit_source(kind);
            }
        }
        cases.push((world, mode));
    }
    for (mut start, mode) in cases {
        for fault in [Fault::Error, Fault::Kill] {
            for step in 0.. {
                let mut world = start.fork();
                if !run_with_fault(&mut world, mode, step, fault) {
                    assert!(step > 20, "only {step} steps");
                    break;
                }
                edit_at_random(&mut world);
                run(&mut world, Mode::Update);
            }
        }
    }
}

#[test]
fn an_output_that_is_restored_after_a_kill_keeps_its_old_record() {
    let machine = Machine::new();
    let mut start = World::new(&machine, 4);
    run(&mut start, Mode::Update);
    start.edit_source(SourceKind::Markdown);
    for step in 0.. {
        let mut killed = start.fork();
        if !run_with_fault(&mut killed, Mode::Update, step, Fault::Kill) {
            break;
        }
        // As `git checkout` does: the old files come back, and the untracked ones stay.
        let mut restored = start.fork();
        for entry in fs::read_dir(killed.path("out", ""))
            .unwrap()
            .map(Result::unwrap)
        {
            let path = restored.path("out", entry.file_name().to_str().unwrap());
            if !path.exists() {
                fs::copy(entry.path(), path).unwrap();
            }
        }
        run(&mut restored, Mode::Update);
    }
}
