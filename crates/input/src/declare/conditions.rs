//! The conditions of `require`.

use super::{
    branches::exclude_branch,
    builder::Builder,
    formula::{Formula, Parser},
    spec::{Node, Result},
};

/// A condition that names a value of several branches holds in each branch that has all its names.
pub(super) fn declare_requirement(builder: &mut Builder, node: &Node) -> Result<()> {
    let text = node.text()?.trim();
    let branches = builder.layout.branches_named_in(text);
    if branches.is_empty() {
        let formula = parse_condition(builder, node)?;
        return builder.add_condition(formula.expr, formula.repeat, node, text.into()).map(drop);
    }
    let mut mistakes = Vec::new();
    for branch in &branches {
        builder.branch_in_view = Some(*branch);
        let parsed = parse_condition(builder, node);
        builder.branch_in_view = None;
        match parsed {
            Ok(formula) if builder.layout.extent(&formula.expr).value() == Some(0) => {
                exclude_branch(builder, *branch, node)?
            }
            Ok(formula) => builder.add_condition(formula.expr, formula.repeat, node, text.into()).map(drop)?,
            Err(mistake) => mistakes.push(mistake),
        }
    }
    if mistakes.len() == branches.len() { Err(mistakes.remove(0)) } else { Ok(()) }
}

fn parse_condition(builder: &mut Builder, node: &Node) -> Result<Formula> {
    let mut parser = Parser::new(builder, None, node.text()?);
    let parsed = parser.written().and_then(|parsed| parser.finish().map(|()| parsed));
    let (formula, text) = parsed.map_err(|mistake| node.locate(mistake))?;
    if !formula.is_test {
        return Err(node.mistake(format!("`{text}` is not a condition"), "compare two things, as in n * m <= 1e6"));
    }
    if builder.closed_at[formula.repeat].is_some_and(|closed_at| formula.known_at >= closed_at) {
        let message = "this is tested in each round of a repeat, but uses a value that is known only after it";
        return Err(node.mistake(message, "use sum(...) of the repeated value, or move the other before the repeat"));
    }
    if builder.layout.lists_positioned_in(&formula.expr).len() > 1 {
        return Err(node.mistake("this uses the indices of two lists", "use one of them for both"));
    }
    Ok(formula)
}
