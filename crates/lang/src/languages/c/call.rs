//! Calls a function from a file that includes the function's own, which reaches even a static function.

use super::{
    grammar::{fields_of, macro_names},
    pointers::{self, Role},
};
use crate::{
    harness::{CallDriver, Function, Staged},
    syntax::{Definition, Syntax, Tree},
};
use grade_base::call::{Collection, Signature, Value};
use itertools::Itertools;

pub(crate) use pointers::has_only_bools;

pub(super) const DRIVER: CallDriver = CallDriver {
    accepts,
    spell_arguments,
    add_stub: |staged| add_stub(staged, Syntax(&super::SUPPORT), "c"),
    ..CallDriver::new(include_str!("signature.yaml"), |function, staged| {
        let main = main_with_pointers(function, staged, &function.definition.name, "")?;
        join(function, staged, "c", &main);
        Some(())
    })
};

fn roles(definition: &Definition, signature: &Signature) -> Option<Vec<Role>> {
    pointers::roles(signature, definition.parameters.as_deref()?, &definition.result)
}

pub(crate) fn accepts(definition: &Definition, signature: &Signature) -> bool {
    roles(definition, signature).is_some()
}

/// The arguments of a call, with the lengths and buffers that the function takes beside them.
pub(crate) fn spell_arguments(function: &Function, arguments: &[Value]) -> Vec<String> {
    let length = |value: &Value| if let Value::Text(text) = value { text.len() } else { value.items().len() };
    let roles = roles(&function.definition, &function.signature).unwrap_or_default();
    let spelled = roles.iter().zip(function.parameters()).map(|(role, parameter)| match *role {
        Role::Argument(index) => function.spell_argument(&arguments[index], parameter, index),
        Role::Length(index) => length(&arguments[index]).to_string(),
        Role::Columns(index) => arguments[index].items().first().map_or(0, length).to_string(),
        Role::RowLengths(index) => format!("{{{}}}", arguments[index].items().iter().map(length).join(", ")),
        Role::Buffer => parameter.name.clone(),
        Role::ResultLength | Role::ResultColumns | Role::ResultRowLengths => format!("&{}", parameter.name),
    });
    spelled.collect()
}

/// The lines that include the function's file.
pub(crate) fn inclusion(function: &Function, staged: &Staged) -> String {
    format!("#define main grade_own_main\n#include \"{}\"\n#undef main\n", staged.files[function.file].path)
}

/// The first flag is the lowest bit.
pub(crate) fn bits(flags: [bool; 3]) -> u8 {
    flags.into_iter().rev().fold(0, |bits, flag| bits * 2 + u8::from(flag))
}

/// The definition that tells `values.c` how to reply.
pub(crate) fn flags(signature: &Signature) -> String {
    let flags = [signature.has_steps(), signature.compares_prints(), signature.has(Collection::Set)];
    format!("int grade_flags = {};\n", bits(flags))
}

/// The driver's file for a function that takes lists as pointers. `callee` is the expression to call, and `owner`
/// declares the object in that expression, if it has one.
pub(crate) fn main_with_pointers(function: &Function, staged: &Staged, callee: &str, owner: &str) -> Option<String> {
    let Function { definition, signature, .. } = function;
    let trees: Vec<Tree> = staged.trees(function.syntax()).collect();
    let macros: Vec<String> = trees.iter().flat_map(macro_names).collect();
    let structs = |base: &str| trees.iter().find_map(|tree| fields_of(tree, base));
    let body = pointers::main_body(function, &roles(definition, signature)?, callee, &structs)?;
    let main = pointers::with_macros_aside(&macros, &format!("{owner}\ngrade_start();\n{body}"));
    Some(inclusion(function, staged) + &flags(signature) + &main)
}

/// Compiles `main` in place of the function's file. The driver's files get the suffix.
pub(crate) fn join(function: &Function, staged: &mut Staged, suffix: &str, main: &str) {
    let sources = staged.sources.clone();
    staged.remove_mains(function.syntax(), |path| sources.iter().any(|source| source == path));
    staged.sources.retain(|source| *source != staged.files[function.file].path);
    let entry = format!("grade_call.{suffix}");
    staged.add(&entry, main);
    staged.sources.insert(0, entry);
    staged.add("grade_call.h", include_str!("drivers/grade_call.h"));
    staged.add_source(&format!("grade_values.{suffix}"), include_str!("drivers/values.c"));
}

pub(crate) fn add_stub(staged: &mut Staged, syntax: Syntax, suffix: &str) {
    if staged.trees(syntax).all(|tree| tree.free_mains().is_empty()) {
        staged.add_source(&format!("grade_call.{suffix}"), "int main(void) { return 0; }\n");
    }
}
