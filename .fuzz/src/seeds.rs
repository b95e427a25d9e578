//! The inputs that each target starts from.

use neroli_testkit::model::{Shape, Weights};
use neroli_testkit::vocabulary::{Builder, Kind, character_map};
use neroli_testkit::{shortlist, vocabulary};

use crate::models::SHAPE;

const PROSE: &str = "Dr. A. Smith paid $1,111.10 (see https://a.org/b_c?d=1, @me #tag). \"Why?!\" he asked…\r\n\
    - RUN `a.b` {x} %1$s 🦀 :-)\n\n猫だ。「はい！」 यह है। مرحبا؟ No. 5, z.B. a@b.co";
const PAGE: &str = "<!doctype html><html lang=en dir=ltr><meta charset=latin1><title>A &amp; b</title><p title='c'>One \
    <a href=x>two <b>three</a></b><br><code>d</code><!-- e --><pre>f\ng</pre><table><td translate=no>h<svg><title>i\
    </svg><select><option>j</select><ruby>猫<rt>k</ruby><img alt=l><script>m</script>";
const MARKDOWN: &str = include_str!("../../crates/formats/tests/samples/guide.md");
const SRT: &str = include_str!("../../crates/formats/tests/samples/film.srt");
const VTT: &str = include_str!("../../crates/formats/tests/samples/talk.vtt");
const PO: &str = include_str!("../../crates/formats/tests/samples/app.pot");

pub fn of(target: &str) -> Vec<Vec<u8>> {
    let texts = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect();
    match target {
        "model" => {
            let other = Shape { recurrent: false, split_embeddings: true, calibrated: false, ..SHAPE };
            let (first, second) = (Weights::generate(SHAPE, 1), Weights::generate(other, 2));
            vec![first.to_binary(), second.to_binary(), first.in_float().to_binary(), first.in_float().to_npz()]
        }
        "shortlist" => vec![shortlist::generate(SHAPE.tokens, 2, 1), b"a b 0.5\nNULL c 1e-3\n".to_vec()],
        "vocabulary" => {
            let map = character_map(&[("ﬁ", "fi"), ("ｃ", "c"), ("\u{200B}", "")]);
            let rich = Builder::ascii().piece("cat", 0.0, Kind::UserDefined).normalising(&map).denormalising(&map);
            vec![vocabulary::generate(SHAPE.tokens, 1), rich.build(), rich.byte_fallback().build()]
        }
        "quality_model" => {
            let header = [0x78CC_336F_1D54_B180_u64, 4].into_iter().flat_map(u64::to_le_bytes);
            vec![header.chain([0.5_f32; 13].into_iter().flat_map(f32::to_le_bytes)).collect()]
        }
        "splitter" => texts(&[PROSE, "Abc\nNo #NUMERIC_ONLY#\0Abc. Def. No. 1"]),
        "html" => texts(&[PAGE]),
        "markdown" => texts(&[MARKDOWN, PAGE, "A\n=\n1. [[b]] $c$ [d][] ![e\nf][d] <i>g</i>\\\n   h\n\n[d]: <i> 'j'"]),
        "subtitles" => texts(&[SRT, VTT]),
        "po" => texts(&[PO]),
        "glossary" => texts(&["source,target\r\ncat,gato\n\"a, b\",\n", "New York\tNova Iorque", "sep=;\na;b"]),
        _ => [PROSE, PAGE, &MARKDOWN[30..], SRT, VTT, &PO[150..290]]
            .into_iter()
            .enumerate()
            .map(|(format, text)| format!("{text}{}", " ".repeat((format + 6 - text.len() % 6) % 6)).into_bytes())
            .collect(),
    }
}
