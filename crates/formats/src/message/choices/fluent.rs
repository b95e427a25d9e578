//! Reads Fluent's selectors: `{ $count -> [one] a file *[other] some files }`, with a line for each variant.

use std::ops::Range;

use neroli_text::ATOM;

use super::{Choice, Item, MOST_CHOICES, MOST_DEPTH};
use crate::message::CATEGORIES;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    choices: usize,
}

/// It is `None` without a selector, or past the limits on them.
pub(super) fn parse(text: &str) -> Option<Vec<Item<'_>>> {
    let mut parser = Parser {
        text,
        at: 0,
        choices: 0,
    };
    parser
        .items(0)
        .filter(|_| parser.at == text.len() && parser.choices > 0)
}

impl<'a> Parser<'a> {
    /// Reads up to the next variant, or to the end of the selector.
    fn items(&mut self, depth: usize) -> Option<Vec<Item<'a>>> {
        let (mut items, mut start) = (Vec::new(), self.at);
        while let Some(offset) = self.text[self.at..].find(['{', '}', '\n']) {
            self.at += offset;
            let rest = &self.text[self.at..];
            let next_line = rest.trim_start();
            if rest.starts_with('}') {
                // A selector ends on a line of its own.
                return None;
            } else if depth > 0 && rest.starts_with('\n') && next_line.starts_with(['[', '*', '}'])
            {
                let end = start + self.text[start..self.at].trim_end().len();
                items.push(Item::Text(start..end));
                self.at = self.text.len() - next_line.len();
                return Some(items);
            } else if rest.starts_with('\n') {
                self.at = self.text.len() - next_line.len();
                continue;
            }
            let inside = &rest[..=rest.find(['}', '\n'])?];
            match inside.find("->") {
                Some(arrow) => {
                    items.push(Item::Text(start..self.at));
                    items.push(Item::Choice(
                        self.choice(self.at..self.at + arrow + "->".len(), depth)?,
                    ));
                    start = self.at;
                }
                None => self.at += rest.find('}')? + 1,
            }
        }
        self.at = self.text.len();
        items.push(Item::Text(start..self.at));
        Some(items)
    }

    fn choice(&mut self, head: Range<usize>, depth: usize) -> Option<Choice<'a>> {
        self.choices += 1;
        if depth == MOST_DEPTH || self.choices > MOST_CHOICES {
            return None;
        }
        self.at = head.end;
        let head = &self.text[head];
        let variable = &head[head.find('$').unwrap_or(head.len())..];
        let name = variable.split([' ', ',', ')']).next().unwrap_or_default();
        let (mut branches, mut default) = (Vec::new(), None);
        loop {
            let rest = self.text[self.at..].trim_start();
            if rest.starts_with('}') {
                self.at = self.text.len() - rest.len() + 1;
                break;
            }
            let (key, variant) = rest
                .trim_start_matches('*')
                .strip_prefix('[')?
                .split_once(']')
                .filter(|(key, _)| !key.contains(['{', '}', '\n', ATOM]))?;
            default = default.or(rest.starts_with('*').then_some(key.trim()));
            self.at = self.text.len() - variant.trim_start().len();
            branches.push((key.trim(), self.items(depth + 1)?));
        }
        let is_number = |key: &str| CATEGORIES.contains(&key) || key.parse::<f64>().is_ok();
        let kind = if name.is_empty() || !branches.iter().all(|own| is_number(own.0)) {
            "select"
        } else if head.contains("ordinal") {
            "selectordinal"
        } else {
            "plural"
        };
        Some(Choice {
            head,
            name,
            kind,
            branches,
            default: Some(default?),
        })
    }
}
