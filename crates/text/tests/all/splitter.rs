use neroli_testkit::strings::awkward_text;
use neroli_text::{SplitMode, Splitter};
use proptest::prelude::*;

const MODES: [SplitMode; 3] = [
    SplitMode::Paragraph,
    SplitMode::Sentence,
    SplitMode::Wrapped,
];

fn sentences<'a>(splitter: &Splitter, text: &'a str, mode: SplitMode) -> Vec<&'a str> {
    splitter
        .split(text, mode)
        .into_iter()
        .map(|range| &text[range])
        .collect()
}

/// Each case has a `|` wherever a new sentence starts.
fn check(splitter: &Splitter, cases: &[&str]) {
    for case in cases {
        let expected: Vec<_> = case.split('|').map(str::trim).collect();
        assert_eq!(
            sentences(splitter, &case.replace('|', ""), SplitMode::Paragraph),
            expected
        );
    }
}

fn check_with_and_without(language: &str, cases: &[&str]) {
    check(&Splitter::new(Some(language)), cases);
    check(&Splitter::new(None), cases);
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{FEFF}'
}

#[test]
fn the_modes_treat_every_line_end_alike() {
    let splitter = Splitter::new(None);
    for end in ["\n", "\r\n", "\r", "\u{85}", "\u{2028}"] {
        let text = format!("\u{FEFF}One cat. Two{end}dogs{end} {end}Bye.{end}");
        assert_eq!(
            sentences(&splitter, &text, SplitMode::Paragraph),
            ["One cat.", "Two", "dogs", "Bye."]
        );
        assert_eq!(
            sentences(&splitter, &text, SplitMode::Sentence),
            ["One cat. Two", "dogs", "Bye."]
        );
        assert_eq!(
            sentences(&splitter, &text, SplitMode::Wrapped),
            ["One cat.", &format!("Two{end}dogs"), "Bye."]
        );
    }
    for mode in MODES {
        assert_eq!(sentences(&splitter, "One\u{2029}two", mode), ["One", "two"]);
    }
}

#[test]
fn markup_after_a_full_stop_does_not_hide_it() {
    let cases = [
        "[b]It is open.[/b] |Come in.",
        "It is open.\u{200E} |Come in.",
        "It is open.|{% else %}It is shut.",
    ];
    check_with_and_without("en", &cases);
}

#[test]
fn abbreviations_initials_and_list_numbers_end_nothing() {
    check_with_and_without(
        "en",
        &[
            "The U.S. Army came on Jan. 5 to No. 5. |Dr. Lee left.",
            "He lives in the U.S. |She does not.",
            "J. R. R. Tolkien met J. A. Smith at 5 p.m. on Monday.",
            "I said no. |Maria agreed.",
            "Pens, paper, etc. are cheap at Acme Inc. |They sell ink.",
            "1. Open the door. |2. Close it.",
            "BY REV. HENRY CHEEVER.",
            "It costs 3.50 now. ok then! |Why?|Because.",
        ],
    );
}

#[test]
fn closers_stay_with_their_sentence() {
    check_with_and_without(
        "en",
        &[
            "\"Stop!\" he said. |\"Why?\" |(Nobody knew.) |It is old.[12] |Fine. :) |Bye.",
            "He waited... and waited . . . |Then he left [...] Paris.",
            "« Tu viens ? » |Il dit non.",
            "Ela disse: |«Não sei o que fazer.» |Leu o livro: «Os Maias».",
        ],
    );
}

#[test]
fn other_languages_have_their_own_abbreviations() {
    check_with_and_without(
        "pt-BR",
        &["O Sr. Silva mora na Av. Paulista. |É perto do mar. |Ótimo."],
    );
    check_with_and_without("es", &["La Sra. Ruiz vive en EE. UU. desde ayer. |¿Y tú?"]);
    check_with_and_without("fr", &["M. Dupont part. été comme hiver. |Été."]);
    check_with_and_without(
        "de",
        &["Am 3. Oktober kam z. B. Prof. Weber bzw. Frau Roth. |Es waren 20. |Dann ging er."],
    );
    check_with_and_without(
        "ru",
        &["А. С. Пушкин жил на ул. Мойки в 1836 г. |Это известно."],
    );
    check_with_and_without("sv", &["Han satte sig. |Anna stängde av. |Erik kom kl. 5."]);
    check(&Splitter::new(Some("DE_at")), &["Er wurde 2. Sieger."]);
    check(&Splitter::new(Some("en")), &["He was 2. |Sieger was 3."]);
}

#[test]
fn other_scripts_have_their_own_stops() {
    check_with_and_without(
        "zh_hant",
        &[
            "他说：“你好。”|我走了！|“真的？”|是3．5吗?|是。",
            "「行こう。」と彼は言った。|「はい。」|雨だ。",
            "비가 옵니다. |네. |\"가자.\" 라고 했다.",
            "यह घर है। |डॉ. शर्मा आए।",
            "كيف حالك؟ |أنا بخير. |شكرا",
            "یہ گھر ہے۔ |وہ آیا۔",
            "Բարև։ |Ինչպես ես: |Լավ։",
            "Τι κάνεις; |Καλά\u{37E} |Ναι.",
        ],
    );
}

#[test]
fn a_missing_space_splits_words_but_not_code() {
    check_with_and_without(
        "en",
        &[
            "The train left.|The station was empty.",
            "O trem partiu.|A estação ficou vazia.",
            "Use System.Console or node.JS or client.Connect here.",
            "See example.Com/x and a.org/find?The and task.When(x) and notes.Txt now.",
        ],
    );
}

#[test]
fn a_prefix_file_adds_abbreviations() {
    let file = "\u{FEFF}Xy\r\n# Qq\r\n\r\nZz. # a note\r\nNum #NUMERIC_ONLY#\r\n";
    let splitter = Splitter::new(Some("en")).with_prefixes(file);
    check(
        &splitter,
        &[
            "Ask Xy. Lee, Zz. Lee or Dr. Lee.",
            "See Qq. |Lee.",
            "See Num. 5 or Num. |Five.",
        ],
    );
}

proptest! {
    #![proptest_config(neroli_testkit::property_config(3000))]

    #[test]
    fn sentences_are_trimmed_and_only_whitespace_is_left_out(
        text in awkward_text(),
        prefixes in awkward_text(),
        language in prop::option::of(Just("de")),
        mode in prop::sample::select(&MODES),
    ) {
        let mut end = 0;
        for range in Splitter::new(language).with_prefixes(&prefixes).split(&text, mode) {
            prop_assert!(text[end..range.start].chars().all(is_space));
            end = range.end;
            let sentence = &text[range];
            prop_assert!(!sentence.is_empty() && sentence == sentence.trim_matches(is_space));
        }
        prop_assert!(text[end..].chars().all(is_space));
    }

    #[test]
    fn a_block_does_not_depend_on_its_neighbours(
        first in awkward_text(),
        second in awkward_text(),
        mode in prop::sample::select(&MODES),
    ) {
        let splitter = Splitter::new(None);
        let joined = [&*first, &second].join(if mode == SplitMode::Wrapped { "\n\n" } else { "\n" });
        let apart = [sentences(&splitter, &first, mode), sentences(&splitter, &second, mode)].concat();
        prop_assert_eq!(sentences(&splitter, &joined, mode), apart);
    }
}

#[test]
fn long_repetitive_lines_are_split_to_their_ends() {
    let splitter = Splitter::new(None);
    for unit in [
        ".", ". ", "a.", "A. ", "Dr. ", "a.[1", "?\"", "。", " ", "\r", ": «", "1.", "(!) ",
        "x. y ", ".[1]",
    ] {
        let text = unit.repeat(200_000 / unit.len());
        let end = splitter
            .split(&text, SplitMode::Wrapped)
            .last()
            .map_or(0, |sentence| sentence.end);
        assert_eq!(end, text.trim_end().len(), "{unit:?}");
    }
}

#[test]
fn a_short_indian_verb_is_no_initial() {
    check_with_and_without(
        "hi",
        &["वह घर पर है. |डॉ. एन. के. शर्मा बाहर थे. |सब ठीक था।  |चलो"],
    );
    check_with_and_without("gu", &["તે ઘરે છે. |હું બહાર છું."]);
    assert_eq!(
        sentences(
            &Splitter::new(None),
            "वह घर पर है| चलो",
            SplitMode::Paragraph
        ),
        ["वह घर पर है|", "चलो"]
    );
}
