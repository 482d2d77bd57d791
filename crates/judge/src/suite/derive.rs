//! Gives a problem that has a validator the declaration that `input::validator` derives from it.
//!
//! From there on it is a problem like any other, whose `Filter` asks the real validator about each input.

use super::{author_program::AuthorProgram, data::read_stored, filter::tidy_lines};
use crate::{
    case::{Invocation, Runner, Setting},
    problem::{Files, Found, InputValidator, Judging, Problem, Stored, Test, TestInput, ValidatorUse, testlib},
};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::{
    diagnostic::Diagnostic,
    pool,
    source::{Source, SourceFile},
    store::Key,
    text,
    units::MIB,
};
use grade_input::{
    Declaration,
    validator::{self, Derived, Trace, Validator},
};
use grade_lang::{
    compile::{self, Build, Executable},
    host::Host,
};
use grade_sandbox::Limits;
use serde::{Deserialize, Serialize};
use std::{
    collections::HashMap,
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

/// Part of the cache's key. Raise it when the same validator would give another declaration.
const EDITION: u32 = 2;
const MAX_EXAMPLES: usize = 60;
const MAX_EXAMPLE_BYTES: usize = 20_000;
const TRACE_TIME: Duration = Duration::from_millis(500);
/// A validator that takes longer on a small input, as one that first sieves does, is worth the full optimiser.
const QUICK_VALIDATION: Duration = Duration::from_millis(20);
/// A validator that overruns its time this often is not traced any further.
const MAX_OVERRUNS: usize = 8;

/// What is kept in the cache.
#[derive(Default, Serialize, Deserialize)]
struct Derivation {
    /// Why the validator does not compile with the real testlib.
    compile_error: Option<String>,
    declaration: Option<serde_json::Value>,
    examples: Vec<String>,
    is_slow: bool,
}

/// Makes the validator's declaration that of the problem's cases. Any other problem comes back as it is.
pub fn with_derived_cases(mut problem: Problem, host: &Host) -> Result<Problem> {
    if problem.inputs.declaring_validator().is_none() || problem.inputs.declaration.is_some() {
        return Ok(problem);
    }
    problem = with_derived_inputs(problem, host)?;
    for group in &mut problem.groups {
        group.declaration.clone_from(&problem.inputs.declaration);
    }
    if let Some((folder, declaration)) = problem.origin.folder.clone().zip(problem.inputs.declaration.as_ref()) {
        problem.inputs.found = Found::read_all(&Files::Disk(folder), declaration)?;
    }
    Ok(problem)
}

/// Makes it the declaration of the problem's inputs, which leaves a package's cases as they are.
pub(super) fn with_derived_inputs(mut problem: Problem, host: &Host) -> Result<Problem> {
    let Some(validator) = problem.inputs.validator.clone().filter(|_| problem.inputs.declaration.is_none()) else {
        return Ok(problem);
    };
    let derivation = derivation(&problem, &validator, host)?;
    problem.inputs.declaration = derivation.declaration();
    if derivation.is_slow {
        let program = testlib::quick_to_run(validator.program.clone());
        problem.inputs.validator = Some(InputValidator { program, ..validator.clone() });
    }
    problem.inputs.examples = derivation.examples.into_iter().map(Bytes::from).collect();
    if problem.inputs.declaration.is_some() {
        return Ok(problem);
    }
    let name = &validator.program.name;
    let obstacle = match &derivation.compile_error {
        Some(error) => format!("the validator {name} does not compile: {error}"),
        None => format!("no ranges can be derived from the validator {name}"),
    };
    let has_own_cases = problem.groups.iter().map(|group| group.tests.len()).sum::<usize>() > problem.samples.len();
    match validator.usage {
        ValidatorUse::Declares if derivation.compile_error.is_some() => {
            bail!(Diagnostic::new(obstacle).fix("mend it, and keep testlib.h in the problem's folder"))
        }
        ValidatorUse::Declares | ValidatorUse::DeclaresSecondHand if !has_own_cases => {
            bail!(
                Diagnostic::new(obstacle).fix("add a sample, a generator or tests; or declare the ranges in its place")
            )
        }
        _ => {}
    }
    problem
        .origin
        .warnings
        .push(Diagnostic::new(format!("{obstacle}, so problem {} has only its own cases", problem.id)));
    problem.inputs.validator.take_if(|_| derivation.compile_error.is_some());
    Ok(problem)
}

/// For shrinking a package's failing case. It is derived only then, since that takes a compiler's time.
pub(crate) fn search_declaration(problem: &Problem, host: &Host) -> Option<Declaration> {
    let validator = problem.inputs.validator.as_ref().filter(|it| it.usage == ValidatorUse::Searches)?;
    // A subtask promises more than the validator tests, so a smaller input could leave it.
    problem.answering_program().filter(|_| problem.groups.len() == 1)?;
    derivation(problem, validator, host).ok()?.declaration()
}

impl Derivation {
    fn declaration(&self) -> Option<Declaration> {
        Derived(self.declaration.clone()?).declaration()
    }
}

fn derivation(problem: &Problem, validator: &InputValidator, host: &Host) -> Result<Derivation> {
    let is_second_hand = validator.usage == ValidatorUse::DeclaresSecondHand;
    let tests = example_tests(problem);
    let mut key = Key::new("derived").with(validator::HEADER);
    key.add_json((EDITION, is_second_hand, validator.program.digest().to_string()));
    for test in &tests {
        match &test.input {
            TestInput::Stored(stored) => key.add(read_stored(stored)?),
            TestInput::Generated { generator, arguments, .. } => {
                key.add_json((generator.digest().to_string(), arguments))
            }
        }
    }
    let entry = host.store.get_or_make(&key, |folder| {
        let derivation = derive(problem, validator, &tests, host)?;
        Ok(fs::write(folder.join("derivation"), serde_json::to_vec(&derivation)?)?)
    })?;
    Ok(serde_json::from_slice(&fs::read(entry.folder.join("derivation"))?)?)
}

/// The tests that may give small legal inputs. A package's generators are left alone: they make large ones.
fn example_tests(problem: &Problem) -> Vec<&Test> {
    let is_small = |test: &&Test| match &test.input {
        TestInput::Stored(Stored::File(path)) => {
            path.metadata().is_ok_and(|file| file.len() <= MAX_EXAMPLE_BYTES as u64)
        }
        TestInput::Stored(_) => true,
        TestInput::Generated { arguments, file, .. } => {
            problem.inputs.declaring_validator().is_some() && !arguments.is_empty() && file.is_none()
        }
    };
    let tests = problem.groups.iter().flat_map(|group| &group.tests);
    tests.filter(|test| !test.invalid).filter(is_small).take(MAX_EXAMPLES).collect()
}

fn derive(problem: &Problem, validator: &InputValidator, tests: &[&Test], host: &Host) -> Result<Derivation> {
    let reversed = reversed(&validator.program);
    compile_together(problem, &[&validator.program, &reversed], tests, host)?;
    if let Build::Rejected(error) = compile::build(&validator.program, host)? {
        return Ok(Derivation { compile_error: Some(error.summary), ..Derivation::default() });
    }
    let Build::Ready(reversed) = compile::build(&reversed, host)? else { return Ok(Derivation::default()) };

    let _stage = host.progress.stage(format!("Deriving the inputs of {}", problem.id), None);
    let own_files = validator.program.files.iter().filter(|file| !file.path.ends_with(testlib::HEADER));
    let code: String = own_files.map(|file| text::decode(&file.bytes).text).collect();
    let analysed = Validator::new(&code, validator.usage == ValidatorUse::DeclaresSecondHand);
    let examples = examples(tests, host)?;
    let readings = examples.iter().map(|example| (Validator::reading(example.as_bytes()), true));
    let traces = trace(&reversed, readings.chain(analysed.draws().map(|draw| (draw, false))).collect(), host)?;
    let inputs: Vec<&[u8]> = examples.iter().map(String::as_bytes).collect();
    let declaration = analysed.derive(traces, &inputs).map(|derived| derived.0);
    let mut real = AuthorProgram::new("validator", &validator.program, host.config.limits, host)?;
    let invocation = Invocation::of_stdin(examples.first().cloned().unwrap_or_default());
    let is_slow = real.run(&invocation, &[], String::new).is_ok_and(|ran| ran.execution.cpu > QUICK_VALIDATION);
    Ok(Derivation { compile_error: None, declaration, examples, is_slow })
}

/// The validator with our header in place of testlib.
fn reversed(validator: &Source) -> Source {
    let mut files = validator.files.clone();
    files.retain(|file| !file.path.ends_with(testlib::HEADER));
    files.push(SourceFile { path: testlib::HEADER.into(), bytes: validator::HEADER.into() });
    let mut source = Source { files, ..validator.clone() };
    source.flags.retain(|flag| flag.starts_with("-std="));
    source.flags.extend(["-I.".into(), "-O0".into()]);
    source
}

/// Fills the cache with all that a first verdict needs, on all cores. A mistake shows when its program is used.
fn compile_together(problem: &Problem, first: &[&Source], tests: &[&Test], host: &Host) -> Result<()> {
    let _stage = host.progress.stage(format!("Compiling the programs of {}", problem.id), None);
    let mut sources = first.to_vec();
    if let Some(Judging::Checker { program: checker, .. }) = &problem.judging {
        sources.insert(0, checker);
    }
    for test in tests {
        match &test.input {
            TestInput::Generated { generator, .. } if sources.iter().all(|it| it.name != generator.name) => {
                sources.push(generator)
            }
            _ => {}
        }
    }
    sources.extend(problem.answering_program());
    let build = |source: &Source| {
        _ = compile::build_own("program", source, host);
        Ok(host.progress.check()?)
    };
    pool::map(sources.into_iter(), host.config.jobs, build).map(drop)
}

/// A generator that fails gives none. Making its case will show that.
fn examples(tests: &[&Test], host: &Host) -> Result<Vec<String>> {
    let (mut examples, mut generators) = (Vec::new(), HashMap::new());
    for test in tests {
        let input = match &test.input {
            TestInput::Stored(stored) => read_stored(stored)?,
            TestInput::Generated { generator, arguments, .. } => {
                let invocation = Invocation { args: arguments.clone(), ..Invocation::default() };
                let built = || AuthorProgram::new("generator", generator, host.config.limits, host);
                let Ok(program) = generators.entry(&generator.name).or_insert_with(built) else { continue };
                match program.run(&invocation, &[], String::new) {
                    Err(error) if error.is::<Diagnostic>() => continue,
                    ran => ran?.execution.stdout,
                }
            }
        };
        let example = String::from_utf8(tidy_lines(&input)).ok();
        examples.extend(example.filter(|example| example.len() <= MAX_EXAMPLE_BYTES && !examples.contains(example)));
    }
    Ok(examples)
}

/// Runs the reversed validator on each stdin, with whether that holds an example. A run that crashes gives no trace.
fn trace(reversed: &Executable, runs: Vec<(Vec<u8>, bool)>, host: &Host) -> Result<Vec<Trace>> {
    let limits = Limits::new(TRACE_TIME, 1024 * MIB, 16 * MIB);
    let overruns = &AtomicUsize::new(0);
    let traces = pool::map_with(runs.into_iter(), host.config.jobs, || {
        let mut runner = Runner::new(reversed.program(&limits), limits, Setting::default(), host.isolation);
        move |(stdin, is_example): (Vec<u8>, bool)| {
            if overruns.load(Relaxed) >= MAX_OVERRUNS {
                return Ok(None);
            }
            let invocation = Invocation::of_stdin(stdin);
            let execution = runner.run(&invocation, &[], &|| host.progress.is_interrupted())?.execution;
            host.progress.check()?;
            overruns.fetch_add(usize::from(execution.cpu >= TRACE_TIME), Relaxed);
            Ok(Trace::parse(&execution.stdout, is_example))
        }
    })?;
    Ok(traces.into_iter().flatten().collect())
}
