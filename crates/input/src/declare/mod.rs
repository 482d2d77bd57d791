//! From the YAML of `input`, `require` and a group's `with` to a checked `Layout`.
//!
//! `LineReader` goes through the entries, `value` sends each value to the module of its kind, `RangeReader` and
//! `formula` read the bounds, and all of them add to one `Builder`. `ambiguity` checks the finished layout.

mod ambiguity;
mod analysis;
mod big;
mod branches;
mod builder;
mod cell;
mod class;
mod conditions;
mod distinct;
mod formula;
mod graph;
mod items;
mod lines;
mod list;
mod narrowing;
mod range;
mod spec;
mod state;
mod string;
mod value;
mod words;

use crate::layout::{Layout, Role};
use builder::Builder;
use lines::LineReader;
use narrowing::Narrowing;
use spec::Result;

pub(crate) use spec::Node;

/// The layout of a problem's input, or of one group's, and its description.
pub(crate) fn declare<'a>(problem: &Node<'a>, group: Option<&Node<'a>>) -> Result<(Layout, Vec<String>)> {
    let narrowing = Narrowing { with: group.and_then(|group| group.get("with")), offered: Vec::new() };
    let mut builder = Builder { narrowing, ..Builder::default() };
    let args = problem.get("args").filter(|args| args.value.is_object());
    let class = problem.get("class");
    let first = args.clone().or(class.clone()).map_or_else(|| problem.require("input"), Ok)?;
    builder.open(&first, Role::Lines, 1.into());
    let mut reader = LineReader { builder, description: Vec::new() };
    args.iter().try_for_each(|args| reader.arguments(args))?;
    problem.get("input").iter().try_for_each(|input| reader.lines(input))?;
    class.iter().try_for_each(|_| reader.sequence(problem))?;
    let LineReader { mut builder, mut description } = reader;
    builder.close();
    builder.narrowing.check_narrowed_names(&builder.layout)?;
    for conditions in [Some(problem), group].into_iter().flatten().filter_map(|owner| owner.get("require")) {
        for condition in conditions.entries()? {
            description.push(format!("always: {}", condition.text()?.trim()));
            conditions::declare_requirement(&mut builder, &condition)?;
        }
    }
    if let Some(filter) = problem.get("filter") {
        description.push(format!("always: the program {} accepts it", filter.text()?));
    }
    let mut layout = builder.layout;
    layout.mark_sizes();
    ambiguity::check_hidden(&layout, problem)?;
    ambiguity::check_branches(&layout, problem)?;
    layout.with_items = (0..layout.fields.len()).filter(|id| layout.fields[*id].keeps_items).collect();
    Ok((layout, description))
}
