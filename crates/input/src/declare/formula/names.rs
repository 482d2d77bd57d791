//! What the names in a formula stand for: values and functions.

use super::{Formula, Parsed, Parser, Result, mistake};
use crate::{
    expr::{Expr, FieldId, Measure, Total},
    interval::Operator,
    layout::{CellForm, Kind},
    span::Notation,
    table::Rule,
};
use grade_base::diagnostic::{self, Diagnostic};

const FUNCTIONS: [&str; 7] = ["prime", "min", "max", "abs", "gcd", "sum", "len"];

impl<'a> Parser<'a, '_> {
    pub(super) fn find(&self, name: &str) -> Result<FieldId> {
        let fields = &self.builder.layout.fields;
        self.builder.find(name).ok_or_else(|| {
            let fix = match diagnostic::near(name, fields.iter().map(|field| field.name.as_str())).first() {
                _ if name == "prev" => "`prev` is the item before, in a list's `of` or a repeat's single value".into(),
                Some(meant) if name.chars().count() > 1 || meant.eq_ignore_ascii_case(name) => {
                    format!("did you mean `{meant}`?")
                }
                _ => {
                    "a bound can use only the values that come before it; write a fixed word as a choice, [word]".into()
                }
            };
            Diagnostic::new(format!("`{name}` is not defined")).fix(fix)
        })
    }

    pub(super) fn mention(&self, id: FieldId, expr: Expr) -> Formula {
        let field = &self.builder.layout.fields[id];
        let places = field.notation.places();
        Formula { expr, places, is_test: false, repeat: field.repeat, known_at: self.builder.declared_at[id] }
    }

    pub(super) fn value(&mut self, id: FieldId) -> Parsed {
        let field = &self.builder.layout.fields[id];
        let name = field.name.clone();
        if let Some(value) = self.builder.layout.big_value(id) {
            self.builder.layout.fields[id].keeps_items = true;
            return Ok(self.mention(id, value));
        }
        match (&field.kind, &field.notation, field.notation.numbers()) {
            (Kind::Table(_), ..) => mistake(
                format!("`{name}` is more than one number"),
                format!("use len({name}), sum, min or max, or {name}[1] for an item"),
            ),
            (_, _, Some(numbers)) => Ok(self.mention(id, Expr::Chosen(id, numbers))),
            (_, Notation::Words(words), _) => self.word_test(self.mention(id, Expr::Value(id)), &name, &words.clone()),
            _ => Ok(self.mention(id, Expr::Value(id))),
        }
    }

    /// `chosen` is an index into `words`.
    pub(super) fn word_test(&mut self, chosen: Formula, name: &str, words: &[String]) -> Parsed {
        let differs = self.eat(&["!=", "≠"]);
        let compared = differs || self.eat(&["==", "="]);
        let word = self.word().trim_matches(['\'', '"']);
        let index = words.iter().position(|known| known == word);
        // A group may have taken the word out of the choice, or another branch may have it.
        let narrowing = &self.builder.narrowing;
        let is_known = index.is_some() || narrowing.of(name).is_some() || narrowing.is_offered(name, word);
        if !compared || !is_known {
            let message = format!("`{name}` can only be compared with one of its words");
            return mistake(message, format!("write {name} == {}", words[0]));
        }
        let test = chosen.expr.clone().with(Operator::Equal, index.map_or(-1, |index| index as i128));
        let test = Formula { expr: test, is_test: true, ..chosen };
        if differs { self.negated(test) } else { Ok(test) }
    }

    /// Quotes let it have spaces.
    pub(super) fn word(&mut self) -> &'a str {
        let quoted = ['\'', '"'].into_iter().find_map(|quote| Some(self.rest.strip_prefix(quote)?.find(quote)? + 2));
        self.advance(quoted.or_else(|| self.rest.find([' ', ')'])).unwrap_or(self.rest.len()))
    }

    pub(super) fn call(&mut self, function: &str) -> Parsed {
        if function == "count" {
            return self.count();
        }
        let name = self.next_word();
        let is_measurable = |id: &FieldId| {
            let table = self.builder.layout.fields[*id].table();
            table.is_some_and(|table| function == "len" || !matches!(table.form, CellForm::Digits(_)))
        };
        let table = self.find(name).ok().filter(is_measurable);
        if let Some(table) = table.filter(|_| self.rest[name.len()..].trim_start().starts_with(')')) {
            self.advance(name.len());
            return self.measure(function, table);
        }
        let mut arguments = vec![self.nested(Self::formula)?];
        while self.eat(&[","]) {
            arguments.push(self.nested(Self::formula)?);
        }
        let operator = match (function, arguments.len()) {
            _ if self.rest.is_empty() => return self.close(")", "a comma").map(|()| arguments.remove(0)),
            ("sum", 1) => return self.total(arguments.remove(0)),
            ("abs", 1) => return self.apply(arguments.remove(0), Operator::Distance, Formula::constant(0, 0)),
            ("prime", 1) => return self.primality(arguments.remove(0)),
            ("min", 2..) => Operator::Min,
            ("max", 2..) => Operator::Max,
            ("gcd", 2..) => Operator::Gcd,
            _ => return unknown_call(function),
        };
        let first = arguments.remove(0);
        arguments.into_iter().try_fold(first, |all, next| self.apply(all, operator, next))
    }

    fn primality(&self, number: Formula) -> Parsed {
        if number.places > 0 || self.extent(&number.expr).high > u64::MAX.into() {
            return mistake("`prime` takes an integer of up to 64 bits", "test a larger one in a `filter`");
        }
        Ok(Formula { expr: Expr::IsPrime(Box::new(number.expr)), is_test: true, ..number })
    }

    fn measure(&mut self, function: &str, id: FieldId) -> Parsed {
        let field = &self.builder.layout.fields[id];
        let name = &field.name;
        let Some(table) = field.table() else { return unknown_call(function) };
        let measure = match function {
            "len" => {
                // The length may be known before the table is, but must be asked for only where there is one.
                let present = Expr::Measure { table: id, measure: Measure::Sum, estimate: Box::new(0.into()) };
                let length = match table.form {
                    CellForm::Digits(_) => table.rows.clone().with(Operator::Max, 1),
                    _ => table.rows.clone(),
                };
                let expr = length.with(Operator::Add, present.with(Operator::Multiply, 0));
                return Ok(Formula { places: 0, ..self.mention(id, expr) });
            }
            "sum" => Measure::Sum,
            "min" => Measure::Min,
            "max" => Measure::Max,
            _ => return unknown_call(function),
        };
        let cell = match (&field.notation, field.notation.codes(), table.rule) {
            (Notation::Number { .. }, _, Rule::Sequence { .. }) => Expr::Value(id),
            (_, Some(numbers), Rule::Sequence { .. }) => Expr::Chosen(id, numbers),
            _ => return mistake(format!("`{name}` is not made of numbers or characters"), "only len works on it"),
        };
        // With no cells, every measure is zero.
        let factor = if matches!(measure, Measure::Sum) { table.cells() } else { table.cells().with(Operator::Min, 1) };
        let estimate = Box::new(self.bounded(factor.with(Operator::Multiply, cell))?);
        self.builder.layout.fields[id].is_measured = true;
        Ok(self.mention(id, Expr::Measure { table: id, measure, estimate }))
    }

    /// A value of a `one_of` is added up over the repeat around that.
    fn total(&mut self, mut term: Formula) -> Parsed {
        let layout = &self.builder.layout;
        if let Some(shared) = term.expr.fields().into_iter().find(|id| self.builder.layout.is_shared(*id)) {
            let message = format!("several branches have a value named `{}`", layout.fields[shared].name);
            return mistake(message, "give each its own name, and add up their sums");
        }
        let outer = layout.outside_choices(term.repeat);
        let is_open = self.builder.closed_at[outer].is_none() || layout.repeats[outer].parent.is_none();
        let was_in_choice = term.repeat != outer;
        while term.repeat != outer {
            term = self.total_of_rounds(term)?;
        }
        if was_in_choice && is_open { Ok(term) } else { self.total_of_rounds(term) }
    }

    fn total_of_rounds(&mut self, term: Formula) -> Parsed {
        let any_term = self.extent(&term.expr);
        let closed_at = self.builder.closed_at[term.repeat].filter(|closed_at| term.known_at < *closed_at);
        let repeat = &self.builder.layout.repeats[term.repeat];
        let (Some(parent), Some(known_at)) = (repeat.parent, closed_at) else {
            let message = "sum adds up a list, or a value over the rounds of an earlier repeat";
            return mistake(message, "name a list, or only values that are known inside that repeat");
        };
        let rounds = repeat.rounds.clone();
        let slot = self.builder.add_total(term.repeat, term.expr.clone());
        let total = Total { repeat: term.repeat, slot, rounds, term: term.expr, any_term };
        let expr = self.bounded(Expr::Total(Box::new(total)))?;
        Ok(Formula { expr, places: term.places, is_test: false, repeat: parent, known_at })
    }
}

fn unknown_call(function: &str) -> Parsed {
    let fix = "use min(a, b), max(a, b), gcd(a, b), abs(a) or prime(a); or len, sum, min, max or count of a list";
    if FUNCTIONS.contains(&function) {
        return mistake(format!("`{function}` does not take these arguments"), fix);
    }
    mistake(format!("`{function}` is not a function"), fix)
}
