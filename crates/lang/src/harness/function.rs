//! Finds the function or the class that a problem asks for among a submission's files.

use super::{
    NodeType,
    class::{self, ArgumentClass, Member},
    dialect::Dialect,
};
use crate::syntax::{Declared, Definition, Syntax, Tree};
use grade_base::{
    call::{Collection, Form, Signature},
    diagnostic,
    source::SourceFile,
};
use std::sync::Arc;

/// A submission's function, whose parameters have been matched to a problem's call, or its class.
#[derive(Clone, Debug)]
pub struct Function {
    pub signature: Arc<Signature>,
    pub dialect: &'static Dialect,
    /// A function's `parameters` are never None. A class's are those of its constructor.
    pub definition: Definition,
    /// The index of its file among those searched.
    pub file: usize,
    /// One for each of the signature's methods.
    pub(super) members: Vec<Member>,
    pub(crate) classes: Vec<ArgumentClass>,
    /// Those of a linked list and of a binary tree.
    pub(super) nodes: [NodeType; 2],
}

/// Why no function of a submission's can be called, although the submission may well compile.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    pub summary: String,
    pub line: Option<usize>,
}

impl Mismatch {
    pub(crate) fn of_parameters(found: &Definition) -> Self {
        Self { summary: format!("`{}` has the wrong parameters or result", found.name), line: Some(found.line) }
    }
}

impl Function {
    /// Searches the files whose paths pass `is_own`.
    pub(crate) fn find(
        files: &[SourceFile],
        is_own: &dyn Fn(&str) -> bool,
        dialect: &'static Dialect,
        signature: &Arc<Signature>,
    ) -> Result<Self, Mismatch> {
        let names = dialect.spellings(&signature.name);
        let parse = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<(usize, Tree)> {
            let wanted = files.iter().enumerate().filter(|(_, source)| is_wanted(&source.path));
            wanted.filter_map(|(file, source)| Some((file, Tree::parse(&source.bytes, dialect.syntax)?))).collect()
        };
        let trees = parse(is_own);
        let found = |definition: Definition, file: usize| {
            // The author's files may have the nodes' type, or a class that the submission's extends.
            let needs_all =
                signature.has_nodes() || signature.form == Form::Class || !signature.argument_classes().is_empty();
            let all: Vec<_> = parse(&|_| needs_all).into_iter().map(|(file, tree)| (&files[file], tree)).collect();
            let members = class::members(signature, dialect, &all.iter().map(|(_, tree)| tree).collect::<Vec<_>>());
            let nodes = [Collection::LinkedList, Collection::BinaryTree]
                .map(|collection| NodeType::find(collection, &signature.nodes, &all));
            let classes = class::argument_classes(signature, &all);
            Self { signature: signature.clone(), dialect, definition, file, members, classes, nodes }
        };
        let wanted = dialect.name_of(signature);
        let missing = Mismatch { summary: format!("there is no {} `{wanted}`", signature.noun()), line: None };
        if signature.form == Form::Class {
            let defined = trees.iter().find_map(|(file, tree)| {
                Some((class::definition_in(tree, &signature.name, signature.parameters.len())?, *file))
            });
            // A class may also be a function, or the value of a variable.
            let otherwise = |(file, tree): &(usize, Tree)| {
                let function = tree.definitions().into_iter().find(|own| own.name == signature.name && !own.is_method);
                let line =
                    function.map(|own| own.line).or((dialect.driver().find_undeclared)(tree, &signature.name))?;
                Some((Definition { name: signature.name.clone(), line, ..Definition::default() }, *file))
            };
            let (definition, file) = defined.or_else(|| trees.iter().find_map(otherwise)).ok_or(missing)?;
            return Ok(found(definition, file));
        }
        let mut all = Vec::new();
        for (file, tree) in &trees {
            // In a script the last definition is the one that counts.
            all.extend(tree.definitions().into_iter().rev().map(|definition| (*file, definition)));
        }
        let (mut named, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(_, definition)| names.contains(&definition.name));
        named.sort_by_key(|(file, definition)| (definition.is_method, *file));
        if named.is_empty() {
            let undeclared = |(file, tree): &(usize, Tree)| {
                let find = |name: &String| Some((name.clone(), (dialect.driver().find_undeclared)(tree, name)?));
                let (name, line) = names.iter().find_map(find)?;
                Some((*file, Definition { name, line, ..Definition::default() }))
            };
            named.extend(trees.iter().find_map(undeclared));
        }

        for (file, definition) in &named {
            let definition = with_known_parameters(definition.clone(), dialect, signature);
            if (dialect.driver().accepts)(&definition, signature) {
                return Ok(found(definition, *file));
            }
        }
        if let Some((_, definition)) = named.first() {
            return Err(Mismatch::of_parameters(definition));
        }
        let similar = likeliest(&names[0], others.into_iter().map(|(_, other)| other).collect()).ok_or(missing)?;
        let summary = format!("there is `{}`, but no function `{wanted}`", similar.name);
        Err(Mismatch { summary, line: Some(similar.line) })
    }

    pub(crate) fn node_type(&self, collection: Collection) -> &NodeType {
        &self.nodes[usize::from(collection == Collection::BinaryTree)]
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.dialect.syntax
    }

    pub(crate) fn parameters(&self) -> &[Declared] {
        self.definition.parameters.as_deref().unwrap_or_default()
    }
}

/// Where the source does not fix the types, the starter's stand in.
fn with_known_parameters(definition: Definition, dialect: &Dialect, signature: &Signature) -> Definition {
    if definition.parameters.is_some() && !definition.is_generic {
        return definition;
    }
    let starter = dialect.starter(signature);
    match Tree::parse(starter.as_bytes(), dialect.syntax).and_then(|tree| tree.definitions().pop()) {
        Some(Definition { parameters, result, .. }) => {
            Definition { parameters, result, is_generic: true, ..definition }
        }
        None => definition,
    }
}

/// The definition with a name that is nearly right, or else the only one.
fn likeliest(name: &str, mut definitions: Vec<Definition>) -> Option<Definition> {
    definitions.retain(|definition| definition.name != "main");
    let near = diagnostic::near(name, definitions.iter().map(|definition| definition.name.as_str()));
    match (near.first(), &definitions[..]) {
        (Some(near), _) => definitions.iter().find(|definition| definition.name == *near).cloned(),
        (None, [only]) => Some(only.clone()),
        (None, _) => None,
    }
}
