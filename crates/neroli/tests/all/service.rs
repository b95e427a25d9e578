//! The service's promises: every request resolves once, alike, and in a sensible order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use neroli::{Error, Model, Options, Priority, Route, Service};
use neroli_testkit::model::Shape;

fn model(seed: u64) -> Model {
    let folder = tempfile::tempdir().unwrap();
    neroli_testkit::write_model(folder.path(), Shape::SMALL, seed).unwrap();
    Model::open(&folder).unwrap()
}

/// The guards would translate again much of what random weights write, and so blur the counts.
fn raw() -> Options {
    Options::new().raw(true)
}

fn service(workers: usize) -> Service {
    Service::builder()
        .workers(workers)
        .cache_size(0)
        .build()
        .unwrap()
}

fn document(sentences: usize) -> String {
    (0..sentences)
        .map(|number| format!("Line {number} is here.\n"))
        .collect()
}

#[test]
fn ten_thousand_requests_from_32_threads_each_resolve_once_with_their_own_translation() {
    let (first, second) = (model(1), model(2));
    let routes = [
        Route::from(&first),
        Route::from(&second),
        Route::pivot(&first, &second),
    ];
    let texts: Vec<String> = (0..150)
        .map(|number| format!("No {number}. ").repeat(number % 3) + &format!("go {number}"))
        .collect();
    let alone = |route, text| {
        service(0)
            .translate(route, text, &raw())
            .wait()
            .unwrap()
            .target
            .into_text()
    };
    let expected: Vec<Vec<String>> = routes
        .iter()
        .map(|route| texts.iter().map(|text| alone(route, text)).collect())
        .collect();

    let service = Service::builder()
        .workers(3)
        .cache_size(20)
        .queue_requests(300)
        .build()
        .unwrap();
    let (sender, receiver) = mpsc::channel();
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for seed in 0..32 {
            let (service, routes, texts, next, sender) =
                (&service, &routes, &texts, &next, sender.clone());
            scope.spawn(move || {
                let (mut rng, mut doomed) = (fastrand::Rng::with_seed(seed), Vec::new());
                while let id @ ..10_000 = next.fetch_add(1, Ordering::Relaxed) {
                    let (route, text, cancels) =
                        (rng.usize(..3), rng.usize(..texts.len()), rng.u8(..4) == 0);
                    let options = raw().priority(
                        [Priority::Low, Priority::Normal, Priority::High][rng.usize(..3)],
                    );
                    let sender = sender.clone();
                    let report =
                        move |result| sender.send((id, route, text, cancels, result)).unwrap();
                    if rng.u8(..8) == 0 {
                        let handle = service.translate(&routes[route], &texts[text], &options);
                        cancels.then(|| handle.cancel());
                        report(handle.wait());
                    } else {
                        let ticket =
                            service.translate_then(&routes[route], &texts[text], &options, report);
                        doomed.extend(cancels.then_some(ticket));
                    }
                    doomed
                        .pop_if(|_| rng.bool())
                        .inspect(|ticket| ticket.cancel());
                }
            });
        }
    });
    drop(sender);

    let (mut resolved, mut cancelled) = (vec![0; 10_000], 0);
    for (id, route, text, cancels, result) in receiver {
        resolved[id] += 1;
        match result {
            Ok(response) => assert_eq!(response.target.text(), expected[route][text]),
            Err(Error::Cancelled) if cancels => cancelled += 1,
            Err(other) => panic!("{other}"),
        }
    }
    assert!(resolved.iter().all(|&count| count == 1) && cancelled > 100);
    let stats = service.stats();
    assert_eq!(
        (
            stats.pending,
            stats.completed,
            stats.cancelled,
            stats.failed
        ),
        (0, 10_000 - cancelled, cancelled, 0)
    );
}

#[test]
fn waiting_awaiting_and_callbacks_agree_with_any_number_of_workers() {
    let (model, options) = (model(1), raw());
    let expected = service(0)
        .translate(&model, document(40), &options)
        .wait()
        .unwrap();
    for workers in [0, 1, 3] {
        let service = service(workers);
        assert_eq!(
            pollster::block_on(service.translate(&model, document(40), &options)).unwrap(),
            expected
        );
        let lines = service.translate_many(&model, document(40).split_inclusive('\n'), &options);
        assert_eq!(
            lines
                .into_iter()
                .map(|line| line.unwrap().target.into_text())
                .collect::<String>(),
            expected.target.text()
        );

        let (sender, receiver) = mpsc::channel();
        service.translate_then(&model, document(40), &options, move |result| {
            sender.send(result).unwrap()
        });
        let handle = service.translate(&model, document(40), &options);
        drop(service);
        assert!(
            handle.is_finished(),
            "dropping the service finishes queued work"
        );
        assert_eq!(
            [
                handle.wait().unwrap(),
                receiver.try_recv().unwrap().unwrap()
            ],
            [expected.clone(), expected.clone()]
        );
    }
}

#[test]
fn submitting_does_no_work_and_the_source_is_not_copied() {
    let (service, text) = (service(0), document(300));
    let address = text.as_ptr();
    let handle = service.translate(model(1), text, &raw());
    let mut seen = vec![handle.progress()];
    while service.work() {
        seen.push(handle.progress());
    }
    assert_eq!(
        (
            seen[0].total,
            seen[seen.len() - 1].done,
            seen[seen.len() - 1].total
        ),
        (0, 300, 300)
    );
    assert!(
        seen.is_sorted_by_key(|progress| progress.done)
            && seen
                .iter()
                .any(|progress| (1..300).contains(&progress.done))
    );
    assert_eq!(handle.wait().unwrap().source.text().as_ptr(), address);
}

#[test]
fn requests_share_batches() {
    let service = service(0);
    service.translate_many(model(1), document(60).lines(), &raw());
    assert!(
        service.stats().sentences == 60 && service.stats().batches < 15,
        "{:?}",
        service.stats()
    );
}

#[test]
fn a_full_queue_refuses_or_waits_and_an_empty_one_takes_any_size() {
    let (model, options) = (model(1), raw());
    for builder in [
        Service::builder().queue_requests(1),
        Service::builder().queue_bytes(10),
    ] {
        let service = builder.workers(0).build().unwrap();
        let large = service
            .try_translate(Route::pivot(&model, &model), document(20), &options)
            .unwrap();
        assert!(matches!(
            service.try_translate(&model, "More.", &options),
            Err(Error::Busy)
        ));
        let waited = service.translate(&model, "More.", &options);
        assert!(large.is_finished() && !waited.is_finished());
        drop(waited);
        assert!(
            service
                .try_translate(&model, "More.", &options)
                .unwrap()
                .wait()
                .is_ok()
        );
        assert_eq!((service.stats().refused, service.stats().cancelled), (1, 1));
    }
}

#[test]
fn urgent_and_short_requests_overtake_a_document() {
    let (service, model) = (service(0), model(1));
    let long = service.translate(&model, document(2000), &raw());
    while long.progress().done == 0 {
        service.work();
    }
    let before = long.progress().done;
    service
        .translate(&model, "Now.", &raw().priority(Priority::High))
        .wait()
        .unwrap();
    assert_eq!(long.progress().done, before);
    service.translate(&model, "Soon.", &raw()).wait().unwrap();
    assert!(long.progress().done < 500);
}

#[test]
fn a_low_priority_does_not_starve() {
    let (service, model) = (service(0), model(1));
    let low = service.translate(&model, "Later.", &raw().priority(Priority::Low));
    let high = service.translate(&model, document(5000), &raw().priority(Priority::High));
    low.wait().unwrap();
    assert!(!high.is_finished());
}

#[test]
fn cancelling_stops_the_work() {
    let service = service(0);
    let handle = service.translate(model(1), document(2000), &raw());
    while handle.progress().done == 0 {
        service.work();
    }
    handle.ticket().cancel();
    assert!(matches!(handle.wait(), Err(Error::Cancelled)));
    assert!(!service.work() && service.stats().sentences < 200);
}

#[test]
fn callbacks_may_panic_or_submit_but_not_wait() {
    let (model, options) = (model(1), raw());
    for workers in [0, 1] {
        let service = Arc::new(
            Service::builder()
                .workers(workers)
                .queue_requests(1)
                .build()
                .unwrap(),
        );
        service.translate_then(&model, "One.", &options, |_| panic!("on purpose"));
        let ((sender, receiver), inner, again) =
            (mpsc::channel(), Arc::clone(&service), model.clone());
        service.translate_then(&model, "Two.", &options, move |_| {
            let [waited, kept] = [(); 2].map(|()| inner.translate(&again, "Three.", &raw()));
            sender.send((waited.wait(), kept)).unwrap();
        });
        while service.work() {}
        let (waited, kept) = receiver.recv().unwrap();
        assert!(matches!(waited, Err(Error::WaitInCallback)) && kept.wait().is_ok());
    }
}

#[test]
fn the_cache_is_keyed_by_model_options_and_tokens_and_is_bounded() {
    let (first, second) = (model(1), model(2));
    let service = Service::builder()
        .workers(0)
        .cache_size(50)
        .build()
        .unwrap();
    let counts = |model: &Model, text: &str, options: Options| {
        let before = service.stats();
        let cached = service.translate(model, text, &options).wait().unwrap();
        assert_eq!(
            cached,
            self::service(0)
                .translate(model, text, &options)
                .wait()
                .unwrap()
        );
        let after = service.stats();
        (
            after.cache_hits - before.cache_hits,
            after.cache_misses - before.cache_misses,
            after.sentences - before.sentences,
        )
    };
    assert_eq!(counts(&first, "A cat.\nA dog.\nA cat.", raw()), (0, 2, 2));
    assert_eq!(counts(&first, "  A   cat.", raw()), (1, 0, 0));
    assert_eq!(counts(&second, "A cat.", raw()), (0, 1, 1));
    for options in [
        raw().alignments(true),
        raw().quality(true),
        raw().beam_size(2),
    ] {
        assert_eq!(counts(&first, "A cat.", options), (0, 1, 1));
    }
    counts(&first, &document(200), raw());
    assert!(counts(&first, &document(200), raw()).0 <= 50);
}

#[test]
fn logs_tell_of_loading_and_batches_but_hold_no_text() {
    struct Recorder(Mutex<String>);
    static RECORDER: Recorder = Recorder(Mutex::new(String::new()));

    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            *self.0.lock().unwrap() += &format!("{}\n", record.args());
        }
        fn flush(&self) {}
    }

    log::set_logger(&RECORDER).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let model = model(1);
    service(1)
        .translate(&model, "Secret one.\nSecret two.", &raw())
        .wait()
        .unwrap();
    log::set_max_level(log::LevelFilter::Off);
    let log = RECORDER.0.lock().unwrap().clone();
    assert!(log.contains(&format!("loaded model {} ", model.id())) && !log.contains("Secret"));
    assert!(log.contains(&format!(
        "model {}: encoded a batch of 2 sentences",
        model.id()
    )));
}
