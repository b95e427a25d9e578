//! The plural forms of a language, from CLDR.

use icu_plurals::{PluralCategory, PluralRules};
use neroli_text::languages::KnownLanguage;

use super::value::Value;

/// In CLDR's order.
pub(crate) const CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// One of a language's plural forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    /// A number that takes it. The model sees that, and so inflects the words around it.
    pub sample: u8,
    /// Whether it is the form for 1, in a language that has others.
    is_for_one: bool,
    /// Whether it serves numbers past 1, as the form for 1 serves 21 in Russian.
    has_more: bool,
    /// Whether it serves 0, as the form for 1 does in French.
    pub has_zero: bool,
    /// For an ordinal, what follows its number.
    pub ordinal_mark: Option<&'static str>,
}

impl Form {
    /// The form of the numbers that it `takes`, if there are any. Forms for millions or fractions alone have none.
    pub fn of(takes: impl Fn(u8) -> bool) -> Option<Self> {
        let is_for_one = takes(1) && !(2..=u8::MAX).all(&takes);
        // A model may spell out a small number, so those come last.
        let mut numbers = [37, 23].into_iter().chain(2..=u8::MAX).chain([0]);
        let sample = if is_for_one {
            1
        } else {
            numbers.find(|&number| takes(number))?
        };
        Some(Self {
            sample,
            is_for_one,
            has_more: (2..=u8::MAX).any(&takes),
            has_zero: takes(0),
            ordinal_mark: None,
        })
    }

    /// The same in a message that has a text of its own for 0.
    pub fn without_zero(self) -> Self {
        Self {
            has_zero: false,
            ..self
        }
    }

    /// Whether it translates the source's singular. One that says "one file" cannot serve for 21, or for 0.
    pub fn is_singular(self, singular_shows_number: bool) -> bool {
        self.is_for_one && (singular_shows_number || !(self.has_more || self.has_zero))
    }
}

/// The categories that a language needs, in CLDR's order. `other` is always the last.
#[derive(Clone, Debug)]
pub(crate) struct Plurals {
    pub cardinal: Vec<(&'static str, Option<Form>)>,
    pub ordinal: Vec<(&'static str, Option<Form>)>,
    /// With those that only millions or fractions take, which some libraries do not leave to `other`.
    all_cardinal: Vec<(&'static str, Option<Form>)>,
    /// The category of each small number, by its index in `CATEGORIES`.
    pub of_numbers: Vec<usize>,
}

impl Plurals {
    pub fn of(code: &str) -> Option<Self> {
        let code = code.replace('_', "-");
        KnownLanguage::find(code.to_ascii_lowercase().split('-').next()?)?;
        let locale: icu_locale_core::Locale = code.parse().ok()?;
        let rules = PluralRules::try_new_cardinal((&locale).into()).ok()?;
        let of_numbers = categories(&rules);
        let form = |index: usize| Form::of(|number| of_numbers[usize::from(number)] == index);
        let with_form = |index| {
            (
                CATEGORIES[index],
                form(index).or_else(|| form(of_numbers[usize::from(u8::MAX)])),
            )
        };
        let all_cardinal = rules.categories().map(index_of).map(with_form).collect();
        let mut ordinal = forms(&categories(
            &PluralRules::try_new_ordinal((&locale).into()).ok()?,
        ));
        for form in ordinal.iter_mut().filter_map(|own| own.1.as_mut()) {
            form.ordinal_mark = super::ordinals::mark(locale.id.language.as_str(), form.sample);
        }
        Some(Self {
            cardinal: forms(&of_numbers),
            ordinal,
            all_cardinal,
            of_numbers,
        })
    }

    /// The forms for a file that has a key for each. Where its library `knows_zero`, that key spares 0 a singular such
    /// as "one file", which lacks the plural's number, or "a file", where the plural has none either.
    pub fn for_keys(
        &self,
        knows_zero: bool,
        singular: Option<&Value>,
        singular_shows_number: bool,
    ) -> Vec<(&'static str, Option<Form>)> {
        let mut forms = self.all_cardinal.clone();
        if let [("one", Some(one)), .., (_, other)] = &mut forms[..]
            && one.has_zero
            && knows_zero
            && !(singular_shows_number && singular.is_none_or(Value::has_number))
        {
            *one = one.without_zero();
            let zero = ("zero", *other);
            forms.insert(0, zero);
        }
        forms
    }
}

fn categories(rules: &PluralRules) -> Vec<usize> {
    (0..=u8::MAX)
        .map(|number| index_of(rules.category_for(number)))
        .collect()
}

fn index_of(category: PluralCategory) -> usize {
    match category {
        PluralCategory::Zero => 0,
        PluralCategory::One => 1,
        PluralCategory::Two => 2,
        PluralCategory::Few => 3,
        PluralCategory::Many => 4,
        PluralCategory::Other => 5,
    }
}

fn forms(of_numbers: &[usize]) -> Vec<(&'static str, Option<Form>)> {
    let form = |(index, name)| {
        (
            name,
            Form::of(|number| of_numbers[usize::from(number)] == index),
        )
    };
    CATEGORIES
        .into_iter()
        .enumerate()
        .map(form)
        .filter(|(name, form)| form.is_some() || *name == "other")
        .collect()
}
