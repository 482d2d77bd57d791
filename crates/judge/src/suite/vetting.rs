//! Looks for signs that an input breaks a promise which the statement makes and the validator does not test.
//!
//! The references were written for the statement's inputs. Where they disagree, crash or show undefined behaviour, a
//! right submission might do the same, so the case is left out. Only a case that some program fails is looked at, which
//! spares a right program the wait.

use super::author_program::{AuthorProgram, TooSlow};
use crate::{
    case::{Invocation, Setting},
    problem::{Judging, Problem},
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{
    compare::{self, Mode},
    diagnostic::Diagnostic,
    pool,
    source::{Source, SourceFile},
};
use grade_lang::{
    compile::{self, Executable},
    config::Variant,
    host::Host,
};
use grade_sandbox::Limits;
use std::time::Duration;

/// A witness that needs longer has no objection: it may be a slow language, or slowed by its sanitizers.
const WITNESS_TIME: Duration = Duration::from_secs(3);
/// How many of the problem's own inputs a witness is tried on first.
const TRIAL_EXAMPLES: usize = 7;
/// How a sanitizer's report starts, when the program goes on after it.
const REPORTS: [&str; 2] = ["runtime error: ", "AddressSanitizer"];

pub(super) struct Vetting<'a> {
    /// The reference with sanitizers, and the further references.
    witnesses: Vec<AuthorProgram<'a>>,
    comparison: Comparison<'a>,
}

enum Comparison<'a> {
    Mode(Mode),
    Checker { program: Box<AuthorProgram<'a>>, reads_trimmed: bool },
}

/// None for a language that has no undefined behaviour to show, or a host without the sanitizers.
fn sanitized(reference: &Executable, host: &Host) -> Option<Executable> {
    let executable = compile::rebuild(reference, Variant::Diagnostic, reference.staged()?.clone(), host).ok()?;
    // Nobody reads the report, and naming its lines takes far longer than the run.
    Some(executable.with_appended(&["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name, ":symbolize=0".to_owned()))))
}

impl<'a> Vetting<'a> {
    /// A witness that cannot be built here, or that objects to most of the problem's own inputs, is not heard.
    pub(super) fn new(problem: &Problem, limits: Limits, host: &'a Host) -> Result<Self> {
        let comparison = match &problem.judging {
            Some(Judging::Compare(mode)) => Comparison::Mode(*mode),
            Some(Judging::Checker { program, reads_trimmed }) => Comparison::Checker {
                program: Box::new(AuthorProgram::new("checker", program, limits, host)?),
                reads_trimmed: *reads_trimmed,
            },
            _ => Comparison::Mode(Mode::Tokens),
        };
        let mut vetting = Self { witnesses: Vec::new(), comparison };
        // Without a validator the only inputs are the problem's own.
        let Some(source) = problem.reference.as_ref().filter(|_| problem.inputs.declaration.is_some()) else {
            return Ok(vetting);
        };
        let known = answered_examples(problem, AuthorProgram::new("reference", source, limits, host)?);
        let build = |(index, source): (usize, &Source)| {
            let plain = compile::build_own("reference", source, host).ok();
            Ok(if index == 0 { plain.and_then(|plain| sanitized(&plain, host)) } else { plain })
        };
        let sources = std::iter::once(source).chain(problem.inputs.other_references.iter().flatten());
        let built = pool::map(sources.enumerate(), host.config.jobs, build)?;
        let limits = Limits { memory: compile::sanitized_memory(limits.memory), ..limits };
        for executable in built.into_iter().flatten() {
            let mut witness = AuthorProgram::built("a reference".into(), executable, Setting::default(), limits, host);
            witness.cap_cpu(WITNESS_TIME);
            let mut objections = 0;
            for (invocation, answer) in &known {
                objections += usize::from(objects(&mut witness, &mut vetting.comparison, invocation, answer)?);
            }
            vetting.witnesses.extend((objections * 2 <= known.len()).then_some(witness));
        }
        host.progress.check()?;
        Ok(vetting)
    }

    /// Whether nothing speaks against an input and the reference's answer to it.
    pub(super) fn passes(&mut self, invocation: &Invocation, answer: &Bytes) -> Result<bool> {
        if !self.comparison.accepts(invocation, answer, answer)? {
            return Ok(false);
        }
        for witness in &mut self.witnesses {
            if objects(witness, &mut self.comparison, invocation, answer)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The first few of the problem's own inputs, each with the reference's answer.
fn answered_examples(problem: &Problem, mut reference: AuthorProgram) -> Vec<(Invocation, Bytes)> {
    let answered = |input: &Bytes| {
        let invocation = Invocation::of_stdin(input.clone());
        let answer = reference.run(&invocation, &[], String::new).ok()?.execution.stdout;
        Some((invocation, answer))
    };
    problem.inputs.examples.iter().take(TRIAL_EXAMPLES).filter_map(answered).collect()
}

fn objects(
    witness: &mut AuthorProgram,
    comparison: &mut Comparison,
    invocation: &Invocation,
    answer: &Bytes,
) -> Result<bool> {
    let execution = match witness.run(invocation, &[], String::new) {
        Err(error) if error.is::<Diagnostic>() => return Ok(!error.is::<TooSlow>() || is_report(&error.to_string())),
        ran => ran?.execution,
    };
    let agrees = execution.stdout == answer || comparison.accepts(invocation, answer, &execution.stdout)?;
    Ok(!agrees || is_report(&execution.stderr.text()))
}

fn is_report(stderr: &str) -> bool {
    REPORTS.iter().any(|report| stderr.contains(report))
}

impl Comparison<'_> {
    fn accepts(&mut self, invocation: &Invocation, answer: &Bytes, output: &Bytes) -> Result<bool> {
        let (checker, reads_trimmed) = match self {
            Self::Mode(mode) => return Ok(mode.accepts(answer, output)),
            Self::Checker { program, reads_trimmed } => (program, *reads_trimmed),
        };
        let as_read = |text: &Bytes| if reads_trimmed { compare::trimmed(text).into() } else { text.clone() };
        let files = [("input", invocation.stdin.clone()), ("output", as_read(output)), ("answer", as_read(answer))];
        let checking = Invocation {
            args: files.iter().map(|(name, _)| name.to_string()).collect(),
            files: files.map(|(name, bytes)| SourceFile { path: name.into(), bytes }).into(),
            ..Invocation::default()
        };
        match checker.run(&checking, &[], String::new) {
            Err(error) if error.is::<Diagnostic>() => Ok(false),
            ran => ran.map(|_| true),
        }
    }
}
