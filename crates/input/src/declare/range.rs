//! Ranges, counts and lengths.

use super::{
    builder::Builder,
    cell::{Cell, KINDS},
    formula::{Formula, ItemContext, MAX_PLACES, Parser},
    spec::{Node, OPTIONAL, Result, Spec},
    words::{self, subset},
};
use crate::{
    expr::{Expr, FieldId},
    interval::Operator,
    layout::{Item, Kind, Layout, LengthSource, Range},
    span::Notation,
};
use grade_base::{
    call::Collection,
    diagnostic::{self, Diagnostic},
};

const DEFAULT_PLACES: u32 = 2;

pub(super) struct Length {
    pub count: Expr,
    /// The length as the author wrote it.
    pub words: String,
    /// The field that holds it, when the input itself does not.
    pub unstated: Option<FieldId>,
}

/// Reads the range, the choices or the decimals that a value may take.
pub(super) struct RangeReader<'b, 'a> {
    pub builder: &'b mut Builder<'a>,
    /// The value whose range is being read, if it has items that the range may name.
    pub context: Option<ItemContext>,
}

impl<'b, 'a> RangeReader<'b, 'a> {
    pub(super) fn new(builder: &'b mut Builder<'a>) -> Self {
        Self { builder, context: None }
    }

    /// The range that the problem and the group share, in units of the last of `places`.
    pub(super) fn range(&mut self, spec: &Spec, places: u32) -> Result<Range> {
        let whole = self.written_range(&spec.node, places)?;
        let Some(node) = &spec.narrowed else { return Ok(whole) };
        let part = self.written_range(node, places)?;
        let [whole_low, whole_high, low, high] =
            [&whole.low, &whole.high, &part.low, &part.high].map(|end| self.builder.layout.bounds(end));
        if low.high < whole_low.low || high.low > whole_high.high {
            return Err(node.widens());
        }
        if whole.step > 1 && part.step > 1 {
            return Err(
                node.mistake("the problem's range has a step already", "leave this one out, or add a `require`")
            );
        }
        // The group gets what the two ranges share, on the steps of whichever has them.
        let (step, anchor) = if part.step > 1 { (part.step, &part.low) } else { (whole.step, &whole.low) };
        let mut low = whole.low.clone().with(Operator::Max, &part.low);
        if step > 1 {
            let behind = anchor.clone().with(Operator::Subtract, &low).with(Operator::Remainder, i128::from(step));
            low = low.with(Operator::Add, behind);
        }
        let shared = Range { low, high: whole.high.with(Operator::Min, part.high), step, written: part.written };
        self.check_range(node, shared)
    }

    pub(super) fn written_range(&mut self, node: &Node, places: u32) -> Result<Range> {
        let text = node.text()?;
        let dashed = text
            .split_once('-')
            .and_then(|(low, high)| Some((low.trim().parse::<u64>().ok()?, high.trim().parse().ok()?)));
        if let Some((low, high)) = dashed.filter(|(low, high)| low < high) {
            return Err(node.mistake(format!("`{text}` is a subtraction"), format!("write {low}..{high} for a range")));
        }
        let mut parser = Parser::new(self.builder, self.context.as_ref(), text);
        let mut parse = || {
            let low = parser.written()?;
            let high = if parser.eat(&["..=", "...", "..", "…"]) { parser.written()? } else { low.clone() };
            let step = if parser.eat(&["step"]) { Some(parser.written()?.0) } else { None };
            parser.finish().map(|()| (low, high, step))
        };
        let ((low, low_text), (high, high_text), step) = parse().map_err(|mistake| node.locate(mistake))?;
        for formula in [&low, &high].into_iter().chain(&step) {
            self.check_bound(node, formula, places)?;
        }
        // With nothing but zeros after its point, a decimal would pass for an integer.
        let is_decimal = |end: &&String| end.contains('.') && end.chars().all(|next| "-.0123456789".contains(next));
        if let Some(end) = [&low_text, &high_text].into_iter().find(is_decimal).filter(|_| places == 0) {
            let fix = format!("write {{ decimal: {text} }}, or leave out the point");
            return Err(node.mistake(format!("{end} is written as a decimal, but this is an integer"), fix));
        }
        let step = step.map_or(Some(1), |step| self.builder.layout.extent(&step.in_places(places)).value());
        let Some(step @ 1..) = step.and_then(|step| i64::try_from(step).ok()) else {
            return Err(node.mistake("a step must be a fixed number above zero", "write it as in 1..99 step 2"));
        };
        let (low, high) = (low.rounded_up(places), high.in_places(places));
        self.check_range(node, Range { low, high, step: step as u64, written: [low_text, high_text] })
    }

    fn check_bound(&self, node: &Node, formula: &Formula, places: u32) -> Result<()> {
        if !self.builder.layout.is_within(self.builder.repeat, formula.repeat) {
            return Err(node.mistake("this uses a value from inside a repeat that has ended", "use sum(...) of it"));
        }
        if formula.places > places && matches!(formula.expr, Expr::Constant(_)) {
            let fix = format!("write {{ decimal: {}, places: {} }}", node.text()?, formula.places);
            return Err(node.mistake(format!("a number here has more than {places} decimal places"), fix));
        }
        Ok(())
    }

    fn check_range(&self, node: &Node, range: Range) -> Result<Range> {
        if self.builder.layout.bounds(&range.low).low > self.builder.layout.bounds(&range.high).high {
            let fix = match &self.context {
                Some(context) if context.is_first => {
                    "`prev` is 0 for the first item, so give that its own range with `first:`"
                }
                _ => "put the lower bound first, and let the range reach some legal value",
            };
            return Err(node.mistake(format!("the range {} is empty", node.text()?), fix));
        }
        Ok(range)
    }

    /// A cell whose values fit in 64 bits.
    pub(super) fn cell(&mut self, spec: &Spec) -> Result<Cell> {
        let cell = self.any_cell(spec)?;
        check_narrow(&self.builder.layout, spec.latest(), &cell.range)?;
        Ok(cell)
    }

    pub(super) fn any_cell(&mut self, spec: &Spec) -> Result<Cell> {
        let node = &spec.node;
        if node.value.is_string() {
            return Ok(Cell::number(self.range(spec, 0)?, 0));
        }
        if node.value.is_array() {
            let words = subset(spec, words::choices)?;
            let limits = format!("out of {}", words.join(", "));
            let range = Range::indices(words.len());
            return Ok(Cell { range, notation: Notation::Words(words), noun: "word", limits });
        }
        if node.get("decimal").is_none() {
            return Err(unknown_kind(node));
        }
        spec.allow(&["places"], &["decimal"])?;
        let places = node.get("places").map_or(Ok(DEFAULT_PLACES), |node| {
            let places = node.text()?.parse().ok().filter(|places| (1..=MAX_PLACES).contains(places));
            places.ok_or_else(|| {
                node.mistake("this is not a number of decimal places", format!("write 1 to {MAX_PLACES}"))
            })
        })?;
        if let Some(context) = &mut self.context {
            context.places = places;
        }
        Ok(Cell::number(self.range(&spec.main_part("decimal")?, places)?, places))
    }
}

fn unknown_kind(node: &Node) -> Diagnostic {
    let kinds = [&KINDS[..], &Collection::ALL.map(Collection::key), &[OPTIONAL]].concat();
    let meant = |key| diagnostic::near(key, kinds.iter().copied()).into_iter().find(|kind| *kind != key);
    let fix = match node.keys().into_iter().find_map(meant) {
        Some(kind) => format!("did you mean `{kind}`?"),
        None if kinds.iter().any(|kind| node.get(kind).is_some()) => "only single values go here; use `repeat`".into(),
        None => format!("write a range, a list of choices, or a map with one of: {}", kinds.join(", ")),
    };
    node.mistake("it is not clear what kind of value this is", fix)
}

pub(super) fn check_narrow(layout: &Layout, node: &Node, range: &Range) -> Result<()> {
    if layout.is_narrow(range) {
        return Ok(());
    }
    let fix =
        "keep it within ±9.2e18, with min(...) if need be; only a single integer or a plain list's items can be larger";
    Err(node.mistake(format!("the range {} can overflow 64 bits", range.words()), fix))
}

/// A size that the earlier values fix.
pub(super) fn read_count(builder: &mut Builder, node: &Node, least: i128) -> Result<Length> {
    let range = RangeReader::new(builder).written_range(node, 0)?;
    if !range.is_single() {
        return Err(node.mistake("this size cannot be a range", "give it as an earlier value, and name that here"));
    }
    check_narrow(&builder.layout, node, &range)?;
    let words = range.words();
    let is_enough = Expr::from(least).with(Operator::AtMost, &range.low);
    builder.imply(is_enough, node, format!("{words} is at least {least}"))?;
    Ok(Length { count: range.low, words, unstated: None })
}

/// A size that may also be a range of its own.
pub(super) fn read_length(builder: &mut Builder, name: &str, spec: &Spec, source: LengthSource) -> Result<Length> {
    let is_stated = RangeReader::new(builder).written_range(&spec.node, 0)?.is_single();
    if is_stated && spec.narrowed.is_none() {
        return read_count(builder, &spec.node, 0);
    }
    let mut range = RangeReader::new(builder).range(spec, 0)?;
    check_narrow(&builder.layout, spec.latest(), &range)?;
    if builder.layout.extent(&range.low).high < 0 {
        return Err(spec.node.mistake("a length cannot be negative", "start the range at 0 or above"));
    }
    range.low = range.low.with(Operator::Max, 0);
    let words = range.words();
    let id = builder.add_field(name, spec.latest(), Kind::Length(source), range, Notation::INTEGER)?;
    Ok(Length { count: Expr::Value(id), words, unstated: (!is_stated).then_some(id) })
}

/// Adds a count on a line of its own.
pub(super) fn count_line(builder: &mut Builder, name: &str, node: &Node, range: Range) -> Result<Expr> {
    check_narrow(&builder.layout, node, &range)?;
    if builder.layout.extent(&range.low).low < 0 {
        return Err(node.mistake("a count cannot be negative", "start the range at 0 or above"));
    }
    let id = builder.add_field(name, node, Kind::Single, range, Notation::INTEGER)?;
    builder.push(Item::LineEnd);
    Ok(Expr::Value(id))
}

/// The number of a collection's items, and its words.
pub(super) fn read_size(builder: &mut Builder, name: &str, spec: &Spec) -> Result<(Expr, String)> {
    if spec.narrowed.is_none() && RangeReader::new(builder).written_range(&spec.node, 0)?.is_single() {
        return read_count(builder, &spec.node, 0).map(|size| (size.count, size.words));
    }
    let range = RangeReader::new(builder).range(spec, 0)?;
    let words = range.words();
    Ok((count_line(builder, &format!("the size of {name}"), spec.latest(), range)?, words))
}
