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
        pt|Take 1-2 tablets.|Tome de 1 a 2 comprimidos.
        pt|It costs $5-$10.|Custa de 5 a 10 dólares.
        pt|It rose by 10-20%.|Subiu de 10% a 20%.
        pt|It rose by 10%.|Subiu 10 por cento.
        tr|It rose by 10%.|%10 arttı.
        pt|We owe -$5.|Devemos US$ -5.
        pt|We owe −5 euros.|Devemos -€5.
        pt|We lost $(5).|Perdemos (US$ 5).
        pt|It costs USD 5.|Custa 5 dólares.
        pt|It costs BRL 5.|Custa R$ 5.
        pt|It costs CA$5.|Custa 5 dólares canadenses.
        pt|It costs $3.5M.|Custa US$ 3,5 milhões.
        pt|It has 3.5 million users.|Tem 3.500.000 usuários.
        pt|It has 2 billion users.|Tem 2 mil milhões de utilizadores.
        de|It has 3.5 million users.|Es hat 3,5 Mio. Nutzer.
        zh|It has 5 to 10 million users.|它有500万至1000万用户。
        ja|It has 15,000 users.|ユーザーは1万5000人です。
        fr|It left at 1200 GMT.|Il est parti à 12 h 00 GMT.
        fi|It was built in the 15th century.|Se rakennettiin 1400-luvulla.
        fi|The driver is 64 years old.|64-vuotias kuljettaja.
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
        pt|Your refund is -$6.34.|Seu reembolso é de US$6,34.
        pt|Your refund is $-6.34.|Seu reembolso - US$ 6,34.
        pt|Take 1-2 tablets.|Tome de 1 a -2 comprimidos.
        pt|We earned $(4,310).|Ganhamos $4.310.
        pt|We earned $4,310.|Ganhamos ($4.310).
        pt|It costs $1,500.|Custa $15.
        pt|It has 1500 pages.|Tem 15 páginas.
        pt|It has 3.5 million users.|Tem 3,5 usuários.
        pt|It has 3.5 users.|Tem 3,5 mil usuários.
        pt|It costs $3.5M.|Custa $3,5.
        pt|It has 5 to 10 thousand users.|Tem de 5 a 10.000 usuários.
        zh|It has 3.5 million users.|它有35万用户。
        pt|It costs $5.|Custa 5 EUR.
        pt|It costs CHF 5.|Custa 5 euros.
        pt|It costs R$ 5.|Custa 5 dólares.
        pt|It costs 5 dollars.|Custa 5 euros.
        pt|It costs 5 francs.|Custa $5.
        pt|It rose by 5%.|Subiu 5 vezes.
        pt|Take 2 tablets.|Tome 20 comprimidos.
        pt|Take 2 tablets.|Tome 2 000 comprimidos.
        pt|Take .5 mg.|Tome 5 mg.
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
    ] {
        assert_eq!(review(source, target, languages).text, expected);
    }
}

#[test]
fn without_both_languages_the_models_separators_stay() {
    for languages in [["", ""], ["en", ""], ["", "pt"]] {
        let found = review("Take 3.875 mg.", "Tome 3,875 mg.", languages);
        assert_eq!((&*found.text, found.is_retried), ("Tome 3,875 mg.", false));
        assert!(review("Take 1.5 mg.", "Tome 15 mg.", languages).is_retried);
    }
}

#[test]
fn references_in_a_list_keep_their_dots_and_amounts_do_not() {
    let table = "pt|See §§ 12.501, 12.503 and 14.504.|Ver §§ 12.501, 12.503 e 14.504.
        pt|Sections 12.501 and 12.503 apply.|As seções 12.501 e 12.503 valem.
        pt|See Rules 3.110(a), 3.112 and 3.114.|Ver Regras 3.110(a), 3.112 e 3.114.
        pt|Under § 12.501, 3.875 mg is the limit.|Pelo § 12.501, 3,875 mg é o limite.
        pt|Take 1.125 or 1.250 tablets.|Tome 1,125 ou 1,250 comprimidos.
        pt|Give 12.501 or 12.503 mg.|Dê 12,501 ou 12,503 mg.
        pt|It lies between 1.013 and 1.017.|Fica entre 1,013 e 1,017.";
    for (language, source, expected) in rows(table) {
        let with_dots = expected
            .replace(",0", ".0")
            .replace(",1", ".1")
            .replace(",5", ".5");
        for target in [expected, &with_dots] {
            assert_eq!(review(source, target, ["en", language]).text, expected);
        }
    }
}

#[test]
fn an_ordinal_sign_does_not_become_a_letter() {
    for (languages, source, target, expected) in [
        (
            ["pt", "en"],
            "Cláusula 5ª: multa",
            "Clause 5a: fine",
            "Clause 5: fine",
        ),
        (
            ["pt", "en"],
            "Na 5ª vara",
            "In the 5a court",
            "In the 5ª court",
        ),
        (
            ["pt", "en"],
            "No 1º dia",
            "On the 1st day",
            "On the 1st day",
        ),
        (["pt", "es"], "No 1.º dia", "El 1.o día", "El 1.º día"),
        (["pt", "en"], "Fez 39 ºC", "It was 39 oC", "It was 39 ºC"),
        (["en", "pt"], "The 2nd part", "A 2a parte", "A 2ª parte"),
        (
            ["en", "pt"],
            "See item 2a",
            "Veja o item 2a",
            "Veja o item 2a",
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

/// Forms of a sum of money that differ in meaning: each as English writes it, and then as Portuguese may.
const SUMS: [(&str, [&str; 2]); 12] = [
    ("$#", ["US$ #", "# dólares"]),
    ("-$#", ["-US$ #", "$-#"]),
    ("($#)", ["(US$ #)", "$(#)"]),
    ("€#", ["# €", "EUR #"]),
    ("EUR -#", ["-# euros", "−€#"]),
    ("BRL #", ["R$ #", "# BRL"]),
    ("CHF #", ["CHF #", "# CHF"]),
    ("$# million", ["US$ # milhões", "# milhões de dólares"]),
    ("$#bn", ["US$ # bilhões", "$# mil milhões"]),
    ("#%", ["#%", "# por cento"]),
    ("-#%", ["-# %", "−#%"]),
    ("# mg", ["# mg", "# miligramas"]),
];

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
    fn a_sum_passes_only_with_its_value_scale_sign_and_currency(
        whole in 1..1_000_000_u64, cents in 0..100_u8, own in 0..SUMS.len(), variant in 0..2_usize
    ) {
        let source = format!("We booked {} today.", SUMS[own].0.replace('#', &with_separators(whole, cents, [",", "."])));
        let is_retried = |form: &str, whole| {
            let sum = form.replace('#', &with_separators(whole, cents, [".", ","]));
            review(&source, &format!("Lançamos {sum} hoje."), ["en", "pt"]).is_retried
        };
        for (other, (_, forms)) in SUMS.iter().enumerate() {
            prop_assert_eq!(is_retried(forms[variant], whole), other != own, "{} as {}", &source, forms[variant]);
        }
        prop_assert!(is_retried(SUMS[own].1[variant], whole * 10));
    }

    #[test]
    fn any_two_texts_are_judged_without_a_panic(source in SOUP, target in SOUP, language in "pt|zh|ar|xx") {
        let found = review(&source, &target, ["en", &language]);
        prop_assert!(found.repairs.iter().all(|(_, cause)| source.contains(cause)));
        review(&source, &target, [&language, "en"]);
    }
}

const SOUP: &str =
    r#"([0-9]{1,4}|[.,:/ ()"$€%'h-]| pm| km| million| word|万|千|−|USD|§|ª|a|٣|é|İ|X1){1,14}"#;
