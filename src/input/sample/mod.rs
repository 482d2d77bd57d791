//! Draws one input by a recipe, bending the recipe where the conditions refuse what it gives.

pub mod graph;
pub mod random;
pub mod recipe;
mod rounds;
pub mod style;

use super::{
    expr::{FieldId, Progress, RepeatId},
    span::Span,
    table::{Frame, Rule},
    walk::{Stop, Supplier, Walk},
};
use graph::Shape;
use recipe::any_style;
use style::{Draw, Pattern, Position, Reach, Style};

pub use random::Random;
pub use recipe::{Recipe, Recipes};

const ROUND_TRIES: u32 = 24;
const TABLE_TRIES: usize = 8;
/// A case that has cost this much is not tried again.
const MAX_WORK: u64 = 8_000_000;

/// Leaves the input in `walk`.
pub fn draw(walk: &mut Walk, recipe: &Recipe, random: Random) -> Result<(), Stop> {
    walk.run(&mut Sampler::new(recipe, random))
}

pub struct Sampler<'a> {
    recipe: &'a Recipe,
    draw: Draw,
}

impl<'a> Sampler<'a> {
    pub fn new(recipe: &'a Recipe, mut random: Random) -> Self {
        let salt = random.bits();
        Self { recipe, draw: Draw { random, salt } }
    }

    fn style(&mut self, walk: &Walk, field: FieldId) -> Style {
        let style = self.recipe.styles[field];
        match (walk.retrying, walk.layout.fields[field].is_size) {
            (false, _) => style,
            (true, false) => any_style(&mut self.draw.random),
            (true, true) if style.pattern == Pattern::Lowest => {
                Style { pattern: Pattern::Uniform, reach: Reach::Neighbours(8) }
            }
            (true, true) => Style { pattern: Pattern::Magnitudes, ..style },
        }
    }

    fn fill(&mut self, style: Style, frame: &Frame) -> Vec<i64> {
        let Rule::Graph(graph) = frame.rule else { return self.draw.sequence(style, frame) };
        let shape = self.recipe.shape.unwrap_or_else(|| Shape::any(&mut self.draw.random));
        let edges = shape.edges(&graph, frame.nodes, frame.rows, &mut self.draw.random);
        let weights = self.draw.values(style.pattern, style.reach.within(frame.span), frame.rows);
        let row = |([from, to], weight): ([usize; 2], i64)| {
            [graph.first_node + from as i64, graph.first_node + to as i64, weight].into_iter().take(frame.columns)
        };
        edges.into_iter().zip(weights).flat_map(row).collect()
    }
}

impl Supplier for Sampler<'_> {
    #[inline]
    fn number(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<i64, Stop> {
        let Style { pattern, reach } = self.style(walk, field);
        let position = match walk.known.progress[walk.layout.fields[field].repeat] {
            Progress::Running { round, rounds } => Position { index: round, count: rounds },
            Progress::Waiting | Progress::Done => Position { index: 0, count: 1 },
        };
        let value = self.draw.value(pattern, reach.within(span), position);
        if walk.layout.fields[field].checks.is_empty() || walk.admits(field, value) {
            return Ok(value);
        }
        // Moving to the nearest admitted value would pile the cases up on one edge, so draw again between the edges.
        let [low, high] = [span.low, span.high()].map(|end| walk.admitted_near(field, span, end).unwrap_or(end));
        let admitted = Span::new(low, high, span.step).unwrap_or(span);
        let value = self.draw.value(pattern, reach.within(admitted), position);
        walk.admitted_near(field, admitted, value).ok_or(Stop::NoValue(field))
    }

    fn table(&mut self, walk: &mut Walk, field: FieldId, frame: &Frame) -> Result<Vec<i64>, Stop> {
        let style = self.style(walk, field);
        let cells = self.fill(style, frame);
        if walk.layout.fields[field].checks.is_empty() || walk.admits_table(field, &cells) {
            return Ok(cells);
        }
        let mut attempt = |sampler: &mut Self, style: Style| {
            let cells = (walk.work < MAX_WORK).then(|| sampler.fill(style, frame))?;
            walk.admits_table(field, &cells).then_some(cells)
        };
        // The usual condition caps a sum, so look for the largest values that stay under it.
        let (mut passing, mut failing, mut best) = (0, 100, None);
        while failing - passing > 1 {
            let percent = (passing + failing) / 2;
            match attempt(self, Style { reach: Reach::Digits(percent), ..style }) {
                Some(cells) => (passing, best) = (percent, Some(cells)),
                None => failing = percent,
            }
        }
        let others: Vec<Style> = (0..TABLE_TRIES).map(|_| any_style(&mut self.draw.random)).collect();
        let mut styles =
            others.into_iter().chain([Pattern::Highest, Pattern::Lowest, Pattern::Simplest].map(Pattern::whole));
        best.or_else(|| styles.find_map(|style| attempt(self, style))).ok_or(Stop::NoValue(field))
    }

    fn all_rounds(&mut self, walk: &mut Walk, repeat: RepeatId, rounds: usize) -> Result<bool, Stop> {
        rounds::draw_all(walk, repeat, rounds, self.recipe, &mut self.draw)
    }

    fn retries(&mut self, walk: &Walk, failures: u32) -> bool {
        failures < ROUND_TRIES && walk.work < MAX_WORK
    }
}
