//! Chooses the branches that a choice needs in the target language, and the source's branch that each translates.

use neroli_text::ATOM;
use neroli_text::placeholders::is_number;

use super::write::Writer;
use super::{Choice, Item, size};
use crate::message::plurals::{CATEGORIES, Form};

/// How a singular tells its number. That decides whether it can also serve for 0 in French, or for 21 in Russian.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Singular {
    /// "# file" and "# files".
    WithNumber,
    /// "One file" and "# files".
    InWords,
    /// "day" and "days". The program shows the number beside it, so it agrees with 21.
    Label,
    /// "You have a new message." and "You have new messages."
    Sentence,
}

impl<'a> Writer<'a, '_> {
    /// The target's branches, each with the source's branch that it translates.
    pub fn branches<'c>(
        &self,
        choice: &'c Choice<'a>,
        before: &[&Item],
        after: &[&Item],
    ) -> Vec<(&'a str, Option<Form>, &'c [Item<'a>])> {
        let own = || {
            choice
                .branches
                .iter()
                .map(|(selector, items)| (*selector, None, &items[..]))
        };
        let find = |wanted: &str| {
            own()
                .find(|(selector, ..)| *selector == wanted)
                .map(|(.., items)| items)
        };
        let forms = match (choice.kind, self.plurals, find("other")) {
            // Each level would multiply the message again.
            _ if !self.moves_words
                && choice.branches.iter().any(|(_, items)| size(items).0 > 1) =>
            {
                None
            }
            ("plural", Some(plurals), Some(other)) => Some((&plurals.cardinal, other)),
            ("selectordinal", Some(plurals), Some(other)) => Some((&plurals.ordinal, other)),
            _ => None,
        };
        let Some((forms, other)) = forms else {
            return own().collect();
        };
        // Flutter reads `zero` and `two` as those numbers in any language.
        let is_kept = |selector: &str| !CATEGORIES.contains(&selector) || selector == "zero";
        let is_needed = |selector: &str| forms.iter().any(|(name, _)| *name == selector);
        let mut branches: Vec<_> = own()
            .filter(|(selector, ..)| is_kept(selector) && !is_needed(selector))
            .collect();
        let [zero, exact_one] = if choice.default.is_some() {
            ["0", "1"]
        } else {
            ["=0", "=1"]
        };
        let one = find("one")
            .or(find(exact_one))
            .filter(|_| choice.kind == "plural");
        let kind = one.map_or(Singular::WithNumber, |one| {
            let plural = before
                .iter()
                .copied()
                .chain(other)
                .chain(after.iter().copied());
            self.kind_of_singular(choice, [one, other], &Vec::from_iter(plural))
        });
        let serves_more = matches!(kind, Singular::WithNumber | Singular::Label);
        for &(name, form) in forms {
            let is_singular = form.is_some_and(|own| own.without_zero().is_singular(serves_more));
            let is_only_one = form.is_some_and(|own| own.without_zero().is_singular(false));
            if name == "one" && find(exact_one).is_some() && find("one").is_none() && is_only_one {
                continue;
            }
            // "One file" is no text for 0, though French and Portuguese would choose it.
            if is_singular
                && kind != Singular::WithNumber
                && form.is_some_and(|own| own.has_zero)
                && find(zero).is_none()
            {
                branches.insert(0, (zero, forms.last().and_then(|last| last.1), other));
            }
            // Russian's `one` is a plural for the sake of 21, and no number would tell that there is just one.
            if let Some(one) = one
                && name == "one"
                && kind == Singular::Sentence
                && !is_singular
                && find(exact_one).is_none()
            {
                branches.insert(0, (exact_one, form, one));
            }
            let same = find(name).filter(|_| name == "zero");
            branches.push((
                name,
                form,
                same.or(one.filter(|_| is_singular)).unwrap_or(other),
            ));
        }
        branches
    }

    /// `plural` is the branch `other` with the words around the choice.
    fn kind_of_singular(
        &self,
        choice: &Choice,
        [one, other]: [&[Item]; 2],
        plural: &[&Item],
    ) -> Singular {
        // With an offset, `=0` and `=1` are not the numbers that the categories are chosen by.
        let may_have_number = !self.moves_words
            || choice.head.contains("offset:")
            || plural.iter().any(|own| self.may_show(own, choice.name));
        if !may_have_number && plural.iter().any(|own| self.ends_sentence(own)) {
            Singular::Sentence
        } else if self.placeholders(one) < self.placeholders(other) {
            Singular::InWords
        } else if may_have_number {
            Singular::WithNumber
        } else {
            Singular::Label
        }
    }

    /// Whether the number that is `counted` may stand in an item.
    fn may_show(&self, item: &Item, counted: &str) -> bool {
        match item {
            Item::Text(range) => {
                let text = &self.text.text()[range.clone()];
                let mut placeholders = text
                    .split('{')
                    .skip(1)
                    .filter_map(|own| own.split('}').next());
                text.contains([ATOM, '%'])
                    || placeholders.any(|own| own.trim() == counted || is_number(own))
            }
            Item::Count(_, name) => *name == counted,
            Item::Choice(choice) => {
                let mut items = choice.branches.iter().flat_map(|own| &own.1);
                items.any(|own| self.may_show(own, counted))
            }
        }
    }

    fn ends_sentence(&self, item: &Item) -> bool {
        matches!(item, Item::Text(range) if self.text.text()[range.clone()].ends_with(['.', '!', '?']))
    }

    fn placeholders(&self, items: &[Item]) -> usize {
        let count = |item: &Item| match item {
            Item::Text(range) => self.text.text()[range.clone()].matches('{').count(),
            Item::Count(..) => 1,
            Item::Choice(choice) => choice
                .branches
                .iter()
                .map(|(_, items)| self.placeholders(items))
                .sum(),
        };
        items.iter().map(count).sum()
    }
}
