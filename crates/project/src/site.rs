//! What pages of Markdown must know of the site that they belong to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use neroli::{Format, Site};

use crate::disk::read_whole;

/// The files that show a site to be Hugo's or Zola's, which read `{#id}` after a heading.
const SIGNS_OF_HEADING_IDS: [&str; 7] = [
    "_index.md",
    "config/_default",
    "archetypes",
    "hugo.toml",
    "hugo.yaml",
    "hugo.yml",
    "hugo.json",
];

/// `names` are the files within the `input`, if that is a folder.
pub fn read_site(input: &Path, names: &[PathBuf]) -> Arc<Site> {
    let mut site = Site::default();
    for folder in std::path::absolute(input).unwrap_or_default().ancestors() {
        site.needs_heading_ids |= SIGNS_OF_HEADING_IDS
            .iter()
            .any(|name| folder.join(name).exists());
        site.is_myst |= is_root_of_myst(folder);
        if folder.join(".git").exists() {
            break;
        }
    }
    for path in names {
        site.needs_heading_ids |= SIGNS_OF_HEADING_IDS.iter().any(|name| path.ends_with(name));
        // One that cannot be read is reported when its turn comes.
        if matches!(
            Format::from_path(path),
            Some(Format::Markdown | Format::Html)
        ) && let Ok(bytes) = read_whole(&input.join(path))
        {
            site.add_links(&String::from_utf8_lossy(&bytes));
        }
    }
    Arc::new(site)
}

fn is_root_of_myst(folder: &Path) -> bool {
    let names_myst =
        || std::fs::read_to_string(folder.join("conf.py")).is_ok_and(|own| own.contains("myst"));
    folder.join("_toc.yml").exists() || folder.join("myst.yml").exists() || names_myst()
}
