//! Why a file is refused.

use std::fmt::Display;

/// Each says the cause and a way forward.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PdfError {
    #[error("{0}")]
    Unreadable(String),
    #[error("the PDF passes the limit of {0}; split it, and translate the parts")]
    TooLarge(String),
    #[error("{0}")]
    Font(String),
}

impl PdfError {
    pub(crate) fn damaged(cause: impl Display) -> Self {
        Self::Unreadable(format!(
            "the PDF is damaged ({cause}); get a whole copy, or print it to a new PDF"
        ))
    }

    /// Refuses a `count` above the `most` that there may be of something.
    pub(crate) fn check(count: usize, most: usize, what: &str) -> Result<(), Self> {
        if count > most {
            return Err(Self::TooLarge(format!("{most} {what}")));
        }
        Ok(())
    }
}

/// Such as `pages 1, 4 and 9`, from indices.
pub(crate) fn name_pages(pages: impl IntoIterator<Item = usize>) -> Option<String> {
    let numbers = Vec::from_iter(pages.into_iter().map(|own| (own + 1).to_string()));
    Some(match numbers.split_last()? {
        (last, []) => format!("page {last}"),
        (last, others) => format!("pages {} and {last}", others.join(", ")),
    })
}
