//! What a problem asks for in place of a program: `call` or `class`, with results and effects.

use super::Loader;
use crate::problem::function::{self, Callee};
use grade_base::{
    call::{Collection, Effects, Form, Parameter, Signature, Type, Value, parse},
    diagnostic::{self, Diagnostic},
    yaml::{self, Scalar, Step},
};
use grade_input::{Declaration, named::Shape};
use itertools::Itertools;
use regex_lite::Regex;
use std::sync::Arc;

const MAX_FIELDS: usize = 6;
/// The width of a signed integer that every language's default number type, JavaScript's included, holds exactly.
const RESULT_BITS: u32 = 54;
const TYPE_NAMES: [&str; 5] = ["int", "float", "bool", "string", "none"];
const NAME: &str = "[A-Za-z_][A-Za-z0-9_]*";
const FOR_PROGRAMS: [&str; 6] = ["args", "prompts", "ignore_case", "input_file", "writes", "exit_codes"];

impl Loader<'_> {
    pub(super) fn callee(&self, declaration: Option<&Declaration>) -> Result<Option<Callee>, Diagnostic> {
        let refuse = |keys: &[&str], message: &str, fix: &str| {
            let key = keys.iter().find(|key| !self.literal[**key].is_null());
            key.map_or(Ok(()), |key| Err(self.mistake(&[(*key).into()], message, fix)))
        };
        let key = if self.file.class.is_some() {
            refuse(&["call", "returns", "mutates"], "a class's calls are its methods", "put this under `methods`")?;
            "class"
        } else {
            refuse(&["methods", "calls"], "no class is named", "add one, as in `class: Wallet(start)`")?;
            "call"
        };
        if self.literal[key].is_null() {
            let of_calls = ["returns", "raises", "prints", "mutates", "node"];
            return refuse(&of_calls, "no function is named", "add one, as in `call: top_k(a, k)`").map(|()| None);
        }
        let is_interactive = !self.literal["compare"]["interactor"].is_null();
        let for_programs: Vec<&str> = FOR_PROGRAMS.into_iter().chain(is_interactive.then_some("compare")).collect();
        let noun = if key == "class" { key } else { "function" };
        let message = format!("this is for a whole program, and the problem asks for a {noun}");
        refuse(&for_programs, &message, &format!("leave it out, or `{key}`"))?;

        let mut signature = self.signature(key, None, declaration)?;
        if signature.returns == Type::Ignored && !signature.has_steps() {
            let fix = "add one, as in `returns: [int]`";
            return Err(self.mistake(&[key.into()], "the function's result has no type", fix));
        }
        for index in 0..self.file.methods.len() {
            signature.methods.push(self.signature("call", Some(index), declaration)?);
        }
        // Two entries may give one method objects of different classes.
        let identity = |method: &Signature| {
            let classes: Vec<String> = method.argument_classes().into_iter().map(String::from).collect();
            (method.name.clone(), method.form == Form::Assignment, method.parameters.len(), classes)
        };
        let methods: Vec<_> = signature.methods.iter().map(identity).collect();
        if let Some(index) = (0..methods.len()).find(|index| methods[..*index].contains(&methods[*index])) {
            let message = format!("{} is listed twice", signature.methods[index].name);
            return Err(self.mistake(&["methods".into(), index.into()], message, "join the two"));
        }
        signature.nodes = self.file.node.clone().unwrap_or_default();
        let mut names = self.literal["node"].as_object().into_iter().flatten();
        if let Some((key, _)) = names.find(|(_, name)| !name.as_str().is_some_and(is_name)) {
            let fix = "use letters, digits and `_`";
            return Err(self.mistake(&["node".into(), key.as_str().into()], "this is no name", fix));
        }
        Ok(Some(Callee { signature: Arc::new(signature), declaration: declaration.cloned() }))
    }

    /// Reads the problem's own header, which stands under `key`, or that of a method.
    fn signature(
        &self,
        key: &str,
        method: Option<usize>,
        declaration: Option<&Declaration>,
    ) -> Result<Signature, Diagnostic> {
        let owner: Vec<Step> = method.into_iter().flat_map(|index| ["methods".into(), index.into()]).collect();
        let at = |key: &str| [&owner[..], &[key.into()]].concat();
        let (path, header) = (at(key), self.text(&at(key)).trim());
        let (form, as_call) = match (method, header.split_once('=').filter(|(name, _)| is_name(name.trim()))) {
            (None, _) if key == "call" => (Form::Function, header.to_owned()),
            (None, _) => (Form::Class, if is_name(header) { format!("{header}()") } else { header.to_owned() }),
            (Some(_), _) if ["str", "str()"].contains(&header) => (Form::Text, "str()".to_owned()),
            (Some(_), _) if is_name(header) => (Form::Attribute, format!("{header}()")),
            (Some(_), Some((name, value))) if is_name(value.trim()) => (Form::Assignment, format!("{name}({value})")),
            (Some(_), _) => (Form::Method, header.to_owned()),
        };
        let (name, parts) = split_header(&as_call).ok_or_else(|| {
            let fix = "write it as in `top_k(a, k)`, `oldest(people = (name, age))` or `add(Item(name, weight))`";
            self.mistake(&path, format!("`{header}` is not a function with named arguments"), fix)
        })?;
        if let Some(twice) = parts.iter().flat_map(|part| &part.sources).duplicates().next() {
            return Err(self.mistake(&path, format!("{twice} is passed twice"), "pass each value once"));
        }
        if name == "main" || parts.iter().any(|part| part.class.is_none() && part.sources.len() > MAX_FIELDS) {
            let fix = format!("use another name than `main`, and at most {MAX_FIELDS} values in a row");
            return Err(self.mistake(&path, "no driver can make this call", fix));
        }

        let mut parameters = Vec::new();
        for (index, Argument { name, class, is_map, sources }) in parts.into_iter().enumerate() {
            let kind = match declaration {
                Some(declaration) => {
                    let mut columns = self.declared_shapes(&sources, method, declaration, &path)?;
                    let keys = is_map.then(|| columns.remove(0).1);
                    let values = function::type_of(class.as_deref(), columns);
                    let fix = "take its keys and values from one `repeat`, with the keys `distinct`";
                    let not_lists = || self.mistake(&path, format!("the map {name} is not made of lists"), fix);
                    match keys {
                        Some(keys) => function::map_type(&keys, values).ok_or_else(not_lists)?,
                        None => values,
                    }
                }
                None => self.written_type(index),
            };
            parameters.push(Parameter { name, kind, sources });
        }
        let bits = parameters.iter().map(|parameter| parameter.kind.bits()).fold(RESULT_BITS, u32::max);
        let returns = match (self.value(&at("returns")), form) {
            (yaml::Value::Null, Form::Text) => Type::Text,
            (yaml::Value::Null, Form::Attribute) => {
                return Err(self.mistake(&path, format!("{name} has no type"), "add one, as in `returns: int`"));
            }
            (yaml::Value::Null, _) => Type::Ignored,
            (_, Form::Assignment) => {
                return Err(self.mistake(&at("returns"), "an assignment has no result", "leave `returns` out"));
            }
            (written, _) if written == "none" => Type::None,
            (written, _) => self.result_type(written, bits, &at("returns"))?,
        };
        let effects = self.effects(&owner, &parameters)?;
        Ok(Signature { form, name, parameters, returns, effects, methods: Vec::new(), nodes: Default::default() })
    }

    fn effects(&self, owner: &[Step], parameters: &[Parameter]) -> Result<Effects, Diagnostic> {
        let entries = |key: &str| {
            let count = self.value(owner)[key].as_array().map_or(0, Vec::len);
            let paths: Vec<Vec<Step>> = (0..count).map(|index| [owner, &[key.into(), index.into()]].concat()).collect();
            paths.into_iter().map(|path| (self.text(&path), path))
        };
        let prints = self.value(owner)["prints"].as_str().and_then(|text| text.parse::<Scalar<bool>>().ok());
        let mut effects = Effects { prints: prints.is_some_and(|prints| prints.0), ..Effects::default() };
        for (written, path) in entries("raises") {
            // A driver gives a type's own name, without its package or namespace.
            let name = written.rsplit(['.', ':']).next().filter(|name| is_name(name));
            let unnamed = || self.mistake(&path, format!("`{written}` is not a type"), "write it as in [ValueError]");
            effects.raises.push(name.ok_or_else(unnamed)?.to_owned());
        }
        for (name, path) in entries("mutates") {
            let index = parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
                self.mistake(&path, format!("`{name}` is not an argument of the call"), "name one of its arguments")
            })?;
            let kind = &parameters[index].kind;
            if !kind.is_mutable() {
                let message = format!("{name} is {}, which a call cannot change", kind.kind());
                let fix = "name a list, a map, a set, a linked list, a tree or an object";
                return Err(self.mistake(&path, message, fix));
            }
            effects.mutates.push(index);
        }
        Ok(effects)
    }

    fn declared_shapes(
        &self,
        sources: &[String],
        method: Option<usize>,
        declaration: &Declaration,
        path: &[Step],
    ) -> Result<Vec<(String, Shape)>, Diagnostic> {
        let unknown = |name: &String| match method {
            Some(_) => {
                let fix = format!("give it one, as in `with: {{ {name}: 1..9 }}`");
                self.mistake(path, format!("`{name}` has no range"), fix)
            }
            None => {
                let message = format!("`{name}` is not a value that every input has");
                self.mistake(path, message, "pass a name from `input` that is outside any `one_of`")
            }
        };
        let shape = |name: &String| declaration.shape_of(name, method).or_else(|| declaration.shape_of(name, None));
        sources.iter().map(|name| Ok((name.clone(), shape(name).ok_or_else(|| unknown(name))?))).collect()
    }

    /// With no declaration, an argument has the type that all the written calls give it.
    fn written_type(&self, index: usize) -> Type {
        let groups = self.literal["groups"].as_array().into_iter().flatten().map(|group| &group["tests"]);
        let lists = [&self.literal["samples"], &self.literal["tests"]].into_iter().chain(groups);
        let entries = lists.filter_map(yaml::Value::as_array).flatten();
        let texts = entries
            .filter_map(|entry| [entry, &entry["call"], &entry["input"]].into_iter().find_map(yaml::Value::as_str));
        let calls: Vec<Vec<Value>> = texts.filter_map(|text| Some(parse::call(text).ok()?.1)).collect();
        Type::of(&calls.iter().filter_map(|arguments| arguments.get(index)).collect::<Vec<_>>())
    }

    fn result_type(&self, written: &yaml::Value, bits: u32, path: &[Step]) -> Result<Type, Diagnostic> {
        let mistake = |message: String, fix: &str| Err(self.mistake(path, message, fix));
        let inner = |written: &yaml::Value| self.result_type(written, bits, path);
        if let Some(present) = written.as_str().and_then(|text| text.trim().strip_suffix('?')) {
            // In quotes, a list's brackets or a set's braces are text as well.
            let present = yaml::Document::parse("", present.as_bytes()).and_then(|document| document.literal());
            return Ok(Type::Optional(Box::new(inner(&present.unwrap_or_default())?)));
        }
        let only = written.as_object().filter(|keys| keys.len() == 1).and_then(|keys| keys.iter().next());
        if let Some((key, item)) = only {
            return match (Collection::ALL.into_iter().find(|known| known.key() == key), item.as_array()) {
                (Some(Collection::Map), Some(pair)) if pair.len() == 2 => {
                    Ok(Type::map(inner(&pair[0])?, inner(&pair[1])?))
                }
                (Some(Collection::Map), _) => mistake("a map has two types".into(), "write { map: [string, int] }"),
                (Some(collection), _) => Ok(Type::Collection(collection, Box::new(inner(item)?))),
                (None, _) => {
                    let fields = item.as_object().filter(|fields| !fields.is_empty() && is_name(key));
                    let Some(fields) = fields.filter(|fields| fields.keys().all(|name| key == "dict" || is_name(name)))
                    else {
                        let fix =
                            "use map, set, linked_list or binary_tree, or an object as in { Item: { name: string } }";
                        return mistake(format!("`{key}` is not a kind of value"), fix);
                    };
                    let fields = fields.iter().map(|(name, field)| Ok((name.clone(), inner(field)?)));
                    Ok(Type::record(Some(key), fields.collect::<Result<_, Diagnostic>>()?))
                }
            };
        }
        let parts: Vec<(&str, &yaml::Value)> = match (written.as_str(), written.as_array(), written.as_object()) {
            (Some("int"), ..) => return Ok(Type::Int { bits }),
            (Some("float"), ..) => return Ok(Type::Float),
            (Some("bool"), ..) => return Ok(Type::Bool),
            (Some("string"), ..) => return Ok(Type::Text),
            (Some("none"), ..) => {
                return mistake("`none` is no part of a value".into(), "write \"int?\" for an absent one");
            }
            (Some(other), ..) => {
                let meant = diagnostic::near(other, TYPE_NAMES).first().map(|meant| format!("did you mean `{meant}`?"));
                let forms =
                    "use int, float, bool, string or none, a list such as [int], or a row such as [string, int]";
                return mistake(format!("`{other}` is not a type"), meant.as_deref().unwrap_or(forms));
            }
            (_, Some(items), _) if items.len() == 1 => return Ok(Type::List(Box::new(inner(&items[0])?))),
            (_, Some(items), _) => items.iter().map(|item| ("", item)).collect(),
            (.., fields) => fields.into_iter().flatten().map(|(name, field)| (name.as_str(), field)).collect(),
        };
        if !(2..=MAX_FIELDS).contains(&parts.len()) || !parts.iter().all(|(name, _)| name.is_empty() || is_name(name)) {
            return mistake(
                format!("a row has 2 to {MAX_FIELDS} fields, with plain names"),
                "write one as [string, int] or { name: string, age: int }",
            );
        }
        let fields = parts.into_iter().map(|(name, field)| Ok((name.to_owned(), inner(field)?)));
        Ok(Type::Row(fields.collect::<Result<_, Diagnostic>>()?))
    }
}

fn is_name(text: &str) -> bool {
    Regex::new(&format!("^{NAME}$")).is_ok_and(|name| name.is_match(text))
}

/// One argument of a header, such as `k`, `people = (name, age)`, `Item(name, weight)` or `{id: Item(name)}`.
struct Argument {
    name: String,
    class: Option<String>,
    /// Whether the first of the `sources` has a map's keys.
    is_map: bool,
    /// The declared values that it is made of.
    sources: Vec<String>,
}

fn split_header(header: &str) -> Option<(String, Vec<Argument>)> {
    let whole = Regex::new(&format!(r"(?s)^\s*({NAME})\s*\((.*)\)\s*$")).ok()?.captures(header)?;
    let names = format!(r"{NAME}(?:\s*,\s*{NAME})*");
    let forms = format!(r"({NAME})\(\s*({names}|)\s*\)|({NAME})|[(\[]\s*({names})\s*[)\]]");
    let argument =
        Regex::new(&format!(r"^\s*(?:({NAME})\s*=\s*)?(?:\{{\s*({NAME})\s*:\s*)?(?:{forms})\s*(\}})?\s*(?:,|$)"))
            .ok()?;
    let mut arguments = Vec::new();
    let mut rest = whole[2].trim();
    while !rest.is_empty() {
        let found = argument.captures(rest)?;
        let part = |index: usize| found.get(index).map(|part| part.as_str().to_owned());
        let (key, class) = (part(2), part(3));
        let sources = part(4).or(part(5)).or(part(6)).filter(|_| key.is_some() == part(7).is_some())?;
        let sources = sources.split_terminator(',').map(|name| name.trim().to_owned());
        let sources: Vec<String> = key.clone().into_iter().chain(sources).collect();
        let unnamed = class
            .as_ref()
            .filter(|class| *class != "dict")
            .map_or_else(|| sources.join("_"), |class| class.to_lowercase());
        arguments.push(Argument { name: part(1).unwrap_or(unnamed), class, is_map: key.is_some(), sources });
        rest = &rest[found[0].len()..];
    }
    Some((whole[1].to_owned(), arguments))
}
