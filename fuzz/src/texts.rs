//! Users' text and documents.

use std::sync::LazyLock;

use neroli::{
    BilingualFile, BilingualFormat, Config, Format, Glossary, Memory, Model, Options, Response,
    SplitMode,
};
use neroli_formats::{Document, Hints};
use neroli_project::merge::{Earlier, Record, Update};
use neroli_text::{Plurals, Segment, Splitter, TranslatedSegment, find_protected, find_terms};

use crate::cost;
use crate::models::{sound_bundle, translate};

/// How many formats, from the first, the whole pipeline is run on.
pub(crate) const TEXT_FORMATS: usize = 7;

pub fn splitter(text: &str) {
    let (prefixes, text) = text.split_once('\0').unwrap_or(("", text));
    let language = ["en", "de", "pt", "zh", "el"][text.len() % 5];
    let splitter = Splitter::new(Some(language)).with_prefixes(prefixes);
    for mode in [
        SplitMode::Paragraph,
        SplitMode::Sentence,
        SplitMode::Wrapped,
    ] {
        let mut done = 0;
        for sentence in splitter.split(text, mode) {
            assert!(
                !text[done..sentence.start].contains(char::is_alphanumeric)
                    && !text[sentence.clone()].is_empty()
            );
            done = sentence.end;
        }
        assert!(!text[done..].contains(char::is_alphanumeric));
    }
    assert!(
        find_protected(text)
            .into_iter()
            .all(|span| !text[span.range].is_empty())
    );
}

pub(crate) fn scrambled(segments: &[Segment], seed: usize) -> Vec<TranslatedSegment> {
    let rng = &mut fastrand::Rng::with_seed(seed as u64);
    let added = [
        "word", " ", "<", "&", "*", "[", "\"", "\\", "%", "\n", "-->", "猫猫",
    ];
    segments
        .iter()
        .map(|one| neroli_testkit::scramble(one, &added, rng))
        .collect()
}

fn document(source: &str, format: Format) {
    let Ok(document) = Document::parse(source, format) else {
        return;
    };
    let untranslated: Vec<_> = document
        .segments()
        .iter()
        .map(Segment::untranslated)
        .collect();
    let same = document.render(source, &untranslated, None).text;
    assert!(
        format.only_gains()
            || matches!(format, Format::Po | Format::Xliff | Format::Fluent)
            || same == neroli_formats::declare_utf8(source, format)
    );

    let target_language = Some(["ar", "ja", "pt"][source.len() % 3]);
    let Ok(document) = Document::parse_with(source, format, Hints::between(None, target_language))
    else {
        return;
    };
    let translated = scrambled(document.segments(), source.len());
    let rendered = document.render(source, &translated, target_language);
    for (map, translated) in rendered.maps.iter().zip(&translated) {
        assert_eq!(map.end_of_text(), translated.text.len());
        assert!(
            rendered
                .text
                .get(map.range(0..translated.text.len()))
                .is_some()
        );
    }
    let can_be_malformed = format == Format::Po || format.has_keys();
    assert!(!can_be_malformed || Document::parse(&rendered.text, format).is_ok());
}

pub fn html(source: &str) {
    document(source, Format::Html);
    document(source, Format::Xml);
}

pub fn markdown(source: &str) {
    document(source, Format::Markdown);
}

pub fn subtitles(source: &str) {
    document(source, Format::Srt);
    document(source, Format::Vtt);
}

pub fn po(source: &str) {
    document(source, Format::Po);
}

pub fn catalogues(source: &str) {
    Format::all()
        .filter(|format| format.has_keys())
        .for_each(|format| document(source, format));
}

/// Two versions of a source, and between them what a person made of the first one's translation.
pub fn update(input: &str) {
    let [first, edited, second] = input.splitn(3, '\0').collect::<Vec<_>>()[..] else {
        return;
    };
    for format in [
        Format::Markdown,
        Format::Html,
        Format::Csv,
        Format::Po,
        Format::Json,
        Format::Yaml,
        Format::Xliff,
    ] {
        let run = |source: &str, earlier| {
            let hints = Hints::between(None, Some("ru"));
            let update = Update::new(source.to_owned(), format, hints, earlier).ok()?;
            let translated = scrambled(&update.segments(), input.len());
            update.finish(translated).ok()
        };
        let record = run(first, Earlier::default()).map(|updated| updated.record);
        let Some(updated) = run(
            second,
            Earlier {
                record,
                output: Some(edited.to_owned()),
                ..Earlier::default()
            },
        ) else {
            continue;
        };
        let record = Record::parse(&updated.record.to_text()).expect("a record can be read again");
        run(
            first,
            Earlier {
                record: Some(record),
                output: Some(updated.text),
                ..Earlier::default()
            },
        );
    }
}

pub fn csv(source: &str) {
    document(source, Format::Csv);
    document(source, Format::Tsv);
}

pub fn glossary(file: &[u8]) {
    if let Ok(glossary) = Glossary::parse(file) {
        find_terms(
            &glossary,
            &String::from_utf8_lossy(file),
            Plurals::between("pt", "en"),
        );
    }
    // A memory may be the same file, or one of the other kinds.
    drop(Memory::parse(file));
}

/// The whole pipeline, with its guards. A model of random weights loses every atom, so each repair runs.
pub fn translation(text: &str) {
    let format = Format::all()
        .nth(text.len() % TEXT_FORMATS)
        .unwrap_or_default();
    cost::check_text(
        &text[..text.floor_char_boundary(400)],
        cost::TRANSLATING,
        |text| translate_as(text, format),
    );
}

fn translate_as(text: &str, format: Format) {
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        Model::new(&Config::new().max_length_factor(1.0), sound_bundle()).unwrap()
    });
    let options = Options::new().format(format).review_rows(true);
    let Some(response) = translate(&MODEL, text, options.clone()) else {
        return;
    };
    read_words(&response);

    // Its own translation then serves as a memory.
    let mut file = BilingualFile::new(BilingualFormat::Tmx);
    for row in &response.review_rows {
        file.add("text", row);
    }
    if let Ok(memory) = Memory::parse(file.finish().as_bytes())
        && let Some(response) = translate(&MODEL, text, options.memory(memory))
    {
        read_words(&response);
    }
}

fn read_words(response: &Response) {
    for (index, sentence) in response.target.sentences().enumerate() {
        assert!(sentence.words().len() <= sentence.text().len());
        response.word_links(index);
    }
}
