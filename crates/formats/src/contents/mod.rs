//! What a file holds, and where: its messages, its gettext entries or its cells. This is for a caller that compares
//! two versions of a translated file.

mod gettext;
mod messages;
mod table;

pub use gettext::{GettextEntry, gettext_entries};
pub use messages::{messages, with_plural_forms};
pub use table::{Cell, Row, Table};

pub use crate::keyed::{Message, Review};
pub use crate::prose::line_end;
