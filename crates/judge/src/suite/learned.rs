//! Adds learned cases to a group: `input::learn` searches for inputs on which the reference behaves in a new way.

use super::{
    author_program::TooSlow,
    coverage::{self, CoverageRunner, LazyCoverage},
    filter::Dropped,
    group::CaseBuilder,
    oracle::{Oracle, WarmPolicies},
    pack::Pack,
};
use crate::{
    case::{Case, Expected},
    problem::{Judging, Problem},
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, pool, progress::lock, source::Source};
use grade_input::{
    Declaration, Generator, Vocabulary,
    learn::{self, Answered, Budget, Coverage, Reference, Reply},
};
use grade_lang::{
    config::Config,
    syntax::{Literal, Tree},
};
use std::{collections::HashSet, fs, path::Path, sync::Mutex};

const MAX_SEEDS: usize = 24;
const MAX_SEED_BYTES: usize = 2000;
/// The instrumented reference is tried on this many drawn cases.
const EXAMPLES: usize = 3;

/// What a problem's programs and samples say that helps to make cases.
#[derive(Default)]
pub struct SourceHints {
    pub vocabulary: Vocabulary,
    decisions: usize,
}

impl SourceHints {
    /// The literals of `first` come before the problem's own.
    pub fn of(problem: &Problem, first: Option<&Source>, config: &Config) -> Self {
        let mut clues = Self::default();
        let interactor = match &problem.judging {
            Some(Judging::Interactor(interactor)) => Some(interactor),
            _ => None,
        };
        for program in first.into_iter().chain(problem.reference.as_ref().or(interactor)) {
            clues.read(program, config);
        }
        problem.samples.iter().for_each(|sample| clues.vocabulary.add_sample(&sample.input));
        clues
    }

    fn read(&mut self, program: &Source, config: &Config) {
        for file in &program.files {
            let Some((language, _)) = config.language_of(&file.path) else { continue };
            let Some(tree) = Tree::parse(&file.bytes, language.syntax) else { continue };
            self.decisions += tree.decisions();
            for literal in tree.literals() {
                match literal {
                    Literal::Number(number) => self.vocabulary.add_number(number),
                    Literal::Text(text) => self.vocabulary.add_text(&text),
                }
            }
        }
    }
}

/// What the search takes from the samples, written tests and generated cases that precede the learned ones.
#[derive(Default)]
struct Drawn {
    hashes: HashSet<blake3::Hash>,
    seeds: Vec<Vec<u8>>,
    /// Short inputs with their answers.
    examples: Vec<(Vec<u8>, Vec<u8>)>,
    bytes: usize,
}

impl Drawn {
    fn of(pack: &Pack) -> Result<Self> {
        let mut drawn = Self::default();
        for (place, (case, declared)) in
            pack.cases.iter().filter_map(|case| Some((case, case.declared.as_ref()?))).enumerate()
        {
            let input = declared.read()?;
            drawn.hashes.insert(blake3::hash(&input));
            drawn.bytes += input.len();
            // The samples and the written tests come first.
            let is_wanted = place < MAX_SEEDS / 2 || place % 5 == 0;
            if is_wanted && input.len() <= MAX_SEED_BYTES && drawn.seeds.len() < MAX_SEEDS {
                drawn.seeds.push(input.to_vec());
                // A written test's answer may be spelled otherwise than the reference's.
                if case.name.is_none() && place % 15 == 0 && drawn.examples.len() < EXAMPLES {
                    drawn.examples.push((input.to_vec(), case.stdout.read()?.to_vec()));
                }
            }
        }
        Ok(drawn)
    }
}

/// For the shortest input on which the reference fails: its length and the complaint.
type ShortestFailure = Mutex<Option<(usize, String)>>;

impl CaseBuilder<'_> {
    /// The samples, written tests and generated cases. If learning will follow, the instrumented reference compiles
    /// meanwhile.
    pub(super) fn cases_before_learning(&self) -> Result<Pack> {
        let Self { problem, host, .. } = *self;
        let declaration =
            self.group.declaration.as_ref().filter(|_| problem.inputs.wants_learned() && host.config.jobs > 1);
        let Some(declaration) = declaration.filter(|_| self.recipe().is_ok_and(|key| host.store.get(&key).is_none()))
        else {
            return self.cases();
        };
        let compile = || {
            if declaration.plan(host.config.seed).is_ok_and(|plan| !plan.exhaustive()) {
                // Learning meets any failure again, and reports it.
                _ = coverage::compile(problem, host);
            }
        };
        pool::run_beside(1, compile, || self.cases())
    }

    /// The learned cases, which follow `drawn`. There are none if `drawn` already holds every legal input.
    pub(super) fn learned(&self, drawn: &Pack) -> Result<Pack> {
        let declaration =
            self.group.declaration.as_ref().filter(|_| self.problem.inputs.wants_learned() && !drawn.exhaustive);
        let Some(declaration) = declaration else { return Ok(Pack::default()) };
        let mut key = self.recipe()?;
        key.add_json(("learned", self.problem.groups.len(), &drawn.digest));
        if let Some(Judging::Interactor(interactor)) = &self.problem.judging {
            key.add(interactor.digest().as_bytes());
            key.add(super::tools::fingerprint(interactor, self.host));
        }
        let write = |folder: &Path| self.write_learned(declaration, Drawn::of(drawn)?, folder);
        Pack::open(&key, self.index, self.host, write).map_err(|error| self.without_secrets(error))
    }

    fn write_learned(&self, declaration: &Declaration, mut drawn: Drawn, folder: &Path) -> Result<()> {
        let Self { problem, host, .. } = *self;
        let clues = SourceHints::of(problem, None, &host.config);
        let generator = Generator::new(declaration, &clues.vocabulary, host.config.seed);
        let budget = self.budget(clues.decisions, &drawn);
        let failure = ShortestFailure::default();
        let mut answered = self.fill_shortfall(declaration, &mut drawn, &failure)?;
        let policies = WarmPolicies::new();
        let coverage = LazyCoverage::new(problem, self.limits, host, &drawn.examples);
        let search = |coverage: Option<&LazyCoverage>| {
            policies.redo_if_misled(|| self.search(&generator, budget, &drawn, &policies, coverage, &failure))
        };
        // The instrumented copy compiles while the first large cases are made.
        let mut learned =
            pool::run_beside(usize::from(host.config.jobs > 1), || _ = coverage.get(), || search(Some(&coverage)));
        if coverage.has_misled()? {
            learned = search(None);
        }
        answered.append(&mut learned?);
        if let Some((_, complaint)) = lock(&failure).take().filter(|_| problem.inputs.other_references.is_none()) {
            fs::write(folder.join(Pack::COMPLAINT), complaint)?;
        }
        Pack::write(folder, answered.into_iter(), false, host, || {
            let mut oracle = Oracle::new(problem, self.limits, host);
            move |Answered { input, answer }| {
                let declared = Bytes::from(input);
                // The reference runs again where stdout is not the whole answer.
                if !problem.interface.takes_cases_as_stored() {
                    return oracle.case_of_legal(declared, self.index);
                }
                let invocation = problem.interface.invocation(&declared)?;
                let expected = Expected::of_stdout(answer.into());
                Ok(Case { invocation, expected, group: self.index, declared: Some(declared), ..Case::default() })
            }
        })
    }

    /// Cases in place of those that could not be drawn. They also show learning where the legal inputs lie.
    fn fill_shortfall(
        &self,
        declaration: &Declaration,
        drawn: &mut Drawn,
        failure: &ShortestFailure,
    ) -> Result<Vec<Answered>> {
        let Self { problem, host, .. } = *self;
        // With a filter, the missing cases were already searched for during generation.
        if problem.inputs.are_filtered() || declaration.shortfall(drawn.hashes.len()).is_none() {
            return Ok(Vec::new());
        }
        let _stage = host.progress.stage(format!("Looking for more inputs of {}", problem.id), None);
        let selection = declaration
            .plan(host.config.seed)?
            .select(&[], host.config.jobs, || |_: &[u8]| Ok(host.progress.check().map(|()| true)?))?;
        let oracle = Oracle::new(problem, self.limits, host);
        let mut oracle = LearningOracle { oracle, coverage: None, runner: None, failure };
        let mut answered = Vec::new();
        for input in selection.added.into_iter().filter(|input| drawn.hashes.insert(blake3::hash(input))) {
            match oracle.answer(&input)? {
                Reply::Answer(answer) | Reply::Measured(answer, _) => answered.push(Answered { input, answer }),
                Reply::None => {}
                // The remaining inputs are longer, so the reference would be too slow on them too.
                Reply::TooSlow => break,
            }
        }
        let short = answered.iter().map(|case| &case.input).filter(|input| input.len() <= MAX_SEED_BYTES);
        drawn.seeds.extend(short.step_by(answered.len() / MAX_SEEDS + 1).cloned());
        Ok(answered)
    }

    fn search(
        &self,
        generator: &Generator,
        budget: Budget,
        drawn: &Drawn,
        policies: &WarmPolicies,
        coverage: Option<&LazyCoverage>,
        failure: &ShortestFailure,
    ) -> Result<Vec<Answered>> {
        let Self { problem, host, .. } = *self;
        let _stage = host.progress.stage(format!("Learning the cases of {}", problem.id), Some(budget.steps()));
        let new_reference = || {
            let oracle = Oracle::new(problem, self.limits, host).warm(policies);
            Box::new(LearningOracle { oracle, coverage, runner: None, failure }) as Box<dyn Reference>
        };
        learn::learn(generator, budget, &drawn.seeds, &drawn.hashes, host.config.jobs, &new_reference, &host.progress)
    }

    /// Mistakes hide between pairs of decisions, so a reference that makes more of them gets more runs and cases.
    fn budget(&self, decisions: usize, drawn: &Drawn) -> Budget {
        let pairs = decisions.saturating_pow(2).min(1000);
        // An interactive case takes two programs, and has no answer to be chosen by.
        let wanted = if self.problem.is_interactive() { 0 } else { (80 + 3 * pairs / 2).min(1100) };
        let share = |cases: usize| 80 + cases / self.problem.groups.len();
        let large_percent = (25 + pairs / 6).min(75);
        // An author who asks for few cases has a reason, such as a slow reference.
        let percent = self.group.declaration.as_ref().and_then(Declaration::cases).map_or(100, |cases| cases.min(100));
        // Small cases cost little and are few already, so they are cut half as much.
        let small_percent = (2 * percent).min(100);
        Budget {
            // Every student waits for the cases, but a search is made once, and its depth matters more.
            small_cases: share(wanted.min(320)) * small_percent / 100,
            runs: (7 * percent).min(200) + 5 * share(wanted) / 2 * small_percent / 100,
            large_cases: ((12 + pairs / 8).min(24) * percent).div_ceil(100),
            large_bytes: (drawn.bytes / 100 * large_percent).clamp(64 << 10, 32 << 20),
        }
    }
}

struct LearningOracle<'a, 'c> {
    oracle: Oracle<'a>,
    coverage: Option<&'a LazyCoverage<'c>>,
    runner: Option<CoverageRunner<'a>>,
    failure: &'a ShortestFailure,
}

impl Reference for LearningOracle<'_, '_> {
    fn answer(&mut self, input: &[u8]) -> Result<Reply> {
        let case = self.oracle.case(Bytes::copy_from_slice(input), 0);
        self.reply(input, case)
    }

    fn measure(&mut self, input: &[u8]) -> Result<Reply> {
        let Some(build) = self.coverage.map_or(Ok(None), LazyCoverage::get)? else { return self.answer(input) };
        if let Some(work) = build.fixed_work() {
            return Ok(match self.answer(input)? {
                Reply::Answer(answer) => Reply::Measured(answer, Coverage { counts: Vec::new(), work }),
                other => other,
            });
        }
        if let Err(error) = self.oracle.filter.admit(input, "this input") {
            return self.reply(input, Err(error));
        }
        let runner = match &mut self.runner {
            Some(runner) => runner,
            none => none.insert(build.runner(Some(&build.policy))?),
        };
        runner.measure(input)?.map_or_else(|| self.answer(input), Ok)
    }
}

impl LearningOracle<'_, '_> {
    fn reply(&self, input: &[u8], case: Result<Case>) -> Result<Reply> {
        let error = match case {
            Ok(case) => return Ok(Reply::Answer(whole_answer(&case.expected))),
            Err(error) if error.is::<Dropped>() => return Ok(Reply::None),
            Err(error) => error,
        };
        // A reference that fails on a learned input must not stop the grading. `grade verify` tells the author.
        let Some(complaint) = error.downcast_ref::<Diagnostic>() else { return Err(error) };
        let failure = (input.len(), complaint.message.clone());
        let mut shortest = lock(self.failure);
        if shortest.as_ref().is_none_or(|known| failure < *known) {
            *shortest = Some(failure);
        }
        Ok(if error.is::<TooSlow>() { Reply::TooSlow } else { Reply::None })
    }
}

/// All that is expected as one text, which for a plain run is its output.
pub fn whole_answer(expected: &Expected) -> Vec<u8> {
    let mut answer = if expected.exit == 0 { Vec::new() } else { format!("{}\n", expected.exit).into_bytes() };
    answer.extend(&expected.stdout);
    expected.files.iter().for_each(|file| answer.extend(&file.bytes));
    answer
}
