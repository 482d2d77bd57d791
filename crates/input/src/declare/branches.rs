//! The branches of a `one_of`, which a group or a condition may rule out.

use super::{
    builder::Builder,
    cell::Declared,
    range::RangeReader,
    spec::{Node, Result, Spec},
    value::declare_value,
    words,
};
use crate::{expr::RepeatId, interval::Operator, layout::ROOT};
use grade_base::yaml::Value;

/// Declares a value of a line. A group that narrows the word or number which tells branches apart keeps only the
/// branches that have it.
pub(super) fn declare_on_line(builder: &mut Builder, name: &str, spec: Spec) -> Result<Declared> {
    let Some(branch) = builder.branch() else { return declare_value(builder, name, &spec) };
    let whole = Spec { node: spec.node.clone(), narrowed: None };
    let own_words = if spec.node.value.is_array() { words::choices(&spec.node)? } else { Vec::new() };
    builder.narrowing.offered.extend(own_words.iter().map(|word| (name.to_owned(), word.clone())));
    let Some(narrowed) = &spec.narrowed else { return declare_value(builder, name, &spec) };

    if !own_words.is_empty() {
        let mut kept = words::choices(narrowed)?;
        kept.retain(|word| own_words.contains(word));
        if !kept.is_empty() {
            let kept = Value::from(kept);
            let narrowed = Some(Node { value: &kept, ..narrowed.clone() });
            return declare_value(builder, name, &Spec { narrowed, ..whole });
        }
    } else if let Some(number) = spec.node.value.as_str().and_then(|text| text.parse::<i128>().ok()) {
        let kept = RangeReader::new(builder).written_range(narrowed, 0)?;
        if (builder.layout.extent(&kept.low).low..=builder.layout.extent(&kept.high).high).contains(&number) {
            return declare_value(builder, name, &whole);
        }
    } else {
        return declare_value(builder, name, &spec);
    }
    exclude_branch(builder, branch, narrowed)?;
    declare_value(builder, name, &whole)
}

/// `node` is what rules the branch out.
pub(super) fn exclude_branch(builder: &mut Builder, branch: RepeatId, node: &Node) -> Result<()> {
    let one_of = builder.layout.repeats[branch].parent.unwrap_or(ROOT);
    builder.layout.repeats[branch].is_excluded = true;
    let excluded = builder.layout.repeats.iter().filter(|other| other.is_excluded && other.parent == Some(one_of));
    let choice = builder.layout.repeats[one_of].fields.start;
    if excluded.count() as i128 > builder.layout.start.values[choice].high {
        return Err(node.mistake("this rules out every branch of a `one_of`", "allow a value that one of them has"));
    }
    let is_left_out = builder.layout.repeats[branch].rounds.clone().with(Operator::Equal, 0);
    builder.add_condition(is_left_out, one_of, node, "each line is of a kind that is allowed here".into()).map(drop)
}
