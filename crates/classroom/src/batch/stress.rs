//! `--stress`: inputs that break accepted submissions, kept with the results so that every rerun uses them.

use super::{Batch, Graded};
use anyhow::Result;
use grade_judge::{
    engine::{self, Job},
    fuzz,
    problem::{Files, Found},
    suite::Suite,
};
use grade_report::record::Verdict;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

pub const FOLDER: &str = "stress";

/// Where a problem's found inputs are saved: under `out`, since the problem's own folder may be bundled or shared.
fn folder(out: &Path, problem: &str) -> PathBuf {
    out.join(FOLDER).join(problem)
}

impl Batch<'_> {
    /// Each problem's suite, with the inputs that have been saved under `out`.
    pub(super) fn suites(&self, out: &Path) -> Result<Vec<Arc<Suite>>> {
        let mut suites = Vec::new();
        for mut problem in self.problems.iter().cloned() {
            if let Some(declaration) = &problem.inputs.declaration {
                let mut saved = Found::read_all(&Files::Disk(folder(out, &problem.id)), declaration)?;
                saved.retain(|new| problem.inputs.found.iter().all(|own| own.input != new.input));
                problem.inputs.found.extend(saved);
            }
            let (suite, _) = engine::prepare(problem, &self.overrides, self.host)?;
            suites.push(Arc::new(suite));
        }
        Ok(suites)
    }

    /// Fuzzes each distinct program that was accepted, and saves what it finds. Gives the number of inputs.
    pub fn stress(&self, graded: &Graded, time: Duration, out: &Path) -> Result<usize> {
        let accepted = graded.report.results.iter().filter(|outcome| outcome.verdict == Verdict::Ac);
        let accepted: HashSet<_> = accepted.map(|outcome| (outcome.student.as_ref(), &outcome.problem)).collect();
        let mut seen = HashSet::new();
        let mut jobs = Vec::new();
        for member in &self.class.members {
            for (submission, suite) in member.submissions.iter().zip(&graded.suites) {
                let Some(program) = submission.program() else { continue };
                let is_open = suite.groups.iter().any(|group| group.declaration.is_some() && !group.exhaustive);
                let is_accepted = accepted.contains(&(Some(&member.student.key), &suite.facts.id));
                if is_open && is_accepted && seen.insert((&suite.facts.id, program.digest())) {
                    jobs.push(Job { source: program.source(&suite.problem)?, suite: suite.clone() });
                }
            }
        }
        let found = fuzz::stress_all(&jobs, self.options, time, self.host)?;
        for (job, input) in &found {
            input.save(&folder(out, &jobs[*job].suite.facts.id))?;
        }
        Ok(found.len())
    }
}
