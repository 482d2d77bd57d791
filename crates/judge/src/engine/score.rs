//! Counts and points, from the cases that count.

use super::{
    scheme::{self, Score},
    summary::CaseSummary,
    tally::Tally,
};
use crate::{
    case::{Invocation, Runner, Setting},
    suite::{CaseGroup, Suite},
};
use anyhow::{Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    source::Source,
    text,
    units::{KIB, MIB},
};
use grade_lang::host::Host;
use grade_report::record::{CaseCounts, CaseRange, FailedCases, GroupScore, Points, Verdict};
use grade_sandbox::Limits;
use std::time::Duration;

/// What an outcome leaves out, for the problem's author.
#[derive(Default)]
pub struct Details {
    /// Each case's summary; None for a case that did not run or does not count.
    pub summaries: Vec<Option<CaseSummary>>,
    pub remarks: Vec<(usize, String)>,
    /// The cases that were failed and then left out as doubtful. Their summaries are those of passes.
    pub doubtful: Vec<usize>,
    /// Each part of the problem's scheme, the whole first.
    pub scores: Vec<(String, Score)>,
}

impl Details {
    pub fn new(
        summaries: Vec<Option<CaseSummary>>,
        remarks: Vec<(usize, String)>,
        suite: &Suite,
        host: &Host,
    ) -> Result<Self> {
        let mut run =
            |source: &Source, arguments: &[String], input: &str| run_grader(suite, source, arguments, input, host);
        let scores = scheme::add_up(&suite.scheme, &summaries, &mut run)?;
        Ok(Self { summaries, remarks, doubtful: Vec::new(), scores })
    }

    pub fn total(&self) -> Points {
        Points(self.scores.first().map_or(0.0, |(_, score)| score.points))
    }

    pub(super) fn counts(&self, suite: &Suite, tally: &Tally) -> CaseCounts {
        let mut counts =
            CaseCounts { total: suite.facts.cases, exhaustive: suite.facts.exhaustive, ..CaseCounts::default() };
        for group in &suite.groups {
            let count = |wanted: Verdict| self.verdicts(group).filter(|verdict| *verdict == wanted).count();
            let run = self.verdicts(group).count();
            counts.run += run;
            counts.passed += count(Verdict::Ac);
            if tally.gives_up_after(&Vec::from_iter(self.verdicts(group))) {
                counts.skipped += group.cases.len() - run;
            }
        }
        for count in [&mut counts.total, &mut counts.run, &mut counts.passed] {
            *count -= self.doubtful.len();
        }
        counts.exhaustive &= self.doubtful.is_empty();
        counts
    }

    pub fn groups(&self, suite: &Suite) -> Vec<GroupScore> {
        let score = |group: &CaseGroup| {
            let failed = self.verdicts(group).find(|verdict| *verdict != Verdict::Ac);
            let earned = self.scores.iter().find(|(name, _)| *name == group.name);
            GroupScore {
                name: group.name.clone(),
                verdict: failed.or(self.verdicts(group).next()),
                score: Points(earned.map_or(0.0, |(_, score)| score.points.min(group.points))),
                max_score: Points(group.points),
                hidden: group.hidden,
            }
        };
        suite.groups.iter().filter(|group| !group.name.is_empty()).map(score).collect()
    }

    pub fn failed(&self, suite: &Suite) -> Vec<FailedCases> {
        let judged = suite
            .cases
            .iter()
            .zip(&self.summaries)
            .filter_map(|(case, summary)| Some((case.number, (*summary)?.verdict)));
        let mut failing: Vec<(usize, Verdict)> = judged.filter(|(_, verdict)| *verdict != Verdict::Ac).collect();
        failing.sort_unstable();
        let neighbours = failing.chunk_by(|one, next| one.0 + 1 == next.0 && one.1 == next.1);
        neighbours.map(|run| FailedCases { first: run[0].0, last: run[run.len() - 1].0, verdict: run[0].1 }).collect()
    }

    pub fn not_run(&self, suite: &Suite) -> Vec<CaseRange> {
        let left_out = suite.cases.iter().zip(&self.summaries).filter(|(_, summary)| summary.is_none());
        let mut numbers: Vec<usize> = left_out.map(|(case, _)| case.number).collect();
        numbers.sort_unstable();
        let neighbours = numbers.chunk_by(|one, next| one + 1 == *next);
        neighbours.map(|run| CaseRange { first: run[0], last: run[run.len() - 1] }).collect()
    }

    pub fn peak_cpu_ms(&self) -> Option<f64> {
        let peak = self.summaries.iter().flatten().filter_map(|summary| Some(summary.usage?.0)).max()?;
        Some((peak.as_secs_f64() * 1e4).round() / 10.0)
    }

    pub fn peak_memory_kib(&self) -> Option<u64> {
        self.summaries.iter().flatten().filter_map(|summary| Some(summary.usage?.1 / KIB)).max()
    }

    fn verdicts(&self, group: &CaseGroup) -> impl Iterator<Item = Verdict> {
        self.summaries[group.cases.clone()].iter().flatten().map(|summary| summary.verdict)
    }
}

fn run_grader(suite: &Suite, source: &Source, arguments: &[String], input: &str, host: &Host) -> Result<String> {
    let limits = Limits::new(Duration::from_secs(30), 2048 * MIB, MIB);
    let program = suite.graders[&source.name].program(&limits);
    let invocation = Invocation { args: arguments.to_vec(), stdin: input.to_owned().into(), files: Vec::new() };
    let mut runner = Runner::new(program, limits, Setting::default(), host.isolation);
    let execution = runner.run(&invocation, &[], &|| host.progress.is_interrupted())?.execution;
    if execution.overrun(&limits, "the grader")?.is_some() || !execution.succeeded() {
        let said = text::clip(execution.stderr.text().trim(), 300);
        bail!(Diagnostic::new(format!("the problem's grader {}: {said}", execution.ending)));
    }
    Ok(String::from_utf8_lossy(&execution.stdout).into_owned())
}
