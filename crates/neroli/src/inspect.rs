//! Shows what the guards would do, without running a translation.
//!
//! The guards check that figures, addresses and the like come through a translation intact. They must be right in
//! every language, also where no model is at hand: [`review`] runs them on a translation from anywhere.
//!
//! ```
//! use neroli::inspect::review;
//!
//! assert!(!review("It has 1,250 pages.", "Tem 1.250 páginas.", ["en", "pt"]).is_retried);
//! assert!(review("It has 1,250 pages.", "Tem 1.350 páginas.", ["en", "pt"]).is_retried);
//! ```
//!
//! [`rare_parts`] lists the parts of a sentence that a model cannot write, and that are therefore copied.

pub use crate::guard::{Review, rare_parts, review};
