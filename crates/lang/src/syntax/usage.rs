//! Which names a program makes up, which it takes from its language or a library, and what calls what.
//!
//! There are no types here, so some questions stay open. Each answer says whether it is sure.

use super::{Kind, Node, Tag, Tree};
use std::collections::{HashMap, HashSet, VecDeque};

/// No call is compared with more definitions of one name.
const MAX_NAMESAKES: usize = 16;
const OWN_OBJECT: [&str; 4] = ["this", "self", "Self", "cls"];
/// Prefixes of the methods that call a lambda, as in `f.apply(1)`, in languages where `f(1)` does not.
const APPLYING: [&str; 7] = ["apply", "accept", "test", "call", "invoke", "run", "get"];

/// One name or keyword in the code.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub file: usize,
    pub node: Node<'a>,
    /// The token before its `.`, `::` or `->`.
    pub receiver: Option<Node<'a>>,
    pub is_called: bool,
    /// It would be called if it were a lambda, as `f` is in `f.apply(1)`.
    pub is_applied: bool,
    /// The program introduces the name here.
    pub is_bound: bool,
    /// The program introduces the name here, and not as a function's.
    pub is_variable: bool,
    /// The innermost function with a name that it stands in.
    pub within: Option<usize>,
}

pub(super) struct Function<'a> {
    pub file: usize,
    pub node: Node<'a>,
    pub name: Node<'a>,
    pub is_member: bool,
    /// The innermost function with a name that it stands in.
    pub within: Option<usize>,
}

impl Function<'_> {
    pub(super) fn is_static(&self) -> bool {
        let modifiers = self.node.children().filter(|child| child.has(Tag::Modifiers));
        modifiers.flat_map(Node::children).any(|word| word.is("static"))
    }

    /// Whether it is given to other code where it is defined: as an argument, a property, or a method of a nameless class.
    pub(super) fn is_handed_over(&self) -> bool {
        let node = self.node;
        let is_local_method = self.within.is_some() && !node.has(Tag::Lambda) && node.grammar().has_overloads;
        let mut expression =
            node.ancestors().take(3).take_while(|outer| !outer.has(Tag::Block) && !outer.has(Tag::Statement));
        is_local_method || self.name.fills("attribute property") || expression.any(|outer| outer.kind() == Kind::Call)
    }
}

/// The words and functions of all the files of one program.
#[derive(Default)]
pub(super) struct Usage<'a> {
    pub words: Vec<Word<'a>>,
    pub functions: Vec<Function<'a>>,
    by_name: HashMap<&'a [u8], Vec<usize>>,
    /// The program's classes and modules.
    owners: HashSet<&'a [u8]>,
    /// Every other name that the program introduces.
    variables: HashSet<&'a [u8]>,
}

impl<'a> Usage<'a> {
    /// Each tree comes with the name that its file is imported by.
    pub(super) fn of(files: &[(&'a str, &'a Tree<'a>)]) -> Self {
        let mut usage = Self::default();
        for (file, (module, tree)) in files.iter().enumerate() {
            if files.len() > 1 && !tree.grammar.has_overloads {
                usage.owners.insert(module.as_bytes());
            }
            usage.read(file, tree);
        }
        usage
    }

    fn read(&mut self, file: usize, tree: &'a Tree<'a>) {
        let mut open: Vec<usize> = Vec::new();
        let mut tokens: Vec<(Node, Option<usize>)> = Vec::new();
        let mut defined = HashSet::new();
        let mut called = HashSet::new();
        for node in live_nodes(tree) {
            while open.last().is_some_and(|index| self.functions[*index].node.range().end <= node.range().start) {
                open.pop();
            }
            match (node.kind(), || node.defined_name()) {
                (Kind::Function, name) => {
                    let Some(name) = name() else { continue };
                    defined.insert(name.range());
                    let within = open.last().copied();
                    open.push(self.functions.len());
                    self.by_name.entry(name.bytes()).or_default().push(self.functions.len());
                    self.functions.push(Function { file, node, name, is_member: is_member(node, name), within });
                }
                (Kind::Class, name) if !is_mere_mention(node) => self.owners.extend(name().map(Node::bytes)),
                (Kind::Call, _) => called.extend(node.callee().map(Node::range)),
                (Kind::Name | Kind::Keyword | Kind::Symbol, _) => tokens.push((node, open.last().copied())),
                _ => {}
            }
        }
        for (at, &(node, within)) in tokens.iter().enumerate() {
            let before = |count: usize| at.checked_sub(count).map(|earlier| tokens[earlier].0);
            // Outside C and C++, an arrow leads to the body of a lambda or a `case`.
            let qualifies =
                |token: Node| token.is_any(&[".", "::", "?."]) || token.is("->") && tree.grammar.has_prototypes;
            let is_qualified = before(1).is_some_and(qualifies);
            let is_bound = node.kind() == Kind::Name && (defined.contains(&node.range()) || is_bound(node));
            let is_variable = is_bound && !defined.contains(&node.range()) && !node.parent_has(Tag::Prototype);
            if is_variable {
                self.variables.insert(node.bytes());
            }
            // In a macro's arguments and in code that does not fit the grammar, only the bracket shows a call.
            let has_arguments = tokens.get(at + 1).is_some_and(|(next, _)| next.is("("));
            let is_reference = node.parent_has(Tag::MethodReference);
            let is_called =
                !is_bound && (has_arguments || called.contains(&node.range()) || is_reference && is_qualified);
            // A string's quote is a symbol too, so there is always a token to be the receiver.
            let receiver = before(2).filter(|_| is_qualified);
            let applies = |method: Node| APPLYING.iter().any(|start| method.bytes().starts_with(start.as_bytes()));
            let is_applied = matches!(tokens[at + 1..], [(dot, _), (method, _), ..] if dot.is(".") && applies(method));
            self.words.push(Word { file, node, receiver, is_called, is_applied, is_bound, is_variable, within });
        }
    }

    /// The program's own functions that a word may stand for, and whether it surely calls the first.
    pub(super) fn targets(&self, word: &Word) -> (Vec<usize>, bool) {
        let name = word.node.bytes();
        let is_shadowed = self.variables.contains(name);
        if word.is_bound || is_shadowed && !word.is_called && !word.is_applied {
            return (Vec::new(), false);
        }
        let has_overloads = word.node.grammar().has_overloads;
        let is_own_receiver = word.receiver.is_none_or(|receiver| self.is_own(receiver));
        let fits = |function: &Function| match word.receiver {
            None => !function.is_member || has_overloads,
            Some(_) if is_own_receiver => true,
            Some(receiver) => function.is_member && !function.is_static() && self.may_be_an_object(receiver),
        };
        let namesakes = self.by_name.get(name).into_iter().flatten().copied().take(MAX_NAMESAKES);
        let targets: Vec<usize> = namesakes
            .filter(|index| fits(&self.functions[*index]))
            .filter(|index| word.is_called || !is_shadowed || self.functions[*index].node.has(Tag::Lambda))
            .filter(|index| !has_overloads || takes_arguments(&self.functions[*index], word.node))
            .collect();
        let is_sure = word.is_called && is_own_receiver && !is_shadowed && targets.len() == 1;
        (targets, is_sure)
    }

    /// Whether a word may name something that the program made itself.
    pub(super) fn may_be_own(&self, word: &Word) -> bool {
        let name = word.node.bytes();
        let is_variable = self.variables.contains(name) && !word.is_called && !word.node.has(Tag::TypeName);
        let is_owner = self.owners.contains(name) && word.receiver.is_none_or(|receiver| self.is_own(receiver));
        word.is_bound || is_variable || is_owner || !self.targets(word).0.is_empty()
    }

    /// Whether a token may be a value of any type, unlike `Arrays`, `std` or `super`.
    pub(super) fn may_be_an_object(&self, receiver: Node) -> bool {
        let is_super_call = receiver.is(")") && receiver.ancestors().nth(1).is_some_and(|call| call.is("super()"));
        receiver.kind() == Kind::Symbol && !is_super_call || self.variables.contains(receiver.bytes())
    }

    pub(super) fn is_class(&self, name: Node) -> bool {
        self.owners.contains(name.bytes())
    }

    fn is_own(&self, receiver: Node) -> bool {
        receiver.is_any(&OWN_OBJECT) || self.owners.contains(receiver.bytes())
    }

    /// A call that leads back to the function that makes it. With `surely`, only by calls that are beyond doubt.
    pub(super) fn recursion(&self, surely: bool, counts: impl Fn(&Word) -> bool) -> Option<Word<'a>> {
        let is_self_call =
            |word: &&Word| (word.is_called || word.is_applied) && calls_itself_as_parameter(word, surely);
        if let Some(word) = self.words.iter().filter(|word| counts(word)).find(is_self_call) {
            return Some(*word);
        }
        let mut calls: Vec<VecDeque<(usize, Word)>> = vec![VecDeque::new(); self.functions.len()];
        for word in self.words.iter().filter(|word| counts(word)) {
            let Some(caller) = word.within else { continue };
            let (targets, is_sure) = self.targets(word);
            calls[caller].extend(targets.into_iter().filter(|_| is_sure || !surely).map(|target| (target, *word)));
        }
        // Each call is followed once, depth first. One that leads to a function on the path closes a cycle.
        let mut is_on_path = vec![false; calls.len()];
        for start in 0..calls.len() {
            let mut path = vec![start];
            while let Some(function) = path.pop() {
                is_on_path[function] = true;
                match calls[function].pop_front() {
                    Some((target, word)) if is_on_path[target] => return Some(word),
                    Some((target, _)) => path.extend([function, target]),
                    None => is_on_path[function] = false,
                }
            }
        }
        None
    }

    /// These functions, and all that they may call.
    pub(super) fn reached_from(&self, mut pending: Vec<usize>) -> HashSet<usize> {
        let mut targets: Vec<Vec<usize>> = vec![Vec::new(); self.functions.len()];
        for word in &self.words {
            if let Some(caller) = word.within {
                targets[caller].extend(self.targets(word).0);
            }
        }
        for (index, function) in self.functions.iter().enumerate() {
            if let Some(outer) = function.within.filter(|_| function.is_handed_over()) {
                targets[outer].push(index);
            }
        }
        let mut reached = HashSet::new();
        while let Some(function) = pending.pop() {
            if reached.insert(function) {
                pending.extend(&targets[function]);
            }
        }
        reached
    }
}

/// Whether a called word is the parameter through which a lambda gets itself: `go` in `[](auto go) { go(go); }`.
fn calls_itself_as_parameter(word: &Word, surely: bool) -> bool {
    let name = word.node.bytes();
    let Some(function) = word.node.enclosing(Kind::Function) else { return false };
    let body_start = function.field("body").map_or(0, |body| body.range().start);
    let heading = || function.tokens().take_while(|token| token.range().start < body_start);
    if word.receiver.is_some() || heading().all(|token| token.bytes() != name || Some(token) == function.defined_name())
    {
        return false;
    }
    let arguments = word.node.ancestors().take(2).find_map(|call| call.field("arguments"));
    let is_passed_on = arguments.is_some_and(|list| list.named_children().any(|argument| argument.bytes() == name));
    let is_lambda = function.has(Tag::Lambda);
    // A combinator or C++23's `this auto` supplies the argument.
    let mut before_name = heading().take_while(|token| token.bytes() != name).skip_while(|token| !token.is("("));
    let is_supplied =
        is_lambda && word.is_called && (word.node.is("self") || before_name.any(|token| token.is("this")));
    is_passed_on && (word.is_called || is_lambda && !surely) || is_supplied && !surely
}

/// The nodes of a file, without code that is switched off, as by `#if 0` or `if (false)`.
pub(super) fn live_nodes<'a>(tree: &'a Tree<'a>) -> impl Iterator<Item = Node<'a>> {
    let mut dead_until = 0;
    tree.nodes().filter(move |node| {
        dead_until = dead_until.max((tree.grammar.disabled_until)(*node).unwrap_or(0));
        if node.fills("consequence") && node.parent().and_then(|branch| branch.field("condition")).is_some_and(is_false)
        {
            dead_until = dead_until.max(node.range().end);
        }
        node.range().start >= dead_until
    })
}

fn is_false(condition: Node) -> bool {
    ["0", "false", "False"].contains(&condition.text().trim_matches(['(', ')', ' ']))
}

/// Whether the program introduces the name at this place.
fn is_bound(name: Node) -> bool {
    // `a, b = ...` and `self.a = ...`.
    let node =
        name.parent().filter(|parent| parent.has(Tag::NameList) || name.fills("attribute property")).unwrap_or(name);
    let Some(parent) = node.parent() else { return false };
    if parent.has(Tag::Uses) || parent.kind() == Kind::Class && is_mere_mention(parent) {
        false
    } else if node.is_in_a_field() {
        node.fills("name left declarator pattern alias parameter")
    } else {
        parent.has(Tag::Binds) && !name.has(Tag::TypeName)
    }
}

/// Whether a class node only names its class, as `struct point` does in `struct point p;`.
fn is_mere_mention(class: Node) -> bool {
    class.grammar().has_prototypes && class.field("body").is_none()
}

fn is_member(function: Node, name: Node) -> bool {
    let is_owner = |outer: &Node| outer.kind() == Kind::Class || outer.has(Tag::Impl) || outer.has(Tag::Object);
    let outer = function.ancestors().find(|outer| is_owner(outer) || outer.kind() == Kind::Function);
    outer.is_some_and(|outer| is_owner(&outer))
        || name.parent_has(Tag::Qualified)
        || function.field("receiver").is_some()
}

/// Whether the function may take the arguments of the call at `name`. False only where both can be counted, and do not
/// fit.
fn takes_arguments(function: &Function, name: Node) -> bool {
    let call = name.ancestors().take(4).find(|outer| outer.kind() == Kind::Call && outer.callee() == Some(name));
    let Some(arguments) = call.and_then(|call| call.field("arguments")) else { return true };
    let own_parameters = function.name.ancestors().take(4).take_while(|outer| Some(*outer) != function.node.parent());
    let Some(parameters) = own_parameters.filter_map(|outer| outer.field("parameters")).next() else { return true };
    if parameters.tokens().any(|token| token.is("...")) {
        return true;
    }
    let declared = || parameters.named_children().filter(|parameter| !parameter.is("void"));
    let required = declared().filter(|parameter| parameter.field("default_value").is_none()).count();
    // Default arguments may stand in a prototype alone.
    let fewest = if name.grammar().has_prototypes && declared().count() == required { 0 } else { required };
    (fewest..=declared().count()).contains(&arguments.named_children().count())
}
