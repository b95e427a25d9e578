//! XML as spans of its source: a [`Tree`] of elements, their [`characters`], and [`Edits`] that leave all other bytes.

mod characters;
mod edits;
mod namespace;
mod tree;

pub(crate) use characters::{characters, decode, escape};
pub(crate) use edits::Edits;
pub(crate) use namespace::Namespace;
pub(crate) use tree::{Element, MOST_DEPTH, Tree, XmlError};
