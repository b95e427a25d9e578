//! XML as spans of its source: a [`Tree`] of elements, and their [`characters()`].

mod characters;

mod namespace;
mod tree;

pub use characters::{characters, decode, escape};

pub use namespace::Namespace;
pub use tree::{Element, MOST_DEPTH, Tree, XmlError};
