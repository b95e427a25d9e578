use neroli_engine::{Engine, Hypothesis, Rules, Search, Sentence, Workspace};

pub const RULES: Rules = Rules {
    end: 0,
    forbidden: Some(1),
    shared_vocabulary: true,
    length_factor: 2.0,
    normalize: 1.0,
    word_penalty: 0.0,
};

pub const FULL: Search = Search {
    scores: true,
    alignments: true,
    ..Search::GREEDY
};

pub fn translate(engine: &Engine, sources: &[Vec<u32>], search: Search) -> Vec<Vec<Hypothesis>> {
    let sentences: Vec<_> = sources
        .iter()
        .map(|source| Sentence {
            tokens: source,
            search,
            phrases: &[],
            guide: &neroli_engine::Guide::Free,
        })
        .collect();
    run(engine, &sentences)
}

pub fn run(engine: &Engine, sentences: &[Sentence]) -> Vec<Vec<Hypothesis>> {
    let workspace = &mut Workspace::default();
    let mut decodings = engine.start(sentences, workspace);
    loop {
        let mut live: Vec<_> = decodings
            .iter_mut()
            .filter(|decoding| !decoding.is_finished())
            .collect();
        if live.is_empty() {
            return decodings
                .into_iter()
                .map(|decoding| decoding.into_hypotheses())
                .collect();
        }
        engine.step(&mut live, workspace);
    }
}
