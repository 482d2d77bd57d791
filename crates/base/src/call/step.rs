//! What each call of a case did, where more than one result is compared.
//!
//! After each call a driver prints `MARK`, a word, the method's label and a list, on one line. What stands between two
//! such lines was printed by the call.
//!
//! | Word | List |
//! |---|---|
//! | `ready` | none: the submission is loaded |
//! | `returned` | the result, and then each argument that `mutates` names |
//! | `raised` | the language, the exception's type, and the types that it extends |
//! | `missing`, `refused` | none: there is no such method, or it cannot take the arguments |
//! | `changed` | the indexes of the arguments that a function changed; this is no step |

use super::{Collection, Form, Reply, Signature, Type, Value, Wrong, parse};
use crate::text;

const MARK: &str = "\x1e=> ";

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// See `Statement::method`.
    pub method: Option<usize>,
    pub end: StepEnd,
    pub printed: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepEnd {
    Returned {
        result: Value,
        /// The arguments that `mutates` names, after the call.
        mutated: Vec<Value>,
    },
    Raised {
        language: String,
        /// The exception's type, and then those that it extends.
        types: Vec<String>,
    },
    Missing,
    Refused,
}

/// The indexes of the arguments that a function's driver saw changed.
pub fn changed_arguments(stdout: &[u8]) -> Vec<usize> {
    let Some(start) = memchr::memmem::find(stdout, format!("{MARK}changed ").as_bytes()) else { return Vec::new() };
    let line = &stdout[start..];
    let line = line.split(|byte| *byte == b'\n').next().unwrap_or_default();
    String::from_utf8_lossy(line).split([' ', ',', '[', ']']).filter_map(|word| word.parse().ok()).collect()
}

impl Signature {
    /// The calls that ended, as a driver reported them.
    pub fn steps(&self, stdout: &[u8]) -> Vec<Step> {
        let output = String::from_utf8_lossy(stdout);
        if !output.contains(MARK) {
            let Reply::Returned(answer) = Reply::read(stdout) else { return Vec::new() };
            return self.steps_of_answer(&answer).unwrap_or_default();
        }
        let (mut rest, mut steps, mut printed) = (&output[..], Vec::new(), String::new());
        while let Some((before, after)) = rest.split_once(MARK) {
            let Some((line, after)) = after.split_once('\n') else { break };
            rest = after;
            printed += before;
            let mut words = line.trim_end().splitn(3, ' ');
            let [word, label, list] = [(); 3].map(|()| words.next().unwrap_or_default());
            let list = || parse::value(list).unwrap_or_else(|_| Value::List(vec![Value::Other(text::clip(list, 200))]));
            let end = match (word, list().items()) {
                ("returned", [result, mutated @ ..]) => {
                    StepEnd::Returned { result: result.clone(), mutated: mutated.to_vec() }
                }
                ("raised", [language, types @ ..]) => {
                    StepEnd::Raised { language: text_of(language), types: types.iter().map(text_of).collect() }
                }
                ("missing", _) => StepEnd::Missing,
                ("refused", _) => StepEnd::Refused,
                ("ready", _) => {
                    printed.clear();
                    continue;
                }
                _ => continue,
            };
            steps.push(Step { method: self.labelled(label), end, printed: std::mem::take(&mut printed) });
        }
        steps
    }

    fn labelled(&self, label: &str) -> Option<usize> {
        (0..self.methods.len()).find(|index| self.label(*index) == label)
    }

    /// The steps that a stored answer demands.
    pub fn expected_steps(&self, answer: &[u8]) -> Result<Vec<Step>, String> {
        let answer = parse::value(&String::from_utf8_lossy(answer))?;
        self.steps_of_answer(&answer).ok_or_else(|| "it is not what these calls can do".into())
    }

    fn steps_of_answer(&self, answer: &Value) -> Option<Vec<Step>> {
        let entries = if self.form == Form::Class { answer.items() } else { std::slice::from_ref(answer) };
        let step = |entry: &Value| {
            let part = |key: &str| {
                let mut pairs = entry.items().iter().map(Value::items);
                pairs.find(|pair| matches!(pair, [Value::Text(own), _] if own == key)).map(|pair| &pair[1])
            };
            let text = |key: &str| part(key).map(text_of).unwrap_or_default();
            let method = self.labelled(&text("call"));
            let callee = self.callee(method);
            let end = if part("raises").is_some() {
                StepEnd::Raised { language: text("language"), types: vec![text("raises")] }
            } else {
                let stored = callee.mutated_types().zip(part("mutates").map_or(&[][..], Value::items));
                StepEnd::Returned {
                    result: callee.returns.restore(part("returns").unwrap_or(&Value::Nothing)).ok()?,
                    mutated: stored.map(|(kind, value)| kind.restore(value).ok()).collect::<Option<_>>()?,
                }
            };
            Some(Step { method, end, printed: text("prints") })
        };
        entries.iter().map(step).collect()
    }

    /// Steps as an answer is stored: an object for a function, and a list of them for a class.
    pub fn answer_of_steps(&self, steps: &[Step]) -> Result<String, Wrong> {
        let mut entries = Vec::new();
        for step in steps {
            let callee = self.callee(step.method);
            let mut parts = Vec::from_iter(step.method.map(|index| ("call", Value::Text(self.label(index)))));
            match callee.conformed(&step.end)? {
                StepEnd::Returned { result, mutated } => {
                    parts.extend((callee.returns != Type::Ignored).then_some(("returns", result)));
                    parts.extend((!mutated.is_empty()).then_some(("mutates", Value::List(mutated))));
                }
                StepEnd::Raised { language, types } => {
                    let name = callee.declared_exception(&types).or(types.first()).cloned().unwrap_or_default();
                    parts.extend([("raises", Value::Text(name)), ("language", Value::Text(language))]);
                }
                StepEnd::Missing => return Err(Wrong::Missing(callee.name.clone())),
                StepEnd::Refused => return Err(Wrong::Parameters),
            }
            parts.extend(callee.effects.prints.then(|| ("prints", Value::Text(step.printed.clone()))));
            let pairs = parts.into_iter().map(|(key, value)| Value::Row(vec![Value::Text(key.into()), value]));
            entries.push(Value::Collection(Collection::Map, pairs.collect()));
        }
        match (self.form, entries.is_empty()) {
            (_, true) => Err(Wrong::NoReturn),
            (Form::Class, _) => Ok(Value::List(entries).into_answer()),
            _ => Ok(entries.swap_remove(0).into_answer()),
        }
    }

    /// Of an exception's types, the narrowest that `raises` names.
    pub fn declared_exception<'a>(&self, types: &'a [String]) -> Option<&'a String> {
        types.iter().find(|name| self.effects.raises.contains(name))
    }

    pub(super) fn mutated_types(&self) -> impl Iterator<Item = &Type> {
        self.effects.mutates.iter().map(|index| &self.parameters[*index].kind)
    }

    /// The end of one of this callee's calls, with values of the types that are due.
    pub fn conformed(&self, end: &StepEnd) -> Result<StepEnd, Wrong> {
        let StepEnd::Returned { result, mutated } = end else { return Ok(end.clone()) };
        let result = self.returns.conform(result).map_err(Wrong::Type)?;
        let arguments = self.mutated_types().enumerate().map(|(place, kind)| {
            mutated.get(place).and_then(|value| kind.conform_argument(value).ok()).ok_or(Wrong::Argument(place))
        });
        Ok(StepEnd::Returned { result, mutated: arguments.collect::<Result<_, _>>()? })
    }

    /// Why one of this callee's calls did not end as it should. What it printed is left to the caller.
    pub fn check_end(&self, expected: &StepEnd, end: &StepEnd, tolerance: f64) -> Result<(), Wrong> {
        match (expected, end) {
            (_, StepEnd::Missing) => Err(Wrong::Missing(self.name.clone())),
            (_, StepEnd::Refused) => Err(Wrong::Parameters),
            (StepEnd::Raised { language, types: wanted }, StepEnd::Raised { language: own, types }) => {
                let is_right = language != own || wanted.iter().all(|name| types.contains(name));
                if is_right { Ok(()) } else { Err(Wrong::Raised(types.first().cloned().unwrap_or_default())) }
            }
            (_, StepEnd::Raised { types, .. }) => Err(Wrong::Raised(types.first().cloned().unwrap_or_default())),
            (StepEnd::Returned { result: wanted, mutated: wanted_arguments }, _) => {
                let StepEnd::Returned { result, mutated } = self.conformed(end)? else { return Err(Wrong::Value) };
                let differs = |(wanted, got): (&Value, &Value)| wanted.first_difference(got, tolerance).is_some();
                if differs((wanted, &result)) {
                    return Err(Wrong::Value);
                }
                wanted_arguments.iter().zip(&mutated).position(differs).map_or(Ok(()), |at| Err(Wrong::Argument(at)))
            }
            _ => Err(Wrong::NotRaised),
        }
    }
}

fn text_of(value: &Value) -> String {
    if let Value::Text(text) = value { text.clone() } else { value.to_string() }
}
