//! Files as they were saved: packages, and texts that are yet to be decoded.

use neroli_formats::Format;
use neroli_packages::{MOST_MARKUP_BYTES, PackageSettings};
use neroli_scheduler::Dispatcher;
use neroli_text::Encoding;
use neroli_text::SplitMode;

use super::assembly::Assembly;
use super::context::Context;
use super::documents::translate_text;
use super::flow::Flow;
use crate::container::Container;
use crate::{Error, Options, Place, Result, ReviewRow, Route, TranslatedFile, TranslatedParagraph};

/// A package is work of at least this size, however well it is packed.
const LEAST_PACKAGE_WORK: usize = 1 << 20;

pub(crate) async fn translate_file(
    dispatcher: Dispatcher,
    route: Route,
    bytes: Vec<u8>,
    options: Options,
) -> Result<TranslatedFile> {
    let format = Format::of_file(options.format, None, &bytes, Encoding::default())?;
    if format.is_package() {
        options.check_columns(format)?;
        return translate_package(dispatcher, route, bytes, format, options).await;
    }
    let text = Encoding::default()
        .decode(&bytes)
        .map_err(Error::undecoded)?;
    drop(bytes);
    let response = translate_text(dispatcher, route, text, options.text_only(true)).await?;
    Ok(response.into())
}

async fn translate_package(
    dispatcher: Dispatcher,
    route: Route,
    bytes: Vec<u8>,
    format: Format,
    options: Options,
) -> Result<TranslatedFile> {
    if options.wants_extras() {
        let cause = "an office document, a book or a PDF comes back without alternatives, alignments or quality scores";
        return Err(Error::Setting(cause.to_owned()));
    }
    let (work, models) = (bytes.len().max(LEAST_PACKAGE_WORK), route.clone());
    let most_markup_bytes = options.markup_limit.unwrap_or(MOST_MARKUP_BYTES);
    let columns = options.columns.clone();
    let open = move || {
        let (source_language, target_language) =
            (models.first().source_language(), models.locale());
        Container::open(
            bytes,
            format,
            PackageSettings {
                source_language,
                target_language,
                most_markup_bytes,
                columns: &columns,
            },
        )
    };
    let mut package = dispatcher.step(work, open).await?;

    let options = &options.text_only(true).for_route(&route)?;
    let context = Context::new(dispatcher, &route, options, SplitMode::Paragraph)
        .with_memory()
        .await?;
    let Assembly {
        response,
        mut versions,
        ..
    } = Flow::new(&context, vec![package.segments()], 0)
        .next_text()
        .await?;
    let translated = versions.swap_remove(0).segments;
    let texts = || package.segments().iter().map(|segment| segment.text());
    let is_changed = texts()
        .zip(&translated)
        .any(|(source, target)| source != target.text);
    let source_characters = texts().map(|text| text.chars().count()).sum();
    let mut paragraphs = Vec::new();
    for (source, indices) in package.sources().into_iter().filter(|_| options.paragraphs) {
        for index in indices {
            let segment = &package.segments()[index];
            paragraphs.push(TranslatedParagraph::new(
                segment,
                &translated[index],
                source,
            ));
        }
    }
    let wants_places = options.wants_review_rows();
    let (wishes, language) = (options.clone(), route.locale().map(str::to_owned));
    let write = move || {
        let places = if wants_places {
            package.places()
        } else {
            Vec::new()
        };
        package
            .write(translated, language.as_deref(), &wishes)
            .map(|written| (written, places))
    };
    let (written, places) = context.dispatcher.step(work, write).await?;
    let mut review_rows = response.review_rows;
    complete_rows(&mut review_rows, &places, &written.is_unchanged);
    for (paragraph, _) in paragraphs
        .iter_mut()
        .zip(&written.is_unchanged)
        .filter(|own| *own.1)
    {
        paragraph.translation = paragraph.source.tagged.clone();
    }
    Ok(TranslatedFile {
        paragraphs,
        bytes: written.bytes,
        repairs: response.repairs,
        review_rows,
        warnings: written.warnings,
        source_characters,
        is_changed,
    })
}

/// Makes the rows tell what the written file has, and where. Both lists have an item for each segment.
fn complete_rows(rows: &mut [ReviewRow], places: &[Place], is_unchanged: &[bool]) {
    for row in rows {
        row.place = places.get(row.segment).cloned();
        if is_unchanged[row.segment] && row.translation != row.source {
            row.is_withheld = true;
            row.translation.clone_from(&row.source);
            row.tags[1] = row.tags[0].clone();
            row.left_words.clear();
            row.terms.clear();
        }
    }
}
