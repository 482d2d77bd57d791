//! The function or class that a problem asks for: how it is called, and how what comes back is read.

use super::{Collection, NodeNames, StepEnd, Type, Value, parse, types::Misfit};
use crate::text;
use itertools::Itertools;
use std::fmt;

/// Starts the line on which a driver replies. Anything before it was printed by the submission.
const REPLY: &[u8] = b"\n=> ";

/// A function, a method, or a class with its constructor's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub form: Form,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
    pub effects: Effects,
    /// Only a class has any.
    pub methods: Vec<Signature>,
    pub nodes: NodeNames,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Function,
    Class,
    /// `total()`. With no parameters, a public attribute or a getter will do as well.
    Method,
    /// `total`, which differs from a method only in a starter.
    Attribute,
    /// `total = amount`
    Assignment,
    /// `str`, the language's own way to make text of an object.
    Text,
}

/// What is compared beside a call's result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// The types of exception that the reference may raise.
    pub raises: Vec<String>,
    pub prints: bool,
    /// The indexes of the parameters that are compared after the call.
    pub mutates: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    /// The declared values that it is made of. Several make rows.
    pub sources: Vec<String>,
}

/// What a driver said of a call that ended well.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Returned(Value),
    /// The parameters' types cannot hold the arguments.
    Refused,
    /// The program ended inside the function.
    None,
}

/// Why a reply is not the answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Wrong {
    Value,
    Type(Misfit),
    Parameters,
    NoReturn,
    /// An exception of this type, where another or none was due.
    Raised(String),
    NotRaised,
    /// The argument at this place in `Effects::mutates` was left with another value.
    Argument(usize),
    /// The class has no method of this name.
    Missing(String),
}

impl Reply {
    /// What a driver prints for a function that returns this answer.
    pub fn spell(answer: &[u8]) -> Vec<u8> {
        [REPLY, answer].concat()
    }

    pub fn read(stdout: &[u8]) -> Self {
        let Some(start) = memchr::memmem::rfind(stdout, REPLY) else { return Self::None };
        let line = stdout[start + REPLY.len()..].split(|byte| *byte == b'\n').next().unwrap_or_default();
        match String::from_utf8_lossy(line).trim() {
            "" => Self::None,
            "!" => Self::Refused,
            text => Self::Returned(parse::value(text).unwrap_or_else(|_| Value::Other(text::clip(text, 200)))),
        }
    }

    /// Whether it is this answer, spelled alike. That is the usual case, and needs no parsing.
    pub fn is_exactly(stdout: &[u8], answer: &[u8]) -> bool {
        stdout.strip_suffix(answer).is_some_and(|before| before.ends_with(REPLY))
    }
}

impl Signature {
    /// Itself and its methods.
    pub fn callees(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.methods)
    }

    /// Every type that it takes or gives, with those inside them.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let parameters = self.callees().flat_map(|callee| &callee.parameters).map(|parameter| &parameter.kind);
        parameters.chain(self.callees().map(|callee| &callee.returns)).flat_map(Type::parts)
    }

    pub fn has(&self, collection: Collection) -> bool {
        self.types().any(|kind| matches!(kind, Type::Collection(own, _) if *own == collection))
    }

    /// The classes of the objects that it takes.
    pub fn argument_classes(&self) -> Vec<&str> {
        let kinds = self.callees().flat_map(|callee| &callee.parameters).flat_map(|parameter| parameter.kind.parts());
        let classes = kinds.filter_map(|kind| if let Type::Object(class, _) = kind { Some(&class[..]) } else { None });
        std::collections::BTreeSet::from_iter(classes).into_iter().collect()
    }

    /// The objects among what one call of it is compared by: its result, and the arguments that it changes.
    pub fn compared_objects(&self) -> Vec<&Type> {
        let compared = std::iter::once(&self.returns).chain(self.mutated_types()).flat_map(Type::parts);
        compared.filter(|kind| matches!(kind, Type::Object(..))).collect()
    }

    pub fn has_nodes(&self) -> bool {
        self.has(Collection::LinkedList) || self.has(Collection::BinaryTree)
    }

    /// Whether a driver replies with a `Step` for each call, and not with one value.
    pub fn has_steps(&self) -> bool {
        self.form == Form::Class || self.effects != Effects::default()
    }

    pub fn has_result(&self) -> bool {
        !matches!(self.returns, Type::None | Type::Ignored)
    }

    pub fn compares_prints(&self) -> bool {
        self.callees().any(|callee| callee.effects.prints)
    }

    /// `function` or `class`.
    pub fn noun(&self) -> &'static str {
        if self.form == Form::Class { "class" } else { "function" }
    }

    /// What a driver's output says, as an answer is stored.
    pub fn answer_in(&self, stdout: &[u8]) -> Result<String, Wrong> {
        if self.has_steps() {
            return self.answer_of_steps(&self.steps(stdout));
        }
        Ok(self.result(&Reply::read(stdout))?.into_answer())
    }

    /// The same for the reference, which may raise only what the problem declares.
    pub fn answer_of_reference(&self, stdout: &[u8]) -> Result<String, Wrong> {
        for step in if self.has_steps() { self.steps(stdout) } else { Vec::new() } {
            if let StepEnd::Raised { types, .. } = &step.end
                && self.callee(step.method).declared_exception(types).is_none()
            {
                return Err(Wrong::Raised(types.first().cloned().unwrap_or_default()));
            }
        }
        self.answer_in(stdout)
    }

    /// What was returned, as a value of the type that is due.
    pub fn result(&self, reply: &Reply) -> Result<Value, Wrong> {
        match reply {
            Reply::Returned(value) => self.returns.conform(value).map_err(Wrong::Type),
            Reply::Refused => Err(Wrong::Parameters),
            Reply::None => Err(Wrong::NoReturn),
        }
    }

    /// A case's answer, from its stored or typed spelling.
    pub fn answer(&self, spelled: &[u8]) -> Result<Value, String> {
        let value = parse::value(&String::from_utf8_lossy(spelled))?;
        self.returns.restore(&value).map_err(|misfit| format!("it has {misfit}"))
    }

    /// Covers all that a driver is made from.
    pub fn fingerprint(&self) -> String {
        let parameters =
            self.parameters.iter().map(|Parameter { sources, kind, .. }| (sources, kind.to_string(), kind.bits()));
        let call = serde_json::json!([self.to_string(), parameters.collect::<Vec<_>>(), self.returns.to_string()]);
        let effects = self.has_steps().then(|| self.describe());
        let nodes = self.has_nodes().then(|| serde_json::json!(self.nodes).to_string());
        let more = effects.into_iter().chain(nodes).chain(self.methods.iter().map(Self::fingerprint));
        std::iter::once(call.to_string()).chain(more).collect()
    }

    /// Such as `pay(amount) returns bool, and may raise ValueError`.
    pub fn describe(&self) -> String {
        let Effects { raises, prints, mutates } = &self.effects;
        let mutated: Vec<&str> = mutates.iter().map(|index| self.parameters[*index].name.as_str()).collect();
        let clauses = [
            (self.returns != Type::Ignored).then(|| format!("returns {}", self.returns)),
            prints.then(|| "prints".to_owned()),
            (!mutated.is_empty()).then(|| format!("changes {}", mutated.join(" and "))),
            (!raises.is_empty()).then(|| format!("may raise {}", raises.join(" or "))),
        ];
        format!("{self} {}", clauses.iter().flatten().format(", and ")).trim_end().to_owned()
    }
}

/// `top_k(a, k)`
impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.parameters.iter().map(|parameter| &parameter.name).format(", ");
        match self.form {
            Form::Attribute | Form::Text => out.write_str(&self.name),
            Form::Assignment => write!(out, "{} = {names}", self.name),
            _ => write!(out, "{}({names})", self.name),
        }
    }
}
