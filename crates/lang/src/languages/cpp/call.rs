//! Calls a C++ function: with the library's types through templates, or with pointers as in C.
//! A class's methods are always called through templates.

use crate::{
    harness::{CallDriver, Function, Staged},
    languages::c::{call as c, grammar::macro_names},
    syntax::{Declared, Definition, Syntax},
};
use grade_base::call::{Collection, Form, NodeNames, Signature, Type};
use itertools::Itertools;

pub(super) const DRIVER: CallDriver = CallDriver {
    accepts: |definition, signature| {
        if takes_pointers(definition, signature) {
            c::accepts(definition, signature)
        } else {
            definition.accepts(signature, false)
        }
    },
    spell_arguments: |function, arguments| {
        let spell = if takes_pointers(&function.definition, &function.signature) {
            c::spell_arguments
        } else {
            Function::spell_arguments
        };
        spell(function, arguments)
    },
    exceptions: "cpp",
    add_stub: |staged| c::add_stub(staged, Syntax(&super::SUPPORT), "cpp"),
    ..CallDriver::new(include_str!("signature.yaml"), join)
};

const LIBRARY: &str =
    "#include <map>\n#include <optional>\n#include <set>\n#include <string>\n#include <tuple>\n#include <vector>\n";

fn has_objects(signature: &Signature) -> bool {
    signature.types().any(|kind| matches!(kind, Type::Object(..)))
}

fn takes_pointers(definition: &Definition, signature: &Signature) -> bool {
    let is_array = |declared: &Declared| declared.depth > usize::from(declared.base == "char");
    let declared = definition.parameters.iter().flatten().chain([&definition.result]);
    let kinds = signature.parameters.iter().map(|parameter| &parameter.kind).chain([&signature.returns]);
    let nodes = kinds.filter(|kind| matches!(kind, Type::Collection(collection, _) if collection.has_nodes()));
    signature.form == Form::Function
        && !has_objects(signature)
        && declared.filter(|declared| is_array(declared)).count() > nodes.count()
}

fn join(function: &Function, staged: &mut Staged) -> Option<()> {
    let definition = &function.definition;
    let (owner, callee) = if definition.is_method {
        (format!("static ::{} grade_owner;", definition.owners.join("::")), format!("grade_owner.{}", definition.name))
    } else {
        (String::new(), format!("::{}", definition.path("::")))
    };
    let main = if function.signature.form == Form::Class {
        main_for_class(function, staged)
    } else if takes_pointers(definition, &function.signature) {
        unbuffering(function).to_owned() + &c::main_with_pointers(function, staged, &callee, &owner)?
    } else {
        main_with_templates(function, staged, &callee, &owner)
    };
    c::join(function, staged, "cpp", &main);
    staged.add("grade_call.hpp", include_str!("drivers/grade_call.hpp"));
    staged.add("grade_class.hpp", include_str!("drivers/grade_class.hpp"));
    Some(())
}

/// What a call prints has to come before the report on it, even where `cout` has a buffer of its own.
fn unbuffering(function: &Function) -> &'static str {
    let code = "#include <iostream>\nstatic const auto &grade_unbuffered = std::cout << std::unitbuf;\n";
    if function.signature.compares_prints() { code } else { "" }
}

/// Includes the submission, and then our `header`. `declared` is written while the submission's macros still stand.
fn preamble(function: &Function, staged: &Staged, declared: &str, header: &str) -> String {
    let macros = staged.trees(function.syntax()).flat_map(|tree| macro_names(&tree));
    let undefined: String = macros.map(|name| format!("#undef {name}\n")).collect();
    let [list, tree] = [Collection::LinkedList, Collection::BinaryTree].map(|collection| {
        let node = function.node_type(collection);
        // No type has a field of this name.
        let link = |index: usize| node.links.get(index).filter(|_| function.signature.has(collection));
        [Some(&node.value), link(0), link(1)].map(|name| name.map_or("grade_none", String::as_str))
    });
    let fields = ["LIST_VALUE", "NEXT", "TREE_VALUE", "LEFT", "RIGHT"].iter().zip(list[..2].iter().chain(&tree));
    let defined: String = fields.map(|(field, name)| format!("#define GRADE_{field} {name}\n")).collect();
    let (inclusion, flags) = (c::inclusion(function, staged), c::flags(&function.signature));
    let has_views = function.signature.callees().any(|callee| !callee.compared_objects().is_empty());
    let defined = format!("{defined}#define GRADE_HAS_VIEWS {has_views}\n");
    let (objects, unbuffering) = (objects(function), unbuffering(function));
    format!("{inclusion}{declared}{undefined}{defined}#include \"{header}\"\n{objects}{flags}{unbuffering}")
}

/// Tells the driver how to make each class's objects, and by which fields to write those of each call.
fn objects(function: &Function) -> String {
    let Function { signature, dialect, .. } = function;
    let mut code = String::new();
    for class in &function.classes {
        let parameters = signature.callees().flat_map(|callee| &callee.parameters);
        let mut kinds = parameters.flat_map(|parameter| parameter.kind.parts());
        let kind = kinds.find(|kind| matches!(kind, Type::Object(own, _) if *own == class.definition.name));
        let fields = kind.into_iter().flat_map(Type::fields).map(|(_, field)| field);
        let (class, types) = (class.definition.path("::"), dialect.type_names(fields, signature).join(", "));
        code += &format!(
            "template <> struct grade_call::constructor<::{class}> {{ using type = std::tuple<{types}>; }};\n"
        );
    }
    code += "template <class T> bool grade_call::give_viewed([[maybe_unused]] T &object) {\n";
    for method in [None].into_iter().chain((0..signature.methods.len()).map(Some)) {
        let is_called = method.map_or("true".into(), |index| format!("grade_calls(\"{}\")", signature.label(index)));
        for view in function.views(signature.callee(method)) {
            let field = |names: &Vec<String>| {
                format!("std::tuple({})", ways(if names[0] == "str" { Form::Text } else { Form::Attribute }, names))
            };
            code += &format!(
                "if ({is_called} && give_fields(object, {})) return true;\n",
                view.iter().map(field).join(", ")
            );
        }
    }
    code + "return false;\n}\n"
}

/// The ways to reach a member with one of these names, of which the driver takes the first that compiles.
fn ways(form: Form, names: &[String]) -> String {
    let way = |name: &String| match form {
        Form::Method => format!("GRADE_METHOD({name})"),
        _ => format!("GRADE_METHOD({name}), GRADE_ATTRIBUTE({name})"),
    };
    if form == Form::Text {
        return "GRADE_STREAMED, GRADE_METHOD(to_string), GRADE_METHOD(toString), GRADE_METHOD(str)".into();
    }
    names.iter().map(way).join(", ")
}

/// The first argument of `grade_call::perform`.
fn perform_flags(callee: &Signature) -> u8 {
    let flags =
        [callee.returns == Type::Ignored, !callee.effects.raises.is_empty(), c::has_only_bools(&callee.returns)];
    c::bits(flags)
}

fn main_with_templates(function: &Function, staged: &Staged, callee: &str, owner: &str) -> String {
    // A generic function is called with the starter's types.
    let has_objects = has_objects(&function.signature);
    let library = if function.definition.is_generic || has_objects { LIBRARY } else { "" };
    let declared = format!("void grade_declared({});\n", function.parameters().iter().map(|own| &own.text).join(", "));
    let preamble =
        preamble(function, staged, &declared, if has_objects { "grade_class.hpp" } else { "grade_call.hpp" });
    let (mut taken, mut checks, mut arguments) = (String::new(), String::new(), Vec::new());
    for index in 0..function.signature.parameters.len() {
        let parameter = format!("grade_parameter<{index}>");
        taken += &format!("auto grade_{index} = grade_call::next<{parameter}>();\n");
        taken += &format!("auto grade_check{index} = grade_call::watch<{parameter}>(grade_{index}, {index});\n");
        checks += &format!("grade_check{index}();");
        arguments.push(format!("static_cast<{parameter} &&>(grade_{index})"));
    }
    // An argument that is compared afterwards is not moved from.
    let mut mutated = String::new();
    for index in &function.signature.effects.mutates {
        arguments[*index] = format!("grade_{index}");
        mutated += &format!(", grade_{index}");
    }
    let (arguments, flags) = (arguments.join(", "), perform_flags(&function.signature));
    format!(
        r#"{library}{preamble}template <class... Types> std::tuple<Types...> *grade_types(void (*)(Types...));
template <int Index> using grade_parameter =
    std::tuple_element_t<Index, std::remove_pointer_t<decltype(grade_types(grade_declared))>>;
int main() {{
    {owner}
    {taken}
    grade_start();
    grade_call::perform<{flags}>([&]() -> decltype(auto) {{ return {callee}({arguments}); }}{mutated});
    {checks}
}}
"#
    )
}

fn main_for_class(function: &Function, staged: &Staged) -> String {
    let Function { signature, dialect, definition, .. } = function;
    let class_of = |collection| signature.has(collection).then(|| function.node_type(collection).class.clone());
    let class = class_of(Collection::BinaryTree).or(class_of(Collection::LinkedList));
    let nodes = NodeNames { class, ..signature.nodes.clone() };
    let renamed = Signature { nodes, ..Signature::clone(signature) };
    let usual =
        |callee: &Signature| dialect.type_names(callee.parameters.iter().map(|parameter| &parameter.kind), &renamed);
    let mut branches = String::new();
    for (index, method) in signature.methods.iter().enumerate() {
        let may_be_attribute = method.form == Form::Method && method.parameters.is_empty();
        let ways = ways(if may_be_attribute { Form::Attribute } else { method.form }, &dialect.member_names(method));
        let mutated: String = method.effects.mutates.iter().map(|index| format!(", {index}")).collect();
        let (label, flags, types) = (signature.label(index), perform_flags(method), usual(method).join(", "));
        branches += &format!(
            "if (grade_calls(\"{label}\")) grade_call::use_member<{flags}, std::tuple<{types}>{mutated}>(*object, {ways});\n"
        );
    }
    // A template holds the type of the first value that a method takes.
    let held = signature.methods.iter().flat_map(usual).next().filter(|_| definition.is_generic);
    let class = definition.path("::") + &held.map(|held| format!("<{held}>")).unwrap_or_default();
    let own = usual(signature).join(", ");
    let wide = own.replace("<int", "<long long");
    let (preamble, flags) = (preamble(function, staged, "", "grade_class.hpp"), perform_flags(signature));
    format!(
        r#"{LIBRARY}{preamble}int main() {{
    static ::{class} *objects[2];
    grade_start();
    for (int index; (index = grade_next_statement()) >= 0;) {{
        auto &object = objects[index];
        if (grade_calls("") && !grade_call::make<{flags}, std::tuple<{own}>, std::tuple<{wide}>>(object)) break;
        {branches}
    }}
    for (auto &object : objects) delete std::exchange(object, nullptr);
}}
"#
    )
}
