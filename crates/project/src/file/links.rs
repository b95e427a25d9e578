//! The addresses in a page that would lead elsewhere from where its translation lies.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use neroli::Format;

use super::context::Context;
use super::item::Item;
use crate::disk::{names, resolve};

/// Each with its new spelling.
pub fn moved(context: &Context, item: &Item, page: &str) -> BTreeMap<String, String> {
    let [from, to] = [&item.source, &item.slot.output].map(|own| resolve(names::folder_of(own)));
    let tree = item.name.as_ref().map(|_| resolve(&context.task.source));
    let prefix = context.task.settings.locale_prefix.as_deref();
    let mut moved = BTreeMap::new();
    for address in neroli_formats::addresses(page).map(|place| &page[place]) {
        let new = if address.starts_with('/') {
            prefix.and_then(|own| within_locale(address, own))
        } else if item.content.is_none() && !address.contains(':') {
            from_other_folder(address, [&from, &to], tree.as_deref())
        } else {
            None
        };
        moved.extend(new.map(|own| (address.to_owned(), own)));
    }
    moved
}

/// A link from the site's root to another page. Pictures and downloads serve all languages.
fn within_locale(address: &str, prefix: &str) -> Option<String> {
    let prefix = format!("/{}", prefix.trim_matches('/'));
    let has_extension = Path::new(address)
        .extension()
        .is_some_and(|own| own.to_string_lossy().starts_with(char::is_alphabetic));
    let is_page = !has_extension
        || matches!(
            Format::from_path(address),
            Some(Format::Markdown | Format::Html)
        );
    let is_there = Path::new(address).starts_with(&prefix) || address.starts_with("//");
    (is_page && !is_there).then(|| prefix + address)
}

/// What lies in the source's `tree` is translated or copied too, so only an address that leaves it changes.
fn from_other_folder(address: &str, [from, to]: [&Path; 2], tree: Option<&Path>) -> Option<String> {
    let target = followed(from, address);
    if tree.is_some_and(|own| target.starts_with(own))
        || !exists(&target)
        || exists(&followed(to, address))
    {
        return None;
    }
    let shared = target.ancestors().find(|own| to.starts_with(own))?;
    // An output far from its source is on its way to somewhere else, and must not tell where the source lay.
    let project = from
        .ancestors()
        .find(|own| own.join(".git").exists() || own.join(crate::config::FILE_NAME).exists());
    if !to.starts_with(project.or(tree.unwrap_or(from).parent())?) {
        return None;
    }
    let mut steps = vec![".."; to.strip_prefix(shared).ok()?.iter().count()];
    if steps.is_empty() {
        steps.push(".");
    }
    for step in target.strip_prefix(shared).ok()? {
        steps.push(
            step.to_str()
                .filter(|own| !own.contains([' ', '(', ')', '"', '\'']))?,
        );
    }
    Some(steps.join("/") + if address.ends_with('/') { "/" } else { "" })
}

fn followed(folder: &Path, address: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for step in Path::new(address).components() {
        match step {
            Component::ParentDir => _ = path.pop(),
            Component::Normal(name) => path.push(name),
            _ => {}
        }
    }
    path
}

/// An import may leave out its file's extension.
fn exists(path: &Path) -> bool {
    let with = |extension: &str| path.with_added_extension(extension).exists();
    let spaced = || Path::new(&path.to_string_lossy().replace("%20", " ")).exists();
    path.exists() || spaced() || ["js", "jsx", "ts", "tsx", "vue"].into_iter().any(with)
}
