//! A long text is taken a window at a time. That must not show in its translation.

use neroli::{Format, Glossary, Model, Options, Response, Service};
use neroli_testkit::small_model_folder;

fn translate(text: &str, options: &Options) -> Response {
    let model = Model::open(small_model_folder()).unwrap();
    Service::builder()
        .workers(2)
        .build()
        .unwrap()
        .translate(&model, text, options)
        .wait()
        .unwrap()
}

#[test]
fn lines_and_sentences_translate_as_they_would_alone() {
    let options = Options::new().glossary(Glossary::new([("Co. Ltd", "Lda")]).unwrap());
    for unit in [
        "Ask Co. Ltd about `a. B` now. The cat sat.\r\n",
        "Ask Co. Ltd about `a. B` now. ",
    ] {
        let alone = translate(unit, &options).target.into_text();
        assert_eq!(
            translate(&unit.repeat(5000), &options).target.text(),
            alone.repeat(5000)
        );
    }
}

#[test]
fn a_long_atom_is_copied_whole_and_never_shown_to_the_model() {
    for len in [100, 3000, 200_000] {
        for atom in [
            "7".repeat(len),
            "01.02.2020,".repeat(len / 11) + "1",
            "aB3_".repeat(len / 4) + "x",
        ] {
            let response = translate(
                &format!("The cat has {atom} and sat down."),
                &Options::new().alignments(true),
            );
            let is_short = |sentence: neroli::Sentence| sentence.tokens().len() <= 300;
            assert!(
                response.source.sentences().all(is_short),
                "{len} of {}",
                &atom[..11]
            );
            assert!(
                atom.contains(',') || response.target.text().contains(&atom),
                "{len} of {}",
                &atom[..11]
            );
        }
    }
}

#[test]
fn a_sentence_without_an_end_loses_no_word() {
    for unit in ["the cat sat ", "the,cat,sat,", "猫が座った"] {
        let text = unit.repeat(4000);
        let response = translate(&text, &Options::new().raw(true));
        let seen: String = response
            .source
            .sentences()
            .map(|sentence| sentence.text())
            .collect();
        assert_eq!(seen.replace(' ', ""), text.replace(' ', ""));
    }
}

#[test]
fn leaner_responses_say_the_same() {
    let page = "<p>The <b>cat</b> sat. It has 4 legs.</p><p></p><p title='A dog'>Go on!</p>";
    for format in [Format::Text, Format::Html] {
        let options = Options::new().format(format).alternatives(1);
        let full = translate(page, &options.clone().alignments(true));
        let lean = translate(page, &options.word_links(true).text_only(true));
        assert_eq!(
            (lean.target.text(), &lean.repairs),
            (full.target.text(), &full.repairs)
        );
        assert_eq!(
            lean.alternatives[0].target.text(),
            full.alternatives[0].target.text()
        );
        assert!(lean.alignments.is_empty() && lean.source.sentences().len() == 0);
        let pairs = |response: &Response| -> Vec<_> {
            response
                .all_word_links()
                .flatten()
                .map(|link| (link.source, link.target))
                .collect()
        };
        assert!(pairs(&full).len() > 3);
        assert_eq!(pairs(&lean), pairs(&full));
    }
}
