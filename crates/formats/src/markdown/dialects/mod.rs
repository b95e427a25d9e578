//! The syntax that site generators add to Markdown.
//!
//! The parser knows only CommonMark, so it reads a disguise of the page, in which every byte keeps its offset. A line
//! of syntax becomes an empty heading, which no paragraph runs into. If its body is indented, it becomes a list item
//! too, so that the body is no code. Syntax within a line becomes a run of per cent signs.
//!
//! What only looks like syntax, inside code, is disguised as well. That is harmless: the parser passes over code.

mod directives;
mod inline;
mod lines;
mod myst;
mod patience;
mod scanner;
mod scripts;
mod syntax;
mod tag_lines;
mod tags;

pub(super) use directives::is_phrase;
pub(super) use scanner::disguise;
pub(super) use syntax::{Role, Span};
