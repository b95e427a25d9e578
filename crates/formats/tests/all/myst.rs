//! MyST, home pages, and links that have moved.

use neroli_formats::Format::Markdown;
use neroli_formats::Hints;

use crate::common::{segments, translate, translate_with};

#[test]
fn only_the_prose_of_directives_and_roles_is_read() {
    let page = "(setup)=\n# Setup\n\n```{note} Mind this\n:class: tip\n\nSee {ref}`the guide <a-b>` and {py:func}`run`.\n```\n\n\
        :::{card} A card\nHeader\n^^^\nBody\n+++\nFooter\n:::\n\n```{toctree}\nsome page\n```\n\n:param name: Its own name\n";
    assert_eq!(
        segments(page, Markdown),
        "Setup|Mind this|See {the guide} and @.|A card|Header|Body|Footer|Its own name"
    );
}

#[test]
fn a_linked_heading_gets_a_label() {
    let page = "(top)=\n# Top\n\n[Go](#usage)\n\n## Usage\n";
    let written = translate(page, Markdown, &["Topo", "{Ir}", "Uso"], None);
    assert_eq!(
        written,
        "(top)=\n# Topo\n\n[Ir](#usage)\n\n(usage)=\n## Uso\n"
    );
}

#[test]
fn a_home_page_is_read_and_a_tree_of_files_is_not() {
    let page = "---\nhero:\n  tagline: Fast docs\n  actions:\n    - text: Start\n      icon: right-arrow\nfeatures:\n  - details: Small\n---\n\n<FileTree>\n\n- my notes\n\n</FileTree>\n";
    assert_eq!(segments(page, Markdown), "Fast docs|Start|Small");
}

#[test]
fn moved_addresses_change_outside_code() {
    let page = |new: &str, text: &str| {
        format!("import A from '{new}';\n\n![{text}]({new}#x) `[a](../a)`\n")
    };
    let hints = Hints {
        moved_links: &[("../a".to_owned(), "../../a".to_owned())],
        ..Hints::default()
    };
    assert_eq!(
        translate_with(&page("../a", "Cat"), Markdown, &["Gato"], hints),
        page("../../a", "Gato")
    );
}
