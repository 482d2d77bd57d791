//! A signature as one language declares it.

use super::{
    NodeType,
    dialect::{ClassForms, Dialect, Forms, Record, fill},
};
use grade_base::call::{Collection, Form, Signature, Type};

const FIELD_NAMES: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

impl Dialect {
    /// One line, such as `def top_k(a: list[int], k: int) -> list[int]`.
    pub fn declaration(&self, signature: &Signature) -> String {
        self.declaration_in(signature, None)
    }

    /// The same for one of a class's methods, or with none for its constructor.
    pub fn declaration_in(&self, signature: &Signature, method: Option<usize>) -> String {
        let mut writer = Writer::new(self, signature);
        let Some(forms) = self.class.as_ref().filter(|_| signature.form == Form::Class) else {
            return writer.declaration();
        };
        let member = writer.member(forms, signature.callee(method));
        member.lines().next().unwrap_or_default().trim().trim_end_matches([' ', '{', '}', ':', ';']).to_owned()
    }

    /// Types as the starter for `signature` has them.
    pub(crate) fn type_names<'a>(&self, kinds: impl Iterator<Item = &'a Type>, signature: &Signature) -> Vec<String> {
        let mut writer = Writer::new(self, signature);
        kinds.map(|kind| writer.type_name(kind)).collect()
    }

    /// A file that compiles, and whose function or methods are still to be written.
    pub fn starter(&self, signature: &Signature) -> String {
        let mut writer = Writer::new(self, signature);
        let is_from_library = |kind: &Type| {
            matches!(
                kind,
                Type::Optional(_) | Type::Object(..) | Type::Collection(Collection::Map | Collection::Set, _)
            )
        };
        let imports = if signature.types().any(is_from_library) { self.imports.as_str() } else { "" };
        if let Some(forms) = self.class.as_ref().filter(|_| signature.form == Form::Class) {
            let mut members: Vec<String> = Vec::new();
            for (index, callee) in signature.callees().enumerate() {
                let member = writer.member(forms, callee);
                let is_namesake = |other: &Signature| other.name == callee.name && other.form == callee.form;
                let is_overload = signature.callees().take(index).any(is_namesake);
                if !members.contains(&member) && (forms.overloads || !is_overload) {
                    members.push(member);
                }
            }
            let (members, records) = (members.join("\n"), writer.definitions());
            let values =
                [("class", &signature.name[..]), ("members", &members), ("records", &records), ("imports", imports)];
            return fill(&forms.starter, &values);
        }
        let declaration = writer.declaration();
        let mut notes = String::new();
        for parameter in &signature.parameters {
            let type_name = writer.type_name(&parameter.kind);
            notes += &fill(&self.note, &[("type", &type_name), ("name", &self.spelling(&parameter.name))]);
        }
        let returns = writer.type_name(&signature.returns);
        let records = writer.definitions();
        let needs_memory = matches!(signature.returns, Type::Text | Type::List(_));
        let advice = if needs_memory { self.advice.as_str() } else { "" };
        let values = [
            ("declaration", &declaration[..]),
            ("notes", &notes),
            ("returns", &returns),
            ("records", &records),
            ("advice", advice),
            ("imports", imports),
        ];
        without_needless_return(fill(&self.starter, &values), signature)
    }
}

struct Writer<'a> {
    dialect: &'a Dialect,
    /// The class or function to be written.
    signature: &'a Signature,
    /// Whether the type being written lies inside a map, a set or an optional.
    is_boxed: bool,
    /// The definitions of the nodes' and objects' types, by name.
    classes: Vec<(String, String)>,
    /// The rows that have been given a type: each one's fields in no language's terms, and its definition.
    records: Vec<(String, String)>,
}

impl<'a> Writer<'a> {
    fn new(dialect: &'a Dialect, signature: &'a Signature) -> Self {
        Self { dialect, signature, is_boxed: false, classes: Vec::new(), records: Vec::new() }
    }

    fn definitions(&self) -> String {
        self.records.iter().chain(&self.classes).map(|(_, definition)| definition.as_str()).collect()
    }

    fn declaration(&mut self) -> String {
        let function = self.dialect.spelling(&self.signature.name);
        self.header(&self.dialect.declaration, self.signature, None, &[("function", &function)])
    }

    /// Fills in `parameters` and `returns`, beside the `names`.
    fn header(
        &mut self,
        form: &str,
        signature: &Signature,
        receiver: Option<&String>,
        names: &[(&str, &str)],
    ) -> String {
        let dialect = self.dialect;
        // First, so that a record that is both given and returned is wide enough for the result.
        let returns = self.result_name(signature);
        let mut parameters = Vec::from_iter(receiver.cloned());
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let mutated = dialect.mutated.as_ref().filter(|_| signature.effects.mutates.contains(&index));
            parameters.extend(self.parameter(mutated.unwrap_or(&dialect.parameters), &parameter.name, &parameter.kind));
        }
        parameters.extend(self.parameter(&dialect.results, "", &signature.returns));
        let parameters = parameters.join(", ");
        tidy_pointers(&fill(form, &[names, &[("parameters", &parameters), ("returns", &returns)]].concat()))
    }

    /// An object's class gets its constructor from an argument, where there is one, and not from a result's fields.
    fn result_name(&mut self, signature: &Signature) -> String {
        let given = signature.parameters.iter().flat_map(|parameter| parameter.kind.parts());
        given.filter(|kind| matches!(kind, Type::Object(..))).for_each(|kind| drop(self.type_name(kind)));
        self.type_name(&signature.returns)
    }

    fn member(&mut self, forms: &ClassForms, callee: &Signature) -> String {
        let mut function = self.dialect.spelling(&callee.name);
        let form = match (callee.form, &forms.attribute) {
            (Form::Class, _) => &forms.constructor,
            (Form::Text, _) => &forms.text,
            (Form::Attribute | Form::Assignment, Some(attribute)) => {
                let kind = callee.parameters.first().map_or(&callee.returns, |value| &value.kind);
                return fill(attribute, &[("name", &function), ("type", &self.type_name(kind))]);
            }
            (Form::Attribute | Form::Assignment, None) => {
                let verb = if callee.form == Form::Attribute { "get" } else { "set" };
                function = self.dialect.spelling(&format!("{verb}_{}", callee.name));
                &forms.method
            }
            _ => &forms.method,
        };
        let names = [("function", &function[..]), ("class", &self.signature.name)];
        without_needless_return(self.header(form, callee, forms.receiver.as_ref(), &names), callee)
    }

    fn parameter(&mut self, forms: &Forms, name: &str, kind: &Type) -> Option<String> {
        let (form, item) = match kind {
            Type::Text => (forms.string.as_ref(), None),
            Type::List(item) if matches!(**item, Type::List(_)) => {
                (forms.table.as_ref().or(forms.list.as_ref()), Some(item))
            }
            Type::List(item) => (forms.list.as_ref(), Some(item)),
            Type::Collection(Collection::Map | Collection::Set, _) | Type::Object(..) => {
                (forms.collection.as_ref(), None)
            }
            _ => (None, None),
        };
        let form = form.or(forms.single.as_ref())?;
        let item = item.map(|item| self.type_name(item)).unwrap_or_default();
        Some(fill(form, &[("name", &self.dialect.spelling(name)), ("type", &self.type_name(kind)), ("item", &item)]))
    }

    fn type_name(&mut self, kind: &Type) -> String {
        let name = self.unboxed_name(kind);
        self.dialect.types.boxed.get(&name).filter(|_| self.is_boxed).cloned().unwrap_or(name)
    }

    /// Fills in the types that a generic type holds.
    fn generic(&mut self, form: Option<&String>, arguments: &[(&str, &Type)]) -> String {
        let was_boxed = std::mem::replace(&mut self.is_boxed, true);
        let names: Vec<String> = arguments.iter().map(|(_, kind)| self.type_name(kind)).collect();
        self.is_boxed = was_boxed;
        let values: Vec<(&str, &str)> =
            arguments.iter().zip(&names).map(|((key, _), name)| (*key, &name[..])).collect();
        fill(form.map_or("", String::as_str), &values)
    }

    /// Defines the node's type, unless that has been done.
    fn node_name(&mut self, collection: Collection, item: &Type) -> String {
        let NodeType { class, value, links, .. } = NodeType::usual(collection, &self.signature.nodes);
        if self.classes.iter().all(|(defined, _)| *defined != class) {
            let item = self.type_name(item);
            let (first, last) = (&links[0][..], &links[links.len() - 1][..]);
            let values = [
                ("node", &class[..]),
                ("item", &item),
                ("value", &value),
                ("next", first),
                ("left", first),
                ("right", last),
            ];
            let definition = self.dialect.nodes.get(collection.key()).map_or("", String::as_str);
            self.classes.push((class.clone(), tidy_pointers(&fill(definition, &values))));
        }
        fill(self.dialect.types.node.as_deref().unwrap_or_default(), &[("node", &class)])
    }

    fn unboxed_name(&mut self, kind: &Type) -> String {
        let names = &self.dialect.types;
        match kind {
            Type::None | Type::Ignored => names.none.clone(),
            Type::Optional(inner) => self.generic(names.optional.as_ref(), &[("item", inner)]),
            Type::Collection(collection, item) => match (collection, &**item) {
                (Collection::Map, Type::Row(pair)) => {
                    self.generic(names.map.as_ref(), &[("key", &pair[0].1), ("value", &pair[1].1)])
                }
                (Collection::Map | Collection::Set, _) => self.generic(names.set.as_ref(), &[("item", item)]),
                _ => self.node_name(*collection, item),
            },
            Type::Int { bits } => {
                let fitting = names.integers.iter().find(|(most, _)| most.parse().is_ok_and(|most: u32| *bits <= most));
                fitting.or(names.integers.last_key_value()).map(|(_, name)| name.clone()).unwrap_or_default()
            }
            Type::Float => names.float.clone(),
            Type::Bool => names.bool.clone(),
            Type::Text => names.string.clone(),
            Type::List(item) => {
                // An array cannot hold a generic type, nor be compared as a key.
                let is_generic =
                    self.is_boxed || matches!(**item, Type::Optional(_) | Type::Collection(..) | Type::Object(..));
                match names.boxed.get("list").filter(|_| is_generic) {
                    None => fill(&names.list, &[("item", &self.type_name(item))]),
                    boxed => self.generic(boxed, &[("item", item)]),
                }
            }
            Type::Row(fields) => self.row_name(kind, fields),
            Type::Dict(_) => names.dict.clone().unwrap_or_default(),
            Type::Object(class, fields) => self.object_name(class, fields),
        }
    }

    /// Defines the object's class, unless that has been done or it is the one to be written.
    fn object_name(&mut self, class: &str, fields: &[(String, Type)]) -> String {
        let is_new = class != self.signature.name && self.classes.iter().all(|(defined, _)| defined != class);
        if let Some(forms) = self.dialect.object.as_ref().filter(|_| is_new) {
            let was_boxed = std::mem::take(&mut self.is_boxed);
            let types: Vec<String> = fields.iter().map(|(_, field)| self.type_name(field)).collect();
            self.is_boxed = was_boxed;
            self.classes.push((class.to_owned(), self.definition(forms, class, fields, &types)));
        }
        let own = self.dialect.types.own_class.as_ref().filter(|_| class == self.signature.name);
        own.map_or_else(|| class.to_owned(), |form| fill(form, &[("class", class)]))
    }

    fn definition(&self, forms: &Record, name: &str, fields: &[(String, Type)], types: &[String]) -> String {
        let mut declared = Vec::new();
        for (index, ((own, _), type_name)) in fields.iter().zip(types).enumerate() {
            let fallback = || FIELD_NAMES.get(index).map_or_else(|| format!("field{index}"), |name| (*name).to_owned());
            let name = if own.is_empty() { fallback() } else { self.dialect.spelling(own) };
            declared.push(fill(&forms.field, &[("type", type_name), ("name", &name)]));
        }
        let definition = fill(&forms.definition, &[("row", name), ("fields", &declared.join(&forms.separator))]);
        tidy_pointers(&definition).replace(", )", ")")
    }

    fn row_name(&mut self, row: &Type, fields: &[(String, Type)]) -> String {
        let names = &self.dialect.types;
        let is_uniform = fields.iter().all(|(_, field)| field.to_string() == fields[0].1.to_string());
        let widest = fields.iter().map(|(_, field)| field).max_by_key(|field| field.bits());
        if let Some((form, widest)) = names.uniform_row.as_ref().zip(widest).filter(|_| is_uniform) {
            let boxed = names.boxed.get("list").filter(|_| self.is_boxed);
            return fill(boxed.unwrap_or(form), &[("item", &self.type_name(widest))]);
        }
        let types: Vec<String> = fields.iter().map(|(_, field)| self.type_name(field)).collect();
        let form = names.pair.as_ref().filter(|_| fields.len() == 2).unwrap_or(&names.row);
        fill(form, &[("fields", &types.join(", ")), ("row", &self.record_name(row, fields, &types))])
    }

    /// Defines the record, unless there is one with fields of the same kinds.
    fn record_name(&mut self, row: &Type, fields: &[(String, Type)], types: &[String]) -> String {
        let Some(record) = &self.dialect.record else { return String::new() };
        let known = self.records.iter().position(|(kinds, _)| *kinds == row.to_string());
        let name = match known.unwrap_or(self.records.len()) {
            0 => "Row".to_owned(),
            earlier => format!("Row{}", earlier + 1),
        };
        if known.is_none() {
            self.records.push((row.to_string(), self.definition(record, &name, fields, types)));
        }
        name
    }
}

/// A function with no result cannot return one.
fn without_needless_return(code: String, callee: &Signature) -> String {
    let is_kept = |line: &&str| callee.has_result() || !line.trim_start().starts_with("return ");
    code.split_inclusive('\n').filter(is_kept).collect()
}

/// `char * *a` becomes `char **a`.
fn tidy_pointers(text: &str) -> String {
    text.replace("* ", "*")
}
