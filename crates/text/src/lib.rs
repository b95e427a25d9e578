//! Tokenising and sentence splitting for Neroli.
