use crate::common::{scrambled, segments, soup, translate};
use neroli_formats::Document;
use neroli_formats::Format::{Srt, Vtt};
use proptest::prelude::*;

fn cues(texts: &[&str]) -> String {
    let cue = |(index, text)| {
        format!(
            "{}\n00:00:0{index},000 --> 00:00:0{index},900\n{text}\n\n",
            index + 1
        )
    };
    texts.iter().enumerate().map(cue).collect()
}

#[test]
fn sentences_are_joined_across_cues_however_the_file_is_saved() {
    let clean = include_str!("../samples/film.srt");
    let expected = "When we arrived at the old house, nobody was waiting for us and the door was open.|\
        Did you see the {red} car?|No, I did not.|[dog barking]|The night is long";
    for (old, new) in [
        ("\n", "\n"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\n\n"),
        ("\n\n", "\n"),
        ("\n", " \n"),
        (",0", ".0"),
    ] {
        assert_eq!(
            segments(&format!("\u{FEFF}{}", clean.replace(old, new)), Srt),
            expected,
            "{new:?}"
        );
    }
    assert_eq!(
        segments(include_str!("../samples/talk.vtt"), Vtt),
        "Cats & dogs are the {best} friends.|We{}{ have}{}{ red}{}{ cars}"
    );
    assert_eq!(
        segments(&cues(&["Row your boat", "Down the stream"]), Srt),
        "Row your boat|Down the stream"
    );
    assert_eq!(
        segments(&cues(&["I met", "Ana there.", "42", "Yes."]), Srt),
        "I met Ana there.|42 Yes."
    );
}

#[test]
fn captions_marks_and_repeated_rows_stay_out_of_sentences() {
    let cases: [(&[&str], &str); 12] = [
        (
            &["NO PARKING", "Ana will be back."],
            "NO PARKING|Ana will be back.",
        ),
        (
            &["Paris, 1968", "Ana was born."],
            "Paris, 1968|Ana was born.",
        ),
        (
            &["Ten years later", "My mother came."],
            "Ten years later|My mother came.",
        ),
        (
            &["The man that", "I met left.", "NASA", "sent it."],
            "The man that I met left.|NASA sent it.",
        ),
        (&["WE WENT TO", "LONDON."], "WE WENT TO LONDON."),
        (
            &["(door slams) who is it?", "♪ la la ♪", "and then"],
            "(door slams)\nwho is it?|la la|and then",
        ),
        (
            &["We should...", "...wait…", "…Or not..."],
            "We should wait…|Or not...",
        ),
        (&["a b", "a b\nc d", "c d\ne f"], "a b|a b|c d|c d|e f"),
        (&["\u{202B}It is\u{202C}", "&lrm;open."], "It is open."),
        (
            &["It&#39;s a caf&eacute; &amp; R&D; &nosuch;"],
            "It's a café & R&D; &nosuch;",
        ),
        (
            &[r"It is\Nopen.\N- See C:\News"],
            r"It is open.|See C:\News",
        ),
        (
            &["1:23.4 is the time.", "7\n1:23.4 or less."],
            "1:23.4 is the time.|7 1:23.4 or less.",
        ),
    ];
    for (texts, expected) in cases {
        assert_eq!(segments(&cues(texts), Srt), expected);
        assert_eq!(
            segments(&format!("WEBVTT\n\n{}", cues(texts)), Vtt),
            expected
        );
    }
}

#[test]
fn a_translation_is_shared_out_among_its_cues() {
    let shared: [(&[&str], &str, &[&str]); 7] = [
        (
            &["If it rains...", "…we stay."],
            "Se chover, ficamos.",
            &["Se chover...", "…ficamos."],
        ),
        (&[r"It is\Nopen."], "Está aberta.", &[r"Está\Naberta."]),
        (
            &["<i>If it rains,</i>", "we stay\nat home."],
            "Se chover, ficamos em casa.",
            &["<i>Se chover,</i>", "ficamos\nem casa."],
        ),
        (
            &["If it rains,", "we stay."],
            "如果下雨，我们就留下。",
            &["如果下雨，", "我们就留下。"],
        ),
        (
            &["- Thank\nyou", "very", "much."],
            "Muito obrigado.",
            &["- Muito", "obrigado.", "…"],
        ),
        (
            &["a <b>big</b> one", "now."],
            "{muito grande}",
            &["<b>muito</b>", "<b>grande</b>"],
        ),
        (&["a"], "<i> --> \n", &["‹i> --›  "]),
    ];
    for (source, translation, expected) in shared {
        assert_eq!(
            translate(&cues(source), Srt, &[translation], None),
            cues(expected)
        );
    }
}

#[test]
fn a_malformed_file_gives_its_line() {
    for (source, format, line) in [
        (cues(&["a", "b"]).replace("1,000 -->", "1,000 ->"), Srt, 6),
        (cues(&["a", "b"]).replace("00:00:01,900", "soon"), Srt, 6),
        (cues(&["a"]) + "2\nb\n", Srt, 6),
        ("\nJust some text.\n".to_owned(), Srt, 2),
        (cues(&["a"]), Vtt, 1),
    ] {
        assert_eq!(
            Document::parse(&source, format).unwrap_err().line,
            line,
            "{source}"
        );
    }
}

const PARTS: &str = "one ¦Two¦ three.¦,¦<i>¦</i>¦<b>a</b>¦{\\an8}¦&amp;¦<00:01.000>¦♪¦...¦…¦\\N¦(a) ¦\u{202B}¦中文¦\nx¦\n- y";

proptest! {
    #![proptest_config(neroli_testkit::property_config(3000))]

    #[test]
    fn timings_and_blank_lines_survive_any_translation(texts in prop::array::uniform4(soup(PARTS)), seed: u64) {
        let frame =
            |text: &str| text.lines().filter(|line| line.is_empty() || line.contains("-->")).collect::<Vec<_>>().join("\n");
        let sorted = |text: &str| frame(text).lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
        let body = cues(&texts.map(|text| format!("w{text}")).each_ref().map(String::as_str));
        for (source, format) in [(body.clone(), Srt), (format!("WEBVTT\n\n{body}"), Vtt)] {
            let output = scrambled(&source, format, "-->¦\n¦ ¦<u>¦&¦new words", seed).unwrap();
            prop_assert_eq!(sorted(&source), sorted(&output), "{:?}", output);
            prop_assert_eq!(frame(&source).len(), frame(&output).len(), "{:?}", output);
            prop_assert!(!output.contains("<u>"), "{:?}", output);
        }
    }
}
