//! What a tree-sitter grammar calls the things that the shared analyses look for.

use super::{Declared, Definition, Node, Tree};

/// What a node is, in terms that hold for every language. A node has exactly one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Comment,
    /// A string literal, with its prefix and quotes. Code that is interpolated lies beneath it.
    String,
    Character,
    Number,
    /// The name of a variable, function, field, type or module.
    Name,
    /// Any other token of letters, such as `while` or `true`.
    Keyword,
    /// An operator or punctuation.
    Symbol,
    /// The definition of a function or method, with or without a name.
    Function,
    /// The definition of a class, struct, enum, interface or the like.
    Class,
    Call,
    Loop,
    Import,
    Other,
}

/// A finer property of a node. A node may have any number of tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Statement,
    /// A declaration, clause or the like, which similarity compares as it does a statement.
    StatementPart,
    /// Every child of this node is a statement.
    StatementList,
    ExpressionStatement,
    /// A package line, or part of an import.
    Preamble,
    Block,
    /// A `case` label with the statements after its colon.
    Case,
    /// A branch of a `match`, whose field `value` is an expression.
    Arm,
    Else,
    Clause,
    Parentheses,
    /// An operator between two operands.
    Operation,
    Assignment,
    /// The names directly in this node are introduced there.
    Binds,
    /// The names directly in this node are used there, even in a field such as `name` or `left`.
    Uses,
    /// `a, b` on one side of an assignment.
    NameList,
    /// The name that this node stands for is its last child.
    NameWrapper,
    /// A name with its field `scope` in front, as in `a::b`.
    Qualified,
    TypeName,
    Parameters,
    Modifiers,
    /// The name and parameters of a function that may be defined elsewhere.
    Prototype,
    MethodReference,
    Namespace,
    /// A block of methods for the type in its field `type`.
    Impl,
    /// A literal whose functions are methods.
    Object,
    /// A node in which a number is the size or an element of an array.
    ArrayPart,
    /// A macro with parameters.
    MacroDefinition,
    /// The text of a macro, which the grammar leaves as one token.
    MacroBody,
    /// The arguments of a macro, which the grammar leaves as a flat list of tokens.
    MacroArguments,
    /// Code that is compiled only under a condition.
    Conditional,
    // The constructs that a problem's `rules` can name.
    Lambda,
    Comprehension,
    Array,
    List,
    Dict,
    Set,
    Tuple,
    Slice,
    Pointer,
}

/// Node names with spaces between them. A name may start or end with `*`, which stands for any text.
pub(crate) type Table<T> = &'static [(T, &'static str)];

/// The naming conventions of tree-sitter, which hold for every grammar.
pub(crate) const USUAL_KINDS: Table<Kind> = &[(Kind::Name, "*identifier"), (Kind::Comment, "*comment")];
pub(crate) const USUAL_TAGS: Table<Tag> = &[
    (Tag::Block, "block"),
    (Tag::Else, "else_clause"),
    (Tag::Statement, "*statement"),
    (Tag::StatementPart, "*declaration *definition *_clause"),
    (Tag::Clause, "*_clause"),
    (Tag::StatementList, "block"),
    (Tag::ExpressionStatement, "expression_statement"),
    (Tag::Preamble, "package_* import_*"),
    (Tag::Parentheses, "parenthesized*"),
    (Tag::Operation, "binary_*"),
    (Tag::Assignment, "*assign*"),
    (Tag::Binds, "*param* *pattern* *declarator* *variable_declaration*"),
    (Tag::Uses, "*invocation* *binary* *qualified* *generic*"),
    (Tag::ArrayPart, "array_*"),
    (Tag::TypeName, "type_identifier"),
];

/// How one language's source is read. Start from `Grammar::new`, or from the grammar that this one extends.
pub(crate) struct Grammar {
    pub parser: fn() -> tree_sitter::Language,
    /// A grammar whose tables hold for this one too.
    pub extends: Option<&'static Grammar>,
    pub kinds: Table<Kind>,
    pub tags: Table<Tag>,
    /// Functions may share a name, and a method calls another by its name alone.
    pub has_overloads: bool,
    /// A function or a struct may be declared apart from its definition.
    pub has_prototypes: bool,
    /// Whether a source would crash the parser.
    pub crashes_parser: fn(&[u8]) -> bool,
    /// The module that a node loads, where that node is not of `Kind::Import`.
    pub loaded_module: fn(Node) -> Option<String>,
    /// Reads a parameter, or a function's result.
    pub declared: fn(Node) -> Declared,
    /// Corrects what the shared code has read of the function in the node.
    pub refine_definition: fn(Node, &mut Definition),
    /// The byte up to which a node is switched off, as by `#if 0`.
    pub disabled_until: fn(Node) -> Option<usize>,
    /// Whether a statement that counts runs may not be put into a block.
    pub refuses_counter: fn(Node) -> bool,
    /// The bodies of a file's macros, as a file of functions on the same lines.
    pub macros_as_functions: Option<fn(&Tree) -> Vec<u8>>,
}

impl Grammar {
    pub(crate) const fn new(parser: fn() -> tree_sitter::Language) -> Self {
        Self {
            parser,
            extends: None,
            kinds: &[],
            tags: &[],
            has_overloads: false,
            has_prototypes: false,
            crashes_parser: |_| false,
            loaded_module: |_| None,
            declared: Declared::read,
            refine_definition: |_, _| {},
            disabled_until: |_| None,
            refuses_counter: |_| false,
            macros_as_functions: None,
        }
    }

    /// This grammar, and then those that it extends.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |grammar| grammar.extends)
    }

    /// A node's kind, and one bit for each of its tags. `is_named` is false for a token such as `while` or `+`.
    pub(super) fn classify(&self, name: &str, is_named: bool) -> (Kind, u64) {
        if !is_named {
            return (if name.contains(char::is_alphabetic) { Kind::Keyword } else { Kind::Symbol }, 0);
        }
        let is_listed = |names: &str| names.split(' ').any(|pattern| matches(pattern, name));
        let mut kinds = self.lineage().flat_map(|grammar| grammar.kinds).chain(USUAL_KINDS);
        let tags = self.lineage().flat_map(|grammar| grammar.tags).chain(USUAL_TAGS);
        (
            kinds.find(|(_, names)| is_listed(names)).map_or(Kind::Other, |(kind, _)| *kind),
            tags.filter(|(_, names)| is_listed(names)).fold(0, |bits, (tag, _)| bits | 1 << *tag as u8),
        )
    }
}

/// Whether a node's name fits one entry of a `Table`.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let text = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(text),
        (true, false) => name.ends_with(text),
        (false, true) => name.starts_with(text),
        (false, false) => name == text,
    }
}
