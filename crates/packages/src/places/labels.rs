//! The places of one part's segments, while they are being found.

use neroli_formats::Place;
use neroli_formats::xml::Element;
use neroli_text::Segment;

pub(super) struct Labels<'a> {
    segments: &'a [Segment],
    /// Where each segment starts in the part, and its index, in order.
    starts: Vec<(usize, usize)>,
    /// One for each segment.
    labels: Vec<String>,
}

impl<'a> Labels<'a> {
    /// Each segment has the `default` until it gets a better label.
    pub fn new(segments: &'a [Segment], default: &str) -> Self {
        let mut starts: Vec<(usize, usize)> = segments
            .iter()
            .map(|segment| segment.extent().start)
            .zip(0..)
            .collect();
        starts.sort_unstable();
        Self {
            segments,
            starts,
            labels: vec![default.to_owned(); segments.len()],
        }
    }

    /// Labels the segments in `element`. The last label holds, so label an element before what lies in it.
    pub fn set(&mut self, element: Element, label: &str) {
        for &(_, index) in inside(&self.starts, element) {
            label.clone_into(&mut self.labels[index]);
        }
    }

    /// Adds a `detail` to the labels of the segments in `element`.
    pub fn add(&mut self, element: Element, detail: &str) {
        for &(_, index) in inside(&self.starts, element) {
            self.labels[index] = joined(&[&self.labels[index], detail]);
        }
    }

    /// The text of the first segment in `element`, if it has any.
    pub fn first_text(&self, element: Element) -> Option<&'a str> {
        let &(_, index) = inside(&self.starts, element).first()?;
        Some(self.segments[index].text())
    }

    pub fn into_places(self) -> impl Iterator<Item = Place> {
        self.labels.into_iter().map(Place::Named)
    }
}

fn inside<'a>(starts: &'a [(usize, usize)], element: Element) -> &'a [(usize, usize)] {
    let whole = element.whole();
    let first = starts.partition_point(|&(start, _)| start < whole.start);
    let end = starts.partition_point(|&(start, _)| start < whole.end);
    &starts[first..end]
}

/// Those `parts` that are not empty, with commas between them.
pub(super) fn joined(parts: &[&str]) -> String {
    let mut parts = parts.to_vec();
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

/// Such as `cell AB7`. Both numbers count from 1.
pub(super) fn cell_name(row: usize, column: usize) -> String {
    format!("cell {}", cell_reference(row, column))
}

/// Such as `B7`.
pub(crate) fn cell_reference(row: usize, mut column: usize) -> String {
    let mut letters = String::new();
    while column > 0 {
        letters.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
        column = (column - 1) / 26;
    }
    format!("{letters}{row}")
}
