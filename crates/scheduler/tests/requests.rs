//! Requests on bare token ids. The library's tests cover the promises that its callers see.

use std::sync::mpsc::{self, Receiver};

use neroli_engine::{Engine, Member, Rules, Search, Transformer};
use neroli_kernels::Kernel;
use neroli_scheduler::{
    Admission, Dispatcher, Job, Load, Ranked, Scheduler, SharedEngine, Stopped, WhenFull,
};
use neroli_testkit::model::{Shape, Weights};

const GREEDY: Search = Search::GREEDY;

fn engine() -> SharedEngine {
    ensemble(&[Shape::SMALL])
}

fn ensemble(shapes: &[Shape]) -> SharedEngine {
    let member = |&shape: &Shape| {
        let file = Weights::generate(shape, 1).to_binary();
        Member {
            transformer: Transformer::load(file.as_slice().into(), Kernel::best(), true).unwrap(),
            weight: 1.0,
        }
    };
    let rules = Rules {
        end: 0,
        forbidden: None,
        shared_vocabulary: true,
        length_factor: 2.0,
        normalize: 1.0,
        word_penalty: 0.0,
    };
    SharedEngine::new(Engine::new(
        shapes.iter().map(member).collect(),
        None,
        rules,
    ))
}

fn scheduler(threads: usize) -> Scheduler {
    Scheduler::new(
        threads,
        0,
        Load {
            requests: 100,
            bytes: 100,
        },
    )
    .unwrap()
}

fn submit<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
    scheduler: &Scheduler,
    start: impl FnOnce(Dispatcher) -> F,
) -> Receiver<Result<T, Stopped>> {
    let (sender, receiver) = mpsc::channel();
    let start = |dispatcher| {
        let future = start(dispatcher);
        async move { Ok(future.await) }
    };
    let admission = Admission {
        priority: 1,
        bytes: 0,
        when_full: WhenFull::Wait,
    };
    scheduler
        .submit(admission, start, move |result| sender.send(result).unwrap())
        .unwrap();
    receiver
}

fn run(
    scheduler: &Scheduler,
    engine: &SharedEngine,
    jobs: Vec<Job>,
) -> Receiver<Result<Vec<Ranked>, Stopped>> {
    let engine = engine.clone();
    submit(scheduler, async move |dispatcher| {
        dispatcher.run(&engine, jobs).await
    })
}

fn job(tokens: &[u32]) -> Job {
    Job {
        tokens: tokens.into(),
        search: GREEDY,
        phrases: Vec::new(),
        guide: neroli_engine::Guide::Free,
    }
}

/// How many turns pass until the request has ended.
fn turns_until<T>(scheduler: &Scheduler, receiver: &Receiver<T>) -> usize {
    (1..)
        .find(|_| scheduler.work() && receiver.try_recv().is_ok())
        .unwrap()
}

#[test]
fn a_panic_fails_its_own_request_alone() {
    let (scheduler, engine) = (scheduler(0), engine());
    let sound = || run(&scheduler, &engine, vec![job(&[7, 8, 0]), job(&[9, 0])]);
    let expected = sound();
    while scheduler.work() {}
    let expected = expected.recv().unwrap().unwrap();
    let mismatched = ensemble(&[
        Shape::SMALL,
        Shape {
            tokens: 16,
            ..Shape::SMALL
        },
    ]);
    // The first panics in the encoder, the second in the decoder.
    for (own_engine, guilty) in [
        (&engine, job(&[u32::MAX, 0])),
        (&mismatched, job(&[5, 6, 7, 8, 0])),
    ] {
        let before = sound();
        let in_engine = run(&scheduler, own_engine, vec![guilty]);
        let in_task = submit::<(), _>(&scheduler, async |_| panic!("on purpose"));
        let after = sound();
        while scheduler.work() {}
        assert!(matches!(
            in_engine.recv().unwrap(),
            Err(Stopped::Panicked(_))
        ));
        assert!(
            matches!(in_task.recv().unwrap(), Err(Stopped::Panicked(message)) if message == "on purpose")
        );
        assert_eq!(
            [
                before.recv().unwrap().unwrap(),
                after.recv().unwrap().unwrap()
            ],
            [&expected[..], &expected[..]]
        );
    }
}

#[test]
fn a_long_step_leaves_the_only_worker_free_and_is_finished_at_the_end() {
    let (scheduler, (release, held)) = (scheduler(1), mpsc::channel());
    let long = submit(&scheduler, async |dispatcher| {
        dispatcher.step(1 << 20, move || held.recv().unwrap()).await
    });
    let failing = submit::<(), _>(&scheduler, async |dispatcher| {
        dispatcher.step(1 << 20, || panic!("aside")).await
    });
    assert!(
        run(&scheduler, &engine(), vec![job(&[7, 0])])
            .recv()
            .unwrap()
            .is_ok()
    );
    release.send(5).unwrap();
    drop(scheduler);
    assert_eq!(long.try_recv().unwrap().unwrap(), 5);
    assert!(
        matches!(failing.try_recv().unwrap(), Err(Stopped::Panicked(message)) if message == "aside")
    );
}

#[test]
fn a_sentence_waits_few_turns_behind_many_jobs_long_jobs_or_a_busy_task() {
    let engine = engine();
    let many: Vec<Job> = (0..5000)
        .map(|number| job(&[3 + number % 100, 3 + number / 100, 0]))
        .collect();
    let long: Vec<Job> = (3..40)
        .map(|token| job(&[[token; 250].as_slice(), &[0]].concat()))
        .collect();
    for jobs in [many, long, Vec::new()] {
        let (scheduler, own) = (scheduler(0), engine.clone());
        let _large = submit(&scheduler, async move |dispatcher| {
            dispatcher.run(&own, jobs).await;
            for _ in 0..1000 {
                dispatcher.pace(1 << 20).await;
            }
        });
        assert!((0..60).all(|_| scheduler.work()));
        let turns = turns_until(&scheduler, &run(&scheduler, &engine, vec![job(&[7, 8, 0])]));
        assert!(turns < 50, "{turns}");
    }
}
