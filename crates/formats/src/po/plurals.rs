//! The plural forms of a catalogue: the rule for its language, and the numbers that each form serves.

use super::expression::evaluate;
use crate::language::LanguageTag;
use crate::message::{Form, Plurals};

/// No language has more.
const MOST_FORMS: usize = 6;

/// Catalogues follow these for the listed languages, even where CLDR counts differently.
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
    (
        "cs sk",
        "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);",
    ),
    (
        "pl",
        "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);",
    ),
    (
        "lt",
        "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);",
    ),
    (
        "lv",
        "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);",
    ),
    (
        "ro",
        "nplurals=3; plural=(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2);",
    ),
    ("ga", "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);"),
    (
        "sl",
        "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);",
    ),
    (
        "ar",
        "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);",
    ),
];

/// The value of a language's `Plural-Forms`. One that is not listed gets the rule that divides numbers as CLDR does.
pub(crate) fn rule(language: &LanguageTag) -> Option<&'static str> {
    let find = |code: &str| {
        RULES
            .iter()
            .find(|(codes, _)| codes.split(' ').any(|known| known == code))
    };
    let like_cldr = || {
        let categories = Plurals::of(language.as_str())?.of_numbers;
        RULES.iter().find(|(_, rule)| {
            let forms = forms_of_numbers(rule).unwrap_or_default();
            let first_like = |of_numbers: &[usize], at: usize| {
                of_numbers.iter().position(|own| *own == of_numbers[at])
            };
            (0..categories.len()).all(|at| first_like(&forms, at) == first_like(&categories, at))
        })
    };
    let listed = find(language.as_str()).or_else(|| find(language.as_str().split('-').next()?));
    listed.or_else(like_cldr).map(|(_, rule)| *rule)
}

/// The forms of a rule. One that no small number takes, or whose rule cannot be read, is `None`.
pub(crate) fn forms(rule: &str) -> Option<Vec<Option<Form>>> {
    let digits = rule
        .split_once("nplurals")?
        .1
        .trim_start_matches([' ', '='])
        .split([';', ' '])
        .next()?;
    let count = digits
        .parse()
        .ok()
        .filter(|count| (1..=MOST_FORMS).contains(count))?;
    let of_numbers = forms_of_numbers(rule)
        .unwrap_or_else(|| (0..=u8::MAX).map(|n| usize::from(n != 1)).collect());
    let form = |index| Form::of(|number| of_numbers[usize::from(number)].min(count - 1) == index);
    Some((0..count).map(form).collect())
}

fn forms_of_numbers(rule: &str) -> Option<Vec<usize>> {
    let expression = rule
        .split(';')
        .find_map(|part| part.trim().strip_prefix("plural")?.trim().strip_prefix('='))?;
    (0..=u8::MAX)
        .map(|number| usize::try_from(evaluate(expression, number.into())?).ok())
        .collect()
}
