//! What the guards make of given translations, right and wrong, in several languages. The texts are model-written.

use neroli::inspect::review;
use neroli_testkit::property_config;
use proptest::prelude::*;

/// Each line is a target language, an English source and a translation, with `|` between them.
fn rows(table: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    table.lines().map(
        |line| match line.trim().split('|').collect::<Vec<_>>()[..] {
            [language, source, target] => (language, source, target),
            _ => panic!("not three cells: {line}"),
        },
    )
}

#[test]
fn what_keeps_the_facts_is_left_alone() {
    let table = "pt|We saw 3 birds.|Vimos três pássaros.
        pt|It starts at 8:30 PM.|Começa às 20h30.
        pt|It starts at 8 pm.|Começa às 8 da noite.
        pt|Open 10:00-11:00 pm.|Aberto das 22:00 às 23:00.
        pt|Open 11-2 pm.|Aberto das 11:00 às 14:00.
        pt|Open 9-5 pm.|Aberto 9-5 pm.
        pt|Use Python 3.11 or later.|Use o Python 3.11 ou posterior.
        de|It costs $45 million.|Es kostet 45 Millionen US-Dollar.
        fi|It ended on September 17, 1939.|Se päättyi 17.9.1939.
        hr|Cannot reach PackageKit|Nije moguće doći do PackageKita
        zh|About 3.5 million people live there.|大约有350万人住在那里。
        ja|The fine is $500.|罰金は500ドルです。
        ar|It opened in 1985.|افتتح عام ١٩٨٥.
        fr|Press \"Save\" now|Appuyez sur « Enregistrer » maintenant
        ko|Press \"Save\" now|지금 '저장'을 누르세요
        fr|We remember|Nous nous souvenons
        id|children|anak-anak
        fr|deadlock detected|interblocage (deadlock) détecté
        ta|school|பள்ளிக்கூடம்";
    for (language, source, target) in rows(table) {
        let found = review(source, target, ["en", language]);
        assert!(
            found.text == target && !found.is_retried && found.repairs.is_empty(),
            "{source}: {found:?}"
        );
    }
}

#[test]
fn a_changed_fact_is_tried_again_and_reported() {
    let table = "pt|It costs $1.50 now.|Custa $15 agora.
        pt|It costs $40.|Custa R$ 40.
        pt|It is 5 miles away.|Fica a 5 km.
        pt|Call at 10:35 PM.|Ligue às 10:35.
        pt|Call at 10:35.|Ligue às 10:00.
        pt|Open 10:00-11:00 pm.|Aberto 10:00-23:00.
        pt|Open at 5 pm and at 7:30 pm.|Aberto às 5 pm e às 7:30.
        pt|We sold 48,213 units.|Vendemos 48.231 unidades.
        pt|On 2020-02-02 and 2020-02-16.|Em 2020-02-02 e 2020-02.
        pt|We met in 1989.|Nós nos conhecemos em 1989 e 1937.
        pt|See 4.2(b)(iii) below.|Veja 4.2(b) abaixo.
        pt|File(s) to delete|Arquivo() para excluir
        pt|It has no \"name\" field|Não tem campo
        de|It has 3 billion users.|Es hat 3 Billionen Nutzer.
        ru|The wall is 100 feet high.|Высота стены 100 метров.";
    for (language, source, target) in rows(table) {
        let found = review(source, target, ["en", language]);
        assert!(
            found.is_retried && found.repairs.iter().any(|(kind, _)| kind.is_doubtful()),
            "{source}: {found:?}"
        );
    }
}

#[test]
fn amounts_take_the_targets_form_and_others_stay_as_typed() {
    for (languages, source, target, expected) in [
        (
            ["en", "pt"],
            "Take 3.875 mg.",
            "Tome 3.875 mg.",
            "Tome 3,875 mg.",
        ),
        (
            ["en", "pt"],
            "Pay $5,254.96 now.",
            "Pague $5,254,96 agora.",
            "Pague $5.254,96 agora.",
        ),
        (
            ["en", "pt"],
            "It covers 19,500 km² here.",
            "Cobre 19,500 km² aqui.",
            "Cobre 19.500 km² aqui.",
        ),
        (
            ["en", "fr"],
            "It weighs 1,200.5 kg.",
            "Il pèse 1,200.5 kg.",
            "Il pèse 1\u{202F}200,5 kg.",
        ),
        (
            ["de", "en"],
            "Es wiegt 1.200,5 kg.",
            "It weighs 1.200.5 kg.",
            "It weighs 1,200.5 kg.",
        ),
        (
            ["en", "pt"],
            "See Section 4.2 now.",
            "Veja a Seção 4,2 agora.",
            "Veja a Seção 4.2 agora.",
        ),
        (
            ["", ""],
            "Take 3.875 mg.",
            "Tome 3,875 mg.",
            "Tome 3.875 mg.",
        ),
    ] {
        assert_eq!(review(source, target, languages).text, expected);
    }
}

#[test]
fn a_model_that_starts_over_is_cut() {
    for (source, target, expected) in [
        ("Search", "Buscar Buscar", "Buscar"),
        ("yes", "sim, sim", "sim"),
    ] {
        assert_eq!(review(source, target, ["en", "pt"]).text, expected);
    }
}

fn with_separators(whole: u64, cents: u8, [group, decimal]: [&str; 2]) -> String {
    let digits = whole.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    format!("{}{decimal}{cents:02}", groups.join(group))
}

proptest! {
    #![proptest_config(property_config(300))]

    #[test]
    fn any_amount_is_rewritten_if_its_digits_are_right_and_caught_if_not(
        whole in 0..10_000_000_000_u64, cents in 0..100_u8, error in 1..9_u64, group in "[.,]", decimal in "[.,]"
    ) {
        let source = format!("It costs €{} today.", with_separators(whole, cents, [",", "."]));
        let target = |whole, separators| format!("Custa €{} hoje.", with_separators(whole, cents, separators));
        let right = review(&source, &target(whole, [&group, &decimal]), ["en", "pt"]);
        prop_assert_eq!((right.text, right.is_retried), (target(whole, [".", ","]), false));
        prop_assert!(review(&source, &target(whole + error, [".", ","]), ["en", "pt"]).is_retried);
    }

    #[test]
    fn any_two_texts_are_judged_without_a_panic(source in SOUP, target in SOUP, language in "pt|zh|ar|xx") {
        let found = review(&source, &target, ["en", &language]);
        prop_assert!(found.repairs.iter().all(|(_, cause)| source.contains(cause)));
        review(&source, &target, [&language, "en"]);
    }
}

const SOUP: &str = r#"([0-9]{1,4}|[.,:/ ()"$€%'h-]| pm| km| million| word|万|٣|é|İ|X1){1,14}"#;
