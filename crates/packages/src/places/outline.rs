//! Labels running text by its pages, headings, paragraphs and tables. Word, OpenDocument and XHTML differ only in the
//! names of the elements.

use std::collections::HashSet;

use neroli_formats::Place;
use neroli_formats::xml::{Element, Namespace};
use neroli_text::ATOM;

use super::labels::{Labels, joined};

/// Word notes with this where each page began when it last laid the document out.
const PAGE_START: &str = "lastRenderedPageBreak";

/// How far the walk through a part has come.
#[derive(Default)]
struct Position {
    /// There is none unless the file tells where its pages begin.
    page: Option<usize>,
    /// Whether a manual break has begun a page that has no text yet. Word may note that page's start as well.
    is_after_break: bool,
    /// In quotation marks.
    heading: String,
    /// Counted from the heading, and only those with something to translate.
    paragraph: usize,
    table: usize,
    row: usize,
    column: usize,
}

struct Outline<'a, 'b> {
    prefix: &'a str,
    heading_styles: &'a HashSet<String>,
    labels: &'a mut Labels<'b>,
    position: Position,
}

/// Each label starts with the `prefix`. The `heading_styles` are the ids of those in a Word document.
pub(super) fn label(
    root: Element,
    prefix: &str,
    heading_styles: &HashSet<String>,
    labels: &mut Labels,
) {
    if !prefix.is_empty() {
        labels.set(root, prefix);
    }
    let has_pages = root.descendants().any(|inner| inner.name() == PAGE_START);
    let mut outline = Outline {
        prefix,
        heading_styles,
        labels,
        position: Position {
            page: has_pages.then_some(1),
            ..Position::default()
        },
    };
    outline.walk(root);
}

/// Whether the properties of a Word paragraph, or of a style, give it a level in the table of contents.
pub(super) fn has_outline_level(element: Element) -> bool {
    const BODY_TEXT: &str = "9";
    let level = element.find(&["pPr", "outlineLvl"]);
    level.is_some_and(|level| level.value("val") != BODY_TEXT)
}

impl Outline<'_, '_> {
    fn walk(&mut self, element: Element) {
        match element.name() {
            "h" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.add_heading(element),
            "p" if self.is_word_heading(element) => self.add_heading(element),
            "p" | "li" | "dt" | "dd" | "figcaption" => self.add_paragraph(element),
            "tr" | "table-row" => self.add_row(element),
            "tc" | "td" | "th" | "table-cell" | "covered-table-cell" => self.add_cell(element),
            name => {
                if matches!(name, "tbl" | "table") {
                    self.position.table += 1;
                    self.position.row = 0;
                    let table = format!("table {}", self.position.table);
                    self.labels.set(
                        element,
                        &joined(&[self.prefix, &self.position.heading, &table]),
                    );
                }
                element.children().for_each(|child| self.walk(child));
            }
        }
    }

    fn is_word_heading(&self, paragraph: Element) -> bool {
        let style = paragraph.find(&["pPr", "pStyle"]);
        has_outline_level(paragraph)
            || style.is_some_and(|style| self.heading_styles.contains(style.value("val")))
    }

    fn add_heading(&mut self, heading: Element) {
        if let Some(text) = self.labels.first_text(heading) {
            self.position.heading = Place::quote(&text.replace(ATOM, ""));
            self.position.paragraph = 0;
        }
        self.add_block(heading, "heading");
    }

    fn add_paragraph(&mut self, paragraph: Element) {
        if self.labels.first_text(paragraph).is_some() {
            self.position.paragraph += 1;
        }
        self.add_block(paragraph, &format!("paragraph {}", self.position.paragraph));
    }

    /// Each cell of a row that runs on to the next page notes that page's start.
    fn add_row(&mut self, row: Element) {
        self.position.row += 1;
        self.position.column = 0;
        let first_page = self.position.page;
        let mut last_page = first_page;
        for cell in row.children() {
            self.position.page = first_page;
            self.walk(cell);
            last_page = last_page.max(self.position.page);
        }
        self.position.page = last_page;
    }

    fn add_cell(&mut self, cell: Element) {
        self.position.column += 1;
        let Position {
            table, row, column, ..
        } = self.position;
        self.add_block(cell, &format!("table {table}, row {row}, column {column}"));
    }

    fn add_block(&mut self, block: Element, name: &str) {
        let page = match self.turn_pages(block) {
            Some(page) => format!("page {page}"),
            None => String::new(),
        };
        let label = joined(&[self.prefix, &page, &self.position.heading, name]);
        self.labels.set(block, &label);
        for inner in block.descendants() {
            match inner.name() {
                "txbxContent" | "text-box" => self.labels.add(inner, "text box"),
                "note-body" => self.labels.add(inner, "note"),
                "annotation" => self.labels.add(inner, "comment"),
                _ => {}
            }
        }
    }

    /// Counts the pages that begin in a block, and gives the one that its text starts on.
    fn turn_pages(&mut self, block: Element) -> Option<usize> {
        let position = &mut self.position;
        let mut page = position.page?;
        let mut first_page = None;
        for inner in block.descendants() {
            match inner.kind() {
                (Namespace::Word, "br") if inner.value("type") == "page" => {
                    page += 1;
                    position.is_after_break = true;
                }
                (Namespace::Word, PAGE_START) => {
                    page += usize::from(!position.is_after_break);
                    position.is_after_break = false;
                }
                (Namespace::Word, "t") => {
                    first_page.get_or_insert(page);
                    position.is_after_break = false;
                }
                _ => {}
            }
        }
        position.page = Some(page);
        first_page.or(Some(page))
    }
}
