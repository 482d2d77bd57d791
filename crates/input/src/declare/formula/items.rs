//! Positions and items in a formula: `i`, `prev`, `a[i]` and `g[r][c]`.

use super::{Formula, Parsed, Parser, mistake};
use crate::{
    declare::analysis::is_named_in,
    expr::{Expr, FieldId, ItemAt},
    interval::{Interval, Operator},
    layout::{CellForm, Kind, ROOT, Role, Table},
    span::Notation,
    table::{Order, Rule},
};

/// A field with several items, whose range is being read. It is the next to be added.
#[derive(Clone)]
pub(crate) struct ItemContext {
    pub id: FieldId,
    pub name: String,
    pub count: Expr,
    /// False when the items are the value's occurrences in the rounds of the open repeat.
    pub is_list: bool,
    /// A list's name for the position.
    pub index: Option<String>,
    pub order: Option<Order>,
    pub places: u32,
    /// The range is being read for the first item, for which `prev` is 0.
    pub is_first: bool,
}

impl ItemContext {
    pub(crate) fn new(id: FieldId, name: &str, count: Expr) -> Self {
        Self { id, name: name.to_owned(), count, is_list: false, index: None, order: None, places: 0, is_first: false }
    }

    pub(crate) fn either(&self, first: Expr, later: Expr) -> Expr {
        Expr::Either(Box::new([Expr::Position(self.id).with(Operator::Equal, 1), first, later]))
    }
}

impl Parser<'_, '_> {
    /// Something of the value whose range is being read.
    fn own(&self, expr: Expr, places: u32) -> Formula {
        Formula { expr, places, is_test: false, repeat: self.builder.repeat, known_at: self.builder.clock }
    }

    fn previous(&self, context: &ItemContext) -> Formula {
        self.own(if context.is_first { 0.into() } else { Expr::Previous(context.id) }, context.places)
    }

    pub(super) fn position_or_previous(&self, name: &str) -> Option<Formula> {
        let is_value = self.builder.find(name).is_some();
        if let Some(context) = self.context {
            if context.index.as_deref() == Some(name) {
                return Some(self.own(Expr::Position(context.id), 0));
            }
            return (name == "prev" && !is_value).then(|| self.previous(context));
        }
        // In a condition, an index is that of the last list which has it and is named there.
        self.builder.closed_at[ROOT]?;
        let mut lists =
            self.builder.list_indices.iter().rev().filter(|(index, _)| index == name).map(|(_, list)| *list);
        let named = lists.clone().find(|list| is_named_in(self.text, &self.builder.layout.fields[*list].name));
        let list = named.or_else(|| lists.next().filter(|_| !is_value))?;
        Some(Formula { places: 0, ..self.mention(list, Expr::Position(list)) })
    }

    /// What stands between `[`, which has been read, and `]`.
    fn position(&mut self) -> Parsed {
        let position = self.nested(Self::formula)?;
        self.close("]", "brackets")?;
        if position.places > 0 || self.extent(&position.expr).high < 1 {
            return mistake("no item has this position", "count items in whole numbers from 1");
        }
        Ok(position)
    }

    /// `formula`, known no sooner than `position` is.
    fn once_known(&self, formula: Formula, position: Formula) -> Parsed {
        let blank = |formula: &Formula| Formula { expr: 0.into(), ..*formula };
        let both = self.apply(blank(&formula), Operator::Multiply, blank(&position))?;
        Ok(Formula { expr: self.bounded(formula.expr)?, places: formula.places, ..both })
    }

    /// How far `position` lies from that of the item of `field` at hand.
    fn offset_from_current(&self, position: &Formula, field: FieldId) -> Option<Interval> {
        let fields = &self.builder.layout.fields;
        let is_list = self.context.is_some_and(|context| context.id == field && context.is_list);
        let repeat = fields.get(field).map_or(self.builder.repeat, |field| field.repeat);
        self.builder.layout.offset(&position.expr, &|part| match part {
            Expr::Position(id) => *id == field,
            Expr::Value(id) => {
                !is_list
                    && matches!(fields[*id].kind, Kind::Round)
                    && fields[*id].counter.is_none()
                    && fields[*id].repeat == repeat
            }
            _ => false,
        })
    }

    pub(super) fn item(&mut self, name: &str) -> Parsed {
        if let Some(context) = self.context.filter(|context| context.name == name) {
            return self.own_item(context);
        }
        let id = self.find(name)?;
        let position = self.position()?;
        let notation = self.builder.layout.fields[id].notation.clone();
        // Words count from 1 here, since a position outside gives 0.
        let numbers = match &notation {
            Notation::Number { .. } | Notation::Characters(_) => notation.codes(),
            Notation::Words(words) => notation.numbers().or_else(|| Some((1..=words.len() as i128).collect())),
        };
        let item = match self.builder.layout.fields[id].kind {
            Kind::Table(_) => self.cell(id, position, numbers)?,
            _ => self.value_of_round(id, position, numbers)?,
        };
        self.builder.layout.fields[id].keeps_items = true;
        match &notation {
            Notation::Words(words) if notation.numbers().is_none() => {
                self.word_test(Formula { expr: item.expr.clone().with(Operator::Subtract, 1), ..item }, name, words)
            }
            _ => Ok(item),
        }
    }

    /// What follows `count(`.
    pub(super) fn count(&mut self) -> Parsed {
        let name = self.advance(self.next_word().len());
        let id = self.find(name)?;
        let has_comma = self.eat(&[","]);
        let word = self.word().trim_matches(['\'', '"']);
        let is_narrowed = self.builder.narrowing.of(name).is_some();
        let field = &mut self.builder.layout.fields[id];
        let table = field.table().filter(|table| has_comma && matches!(table.rule, Rule::Sequence { .. }));
        let cells = table.map(Table::cells);
        // A group may have taken the value out of the alphabet.
        let value = field.notation.read(word).or(is_narrowed.then_some(-1));
        let (Some(cells), Some(value)) = (cells, value) else {
            let fix = "write count(g, '#') or count(a, 0), in double quotes";
            return mistake("`count` takes a list, string or grid, and one value that it can hold", fix);
        };
        if !field.counted.contains(&value) {
            field.counted.push(value);
        }
        field.keeps_items = true;
        let nth = field.counted.iter().take_while(|counted| **counted != value).count();
        Ok(Formula { places: 0, ..self.mention(id, Expr::Count { table: id, nth, cells: Box::new(cells) }) })
    }

    fn own_item(&mut self, context: &ItemContext) -> Parsed {
        let position = self.position()?;
        match self.offset_from_current(&position, context.id) {
            Some(Interval { low: 0.., .. }) => not_reached(&context.name),
            Some(Interval { low: -1, high: -1 }) => Ok(self.previous(context)),
            _ if context.is_first => Ok(self.previous(context)),
            _ => {
                let count = Expr::Position(context.id).with(Operator::Subtract, 1);
                let item = ItemAt { field: context.id, position: position.expr.clone(), count, numbers: None };
                self.once_known(self.own(Expr::Item(Box::new(item)), context.places), position)
            }
        }
    }

    fn cell(&mut self, id: FieldId, mut position: Formula, numbers: Option<Vec<i128>>) -> Parsed {
        let field = &self.builder.layout.fields[id];
        let name = field.name.clone();
        let table = field
            .table()
            .filter(|table| !matches!(table.form, CellForm::Digits(_)) && !matches!(table.rule, Rule::Graph(_)));
        let Some(table) = table else { return has_no_items(&name) };
        let (columns, count) = (table.columns.clone(), table.cells());
        if self.eat(&["["]) {
            let column = self.position()?;
            let is_inside = Expr::from(1)
                .with(Operator::AtMost, &column.expr)
                .with(Operator::Min, column.expr.clone().with(Operator::AtMost, &columns));
            let before = position.expr.with(Operator::Subtract, 1).with(Operator::Multiply, columns);
            position.expr = before.with(Operator::Add, &column.expr).with(Operator::Multiply, is_inside);
            position = self.once_known(position, column)?;
        } else if !matches!(columns, Expr::Constant(1)) {
            return mistake(format!("`{name}` has rows and columns"), format!("write {name}[row][column]"));
        }
        let item = ItemAt { field: id, position: position.expr.clone(), count, numbers };
        self.once_known(self.mention(id, Expr::Item(Box::new(item))), position)
    }

    /// Inside its repeat, only the rounds so far count.
    fn value_of_round(&mut self, id: FieldId, position: Formula, numbers: Option<Vec<i128>>) -> Parsed {
        let layout = &self.builder.layout;
        let field = &layout.fields[id];
        let repeat = &layout.repeats[field.repeat];
        let is_repeated = repeat.role == Role::Lines && matches!(field.kind, Kind::Single);
        let Some(parent) = repeat.parent.filter(|_| is_repeated) else { return has_no_items(&field.name) };
        let item = |count: Expr| {
            Expr::Item(Box::new(ItemAt { field: id, position: position.expr.clone(), count, numbers: numbers.clone() }))
        };
        let ended_at =
            self.builder.closed_at[field.repeat].filter(|_| !layout.is_within(position.repeat, field.repeat));
        let formula = match (ended_at, self.offset_from_current(&position, id)) {
            (Some(known_at), _) => {
                Formula { repeat: parent, known_at, ..self.mention(id, item(repeat.rounds.clone())) }
            }
            (None, Some(Interval { low: 1.., .. })) => return not_reached(&field.name),
            (None, Some(Interval { low: 0, high: 0 })) => {
                self.mention(id, numbers.clone().map_or(Expr::Value(id), |numbers| Expr::Chosen(id, numbers)))
            }
            (None, _) => self.mention(id, item(Expr::Position(id))),
        };
        self.once_known(formula, position)
    }
}

fn not_reached(name: &str) -> Parsed {
    mistake(format!("this item of `{name}` is not known yet"), format!("look back instead, as in {name}[i - 1]"))
}

fn has_no_items(name: &str) -> Parsed {
    let fix = "use [ ] on a list, a string, a grid, or a single value of a repeat";
    mistake(format!("`{name}` has no items to pick from"), fix)
}
