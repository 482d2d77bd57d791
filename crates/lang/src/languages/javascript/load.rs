//! Makes a script safe to load for its function, although its top level may read input, exit or try the function out.
//!
//! Node cannot run a module a statement at a time, so each statement gets a guard, and one that fails ends alone.

use crate::syntax::{Kind, Node, Tag, Tree, Wrap, wrapped};
use std::collections::{HashMap, HashSet};

/// With these, a statement would take the driver's input, or end it.
const DISTURBING: [&str; 5] = ["stdin", "readFileSync", "readSync", "prompt", "exit"];

type Names = HashSet<String>;

/// The script with its guards. Every line keeps its number.
pub(super) fn guarded(tree: &Tree, bytes: &[u8], function: &str) -> Vec<u8> {
    let statements: Vec<Node> = tree.root().named_children().collect();
    let mut bodies: HashMap<String, Names> = HashMap::new();
    for statement in &statements {
        for name in defined_by(*statement) {
            bodies.entry(name).or_default().extend(free_names(*statement));
        }
    }
    let variables: Names = statements.iter().flat_map(|statement| bound_by(*statement)).collect();
    let mut needed = reached(Names::from([function.to_owned()]), &bodies, "");
    needed.retain(|name| variables.contains(name) && !bodies.contains_key(name) && name != function);

    let mut wraps: Vec<Wrap> = Vec::new();
    for statement in statements.into_iter().filter(|statement| !is_definition(*statement)) {
        let used = reached(free_names(statement), &bodies, function);
        // A loop that prints nothing may be filling a memo that the function hides.
        let tries_it = used.contains(function) && (used.contains("console") || statement.kind() != Kind::Loop);
        let disturbs = tries_it || DISTURBING.iter().any(|name| used.contains(*name));
        let is_idle = disturbs && used.is_disjoint(&needed) && !bound_by(statement).contains(function);
        let condition = if is_idle { "if(false)" } else { "" };
        if !statement.is_a("lexical_declaration variable_declaration") {
            wraps.push((statement.range(), format!("try{{{condition}"), "}catch{}".into()));
            continue;
        }
        // A declaration has to stay in the module's scope, so only its value is guarded.
        for declarator in statement.named_children() {
            let Some(value) = declarator.field("value") else { continue };
            let is_pattern = declarator.field("name").is_some_and(|name| name.kind() != Kind::Name);
            let awaits = value.tokens().any(|token| token.is("await"));
            let start = if awaits { "await(async()=>" } else { "(()=>" };
            let after = if is_pattern { ")}catch{}return[]})()" } else { ")}catch{}})()" };
            wraps.push((value.range(), format!("{start}{{try{{{condition}return("), after.into()));
        }
    }
    wrapped(bytes, &wraps)
}

/// Whether the statement only declares something, and so can neither fail nor stand in a block.
fn is_definition(statement: Node) -> bool {
    let is_directive = statement.tokens().next().is_some_and(|first| first.kind() == Kind::String);
    let is_plain = statement.is_a("lexical_declaration variable_declaration") || statement.kind() == Kind::Loop;
    let declares = statement.has(Tag::StatementPart) || statement.children().any(|child| child.has(Tag::Namespace));
    matches!(statement.kind(), Kind::Import | Kind::Comment)
        || is_directive
        || !defined_by(statement).is_empty()
        || declares && !is_plain
}

/// The functions, methods and classes that a statement defines.
fn defined_by(statement: Node) -> Vec<String> {
    let is_definition = |node: &Node| matches!(node.kind(), Kind::Function | Kind::Class);
    let is_inner = |node: &Node| node.is_inside(Kind::Call) || node.is_inside(Kind::Function);
    let name_of = |node: Node| node.defined_name().or_else(|| node.parent()?.field("key")).map(Node::joined);
    let definitions = statement.descendants().filter(is_definition).filter(|node| !is_inner(node));
    let mut names: Vec<String> = definitions.filter_map(name_of).collect();
    if statement.is_a("export_statement") {
        names.push(String::new());
    }
    if names.is_empty() {
        let holders = statement.named_children().filter_map(|part| part.field("name").or(part.field("left")));
        let is_wrapper = |name: &Node| name.parent().is_some_and(wraps_a_function);
        names.extend(holders.filter(is_wrapper).filter_map(|name| name.tokens().last()).map(Node::joined));
    }
    names
}

/// Whether the value is a plain call whose argument is a function, as in `const f = memoize(n => ...)`.
fn wraps_a_function(binding: Node) -> bool {
    let Some(call) = binding.field("value").or(binding.field("right")) else { return false };
    let is_plain = call.field("function").is_some_and(|called| called.kind() == Kind::Name);
    let mut arguments = call.field("arguments").into_iter().flat_map(Node::named_children);
    is_plain && arguments.any(|argument| argument.kind() == Kind::Function)
}

/// The variables that a statement or a function declares, outside any function that it holds.
fn bound_by(part: Node) -> Names {
    let is_around = |function: Node| !part.range().contains(&function.range().start) || function == part;
    let is_own = |node: &Node| node.enclosing(Kind::Function).is_none_or(is_around);
    let mut names = Names::new();
    for node in part.descendants() {
        // At the top level, a plain assignment makes a global.
        let is_global = part.kind() != Kind::Function && node.is_a("assignment_expression");
        let binds = is_global || node.is_a("for_in_statement variable_declarator arrow_function");
        let target =
            if node.fills("parameters") { Some(node) } else { node.field("left name parameter").filter(|_| binds) };
        let variables = target.filter(is_own).into_iter().flat_map(Node::tokens);
        names.extend(variables.filter(|token| token.kind() == Kind::Name && !is_default(*token)).map(Node::joined));
    }
    names
}

/// Whether a token is in the default value of a parameter.
fn is_default(token: Node) -> bool {
    let mut inside = std::iter::once(token).chain(token.ancestors()).take_while(|node| node.kind() != Kind::Function);
    inside.any(|node| node.fills("value right"))
        && token.ancestors().take_while(|node| node.kind() != Kind::Function).any(|node| node.fills("parameters"))
}

/// A statement's names, without the parameters and variables of the functions in it.
fn free_names(statement: Node) -> Names {
    let mut scopes: Vec<(usize, Names)> = Vec::new();
    let mut names = Names::new();
    for node in statement.descendants() {
        scopes.retain(|(end, _)| node.range().start < *end);
        if node.kind() == Kind::Function {
            scopes.push((node.range().end, bound_by(node)));
        } else if node.kind() == Kind::Name {
            let name = node.text().into_owned();
            if node.fills("property") || scopes.iter().all(|(_, locals)| !locals.contains(&name)) {
                names.insert(name);
            }
        }
    }
    names
}

/// The names, with all that their definitions use, however indirectly. The definition of `closed` is not entered.
fn reached(mut names: Names, bodies: &HashMap<String, Names>, closed: &str) -> Names {
    let mut waiting: Vec<String> = names.iter().cloned().collect();
    while let Some(name) = waiting.pop() {
        for used in bodies.get(&name).filter(|_| name != closed).into_iter().flatten() {
            if names.insert(used.clone()) {
                waiting.push(used.clone());
            }
        }
    }
    names
}
