//! What lies over the pages: links, which follow their words, and fields and notes, which stay.

use kurbo::Rect;
use lopdf::{Document, Object, ObjectId};

use super::{list, name, value};

#[derive(Default)]
pub struct Annotations {
    pub links: Vec<Link>,
    /// The places of a form's fields, each with its page.
    pub fields: Vec<(usize, Rect)>,
    notes: usize,
}

/// One that runs over several lines has an annotation for each.
pub struct Link {
    pub page: usize,
    pub parts: Vec<(ObjectId, Rect)>,
}

impl Annotations {
    /// It also makes each an object of its own, so that it can be named.
    pub fn read(document: &mut Document) -> Self {
        let mut all = Self::default();
        for (page, id) in Vec::from_iter(document.page_iter()).into_iter().enumerate() {
            let mut own = document
                .get_dictionary(id)
                .map_or(&[][..], |own| list(document, own, "Annots"))
                .to_vec();
            for direct in own.iter_mut().filter(|own| own.as_dict().is_ok()) {
                *direct = document.add_object(direct.clone()).into();
            }
            let mut last_target = None;
            for id in own.iter().filter_map(|own| own.as_reference().ok()) {
                all.add(document, page, id, &mut last_target);
            }
            if let Some(page) = document
                .get_dictionary_mut(id)
                .ok()
                .filter(|_| !own.is_empty())
            {
                page.set("Annots", own);
            }
        }
        all
    }

    fn add<'a>(
        &mut self,
        document: &'a Document,
        page: usize,
        id: ObjectId,
        last_target: &mut Option<&'a Object>,
    ) -> Option<()> {
        let annotation = document.get_dictionary(id).ok()?;
        let numbers = list(document, annotation, "Rect")
            .iter()
            .filter_map(|own| own.as_float().ok());
        let [x0, y0, x1, y1] = Vec::from_iter(numbers.map(f64::from)).try_into().ok()?;
        let rect = Rect::new(x0, y0, x1, y1).abs();
        match name(document, annotation, "Subtype") {
            "Link" => {
                let target =
                    value(document, annotation, "A").or(value(document, annotation, "Dest"));
                let is_next_line = |link: &&mut Link| {
                    link.parts.last().is_some_and(|own| {
                        (1.0..2.0 * rect.height()).contains(&(own.1.y0 - rect.y0))
                            && rect.x0 < own.1.x0
                    })
                };
                match self
                    .links
                    .last_mut()
                    .filter(is_next_line)
                    .filter(|_| target.is_some() && target == *last_target)
                {
                    Some(link) => link.parts.push((id, rect)),
                    None => self.links.push(Link {
                        page,
                        parts: vec![(id, rect)],
                    }),
                }
                *last_target = target;
            }
            "Widget" => self.fields.push((page, rect)),
            "Popup" => {}
            _ => self.notes += 1,
        }
        Some(())
    }

    pub fn warnings(&self, document: &Document) -> Vec<String> {
        let mut warnings = Vec::new();
        for (count, what) in [
            (self.fields.len(), "form fields"),
            (self.notes, "notes and highlights"),
        ] {
            warnings.extend(
                (count > 0).then(|| format!("{what} keep their text and their places ({count})")),
            );
        }
        let is_signature = |own: &Object| own.as_dict().is_ok_and(|own| own.has(b"ByteRange"));
        let holds_signature = |own: &Object| {
            own.as_dict()
                .and_then(|own| own.get(b"V"))
                .is_ok_and(is_signature)
        };
        if document
            .objects
            .values()
            .any(|own| is_signature(own) || holds_signature(own))
        {
            warnings.push("the digital signature does not hold for the translation".to_owned());
        }
        warnings
    }
}
