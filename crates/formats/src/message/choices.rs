//! Messages that choose between texts: ICU's `plural`, `selectordinal` and `select`, and Java's `choice`.
//!
//! The words around a choice are moved into each of its branches, so that the model sees whole sentences:
//! `I have {n, plural, one {a cat} other {cats}}.` becomes `{n, plural, one {I have a cat.} other {I have cats.}}`.

use std::ops::Range;

use neroli_text::Segment;

use super::decode::copy;
use super::plurals::{CATEGORIES, Form, Plurals};
use super::value::Value;

/// Real messages have three or four choices within each other at most.
const MOST_DEPTH: usize = 8;
const MOST_CHOICES: usize = 64;
/// Words move only while the message grows less than this many times. Each sentence counts as a few bytes more.
const MOST_GROWTH: usize = 12;
const BYTES_PER_SENTENCE: usize = 16;
/// The longest start of a choice, up to its first branch.
const LONGEST_HEAD: usize = 128;

pub(super) enum Step<'a> {
    Syntax(String),
    /// With the name of the argument that it counts, and the form for that.
    Sentence(Segment, Option<(&'a str, Form)>),
}

enum Item<'a> {
    Text(Range<usize>),
    /// A `#`: the number of this argument.
    Count(usize, &'a str),
    Choice(Choice<'a>),
}

struct Choice<'a> {
    /// Such as `{n, plural, offset:1 `.
    head: &'a str,
    name: &'a str,
    kind: &'a str,
    branches: Vec<(&'a str, Vec<Item<'a>>)>,
}

pub(super) fn has_choice(text: &str) -> bool {
    count_choices(text) > 0 && parse(text).is_some()
}

/// At least the number of choices, found without parsing them.
pub(crate) fn count_choices(text: &str) -> usize {
    text.match_indices('{')
        .filter(|&(at, _)| read_head(&text[at..]).is_some())
        .count()
}

/// What to write for a value, if it is a well-formed message with a choice.
pub(super) fn spell_out<'a>(value: &'a Value, plurals: Option<&Plurals>) -> Option<Vec<Step<'a>>> {
    let text = value.text.text();
    let items = (count_choices(text) > 0).then(|| parse(text))??;
    let (sentences, bytes) = size(&items);
    let is_small = bytes.saturating_add(sentences.saturating_mul(BYTES_PER_SENTENCE))
        <= MOST_GROWTH * text.len();
    let moves_words = is_small && can_move(text, &items);
    let mut writer = Writer {
        text: &value.text,
        plurals,
        moves_words,
        steps: Vec::new(),
    };
    writer.write(&items.iter().collect::<Vec<_>>(), None);
    Some(writer.steps)
}

fn parse(text: &str) -> Option<Vec<Item<'_>>> {
    let mut parser = Parser {
        text,
        at: 0,
        choices: 0,
    };
    parser
        .items(0, None, b"}")
        .filter(|_| parser.at == text.len() && parser.choices > 0)
}

/// The length of the start of a choice, its argument and its kind.
fn read_head(text: &str) -> Option<(usize, &str, &str)> {
    let is_name = |next: char| next.is_alphanumeric() || "_.$".contains(next);
    let text = &text[..text.floor_char_boundary(LONGEST_HEAD)];
    let start = text.strip_prefix('{')?.trim_start();
    let (name, rest) = start.split_at(start.find(|next| !is_name(next))?);
    let (kind, rest) = rest.trim_start().strip_prefix(',')?.split_once(',')?;
    let kind = Some(kind.trim())
        .filter(|kind| ["plural", "selectordinal", "select", "choice"].contains(kind))?;
    let rest = match rest.trim_start().strip_prefix("offset:") {
        Some(offset) => offset
            .trim_start()
            .trim_start_matches(|next: char| next.is_ascii_digit()),
        None => rest,
    };
    Some((text.len() - rest.trim_start().len(), name, kind))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    choices: usize,
}

impl<'a> Parser<'a> {
    /// Reads up to one of the `ends`, or to the end of the text.
    fn items(
        &mut self,
        depth: usize,
        counted: Option<&'a str>,
        ends: &[u8],
    ) -> Option<Vec<Item<'a>>> {
        let (bytes, mut items, mut start, mut open) =
            (self.text.as_bytes(), Vec::new(), self.at, 0);
        while let Some(&byte) = bytes
            .get(self.at)
            .filter(|byte| open > 0 || !ends.contains(byte))
        {
            let (end, head) = (
                self.at,
                if byte == b'{' {
                    read_head(&self.text[self.at..])
                } else {
                    None
                },
            );
            let item = match (&bytes[self.at..], head, counted) {
                (_, Some(head), _) if open == 0 => Item::Choice(self.choice(head, depth, counted)?),
                ([b'#', ..], _, Some(name)) if open == 0 => {
                    self.at += 1;
                    Item::Count(end, name)
                }
                ([b'\'', b'{' | b'}' | b'#', b'\'', ..], ..) => {
                    self.at += 3;
                    continue;
                }
                _ => {
                    open += i32::from(byte == b'{') - i32::from(byte == b'}');
                    self.at += 1;
                    continue;
                }
            };
            items.extend([Item::Text(start..end), item]);
            start = self.at;
        }
        items.push(Item::Text(start..self.at));
        Some(items)
    }

    fn choice(
        &mut self,
        (len, name, kind): (usize, &'a str, &'a str),
        depth: usize,
        counted: Option<&'a str>,
    ) -> Option<Choice<'a>> {
        self.choices += 1;
        if depth == MOST_DEPTH || self.choices > MOST_CHOICES {
            return None;
        }
        let mut choice = Choice {
            head: &self.text[self.at..self.at + len],
            name,
            kind,
            branches: Vec::new(),
        };
        self.at += len;
        loop {
            let rest = &self.text[self.at..];
            let is_last = if kind == "choice" {
                let (at, sign) = rest.match_indices(['#', '<', '≤']).next()?;
                rest[..at].trim().parse::<f64>().ok()?;
                self.at += at + sign.len();
                choice.branches.push((
                    &rest[..at + sign.len()],
                    self.items(depth + 1, None, b"|}")?,
                ));
                self.text[self.at..].chars().next()? == '}'
            } else {
                let selector = rest[..rest.find(['{', '}'])?].trim();
                self.at += rest
                    .find(['{', '}'])
                    .filter(|&at| rest[at..].starts_with('{'))?
                    + 1;
                let counted = if kind == "select" {
                    counted
                } else {
                    Some(name)
                };
                choice
                    .branches
                    .push((selector, self.items(depth + 1, counted, b"}")?));
                let after = self.text[self.at..].strip_prefix('}')?.trim_start();
                let is_last = after.starts_with('}');
                self.at = self.text.len() - after.len() - usize::from(!is_last);
                is_last
            };
            self.at += 1;
            if is_last {
                return Some(choice);
            }
        }
    }
}

/// How many sentences and bytes there are once the words have moved.
fn size(items: &[Item]) -> (usize, usize) {
    let (mut sentences, mut bytes) = (1_usize, 0_usize);
    for item in items {
        let add = |sum: (usize, usize), own: (usize, usize)| {
            (sum.0.saturating_add(own.0), sum.1.saturating_add(own.1))
        };
        let (own_sentences, own_bytes) = match item {
            Item::Text(range) => (1, range.len()),
            Item::Count(..) => (1, 1),
            Item::Choice(choice) => choice
                .branches
                .iter()
                .map(|(_, items)| size(items))
                .fold((0, 0), add),
        };
        bytes = bytes
            .saturating_mul(own_sentences)
            .saturating_add(own_bytes.saturating_mul(sentences));
        sentences = sentences.saturating_mul(own_sentences);
    }
    (sentences, bytes)
}

/// Whether the words mean the same inside a branch. A `#` or a `|` would not, nor would a number with an offset.
fn can_move(text: &str, items: &[Item]) -> bool {
    let is_syntax =
        |item: &Item| matches!(item, Item::Text(range) if text[range.clone()].contains(['#', '|']));
    !items.iter().any(is_syntax) && (!text.contains("offset:") || count_choices(text) == 1)
}

struct Writer<'a, 'p> {
    text: &'a Segment,
    plurals: Option<&'p Plurals>,
    moves_words: bool,
    steps: Vec<Step<'a>>,
}

/// The innermost plural around a sentence.
#[derive(Clone, Copy)]
struct Counting<'a> {
    name: &'a str,
    form: Option<Form>,
    /// Whether `#` is sure to mean its number. Libraries disagree about one inside a `select`.
    is_innermost: bool,
}

impl<'a> Writer<'a, '_> {
    fn write(&mut self, mut items: &[&Item<'a>], counting: Option<Counting<'a>>) {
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
        for (index, (selector, form, items)) in self.branches(choice).into_iter().enumerate() {
            let (separator, open, close) = if choice.kind == "choice" {
                ("|", "", "")
            } else {
                (" ", " {", "}")
            };
            self.steps.push(Step::Syntax(format!(
                "{}{selector}{open}",
                if index > 0 { separator } else { "" }
            )));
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
        self.steps.push(Step::Syntax("}".to_owned()));
    }

    /// The target's branches, each with the source's branch that it translates.
    fn branches<'c>(&self, choice: &'c Choice<'a>) -> Vec<(&'a str, Option<Form>, &'c [Item<'a>])> {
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
        let has_exact_one = find("=1").is_some();
        for &(name, form) in forms {
            let one = find("one")
                .or(find("=1"))
                .filter(|_| choice.kind == "plural");
            let is_singular = |one: &&[Item]| {
                form.is_some_and(|form| {
                    form.is_singular(self.placeholders(one) >= self.placeholders(other))
                })
            };
            if name == "one"
                && has_exact_one
                && find("one").is_none()
                && form.is_some_and(|it| it.is_singular(false))
            {
                continue;
            }
            let same = find(name).filter(|_| name == "zero");
            branches.push((
                name,
                form,
                same.or(one.filter(is_singular)).unwrap_or(other),
            ));
        }
        branches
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
