//! Reading glossaries, and finding their terms.

use neroli_testkit::strings::joined;
use neroli_text::{Glossary, Plurals, find_terms};
use proptest::prelude::*;

/// `text` with each term replaced, in brackets.
fn apply(glossary: &Glossary, text: &str) -> String {
    let mut result = text.to_owned();
    for term in find_terms(glossary, text, None).into_iter().rev() {
        let translation = term
            .translation
            .as_deref()
            .unwrap_or(&text[term.range.clone()]);
        result.replace_range(term.range.clone(), &format!("[{translation}]"));
    }
    result
}

#[test]
fn the_longest_term_on_word_boundaries_wins() {
    let glossary = Glossary::new([
        ("art", "1"),
        ("art deco", "2"),
        ("図書館", "3"),
        ("C++", ""),
        ("l'eau", "4"),
    ])
    .unwrap();
    assert_eq!(
        apply(&glossary, "cart art decor art\u{A0}\r\n deco art\n\ndeco"),
        "cart [1] decor [2] [1]\n\ndeco"
    );
    assert_eq!(
        apply(&glossary, "この図書館のartはC++で l’eau"),
        "この[3]の[1]は[C++]で [4]"
    );
}

#[test]
fn case_follows_the_text_only_for_lower_case_terms() {
    let glossary = Glossary::new([
        ("sign in", "entrar"),
        ("Apple", "Apple"),
        ("New York", "Nova Iorque"),
    ])
    .unwrap();
    assert_eq!(
        apply(&glossary, "Sign in, Sign In, SIGN IN, sIgn in"),
        "[Entrar], [Entrar], [ENTRAR], sIgn in"
    );
    assert_eq!(
        apply(&glossary, "apple Apple APPLE NEW YORK"),
        "apple [Apple] [APPLE] [Nova Iorque]"
    );
}

#[test]
fn files_are_read_as_spreadsheets_save_them() {
    let files = [
        "cart,carrinho\nNeroli",
        "\u{FEFF}sep=;\r\nSource;Target;;\r\n;;;\r\n\"cart\";carrinho;;\r\nNeroli;;;\r\n",
        "Shop terms, 2024\r\rEnglish\tpt-BR\r cart \t carrinho\rNeroli\tNeroli",
        "id,translation,term,notes\n1,carrinho,cart,noun\n2,,Neroli,",
        ",cart, \"carrinho\"\n,Neroli\n,cart,carrinho",
    ];
    for file in files {
        let utf16 = format!("\u{FEFF}{}", file.trim_start_matches('\u{FEFF}'));
        for bytes in [
            file.as_bytes().to_vec(),
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ] {
            let glossary = Glossary::parse(&bytes).unwrap();
            assert_eq!(
                (glossary.len(), &*apply(&glossary, "Neroli cart")),
                (2, "[Neroli] [carrinho]"),
                "{file:?}"
            );
        }
    }
}

#[test]
fn an_entry_is_not_taken_for_a_header() {
    for file in ["English,inglês", "term,termo", "source,fonte"] {
        assert_eq!(Glossary::parse(file.as_bytes()).unwrap().len(), 1, "{file}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases: [(&[u8], &str); 6] = [
        (b"a,b\r\n\r\nc,d,e", "line 3: there is an extra column"),
        (
            b"sep=,\na,b\na,c",
            "line 3: \"a\" has a different translation at line 2",
        ),
        (b"a,b\ncaf\xE9,c", "line 2: this is not UTF-8"),
        (b"a,b\nc,\"d\ne,f", "line 2: a quotation mark"),
        (b"a,b\n,c", "line 2: the translation \"c\" has no term"),
        (b"en,pt,es\na,b,c", "line 1: the header names more"),
    ];
    for (file, start) in cases {
        let message = Glossary::parse(file).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

const PARTS: &str = "a|B|ß|図|\u{301}|\u{AD}|\u{FEFF}| |\n|\r|,|;|\t|\"|’|sep=|source|target|en";

proptest! {
    #![proptest_config(neroli_testkit::property_config(3000))]

    #[test]
    fn any_file_is_read_or_refused_and_its_terms_are_ordered(text in joined(PARTS, 12)) {
        match Glossary::parse(text.as_bytes()) {
            Ok(glossary) => {
                let terms = find_terms(&glossary, &text, Plurals::between("pt", "en"));
                prop_assert!(terms.iter().all(|term| !text[term.range.clone()].trim().is_empty()));
                prop_assert!(terms.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
            }
            Err(error) => prop_assert!(error.to_string().starts_with("line ")),
        }
    }
}

#[test]
fn rows_with_a_comma_and_a_semicolon_are_read_by_their_quotes_and_spaces_or_refused() {
    let cases = [
        ("cart,carrinho; cesto", "[carrinho; cesto]"),
        ("cart;carrinho, cesto\r\n", "[carrinho, cesto]"),
        ("cart,\"carrinho;cesto\"", "[carrinho;cesto]"),
        ("cart;\"carrinho,cesto\"", "[carrinho,cesto]"),
        ("source,target\ncart,carrinho;cesto", "[carrinho;cesto]"),
    ];
    for (file, expected) in cases {
        assert_eq!(
            apply(&Glossary::parse(file.as_bytes()).unwrap(), "cart"),
            expected,
            "{file}"
        );
    }
    for file in [
        "\ncart,carrinho;cesto",
        "\ncart, carrinho; cesto",
        "\ncart,carrinho\ncat;gato",
    ] {
        let message = Glossary::parse(file.as_bytes()).unwrap_err().to_string();
        assert!(
            message.starts_with("line 2: either the comma or the semicolon"),
            "{message}"
        );
    }
}

#[test]
fn a_term_does_not_match_part_of_an_indic_word() {
    let glossary = Glossary::new([("தமிழ்", "Tamil"), ("কুল", "1")]).unwrap();
    assert_eq!(apply(&glossary, "தமிழ்நாடு தமிழ் স্কুল"), "தமிழ்நாடு [Tamil] স্কুল");
}

#[test]
fn neither_decomposed_accents_nor_a_stray_tab_hide_a_term() {
    let glossary =
        Glossary::parse("cafe\u{301},bar\nbig\tcar,carrão\ncat,gato\n".as_bytes()).unwrap();
    let found = find_terms(&glossary, "a café, a big car", None);
    assert_eq!(
        found
            .iter()
            .map(|term| term.translation.as_deref())
            .collect::<Vec<_>>(),
        [Some("bar"), Some("carrão")]
    );
}

#[test]
fn a_plural_gets_the_plural_of_its_translation() {
    let entries = [
        ("folder", "diretório"),
        ("sale price", "preço de venda"),
        ("Limited Partner", "Sócio Comanditário"),
        ("good", "bom"),
        ("goods", "mercadorias"),
        ("it", "isso"),
        ("Pod", ""),
    ];
    let glossary = Glossary::new(entries).unwrap();
    let text = "Folders, FOLDERS, sale prices, sales price, Limited Partners, limited partners, goods, its Pods";
    let found = find_terms(&glossary, text, Plurals::between("en", "pt"));
    let shown = found.iter().map(|term| {
        term.translation
            .as_deref()
            .unwrap_or(&text[term.range.clone()])
    });
    assert_eq!(
        Vec::from_iter(shown).join(", "),
        "Diretórios, DIRETÓRIOS, preços de venda, Sócios Comanditários, mercadorias, Pods"
    );
}
