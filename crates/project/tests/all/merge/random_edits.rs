//! Random edits to a source and to its output, against a model that knows each sentence's right translation.

use std::collections::HashMap;

use fastrand::Rng;
use neroli_formats::Format::{self, Csv, Html, Json, Markdown, Yaml};
use neroli_project::merge::Redo;
use proptest::prelude::*;

use super::Kept;

/// A passage's id, and its sentences.
type Passage<T> = (usize, Vec<T>);

fn sentence(number: usize) -> String {
    format!("The cat{number} sees dog{number} near hen{number}.")
}

fn write(format: Format, passages: &[Passage<String>], rng: &mut Rng) -> String {
    let mut lines = Vec::new();
    for (id, sentences) in passages {
        let text = sentences.join(" ");
        lines.push(match format {
            Markdown if rng.bool() => text.replacen(' ', "\n", rng.usize(..3)) + "\n",
            Markdown => text + "\n",
            Html => format!("<p id=p{id}>{text}</p>"),
            Csv => format!("{id},{text}"),
            Json => format!("\"k{id}\": \"{text}\""),
            _ => format!("key{id}: {text}"),
        });
    }
    if format == Json {
        format!("{{{}}}", lines.join(",\n"))
    } else {
        lines.join("\n") + "\n"
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Model {
    source: Vec<Passage<usize>>,
    /// By the sentence's number.
    corrections: HashMap<usize, String>,
    /// Each removed sentence, with its passage's id.
    removed: Vec<(usize, usize)>,
    next: usize,
}

impl Model {
    fn texts(&self, text: impl Fn(usize) -> String) -> Vec<Passage<String>> {
        self.source
            .iter()
            .map(|(id, numbers)| (*id, numbers.iter().map(|&number| text(number)).collect()))
            .collect()
    }

    fn translation(&self) -> Vec<Passage<String>> {
        self.texts(|number| {
            self.corrections
                .get(&number)
                .cloned()
                .unwrap_or_else(|| sentence(number).to_uppercase())
        })
    }

    fn number(&mut self) -> usize {
        self.next += 1;
        self.next
    }

    fn edit_source(&mut self, rng: &mut Rng) {
        let (at, new) = (rng.usize(..self.source.len()), self.number());
        let (id, own) = self.source[at].clone();
        let within = rng.usize(..own.len());
        match rng.u8(..6) {
            0 => self.source.insert(at, (new, vec![new])),
            1 => self.source[at].1.insert(within, new),
            2 => self
                .removed
                .push((id, std::mem::replace(&mut self.source[at].1[within], new))),
            3 if self.source.len() > 2 => self
                .removed
                .extend(self.source.remove(at).1.into_iter().map(|it| (id, it))),
            4 => rng.shuffle(&mut self.source),
            _ if self.removed.is_empty() => {}
            _ => {
                let (id, number) = self.removed.swap_remove(rng.usize(..self.removed.len()));
                match self.source.iter_mut().find(|(own, _)| *own == id) {
                    Some((_, numbers)) => numbers.push(number),
                    None => self.source.insert(at, (id, vec![number])),
                }
            }
        }
    }

    /// The output as a person leaves it.
    fn edit_output(&mut self, rng: &mut Rng) -> Vec<Passage<String>> {
        for _ in 0..rng.usize(..3) {
            let own = &self.source[rng.usize(..self.source.len())].1;
            let number = own[rng.usize(..own.len())];
            let correction = format!(
                "THE CAT{number} viu{} DOG{number} NEAR HEN{number}.",
                self.number()
            );
            self.corrections.insert(number, correction);
        }
        let mut output = self.translation();
        let at = rng.usize(..output.len());
        match rng.u8(..4) {
            0 => rng.shuffle(&mut output),
            1 if !self.source[at]
                .1
                .iter()
                .any(|number| self.corrections.contains_key(number)) =>
            {
                drop(output.remove(at))
            }
            _ => {}
        }
        output
    }
}

proptest! {
    #![proptest_config(neroli_testkit::property_config(300))]

    #[test]
    fn each_sentence_has_its_correction_or_else_the_machines_text(
        format in prop::sample::select(&[Markdown, Html, Csv, Json, Yaml][..]),
        seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let source = vec![(1, vec![1, 2]), (3, vec![3]), (4, vec![4, 5, 6])];
        let mut model = Model { source, corrections: HashMap::new(), removed: Vec::new(), next: 6 };
        let mut kept = Kept::new(format, &write(format, &model.texts(sentence), rng));
        for _ in 0..8 {
            kept.output = Some(write(format, &model.edit_output(rng), rng));
            (0..rng.usize(..3)).for_each(|_| model.edit_source(rng));
            // With nothing to change, a person's order would stay.
            let new = model.number();
            model.source.push((new, vec![new]));
            kept.update(&write(format, &model.texts(sentence), rng));

            prop_assert_eq!(squeezed(kept.text()), squeezed(&write(format, &model.translation(), rng)));
            let set_aside: Vec<String> = kept.set_aside().iter().map(|(text, _)| squeezed(text)).collect();
            for correction in model.removed.iter().filter_map(|(_, number)| model.corrections.get(number)) {
                prop_assert!(set_aside.iter().any(|text| text.contains(correction)), "{correction} is lost");
            }
        }
    }
}

/// The `text` with some of its parts removed, repeated or moved.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let separators = if rng.bool() {
        &['\n'][..]
    } else {
        &['\n', ' ', ',', '>', '"', '.'][..]
    };
    let mut parts: Vec<&str> = text.split_inclusive(separators).collect();
    for _ in 0..rng.usize(..4).min(parts.len()) {
        let (one, other) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
        match rng.u8(..4) {
            0 => drop(parts.remove(one)),
            1 => parts.insert(one, parts[other]),
            2 => parts.insert(
                one,
                [
                    "Novo é. ",
                    "\n\n",
                    "\r\n",
                    "*",
                    "<b>",
                    "\"",
                    "# Mine\n",
                    "\\",
                    "🐈",
                ][rng.usize(..9)],
            ),
            _ => parts.swap(one, other),
        }
    }
    parts.concat()
}

const SAMPLES: [(Format, &str); 10] = [
    (
        Markdown,
        include_str!("../../../../formats/tests/samples/guide.md"),
    ),
    (
        Markdown,
        include_str!("../../../../formats/tests/samples/site.mdx"),
    ),
    (
        Format::Srt,
        include_str!("../../../../formats/tests/samples/film.srt"),
    ),
    (
        Format::Po,
        include_str!("../../../../formats/tests/samples/app.pot"),
    ),
    (
        Html,
        "<html lang=en><title>A cat.</title>\n<p>One <b>cat.</b> Two <img alt=dogs>.<p>Six\n<select><option>red</select>",
    ),
    (
        Csv,
        "Title\n\nid,text,more\n1,\"One, cat. Two\ndogs.\",red\n2,red,red\n3,,\n4",
    ),
    (Format::Tsv, "sep=;\none;two\nsix;ten\n"),
    (
        Json,
        "{\n\"a\": \"One cat. Two dogs.\",\n\"n_one\": \"cat\",\n\"n_other\": \"cats\",\n\"l\": [\"red\", \"red\"]\n}\n",
    ),
    (
        Yaml,
        "en:\n  # Own\n  a: One cat. Two dogs.\n  b: |\n    Six hens. A cow.\n  c: \"red\"\n",
    ),
    (
        Format::Xliff,
        "<xliff>\n<file>\n<trans-unit id='a'>\n<source>One cat. Two.</source>\n<note>n</note>\n</trans-unit>\n</file>\n</xliff>\n",
    ),
];

proptest! {
    #![proptest_config(neroli_testkit::property_config(2000))]

    #[test]
    fn any_damage_is_merged_or_refused_and_a_second_update_changes_nothing(
        (format, sample) in prop::sample::select(&SAMPLES[..]),
        seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let mut kept = Kept::new(format, sample);
        for _ in 0..3 {
            let mut next = Kept { output: Some(damaged(kept.text(), rng)), ..kept.clone() };
            let source = damaged(sample, rng);
            if next.try_update(&source, Redo::Changed).is_err() {
                continue;
            }
            kept = next.clone();
            let (_, set_aside) = next.try_update(&source, Redo::Changed).unwrap();
            prop_assert_eq!((next.text(), set_aside), (kept.text(), Vec::new()));
        }
    }
}
