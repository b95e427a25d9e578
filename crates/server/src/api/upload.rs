//! A file's way from a request to the [documents](crate::documents), for either API.

use std::sync::Arc;
use std::time::{Duration, Instant};

use neroli::{BilingualFile, BilingualFormat, Format, Options, Progress, TranslatedFile};
use neroli_hub::{Job, SourceFile};
use serde_json::Value;

use super::repairs;
use crate::Server;
use crate::admission::Admitted;
use crate::documents::{State, Ticket, Translated};
use crate::glossaries::Terms;
use crate::languages::Pair;
use crate::parameters::{Parameters, missing};
use crate::refusal::Refusal;

const LONGEST_NAME: usize = 200;
const PROGRESS_PAUSE: Duration = Duration::from_millis(200);

pub struct Upload {
    stem: String,
    pub extension: String,
    file: SourceFile,
}

/// Dropping it cancels the work.
pub struct Submitted {
    name: String,
    job: Job<TranslatedFile>,
    lists_repairs: bool,
    /// The source's name, if a bilingual file is wanted.
    bilingual: Option<String>,
}

impl Upload {
    pub fn take(parameters: &mut Parameters) -> Result<Self, Refusal> {
        let (name, bytes) = parameters.file.take().ok_or_else(|| missing("file"))?;
        let name = parameters.text("filename")?.unwrap_or(&name);
        let (stem, extension) = name
            .rsplit(['/', '\\'])
            .next()
            .and_then(|name| name.rsplit_once('.'))
            .unwrap_or_default();
        let mut file = SourceFile::new(bytes).named(format!("upload.{extension}"));
        if let Some(label) = parameters.text("encoding")? {
            file = file.encoding(
                label
                    .parse()
                    .map_err(|_| Refusal::unsupported(label, " encoding"))?,
            );
        }
        if Format::from_extension(extension).is_none() {
            let kind = file
                .find_format()
                .err()
                .map(|kind| format!(": {kind}"))
                .unwrap_or_default();
            return Err(Refusal::invalid(format!("file format not supported{kind}")));
        }
        Ok(Self {
            stem: stem[..stem.floor_char_boundary(LONGEST_NAME)].to_owned(),
            extension: extension.to_owned(),
            file,
        })
    }

    pub async fn submit(
        self,
        server: &Server,
        request: &Admitted,
        pair: &Pair,
        terms: Terms,
    ) -> Result<Submitted, Refusal> {
        let shortlist = request.parameters.switch("shortlist", server.shortlist)?;
        let columns = request
            .parameters
            .text("columns")?
            .unwrap_or_default()
            .split(',')
            .filter(|name| !name.is_empty());
        let is_bilingual = request.parameters.switch("bilingual", false)?;
        let options = Options::new()
            .review_rows(is_bilingual)
            .shortlist(shortlist)
            .columns(columns)
            .priority(request.priority(1));
        Ok(Submitted {
            name: format!("{}_{}.{}", self.stem, pair.target, self.extension),
            bilingual: is_bilingual.then(|| format!("{}.{}", self.stem, self.extension)),
            lists_repairs: request.parameters.switch("repairs", false)?,
            job: server
                .languages
                .submit_file(
                    &server.uploads,
                    &request.caller.owner,
                    pair,
                    self.file,
                    options,
                    terms,
                )
                .await?,
        })
    }
}

impl Submitted {
    pub async fn finish(
        mut self,
        server: &Server,
        request: &Admitted,
        tell: impl Fn(Progress),
    ) -> Result<Arc<Translated>, Refusal> {
        let mut tally = server
            .metrics
            .texts
            .start(usize::from(!self.job.is_unchanged()));
        let result = loop {
            match tokio::time::timeout(PROGRESS_PAUSE, &mut self.job).await {
                Ok(result) => break result,
                Err(_) => tell(self.job.progress()),
            }
        };
        let mut file = tally.count(result)?;
        server
            .metrics
            .count_use(&request.caller, file.source_characters);
        let repairs = self
            .lists_repairs
            .then(|| Value::from_iter(repairs::doubtful(&file.repairs)).to_string());
        let mut bilingual = None;
        if let Some(name) = self.bilingual {
            let rows = std::mem::take(&mut file.review_rows);
            let write = move || {
                let mut sentences = BilingualFile::new(BilingualFormat::Xliff);
                rows.iter().for_each(|row| sentences.add(&name, row));
                Ok(sentences.finish())
            };
            bilingual = Some(crate::blocking(write).await?.into());
        }
        Ok(Arc::new(Translated {
            bilingual,
            name: self.name,
            characters: file.source_characters,
            is_changed: file.is_changed && !self.job.is_unchanged(),
            detected: self.job.detected().cloned(),
            warnings: std::mem::take(&mut file.warnings),
            repairs: repairs.unwrap_or_default(),
            bytes: file.into_bytes().into(),
        }))
    }

    /// The work goes on without the client, and keeps the request's share of the queue until it ends.
    pub fn finish_later(self, server: Arc<Server>, request: Admitted, ticket: Ticket) {
        let (state, removed) = server
            .documents
            .start(ticket.clone(), Arc::clone(&request.caller.owner));
        tokio::spawn(async move {
            let tell = |progress| drop(state.send_replace(State::Running(progress)));
            tokio::select! {
                result = self.finish(&server, &request, tell) => server.documents.finish(&ticket, result, Instant::now()),
                _ = removed => {}
            }
        });
    }
}
