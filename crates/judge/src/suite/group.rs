//! A group's cases: its samples, its written tests and those drawn from its declaration.

use super::{
    author_program::AuthorProgram,
    data::{Data, StoredCase, read_stored},
    filter::{Filter, tidy_lines},
    oracle::{Oracle, WarmPolicies},
    pack::{self, Pack},
    recorded,
};
use crate::{
    case::{Case, Expected, Invocation, Setting},
    problem::{Extent, Group, Problem, Stored, Test, TestInput},
};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, source::Source, store::Key, units::MIB};
use grade_input::Declaration;
use grade_lang::{compile, host::Host};
use grade_sandbox::{Limits, NamedStreams};
use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

const MAX_GENERATED_INPUT: u64 = 1024 * MIB;
/// Unless the author gives `cases`, only `FEW_CASES` are drawn where the answers would outgrow their inputs by more
/// than this in all. Printing a square of side `n` for every `n` up to 2,000 would fill a disk.
const MAX_ANSWER_GROWTH: u64 = 512 * MIB;
const FEW_CASES: usize = 24;

#[derive(Debug, derive_more::Display, derive_more::Error)]
#[display("the answers are too long")]
struct LongAnswers;

/// All that a group's cases are made from.
#[derive(Clone, Copy)]
pub(super) struct CaseBuilder<'a> {
    pub problem: &'a Problem,
    pub group: &'a Group,
    /// The group's place in the suite.
    pub index: usize,
    pub limits: Limits,
    pub host: &'a Host,
}

/// One worker's generator programs, by their names and the files that they write.
type Generators<'a> = HashMap<(String, Option<String>), AuthorProgram<'a>>;

impl<'a> CaseBuilder<'a> {
    pub(super) fn cases(&self) -> Result<Pack> {
        if let Some(recording) = self.problem.inputs.recording.as_ref() {
            return recorded::cases(recording, self.index);
        }
        let mut pack = match self.already_stored()? {
            Some(pack) => pack,
            None => Pack::open(&self.recipe()?, self.index, self.host, |folder| {
                let policies = WarmPolicies::new();
                let write = |declaration| policies.redo_if_misled(|| self.write(declaration, folder, &policies));
                let declared = self.group.declaration.as_ref();
                let with_few = declared.map(|declaration| declaration.with_cases(FEW_CASES));
                match write(declared) {
                    Err(error) if error.is::<LongAnswers>() => write(with_few.as_ref()),
                    written => written,
                }
            })
            .map_err(|error| self.without_secrets(error))?,
        };
        for (case, test) in pack.cases.iter_mut().zip(self.written(pack.exhaustive)) {
            case.check = test.check.clone();
            case.is_saved_file = test.has_answer_file();
        }
        Ok(pack)
    }

    /// A complaint quotes the case, and students may read it.
    pub(super) fn without_secrets(&self, error: anyhow::Error) -> anyhow::Error {
        let is_about_a_case = error.downcast_ref::<Diagnostic>().is_some_and(|mistake| mistake.place.is_none());
        if !self.group.hidden || !is_about_a_case {
            return error;
        }
        let (group, problem) = (&self.group.name, &self.problem.id);
        let message = format!("the cases of the hidden group `{group}` of problem {problem} cannot be made");
        Diagnostic::new(message).fix("`grade verify --hidden` shows its author why").into()
    }

    /// The cases that come before the drawn ones. A domain that is run whole already holds the ordinary ones.
    fn written(&self, exhaustive: bool) -> Vec<Test> {
        let tests = self.group.tests.iter().cloned();
        let Some(declaration) = &self.group.declaration else { return tests.collect() };
        if self.problem.inputs.validator.is_some() && (!exhaustive || declaration.is_narrowed()) {
            // The samples are among them, and some may be legal without being declared.
            return tests.collect();
        } else if exhaustive {
            return tests.filter(Test::has_own_terms).collect();
        }
        let samples = self.problem.samples.iter().filter(|sample| declaration.validate(&sample.input).is_ok());
        samples.map(|sample| Test::of_input(sample.input.clone())).chain(tests).collect()
    }

    /// A group whose every input and answer is given needs nothing made or copied.
    fn already_stored(&self) -> Result<Option<Pack>> {
        let stored = |test: &Test| {
            let (TestInput::Stored(input), Some(answer)) = (&test.input, &test.answer) else { return None };
            let files =
                test.files.iter().map(|file| (file.path.clone(), Data::Stored(Stored::Bytes(file.bytes.clone()))));
            Some(StoredCase {
                name: test.name.clone(),
                group: self.index,
                args: test.args.clone().unwrap_or_default(),
                stdin: Data::Stored(input.clone()),
                given_files: files.collect(),
                stdout: Data::Stored(answer.clone()),
                exit: test.exit.unwrap_or_default(),
                check: test.check.clone(),
                ..StoredCase::default()
            })
        };
        if self.group.declaration.is_some() || !self.problem.interface.takes_cases_as_stored() {
            return Ok(None);
        }
        let Some(cases) = self.group.tests.iter().map(stored).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut digest = Key::new("cases");
        for case in &cases {
            digest.add(pack::digest_of(&case.load()?));
        }
        Ok(Some(Pack { cases, digest: digest.hex(), ..Pack::default() }))
    }

    /// Changes whenever the cases would.
    pub(super) fn recipe(&self) -> Result<Key> {
        let Self { problem, group, limits, host, .. } = self;
        let mut key = Key::new("cases");
        key.add_json((limits.output, problem.is_interactive(), problem.interface.fingerprint()));
        let generators = group.tests.iter().filter_map(|test| match &test.input {
            TestInput::Generated { generator, .. } => Some(generator),
            TestInput::Stored(_) => None,
        });
        let inputs = &problem.inputs;
        let validator = inputs.declaring_validator().map(|validator| &validator.program);
        let programs: Vec<&Source> =
            problem.answering_program().into_iter().chain(&inputs.filter).chain(validator).collect();
        if inputs.other_references.is_some() {
            key.add_json((problem.limits.stated.time, problem.limits.stated.memory));
        }
        for program in programs.into_iter().chain(generators) {
            key.add(program.digest().as_bytes());
            key.add(super::tools::fingerprint(program, host));
        }
        if let Some(declaration) = &group.declaration {
            key.add_json((host.config.seed, declaration.fingerprint(), inputs.extent == Extent::Smallest));
            problem.samples.iter().for_each(|sample| key.add(&sample.input));
        }
        for test in &group.tests {
            key.add_json(test.fingerprint());
            match &test.input {
                TestInput::Stored(input) => key.add(read_stored(input)?),
                TestInput::Generated { arguments, file, .. } => key.add_json((arguments, file)),
            }
            key.add(test.answer.as_ref().map(read_stored).transpose()?.unwrap_or_default());
        }
        Ok(key)
    }

    fn write(&self, declaration: Option<&Declaration>, folder: &Path, policies: &WarmPolicies) -> Result<()> {
        let plan = declaration.map(|ranges| ranges.plan(self.host.config.seed)).transpose()?;
        let plan = plan.map(|plan| if self.problem.inputs.extent == Extent::Smallest { plan.smallest() } else { plan });
        let exhaustive = plan.as_ref().is_some_and(|plan| plan.exhaustive());
        let written = self.written(exhaustive).into_iter().map(Wanted::Written);
        let mut filter = Filter::new(self.problem, self.limits, self.host);
        filter.check_samples()?;
        let drawn = declaration.zip(plan).map(|(ranges, plan)| filter.drawn(ranges, plan)).transpose()?;
        let drawn = drawn.into_iter().flatten().map(Wanted::Drawn);
        let growth = AtomicU64::new(0);
        let within_room = &|case: Case| {
            let more = case.expected.stdout.len().saturating_sub(case.invocation.stdin.len()) as u64;
            let fits = growth.fetch_add(more, Relaxed) + more <= MAX_ANSWER_GROWTH;
            if fits || declaration.and_then(Declaration::cases).is_some() { Ok(case) } else { Err(LongAnswers.into()) }
        };
        Pack::write(folder, written.chain(drawn), exhaustive, self.host, || {
            let mut oracle = Oracle::new(self.problem, self.limits, self.host).warm(policies);
            let mut for_tests = Oracle::new(self.problem, self.limits, self.host).warm(policies).without_headroom();
            let mut generators = Generators::new();
            move |wanted| match wanted {
                // The user's own `--input` has no name, and nor has the empty input of a problem that reads none.
                Wanted::Written(test) if test.name.is_none() => {
                    self.written_case(&test, &mut for_tests, &mut generators).map(Some)
                }
                Wanted::Written(test) => {
                    for_tests.case_or_none(|oracle| self.written_case(&test, oracle, &mut generators))
                }
                Wanted::Drawn(input) => {
                    oracle.case_or_none(|oracle| oracle.case_of_legal(input.into(), self.index).and_then(within_room))
                }
            }
        })
    }

    fn written_case(&self, test: &Test, oracle: &mut Oracle, generators: &mut Generators<'a>) -> Result<Case> {
        let (input, complaint) = match &test.input {
            TestInput::Stored(input) => {
                (read_stored(input)?, format!("{} is not a legal input", test.name.as_deref().unwrap_or("a test")))
            }
            TestInput::Generated { generator, arguments, file } => {
                let complaint =
                    format!("the generator {} prints an illegal input {}", generator.name, with_arguments(arguments));
                (self.generate(generator, arguments, file.as_ref(), generators)?, complaint)
            }
        };
        let is_validated = self.problem.inputs.declaring_validator().is_some() && !test.invalid;
        let input = if is_validated { tidy_lines(&input).into() } else { input };
        let declared = match self.group.declaration.as_ref().filter(|_| !test.invalid) {
            None => None,
            // A derived declaration may be narrower than its validator.
            Some(declaration) if is_validated => declaration.validate(&input).is_ok().then(|| input.clone()),
            Some(declaration) => Some(Bytes::from(declaration.tidy(&input).map_err(|reason| {
                let message = format!("{complaint}: {reason}");
                Diagnostic::new(message).fix("mend it, or widen the declaration")
            })?)),
        };
        if let Some(declared) = declared.as_ref().or(is_validated.then_some(&input)) {
            oracle.filter.admit(declared, test.name.as_deref().unwrap_or("a test"))?;
        }
        let mut invocation = match &declared {
            Some(declared) => self.problem.interface.invocation(declared)?,
            None => self.problem.interface.undeclared(input),
        };
        if let Some(args) = &test.args {
            invocation.args.clone_from(args);
        }
        invocation.files.retain(|usual| test.files.iter().all(|own| own.path != usual.path));
        invocation.files.extend_from_slice(&test.files);
        let expected = self.expected_of(test, &invocation, oracle)?;
        let declared = declared.filter(|_| !test.has_own_terms());
        Ok(Case { invocation, expected, name: test.name.clone(), group: self.index, declared })
    }

    /// What the test states, and the rest from the reference.
    fn expected_of(&self, test: &Test, invocation: &Invocation, oracle: &mut Oracle) -> Result<Expected> {
        let interface = &self.problem.interface;
        let writes = test.writes.as_ref().unwrap_or(&interface.writes);
        let answer = test.answer.as_ref().map(read_stored).transpose()?;
        let answer = answer.map(|answer| oracle.without_prompts(answer, invocation)).transpose()?;
        let states_output = answer.is_some() || test.check.matches.is_some();
        let states_exit = test.exit.is_some() || !interface.exit_codes;
        if self.problem.reference.is_none() && !self.problem.is_interactive() && states_output
            || states_output && states_exit && writes.is_empty()
        {
            let exit = test.exit.unwrap_or_default();
            return Ok(Expected { exit, ..Expected::of_stdout(answer.unwrap_or_default()) });
        }
        let made = oracle.expected_with(invocation, writes)?;
        if let Some(stated) = test.exit.filter(|stated| *stated != made.exit) {
            let name = test.name.as_deref().unwrap_or("a test");
            let message = format!("{name} expects the exit code {stated}, and the reference exits with {}", made.exit);
            bail!(Diagnostic::new(message).fix("mend the test or the reference"));
        }
        Ok(Expected { stdout: answer.unwrap_or(made.stdout), ..made })
    }

    fn generate(
        &self,
        generator: &Source,
        arguments: &[String],
        file: Option<&String>,
        generators: &mut Generators<'a>,
    ) -> Result<Bytes> {
        let setting = Setting { streams: NamedStreams { input: None, output: file.cloned() }, ..Setting::default() };
        let limits = Limits { output: MAX_GENERATED_INPUT, ..self.limits };
        let program = match generators.entry((generator.name.clone(), file.cloned())) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(unbuilt) => {
                let executable = compile::build_own("generator", generator, self.host)?;
                let title = format!("the generator {}", generator.name);
                unbuilt.insert(AuthorProgram::built(title, executable, setting, limits, self.host))
            }
        };
        let invocation = Invocation { args: arguments.to_vec(), ..Invocation::default() };
        let input = program.run(&invocation, &[], || with_arguments(arguments))?.execution.stdout;
        if let Some(file) = file.filter(|_| input.is_empty()) {
            let message =
                format!("the generator {} writes no file `{file}` {}", generator.name, with_arguments(arguments));
            bail!(Diagnostic::new(message));
        }
        Ok(input)
    }
}

#[expect(clippy::large_enum_variant, reason = "one exists at a time for each worker")]
enum Wanted {
    Written(Test),
    Drawn(Vec<u8>),
}

fn with_arguments(arguments: &[String]) -> String {
    format!("with the arguments `{}`", arguments.join(" "))
}
