//! Parses formulas such as `2 * n - 1` and `sum(len(s)) <= 1e6`.

mod items;
mod names;
mod numbers;

pub(super) use items::ItemContext;

use super::{
    builder::{Builder, KEYWORDS},
    spec::Result,
};
use crate::{
    bigint::MAX_BITS,
    expr::{BigExpr, Expr, MAX_MAGNITUDE, RepeatId},
    interval::{Interval, Operator},
    layout::ROOT,
};
use grade_base::diagnostic::Diagnostic;

const MAX_PARTS: usize = 400;
const MAX_DEPTH: usize = 32;
pub(super) const MAX_PLACES: u32 = 18;

type Parsed = Result<Formula>;
type Join<P> = fn(&P, Formula, Operator, Formula) -> Parsed;

#[derive(Clone)]
pub(super) struct Formula {
    pub expr: Expr,
    /// `expr` counts units of this decimal place.
    pub places: u32,
    pub is_test: bool,
    /// The innermost repeat whose rounds can change it.
    pub repeat: RepeatId,
    /// The `Builder::clock` at which its last value is known.
    pub known_at: usize,
}

impl Formula {
    fn constant(units: i128, places: u32) -> Self {
        Self { expr: units.into(), places, is_test: false, repeat: ROOT, known_at: 0 }
    }

    /// The formula in units of another decimal place, rounded down.
    pub(super) fn in_places(&self, places: u32) -> Expr {
        match places.cmp(&self.places) {
            std::cmp::Ordering::Equal => self.expr.clone(),
            std::cmp::Ordering::Greater => self.expr.clone().with(Operator::Multiply, 10i128.pow(places - self.places)),
            std::cmp::Ordering::Less => self.expr.clone().with(Operator::Divide, 10i128.pow(self.places - places)),
        }
    }

    pub(super) fn rounded_up(&self, places: u32) -> Expr {
        match self.places.checked_sub(places) {
            Some(lost @ 1..) => {
                Self { expr: self.expr.clone().with(Operator::Add, 10i128.pow(lost) - 1), ..*self }.in_places(places)
            }
            _ => self.in_places(places),
        }
    }
}

pub(super) struct Parser<'a, 'b> {
    builder: &'a mut Builder<'b>,
    context: Option<&'a ItemContext>,
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

fn mistake<T>(message: impl Into<String>, fix: impl Into<String>) -> Result<T> {
    Err(Diagnostic::new(message).fix(fix))
}

impl<'a, 'b> Parser<'a, 'b> {
    pub(super) fn new(builder: &'a mut Builder<'b>, context: Option<&'a ItemContext>, text: &'a str) -> Self {
        Self { builder, context, text, rest: text.trim(), depth: 0 }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    fn next_word(&self) -> &'a str {
        self.rest.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default()
    }

    pub(super) fn eat(&mut self, spellings: &[&str]) -> bool {
        let is_next = |token: &str| {
            if KEYWORDS.contains(&token) { self.next_word() == token } else { self.rest.starts_with(token) }
        };
        let Some(token) = spellings.iter().find(|token| is_next(token)) else { return false };
        self.advance(token.len());
        true
    }

    pub(super) fn finish(&self) -> Result<()> {
        if self.rest.is_empty() {
            return Ok(());
        }
        let fix = match self.next_word() {
            "" => "write a range as 1..100, and a condition as n * m <= 1e6",
            _ => "put an operator before it, as in 2 * n",
        };
        mistake(format!("`{}` was not expected here", grade_base::text::clip(self.rest, 20)), fix)
    }

    /// A formula, and the text that it was parsed from.
    pub(super) fn written(&mut self) -> Result<(Formula, String)> {
        let before = self.rest;
        let formula = self.formula()?;
        Ok((formula, before[..before.len() - self.rest.len()].trim().to_owned()))
    }

    fn formula(&mut self) -> Parsed {
        self.chain(&[(&["or", "||"], Operator::Max)], Self::conjunction, Self::logical)
    }

    fn conjunction(&mut self) -> Parsed {
        self.chain(&[(&["and", "&&"], Operator::Min)], Self::comparison, Self::logical)
    }

    fn logical(&self, left: Formula, operator: Operator, right: Formula) -> Parsed {
        if !left.is_test || !right.is_test {
            return mistake("`and`, `or` and `not` work on comparisons", "compare each side, as in n > 0");
        }
        Ok(Formula { is_test: true, ..self.apply(left, operator, right)? })
    }

    fn negated(&self, test: Formula) -> Parsed {
        self.logical(test, Operator::Equal, Formula { is_test: true, ..Formula::constant(0, 0) })
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return mistake(format!("this formula is nested more than {MAX_DEPTH} deep"), "simplify it");
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// `a < b < c` means `a < b and b < c`.
    fn comparison(&mut self) -> Parsed {
        if self.eat(&["not"]) {
            let test = self.nested(Self::comparison)?;
            return self.negated(test);
        }
        let signs: [(&[&str], Operator, bool); 6] = [
            (&["<=", "≤"], Operator::AtMost, false),
            (&[">=", "≥"], Operator::Less, true),
            (&["<"], Operator::Less, false),
            (&[">"], Operator::AtMost, true),
            (&["==", "="], Operator::Equal, false),
            (&["!=", "≠"], Operator::Equal, true),
        ];
        let (mut left, mut all) = (self.sum()?, None);
        while let Some((_, operator, negate)) = signs.into_iter().find(|(spellings, ..)| self.eat(spellings)) {
            let right = self.sum()?;
            let test = Formula { is_test: true, places: 0, ..self.apply(left, operator, right.clone())? };
            let test = if negate { self.negated(test)? } else { test };
            all = Some(if let Some(earlier) = all { self.logical(earlier, Operator::Min, test)? } else { test });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    /// Operands with `signs` between them, joined from the left.
    fn chain(&mut self, signs: &[(&[&str], Operator)], operand: fn(&mut Self) -> Parsed, join: Join<Self>) -> Parsed {
        let mut left = operand(self)?;
        while let Some((_, operator)) = signs.iter().find(|(spellings, _)| self.eat(spellings)) {
            let right = operand(self)?;
            left = join(self, left, *operator, right)?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[(&["+"], Operator::Add), (&["-", "−"], Operator::Subtract)], Self::product, Self::apply)
    }

    fn product(&mut self) -> Parsed {
        let signs = [(&["*", "×"][..], Operator::Multiply), (&["/"], Operator::Divide), (&["%"], Operator::Remainder)];
        self.chain(&signs, Self::power, Self::apply)
    }

    fn power(&mut self) -> Parsed {
        if self.eat(&["-", "−"]) {
            let operand = self.nested(Self::power)?;
            return self.apply(Formula::constant(0, 0), Operator::Subtract, operand);
        }
        let base = self.operand()?;
        if !self.eat(&["^", "**"]) {
            return Ok(base);
        }
        let exponent = self.nested(Self::power)?;
        if base.places + exponent.places > 0 || self.extent(&exponent.expr).low < 0 {
            return mistake("`^` takes integers, and no negative exponent", "write x * x, or 1e-6");
        }
        self.apply(base, Operator::Power, exponent)
    }

    fn extent(&self, expr: &Expr) -> Interval {
        self.builder.layout.extent(expr)
    }

    fn apply(&self, left: Formula, operator: Operator, right: Formula) -> Parsed {
        let layout = &self.builder.layout;
        let repeat = if layout.is_within(left.repeat, right.repeat) { left.repeat } else { right.repeat };
        if !layout.is_within(repeat, left.repeat) {
            return mistake("this uses values from two different repeats", "use sum(...) for those of one of them");
        }
        if matches!(operator, Operator::Divide | Operator::Remainder) && self.extent(&right.expr).value() == Some(0) {
            return mistake("this divides by zero", "change the divisor");
        }
        let common = left.places.max(right.places);
        let (left_places, right_places, places) = match operator {
            Operator::Multiply => (left.places, right.places, left.places + right.places),
            Operator::Divide => (left.places + right.places, right.places, left.places),
            _ => (common, common, common),
        };
        if places > MAX_PLACES {
            return mistake(format!("this has more than {MAX_PLACES} decimal places"), "use fewer");
        }
        let operands = [self.bounded(left.in_places(left_places))?, self.bounded(right.in_places(right_places))?];
        let expr = self.apply_without_overflow(operator, operands)?;
        let known_at = left.known_at.max(right.known_at);
        Ok(Formula { expr: self.bounded(expr)?, places, is_test: false, repeat, known_at })
    }

    fn apply_without_overflow(&self, operator: Operator, [left, right]: [Expr; 2]) -> Result<Expr> {
        if !matches!(left, Expr::Big(_)) && !matches!(right, Expr::Big(_)) {
            let narrow = left.clone().with(operator, &right);
            if self.extent(&narrow).magnitude() <= MAX_MAGNITUDE {
                return Ok(narrow);
            }
        }
        // A power is refused before it is worked out, which could take for ever.
        let base_bits = i128::from(self.builder.layout.bounds(&left).bits().saturating_sub(1));
        if operator == Operator::Power && base_bits.saturating_mul(self.extent(&right).high) > MAX_BITS.into() {
            return overflow();
        }
        Ok(BigExpr::from(left).with(operator, right.into()))
    }

    fn bounded(&self, expr: Expr) -> Result<Expr> {
        let mut parts = 0;
        expr.each_part(&mut |_| parts += 1);
        if parts > MAX_PARTS {
            return mistake(format!("this formula has more than {MAX_PARTS} parts"), "split it into several");
        }
        match &expr {
            Expr::Big(wide) if wide.evaluate(&self.builder.layout.start).bits() > MAX_BITS => overflow(),
            Expr::Big(_) => Ok(expr),
            _ if self.extent(&expr).magnitude() > MAX_MAGNITUDE => {
                mistake("this sum or decimal can overflow: it passes 1e37", "use smaller numbers")
            }
            _ => Ok(expr),
        }
    }

    fn operand(&mut self) -> Parsed {
        if self.eat(&["("]) {
            let inner = self.nested(Self::formula)?;
            return self.close(")", "a comma").map(|()| inner);
        }
        if self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            return self.number();
        }
        if let Some(character) = self.character() {
            return Ok(character);
        }
        let name = self.next_word();
        if name.is_empty() {
            self.finish()?;
            return mistake("a number or a name is missing at the end", "write a range as 1..100");
        }
        self.advance(name.len());
        if self.eat(&["("]) {
            let result = self.call(name)?;
            return self.close(")", "a comma").map(|()| result);
        }
        if self.eat(&["["]) {
            return self.item(name);
        }
        match self.position_or_previous(name) {
            Some(formula) => Ok(formula),
            None => self.value(self.find(name)?),
        }
    }

    /// YAML may have cut the formula short at its `culprit`, which the fix then names.
    fn close(&mut self, bracket: &str, culprit: &str) -> Result<()> {
        if self.eat(&[bracket]) {
            return Ok(());
        }
        self.finish()?;
        let fix = format!("add it; inside {{ }} or [ ], put quotes around a formula that has {culprit}");
        mistake(format!("a `{bracket}` is missing"), fix)
    }
}

fn overflow<T>() -> Result<T> {
    mistake("this formula can overflow: it passes two million digits", "use smaller numbers")
}
