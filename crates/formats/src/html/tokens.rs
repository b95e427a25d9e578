//! The one use of the tokenizer. Each other type of callback would add 150 KB to the WebAssembly module.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Reader, Span, Tokenizer};

pub(super) enum Token {
    Start {
        name: String,
        self_closing: bool,
    },
    End {
        name: String,
    },
    Comment,
    Doctype,
    /// With its character references decoded.
    Text(String),
}

pub(super) type Tokens<'a> =
    Tokenizer<Bytes<'a>, CallbackEmitter<Events, (Token, Range<usize>), usize>>;

pub(super) fn tokens(source: &str) -> Tokens<'_> {
    Tokenizer::new_with_emitter(
        Bytes(source.as_bytes()),
        CallbackEmitter::new(Events::default()),
    )
}

/// The tokenizer's own reader copies its search into each of twenty states, which adds 60 KB to that module.
pub(super) struct Bytes<'a>(&'a [u8]);

impl Reader for Bytes<'_> {
    type Error = Infallible;

    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        Ok(self.0.split_off_first().copied())
    }

    #[inline(never)]
    fn try_read_string(&mut self, wanted: &[u8], is_exact: bool) -> Result<bool, Infallible> {
        let is_same = |own: &[u8]| own == wanted || (!is_exact && own.eq_ignore_ascii_case(wanted));
        let is_found = self.0.get(..wanted.len()).is_some_and(is_same);
        self.0 = &self.0[if is_found { wanted.len() } else { 0 }..];
        Ok(is_found)
    }

    #[inline(never)]
    fn read_until<'b>(
        &'b mut self,
        ends: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let len = self
            .0
            .iter()
            .position(|byte| ends.contains(byte))
            .unwrap_or(self.0.len());
        Ok(self.0.split_off(..len.max(1)))
    }
}

#[derive(Default)]
pub(super) struct Events {
    tag_name: String,
    tag_start: usize,
}

impl Callback<(Token, Range<usize>), usize> for Events {
    fn handle_event(
        &mut self,
        event: CallbackEvent<'_>,
        span: Span<usize>,
    ) -> Option<(Token, Range<usize>)> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let token = match event {
            CallbackEvent::OpenStartTag { name } => {
                (self.tag_name, self.tag_start) = (text(name), span.start);
                return None;
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let name = std::mem::take(&mut self.tag_name);
                return Some((
                    Token::Start { name, self_closing },
                    self.tag_start..span.end,
                ));
            }
            CallbackEvent::EndTag { name } => Token::End { name: text(name) },
            CallbackEvent::Comment { .. } | CallbackEvent::ProcessingInstruction { .. } => {
                Token::Comment
            }
            CallbackEvent::Doctype { .. } => Token::Doctype,
            CallbackEvent::String { value } => Token::Text(text(value)),
            _ => return None,
        };
        Some((token, span.start..span.end))
    }
}
