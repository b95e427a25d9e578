//! Sentences along a route of one or two models.

use neroli_engine::Search;

use super::context::Context;
use super::leg::{self, Input};
use crate::config::check_beam_size;
use crate::translation::Translation;
use crate::{Alignment, Model, Result};

/// For each input, its best translation and up to so many `alternatives`.
pub(super) async fn translate(
    context: &Context<'_>,
    inputs: &[Input<'_>],
    alternatives: usize,
) -> Result<Vec<Vec<Translation>>> {
    let Context {
        dispatcher,
        route,
        options,
        ..
    } = context;
    let beam =
        |model: &Model| check_beam_size(options.beam_size.unwrap_or(model.parts.config.beam_size));
    let count = alternatives.saturating_add(1);
    let search = Search {
        shortlist: !options.ignores_shortlist,
        ..Search::GREEDY
    };
    let last = Search {
        beam: check_beam_size(beam(route.last())?.max(count))?,
        ..search
    };
    if !route.is_pivot() {
        return Ok(leg::translate(dispatcher, route.first(), inputs, last, count).await);
    }

    let first = Search {
        beam: beam(route.first())?,
        ..search
    };
    let middles = leg::translate(dispatcher, route.first(), inputs, first, 1).await;
    let inputs: Vec<_> = inputs
        .iter()
        .zip(&middles)
        .map(|(input, middle)| Input {
            text: &middle[0].text,
            target_token: None,
            ..*input
        })
        .collect();
    let mut translations = leg::translate(dispatcher, route.last(), &inputs, last, count).await;
    for (ranked, middle) in translations.iter_mut().zip(&middles) {
        dispatcher.pace(middle[0].text.len()).await;
        for translation in ranked {
            translation.alignment = compose(&middle[0], translation);
            translation.confidence = translation.confidence.and(middle[0].confidence);
            translation.left_loop |= middle[0].left_loop;
            // What the second model skipped is a part of the middle text, so it counts for the whole source.
            let whole = translation
                .skipped
                .take()
                .map(|_| 0..middle[0].source_boundaries.len() - 1);
            translation.skipped = middle[0].skipped.clone().or(whole);
            translation.coverage.clone_from(&middle[0].coverage);
            translation
                .source_boundaries
                .clone_from(&middle[0].source_boundaries);
        }
    }
    Ok(translations)
}

/// The alignment from the source of `first` to the target of `second`.
fn compose(first: &Translation, second: &Translation) -> Alignment {
    let columns = first.source_boundaries.len() - 1;
    let mut composed = vec![0.0; second.alignment.rows().len() * columns];
    if composed.is_empty() {
        return Alignment::default();
    }
    let transfers = transfers(&second.source_boundaries, &first.boundaries, first.ended);
    for (composed, row) in composed
        .chunks_exact_mut(columns)
        .zip(second.alignment.rows())
    {
        for &(read, written, share) in &transfers {
            for (cell, probability) in composed
                .iter_mut()
                .zip(first.alignment.row(written).unwrap_or_default())
            {
                *cell += row[read] * share * probability;
            }
        }
    }
    Alignment::new(columns, composed)
}

/// The middle text is tokenised twice: as `written` by the first model, and as `read` by the second.
/// This gives the share of each token read that goes to each token written, by the bytes they have in common.
fn transfers(read: &[usize], written: &[usize], ended: bool) -> Vec<(usize, usize, f32)> {
    let (end_read, written_count) = (read.len() - 2, written.len() - 1);
    let mut transfers = Vec::new();
    for (token, span) in read.windows(2).enumerate().take(end_read) {
        // The written token that holds the first byte. An empty token hands everything to that one.
        let first = (written.partition_point(|&start| start <= span[0]) - 1).min(written_count - 1);
        if span[0] == span[1] {
            transfers.push((token, first, 1.0));
        }
        for other in (first..written_count)
            .take_while(|&other| written[other] < span[1] && span[0] < span[1])
        {
            let common = written[other + 1].min(span[1]) - written[other].max(span[0]);
            transfers.push((token, other, common as f32 / (span[1] - span[0]) as f32));
        }
    }
    let receivers = if ended {
        written_count - 1..written_count
    } else {
        0..written_count
    };
    transfers.extend(
        receivers
            .clone()
            .map(|other| (end_read, other, 1.0 / receivers.len() as f32)),
    );
    transfers
}

#[cfg(test)]
mod tests {
    use super::transfers;

    #[test]
    fn tokens_share_by_common_bytes_and_end_tokens_match() {
        let expected = [
            (0, 0, 0.25),
            (0, 1, 0.75),
            (1, 1, 1.0),
            (2, 1, 1.0),
            (3, 2, 1.0),
        ];
        assert_eq!(transfers(&[0, 4, 4, 6, 6], &[0, 1, 6, 6], true), expected);
    }

    #[test]
    fn without_an_end_token_its_share_is_spread() {
        assert_eq!(
            transfers(&[0, 2, 2], &[0, 1, 2], false),
            [(0, 0, 0.5), (0, 1, 0.5), (1, 0, 0.5), (1, 1, 0.5)]
        );
    }
}
