//! Documents that are zip archives of XML: Word, PowerPoint, Excel, OpenDocument and EPUB.
//!
//! `family` finds the parts with text in the `archive`. A reader for each vocabulary turns their elements into
//! `paragraph`s and into edits of the language, and each `part` is spliced as a document of its own would be.
//! `workbook` keeps a spreadsheet's results, and `finish` mends what depends on the translated text.

#![forbid(unsafe_code)]

mod archive;
mod book;
mod drawing;
mod edits;
mod error;
mod family;
mod finish;
mod office;
mod open_document;
mod owners;
mod paragraph;
mod part;
mod places;
mod reading;
mod sheets;
mod styles;
mod word;
mod workbook;

use std::collections::HashMap;

use neroli_formats::language::LanguageTag;
use neroli_formats::xml::{Tree, XmlError};
use neroli_formats::{Place, is_zip, why_no_package};
use neroli_text::languages::Traits;
use neroli_text::{Segment, TranslatedSegment};

use self::archive::Archive;
use self::edits::Edits;
pub use self::error::PackageError;
use self::family::{PartKind, Survey};
use self::owners::Owner;
use self::paragraph::Clues;
use self::part::{Part, PartWriter};
use self::reading::{Findings, Languages, Reading};
use self::styles::Styles;
use self::workbook::Workbook;

/// The most XML that is read from one package. A document of 800 pages has about a tenth of it.
pub const MOST_MARKUP_BYTES: usize = 256 << 20;
/// Dense markup takes more memory than its bytes, so the limit on them also limits elements and pieces of text.
const BYTES_PER_ELEMENT: usize = 20;
const BYTES_PER_PIECE: usize = 80;
/// Writing a paragraph repeats its runs' tags. In all they may come to this many times the part, and a little more.
const MOST_GROWTH: usize = 8;
const FREE_GROWTH_BYTES: usize = 256 << 10;

/// What reading a package goes by.
#[derive(Clone, Copy)]
pub struct PackageSettings<'a> {
    pub source_language: Option<&'a str>,
    /// If it is given, the document's language and direction are set to it.
    pub target_language: Option<&'a str>,
    /// At most [`MOST_MARKUP_BYTES`] count.
    pub most_markup_bytes: usize,
    /// The columns of a workbook to translate, by their headers or their numbers. With none, all are.
    pub columns: &'a [String],
}

impl Default for PackageSettings<'_> {
    fn default() -> Self {
        Self {
            source_language: None,
            target_language: None,
            most_markup_bytes: MOST_MARKUP_BYTES,
            columns: &[],
        }
    }
}

/// The segments of a file, and what is needed to put their translations back.
pub struct Package {
    archive: Archive,
    parts: Vec<Part>,
    findings: Findings,
}

/// A translated file.
pub struct WrittenPackage {
    pub bytes: Vec<u8>,
    /// What its user should know, such as text that had to stay as it was.
    pub warnings: Vec<String>,
    /// For each segment, whether the file has its source's text, be it because the translation could not be used.
    pub is_unchanged: Vec<bool>,
}

/// What holds for all parts.
struct Reader<'a> {
    languages: Option<Languages>,
    source_language: Option<&'a str>,
    styles: Styles<'a>,
    most_markup_bytes: usize,
    columns: &'a [String],
    clues: Clues,
}

impl Package {
    /// The content decides which kind of package it is.
    pub fn open(bytes: Vec<u8>, settings: PackageSettings) -> Result<Self, PackageError> {
        if !is_zip(&bytes) {
            return Err(PackageError::Unreadable(why_no_package(&bytes)));
        }
        let most_markup_bytes = settings.most_markup_bytes.min(MOST_MARKUP_BYTES);
        let mut archive = Archive::open(bytes, most_markup_bytes)?;
        let shared_strings = owners::shared_strings(&mut archive);
        let survey = family::survey(&mut archive, shared_strings)?;
        let source = settings.source_language.and_then(LanguageTag::new);
        let mut reader = Reader {
            languages: settings
                .target_language
                .and_then(LanguageTag::new)
                .map(|target| Languages { source, target }),
            source_language: settings.source_language,
            styles: Styles::default(),
            most_markup_bytes,
            columns: settings.columns,
            clues: Clues {
                fonts_mark_code: true,
                language: settings.source_language.and_then(Traits::of),
            },
        };
        reader.read_styles(&mut archive, &survey)?;
        let (mut parts, mut findings) = reader.read_all(&mut archive, &survey)?;
        // A document that is nearly all monospaced, as a screenplay or a court's record is, is no code.
        if 5 * findings.tally.monospaced_letters > 4 * findings.tally.letters {
            drop((parts, findings));
            reader.clues.fonts_mark_code = false;
            (parts, findings) = reader.read_all(&mut archive, &survey)?;
        }
        if let Some(name) = findings.workbook.missing_column(settings.columns) {
            let cause = format!(
                "no sheet has a column {name:?}; give a name from a header, or a number from 1"
            );
            return Err(PackageError::Unreadable(cause));
        }
        archive.check_the_rest()?;
        if survey.is_signed {
            let warning = "the digital signature does not hold for the translation";
            findings.warnings.insert(warning.to_owned());
        }
        findings
            .warnings
            .extend(warning_of_code(findings.tally.code_paragraphs));
        Ok(Self {
            archive,
            parts,
            findings,
        })
    }

    /// The segments of all parts. Their offsets count in their own part.
    pub fn segments(&self) -> &[Segment] {
        &self.findings.segments
    }

    /// The markup of each part, with the indices of its segments.
    pub fn sources(&self) -> impl Iterator<Item = (&str, std::ops::Range<usize>)> {
        self.parts
            .iter()
            .map(|part| (part.source.as_str(), part.segments.clone()))
    }

    /// Where each segment stands, such as its slide or its cell. This reads the parts once more.
    pub fn places(&mut self) -> Vec<Place> {
        places::find(&mut self.archive, &self.parts, &self.findings.segments)
    }

    /// The segments of the part with the most text.
    pub fn main_segments(&self) -> &[Segment] {
        let of_parts = self
            .parts
            .iter()
            .map(|part| &self.segments()[part.segments.clone()]);
        of_parts
            .max_by_key(|segments| segments.iter().map(|it| it.text().len()).sum::<usize>())
            .unwrap_or_default()
    }

    /// Writes the file with one translation for each segment. A segment without one stays as it is.
    pub fn write(
        self,
        mut translated: Vec<TranslatedSegment>,
    ) -> Result<WrittenPackage, PackageError> {
        let Self {
            mut archive,
            mut parts,
            findings:
                Findings {
                    segments,
                    workbook,
                    mut warnings,
                    ..
                },
        } = self;
        translated.extend(
            segments
                .iter()
                .skip(translated.len())
                .map(Segment::untranslated),
        );
        for part in &parts {
            let PartWriter::Paragraphs(paragraphs) = &part.writer else {
                continue;
            };
            for (paragraph, index) in paragraphs.iter().zip(part.segments.clone()) {
                if paragraph.is_too_long(&segments[index], &translated[index]) {
                    translated[index] = segments[index].untranslated();
                    let name = &archive.names[part.index];
                    warnings.insert(format!(
                        "text in {name} was left as it is, as its translation would not fit its field"
                    ));
                }
            }
        }
        warnings.extend(workbook.settle(&mut parts, &segments, &mut translated));
        let pairs = segments.iter().zip(&translated);
        let is_unchanged = pairs
            .map(|(source, target)| source.text() == target.text)
            .collect();

        let was_well_formed: HashMap<usize, bool> = parts
            .iter()
            .map(|own| (own.index, own.is_well_formed))
            .collect();
        let mut changed = Vec::from_iter(
            parts
                .into_iter()
                .filter_map(|part| part.render(&segments, &translated)),
        );
        finish::finish(&mut changed, &mut archive, &mut warnings);
        let mut texts = HashMap::new();
        for part in changed.into_iter().filter(|own| own.text != own.source) {
            drop(part.source);
            if was_well_formed[&part.index] && Tree::parse(&part.text, usize::MAX).is_err() {
                return Err(PackageError::Unsound(archive.names[part.index].clone()));
            }
            texts.insert(part.index, part.text);
        }
        let bytes = archive.write(|index| texts.remove(&index))?;
        Ok(WrittenPackage {
            bytes,
            warnings: warnings.into_iter().collect(),
            is_unchanged,
        })
    }
}

fn warning_of_code(paragraphs: usize) -> Option<String> {
    match paragraphs {
        0 => None,
        1 => Some(
            "1 paragraph was left as it is, as its style or font says that it is no prose"
                .to_owned(),
        ),
        _ => Some(format!(
            "{paragraphs} paragraphs were left as they are, as their style or font says that they are no prose"
        )),
    }
}

impl Reader<'_> {
    fn parse<'s>(&self, source: &'s str) -> Result<Tree<'s>, XmlError> {
        Tree::parse(source, self.most_markup_bytes / BYTES_PER_ELEMENT)
    }

    fn read_styles(&mut self, archive: &mut Archive, survey: &Survey) -> Result<(), PackageError> {
        let Some(index) = survey.styles else {
            return Ok(());
        };
        let source = archive.text(index)?;
        let tree = self
            .parse(&source)
            .map_err(|error| PackageError::of_xml(&archive.names[index], error))?;
        self.styles = match tree.root().child("styles") {
            Some(named) => open_document::styles(named, None),
            None => word::styles(tree.root()),
        };
        Ok(())
    }

    /// What the sheets of an Excel file need to know before they are read.
    fn read_workbook(
        &self,
        archive: &mut Archive,
        survey: &Survey,
    ) -> Result<Workbook, PackageError> {
        let listed = owners::slides_and_sheets(archive);
        if !matches!(listed.first(), Some((_, Owner::Sheet(_)))) && survey.shared_strings.is_none()
        {
            return Ok(Workbook::default());
        }
        let mut names = Vec::new();
        for (index, owner) in owners::by_part(archive, &listed) {
            if let Owner::Sheet(name) = owner {
                names.push((index, name));
            }
        }
        let Some(index) = survey.shared_strings else {
            return Ok(Workbook::of_excel(&names, None));
        };
        let source = archive.text(index)?;
        let tree = (!source.is_empty())
            .then(|| self.parse(&source))
            .transpose();
        let tree = tree.map_err(|error| PackageError::of_xml(&archive.names[index], error))?;
        Ok(Workbook::of_excel(&names, tree.as_ref().map(Tree::root)))
    }

    fn read_all(
        &self,
        archive: &mut Archive,
        survey: &Survey,
    ) -> Result<(Vec<Part>, Findings), PackageError> {
        let (mut parts, mut findings) = (Vec::new(), Findings::default());
        findings.workbook = self.read_workbook(archive, survey)?;
        for &(index, kind) in &survey.parts {
            let source = archive.text(index)?;
            // Some programs leave empty parts behind.
            if !source.is_empty() {
                parts.extend(self.read(
                    source,
                    index,
                    &archive.names[index],
                    kind,
                    &mut findings,
                )?);
            }
        }
        Ok((parts, findings))
    }

    /// It is `None` for a part that will not change.
    fn read(
        &self,
        source: String,
        index: usize,
        name: &str,
        kind: PartKind,
        findings: &mut Findings,
    ) -> Result<Option<Part>, PackageError> {
        let tree = match self.parse(&source) {
            // Reading systems forgive such chapters, and so does HTML's parser.
            Err(XmlError::Malformed { .. }) if kind == PartKind::Chapter => None,
            tree => Some(tree.map_err(|error| PackageError::of_xml(name, error))?),
        };
        let first_segment = findings.segments.len();
        let earlier_followers = findings.workbook.count_followers();
        let most_pieces = self.most_markup_bytes / BYTES_PER_PIECE;
        let automatic = tree
            .as_ref()
            .and_then(|tree| tree.root().child("automatic-styles"));
        let own_styles =
            automatic.map(|automatic| open_document::styles(automatic, Some(&self.styles)));
        let mut reading = Reading {
            source: &source,
            index,
            columns: self.columns,
            languages: self.languages.as_ref(),
            styles: own_styles.as_ref().unwrap_or(&self.styles),
            clues: &self.clues,
            most_pieces,
            findings,
            paragraphs: Vec::new(),
            edits: Edits::default(),
            paragraph_read_early: None,
        };
        let mut chapter = None;
        match (kind, tree.as_ref().map(Tree::root)) {
            (PartKind::Office, Some(root)) => office::read(root, &mut reading),
            (PartKind::OpenDocument, Some(root)) => open_document::read(root, &mut reading),
            (PartKind::BookIndex, Some(root)) => book::read_index(root, &mut reading),
            (_, root) => chapter = book::read_chapter(root, self.source_language, &mut reading),
        }
        let Reading {
            paragraphs, edits, ..
        } = reading;
        let is_well_formed = tree.is_some();
        if findings.pieces > most_pieces {
            return Err(PackageError::TooLarge(format!(
                "it passes the limit of {most_pieces} paragraphs and runs"
            )));
        }
        let repeated: usize = paragraphs
            .iter()
            .map(|paragraph| paragraph.repeated_bytes())
            .sum();
        if repeated > MOST_GROWTH * source.len() + FREE_GROWTH_BYTES {
            return Err(PackageError::TooLarge(format!(
                "{name} would pass the limit of {MOST_GROWTH} times its size"
            )));
        }
        let segments = first_segment..findings.segments.len();
        let is_referring = findings.workbook.count_followers() > earlier_followers;
        let writer = chapter.map_or(PartWriter::Paragraphs(paragraphs), PartWriter::Chapter);
        let has_fields = kind == PartKind::Office && source.contains("REF");
        let will_change = !segments.is_empty() || !edits.is_empty() || is_referring || has_fields;
        Ok(will_change.then_some(Part {
            index,
            kind,
            source,
            segments,
            writer,
            edits,
            is_well_formed,
            has_fields,
        }))
    }
}
