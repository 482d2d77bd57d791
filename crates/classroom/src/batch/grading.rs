//! Grades what a class handed in: each distinct program once, and none that the journal already holds.

use super::{
    attachments,
    intake::{Class, Member, Submission, Work},
    journal::Journal,
};
use anyhow::{Context, Result};
use grade_base::text::counted;
use grade_judge::{
    engine::{self, Job},
    problem::Problem,
    suite::{Overrides, Suite},
};
use grade_lang::host::Host;
use grade_report::record::{AttemptPolicy, HandIn, Outcome, Report, Shard, Verdict};
use std::{collections::HashSet, path::Path, sync::Arc};

pub struct Batch<'a> {
    pub class: &'a Class,
    /// The problems, in the order of each student's submissions.
    pub problems: &'a [Problem],
    pub overrides: Overrides,
    pub options: engine::Options,
    /// Under `Best`, earlier attempts are graded too.
    pub attempts: AttemptPolicy,
    pub shard: Option<Shard>,
    /// The keys of the only students to grade, whose programs then run even if the journal has them.
    pub only: Option<&'a HashSet<String>>,
    pub host: &'a Host,
}

pub struct Graded {
    pub report: Report,
    /// Why programs were not graded.
    pub faults: Vec<anyhow::Error>,
    /// How many distinct programs ran now, and how many had run before.
    pub ran: usize,
    pub resumed: usize,
    pub(super) suites: Vec<Arc<Suite>>,
}

/// One result of the run.
#[derive(Clone, Copy)]
struct PlannedResult<'a> {
    student: &'a str,
    submission: &'a Submission,
    suite: &'a Arc<Suite>,
    /// It is an earlier attempt, and belongs to the latest one before it in the plan.
    is_earlier: bool,
}

impl PlannedResult<'_> {
    fn identity(&self) -> (String, String) {
        let digest = self.submission.program().map(|program| program.digest().to_string()).unwrap_or_default();
        (self.suite.facts.id.clone(), format!("{} {digest}", self.student))
    }
}

impl Batch<'_> {
    pub fn grade(&self, folder: &Path, journal: &mut Journal) -> Result<Graded> {
        let suites = self.suites(folder)?;
        let problems = suites.iter().map(|suite| suite.facts.clone()).collect();
        let mut report = Report { problems, ..self.class.ungraded(self.problems) };
        let mut plan = self.plan(&suites);
        if let Some(shard) = self.shard {
            let (share, part) = shard.select(plan, PlannedResult::identity);
            (plan, report.shard) = (share, Some(part));
        }
        let plan: Vec<PlannedResult> = plan.into_iter().flat_map(|latest| self.with_earlier(latest)).collect();
        let keys: Vec<Option<String>> = plan.iter().map(|planned| self.key(planned)).collect::<Result<_>>()?;
        let mut wanted: HashSet<&str> = keys.iter().flatten().map(String::as_str).collect();
        let mut outcomes = journal.read(|key| self.only.is_none() && wanted.contains(key))?;
        outcomes.retain(|_, outcome| self.can_keep(outcome, folder));
        let resumed = outcomes.len();
        let keyed = keys.iter().zip(&plan).filter_map(|(key, planned)| Some((key.as_deref()?, planned)));
        let pending: Vec<(&str, &PlannedResult)> =
            keyed.filter(|(key, _)| !outcomes.contains_key(*key) && wanted.remove(key)).collect();

        let cases = pending.iter().map(|(_, planned)| planned.suite.cases.len() as u64).sum();
        let label = |left: usize| format!("Grading, {left} of {} to go", counted(pending.len(), "program"));
        let stage = self.host.progress.stage(label(pending.len()), Some(cases));
        let (mut faults, mut unread) = (Vec::new(), Ok(()));
        let jobs =
            pending.iter().map_while(|(_, planned)| self.job(planned).map_err(|error| unread = Err(error)).ok()?);
        engine::grade(jobs, self.options, self.host, |finished| {
            let key = pending[finished.index].0;
            let mut outcome = finished.outcome;
            if let Some(case) = &finished.failing {
                attachments::attach(&mut outcome, &case.invocation, folder)?;
            }
            journal.save(key, &outcome)?;
            outcomes.insert(key.to_owned(), outcome);
            faults.extend(finished.fault);
            stage.relabel(label(pending.len() + resumed - outcomes.len()));
            Ok(())
        })?;
        unread?;
        drop(stage);

        for (planned, key) in plan.iter().zip(&keys) {
            let result = self.result(planned, key.as_ref().and_then(|key| outcomes.get(key)))?;
            if !planned.is_earlier {
                report.results.push(result);
            } else if let Some(Outcome { hand_in: Some(latest), .. }) = report.results.last_mut()
                && let Some(attempt) = latest.earlier.iter_mut().find(|it| it.submission == planned.submission.name)
            {
                (attempt.result, attempt.files) = (Some(Box::new(result)), planned.submission.paths.clone());
            }
        }
        Ok(Graded { report, faults, ran: pending.len(), resumed, suites })
    }

    /// The latest attempt, and then the earlier ones that are to be graded.
    fn with_earlier<'a>(&self, latest: PlannedResult<'a>) -> Vec<PlannedResult<'a>> {
        let earlier = latest.submission.earlier.iter().filter(|_| self.attempts == AttemptPolicy::Best);
        let earlier = earlier.map(|submission| PlannedResult { submission, is_earlier: true, ..latest });
        std::iter::once(latest).chain(earlier).collect()
    }

    fn plan<'a>(&'a self, suites: &'a [Arc<Suite>]) -> Vec<PlannedResult<'a>> {
        let is_chosen = |member: &&Member| self.only.is_none_or(|keys| keys.contains(&member.student.key));
        let mut plan = Vec::new();
        for Member { student, submissions, .. } in self.class.members.iter().filter(is_chosen) {
            for (submission, suite) in submissions.iter().zip(suites) {
                plan.push(PlannedResult { student: &student.key, submission, suite, is_earlier: false });
            }
        }
        plan
    }

    fn job(&self, planned: &PlannedResult) -> Result<Option<Job>> {
        let Some(program) = planned.submission.program() else { return Ok(None) };
        Ok(Some(Job { source: program.source(&planned.suite.problem)?, suite: planned.suite.clone() }))
    }

    fn key(&self, planned: &PlannedResult) -> Result<Option<String>> {
        self.host.progress.check()?;
        // `--reveal` changes no verdict, so it is left out of the key. `can_keep` reruns only the results with a hidden
        // failure.
        let options = engine::Options { reveal: false, ..self.options };
        Ok(self.job(planned)?.map(|job| job.key(options, self.host)))
    }

    fn can_keep(&self, saved: &Outcome, folder: &Path) -> bool {
        let hides_a_case = saved.revealed.is_none() && saved.failure.as_ref().is_some_and(|failure| failure.hidden);
        !(self.options.reveal && hides_a_case) && attachments::are_present(folder, saved)
    }

    fn result(&self, planned: &PlannedResult, graded: Option<&Outcome>) -> Result<Outcome> {
        let (submission, facts) = (planned.submission, &planned.suite.facts);
        let not_graded = |reason: &str| Outcome::not_graded("", facts, reason);
        let (outcome, hand_in) = match &submission.work {
            Work::Program(program) => (
                graded.context("a program was left without a result")?.clone(),
                Some(HandIn { sources: program.source_texts()?, ..submission.hand_in.clone() }),
            ),
            Work::Ungradable(reason) => (not_graded(reason), Some(submission.hand_in.clone())),
            Work::Missing => (Outcome { verdict: Verdict::Missing, failure: None, ..not_graded("") }, None),
        };
        let (student, submission) = (Some(planned.student.to_owned()), submission.name.clone());
        let revealed = outcome.revealed.filter(|_| self.options.reveal);
        Ok(Outcome { student, submission, problem: facts.id.clone(), hand_in, revealed, ..outcome }
            .with_own_file_name())
    }
}
