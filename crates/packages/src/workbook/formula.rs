//! Follows the texts through one formula. It computes nothing, and what it does not understand depends on every letter.

use std::ops::Range;

use super::area::Slice;
use super::facts::{Facts, Reference, TextId, Value};
use super::functions::{self, Argument};
use super::tokens::{self, Home, Token};

/// Excel allows 64 functions within each other.
const MOST_DEPTH: usize = 200;

/// A text in quotation marks that has letters.
pub(crate) struct Literal {
    pub id: TextId,
    pub text: String,
    /// Its bytes in the part.
    pub place: Range<usize>,
}

struct Parser<'a> {
    tokens: std::vec::IntoIter<Token>,
    source: &'a str,
    facts: &'a mut Facts,
    literals: Vec<Literal>,
    depth: usize,
}

/// What the formula at this `place` of the `source` may give. The `facts` learn what it depends on.
pub(crate) fn read(
    source: &str,
    place: Range<usize>,
    home: Home,
    facts: &mut Facts,
) -> (Value, Vec<Literal>) {
    let tokens = tokens::read(source, place, home, facts).into_iter();
    let mut parser = Parser {
        tokens,
        source,
        facts,
        literals: Vec::new(),
        depth: 0,
    };
    let mut value = Value::default();
    while parser.tokens.len() > 0 {
        parser
            .list()
            .into_iter()
            .for_each(|own| value.add(own.value));
    }
    (value, parser.literals)
}

impl Parser<'_> {
    fn take(&mut self, is_wanted: fn(&Token) -> bool) -> Option<Token> {
        self.tokens
            .as_slice()
            .first()
            .filter(|next| is_wanted(next))?;
        self.tokens.next()
    }

    /// Up to a closing bracket.
    fn list(&mut self) -> Vec<Argument> {
        if self.depth == MOST_DEPTH {
            self.facts.is_beyond_reach = true;
            self.tokens.by_ref().for_each(drop);
            return Vec::new();
        }
        self.depth += 1;
        let mut arguments = vec![self.comparison()];
        while let Some(Token::Separator) = self.tokens.next() {
            arguments.push(self.comparison());
        }
        self.depth -= 1;
        arguments
    }

    fn comparison(&mut self) -> Argument {
        let mut left = self.joined();
        while let Some(sign) = self.take(|next| matches!(next, Token::Equals | Token::Orders)) {
            let sides = [std::mem::take(&mut left).value, self.joined().value];
            match sign {
                Token::Equals => self.facts.compare(sides, false),
                _ => self.facts.order(sides),
            }
        }
        left
    }

    fn joined(&mut self) -> Argument {
        let mut left = self.calculation();
        while self.take(|next| matches!(next, Token::Joins)).is_some() {
            let right = self.calculation();
            left.value.add(right.value);
            (left.value.is_computed, left.criterion) = (true, None);
            [_, left.ends[1]] = right.ends;
        }
        left
    }

    fn calculation(&mut self) -> Argument {
        // `=+A1` is just A1, so a first sign may leave a text as it is.
        let is_signed = self
            .take(|next| matches!(next, Token::Calculates))
            .is_some();
        let mut left = self.span();
        if is_signed {
            left.value.number = None;
            self.facts.read_as_number(left.value.clone());
        }
        while self
            .take(|next| matches!(next, Token::Calculates))
            .is_some()
        {
            for side in [std::mem::take(&mut left), self.span()] {
                self.facts.read_as_number(side.value);
            }
        }
        left
    }

    /// Operands side by side are the cells that they share. With a colon, they are any cells between them.
    fn span(&mut self) -> Argument {
        let mut left = self.operand().unwrap_or_default();
        loop {
            let spans = self.take(|next| matches!(next, Token::Spans)).is_some();
            match self.operand() {
                Some(right) => left.value.add(right.value),
                None if spans => {}
                None => return left,
            }
            if spans {
                left.value
                    .origins
                    .iter_mut()
                    .for_each(|own| own.1 = Slice::WholeSheet);
            }
            left = left.value.into();
        }
    }

    fn operand(&mut self) -> Option<Argument> {
        let token = self.take(|next| {
            use Token::*;
            matches!(
                next,
                Text(..) | Number(_) | Reference(_) | Function(_) | Foreign | Open
            )
        })?;
        Some(match token {
            Token::Text(text, place) => self.literal(text, place),
            Token::Number(number) => Value {
                number: Some(number),
                ..Value::default()
            }
            .into(),
            Token::Reference(reference) => Value::of(reference).into(),
            Token::Function(name) => {
                let arguments = self.list();
                if name == "LEN" && self.is_compared_with_zero() {
                    return Some(Argument::default());
                }
                let result = functions::call(&name, arguments, self.facts);
                Value {
                    is_reference: false,
                    number: None,
                    ..result
                }
                .into()
            }
            Token::Open => {
                let mut value = Value::default();
                self.list().into_iter().for_each(|own| value.add(own.value));
                value.into()
            }
            _ => Value::computed().into(),
        })
    }

    /// `LEN(A1)=0` only asks whether there is a text.
    fn is_compared_with_zero(&self) -> bool {
        let mut ahead = self.tokens.as_slice().iter();
        matches!(ahead.next(), Some(Token::Equals | Token::Orders))
            && matches!(ahead.next(), Some(Token::Number(0.0)))
            && matches!(ahead.next(), None | Some(Token::Close | Token::Separator))
    }

    fn literal(&mut self, text: String, mut place: Range<usize>) -> Argument {
        // `INDIRECT("Costs[Rent]")` names a column.
        for name in text
            .split('[')
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(']')?.0))
        {
            self.facts.keep(name);
        }
        if !text.contains(char::is_alphabetic) {
            let counts_letters = text.contains('?') && text != "?*";
            return Value {
                is_computed: counts_letters,
                ..Value::default()
            }
            .into();
        }
        let bare = text
            .strip_prefix("<>")
            .or(text.strip_prefix('='))
            .unwrap_or(&text);
        let mut signs = neroli_formats::xml::characters(self.source, place.clone());
        if let Some((_, first)) = signs.nth(text.len() - bare.len()) {
            place.start = first.start;
        }
        let id = self.facts.text(bare);
        self.literals.push(Literal {
            id,
            text: bare.to_owned(),
            place,
        });
        let value = Value::of(Reference::Literal(id));
        Argument {
            value: Value {
                is_computed: bare != text,
                ..value.clone()
            },
            criterion: Some(value),
            ends: [text.clone(), text],
        }
    }
}
