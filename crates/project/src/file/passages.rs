//! The translation of only some passages of a file: those that are new or changed.

use std::time::Instant;

use neroli::{LanguageSurvey, Options, ParsedTranslation, Repair, ReviewRow, Translations};
use neroli_hub::Plan;
use neroli_text::{Segment, TranslatedSegment};

use super::context::{Context, REFRESH};
use super::item::Item;
use crate::error::{Error, Result};

/// Dropping it cancels the work.
pub struct PassageJob {
    /// Holding it keeps the models loaded.
    plan: Plan,
    /// There is none if the passages need no translation.
    running: Option<Translations<ParsedTranslation>>,
    done: TranslatedPassages,
}

#[derive(Default)]
pub struct TranslatedPassages {
    pub segments: Vec<TranslatedSegment>,
    pub repairs: Vec<Repair>,
    pub review_rows: Vec<ReviewRow>,
}

impl PassageJob {
    /// `segments` are those to translate, of the `whole` file.
    pub fn submit(
        context: &Context,
        item: &Item,
        plan: Plan,
        segments: Vec<Segment>,
        whole: &[Segment],
        options: &Options,
    ) -> Result<Self> {
        let route = plan.route().map_err(Error::translation(&item.source))?;
        let mut job = Self {
            plan,
            running: None,
            done: TranslatedPassages::default(),
        };
        if let Some(route) = route {
            let mut survey = LanguageSurvey::new(&route);
            for segment in whole {
                survey.add(segment.text());
            }
            let options = &options.clone().in_target_language(survey.is_in_target());
            let service = context.translator.service();
            job.running = Some(service.translate_segments(route, segments, options));
        } else {
            job.done.segments = segments.iter().map(Segment::untranslated).collect();
        }
        Ok(job)
    }

    /// Tells the progress meanwhile, as a share of the source's `bytes`.
    pub fn wait(self, context: &Context, item: &Item, bytes: usize) -> Result<TranslatedPassages> {
        context.tell_detected(self.plan.detected());
        let mut done = self.done;
        let Some(mut running) = self.running else {
            context.tell_progress(neroli::Progress::default(), bytes);
            return Ok(done);
        };
        loop {
            context.tell_progress(running.ticket().progress(), bytes);
            let told = Instant::now();
            while running.wait_for(REFRESH) {
                let Some(next) = running.next() else {
                    return Ok(done);
                };
                let translation = next.map_err(Error::translation(&item.source))?;
                done.segments.push(translation.segment);
                done.repairs.extend(translation.repairs);
                done.review_rows.extend(translation.review_rows);
                if told.elapsed() >= REFRESH {
                    break;
                }
            }
        }
    }
}
