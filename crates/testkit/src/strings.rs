//! Awkward text for property tests.

use proptest::prelude::*;

const FRAGMENTS: &str = " | | |  |\t|\n|\r\n|\r|\n\n|\u{85}|\u{2028}|\u{2029}|\u{FEFF}|\u{A0}|\0|.|. |. |...| .|?|!|…|,|;|:|\
    : «|\"|'|(|)|[|]|[1]|«|»|“|”|「|」|。|！|．|।|؟|։| :)|The|the|Dr|No|U.S|etc|A|i|1|12|word|left|İ|ß|é|e\u{301}|ﬁ|½|\
    猫|と|한|ναι|это|այո|क|🦀|\u{200D}|▁|__sep__|<unk>|http://";

pub fn awkward_text() -> impl Strategy<Value = String> {
    joined(FRAGMENTS, 30)
}

/// Fewer than `count` of the `parts`, which are parted by `|`.
pub fn joined(parts: &'static str, count: usize) -> impl Strategy<Value = String> {
    let part = prop::sample::select(parts.split('|').collect::<Vec<_>>());
    prop::collection::vec(part, 0..count).prop_map(|parts| parts.concat())
}
