//! Makes an input from named values.

use super::{Datum, Values, collection, columns, is_given, listing, namesake};
use crate::{
    expr::{Expr, FieldId, RepeatId, RepeatProgress},
    interval::Operator,
    layout::{CellForm, Field, Gathering, Layout, ROOT, Role},
    read,
    span::{Notation, Span},
    table::{Rule, TableFrame},
    walk::{Rejection, Supplier, Walk},
};

impl Datum {
    /// The length, in items or in characters.
    fn len(&self) -> usize {
        match self {
            Self::Text(text) => text.chars().count(),
            Self::List(items) => items.len(),
            Self::Records(records) => records.len(),
            Self::Absent => 0,
        }
    }

    pub(super) fn item(&self, index: usize) -> Option<&Self> {
        if let Self::List(items) = self { items.get(index) } else { None }
    }
}

pub(super) fn text_for(layout: &Layout, values: &Values) -> Result<Vec<u8>, String> {
    let mut walk = Walk::new(layout);
    let values = &in_columns(layout, ROOT, values.clone());
    walk.run(&mut Writer { layout, values }).map_err(|stop| read::explain(layout, stop, None))?;
    Ok(walk.bytes)
}

/// The values of one round of `scope`, with each collection as the lists that its repeat's fields have.
fn in_columns(layout: &Layout, scope: RepeatId, mut values: Values) -> Values {
    fn split(gathering: Gathering, value: &Datum, lists_around: usize) -> [Datum; 2] {
        let (Datum::List(items), 1..) = (value, lists_around) else { return collection::split(gathering, value) };
        let parts = items.iter().map(|item| <(Datum, Datum)>::from(split(gathering, item, lists_around - 1)));
        <[Vec<Datum>; 2]>::from(parts.unzip()).map(Datum::List)
    }
    let method = values.get(super::sequence::METHOD).cloned();
    for id in layout.repeats[scope].repeats.clone().filter(|id| *id != scope) {
        let around: Vec<RepeatId> = layout.enclosing(id).skip(1).take_while(|outer| *outer != scope).collect();
        let is_elsewhere = |outer: &RepeatId| {
            let outer = &layout.repeats[*outer];
            let number = || Datum::Text(layout.start.values[outer.fields.start].low.to_string());
            matches!(outer.gathering, Gathering::Records(_))
                || outer.role == Role::Branch && method.as_ref().is_some_and(|called| *called != number())
        };
        match layout.repeats[id].gathering {
            _ if around.iter().any(is_elsewhere) => {}
            Gathering::Columns => {}
            Gathering::Records(name) => {
                let Some(Datum::Records(records)) = values.get_mut(name) else { continue };
                records.iter_mut().for_each(|record| *record = in_columns(layout, id, std::mem::take(record)));
            }
            gathering => {
                let Some(value) = namesake(layout, id).and_then(|field| values.remove(&layout.fields[field].name))
                else {
                    continue;
                };
                let lists_around = around.iter().filter(|outer| layout.repeats[**outer].role == Role::Lines).count();
                let names = columns(layout, id).map(|field| layout.fields[field].name.clone());
                values.extend(names.zip(split(gathering, &value, lists_around)));
            }
        }
    }
    values
}

/// Supplies a walk with given values.
struct Writer<'a> {
    layout: &'a Layout,
    values: &'a Values,
}

impl<'a> Writer<'a> {
    /// A field's value in the open rounds. In a repeat that is not open yet, it is that of the first round.
    fn given(&self, walk: &Walk, field: &Field, outside: Option<RepeatId>) -> Option<&'a Datum> {
        let round_of = |repeat: RepeatId| match walk.known.progress[repeat] {
            RepeatProgress::Running { round, .. } => round,
            RepeatProgress::Waiting | RepeatProgress::Done => 0,
        };
        let mut repeats = &listing(self.layout, field)[..];
        let mut values = self.values;
        if let [first, inner @ ..] = repeats
            && let Gathering::Records(name) = self.layout.repeats[*first].gathering
        {
            let Datum::Records(records) = values.get(name).filter(|_| outside != Some(*first))? else { return None };
            (repeats, values) = (inner, records.get(round_of(*first))?);
        }
        let mut rounds = repeats.iter().take_while(|repeat| Some(**repeat) != outside).map(|repeat| round_of(*repeat));
        rounds.try_fold(values.get(&field.name).filter(|_| is_given(field))?, Datum::item)
    }

    fn rounds_given(&self, walk: &Walk, repeat: RepeatId) -> impl Iterator<Item = (&'a Field, usize)> {
        let fields = self.layout.fields[self.layout.repeats[repeat].fields.clone()].iter();
        let listed = fields.filter(move |field| listing(self.layout, field).contains(&repeat));
        listed.filter_map(move |field| Some((field, self.given(walk, field, Some(repeat))?.len())))
    }

    /// The value of the field `id` that makes some size as large as the given values are.
    fn size(&self, walk: &Walk, id: FieldId) -> Option<i64> {
        let of_repeats = (0..self.layout.repeats.len()).filter_map(|repeat| {
            solved(&self.layout.repeats[repeat].rounds, id, self.rounds_given(walk, repeat).next()?.1 as i128)
        });
        let of_tables = self.layout.fields.iter().filter_map(|field| {
            let (table, given) = (field.table()?, self.given(walk, field, None)?);
            if let (CellForm::Digits(digits), Datum::Text(text)) = (&table.form, given) {
                return read::split_integer(text)
                    .filter(|_| digits.count == id)
                    .map(|(sign, digits)| sign * digits.len() as i64);
            }
            let columns =
                given.item(0).filter(|_| table.is_grid).and_then(|row| solved(&table.columns, id, row.len() as i128));
            solved(&table.rows, id, given.len() as i128).or(columns)
        });
        of_tables.chain(of_repeats).next()
    }

    fn counts_nodes(&self, id: FieldId) -> bool {
        self.layout.fields.iter().filter_map(Field::table).any(|table| table.nodes.fields().contains(&id))
    }

    fn cell(field: &Field, word: &str, notation: &Notation, span: Span) -> Result<i64, Rejection> {
        let value = notation.read(word).filter(|value| span.contains(*value));
        value.ok_or_else(|| {
            Rejection::Refused(format!("{} has `{word}`, which must be {}", field.name, read::allowed(notation, span)))
        })
    }

    fn row(field: &Field, frame: &TableFrame, row: &Datum, length: usize) -> Result<Vec<i64>, Rejection> {
        let text_of = |item: &Datum| if let Datum::Text(text) = item { Some(text.clone()) } else { None };
        let words: Option<Vec<String>> = match (row, field.notation.gap()) {
            (Datum::Text(text), None) => Some(text.chars().map(String::from).collect()),
            (Datum::List(items), Some(_)) => items.iter().map(text_of).collect(),
            _ => None,
        };
        let words =
            words.ok_or_else(|| Rejection::Refused(format!("{} is not of the kind that is declared", field.name)))?;
        check_length(field, words.len(), length)?;
        let cell = |(column, word): (usize, &String)| {
            Self::cell(field, word, frame.notation_of(column, &field.notation), frame.span_of(column))
        };
        words.iter().enumerate().map(cell).collect()
    }
}

fn check_length(field: &Field, given: usize, wanted: usize) -> Result<(), Rejection> {
    if given == wanted {
        Ok(())
    } else {
        Err(Rejection::Refused(format!("{} has a length of {given}, and must have {wanted}", field.name)))
    }
}

/// The value of `id` for which `formula` is `result`, if the formula only adds to it or multiplies it.
fn solved(formula: &Expr, id: FieldId, result: i128) -> Option<i64> {
    match formula {
        Expr::Value(field) if *field == id => result.try_into().ok(),
        Expr::Apply(operator, operands) => match (operator, &**operands) {
            (Operator::Add, [rest, Expr::Constant(term)] | [Expr::Constant(term), rest]) => {
                solved(rest, id, result - term)
            }
            (Operator::Subtract, [rest, Expr::Constant(term)]) => solved(rest, id, result + term),
            (Operator::Multiply, [rest, Expr::Constant(factor)] | [Expr::Constant(factor), rest]) => {
                solved(rest, id, result.checked_div(*factor)?)
            }
            _ => None,
        },
        _ => None,
    }
}

impl Supplier for Writer<'_> {
    const IS_EXACT: bool = true;

    fn number(&mut self, walk: &mut Walk, id: FieldId, span: Span) -> Result<i64, Rejection> {
        let field = &self.layout.fields[id];
        match (self.given(walk, field, None), self.size(walk, id)) {
            (Some(Datum::Text(word)), _) => match field.pick {
                Some(pick) => walk.keys.round_with(pick, word.as_bytes()).ok_or_else(|| {
                    Rejection::Refused(format!("{} is `{word}`, which is none of the values to pick from", field.name))
                }),
                None => Self::cell(field, word, &field.notation, span),
            },
            (Some(_), _) => Err(Rejection::Refused(format!("{} must be a single value", field.name))),
            (None, Some(size)) if span.contains(size) => Ok(size),
            (None, Some(size)) => {
                let allowed = read::allowed(&Notation::INTEGER, span);
                Err(Rejection::Refused(format!("{} is {size}, and must be {allowed}", field.name)))
            }
            // A value that only bounds others leaves them the most room at its highest.
            (None, None) => {
                let wanted = if field.is_count && !self.counts_nodes(id) { 0 } else { span.high() };
                walk.admitted_near(id, span, wanted).ok_or(Rejection::NoValue(id))
            }
        }
    }

    fn table(&mut self, walk: &mut Walk, id: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection> {
        let field = &self.layout.fields[id];
        let missing = || Rejection::Refused(format!("{} is missing", field.name));
        let (table, given) = field.table().zip(self.given(walk, field, None)).ok_or_else(missing)?;
        let cells = match given {
            Datum::Text(text) if matches!(table.form, CellForm::Digits(_)) => {
                let digits = read::split_integer(text).map_or(&text[..], |(_, digits)| digits);
                Self::row(field, frame, &Datum::Text(digits.into()), frame.rows)?
            }
            Datum::List(rows) if table.is_grid || matches!(table.rule, Rule::Graph(_)) => {
                check_length(field, rows.len(), frame.rows)?;
                let rows = rows.iter().map(|row| Self::row(field, frame, row, frame.columns));
                rows.collect::<Result<Vec<_>, _>>()?.concat()
            }
            _ if table.is_grid || frame.columns > 1 => {
                return Err(Rejection::Refused(format!("{} must be a list of rows", field.name)));
            }
            _ => Self::row(field, frame, given, frame.rows)?,
        };
        let misplaced = walk.misplaced_cell(id, frame, &cells);
        match frame.violation(&cells).or(misplaced.map(|_| "is not what its declaration allows")) {
            Some(violation) => Err(Rejection::Refused(format!("{} {violation}", field.name))),
            None => Ok(cells),
        }
    }

    fn begin_repeat(&mut self, walk: &Walk, repeat: RepeatId, rounds: usize) -> Result<(), Rejection> {
        self.rounds_given(walk, repeat).try_for_each(|(field, given)| check_length(field, given, rounds))
    }
}
