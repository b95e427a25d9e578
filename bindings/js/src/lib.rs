//! Neroli for JavaScript.
