//! Translations on disk. Neroli replaces only bytes that it can prove it wrote.

#![forbid(unsafe_code)]

pub mod merge;
