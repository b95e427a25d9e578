//! Properties that hold for any HTML and any translation.

use std::collections::BTreeMap;

use fastrand::Rng;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use neroli_formats::{Document, Format};
use neroli_testkit::scramble;
use neroli_text::Segment;
use proptest::prelude::*;

const NAMES: &str = "a a b b i i span sup code p div li ul td table pre button select option label ruby rt x-y br img \
    title textarea script svg";
const ATTRIBUTES: &str = "|||| translate=no| translate=yes| title=a\"b&amp| alt='x \"y\" &lt z &'| title=\"it's <\"\
    | id=k\r\ntitle = é&copy=1 ";
const TEXT: &str = "one|two | three|2|.| | |\n|\r\n|\t|中\n文|é|< |<|&|&amp|&not|&#32|&#x41|&nbsp|&eacute;|&fjlig;|&semi;|>\
    |\"|</>|<!-- c -->|<?pi?>|<!doctype html>|\u{FFFC}|\u{FEFF}";
const INJECTED: &str = "<|&|\"|'|>|<u>|</title>|amp;|in;|;|1|u | u=1 |!--|/|new words";

#[derive(Clone, Debug)]
enum Ingredient {
    Start(&'static str, &'static str),
    /// It ends the innermost element, if there is one.
    InnermostEnd(&'static str),
    End(&'static str),
    Text(&'static str),
}

fn pick(choices: &'static str, separator: char) -> impl Strategy<Value = &'static str> {
    prop::sample::select(choices.split(separator).collect::<Vec<_>>())
}

fn soup() -> impl Strategy<Value = String> {
    let ingredient = prop_oneof![
        3 => (pick(NAMES, ' '), pick(ATTRIBUTES, '|')).prop_map(|(name, rest)| Ingredient::Start(name, rest)),
        2 => pick(NAMES, ' ').prop_map(Ingredient::InnermostEnd),
        1 => pick(NAMES, ' ').prop_map(Ingredient::End),
        6 => pick(TEXT, '|').prop_map(Ingredient::Text),
    ];
    let cut = prop::option::weighted(0.25, any::<prop::sample::Index>());
    (prop::collection::vec(ingredient, 0..40), cut).prop_map(|(ingredients, cut)| {
        let (mut soup, mut open) = (String::new(), Vec::new());
        for ingredient in ingredients {
            match ingredient {
                Ingredient::Start(name, attributes) => {
                    soup += &format!("<{name}{attributes}>");
                    open.push(name);
                }
                Ingredient::InnermostEnd(name) => {
                    soup += &format!("</{}>", open.pop().unwrap_or(name))
                }
                Ingredient::End(name) => soup += &format!("</{name}>"),
                Ingredient::Text(text) => soup += text,
            }
        }
        if let Some(cut) = cut {
            soup.truncate(soup.floor_char_boundary(cut.index(soup.len() + 1)));
        }
        soup
    })
}

/// How often each tag and comment occurs, without the values that are translated, and the number of nesting errors.
fn markup(html: &str) -> (BTreeMap<String, usize>, usize) {
    let (mut counts, mut open, mut errors) = (BTreeMap::new(), Vec::new(), 0);
    let mut emitter = DefaultEmitter::default();
    // Inside SVG, `title` and `script` hold tags.
    emitter.naively_switch_states(!html.contains("<svg"));
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let key = match token {
            Token::StartTag(tag) => {
                if !matches!(
                    &tag.name[..],
                    b"br" | b"img" | b"input" | b"hr" | b"meta" | b"link" | b"wbr"
                ) {
                    open.push(tag.name.clone());
                }
                // An option gains the value that it submits.
                let names: Vec<_> = tag
                    .attributes
                    .keys()
                    .filter(|name| &name[..] != b"value")
                    .collect();
                format!("{:?} {names:?}", tag.name)
            }
            Token::EndTag(tag) => {
                match open.iter().rposition(|name| *name == tag.name) {
                    Some(depth) => errors += open.drain(depth..).count() - 1,
                    None => errors += 1,
                }
                format!("/{:?}", tag.name)
            }
            Token::Comment(_) => "comment".to_owned(),
            _ => continue,
        };
        *counts.entry(key).or_default() += 1;
    }
    (counts, errors + open.len())
}

fn check(source: &str, rng: &mut Rng) {
    let document = Document::parse(source, Format::Html).unwrap();
    let untranslated: Vec<_> = document
        .segments()
        .iter()
        .map(Segment::untranslated)
        .collect();
    assert_eq!(document.render(source, &untranslated, None).text, source);

    let added: Vec<_> = INJECTED.split('|').collect();
    let translated: Vec<_> = document
        .segments()
        .iter()
        .map(|segment| scramble(segment, &added, rng))
        .collect();
    let rendered = document.render(source, &translated, None);
    let output = &rendered.text;
    // `markup` reads raw text everywhere or nowhere, so it cannot judge a page that needs both.
    if !(source.contains("<svg")
        && ["<title", "<textarea", "<script"]
            .iter()
            .any(|tag| source.contains(tag)))
    {
        let (before, after) = (markup(source), markup(output));
        assert_eq!(before.0, after.0, "{source:?} became {output:?}");
        assert!(
            after.1 <= before.1,
            "{source:?} is nested worse as {output:?}"
        );
    }
    for ((translated, map), untranslated) in
        translated.iter().zip(&rendered.maps).zip(&untranslated)
    {
        assert_eq!(map.end_of_text(), translated.text.len());
        if translated.text == untranslated.text {
            continue;
        }
        for (at, character) in translated
            .text
            .char_indices()
            .filter(|(_, it)| it.is_ascii_graphic())
        {
            // What follows a character must not change how it is read.
            let range = map.range(at..at + 1);
            let text = &output[range.start..output.ceil_char_boundary(range.end + 8)];
            let read = Tokenizer::new(text)
                .flatten()
                .find_map(|token| match token {
                    Token::String(string) => Some(string[0]),
                    _ => None,
                });
            assert_eq!(read, Some(character as u8), "{source:?} became {output:?}");
        }
    }
}

#[test]
fn text_stays_out_of_elements_that_have_no_end_tag() {
    for source in [
        "<svg><<b>one</b> two",
        "<a translate=no><<a>one</a> two",
        "<i>one</i><ruby>two<rt><textarea>",
    ] {
        for seed in 0..200 {
            check(source, &mut Rng::with_seed(seed));
        }
    }
}

proptest! {
    #![proptest_config(neroli_testkit::property_config(20000))]

    #[test]
    fn markup_survives_any_translation(source in soup(), seed: u64) {
        check(&source, &mut Rng::with_seed(seed));
    }
}
