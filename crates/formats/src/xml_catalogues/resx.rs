//! The resources of .NET. Those with a type are pictures, sizes and the like.

use neroli_text::placeholders::MessageSyntax;

use super::content::{check_root, parse_xml, text_of};
use crate::catalogues::entry::{Catalogue, Entry};
use crate::error::DocumentError;
use crate::message::{Escapes, Value};
use crate::xml::{self, Element};

pub(super) fn read(source: &str) -> Result<Catalogue, DocumentError> {
    let (tree, mut catalogue) = (parse_xml(source)?, Catalogue::default());
    check_root(tree.root(), "root")?;
    for data in tree
        .root()
        .children()
        .filter(|own| own.name() == "data" && is_text(*own))
    {
        let Some(element) = data.child("value").filter(|own| !own.end_tag().is_empty()) else {
            continue;
        };
        let value = Value::new(
            element.content(),
            text_of(element, element.content(), |_| true),
            Escapes::Xml,
        );
        let key = xml::decode(data.value("name"));
        catalogue
            .entries
            .push(Entry::new(key, value.formatted_as(MessageSyntax::Braces)));
    }
    Ok(catalogue)
}

fn is_text(data: Element) -> bool {
    let name = xml::decode(data.value("name"));
    // The designer of forms keeps its own notes under such names.
    let is_setting =
        name.starts_with(">>") || name.ends_with(".ImageKey") || name.ends_with(".Mask");
    let is_locked = data
        .child("comment")
        .is_some_and(|own| own.raw_text().contains("{Locked}"));
    let is_string =
        data.value("type").is_empty() || data.value("type").starts_with("System.String");
    is_string && data.value("mimetype").is_empty() && !is_setting && !is_locked
}
