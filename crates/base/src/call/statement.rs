//! A case as the calls that it makes: one of a function, or a class's constructor and then its methods.

use super::{Form, Signature, Value, parse};
use crate::text;

/// The variables that hold a case's objects.
pub const OBJECT_NAMES: [&str; 2] = ["a", "b"];

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// An index in `OBJECT_NAMES`.
    pub object: usize,
    /// An index in `Signature::methods`. None calls the function or the constructor.
    pub method: Option<usize>,
    pub arguments: Vec<Value>,
}

impl Signature {
    /// What a statement calls.
    pub fn callee(&self, method: Option<usize>) -> &Self {
        method.map_or(self, |index| &self.methods[index])
    }

    /// What tells a method from the others, between `grade` and a driver.
    pub fn label(&self, index: usize) -> String {
        let method = &self.methods[index];
        let is_namesake = |other: &&Self| other.name == method.name && other.form != Form::Assignment;
        if method.form == Form::Assignment {
            return format!("{}=", method.name);
        }
        if self.methods.iter().filter(is_namesake).count() == 1 {
            return method.name.clone();
        }
        let count = method.parameters.len();
        match self.methods[..index].iter().filter(is_namesake).filter(|other| other.parameters.len() == count).count() {
            0 => format!("{}/{count}", method.name),
            earlier => format!("{}/{count}_{earlier}", method.name),
        }
    }

    /// A case's stdin.
    pub fn script(&self, statements: Vec<Statement>) -> String {
        let line = |Statement { object, method, arguments }| {
            let (object, arguments) = (OBJECT_NAMES[object], Value::Row(arguments));
            match method {
                Some(index) => format!("{object}.{}{arguments}\n", self.label(index)),
                None if self.form == Form::Class => format!("{object} = {}{arguments}\n", self.name),
                None => format!("{}{arguments}\n", self.name),
            }
        };
        statements.into_iter().map(line).collect()
    }

    /// Reads a case's stdin, or one that somebody typed. The error says why it is no case of this problem.
    pub fn statements(&self, script: &[u8]) -> Result<Vec<Statement>, String> {
        let script = String::from_utf8_lossy(script);
        if self.form != Form::Class {
            let (name, arguments) = parse::call(&script)?;
            if folded(name) != folded(&self.name) {
                let name = text::clip(name, 40);
                return Err(format!("it calls `{name}`, and the problem's function is `{}`", self.name));
            }
            return Ok(vec![Statement { object: 0, method: None, arguments: self.accept(arguments)? }]);
        }
        let mut variables = Vec::new();
        let mut statements = Vec::new();
        for written in parse::statements(&script, &self.name)? {
            let (object, method) = match written.member {
                None if variables.len() == OBJECT_NAMES.len() || statements.len() > variables.len() => {
                    return Err("it has to make one or two objects first, and then call their methods".into());
                }
                None => {
                    variables.push(written.variable);
                    (variables.len() - 1, None)
                }
                Some(member) => {
                    let object = variables.iter().position(|variable| *variable == written.variable);
                    let object = object.ok_or_else(|| format!("it uses `{}` before making it", written.variable))?;
                    (object, Some(self.method_named(member, written.is_assignment, &written.arguments)?))
                }
            };
            statements.push(Statement { object, method, arguments: self.callee(method).accept(written.arguments)? });
        }
        if statements.is_empty() { Err(format!("it makes no {}", self.name)) } else { Ok(statements) }
    }

    /// Of several with that name, the first that takes the arguments.
    fn method_named(&self, member: &str, is_assignment: bool, arguments: &[Value]) -> Result<usize, String> {
        let (typed, count) = (folded(member), arguments.len());
        let is_meant = |method: &Self, prefix: &str| {
            let name = if method.form == Form::Text && typed == "tostring" { &typed } else { &folded(&method.name) };
            let assigns = is_assignment || prefix == "set";
            typed.strip_prefix(prefix) == Some(name)
                && assigns == (method.form == Form::Assignment)
                && method.parameters.len() == count
        };
        let find = |prefix: &str| {
            let named = (0..self.methods.len()).filter(|index| is_meant(&self.methods[*index], prefix));
            named.min_by_key(|index| self.methods[*index].accept(arguments.to_vec()).is_err())
        };
        ["", "get", "is", "set"].into_iter().find_map(find).ok_or_else(|| {
            let arguments = text::counted(count, "argument");
            format!("it calls `{}` with {arguments}, which is none of the problem's methods", text::clip(member, 40))
        })
    }

    fn accept(&self, arguments: Vec<Value>) -> Result<Vec<Value>, String> {
        if arguments.len() != self.parameters.len() {
            let given = text::counted(arguments.len(), "argument");
            return Err(format!("it has {given}, and {self} has {}", self.parameters.len()));
        }
        let accepted = self.parameters.iter().zip(arguments).map(|(parameter, value)| {
            parameter.kind.accept(&value).map_err(|misfit| format!("{} has {misfit}", parameter.name))
        });
        accepted.collect()
    }
}

/// The same for a name in every naming convention.
fn folded(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
