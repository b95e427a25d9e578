//! What `find_protected` finds, and what it leaves to the model.

use neroli_testkit::strings::joined;
use neroli_text::{Protection, find_protected, is_line_end};
use proptest::prelude::*;

fn found(text: &str) -> Vec<(&str, Protection)> {
    find_protected(text)
        .into_iter()
        .map(|span| (&text[span.range], span.kind))
        .collect()
}

/// Checks each span alone, among words, before a full stop, in brackets and in Chinese without spaces.
fn assert_all(kind: Protection, spans: &str) {
    let mut wrong = Vec::new();
    for span in spans.split('|').map(str::trim) {
        for (before, after) in [
            ("", ""),
            ("See ", " now"),
            ("See ", "."),
            ("Look (at ", "), then"),
            ("请看", "谢谢。"),
        ] {
            let text = format!("{before}{span}{after}");
            // A bracket after a mouth is a part of the face.
            let lengthens_face =
                kind == Protection::Ornament && span.ends_with(')') && after.starts_with(')');
            if found(&text) != [(span, kind)] && !lengthens_face {
                wrong.push(format!("{text}: {:?}", found(&text)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn addresses_are_literal() {
    assert_all(
        Protection::Literal,
        r"https://docs.example.org/a_b?x=1&y=2#z | www.example.it | example.com/help | https://a.org/Rust_(lang)
        | https://ja.example.org/wiki/東京/a | ana.luz+x@padaria-central.example | /home/ana/notas.txt | ~/.config/a
        | ../src/main.rs | C:\Program Files (x86)\App\a.exe | \\server\share | relatório-final.pdf | .gitignore
        | @night_owl | #SummerHolidays | #férias | src/glossary | %APPDATA%\App | 2024-report.pdf",
    );
}

#[test]
fn code_and_placeholders_are_literal() {
    assert_all(
        Protection::Literal,
        "`git push -f` | {name} | {0} | {} | {{ x }} | ${x} | $VAR | %s | %1$s | %(n)s | %.2f | %NAME% | <%= a.b %>
        | <?= $user->name ?> | {% url 'home' %} | [code]let it be[/code] | dGhpcyBpcyBhIGtleQ==
        | +k3Jx9/Qm2Zp7Lw0aB5+tYv8Rn1Ue4Hs6Dc/Fg== | /k3Jx9Qm2Zp7Lw0aB5+tYv8 | docs\\notes.txt | C:\\new\\table
        | :thumbs_up: | <b> | </0> | <br /> | &nbsp; | &#39; | --dry-run | snake_case | __init__ | std::mem::swap
        | os.path.join | user.name | call() | 3f9a77c0be1d | 123e4567-e89b-12d3-a456-426614174000 | \u{FFFC} | Hahaha
        | kkkkk | rsrsrs",
    );
}

#[test]
fn options_settings_and_calls_are_literal() {
    assert_all(
        Protection::Literal,
        "--[no-]keep-index | --name=VALUE | --color[=<when>] | --map=<from>:<to> | strict=True | max(a, b)
        | dump(obj, strict=True, default=None) | Path.open(mode='r') | round(number[, digits]) | int(x) -> int
        | sorted(items, key=len(x))",
    );
}

#[test]
fn key_combinations_and_short_options_are_names() {
    assert_all(
        Protection::Name,
        "Ctrl+Shift+Delete | Alt + Enter | Ctrl-Home | ctrl+backspace | Shift+Page Down | Alt+F4 | ⇧⌘Delete
        | Alt+Shift",
    );
    assert_eq!(
        found("Use -v or -rf."),
        [("-v", Protection::Name), ("-rf", Protection::Name)]
    );
}

#[test]
fn prose_that_looks_like_keys_or_calls_is_left_to_the_model() {
    let prose = "Ctrl+click, Super-G, Meta-Data, a Win-Win shift-end, Control + a plan, the Command-Line, patients(n=20), professor(es), \
        a result(see the table below), Colours(red, green), the man -a doctor- said. -I know. -Hmm.";
    assert_eq!(found(prose), []);
}

#[test]
fn ornaments_are_whole() {
    assert_all(
        Protection::Ornament,
        "🎂 | 👏🏽👏🏽 | 👩‍👩‍👧 | 🇧🇷 | 1️⃣ | #️⃣ | ❤️ | :-) | <3 | ★★☆ | • | ✓ | → | ┌──┐",
    );
}

#[test]
fn codes_are_names() {
    assert_all(
        Protection::Name,
        "camelCase | COVID-19 | H2O | A320 | RTX-4090 | v1.2.3 | 1.2.3 | 192.168.0.1 | +55 11 91234-5678 | (555) 123-4567
        | 0001112-33.2031.8.26.0100 | 802.11n | ≥ | © | § | m²",
    );
}

#[test]
fn amounts_and_numbers_keep_their_separators() {
    assert_all(
        Protection::Amount,
        "$1,888.88 | 283,33 € | R$ 50 | US$5 | 1\u{A0}200\u{A0}€ | £5m | 20$",
    );
    assert_all(
        Protection::Number,
        "111 | 2019 | 1,234.50 | 1.234.567,89 | 12 345",
    );
}

#[test]
fn prose_is_left_to_the_model() {
    let prose = "and/or km/h he/she/they e.g., U.S. 50% de left.The left.the #1 [sic] 24/7 McDonald banana papa \
        25/12/2024 2024-12-25 25.12.2024 21st 1990s 10km 5pm 10h30 3D 2º PhD MoUs [music] [a, b] Monday/Tuesday/Wednesday/2nd 12-year-old 100 1,000 2,000,000 \
        10:30 11.35 pm friend(s) _very_ well--known amig@s R&D; don`t it`s 20%off a < b > c wait...what III C# \
        00:00:19,000";
    assert_eq!(found(prose), []);
}

const PARTS: &str = "[|]|n|=|?|\u{200E}|a|Ab|é|図|1|000| | |\n|\r|\u{2028}|.|..|,|-|_|/|\\|:|@|#|$|€|%|{|}|(|)|<|>|&|;|`|+|'|com|http://|\
        www|txt|s|US|Ctrl|⌘|--|🎂|\u{200D}|\u{FE0F}|\u{A0}|²|C:\\";

proptest! {
    #![proptest_config(neroli_testkit::property_config(20000))]

    #[test]
    fn spans_are_ordered_and_lines_are_independent(
        text in joined(PARTS, 16),
        // Some texts are longer than the rules look ahead.
        times in prop_oneof![49 => Just(1), 1 => Just(100)],
    ) {
        let text = text.repeat(times);
        let spans = find_protected(&text);
        prop_assert!(spans.iter().all(|span| !span.range.is_empty()));
        prop_assert!(spans.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        prop_assert_eq!(found(&text), text.split(is_line_end).flat_map(found).collect::<Vec<_>>());
    }
}

#[test]
fn a_list_of_dates_is_read_one_date_at_a_time() {
    // Reading to the end of the list at each date would take hours.
    let text = "01.02.2020,".repeat(400_000) + " 1.234.567 €";
    assert_eq!(found(&text), [("1.234.567 €", Protection::Amount)]);
}

#[test]
fn markup_leaves_the_words_that_touch_it_to_the_model() {
    let tags = r#"{% if a > b %} | {%- endif -%} | {# a note #} | {{#each users}} | {{else}} | <% end %> | [b] | [/b]
        | <?php if ($a): ?> | [url=https://a.org/b] | [gallery size="large" columns="3"] | [*] | \n | \N | \t | &lrm;"#;
    for tag in tags
        .split('|')
        .map(str::trim)
        .chain(["\u{200F}", "\u{202B}", "\u{2066}\u{200E}"])
    {
        for text in [
            "One@Two@three",
            "It is open.@The end@",
            "@Close the door (now).@Go",
        ] {
            assert_eq!(
                found(&text.replace('@', tag)),
                [(tag, Protection::Ornament); 2],
                "{text}"
            );
        }
    }
    let spans = |text| {
        found(text)
            .into_iter()
            .map(|(span, _)| span)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        spans("%sClose%s %1$sopen%2$s %(n)sfiles"),
        "%s %s %1$s %2$s %(n)s"
    );
    assert_eq!(
        spans(r"http://a.org/b\nSee /etc/hosts\nor a.txt\nNow"),
        r"http://a.org/b \n /etc/hosts \n a.txt \n"
    );
    assert_eq!(
        spans(r"[note]See www.a.org[/note]now, 2 \times \ref{}"),
        "[note] www.a.org [/note] {}"
    );
}

#[test]
fn a_hashtag_is_whole_in_an_indic_script() {
    assert_eq!(
        found("#தமிழ்நாடு #স্কুল"),
        [
            ("#தமிழ்நாடு", Protection::Literal),
            ("#স্কুল", Protection::Literal)
        ]
    );
}

#[test]
fn a_terminals_colours_are_no_part_of_the_words() {
    assert_eq!(
        found("\u{1B}[1;32mShe left.\u{1B}[0m"),
        [
            ("\u{1B}[1;32m", Protection::Ornament),
            ("\u{1B}[0m", Protection::Ornament)
        ]
    );
}
