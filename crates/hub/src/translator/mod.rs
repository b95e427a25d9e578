//! Bytes and two languages in, bytes out.

mod builder;
mod catalogue;
mod direction;
mod job;
mod loaded;
mod plan;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use neroli::{Format, Options, Response, Service, TranslatedFile};
use neroli_packages::{Package, PackageSettings};

pub use self::builder::TranslatorBuilder;
use self::catalogue::Catalogue;
pub use self::direction::Direction;
use self::direction::Way;
pub use self::job::Job;
use self::loaded::Loaded;
pub use self::plan::Plan;
use self::plan::stand_in;
pub use self::source::SourceFile;
use crate::detect::{self, Expectation};
use crate::{Detection, Error, Language, ModelInfo, Result};

/// How much of a package's XML counts as one part.
const MARKUP_BYTES_PER_PART: usize = 80;

/// Translates files and texts between languages: it decodes them, detects their language, and finds, downloads and
/// loads their models. Threads may share one.
///
/// ```no_run
/// use neroli::Options;
/// use neroli_hub::{Direction, SourceFile, Translator};
///
/// let translator = Translator::builder().build()?;
/// let page = SourceFile::new(std::fs::read("page.html")?).named("page.html");
/// let job = translator.translate_file(&Direction::detecting("French".parse()?), page, &Options::new())?;
/// std::fs::write("page.fr.html", job.wait()?.bytes())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A model that is installed, updated or removed meanwhile is noticed within two seconds.
pub struct Translator {
    service: Service,
    catalogue: Catalogue,
    loaded: Arc<Loaded>,
    part_limit: Option<usize>,
    memory_may_suffice: bool,
}

impl Translator {
    /// Starts from the default settings.
    pub fn builder() -> TranslatorBuilder {
        TranslatorBuilder::default()
    }

    /// Submits a file, and blocks only to find and load its models. A text file comes back in UTF-8.
    ///
    /// The file's format takes the place of the one in `options`.
    pub fn translate_file(
        &self,
        direction: &Direction,
        file: SourceFile,
        options: &Options,
    ) -> Result<Job<TranslatedFile>> {
        self.translate_file_with(direction, file, |_| options.clone())
    }

    /// As [`translate_file`](Self::translate_file), but asks for the options once the file's language is known. Use it
    /// to choose a glossary by the language that was [detected](Plan::detected).
    pub fn translate_file_with(
        &self,
        direction: &Direction,
        file: SourceFile,
        options: impl FnOnce(&Plan) -> Options,
    ) -> Result<Job<TranslatedFile>> {
        let format = file.find_format()?;
        let options = |plan: &Plan| options(plan).text_only(true).format(format);
        if format.is_package() {
            return self.translate_package(direction, file.bytes, format, options);
        }
        let text = file.encoding.decode(&file.bytes)?;
        drop(file);
        if let Some(limit) = self.part_limit
            && let parts = format.count_parts(&text)
            && parts > limit
        {
            return Err(Error::TooManyParts { parts, limit });
        }
        let plan = self.plan(direction, &text, format)?;
        self.submit_text(text, &options(&plan), plan)
    }

    /// Submits a text as [`translate_file`](Self::translate_file) does, with the ranges of its sentences and tokens.
    pub fn translate_text(
        &self,
        direction: &Direction,
        text: impl Into<String>,
        format: Format,
        options: &Options,
    ) -> Result<Job> {
        let text = text.into();
        let plan = self.plan(direction, &text, format)?;
        self.submit_text(text, &options.clone().format(format), plan)
    }

    /// Chooses the models for `text`, which matters only if its language is to be detected.
    ///
    /// This may read the models folder and the registry's list, but loads nothing.
    pub fn plan(&self, direction: &Direction, text: &str, format: Format) -> Result<Plan> {
        let has_words = || text.contains(char::is_alphabetic);
        let (found, to) = match &direction.0 {
            Way::Fixed(route) => return Ok(Plan::fixed(Some(route.clone()), None)),
            Way::Between(from, to) => return self.plan_between(from, to, None),
            Way::Detecting(_) if !has_words() => return Ok(Plan::fixed(None, None)),
            Way::Guessing(_) if !has_words() => {
                return Ok(Plan::fixed(None, Some(self.guess(text, format)?)));
            }
            Way::Detecting(to) => (
                self.expecting(Some(to), |known| known.decide(text, format))?
                    .ok_or(Error::Undetected)?,
                to,
            ),
            Way::Guessing(to) => (self.guess_for(to, text, format)?, to),
        };
        self.plan_between(&found.language.clone(), to, Some(found))
    }

    /// The [`plan`](Self::plan), if it needs neither detection nor the disk. This never blocks.
    pub fn try_plan(&self, direction: &Direction) -> Option<Plan> {
        match &direction.0 {
            Way::Fixed(route) => Some(Plan::fixed(Some(route.clone()), None)),
            Way::Between(from, to) if from.is_like(to) => Some(Plan::fixed(None, None)),
            Way::Between(from, to) => {
                let models = self.catalogue.remembered_choice(from, to)?;
                Some(Plan::of_models(
                    self.loaded.lease(self.catalogue.hub().ok()?, models),
                    self.memory_may_suffice.then_some(from),
                    to,
                    None,
                ))
            }
            Way::Detecting(_) | Way::Guessing(_) => None,
        }
    }

    /// The language of a document's prose, or [`Error::Undetected`] if there is doubt.
    pub fn detect(&self, text: &str, format: Format) -> Result<Detection> {
        self.expecting(None, |known| known.decide(text, format))?
            .ok_or(Error::Undetected)
    }

    /// Always an answer, however short the text: doubt falls back on the installed languages, and then on English.
    pub fn guess(&self, text: &str, format: Format) -> Result<Detection> {
        self.expecting(None, |known| known.guess(text, format))
    }

    /// As [`guess`](Self::guess), for a text that is to be translated into `target`. This is the guess that
    /// [`Direction::guessing`] makes.
    pub fn guess_for(&self, target: &Language, text: &str, format: Format) -> Result<Detection> {
        self.expecting(Some(target), |known| known.guess(text, format))
    }

    /// The installed models. Unlike [`Hub::installed`](crate::Hub::installed), it reads the folder only after a change.
    pub fn installed(&self) -> Result<Vec<ModelInfo>> {
        Ok(self.catalogue.installed()?.models.clone())
    }

    /// Every language that a model reads or writes, with those that it can be translated into, itself included.
    pub fn pairs(&self) -> Result<BTreeMap<Language, BTreeSet<Language>>> {
        Ok(crate::choice::pairs(&self.catalogue.usable()?))
    }

    /// How many models are loaded, and the bytes of their files.
    pub fn loaded(&self) -> (usize, u64) {
        self.loaded.usage()
    }

    /// What runs the translations. With a [`Plan`]'s route, it offers callbacks, many texts at once, segments and
    /// statistics.
    pub fn service(&self) -> &Service {
        &self.service
    }

    fn expecting<T>(
        &self,
        target: Option<&Language>,
        read: impl FnOnce(Expectation) -> T,
    ) -> Result<T> {
        Ok(read(Expectation {
            installed: &self.catalogue.installed()?.models,
            target,
        }))
    }

    fn plan_between(
        &self,
        from: &Language,
        to: &Language,
        found: Option<Detection>,
    ) -> Result<Plan> {
        if from.is_like(to) {
            return Ok(Plan::fixed(None, found));
        }
        let spared = self.memory_may_suffice.then_some(from);
        let models = match self.catalogue.choose(from, to) {
            Ok(models) => models,
            Err(error) => return Ok(Plan::fixed(Some(stand_in(error, spared, to)?), found)),
        };
        let lease = self.loaded.lease(self.catalogue.hub()?, models);
        Ok(Plan::of_models(lease, spared, to, found))
    }

    fn submit_text<T: From<Response>>(
        &self,
        text: String,
        options: &Options,
        plan: Plan,
    ) -> Result<Job<T>> {
        Ok(match plan.route()? {
            Some(route) => Job::of_text(self.service.translate(route, text, options), plan),
            None => Job::finished(Response::unchanged(text, options).into(), plan),
        })
    }

    fn translate_package(
        &self,
        direction: &Direction,
        bytes: Vec<u8>,
        format: Format,
        options: impl FnOnce(&Plan) -> Options,
    ) -> Result<Job<TranslatedFile>> {
        let mut settings = PackageSettings::default();
        if let Some(limit) = self.part_limit {
            settings.most_markup_bytes = limit.saturating_mul(MARKUP_BYTES_PER_PART);
        }
        let mut sample = String::new();
        let must_detect = matches!(direction.0, Way::Detecting(_) | Way::Guessing(_));
        if must_detect && format == Format::Pdf {
            let most_letters = settings.most_markup_bytes / neroli_pdf::BYTES_PER_LETTER;
            let pdf =
                neroli_pdf::Pdf::open_within(&bytes, most_letters).map_err(neroli::Error::from)?;
            sample = detect::sample(pdf.segments().iter().map(|segment| segment.text()));
        } else if must_detect {
            let package = Package::open(bytes.clone(), settings).map_err(neroli::Error::from)?;
            sample = detect::sample(package.main_segments().iter().map(|segment| segment.text()));
        }
        let plan = self.plan(direction, &sample, Format::Text)?;
        let mut options = options(&plan);
        if self.part_limit.is_some() {
            options = options.markup_limit(settings.most_markup_bytes);
        }
        Ok(match plan.route()? {
            Some(route) => {
                Job::of_package(self.service.translate_file(route, bytes, &options), plan)
            }
            None => Job::finished(TranslatedFile::unchanged(bytes), plan),
        })
    }
}

impl fmt::Debug for Translator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Translator")
            .field("service", &self.service)
            .finish_non_exhaustive()
    }
}

/// Locks hold only while plain data is updated, so a panic elsewhere leaves that data sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
