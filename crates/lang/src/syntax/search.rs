//! Looks for what a rule names: a construct, a keyword or operator, or a function, type or module.

use super::{
    Kind, Node, Syntax, Tag, Tree, reach,
    usage::{Usage, Word, live_nodes},
};
use derive_more::Display;
use std::{collections::HashSet, str::FromStr};

/// The constructs that have no one keyword, by the names that rules give them.
const CONSTRUCTS: [(&str, Tag); 9] = [
    ("lambda", Tag::Lambda),
    ("comprehension", Tag::Comprehension),
    ("array", Tag::Array),
    ("list", Tag::List),
    ("dict", Tag::Dict),
    ("set", Tag::Set),
    ("tuple", Tag::Tuple),
    ("slice", Tag::Slice),
    ("pointer", Tag::Pointer),
];
const OPERATORS: &str = "+ - * / // % ** << >> & | ^ && || == != < > <= >=";

#[derive(Clone, Debug, Display, PartialEq, Eq)]
pub enum Feature {
    #[display("a loop")]
    Loop,
    #[display("recursion")]
    Recursion,
    #[display("a class")]
    Class,
    /// A function with a name, besides `main`.
    #[display("a function of its own")]
    Function,
    #[display("an import")]
    Import,
    #[display("`{_0}`")]
    Operator(String),
    /// A name as the rule spells it, such as `sorted`, `Arrays.sort`, `string.h` or `while`.
    #[display("`{_0}`")]
    Name(String),
}

impl FromStr for Feature {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let text = text.trim();
        let name = text.trim_end_matches("()").trim_start_matches(['.', '<']).trim_end_matches(['>', '!']);
        let is_name = |part: &str| part.chars().all(|letter| letter.is_alphanumeric() || "_$+-".contains(letter));
        Ok(match text.to_lowercase().as_str() {
            "loop" | "loops" => Self::Loop,
            "recursion" => Self::Recursion,
            "class" | "classes" => Self::Class,
            "function" | "functions" => Self::Function,
            "import" | "imports" => Self::Import,
            _ if OPERATORS.split(' ').any(|operator| operator == text) => Self::Operator(text.to_owned()),
            _ if name.starts_with(|first: char| first.is_alphabetic() || first == '_') && parts(name).all(is_name) => {
                Self::Name(name.to_owned())
            }
            _ => return Err(()),
        })
    }
}

impl Feature {
    /// The feature as `problem.yaml` spells it.
    pub fn key(&self) -> &str {
        match self {
            Self::Loop => "loop",
            Self::Recursion => "recursion",
            Self::Class => "class",
            Self::Function => "function",
            Self::Import => "import",
            Self::Operator(text) | Self::Name(text) => text,
        }
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', ':', '/']).filter(|part| !part.is_empty())
}

/// Where something was found: the file's index among those given, and the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: usize,
    pub line: usize,
}

/// The code of one program, ready to be searched.
pub struct Search<'a> {
    /// Each file, and then the macros of each.
    trees: Vec<(&'a str, &'a Tree<'a>)>,
    files: usize,
    usage: Usage<'a>,
    /// The functions to leave out: macros that are never used, and what the graded function never reaches.
    ignored: HashSet<usize>,
    ignores_top_level: bool,
    /// The functions that can run. Only these meet a requirement.
    reachable: HashSet<usize>,
}

/// Parses files of UTF-8, each given with the name that it is imported by, and searches them.
/// With `graded`, only the function of that name counts, with those that it calls.
/// `callers` is the code that a problem builds with these files.
/// The error is the place of a file that cannot be parsed.
pub fn search<T>(
    files: &[(&str, &[u8])],
    syntax: Syntax,
    graded: Option<&str>,
    callers: &[&[u8]],
    ask: impl FnOnce(&Search) -> T,
) -> Result<T, usize> {
    let parse = |(index, text)| Tree::parse(text, syntax).ok_or(index);
    let trees: Vec<Tree> = files.iter().map(|(_, text)| *text).enumerate().map(parse).collect::<Result<_, _>>()?;
    let macros: Vec<Vec<u8>> = trees.iter().filter_map(|tree| Some(tree.grammar.macros_as_functions?(tree))).collect();
    let macros = macros.iter().enumerate().map(|(index, text)| Tree::parse(text, syntax).ok_or(index));
    let macros: Vec<Tree> = macros.collect::<Result<_, _>>()?;
    let modules = files.iter().map(|(module, _)| *module).cycle();
    Ok(ask(&Search::new(modules.zip(trees.iter().chain(&macros)).collect(), files.len(), graded, callers)))
}

impl<'a> Search<'a> {
    fn new(trees: Vec<(&'a str, &'a Tree<'a>)>, files: usize, graded: Option<&str>, callers: &[&[u8]]) -> Self {
        let usage = Usage::of(&trees);
        let all = 0..usage.functions.len();
        let is_graded = |index: &usize| graded.is_some_and(|name| usage.functions[*index].name.is(name));
        let roots: Vec<usize> = all.clone().filter(is_graded).collect();
        let ignores_top_level = !roots.is_empty();
        let ignored = if ignores_top_level {
            let reached = usage.reached_from(roots);
            all.filter(|index| !reached.contains(index)).collect()
        } else {
            let used: HashSet<&[u8]> =
                usage.words.iter().filter(|word| !word.is_bound).map(|word| word.node.bytes()).collect();
            let is_unused_macro = |index: &usize| {
                let function = &usage.functions[*index];
                function.file >= files && !used.contains(function.name.bytes())
            };
            all.filter(is_unused_macro).collect()
        };
        let reachable =
            if ignores_top_level { (0..usage.functions.len()).collect() } else { reach::reachable(&usage, callers) };
        Self { trees, files, usage, ignored, ignores_top_level, reachable }
    }

    /// The feature's first use. With `surely`, a use is skipped if it may be the program's own name or another
    /// library's. Without it, a use in an unreachable function is skipped.
    pub fn find(&self, feature: &Feature, surely: bool) -> Option<Place> {
        let runs = |word: &Word| surely || word.within.is_none_or(|function| self.reachable.contains(&function));
        match feature {
            Feature::Recursion => {
                self.usage.recursion(surely, |word| self.counts(word) && runs(word)).map(|word| self.place(&word))
            }
            Feature::Loop => self.first_node(runs, |node| node.kind() == Kind::Loop || is_stray_loop(node)),
            Feature::Class => self.first_node(
                |_| true,
                |node| node.kind() == Kind::Class && node.defined_name().is_some_and(|name| self.usage.is_class(name)),
            ),
            Feature::Function => {
                let own = self.usage.functions.iter().find(|own| own.file < self.files && !own.name.is("main"))?;
                Some(Place { file: own.file, line: own.name.line() })
            }
            Feature::Import => self.first_import(|_| true),
            Feature::Operator(operator) => self.first_word(|word| runs(word) && is_operator(word.node, operator)),
            Feature::Name(name) => {
                let wanted: Vec<&str> = parts(name).collect();
                let construct = CONSTRUCTS.iter().find(|(construct, _)| construct == name);
                let is_construct = |node: Node| construct.is_some_and(|(_, tag)| node.has(*tag));
                let imported = || {
                    self.first_import(|path| {
                        let path: Vec<&str> = parts(path).collect();
                        let is_own = self.trees.iter().any(|(module, _)| path.first() == Some(module));
                        path.windows(wanted.len()).any(|window| window == wanted)
                            && !(surely && is_own && self.files > 1)
                    })
                };
                let used = self.first_word(|word| (word.is_bound || runs(word)) && self.names(word, &wanted, surely));
                used.into_iter().chain(self.first_node(runs, is_construct)).min().or_else(imported)
            }
        }
    }

    fn names(&self, word: &Word, wanted: &[&str], surely: bool) -> bool {
        let [qualifiers @ .., last] = wanted else { return false };
        if !word.node.is(last) || word.node.is_inside(Kind::Import) {
            return false;
        }
        if word.node.kind() == Kind::Keyword {
            return !word.node.parent_has(Tag::Impl);
        }
        if self.usage.may_be_own(word) {
            let is_variable =
                !word.is_called && !self.usage.is_class(word.node) && self.usage.targets(word).0.is_empty();
            let is_graded_function = word.within.is_some_and(|index| self.usage.functions[index].name == word.node);
            return !surely && (!is_variable || is_graded_function) && qualifiers.is_empty();
        }
        match (qualifiers.last(), word.receiver) {
            (Some(qualifier), Some(receiver)) => {
                receiver.is(qualifier)
                    || self.is_alias(receiver, qualifier)
                    || !surely && self.usage.may_be_an_object(receiver)
            }
            _ => true,
        }
    }

    /// Whether the name stands for the module, as `np` does after `import numpy as np`.
    fn is_alias(&self, name: Node, module: &str) -> bool {
        let renames = |words: &[Word]| {
            words[1].node.is("as") && words[0].node.is(module) && words[2].node.bytes() == name.bytes()
        };
        self.usage.words.windows(3).any(renames)
    }

    fn counts(&self, word: &Word) -> bool {
        word.within.map_or(!self.ignores_top_level, |function| !self.ignored.contains(&function))
    }

    fn place(&self, word: &Word) -> Place {
        Place { file: word.file % self.files, line: word.node.line() }
    }

    fn first_word(&self, test: impl Fn(&Word) -> bool) -> Option<Place> {
        self.usage.words.iter().find(|word| self.counts(word) && test(word)).map(|word| self.place(word))
    }

    fn first_node(&self, runs: impl Fn(&Word) -> bool, test: impl Fn(Node) -> bool) -> Option<Place> {
        for (file, (_, tree)) in self.trees.iter().enumerate() {
            for node in live_nodes(tree).filter(|node| test(*node)) {
                // A node counts if its first word does.
                let start = (file, node.range().start);
                let first = self.usage.words.partition_point(|word| (word.file, word.node.range().start) < start);
                if self.usage.words.get(first).is_some_and(|word| self.counts(word) && runs(word)) {
                    return Some(Place { file: file % self.files, line: node.line() });
                }
            }
        }
        None
    }

    fn first_import(&self, test: impl Fn(&str) -> bool) -> Option<Place> {
        self.trees[..self.files].iter().enumerate().find_map(|(file, (_, tree))| {
            let import = tree.imports().into_iter().find(|import| test(&import.path))?;
            Some(Place { file, line: import.line })
        })
    }
}

/// The keyword of a loop that the grammar did not read as one, as within a macro.
fn is_stray_loop(node: Node) -> bool {
    let is_unread = node.parent().is_some_and(|parent| parent.is_error() || parent.has(Tag::MacroArguments));
    is_unread && node.is_any(&["for", "while"])
}

/// Whether the token is this operator between two values, so that `*` is no pointer and `-` no sign. `*=` counts as `*`.
fn is_operator(token: Node, operator: &str) -> bool {
    let is_assignment =
        !["<", ">"].contains(&operator) && token.bytes().strip_suffix(b"=") == Some(operator.as_bytes());
    let is_infix = token.parent_has(Tag::Operation) || token.parent_has(Tag::Assignment);
    token.kind() == Kind::Symbol && (token.is(operator) || is_assignment) && is_infix
}

#[cfg(test)]
mod tests;
