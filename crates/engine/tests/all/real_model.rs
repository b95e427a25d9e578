//! Check-points from an independent implementation of exact int8, on the English to Portuguese model.

use crate::common::{FULL, RULES, translate};
use neroli_engine::{Engine, Member, Rules, Shortlist, Transformer};
use neroli_kernels::Kernel;

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn hello_world_matches_the_check_points() {
    let read = |name| {
        std::fs::read(neroli_testkit::real_model("en-pt").join(name))
            .unwrap()
            .into()
    };
    let transformer =
        Transformer::load(read("model.enpt.intgemm.alphas.bin"), Kernel::best(), false).unwrap();
    let shortlist = Shortlist::from_binary(read("lex.50.50.enpt.s2t.bin"), 32_000, 32_000).unwrap();
    let engine = Engine::new(
        vec![Member {
            transformer,
            weight: 1.0,
        }],
        Some(shortlist),
        Rules {
            length_factor: 2.5,
            ..RULES
        },
    );

    let source = vec![9086, 391, 3, 0];
    let candidates = engine.candidates(&source).unwrap();
    assert_eq!(
        (candidates.len(), candidates.iter().sum::<u32>()),
        (184, 853_205)
    );
    let hypothesis = &translate(&engine, &[source], FULL)[0][0];
    assert_eq!(hypothesis.tokens, [13602, 2, 370, 3, 0]);
    let expected = [
        -0.08140, -0.14832, -0.00402, -0.25755, -0.00002, 0.9797, 0.0140, 0.0016, 0.0048,
    ];
    for (ours, expected) in hypothesis
        .log_probabilities
        .iter()
        .chain(&hypothesis.alignments)
        .zip(expected)
    {
        assert!((ours - expected).abs() < 1e-3, "{ours} is not {expected}");
    }
}
