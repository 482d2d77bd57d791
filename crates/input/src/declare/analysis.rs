//! What can be told of a layout's values before any input is made.

use crate::{
    expr::{BigExpr, Expr, FieldId, RepeatId},
    interval::{
        BigInterval, Interval,
        Operator::{Add, Subtract},
    },
    layout::{CellForm, Field, Item, Kind, Layout, LengthSource, Range, Role},
};
use itertools::Itertools;

impl Layout {
    /// An interval that holds every value that a formula can take.
    pub(super) fn extent(&self, expr: &Expr) -> Interval {
        expr.evaluate(&self.start)
    }

    /// As `extent`, for a formula of any size.
    pub(super) fn bounds(&self, expr: &Expr) -> BigInterval {
        BigExpr::from(expr.clone()).evaluate(&self.start)
    }

    pub(super) fn is_narrow(&self, range: &Range) -> bool {
        let ends = [self.extent(&range.low).low, self.extent(&range.high).high];
        ends.into_iter().all(|end| i64::try_from(end).is_ok())
    }

    /// How far `expr` lies from the part of it for which `is_base` holds, if it only adds to that.
    pub(super) fn offset(&self, expr: &Expr, is_base: &impl Fn(&Expr) -> bool) -> Option<Interval> {
        let Expr::Apply(operator @ (Add | Subtract), operands) = expr else {
            return is_base(expr).then_some(Interval::point(0));
        };
        let [left, right] = &**operands;
        match self.offset(left, is_base) {
            Some(offset) => Some(offset.apply(*operator, self.extent(right))),
            None => Some(self.offset(right, is_base).filter(|_| *operator == Add)?.apply(Add, self.extent(left))),
        }
    }

    /// The formula for a field's value, if it is a big integer.
    pub(super) fn big_value(&self, id: usize) -> Option<Expr> {
        let CellForm::Digits(digits) = &self.fields[id].table()?.form else { return None };
        let mut extent = digits.ends[0].evaluate(&self.start);
        extent.high = digits.ends[1].evaluate(&self.start).high;
        Some(Expr::Big(Box::new(BigExpr::Value { digits: id, count: digits.count, extent })))
    }

    pub(super) fn is_never_blank(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        let Some(table) = field.table() else { return matches!(field.kind, Kind::Single) };
        match &table.form {
            CellForm::Digits(_) => true,
            CellForm::Pattern(automaton) if !automaton.can_be_blank() => true,
            _ => !field.notation.has_spaces() && self.extent(&table.cells()).low > 0,
        }
    }

    /// Whether each of its rounds has something other than spaces.
    pub(super) fn always_prints(&self, repeat: RepeatId) -> bool {
        let repeat = &self.repeats[repeat];
        let mut inner = repeat.inner_repeats();
        if repeat.role == Role::OneOf {
            return inner.all(|branch| self.always_prints(branch));
        }
        let is_printed =
            |item: &Item| matches!(item, Item::Field(id) if !self.fields[*id].is_hidden && self.is_never_blank(*id));
        repeat.items.iter().any(is_printed)
            || inner.any(|id| self.extent(&self.repeats[id].rounds).low > 0 && self.always_prints(id))
    }

    /// Whether a reader could take `word` for a value of the field, or an item of it.
    pub(super) fn may_be(&self, id: FieldId, word: &str) -> bool {
        let field = &self.fields[id];
        let extent = self.start.values[id];
        match field.table().map(|table| &table.form) {
            Some(CellForm::Pattern(automaton)) => automaton.matches(word),
            Some(CellForm::Digits(_)) => self
                .big_value(id)
                .zip(word.parse().ok())
                .is_some_and(|(value, word)| self.bounds(&value).contains(&word)),
            _ if field.notation.gap().is_none() => {
                word.chars().all(|next| field.notation.read(&next.to_string()).is_some())
            }
            _ => field.notation.read(word).is_some_and(|value| extent.contains(&value.into())),
        }
    }

    pub(super) fn branch_around(&self, repeat: RepeatId) -> Option<RepeatId> {
        self.enclosing(repeat).find(|id| self.repeats[*id].role == Role::Branch)
    }

    /// Whether another branch has a value of the same name.
    pub(super) fn is_shared(&self, id: FieldId) -> bool {
        let Some(field) = self.fields.get(id) else { return false };
        field.is_named() && self.fields.iter().filter(|other| other.name == field.name).count() > 1
    }

    /// The branches with a value that `text` names, and whose name is shared.
    pub(super) fn branches_named_in(&self, text: &str) -> Vec<RepeatId> {
        let fields = &self.fields;
        let named = (0..fields.len()).filter(|id| is_named_in(text, &fields[*id].name) && self.is_shared(*id));
        named.filter_map(|id| self.branch_around(fields[id].repeat)).sorted_unstable().dedup().collect()
    }

    pub(super) fn lists_positioned_in(&self, test: &Expr) -> Vec<FieldId> {
        let mut lists = Vec::new();
        test.each_part(&mut |part| {
            if let Expr::Position(id) = part
                && self.fields.get(*id).is_some_and(|field| field.table().is_some())
                && !lists.contains(id)
            {
                lists.push(*id);
            }
        });
        lists
    }

    pub(super) fn mark_sizes(&mut self) {
        let Layout { fields, repeats, .. } = self;
        let dimensions =
            fields.iter().filter_map(Field::table).flat_map(|table| [&table.rows, &table.columns, &table.nodes]);
        let mut pending: Vec<FieldId> =
            dimensions.chain(repeats.iter().map(|repeat| &repeat.rounds)).flat_map(Expr::fields).collect();
        pending.iter().for_each(|id| fields[*id].is_count = true);
        while let Some(id) = pending.pop() {
            let field = &mut fields[id];
            // Choices and counts of digits are drawn like values, so that small cases have every branch and every length.
            let is_value = matches!(field.kind, Kind::Table(_) | Kind::Choice | Kind::Length(LengthSource::Digits));
            if !is_value && !std::mem::replace(&mut field.is_size, true) {
                pending.extend([&field.range.low, &field.range.high].into_iter().flat_map(Expr::fields));
            }
        }
    }
}

/// Whether `name` is one of the words of a formula.
pub(super) fn is_named_in(text: &str, name: &str) -> bool {
    text.split(|next: char| !next.is_alphanumeric() && next != '_').any(|word| word == name)
}
