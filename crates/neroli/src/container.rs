//! A file that is no text, and comes back whole: a package or a PDF.

use std::ops::Range;

use neroli_formats::{Format, Place};
use neroli_packages::{Package, PackageSettings, WrittenPackage};
use neroli_text::{Segment, TranslatedSegment};

use crate::{Options, Result};

pub(crate) enum Container {
    Package(Box<Package>),
    #[cfg(feature = "pdf")]
    Pdf(Box<neroli_pdf::Pdf>),
}

impl Container {
    pub fn open(bytes: Vec<u8>, format: Format, settings: PackageSettings) -> Result<Self> {
        match format {
            #[cfg(feature = "pdf")]
            Format::Pdf => {
                let most_letters = settings.most_markup_bytes / neroli_pdf::BYTES_PER_LETTER;
                Ok(Self::Pdf(Box::new(neroli_pdf::Pdf::open_within(
                    &bytes,
                    most_letters,
                )?)))
            }
            #[cfg(not(feature = "pdf"))]
            Format::Pdf => Err(crate::Error::Unreadable(
                "it is a PDF, which this build leaves out; turn on the feature `pdf`".to_owned(),
            )),
            _ => Ok(Self::Package(Box::new(Package::open(bytes, settings)?))),
        }
    }

    pub fn segments(&self) -> &[Segment] {
        match self {
            Self::Package(own) => own.segments(),
            #[cfg(feature = "pdf")]
            Self::Pdf(own) => own.segments(),
        }
    }

    /// The texts that the offsets of the segments count in, each with the indices of those.
    pub fn sources(&self) -> Vec<(&str, Range<usize>)> {
        match self {
            Self::Package(own) => own.sources().collect(),
            #[cfg(feature = "pdf")]
            Self::Pdf(own) => vec![(own.source(), 0..own.segments().len())],
        }
    }

    pub fn places(&mut self) -> Vec<Place> {
        match self {
            Self::Package(own) => own.places(),
            #[cfg(feature = "pdf")]
            Self::Pdf(own) => own.places().map(Place::Named).collect(),
        }
    }

    #[cfg_attr(not(feature = "pdf"), expect(unused_variables))]
    pub fn write(
        self,
        translated: Vec<TranslatedSegment>,
        language: Option<&str>,
        options: &Options,
    ) -> Result<WrittenPackage> {
        match self {
            Self::Package(own) => Ok(own.write(translated)?),
            #[cfg(feature = "pdf")]
            Self::Pdf(own) => {
                let is_unchanged = own
                    .segments()
                    .iter()
                    .zip(&translated)
                    .map(|(old, new)| old.text() == new.text)
                    .collect();
                let written = if options.pdf_as_markdown {
                    own.write_markdown(&translated)
                } else {
                    own.write(&translated, language, &options.fonts)?
                };
                Ok(WrittenPackage {
                    bytes: written.bytes,
                    warnings: written.warnings,
                    is_unchanged,
                })
            }
        }
    }
}
