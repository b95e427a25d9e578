//! Picks the best of a row of logits, which may arrive a part at a time.

use super::exp::exp;
use super::softmax::{greatest, lane_maxima};
use crate::rows::{LANES, Line};

/// The best columns so far, and what turns their logits into log-probabilities.
#[derive(Clone, Default)]
pub struct Ranking {
    wanted: usize,
    is_normalised: bool,
    excluded: Vec<usize>,
    best: Vec<(usize, f32)>,
    watched: Vec<(usize, f32)>,
    /// `Σ e^logit` is `total · e^peak`.
    peak: f32,
    total: f32,
}

impl Ranking {
    /// Starts again. The `excluded` columns count towards the normaliser, but are never among the best.
    pub fn reset(
        &mut self,
        wanted: usize,
        is_normalised: bool,
        excluded: impl Iterator<Item = usize>,
    ) {
        (self.wanted, self.is_normalised, self.peak, self.total) =
            (wanted, is_normalised, f32::NEG_INFINITY, 0.0);
        self.best.clear();
        self.watched.clear();
        self.excluded.clear();
        self.excluded.extend(excluded);
    }

    /// Keeps the logits of these columns, however low. The ranking must be normalised, so that it sees them all.
    pub fn watch(&mut self, columns: impl Iterator<Item = usize>) {
        self.watched
            .extend(columns.map(|column| (column, f32::NEG_INFINITY)));
    }

    /// The logit of a column that was watched.
    pub fn watched(&self, column: usize) -> Option<f32> {
        self.watched
            .iter()
            .find(|&&(own, logit)| own == column && logit.is_finite())
            .map(|&(_, logit)| logit)
    }

    /// Columns and their logits, best first. Ties go to the lowest column, and minus infinity is never listed.
    pub fn best(&self) -> &[(usize, f32)] {
        &self.best
    }

    /// `ln Σ e^logit`, if it was asked for.
    pub fn normalizer(&self) -> Option<f32> {
        self.is_normalised
            .then(|| self.peak + libm::logf(self.total))
    }

    /// Whether it is asked for nothing but the best column, so that it need not see the others.
    pub fn wants_best_alone(&self) -> bool {
        self.wanted == 1 && !self.is_normalised
    }

    pub(crate) fn excluded(&self) -> &[usize] {
        &self.excluded
    }

    /// Takes a column that is not excluded, and that comes after all those so far.
    #[inline(always)]
    pub(crate) fn consider(&mut self, column: usize, logit: f32) {
        if logit > self.floor() {
            self.best.truncate(self.wanted - 1);
            let place = self.best.partition_point(|&(_, other)| other >= logit);
            self.best.insert(place, (column, logit));
        }
    }

    /// What a logit must pass to be listed.
    #[inline(always)]
    fn floor(&self) -> f32 {
        self.best
            .get(self.wanted - 1)
            .map_or(f32::NEG_INFINITY, |&(_, logit)| logit)
    }

    #[inline(never)]
    fn offer(&mut self, first_column: usize, line: &Line, bound: f32) {
        for (column, &logit) in (first_column..).zip(&line.0) {
            if logit >= bound {
                self.consider(column, logit);
            }
        }
    }
}

operation! {
    /// Takes the next part of a row, from `first_column` on and padded with minus infinity. It may be overwritten.
    ///
    /// The normaliser's last bits depend on where the parts end.
    pub fn rank<V>(logits: &'a mut [Line], first_column: usize, ranking: &'a mut Ranking) -> () {
        if ranking.is_normalised {
            let peak = greatest::<V>(logits).max(ranking.peak);
            let mut total = V::splat(0.0);
            for line in &*logits {
                total = total + exp(V::load(line) - V::splat(peak));
            }
            (ranking.total, ranking.peak) = (ranking.total * libm::expf(ranking.peak - peak) + total.sum(), peak);
        }
        for (column, logit) in &mut ranking.watched {
            if let Some(place) = column.checked_sub(first_column)
                && let Some(line) = logits.get(place / LANES)
            {
                *logit = line.0[place % LANES];
            }
        }
        for column in ranking.excluded.iter().filter_map(|column| column.checked_sub(first_column)) {
            if let Some(line) = logits.get_mut(column / LANES) {
                line.0[column % LANES] = f32::NEG_INFINITY;
            }
        }

        let maxima = lane_maxima::<V>(logits);
        let mut bound = maxima.greatest();
        if bound <= ranking.floor() {
            return;
        }
        if ranking.wanted > 1 {
            bound = nth_greatest(maxima.line(), ranking.wanted).max(ranking.floor());
        }
        for (index, line) in logits.iter().enumerate() {
            if V::load(line).lanes_reaching(V::splat(bound)) != 0 {
                ranking.offer(first_column + index * LANES, line, bound);
            }
        }
    }
}

/// A value that at least `count` lanes reach, and so no more than the last of the best.
#[inline(always)]
fn nth_greatest(lanes: Line, count: usize) -> f32 {
    let mut bound = f32::NEG_INFINITY;
    for candidate in lanes.0 {
        let reaching: u32 = lanes
            .0
            .iter()
            .map(|&lane| u32::from(lane >= candidate))
            .sum();
        bound = bound.max(if reaching as usize >= count {
            candidate
        } else {
            f32::NEG_INFINITY
        });
    }
    bound
}
