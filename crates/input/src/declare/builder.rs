//! A layout under construction, and the names that are in scope in it.

use super::{
    narrowing::Narrowing,
    spec::{Node, Result},
};
use crate::{
    expr::{Expr, FieldId, KnownItems, RepeatId, RepeatProgress},
    interval::Interval,
    layout::{Condition, ConditionId, Field, Gathering, Item, Kind, Layout, ROOT, Range, Repeat, Role},
    span::Notation,
};

const MAX_FIELDS: usize = 500;
pub(super) const KEYWORDS: [&str; 4] = ["and", "or", "not", "step"];

#[derive(Default)]
pub(super) struct Builder<'a> {
    pub layout: Layout,
    pub narrowing: Narrowing<'a>,
    /// The repeat that is being filled.
    pub repeat: RepeatId,
    /// Orders fields and the ends of repeats: it ticks once for each.
    pub clock: usize,
    pub declared_at: Vec<usize>,
    pub closed_at: Vec<Option<usize>>,
    /// Whether the values being declared are those of a `let`.
    pub is_hidden: bool,
    /// The name of each list's `index`. Lists may share one.
    pub list_indices: Vec<(String, FieldId)>,
    /// While a condition is read, the branch whose values its names stand for.
    pub branch_in_view: Option<RepeatId>,
    /// The fields from this one on may take the names of earlier ones, as a method's may take the constructor's.
    pub scope_start: FieldId,
}

impl Builder<'_> {
    pub(super) fn push(&mut self, item: Item) {
        self.layout.repeats[self.repeat].items.push(item);
    }

    pub(super) fn open(&mut self, node: &Node, role: Role, rounds: Expr) {
        let (id, field) = (self.layout.repeats.len(), self.layout.fields.len());
        let parent = (id != ROOT).then_some(self.repeat);
        if parent.is_some() {
            self.push(Item::Repeat(id));
        }
        self.layout.repeats.push(Repeat {
            parent,
            role,
            path: node.path.clone(),
            rounds,
            items: Vec::new(),
            fields: field..field,
            repeats: id..id,
            totals: Vec::new(),
            checks: Vec::new(),
            distinct: Vec::new(),
            sentinel: None,
            is_excluded: false,
            changes_counter: false,
            gathering: Gathering::Columns,
        });
        self.layout.start.progress.push(RepeatProgress::Waiting);
        self.closed_at.push(None);
        self.repeat = id;
    }

    /// Opens a repeat whose rounds make one value.
    pub(super) fn open_gathered(&mut self, node: &Node, rounds: Expr, gathering: Gathering) -> Result<()> {
        let outer = self.layout.repeats[self.repeat].gathering;
        if self.is_hidden || matches!(outer, Gathering::Collection(_) | Gathering::Optional) {
            return Err(node.mistake("this kind of value cannot go here", "use a single value, a string or a list"));
        }
        self.open(node, Role::Lines, rounds);
        self.layout.repeats[self.repeat].gathering = gathering;
        Ok(())
    }

    /// Opens a `one_of`, and gives the hidden field that chooses among its branches.
    pub(super) fn open_one_of(&mut self, name: &str, node: &Node, branches: usize) -> Result<FieldId> {
        self.open(node, Role::OneOf, 1.into());
        let choice = self.add_field(name, node, Kind::Choice, Range::indices(branches), Notation::INTEGER)?;
        self.layout.fields[choice].is_hidden = true;
        Ok(choice)
    }

    pub(super) fn close(&mut self) {
        let (fields, repeats) = (self.layout.fields.len(), self.layout.repeats.len());
        self.clock += 1;
        self.closed_at[self.repeat] = Some(self.clock);
        let repeat = &mut self.layout.repeats[self.repeat];
        (repeat.fields.end, repeat.repeats.end) = (fields, repeats);
        self.repeat = repeat.parent.unwrap_or(ROOT);
    }

    pub(super) fn check_name(&self, name: &str, node: &Node) -> Result<()> {
        check_spelling(name, node)?;
        let is_namesake = |field: &Field| field.name == name && !self.is_in_other_branch(field);
        if self.layout.fields[self.scope_start..].iter().any(is_namesake) {
            return Err(node.mistake(format!("there is already a value named `{name}`"), "rename one of them"));
        }
        if self.layout.fields.len() >= MAX_FIELDS {
            return Err(node.mistake(format!("an input may name {MAX_FIELDS} values"), "use a list or a repeat"));
        }
        Ok(())
    }

    pub(super) fn add_field(
        &mut self,
        name: &str,
        node: &Node,
        kind: Kind,
        range: Range,
        notation: Notation,
    ) -> Result<FieldId> {
        let extent = Interval { low: self.layout.extent(&range.low).low, high: self.layout.extent(&range.high).high };
        if matches!(kind, Kind::Single | Kind::Length(_)) {
            self.imply(range.is_filled(), node, format!("{name} has a value from {}", range.words()))?;
        }
        let id = self.layout.fields.len();
        let (name, path) = (name.to_owned(), node.path.clone());
        self.layout.fields.push(Field {
            name,
            path,
            kind,
            range,
            notation,
            repeat: self.repeat,
            is_hidden: self.is_hidden,
            ..Field::default()
        });
        self.layout.start.values.push(extent);
        self.layout.start.measures.push(None);
        self.items_of(id).any = extent;
        self.clock += 1;
        self.declared_at.push(self.clock);
        self.push(Item::Field(id));
        Ok(id)
    }

    /// What is known of a field's items. The field may be the next to be added, whose range can name its own items.
    pub(super) fn items_of(&mut self, id: FieldId) -> &mut KnownItems {
        let position = Interval { low: 1, high: i64::MAX.into() };
        let unknown =
            KnownItems { any: Interval::point(0), known: Vec::new(), position, big: None, counts: Vec::new() };
        let items = &mut self.layout.start.items;
        items.resize(items.len().max(id + 1), unknown);
        &mut items[id]
    }

    /// The field with this name. Of several, the one in the current branch.
    pub(super) fn find(&self, name: &str) -> Option<FieldId> {
        let fields = &self.layout.fields;
        let mut named =
            (self.scope_start..fields.len()).chain(0..self.scope_start).filter(|id| fields[*id].name == name);
        let here = self.branch_in_view.unwrap_or(self.repeat);
        let is_at_hand =
            |id: &FieldId| self.layout.is_within(here, self.layout.branch_around(fields[*id].repeat).unwrap_or(ROOT));
        named.clone().find(is_at_hand).or_else(|| named.next())
    }

    /// The innermost that is open.
    pub(super) fn branch(&self) -> Option<RepeatId> {
        self.layout.branch_around(self.repeat)
    }

    /// Whether the field is in a closed branch, so that a value of the open branch may have the same name.
    fn is_in_other_branch(&self, field: &Field) -> bool {
        self.branch().is_some()
            && self.layout.branch_around(field.repeat).is_some_and(|other| self.closed_at[other].is_some())
    }

    /// Adds a condition without which the next field could not exist. None when it always holds.
    pub(super) fn imply(&mut self, test: Expr, node: &Node, text: String) -> Result<Option<ConditionId>> {
        self.add_condition(test, self.repeat, node, text)
    }

    /// Adds a sum of `term` over the rounds of `repeat`, and gives its place in `KnownValues::totals`.
    pub(super) fn add_total(&mut self, repeat: RepeatId, term: Expr) -> usize {
        let slot = self.layout.start.totals.len();
        self.layout.start.totals.push(0);
        self.layout.repeats[repeat].totals.push((slot, term));
        slot
    }

    /// Adds a condition that the walk tests by other means than a formula.
    pub(super) fn add_rule(&mut self, node: &Node, text: String) -> ConditionId {
        self.layout.conditions.push(Condition { test: 1.into(), path: node.path.clone(), text, for_each: None });
        self.layout.conditions.len() - 1
    }

    /// The condition holds in each round of `repeat`.
    pub(super) fn add_condition(
        &mut self,
        test: Expr,
        repeat: RepeatId,
        node: &Node,
        text: String,
    ) -> Result<Option<ConditionId>> {
        let fix = "change this, or widen the ranges that it uses";
        match self.layout.extent(&test).value() {
            Some(0) => return Err(node.mistake(format!("it can never hold that {text}"), fix)),
            Some(_) => return Ok(None),
            None => {}
        }
        let id = self.layout.conditions.len();
        // The condition says nothing about an earlier value if the repeat might have no rounds.
        let binds = |builder: &Self, outer: RepeatId| {
            let mut between = builder.layout.enclosing(repeat).filter(|inner| !builder.layout.is_within(outer, *inner));
            between.all(|inner| builder.layout.extent(&builder.layout.repeats[inner].rounds).low > 0)
        };
        for field in test.fields() {
            if self.layout.fields.get(field).is_some_and(|declared| binds(self, declared.repeat)) {
                self.layout.fields[field].checks.push(id);
            }
        }
        test.each_part(&mut |part| {
            if let Expr::Total(total) = part
                && binds(self, total.repeat)
            {
                self.layout.repeats[total.repeat].checks.push(id);
            }
        });
        let for_each = self.layout.lists_positioned_in(&test).pop();
        self.layout.conditions.push(Condition { test, path: node.path.clone(), text, for_each });
        Ok(Some(id))
    }
}

pub(super) fn check_spelling(name: &str, node: &Node) -> Result<()> {
    let starts_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    if !starts_well || !name.chars().all(|next| next.is_alphanumeric() || next == '_') || KEYWORDS.contains(&name) {
        let fix = "use letters, digits and `_`; write `n: 1..9` with a space, and 1_000 without a comma";
        return Err(node.mistake(format!("`{name}` cannot be the name of a value"), fix));
    }
    Ok(())
}
