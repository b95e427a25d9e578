//! `/translate` and `/detect`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response as Reply;
use neroli::{Format, Options, Response};
use serde_json::{Value, json};

use crate::Server;
use crate::admission::Admitted;
use crate::languages::{self, Guess};
use crate::parameters::Parameters;
use crate::refusal::Refusal;

const MOST_ALTERNATIVES: usize = 10;
/// Enough of an array to tell its language.
const SAMPLE_BYTES: usize = 64 << 10;

/// The response is empty if the text needed no translation.
pub struct Translated {
    pub text: String,
    response: Response,
}

pub async fn translate(State(server): State<Arc<Server>>, mut request: Admitted) -> Result<Reply, Refusal> {
    let (texts, is_array) = request.parameters.take_texts(server.limits.text_characters)?;
    let parameters = &request.parameters;
    let format = parameters.text("format")?.unwrap_or("text");
    let format = format.parse().map_err(|_| Refusal::unsupported(format, " format"))?;
    let alternatives = parameters.parsed::<i64>("alternatives", "a number")?.try_into().unwrap_or(0);
    if alternatives > MOST_ALTERNATIVES {
        return Err(Refusal::invalid(format!("alternatives parameter must be <= {MOST_ALTERNATIVES}")));
    }
    let [alignments, quality] = ["alignments", "quality"].map(|name| parameters.parsed::<bool>(name, "true or false"));
    let (alignments, quality) = (alignments?, quality?);
    let options = Options::new().alternatives(alternatives).alignments(alignments).quality(quality);
    let (results, guess) = run(&server, parameters, texts, format, options).await?;

    let mut reply = json!({});
    let mut add = |name: &str, wanted: bool, of: &dyn Fn(&Translated) -> Value| {
        if wanted {
            reply[name] = if is_array { results.iter().map(of).collect() } else { of(&results[0]) };
        }
    };
    add("translatedText", true, &|one| json!(one.text));
    add("detectedLanguage", guess.is_some(), &|_| json!(guess.as_ref().map(describe)));
    add("alternatives", alternatives > 0, &|one| json!(one.alternatives()));
    add("alignments", alignments, &|Translated { response, .. }| {
        json!((0..response.alignments.len()).flat_map(|sentence| response.word_links(sentence)).collect::<Vec<_>>())
    });
    add("quality", quality, &|one| json!(one.response.quality));
    Ok(request.reply(&reply))
}

pub async fn detect(State(server): State<Arc<Server>>, mut request: Admitted) -> Result<Reply, Refusal> {
    let (texts, _) = request.parameters.take_texts(server.limits.text_characters)?;
    let guess = server.languages.detect(sample(&texts), Format::Text).await?;
    Ok(request.reply(&json!([describe(&guess)])))
}

/// Translates between the request's languages. Dropping this, as happens when the client leaves, cancels the work.
pub async fn run(
    server: &Server,
    parameters: &Parameters,
    texts: Vec<String>,
    format: Format,
    options: Options,
) -> Result<(Vec<Translated>, Option<Guess>), Refusal> {
    let (source, target) = (parameters.required("source")?, parameters.required("target")?);
    let given = (!source.eq_ignore_ascii_case("auto")).then(|| languages::parse(source)).transpose()?;
    let target = languages::parse(target)?;
    let (source, guess) = match given {
        Some(source) => (source, None),
        None => {
            let guess = server.languages.detect(sample(&texts), format).await?;
            let has_words = texts.iter().any(|text| text.contains(char::is_alphabetic));
            (if has_words { guess.0.clone() } else { target.clone() }, Some(guess))
        }
    };
    let lease = server.models.lease(&server.languages.plan(&source, &target).await?).await?;
    let Some(route) = lease.route() else {
        return Ok((texts.into_iter().map(|text| Translated { text, response: Response::default() }).collect(), guess));
    };
    let (options, mut results) = (options.format(format), Vec::with_capacity(texts.len()));
    let submit = |text| server.service.try_translate(&route, text, &options);
    for handle in texts.into_iter().map(submit).collect::<Result<Vec<_>, _>>()? {
        let response = handle.await?;
        results.push(Translated { text: response.target.text().to_owned(), response });
    }
    Ok((results, guess))
}

impl Translated {
    fn alternatives(&self) -> Vec<&str> {
        let mut distinct = vec![self.text.as_str()];
        for text in self.response.alternatives.iter().map(|alternative| alternative.target.text()) {
            distinct.extend((!distinct.contains(&text)).then_some(text));
        }
        distinct.split_off(1)
    }
}

/// A document is given whole, since its start may be all markup.
fn sample(texts: &[String]) -> String {
    let mut sample = String::new();
    for text in texts {
        if sample.len() < SAMPLE_BYTES {
            sample.extend([text, "\n"]);
        }
    }
    sample
}

fn describe((language, confidence): &Guess) -> Value {
    json!({ "language": language, "confidence": confidence })
}
