//! DeepL's options: those that are honoured, the preferences that are passed over, and a refusal for all others.

use neroli::{Format, Options, SplitMode, TagRules};

use crate::Server;
use crate::admission::Admitted;
use crate::glossaries::Terms;
use crate::languages::Pair;
use crate::parameters::Parameters;
use crate::refusal::{Refusal, start_of};

const COMMON: [&str; 8] = [
    "auth_key",
    "api_key",
    "source_lang",
    "target_lang",
    "glossary_id",
    "glossary_ids",
    "formality",
    "shortlist",
];
const XML_ONLY: [&str; 2] = ["splitting_tags", "non_splitting_tags"];
pub const OF_TEXT: &[&str] = &[
    "tag_handling",
    "ignore_tags",
    "splitting_tags",
    "non_splitting_tags",
    "outline_detection",
    "split_sentences",
    "model_type",
];
pub const OF_DOCUMENTS: &[&str] = &["filename", "output_format", "encoding", "columns"];
/// A translation is right whether or not these are followed.
const PREFERENCES: [&str; 6] = [
    "context",
    "preserve_formatting",
    "show_billed_characters",
    "tag_handling_version",
    "enable_beta_languages",
    "enable_document_minification",
];
/// As Marian's models are decoded for their best quality.
const QUALITY_BEAM: usize = 4;

/// Reads what texts and documents share. `own` are the names of the route's other options.
pub async fn read_pair_and_terms(
    server: &Server,
    request: &Admitted,
    own: &[&str],
) -> Result<(Pair, Terms), Refusal> {
    let parameters = &request.parameters;
    let is_known =
        |name: &&str| COMMON.contains(name) || own.contains(name) || PREFERENCES.contains(name);
    if let Some(name) = parameters.names().filter(|name| !is_known(name)).min() {
        return Err(Refusal::bad(format!(
            "The parameter '{}' is not supported; leave it out",
            start_of(name)
        )));
    }
    choose(
        parameters,
        "formality",
        &[("default", ()), ("prefer_more", ()), ("prefer_less", ())],
    )?;
    let pair = Pair::parse(
        parameters.text("source_lang")?.unwrap_or("auto"),
        parameters.required("target_lang")?,
    )?;
    let named = [
        parameters.list("glossary_id")?,
        parameters.list("glossary_ids")?,
    ]
    .concat();
    Ok((pair, server.glossaries.terms(request, named, None).await?))
}

pub fn format_of_text(parameters: &Parameters) -> Result<Format, Refusal> {
    let formats = [("xml", Format::Xml), ("html", Format::Html)];
    Ok(choose(parameters, "tag_handling", &formats)?.unwrap_or(Format::Text))
}

pub fn of_text(server: &Server, request: &Admitted) -> Result<Options, Refusal> {
    let parameters = &request.parameters;
    let shortlist = parameters.switch("shortlist", server.shortlist)?;
    let mut options = Options::new()
        .text_only(true)
        .shortlist(shortlist)
        .priority(request.priority(1));
    let models = [
        ("latency_optimized", false),
        ("quality_optimized", true),
        ("prefer_quality_optimized", true),
    ];
    if choose(parameters, "model_type", &models)? == Some(true) {
        options = options.beam_size(QUALITY_BEAM);
    }
    let modes = [
        ("0", SplitMode::Sentence),
        ("1", SplitMode::Paragraph),
        ("nonewlines", SplitMode::Wrapped),
    ];
    let split = choose(parameters, "split_sentences", &modes)?;
    let format = format_of_text(parameters)?;
    for name in parameters.names() {
        if XML_ONLY.contains(&name) && format != Format::Xml {
            return Err(Refusal::bad(format!(
                "The parameter '{name}' needs tag_handling=xml"
            )));
        }
        if name == "ignore_tags" && format == Format::Text {
            return Err(Refusal::bad(
                "The parameter 'ignore_tags' needs tag_handling=xml or html",
            ));
        }
    }
    if format == Format::Text {
        return Ok(options.split(split.unwrap_or_default()));
    }
    Ok(options.format(format).tags(TagRules {
        ignored: parameters.list("ignore_tags")?,
        splitting: parameters.list("splitting_tags")?,
        non_splitting: parameters.list("non_splitting_tags")?,
        detects_outline: parameters.switch("outline_detection", true)?,
        keeps_lines: split.map_or(format == Format::Xml, |own| own == SplitMode::Paragraph),
    }))
}

pub fn choose<T: Copy>(
    parameters: &Parameters,
    name: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>, Refusal> {
    let Some(given) = parameters.parsed::<String>(name, "a string")? else {
        return Ok(None);
    };
    if let Some(&(_, choice)) = choices.iter().find(|(known, _)| *known == given) {
        return Ok(Some(choice));
    }
    let known = choices
        .iter()
        .map(|&(known, _)| known)
        .collect::<Vec<_>>()
        .join(", ");
    Err(Refusal::bad(format!(
        "The value '{}' for '{name}' is not supported; give one of: {known}",
        start_of(&given)
    )))
}
