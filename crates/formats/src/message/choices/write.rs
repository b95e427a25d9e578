//! Lays out a message's branches for the target language, as syntax and whole sentences.

use neroli_text::Segment;

use super::{Choice, Item, Step};
use crate::message::decode::copy;
use crate::message::plurals::{Form, Plurals};

pub(super) struct Writer<'a, 'p> {
    pub text: &'a Segment,
    pub plurals: Option<&'p Plurals>,
    pub moves_words: bool,
    /// What starts a line of Fluent at the current depth.
    pub new_line: String,
    pub steps: Vec<Step<'a>>,
}

/// The innermost plural around a sentence.
#[derive(Clone, Copy)]
pub(super) struct Counting<'a> {
    name: &'a str,
    form: Option<Form>,
    /// Whether `#` is sure to mean its number. Libraries disagree about one inside a `select`.
    is_innermost: bool,
}

impl<'a> Writer<'a, '_> {
    pub fn write(&mut self, mut items: &[&Item<'a>], counting: Option<Counting<'a>>) {
        while let Some(index) = items
            .iter()
            .position(|item| matches!(item, Item::Choice(_)))
        {
            let (before, Item::Choice(choice), after) =
                (&items[..index], items[index], &items[index + 1..])
            else {
                return;
            };
            if self.moves_words {
                return self.write_choice(choice, before, after, counting);
            }
            self.write_sentence(before, counting);
            self.write_choice(choice, &[], &[], counting);
            items = after;
        }
        self.write_sentence(items, counting);
    }

    fn write_choice(
        &mut self,
        choice: &Choice<'a>,
        before: &[&Item<'a>],
        after: &[&Item<'a>],
        outer: Option<Counting<'a>>,
    ) {
        let head = choice.head.split_whitespace().collect::<Vec<_>>().join(" ");
        let space = if choice.head.ends_with(char::is_whitespace) {
            " "
        } else {
            ""
        };
        self.steps.push(Step::Syntax(head + space));
        let (outer_line, mut close) = (self.new_line.clone(), "");
        self.new_line += "    ";
        let branches = self.branches(choice, before, after);
        let default = choice.default.map(|own| {
            if branches.iter().any(|branch| branch.0 == own) {
                own
            } else {
                "other"
            }
        });
        for (index, (selector, form, items)) in branches.into_iter().enumerate() {
            let opening = match default {
                Some(own) => format!(
                    "{outer_line}   {}[{selector}] ",
                    if own == selector { '*' } else { ' ' }
                ),
                None if choice.kind == "choice" => {
                    format!("{}{selector}", if index > 0 { "|" } else { "" })
                }
                None => {
                    close = "}";
                    format!("{}{selector} {{", if index > 0 { " " } else { "" })
                }
            };
            self.steps.push(Step::Syntax(opening));
            let counting = match choice.kind {
                "select" | "choice" => outer.map(|outer| Counting {
                    is_innermost: !self.moves_words,
                    ..outer
                }),
                _ => Some(Counting {
                    name: choice.name,
                    form,
                    is_innermost: true,
                }),
            };
            let whole: Vec<&Item> = before
                .iter()
                .copied()
                .chain(items)
                .chain(after.iter().copied())
                .collect();
            self.write(&whole, counting);
            self.steps.push(Step::Syntax(close.to_owned()));
        }
        let before_end = if default.is_some() {
            outer_line.as_str()
        } else {
            ""
        };
        self.steps.push(Step::Syntax(format!("{before_end}}}")));
        self.new_line = outer_line;
    }

    fn write_sentence(&mut self, items: &[&Item<'a>], counting: Option<Counting<'a>>) {
        let mut sentence = Segment::default();
        for item in items {
            match item {
                Item::Text(range) => copy(self.text, range.clone(), &mut sentence),
                Item::Count(at, name)
                    if counting.is_some_and(|own| own.is_innermost && own.name == *name) =>
                {
                    copy(self.text, *at..at + 1, &mut sentence)
                }
                Item::Count(at, name) => {
                    let origin = self.text.origins().range(*at..at + 1);
                    format!("{{{name}, number}}")
                        .chars()
                        .for_each(|own| sentence.push_decoded(own, origin.clone()));
                }
                Item::Choice(_) => {}
            }
        }
        if !sentence.text().is_empty() {
            self.steps.push(Step::Sentence(
                sentence,
                counting.and_then(|own| Some((own.name, own.form?))),
            ));
        }
    }
}
