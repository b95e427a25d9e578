//! What one request asks for.

use std::sync::Arc;

use neroli_formats::{Format, Hints, LineEnds, PlainTextRules, Site, TagRules};
use neroli_text::{Glossary, SplitMode};

use crate::{Error, Result};

/// The widest beam, and so one more than the most alternatives.
pub const MAX_BEAM_SIZE: usize = 64;

/// How to translate one text. Extras that are not asked for cost nothing.
///
/// ```
/// let options = neroli::Options::new().alignments(true).priority(neroli::Priority::High);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) columns: Vec<String>,
    skipped_keys: Vec<String>,
    #[cfg(feature = "pdf")]
    pub(crate) fonts: Vec<neroli_pdf::FontFile>,
    #[cfg(feature = "pdf")]
    pub(crate) pdf_as_markdown: bool,
    moved_links: Vec<(String, String)>,
    pub(crate) site: Option<Arc<Site>>,
    pub(crate) tags: Option<Arc<TagRules>>,
    pub(crate) markup_limit: Option<usize>,
    pub(crate) raw: bool,
    pub(crate) in_target_language: Option<bool>,
    pub(crate) ignores_shortlist: bool,
    pub(crate) glossary: Option<Glossary>,
    #[cfg(feature = "files")]
    pub(crate) memory: Option<crate::Memory>,
    #[cfg(feature = "files")]
    termbase: Option<crate::Termbase>,
    pub(crate) split: Option<SplitMode>,
    pub(crate) beam_size: Option<usize>,
    pub(crate) alternatives: usize,
    pub(crate) alignments: bool,
    pub(crate) word_links: bool,
    review_rows: bool,
    #[cfg(feature = "files")]
    pub(crate) paragraphs: bool,
    pub(crate) text_only: bool,
    pub(crate) quality: bool,
    pub(crate) priority: Priority,
}

/// Which requests are worked on first.
///
/// A higher priority pauses the lower ones. These still get one turn in 64, so none starves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// For work in the background.
    Low,
    /// The default.
    #[default]
    Normal,
    /// For what someone is waiting to see.
    High,
}

impl std::str::FromStr for Priority {
    type Err = neroli_text::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        neroli_text::choose(
            "priority",
            name,
            &[
                ("low", Self::Low),
                ("normal", Self::Normal),
                ("high", Self::High),
            ],
        )
    }
}

impl Options {
    /// Plain text, the model's own settings, and no extras.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format of the text. Only its prose is translated, and every other byte stays.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    pub(crate) fn text_format(&self) -> Format {
        self.format.unwrap_or_default()
    }

    /// Chooses the columns of a CSV or TSV table, or of a workbook, to translate, by their headers or by their numbers from 1. A header
    /// that names them stays as it is.
    pub fn columns(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = columns.into_iter().map(Into::into).collect();
        self
    }

    /// In a file of messages, leaves the values of these keys as they are, and all values below them. A key is a last
    /// name such as `slug`, or a path such as `menu.*.icon`, in which `*` stands for anything.
    pub fn skip_keys(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.skipped_keys = keys.into_iter().map(Into::into).collect();
        self
    }

    /// Adds the bytes of a TrueType or OpenType font, for a PDF in a script other than Latin, Greek and Cyrillic. It
    /// needs the feature `pdf`.
    #[cfg(feature = "pdf")]
    pub fn font(mut self, file: impl Into<std::sync::Arc<[u8]>>) -> Self {
        self.fonts.push(file.into());
        self
    }

    /// Gives a PDF's translated text alone, in reading order, as Markdown. It needs the feature `pdf`.
    #[cfg(feature = "pdf")]
    pub fn pdf_as_markdown(mut self, is_wanted: bool) -> Self {
        self.pdf_as_markdown = is_wanted;
        self
    }

    /// Gives new addresses to some links, pictures and imports of a page of Markdown, whose translation will lie in
    /// another folder. It needs the feature `files`.
    #[cfg(feature = "files")]
    pub fn moved_links(mut self, old_and_new: std::collections::BTreeMap<String, String>) -> Self {
        self.moved_links = old_and_new.into_iter().collect();
        self
    }

    /// Tells a page of Markdown which of its headings the other pages of its site link to, so that those links keep
    /// working.
    pub fn site(mut self, site: Arc<Site>) -> Self {
        self.site = Some(site);
        self
    }

    /// Says which elements of HTML or XML to leave alone, and which tags of XML divide sentences.
    pub fn tags(mut self, rules: TagRules) -> Self {
        self.tags = Some(Arc::new(rules));
        self
    }

    /// How these options want a document read, for a caller that parses it and submits its segments with
    /// [`Service::translate_segments`](crate::Service::translate_segments). The caller adds the languages.
    pub fn hints(&self, mode: SplitMode) -> Hints<'_> {
        let is_wrapped = !self.raw && mode == SplitMode::Wrapped;
        Hints {
            plain_text: PlainTextRules {
                line_ends: if is_wrapped {
                    LineEnds::Wrapped
                } else {
                    LineEnds::InsideSegment
                },
                skips_fences: !self.raw && mode != SplitMode::Sentence,
                reads_messages: !self.raw,
                is_common_word: None,
            },
            columns: &self.columns,
            skipped_keys: &self.skipped_keys,
            moved_links: &self.moved_links,
            site: self.site.as_deref(),
            tags: self.tags.as_deref(),
            ..Hints::default()
        }
    }

    /// Lowers the limit of 256 MiB on the XML that an office document or a book unpacks to. Memory grows with that.
    pub fn markup_limit(mut self, bytes: usize) -> Self {
        self.markup_limit = Some(bytes);
        self
    }

    /// Asks for the model's own output: no protection of addresses, numbers and rare characters, and no guards
    /// against capitals, loops and invention. A document's markup and a glossary still hold.
    pub fn raw(mut self, raw: bool) -> Self {
        self.raw = raw;
        self
    }

    /// With `false`, scores the whole vocabulary at each step, as Firefox does. That takes about twice as long, and
    /// now and then finds a better word. The default is to use the model's shortlist, if it has one.
    pub fn shortlist(mut self, used: bool) -> Self {
        self.ignores_shortlist = !used;
        self
    }

    /// Sets terms that have a fixed translation, or that are left alone.
    pub fn glossary(mut self, glossary: Glossary) -> Self {
        self.glossary = Some(glossary);
        self
    }

    /// Sets terms as [`glossary`](Self::glossary) does, from a file that may have several languages. Where both have a
    /// term, the glossary's counts. It needs the feature `files`.
    #[cfg(feature = "files")]
    pub fn termbase(mut self, termbase: crate::Termbase) -> Self {
        self.termbase = Some(termbase);
        self
    }

    /// With the termbase's terms for a route in the glossary.
    #[cfg(feature = "files")]
    pub(crate) fn for_route(mut self, route: &crate::Route) -> Result<Self> {
        if let Some(termbase) = self.termbase.take() {
            let base = termbase.between(route.languages())?;
            self.glossary = Some(self.glossary.map_or(base.clone(), |own| own.over(&base)));
        }
        Ok(self)
    }

    /// Sets sentences that people have translated. Those are used as they are, and similar ones steer the model. It
    /// needs the feature `files`.
    #[cfg(feature = "files")]
    pub fn memory(mut self, memory: crate::Memory) -> Self {
        self.memory = Some(memory);
        self
    }

    /// Sets what line ends in plain text mean, in place of the model's setting.
    pub fn split(mut self, mode: SplitMode) -> Self {
        self.split = Some(mode);
        self
    }

    /// Sets the width of the beam, from 1 to [`MAX_BEAM_SIZE`], in place of the model's setting.
    pub fn beam_size(mut self, size: usize) -> Self {
        self.beam_size = Some(size);
        self
    }

    /// Asks for this many other translations. The beam widens to hold them.
    pub fn alternatives(mut self, count: usize) -> Self {
        self.alternatives = count;
        self
    }

    /// Asks which source tokens each target token came from.
    pub fn alignments(mut self, wanted: bool) -> Self {
        self.alignments = wanted;
        self
    }

    /// Asks for [`Response::word_links`](crate::Response::word_links) alone. They take memory for each word, where
    /// [`alignments`](Self::alignments) take it for each pair of tokens in a sentence.
    pub fn word_links(mut self, wanted: bool) -> Self {
        self.word_links = wanted;
        self
    }

    /// Asks for a [`ReviewRow`](crate::ReviewRow) for each sentence, in a response or a translated file. The translation
    /// stays the same. It needs the feature `files`.
    ///
    /// ```
    /// use neroli::{Model, Options, ReviewRow, Service};
    /// # let model = Model::open(&neroli_testkit::small_model_folder())?;
    ///
    /// let options = Options::new().review_rows(true);
    /// let mut rows = Service::new()?.translate(&model, "It rains.\nWe stay in.", &options).wait()?.review_rows;
    /// assert_eq!(rows[1].place, Some(neroli::Place::Line(2)));
    /// rows.sort_by(ReviewRow::cmp_by_doubt);
    /// # Ok::<(), neroli::Error>(())
    /// ```
    #[cfg(feature = "files")]
    pub fn review_rows(mut self, wanted: bool) -> Self {
        self.review_rows = wanted;
        self
    }

    /// Asks for the [`paragraphs`](crate::TranslatedFile::paragraphs) of an office document or a book. It needs the
    /// feature `files`.
    #[cfg(feature = "files")]
    pub fn paragraphs(mut self, wanted: bool) -> Self {
        self.paragraphs = wanted;
        self
    }

    /// Whether the response shows how sure the model was.
    pub(crate) fn wants_scores(&self) -> bool {
        self.quality || (self.wants_review_rows() && !self.raw)
    }

    /// It is constant in a build without the option, so that the code for the rows is left out of that.
    pub(crate) fn wants_review_rows(&self) -> bool {
        cfg!(feature = "files") && self.review_rows
    }

    /// Whether every sentence needs its alignment.
    pub(crate) fn wants_alignment(&self) -> bool {
        self.alignments || self.word_links || self.wants_review_rows()
    }

    /// Leaves the ranges of sentences and tokens out of the response, unless alignments or quality scores need them.
    /// They take about ten times the memory of the text.
    pub fn text_only(mut self, text_only: bool) -> Self {
        self.text_only = text_only;
        self
    }

    /// For a part of a longer text: says whether that is in the target language already, as a
    /// [`LanguageSurvey`](crate::LanguageSurvey) finds. By default each text is judged by itself.
    pub fn in_target_language(mut self, is_in_target: bool) -> Self {
        self.in_target_language = Some(is_in_target);
        self
    }

    /// Refuses columns for a format that has none.
    pub(crate) fn check_columns(&self, format: Format) -> Result<()> {
        if self.columns.is_empty() || format.has_columns() {
            return Ok(());
        }
        Err(Error::Setting(format!(
            "columns can be chosen only in CSV, TSV and workbooks, and this is {}",
            format.name()
        )))
    }

    /// Whether more than the text and its repairs is asked for.
    pub(crate) fn wants_extras(&self) -> bool {
        self.alternatives > 0 || self.alignments || self.word_links || self.quality
    }

    pub(crate) fn wants_tokens(&self) -> bool {
        !self.text_only || self.alignments || self.quality
    }

    /// Asks for word and sentence quality scores.
    pub fn quality(mut self, wanted: bool) -> Self {
        self.quality = wanted;
        self
    }

    /// Sets the request's priority.
    pub fn priority(mut self, priority: Priority) -> Self {
        self.priority = priority;
        self
    }
}
