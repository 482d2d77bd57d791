//! Which functions of a whole program are reachable. Only names are compared, and in doubt a function counts as
//! reachable.

use super::{
    Kind, Node, Tag,
    usage::{Function, Usage},
};
use std::collections::{HashMap, HashSet};

/// Functions that a runtime or a library calls, although the program never names them.
const CALLED_FROM_OUTSIDE: &str =
    "main _tmain init constructor toString toJSON valueOf equals hashCode compareTo compare run next";

/// The indices of the reachable functions. `callers` is the problem's own code that is built with the program, and may
/// call any function that it names.
pub(super) fn reachable(usage: &Usage, callers: &[&[u8]]) -> HashSet<usize> {
    let variables = usage.words.iter().filter(|word| word.is_variable);
    let variables: HashSet<_> = variables.map(|word| (word.file, word.within, word.node.bytes())).collect();
    let mut mentions: HashMap<Option<usize>, Vec<&[u8]>> = HashMap::new();
    for (at, word) in usage.words.iter().enumerate() {
        let is_renamed = usage.words.get(at + 1).is_some_and(|next| next.node.is("as"));
        let is_variable = word.is_bound || variables.contains(&(word.file, word.within, word.node.bytes()));
        if word.is_called || word.is_applied || is_renamed || !is_variable {
            mentions.entry(word.within).or_default().push(word.node.bytes());
        }
    }
    let mut unreached: HashMap<&[u8], Vec<usize>> = HashMap::new();
    let mut implied: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    for (index, function) in usage.functions.iter().enumerate() {
        unreached.entry(function.name.bytes()).or_default().push(index);
        if needs_no_mention(function) {
            implied.entry(function.within).or_default().push(index);
        }
    }
    let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
    mentions.entry(None).or_default().extend(callers.iter().flat_map(|code| code.split(is_separator)));

    let mut reached = HashSet::new();
    let mut pending = vec![None];
    while let Some(scope) = pending.pop() {
        let named = mentions.remove(&scope).into_iter().flatten().filter_map(|name| unreached.remove(name)).flatten();
        for function in named.chain(implied.remove(&scope).into_iter().flatten()) {
            pending.extend(reached.insert(function).then_some(Some(function)));
        }
    }
    reached
}

/// Whether a function may run as soon as the code around it does.
fn needs_no_mention(function: &Function) -> bool {
    let Function { node, name, .. } = *function;
    let is_special = name.bytes().starts_with(b"__") || CALLED_FROM_OUTSIDE.split(' ').any(|known| name.is(known));
    let owner = node.ancestors().find(|outer| outer.kind() == Kind::Class || outer.has(Tag::Impl));
    let may_override = function.is_member && !function.is_static() && owner.is_none_or(has_supertype);
    let is_operator = node.children().any(|part| part.tokens().next().is_some_and(|first| first.is("operator")));
    is_special || may_override || is_operator || function.is_handed_over()
}

/// Whether the heading of a class names anything besides the class.
fn has_supertype(class: Node) -> bool {
    let body_start = class.field("body").map_or(usize::MAX, |body| body.range().start);
    let heading = class.tokens().take_while(|token| !token.is("{") && token.range().start < body_start);
    heading.filter(|token| token.kind() == Kind::Name).nth(1).is_some()
}
