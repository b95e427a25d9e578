//! Follows each use of text back, through formulas and names, to the cells and literals that it comes from.
//! The cells must be sorted by their places.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::area::{Area, Slice};
use super::facts::{Content, Facts, Reference, TextId, Use, Value};

/// After so many steps, which take about a second, the workbook counts as beyond reach.
const MOST_STEPS: usize = 50_000_000;
/// Comparing two areas is much less work than a step.
const AREAS_IN_A_STEP: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Equality,
    Number,
    Spelling,
}

/// A value with its names looked up.
#[derive(Default)]
struct Sources {
    /// Ranges of the sorted cells.
    cells: Vec<Range<usize>>,
    /// Where those were looked for.
    areas: Vec<Area>,
    literals: Vec<TextId>,
    is_computed: bool,
}

/// All that some values may come from.
#[derive(Default)]
struct Behind {
    texts: HashSet<TextId>,
    is_computed: bool,
}

struct Tracer<'a> {
    facts: &'a Facts,
    steps: usize,
}

/// Marks the texts that are compared or must be kept. It gives, for each formula, whether its result may be computed.
pub(crate) fn trace(facts: &mut Facts) -> Vec<bool> {
    let mut tracer = Tracer { facts, steps: 0 };
    let computed = tracer.cells_with(false);
    let patterns = tracer.cells_with(true);
    let mut needs = [(); 3].map(|()| Vec::new());
    for used in &facts.uses {
        match used {
            Use::Spelling(value) => needs[Need::Spelling as usize].push(value),
            Use::Number(value) => needs[Need::Number as usize].push(value),
            Use::Equality { sides, is_pattern } => {
                let irregular = if *is_pattern { &patterns } else { &computed };
                let is_plain = !tracer.has_any(&sides[0], irregular, *is_pattern)
                    && !tracer.has_any(&sides[1], &computed, false);
                let need = if is_plain {
                    Need::Equality
                } else {
                    Need::Spelling
                };
                needs[need as usize].extend(sides);
            }
        }
    }
    let [compared, numbers, spelt] = needs.map(|values| tracer.behind(values).texts);
    let are_computed = Vec::from_iter(
        facts
            .formulas
            .iter()
            .map(|own| tracer.has_any(own, &computed, false)),
    );
    let is_lost = tracer.steps > MOST_STEPS || facts.is_beyond_reach;
    let has_uses = !facts.uses.is_empty() || !facts.formulas.is_empty();
    for (id, text) in (0..).zip(&mut facts.texts) {
        text.is_compared |= compared.contains(&id);
        text.is_kept |= spelt.contains(&id)
            || (numbers.contains(&id) && may_be_date(&text.folded))
            || (is_lost && has_uses);
    }
    are_computed
}

/// The texts that `INDIRECT` may be given, unless some cannot be known.
pub(super) fn address_texts(facts: &Facts) -> Option<HashSet<TextId>> {
    let mut tracer = Tracer { facts, steps: 0 };
    let behind = tracer.behind(vec![&facts.addresses]);
    (!behind.is_computed && tracer.has_time()).then_some(behind.texts)
}

/// As "1 May 2020" is.
fn may_be_date(text: &str) -> bool {
    const MOST_WORDS: usize = 5;
    text.contains(char::is_numeric) && text.split_whitespace().count() <= MOST_WORDS
}

/// Whether a criterion with this text asks for more than the same text.
fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '~']) || text.starts_with(['<', '>', '='])
}

impl<'a> Tracer<'a> {
    fn has_time(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MOST_STEPS
    }

    fn sources(&mut self, value: &'a Value) -> Sources {
        let mut sources = Sources {
            is_computed: value.is_computed,
            ..Sources::default()
        };
        let mut waiting = Vec::from_iter(value.origins.iter().map(|(own, slice)| (own, *slice)));
        let (mut seen, mut is_computed) = (HashSet::new(), false);
        while let Some((reference, slice)) = waiting.pop().filter(|_| self.has_time()) {
            let mut look_up = |name: &'a String, named: &'a Value| {
                if seen.insert((name, slice)) {
                    is_computed |= named.is_computed;
                    let origins = named.origins.iter();
                    waiting.extend(origins.map(|(own, inner)| (own, within(*inner, slice, named))));
                }
            };
            let name = match reference {
                Reference::Literal(id) => {
                    sources.literals.push(*id);
                    continue;
                }
                Reference::Area(area) => {
                    self.add_cells(area.narrowed(slice), &mut sources);
                    continue;
                }
                Reference::Column(table, id) => match self.facts.columns.get(&(table.clone(), *id))
                {
                    Some(area) => {
                        self.add_cells(area.narrowed(slice), &mut sources);
                        continue;
                    }
                    None => table,
                },
                Reference::Name(name) => name,
                Reference::Starting(start) => {
                    for (sheet, name) in (0..).zip(&self.facts.sheets) {
                        if self.has_time() && name.to_lowercase().starts_with(start) {
                            self.add_cells(Area::all_of(Some(sheet)), &mut sources);
                        }
                    }
                    let names = self.facts.names.range(start.clone()..);
                    for (name, named) in names.take_while(|own| own.0.starts_with(start)) {
                        look_up(name, named);
                    }
                    continue;
                }
            };
            match self.facts.names.get(name) {
                Some(named) => look_up(name, named),
                None => sources.is_computed = true,
            }
        }
        sources.is_computed |= is_computed;
        sources
    }

    fn add_cells(&mut self, area: Area, sources: &mut Sources) {
        sources.areas.push(area);
        let cells = &self.facts.cells;
        let first_from = |place: [u32; 3]| cells.partition_point(|cell| cell.place < place);
        let sheets = area
            .sheet
            .map_or(0..self.facts.sheets.len() as u32, |own| own..own + 1);
        for sheet in sheets {
            let mut next = first_from([sheet, area.columns[0], 0]);
            while self.has_time()
                && let Some([own_sheet, column, _]) = cells.get(next).map(|cell| cell.place)
                && own_sheet == sheet
                && column <= area.columns[1]
            {
                let rows = [area.rows[0], area.rows[1].saturating_add(1)];
                let [start, end] = rows.map(|row| first_from([sheet, column, row]));
                sources.cells.extend((start < end).then_some(start..end));
                next = cells.partition_point(|cell| cell.place <= [sheet, column, u32::MAX]);
            }
        }
    }

    /// Whether a value may be computed, or come from one of the `cells`.
    fn has_any(
        &mut self,
        value: &'a Value,
        cells: &BTreeSet<usize>,
        counts_patterns: bool,
    ) -> bool {
        let sources = self.sources(value);
        let has_pattern =
            |&id: &TextId| counts_patterns && is_pattern(&self.facts.texts[id as usize].folded);
        sources.is_computed
            || sources.literals.iter().any(has_pattern)
            || sources
                .cells
                .into_iter()
                .any(|own| cells.range(own).next().is_some())
    }

    /// The indices of the cells that may have a computed text or, if those count, a pattern.
    fn cells_with(&mut self, counts_patterns: bool) -> BTreeSet<usize> {
        let facts = self.facts;
        let (mut found, mut formulas) = (BTreeSet::new(), Vec::new());
        for (index, cell) in facts.cells.iter().enumerate() {
            match cell.content {
                Content::Formula(own) => formulas.push((index, &facts.formulas[own as usize])),
                Content::Text(id)
                    if counts_patterns && is_pattern(&facts.texts[id as usize].folded) =>
                {
                    _ = found.insert(index)
                }
                Content::Text(_) => {}
            }
        }
        loop {
            let count = formulas.len();
            formulas.retain(|&(index, value)| {
                !(self.has_any(value, &found, counts_patterns) && found.insert(index))
            });
            if formulas.len() == count || !self.has_time() {
                return found;
            }
            // A chain of formulas may run either way.
            formulas.reverse();
        }
    }

    fn behind(&mut self, values: Vec<&'a Value>) -> Behind {
        let (facts, mut behind) = (self.facts, Behind::default());
        if values.is_empty() {
            return behind;
        }
        let mut waiting = values;
        let mut unvisited = BTreeSet::from_iter(0..facts.cells.len());
        let mut drop_downs = Vec::new();
        for (index, own) in facts.drop_downs.iter().enumerate() {
            drop_downs.extend(own.areas.iter().map(|area| (area, index)));
        }
        let (mut seen_areas, mut seen_drop_downs) = (HashSet::new(), HashSet::new());
        while let Some(value) = waiting.pop() {
            let sources = self.sources(value);
            behind.texts.extend(sources.literals);
            behind.is_computed |= sources.is_computed;
            for own in sources.cells {
                for index in unvisited.extract_if(own, |_| true) {
                    match facts.cells[index].content {
                        Content::Text(id) => _ = behind.texts.insert(id),
                        Content::Formula(own) => waiting.push(&facts.formulas[own as usize]),
                    }
                }
            }
            for area in sources.areas {
                if drop_downs.is_empty() || !self.has_time() || !seen_areas.insert(area) {
                    continue;
                }
                self.steps += drop_downs.len() / AREAS_IN_A_STEP;
                for (_, index) in drop_downs.extract_if(.., |own| own.0.overlaps(&area)) {
                    if seen_drop_downs.insert(index) {
                        waiting.push(&facts.drop_downs[index].choices);
                    }
                }
            }
        }
        behind
    }
}

/// What an `outer` slice of a name takes of one of that name's origins, which has an `inner` slice itself.
fn within(inner: Slice, outer: Slice, named: &Value) -> Slice {
    match (inner, outer) {
        (_, Slice::WholeColumns | Slice::WholeSheet) if inner != Slice::Whole => Slice::WholeSheet,
        (Slice::Whole, Slice::Column(_) | Slice::Row(_)) if !named.is_reference => Slice::Whole,
        (Slice::Whole, _) => outer,
        _ => inner,
    }
}
