//! Makes text that has outgrown its box on a slide smaller, by the scale that PowerPoint itself stores for that.

use std::collections::{BTreeSet, HashMap};

use neroli_formats::Place;
use neroli_formats::xml::{self, Element, Namespace, Tree};
use neroli_text::is_unspaced;

use super::{Changed, metrics};
use crate::archive::Archive;
use crate::edits::Edits;
use crate::owners::{self, Owner};

const UNITS_PER_POINT: f32 = 12_700.0;
/// A line's height, in units of its font's size.
const LEADING: f32 = 1.2;
const USUAL_SIZE: f32 = 18.0;
/// Text shrinks in steps of this share, and so many times at most.
const STEP: f32 = 0.025;
const MOST_STEPS: u8 = 20;

/// A shape, and the placeholders of its layout and its master, which it inherits from.
struct Shape<'a> {
    line: Vec<Element<'a>>,
    /// The master's style for its kind of text.
    style: Option<Element<'a>>,
}

/// One stretch of text between two line ends, with its measures in points.
struct Line {
    words: Vec<[f32; 2]>,
    height: f32,
    indent: f32,
    gap: f32,
}

pub(super) fn fit_slides(
    parts: &mut [&mut Changed],
    archive: &mut Archive,
    warnings: &mut BTreeSet<String>,
) {
    let slides: HashMap<usize, Owner> = owners::slides_and_sheets(archive).into_iter().collect();
    for part in parts {
        let Some(slide @ Owner::Slide(_)) = slides.get(&part.index) else {
            continue;
        };
        let layout = owners::linked(archive, part.index, "slideLayout");
        let master = layout.and_then(|own| owners::linked(archive, own, "slideMaster"));
        let texts = [layout, master].map(|own| {
            own.and_then(|index| archive.text(index).ok())
                .unwrap_or_default()
        });
        let trees = Vec::from_iter(
            texts
                .iter()
                .filter_map(|own| Tree::parse(own, usize::MAX).ok()),
        );
        let templates = Vec::from_iter(trees.iter().map(Tree::root));
        part.edit(|[source, translation], edits| {
            for (old, new) in shapes(source).zip(shapes(translation)) {
                if let Some(text) = Shape::new(new, &templates).fit(old, edits) {
                    warnings.insert(format!(
                        "{slide}: the text {} is too long for its box; shorten it",
                        Place::quote(&text)
                    ));
                }
            }
            for (old, new) in tables(source).zip(tables(translation)) {
                if !fit_table(old, new, edits) {
                    warnings.insert(format!("{slide}: a table has grown, and may cover what is below it; shorten its text"));
                }
            }
        });
    }
}

fn tables(root: Element) -> impl Iterator<Item = Element> {
    root.descendants().filter(|own| own.name() == "tbl")
}

/// Says whether it is now no taller than its `source`. A table has no scale, so each run gets a size.
fn fit_table(source: Element, table: Element, edits: &mut Edits) -> bool {
    let limit = table_height(source, 1.0) * (1.0 + STEP);
    let scale = |step: u8| 1.0 - STEP * f32::from(step);
    let fitting = (0..=MOST_STEPS).find(|&step| table_height(table, scale(step)) <= limit);
    let chosen = scale(fitting.unwrap_or(MOST_STEPS));
    for run in table
        .descendants()
        .filter(|own| own.name() == "r" && chosen < 1.0)
    {
        let properties = run.child("rPr");
        let size = properties
            .and_then(|own| number(own, "sz"))
            .unwrap_or(100.0 * USUAL_SIZE);
        let value = format!("{:.0}", (size * chosen).max(100.0));
        match properties {
            Some(own) => edits.set(own, "sz", &value),
            None => edits.add_child(
                run,
                &format!("<{}rPr sz=\"{value}\"/>", run.prefix()),
                |_| false,
            ),
        }
    }
    fitting.is_some()
}

/// In points. A row grows with the text of its cells.
fn table_height(table: Element, scale: f32) -> f32 {
    const MARGINS: [f32; 2] = [14.4, 7.2];
    let points = |own: Element, name: &str| number(own, name).unwrap_or(0.0) / UNITS_PER_POINT;
    let columns = table
        .child("tblGrid")
        .into_iter()
        .flat_map(Element::children);
    let widths = Vec::from_iter(columns.map(|own| points(own, "w")));
    let row_height = |row: Element| {
        let mut tallest = points(row, "h");
        for (column, cell) in row.children().filter(|own| own.name() == "tc").enumerate() {
            let [across, down] =
                ["gridSpan", "rowSpan"].map(|name| number(cell, name).unwrap_or(1.0).max(1.0));
            let width: f32 = widths.iter().skip(column).take(across as usize).sum();
            let shape = Shape::new(cell, &[]);
            let height = shape.fullness(&shape.lines(cell), scale, [width - MARGINS[0], 1.0]);
            tallest = tallest.max((height + MARGINS[1]) / down);
        }
        tallest
    };
    table
        .children()
        .filter(|own| own.name() == "tr")
        .map(row_height)
        .sum()
}

fn shapes(root: Element) -> impl Iterator<Item = Element> {
    root.descendants()
        .filter(|own| own.kind() == (Namespace::Presentation, "sp"))
}

fn placeholder(shape: Element) -> Option<Element> {
    shape.find(&["nvSpPr", "nvPr", "ph"])
}

/// The kind of placeholder of a master that it follows.
fn family(placeholder: Element<'_>) -> &str {
    match placeholder.value("type") {
        "title" | "ctrTitle" => "title",
        own @ ("ftr" | "hdr" | "dt" | "sldNum") => own,
        _ => "body",
    }
}

fn number(element: Element, attribute: &str) -> Option<f32> {
    element
        .value(attribute)
        .parse()
        .ok()
        .filter(|own: &f32| own.is_finite())
}

impl<'a> Shape<'a> {
    fn new(own: Element<'a>, templates: &[Element<'a>]) -> Self {
        let mut shape = Self {
            line: vec![own],
            style: None,
        };
        let Some(wanted) = placeholder(own) else {
            return shape;
        };
        for &template in templates {
            let find = |is_it: &dyn Fn(Element) -> bool| {
                shapes(template).find(|&other| placeholder(other).is_some_and(is_it))
            };
            let by_index = find(&|other| other.value("idx") == wanted.value("idx"))
                .filter(|_| template.name() == "sldLayout");
            shape
                .line
                .extend(by_index.or_else(|| find(&|other| family(other) == family(wanted))));
            shape.style = template.find(&["txStyles", &format!("{}Style", family(wanted))]);
        }
        shape
    }

    fn bodies(&self) -> impl Iterator<Item = Element<'a>> {
        self.line
            .iter()
            .filter_map(|own| own.find(&["txBody", "bodyPr"]))
    }

    fn setting(&self, name: &str) -> &'a str {
        let found = self.bodies().find_map(|own| own.attribute(name));
        found.map_or("", |own| own.value)
    }

    /// The width and the height that its text has, in points.
    fn room(&self) -> Option<[f32; 2]> {
        let size = self
            .line
            .iter()
            .find_map(|own| own.find(&["spPr", "xfrm", "ext"]))?;
        let inset = |name: &str, usual: f32| self.setting(name).parse().unwrap_or(usual);
        let width = number(size, "cx")? - inset("lIns", 91_440.0) - inset("rIns", 91_440.0);
        let height = number(size, "cy")? - inset("tIns", 45_720.0) - inset("bIns", 45_720.0);
        let room = [width, height].map(|own| (own / UNITS_PER_POINT).max(1.0));
        Some(if matches!(self.setting("vert"), "" | "horz") {
            room
        } else {
            [room[1], room[0]]
        })
    }

    /// The properties that a `paragraph` has or inherits, the nearest first.
    fn properties(&self, paragraph: Element<'a>) -> Vec<Element<'a>> {
        let own = paragraph.child("pPr");
        let level = format!(
            "lvl{}pPr",
            own.and_then(|own| number(own, "lvl")).unwrap_or(0.0) + 1.0
        );
        let lists = self
            .line
            .iter()
            .filter_map(|shape| shape.find(&["txBody", "lstStyle"]));
        own.into_iter()
            .chain(
                lists
                    .chain(self.style)
                    .filter_map(|list| list.child(&level)),
            )
            .collect()
    }

    fn lines(&self, shape: Element<'a>) -> Vec<Line> {
        let mut lines = Vec::new();
        let paragraphs = shape
            .child("txBody")
            .into_iter()
            .flat_map(Element::children);
        for paragraph in paragraphs.filter(|own| own.name() == "p") {
            let properties = self.properties(paragraph);
            let inherited = |path: &[&str], name: &str| {
                properties
                    .iter()
                    .find_map(|own| number(own.find(path)?, name))
            };
            let size_of = |run: Option<Element>| {
                let own = run
                    .and_then(|own| number(own, "sz"))
                    .or(inherited(&["defRPr"], "sz"));
                own.map_or(USUAL_SIZE, |hundredths| hundredths / 100.0)
            };
            let leading =
                LEADING * inherited(&["lnSpc", "spcPct"], "val").map_or(1.0, |own| own / 100_000.0);
            let gaps = ["spcBef", "spcAft"]
                .map(|name| inherited(&[name, "spcPts"], "val").unwrap_or(0.0) / 100.0);
            let indent = inherited(&[], "marL").unwrap_or(0.0) / UNITS_PER_POINT;
            let runs = Vec::from_iter(paragraph.children());
            for (index, runs) in runs.split(|own| own.name() == "br").enumerate() {
                let (mut words, mut largest) = (Vec::new(), None::<f32>);
                for (run, text) in runs.iter().filter_map(|run| Some((run, run.child("t")?))) {
                    let size = size_of(run.child("rPr"));
                    let is_bold = run.child("rPr").is_some_and(|own| own.value("b") == "1");
                    add_words(
                        &xml::decode(text.raw_text()),
                        if is_bold { 1.07 * size } else { size },
                        &mut words,
                    );
                    largest = Some(largest.unwrap_or(size).max(size));
                }
                let height =
                    leading * largest.unwrap_or_else(|| size_of(paragraph.child("endParaRPr")));
                let gap = if index == 0 && !lines.is_empty() {
                    gaps[0] + gaps[1]
                } else {
                    0.0
                };
                lines.push(Line {
                    words,
                    height,
                    indent,
                    gap,
                });
            }
        }
        lines
    }

    /// How much of the `room` the `lines` take at this `scale`: of its height or, if they do not wrap, of its width.
    fn fullness(&self, lines: &[Line], scale: f32, [width, height]: [f32; 2]) -> f32 {
        if self.setting("wrap") == "none" {
            let widths = lines
                .iter()
                .map(|line| line.words.as_flattened().iter().sum::<f32>());
            return scale * widths.fold(0.0, f32::max) / width;
        }
        let columns = self.setting("numCol").parse().unwrap_or(1.0_f32).max(1.0);
        let own = |line: &Line| {
            let room = (width / columns - line.indent).max(1.0) / scale;
            scale * line.height * metrics::count_lines(&line.words, room) + line.gap
        };
        lines.iter().map(own).sum::<f32>() / (height * columns)
    }

    /// Gives its text, if that is still too long. What the `source` took always counts as room.
    fn fit(&self, source: Element<'a>, edits: &mut Edits) -> Option<String> {
        let (own, room) = (self.line[0], self.room()?);
        let body = own.find(&["txBody", "bodyPr"])?;
        let scaled = self
            .bodies()
            .find_map(|own| number(own.child("normAutofit")?, "fontScale"));
        let before = scaled.map_or(1.0, |own| own / 100_000.0);
        let limit = self.fullness(&self.lines(source), before, room).max(1.0);
        let lines = self.lines(own);
        let scale = |step: u8| before * (1.0 - STEP * f32::from(step));
        let fitting =
            (0..=MOST_STEPS).find(|&step| self.fullness(&lines, scale(step), room) <= limit);
        if fitting == Some(0) {
            return None;
        }
        let value = format!("{:.0}", 100_000.0 * scale(fitting.unwrap_or(MOST_STEPS)));
        let markup = format!("<{}normAutofit fontScale=\"{value}\"/>", body.prefix());
        match body
            .children()
            .find(|child| child.name().to_lowercase().ends_with("autofit"))
        {
            Some(old) if old.name() == "normAutofit" => edits.set(old, "fontScale", &value),
            Some(old) => edits.replace(old.whole(), &markup),
            None => edits.add_child(body, &markup, |child| child.name() == "prstTxWarp"),
        }
        let text_of = |paragraph: Element| {
            let texts = paragraph.descendants().filter(|child| child.name() == "t");
            String::from_iter(texts.map(|text| xml::decode(text.raw_text())))
        };
        let paragraphs = own.descendants().filter(|child| child.name() == "p");
        fitting
            .is_none()
            .then(|| Vec::from_iter(paragraphs.map(text_of)).join(" "))
    }
}

/// A run may go on with the word that the one before it began.
fn add_words(text: &str, size: f32, words: &mut Vec<[f32; 2]>) {
    for character in text.chars() {
        let width = size * metrics::width(character);
        match words.last_mut() {
            Some([_, space]) if character == ' ' => *space += width,
            Some([word, 0.0]) if !is_unspaced(character) => *word += width,
            _ => words.push([width, 0.0]),
        }
    }
}
