//! Rules on what a function or a class's methods did, and shows a failure as code in the submission's language.

use super::{Attempt, check};
use crate::case::{Case, Cause, Observed};
use grade_base::{
    call::{Form, Reply, Signature, Step, StepEnd, Type, Value, Wrong},
    compare::{self, Mode},
    text,
};
use grade_lang::harness::Function;
use grade_report::record::Failure;

const TOLERANCE: f64 = 1e-6;
const MAX_CALL_SHOWN: usize = 4096;
/// Longer values are not set side by side in a sentence.
const MAX_VALUE_SHOWN: usize = 60;

/// Compares a call's results with the expected ones. Values are compared as values, so only the tolerance of `mode`
/// applies to them.
pub(super) fn check(signature: &Signature, mode: Mode, case: &Case, observed: &Observed) -> Option<Cause> {
    // An answer spells a set or an object as it does a list.
    let is_spelled_one_way =
        || !signature.returns.parts().iter().any(|part| matches!(part, Type::Collection(..) | Type::Object(..)));
    if Reply::is_exactly(&observed.execution.stdout, &case.expected.stdout)
        && !signature.has_steps()
        && is_spelled_one_way()
    {
        return None;
    }
    Comparison::new(signature, mode, case, observed).first_fault().map(|(_, cause)| cause)
}

/// What each call of a case should do, and what it did.
struct Comparison<'a> {
    signature: &'a Signature,
    mode: Mode,
    expected: Vec<Step>,
    steps: Vec<Step>,
}

impl<'a> Comparison<'a> {
    fn new(signature: &'a Signature, mode: Mode, case: &Case, observed: &Observed) -> Self {
        let (answer, stdout) = (&case.expected.stdout, &observed.execution.stdout);
        if signature.has_steps() {
            let expected = signature.expected_steps(answer).unwrap_or_default();
            return Self { signature, mode, expected, steps: signature.steps(stdout) };
        }
        let returned = |result| StepEnd::Returned { result, mutated: Vec::new() };
        let only =
            |end: Option<StepEnd>| Vec::from_iter(end.map(|end| Step { method: None, end, printed: String::new() }));
        let end = match Reply::read(stdout) {
            Reply::Returned(value) => Some(returned(value)),
            Reply::Refused => Some(StepEnd::Refused),
            Reply::None => None,
        };
        Self { signature, mode, expected: only(signature.answer(answer).ok().map(returned)), steps: only(end) }
    }

    fn tolerance(&self) -> f64 {
        if let Mode::Float(error) = self.mode { error } else { TOLERANCE }
    }

    /// The index of the first call that is wrong, and why.
    fn first_fault(&self) -> Option<(usize, Cause)> {
        let fault = |index: usize| {
            let step = self.steps.get(index);
            let Some(expected) = self.expected.get(index) else { return Some(Cause::Returned(Wrong::Value)) };
            let Some(step) = step.filter(|step| step.method == expected.method) else {
                return Some(Cause::Returned(Wrong::NoReturn));
            };
            let callee = self.signature.callee(expected.method);
            match callee.check_end(&expected.end, &step.end, self.tolerance()) {
                Ok(()) if callee.effects.prints => {
                    check::output(self.mode, expected.printed.as_bytes(), step.printed.as_bytes(), None)
                }
                checked => checked.err().map(Cause::Returned),
            }
        };
        (0..self.expected.len().max(1)).find_map(|index| Some((index, fault(index)?)))
    }

    /// Puts into the failure both sides of the call at `index`.
    fn contrast(&self, index: usize, cause: &Cause, function: &Function, failure: &mut Failure) {
        let Some((expected, step)) = self.expected.get(index).zip(self.steps.get(index)) else { return };
        let callee = self.signature.callee(expected.method);
        let brief = |value: &Value| text::clip(&function.spell_result(value), MAX_VALUE_SHOWN);
        let declaration = || function.dialect.declaration_in(self.signature, expected.method);
        let due = match &expected.end {
            StepEnd::Raised { language, types } if language == function.language_of_exceptions() => types.concat(),
            StepEnd::Returned { result, .. } if !matches!(callee.returns, Type::Ignored | Type::None) => brief(result),
            StepEnd::Returned { .. } if matches!(step.end, StepEnd::Raised { .. }) => "no exception".into(),
            StepEnd::Returned { .. } => "no result".into(),
            _ => "an exception".into(),
        };
        let mut side_by_side = |verb: &str, wanted: &Value, got: &Value| {
            let [wanted_text, got_text] = [wanted, got].map(|value| function.spell_result(value) + "\n");
            failure.diff = Some(compare::explain(Mode::Exact, wanted_text.as_bytes(), got_text.as_bytes()).diff);
            let is_short = wanted_text.len().max(got_text.len()) <= MAX_VALUE_SHOWN;
            let place = wanted.first_difference(got, self.tolerance()).filter(|_| !is_short);
            format!("{verb} {}", locate(wanted, got, place.as_deref(), brief))
        };
        let end = callee.conformed(&step.end).unwrap_or_else(|_| step.end.clone());
        failure.summary = match (cause, &expected.end, &end) {
            (Cause::Differs { .. }, ..) => {
                let mismatch = compare::explain(self.mode, expected.printed.as_bytes(), step.printed.as_bytes());
                failure.diff = Some(mismatch.diff);
                format!("printed something else: {}", mismatch.summary)
            }
            (Cause::Returned(Wrong::Missing(_)), ..) => format!("is missing; declare it as `{}`", declaration()),
            (Cause::Returned(Wrong::Parameters), ..) => {
                format!("{}; declare it as `{}`", cause.sentence(), declaration())
            }
            (Cause::Returned(Wrong::Raised(name)), ..) => format!("raised {name}, expected {due}"),
            (Cause::Returned(Wrong::NotRaised), ..) => format!("raised nothing, expected {due}"),
            (Cause::Returned(Wrong::Type(_)), _, StepEnd::Returned { result: Value::Nothing, .. }) => {
                let nothing = function.dialect.word_for_no_result();
                format!("returned {nothing}, expected {due}; every path has to return a result")
            }
            (Cause::Returned(Wrong::Type(_)), _, StepEnd::Returned { result: Value::Other(own), .. })
                if own.starts_with("<a ") =>
            {
                format!("returned {own}, expected {due}")
            }
            (Cause::Returned(Wrong::Type(misfit)), _, StepEnd::Returned { result, .. }) => {
                format!("returned {}, expected {due}: {misfit}", brief(result))
            }
            (
                Cause::Returned(wrong),
                StepEnd::Returned { result: wanted, mutated: wanted_arguments },
                StepEnd::Returned { result, mutated },
            ) => match wrong {
                Wrong::Argument(place) => {
                    let name = &callee.parameters[callee.effects.mutates[*place]].name;
                    let [wanted, got] =
                        [wanted_arguments, mutated].map(|all| all.get(*place).unwrap_or(&Value::Nothing));
                    side_by_side(&format!("left {name} as"), wanted, got)
                }
                _ => side_by_side("returned", wanted, result),
            },
            _ => cause.sentence(),
        };
    }
}

/// Rewrites `failure`, which was made as for a whole program, in terms of calls and returned values.
pub(super) fn describe(
    mut failure: Failure,
    Attempt { case, result }: &Attempt,
    function: &Function,
    mode: Mode,
) -> Failure {
    let signature = &function.signature;
    let Ok(mut statements) = signature.statements(&case.invocation.stdin) else { return failure };
    let comparison = Comparison::new(signature, mode, case, &result.observed);
    let last = match (&result.ruling.cause, comparison.first_fault()) {
        (Some(Cause::Returned(_) | Cause::Differs { .. }), Some((index, cause))) => {
            comparison.contrast(index, &cause, function, &mut failure);
            Some(index)
        }
        (Some(Cause::Rejected { .. }), _) => {
            if let [Step { end: StepEnd::Returned { result, .. }, .. }] = &comparison.steps[..] {
                let returned = text::clip(&function.spell_result(result), MAX_VALUE_SHOWN);
                failure.summary = format!("returned {returned}: {}", failure.summary);
            }
            None
        }
        // It crashed or was stopped in the call after those that it reported.
        _ => Some(comparison.steps.len()),
    };
    if let Some(last) = last.filter(|last| signature.form == Form::Class && *last < statements.len()) {
        statements.truncate(last + 1);
        let call = match statements[last].method {
            Some(_) => text::clip(&function.spell_statement(&statements[last]), MAX_VALUE_SHOWN),
            None => "the constructor".into(),
        };
        failure.summary = format!("{call} {}", failure.summary);
    }
    let raises =
        |index: usize| comparison.steps.get(index).is_some_and(|step| matches!(step.end, StepEnd::Raised { .. }));
    let script = function.spell_script(&statements, raises);
    let input_bytes = Some(script.len()).filter(|_| script.chars().count() > MAX_CALL_SHOWN);
    Failure { input: Some(text::clip(&script, MAX_CALL_SHOWN)), input_bytes, ..failure }
}

/// Both values, or with a `place` only the part where they first differ.
fn locate(expected: &Value, got: &Value, place: Option<&[usize]>, brief: impl Fn(&Value) -> String) -> String {
    let Some(place) = place else { return format!("{}, expected {}", brief(got), brief(expected)) };
    let indexes: String = place.iter().map(|index| format!("[{index}]")).collect();
    let at = if place.is_empty() { String::new() } else { format!(" at {indexes}") };
    match (expected.at(place), got.at(place)) {
        (Value::List(wanted), Value::List(got)) => {
            format!("{}{at}, expected {}", text::counted(got.len(), "item"), wanted.len())
        }
        (wanted, got) => format!("{}{at}, expected {}", brief(got), brief(wanted)),
    }
}
