//! Seeded awkward text for property tests.

const FRAGMENTS: &str = " | | |  |\t|\n|\r\n|\r|\n\n|\u{85}|\u{2028}|\u{2029}|\u{FEFF}|\u{A0}|\0|.|. |. |...| .|?|!|…|,|;|:|\
    : «|\"|'|(|)|[|]|[1]|«|»|“|”|「|」|。|！|．|।|؟|։| :)|The|the|Dr|No|U.S|etc|A|i|1|12|word|left|İ|ß|é|e\u{301}|ﬁ|½|\
    猫|と|한|ναι|это|այո|क|🦀|\u{200D}|▁|__sep__|<unk>|http://";

pub fn awkward_text(random: &mut fastrand::Rng) -> String {
    let fragments: Vec<_> = FRAGMENTS.split('|').collect();
    (0..random.usize(..30)).map(|_| fragments[random.usize(..fragments.len())]).collect()
}
