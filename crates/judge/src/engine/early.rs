//! Grades one submission in stages, so that a program that fails an early case never waits for later ones to be made:
//! first the smallest cases of a problem that has large ones, then all that are drawn, and last the learned ones.
//!
//! The stages are the same whatever the cache holds, and so is the result.

use super::{
    Context, Details, Finished, Job, Options, grading::new_warm_policy, prepare::prepare_beside, schedule,
    summary::CaseSummary,
};
use crate::{
    problem::{Extent, Inputs, Problem, Scoring},
    suite::{Overrides, Suite, with_derived_cases},
};
use anyhow::{Context as _, Result, bail};
use grade_base::source::Source;
use grade_lang::host::Host;
use grade_report::record::{ProblemFacts, Verdict};
use std::{collections::HashMap, sync::Arc};

/// Prepares the problem as far as the verdict needs. If an early stage settles it, the facts count only that stage's
/// cases, and have no version.
pub fn grade_one(
    source: &Source,
    problem: Problem,
    overrides: &Overrides,
    options: Options,
    host: &Host,
) -> Result<(ProblemFacts, Finished)> {
    let run = |suite: &Arc<Suite>, context: Context<'_>| {
        let _stage = host.progress.stage("Grading", Some(suite.cases.len() as u64));
        let mut result = None;
        schedule([Job { source: source.clone(), suite: suite.clone() }].into_iter(), context, |finished| {
            result = Some(finished);
            Ok(())
        })?;
        result.context("the submission got no result")
    };
    if !may_stop_early(&problem, overrides, options) {
        let suite = Arc::new(prepare_beside(problem, Some(source), overrides, host)?.0);
        return Ok((suite.facts.clone(), run(&suite, Context::new(host, options))?));
    }

    let problem = with_derived_cases(problem, host)?;
    let mut earlier: Option<(Arc<Suite>, Details)> = None;
    let warm_policy = Some(new_warm_policy());
    for extent in stages(&problem) {
        let inputs = match extent {
            Extent::All => problem.inputs.clone(),
            _ => Inputs { extent, found: Vec::new(), ..problem.inputs.clone() },
        };
        let suite = Arc::new(prepare_beside(Problem { inputs, ..problem.clone() }, Some(source), overrides, host)?.0);
        if suite.cases.is_empty() {
            continue;
        }
        let passed_earlier = earlier.map(|(before, details)| passes(&before, &details, &suite)).transpose()?;
        let is_last = extent == Extent::All || is_settled(&suite, &vec![None; suite.cases.len()]);
        let passed_earlier = passed_earlier.unwrap_or_default();
        let warm_policy = warm_policy.clone();
        let context = Context { is_early_stage: !is_last, passed_earlier, warm_policy, ..Context::new(host, options) };
        let finished = run(&suite, context)?;
        if is_last {
            return Ok((suite.facts.clone(), finished));
        }
        // With no summaries, the program did not compile or could not be graded.
        if finished.details.summaries.is_empty() || is_settled(&suite, &finished.details.summaries) {
            return Ok((ProblemFacts { version: String::new(), ..suite.facts.clone() }, finished));
        }
        earlier = Some((suite, finished.details));
    }
    bail!("the submission got no result")
}

/// The smallest cases have a stage of their own only where large ones follow. With several groups, it would change the
/// numbers of the cases.
fn stages(problem: &Problem) -> Vec<Extent> {
    let declaration = if let [only] = &problem.groups[..] { only.declaration.as_ref() } else { None };
    let has_large_cases = declaration.is_some_and(|declaration| declaration.has_large_cases());
    has_large_cases.then_some(Extent::Smallest).into_iter().chain([Extent::Drawn, Extent::All]).collect()
}

/// Whether there are cases to learn, and a group's first failure makes them needless.
fn may_stop_early(problem: &Problem, overrides: &Overrides, options: Options) -> bool {
    let learns = problem.inputs.learns && overrides.input.is_none();
    let is_all_or_nothing = overrides.scoring.unwrap_or(problem.scoring.per_group) == Scoring::All;
    let has_unit_tests = problem.groups.iter().any(|group| group.unit_tests.is_some());
    // What counts as a prompt depends on the answers of all cases.
    learns && is_all_or_nothing && !options.all && !has_unit_tests && !problem.interface.ignores_prompts
}

/// Whether every group that could learn more cases has failed already.
pub(super) fn is_settled(drawn: &Suite, summaries: &[Option<CaseSummary>]) -> bool {
    let mut open = drawn.groups.iter().filter(|group| group.declaration.is_some() && !group.exhaustive);
    open.all(|group| summaries[group.cases.clone()].iter().flatten().any(|case| case.verdict != Verdict::Ac))
}

/// The passes of an earlier stage, by their cases' places in the suite of the next.
fn passes(drawn: &Suite, details: &Details, whole: &Suite) -> Result<HashMap<usize, CaseSummary>> {
    let places: HashMap<usize, usize> = whole.cases.iter().map(|case| case.number).zip(0..).collect();
    let mut passes = HashMap::new();
    for (index, (case, summary)) in drawn.cases.iter().zip(&details.summaries).enumerate() {
        if let (Some(summary @ CaseSummary { verdict: Verdict::Ac, .. }), Some(place)) =
            (summary, places.get(&case.number))
            && !details.doubtful.contains(&index)
            && case.group == whole.cases[*place].group
            && case.stdin.read()? == whole.cases[*place].stdin.read()?
        {
            passes.insert(*place, *summary);
        }
    }
    Ok(passes)
}
