//! What is inside a message, whatever file holds it.

use crate::common::{segments, segments_with, translate};
use neroli_formats::Format::Json;
use neroli_formats::Hints;

fn json(message: &str) -> String {
    serde_json::to_string(message).unwrap()
}

fn translated(message: &str, texts: &[&str], language: &str) -> String {
    serde_json::from_str(&translate(&json(message), Json, texts, Some(language))).unwrap()
}

fn segments_for(message: &str, language: &str) -> String {
    segments_with(&json(message), Json, Hints::between(None, Some(language)))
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
fn a_singular_serves_only_for_one_when_no_branch_shows_the_number() {
    let message = "{n, plural, one {A cat of {name}} other {Cats of {name}}}";
    assert_eq!(
        translated(message, &["0 z", "0 a", "0 o"], "pt"),
        "{n, plural, =0 {{name} z} one {{name} a} other {{name} o}}"
    );
    let message = "See {n, plural, one {a cat} other {cats}}.";
    let (one, other) = ("See a cat.", "See cats.");
    assert_eq!(segments_for(message, "fr"), [other, one, other].join("|"));
    assert_eq!(segments_for(message, "de"), [one, other].join("|"));
    let russian = [one, other, other, other, other].join("|");
    assert_eq!(segments_for(message, "ru"), russian);
    assert_eq!(segments_for(&message.replace("one", "=1"), "ru"), russian);
    assert_eq!(
        translated(message, &["a", "b", "c", "d", "e"], "ru"),
        "{n, plural, =1 {a} one {b} few {c} many {d} other {e}}"
    );
}

#[test]
fn a_label_agrees_with_the_number_beside_it() {
    let label = "{n, plural, one {day} other {days}}";
    assert_eq!(segments_for(label, "ru"), "day|days|days|days");
    assert_eq!(segments_for(label, "pt"), "days|day|days");
}

#[test]
fn a_singular_serves_its_whole_category_wherever_its_number_stands() {
    for message in [
        "{n} {n, plural, one {cat} other {cats}}",
        "{n, plural, one {{shortCount} cat} other {{shortCount} cats}}",
        "{n, plural, one {%s cat} other {%s cats}}",
    ] {
        assert_eq!(segments_for(message, "fr"), "@ cat|@ cats");
        assert_eq!(segments_for(message, "ru"), "@ cat|@ cats|@ cats|@ cats");
    }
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
