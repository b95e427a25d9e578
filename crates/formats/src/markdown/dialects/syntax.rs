//! What the readers of the dialects find.

use std::ops::Range;

/// Some syntax of a page.
#[derive(Clone, Debug)]
pub(in crate::markdown) struct Span {
    pub range: Range<usize>,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::markdown) enum Role {
    /// It stands for a word.
    Atom,
    /// It belongs to what it follows, as `{ .class }` does.
    Attributes,
    /// No word may cross it, as none may cross `{% else %}`.
    Statement,
    /// The two ends of a role, whose words are prose.
    Open,
    Close,
    /// Whole lines, of which only this title is prose.
    Lines(Option<Range<usize>>),
}

/// Syntax that starts the text that a reader was given, and may be part of a line.
pub(super) struct InlineSyntax {
    pub len: usize,
    pub role: Role,
}

/// Syntax that starts the text that a reader was given, and fills its lines.
pub(super) struct BlockSyntax {
    pub len: usize,
    /// The only prose in it.
    pub title: Option<Range<usize>>,
    pub body: Body,
}

/// How far the lines that belong to a block are indented.
#[derive(Clone, Copy)]
pub(super) enum Body {
    /// Not at all, so an indented line after it is code.
    Flush,
    /// By four columns, as in Python-Markdown. Code in it then takes eight.
    FourColumns,
    /// By two or three columns, as a writer likes. Four make code.
    Slight,
    /// By as much as the writer likes, since MDX has no indented code.
    Free,
}

impl InlineSyntax {
    pub fn atom(len: usize) -> Self {
        Self {
            len,
            role: Role::Atom,
        }
    }

    pub fn statement(len: usize) -> Self {
        Self {
            len,
            role: Role::Statement,
        }
    }
}

impl BlockSyntax {
    /// One with no title and no body.
    pub fn bare(len: usize) -> Self {
        Self {
            len,
            title: None,
            body: Body::Flush,
        }
    }
}

impl Body {
    /// How many of the `columns` by which its first line is indented are the body's own.
    pub fn indent_within(self, columns: usize) -> usize {
        /// Each few columns need a list marker in the disguise, for which the block's line must have room.
        const DEEPEST: usize = 16;
        match self {
            Self::FourColumns if columns >= 4 => 4,
            Self::Slight if columns >= 2 => columns.min(3),
            Self::Free if columns >= 2 => columns.min(DEEPEST),
            _ => 0,
        }
    }
}
