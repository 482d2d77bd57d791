//! An input as named values, for a function that is called with them.

mod collection;
pub(crate) mod sequence;
mod write;

use super::{
    Declaration,
    expr::{FieldId, RepeatId},
    layout::{CellForm, Field, Gathering, Layout, Pick, ROOT, Role},
    read,
    span::Notation,
    table::{Rule, TableFrame},
    walk::{Entry, Walk},
};
use grade_base::call::Collection;
use std::collections::BTreeMap;

pub use sequence::{MethodCall, Sequence};

/// The type of a named value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `bits` bits, with the sign, hold every legal value.
    Integer {
        bits: u32,
    },
    Decimal,
    Words(Vec<String>),
    Text,
    List(Box<Shape>),
    Row(Vec<Shape>),
    /// With the shape of its items, which for a map is a row of two.
    Collection(Collection, Box<Shape>),
    Optional(Box<Shape>),
}

impl Shape {
    fn is_number(&self) -> bool {
        match self {
            Self::Words(words) => words.iter().all(|word| word.parse::<f64>().is_ok_and(f64::is_finite)),
            other => matches!(other, Self::Integer { .. } | Self::Decimal),
        }
    }
}

/// A value as the input spells it. A row is a list, and a collection the list of its items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    Text(String),
    List(Vec<Datum>),
    Absent,
    /// See `Sequence`.
    Records(Vec<Values>),
}

pub type Values = BTreeMap<String, Datum>;

/// Whether `Values` can have it.
fn is_given(field: &Field) -> bool {
    field.is_named() || field.name == sequence::METHOD
}

/// The repeats that each put a field's values in a list, from the outside in.
fn listing(layout: &Layout, field: &Field) -> Vec<RepeatId> {
    let is_listing = |id: &RepeatId| *id != ROOT && matches!(layout.repeats[*id].role, Role::Lines | Role::List);
    let mut repeats: Vec<RepeatId> = layout.enclosing(field.repeat).filter(is_listing).collect();
    repeats.reverse();
    repeats
}

/// The fields that are values of a repeat's rounds.
fn columns(layout: &Layout, repeat: RepeatId) -> impl Iterator<Item = FieldId> {
    layout.repeats[repeat].fields.clone().filter(|id| layout.fields[*id].is_named())
}

/// The field that a repeat's one value is named after.
fn namesake(layout: &Layout, repeat: RepeatId) -> Option<FieldId> {
    let is_map = layout.repeats[repeat].gathering == Gathering::Collection(Collection::Map);
    columns(layout, repeat).nth(usize::from(is_map))
}

impl Layout {
    /// The type of a field's values, as seen from the repeat `outer`.
    fn shape_from(&self, id: FieldId, outer: RepeatId) -> Option<Shape> {
        let mut shape = self.own_shape(id)?;
        for repeat in self.enclosing(self.fields[id].repeat).take_while(|repeat| *repeat != outer) {
            if self.repeats[repeat].role == Role::Branch {
                return None;
            }
            shape = match self.repeats[repeat].gathering {
                Gathering::Columns => Shape::List(Box::new(shape)),
                Gathering::Optional => Shape::Optional(Box::new(shape)),
                Gathering::Collection(Collection::Map) => {
                    let key = self.shape_from(columns(self, repeat).next()?, repeat)?;
                    Shape::Collection(Collection::Map, Box::new(Shape::Row(vec![key, shape])))
                }
                Gathering::Collection(collection) => Shape::Collection(collection, Box::new(shape)),
                Gathering::Records(_) => return None,
            };
        }
        Some(shape)
    }

    /// Whether a walk still has the values to pick from at its end, as their repeat is gone through at most once.
    fn keeps_choices(&self, pick: Pick) -> bool {
        let outer = self.repeats[pick.repeat].parent.unwrap_or(ROOT);
        outer == ROOT || self.repeats[outer].gathering == Gathering::Records(sequence::SECOND_OBJECT)
    }

    /// None for a value that is picked from an inner repeat.
    fn own_shape(&self, id: FieldId) -> Option<Shape> {
        let field = &self.fields[id];
        if let Some(pick) = field.pick {
            let source = self.repeats[pick.repeat].distinct[pick.key].fields[0];
            return self.own_shape(source).filter(|_| self.keeps_choices(pick));
        }
        let integer = |low: i128, high: i128| Shape::Integer { bits: 129 - high.max(!low).leading_zeros() };
        let extent = self.start.values[id];
        let cell = match (&field.notation, field.notation.numbers()) {
            (_, Some(numbers)) => integer(*numbers.iter().min()?, *numbers.iter().max()?),
            (Notation::Number { places: 0 }, _) => integer(extent.low, extent.high),
            (Notation::Number { .. }, _) => Shape::Decimal,
            (Notation::Words(words), _) => Shape::Words(words.clone()),
            (Notation::Characters(_), _) => Shape::Text,
        };
        let list = |item: Shape| Shape::List(Box::new(item));
        Some(match field.table() {
            None => cell,
            Some(table) => match (&table.form, table.rule) {
                (CellForm::Digits(digits), _) => {
                    let bits = digits.ends.iter().map(|end| end.evaluate(&self.start).bits()).max()?;
                    Shape::Integer { bits: bits as u32 + 1 }
                }
                (_, Rule::Graph(_)) => {
                    let node = integer(0, table.nodes.evaluate(&self.start).high);
                    let columns = table.columns.evaluate(&self.start).high as usize;
                    list(Shape::Row([node.clone(), node, cell].into_iter().take(columns).collect()))
                }
                _ => {
                    let row = if cell == Shape::Text { cell } else { list(cell) };
                    if table.is_grid { list(row) } else { row }
                }
            },
        })
    }
}

impl Declaration {
    /// The type of a value of `input`, or with a method's index one of that method's `with`. None for a name that is
    /// unknown, is picked from an inner repeat, or is in only some branches of a `one_of`.
    pub fn shape_of(&self, name: &str, method: Option<usize>) -> Option<Shape> {
        let layout = &*self.layout;
        let is_method = |id: &RepeatId| {
            let gathering = layout.enclosing(*id).nth(2).map(|calls| layout.repeats[calls].gathering);
            layout.repeats[*id].role == Role::Branch && gathering == Some(Gathering::Records(sequence::SEQUENCE))
        };
        let scope = method.map_or(Some(ROOT), |index| (0..layout.repeats.len()).filter(is_method).nth(index))?;
        layout.shape_from(columns(layout, scope).find(|id| layout.fields[*id].name == name)?, scope)
    }

    /// The named values of an input, or why it is not legal.
    pub fn values(&self, input: &[u8]) -> Result<Values, String> {
        let walk = read::traced(&self.layout, input)?;
        Ok(gather(&walk, ROOT, &mut walk.trace.iter()).pop().unwrap_or_default())
    }

    /// The input that has these values. One that is left out is the size of those that are given, or else any that fits.
    pub fn text_for(&self, values: &Values) -> Result<Vec<u8>, String> {
        write::text_for(&self.layout, values)
    }
}

/// The values of each round of a repeat, from the entries up to its end.
fn gather(walk: &Walk, repeat: RepeatId, trace: &mut std::slice::Iter<Entry>) -> Vec<Values> {
    let layout = walk.layout;
    let name = |field: &FieldId| layout.fields[*field].name.clone();
    let mut rounds: Vec<Values> = Vec::new();
    let mut is_negative = false;
    while let Some(entry) = trace.as_slice().first() {
        let found = match entry {
            Entry::Round(inner) | Entry::End(inner) if *inner != repeat => {
                lists(layout, *inner, gather(walk, *inner, trace))
            }
            _ => match trace.next() {
                Some(Entry::Round(_)) => {
                    rounds.push(BTreeMap::new());
                    continue;
                }
                Some(Entry::Number { field, value, .. }) if is_given(&layout.fields[*field]) => {
                    let text = match layout.fields[*field].pick.filter(|pick| layout.keeps_choices(*pick)) {
                        Some(pick) => String::from_utf8_lossy(walk.keys.key_of(pick, *value)).into_owned(),
                        None => layout.fields[*field].notation.spell(*value),
                    };
                    vec![(name(field), Datum::Text(text))]
                }
                Some(Entry::Number { value, .. }) => {
                    is_negative = *value < 0;
                    continue;
                }
                Some(Entry::Table { field, frame, cells }) => {
                    vec![(name(field), datum(&layout.fields[*field], frame, cells, is_negative))]
                }
                Some(Entry::End(_)) | None => break,
            },
        };
        if let Some(round) = rounds.last_mut() {
            round.extend(found);
        }
    }
    rounds
}

/// The named values that a repeat's rounds make.
fn lists(layout: &Layout, repeat: RepeatId, mut rounds: Vec<Values>) -> Vec<(String, Datum)> {
    if matches!(layout.repeats[repeat].role, Role::OneOf | Role::Branch) {
        return rounds.into_iter().flatten().collect();
    }
    let name = |id: FieldId| layout.fields[id].name.clone();
    let mut column =
        |id: FieldId| rounds.iter_mut().filter_map(|round| round.remove(&layout.fields[id].name)).collect();
    match layout.repeats[repeat].gathering {
        Gathering::Columns => columns(layout, repeat).map(|id| (name(id), Datum::List(column(id)))).collect(),
        Gathering::Records(name) => vec![(name.to_owned(), Datum::Records(rounds))],
        gathering => {
            let item = columns(layout, repeat).next().and_then(|first| layout.own_shape(first));
            let value = collection::joined(gathering, columns(layout, repeat).map(column).collect(), item.as_ref());
            Vec::from_iter(namesake(layout, repeat).map(|id| (name(id), value)))
        }
    }
}

/// `is_negative` is the sign of a big integer.
fn datum(field: &Field, frame: &TableFrame, cells: &[i64], is_negative: bool) -> Datum {
    let spelled = |row: &[i64]| {
        let words =
            row.iter().enumerate().map(|(column, cell)| frame.notation_of(column, &field.notation).spell(*cell));
        if field.notation.gap().is_none() {
            Datum::Text(words.collect())
        } else {
            Datum::List(words.map(Datum::Text).collect())
        }
    };
    match field.table() {
        Some(table) if matches!(table.form, CellForm::Digits(_)) => {
            Datum::Text(super::digits::from_digits(is_negative, cells).to_string())
        }
        Some(table) if table.is_grid || matches!(table.rule, Rule::Graph(_)) => {
            Datum::List((0..frame.rows).map(|row| spelled(&cells[row * frame.columns..][..frame.columns])).collect())
        }
        _ => spelled(cells),
    }
}
