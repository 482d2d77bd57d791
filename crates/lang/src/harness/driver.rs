//! What a language supplies so that a function in it can be called, and the steps that the languages share.

use super::{ArgumentClass, Function, NodeType, Staged, class::GETTER_PREFIXES, dialect::Dialect, fill_string, nodes};
use crate::syntax::{Definition, Kind, Node, Tree};
use grade_base::{
    call::{Collection, Form, Signature, Type, Value},
    source::SourceFile,
};
use itertools::Itertools;
use std::{cmp::Reverse, sync::Arc};

/// A driver reads a case's calls from stdin, makes them, and reports on them. Start from `CallDriver::new`.
pub(crate) struct CallDriver {
    /// The folder's `signature.yaml`, which is read as a `Dialect`.
    pub dialect: &'static str,
    /// Adds the driver to the files that the function was found among. None if its types cannot hold the values.
    pub join: fn(&Function, &mut Staged) -> Option<()>,
    /// Whether a definition's parameters and result fit the problem's call.
    pub accepts: fn(&Definition, &Signature) -> bool,
    /// The line of a function that exists although the grammar shows no definition with this name.
    pub find_undeclared: fn(&Tree, &str) -> Option<usize>,
    /// The arguments of a call, as the student would write them.
    pub spell_arguments: fn(&Function, &[Value]) -> Vec<String>,
    /// Whether a method is used as an attribute is, with no call.
    pub is_property: fn(Node) -> bool,
    /// How the driver finds a class whose objects are arguments.
    pub locate_class: fn(&ArgumentClass) -> String,
    /// Languages that share this have the same types of exception.
    pub exceptions: &'static str,
    /// Makes a submission without a driver into a program that does nothing, whose compile errors are all its own.
    pub add_stub: fn(&mut Staged),
    /// Stands where a `main` was taken out.
    pub empty_statement: &'static str,
}

impl CallDriver {
    pub(crate) const fn new(dialect: &'static str, join: fn(&Function, &mut Staged) -> Option<()>) -> Self {
        Self {
            dialect,
            join,
            accepts: |definition, signature| definition.accepts(signature, false),
            // Macros can hide a definition from the grammar.
            find_undeclared: |tree, name| {
                let mention = tree.tokens().find(|token| token.kind() == Kind::Name && token.is(name));
                mention.filter(|_| !tree.is_clean).map(|token| token.line())
            },
            spell_arguments: Function::spell_arguments,
            is_property: |_| false,
            locate_class: |class| class.file.clone().unwrap_or_default(),
            exceptions: "",
            add_stub: |_| {},
            empty_statement: "",
        }
    }
}

impl Definition {
    /// Its name after those of its owners.
    pub(crate) fn path(&self, separator: &str) -> String {
        [&self.owners[..], std::slice::from_ref(&self.name)].concat().join(separator)
    }

    /// A name with this definition's package in front of it.
    pub(crate) fn in_package(&self, name: &str) -> String {
        self.package.as_ref().map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"))
    }

    /// Whether the function takes one parameter for each argument, and returns what is due. With `spreads`, a variadic
    /// parameter takes any number of arguments, and otherwise one list.
    pub(crate) fn accepts(&self, signature: &Signature, spreads: bool) -> bool {
        let Some(parameters) = &self.parameters else { return false };
        let takes_any = spreads && parameters.iter().any(|parameter| parameter.is_variadic);
        let fewest = parameters.iter().filter(|own| !(own.is_optional || spreads && own.is_variadic)).count();
        let count = signature.parameters.len();
        let returns = self.result.base != "void" || self.result.depth > 0 || !signature.has_result();
        fewest <= count && (count <= parameters.len() || takes_any) && returns
    }
}

impl Function {
    /// See `CallDriver::join`.
    pub(crate) fn with_driver(&self, mut staged: Staged) -> Option<Staged> {
        (self.dialect.driver().join)(self, &mut staged).map(|()| staged)
    }

    /// Fills in a driver's text. A driver is valid code as it stands, so what differs between calls is marked inside
    /// its strings.
    ///
    /// | Mark | Stands for |
    /// |---|---|
    /// | `@FLAGS@` | those that apply of `class steps prints sets absent linked_list binary_tree` |
    /// | `@CALLEES@` | for the function or the constructor, and after a `;` for each method: `label,form,names,flags,mutates,bits,views` |
    /// | `@CLASSES@` | `name=path` for each class of an argument, with `;` between them; the path is that of its definition |
    /// | `@LIST_NODE@`, `@TREE_NODE@` | the type's name, and those of its value and its links |
    /// | `@LIST_FIELDS@`, `@TREE_FIELDS@` | the names that the value and, after a `,`, each link may have |
    ///
    /// A view has the fields that an object is compared by, with `/` between them, each as the names that it may have.
    /// `|` stands between views.
    pub(crate) fn fill(&self, driver: &str, file: &str) -> String {
        let signature = &self.signature;
        let is_class = signature.form == Form::Class;
        let owner = if is_class { self.definition.path("$") } else { self.definition.owners.join("$") };
        let owner = self.definition.in_package(&owner);
        let may_be_absent = |kind: &Type| matches!(kind, Type::Optional(_) | Type::None);
        let flags = words_that_hold([
            ("class", is_class),
            ("steps", signature.has_steps()),
            ("prints", signature.compares_prints()),
            ("sets", signature.has(Collection::Set)),
            ("absent", signature.has_nodes() || signature.types().any(may_be_absent)),
            ("linked_list", signature.has(Collection::LinkedList)),
            ("binary_tree", signature.has(Collection::BinaryTree)),
        ]);
        let methods = (0..signature.methods.len()).map(Some);
        let callees = [None].into_iter().chain(methods).map(|method| self.callee_entry(method)).join(";");
        let mut driver = driver.replace("@OWNER@", &owner).replace("@FUNCTION@", &self.definition.name);
        driver = driver.replace("@FLAGS@", &flags).replace("@CALLEES@", &callees);
        let locate = self.dialect.driver().locate_class;
        let classes = self.classes.iter().map(|class| format!("{}={}", class.definition.name, locate(class))).join(";");
        driver = fill_string(&driver, "CLASSES", &classes);
        driver = driver.replace("@LANGUAGE@", self.language_of_exceptions());
        for (mark, collection) in [("LIST", Collection::LinkedList), ("TREE", Collection::BinaryTree)] {
            let NodeType { class, file, value, links } = self.node_type(collection);
            let fields = nodes::field_names(collection, &signature.nodes).iter().map(|names| names.join(" ")).join(",");
            driver = driver.replace(&format!("@{mark}_NODE@"), &format!("{class} {value} {}", links.join(" ")));
            driver = driver.replace(&format!("@{mark}_FIELDS@"), &fields);
            driver = fill_string(&driver, &format!("{mark}_FILE"), file.as_deref().unwrap_or_default());
        }
        fill_string(&driver, "FILE", file)
    }

    fn callee_entry(&self, method: Option<usize>) -> String {
        let callee = self.signature.callee(method);
        let label = method.map(|index| self.signature.label(index)).unwrap_or_default();
        let form = match callee.form {
            Form::Function => "function",
            Form::Class => "constructor",
            Form::Method => "method",
            Form::Attribute => "attribute",
            Form::Assignment => "assignment",
            Form::Text => "text",
        };
        let names =
            if method.is_some() { self.dialect.member_names(callee).join(" ") } else { self.definition.name.clone() };
        let flags = words_that_hold([
            ("ignores", callee.returns == Type::Ignored),
            ("raises", !callee.effects.raises.is_empty()),
        ]);
        let mutates = callee.effects.mutates.iter().join(" ");
        let bits = callee.parameters.iter().map(|parameter| parameter.kind.bits()).join(" ");
        let view = |fields: Vec<Vec<String>>| fields.iter().map(|names| names.join(" ")).join("/");
        let views = self.views(callee).into_iter().map(view).join("|");
        format!("{label},{form},{names},{flags},{mutates},{bits},{views}")
    }

    /// For each kind of object that a call is compared by, the names that each field may have. `str` is its text.
    /// The views with more fields come first, since an object gets the first that it has all the fields of.
    pub(crate) fn views(&self, callee: &Signature) -> Vec<Vec<Vec<String>>> {
        let names = |(name, _): &(String, Type)| {
            if name == "str" { vec![name.clone()] } else { self.dialect.prefixed_names(name, GETTER_PREFIXES) }
        };
        let view = |object: &Type| object.fields().iter().map(names).collect_vec();
        callee.compared_objects().into_iter().map(view).sorted_by_key(|fields| Reverse(fields.len())).collect()
    }

    /// An exception's type is compared only between programs for which this is the same.
    pub fn language_of_exceptions(&self) -> &'static str {
        self.dialect.driver().exceptions
    }
}

fn words_that_hold<const N: usize>(words: [(&str, bool); N]) -> String {
    words.iter().filter(|(_, holds)| *holds).map(|(word, _)| *word).join(" ")
}

impl Dialect {
    /// Whether the language has types for all that the function takes and returns.
    pub fn can_express(&'static self, signature: &Arc<Signature>) -> bool {
        let names = &self.types;
        let has_type = |kind: &Type| match kind {
            Type::Collection(Collection::Map, _) => names.map.is_some(),
            Type::Collection(Collection::Set, _) => names.set.is_some(),
            Type::Collection(..) => names.node.is_some(),
            Type::Optional(_) => names.optional.is_some(),
            Type::Dict(_) => names.dict.is_some(),
            Type::Object(..) => self.object.is_some(),
            _ => true,
        };
        let raises = signature.callees().any(|callee| !callee.effects.raises.is_empty());
        if !signature.types().all(has_type)
            || signature.form == Form::Class && self.class.is_none()
            || raises && self.driver().exceptions.is_empty()
        {
            return false;
        }
        let files = vec![SourceFile::new("starter", self.starter(signature))];
        let Ok(function) = Function::find(&files, &|_| true, self, signature) else { return false };
        let parameters = signature.callees().flat_map(|callee| &callee.parameters);
        let widest = parameters.map(|parameter| parameter.kind.bits()).max().unwrap_or_default();
        self.types.max_bits.is_none_or(|most| widest <= most)
            && function.with_driver(Staged { files, ..Staged::default() }).is_some()
    }
}
