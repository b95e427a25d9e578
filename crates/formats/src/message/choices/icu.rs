//! Reads the choices of ICU and of Java.

use super::{Choice, Item, MOST_CHOICES, MOST_DEPTH};
use crate::message::tokens::quotation_len;

/// The longest start of a choice, up to its first branch.
const LONGEST_HEAD: usize = 128;

pub(super) fn parse(text: &str) -> Option<Vec<Item<'_>>> {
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
pub(super) fn read_head(text: &str) -> Option<(usize, &str, &str)> {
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
                ([b'\'', ..], ..) => {
                    let (before, rest) = self.text.split_at(self.at);
                    self.at += quotation_len(before, rest).unwrap_or(1);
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
            default: None,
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
