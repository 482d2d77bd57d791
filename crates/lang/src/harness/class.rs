//! Finds the class that a problem asks for, and writes the calls on it as its language does.
//!
//! A driver finds each method as the language does, among the names that `Dialect::member_names` gives it. What is
//! read from the source here serves only to show a failure.

use super::{
    Function,
    dialect::{Dialect, fill},
};
use crate::syntax::{Definition, Kind, Node, Tag, Tree};
use grade_base::{
    call::{Form, OBJECT_NAMES, Signature, Statement},
    source::SourceFile,
};
use itertools::Itertools;
use std::sync::Arc;

/// What may stand before an attribute's name where it is read.
pub(super) const GETTER_PREFIXES: &[&str] = &["", "get_", "is_"];

/// A class whose objects are arguments. It is the submission's own, or provided.
#[derive(Clone, Debug)]
pub(crate) struct ArgumentClass {
    pub definition: Definition,
    /// None where no file shows it. A script may still import it.
    pub file: Option<String>,
}

/// How a submission offers one of the problem's methods.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub definition: Definition,
    /// It is read or assigned, and not called.
    pub is_attribute: bool,
}

impl Dialect {
    /// The names under which a method, an attribute or its getter or setter is looked for, in that order.
    pub(crate) fn member_names(&self, method: &Signature) -> Vec<String> {
        let prefixes: &[&str] = match method.form {
            Form::Assignment => &["set_", ""],
            Form::Method | Form::Attribute if method.parameters.is_empty() => GETTER_PREFIXES,
            _ => &[""],
        };
        self.prefixed_names(&method.name, prefixes)
    }

    pub(super) fn prefixed_names(&self, name: &str, prefixes: &[&str]) -> Vec<String> {
        prefixes.iter().flat_map(|prefix| self.spellings(&format!("{prefix}{name}"))).unique().collect()
    }
}

/// The class with this name, with the parameters of its constructor where the source shows them.
pub(super) fn definition_in(tree: &Tree, class_name: &str, parameters: usize) -> Option<Definition> {
    let class =
        tree.all(Kind::Class).rfind(|class| class.field("body").is_some() && class.field_is("name", class_name))?;
    let is_owner = |outer: &Node| outer.kind() == Kind::Class || outer.has(Tag::Namespace);
    let mut owners: Vec<String> =
        class.ancestors().filter(is_owner).filter_map(|outer| Some(outer.field("name")?.joined())).collect();
    owners.reverse();
    let is_constructor = |own: &Definition| own.name == class_name && own.takes(parameters);
    let parameters = tree.definitions().into_iter().find(is_constructor).and_then(|own| own.parameters);
    let mut definition =
        Definition { name: class_name.to_owned(), line: class.line(), owners, parameters, ..Definition::default() };
    (class.grammar().refine_definition)(class, &mut definition);
    Some(definition)
}

pub(super) fn argument_classes(signature: &Signature, files: &[(&SourceFile, Tree)]) -> Vec<ArgumentClass> {
    let class = |name: &str| {
        let defined = files.iter().find_map(|(file, tree)| Some((definition_in(tree, name, 0)?, file.path.clone())));
        let (definition, file) = defined.unzip();
        let definition = definition.unwrap_or_else(|| Definition { name: name.to_owned(), ..Definition::default() });
        ArgumentClass { definition, file }
    };
    signature.argument_classes().into_iter().map(class).collect()
}

pub(super) fn members(signature: &Signature, dialect: &Dialect, trees: &[&Tree]) -> Vec<Member> {
    let mut definitions: Vec<Definition> = trees.iter().flat_map(|tree| tree.definitions()).collect();
    definitions.retain(|definition| definition.is_method);
    definitions.sort_by_key(|definition| definition.owners.last() != Some(&signature.name));
    let member = |method: &Signature| {
        let names = dialect.member_names(method);
        let is_property = |name: &str| {
            let mut functions = trees.iter().flat_map(|tree| tree.all(Kind::Function));
            functions
                .any(|node| node.defined_name().is_some_and(|own| own.is(name)) && (dialect.driver().is_property)(node))
        };
        let fits = |own: &&Definition| names.contains(&own.name) && own.takes(method.parameters.len());
        if let Some(definition) = definitions.iter().find(fits) {
            return Member { is_attribute: is_property(&definition.name), definition: definition.clone() };
        }
        let may_be_attribute = method.parameters.is_empty() || method.form == Form::Assignment;
        let is_used = |name: &&String| trees.iter().any(|tree| tree.tokens().any(|token| token.is(name)));
        let attribute = names.iter().find(is_used).filter(|_| may_be_attribute);
        let name = attribute.unwrap_or(&names[0]).clone();
        Member { is_attribute: attribute.is_some(), definition: Definition { name, ..Definition::default() } }
    };
    signature.methods.iter().map(member).collect()
}

impl Definition {
    fn takes(&self, count: usize) -> bool {
        self.parameters.as_ref().is_none_or(|all| {
            (all.iter().filter(|parameter| !parameter.is_optional).count()..=all.len()).contains(&count)
        })
    }
}

impl Function {
    /// A call as an expression, or for a constructor the statement that keeps its object.
    pub fn spell_statement(&self, Statement { object, method, arguments }: &Statement) -> String {
        let (Some(forms), Form::Class) = (&self.dialect.class, self.signature.form) else {
            return self.spell_call(arguments);
        };
        let object = OBJECT_NAMES[*object];
        let Some(index) = *method else {
            let arguments = self.spell_arguments(arguments).join(", ");
            return fill(
                &forms.make,
                &[("object", object), ("class", &self.signature.name), ("arguments", &arguments)],
            );
        };
        let Member { definition, is_attribute } = self.members[index].clone();
        let method = Self { signature: Arc::new(self.signature.methods[index].clone()), definition, ..self.clone() };
        let name = &method.definition.name;
        match (method.signature.form, is_attribute) {
            (Form::Text, _) => fill(&forms.to_text, &[("object", object)]),
            (Form::Assignment, true) => format!("{object}.{name} = {}", method.spell_arguments(arguments).concat()),
            (_, true) => format!("{object}.{name}"),
            (_, false) => format!("{object}.{}", method.spell_call(arguments)),
        }
    }

    /// Code that makes the calls. It goes on after each whose index `raises`.
    pub fn spell_script(&self, statements: &[Statement], raises: impl Fn(usize) -> bool) -> String {
        let line = |(index, statement)| {
            let spelled = self.spell_statement(statement);
            match self.dialect.class.as_ref().filter(|_| self.signature.form == Form::Class) {
                Some(forms) if index + 1 < statements.len() && raises(index) => {
                    fill(&forms.guarded, &[("statement", &spelled)])
                }
                Some(forms) => spelled + &forms.end,
                None => spelled,
            }
        };
        statements.iter().enumerate().map(line).join("\n")
    }
}
