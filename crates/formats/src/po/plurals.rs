//! The plural forms of languages.

use crate::language::LanguageTag;

const RULES: [(&str, &str); 13] = [
    ("id ja ko ms th vi zh", "nplurals=1; plural=0;"),
    (
        "af az bg bn ca da de el en eo es et eu fi gl gu he hi hu it kn ml nb nl nn no pt sq sv sw ta te tr ur",
        "nplurals=2; plural=(n != 1);",
    ),
    ("fa fr pt-BR", "nplurals=2; plural=(n > 1);"),
    ("is mk", "nplurals=2; plural=(n%10 != 1 || n%100 == 11);"),
    (
        "be bs hr ru sr uk",
        "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);",
    ),
    ("cs sk", "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);"),
    ("pl", "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"),
    ("lt", "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);"),
    ("lv", "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);"),
    ("ro", "nplurals=3; plural=(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2);"),
    ("ga", "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);"),
    ("sl", "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);"),
    ("ar", "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);"),
];

/// The value of a language's `Plural-Forms`.
pub(super) fn rule(language: &LanguageTag) -> Option<&'static str> {
    let find = |code: &str| RULES.iter().find(|(codes, _)| codes.split(' ').any(|known| known == code));
    find(language.as_str()).or_else(|| find(language.as_str().split('-').next()?)).map(|(_, rule)| *rule)
}

/// Whether a form, of `count`, translates the singular. With three or more, the form for 1 often serves 21 too, so it
/// must show the number.
pub(super) fn is_singular(form: usize, count: usize, singular_has_number: bool) -> bool {
    match count {
        1 => false,
        2 => form == 0,
        6 => form == 1,
        _ => form == 0 && singular_has_number,
    }
}
