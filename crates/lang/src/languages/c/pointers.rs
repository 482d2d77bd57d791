//! C's ways of passing lists: which parameter takes what, and the `main` that calls such a function.

use crate::{harness::Function, syntax::Declared};
use grade_base::call::{Signature, Type};
use itertools::iproduct;
use std::fmt::Write;

/// What one of a function's parameters is given. The number is an argument's place in the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Argument(usize),
    Length(usize),
    Columns(usize),
    RowLengths(usize),
    /// Memory for the result.
    Buffer,
    ResultLength,
    ResultColumns,
    ResultRowLengths,
}

/// One way of passing the lengths that C's arrays lack.
#[derive(Clone, Copy)]
struct Convention {
    /// For a list of lists.
    lengths: Lengths,
    /// For a list of rows or of strings.
    row_lengths: Lengths,
    /// A string comes with its length.
    of_strings: bool,
}

/// Which lengths are passed beside an array.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lengths {
    None,
    Rows,
    RowsAndColumns,
}

/// The most common first.
const CONVENTIONS: [Convention; 6] = [
    Convention { lengths: Lengths::Rows, row_lengths: Lengths::Rows, of_strings: false },
    Convention { lengths: Lengths::RowsAndColumns, row_lengths: Lengths::Rows, of_strings: false },
    Convention { lengths: Lengths::RowsAndColumns, row_lengths: Lengths::RowsAndColumns, of_strings: false },
    Convention { lengths: Lengths::None, row_lengths: Lengths::None, of_strings: false },
    Convention { lengths: Lengths::Rows, row_lengths: Lengths::Rows, of_strings: true },
    Convention { lengths: Lengths::RowsAndColumns, row_lengths: Lengths::Rows, of_strings: true },
];
/// What may follow the arguments.
const RESULTS: [&[Role]; 6] = [
    &[],
    &[Role::ResultLength],
    &[Role::ResultLength, Role::ResultRowLengths],
    &[Role::ResultLength, Role::ResultColumns],
    &[Role::Buffer],
    &[Role::Buffer, Role::ResultLength],
];

/// The role of each parameter, by the first convention that explains them all.
pub(super) fn roles(signature: &Signature, parameters: &[Declared], result: &Declared) -> Option<Vec<Role>> {
    let results = RESULTS.into_iter().filter(|results| can_return(&signature.returns, result, results));
    let mut candidates = iproduct!(results, CONVENTIONS, [false, true])
        .map(|(results, convention, before)| [&convention.roles(before, signature, parameters), results].concat());
    let fits = |roles: &Vec<Role>| {
        roles.len() == parameters.len() && roles.iter().zip(parameters).all(|(role, own)| suits(*role, own, signature))
    };
    let mut roles = candidates.find(fits)?;
    follow_names(&mut roles, parameters, signature);
    Some(roles)
}

impl Convention {
    /// The roles of the arguments and their lengths. With `before`, lengths come before their array.
    fn roles(self, before: bool, signature: &Signature, parameters: &[Declared]) -> Vec<Role> {
        let mut roles = Vec::new();
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let most = match &parameter.kind {
                Type::List(item) if matches!(**item, Type::List(_)) => Lengths::RowsAndColumns,
                Type::List(item) if matches!(**item, Type::Row(_) | Type::Text) => self.row_lengths,
                Type::List(_) => Lengths::Rows,
                Type::Text if self.of_strings => Lengths::Rows,
                _ => Lengths::None,
            };
            let second = parameters.get(roles.len() + if before { 1 } else { 2 });
            let second = if second.is_some_and(|second| second.depth > 0) {
                Role::RowLengths(index)
            } else {
                Role::Columns(index)
            };
            let start = roles.len();
            roles.extend([Role::Length(index), second].into_iter().take(self.lengths.min(most) as usize));
            roles.insert(if before { roles.len() } else { start }, Role::Argument(index));
        }
        roles
    }
}

fn can_return(kind: &Type, result: &Declared, roles: &[Role]) -> bool {
    let is_void = result.base == "void" && result.depth == 0;
    match (kind, roles) {
        (Type::None | Type::Ignored, _) => roles.is_empty() && (is_void || *kind == Type::Ignored),
        (Type::Collection(..), _) => roles.is_empty() && result.depth == 1,
        (Type::List(item), [Role::ResultLength]) => result.depth > 0 && !matches!(**item, Type::List(_)),
        (Type::List(_), [Role::ResultLength, _]) => result.depth == 2,
        (Type::List(item), [Role::Buffer, length @ ..]) => {
            result.depth == 0 && (!is_void || !length.is_empty()) && !matches!(**item, Type::List(_))
        }
        (Type::Text | Type::Row(_), [Role::Buffer]) => true,
        (Type::List(_), _) => false,
        (Type::Text | Type::Row(_), []) => !is_void,
        (_, []) => !is_void && result.depth == 0,
        _ => false,
    }
}

fn suits(role: Role, parameter: &Declared, signature: &Signature) -> bool {
    match role {
        Role::Argument(index) => match signature.parameters[index].kind {
            Type::List(_) => parameter.depth > 0,
            Type::Text | Type::Row(_) => true,
            Type::Collection(..) => parameter.depth == 1,
            _ => parameter.depth == 0,
        },
        Role::Length(_) | Role::Columns(_) => parameter.depth == 0,
        Role::RowLengths(_) => parameter.depth == 1 && parameter.base == "int",
        Role::Buffer => parameter.depth > 0 && parameter.stride.is_none(),
        Role::ResultLength | Role::ResultColumns => parameter.depth == 1,
        Role::ResultRowLengths => parameter.depth == 2 && parameter.base == "int",
    }
}

/// In `(int *a, int k, int n)` only the names show that the length comes last.
fn follow_names(roles: &mut [Role], parameters: &[Declared], signature: &Signature) {
    for (index, argument) in signature.parameters.iter().enumerate() {
        let named = parameters.iter().position(|parameter| parameter.name == argument.name && parameter.depth == 0);
        let given = roles.iter().position(|role| *role == Role::Argument(index));
        if let Some((named, given)) = named.zip(given)
            && matches!(roles[named], Role::Length(_))
            && parameters[given].depth == 0
            && !is_length_name(&argument.name)
        {
            roles.swap(named, given);
        }
    }
}

/// A student may call a length this, whatever the problem calls its own argument.
fn is_length_name(name: &str) -> bool {
    ["n", "size", "length", "len", "count"].contains(&name)
}

/// Finds the fields of a struct by its name.
pub(super) type Structs<'a> = &'a dyn Fn(&str) -> Option<Vec<Declared>>;

/// How a value lies in memory.
struct Layout {
    /// Initialises an array of `grade_type`.
    descriptor: String,
    /// The type of one item.
    item: String,
    nesting: usize,
}

/// None if the declaration cannot hold such a value.
fn layout(kind: &Type, declared: &Declared, function: &Function, structs: Structs) -> Option<Layout> {
    let Declared { base, depth, .. } = declared;
    if let Type::Collection(collection, _) = kind {
        let names = function.node_type(*collection);
        let fields = structs(base).filter(|_| collection.has_nodes() && *depth == 1)?;
        let has = |name: &String| fields.iter().any(|field| field.name == *name);
        let mut others = fields.iter().map(|field| &field.name).filter(|name| !names.links.contains(name));
        let value = Some(&names.value).filter(|name| has(name)).or_else(|| others.next())?;
        let node = base;
        let mut parts = vec![format!("GRADE_NODE({node}, {}), GRADE_FIELD({node}, {value})", names.links.len())];
        parts.extend(names.links.iter().map(|link| format!("GRADE_LINK({node}, {link})")));
        let layout = Layout { descriptor: parts.join(", "), item: format!("{node} *"), nesting: 0 };
        return names.links.iter().all(has).then_some(layout);
    }
    if kind.parts().iter().any(|part| matches!(part, Type::Collection(..) | Type::Optional(_))) {
        return None;
    }
    if let Some(fields) = structs(base) {
        let mut parts = vec![format!("GRADE_RECORD({base}, {})", fields.len())];
        parts.extend(fields.iter().map(|field| format!("GRADE_FIELD({base}, {})", field.name)));
        let nesting = kind.parts().iter().take_while(|part| matches!(part, Type::List(_))).count();
        let is_pointed_to = nesting == 0 && *depth == 1;
        let layout = Layout { descriptor: parts.join(", "), item: base.clone(), nesting };
        return (nesting == *depth && nesting <= 2 || is_pointed_to).then_some(layout);
    }
    let mut nesting = kind.parts().iter().take_while(|part| matches!(part, Type::List(_) | Type::Row(_))).count();
    // In one block of memory, a string is a row of characters.
    nesting += usize::from(declared.stride.is_some() && nesting == 1);
    let item = match depth.checked_sub(nesting)? {
        0 => base.clone(),
        1 if base == "char" => "char *".to_owned(),
        _ => return None,
    };
    (nesting <= 2).then(|| Layout { descriptor: format!("GRADE_TYPE({item})"), item, nesting })
}

/// The statements of a `main` that reads the arguments, calls `path` and writes the result. Everything is static,
/// so that a leak check blames the submission only for what it loses itself.
pub(super) fn main_body(function: &Function, roles: &[Role], path: &str, structs: Structs) -> Option<String> {
    let Function { signature, definition, .. } = function;
    let parameters = definition.parameters.as_deref()?;
    let declared_for = |wanted: Role| roles.iter().position(|role| *role == wanted).map(|place| &parameters[place]);
    let mut code = String::new();
    let (mut values, mut nestings) = (Vec::new(), Vec::new());
    for (index, argument) in signature.parameters.iter().enumerate() {
        let declared = declared_for(Role::Argument(index))?;
        let Layout { descriptor, item, nesting } = layout(&argument.kind, declared, function, structs)?;
        nestings.push(nesting);
        let stride = match &declared.stride {
            Some(size) if parameters.iter().any(|other| other.name == *size) => "-1",
            Some(size) => size,
            None => "0",
        };
        _ = writeln!(code, "static const grade_type grade_type{index}[] = {{{descriptor}}};");
        _ = writeln!(code, "static grade_value grade_{index};");
        _ = writeln!(code, "grade_{index} = grade_take(grade_type{index}, {nesting}, {stride});");
        let is_pointer = nesting > 0 || declared.depth > 0 && item == declared.base;
        values.push(if is_pointer {
            format!("GRADE_POINTER(grade_{index}.data)")
        } else {
            format!("*({item} *)grade_{index}.data")
        });
    }

    let arguments: Vec<String> = roles.iter().map(|role| role.code(&values)).collect();
    let call = format!("{path}({})", arguments.join(", "));
    let [mut call, result] = if signature.has_result() {
        call_with_result(function, roles, &call, structs, &mut code)?
    } else {
        [format!("{call};"), "grade_put(\"null\");".into()]
    };
    if !signature.effects.raises.is_empty() {
        call = format!("try {{ {call} }} catch (...) {{ grade_report_exception(); return 0; }}");
    }
    _ = writeln!(code, "{call}\ngrade_begin_result();\n{}\n{result}", expect_bools(&signature.returns));
    for index in &signature.effects.mutates {
        _ = writeln!(code, "grade_put(\", \");\n{}", expect_bools(&signature.parameters[*index].kind));
        _ = writeln!(code, "grade_give_argument(grade_type{index}, {}, grade_{index});", nestings[*index]);
    }
    Some(code)
}

/// Declares room for the result in `code`. Gives the statements that make the call, and those that write its result.
fn call_with_result(
    function: &Function,
    roles: &[Role],
    call: &str,
    structs: Structs,
    code: &mut String,
) -> Option<[String; 2]> {
    let Function { signature, definition, .. } = function;
    let declared_for =
        |wanted: Role| roles.iter().position(|role| *role == wanted).map(|place| &function.parameters()[place]);
    let buffer = declared_for(Role::Buffer);
    let holder = buffer.unwrap_or(&definition.result);
    let Layout { descriptor, item, nesting } = layout(&signature.returns, holder, function, structs)?;
    let length_type = |role| declared_for(role).map_or("long long", |declared| &declared.base);
    let length = |part: &Type| if let Type::Row(fields) = part { Some(fields.len() as i64) } else { None };
    let row_length = signature.returns.parts().into_iter().find_map(length).unwrap_or(-1);
    let fixed_length = if matches!(signature.returns, Type::Row(_)) { row_length } else { -1 };
    _ = writeln!(code, "static const grade_type grade_result_type[] = {{{descriptor}}};");
    _ = writeln!(code, "static {0} grade_length = ({0}){fixed_length};", length_type(Role::ResultLength));
    _ = writeln!(code, "static {0} grade_columns = ({0}){row_length};", length_type(Role::ResultColumns));
    _ = writeln!(code, "static grade_int *grade_lengths;");
    let is_pointer = holder.depth > 0 || buffer.is_some();
    _ = writeln!(code, "static {} grade_result;", if is_pointer { "void *volatile" } else { &item });

    let returns_length = matches!(signature.returns, Type::List(_)) && declared_for(Role::ResultLength).is_none();
    let call = match (buffer, is_pointer) {
        (Some(_), _) if returns_length => format!("grade_result = grade_room();\ngrade_length = {call};"),
        (Some(_), _) => format!("grade_result = grade_room();\n{call};"),
        (None, true) => format!("grade_result = (void *){call};"),
        (None, false) => format!("grade_result = {call};"),
    };
    let is_the_value = !is_pointer || nesting == 0 && item != holder.base;
    let data = if is_the_value { "(const void *)&grade_result" } else { "grade_result" };
    let lengths = "(int)grade_length, grade_lengths, (int)grade_columns";
    Some([call, format!("grade_give(grade_result_type, {nesting}, {data}, {lengths});")])
}

impl Role {
    fn code(self, values: &[String]) -> String {
        match self {
            Self::Argument(index) => values[index].clone(),
            Self::Length(index) => format!("grade_{index}.length"),
            Self::Columns(index) => format!("grade_{index}.columns"),
            Self::RowLengths(index) => format!("grade_{index}.lengths"),
            Self::Buffer => "GRADE_POINTER(grade_result)".into(),
            Self::ResultLength => "&grade_length".into(),
            Self::ResultColumns => "&grade_columns".into(),
            Self::ResultRowLengths => "&grade_lengths".into(),
        }
    }
}

/// A whole `main`. The submission's macros may be part of its types, so they are only kept out of our header.
pub(super) fn with_macros_aside(macros: &[String], body: &str) -> String {
    let aside: String = macros.iter().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n")).collect();
    let back: String = macros.iter().map(|name| format!("#pragma pop_macro(\"{name}\")\n")).collect();
    let header = "#include \"grade_call.h\"\ntypedef int grade_int;\nint main(void) {\n";
    format!("{aside}{header}{back}{}grade_end_result();\nreturn 0;\n}}\n", body)
}

/// Whether an integer in a result of this type stands for a bool.
pub(crate) fn has_only_bools(kind: &Type) -> bool {
    kind.parts().iter().all(|part| matches!(part, Type::Bool | Type::List(_)))
}

fn expect_bools(kind: &Type) -> String {
    format!("grade_expect_bools({});", u8::from(has_only_bools(kind)))
}
