//! The one use of the tokenizer. Each other type of callback would add 150 KB to the WebAssembly module.

use std::ops::Range;

use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Span, StringReader, Tokenizer};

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

pub(super) type Tokens<'a> = Tokenizer<StringReader<'a>, CallbackEmitter<Events, (Token, Range<usize>), usize>>;

pub(super) fn tokens(source: &str) -> Tokens<'_> {
    Tokenizer::new_with_emitter(source, CallbackEmitter::new(Events::default()))
}

#[derive(Default)]
pub(super) struct Events {
    tag_name: String,
    tag_start: usize,
}

impl Callback<(Token, Range<usize>), usize> for Events {
    fn handle_event(&mut self, event: CallbackEvent<'_>, span: Span<usize>) -> Option<(Token, Range<usize>)> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let token = match event {
            CallbackEvent::OpenStartTag { name } => {
                (self.tag_name, self.tag_start) = (text(name), span.start);
                return None;
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let name = std::mem::take(&mut self.tag_name);
                return Some((Token::Start { name, self_closing }, self.tag_start..span.end));
            }
            CallbackEvent::EndTag { name } => Token::End { name: text(name) },
            CallbackEvent::Comment { .. } | CallbackEvent::ProcessingInstruction { .. } => Token::Comment,
            CallbackEvent::Doctype { .. } => Token::Doctype,
            CallbackEvent::String { value } => Token::Text(text(value)),
            _ => return None,
        };
        Some((token, span.start..span.end))
    }
}
