//! The sentences that need a look, as a reply lists them.

use neroli::Repair;
use serde_json::{Value, json};

/// One item for each sentence that is still in doubt.
pub fn doubtful(repairs: &[Repair]) -> impl Iterator<Item = Value> {
    repairs.chunk_by(|one, next| one.sentence == next.sentence).filter_map(|sentence| {
        let doubts = sentence.iter().filter(|repair| repair.kind.is_doubtful());
        let describe = |doubt: &Repair| {
            let cause = doubt.cause();
            json!({ "kind": doubt.kind, "range": [cause.start, cause.end], "message": doubt.kind.describe() })
        };
        let causes: Vec<Value> = doubts.map(describe).collect();
        let (source, translation) = (sentence[0].source(), sentence[0].translation());
        (!causes.is_empty()).then(|| json!({ "source": source, "translation": translation, "causes": causes }))
    })
}
