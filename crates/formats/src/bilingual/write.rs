//! Writes sentences and their translations as XLIFF 1.2 or TMX 1.4, the versions that every translator's tool reads.

use std::collections::HashSet;
use std::path::Path;

use neroli_text::{ATOM, Tag, TagKind, Tagged};

use super::UNDETERMINED;
use super::codes::COUNT_TYPE;
use crate::language::LanguageTag;
use crate::xml::escape;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BilingualFormat {
    Xliff,
    Tmx,
}

impl BilingualFormat {
    /// By its extension.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "xlf" | "xliff" => Some(Self::Xliff),
            "tmx" => Some(Self::Tmx),
            _ => None,
        }
    }
}

pub struct BilingualWriter {
    format: BilingualFormat,
    /// Whether no person has checked the translations.
    is_by_machine: bool,
    body: String,
    /// The name and the two languages of the document that the last sentence was from.
    document: Option<(String, [String; 2])>,
    count: usize,
}

impl BilingualWriter {
    pub fn new(format: BilingualFormat, is_by_machine: bool) -> Self {
        Self {
            format,
            is_by_machine,
            body: String::new(),
            document: None,
            count: 0,
        }
    }

    /// Adds a sentence of the document called `name`, and its translation. A `note` is shown to the translator.
    pub fn add(
        &mut self,
        name: &str,
        languages: [Option<&str>; 2],
        texts: [&Tagged; 2],
        note: &str,
    ) {
        let tag = |code: Option<&str>| code.and_then(LanguageTag::new);
        let [from, to] = languages
            .map(|code| tag(code).map_or(UNDETERMINED.to_owned(), |own| own.as_str().to_owned()));
        let document = (name.to_owned(), [from.clone(), to.clone()]);
        let [mut source, mut target] = texts.map(Tagged::clone);
        Tagged::renumber(&mut source, &mut target);
        let [source, target] = [source, target].map(|own| self.spell(&own));
        let note = match note {
            "" => String::new(),
            note => format!("<note>{}</note>", escaped(note, false)),
        };
        self.count += 1;
        if self.format == BilingualFormat::Tmx {
            self.document.get_or_insert(document);
            self.body += &format!(
                "<tu>{note}\n  <tuv xml:lang=\"{from}\"><seg>{source}</seg></tuv>\n  <tuv xml:lang=\"{to}\"><seg>{target}</seg></tuv>\n</tu>\n"
            );
            return;
        }
        if self.document.as_ref() != Some(&document) {
            self.start_file(document);
        }
        let state = if self.is_by_machine {
            "needs-review-translation"
        } else {
            "translated"
        };
        self.body += &format!(
            "<trans-unit id=\"{}\" xml:space=\"preserve\">\n  <source>{source}</source>\n  <target state=\"{state}\">{target}</target>{note}\n</trans-unit>\n",
            self.count
        );
    }

    pub fn finish(mut self) -> String {
        let unknown = (String::new(), [UNDETERMINED; 2].map(str::to_owned));
        if self.format == BilingualFormat::Tmx {
            let (_, [from, _]) = self.document.unwrap_or(unknown);
            return format!(
                "{DECLARATION}<tmx version=\"1.4\">\n<header creationtool=\"Neroli\" creationtoolversion=\"{}\" segtype=\"sentence\" \
                 o-tmf=\"Neroli\" adminlang=\"en\" srclang=\"{from}\" datatype=\"plaintext\"/>\n<body>\n{}</body>\n</tmx>\n",
                env!("CARGO_PKG_VERSION"),
                self.body
            );
        }
        // The standard wants a file, even an empty one.
        if self.document.is_none() {
            self.start_file(unknown);
        }
        format!(
            "{DECLARATION}<xliff version=\"1.2\" xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\n{}</body></file>\n</xliff>\n",
            self.body
        )
    }

    fn start_file(&mut self, document: (String, [String; 2])) {
        if self.document.is_some() {
            self.body += "</body></file>\n";
        }
        let (name, [from, to]) = &document;
        self.body += &format!(
            "<file original=\"{}\" source-language=\"{from}\" target-language=\"{to}\" datatype=\"plaintext\"><body>\n",
            escaped(name, true)
        );
        self.document = Some(document);
    }

    fn spell(&self, tagged: &Tagged) -> String {
        let numbers = |kind: TagKind| -> HashSet<usize> {
            tagged
                .tags
                .iter()
                .filter(|tag| tag.kind == kind)
                .map(|tag| tag.number)
                .collect()
        };
        let paired = &numbers(TagKind::Open) & &numbers(TagKind::Close);
        let (mut spelt, mut done) = (String::new(), 0);
        for &tag in &tagged.tags {
            spelt += &escaped(&tagged.text[done..tag.at], false);
            spelt += &self.element(tag, paired.contains(&tag.number));
            done = tag.at
                + if tag.kind.is_atom() {
                    ATOM.len_utf8()
                } else {
                    0
                };
        }
        spelt + &escaped(&tagged.text[done..], false)
    }

    /// A mark that starts or ends in another sentence is not paired.
    fn element(&self, Tag { kind, number, .. }: Tag, is_paired: bool) -> String {
        use BilingualFormat::{Tmx, Xliff};
        match (self.format, kind, is_paired) {
            (Xliff, TagKind::Open, true) => format!("<g id=\"{number}\">"),
            (Xliff, TagKind::Close, true) => "</g>".to_owned(),
            (Xliff, TagKind::Open, false) => format!("<bx id=\"{number}\"/>"),
            (Xliff, TagKind::Close, false) => format!("<ex id=\"{number}\"/>"),
            (Xliff, TagKind::Atom, _) => format!("<x id=\"{number}\"/>"),
            (Xliff, TagKind::Count(sample), _) => {
                format!(
                    "<x id=\"{number}\" ctype=\"{COUNT_TYPE}{sample}\" equiv-text=\"{sample}\"/>"
                )
            }
            (Tmx, TagKind::Open, true) => format!("<bpt i=\"{number}\" x=\"{number}\"/>"),
            (Tmx, TagKind::Close, true) => format!("<ept i=\"{number}\"/>"),
            (Tmx, TagKind::Open, false) => format!("<it pos=\"begin\" x=\"{number}\"/>"),
            (Tmx, TagKind::Close, false) => format!("<it pos=\"end\" x=\"{number}\"/>"),
            (Tmx, TagKind::Atom, _) => format!("<ph x=\"{number}\"/>"),
            (Tmx, TagKind::Count(sample), _) => {
                format!("<ph x=\"{number}\" type=\"{COUNT_TYPE}{sample}\"/>")
            }
        }
    }
}

fn escaped(text: &str, in_attribute: bool) -> String {
    let mut spelt = String::with_capacity(text.len());
    for character in text.chars() {
        match escape(character, in_attribute) {
            // XML cannot spell these, and without a space two words would join.
            Some("") if character.is_whitespace() => spelt.push(' '),
            Some(reference) => spelt += reference,
            None => spelt.push(character),
        }
    }
    spelt
}
