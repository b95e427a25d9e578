//! The operators of pages, and of the forms that those draw.

use std::collections::HashMap;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream};
use neroli_text::narrow;

use super::faces::Face;
use super::{MOST_STREAM_BYTES, dictionary, name, structure};
use crate::error::PdfError;

/// With each form counted as often as it is drawn.
const MOST_OPERATORS: usize = 50_000_000;
const MOST_STREAM_OPERATORS: usize = 1_000_000;
const MOST_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Page(ObjectId),
    Form(ObjectId),
}

/// An operator that shows text.
pub struct Shown {
    pub stream: u32,
    pub operator: u32,
    pub font: u32,
    pub bytes: usize,
    /// The extra room after each code and after a space, in thousandths of the font's size.
    pub spacing: [f32; 2],
    /// The number of the marked content that it lies in on its page.
    pub marked: Option<i64>,
    pub owner: Option<u32>,
    /// They are known once it has been drawn.
    pub codes: Vec<Code>,
}

#[derive(Clone, Copy)]
pub struct Code {
    pub value: u32,
    pub len: u8,
    /// In thousandths of the font's size.
    pub advance: f32,
    pub is_removed: bool,
}

#[derive(Default)]
pub struct Contents {
    pub pages: Vec<ObjectId>,
    pub streams: Vec<Holder>,
    pub shown: Vec<Shown>,
    pub faces: Vec<Face>,
}

#[derive(Clone, Copy, Default)]
struct TextState {
    font: u32,
    size: f32,
    spacing: [f32; 2],
}

struct Tagger<'a> {
    document: &'a Document,
    copy: Document,
    contents: Contents,
    owners: HashMap<(ObjectId, i64), u32>,
    faces: HashMap<*const Object, u32>,
    /// How many operators each form runs.
    costs: HashMap<ObjectId, usize>,
}

impl Contents {
    /// Also gives a file in which a text operator has the tag `T7` for `shown[7]`, and one that paints has `R2.9` for
    /// operator 9 of stream 2.
    pub(super) fn tag(document: &Document) -> Result<(Self, Vec<u8>), PdfError> {
        let mut contents = Self {
            pages: document.page_iter().collect(),
            ..Self::default()
        };
        contents.faces.push(Face::read(document, &Object::Null));
        let (copy, owners) = (document.clone(), structure::owners(document));
        let mut tagger = Tagger {
            document,
            copy,
            contents,
            owners,
            faces: HashMap::new(),
            costs: HashMap::new(),
        };
        let mut cost = 0;
        for page in document.page_iter() {
            cost += tagger.tag(
                Holder::Page(page),
                resources_of(document, page),
                TextState::default(),
                0,
            )?;
            PdfError::check(cost, MOST_OPERATORS, "drawing operations")?;
        }
        let mut bytes = Vec::new();
        tagger.copy.save_to(&mut bytes).map_err(PdfError::damaged)?;
        Ok((tagger.contents, bytes))
    }
}

/// A page's own, or those that it inherits.
pub fn resources_of(document: &Document, page: ObjectId) -> Option<&Dictionary> {
    let ancestors = std::iter::successors(document.get_dictionary(page).ok(), |own| {
        dictionary(document, own, "Parent")
    });
    ancestors
        .take(MOST_DEPTH)
        .find_map(|own| dictionary(document, own, "Resources"))
}

pub fn decode(document: &Document, holder: Holder) -> Result<Vec<Operation>, PdfError> {
    let bytes = match holder {
        Holder::Page(id) => document.get_page_content_with_limit(id, MOST_STREAM_BYTES),
        Holder::Form(id) => document
            .get_object(id)
            .and_then(Object::as_stream)
            .and_then(|own| own.get_plain_content_with_limit(MOST_STREAM_BYTES)),
    };
    let (bytes, mut operations) = (bytes.map_err(PdfError::damaged)?, Vec::new());
    for operation in Content::decode_iter(&bytes) {
        operations.push(
            operation.map_err(|_| PdfError::damaged("the drawing of a page cannot be read"))?,
        );
        PdfError::check(
            operations.len(),
            MOST_STREAM_OPERATORS,
            "drawing operations on one page",
        )?;
    }
    Ok(operations)
}

impl Holder {
    pub fn store(
        self,
        document: &mut Document,
        content: Vec<u8>,
        is_packed: bool,
    ) -> Result<(), lopdf::Error> {
        let (Self::Form(mut id) | Self::Page(mut id)) = self;
        if let Self::Page(page) = self {
            id = document.add_object(Stream::new(Dictionary::new(), Vec::new()));
            document.get_dictionary_mut(page)?.set("Contents", id);
        }
        let stream = document.get_object_mut(id)?.as_stream_mut()?;
        stream.set_plain_content(content);
        if is_packed { stream.compress() } else { Ok(()) }
    }
}

impl<'a> Tagger<'a> {
    /// Gives how many operators it runs.
    fn tag(
        &mut self,
        holder: Holder,
        resources: Option<&'a Dictionary>,
        mut state: TextState,
        depth: usize,
    ) -> Result<usize, PdfError> {
        PdfError::check(depth, MOST_DEPTH, "forms within each other")?;
        let (document, stream) = (self.document, narrow(self.contents.streams.len()));
        self.contents.streams.push(holder);
        let operations = decode(document, holder)?;
        let (mut cost, mut saved, mut marked, mut tagged) =
            (operations.len(), Vec::new(), Vec::new(), Vec::new());
        for (operator, operation) in (0..).zip(operations) {
            let operands = &operation.operands;
            let number = |at: usize| {
                operands
                    .get(at)
                    .and_then(|own| own.as_float().ok())
                    .unwrap_or(0.0)
            };
            let resource = |kind: &str| {
                dictionary(document, resources?, kind)?
                    .get(operands.first()?.as_name().ok()?)
                    .ok()
            };
            match operation.operator.as_str() {
                "q" => saved.push(state),
                "Q" => state = saved.pop().unwrap_or(state),
                "Tc" => state.spacing[0] = number(0),
                "Tw" => state.spacing[1] = number(0),
                "\"" => state.spacing = [number(1), number(0)],
                "Tf" => {
                    (state.font, state.size) =
                        (resource("Font").map_or(0, |own| self.face(own)), number(1))
                }
                "BDC" | "BMC" => {
                    let own = operands
                        .get(1)
                        .and_then(|own| own.as_dict().ok()?.get(b"MCID").ok()?.as_i64().ok());
                    marked.push(
                        own.filter(|_| depth == 0)
                            .or(marked.last().copied().flatten()),
                    );
                    add_own_tag(&operation, &mut tagged);
                    continue;
                }
                "EMC" => _ = marked.pop(),
                "Do" => {
                    cost += resource("XObject")
                        .map_or(Ok(0), |own| self.tag_form(own, resources, state, depth))?;
                    PdfError::check(cost, MOST_OPERATORS, "drawing operations")?;
                }
                _ => {}
            }
            let tag = match operation.operator.as_str() {
                "Tj" | "TJ" | "'" | "\"" => {
                    let (marked, Holder::Page(id) | Holder::Form(id)) =
                        (marked.last().copied().flatten(), holder);
                    self.contents.shown.push(Shown {
                        stream,
                        operator,
                        font: state.font,
                        bytes: operands.last().map_or(0, count_bytes),
                        spacing: state.spacing.map(|own| {
                            if state.size == 0.0 {
                                0.0
                            } else {
                                1000.0 * own / state.size
                            }
                        }),
                        marked,
                        owner: marked.and_then(|own| self.owners.get(&(id, own)).copied()),
                        codes: Vec::new(),
                    });
                    format!("T{}", self.contents.shown.len() - 1)
                }
                "f" | "F" | "f*" | "S" => format!("R{stream}.{operator}"),
                _ => {
                    tagged.push(operation);
                    continue;
                }
            };
            tagged.extend([
                Operation::new("BMC", vec![Object::Name(tag.into())]),
                operation,
                Operation::new("EMC", Vec::new()),
            ]);
        }
        let content = Content { operations: tagged }
            .encode()
            .map_err(PdfError::damaged)?;
        holder
            .store(&mut self.copy, content, false)
            .map_err(PdfError::damaged)?;
        Ok(cost)
    }

    fn tag_form(
        &mut self,
        object: &'a Object,
        outer: Option<&'a Dictionary>,
        state: TextState,
        depth: usize,
    ) -> Result<usize, PdfError> {
        let Ok((Some(id), Object::Stream(form))) = self.document.dereference(object) else {
            return Ok(0);
        };
        if name(self.document, &form.dict, "Subtype") == "Form" && !self.costs.contains_key(&id) {
            let resources = dictionary(self.document, &form.dict, "Resources").or(outer);
            let cost = self.tag(Holder::Form(id), resources, state, depth + 1)?;
            self.costs.insert(id, cost);
        }
        Ok(self.costs.get(&id).copied().unwrap_or(0))
    }

    fn face(&mut self, object: &'a Object) -> u32 {
        let target = self
            .document
            .dereference(object)
            .map_or(object, |own| own.1);
        *self.faces.entry(target).or_insert_with(|| {
            self.contents.faces.push(Face::read(self.document, object));
            narrow(self.contents.faces.len() - 1)
        })
    }
}

/// The file's own tags must not be taken for ours. Only those of layers change what is drawn.
fn add_own_tag(operation: &Operation, tagged: &mut Vec<Operation>) {
    let is_layer = operation
        .operands
        .first()
        .is_some_and(|own| own.as_name().is_ok_and(|own| own == b"OC"));
    tagged.push(if is_layer {
        operation.clone()
    } else {
        Operation::new("BMC", vec!["Own".into()])
    });
}

fn count_bytes(text: &Object) -> usize {
    match text {
        Object::Array(parts) => parts
            .iter()
            .filter_map(|own| own.as_str().ok())
            .map(<[u8]>::len)
            .sum(),
        _ => text.as_str().map_or(0, <[u8]>::len),
    }
}
