//! What is inside a message, whatever file holds it.

use crate::common::{segments, translate};
use neroli_formats::Format::Json;

fn json(message: &str) -> String {
    serde_json::to_string(message).unwrap()
}

fn translated(message: &str, texts: &[&str], language: &str) -> String {
    serde_json::from_str(&translate(&json(message), Json, texts, Some(language))).unwrap()
}

#[test]
fn markup_follows_words_and_layout_is_left_out() {
    for (message, expected) in [
        (
            "A <b>b</b>, <0>c</0><br/>**d** [e](f) [g][h] <code>i j</code>",
            "A {b}, {c}\n{d} {e} {g} @",
        ),
        (
            "Hi {{ name }}, :count $t(a.b) $USER$ @:x.y {n, number} %{z}, $10",
            "Hi @, @ @ @ @ @ @, $10",
        ),
        (
            "  -q, --quiet=N    print less, as\n         with -s\n  --all  Show all\n",
            "\nprint less, as with @\nShow all\n",
        ),
        (
            "Images (*.png *.jpg);;Text|*.txt|All|*.*",
            "Images\nText\nAll\n",
        ),
        ("{0} cat|{0} cats", "@ cat\n@ cats"),
        ("{0} None|[1,*] Some", "\nNone\nSome"),
        ("dddd, MMMM Do [at] h:mm a", "\n"),
        ("Add a day", "Add a day"),
        (
            "2 * 3 * 4 and snake_case_name",
            "2 * 3 * 4 and snake_case_name",
        ),
    ] {
        assert_eq!(segments(&json(message), Json), expected);
    }
    assert_eq!(
        translated(
            "  -a   one two\n       three\n",
            &["\u{1}um dois três\u{1}"],
            "pt"
        ),
        "  -a   um dois\n       três\n"
    );
}

#[test]
fn each_branch_is_a_sentence_and_the_target_gets_its_own_categories() {
    let message = "I have {n, plural, =0 {no cat} one {a cat} other {# cats}} here.";
    assert_eq!(
        segments(&json(message), Json),
        "I have no cat here.|I have a cat here.|I have @ cats here."
    );
    assert_eq!(
        translated(message, &["a", "b", "0 c"], "pt"),
        "{n, plural, =0 {a} one {b} other {# c}}"
    );
    assert_eq!(
        translated(message, &["a", "0 c"], "ja"),
        "{n, plural, =0 {a} other {# c}}"
    );
    // Russian's `one` serves 21 too, so it must show the number.
    let russian = translated(message, &["a", "0 b", "0 c", "0 d", "0 e"], "ru");
    assert_eq!(
        russian,
        "{n, plural, =0 {a} one {# b} few {# c} many {# d} other {# e}}"
    );
}

#[test]
fn a_number_keeps_its_meaning_inside_another_choice() {
    let message = "{a, plural, other {# cats}} and {b, select, x {her} other {his}} dog";
    let expected = "{a, plural, other {{b, select, x {l’{a, number}} other {{a, number} po’}}}}";
    assert_eq!(translated(message, &["l'0", "0 po'"], "ja"), expected);
    assert_eq!(
        translated("Got {0,choice,0#none|1<{0} files}.", &["a", "0 b"], "pt"),
        "{0,choice,0#a|1<{0} b}"
    );
}
